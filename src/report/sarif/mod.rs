//! `scan` as SARIF 2.1.0: one run for all inputs, with a result for each finding.
//!
//! Workers make [`Entries`] of their reports, and one [`Log`] writes them as they come.

mod fixes;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path};

use memchr::memrchr2;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use self::fixes::{FixJson, Fixes};
use super::Origin;
use super::json::write_line;
use super::labels::cap_hit;
use crate::analysis::{Filter, Report};
use crate::checks::{self, Code, Finding};
use crate::document::{LineNumbers, Stamp};
use crate::encoding::Bom;
use crate::http::{Provenance, urls};
use crate::span::Span;
use crate::view::ReportView;
use crate::{escape, words};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// Notifications follow the results, so they are held until the end.
const MAX_NOTIFICATIONS: usize = 1000;
/// So are artifacts. Past this many, only the results of an input have its hash.
const MAX_ARTIFACTS: usize = 10_000;
/// Further into a line than this, a region has no columns.
const MAX_COLUMN: usize = 64 << 10;

const IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// What some inputs add to a [`Log`].
#[derive(Debug, Default)]
pub struct Entries {
    /// A line for each result, which starts with a comma.
    results: Vec<u8>,
    /// A line for each input.
    artifacts: Vec<Vec<u8>>,
    notifications: Vec<Value>,
    has_failure: bool,
}

#[derive(Serialize)]
struct ResultJson<'a> {
    #[serde(flatten)]
    finding: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fixes: Vec<FixJson<'a>>,
}

impl Entries {
    /// Adds the findings of a report, and the caps that it hit.
    pub fn add_report(&mut self, origin: Origin<'_>, report: &Report<'_>) -> io::Result<()> {
        let document = &report.document;
        let is_saved = document.response.is_some_and(|it| it.provenance != Provenance::Described);
        let artifact = artifact(origin, is_saved);
        let (stamp, mut line) = (document.stamp(), Vec::new());
        write_line(&mut line, &described(&artifact, document.body.len(), &stamp))?;
        self.artifacts.push(line);
        let mut numbers = document.line_numbers();
        let mut fixes = Fixes::new(document, &artifact);
        let view = ReportView::new(origin, report);
        for shown in &view.findings.shown {
            let finding = shown.finding;
            let region = match finding.span {
                Some(span) => region(document.body, span, &mut numbers),
                // GitHub requires a line, even for a finding about a header.
                None => json!({ "startLine": 1 }),
            };
            let place = json!({ "artifactLocation": artifact, "region": region });
            self.results.push(b',');
            let result =
                ResultJson { finding: result(finding, &place, &stamp), fixes: fixes.of(shown) };
            write_line(&mut self.results, &result)?;
        }
        for cut in view.truncations().chain(fixes.truncation()) {
            self.notifications.push(notification("warning", &cap_hit(&cut), &artifact));
        }
        Ok(())
    }

    /// Adds an input that could not be read.
    pub fn add_failure(&mut self, origin: Origin<'_>, error: &str) {
        self.has_failure = true;
        self.notifications.push(notification("error", error, &artifact(origin, false)));
    }

    /// Adds something in a directory that was not scanned.
    pub fn add_omission(&mut self, origin: Origin<'_>, reason: &str) {
        self.notifications.push(notification("warning", reason, &artifact(origin, false)));
    }

    /// Writes a whole log that holds only these entries.
    pub fn write_alone(self, out: &mut dyn Write, filter: &Filter) -> io::Result<()> {
        let mut log = Log::begin(out)?;
        log.write(out, self)?;
        log.end(out, filter)
    }
}

/// A log that is being written.
#[derive(Debug, Default)]
pub struct Log {
    has_results: bool,
    /// A set, since the standard forbids repeats.
    artifacts: BTreeSet<Vec<u8>>,
    omitted_artifacts: usize,
    has_failure: bool,
    notifications: Vec<Value>,
    omitted: usize,
}

impl Log {
    /// Writes all that comes before the first result.
    pub fn begin(out: &mut dyn Write) -> io::Result<Self> {
        let driver = json!({
            "name": env!("CARGO_PKG_NAME"),
            "version": env!("CARGO_PKG_VERSION"),
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": checks::codes().map(rule).collect::<Value>(),
        });
        writeln!(out, r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"#)?;
        writeln!(
            out,
            r#""columnKind":"unicodeCodePoints","newlineSequences":["\r\n","\n","\r"],"#
        )?;
        writeln!(out, r#""tool":{{"driver":{driver}}},"results":["#)?;
        Ok(Self::default())
    }

    /// Writes the results of some inputs.
    pub fn write(&mut self, out: &mut dyn Write, entries: Entries) -> io::Result<()> {
        let Entries { results, artifacts, mut notifications, has_failure } = entries;
        let room = MAX_ARTIFACTS - self.artifacts.len();
        self.omitted_artifacts += artifacts.len().saturating_sub(room);
        self.artifacts.extend(artifacts.into_iter().take(room));
        let room = MAX_NOTIFICATIONS - self.notifications.len();
        self.omitted += notifications.len().saturating_sub(room);
        notifications.truncate(room);
        self.notifications.append(&mut notifications);
        self.has_failure |= has_failure;
        let skipped = usize::from(!self.has_results);
        self.has_results |= !results.is_empty();
        out.write_all(results.get(skipped..).unwrap_or_default())
    }

    /// Writes all that comes after the last result, and names the `filter` of the reports.
    pub fn end(mut self, out: &mut dyn Write, filter: &Filter) -> io::Result<()> {
        if self.omitted > 0 {
            let text = format!("{} left out", words::count(self.omitted, "more notification"));
            self.notifications.push(json!({ "level": "warning", "message": message(&text) }));
        }
        if self.omitted_artifacts > 0 {
            let text = format!("{} left out", words::count(self.omitted_artifacts, "artifact"));
            self.notifications.push(json!({ "level": "note", "message": message(&text) }));
        }
        let mut invocation = json!({
            "executionSuccessful": !self.has_failure,
            "toolExecutionNotifications": self.notifications,
        });
        if filter.is_active() {
            let text = format!("Filtered by {filter}. Other findings are hidden.");
            invocation["toolConfigurationNotifications"] =
                json!([{ "level": "note", "message": message(&text) }]);
        }
        writeln!(out, r#"],"artifacts":["#)?;
        out.write_all(&Vec::from_iter(self.artifacts).join(&b','))?;
        write!(out, r#"],"invocations":["#)?;
        write_line(out, &invocation)?;
        writeln!(out, "]}}]}}")
    }
}

fn rule(code: &Code) -> Value {
    json!({
        "id": code.name,
        "shortDescription": message(code.summary),
        "fullDescription": message(code.explanation),
        "help": message(&format!("{} To fix it: {}.", code.source, code.help)),
        "properties": { "tags": [code.family.name()] },
    })
}

fn result(finding: &Finding, place: &Value, stamp: &Stamp) -> Value {
    let mut properties = json!(stamp);
    properties["confidence"] = finding.confidence.name().into();
    let mut text = format!("{}.", finding.message);
    for note in &finding.notes {
        text.extend([" ", note]);
    }
    if let Some(sentence) = stamp.overrides.sentence() {
        text.extend([" ", &sentence]);
    }
    json!({
        "ruleId": finding.code.name,
        "ruleIndex": checks::codes().position(|code| code == finding.code),
        "level": finding.severity.name(),
        "message": message(&text),
        "locations": [{ "physicalLocation": place }],
        "properties": properties,
    })
}

fn notification(level: &str, text: &str, artifact: &Value) -> Value {
    json!({
        "level": level,
        "message": message(text),
        "locations": [{ "physicalLocation": { "artifactLocation": artifact } }],
    })
}

fn artifact(origin: Origin<'_>, is_saved: bool) -> Value {
    let mut artifact = json!({ "uri": uri(origin.source) });
    if urls::is_http(origin.source) {
        artifact["properties"] = json!({ "url": origin.source });
    }
    if is_saved || origin.archive.is_some() {
        let text = format!(
            "The body of the response in {origin}. Lines and offsets count from its start."
        );
        artifact["description"] = message(&text);
    }
    artifact
}

/// The entry of an input in the run's `artifacts`.
fn described(location: &Value, size: usize, stamp: &Stamp) -> Value {
    json!({
        "location": location,
        "length": size,
        "hashes": { "sha-256": stamp.sha256 },
        "properties": stamp,
    })
}

/// A relative path stays relative, which is how a code host finds the file in its repository. A
/// URL loses its scheme, since GitHub refuses a log that has any but `file`.
fn uri(source: &str) -> String {
    if let Some((_, rest)) = source.split_once("://").filter(|_| urls::is_http(source)) {
        return utf8_percent_encode(rest.trim_start_matches('/'), IN_PATH).to_string();
    }
    let path = source.replace(MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(path.trim_start_matches("./"), IN_PATH).to_string();
    if Path::new(source).is_absolute() {
        // On Windows, the first colon is that of the drive.
        let encoded = if path.starts_with('/') { encoded } else { encoded.replacen("%3A", ":", 1) };
        return format!("file:///{}", encoded.trim_start_matches('/'));
    }
    encoded
}

fn region(body: &[u8], span: Span, numbers: &mut LineNumbers<'_>) -> Value {
    let mut region = json!({
        "byteOffset": span.start,
        "byteLength": span.len(),
        "startLine": numbers.at(span.start),
        "endLine": numbers.at(span.end),
    });
    if let (Some(start), Some(end)) = (column(body, span.start), column(body, span.end)) {
        region["startColumn"] = start.into();
        region["endColumn"] = end.into();
    }
    region
}

/// Counted from 1, in characters. A run of bytes that are not UTF-8 counts as editors show it.
fn column(body: &[u8], offset: usize) -> Option<usize> {
    let before = Span::new(offset.saturating_sub(MAX_COLUMN), offset).of(body);
    let line = match memrchr2(b'\n', b'\r', before) {
        Some(end) => before.get(end + 1..)?,
        None if offset <= MAX_COLUMN => before.strip_prefix(Bom::UTF8.bytes).unwrap_or(before),
        None => return None,
    };
    Some(String::from_utf8_lossy(line).chars().count() + 1)
}

/// Text in which `{0}` is no placeholder (§3.11.5) and `[a](b)` no link (§3.11.6).
fn message(text: &str) -> Value {
    let mut escaped = String::new();
    for c in escape::text(text).to_string().chars() {
        match c {
            '{' | '}' => escaped.push(c),
            '[' | ']' => {
                // Backslashes in front of it would otherwise escape the escape.
                let backslashes = escaped.len() - escaped.trim_end_matches('\\').len();
                escaped.extend(std::iter::repeat_n('\\', backslashes + 1));
            }
            _ => {}
        }
        escaped.push(c);
    }
    json!({ "text": escaped })
}
