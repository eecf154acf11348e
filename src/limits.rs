//! The bounds that keep time and memory linear, and the record of hitting one.

/// The largest body that is read by default. Decompression counts against the same limit.
pub const DEFAULT_MAX_SIZE: usize = 64 << 20;

/// How far an analysis goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// How many bytes may be decompressed.
    pub max_size: usize,
    /// How many findings of one code and severity are kept. The rest are counted.
    pub findings_per_code: usize,
    /// Whether lines that have the same fault share one finding.
    pub groups_repeats: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_size: DEFAULT_MAX_SIZE, findings_per_code: 50, groups_repeats: true }
    }
}

/// A cap that was hit, so that a report is never cut in silence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Truncation {
    /// What was cut: `payloads`, `regions`, `findings:stray-text`…
    pub what: String,
    /// How many were left out. Where the rest could not be counted, this is a lower bound.
    pub omitted: usize,
}

const FIXES: &str = "fixes";

impl Truncation {
    /// The record of leaving out this many fixes, unless it is none.
    pub(crate) fn of_fixes(omitted: usize) -> Option<Self> {
        (omitted > 0).then(|| Self { what: FIXES.to_owned(), omitted })
    }

    /// Whether a search stopped here, so that a finding may have been missed or be wrong.
    ///
    /// Only three caps are known to be harmless: no check reads the list of regions, findings
    /// are counted in full, and a fix that is left out still has its finding.
    pub fn stopped_search(&self) -> bool {
        !["regions", FIXES].contains(&self.what.as_str()) && !self.what.starts_with("findings:")
    }
}
