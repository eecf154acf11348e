//! A way to deal with a finding.

use super::Edit;

/// A title and a list of edits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fix {
    /// What it does, as an order: ``write `Disallow: /admin/` ``. Evidence in it is escaped.
    pub title: String,
    /// When it may be applied.
    pub applicability: Applicability,
    /// What it changes, in file order and without overlap.
    pub edits: Vec<Edit>,
    /// Whether it only lets parsers read agents and rules that the author wrote in full.
    pub(crate) is_verbatim: bool,
}

/// When a fix may be applied, from the least consent to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Applicability {
    /// Google's verdicts stay the same. `fix` applies it.
    Safe,
    /// It does what the author evidently wrote, and crawlers will act differently. `fix --revive`
    /// applies it.
    Intended,
    /// The text allows several readings, or the fix closes or opens a whole site.
    /// `fix --revive=LINE` applies it.
    Choice,
}

impl Applicability {
    /// Its public name.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Intended => "intended",
            Self::Choice => "choice",
        }
    }

    /// The applicability of a correction that leaves no doubt about what was meant.
    pub(crate) const fn of_correction(changes_verdict: bool) -> Self {
        if changes_verdict { Self::Intended } else { Self::Safe }
    }
}

impl Fix {
    /// The applicability is a lower bound: trying the fix on the file may raise it.
    pub(crate) fn new(
        applicability: Applicability,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        let edits = edits.into_iter().collect();
        Self { title: title.into(), applicability, edits, is_verbatim: false }
    }

    pub(crate) fn safe(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self::new(Applicability::Safe, title, edits)
    }

    pub(crate) fn intended(
        title: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        Self::new(Applicability::Intended, title, edits)
    }

    pub(crate) fn choice(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self::new(Applicability::Choice, title, edits)
    }

    /// Declares that the fix changes no agent and no path. If it then closes a site, the ban is
    /// the author's own, and the fix need not become a [`Choice`](Applicability::Choice).
    pub(crate) fn verbatim(self) -> Self {
        Self { is_verbatim: true, ..self }
    }

    /// Adds the edits that fix the same fault on another line.
    pub(crate) fn merge(&mut self, other: Self) {
        self.applicability = self.applicability.max(other.applicability);
        self.is_verbatim &= other.is_verbatim;
        self.edits.extend(other.edits);
    }
}
