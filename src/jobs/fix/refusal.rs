//! The inputs that cannot be repaired.

use std::collections::BTreeSet;

use crate::checks::Severity;
use crate::decode::Decoded;
use crate::document::Document;
use crate::http::Response;
use crate::limits::Limits;
use crate::parser::{GOOGLE, Key, grammar};
use crate::policy::Circumstances;
use crate::{Report, escape, words};

/// Why there is no repaired file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// Crawlers do not read the body.
    #[error(
        "the status is {0}, so the body is not a robots.txt; fix the server, or give the body as a file"
    )]
    NotServed(u16),
    /// The end of the body is missing.
    #[error("the body is cut short or damaged, so rules may be missing")]
    Incomplete,
    /// It is encoded, and the decoded text may not be the author's, for this reason.
    #[error("it is encoded, and {0}; --revive=1 takes the likeliest reading")]
    Doubtful(&'static str),
    /// It is a page or some other file.
    #[error("it holds no rules, and a repaired file would allow everything; write a new one")]
    NoRules,
    /// It is a page that only shows directives.
    #[error(
        "it is a page with no live rules, and a repaired file would allow everything; --revive takes the directives in it"
    )]
    OnlyDeadRules,
    /// A line that was to be dropped does not exist.
    #[error("there is no line {} to drop", words::number(*.0))]
    NoSuchLine(usize),
    /// A line that was to be revived has no finding with a fix.
    #[error("line {} has nothing to revive", words::number(*.0))]
    NothingToRevive(usize),
    /// The finding on a line that was to be revived is gone once the other fixes are made.
    #[error(
        "the fix for line {} no longer applies after the other fixes; leave it out of --revive, and check the result",
        words::number(*.0)
    )]
    NoLongerApplies(usize),
    /// This line cannot be made plain text without changing a verdict.
    #[error(
        "line {0} cannot be written as UTF-8 with the same verdicts; --drop-line {0} leaves it out"
    )]
    NotUtf8(usize),
    /// The repair would change the verdict on this URL.
    #[error("the repair would change the verdict on {}, so nothing was written", escape::quoted(.0))]
    WouldChange(String),
    /// The repair would push this line past the bytes that Google reads.
    #[error(
        "the repair would push line {0} past the 500 KiB that Google reads; shorten the file first"
    )]
    TooLong(usize),
    /// There are more faults than the rounds of fixes can deal with.
    #[error("it has too many faults to repair one by one; write a new one")]
    TooManyFaults,
    /// The proof hit its bound.
    #[error("the search for changed verdicts stopped early, so the repair is not proved")]
    NotProved,
}

pub(super) fn check_response(body: &[u8], response: Option<&Response>) -> Result<(), Refusal> {
    match Circumstances::of(body, response).status {
        Some(status) if !(200..300).contains(&status) => Err(Refusal::NotServed(status)),
        _ if response.is_some_and(Response::is_cut) => Err(Refusal::Incomplete),
        _ => Ok(()),
    }
}

pub(super) fn check_lines_exist(source: &[u8], lines: &BTreeSet<usize>) -> Result<(), Refusal> {
    let exists = |line: usize| {
        line.checked_sub(1).and_then(|index| GOOGLE.lines(source).nth(index)).is_some()
    };
    let missing = [lines.first(), lines.last()].into_iter().flatten().find(|&&line| !exists(line));
    missing.map_or(Ok(()), |&line| Err(Refusal::NoSuchLine(line)))
}

/// Refuses to pass off what is no robots.txt as a repaired one.
pub(super) fn check_rules(
    source: &[u8],
    result: &Report<'_>,
    limits: Limits,
) -> Result<(), Refusal> {
    if !result.document.policy.agents.is_empty() && !result.document.is_bare_page() {
        return Ok(());
    }
    let input = Document::new(source, None, limits);
    let mut wrappers = result.document.decoded.iter().flat_map(Decoded::wrappers);
    if let Some(doubt) = wrappers.find_map(|layer| layer.doubt) {
        return Err(Refusal::Doubtful(doubt));
    }
    if input.is_bare_page() {
        return Err(if input.is_page() { Refusal::NoRules } else { Refusal::OnlyDeadRules });
    }
    let has_other_content = !input.inventory.payloads.is_empty()
        || !input.encoding.binary.is_empty()
        || !result.document.syntax.stray_lines.is_empty()
        || (input.first_grammar_error.is_some()
            && GOOGLE.lines(source).any(|it| !grammar::admits(it.content.of(source))));
    let has_directives = !input.policy.agents.is_empty()
        || result.document.directives().any(|directive| directive.key != Key::Other)
        || result.findings.iter().any(|it| it.severity > Severity::Note && !it.fixes.is_empty());
    if has_other_content && !has_directives { Err(Refusal::NoRules) } else { Ok(()) }
}
