//! Finds indicators in one pass over the words of a text.

use std::collections::VecDeque;
use std::net::{Ipv4Addr, Ipv6Addr};

use crate::escape::is_hidden;
use crate::http::urls;
use crate::span::Span;

/// The longest host name (RFC 1035 §2.3.4), and the longest IPv6 address.
const MAX_HOST: usize = 253;
const MAX_IPV6: usize = 45;

/// Top-level names that are in use but not in the Public Suffix List (RFC 6761, RFC 6762).
const SPECIAL_SUFFIXES: [&str; 6] =
    ["example", "test", "invalid", "localhost", "local", "internal"];
/// Top-level domains that far more often end the name of a file.
const FILE_EXTENSIONS: [&str; 7] = ["md", "py", "sh", "so", "zip", "mov", "map"];

/// What an indicator is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IndicatorKind {
    Url,
    Host,
    /// An IP address.
    Address,
    Email,
}

impl IndicatorKind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Url => "url",
            Self::Host => "host",
            Self::Address => "address",
            Self::Email => "email",
        }
    }
}

/// What is being searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Text,
    /// Binary data or code, where much looks like a host name or an IPv6 address by chance.
    Data,
}

#[derive(Clone, Copy)]
pub struct Match<'a> {
    pub kind: IndicatorKind,
    pub value: &'a str,
    pub span: Span,
}

/// The indicators in `bytes`, in order. A URL or an e-mail address is followed by its host.
pub fn find(bytes: &[u8], content: Content) -> impl Iterator<Item = Match<'_>> {
    let mut next_offset = 0;
    bytes.utf8_chunks().flat_map(move |chunk| {
        let (text, offset) = (chunk.valid(), next_offset);
        next_offset += text.len() + chunk.invalid().len();
        Search { text, offset, content, at: 0, url_end: 0, found: VecDeque::new() }
    })
}

struct Search<'a> {
    text: &'a str,
    /// Where `text` starts in the bytes.
    offset: usize,
    content: Content,
    /// Where to look for the next word.
    at: usize,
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
        }
        self.found.pop_front()
    }
}

impl Search<'_> {
    /// Reads what begins with the word from `start` to [`at`](Self::at).
    fn read_word(&mut self, start: usize) {
        let (before, after) = (&self.text[..start], &self.text[self.at..]);
        let word = &self.text[start..self.at];
        let name = word.trim_start_matches(is_punctuation);
        let start = self.at - name.len();
        let name = name.trim_end_matches(is_punctuation);
        let follows_slashes = before.ends_with("//") || before.ends_with(r"\/");

        if start < self.url_end {
            // A redirect's target is part of its URL. To list it again would not be linear.
            if follows_slashes && (is_host(name) || is_ipv4(name)) {
                self.add_host(start, name);
            }
        } else if let Some(scheme) = scheme(word).filter(|_| after.starts_with("://")) {
            self.add_url(self.at - scheme.len(), self.at + "://".len());
        } else if let Some(host) = mail_host(after).filter(|_| !name.is_empty()) {
            let host_start = self.at + 1;
            self.at = host_start + host.len();
            self.add(IndicatorKind::Email, start, self.at);
            self.add_host(host_start, host);
        } else if self.is_place(before, name, after) {
            if before.ends_with("//") {
                self.add_url(before.len() - "//".len(), start);
            } else if after.starts_with('/') && !is_ipv4(name) {
                self.add_url(start, start);
            } else {
                self.add_host(start, name);
            }
        } else if self.content == Content::Text
            && (after.starts_with(':') || before.ends_with("::"))
        {
            self.add_ipv6(before.strip_suffix("::").unwrap_or(before).len());
        }
    }

    /// Whether a `name` that has no scheme in front is a host or an IPv4 address.
    fn is_place(&self, before: &str, name: &str, after: &str) -> bool {
        let Some((_, last_label)) = name.rsplit_once('.') else { return false };
        let is_marked =
            before.ends_with("//") || before.ends_with(r"\/") || name.starts_with("www.");
        if is_marked {
            return is_ipv4(name) || is_host(name);
        }
        // Files in a path, versions as in `Chrome/140.0.0.0`, and calls in a script look alike.
        if before.ends_with(['/', '\\', '*']) || after.starts_with(['(', '=']) {
            return false;
        }
        let is_file = FILE_EXTENSIONS.contains(&last_label) && !after.starts_with('/');
        // A missing space makes `done.It` of two sentences.
        let is_prose =
            last_label.starts_with(char::is_uppercase) && !name.starts_with(char::is_uppercase);
        is_ipv4(name) || (self.content == Content::Text && !is_file && !is_prose && is_host(name))
    }

    /// Adds the URL at `start`, whose user name or host is at `authority`.
    fn add_url(&mut self, start: usize, authority: usize) {
        let rest = &self.text[authority..];
        let rest = &rest[..url_len(rest, self.text[..start].ends_with('\''))];
        if rest.is_empty() {
            return;
        }
        self.url_end = authority + rest.len();
        self.add(IndicatorKind::Url, start, self.url_end);
        let (credentials, host) =
            urls::credentials_and_host(rest.split(['/', '?', '#']).next().unwrap_or(rest));
        self.at = authority + credentials.map_or(0, |it| it.len() + 1) + host.len();
        let bare = host.trim_start_matches('[');
        self.add_host(self.at - bare.len(), bare.trim_end_matches([']', '.']));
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
        let (value, span) = (&self.text[start..end], Span::new(start, end).shift(self.offset));
        self.found.push_back(Match { kind, value, span });
    }
}

/// Whether the character may be in a host name, a scheme or the name of a mailbox. Scripts from
/// Thai on are left out, since many put no space between a name and the words around it.
fn is_in_word(c: char) -> bool {
    is_punctuation(c) || (c < '\u{e00}' && c.is_alphanumeric())
}

fn is_punctuation(c: char) -> bool {
    matches!(c, '.' | '-' | '_' | '+')
}

fn word_len(text: &str) -> usize {
    text.find(|c| !is_in_word(c)).unwrap_or(text.len())
}

/// The scheme that `word` ends with. A well-known one may be glued to the word before it.
fn scheme(word: &str) -> Option<&str> {
    let last = word.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '+').next()?;
    let well_known = ["https", "http"].into_iter().find_map(|known| {
        let (glued, end) = last.split_at(last.len().checked_sub(known.len())?);
        (end.eq_ignore_ascii_case(known) && !glued.ends_with('+')).then_some(end)
    });
    well_known.or(Some(last.trim_start_matches('+')).filter(|scheme| scheme.len() > 1))
}

/// The host, if the rest of an e-mail address comes next.
fn mail_host(after: &str) -> Option<&str> {
    let rest = after.strip_prefix('@')?;
    let host = rest[..word_len(rest)].trim_end_matches(is_punctuation);
    (is_host(host) || is_ipv4(host)).then_some(host)
}

fn is_ipv4(name: &str) -> bool {
    name.parse::<Ipv4Addr>().is_ok()
}

/// Whether `name` is made of labels, of which the last is a top-level domain.
fn is_host(name: &str) -> bool {
    let Some((_, last_label)) = name.rsplit_once('.') else { return false };
    let is_top_level = |label: &str| {
        SPECIAL_SUFFIXES.contains(&label)
            || psl::suffix(format!("a.{label}").as_bytes()).is_some_and(|it| it.is_known())
    };
    name.len() <= MAX_HOST
        && name.split('.').all(|label| !label.is_empty() && !label.contains('+'))
        && is_top_level(&last_label.to_lowercase())
}

/// How much of `rest`, which follows a `//`, belongs to the URL rather than to the prose, markup
/// or code around it.
fn url_len(rest: &str, is_in_single_quotes: bool) -> usize {
    let mut open_brackets = 0;
    let end = rest.char_indices().find(|&(at, c)| {
        let after = &rest[at + c.len_utf8()..];
        match c {
            '[' if after.starts_with("/url]") || after.starts_with("/URL]") => true,
            '(' | '[' | '{' => {
                open_brackets += 1;
                false
            }
            ')' | ']' | '}' => {
                open_brackets -= 1;
                open_brackets < 0
            }
            '\'' => is_in_single_quotes || !after.starts_with(char::is_alphanumeric),
            ',' | ';' | '|' => urls::is_http(after),
            ' ' | '"' | '<' | '>' | '`' | '\\' | '«' | '»' | '‘'..='‟' => true,
            _ => is_hidden(c) || matches!(c, '、'..='】' | '！'..='／' | '：' | '；'),
        }
    });
    let url = end.map_or(rest, |(at, _)| &rest[..at]);
    url.trim_end_matches(['.', ',', ';', ':', '!', '?', '|']).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> String {
        let all = find(text.as_bytes(), Content::Text).map(|it| {
            assert_eq!(it.span.of(text.as_bytes()), it.value.as_bytes());
            format!("{} {}", it.kind.name(), it.value)
        });
        all.collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn a_url_ends_where_its_surroundings_begin() {
        for text in [
            "see URL.",
            "(URL), and",
            "<a href='URL'>x",
            "<a href=URL>x",
            "[url=URL]x[/url]",
            "[url]URL[/url]",
            "[x](URL)",
            "{\"u\":\"URL\"}",
            "访问URL。",
            "“URL”",
            "seeURL\u{200b}",
        ] {
            let url = "https://a.example/b_(c)?d[]=é&f=it's";
            let url = if text.contains('\'') { "https://a.example/b" } else { url };
            assert_eq!(found(&text.replace("URL", url)), format!("url {url}, host a.example"));
        }
    }

    #[test]
    fn every_kind_is_found() {
        for (text, expected) in [
            ("a.b+c@mail.example.org.", "email a.b+c@mail.example.org, host mail.example.org"),
            ("from 192.0.2.1:80 or 192.0.2.0/24", "address 192.0.2.1, address 192.0.2.0"),
            ("2001:db8::1, ::1 and fe80::.", "address 2001:db8::1, address ::1, address fe80::"),
            ("ftp://[2001:db8::1]:21/", "url ftp://[2001:db8::1]:21/, address 2001:db8::1"),
            ("http://u@intranet:81", "url http://u@intranet:81, host intranet"),
            ("src=//cdn.example/a.js", "url //cdn.example/a.js, host cdn.example"),
            ("t.me/crew", "url t.me/crew, host t.me"),
            ("-- Casino.COM, пример.рф 访问a.cn吧", "host Casino.COM, host пример.рф, host a.cn"),
            (r"https:\/\/a.example\/b", "host a.example"),
            ("Disallow: /www.a.example", "host www.a.example"),
            (
                "http://a.example/?to=http://b.example,http://c.example",
                "url http://a.example/?to=http://b.example, host a.example, host b.example, \
                 url http://c.example, host c.example",
            ),
        ] {
            assert_eq!(found(text), expected);
        }
    }

    #[test]
    fn any_mixture_gives_matches_in_order() {
        let pieces: Vec<&str> =
            "http :// // / \\/ a a.io www. 1.2.3.4 :: : 1 @ . - + [ ] ( ' , é 访 \u{345} ?"
                .split(' ')
                .collect();
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let text: String = (0..12).filter_map(|_| rng.choice(&pieces).copied()).collect();
            let starts: Vec<_> =
                find(text.as_bytes(), Content::Text).take(50).map(|it| it.span.start).collect();
            assert!(starts.len() < 50 && starts.is_sorted(), "{text}");
        }
    }

    #[test]
    fn files_versions_and_times_are_nothing() {
        let text = "Disallow: /cgi/run.pl\nAllow: /*.app$ README.md robots.txt e.g. v1.2.3 \
            Chrome/140.0.0.0 at 10:30:15, done.It is a.click() std::vec 999.1.1.1 @handle http://";
        assert_eq!(found(text), "");
    }
}
