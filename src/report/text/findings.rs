//! The findings, each with its evidence. Those of one code and severity are listed together.

use std::io;

use super::{Page, write_evidence, write_remark};
use crate::checks::{Confidence, Finding, Tally};
use crate::document::LineNumbers;
use crate::escape;
use crate::report::labels::how_to_apply;
use crate::report::style::Tone;
use crate::view::FindingView;

impl Page<'_> {
    pub(super) fn findings(&mut self) -> io::Result<()> {
        let view = self.view;
        let mut numbers = view.report.document.line_numbers();
        for group in view.groups() {
            for (shown, notes) in group.with_new_notes() {
                self.finding(shown.finding, &mut numbers)?;
                notes.into_iter().try_for_each(|note| self.remark(note))?;
                self.fixes(shown)?;
            }
            let Tally { code, severity, .. } = group.tally;
            self.remark(code.source)?;
            if let Some(help) = group.help() {
                self.remark(&format!("help: {help}"))?;
            }
            self.more(group.omitted(), &format!("{} {}", code.name, severity.name()))?;
        }
        Ok(())
    }

    fn fixes(&mut self, shown: &FindingView<'_>) -> io::Result<()> {
        for (index, fix) in shown.fixes.iter().enumerate() {
            let label = if index == 0 { "fix" } else { "or" };
            self.remark(&format!("{label}: {} ({})", fix.description(), how_to_apply(shown, fix)))?;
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
        write_evidence(self.out, &self.view.report.document, span, tone, numbers, self.palette)
    }

    fn remark(&mut self, text: &str) -> io::Result<()> {
        write_remark(self.out, text, self.palette)
    }
}
