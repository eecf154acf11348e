//! What the first screen says about content that an intruder left.

use crate::checks::{Description, Harm, Severity};

impl Description {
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
