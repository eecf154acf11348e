//! `scan` as CSV: a row for each finding, and one for each input that has none.

use std::io::{self, Write};
use std::net::IpAddr;

use serde::Serialize;

use super::Origin;
use super::labels::{cap_hit, nothing_found};
use crate::analysis::Report;
use crate::document::{Stamp, VERSION};
use crate::escape::spreadsheet;
use crate::http::Override;

/// The first line, which names the fields of a row.
pub const HEADER: &str = "source,archive,offset,status,size,sha256,conforms,\
                          severity,code,line,start,end,message,error,filter,\
                          version,captured,address,overrides\n";

/// Every cell that holds evidence has been through [`spreadsheet`].
#[derive(Clone, Default, Serialize)]
struct Row {
    source: String,
    archive: Option<String>,
    offset: Option<u64>,
    status: Option<u16>,
    size: Option<usize>,
    sha256: String,
    conforms: Option<bool>,
    severity: &'static str,
    code: &'static str,
    line: Option<usize>,
    start: Option<usize>,
    end: Option<usize>,
    message: String,
    error: String,
    filter: String,
    version: &'static str,
    captured: Option<String>,
    address: Option<IpAddr>,
    overrides: String,
}

impl Row {
    fn new(Origin { source, archive }: Origin<'_>) -> Self {
        let (archive, offset) = archive.map(|(name, offset)| (spreadsheet(name), offset)).unzip();
        Self { source: spreadsheet(source), archive, offset, version: VERSION, ..Self::default() }
    }
}

/// Writes the rows of one report.
pub fn write(out: &mut dyn Write, origin: Origin<'_>, report: &Report<'_>) -> io::Result<()> {
    let document = &report.document;
    let Stamp { sha256, captured, address, overrides } = document.stamp();
    let input = Row {
        status: document.response.map(|response| response.status),
        size: Some(document.body.len()),
        sha256,
        captured,
        address,
        overrides: overrides.iter().map(Override::name).collect::<Vec<_>>().join(" "),
        conforms: report.conformance(),
        // Without the dashes, which a spreadsheet would take for a formula.
        filter: report.filter.to_string().replace("--", ""),
        ..Row::new(origin)
    };
    let mut numbers = document.line_numbers();
    let findings = report.findings.iter().map(|finding| Row {
        severity: finding.severity.name(),
        code: finding.code.name,
        line: finding.span.map(|span| numbers.at(span.start)),
        start: finding.span.map(|span| span.start),
        end: finding.span.map(|span| span.end),
        message: spreadsheet(&finding.message),
        ..input.clone()
    });
    let caps = report.truncations().map(|cut| Row { message: cap_hit(&cut), ..input.clone() });
    let alone = report.findings.is_empty().then(|| {
        let message = if report.is_exhaustive() { "" } else { nothing_found(report) };
        Row { message: message.to_owned(), ..input.clone() }
    });
    write_rows(out, findings.chain(alone).chain(caps))
}

/// Writes the row of an input that could not be read.
pub fn write_failure(out: &mut dyn Write, origin: Origin<'_>, error: &str) -> io::Result<()> {
    write_rows(out, [Row { error: spreadsheet(error), ..Row::new(origin) }])
}

pub(super) fn write_rows(
    out: &mut dyn Write,
    rows: impl IntoIterator<Item: Serialize>,
) -> io::Result<()> {
    // In memory first: the crate flushes what it writes to, and hides the kind of an I/O error.
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.serialize(row))?;
    out.write_all(&writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
}
