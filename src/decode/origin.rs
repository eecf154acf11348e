//! Where bytes that are not UTF-8 come from.

use std::fmt;

use bstr::ByteSlice;
use percent_encoding::percent_decode;
use url::Url;

use crate::bytes::{from, until};
use crate::encoding::{CodePage, Evidence, Guess, oddness};
use crate::http::Response;
use crate::parser::{GOOGLE, Key, SIZE_LIMIT};

/// How many lines the code page is guessed from, and how many bytes of them. Each of some thirty
/// code pages reads them all.
const SAMPLED_LINES: usize = 64;
const SAMPLE_LEN: usize = 2048;

/// How many bytes of UTF-8 the guess is checked against.
const MAX_UTF8_TEXT: usize = 4096;

/// Where bad bytes come from. It displays as what a line has.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// The code page that the response names.
    Declared(CodePage),
    Guessed(Guess),
    /// UTF-8 with a character cut short.
    BrokenUtf8,
}

impl Origin {
    /// The origin of the `lines` of `text` that are not UTF-8; `None` if there are none.
    pub fn of<'a>(
        lines: impl Iterator<Item = &'a [u8]>,
        text: &[u8],
        response: Option<&Response>,
    ) -> Option<Self> {
        let mut sample = Vec::new();
        for line in lines.take(SAMPLED_LINES) {
            let Some(room) = SAMPLE_LEN.checked_sub(sample.len()) else { break };
            sample.extend(until(near_first_high_byte(line), room));
            sample.push(b'\n');
        }
        if sample.is_empty() {
            return None;
        }
        if is_mostly_utf8(&sample) {
            return Some(Self::BrokenUtf8);
        }
        let label = response.and_then(|response| response.media_type()?.charset);
        let declared = label.and_then(CodePage::declared);
        let fits = |page: &CodePage| {
            !page.decode(&sample).trim_end_matches(['\n', '\u{fffd}']).contains('\u{fffd}')
        };
        Some(declared.filter(fits).map_or_else(
            || {
                let text = until(text, SIZE_LIMIT);
                let (host, utf8_text) = (host(text, response), utf8_text(text));
                let evidence =
                    Evidence { lines: &sample, host: host.as_deref(), utf8_text: &utf8_text };
                Self::Guessed(Guess::of(evidence))
            },
            Self::Declared,
        ))
    }

    pub const fn page(self) -> Option<CodePage> {
        match self {
            Self::Declared(page) | Self::Guessed(Guess { page, .. }) => Some(page),
            Self::BrokenUtf8 => None,
        }
    }

    pub const fn is_weak_guess(self) -> bool {
        matches!(self, Self::Guessed(Guess { is_weak: true, .. }))
    }

    /// Whether a line has this origin. A short word in a two-byte code page may pass for UTF-8.
    pub fn explains(self, line: &[u8]) -> bool {
        let Ok(as_utf8) = str::from_utf8(line) else { return true };
        let page = self.page().filter(|page| !page.is_single_byte());
        page.is_some_and(|page| oddness(&page.decode(line)) < oddness(as_utf8))
    }

    pub fn decode(self, bytes: &[u8]) -> String {
        match self.page() {
            Some(page) => page.decode(bytes),
            None => bytes.utf8_chunks().map(|chunk| chunk.valid()).collect(),
        }
    }

    /// The part of a line where the bad bytes start, decoded.
    pub fn preview(self, line: &[u8]) -> String {
        self.decode(until(near_first_high_byte(line), 256))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (how, page) = match *self {
            Self::BrokenUtf8 => return f.write_str("a broken UTF-8 character"),
            Self::Declared(page) => ("declared as", page),
            Self::Guessed(Guess { page, is_weak: true }) => ("perhaps", page),
            Self::Guessed(Guess { page, .. }) => ("probably", page),
        };
        write!(f, "bytes that are not UTF-8, {how} {}", page.name())
    }
}

/// The line from a little before its first byte beyond ASCII.
fn near_first_high_byte(line: &[u8]) -> &[u8] {
    from(line, line.find_non_ascii_byte().unwrap_or(0).saturating_sub(60))
}

/// Two-byte code pages pass for UTF-8 by chance, but far less often than not.
fn is_mostly_utf8(sample: &[u8]) -> bool {
    let (mut good_characters, mut bad_runs) = (0, 0);
    for chunk in sample.utf8_chunks() {
        good_characters += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        bad_runs += usize::from(!chunk.invalid().is_empty());
    }
    good_characters > 2 * bad_runs
}

/// The site's host name: that of the URL, or else of the first sitemap.
fn host(text: &[u8], response: Option<&Response>) -> Option<String> {
    let sitemap = || {
        let line = GOOGLE.lines(text).find(|line| line.key() == Some(Key::Sitemap))?;
        Some(String::from_utf8_lossy(line.record?.value.of(text)))
    };
    let url = response.and_then(Response::requested_url).map(Into::into).or_else(sitemap)?;
    Some(Url::parse(&url).ok()?.domain()?.to_owned())
}

/// The lines that have UTF-8 beyond ASCII once they are percent-decoded.
fn utf8_text(text: &[u8]) -> String {
    let lines = text.lines().filter_map(|line| percent_decode(line).decode_utf8().ok());
    let mut found = String::new();
    for line in lines.filter(|line| !line.is_ascii() && line.len() < MAX_UTF8_TEXT) {
        found.extend([&*line, "\n"]);
        if found.len() > MAX_UTF8_TEXT {
            break;
        }
    }
    found
}
