//! A row of the crawler tables.

use crate::parser::Profile;

/// A product token, and what its operator says about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crawler {
    /// The name to write after `User-agent:`.
    pub token: &'static str,
    /// Who runs it; empty if that is unknown.
    pub operator: &'static str,
    /// What it fetches for.
    pub purpose: Purpose,
    /// Whether it follows robots.txt.
    pub obedience: Obedience,
    /// The tokens whose groups it takes, in order, when none has its own.
    pub fallbacks: &'static [&'static str],
    /// Whether it takes the group for `*` when nothing else fits.
    pub obeys_star: bool,
    /// False for a token that only switches a use on or off, and never appears in a request.
    pub fetches: bool,
    /// The domains under which its addresses have their names, if the operator documents any.
    pub domains: &'static [&'static str],
    /// The parser that it runs, if that is known and is not Google's.
    pub parser: Option<&'static Profile>,
    /// What else a user should know, with how sure it is.
    pub remark: Option<&'static str>,
    /// The page that these facts come from.
    pub source: &'static str,
    /// Whether that page was read, or only someone's account of it.
    pub first_hand: bool,
    /// The table that it is in.
    pub(super) table: Table,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Table {
    Major,
    Community,
}

/// What a crawler fetches for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The main index of a search engine.
    Search,
    /// Images, video, news or shopping in a search engine.
    SearchVertical,
    /// Training AI models.
    AiTraining,
    /// The index behind an AI assistant.
    AiSearch,
    /// A page that a user asked an AI assistant about.
    AiUser,
    /// Advertising.
    Ads,
    /// Anything else.
    Other,
}

/// Whether a crawler follows robots.txt, in its operator's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obedience {
    /// It does.
    Obeys,
    /// The operator does not say, or the accounts differ.
    Unstated,
    /// It may not.
    MayIgnore,
    /// As a rule it does not.
    Ignores,
}

// How the rows of the tables are written.
impl Crawler {
    pub(super) const USUAL: Self = Self {
        token: "",
        operator: "",
        purpose: Purpose::Other,
        obedience: Obedience::Obeys,
        fallbacks: &[],
        obeys_star: true,
        fetches: true,
        domains: &[],
        parser: None,
        remark: None,
        source: "",
        first_hand: false,
        table: Table::Major,
    };

    pub(super) const fn by(self, operator: &'static str) -> Self {
        Self { operator, ..self }
    }

    pub(super) const fn runs(self, token: &'static str, purpose: Purpose) -> Self {
        Self { token, purpose, ..self }
    }

    pub(super) const fn falls_back(self, fallbacks: &'static [&'static str]) -> Self {
        Self { fallbacks, ..self }
    }

    pub(super) const fn switch(self) -> Self {
        Self { fetches: false, ..self }
    }

    pub(super) const fn obedience(self, obedience: Obedience) -> Self {
        Self { obedience, ..self }
    }

    pub(super) const fn remark(self, remark: &'static str) -> Self {
        Self { remark: Some(remark), ..self }
    }
}
