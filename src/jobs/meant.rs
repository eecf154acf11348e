//! What the author wrote under the layers, beside what a parser gets.

use crate::bytes::{from, line_start, until};
use crate::decode::{Decoded, Layer};
use crate::document::Document;
use crate::parser::{GOOGLE, Key, Line, Profile, Reach, Recoding};

/// How many bytes a sample has, and how many of them come before the change.
const SAMPLE_LEN: usize = 200;
const LEAD_LEN: usize = 24;

/// The removal of one layer.
#[derive(Clone, Copy, Debug)]
pub struct Removal<'d> {
    /// The layer.
    pub layer: &'d Layer,
    /// What was done to the text: `sent as a JSON string`.
    pub cause: &'d str,
    /// Some of the bytes that it changes.
    pub before: &'d [u8],
    /// What becomes of them.
    pub after: &'d [u8],
}

/// A directive of the decoded text.
#[derive(Clone, Copy, Debug)]
pub struct Meant<'d> {
    /// The number of its line in that text.
    pub line: usize,
    /// The directive.
    pub text: &'d [u8],
    /// What the parser gets from its bytes.
    pub outcome: Outcome<'d>,
}

/// What a parser gets of a directive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome<'d> {
    /// The same.
    Same,
    /// This directive.
    Other(&'d [u8]),
    /// The same words, which it drops or gives to other agents.
    Misplaced,
    /// No directive.
    Nothing,
}

/// Each layer of `decoded` being removed, outermost first.
pub fn removals<'d>(body: &'d [u8], decoded: &'d Decoded) -> impl Iterator<Item = Removal<'d>> {
    decoded.layers().iter().enumerate().map(move |(depth, layer)| {
        let input = decoded.input_of(depth, body).bytes;
        let (before, after) = if layer.traits.is_wrapper {
            (if depth == 0 { decoded.span.start } else { 0 }, 0)
        } else {
            let before = layer.changes().next().map_or(0, |(span, _)| span.start);
            let after = layer.changed_text().next().map_or(0, |span| span.start);
            // Up to the first change, the two are the same.
            let lead = (before - line_start(input, before)).min(LEAD_LEN);
            (before - lead, after.saturating_sub(lead))
        };
        let sample = |bytes, start| until(from(bytes, start), SAMPLE_LEN);
        Removal {
            layer,
            cause: &layer.cause,
            before: sample(input, before),
            after: sample(layer.text(), after),
        }
    })
}

/// The directives of `decoded`, each with what the parser of `profile` gets from its bytes.
pub fn directives<'d>(
    document: &'d Document<'d>,
    decoded: &'d Decoded,
    profile: &'static Profile,
) -> impl Iterator<Item = Meant<'d>> {
    let (body, text) = (document.whole_lines(), decoded.text());
    let recoding = Recoding::of(profile, body);
    let mut read = profile.lines(body).filter(|line| line.key().is_some()).peekable();
    let mut has_same_agents = true;
    let mut follows_agent = false;
    let meant = GOOGLE.lines(text).take_while(|line| line.reach != Reach::Past);
    meant.filter(|line| line.key().is_some()).map(move |line: Line| {
        let source = decoded.to_body(line.content);
        while read.next_if(|it| it.content.end <= source.start).is_some() {}
        let got = read.next_if(|it| it.content.overlaps(source));
        let is_alike = |got: &Line| {
            let value = |line: &Line, bytes| line.record.map(|record| record.value.of(bytes));
            got.key() == line.key()
                && value(got, body).map(|it| recoding.apply(it)).as_deref() == value(&line, text)
        };
        let is_rule = line.key().is_some_and(Key::is_rule);
        let outcome = match got {
            None => Outcome::Nothing,
            Some(got) if !is_alike(&got) => Outcome::Other(got.content.of(body)),
            Some(got) if !got.is_live() || (is_rule && !has_same_agents) => Outcome::Misplaced,
            Some(_) => Outcome::Same,
        };
        let is_agent = line.key() == Some(Key::UserAgent);
        if is_agent {
            has_same_agents = outcome == Outcome::Same && (has_same_agents || !follows_agent);
        }
        follows_agent = is_agent || (follows_agent && !is_rule);
        Meant { line: line.number, text: line.content.of(text), outcome }
    })
}
