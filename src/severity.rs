//! The severity of a finding or a signature.

/// How bad the effect of a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Severity {
    /// Harmless.
    Note,
    /// Only some parsers go wrong, or the author probably meant something else.
    Warning,
    /// Crawlers will not do what the file appears to say, or the content is hostile.
    Error,
}

impl Severity {
    /// From the worst down.
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Note];

    /// An error where a verdict changes, and otherwise a warning.
    pub(crate) const fn error_if(changes_verdict: bool) -> Self {
        if changes_verdict { Self::Error } else { Self::Warning }
    }

    /// A warning where it matters, and otherwise a note.
    pub(crate) const fn warning_if(matters: bool) -> Self {
        if matters { Self::Warning } else { Self::Note }
    }

    /// Its public name.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}
