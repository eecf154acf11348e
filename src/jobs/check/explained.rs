//! A verdict with its reason in words.

use crate::escape::{self, quoted};
use crate::policy::{Basis, Decision, Rule, Selection, Verdict};
use crate::span::Span;

/// A verdict, in words that a report can show as they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExplainedVerdict {
    /// The URL as it was given. Not escaped.
    pub url: String,
    /// The answer.
    pub verdict: Verdict,
    /// The number of the deciding line.
    pub line: Option<usize>,
    /// The bytes of the deciding rule.
    pub span: Option<Span>,
    /// What decided.
    pub reason: String,
    /// Why it may surprise, or what it assumes.
    pub remark: Option<String>,
}

impl ExplainedVerdict {
    /// Puts a decision that `selection` made about `body` into words.
    pub fn new(
        url: String,
        decision: Decision<'_>,
        selection: &Selection<'_>,
        body: &[u8],
    ) -> Self {
        let policy = selection.policy();
        let quote = |rule: &Rule<'_>| match &*policy.text(rule.span.of(body)) {
            [] => format!("line {} of the bytes that it is sent", rule.line),
            text => format!("line {}: {}", rule.line, escape::excerpt(text, 120)),
        };
        let reason = match decision.basis {
            Basis::Rule(rule) => {
                let implied =
                    rule.implied.then(|| format!(", which also matches {}", quoted(&rule.pattern)));
                format!("{}{}", quote(rule), implied.unwrap_or_default())
            }
            Basis::LongDelay(delay) => {
                let max = policy.profile.max_delay.unwrap_or_default();
                format!("{}; a delay of over {max} seconds closes the site", quote(delay))
            }
            Basis::Failure(failure) if decision.verdict == Verdict::Disallow => {
                format!("{failure}, which closes the site")
            }
            Basis::Failure(failure) => format!("{failure}, which counts as no robots.txt"),
            Basis::NoRule => "no rule matches".to_owned(),
            Basis::Exception => match policy.exception {
                Some(exception) => {
                    format!("the parser raises {} on line {}", exception.name, exception.line)
                }
                None => "the parser raises ValueError on this URL".to_owned(),
            },
            Basis::RobotsTxt => "/robots.txt itself is always allowed".to_owned(),
            Basis::Status(status @ (429 | 500..)) if decision.verdict == Verdict::Disallow => {
                format!("status {status} closes the site; the ban is temporary")
            }
            Basis::Status(status) if decision.verdict == Verdict::Disallow => {
                format!("status {status} closes the site")
            }
            Basis::Status(status) => format!("status {status} counts as no robots.txt"),
            Basis::TooLargeForYandex => "Yandex ignores a file over 500 KB".to_owned(),
            Basis::IgnoresFile => "this fetcher is documented to ignore robots.txt".to_owned(),
        };
        let (line, span) =
            decision.rule().filter(|_| !body.is_empty()).map(|rule| (rule.line, rule.span)).unzip();
        Self { url, verdict: decision.verdict, line, span, reason, remark: None }
    }
}
