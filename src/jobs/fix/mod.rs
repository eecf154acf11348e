//! Repairing a file: apply the fixes of its findings, repeat until none is left, and prove what
//! that did to the verdicts.
//!
//! ```
//! use robotscope::jobs::fix::{Options, fix};
//!
//! let repair = fix(b"\xef\xbb\xbfUseragent: *\nDissalow /m\xc3\xbcsli\n", None, &Options::default())?;
//! assert_eq!(repair.text, "User-agent: *\nDisallow: /m%C3%BCsli\n");
//! # Ok::<(), robotscope::jobs::fix::Refusal>(())
//! ```

mod decode;
mod draft;
mod drop_lines;
mod proof;
mod refusal;
mod rounds;
mod selection;
mod size_limit;
mod stage;

use std::collections::BTreeSet;

pub use proof::ParserEffect;
pub use refusal::Refusal;

use self::draft::Draft;
use self::rounds::Rounds;
use self::size_limit::SizeLimit;
use super::suggest::{Effect, Suggester};
use crate::Report;
use crate::checks::{Code, Finding, Severity};
use crate::document::Secrets;
use crate::edit::Applicability;
use crate::http::Response;
use crate::limits::{DEFAULT_MAX_SIZE, Limits};
use crate::parser::SIZE_LIMIT;

/// How many findings of one code a round deals with.
const FINDINGS_PER_ROUND: usize = 2000;

/// For how many of the remaining findings a fix is suggested.
const MAX_SUGGESTIONS: usize = 100;

/// What the user asks for beyond the safe fixes. Lines are those of the input, once it is decoded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Which other fixes to apply.
    pub revive: Revive,
    /// The lines to leave out.
    pub drop_lines: BTreeSet<usize>,
    /// How many bytes may be decompressed, if not the default.
    pub max_size: Option<usize>,
}

/// Which fixes to apply although they change verdicts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Revive {
    /// None: a directive that Google does not read may be an intruder's.
    #[default]
    Nothing,
    /// The first fix of each finding on these lines, even if it is a choice.
    Lines(BTreeSet<usize>),
    /// Every fix that does what the author evidently wrote.
    All,
    /// Both: those of [`All`](Self::All), and those of [`Lines`](Self::Lines) for these lines.
    AllAndLines(BTreeSet<usize>),
}

/// A repaired file, and the account of it.
#[derive(Clone, Debug)]
pub struct Repair {
    /// The file.
    pub text: String,
    /// What the input was decoded from, outermost first: `gzip`, `UTF-16LE`, `RTF`.
    pub decoded_from: Vec<&'static str>,
    /// What was done to it, by line.
    pub applied: Vec<Applied>,
    /// The verdicts that are not those of the input, for each parser that has any.
    pub effects: Vec<ParserEffect>,
    /// Whether Google's parser gives every URL the same verdict as for the decoded input.
    pub keeps_verdicts: bool,
    /// The errors and warnings that are left, and what keeps the file from conforming.
    pub remaining: Vec<Remaining>,
    /// How many of its findings are errors.
    pub errors: usize,
    /// How many `Allow` and `Disallow` lines with a path are live in it.
    pub rules: usize,
    /// Whether it conforms to RFC 9309.
    pub conforms: bool,
    /// What must be masked in an account of it.
    pub(crate) secrets: Secrets,
}

/// A change that was made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Applied {
    /// The line of the input at which it starts.
    pub line: usize,
    /// The code of the finding that it fixed; `None` if the user asked for it.
    pub code: Option<&'static Code>,
    /// What was done. Evidence in it is escaped.
    pub title: String,
    /// The consent that it took.
    pub applicability: Applicability,
}

/// A finding that the repair has not dealt with.
#[derive(Clone, Debug)]
pub struct Remaining {
    /// The finding. Its span is of no use, since the file has changed.
    pub finding: Finding,
    /// The line of the input that it comes from.
    pub line: Option<usize>,
    /// The title, applicability and effect of its first fix.
    pub suggestion: Option<(String, Applicability, Effect)>,
}

impl Remaining {
    fn needs_attention(&self) -> bool {
        const INJECTED: [&str; 4] = ["secret", "spam", "defacement", "covert-data"];
        match self.finding.severity {
            Severity::Error => true,
            Severity::Warning => {
                !self.finding.fixes.is_empty() || INJECTED.contains(&self.finding.code.name)
            }
            Severity::Note => false,
        }
    }
}

impl Repair {
    /// Whether errors or injected text remain, or a warning has a fix that awaits the owner's decision.
    pub fn needs_attention(&self) -> bool {
        self.errors > 0 || self.remaining.iter().any(Remaining::needs_attention)
    }
}

/// Repairs a body. The response says whether that is a whole robots.txt, and in which charset.
pub fn fix(body: &[u8], response: Option<&Response>, options: &Options) -> Result<Repair, Refusal> {
    refusal::check_response(body, response)?;
    let max_size = options.max_size.unwrap_or(DEFAULT_MAX_SIZE);
    let limits = Limits { max_size, findings_per_code: FINDINGS_PER_ROUND, groups_repeats: false };
    let (source, decoded_from) = decode::unwrap(body, response, limits);
    refusal::check_lines_exist(&source, &options.drop_lines)?;

    let mut draft = Draft::new(&source);
    let mut size_limit = SizeLimit::of(&source);
    let mut rounds = Rounds::new(response, limits, &options.revive, source.len());
    if !options.drop_lines.is_empty() || source.len() > SIZE_LIMIT {
        // An edit inside an embedded file would break its structure, so those go first.
        rounds.remove_binary(&mut draft)?;
        drop_lines::apply(&mut draft, &options.drop_lines);
        size_limit.withhold_unread(&mut draft);
    }
    rounds.run(&mut draft)?;
    if size_limit.make_room(&mut draft) {
        rounds.run(&mut draft)?;
    }
    size_limit.finish(&mut draft)?;
    rounds.check_named_lines(&draft)?;

    let result = Report::new(draft.text(), None, limits);
    let mut remaining = remaining(&result, &draft);
    let secrets = std::mem::take(&mut rounds.secrets);
    remaining.extend(rounds.vanished(&draft, &remaining));
    let (errors, conforms) = (result.count(Severity::Error), result.conforms());
    let rules = result.document.policy.written_rules().count();
    refusal::check_rules(&source, &result, limits)?;
    drop(result);

    let (text, applied) = draft.finish()?;
    let keeps_verdicts = proof::prove(&source, text.as_bytes(), &applied)?;
    let effects = proof::effects(body, text.as_bytes());
    Ok(Repair {
        text,
        decoded_from,
        applied,
        effects,
        keeps_verdicts,
        remaining,
        errors,
        rules,
        conforms,
        secrets,
    })
}

fn remaining(result: &Report<'_>, draft: &Draft<'_>) -> Vec<Remaining> {
    let breaks_grammar = |finding: &Finding| {
        finding
            .span
            .zip(result.document.first_grammar_error)
            .is_some_and(|(span, line)| span.overlaps(line.span))
    };
    let left =
        result.findings.iter().filter(|it| it.severity > Severity::Note || breaks_grammar(it));
    let (mut suggester, mut origins) = (Suggester::new(result), draft.origins());
    let describe = |(index, finding): (usize, &Finding)| {
        let first_fix = (index < MAX_SUGGESTIONS)
            .then(|| suggester.fixes(finding).into_iter().next())
            .flatten();
        Remaining {
            finding: finding.clone(),
            line: finding.span.map(|span| *origins.lines(span).start()),
            suggestion: first_fix.map(|fix| (fix.title.to_owned(), fix.applicability, fix.effect)),
        }
    };
    left.enumerate().map(describe).collect()
}
