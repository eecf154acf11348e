//! A difference as JSON.

use std::net::IpAddr;

use serde::{Serialize, Serializer};

use super::Comparison;
use super::lines::{self, TextJson};
use super::urls::FlipsJson;
use crate::document::VERSION;
use crate::http::Overrides;
use crate::jobs::diff::{Change, Delta, ParserChanges, Record, Verdicts};
use crate::view::FindingList;
use crate::view::json::finding::FindingJson;
use crate::view::json::scan::{PayloadJson, TruncationJson};

/// The most rows in a list of changes in JSON. Agents times witnesses can run to millions.
const MAX_ROWS: usize = 100_000;
const MAX_ROWS_FOR_OTHER_PARSERS: usize = 10_000;

impl Serialize for Comparison<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let diff = self.diff;
        let lists = [("changes", &diff.raw), ("crawler_changes", &diff.crawlers)];
        let [changes, crawler_changes] = lists.map(|(_, list)| rows(list, MAX_ROWS));
        let truncated = lists.map(|(what, list)| truncation(what, list, MAX_ROWS));
        let truncated_for_others = diff.other_parsers.iter().map(|it| {
            let what = format!("other_parsers.{}", it.parser.name);
            truncation(&what, &it.verdicts, MAX_ROWS_FOR_OTHER_PARSERS)
        });
        let findings = FindingList::new(self.new.1, diff.new_findings.iter().copied());
        let untried = findings.truncation().map(TruncationJson::from);
        let truncated = truncated.into_iter().chain(truncated_for_others).chain([untried]);
        let truncated = truncated.chain(lines::truncations("directives", &diff.directives));
        let truncated = truncated.chain(lines::truncations("text", &diff.text));
        let [before, after] = [self.old, self.new].map(|(_, report)| report.document.stamp());
        let object = DiffJson {
            version: VERSION,
            old: self.old.0,
            new: self.new.0,
            old_sha256: before.sha256,
            new_sha256: after.sha256,
            old_captured: before.captured,
            new_captured: after.captured,
            old_address: before.address,
            new_address: after.address,
            old_overrides: before.overrides,
            new_overrides: after.overrides,
            identical: diff.is_identical,
            equivalent: diff.raw.equivalent(),
            different: diff.is_different(),
            complete: diff.is_complete(),
            changes,
            crawler_changes,
            urls: self.flips.map(FlipsJson::from),
            other_parsers: diff.other_parsers.iter().map(ParserJson::from).collect(),
            sitemaps: (&diff.sitemaps).into(),
            records: (&diff.records).into(),
            directives: (&diff.directives).into(),
            text: (&diff.text).into(),
            new_findings: findings.shown.iter().map(FindingJson::new).collect(),
            new_payloads: diff.new_payloads.iter().copied().map(PayloadJson::new).collect(),
            truncated: truncated.flatten().collect(),
        };
        object.serialize(serializer)
    }
}

#[derive(Serialize)]
struct DiffJson<'a> {
    version: &'static str,
    old: &'a str,
    new: &'a str,
    old_sha256: String,
    new_sha256: String,
    old_captured: Option<String>,
    new_captured: Option<String>,
    old_address: Option<IpAddr>,
    new_address: Option<IpAddr>,
    old_overrides: Overrides,
    new_overrides: Overrides,
    identical: bool,
    equivalent: Option<bool>,
    different: bool,
    complete: bool,
    changes: Vec<ChangeJson<'a>>,
    crawler_changes: Vec<ChangeJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    urls: Option<FlipsJson<'a>>,
    other_parsers: Vec<ParserJson<'a>>,
    sitemaps: DeltaJson<'a>,
    records: DeltaJson<'a>,
    directives: TextJson<'a>,
    text: TextJson<'a>,
    new_findings: Vec<FindingJson<'a>>,
    new_payloads: Vec<PayloadJson<'a>>,
    truncated: Vec<TruncationJson>,
}

#[derive(Serialize)]
struct ParserJson<'a> {
    parser: &'static str,
    changed: Option<bool>,
    complete: bool,
    changes: Vec<ChangeJson<'a>>,
}

impl<'a> From<&'a ParserChanges> for ParserJson<'a> {
    fn from(ParserChanges { parser, verdicts }: &'a ParserChanges) -> Self {
        Self {
            parser: parser.name,
            changed: verdicts.equivalent().map(|is_equivalent| !is_equivalent),
            complete: verdicts.complete,
            changes: rows(verdicts, MAX_ROWS_FOR_OTHER_PARSERS),
        }
    }
}

fn rows(verdicts: &Verdicts, max_rows: usize) -> Vec<ChangeJson<'_>> {
    verdicts.each().take(max_rows).map(ChangeJson::from).collect()
}

/// How many [`rows`] are left out, if any are.
fn truncation(what: &str, verdicts: &Verdicts, max_rows: usize) -> Option<TruncationJson> {
    let rows = verdicts.count();
    (rows > max_rows).then(|| TruncationJson { what: what.to_owned(), omitted: rows - max_rows })
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    agent: &'a str,
    url: &'a str,
    old: &'static str,
    new: &'static str,
    old_line: Option<usize>,
    new_line: Option<usize>,
    old_reason: &'a str,
    new_reason: &'a str,
}

impl<'a> From<(&'a str, &'a Change)> for ChangeJson<'a> {
    fn from((agent, Change { url, old, new }): (&'a str, &'a Change)) -> Self {
        Self {
            agent,
            url,
            old: old.verdict.name(),
            new: new.verdict.name(),
            old_line: old.line,
            new_line: new.line,
            old_reason: &old.reason,
            new_reason: &new.reason,
        }
    }
}

#[derive(Serialize)]
struct DeltaJson<'a> {
    added: Vec<RecordJson<'a>>,
    removed: Vec<RecordJson<'a>>,
}

#[derive(Serialize)]
struct RecordJson<'a> {
    key: &'a str,
    value: &'a str,
    agents: Option<&'a str>,
    line: usize,
}

impl<'a> From<&'a Delta> for DeltaJson<'a> {
    fn from(delta: &'a Delta) -> Self {
        let json = |Record { key, value, agents, line }: &'a Record| RecordJson {
            key,
            value,
            agents: agents.as_deref(),
            line: *line,
        };
        let [added, removed] = [&delta.added, &delta.removed].map(|r| r.iter().map(json).collect());
        Self { added, removed }
    }
}
