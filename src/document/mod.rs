//! The facts about a body, gathered in one pass over its lines. The checks read them.

mod cut;
pub(crate) mod diagnostics;
mod directives;
pub(crate) mod embedded;
pub(crate) mod free_text;
pub(crate) mod hidden;
mod indicators;
mod layers;
pub(crate) mod legacy;
mod line_numbers;
mod managed;
mod matches;
mod page;
mod pass;
pub(crate) mod preferences;
mod regions;
mod secrets;
mod stamp;
pub(crate) mod syntax;
mod views;
mod written_rules;

use std::sync::OnceLock;

pub use cut::Incomplete;
pub use directives::{Directive, Status};
pub(crate) use free_text::FreeText;
pub(crate) use indicators::Indicator;
pub use line_numbers::LineNumbers;
pub(crate) use matches::Hit;
pub use regions::{Region, RegionKind};
pub(crate) use secrets::{Secrets, without_secrets};
pub(crate) use stamp::{Stamp, VERSION};
pub(crate) use views::{Place, View};

use pass::{ForeignLines, Pass};

use crate::byte_set::ByteSet;
use crate::bytes::{from, line_start, until};
use crate::decode::Decoded;
use crate::encoding::{self, ByteClasses, EncodingScan};
use crate::http::{Access, Response};
use crate::limits::{Limits, Truncation};
use crate::markup::{self, Markup};
use crate::parser::{GOOGLE, Key, Line, Lines, Reach, SIZE_LIMIT};
use crate::payload::{self, Inventory};
use crate::policy::{Agent, Policy, Rule};
use crate::span::Span;

/// What a body holds, and what Google's parser makes of it.
#[derive(Clone, Debug)]
pub struct Document<'a> {
    /// The bytes, as a crawler gets them.
    pub body: &'a [u8],
    /// How they came, if that is known.
    pub response: Option<&'a Response>,
    /// Why the file is incomplete, if it is. Its cut line is in no policy and no directive.
    pub cut: Option<Incomplete>,
    /// Whether the user has edited the body. The caller sets it, and the report then says so.
    pub is_edited: bool,
    /// The limits under which they were read.
    pub limits: Limits,
    /// Which kinds of unusual byte there are.
    #[doc(hidden)]
    pub byte_classes: ByteClasses,
    /// The embedded files.
    pub inventory: Inventory,
    /// Where the body is UTF-16, UTF-32 or binary data.
    #[doc(hidden)]
    pub encoding: EncodingScan,
    /// The HTML and XML.
    #[doc(hidden)]
    pub markup: Markup,
    /// The text under the layers of the whole body, if it has any, and then that of each part that
    /// is encoded by itself.
    pub decoded: Vec<Decoded>,
    /// What Google's parser recovers.
    pub policy: Policy<'a>,
    /// The byte map, which tiles the body.
    pub regions: Vec<Region>,
    /// The first line that the grammar of RFC 9309 does not admit where it stands.
    pub first_grammar_error: Option<Line>,
    /// The directives that Google would use if they were not past its size limit.
    pub past_limit: Option<PastLimit>,
    /// The regions that are not robots.txt text. Unlike `regions`, this list is never cut.
    foreign: Vec<Region>,
    omitted_regions: usize,
    omitted_layers: Option<Truncation>,
    /// For each variant of the response, the security codes that it has and this body lacks.
    /// The analysis fills it in before it runs the checks.
    pub(crate) variant_security_codes: Vec<Vec<&'static str>>,
    pub(crate) syntax: syntax::Syntax,
    hidden: hidden::HiddenCharacters,
    /// Whether the body is a robots.txt inside a page that shows nothing else.
    is_wrapped_in_page: bool,
    unusual: Vec<Line>,
    /// Where to go on reading for the unusual lines that were not stored.
    unstored: Option<Lines<'a>>,
    free_text: OnceLock<Vec<free_text::Location>>,
    built_in_hits: OnceLock<matches::Hits<'static>>,
    /// The matches of the user's own signatures. The analysis fills it in.
    pub(crate) own_hits: matches::Hits<'a>,
    /// The bytes as they came, if the secrets in `body` are masked.
    unmasked: Option<&'a [u8]>,
    short_cuts: ShortCuts,
}

/// Whether to use the ways of saving time that must not change any result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ShortCuts {
    On,
    #[cfg_attr(not(test), expect(dead_code, reason = "tests compare the two"))]
    Off,
}

/// The directives whose value starts at or after byte 512,000.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PastLimit {
    /// From the first to the last.
    pub span: Span,
    /// How many there are.
    pub directives: usize,
    /// How many of them are an `Allow` or `Disallow` with a path.
    pub rules: usize,
    /// How many of them start a group.
    pub groups: usize,
}

impl<'a> Document<'a> {
    /// Reads `body`.
    pub fn new(body: &'a [u8], response: Option<&'a Response>, limits: Limits) -> Self {
        let cut = response.and_then(|response| Incomplete::of(body, response));
        Self::build(body, response, limits, cut, ShortCuts::On)
    }

    /// Reads every line in full, and runs every search on every body.
    #[cfg(test)]
    pub(crate) fn without_short_cuts(body: &'a [u8]) -> Self {
        Self::build(body, None, Limits::default(), None, ShortCuts::Off)
    }

    fn build(
        body: &'a [u8],
        response: Option<&'a Response>,
        limits: Limits,
        cut: Option<Incomplete>,
        short_cuts: ShortCuts,
    ) -> Self {
        let byte_classes = ByteClasses::of(body);
        // A search is skipped if the body lacks the bytes that it looks for.
        let searched = if short_cuts == ShortCuts::On { byte_classes } else { ByteClasses::ALL };
        let mut inventory = payload::find_by_classes(body, searched, limits.max_size);
        let mut skip: Vec<Span> = inventory.payloads.iter().map(|payload| payload.span).collect();
        let encoding = encoding::scan(body, searched, &skip);
        skip.extend(
            encoding.wide.iter().map(|wide| wide.span).chain(encoding.binary.iter().copied()),
        );
        skip.sort_unstable();
        let markup = markup::scan(body, searched, &skip);
        inventory.add_encoded(body, markup.kind.and(markup.spans.first().copied()));
        let foreign = regions::foreign(&inventory, &encoding, &markup);

        let lines = cut.as_ref().map_or(body, |cut| until(body, cut.lines_end));
        // The cut may have split a character.
        let byte_classes =
            if lines.len() < body.len() { ByteClasses::of(lines) } else { byte_classes };
        let mut pass = Pass::new(body, &foreign);
        match short_cuts {
            ShortCuts::On => pass.run(lines),
            ShortCuts::Off => pass.run_without_short_cuts(lines),
        }
        let Pass { policy, map, first_grammar_error, past_limit, unusual, unstored, .. } = pass;
        let (policy, (regions, omitted_regions)) = (policy.finish(), map.finish());
        let mut document = Self {
            body,
            response,
            cut,
            is_edited: false,
            limits,
            byte_classes,
            inventory,
            encoding,
            markup,
            decoded: Vec::new(),
            policy,
            regions,
            first_grammar_error,
            past_limit,
            foreign,
            omitted_regions,
            omitted_layers: None,
            variant_security_codes: Vec::new(),
            unusual,
            unstored,
            syntax: syntax::Syntax::default(),
            hidden: hidden::HiddenCharacters::default(),
            is_wrapped_in_page: false,
            free_text: OnceLock::new(),
            built_in_hits: OnceLock::new(),
            own_hits: matches::Hits::default(),
            unmasked: None,
            short_cuts,
        };
        document.is_wrapped_in_page = page::is_wrapper(&document);
        if document.is_served() && !document.is_page() {
            document.syntax = syntax::Syntax::of(&document);
            document.hidden = hidden::HiddenCharacters::find(&document);
        }
        (document.decoded, document.omitted_layers) = document.find_layers(short_cuts);
        document.is_wrapped_in_page |= document.decoded_whole().is_some();
        document
    }

    /// The lines that a check may have something to say about, as Google reads them, also past
    /// its size limit. That is all lines but these:
    ///
    /// - routine lines: empty, or a plain `User-agent` or rule. Their agents and rules are in [`policy`](Self::policy);
    /// - lines wholly within [`foreign`](Self::foreign_at) bytes that hold no directive, not even
    ///   a buried one.
    pub fn unusual_lines(&self) -> impl Iterator<Item = Line> {
        self.unusual_lines_after(|_| {})
    }

    /// The [unusual lines](Self::unusual_lines) that have a key or one of these `bytes`, and
    /// perhaps some others. In a body of very many lines, this is much quicker.
    pub(crate) fn unusual_lines_with(&self, bytes: ByteSet) -> impl Iterator<Item = Line> {
        let mut next = 0;
        self.unusual_lines_after(move |lines| {
            let start = lines.offset();
            if next < start {
                next = start + bytes.complement().run_len(from(self.body, start));
            }
            // If the byte is this near, it is almost always on the next line, so skipping saves nothing.
            if next > start + 2 {
                lines.skip_keyless(next);
            }
        })
    }

    /// The line in which Google's size limit falls.
    pub(crate) fn line_across_limit(&self) -> Option<Line> {
        self.body.get(SIZE_LIMIT)?;
        let line = GOOGLE.lines_from(self.body, line_start(self.body, SIZE_LIMIT)).next()?;
        (line.reach == Reach::Across).then_some(line)
    }

    /// The rule that Google would make of the start of that line, if the limit shortens its path.
    pub(crate) fn rule_cut_by_limit(&self) -> Option<&Rule<'a>> {
        let goes_on = self.body.get(SIZE_LIMIT).is_some_and(|byte| !byte.is_ascii_whitespace());
        self.policy.rules.last().filter(|rule| goes_on && rule.span.end == SIZE_LIMIT)
    }

    /// The `Sitemap` lines.
    pub fn sitemap_lines(&self) -> impl Iterator<Item = Line> {
        self.unusual_lines_with(ByteSet::of(b"")).filter(|line| line.key() == Some(Key::Sitemap))
    }

    /// Calls `each` with the key, span and path of every rule that lies past Google's size limit.
    #[inline]
    pub(crate) fn for_each_rule_past_limit(&self, mut each: impl FnMut(Key, Span, &[u8])) {
        let Some(past) = self.past_limit else { return };
        let (body, mut lines) = (self.body, GOOGLE.lines(until(self.body, past.span.end)));
        while let Some(line) = lines.next() {
            match line.record.filter(|record| record.key.is_rule() && line.reach == Reach::Past) {
                Some(record) => {
                    each(record.key, record.span(), record.value.of(body));
                    lines.more_disallows(&line, |_, span, path| {
                        each(record.key, span, path.of(body));
                    });
                }
                None if line.is_routine => lines.more_disallows(&line, |_, _, _| {}),
                None => lines.skip_keyless(past.span.end),
            }
        }
    }

    /// The stored unusual lines, then the rest, which are parsed again. `skip` may move the
    /// position forward before each of those.
    fn unusual_lines_after(
        &self,
        mut skip: impl FnMut(&mut Lines<'a>),
    ) -> impl Iterator<Item = Line> {
        let mut foreign_lines = ForeignLines::new(self.body, &self.foreign);
        let mut unstored = self.unstored.clone();
        let reread = std::iter::from_fn(move || {
            let lines = unstored.as_mut()?;
            loop {
                skip(lines);
                while lines.routine_line().is_some() {}
                let line = lines.any_line()?;
                if !foreign_lines.holds(&line) {
                    return Some(line);
                }
            }
        });
        self.unusual.iter().copied().chain(reread)
    }

    /// The payload chunk, wide text, binary data or markup that holds the byte at `offset`.
    pub fn foreign_at(&self, offset: usize) -> Option<Region> {
        let index = self.foreign.partition_point(|region| region.span.end <= offset);
        self.foreign.get(index).copied().filter(|region| region.span.contains(offset))
    }

    /// The [foreign](Self::foreign_at) regions that share a byte with `span`, in order.
    pub fn foreign_in(&self, span: Span) -> impl Iterator<Item = Region> {
        let passed = self.foreign.partition_point(|region| region.span.end <= span.start);
        self.foreign.iter().skip(passed).copied().take_while(move |r| r.span.start < span.end)
    }

    /// Whether `span` shares a byte with a payload, wide text or binary data.
    pub(crate) fn is_opaque(&self, span: Span) -> bool {
        self.foreign_in(span).any(|region| region.kind.is_opaque())
    }

    /// Whether the byte at `offset` is part of some markup.
    pub(crate) fn is_markup(&self, offset: usize) -> bool {
        self.foreign_at(offset).is_some_and(|region| region.kind == RegionKind::Markup)
    }

    /// Whether the body is an HTML or XML document from which Google recovers no group. A script's
    /// `userAgent: ua` or an echoed `User-Agent` header makes one, but it has no effect.
    pub fn is_bare_page(&self) -> bool {
        let is_meant =
            |agent: &Agent<'_>| agent.is_star() || self.foreign_at(agent.span.start).is_none();
        self.markup.kind.is_some()
            && !self.policy.agents.iter().any(is_meant)
            && !self.policy.rules.iter().any(Rule::can_match)
            && self.past_limit.is_none_or(|past| past.rules == 0)
    }

    /// Whether the body is the site's file: there is no response, or a successful one that is no
    /// challenge.
    pub fn is_served(&self) -> bool {
        self.response.is_none_or(|response| {
            response.access() == Access::Success && response.refusal(self.body).is_none()
        })
    }

    /// The line ending that a fix writes: that of the first line.
    pub(crate) fn line_ending(&self) -> &'static str {
        let head = until(self.body, 4096);
        let first_line = memchr::memchr(b'\n', head).map(|end| until(head, end));
        if first_line.is_some_and(|line| line.ends_with(b"\r")) { "\r\n" } else { "\n" }
    }

    /// A map from offsets to line numbers.
    pub fn line_numbers(&self) -> LineNumbers<'a> {
        LineNumbers::new(self.body, self.byte_classes.lone_cr)
    }

    /// The caps that were hit.
    pub fn truncations(&self) -> impl Iterator<Item = Truncation> {
        let omitted = self.omitted_regions;
        let regions = (omitted > 0).then(|| Truncation { what: "regions".to_owned(), omitted });
        let scans = self.inventory.truncated.iter().chain(&self.encoding.truncated);
        let matches = [self.built_in_hits().truncation(), self.own_hits.truncation()];
        scans
            .chain(&self.markup.truncated)
            .chain(&self.omitted_layers)
            .cloned()
            .chain(regions)
            .chain(matches.into_iter().flatten())
    }
}
