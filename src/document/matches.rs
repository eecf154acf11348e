//! Where signatures match: one search over free text, values and decoded views serves every check.

use std::rc::Rc;

use super::free_text::SUSPICIOUS;
use super::{Document, FreeText, ShortCuts, View};
use crate::byte_set::ByteSet;
use crate::bytes::{from, until};
use crate::limits::Truncation;
use crate::parser::{GOOGLE, Key, Line, LineKind};
use crate::signatures::{Match, Place, SECRET, Searcher, Signature, Signatures};
use crate::span::Span;

/// How many matches of one code are stored.
const MAX_MATCHES: usize = 1 << 17;
/// How much of a web page is searched. A defacement says so early.
const MAX_PAGE: usize = 16 << 10;

/// A match in a view. Its spans count from the view's start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit<'s> {
    pub signature: &'s Signature,
    pub place: Place,
    /// As in [`Match`].
    pub span: Span,
    pub block: Span,
    /// An index into [`Document::searched_views`].
    view: usize,
    /// The free text or the directive that it is in.
    area: Span,
}

/// The matches of one table, by code and then in file order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hits<'s> {
    by_code: Vec<(&'static str, Vec<Hit<'s>>)>,
    omitted: usize,
}

impl<'s> Hits<'s> {
    pub fn of(&self, code: &str) -> &[Hit<'s>] {
        self.all().find(|hits| hits[0].signature.code == code).unwrap_or_default()
    }

    /// The matches of each code.
    pub fn all(&self) -> impl Iterator<Item = &[Hit<'s>]> {
        self.by_code.iter().map(|(_, hits)| hits.as_slice())
    }

    pub fn truncation(&self) -> Option<Truncation> {
        (self.omitted > 0).then(|| Truncation { what: "matches".to_owned(), omitted: self.omitted })
    }

    #[cold]
    fn add(&mut self, hit: Hit<'s>) {
        let code = hit.signature.code;
        let Some((_, hits)) = self.by_code.iter_mut().find(|(own, _)| *own == code) else {
            return self.by_code.push((code, vec![hit]));
        };
        let is_full = hits.len() >= MAX_MATCHES;
        self.omitted += usize::from(is_full);
        match hits.last_mut().filter(|_| is_full) {
            Some(_) if code != SECRET => {}
            // A secret must be masked even so.
            Some(last) if last.view == hit.view => last.span = last.span.join(hit.span),
            _ => hits.push(hit),
        }
    }
}

impl Document<'_> {
    /// The matches of the built-in signatures. They are searched for only once.
    pub(crate) fn built_in_hits(&self) -> &Hits<'static> {
        self.built_in_hits.get_or_init(|| self.search(Signatures::built_in()))
    }

    /// Calls `each` with every free text or directive in which the built-in signatures of `code`
    /// match, and with those matches.
    pub(crate) fn for_each_match(&self, code: &str, each: impl FnMut(&FreeText<'_>, &[Hit<'_>])) {
        self.for_each_area(self.built_in_hits().of(code), each);
    }

    /// The same for some `hits` of one code.
    pub(crate) fn for_each_area(
        &self,
        mut hits: &[Hit<'_>],
        mut each: impl FnMut(&FreeText<'_>, &[Hit<'_>]),
    ) {
        let Some(last) = hits.last().map(|hit| hit.view) else { return };
        for (index, view) in self.searched_views().take(last + 1).enumerate() {
            let (view, own) = (Rc::new(view), hits.partition_point(|hit| hit.view <= index));
            for alike in hits.split_off(..own).unwrap_or_default().chunk_by(|a, b| a.area == b.area)
            {
                each(&FreeText { view: Rc::clone(&view), span: alike[0].area }, alike);
            }
        }
    }

    /// The text views, or else the web page.
    fn searched_views(&self) -> impl Iterator<Item = View<'_>> {
        self.text_views().chain(self.page_view())
    }

    pub(crate) fn search<'s>(&self, signatures: &'s Signatures) -> Hits<'s> {
        let searcher = match self.short_cuts {
            ShortCuts::On => Searcher::new(signatures),
            ShortCuts::Off => Searcher::new(signatures).without_prefilter(),
        };
        let mut search = Search { searcher, hits: Hits::default(), view: 0 };
        let mut texts = self.free_text_locations().iter().peekable();
        for (index, view) in self.text_views().enumerate() {
            search.view = index;
            while let Some(text) = texts.next_if(|text| text.view == index) {
                search.run(Place::Text, view.bytes, text.span, text.span);
                search.run(Place::Prose, view.bytes, text.span, text.span);
            }
            self.search_values(
                &view,
                !std::ptr::eq(signatures, Signatures::built_in()),
                &mut search,
            );
        }
        search.view = 0;
        if self.page_view().is_some() {
            let start = Span::at(0, until(self.body, MAX_PAGE).len());
            search.run(Place::Page, self.body, start, start);
        }
        for (_, hits) in &mut search.hits.by_code {
            hits.sort_by_key(|hit| (hit.view, hit.area, hit.span.start));
        }
        search.hits
    }

    fn search_values(&self, view: &View<'_>, is_own_table: bool, search: &mut Search<'_>) {
        let text = view.bytes;
        // A user's signature may be for an agent past the size limit, which only the lines have.
        if is_own_table || !self.is_all_lines(view) {
            let lines =
                GOOGLE.lines(if self.is_all_lines(view) { self.whole_lines() } else { text });
            return lines.for_each(|line| search.run_on_line(text, &line));
        }
        // Nearly all rules are routine lines, which are not parsed again.
        self.for_each_written_rule(|key, rule, path| {
            let len = written_path(rule.of(text), path).len();
            search.run(place_of(key), text, Span::new(rule.end - len, rule.end), rule);
        });
        for agent in &self.policy.agents {
            let value = Span::new(agent.span.end.saturating_sub(agent.name.len()), agent.span.end);
            search.run(Place::Agent, text, value, agent.span);
        }
        let is_done =
            |kind| matches!(kind, LineKind::Rule | LineKind::OpensGroup | LineKind::JoinsGroup);
        // Every other directive has a known key or a colon, and so has a commented-out sitemap.
        let others = self.unusual_lines_with(const { ByteSet::of(b":") });
        let others = others.filter(|line| !is_done(line.kind));
        others.for_each(|line| search.run_on_line(text, &line));
    }
}

struct Search<'s> {
    searcher: Searcher<'s>,
    hits: Hits<'s>,
    view: usize,
}

impl Search<'_> {
    /// Searches the `part` of `text` that lies in `area`.
    #[inline]
    fn run(&mut self, place: Place, text: &[u8], part: Span, area: Span) {
        self.searcher.search(place, part.of(text), |Match { signature, span, block }| {
            let (span, block) = (span.shift(part.start), block.shift(part.start));
            self.hits.add(Hit { signature, place, span, block, view: self.view, area });
        });
    }

    fn run_on_line(&mut self, text: &[u8], line: &Line) {
        match line.record {
            Some(record) if super::free_text::is_directive(text, &record) => {
                self.run(place_of(record.key), text, record.value, record.span());
            }
            // A sitemap that a fix has turned into a comment is no free text.
            None if line.span.of(text).starts_with(SUSPICIOUS.as_bytes()) => {
                self.run(Place::Sitemap, text, line.span, line.span);
            }
            _ => {}
        }
    }
}

/// The path of a `rule` as it is written, of which Google made this `pattern`.
#[inline]
fn written_path<'a>(rule: &'a [u8], pattern: &'a [u8]) -> &'a [u8] {
    if rule.ends_with(pattern) {
        return pattern;
    }
    let separator = rule.iter().position(|byte| matches!(byte, b':' | b' ' | b'\t'));
    let value = from(rule, separator.map_or(0, |at| at + 1));
    value.strip_prefix(b":").unwrap_or(value).trim_ascii_start()
}

const fn place_of(key: Key) -> Place {
    match key {
        Key::UserAgent => Place::Agent,
        Key::Allow => Place::Allow,
        Key::Disallow => Place::Disallow,
        Key::Sitemap => Place::Sitemap,
        _ => Place::Other,
    }
}
