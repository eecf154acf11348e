//! Directives that Google finds inside something else: a payload, markup, or a quotation.

use bstr::ByteSlice;

use super::Document;
use crate::bytes::{first_line, from, is_blank, is_break, starts_with_comment, until};
use crate::markup;
use crate::parser::{GOOGLE, Key, Line, Reach, Record};
use crate::payload::{Chunk, Payload, Role};
use crate::policy::Rule;
use crate::span::Span;

/// The most bytes that an example without fences is taken to have.
const MAX_EXAMPLE: usize = 1024;

/// The directives in `text` that Google uses.
pub fn live_records(text: &[u8]) -> impl Iterator<Item = Record> {
    let lines = GOOGLE.lines(text).take_while(|line| line.reach != Reach::Past);
    lines.filter(Line::is_live).filter_map(|line| line.record)
}

/// The live directives in one outermost payload.
pub struct PayloadDirectives<'r> {
    pub payload: &'r Payload,
    /// In order. Never empty.
    pub directives: Vec<ChunkDirective<'r>>,
}

/// A live directive, with the innermost payload and the chunk that hold it.
pub struct ChunkDirective<'r> {
    pub record: Record,
    pub payload: &'r Payload,
    pub chunk: &'r Chunk,
}

impl PayloadDirectives<'_> {
    /// Whether someone put the directives there. Samples and pixels may look like one directive by
    /// chance, but not like a whole group.
    pub fn are_deliberate(&self) -> bool {
        self.directives.iter().any(|directive| directive.chunk.role != Role::Data)
            || (self.has(Key::is_rule) && self.has(|key| key == Key::UserAgent))
    }

    fn has(&self, test: fn(Key) -> bool) -> bool {
        self.directives.iter().any(|directive| test(directive.record.key))
    }
}

/// The live agents and rules in a span of text.
pub struct LiveRules<'r> {
    /// From the first to the last.
    pub span: Span,
    pub rules: &'r [Rule<'r>],
}

impl LiveRules<'_> {
    /// How many rules are written there.
    pub fn count(&self) -> usize {
        self.rules.iter().filter(|rule| !rule.implied).count()
    }
}

/// Live directives inside a stretch of markup.
pub struct MarkupDirectives<'r> {
    /// The markup.
    pub markup: Span,
    pub live: LiveRules<'r>,
    /// The language of the document, if the markup is one.
    pub language: Option<markup::MarkupKind>,
    /// The element that holds the first of them: `html/pre`.
    pub place: String,
    /// Whether they are in a `<!-- -->` comment among other rules, and so meant to be off.
    pub are_commented_out: bool,
}

/// Text that its author only quotes, or tried to comment out.
pub struct Quotation {
    pub span: Span,
    pub kind: QuotationKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum QuotationKind {
    /// Between `/*` and `*/`.
    BlockComment,
    /// Between Markdown fences, after words such as "for example".
    FencedExample,
    /// The paragraph after a line such as "For example:".
    Example,
}

impl Document<'_> {
    /// The payloads in which Google finds directives.
    pub(crate) fn directives_in_payloads(&self) -> Vec<PayloadDirectives<'_>> {
        let mut all: Vec<PayloadDirectives<'_>> = Vec::new();
        let Some(last) = self.inventory.payloads.last().filter(|_| self.is_served()) else {
            return all;
        };
        for record in live_records(self.body).take_while(|it| it.spelling.start < last.span.end) {
            let mut holders = self.inventory.holders(record.spelling.start).peekable();
            let Some(&(outermost, _)) = holders.peek() else { continue };
            if all.last().is_none_or(|it| it.payload.span != outermost.span) {
                all.push(PayloadDirectives { payload: outermost, directives: Vec::new() });
            }
            if let Some((current, (payload, chunk))) = all.last_mut().zip(holders.last()) {
                current.directives.push(ChunkDirective { record, payload, chunk });
            }
        }
        // In rich text, a stray line survives the formatting by chance.
        all.retain(|it| !it.payload.is_rich_text() || it.has(Key::is_rule));
        all
    }

    /// The stretches of markup in which Google finds directives.
    pub(crate) fn directives_in_markup(&self) -> impl Iterator<Item = MarkupDirectives<'_>> {
        let mut cursor = None;
        self.markup.spans.iter().enumerate().filter_map(move |(index, &markup)| {
            let live = self.live_rules_in(markup)?;
            let cursor = cursor.get_or_insert_with(|| self.markup.cursor(self.body));
            let place = cursor.inside(live.span.start).unwrap_or_default();
            let language = self.markup.kind.filter(|_| index == 0);
            let is_among_rules =
                self.policy.agents.first().is_some_and(|it| it.span.start < markup.start)
                    || self.policy.rules.last().is_some_and(|it| it.span.start >= markup.end);
            let are_commented_out = language.is_none()
                && is_among_rules
                && place.ends_with("/comment")
                && !live.rules.is_empty();
            Some(MarkupDirectives { markup, live, language, place, are_commented_out })
        })
    }

    /// The live agents and rules that start in `span`, if a `*` or a path is among them. A script
    /// may have `allowClear: true` and `userAgent: ua`, which match nothing.
    pub(crate) fn live_rules_in(&self, span: Span) -> Option<LiveRules<'_>> {
        let rules = self.policy.rules_in(span);
        let agents = self.policy.agents_in(span);
        let rules = rules.get(rules.iter().take_while(|rule| !rule.can_match()).count()..)?;
        let stars = agents.iter().filter(|agent| agent.is_star()).map(|agent| agent.span);
        let paths = rules.iter().filter(|rule| rule.can_match()).map(|rule| rule.span);
        let span = stars.chain(paths).reduce(Span::join)?;
        Some(LiveRules { span: agents.first().map_or(span, |agent| span.join(agent.span)), rules })
    }

    /// What the stray text encloses or introduces. Each span includes that text.
    pub(crate) fn quotations(&self) -> Vec<Quotation> {
        let body = self.body;
        let (mut open_comment, mut open_fence): (Option<Span>, Option<Span>) = (None, None);
        let mut found = Vec::new();
        for run in Span::coalesce(self.syntax.stray_lines.clone(), |gap| is_blank(gap.of(body))) {
            let text = run.of(body);
            let last_line =
                text.rsplit(|&byte| is_break(byte)).next().unwrap_or_default().trim_ascii();
            if let Some(opener) = open_comment.take_if(|_| text.contains_str("*/")) {
                let end = run.start + text.find("*/").unwrap_or(0) + "*/".len();
                found.push(Quotation {
                    span: Span::new(opener.start, end),
                    kind: QuotationKind::BlockComment,
                });
            } else if let Some(opener) = open_fence.take_if(|_| is_fence(text)) {
                // Without such words, it is a file that was pasted with its fences.
                if introduces_example(opener.of(body)) {
                    let span = opener.join(run);
                    found.push(Quotation { span, kind: QuotationKind::FencedExample });
                }
            } else if is_fence(last_line) {
                open_fence = Some(run);
            } else if last_line.ends_with(b":") && introduces_example(last_line) {
                found.push(Quotation {
                    span: run.join(paragraph(body, run.end)),
                    kind: QuotationKind::Example,
                });
            }
            if let Some(start) = text.rfind("/*")
                && starts_with_comment(from(text, start))
                && !from(text, start).contains_str("*/")
            {
                open_comment.get_or_insert(Span::new(run.start + start, run.end));
            }
        }
        found
    }
}

/// Whether the text starts as a Markdown code block does.
pub fn is_fence(text: &[u8]) -> bool {
    text.starts_with(b"```") || text.starts_with(b"~~~")
}

fn introduces_example(text: &[u8]) -> bool {
    const PHRASES: [&str; 6] =
        ["example", "e.g.", "for instance", "such as", "like this", "would "];
    let text = text.to_ascii_lowercase();
    PHRASES.iter().any(|phrase| text.contains_str(phrase))
}

/// The directives that follow, without a gap, the line on which `offset` lies.
fn paragraph(body: &[u8], offset: usize) -> Span {
    let start = offset + first_line(from(body, offset)).len();
    let lines =
        GOOGLE.lines(until(from(body, start), MAX_EXAMPLE)).skip_while(|line| line.span.is_empty());
    let last = lines.take_while(|line| line.key().is_some()).last();
    Span::at(start, last.map_or(0, |line| line.span.end))
}
