//! Reporting a layer: how much harm it does, how to describe it, and how to remove it.

use crate::bytes::{is_comment, line_start};
use crate::checks::{Confidence, Description, Findings, Harm, Severity};
use crate::decode::{Decoded, Family, Layer};
use crate::document::Document;
use crate::edit::{self, Applicability, Edit, Fix};
use crate::escape::quoted;
use crate::parser::{GOOGLE, Key, Line, Reach};
use crate::policy::Agent;
use crate::span::{Span, SpanSet};
use crate::words;

/// How many directives a finding quotes.
const MAX_QUOTED: usize = 3;

/// How many of a layer's changes are searched for one in a directive.
const MAX_SEARCHED: usize = 1000;

/// One layer, in its place.
#[derive(Clone, Copy)]
pub struct FoundLayer<'d> {
    document: &'d Document<'d>,
    pub decoded: &'d Decoded,
    /// How many layers lie around it.
    pub depth: usize,
    pub layer: &'d Layer,
}

/// The layers of a family.
pub fn of<'d>(document: &'d Document<'d>, family: Family) -> impl Iterator<Item = FoundLayer<'d>> {
    let all = document.decoded.iter().flat_map(move |decoded| {
        let layers = decoded.layers().iter().enumerate();
        layers.map(move |(depth, layer)| FoundLayer { document, decoded, depth, layer })
    });
    all.filter(move |found| found.layer.traits.family == family)
}

/// Reports each layer of a family.
pub fn report(document: &Document<'_>, family: Family, findings: &mut Findings<'_>) {
    of(document, family).for_each(|found| found.report(findings));
}

impl FoundLayer<'_> {
    pub fn report(self, findings: &mut Findings<'_>) {
        if !self.layer.traits.is_wrapper {
            findings.explain(self.changes());
        }
        if self.repeats_outer() {
            return;
        }
        let severity = self.severity();
        let describe = || self.explain(Description::new(self.message()), severity);
        findings.add(severity, self.span(), describe).fixes(|| self.fixes());
    }

    /// Adds what was meant, and the words for the first screen.
    pub fn explain(self, description: Description, severity: Severity) -> Description {
        let Self { decoded, layer, .. } = self;
        let stack =
            (decoded.layers().len() > 1).then(|| format!("The text was {}.", self.causes()));
        let mut description = description.notes(stack).notes(self.what_was_meant());
        if let Some(doubt) = layer.doubt {
            let note = format!("The decoded text may be wrong: {doubt}.");
            description = description.note(note).confidence(Confidence::Likely);
        }
        let (subject, outcome) = match self.outcome().filter(|_| severity == Severity::Error) {
            Some(outcome) if decoded.is_whole => ("The rules were", outcome),
            Some(outcome) => ("Some rules were", outcome),
            None => return description.next_step(layer.traits.remedy),
        };
        let mut remedies: Vec<&str> = Vec::new();
        for remedy in decoded.layers().iter().rev().map(|it| it.traits.remedy) {
            remedies.extend((!remedies.contains(&remedy)).then_some(remedy));
        }
        description
            .misleading_google()
            .harm(Harm::RulesLost)
            .headline(format!("{subject} {}, so {outcome}.", self.causes()))
            .next_step(remedies.join("; "))
    }

    /// The ways to remove it. A layer under another has none until that one is gone.
    pub fn fixes(self) -> Vec<Fix> {
        let Self { document, decoded, layer, .. } = self;
        let mut fixes = match decoded.wrappers() {
            _ if self.depth > 0 => Vec::new(),
            [] => Vec::from_iter(self.undo_changes()),
            wrappers if decoded.is_whole => Vec::from_iter(self.unwrap(wrappers)),
            _ => str::from_utf8(layer.text())
                .map(|text| edit::decode(document, decoded.span, text, layer.name))
                .unwrap_or_default(),
        };
        if decoded.wrappers().iter().chain([layer]).any(|it| it.doubt.is_some()) {
            // What a doubtful reading leaves as comments could be revived without a choice.
            fixes.truncate(1);
            if let Some(fix) = fixes.first_mut() {
                fix.applicability = Applicability::Choice;
            }
        }
        fixes
    }

    /// Whether the finding on the layer around it has the same code and bytes.
    fn repeats_outer(self) -> bool {
        let outer = self.depth.checked_sub(1).and_then(|depth| self.decoded.layers().get(depth));
        outer.is_some_and(|outer| {
            let are_wrappers = outer.traits.is_wrapper && self.layer.traits.is_wrapper;
            outer.traits.family == self.layer.traits.family
                && (are_wrappers || outer.name == self.layer.name)
        })
    }

    fn unwrap(self, wrappers: &[Layer]) -> Option<Fix> {
        let texts = [wrappers.last()?.text(), self.decoded.text()];
        let text = texts.into_iter().find_map(|text| str::from_utf8(text).ok())?;
        let title = if wrappers.len() > 1 { "decode the file" } else { self.layer.traits.undo };
        let edit = Edit::replace(Span::at(0, self.document.body.len()), text);
        let has_directives = directives(text.as_bytes()).next().is_some();
        Some(Fix::new(Applicability::of_correction(has_directives), title, [edit]).verbatim())
    }

    fn undo_changes(self) -> Option<Fix> {
        let edit = |(span, text)| Some(Edit::replace(span, str::from_utf8(text).ok()?));
        let edits: Vec<Edit> = self.layer.changes().map(edit).collect::<Option<_>>()?;
        let applicability = Applicability::of_correction(self.alters(binding_part));
        Some(Fix::new(applicability, self.layer.traits.undo, edits).verbatim())
    }

    fn severity(self) -> Severity {
        let traits = self.layer.traits;
        if traits.is_wrapper || self.alters(binding_part) {
            // The author of a rule with `&amp;` may have meant it.
            Severity::error_if(
                traits.is_wrapper || self.layer.doubt.is_none() || traits.family != Family::Escapes,
            )
        } else {
            Severity::warning_if(
                traits.family == Family::Foreign || self.alters(|_, value| Some(value)),
            )
        }
    }

    /// Whether removing it changes what `read` takes from the directives.
    fn alters(self, read: fn(Key, &[u8]) -> Option<&[u8]>) -> bool {
        let records = |text| {
            let records = directives(text).filter_map(|line| line.record);
            records.filter_map(move |it| Some((it.key, read(it.key, it.value.of(text))?)))
        };
        let before = self.decoded.input_of(self.depth, self.document.body).bytes;
        // Under a further layer, neither has any directive yet.
        records(before).ne(records(self.layer.text())) || directives(before).next().is_none()
    }

    /// The bytes of the body that it changes. A byte more on each side reaches the directive that
    /// a change stands beside.
    pub fn changes(self) -> impl Iterator<Item = Span> {
        let input = self.decoded.input_of(self.depth, self.document.body);
        let spans = self.layer.changes().map(move |(span, _)| input.to_body(span));
        spans.map(|span| Span::new(span.start.saturating_sub(1), span.end + 1))
    }

    /// All of a wrapper. Of any other layer the first change, if possible outside a comment.
    fn span(self) -> Span {
        if self.layer.traits.is_wrapper {
            return self.layer.span;
        }
        let input = self.decoded.input_of(self.depth, self.document.body);
        let changes = self.layer.changes().map(|(span, _)| span);
        let is_outside_comment = |span: &Span| {
            let near = Span::new(span.start.saturating_sub(1024), span.start).of(input.bytes);
            !is_comment(near.get(line_start(near, near.len())..).unwrap_or_default())
        };
        let first =
            changes.clone().take(MAX_SEARCHED).find(is_outside_comment).or(changes.clone().next());
        first.map_or(self.layer.span, |span| input.to_body(span))
    }

    fn message(self) -> String {
        let subject = match (self.layer.traits.is_wrapper, self.decoded.is_whole) {
            (true, true) => "the file",
            (true, false) => "a part of the file",
            (false, _) => "the text",
        };
        format!("{subject} was {}", self.layer.cause)
    }

    /// What was done to the text, in the order in which it was done.
    fn causes(self) -> String {
        let causes: Vec<&str> = self.decoded.layers().iter().rev().map(|it| &*it.cause).collect();
        let describe = |same: &[&str]| match same.len() {
            1 => same[0].to_owned(),
            times => format!("{} {times} times over", same[0]),
        };
        let causes: Vec<String> = causes.chunk_by(|a, b| a == b).map(describe).collect();
        causes.join(", then ")
    }

    /// What Google makes of the rules under the layers, if it loses any.
    fn outcome(self) -> Option<String> {
        let recovery = self.document.recovery(self.decoded);
        match (recovery.recovered, recovery.meant - recovery.recovered) {
            (_, 0) => None,
            (0, _) => Some("Google reads none of them".to_owned()),
            (_, lost) => Some(format!(
                "Google loses {} of the {}",
                words::number(lost),
                words::number(recovery.meant)
            )),
        }
    }

    /// A sentence that quotes the first lines that the layer hides or changes.
    fn what_was_meant(self) -> Option<String> {
        let (is_wrapper, text) = (self.layer.traits.is_wrapper, self.decoded.text());
        if is_wrapper && self.depth > 0 {
            return None;
        }
        let changes = SpanSet::new(self.changes().collect());
        let is_changed =
            |line: &Line| is_wrapper || changes.overlaps(self.decoded.to_body(line.span));
        let lines =
            || GOOGLE.lines(text).take_while(|line| line.reach != Reach::Past).filter(is_changed);
        let meant = lines().filter(|line| line.key().is_some());
        match words::list_up_to(meant.map(|line| quoted(line.content.of(text))), MAX_QUOTED) {
            list if list.is_empty() => {
                let first = lines().find(|line| !line.span.is_empty())?;
                Some(format!("Decoded, it reads {}.", quoted(first.span.of(text))))
            }
            list => Some(format!("The author meant {list}.")),
        }
    }
}

/// The lines with a key that Google knows, as far as it reads.
fn directives(text: &[u8]) -> impl Iterator<Item = Line> {
    let lines = GOOGLE.lines(text).take_while(|line| line.reach != Reach::Past);
    lines.filter(|line| line.key().is_some())
}

/// As much of a value as Google's verdicts depend on.
fn binding_part(key: Key, value: &[u8]) -> Option<&[u8]> {
    if key == Key::UserAgent {
        Some(Agent::read_name(value))
    } else {
        key.is_rule().then_some(value)
    }
}
