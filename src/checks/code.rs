//! The record of a finding code, from which `explain`, the reference and SARIF are all made.

use crate::escape;

/// A kind of finding.
#[derive(Debug)]
pub struct Code {
    /// Its public name: `past-limit`.
    pub name: &'static str,
    /// The family that it belongs to.
    pub family: Family,
    /// When it is reported, in a line.
    pub summary: &'static str,
    /// What follows from it and what decides its severity, in a paragraph.
    pub explanation: &'static str,
    /// The clause or source behind it, in a short sentence that is shown with each finding.
    pub source: &'static str,
    /// What to do about it, in a short sentence that is shown where a finding has no fix.
    pub help: &'static str,
}

impl Code {
    /// The code with this name.
    pub fn named(name: &str) -> Result<&'static Self, UnknownCode> {
        let found = super::codes().find(|code| code.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownCode(name.to_owned()))
    }
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        // Each code is one static.
        std::ptr::eq(self, other)
    }
}

impl Eq for Code {}

/// A name that no [`Code`] has.
#[derive(Debug, thiserror::Error)]
#[error("no finding is called {}; `robotscope explain` lists them", escape::quoted(.0))]
pub struct UnknownCode(String);

/// What a group of codes is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    /// Bytes that are not plain UTF-8 text.
    Encoding,
    /// Other files in the file.
    Payload,
    /// What lies past a parser's limits.
    Limits,
    /// The response.
    Http,
    /// Lines that are not what they seem.
    Syntax,
    /// What the rules add up to.
    Policy,
    /// Injected and hostile content.
    Security,
}

impl Family {
    /// Its public name.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Encoding => "encoding",
            Self::Payload => "payload",
            Self::Limits => "limits",
            Self::Http => "http",
            Self::Syntax => "syntax",
            Self::Policy => "policy",
            Self::Security => "security",
        }
    }
}
