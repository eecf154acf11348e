//! The name of an input.

use std::fmt;

use crate::escape;

/// Which input a report is about. It displays escaped.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    /// Its path or URL.
    pub source: &'a str,
    /// The archive that held it, and its offset there.
    pub archive: Option<(&'a str, u64)>,
}

impl fmt::Display for Origin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = escape::text(self.source);
        match self.archive {
            None => write!(f, "{source}"),
            Some((archive, offset)) if archive == self.source => write!(f, "{source} at {offset}"),
            Some((archive, offset)) => {
                write!(f, "{source} ({} at {offset})", escape::text(archive))
            }
        }
    }
}

impl<'a> From<&'a str> for Origin<'a> {
    fn from(source: &'a str) -> Self {
        Self { source, archive: None }
    }
}
