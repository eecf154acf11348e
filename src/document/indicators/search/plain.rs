//! One pass over the words of a piece of text.

use std::collections::VecDeque;
use std::net::Ipv6Addr;

use percent_encoding::percent_decode_str;

use super::names::{is_host, is_in_word, is_ipv4, is_punctuation, word_len};
use super::{Content, IndicatorKind, Match, url};
use crate::bytes::starts_with_ignore_case;
use crate::http::urls;
use crate::span::Span;

/// The longest IPv6 address.
const MAX_IPV6: usize = 45;

/// The longest piece that is decoded. A longer one is searched as it is written.
pub const MAX_DECODED: usize = 64 << 10;

/// Top-level domains that far more often end the name of a file.
const FILE_EXTENSIONS: [&str; 7] = ["md", "py", "sh", "so", "zip", "mov", "map"];

/// Top-level domains that neither end the name of a file nor begin a sentence.
const PLAIN_DOMAINS: [&str; 3] = ["com", "net", "org"];

pub struct Search<'a> {
    text: &'a str,
    content: Content,
    /// Whether percent-encoded values are read. They are not inside another, to keep time linear.
    decodes: bool,
    first_slash: Option<usize>,
    /// Where to look for the next word.
    at: usize,
    /// Where the word before the current one starts, unless it was an indicator.
    last_word: Option<usize>,
    /// Where the last URL ends.
    url_end: usize,
    found: VecDeque<Match<'a>>,
}

impl<'a> Iterator for Search<'a> {
    type Item = Match<'a>;

    fn next(&mut self) -> Option<Match<'a>> {
        while self.found.is_empty() {
            let start = self.at + self.text[self.at..].find(is_in_word)?;
            self.at = start + word_len(&self.text[start..]);
            self.read_word(start);
            self.last_word = self.found.is_empty().then_some(start);
        }
        self.found.pop_front()
    }
}

impl<'a> Search<'a> {
    pub fn new(text: &'a str, content: Content) -> Self {
        let (first_slash, found) = (text.find('/'), VecDeque::new());
        Self {
            text,
            content,
            decodes: true,
            first_slash,
            at: 0,
            last_word: None,
            url_end: 0,
            found,
        }
    }

    /// Reads what begins with the word from `start` to [`at`](Self::at).
    fn read_word(&mut self, start: usize) {
        let (before, after) = (&self.text[..start], &self.text[self.at..]);
        let word = &self.text[start..self.at];
        let name = word.trim_start_matches(is_punctuation);
        let start = self.at - name.len();
        let name = name.trim_end_matches(is_punctuation);
        let mail_host = mail_host(after).filter(|_| !name.is_empty());

        if self.decodes && continues_encoded(after) {
            // The word may begin with the digits of an escape.
            self.add_encoded(before.strip_suffix('%').unwrap_or(before).len());
        } else if start < self.url_end {
            // A redirect's target is part of its URL. To list it again would not be linear.
            if before.ends_with("//") && (is_host(name) || is_ipv4(name)) {
                self.add_host(start, name);
            } else if let Some(host) = mail_host.filter(|_| !before.ends_with([':', '/'])) {
                self.add_email(start, host);
            }
        } else if let Some(scheme) = url::scheme(word).filter(|_| after.starts_with("://")) {
            self.add_url(self.at - scheme.len(), self.at + "://".len());
        } else if let Some(host) = mail_host {
            self.add_email(start, host);
        } else if self.is_place(before, name, after) {
            if before.ends_with("//") {
                self.add_url(before.len() - "//".len(), start);
            } else if has_path(name, after) && !is_socket_device(before) {
                self.add_url(start, start);
            } else {
                self.add_host(start, name);
            }
        } else if name.contains(['-', '_', '+']) && !before.ends_with('/') {
            self.add_joined_addresses(start, name);
        } else if self.content == Content::Text
            && (after.starts_with(':') || before.ends_with("::"))
        {
            self.add_ipv6(before.strip_suffix("::").unwrap_or(before).len());
        }
    }

    /// Whether a `name` that has no scheme in front is a host or an IPv4 address.
    fn is_place(&self, before: &str, name: &str, after: &str) -> bool {
        let Some((_, last_label)) = name.rsplit_once('.') else { return false };
        let is_marked = before.ends_with("//")
            || name.starts_with("www.")
            || is_socket_device(before)
            || is_windows_share(before);
        if is_marked {
            return is_ipv4(name) || is_host(name);
        }
        // A call or an assignment in a script.
        if after.starts_with(['(', '=']) {
            return false;
        }
        if is_ipv4(name) {
            // A version, as in `Chrome/140.0.0.0`.
            return !before
                .strip_suffix(['/', '\\'])
                .is_some_and(|it| it.ends_with(char::is_alphabetic));
        }
        let is_plain = PLAIN_DOMAINS.iter().any(|it| it.eq_ignore_ascii_case(last_label));
        let is_in_pattern = before.ends_with('*')
            && self.first_slash.is_some_and(|slash| slash < before.len())
            && !after.starts_with("*/");
        let is_file = before.ends_with(['/', '\\'])
            || (is_in_pattern && !is_plain)
            || (FILE_EXTENSIONS.contains(&last_label) && !has_path(name, after));
        // A missing space makes `done.It` of two sentences.
        let is_prose = last_label.starts_with(char::is_uppercase)
            && last_label.ends_with(char::is_lowercase)
            && !name.starts_with(char::is_uppercase)
            && !is_plain;
        self.content == Content::Text && !is_file && !is_prose && is_host(name)
    }

    /// Adds the URL at `start`, whose user name or host is at `authority`.
    fn add_url(&mut self, start: usize, authority: usize) {
        let (host, len) = url::host_and_end(&self.text[..start], &self.text[authority..]);
        if len == 0 {
            return;
        }
        let host = host.shift(authority);
        (self.at, self.url_end) = (host.end, authority + len);
        self.add(IndicatorKind::Url, start, self.url_end);
        let bare = self.text[host.start..host.end].trim_start_matches('[');
        self.add_host(host.end - bare.len(), bare.trim_end_matches(']'));
    }

    /// Adds the address whose mailbox ends with the word at `start`.
    fn add_email(&mut self, start: usize, host: &str) {
        let host_start = self.at + 1;
        self.at = host_start + host.len();
        // An apostrophe within a word is part of a name, unless another closes it.
        let before = self.text[..start].strip_suffix('\'');
        let has_apostrophe = before.is_some_and(|it| it.ends_with(char::is_alphabetic))
            && !self.text[self.at..].starts_with('\'');
        let start = self.last_word.filter(|_| has_apostrophe).unwrap_or(start);
        self.add(IndicatorKind::Email, start, self.at);
        self.add_host(host_start, host);
    }

    /// Adds what the percent-encoded value at `start` holds.
    fn add_encoded(&mut self, start: usize) {
        let rest = &self.text[self.at..];
        let len = rest.find(|c| !is_in_word(c) && !"%~/:".contains(c)).unwrap_or(rest.len());
        if len > MAX_DECODED {
            // Its words are read as they are, and must not each measure it again.
            self.decodes = false;
            return;
        }
        self.at += len;
        let span = Span::new(start, self.at);
        let text = percent_decode_str(&self.text[start..self.at]).decode_utf8_lossy();
        let search = Search { decodes: false, ..Search::new(&text, self.content) };
        self.found.extend(search.map(|it| it.decoded_from(span)));
    }

    /// Adds the IPv4 addresses in a word such as `192.0.2.1-192.0.2.9`.
    fn add_joined_addresses(&mut self, mut start: usize, word: &str) {
        for part in word.split(['-', '_', '+']) {
            if is_ipv4(part) {
                self.add_host(start, part);
            }
            start += part.len() + 1;
        }
    }

    fn add_host(&mut self, start: usize, host: &str) {
        let is_address = urls::address_of(host).is_some();
        let kind = if is_address { IndicatorKind::Address } else { IndicatorKind::Host };
        if !host.is_empty() {
            self.add(kind, start, start + host.len());
        }
    }

    fn add_ipv6(&mut self, start: usize) {
        let is_part = |byte: &u8| byte.is_ascii_hexdigit() || b":.".contains(byte);
        let len = self.text[start..].bytes().take(MAX_IPV6).take_while(is_part).count();
        let address = self.text[start..start + len].trim_end_matches('.');
        let is_whole = !self.text[..start].ends_with(char::is_alphanumeric)
            && !self.text[start + address.len()..].starts_with(char::is_alphanumeric);
        // `add::face` is valid too, but is a name in some code.
        let has_digit = address.contains(|c: char| c.is_ascii_digit());
        if is_whole && has_digit && address.parse::<Ipv6Addr>().is_ok() {
            self.add_host(start, address);
            self.at = self.at.max(start + address.len());
        }
    }

    fn add(&mut self, kind: IndicatorKind, start: usize, end: usize) {
        let value = self.text[start..end].into();
        self.found.push_back(Match { kind, value, span: Span::new(start, end) });
    }
}

/// The host, if the rest of an e-mail address comes next.
fn mail_host(after: &str) -> Option<&str> {
    let rest = after.strip_prefix('@')?;
    let host = rest[..word_len(rest)].trim_end_matches(is_punctuation);
    (is_host(host) || is_ipv4(host)).then_some(host)
}

/// Whether a percent-encoded `://` or `@` comes next.
fn continues_encoded(after: &str) -> bool {
    let marks: [&[u8]; 3] = [b"%3a%2f%2f", b"%3a//", b"%40"];
    marks.iter().any(|mark| starts_with_ignore_case(after.as_bytes(), mark))
}

/// Whether a path follows `host`. The size of a network is none, nor is another address.
fn has_path(host: &str, after: &str) -> bool {
    let Some(path) = url::after_port(after).strip_prefix('/') else { return false };
    let first = path[..word_len(path)].trim_end_matches('.');
    let is_number = first.parse::<u8>().is_ok() || is_ipv4(first);
    !(is_ipv4(host) && after.starts_with('/') && is_number)
}

/// Whether the text ends with a path by which Bash opens a connection.
fn is_socket_device(before: &str) -> bool {
    before.ends_with("/dev/tcp/") || before.ends_with("/dev/udp/")
}

/// Whether the text ends with the `\\` that begins a path, rather than one escaped within it.
fn is_windows_share(before: &str) -> bool {
    before.ends_with(r"\\")
        && !before.trim_end_matches('\\').ends_with(|c| c == ':' || is_in_word(c))
}
