//! The top of a report: the headline, what follows from it, and what to do.

use super::{NextStep, ReportView};
use crate::analysis::{Report, Summary};
use crate::checks::{Finding, Harm, Severity};
use crate::document::Document;
use crate::http::{Action, Browser};
use crate::words;

/// The first screen, for the terminal, the HTML report and the page alike. All of it is escaped.
#[derive(Debug)]
pub(crate) struct FirstScreen<'v> {
    pub headline: String,
    /// The severity of the finding behind the headline.
    pub severity: Option<Severity>,
    /// A fact that was not checked has no row.
    pub rows: Vec<Row>,
    pub next: Option<NextStep<'v>>,
}

#[derive(Debug)]
pub(crate) struct Row {
    pub label: &'static str,
    pub sign: Sign,
    pub text: String,
}

/// How a row is marked. It only repeats what the row says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    /// Good news, in a report that has no bad news.
    Good,
    Neutral,
    Bad(Severity),
}

impl ReportView<'_> {
    pub(crate) fn first_screen(&self) -> FirstScreen<'_> {
        let (report, leading) = (self.report, self.report.leading_finding());
        let Summary { headline, description, rfc, crawlers, browser, rules } = report.summary();
        let is_calm = leading.is_none() && report.is_unqualified();
        let row = |label, sign, text| {
            let sign = if sign == Sign::Good && !is_calm { Sign::Neutral } else { sign };
            Row { label, sign, text }
        };
        let mut rows = Vec::new();
        if !headline.contains(&description) && has_foreign_data(report) {
            rows.push(row("File", Sign::Neutral, description.trim_end_matches('.').to_owned()));
        }
        rows.push(row("Crawlers", crawlers_sign(report, rules.lost), crawlers));
        if report.document.is_served() {
            rows.push(row("RFC 9309", conformance_sign(report), rfc));
            rows.extend(browser.map(|text| row("Browser", browser_sign(report), text)));
        }
        rows.extend(managed(&report.document).map(|text| row("Managed", Sign::Neutral, text)));
        let next = self.next_step();
        FirstScreen { headline, severity: leading.map(|it| it.severity), rows, next }
    }
}

/// Whether it takes a row to say what the body is.
fn has_foreign_data(Report { document, .. }: &Report<'_>) -> bool {
    document.is_served() && !document.inventory.payloads.is_empty()
}

/// Who wrote the lines that the owner did not.
fn managed(document: &Document<'_>) -> Option<String> {
    let blocks = if document.is_served() { document.managed_blocks() } else { Vec::new() };
    let mut numbers = document.line_numbers();
    let clauses = blocks.iter().map(|block| {
        let lines = words::lines(numbers.at(block.span.start), numbers.at(block.span.end));
        format!("{} writes {lines}: {}", block.manager.name, block.manager.advice)
    });
    (!blocks.is_empty()).then(|| clauses.collect::<Vec<_>>().join("; "))
}

fn crawlers_sign(report: &Report<'_>, lost_rules: usize) -> Sign {
    let document = &report.document;
    let misleads =
        |it: &&Finding| matches!(it.harm(), Harm::RulesLost | Harm::NotTheFile | Harm::Closed);
    match report.findings.iter().find(misleads) {
        _ if !document.is_served() || document.cut.is_some() => Sign::Neutral,
        _ if lost_rules > 0 => Sign::Bad(Severity::Error),
        Some(finding) => Sign::Bad(finding.severity),
        None if document.byte_classes.invalid_utf8 => Sign::Bad(Severity::Warning),
        None => Sign::Good,
    }
}

fn conformance_sign(report: &Report<'_>) -> Sign {
    match report.conformance() {
        Some(true) => Sign::Good,
        Some(false) if report.leading_finding().is_some() => Sign::Bad(Severity::Warning),
        _ => Sign::Neutral,
    }
}

fn browser_sign(Report { document, .. }: &Report<'_>) -> Sign {
    match document.response.and_then(|response| response.browser(document.body)) {
        Some(Browser { action: Action::Text, standard: None, is_blank: false, .. }) => Sign::Good,
        Some(Browser { script: Some(_), .. }) => Sign::Bad(Severity::Error),
        _ => Sign::Bad(Severity::Warning),
    }
}
