//! How much harm a hidden character does, where it is, and how to remove it.

use super::line_effect::LineEffect;
use crate::bytes::{from, until};
use crate::checks::{Description, Severity};
use crate::document::Document;
use crate::document::hidden::{HiddenKind, HiddenLine, HiddenRun, is_direction_mark};
use crate::edit::withhold::{self, DAMAGED, NOT_LIVE};
use crate::edit::{Applicability, Edit, Fix, spelling};
use crate::escape::quoted;
use crate::parser::{LINE_LIMIT, SIZE_LIMIT};
use crate::span::Span;
use crate::words;

/// How many runs one fix removes. `fix` goes on until none is left.
const MAX_EDITS: usize = 1000;

/// A run of hidden characters in its line.
#[derive(Clone, Copy)]
pub struct Hidden<'r> {
    pub document: &'r Document<'r>,
    pub line: HiddenLine<'r>,
    pub run: HiddenRun,
}

impl<'r> Hidden<'r> {
    /// The first run of this kind on each line that has one.
    pub fn all(document: &'r Document<'r>, kind: HiddenKind) -> impl Iterator<Item = Self> {
        document.hidden_runs(kind).map(move |(line, run)| Self { document, line, run })
    }

    /// Where the run lies in the body.
    pub fn span(&self) -> Span {
        self.run.span.shift(self.line.span.start)
    }

    pub fn text(&self) -> &'r str {
        self.run.text(self.line.text)
    }

    pub fn is_in_comment(&self) -> bool {
        self.line.is_in_comment(self.run)
    }

    /// Whether a finding of this severity is worth reporting. Pages are full of harmless oddities.
    pub fn is_worth_reporting(&self, severity: Severity) -> bool {
        severity > Severity::Note || !self.document.is_markup(self.span().start)
    }

    /// What the hidden characters of the line together do to its directive.
    pub fn effect(&self) -> LineEffect {
        let starts_file = self.line.span.start == 0;
        LineEffect::new(until(self.line.text, LINE_LIMIT), &self.line.repaired(), starts_file)
    }

    /// A note in a comment, and otherwise the severity of the [effect](Self::effect).
    pub fn severity(&self) -> Severity {
        if self.is_in_comment() { Severity::Note } else { self.severity_of_effect() }
    }

    pub fn severity_of_effect(&self) -> Severity {
        if self.line.text.len() < "host:".len() {
            return Severity::Note;
        }
        let effect = self.effect();
        // Google never gets this far, so only other parsers can go wrong.
        if self.is_past_limit() && effect.is_directive() {
            Severity::Warning
        } else {
            effect.severity()
        }
    }

    /// A message that names the run and its place: "a NUL in the value".
    pub fn message(&self, name: &str) -> Description {
        let before = until(self.line.text, self.run.span.start).trim_ascii();
        let after = from(self.line.text, self.run.span.end).trim_ascii();
        let place = match (before, after) {
            _ if self.is_in_comment() => "in a comment",
            ([], []) => "on an empty line",
            ([], _) => "at the start of the line",
            (_, []) => "at the end of the line",
            _ if !self.effect().is_directive() => "in the line",
            ([.., b':'], _) => "after the colon",
            _ if before.contains(&b':') => "in the value",
            _ => "in the key",
        };
        Description::new(format!("{name} {place}"))
    }

    /// The name and code point of the first character, and how many more follow it.
    pub fn name(&self) -> String {
        let mut chars = self.text().chars();
        let first = chars.next().unwrap_or_default();
        let name = format!("{} (U+{:04X})", character_name(first), u32::from(first));
        match chars.count() {
            0 => name,
            more => format!("{name} and {} more", words::number(more)),
        }
    }

    /// Adds what was meant, and what the parsers get instead.
    pub fn explain(&self, description: Description) -> Description {
        if self.is_in_comment() {
            return description.note("No rule changes.");
        }
        let unread = "As it is, the line lies past the 500 KiB that Google reads.";
        self.effect().explain(description).notes(self.is_past_limit().then_some(unread))
    }

    /// Repairs the line. If that changes what Google reads and the line is not plain text, a second
    /// fix makes it plain without a change.
    pub fn fixes(&self) -> Vec<Fix> {
        if self.is_in_comment() {
            return vec![self.clean_comment()];
        }
        let line = self.line;
        let runs = || line.runs().take_while(|&run| !line.is_in_comment(run));
        let edits = runs().take(MAX_EDITS).map(|run| {
            let meant = line.meant(run).replace('\n', self.document.line_ending());
            Edit::replace(run.span.shift(line.span.start), meant)
        });
        let content = Span::at(line.span.start, line.comment_start);
        let meant = HiddenLine::new(self.document.body, content).repaired();
        let meant = String::from_utf8_lossy(meant.trim_ascii());
        if withhold::keeps_verdicts(self.document, content, &meant) {
            return vec![Fix::safe(format!("remove {}", quoted(self.text())), edits)];
        }

        let title =
            format!("write {}", words::list(meant.lines().take(3).map(|it| quoted(it.trim()))));
        let garbles_value = runs().any(|run| self.garbles_value(run));
        let (applicability, prefix) = if garbles_value {
            (Applicability::Choice, DAMAGED)
        } else {
            (Applicability::Intended, NOT_LIVE)
        };
        let mut fixes = vec![Fix::new(applicability, title, edits).verbatim()];
        if !spelling::is_plain_line(content.of(self.document.body)) {
            fixes.push(withhold::fix(self.document, content, &meant, prefix));
        }
        fixes
    }

    fn clean_comment(&self) -> Fix {
        let line = self.line;
        let alike = line.runs().filter(|&run| run.kind == self.run.kind && line.is_in_comment(run));
        let edits = alike.take(MAX_EDITS).map(|run| {
            let separates_words =
                matches!(run.kind, HiddenKind::Nul | HiddenKind::Control | HiddenKind::Separator)
                    && run.span.end < line.text.len();
            Edit::replace(run.span.shift(line.span.start), if separates_words { " " } else { "" })
        });
        Fix::safe("remove it from the comment", edits)
    }

    /// Whether the run may stand where some of the value was: a control byte or an odd space in its
    /// midst, or a control byte that leaves only `/` of it.
    fn garbles_value(&self, run: HiddenRun) -> bool {
        let line = self.line;
        let before = until(line.text, run.span.start);
        let Some(colon) = before.iter().rposition(|&byte| byte == b':') else { return false };
        let value_before = from(before, colon + 1).trim_ascii();
        let value_after = Span::new(run.span.end, line.comment_start).of(line.text).trim_ascii();
        let is_inside =
            !value_before.is_empty() && !value_after.is_empty() && line.meant(run) != "\n";
        match run.kind {
            HiddenKind::Nul | HiddenKind::Control => is_inside || value_before == b"/",
            HiddenKind::Space | HiddenKind::Separator => is_inside,
            _ => false,
        }
    }

    fn is_past_limit(&self) -> bool {
        self.line.span.start >= SIZE_LIMIT
    }
}

fn character_name(c: char) -> &'static str {
    match c {
        '\x07' => "a bell character",
        '\x08' => "a backspace",
        '\x0b' => "a vertical tab",
        '\x0c' => "a form feed",
        '\x1a' => "a DOS end-of-file mark",
        '\x1b' => "an escape character",
        '\x1c'..='\x1e' => "an ASCII separator",
        '\x7f' => "a delete character",
        '\u{85}' => "a next-line character",
        '\u{a0}' | '\u{2007}' | '\u{202f}' => "a no-break space",
        '\u{ad}' => "a soft hyphen",
        '\u{200b}' => "a zero-width space",
        '\u{200c}' => "a zero-width non-joiner",
        '\u{200d}' => "a zero-width joiner",
        '\u{2028}' => "a line separator",
        '\u{2029}' => "a paragraph separator",
        '\u{202d}' | '\u{202e}' => "a direction override",
        '\u{2060}' => "a word joiner",
        '\u{3000}' => "an ideographic space",
        '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' => "a variation selector",
        _ if is_direction_mark(c) => "a direction mark",
        _ if c.is_control() => "a control character",
        _ if c.is_whitespace() => "a typographic space",
        _ => "an invisible character",
    }
}
