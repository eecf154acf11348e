//! The byte map: every byte of the body in exactly one region.

use crate::encoding::EncodingScan;
use crate::markup::Markup;
use crate::parser::grammar::is_token_byte;
use crate::parser::{Line, LineKind};
use crate::payload::Inventory;
use crate::span::Span;

/// The most regions in a map. The last takes the rest.
const MAX_REGIONS: usize = 10_000;

/// A range of the body that is of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// Where it lies.
    pub span: Span,
    /// What it is.
    pub kind: RegionKind,
}

/// What the bytes of a [`Region`] are. Empty lines go with the text around them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionKind {
    /// `key: value` lines, with their comments.
    Directives,
    /// Lines that hold only a comment.
    Comments,
    /// Any other text.
    Text,
    /// White space between other things.
    Blank,
    /// The UTF-8 byte order mark at the start, or a part of it.
    Bom,
    /// HTML or XML.
    Markup,
    /// UTF-16 or UTF-32.
    Wide,
    /// One chunk of an embedded file.
    Payload,
    /// Bytes that are no text and no known file.
    Binary,
    /// All that follows when the map is full.
    Rest,
}

impl RegionKind {
    /// The name in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Directives => "directives",
            Self::Comments => "comments",
            Self::Text => "text",
            Self::Blank => "blank",
            Self::Bom => "bom",
            Self::Markup => "markup",
            Self::Wide => "wide-text",
            Self::Payload => "payload",
            Self::Binary => "binary",
            Self::Rest => "rest",
        }
    }

    /// Whether it is normal in a robots.txt.
    pub const fn is_text(self) -> bool {
        matches!(self, Self::Directives | Self::Comments | Self::Text | Self::Blank)
    }

    /// Whether its bytes make no sense as lines of text.
    pub const fn is_opaque(self) -> bool {
        matches!(self, Self::Wide | Self::Payload | Self::Binary)
    }
}

/// The regions that are not robots.txt text, in order.
pub(super) fn foreign(
    inventory: &Inventory,
    encoding: &EncodingScan,
    markup: &Markup,
) -> Vec<Region> {
    // A payload in base64 or hex has no chunks: to a parser it is text like any other.
    let chunks = inventory.payloads.iter().flat_map(|it| &it.chunks).map(|chunk| chunk.span);
    let of = |kind| move |span| Region { span, kind };
    let mut regions: Vec<Region> = chunks.map(of(RegionKind::Payload)).collect();
    regions.extend(encoding.wide.iter().map(|wide| wide.span).map(of(RegionKind::Wide)));
    regions.extend(encoding.binary.iter().copied().map(of(RegionKind::Binary)));
    regions.extend(markup.spans.iter().copied().map(of(RegionKind::Markup)));
    regions.sort_unstable_by_key(|region| region.span);
    regions
}

/// Builds the map: the foreign regions, and between them the regions that the lines make.
pub(super) struct Builder<'a, 'f> {
    body: &'a [u8],
    foreign: &'f [Region],
    regions: Vec<Region>,
    omitted: usize,
    /// The region that is still growing.
    open: Region,
}

impl<'a, 'f> Builder<'a, 'f> {
    pub fn new(body: &'a [u8], foreign: &'f [Region]) -> Self {
        let open = Region { span: Span::default(), kind: RegionKind::Blank };
        Self { body, foreign, regions: Vec::new(), omitted: 0, open }
    }

    pub fn add(&mut self, line: &Line) {
        let end = line.next_start();
        if line.seen.start != line.span.start {
            let first_foreign = self.foreign.first().map_or(end, |region| region.span.start);
            self.extend(RegionKind::Bom, line.seen.start.min(first_foreign));
        }
        if end > self.end() {
            self.lay(end, self.kind_of(line));
        }
    }

    /// [`add`](Self::add) for a routine line and those like it up to `end`, which nearly always just
    /// lengthen a region.
    #[inline(always)]
    pub fn add_routine(&mut self, line: &Line, end: usize) {
        if self.open.kind == RegionKind::Directives && self.foreign.is_empty() {
            self.open.span.end = end;
        } else {
            self.lay(end, line.record.map_or(RegionKind::Blank, |_| RegionKind::Directives));
        }
    }

    /// Maps any bytes from `start` on, which were not read as a line.
    pub fn add_cut_line(&mut self, start: usize) {
        if start < self.body.len() {
            self.lay(self.body.len(), RegionKind::Text);
        }
    }

    /// How far the map goes, which is past the last line if that began a foreign region.
    pub fn end(&self) -> usize {
        self.open.span.end
    }

    /// The regions, and how many more there would have been.
    pub fn finish(mut self) -> (Vec<Region>, usize) {
        self.close();
        (self.regions, self.omitted)
    }

    #[inline]
    fn kind_of(&self, line: &Line) -> RegionKind {
        let is_record = || {
            line.record.is_some_and(|record| {
                record.has_colon
                    && record.spelling.of(self.body).iter().all(|&byte| is_token_byte(byte))
                    && !record.value.of(self.body).starts_with(b"//")
            })
        };
        match line.kind {
            LineKind::Blank if line.cut.is_none() => RegionKind::Blank,
            LineKind::Comment => RegionKind::Comments,
            LineKind::Blank | LineKind::NoRecord => RegionKind::Text,
            LineKind::UnknownKey if !is_record() => RegionKind::Text,
            _ => RegionKind::Directives,
        }
    }

    /// Fills the map up to `end` with text of this kind, around any foreign regions.
    fn lay(&mut self, end: usize, kind: RegionKind) {
        let mut is_broken = !self.open.kind.is_text();
        while let Some(&region) = self.foreign.first().filter(|region| region.span.start < end) {
            self.foreign.split_off_first();
            is_broken = true;
            self.add_piece(kind, region.span.start);
            if region.span.end > self.open.span.end {
                self.close();
                self.open =
                    Region { span: Span::new(self.open.span.end, region.span.end), ..region };
            }
        }
        if is_broken { self.add_piece(kind, end) } else { self.extend(kind, end) }
    }

    fn add_piece(&mut self, kind: RegionKind, end: usize) {
        let is_blank = Span::new(self.open.span.end, end).of(self.body).trim_ascii().is_empty();
        self.extend(if is_blank { RegionKind::Blank } else { kind }, end);
    }

    #[inline]
    fn extend(&mut self, kind: RegionKind, end: usize) {
        let open = self.open;
        if end <= open.span.end {
            return;
        }
        if open.kind == RegionKind::Blank && (kind.is_text() || open.span.is_empty()) {
            self.open.kind = kind;
        } else if open.kind != kind && !(kind == RegionKind::Blank && open.kind.is_text()) {
            self.close();
            self.open = Region { span: Span::at(open.span.end, 0), kind };
        }
        self.open.span.end = end;
    }

    fn close(&mut self) {
        let is_full = self.regions.len() == MAX_REGIONS;
        match self.regions.last_mut() {
            _ if self.open.span.is_empty() => {}
            Some(last) if is_full => {
                *last = Region { span: last.span.join(self.open.span), kind: RegionKind::Rest };
                self.omitted += 1;
            }
            _ => self.regions.push(self.open),
        }
    }
}
