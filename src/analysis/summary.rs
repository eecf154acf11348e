//! The short answer: what the file is, whether it conforms, and what crawlers and browsers do.

use std::fmt;

use super::Report;
use crate::document::{Document, RegionKind};
use crate::http::{Access, MAX_REDIRECTS, Response};
use crate::parser::{Line, LineKind};
use crate::payload::{Kind, Payload};
use crate::span::Span;
use crate::{escape, words};

/// The first lines of a report. All evidence in them is escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// What the file is, in a sentence.
    pub headline: String,
    /// Whether it conforms to RFC 9309, and why not.
    pub rfc: String,
    /// What crawlers recover from it.
    pub crawlers: String,
    /// What a browser does with it.
    pub browser: String,
    /// The numbers behind `crawlers`.
    pub rules: RuleCount,
}

/// How many `Allow` and `Disallow` lines with a path there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleCount {
    /// Those that Google uses: none if the response makes it ignore the body.
    pub live: usize,
    /// Those that it does not.
    pub lost: usize,
}

/// A requirement of RFC 9309 that the file breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Nonconformance {
    /// §2.3: the file must be UTF-8.
    NotUtf8,
    /// §2.3: it must be served as `text/plain`.
    NotTextPlain,
    /// §2.2: this is the first line that the grammar does not admit.
    OffGrammar(Box<Line>),
}

impl fmt::Display for Nonconformance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotUtf8 => f.write_str("not UTF-8"),
            Self::NotTextPlain => f.write_str("not text/plain"),
            Self::OffGrammar(line) => {
                let why = match line.kind {
                    _ if line.seen.start != line.span.start => "starts with a BOM",
                    LineKind::Orphan => "is a rule outside any group",
                    _ => "is off the grammar",
                };
                write!(f, "line {} {why}", words::number(line.number))
            }
        }
    }
}

impl Report<'_> {
    /// The requirements of RFC 9309 that the file breaks.
    pub fn nonconformances(&self) -> impl Iterator<Item = Nonconformance> {
        let document = &self.document;
        let is_not_utf8 = document.byte_classes.invalid_utf8 || !document.encoding.wide.is_empty();
        // A line with bad bytes is off the grammar too, which is no news.
        let first_grammar_error = document.first_grammar_error.filter(|_| !is_not_utf8);
        let is_mislabelled = document.response.and_then(Response::is_text_plain) == Some(false);
        [
            is_not_utf8.then_some(Nonconformance::NotUtf8),
            first_grammar_error.map(|line| Nonconformance::OffGrammar(line.into())),
            is_mislabelled.then_some(Nonconformance::NotTextPlain),
        ]
        .into_iter()
        .flatten()
    }

    /// The short answer.
    pub fn summary(&self) -> Summary {
        let document = &self.document;
        let lost = document.lost_directives().filter(|d| d.key.is_rule() && !d.value.is_empty());
        let mut rules = RuleCount {
            live: document.policy.written_rules().count(),
            lost: lost.count() + document.past_limit.map_or(0, |past| past.rules),
        };
        if !document.is_served() {
            rules = RuleCount { live: 0, lost: rules.live + rules.lost };
        }
        let (headline, crawlers) =
            match document.response.and_then(|r| overriding(r, document.body)) {
                Some((headline, crawlers)) => (headline, crawlers.to_owned()),
                None => match &document.cut {
                    Some(cut) => (format!("An incomplete file: {}.", cut.loss), arrived(rules)),
                    None => (headline(self, rules), self.recovered(rules)),
                },
            };
        let browser = document.response.and_then(|response| response.browser(document.body));
        let browser = browser.map_or_else(
            || "not checked: no Content-Type is known (--content-type gives one)".to_owned(),
            |browser| browser.to_string(),
        );
        Summary { headline, rfc: self.describe_conformance(), crawlers, browser, rules }
    }

    fn recovered(&self, rules: RuleCount) -> String {
        // To say only that every rule is recovered would pass for "all is well".
        let caveat = (rules.live > 0 && rules.lost == 0).then(|| self.misread()).flatten();
        let raises = self.document.byte_classes.invalid_utf8;
        let exception = if raises { "; urllib-legacy raises an exception" } else { "" };
        recovery(rules) + &caveat.unwrap_or_default() + exception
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

    fn describe_conformance(&self) -> String {
        let broken: Vec<String> = self.nonconformances().map(|why| why.to_string()).collect();
        if !self.document.is_served() {
            "no file was served, so there is none to judge".to_owned()
        } else if !broken.is_empty() {
            format!("does not conform: {}", broken.join(", "))
        } else if self.document.cut.is_some() {
            "unknown: only a part of the file arrived".to_owned()
        } else if self.document.response.and_then(Response::is_text_plain).is_none() {
            "conforms (the media type was not checked)".to_owned()
        } else {
            "conforms".to_owned()
        }
    }
}

/// The headline and the crawlers' line, where the response matters more than the body.
fn overriding(response: &Response, body: &[u8]) -> Option<(String, &'static str)> {
    const GIVES_UP: &str = "Google gives up and may fetch anything";
    let status = response.status;
    if let Some(refusal) = response.refusal(body) {
        let headline = format!("We were refused with {refusal}; crawlers may see something else.");
        return Some((headline, "unknown: this answer may be meant for us alone"));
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
            format!("No robots.txt: the server answered {status}."),
            "Google ignores the body and may fetch anything",
        ),
        Access::Unreachable => (
            format!("No robots.txt for now: the server answered {status}."),
            "Google ignores the body and stops crawling for a time",
        ),
        Access::Elsewhere => (
            format!("The file is elsewhere: the server answered {status}."),
            "unknown: the rules are not in this response",
        ),
    })
}

fn headline(report: &Report<'_>, rules: RuleCount) -> String {
    let document = &report.document;
    let share = |kind| -> usize {
        document.regions.iter().filter(|r| r.kind == kind).map(|r| r.span.len()).sum()
    };
    let dominates = |bytes: usize| bytes * 2 > document.body.len();
    let payloads = &document.inventory.payloads;
    let holding = match rules.live + rules.lost {
        0 => "no rules".to_owned(),
        all => words::count(all, "rule").to_string(),
    };
    if document.body.trim_ascii().is_empty() {
        "An empty file.".to_owned()
    } else if let Some(payload) =
        payloads.first().filter(|p| p.span.start == 0 && dominates(p.span.len()))
    {
        let what = capitalized(&describe(payload));
        format!("{what} with {holding}{}.", whereabouts(document, payload))
    } else if let Some(wide) =
        document.encoding.wide.iter().find(|wide| rules.live == 0 && dominates(wide.span.len()))
    {
        format!("{} text with {holding}.", wide.encoding.name())
    } else if let Some(what) = in_place_of_rules(report).filter(|_| rules.live + rules.lost == 0) {
        format!("{what} with no rules.")
    } else if let Some(kind) = document.markup.kind {
        let noun =
            if kind == crate::markup::MarkupKind::Html { "HTML page" } else { "XML document" };
        format!("An {noun} with {holding}.")
    } else if dominates(share(RegionKind::Binary)) {
        format!("Binary data of no known format, with {holding}.")
    } else {
        let records = document.sitemap_lines().filter_map(|line| line.record);
        let sitemaps = records.filter(|it| !it.value.is_empty()).count();
        let groups = document.policy.groups.len();
        let mut parts = vec![match groups {
            2.. if rules.lost == 0 && rules.live > 0 => format!("{holding} in {groups} groups"),
            _ => holding,
        }];
        parts.extend((sitemaps > 0).then(|| words::count(sitemaps, "sitemap").to_string()));
        match payloads.as_slice() {
            [] => {}
            [only] => parts.push(describe(only)),
            several => parts.push(words::count(several.len(), "embedded file").to_string()),
        }
        for (kind, noun) in [
            (RegionKind::Markup, "markup"),
            (RegionKind::Binary, "binary data"),
            (RegionKind::Wide, "wide text"),
        ] {
            let bytes = share(kind);
            parts.extend((bytes > 0).then(|| format!("{} of {noun}", words::size(bytes))));
        }
        format!("A text file with {}.", words::list(parts))
    }
}

/// The code or leaked error that makes up most of the body.
fn in_place_of_rules(report: &Report<'_>) -> Option<&'static str> {
    let is_most = |span: Span| span.len() * 2 > report.document.body.len();
    let fills = |code| {
        report.findings.iter().any(|it| it.code.name == code && it.span.is_some_and(is_most))
    };
    let kinds = [("script-code", "Program code"), ("server-error", "A server's error message")];
    kinds.into_iter().find_map(|(code, what)| fills(code).then_some(what))
}

fn describe(payload: &Payload) -> String {
    if payload.complete && payload.format.kind == Kind::Sound && !payload.is_decoded() {
        return format!("a playable {}", payload.format.noun);
    }
    payload.to_string()
}

/// Where the live rules lie relative to the payload that is most of the file.
fn whereabouts(document: &Document<'_>, payload: &Payload) -> String {
    let rules = &document.policy.rules;
    let chunk = |offset| document.inventory.holders(offset).next().map(|(_, chunk)| chunk);
    let Some((first, last)) = rules.first().zip(rules.last()) else { return String::new() };
    match (chunk(first.span.start), chunk(last.span.start)) {
        (Some(a), Some(b)) if a.span == b.span => {
            format!(" inside its {} chunk", escape::text(a.path.trim_end()))
        }
        _ if payload.span.covers(first.span.join(last.span)) => " inside it".to_owned(),
        _ if first.span.start >= payload.span.end => " after it".to_owned(),
        _ => String::new(),
    }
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

fn capitalized(phrase: &str) -> String {
    let mut chars = phrase.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
