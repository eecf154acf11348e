//! `cloaking`: an answer that depends on who asks.

use std::collections::BTreeSet;

use crate::checks::{Check, Code, Description, Family, Findings, Harm, Scope, Severity};
use crate::document::{Document, Secrets};
use crate::http::{Message, Response};
use crate::policy::witness::Budget;
use crate::policy::{Policy, equivalence};
use crate::{escape, words};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "cloaking",
        family: Family::Http,
        summary: "The answer depends on the User-Agent",
        explanation: "With `--cloaking`, the URL is fetched again under the names of crawlers and a \
            browser. Hacked sites show their doorway sitemaps and link spam only to search crawlers, \
            so that the owner sees a clean file. Other verdicts, sitemaps or security findings are an \
            error. Another status is a warning, as firewalls turn away borrowed names. Other bytes \
            with the same meaning are a note.",
        source: "RFC 9309 §2.2.1 gives each crawler its own rules within one file.",
        help: "look for a User-Agent test on the server, and read that answer \
            (`robotscope scan --variant NAME`)",
    },
    scope: Scope::Any,
    supersedes: &[],
    run,
};

/// The steps allowed for comparing the rules of two answers.
const BUDGET: usize = 20_000_000;

/// How many named groups are compared, besides the variant's own and `*`.
const MAX_TOKENS: usize = 256;

fn run(ours: &Document<'_>, findings: &mut Findings<'_>) {
    let Some(response) = ours.response else { return };
    let mut unfinished = 0;
    let mut variants: Vec<_> = response.variants.iter().enumerate().collect();
    // Those who got the same answer share a finding.
    while let Some(&(index, first)) = variants.first() {
        let alike = variants.extract_if(.., |(_, other)| match (&first.outcome, &other.outcome) {
            (Ok(first), Ok(other)) => is_same(&first.response, &first.body, other),
            (first, other) => first == other,
        });
        let names: Vec<&str> = alike.map(|(_, variant)| variant.name.as_str()).collect();
        let who = words::list(names.iter().map(|name| escape::excerpt(name, 60)));
        let (severity, description) = match &first.outcome {
            Ok(theirs) if ours.cut.is_some() || is_incomplete_file(&theirs.response) => {
                let description =
                    Description::new(format!("the answer to {who} could not be compared"));
                let whose = if ours.cut.is_some() { "Our" } else { "Their" };
                (Severity::Warning, description.note(format!("{whose} copy is incomplete.")))
            }
            Ok(theirs) if is_same(response, ours.unmasked_body(), theirs) => continue,
            Ok(Message { response, body }) => {
                let masked;
                let mut theirs = Document::new(body, Some(response), ours.limits);
                let secrets = Secrets::of(&theirs);
                // Both sides are masked alike, unless the report shows our own secrets anyway.
                if ours.is_masked() || (!secrets.is_empty() && Secrets::of(ours).is_empty()) {
                    masked = secrets.masked_body(body);
                    theirs = theirs.masked(&secrets, &masked);
                }
                let codes = ours.variant_security_codes.get(index).map_or(&[][..], Vec::as_slice);
                compare(ours, &theirs, codes, &names, &who, &mut unfinished)
            }
            Err(error) => {
                let description = Description::new(format!("the fetch as {who} failed"));
                (Severity::Warning, description.note(escape::excerpt(error, 200).to_string()))
            }
        };
        findings.add(severity, None, || description);
    }
    findings.omit("cloaking comparisons", unfinished);
}

fn is_incomplete_file(response: &Response) -> bool {
    response.is_success() && response.is_cut()
}

/// Error pages may differ as they like: crawlers do not read them.
fn is_same(response: &Response, body: &[u8], other: &Message) -> bool {
    (response.status, response.access()) == (other.response.status, other.response.access())
        && is_incomplete_file(response) == is_incomplete_file(&other.response)
        && (body == other.body || !response.is_success())
}

/// Describes how their answer differs. Adds one to `unfinished` if the search hit its bound.
fn compare(
    ours: &Document<'_>,
    theirs: &Document<'_>,
    security_codes: &[&str],
    names: &[&str],
    who: &str,
    unfinished: &mut usize,
) -> (Severity, Description) {
    let threats = (!security_codes.is_empty()).then(|| {
        format!("Only theirs has {}.", words::list(security_codes.iter().map(escape::quoted)))
    });
    if !ours.is_served() || !theirs.is_served() {
        let message = format!("{who} got {}, and we got {}", outcome(theirs), outcome(ours));
        return match threats {
            Some(note) => (Severity::Error, compromised(Description::new(message).note(note), who)),
            None => (Severity::Warning, message.into()),
        };
    }
    let (verdict, proved) = other_verdict(&ours.policy, &theirs.policy, names);
    *unfinished += usize::from(!proved);
    let differences = [
        ("rules", verdict),
        ("sitemaps", other_sitemap(ours, theirs)),
        ("security findings", threats),
    ];
    let (kinds, notes): (Vec<_>, Vec<_>) =
        differences.into_iter().filter_map(|(kind, note)| Some((kind, note?))).unzip();
    if !kinds.is_empty() {
        let description =
            Description::new(format!("{who} got a file with other {}", words::list(kinds)));
        let description = description.notes(notes).harm(Harm::RulesLost);
        (
            Severity::Error,
            if security_codes.is_empty() { description } else { compromised(description, who) },
        )
    } else if proved {
        (Severity::Note, format!("{who} got another answer with the same meaning").into())
    } else {
        (
            Severity::Warning,
            format!("{who} got another file, too complex to compare in full").into(),
        )
    }
}

fn compromised(description: Description, who: &str) -> Description {
    description
        .harm(Harm::Compromised)
        .headline(format!("Possibly compromised: only {who} got a file with suspicious content."))
}

fn outcome(document: &Document<'_>) -> String {
    let describe = |response: &Response| match response.refusal(document.body) {
        Some(refusal) => refusal.to_string(),
        None if response.is_success() && !document.is_served() => "too many redirects".to_owned(),
        None => format!("status {}", response.status),
    };
    document.response.map(describe).unwrap_or_default()
}

/// A URL on which the two disagree for some crawler, and whether the search was complete.
fn other_verdict(ours: &Policy<'_>, theirs: &Policy<'_>, names: &[&str]) -> (Option<String>, bool) {
    let agents = ours.agents.iter().chain(&theirs.agents);
    let tokens: BTreeSet<&str> =
        agents.filter_map(|agent| str::from_utf8(agent.token()).ok()).collect();
    let mut proved = tokens.len() <= MAX_TOKENS;
    let mut budget = Budget::new(BUDGET);
    let tokens = tokens.into_iter().filter(|token| !token.is_empty()).take(MAX_TOKENS);
    for token in names.iter().copied().chain(["*"]).chain(tokens) {
        let (ours, theirs) = (ours.select(token), theirs.select(token));
        let found = equivalence::compare(&ours, &theirs, &mut budget);
        if let Some(path) = found.witnesses.first() {
            let url = equivalence::with_origin(path);
            let [our_verdict, verdict] =
                [ours, theirs].map(|rules| rules.decide(&url).verdict.name());
            let (token, path) = (escape::quoted(token), escape::quoted(path));
            return (
                Some(format!(
                    "For {token} and {path}, theirs says {verdict} and ours {our_verdict}."
                )),
                true,
            );
        }
        proved &= found.complete;
    }
    (None, proved)
}

fn other_sitemap(ours: &Document<'_>, theirs: &Document<'_>) -> Option<String> {
    let (ours, theirs) = (sitemaps(ours), sitemaps(theirs));
    let only = |whose, url| format!("Only {whose} lists {}.", escape::excerpt(url, 200));
    let added = theirs.difference(&ours).next().map(|url| only("theirs", url));
    added.or_else(|| ours.difference(&theirs).next().map(|url| only("ours", url)))
}

fn sitemaps<'a>(document: &Document<'a>) -> BTreeSet<&'a [u8]> {
    let lines = document.sitemap_lines();
    lines.filter_map(|line| Some(line.record?.value.of(document.body))).collect()
}
