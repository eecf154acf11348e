//! Every client, for programs and spreadsheets.

use std::io::{self, Write};

use serde::Serialize;

use super::Audit;
use crate::escape::spreadsheet;
use crate::jobs::replay::{Client, Example};
use crate::report::csv::write_rows;
use crate::report::json;
use crate::view::json::Streamed;

#[derive(Serialize)]
struct AuditJson<C> {
    complete: bool,
    errors: Vec<String>,
    lines: usize,
    unparsed: usize,
    user_agent_not_found: usize,
    other_times: usize,
    other_hosts: usize,
    clients: C,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct ClientJson<'a> {
    #[serde(flatten)]
    row: Row,
    examples: Vec<ExampleJson<'a>>,
    bait: Option<ExampleJson<'a>>,
}

/// What JSON and CSV share.
#[derive(Serialize)]
struct Row {
    agent: String,
    address: String,
    kind: &'static str,
    requests: usize,
    fetched_robots_txt: bool,
    disallowed: usize,
    violations: usize,
    bait_hits: usize,
    bait_allowed: usize,
    identity: &'static str,
    evidence: Option<String>,
}

const CSV_HEADER: &str = "agent,address,kind,requests,fetched_robots_txt,disallowed,violations,\
                          bait_hits,bait_allowed,identity,evidence,example,line,error\n";

#[derive(Serialize)]
struct ExampleJson<'a> {
    url: &'a str,
    time: String,
    status: Option<u16>,
    user_agent: &'a str,
    line: Option<usize>,
    rule: Option<String>,
}

impl Row {
    fn new(client: &Client<'_>, cell: impl Fn(String) -> String) -> Self {
        Self {
            agent: cell(client.agent.name.clone()),
            address: cell(client.address.to_string()),
            kind: client.agent.kind.name(),
            requests: client.tally.requests,
            fetched_robots_txt: client.tally.robots_txt > 0,
            disallowed: client.tally.disallowed,
            violations: client.violations(),
            bait_hits: client.tally.bait_hits,
            bait_allowed: client.tally.bait_allowed,
            identity: client.identity().name(),
            evidence: client.evidence.as_ref().map(|evidence| cell(evidence.to_string())),
        }
    }
}

impl<'a> Audit<'a> {
    /// Writes one object.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let clients = self.outcome.clients.iter().map(|client| ClientJson {
            row: Row::new(client, |text| text),
            examples: client.tally.examples.iter().map(|it| self.example_json(it)).collect(),
            bait: client.tally.bait.as_deref().map(|it| self.example_json(it)),
        });
        let object = AuditJson {
            complete: self.gaps.is_empty(),
            errors: self.errors(),
            user_agent_not_found: self.outcome.coverage.agent_not_found(),
            lines: self.lines.count,
            unparsed: self.lines.unparsed,
            other_times: self.outcome.other_times,
            other_hosts: self.outcome.other_hosts,
            clients: Streamed::new(clients),
            notes: self.notes(),
        };
        json::write_line(out, &object)
    }

    /// Writes a row per error, then a row per client. The [notes](Self::notes) are left out.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(CSV_HEADER.as_bytes())?;
        let empty_cells = vec![""; CSV_HEADER.matches(',').count()];
        let errors = self.errors().into_iter().map(|error| (&empty_cells, spreadsheet(&error)));
        write_rows(out, errors)?;
        self.outcome.clients.chunks(1024).try_for_each(|clients| {
            let rows = clients.iter().map(|client| {
                let example = client.tally.examples.first().or(client.tally.bait.as_deref());
                let url = example.map(|example| spreadsheet(&example.url));
                let line = example.and_then(|example| Some(example.rule?.line));
                (Row::new(client, |text| spreadsheet(&text)), url, line, "")
            });
            write_rows(out, rows)
        })
    }

    fn example_json(&self, example: &'a Example<'a>) -> ExampleJson<'a> {
        ExampleJson {
            url: &example.url,
            time: example.time.to_string(),
            status: example.status,
            user_agent: &example.user_agent,
            line: example.rule.map(|rule| rule.line),
            rule: self.rule(example),
        }
    }
}
