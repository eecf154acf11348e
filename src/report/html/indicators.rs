//! The sitemaps and the outside hosts. They are text, never links.

use crate::report::fold::fold;
use crate::view::{Mention, ReportView};

/// How many entries each list shows.
const ENTRIES: usize = 200;

pub struct List {
    pub heading: &'static str,
    /// What one entry is called.
    pub noun: &'static str,
    /// Each line number, with the escaped value.
    pub entries: Vec<(usize, String)>,
    pub omitted: usize,
}

/// The lists that are not empty.
pub fn lists(view: &ReportView<'_>) -> Vec<List> {
    let sitemaps = List::new(view, "Sitemaps", "sitemap", view.sitemaps());
    let hosts = List::new(view, view.hosts_heading(), "host", view.outside_hosts());
    [sitemaps, hosts].into_iter().filter(|list| !list.entries.is_empty()).collect()
}

impl List {
    fn new<'a>(
        view: &ReportView<'_>,
        heading: &'static str,
        noun: &'static str,
        mut mentions: impl Iterator<Item = Mention<'a>>,
    ) -> Self {
        let mut numbers = view.report.document.line_numbers();
        let entries = mentions
            .by_ref()
            .take(ENTRIES)
            .map(|Mention { value, span, .. }| (numbers.at(span.start), fold(&value, 300).text));
        Self { heading, noun, entries: entries.collect(), omitted: mentions.count() }
    }
}
