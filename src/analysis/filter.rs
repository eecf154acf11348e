//! Which findings a report keeps.

use std::fmt;

use crate::checks::Code;

/// A choice of finding codes. It displays as the flags that make it.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// The codes to keep; all of them if this is empty.
    pub only: Vec<&'static Code>,
    /// The codes to drop.
    pub ignore: Vec<&'static Code>,
}

impl Filter {
    /// Whether it can hide a finding.
    pub fn is_active(&self) -> bool {
        !self.only.is_empty() || !self.ignore.is_empty()
    }

    /// Whether findings with this code are kept.
    pub fn keeps(&self, code: &'static Code) -> bool {
        !self.ignore.contains(&code) && (self.only.is_empty() || self.only.contains(&code))
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = [("--only", &self.only), ("--ignore", &self.ignore)];
        let given =
            flags.into_iter().filter(|(_, codes)| !codes.is_empty()).map(|(flag, codes)| {
                let names: Vec<_> = codes.iter().map(|code| code.name).collect();
                format!("{flag} {}", names.join(","))
            });
        f.write_str(&given.collect::<Vec<_>>().join(" "))
    }
}
