//! What a browser does with a response, by the WHATWG MIME Sniffing standard.

use std::fmt;

use super::{Response, scripts};
use crate::bytes::starts_with_ignore_case;
use crate::span::Span;

/// What happens when someone opens the URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Browser {
    /// The bytes are shown as text.
    Text,
    /// HTML or XML is rendered.
    Page {
        /// The first markup that runs, unless there is none or a policy forbids it.
        script: Option<Span>,
    },
    /// An audio player opens.
    Audio,
    /// A video player opens.
    Video,
    /// A picture is shown.
    Image,
    /// The PDF viewer opens.
    Pdf,
    /// The file is saved.
    Download,
}

impl fmt::Display for Browser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "shows it as text",
            Self::Page { script: None } => "renders it as a page",
            Self::Page { script: Some(_) } => "renders it as a page, and runs its scripts",
            Self::Audio => "plays it as audio",
            Self::Video => "plays it as video",
            Self::Image => "shows it as an image",
            Self::Pdf => "opens it as a PDF",
            Self::Download => "downloads it",
        })
    }
}

const PAGE: Browser = Browser::Page { script: None };

/// How much of the body the standard looks at.
const SNIFFED: usize = 1445;

/// Values that old Apache servers gave to any file, so a browser sniffs the body instead.
const APACHE_DEFAULTS: [&[u8]; 4] = [
    b"text/plain",
    b"text/plain; charset=ISO-8859-1",
    b"text/plain; charset=iso-8859-1",
    b"text/plain; charset=UTF-8",
];

/// What follows `<` at the start of a file that is taken for HTML.
const HTML_OPENINGS: &str =
    "!doctype html,html,head,script,iframe,h1,div,font,table,a,style,title,b,body,br,p,!--";

/// Signatures from the standard, in which `?` is any byte.
const SIGNATURES: [(&[u8], Browser); 17] = [
    (b"%!PS-Adobe-", Browser::Download),
    (b"\0\0\x01\0", Browser::Image),
    (b"\0\0\x02\0", Browser::Image),
    (b"BM", Browser::Image),
    (b"GIF87a", Browser::Image),
    (b"GIF89a", Browser::Image),
    (b"RIFF????WEBPVP", Browser::Image),
    (b"\x89PNG\r\n\x1a\n", Browser::Image),
    (b"\xff\xd8\xff", Browser::Image),
    (b"FORM????AIFF", Browser::Audio),
    (b"ID3", Browser::Audio),
    (b"\xff\xfb", Browser::Audio),
    (b"OggS\0", Browser::Audio),
    (b"RIFF????WAVE", Browser::Audio),
    (b"RIFF????AVI ", Browser::Video),
    (b"\0\0??ftyp", Browser::Video),
    (b"\x1a\x45\xdf\xa3", Browser::Video),
];

impl Response {
    /// What a browser does with this response; `None` if its media type is unknown to us.
    pub fn browser(&self, body: &[u8]) -> Option<Browser> {
        self.is_text_plain()?;
        Some(match self.handling(body.get(..SNIFFED).unwrap_or(body)) {
            Browser::Page { .. } => Browser::Page { script: scripts::first(self, body) },
            other => other,
        })
    }

    fn handling(&self, start: &[u8]) -> Browser {
        if self.is_attachment() {
            return Browser::Download;
        }
        let first_option = self.list("x-content-type-options").next();
        let nosniff = first_option.is_some_and(|option| option.eq_ignore_ascii_case(b"nosniff"));
        if !nosniff && self.header("content-type").is_some_and(|v| APACHE_DEFAULTS.contains(&v)) {
            return text_or_binary(start);
        }
        let essence = self.media_type().map(|media| media.essence.to_ascii_lowercase());
        match essence.as_deref().and_then(|essence| essence.split_once('/')) {
            None | Some(("unknown" | "application", "unknown") | ("*", "*")) => {
                sniff(start, nosniff)
            }
            Some(("text", "html" | "xml") | ("application", "xml")) => PAGE,
            Some((_, subtype)) if subtype.ends_with("+xml") => PAGE,
            Some(("text", "csv" | "rtf") | ("image", "tiff")) => Browser::Download,
            Some(("text", _) | ("application", "json" | "javascript")) => Browser::Text,
            Some(("audio", _) | ("application", "ogg")) => Browser::Audio,
            Some(("video", _)) => Browser::Video,
            Some(("image", _)) => Browser::Image,
            Some(("application", "pdf")) => Browser::Pdf,
            Some(_) => Browser::Download,
        }
    }

    /// Any disposition type but `inline` asks for a download (RFC 6266 §4.2).
    fn is_attachment(&self) -> bool {
        let value = self.header("content-disposition").unwrap_or_default();
        let kind = value.split(|&byte| byte == b';').next().unwrap_or_default().trim_ascii();
        !kind.is_empty() && !kind.contains(&b'=') && !kind.eq_ignore_ascii_case(b"inline")
    }
}

/// The rules for a body of unknown type. `nosniff` only rules out the types that can run code.
fn sniff(start: &[u8], nosniff: bool) -> Browser {
    let markup = start.trim_ascii_start();
    if !nosniff && (markup.starts_with(b"<?xml") || opens_html(markup)) {
        return PAGE;
    }
    if !nosniff && start.starts_with(b"%PDF-") {
        return Browser::Pdf;
    }
    let matches = |signature: &[u8]| {
        signature.len() <= start.len()
            && signature.iter().zip(start).all(|(&wanted, &byte)| wanted == b'?' || wanted == byte)
    };
    let known = SIGNATURES.iter().find(|(signature, _)| matches(signature));
    known.map_or_else(|| text_or_binary(start), |&(_, browser)| browser)
}

fn opens_html(markup: &[u8]) -> bool {
    let Some(tag) = markup.strip_prefix(b"<") else { return false };
    HTML_OPENINGS.split(',').any(|opening| {
        starts_with_ignore_case(tag, opening.as_bytes())
            && matches!(tag.get(opening.len()), Some(b' ' | b'>'))
    })
}

fn text_or_binary(start: &[u8]) -> Browser {
    if is_text(start) { Browser::Text } else { Browser::Download }
}

/// Whether the standard takes the body for text: it has a BOM, or starts with no binary byte.
pub(super) fn is_text(body: &[u8]) -> bool {
    let is_binary = |byte: &u8| matches!(byte, 0..=8 | 0x0b | 0x0e..=0x1a | 0x1c..=0x1f);
    encoding_rs::Encoding::for_bom(body).is_some() || !body.iter().take(SNIFFED).any(is_binary)
}
