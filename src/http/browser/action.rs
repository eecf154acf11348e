//! Chromium's viewers, and the media types that each takes.

use std::fmt;

use crate::bytes::{is_listed, starts_with_ignore_case};
use crate::http::media_type::JAVASCRIPT_TYPES;

/// What a browser does with a response.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// The bytes are shown as text.
    Text,
    /// HTML is rendered.
    Html,
    /// XML, such as SVG or XHTML, is rendered up to its first error.
    Xml,
    /// The parts of a `multipart/x-mixed-replace` body are shown in turn.
    Parts,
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
    /// The browser shows an error page of its own.
    Error,
}

/// The subtypes of `text` that are for other programs.
const DOWNLOADED_TEXT: &str = "calendar comma-separated-values csv directory ldif ofx qif rtf \
    tab-separated-values tsv vcalendar vcard vnd.sun.j2me.app-descriptor x-calendar x-csv \
    x-ms-contact x-ms-iqy x-ms-odc x-ms-rqy x-qif x-vcalendar x-vcard x-vcf";

/// For each type, the subtypes that have a viewer other than the type's usual one.
const VIEWERS: [(&str, &str, Action); 15] = [
    ("text/", "html", Action::Html),
    ("text/", "xml xsl", Action::Xml),
    ("text/", "pdf", Action::Pdf),
    ("text/", DOWNLOADED_TEXT, Action::Download),
    ("application/", "xhtml+xml xml", Action::Xml),
    ("application/", "atom+xml json rss+xml", Action::Text),
    ("application/", "pdf", Action::Pdf),
    ("application/", "ogg", Action::Audio),
    ("application/", "vnd.apple.mpegurl x-mpegurl", Action::Video),
    ("application/", "signed-exchange", Action::Error),
    ("multipart/", "x-mixed-replace", Action::Parts),
    ("image/", "svg+xml", Action::Xml),
    (
        "image/",
        "apng avif bmp gif jpeg jpg jxl pjpeg png vnd.microsoft.icon webp x-icon x-png x-xbitmap",
        Action::Image,
    ),
    (
        "audio/",
        "aac flac matroska mp3 mp4 mpeg mpegurl ogg wav webm x-m4a x-matroska x-mp3 x-mpegurl x-wav",
        Action::Audio,
    ),
    ("video/", "3gpp matroska mp4 ogg webm x-m4v x-matroska", Action::Video),
];

impl Action {
    /// Its name in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Html | Self::Xml | Self::Parts => "page",
            Self::Audio | Self::Video => "media",
            Self::Image => "image",
            Self::Pdf => "pdf",
            Self::Download => "download",
            Self::Error => "error",
        }
    }

    /// What Chromium does with a type that it takes at its word.
    pub(super) fn of_type(essence: &[u8]) -> Self {
        if essence == b"text/plain" {
            return Self::Text;
        }
        let subtype = |kind: &str| {
            essence.get(kind.len()..).filter(|_| starts_with_ignore_case(essence, kind.as_bytes()))
        };
        let listed = VIEWERS
            .iter()
            .find(|(kind, subtypes, _)| subtype(kind).is_some_and(|it| is_listed(it, subtypes)));
        let is_json = |it: &[u8]| it.to_ascii_lowercase().ends_with(b"+json");
        match listed {
            Some(&(.., action)) => action,
            None if subtype("text/").is_some() || is_listed(essence, JAVASCRIPT_TYPES) => {
                Self::Text
            }
            None if subtype("application/").is_some_and(is_json) => Self::Text,
            None => Self::Download,
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "shows it as text",
            Self::Html | Self::Xml | Self::Parts => "renders it as a page",
            Self::Audio => "plays it as audio",
            Self::Video => "plays it as video",
            Self::Image => "shows it as an image",
            Self::Pdf => "opens it as a PDF",
            Self::Download => "downloads it",
            Self::Error => "shows an error page in its place",
        })
    }
}
