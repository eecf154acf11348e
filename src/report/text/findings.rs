//! The findings, each with its evidence. Those of one code and severity are listed together.

use std::io;

use super::{Page, write_evidence, write_remark};
use crate::checks::{Confidence, Finding, Severity};
use crate::document::LineNumbers;
use crate::escape;
use crate::report::style::Tone;

/// How many findings of one code and severity are shown.
const PER_CODE: usize = 3;

impl Page<'_> {
    pub(super) fn findings(&mut self) -> io::Result<()> {
        let mut numbers = self.report.document.line_numbers();
        for (tally, mut shown) in self.report.grouped_findings() {
            if !self.all && tally.severity == Severity::Note {
                continue;
            }
            shown.truncate(self.room(PER_CODE));
            let mut said: &[String] = &[];
            for finding in &shown {
                self.finding(finding, &mut numbers)?;
                for note in finding.notes.iter().filter(|note| !said.contains(note)) {
                    self.remark(note)?;
                }
                said = &finding.notes;
            }
            self.remark(tally.code.source)?;
            self.remark(&format!("help: {}", tally.code.help))?;
            self.more(
                tally.count - shown.len(),
                &format!("{} {}", tally.code.name, tally.severity.name()),
            )?;
        }
        Ok(())
    }

    fn finding(&mut self, finding: &Finding, numbers: &mut LineNumbers<'_>) -> io::Result<()> {
        let tone = finding.severity.into();
        let label = format!("{}[{}]", finding.severity.name(), finding.code.name);
        let message = self.palette.paint(Tone::Strong, escape::text(&finding.message));
        write!(self.out, "\n{}: {message}", self.palette.paint(tone, label))?;
        if finding.confidence != Confidence::Certain {
            write!(self.out, " ({})", finding.confidence.name())?;
        }
        let Some(span) = finding.span else { return writeln!(self.out) };
        writeln!(self.out, "  {}", self.palette.paint(Tone::Faint, format!("bytes {span}")))?;
        write_evidence(self.out, &self.report.document, span, tone, numbers, self.palette)
    }

    fn remark(&mut self, text: &str) -> io::Result<()> {
        write_remark(self.out, text, self.palette)
    }
}
