//! A plain, conforming file with the same verdicts for Google's parser, proved before it is given.
//!
//! `marks` takes from the analysis what must go, `mend` decides what each line becomes, and `write`
//! puts the lines together so that every group stays as it was.
//!
//! ```
//! use robotscope::jobs::fix::{Options, fix};
//!
//! let repair = fix(b"\xef\xbb\xbfUseragent: *\nDissalow /m\xc3\xbcsli\n", None, &Options::default())?;
//! assert_eq!(repair.text, "User-agent: *\nDisallow: /m%C3%BCsli\n");
//! # Ok::<(), robotscope::jobs::fix::Refusal>(())
//! ```

mod decode;
mod edits;
mod marks;
mod mend;
mod output;
mod plan;
mod proof;
mod rtf;
mod text;
mod write;

use std::collections::BTreeSet;

pub use edits::{Action, Edit, Edits};
pub use proof::Effect;

use self::output::Output;
use self::write::Draft;
use super::diff::LIMITS;
use crate::checks::{Finding, Severity};
use crate::encoding::text::is_break;
use crate::http::Response;
use crate::limits::Limits;
use crate::parser::{GOOGLE, Key, grammar};
use crate::policy::{Circumstances, Policy};
use crate::reading::Reading;
use crate::{Report, escape, words};

/// How often the result is scanned and mended again. Removing one thing can uncover another.
const MAX_ROUNDS: usize = 6;

/// The codes that say why a result does not conform, even where they are only notes.
const OFF_GRAMMAR: [&str; 2] = ["invalid-agent", "invalid-path"];

/// How many lines besides comments and empty ones a file may have if they average under 8 bytes.
const MAX_SHORT_LINES: usize = 500_000;

/// What the user asks for beyond the repair. Lines are those of the input, once it is decoded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The dead directives to bring to life.
    pub revive: Revive,
    /// The lines to leave out.
    pub drop_lines: BTreeSet<usize>,
    /// How many bytes may be decompressed, if not the default.
    pub max_size: Option<usize>,
}

/// Which dead directives to bring to life. The others become comments.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Revive {
    /// None: they may be an intruder's.
    #[default]
    Nothing,
    /// Those on these lines.
    Lines(BTreeSet<usize>),
    /// All of them.
    All,
}

/// A repaired file, and the account of it.
#[derive(Clone, Debug)]
pub struct Repair {
    /// The file.
    pub text: String,
    /// What the input was decoded from, outermost first: `gzip`, `UTF-16LE`, `RTF`.
    pub decoded_from: Vec<&'static str>,
    /// All that was done to it.
    pub edits: Edits,
    /// The verdicts that are not those of the input, for each parser that has any.
    pub effects: Vec<Effect>,
    /// The errors and warnings that the result still has, and what keeps it from conforming.
    pub remaining: Vec<Remaining>,
    /// How many of its findings are errors.
    pub errors: usize,
    /// How many `Allow` and `Disallow` lines with a path are live in it.
    pub rules: usize,
    /// Whether it conforms to RFC 9309.
    pub conforms: bool,
}

/// A finding in the result.
#[derive(Clone, Debug)]
pub struct Remaining {
    /// The finding. Its span counts bytes of the result.
    pub finding: Finding,
    /// The line of the input that it comes from.
    pub line: Option<usize>,
}

impl Repair {
    /// Whether errors remain, or dead directives await a decision.
    pub fn needs_attention(&self) -> bool {
        self.errors > 0 || self.edits.count(Action::Withheld) > 0
    }
}

/// Why there is no repaired file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// Crawlers do not read the body.
    #[error(
        "the server answered {0}, so the body is no robots.txt; mend the server, or give the body as a file"
    )]
    NotServed(u16),
    /// The end of the body is missing.
    #[error("the body is cut short, damaged or over the size limit, so rules may be missing")]
    Incomplete,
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
    /// A line that was to be revived has no dead directive.
    #[error("line {} has no dead directive to revive", words::number(*.0))]
    NothingToRevive(usize),
    /// The proof found a URL whose verdict would change.
    #[error("it cannot be written as UTF-8 within Google's limits: the verdict on {} would change; --drop-line {line} leaves that rule out", escape::quoted(.url))]
    WouldChange {
        /// That URL.
        url: String,
        /// The line that decides it.
        line: usize,
    },
    /// Each line would become a longer comment, and all of them would not fit the memory limit.
    #[error("it has {} lines of a few bytes each, too many to repair; write a new one", words::number(*.0))]
    TooDense(usize),
    /// The proof hit its bound.
    #[error("the search for changed verdicts hit its bound, so the repair is not proved")]
    NotProved,
}

/// Repairs a body. The response says whether that is a whole robots.txt, and in which charset.
pub fn fix(body: &[u8], response: Option<&Response>, options: &Options) -> Result<Repair, Refusal> {
    response.map_or(Ok(()), |response| check_response(body, response))?;
    let limits = Limits { max_size: options.max_size.unwrap_or(LIMITS.max_size), ..LIMITS };
    let (source, decoded_from) = decode::unwrap(body, limits)?;
    check_density(&source)?;
    let report = Report::new(&source, response.filter(|_| decoded_from.is_empty()), limits);

    let cautious = Options { revive: Revive::Nothing, ..options.clone() };
    let mut repair = settle(&report, &cautious);
    check_lines(&source, &repair.edits, options)?;
    proof::prove(&report.reading, &options.drop_lines, &repair.text)?;
    if options.revive != Revive::Nothing {
        repair = settle(&report, options);
    }
    check_rules(&report.reading, &repair)?;
    let effects = proof::effects(body, repair.text.as_bytes());
    Ok(Repair { decoded_from, effects, ..repair })
}

/// Mends the file until mending changes nothing, so that a second `fix` finds nothing to do.
fn settle(report: &Report<'_>, options: &Options) -> Repair {
    let Draft { mut output, mut edits } = write::draft(report, options, &|line| line);
    let revive = if options.revive == Revive::All { Revive::All } else { Revive::Nothing };
    let (options, mut rounds) = (Options { revive, ..Options::default() }, 1..MAX_ROUNDS);
    loop {
        let result = Report::new(output.text.as_bytes(), None, report.reading.limits);
        let goes_on = rounds.next().is_some() && result.reading.body != report.reading.body;
        let next = goes_on.then(|| write::draft(&result, &options, &|line| output.origin(line)));
        let Some(next) = next.filter(|next| next.output.text != output.text) else {
            return Repair {
                remaining: remaining(&result, &output),
                errors: result.count(Severity::Error),
                rules: result.reading.policy.rules.iter().filter(|rule| !rule.implied).count(),
                conforms: result.conforms(),
                text: output.text,
                edits,
                decoded_from: Vec::new(),
                effects: Vec::new(),
            };
        };
        output = next.output;
        edits.absorb(next.edits);
    }
}

fn remaining(result: &Report<'_>, output: &Output) -> Vec<Remaining> {
    let mut numbers = result.reading.line_numbers();
    let is_left = |f: &&Finding| f.severity > Severity::Note || OFF_GRAMMAR.contains(&f.code.name);
    let remaining = result.findings.iter().filter(is_left).map(|finding| {
        let line = finding.span.map(|span| output.origin(numbers.at(span.start)));
        Remaining { finding: finding.clone(), line }
    });
    remaining.collect()
}

fn check_density(source: &[u8]) -> Result<(), Refusal> {
    let grows = |&[before, first]: &[u8; 2]| is_break(before) & !is_break(first) & (first != b'#');
    let lines = 1 + source.array_windows().filter(|pair| grows(pair)).count();
    let is_dense = lines > MAX_SHORT_LINES && source.len() < lines * 8;
    if is_dense { Err(Refusal::TooDense(lines)) } else { Ok(()) }
}

fn check_response(body: &[u8], response: &Response) -> Result<(), Refusal> {
    match Circumstances::of(body, Some(response)).status {
        Some(status) if !(200..300).contains(&status) => Err(Refusal::NotServed(status)),
        _ if response.is_cut() => Err(Refusal::Incomplete),
        _ => Ok(()),
    }
}

fn check_lines(source: &[u8], cautious: &Edits, options: &Options) -> Result<(), Refusal> {
    let exists =
        |line: usize| line.checked_sub(1).and_then(|n| GOOGLE.lines(source).nth(n)).is_some();
    let ends = [options.drop_lines.first(), options.drop_lines.last()];
    if let Some(&line) = ends.into_iter().flatten().find(|&&line| !exists(line)) {
        return Err(Refusal::NoSuchLine(line));
    }
    let Revive::Lines(lines) = &options.revive else { return Ok(()) };
    let idle = lines.iter().find(|&&line| !cautious.withholds(line));
    idle.map_or(Ok(()), |&line| Err(Refusal::NothingToRevive(line)))
}

/// Refuses to turn what is no robots.txt into an empty one.
fn check_rules(reading: &Reading<'_>, repair: &Repair) -> Result<(), Refusal> {
    let has_agents = |policy: &Policy<'_>| !policy.agents.is_empty();
    if has_agents(&reading.policy) || has_agents(&Policy::parse(&GOOGLE, repair.text.as_bytes())) {
        return Ok(());
    }
    if reading.is_bare_page() {
        let has_agent = reading.lost_directives().any(|directive| directive.key == Key::UserAgent);
        return Err(if has_agent { Refusal::OnlyDeadRules } else { Refusal::NoRules });
    }
    let is_other = !reading.inventory.payloads.is_empty()
        || !reading.survey.binary.is_empty()
        || (reading.breach.is_some()
            && GOOGLE.lines(reading.body).any(|it| !grammar::admits(it.content.of(reading.body))));
    let has_dead = repair.edits.count(Action::Withheld) > 0;
    if is_other && !has_dead && reading.sitemap_lines().next().is_none() {
        Err(Refusal::NoRules)
    } else {
        Ok(())
    }
}
