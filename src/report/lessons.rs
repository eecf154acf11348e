//! The lessons, for a terminal and as Markdown.

use std::io::{self, Write};

use super::style::{Palette, Tone, padded, wrapped};
use crate::lessons::{Experiment, INTRODUCTION, LESSONS, Lesson, Outcome, Question, Sample};
use crate::{escape, words};

/// Writes a line for each lesson.
pub fn write_list(out: &mut dyn Write, palette: Palette) -> io::Result<()> {
    writeln!(out, "{}", palette.paint(Tone::Strong, "Lessons: claims, put to the test"))?;
    LESSONS
        .iter()
        .try_for_each(|lesson| writeln!(out, "  {}  {}", padded(lesson.name, 22), lesson.claim))
}

/// Runs one lesson, and writes it.
pub fn write_lesson(out: &mut dyn Write, lesson: &Lesson, palette: Palette) -> io::Result<()> {
    writeln!(out, "{}\n", palette.paint(Tone::Strong, format!("Claim: {}.", lesson.claim)))?;
    for (label, text) in sides(lesson) {
        writeln!(out, "  {}{}", padded(label, 11), wrapped(text, 80).join(&padded("\n", 14)))?;
    }
    for (label, source) in ["Sources"].into_iter().chain(std::iter::repeat("")).zip(lesson.sources)
    {
        writeln!(out, "  {}{source}", padded(label, 11))?;
    }
    for experiment in lesson.experiments {
        let outcome = experiment.run();
        let file = palette.paint(Tone::Faint, experiment.sample.name);
        writeln!(out, "\n{}  {file}", palette.paint(Tone::Strong, experiment.caption))?;
        for (index, sample) in samples(experiment).into_iter().enumerate() {
            if index > 0 {
                writeln!(out, "  {}", palette.paint(Tone::Faint, sample.name))?;
            }
            for line in preview(&sample.bytes()).unwrap_or_default() {
                writeln!(out, "  {} {line}", palette.paint(Tone::Faint, "│"))?;
            }
        }
        for (label, text) in facts(&outcome) {
            writeln!(out, "  {}{text}", padded(label, 11))?;
        }
        writeln!(out, "  {}", outcome.question)?;
        let width = outcome.observations.iter().map(|row| row.who.len()).max().unwrap_or(0);
        for row in &outcome.observations {
            let answer =
                palette.paint(row.verdict.map_or(Tone::Plain, Tone::from), padded(row.outcome, 8));
            writeln!(
                out,
                "    {answer}  {}  {}",
                padded(&row.who, width),
                palette.paint(Tone::Faint, &row.reason)
            )?;
        }
        writeln!(
            out,
            "  {}",
            palette.paint(Tone::Faint, format!("$ robotscope {}", outcome.command.join(" ")))
        )?;
    }
    writeln!(
        out,
        "\n`robotscope explain --export DIR` writes the samples, to try these commands on."
    )
}

/// Runs every lesson, and writes them as one page.
pub fn write_markdown(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# Lessons\n\n{INTRODUCTION}\n\n{ABOUT}")?;
    for lesson in LESSONS {
        writeln!(out, "\n## {}: {}\n", lesson.name, lesson.claim)?;
        for (label, text) in sides(lesson) {
            writeln!(out, "- **{label}:** {text}")?;
        }
        if !lesson.sources.is_empty() {
            writeln!(out, "- **Sources:** <{}>", lesson.sources.join(">, <"))?;
        }
        for experiment in lesson.experiments {
            let outcome = experiment.run();
            writeln!(out, "\n### {} (`{}`)\n", experiment.caption, experiment.sample.name)?;
            for (index, sample) in samples(experiment).into_iter().enumerate() {
                if index > 0 {
                    writeln!(out, "`{}`:\n", sample.name)?;
                }
                if let Some(lines) = preview(&sample.bytes()) {
                    writeln!(out, "```text\n{}\n```\n", lines.join("\n"))?;
                }
            }
            for (label, text) in facts(&outcome) {
                writeln!(out, "- {label}: {}", escape::markdown(&text))?;
            }
            writeln!(out, "\n| {} | Who | Why |\n|---|---|---|", outcome.question)?;
            for row in &outcome.observations {
                writeln!(
                    out,
                    "| {} | {} | {} |",
                    row.outcome,
                    row.who,
                    escape::markdown(&row.reason)
                )?;
            }
            writeln!(out, "\n`robotscope {}`", outcome.command.join(" "))?;
        }
    }
    Ok(())
}

const ABOUT: &str = "Every result below was computed by robotscope from the sample's bytes. \
    `robotscope explain NAME` runs one lesson, and `robotscope explain --export DIR` writes this \
    page with its samples; the commands are meant for that folder. Change `--parser` to ask \
    another parser, or use `trace` to watch it work. \
    `robotscope embed sound.wav RULES -o FILE` builds a polyglot of your own, and `--no-guards` \
    and `--after-audio` build the ones that fail.";

/// The written part of a lesson, each paragraph with its label.
pub fn sides(lesson: &Lesson) -> [(&'static str, &'static str); 3] {
    [("Right", lesson.right), ("Wrong", lesson.wrong), ("RFC 9309", lesson.clause)]
}

/// What the analysis says of the sample, each fact with its label.
pub fn facts(outcome: &Outcome) -> Vec<(&'static str, String)> {
    let (summary, share) = (&outcome.summary, words::percent(outcome.directive_share));
    let mut facts = vec![
        ("The file", format!("{} Live groups and rules are {share} of it.", summary.description)),
        ("RFC 9309", summary.rfc.clone()),
    ];
    facts.extend(summary.browser.clone().map(|browser| ("Browser", browser)));
    if !outcome.findings.is_empty() {
        let codes = outcome
            .findings
            .iter()
            .map(|(code, severity)| format!("{} ({})", code.name, severity.name()));
        facts.push(("Findings", codes.collect::<Vec<_>>().join(", ")));
    }
    facts
}

/// The files that an experiment reads, with its robots.txt first.
pub fn samples(experiment: &Experiment) -> Vec<&'static Sample> {
    match experiment.question {
        Question::Log { log, ranges, .. } => vec![experiment.sample, log, ranges],
        _ => vec![experiment.sample],
    }
}

/// The escaped lines of a sample that is short enough to show.
pub fn preview(bytes: &[u8]) -> Option<Vec<String>> {
    let lines = bytes.trim_ascii_end().split(|&byte| byte == b'\n');
    let lines =
        lines.map(|line| escape::text(line.strip_suffix(b"\r").unwrap_or(line)).to_string());
    (bytes.len() <= 400).then(|| lines.collect())
}
