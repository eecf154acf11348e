//! The URLs, hosts, addresses and e-mail addresses in a body, for a reviewer to judge.
//!
//! No check reads them. They are searched for as they are asked for, so they cost the analysis
//! nothing, and any number of them takes no memory.

mod search;

use std::borrow::Cow;
use std::collections::HashSet;

pub(crate) use search::IndicatorKind;
use search::{Content, Match};

use super::{Document, View};
use crate::digest::hash;
use crate::http::urls;
use crate::payload::Payload;
use crate::span::Span;

/// Something that names a place or a person outside the file.
#[derive(Clone, Debug)]
pub(crate) struct Indicator<'a> {
    pub kind: IndicatorKind,
    /// As it is written, after any decoding. Not escaped.
    pub value: Cow<'a, str>,
    /// The bytes of the body that it is, or that it was decoded from.
    pub span: Span,
}

impl Document<'_> {
    /// All of them: first those in the body's own text, then those in its other parts.
    pub(crate) fn indicators(&self) -> impl Iterator<Item = Indicator<'_>> {
        let text = self.page_view().into_iter().chain(self.text_views());
        let text = text.flat_map(|view| in_view(view, Content::Text));
        let data = self.data_views().flat_map(|view| in_view(view, Content::Data));
        let files = self.inventory.all().flat_map(|it| in_decoded_file(it, self.body));
        text.chain(data).chain(files)
    }

    /// The first mention in comments and other free text of each host or address, except for
    /// those under the domain that the file came from.
    pub(crate) fn outside_hosts(&self) -> impl Iterator<Item = Indicator<'_>> {
        let url = self.response.and_then(|it| it.requested_url().or(it.url.as_deref()));
        let own = url.map(|url| domain(urls::Parts::of(url).host));
        let mentions = self.free_text().flat_map(|text| {
            search::find(text.bytes(), Content::Text).map(move |found| {
                let span = text.view.to_body(found.span.shift(text.span.start));
                Indicator::new(found, span)
            })
        });
        let mut seen = HashSet::new();
        mentions
            .filter(|it| matches!(it.kind, IndicatorKind::Host | IndicatorKind::Address))
            .filter(move |it| seen.insert(hash(it.value.to_lowercase())))
            .filter(move |it| own.as_ref().is_none_or(|own| *own != domain(&it.value)))
    }
}

impl<'a> Indicator<'a> {
    fn new(Match { kind, value, .. }: Match<'a>, span: Span) -> Self {
        Self { kind, value, span }
    }
}

fn in_view(view: View<'_>, content: Content) -> impl Iterator<Item = Indicator<'_>> {
    search::find(view.bytes, content).map(move |it| {
        let span = view.to_body(it.span);
        Indicator::new(it, span)
    })
}

/// A file that had to be decoded has no chunks, and so no view, unless it is unpacked text.
fn in_decoded_file<'a>(file: &'a Payload, body: &'a [u8]) -> impl Iterator<Item = Indicator<'a>> {
    let bytes = file.bytes(body);
    let has_no_view =
        file.encoding.is_some() || (file.is_decoded() && str::from_utf8(bytes).is_err());
    let found = has_no_view.then(|| search::find(bytes, Content::Data));
    found.into_iter().flatten().map(|it| Indicator::new(it, file.span))
}

/// The part of a host that its owner has registered, or all of an address.
fn domain(host: &str) -> String {
    if let Some(address) = urls::address_of(host) {
        return address.to_string();
    }
    let host = host.to_lowercase();
    psl::domain_str(&host).unwrap_or(&host).to_owned()
}
