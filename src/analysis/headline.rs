//! The headline: the worst thing that is true. Its words come from the check that found it.

use std::cmp::Reverse;

use super::Report;
use crate::checks::{Confidence, Finding, Harm, Severity};
use crate::document::Document;
use crate::http::Response;
use crate::policy::{AccessLevel, Agent, Circumstances, Visit};
use crate::span::Span;
use crate::words;

/// A file that names more agents is not searched for one to which something is closed.
const MAX_AGENTS: usize = 256;

impl Report<'_> {
    /// The finding that does the most harm, unless there are only notes. Of equals, the first.
    pub fn leading_finding(&self) -> Option<&Finding> {
        let serious = self.findings.iter().filter(|finding| finding.severity > Severity::Note);
        serious.min_by_key(|finding| Reverse(finding.rank()))
    }

    /// `description` says what the file is.
    pub(super) fn headline_with(&self, description: &str) -> String {
        let document = &self.document;
        let leading = self.leading_finding();
        let first = match leading {
            Some(finding) => sentence(document, finding),
            None if document.is_served() && self.is_unqualified() => {
                format!("No problems found. {description}")
            }
            None => description.to_owned(),
        };
        match self.state_of_site(leading.map(Finding::harm)) {
            Some(state) => format!("{first} {state}"),
            None => first,
        }
    }

    /// A sentence for a site that is closed, or open although it was not meant to be.
    fn state_of_site(&self, leading: Option<Harm>) -> Option<&'static str> {
        let document = &self.document;
        let is_unknown =
            document.cut.is_some() || document.response.is_some_and(Response::is_mislabelled);
        if !document.is_served() || is_unknown || leading == Some(Harm::Closed) {
            return None;
        }
        let has_lost_rules =
            self.findings.iter().any(|it| matches!(it.harm(), Harm::RulesLost | Harm::NotTheFile));
        match ["Googlebot", "*"].map(|agent| visit(document, agent).access_level()) {
            [AccessLevel::Blocked, _] => Some("The whole site is closed to Google."),
            [AccessLevel::MostlyBlocked, _] => Some("Most of the site is closed to Google."),
            [_, AccessLevel::Blocked] => {
                Some("The whole site is closed to crawlers that the file does not name.")
            }
            [AccessLevel::Open, AccessLevel::Open]
                if leading.is_none() && is_open_to_all(document) =>
            {
                Some("The whole site is open.")
            }
            [AccessLevel::Open, AccessLevel::Open]
                if has_lost_rules && is_open_to_all(document) =>
            {
                Some("In effect, the whole site is open.")
            }
            _ => None,
        }
    }
}

fn visit<'d>(document: &'d Document<'_>, agent: &str) -> Visit<'d> {
    Visit::new(&document.policy, agent, Circumstances::of(document.body, None))
}

fn is_open_to_all(document: &Document<'_>) -> bool {
    let agents = &document.policy.agents;
    let is_open = |agent: &Agent<'_>| {
        let name = String::from_utf8_lossy(agent.name);
        agent.token().is_empty() && !name.starts_with(char::is_alphanumeric)
            || visit(document, &name).access_level() == AccessLevel::Open
    };
    agents.len() <= MAX_AGENTS && agents.iter().all(is_open)
}

/// The check's own headline or else its message, with the lines that it is about.
fn sentence(document: &Document<'_>, finding: &Finding) -> String {
    let own = finding.lead.headline.as_deref().map(|it| it.trim_end_matches('.').to_owned());
    let is_unsure = own.is_none() && finding.confidence != Confidence::Certain;
    let doubt = is_unsure.then(|| finding.confidence.name().to_owned());
    let lines = finding.span.and_then(|span| lines(document, span, finding.repeats));
    let asides: Vec<String> = lines.into_iter().chain(doubt).collect();
    let text = own.unwrap_or_else(|| words::capitalized(&finding.message));
    match (asides.join("; "), text.strip_suffix(')')) {
        (none, _) if none.is_empty() => format!("{text}."),
        (asides, Some(open)) => format!("{open}; {asides})."),
        (asides, None) => format!("{text} ({asides})."),
    }
}

/// Where `span` lies, unless that is everywhere or in data that has no lines to speak of.
fn lines(document: &Document<'_>, span: Span, repeats: usize) -> Option<String> {
    let text = span.of(document.body);
    let mut numbers = document.line_numbers();
    let first = numbers.at(span.start);
    if text.trim_ascii().len() == document.body.trim_ascii().len() {
        return None;
    }
    if document.is_opaque(span) {
        return Some(format!("from line {}", words::number(first)));
    }
    let last = numbers.at(span.start + text.trim_ascii_end().len().saturating_sub(1));
    let lines = words::lines(first, last);
    Some(if repeats == 0 { lines } else { format!("{lines} and {} more", words::number(repeats)) })
}
