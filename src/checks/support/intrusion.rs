//! How sure a finding on hostile content is, and what the first screen says about it.

use crate::checks::{Confidence, Description, Harm, Severity};

impl Description {
    /// Marks a heuristic whose severity shows how strong its evidence is.
    pub fn heuristic(self, severity: Severity) -> Self {
        self.confidence(match severity {
            Severity::Error => Confidence::Likely,
            Severity::Warning | Severity::Note => Confidence::Possible,
        })
    }

    /// If the finding is an error, makes it lead the report as a break-in. `evidence` is a clause.
    pub fn intrusion(self, severity: Severity, evidence: &str) -> Self {
        if severity < Severity::Error {
            return self;
        }
        self.harm(Harm::Compromised)
            .headline(format!("Probably compromised: {evidence}."))
            .next_step(
                "keep a copy and find what wrote it; then replace the file with the repaired one \
            (`robotscope fix`)",
            )
    }
}
