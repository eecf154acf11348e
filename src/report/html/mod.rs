//! `scan` as one HTML file that works offline and without JavaScript.
//!
//! Each section gathers a bounded part of the report for its template, and says what it left out.

mod findings;
mod full_text;
mod indicators;
mod inspector;
mod media;
mod overview;
mod picture;
mod rules;
pub(crate) mod shell;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod trace;

use std::io::{self, Write};

use askama::Template;

#[doc(hidden)]
pub use overview::Listing;

use self::inspector::Window;
use super::{Origin, labels};
use crate::analysis::Report;
use crate::checks::{Family, Severity};
use crate::document::Document;
use crate::jobs::compare::{Comparison, compare_briefly};
use crate::policy::memory_estimate::fitting_prefix;
use crate::span::Span;
use crate::view::{FirstScreen, ReportView, Sign};
use crate::{escape, words};

/// How many header fields are shown.
const HEADERS: usize = 60;

/// How much of a body the parsers are compared on. No real file is as large.
const COMPARED: usize = 2 << 20;

/// How many findings of one code and severity are shown.
const PER_GROUP: usize = 5;

/// Where a report is read, which decides whether it names commands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Medium {
    /// A file, whose reader has the command line.
    File,
    /// The analyser's page, whose reader may have only a browser.
    #[cfg_attr(not(feature = "web"), expect(dead_code, reason = "there is no page"))]
    Served,
}

impl Medium {
    /// A help or a next step, with its command only where the reader can run one.
    pub fn advice(self, advice: &str) -> &str {
        match self {
            Self::File => advice,
            Self::Served => labels::without_command(advice),
        }
    }

    /// Points to the command that shows what a report leaves out.
    fn see(self, command: &str) -> String {
        match self {
            Self::File => format!(": see `robotscope {command}`"),
            Self::Served => String::new(),
        }
    }
}

/// The part of a report that a page shows.
pub(crate) fn view<'a>(origin: Origin<'a>, report: &'a Report<'a>) -> ReportView<'a> {
    ReportView::abridged(origin, report, Severity::Note, PER_GROUP)
}

/// Writes the report on one input.
pub fn write(out: &mut dyn Write, origin: Origin<'_>, report: &Report<'_>) -> io::Result<()> {
    let view = view(origin, report);
    let page = Page {
        answer: Answer::new(&view, Medium::File),
        details: Details::new(&view, Medium::File),
    };
    shell::OFFLINE.around(&origin, &page).write_into(out)
}

#[derive(Template)]
#[template(path = "report.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    answer: Answer<'a>,
    details: Details<'a>,
}

/// The top of a report: the first screen.
#[derive(Template)]
#[template(path = "answer.html", config = "src/report/html/askama.toml")]
pub(crate) struct Answer<'a> {
    origin: Origin<'a>,
    report: &'a Report<'a>,
    screen: FirstScreen<'a>,
    next: Option<String>,
}

impl<'a> Answer<'a> {
    pub fn new(view: &'a ReportView<'a>, medium: Medium) -> Self {
        let screen = view.first_screen();
        let next = screen.next.as_ref().map(|it| medium.advice(&labels::next_step(it)).to_owned());
        Self { origin: view.origin, report: view.report, screen, next }
    }
}

impl Sign {
    const fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Neutral => "unknown",
            Self::Bad(severity) => severity.name(),
        }
    }
}

/// All that follows the [`Answer`].
#[derive(Template)]
#[template(path = "details.html", config = "src/report/html/askama.toml")]
pub(crate) struct Details<'a> {
    medium: Medium,
    view: &'a ReportView<'a>,
    report: &'a Report<'a>,
    document: &'a Document<'a>,
    picture: picture::Picture,
    media: media::Gallery,
    findings: Vec<findings::Kind<'a>>,
    rules: rules::Rules<'a>,
    indicators: Vec<indicators::List>,
    comparison: Comparison,
    /// How many bytes it is about.
    compared: usize,
    trace: trace::Trace,
    /// Whether some lines could not be shown in full.
    has_cut_text: bool,
    /// What the inspector shows for each span that can be selected.
    windows: Vec<Window>,
    /// The one that it shows before any is.
    initial: Option<Span>,
}

impl<'a> Details<'a> {
    pub fn new(view: &'a ReportView<'a>, medium: Medium) -> Self {
        let (report, document) = (view.report, &view.report.document);
        let (picture, rules) = (picture::Picture::new(view), rules::Rules::new(view));
        let compared = fitting_prefix(opening(document.whole_lines()));
        let comparison = compare_briefly(compared).with_response(compared, document.response, None);
        let mut reader = full_text::Reader::new(document);
        let findings = findings::kinds(view, medium, &mut reader);
        let mut spans: Vec<Span> = (findings.iter().flat_map(findings::Kind::spans))
            .chain(picture.parts.iter().map(|part| part.span))
            .chain(rules.spans())
            .chain(
                comparison
                    .disagreements
                    .iter()
                    .map(|found| found.span)
                    .filter(|span| !span.is_empty()),
            )
            .collect();
        let initial = spans.first().copied();
        spans.sort_unstable();
        spans.dedup();
        let trace = trace::Trace::new(document, &spans, &mut reader);
        let windows = inspector::windows(document, &spans);
        let media = media::Gallery::new(document);
        Self {
            medium,
            view,
            report,
            document,
            picture,
            media,
            findings,
            rules,
            indicators: indicators::lists(view),
            comparison,
            compared: compared.len(),
            trace,
            has_cut_text: reader.has_cut,
            windows,
            initial,
        }
    }

    /// Everything that the page does not show, so that it is never cut in silence.
    fn omissions(&self) -> Vec<String> {
        let headers = self.document.response.map_or(0, |it| it.headers.len() + it.malformed.len());
        let counts = [
            (self.findings.iter().map(|kind| kind.omitted).sum(), "finding", "scan --all"),
            (self.rules.omitted, "live rule", "scan --all"),
            (self.rules.omitted_groups, "group", "trace"),
            (self.rules.omitted_dead, "dead directive", "scan --all"),
            (self.media.omitted, "media file", "extract"),
            (headers.saturating_sub(HEADERS), "header line", "scan --format json"),
        ];
        let lists = self.indicators.iter().map(|list| (list.omitted, list.noun, "scan --all"));
        let counts = counts.into_iter().chain(lists);
        let cut = counts.filter(|&(count, ..)| count > 0).map(|(count, noun, job)| {
            format!("{}{}.", words::count(count, noun), self.medium.see(job))
        });
        let capped = self.view.truncations().map(|cap| {
            let omitted = words::number(cap.omitted);
            format!("The analysis itself hit its cap on {}: at least {omitted} more.", cap.what)
        });
        let uncompared = (self.compared < self.document.whole_lines().len()).then(|| {
            let size = words::size(self.compared);
            format!(
                "The comparison of parsers past the first {size}{}.",
                self.medium.see("compare")
            )
        });
        let text =
            self.has_cut_text.then(|| format!("Some of the text{}.", self.medium.see("hex")));
        let untraced = Some(self.trace.omitted()).filter(|&lines| lines > 0).map(|lines| {
            format!("The trace of {}{}.", words::count(lines, "line"), self.medium.see("trace"))
        });
        cut.chain(untraced).chain(text).chain(uncompared).chain(capped).collect()
    }

    /// Whether the picture explains the headline, and so comes before the findings.
    fn picture_leads(&self) -> bool {
        let family = self.report.leading_finding().map(|finding| finding.code.family);
        matches!(family, Some(Family::Payload | Family::Limits)) && self.picture.parts.len() > 1
    }

    fn is_initial(&self, window: &Window) -> bool {
        self.initial == Some(window.span)
    }

    /// The lines of the response's head, with whether each is a proper field.
    fn head(&self) -> impl Iterator<Item = (String, bool)> {
        let line = |bytes: &[u8]| escape::excerpt(bytes, 300).to_string();
        let lines = self.document.response.into_iter().flat_map(move |response| {
            let fields = response.headers.iter().map(move |field| {
                (format!("{}: {}", line(field.name.as_bytes()), line(&field.value)), true)
            });
            fields.chain(response.malformed.iter().map(move |bytes| (line(bytes), false)))
        });
        lines.take(HEADERS)
    }
}

/// At most [`COMPARED`] bytes. They end with a line, or else with a character, since half of one
/// would be a disagreement of our own making.
fn opening(body: &[u8]) -> &[u8] {
    let Some(window) = body.get(..=COMPARED) else { return body };
    let line_end = memchr::memrchr2(b'\n', b'\r', window).filter(|&end| end > COMPARED / 2);
    let end = line_end.or_else(|| window.iter().rposition(|byte| byte & 0xc0 != 0x80));
    Span::at(0, end.unwrap_or(COMPARED)).of(body)
}
