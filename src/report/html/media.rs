//! The sounds and pictures whose structure was proved, for the reader to open.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::document::Document;
use crate::payload::{Kind, Payload};
use crate::span::Span;

/// How many bytes of media a report carries, and in how many files.
const BYTES: usize = 1 << 20;
const FILES: usize = 8;

#[derive(Default)]
pub struct Gallery {
    pub items: Vec<Item>,
    pub omitted: usize,
}

pub struct Item {
    pub is_sound: bool,
    pub noun: &'static str,
    pub facts: String,
    pub size: usize,
    /// How many of its bytes `url` holds: a sound that is cut still plays.
    pub kept: usize,
    /// A `data:` URL. The type is that of the proved format, never one that the input names.
    pub url: String,
}

impl Gallery {
    pub fn new(document: &Document<'_>) -> Self {
        let is_shown =
            |it: &&Payload| it.complete && matches!(it.format.kind, Kind::Sound | Kind::Picture);
        let (mut gallery, mut room) = (Self::default(), BYTES);
        for payload in document.inventory.all().filter(is_shown) {
            let (format, bytes) = (payload.format, payload.bytes(document.body));
            let is_sound = format.kind == Kind::Sound;
            let fits = bytes.len() <= room || (is_sound && room >= BYTES / 4);
            if !fits || gallery.items.len() == FILES {
                gallery.omitted += 1;
                continue;
            }
            let kept = bytes.len().min(room);
            room -= kept;
            let data = BASE64_STANDARD.encode(Span::at(0, kept).of(bytes));
            gallery.items.push(Item {
                is_sound,
                noun: format.noun,
                facts: payload.facts.clone(),
                size: bytes.len(),
                kept,
                url: format!("data:{};base64,{data}", format.media_type),
            });
        }
        gallery
    }
}
