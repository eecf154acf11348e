//! Sitemaps and indicators as they are shown. They are read from the body as they are written.

use std::borrow::Cow;

use super::ReportView;
use crate::document::Indicator;
use crate::span::Span;

/// A URL, host or address that the file names.
pub(crate) struct Mention<'a> {
    pub kind: &'static str,
    /// Not escaped.
    pub value: Cow<'a, [u8]>,
    pub span: Span,
    /// Whether `span` is that of the bytes that it was decoded from.
    pub is_decoded: bool,
}

impl ReportView<'_> {
    pub(crate) fn indicators(&self) -> impl Iterator<Item = Mention<'_>> {
        self.report.document.indicators().map(|it| self.indicator(it))
    }

    fn indicator<'v>(&'v self, Indicator { kind, value, span }: Indicator<'v>) -> Mention<'v> {
        let value = match value {
            Cow::Borrowed(text) => text.as_bytes().into(),
            Cow::Owned(text) => text.into_bytes().into(),
        };
        self.mention(kind.name(), value, span)
    }

    fn mention<'v>(&'v self, kind: &'static str, value: Cow<'v, [u8]>, span: Span) -> Mention<'v> {
        let is_decoded = span.of(self.report.document.body) != &*value;
        Mention { kind, value, span, is_decoded }
    }
}

#[cfg(feature = "report")]
impl ReportView<'_> {
    /// The value of each `Sitemap` line, whether or not crawlers get to it.
    pub(crate) fn sitemaps(&self) -> impl Iterator<Item = Mention<'_>> {
        let document = &self.report.document;
        let values = document.sitemap_lines().filter_map(|line| Some(line.record?.value));
        let values = values.filter(|value| !value.is_empty());
        values.map(|value| self.mention("sitemap", value.of(document.body).into(), value))
    }

    pub(crate) fn outside_hosts(&self) -> impl Iterator<Item = Mention<'_>> {
        self.report.document.outside_hosts().map(|it| self.indicator(it))
    }

    /// Without the file's own URL, no host is known to be outside.
    pub(crate) fn hosts_heading(&self) -> &'static str {
        match self.report.document.response.and_then(|response| response.url.as_ref()) {
            Some(_) => "Outside hosts in comments and other text",
            None => "Hosts in comments and other text",
        }
    }
}
