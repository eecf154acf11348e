//! How much of a site is open to a crawler, in one word.

use super::witness::{filled, free_character};
use super::{Verdict, Visit};

/// How much of a site a crawler may fetch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessLevel {
    /// Everything.
    Open,
    /// All but the URLs that some rules close.
    Restricted,
    /// Only the URLs that some rules open.
    MostlyBlocked,
    /// Nothing but `/robots.txt`.
    Blocked,
}

impl AccessLevel {
    /// From the least access to the most.
    pub const ALL: [Self; 4] = [Self::Blocked, Self::MostlyBlocked, Self::Restricted, Self::Open];

    /// How it is shown. Unlike the [name](Self::name), this tells one closed folder from an almost
    /// closed site.
    pub const fn label(self) -> &'static str {
        match self {
            Self::Restricted => "mostly open",
            Self::MostlyBlocked => "mostly blocked",
            Self::Open | Self::Blocked => self.name(),
        }
    }

    /// `open`, `restricted` or `blocked`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Restricted | Self::MostlyBlocked => "restricted",
            Self::Blocked => "blocked",
        }
    }
}

impl Visit<'_> {
    /// How much of the site this crawler may fetch.
    ///
    /// Where the longest pattern wins, this is exact: a rule that loses on its own
    /// [filled](super::witness::filled) form loses everywhere.
    pub fn access_level(&self) -> AccessLevel {
        if let Some(decision) = self.blanket {
            return if decision.verdict == Verdict::Allow {
                AccessLevel::Open
            } else {
                AccessLevel::Blocked
            };
        }
        let rules = self.selection.rules();
        let free = free_character(rules.clone().map(|rule| &*rule.pattern));
        let allows = |path: &str| self.decide(path).verdict == Verdict::Allow;
        let usual = filled(b"/", free).all(|path| allows(&path));
        let mut exceptions = rules
            .filter(|rule| rule.allows != usual)
            .flat_map(|rule| filled(&rule.pattern, free))
            .filter(|path| path != "/robots.txt");
        match (usual, exceptions.any(|path| allows(&path) != usual)) {
            (true, true) => AccessLevel::Restricted,
            (false, true) => AccessLevel::MostlyBlocked,
            (true, false) => AccessLevel::Open,
            (false, false) => AccessLevel::Blocked,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parser::GOOGLE;
    use crate::policy::{Circumstances, Policy};

    #[test]
    fn only_a_rule_that_can_win_counts() {
        for (rules, expected) in [
            ("Disallow:", AccessLevel::Open),
            ("Disallow: /\nAllow: /", AccessLevel::Open),
            ("Disallow: admin", AccessLevel::Open),
            ("Disallow: /a", AccessLevel::Restricted),
            ("Disallow: /\nAllow: /$", AccessLevel::MostlyBlocked),
            ("Disallow: *", AccessLevel::Blocked),
            ("Disallow: /*\nAllow: /", AccessLevel::Blocked),
            ("Disallow: /\nAllow: /robots.txt$", AccessLevel::Blocked),
        ] {
            let body = format!("User-agent: *\n{rules}\n");
            let policy = Policy::parse(&GOOGLE, body.as_bytes());
            let visit = Visit::new(&policy, "Googlebot", Circumstances::default());
            assert_eq!(visit.access_level(), expected, "{rules}");
        }
    }
}
