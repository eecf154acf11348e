//! What a fault in a line does, found by having each parser read it with and without the fault.

use std::borrow::Cow;

use crate::bytes::from;
use crate::checks::{Description, Severity};
use crate::parser::{Decoding, Escapes, GOOGLE, Key, PROTEGO, Profile, REAL_PARSERS};
use crate::policy::{Policy, Verdict};
use crate::span::Span;
use crate::{escape, words};

/// What follows from any byte that is not UTF-8.
pub const RAISES: &str = "urllib-legacy raises UnicodeDecodeError, and so reads none of the file.";

/// How many bytes a shortened quotation keeps before the fault.
const CONTEXT: usize = 24;

/// A line as it is, and as its author saw it.
pub struct LineEffect {
    actual: Vec<u8>,
    meant: Vec<u8>,
}

impl LineEffect {
    /// Only a line that `starts_file` may have its byte order mark skipped.
    pub fn new(actual: &[u8], meant: &[u8], starts_file: bool) -> Self {
        let lead: &[u8] = if starts_file { b"" } else { b"\n" };
        Self { actual: [lead, actual].concat(), meant: [lead, meant].concat() }
    }

    /// An error if Google misreads a rule or an agent, a warning if any parser misreads anything.
    pub fn severity(&self) -> Severity {
        let binding = |text| self.directives(&GOOGLE, text).filter(|(key, _)| *key != Key::Sitemap);
        if !self.is_directive() {
            Severity::Note
        } else if binding(&self.actual).ne(binding(&self.meant)) {
            Severity::Error
        } else if self.misled().next().is_some() {
            Severity::Warning
        } else {
            Severity::Note
        }
    }

    /// Adds what was meant, what Google gets, and who else goes wrong.
    pub fn explain(&self, description: Description) -> Description {
        if !self.is_directive() {
            return description.note("The line holds no directive, so no rule changes.");
        }
        let meant = self.meant();
        let misled: Vec<&str> = self.misled().map(|profile| profile.name).collect();
        match misled.as_slice() {
            [] => description.note(format!("Parsers still read {meant}.")),
            [first, others @ ..] if *first == GOOGLE.name => {
                let instead = format!("It looks like {meant}, but {}.", self.google_instead());
                let description = description.misleading_google().note(instead);
                match others {
                    [] => description,
                    _ if misled.len() == REAL_PARSERS.len() => {
                        description.note("The other parsers misread it too.")
                    }
                    _ => description.note(format!("It also misleads {}.", words::list(others))),
                }
            }
            _ => description.note(format!(
                "It keeps {} from reading {meant}. Google is not affected.",
                words::list(misled)
            )),
        }
    }

    /// The directives that were meant, quoted.
    pub fn meant(&self) -> String {
        self.quote(&self.meant)
    }

    /// Whether the author wrote a key that some parser knows.
    pub fn is_directive(&self) -> bool {
        let finds_key =
            |profile: &'static Profile| profile.lines(&self.meant).any(|line| line.key().is_some());
        finds_key(&GOOGLE) || finds_key(&PROTEGO)
    }

    /// The parsers that get something else than was meant. One that raises gets nothing at all.
    fn misled(&self) -> impl Iterator<Item = &'static Profile> {
        REAL_PARSERS.into_iter().filter(|profile| {
            (profile.decoding != Decoding::Raise || str::from_utf8(&self.actual).is_ok())
                && self.directives(profile, &self.actual).ne(self.directives(profile, &self.meant))
        })
    }

    fn google_instead(&self) -> String {
        let key = |text| GOOGLE.lines(text).find_map(|line| line.key());
        match (key(&self.actual), key(&self.meant)) {
            (None, Some(Key::UserAgent)) => {
                "Google drops the line, so the rules below it lose their agent".to_owned()
            }
            (None, _) => "Google drops the line".to_owned(),
            (Some(Key::UserAgent), _) if !self.names_meant_agent(&GOOGLE, &self.actual) => {
                format!("to Google it is {}, which is not that agent", self.quote(&self.actual))
            }
            _ => format!("Google reads {}", self.quote(&self.actual)),
        }
    }

    /// The keys and values that a parser gets. All that matters of an agent is whether it applies.
    fn directives<'a>(
        &self,
        profile: &'static Profile,
        text: &'a [u8],
    ) -> impl Iterator<Item = (Key, Cow<'a, [u8]>)> {
        profile.lines(text).filter_map(move |line| {
            let (key, value) = (line.key()?, line.record?.value.of(text));
            let value = match key {
                Key::UserAgent if self.names_meant_agent(profile, text) => b"*",
                Key::UserAgent => b"".as_slice(),
                _ if profile.escapes == Escapes::Wget => value.split(|&byte| byte == 0).next()?,
                _ => value,
            };
            Some((key, profile.decoding.apply(value)))
        })
    }

    /// Whether a rule that follows `text` would bind the crawler that the author had in mind.
    fn names_meant_agent(&self, profile: &'static Profile, text: &[u8]) -> bool {
        let mut records = PROTEGO.lines(&self.meant).filter_map(|line| line.record);
        let agent = records.find(|record| record.key == Key::UserAgent);
        let name = String::from_utf8_lossy(agent.map_or(b"", |agent| agent.value.of(&self.meant)));
        let token = name.split(['/', ' ', '*']).next().filter(|token| !token.is_empty());
        let probe = [text, b"\nDisallow: /probe"].concat();
        let policy = Policy::parse(profile, &probe);
        policy.decide(token.unwrap_or("AnyBot"), "http://host/probe").verdict == Verdict::Disallow
    }

    /// The first few directives that Google finds in one of the two texts. A long start that both
    /// share is left out, so that the difference shows.
    fn quote(&self, text: &[u8]) -> String {
        let shared = self.actual.iter().zip(&self.meant).take_while(|(a, b)| a == b).count();
        let quote = |span: Span| match shared.min(span.end).checked_sub(CONTEXT) {
            Some(cut) if cut > span.start + CONTEXT => {
                let is_continuation = |byte: &&u8| (0x80..0xc0).contains(*byte);
                let cut = cut + from(text, cut).iter().take(3).take_while(is_continuation).count();
                format!("`…{}`", escape::excerpt(Span::new(cut, span.end).of(text), 60))
            }
            _ => escape::quoted(span.of(text)).to_string(),
        };
        let lines = GOOGLE.lines(text).filter(|line| line.key().is_some()).take(3);
        let found = words::list(lines.map(|line| quote(line.content)));
        if found.is_empty() { escape::quoted(text.trim_ascii()).to_string() } else { found }
    }
}
