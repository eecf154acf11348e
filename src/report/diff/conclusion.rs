//! The last lines of a difference.

use crate::checks::Severity;
use crate::jobs::diff::{Diff, ParserChanges, TextDelta, Verdicts};
use crate::report::style::Tone;
use crate::words;

const EQUIVALENT: &str =
    "Equivalent for Google's parser: every URL keeps its verdict for every agent (proved).";
const SAME_VERDICTS: &str = "For Google's parser, every URL keeps its verdict (proved).";
const BOUND: &str = "the search for changed verdicts hit its bound";

pub fn conclusion(diff: &Diff<'_>) -> (Tone, String) {
    if !diff.is_different() {
        return without_change_of_meaning(diff);
    }
    let shifts = diff.raw.shifts.iter().chain(&diff.crawlers.shifts);
    let sitemaps = diff.sitemaps.added.len() + diff.sitemaps.removed.len();
    let errors = diff.new_findings.iter().filter(|f| f.severity == Severity::Error).count();
    let verdicts = shifts.map(|shift| shift.changes.len()).sum();
    let counts =
        [(verdicts, "changed verdict"), (sitemaps, "sitemap change"), (errors, "new error")];
    let parts = counts.into_iter().filter(|&(n, _)| n > 0).map(|(n, noun)| words::count(n, noun));
    let caveat = match (diff.is_complete(), verdicts) {
        (false, _) => format!(" There may be more: {BOUND}."),
        (true, 0) => format!(" {SAME_VERDICTS}"),
        (true, _) => String::new(),
    };
    (Tone::Bad, format!("Different: {}.{caveat}", words::list(parts)))
}

fn without_change_of_meaning(diff: &Diff<'_>) -> (Tone, String) {
    if !diff.is_complete() {
        let bytes = if diff.is_identical { "" } else { " The bytes differ." };
        let doubt = format!("Not proved: no change was found for Google's parser, but {BOUND}.");
        return (Tone::Caution, doubt + bytes);
    }
    if let Some(tally) = tally(&diff.text, "line") {
        return (Tone::Caution, format!("The text changed: {tally}. {SAME_VERDICTS}"));
    }
    if let Some(tally) = tally(&diff.directives, "directive") {
        return (Tone::Caution, format!("The bytes differ: {tally}. {EQUIVALENT}"));
    }
    match (diff.is_identical, diff.records.is_empty()) {
        (true, _) => (Tone::Good, EQUIVALENT.to_owned()),
        (false, true) => (Tone::Good, format!("{EQUIVALENT} The bytes differ.")),
        (false, false) => {
            (Tone::Good, format!("{EQUIVALENT} The bytes differ: other records changed."))
        }
    }
}

/// `2 lines added and 1 line removed`, unless there are none.
fn tally(TextDelta { removed, added }: &TextDelta, noun: &str) -> Option<String> {
    let sides = [(added.count(), "added"), (removed.count(), "removed")];
    let sides = sides.into_iter().filter(|&(count, _)| count > 0);
    let parts = sides.map(|(count, verb)| format!("{} {verb}", words::count(count, noun)));
    Some(words::list(parts)).filter(|tally| !tally.is_empty())
}

/// Which of the other parsers change a verdict, and for which that is not known.
pub fn other_parser_conclusions(parsers: &[ParserChanges]) -> Vec<(Tone, String)> {
    let names = |wanted: fn(&Verdicts) -> bool| {
        let matching = parsers.iter().filter(|it| wanted(&it.verdicts));
        Some(words::list(matching.map(|it| it.parser.name))).filter(|names| !names.is_empty())
    };
    let sentences = [
        names(|verdicts| !verdicts.shifts.is_empty())
            .map(|names| (Tone::Caution, format!("Verdicts change for {names}."))),
        names(|verdicts| !verdicts.complete).map(|names| {
            (
                Tone::Caution,
                format!("The search stopped early for {names}, and may have missed changes."),
            )
        }),
        names(|verdicts| verdicts.equivalent() == Some(true))
            .map(|names| (Tone::Faint, format!("No change was found for {names}."))),
    ];
    sentences.into_iter().flatten().collect()
}
