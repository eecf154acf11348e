//! The account of a repair, for a terminal.

use std::io::{self, Write};

use super::diff::{Lists, finding_line};
use super::labels::command_for;
use super::style::{Palette, Tone};
use super::text::Options;
use crate::edit::Applicability;
use crate::jobs::diff::{Change, Verdicts};
use crate::jobs::fix::{Applied, ParserEffect, Remaining, Repair};
use crate::parser::GOOGLE;
use crate::{escape, words};

/// How many changed verdicts are shown for an agent without `--all`. Each parser may have a list.
const EXAMPLES: usize = 3;

/// Writes what was done to the input called `source`, what that changes, and what is left to do.
pub fn write(
    out: &mut dyn Write,
    source: &str,
    repair: &Repair,
    options: Options,
) -> io::Result<()> {
    // A repair works on the real bytes, so its words are masked afterwards.
    let mut account = Vec::new();
    write_unmasked(&mut account, source, repair, options)?;
    repair.secrets.mask_words(&mut account);
    out.write_all(&account)
}

fn write_unmasked(
    out: &mut dyn Write,
    source: &str,
    repair: &Repair,
    options: Options,
) -> io::Result<()> {
    let palette = options.palette;
    let source = palette.paint(Tone::Strong, escape::text(source));
    match repair.decoded_from.as_slice() {
        [] if repair.applied.is_empty() => writeln!(out, "{source}: unchanged, byte for byte")?,
        [] => writeln!(out, "{source}: repaired; line numbers are those of the input")?,
        layers => {
            let layers = words::list(layers);
            writeln!(
                out,
                "{source}: decoded from {layers}; line numbers are those of the decoded text"
            )?;
        }
    }
    let mut lists = Lists { out, options };
    let (safe, other): (Vec<_>, Vec<_>) =
        repair.applied.iter().partition(|it| it.applicability == Applicability::Safe);
    for (heading, applied) in [("Safe fixes", safe), ("Other changes", other)] {
        let lines = applied_lines(&applied);
        lists.list(heading, lines.iter(), lines.len())?;
    }
    write_effects(&mut lists, &repair.effects)?;
    let remaining = repair.remaining.iter().map(|remaining| remaining_lines(remaining, palette));
    lists.list("Left for you to decide", remaining, repair.remaining.len())?;
    writeln!(out)?;
    conclusions(repair)
        .into_iter()
        .try_for_each(|(tone, text)| writeln!(out, "{}", palette.paint(tone, text)))
}

/// A line for each change, or for the same change to several lines in a row.
fn applied_lines(applied: &[&Applied]) -> Vec<String> {
    let describe = |run: &[&Applied]| {
        let (first, last) = (run[0], run[run.len() - 1]);
        let lines = if first.line == last.line {
            format!("line {}", first.line)
        } else {
            format!("lines {}-{}", first.line, last.line)
        };
        let code = first.code.map(|code| format!(" [{}]", code.name)).unwrap_or_default();
        format!("{lines}: {}{code}", escape::text(&first.title))
    };
    applied.chunk_by(|a, b| a.title == b.title && b.line <= a.line + 1).map(describe).collect()
}

fn remaining_lines(remaining: &Remaining, palette: Palette) -> String {
    let finding = finding_line(&remaining.finding, remaining.line, palette);
    let Some((title, applicability, effect)) = &remaining.suggestion else { return finding };
    // A safe fix that is left could not be made together with the others.
    let flag = command_for((*applicability).max(Applicability::Intended), remaining.line);
    format!("{finding}\n    {flag}: {}, which {effect}", escape::text(title))
}

/// Lists each set of changes once, under all the parsers that share it.
fn write_effects(lists: &mut Lists<'_>, effects: &[ParserEffect]) -> io::Result<()> {
    let are_alike = |a: &ParserEffect, b: &ParserEffect| match (&a.verdicts, &b.verdicts) {
        (Some(a), Some(b)) => a.complete == b.complete && rows(a).eq(rows(b)),
        (a, b) => a == b,
    };
    let mut rest: Vec<&ParserEffect> = effects.iter().collect();
    while let Some(&first) = rest.first() {
        let alike = rest.extract_if(.., |other| are_alike(first, other));
        let whose = words::list(alike.map(|e| e.parser.map_or("crawlers", |parser| parser.name)));
        let Some(verdicts) = &first.verdicts else {
            writeln!(lists.out, "\nThe file is too large to compare verdicts for {whose}.")?;
            continue;
        };
        lists.verdicts(&format!("Changed verdicts ({whose})"), verdicts, EXAMPLES)?;
        if !verdicts.complete {
            writeln!(lists.out, "\nMore may change for {whose}: the search hit its bound.")?;
        }
    }
    Ok(())
}

/// Each agent with each change. Wget can ask under no other name, so it stands for `*`.
fn rows(verdicts: &Verdicts) -> impl Iterator<Item = (&str, &Change)> {
    verdicts.each().map(|(agent, change)| (if agent == "Wget" { "*" } else { agent }, change))
}

fn lists_change_for_google(ParserEffect { parser, verdicts }: &ParserEffect) -> bool {
    *parser == Some(&GOOGLE) && verdicts.as_ref().is_some_and(|it| !it.shifts.is_empty())
}

/// The sentences that end the account: what was proved, what was not judged, and what to do next.
fn conclusions(repair: &Repair) -> Vec<(Tone, String)> {
    let against = if repair.decoded_from.is_empty() { "the input" } else { "the decoded text" };
    let verdicts = if repair.keeps_verdicts {
        (
            Tone::Good,
            format!("Proved: Google's parser gives every URL the same verdict as for {against}."),
        )
    } else if repair.effects.iter().any(lists_change_for_google) {
        (Tone::Caution, "Google's verdicts change as listed above.".to_owned())
    } else {
        let text = format!("Not proved: Google's verdicts may differ from those for {against}.");
        (Tone::Caution, text)
    };
    let conformance = if repair.conforms { "conforms" } else { "does not conform" };
    let mut sentences =
        vec![verdicts, (Tone::Plain, format!("The result {conformance} to RFC 9309."))];
    if repair.rules > 0 {
        let rules = words::number(repair.rules);
        let text = format!(
            "Live rules ({rules}) were kept as found, whoever wrote them: read them before you publish. --drop-line N removes one."
        );
        sentences.push((Tone::Plain, text));
    }
    if repair.remaining.iter().any(|it| it.suggestion.is_some()) {
        let text = "A line that crawlers do not read may be an intruder's: look at it before you revive it.";
        sentences.push((Tone::Caution, text.to_owned()));
    }
    if repair.errors > 0 {
        sentences.push((
            Tone::Bad,
            format!("The result still has {}.", words::count(repair.errors, "error")),
        ));
    }
    sentences
}
