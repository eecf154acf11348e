//! The short answer: the headline, whether the file conforms, and what crawlers and browsers do.

use super::Report;
use super::description::{RuleCount, describe_body};
use crate::http::{Access, MAX_REDIRECTS, Response};
use crate::words;

/// The first lines of a report. All evidence in them is escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The worst thing that is true, with its line. If nothing is wrong, what the file is.
    pub headline: String,
    /// What the file is, in a sentence.
    pub description: String,
    /// Whether it conforms to RFC 9309, and why not.
    pub rfc: String,
    /// What crawlers recover from it.
    pub crawlers: String,
    /// What a browser does with it, if the media type is known.
    pub browser: Option<String>,
    /// The numbers behind `crawlers`.
    pub rules: RuleCount,
}

impl Report<'_> {
    /// The short answer.
    pub fn summary(&self) -> Summary {
        let document = &self.document;
        let rules = RuleCount::of(document);
        let description = self.description(|| rules);
        let browser = document.response.and_then(|response| response.browser(document.body));
        Summary {
            headline: self.headline_with(&description),
            description,
            rfc: self.describe_conformance(),
            crawlers: self.crawlers(rules),
            browser: browser.map(|browser| browser.to_string()),
            rules,
        }
    }

    /// The [headline](Summary::headline) alone, which takes less work than the whole summary.
    pub fn headline(&self) -> String {
        self.headline_with(&self.description(|| RuleCount::of(&self.document)))
    }

    fn description(&self, rules: impl FnOnce() -> RuleCount) -> String {
        let document = &self.document;
        match (document.response.and_then(|it| overriding(it, document.body)), &document.cut) {
            (Some((description, _)), _) => description,
            (None, Some(cut)) => format!("An incomplete file: {}.", cut.loss),
            (None, None) => describe_body(document, rules()),
        }
    }

    fn crawlers(&self, rules: RuleCount) -> String {
        let document = &self.document;
        match document.response.and_then(|it| overriding(it, document.body)) {
            Some((_, crawlers)) => crawlers.to_owned(),
            None if document.cut.is_some() => arrived(rules),
            None if document.response.is_some_and(Response::is_mislabelled) => mislabelled(rules),
            None => self.recovered(rules),
        }
    }

    fn recovered(&self, rules: RuleCount) -> String {
        // To say only that every rule is recovered would pass for "all is well".
        let caveat = (rules.live > 0 && rules.lost == 0).then(|| self.misread()).flatten();
        let raises = self.document.byte_classes.invalid_utf8;
        let exception = if raises { "; urllib-legacy raises an exception" } else { "" };
        // It may still obey what a layer has made of them.
        let is_garbled =
            rules.live == 0 && rules.lost > 0 && !self.document.policy.rules.is_empty();
        let recovery = if is_garbled {
            "Google reads no rule as it was meant".to_owned()
        } else {
            recovery(rules)
        };
        let assumption = self.document.rule_cut_by_limit().map(|rule| {
            format!(
                ", assuming that it keeps the start of line {}, which the limit cuts",
                rule.line
            )
        });
        recovery + &assumption.or(caveat).unwrap_or_default() + exception
    }

    fn misread(&self) -> Option<String> {
        let mut numbers = self.document.line_numbers();
        let faults = self.findings.iter().filter(|finding| finding.changes_meaning());
        let mut lines = faults.filter_map(|it| Some((numbers.at(it.span?.start), it.repeats)));
        let (first, repeats) = lines.next()?;
        let has_others = repeats > 0 || lines.any(|(line, repeats)| line != first || repeats > 0);
        let fault = if has_others {
            "and others do not do what they seem to"
        } else {
            "does not do what it seems to"
        };
        Some(format!(", but line {} {fault}", words::number(first)))
    }
}

/// The description and the crawlers' line, where the response matters more than the body.
fn overriding(response: &Response, body: &[u8]) -> Option<(String, &'static str)> {
    const GIVES_UP: &str = "Google gives up and may fetch anything";
    let status = response.status;
    if let Some(refusal) = response.refusal(body) {
        let description =
            format!("We were refused with {refusal}; crawlers may see something else.");
        return Some((description, "unknown: this answer may be meant for us alone"));
    }
    if response.is_refusal_of_another_client() {
        let description = format!("The archive's crawler was refused with status {status}.");
        return Some((description, "unknown: Google may get another answer"));
    }
    Some(match response.access() {
        Access::Success => return None,
        Access::Unavailable if response.redirects.len() > MAX_REDIRECTS => (
            format!("More than {MAX_REDIRECTS} redirects, which count as no robots.txt."),
            GIVES_UP,
        ),
        Access::Unavailable if response.is_loop() => {
            ("A redirect loop, which counts as no robots.txt.".to_owned(), GIVES_UP)
        }
        Access::Unavailable => (
            format!("No robots.txt: {}.", response.status_clause()),
            "Google ignores the body and may fetch anything",
        ),
        Access::Unreachable => (
            format!("No robots.txt for now: {}.", response.status_clause()),
            "Google ignores the body and stops crawling for a time",
        ),
        Access::Elsewhere => (
            format!("The file is elsewhere: {}.", response.status_clause()),
            "unknown: the rules are not in this response",
        ),
    })
}

fn mislabelled(RuleCount { live, .. }: RuleCount) -> String {
    let rules = words::count(live, "rule");
    format!(
        "unknown: the body cannot be decoded as labelled; a crawler that ignores the label finds {rules}"
    )
}

fn arrived(RuleCount { live, .. }: RuleCount) -> String {
    let rules = words::count(live, "rule");
    format!("unknown: Google recovers {rules} from the whole lines, and the rest is missing")
}

fn recovery(RuleCount { live, lost }: RuleCount) -> String {
    let all = words::count(live + lost, "rule");
    match (live, lost) {
        (0, 0) => "Google finds no rule, so everything is allowed".to_owned(),
        (0, 1) => "Google loses the rule, so everything is allowed".to_owned(),
        (0, 2) => "Google loses both rules, so everything is allowed".to_owned(),
        (0, _) => format!("Google recovers none of the {all}, so everything is allowed"),
        (1, 0) => "Google recovers the rule".to_owned(),
        (2, 0) => "Google recovers both rules".to_owned(),
        (_, 0) => format!("Google recovers all {all}"),
        _ => format!("Google recovers {} of the {all}", words::number(live)),
    }
}
