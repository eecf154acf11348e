//! The text in a body and in its decoded parts, each with a map back to the body's offsets.

use std::{fmt, iter};

use super::Document;
use crate::bytes::is_control;
use crate::decode::{Decoded, Excerpt, Family, Layer};
use crate::parser::{GOOGLE, Key, Line};
use crate::payload::{Chunk, Encoding, Kind, Payload, Role};
use crate::span::Span;
use crate::terminal::ESC;

/// Fewer bytes of text than this in a payload's metadata may be there by chance.
const MIN_METADATA_TEXT: usize = 16;

/// A part of the body, decoded if it has to be.
#[derive(Clone)]
pub(crate) struct View<'a> {
    pub bytes: &'a [u8],
    /// The whole web page in the bytes, if there is one.
    pub page: Option<Span>,
    pub place: Place<'a>,
    map: Map<'a>,
}

/// Where a [`View`] lies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place<'a> {
    /// Among the lines that crawlers read.
    Body,
    /// Under a layer of this name.
    Layer(&'a str),
    Binary,
    /// In base64 or hex.
    Encoded(Encoding),
    Chunk {
        format: &'a str,
        path: &'a str,
    },
    CompressedPart {
        container: &'a str,
    },
}

/// How offsets in a [`View`] turn into offsets in the body.
#[derive(Clone)]
enum Map<'a> {
    /// The bytes are the body's own, from this offset on.
    Shifted(usize),
    Layers(Excerpt<'a>),
    /// Every byte of the view maps to this whole span.
    Whole(Span),
}

impl<'a> View<'a> {
    fn raw(body: &'a [u8], span: Span, place: Place<'a>) -> Self {
        Self { bytes: span.of(body), page: None, place, map: Map::Shifted(span.start) }
    }

    fn decoded(bytes: &'a [u8], source: Span, place: Place<'a>) -> Self {
        Self { bytes, page: None, place, map: Map::Whole(source) }
    }

    /// The bytes of the body that `span` of this view comes from.
    pub fn to_body(&self, span: Span) -> Span {
        match &self.map {
            Map::Shifted(start) => span.shift(*start),
            Map::Layers(excerpt) => excerpt.to_body(span),
            Map::Whole(source) => *source,
        }
    }

    /// The bytes of the body to remove so that `span` is gone. There are none inside a payload or
    /// a wrapper, which can only be removed or decoded as a whole.
    pub fn removable(&self, span: Span) -> Option<Span> {
        matches!(self.place, Place::Body | Place::Encoded(_)).then(|| self.to_body(span))
    }

    /// A sentence that names the place, unless it is the body itself.
    pub fn place_note(&self) -> Option<String> {
        (self.place != Place::Body).then(|| format!("It lies in {}.", self.place))
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Body => f.write_str("the body"),
            Self::Layer(name) => write!(f, "the text under the {name}"),
            Self::Binary => f.write_str("binary data"),
            Self::Encoded(encoding) => write!(f, "{encoding}"),
            Self::Chunk { format, path } => write!(f, "{format}/{path}"),
            Self::CompressedPart { container } => write!(f, "a compressed part of the {container}"),
        }
    }
}

impl Document<'_> {
    /// The body, if it is a web page or an error response with no rules. Scripts, menus and prose
    /// are normal there, so it has no [text views](Self::text_views).
    pub(crate) fn page_view(&self) -> Option<View<'_>> {
        let is_page = self.is_bare_page() || (!self.is_served() && self.policy.agents.is_empty());
        let is_page = is_page && self.decoded_whole().is_none();
        let all = Span::at(0, self.body.len());
        is_page.then(|| View { page: Some(all), ..View::raw(self.body, all, Place::Body) })
    }

    /// All that can be read as lines of text: the body, the text under layers, base64 and hex, and
    /// the metadata of payloads.
    pub(crate) fn text_views(&self) -> impl Iterator<Item = View<'_>> {
        let has_lines = self.page_view().is_none();
        let is_in_parts = !(self.inventory.payloads.is_empty()
            && self.inventory.encoded_texts().is_empty()
            && self.encoding.binary.is_empty()
            && self.decoded.is_empty());
        let all = Span::at(0, self.body.len());
        let mut whole = (has_lines && !is_in_parts && !all.is_empty()).then_some(all);
        // Parts are rare, and without the box every check would copy their large iterator.
        let mut parts = (has_lines && is_in_parts).then(|| Box::new(self.views_of_parts()));
        iter::from_fn(move || match &mut parts {
            Some(parts) => parts.next(),
            None => whole.take().map(|all| self.body_view(all)),
        })
    }

    fn views_of_parts(&self) -> impl Iterator<Item = View<'_>> {
        let decoded = self.decoded.iter().flat_map(|it| text_under(it, self.body));
        let payloads = self.inventory.all().flat_map(|it| text_in(it, self.body));
        self.body_views().chain(decoded).chain(self.encoded_views()).chain(payloads)
    }

    /// The other parts of the body: binary data, pixels, samples, and the files in an archive.
    pub(crate) fn data_views(&self) -> impl Iterator<Item = View<'_>> {
        let binary = self.encoding.binary.iter();
        let binary = binary.map(|&span| View::raw(self.body, span, Place::Binary));
        binary.chain(self.inventory.all().flat_map(|it| Box::new(data_in(it, self.body))))
    }

    /// The lines of a view. Routine lines may be left out: each is one directive and no more.
    pub(crate) fn lines_of<'v>(&'v self, view: &View<'v>) -> Box<dyn Iterator<Item = Line> + 'v> {
        if self.is_all_lines(view) {
            Box::new(self.unusual_lines())
        } else {
            Box::new(GOOGLE.lines(view.bytes))
        }
    }

    /// The `Sitemap` lines of a view.
    pub(crate) fn sitemap_lines_of<'v>(
        &'v self,
        view: &View<'v>,
    ) -> Box<dyn Iterator<Item = Line> + 'v> {
        if self.is_all_lines(view) {
            Box::new(self.sitemap_lines())
        } else {
            Box::new(GOOGLE.lines(view.bytes).filter(|line| line.key() == Some(Key::Sitemap)))
        }
    }

    /// Whether the view is the whole body, so that its lines have been read already.
    pub(super) fn is_all_lines(&self, view: &View<'_>) -> bool {
        view.place == Place::Body && self.foreign.is_empty() && self.decoded.is_empty()
    }

    /// The parts of the body between its payloads, layers and binary data. Markup and base64
    /// stay in, since they may be part of an injection.
    fn body_views(&self) -> impl Iterator<Item = View<'_>> {
        let files = self.inventory.payloads.iter().filter(|payload| !payload.is_decoded());
        let mut opaque: Vec<Span> = files.map(|payload| payload.span).collect();
        opaque.extend(self.decoded.iter().map(|decoded| decoded.span));
        opaque.extend(&self.encoding.binary);
        opaque.sort_unstable();
        Span::at(0, self.body.len()).without(opaque).map(|area| self.body_view(area))
    }

    fn body_view(&self, area: Span) -> View<'_> {
        let page = self.markup.page.map(|page| page.clip(area));
        let page = page.map(|page| Span::at(page.start - area.start, page.len()));
        View { page, ..View::raw(self.body, area, Place::Body) }
    }

    /// What is written in base64 or hex, except in directives: URLs carry all sorts of text so.
    fn encoded_views(&self) -> impl Iterator<Item = View<'_>> {
        let directives = GOOGLE.lines(self.body).filter(|line| line.key().is_some());
        let mut directives = directives.map(|line| line.content).peekable();
        self.inventory.encoded_texts().iter().filter_map(move |(run, bytes)| {
            while directives.next_if(|directive| directive.end <= run.span.start).is_some() {}
            let is_in_directive = directives.peek().is_some_and(|it| it.overlaps(run.span));
            let is_layer = self.decoded_whole().is_some_and(|decoded| decoded.has_text(bytes));
            (!is_in_directive && !is_layer)
                .then(|| View::decoded(bytes, run.span, Place::Encoded(run.encoding)))
        })
    }
}

fn text_in<'a>(payload: &'a Payload, body: &'a [u8]) -> impl Iterator<Item = View<'a>> {
    let metadata = own_chunks(payload).filter(|(chunk, _)| chunk.role == Role::Metadata);
    let metadata = metadata.flat_map(move |(chunk, place)| {
        text_runs(body, chunk.data).map(move |run| View::raw(body, run, place))
    });
    // What a compressed stream holds is under a layer.
    let is_plain = !holds_other_files(payload) && payload.format.kind != Kind::Compressed;
    is_plain.then(|| unpacked_text(payload)).into_iter().flatten().chain(metadata)
}

/// The text under some layers, and what they leave out. It counts as the body's own if it has the
/// same lines and exact offsets, so that a fix can edit them.
fn text_under<'a>(decoded: &'a Decoded, body: &'a [u8]) -> impl Iterator<Item = View<'a>> {
    let is_unlike_body = |it: &&Layer| {
        it.traits.is_wrapper || it.traits.family == Family::LineBreaks || it.maps_roughly()
    };
    let place = decoded
        .layers()
        .iter()
        .find(is_unlike_body)
        .map_or(Place::Body, |it| Place::Layer(it.name));
    let is_text = move |it: &Excerpt<'_>| {
        decoded.wrappers().is_empty() || simdutf8::basic::from_utf8(it.bytes).is_ok()
    };
    let excerpts = [decoded.excerpt()].into_iter().chain(decoded.dropped(body)).filter(is_text);
    excerpts.map(move |it| View { bytes: it.bytes, page: None, place, map: Map::Layers(it) })
}

fn data_in<'a>(payload: &'a Payload, body: &'a [u8]) -> impl Iterator<Item = View<'a>> {
    let data = own_chunks(payload).filter(|(chunk, _)| chunk.role != Role::Metadata);
    let data = data.map(move |(chunk, place)| View::raw(body, chunk.data, place));
    let unpacked = holds_other_files(payload).then(|| unpacked_text(payload));
    unpacked.into_iter().flatten().chain(data)
}

/// Whether web pages and their scripts are normal inside the payload.
fn holds_other_files(payload: &Payload) -> bool {
    matches!(payload.format.kind, Kind::Archive | Kind::Document)
}

/// The compressed parts of a payload that hold UTF-8.
fn unpacked_text(payload: &Payload) -> impl Iterator<Item = View<'_>> {
    let format = payload.format;
    let parts = payload.unpacked().filter(|(_, bytes)| simdutf8::basic::from_utf8(bytes).is_ok());
    let place = Place::CompressedPart { container: format.noun };
    parts.map(move |(part, bytes)| View::decoded(bytes, part, place))
}

/// The chunks of a payload, except those that hold another payload, which has views of its own.
fn own_chunks(payload: &Payload) -> impl Iterator<Item = (&Chunk, Place<'_>)> {
    let children = &payload.children;
    let holds_child = |chunk: &Chunk| {
        let next = children.get(children.partition_point(|it| it.span.end <= chunk.data.start));
        next.is_some_and(|child| !child.is_decoded() && child.span.overlaps(chunk.data))
    };
    let chunks = payload.chunks.iter().filter(move |chunk| !holds_child(chunk));
    chunks.map(|chunk| (chunk, Place::Chunk { format: payload.format.name, path: &chunk.path }))
}

/// The runs of text among the lengths, flags and terminators of a chunk.
fn text_runs(body: &[u8], chunk: Span) -> impl Iterator<Item = Span> {
    let mut start = chunk.start;
    chunk.of(body).split(|&byte| is_control(byte) && byte != ESC).filter_map(move |run| {
        let span = Span::at(start, run.len());
        start = span.end + 1;
        let ascii = run.iter().filter(|byte| byte.is_ascii()).count();
        let is_text = ascii * 8 >= run.len() * 7 || str::from_utf8(run).is_ok();
        (run.len() >= MIN_METADATA_TEXT && is_text).then_some(span)
    })
}
