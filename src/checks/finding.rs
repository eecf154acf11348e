//! What a check reports.

use std::borrow::Cow;

use super::{Code, Family, Severity};
use crate::edit::Fix;
use crate::span::Span;

/// One thing that is wrong, or worth knowing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// Its kind.
    pub code: &'static Code,
    /// How bad its effect is here.
    pub severity: Severity,
    /// The bytes that cause it; `None` if it is about the response.
    pub span: Option<Span>,
    /// What it is, in a line.
    pub message: String,
    /// What follows from it here, what was meant, or what was hidden: a sentence each.
    pub notes: Vec<String>,
    /// How sure it is.
    pub confidence: Confidence,
    /// How many more lines have the same fault, and share this finding.
    pub repeats: usize,
    /// Whether Google reads something other than what a person sees.
    pub(crate) misleads_google: bool,
    /// What it adds to the first screen.
    pub(crate) lead: Lead,
    /// The ways to deal with it, the best first. They have not been tried on the file yet.
    pub(crate) fixes: Vec<Fix>,
}

/// What a check says about a finding for the case that it leads the report.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lead {
    harm: Option<Harm>,
    pub headline: Option<Cow<'static, str>>,
    pub next_step: Option<Cow<'static, str>>,
    /// The bytes of the fault that brings it about.
    pub cause: Option<Span>,
}

/// What a finding costs the site's owner, from the least to the most. It picks the headline of a
/// report and ranks many inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Harm {
    /// Google does what the file says.
    Minor,
    /// Something else is served in place of the file, such as a web page.
    NotTheFile,
    /// The file holds something that has no place in it, such as another file.
    ForeignContent,
    /// Rules are lost, or do something other than what they seem to.
    RulesLost,
    /// The site is closed to search engines.
    Closed,
    /// The file gives away a secret.
    Exposed,
    /// Someone else has probably written to the file.
    Compromised,
}

impl Finding {
    /// What it costs the site's owner: what its check declares, or else what its kind implies.
    pub fn harm(&self) -> Harm {
        match (self.lead.harm, self.code.family, self.severity) {
            (_, _, Severity::Note) => Harm::Minor,
            (Some(declared), ..) => declared,
            _ if self.changes_meaning() => Harm::RulesLost,
            (_, Family::Payload | Family::Security, Severity::Error) => Harm::ForeignContent,
            _ => Harm::Minor,
        }
    }

    /// How it ranks against other findings: by harm, and then by severity.
    pub fn rank(&self) -> (Harm, Severity) {
        (self.harm(), self.severity)
    }

    /// Takes over the harm and the headline of a finding that it brings about.
    pub(super) fn lead_for(&mut self, symptom: &Self) {
        let effect = symptom.lead.headline.as_deref().unwrap_or(&symptom.message);
        let headline = format!("{}: {}.", effect.trim_end_matches('.'), self.message);
        (self.lead.harm, self.lead.headline) = (Some(symptom.harm()), Some(headline.into()));
    }

    /// Gives way to the finding that brings it about.
    pub(super) const fn yield_lead(&mut self) {
        self.lead.harm = Some(Harm::Minor);
    }

    /// Whether it says that a line does not do for Google what it seems to.
    pub(crate) fn changes_meaning(&self) -> bool {
        match (self.code.family, self.severity) {
            // Its cause says so.
            _ if self.lead.cause.is_some() => false,
            (Family::Syntax | Family::Limits | Family::Policy, Severity::Error) => true,
            (Family::Encoding | Family::Payload, Severity::Error)
            | (Family::Syntax | Family::Policy, _) => self.misleads_google,
            _ => false,
        }
    }
}

/// How sure a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// A heuristic that harmless files can trip.
    Possible,
    /// A heuristic with several signs that agree.
    Likely,
    /// It follows from the bytes.
    Certain,
}

impl Confidence {
    /// Its public name.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Possible => "possible",
            Self::Likely => "likely",
            Self::Certain => "certain",
        }
    }
}

/// The words of a finding. Evidence in them must have gone through [`escape`](crate::escape).
#[derive(Clone, Debug)]
pub(super) struct Description {
    message: String,
    notes: Vec<String>,
    confidence: Confidence,
    misleads_google: bool,
    lead: Lead,
}

impl Description {
    /// A message: lower case, one line, no full stop.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            notes: Vec::new(),
            confidence: Confidence::Certain,
            misleads_google: false,
            lead: Lead::default(),
        }
    }

    /// Adds a sentence.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Adds any number of sentences.
    pub(super) fn notes(self, notes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        notes.into_iter().fold(self, Self::note)
    }

    /// Records that Google reads something other than what a person sees.
    pub(super) fn misleading_google(self) -> Self {
        Self { misleads_google: true, ..self }
    }

    /// Declares the harm, where the [default](Finding::harm) is not right.
    pub fn harm(mut self, harm: Harm) -> Self {
        self.lead.harm = Some(harm);
        self
    }

    /// The headline, in place of the message: a sentence with its full stop. The line is added.
    pub fn headline(mut self, sentence: impl Into<Cow<'static, str>>) -> Self {
        self.lead.headline = Some(sentence.into());
        self
    }

    /// What to do first, in place of the fix or the help: lower case, no full stop.
    pub fn next_step(mut self, step: impl Into<Cow<'static, str>>) -> Self {
        self.lead.next_step = Some(step.into());
        self
    }

    /// Says which bytes bring the harm about. A finding on them then leads in its place, under
    /// this headline.
    pub fn caused_by(mut self, cause: Span) -> Self {
        self.lead.cause = Some(cause);
        self
    }

    /// Marks the finding as a heuristic.
    pub fn confidence(self, confidence: Confidence) -> Self {
        Self { confidence, ..self }
    }

    pub fn into_finding(
        self,
        code: &'static Code,
        severity: Severity,
        span: Option<Span>,
    ) -> Finding {
        let Self { message, notes, confidence, misleads_google, lead } = self;
        let (repeats, fixes) = (0, Vec::new());
        Finding {
            code,
            severity,
            span,
            message,
            notes,
            confidence,
            repeats,
            misleads_google,
            lead,
            fixes,
        }
    }
}

impl<T: Into<String>> From<T> for Description {
    fn from(message: T) -> Self {
        Self::new(message)
    }
}

/// How many findings of one code and severity there are, kept or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    /// Their code.
    pub code: &'static Code,
    /// Their severity.
    pub severity: Severity,
    /// Their number.
    pub count: usize,
}
