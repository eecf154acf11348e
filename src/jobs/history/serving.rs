//! How the file is served, which can change while its bytes do not.

use std::collections::HashMap;

use super::series::site_of;
use crate::http::{MediaType, Response};

/// One way in which a snapshot was served otherwise than those before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServingChange {
    /// `answer`, `location` or `content type`.
    pub what: &'static str,
    /// Not escaped.
    pub old: String,
    /// Not escaped.
    pub new: String,
}

/// The last value that was known of each fact. A file with no headers says nothing of most.
#[derive(Default)]
pub(super) struct Serving(HashMap<&'static str, String>);

impl Serving {
    /// Takes the next snapshot, and gives what it changes.
    pub fn update(&mut self, response: Option<&Response>, is_served: bool) -> Vec<ServingChange> {
        let answer = match response {
            Some(response) if !is_served => format!("status {}", response.status),
            _ => "a file".to_owned(),
        };
        let facts = [
            ("answer", Some(answer)),
            ("location", response.and_then(|it| it.url.as_deref()).map(site_of)),
            ("content type", response.filter(|_| is_served).and_then(content_type)),
        ];
        let changes = facts.into_iter().filter_map(|(what, value)| {
            let new = value?;
            let old = self.0.insert(what, new.clone())?;
            (old != new).then_some(ServingChange { what, old, new })
        });
        changes.collect()
    }
}

/// The media type and charset in one spelling, unless nobody said.
fn content_type(response: &Response) -> Option<String> {
    response.is_text_plain()?;
    let name = match response.media_type() {
        None => "none".to_owned(),
        Some(MediaType { essence, charset: None }) => essence.to_owned(),
        Some(MediaType { essence, charset: Some(label) }) => {
            format!("{essence}; charset={}", String::from_utf8_lossy(label))
        }
    };
    Some(name.to_ascii_lowercase())
}
