//! A [`Comparison`] for a terminal, and as JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::json;
use super::style::{Palette, Tone, padded};
use super::text::{write_evidence, write_remark};
use crate::document::{Document, LineNumbers, Stamp, VERSION};
use crate::jobs::compare::{Cause, Comparison, Conclusion, Disagreement, Extent, Recovered};
use crate::policy::equivalence::with_origin;
use crate::policy::{Basis, Gap, Verdict};
use crate::{escape, words};

/// The characters shown of a URL. JSON has it whole.
const URL_WIDTH: usize = 200;

/// Writes what each parser recovered, the disagreements, and how far the search went.
pub fn write_text(
    out: &mut dyn Write,
    source: &str,
    document: &Document<'_>,
    comparison: &Comparison,
    palette: Palette,
) -> io::Result<()> {
    let (name, size) = (escape::text(source), words::size(document.body.len()));
    writeln!(out, "{} · {size}", palette.paint(Tone::Strong, name))?;
    super::labels::write_overrides(out, document, palette)?;
    writeln!(out, "\n{}", palette.paint(Tone::Strong, headline(comparison)))?;

    writeln!(out, "\n{}", palette.paint(Tone::Strong, "Recovered"))?;
    let mut numbers = document.line_numbers();
    for recovered in &comparison.recovered {
        let (name, models) = (padded(recovered.parser.name, 15), recovered.parser.models);
        let outcome = padded(outcome(recovered), 26);
        writeln!(out, "  {name}  {outcome}  {}", palette.paint(Tone::Faint, models))?;
    }

    for assumption in assumptions(comparison) {
        writeln!(out, "  {assumption}")?;
    }

    let (limitations, in_file): (Vec<_>, Vec<_>) =
        comparison.disagreements.iter().partition(|found| found.cause.is_known_limitation());
    for found in in_file {
        write_disagreement(out, document, found, &mut numbers, palette)?;
    }
    if !limitations.is_empty() {
        let aside = palette.paint(Tone::Faint, "how these parsers treat any such file");
        writeln!(out, "\n{}  {aside}", palette.paint(Tone::Strong, "Known limitations"))?;
    }
    for found in limitations {
        let example = format!("line {}: {}", numbers.at(found.span.start), question(found));
        writeln!(out, "  {}  {}", found.cause.summary(), palette.paint(Tone::Faint, example))?;
    }

    writeln!(out, "\n{}", extent_sentence(comparison.extent))?;
    if comparison.disagreements.iter().any(|found| found.agent == "Wget") {
        writeln!(
            out,
            "All the parsers can be asked as Wget. Unless the file names it, it stands for any crawler."
        )?;
    }
    if let Some(first) = comparison.disagreements.first() {
        let hint = if first.cause.is_in_response() {
            "; for a cause in the response, drop --raw"
        } else {
            ""
        };
        writeln!(
            out,
            "To reproduce one: robotscope check INPUT AGENT URL --raw --parser NAME{hint}"
        )?;
    }
    let stamp = format!("robotscope {VERSION} · {}", document.stamp());
    writeln!(out, "{}", palette.paint(Tone::Faint, stamp))
}

/// A sentence for each assumption that is made about some clients.
fn assumptions(comparison: &Comparison) -> impl Iterator<Item = String> {
    let names_with = |gap| {
        let affected = comparison.recovered.iter().filter(|it| it.gap == Some(gap));
        Some(words::list(affected.map(|it| it.parser.name))).filter(|names| !names.is_empty())
    };
    let negotiation = names_with(Gap::Negotiation).map(|names| {
        format!(
            "This assumes that the server sends no content coding to {names}, which a fetch of \
             the URL would show."
        )
    });
    let mislabelled = names_with(Gap::Mislabelled).map(|names| {
        format!(
            "The body cannot be decoded as labelled. This assumes that the label is ignored for \
             {names}, which is unconfirmed."
        )
    });
    negotiation.into_iter().chain(mislabelled)
}

/// The result in a sentence.
pub(super) fn headline(comparison: &Comparison) -> String {
    let causes = comparison.disagreements.iter().map(|found| found.cause);
    let limitations = causes.clone().filter(|cause| cause.is_known_limitation()).count();
    let place = if causes.clone().any(Cause::is_in_response) { "response" } else { "file" };
    let faults = causes.count() - limitations;
    let known = words::count(limitations, "known limitation");
    let in_file =
        format!("Real parsers disagree, for {} in this {place}", words::count(faults, "cause"));
    match (faults, comparison.conclusion(false)) {
        (_, Conclusion::Inconclusive) if comparison.extent.unknown_fetches > 0 => {
            "Inconclusive: some clients get the rules from a response that is not in the input."
                .to_owned()
        }
        (_, Conclusion::Inconclusive) => {
            "Inconclusive: the search stopped early, before it found a disagreement.".to_owned()
        }
        (_, Conclusion::NoneFound) if limitations == 0 => {
            "No disagreement between real parsers was found.".to_owned()
        }
        (_, Conclusion::NoneFound) => {
            "No disagreement was found, except on /robots.txt itself.".to_owned()
        }
        (0, _) if comparison.extent.is_bounded() => format!(
            "Real parsers disagree through {known}. The search for other causes stopped early."
        ),
        (0, _) => format!("Real parsers disagree, but only through {known}."),
        _ if limitations == 0 => format!("{in_file}."),
        _ => format!("{in_file} and {known}."),
    }
}

/// How far the search went, in a sentence or two.
pub(super) fn extent_sentence(extent: Extent) -> String {
    let (agents, urls) = (words::count(extent.agents, "agent"), words::count(extent.urls, "URL"));
    let tried =
        format!("Tried {agents} and {urls}, made from each rule and from pairs that overlap.");
    if !extent.is_bounded() {
        return tried;
    }
    let cut_short = [
        (extent.unfinished_agents > 0)
            .then(|| format!("{} unfinished", words::count(extent.unfinished_agents, "agent"))),
        (extent.unsearched_bytes > 0)
            .then(|| format!("{} of the file unsearched", words::size(extent.unsearched_bytes))),
        (extent.unknown_fetches > 0).then(|| {
            format!("the fetch of {} unknown", words::count(extent.unknown_fetches, "client"))
        }),
    ];
    let cut_short = words::list(cut_short.into_iter().flatten());
    format!(
        "{tried}\nThe search stopped early, with {cut_short}, so it may have missed a disagreement."
    )
}

/// What a parser ends up with.
pub(super) fn outcome(recovered: &Recovered) -> String {
    let Recovered { groups, rules, exception, .. } = *recovered;
    let mark = if recovered.is_assumed() { " (assumed)" } else { "" };
    fetch_outcome(recovered).unwrap_or_else(|| match exception {
        Some(exception) => format!("raises {}", exception.name),
        None => format!("{}, {}{mark}", words::count(groups, "group"), words::count(rules, "rule")),
    })
}

/// How the fetch ends, if not with bytes for the parser.
fn fetch_outcome(recovered: &Recovered) -> Option<String> {
    if recovered.gap == Some(Gap::Elsewhere) {
        return Some("unknown: not in the input".to_owned());
    }
    let decision = recovered.blanket?;
    Some(match decision.basis {
        Basis::Status(status) => format!("status {status}: {}s all", decision.verdict.name()),
        _ => format!("gives up: {}s all", decision.verdict.name()),
    })
}

fn write_disagreement(
    out: &mut dyn Write,
    document: &Document<'_>,
    found: &Disagreement,
    numbers: &mut LineNumbers<'_>,
    palette: Palette,
) -> io::Result<()> {
    let Disagreement { cause, span, places, .. } = *found;
    let place = match places {
        _ if cause.is_in_response() => "in the response".to_owned(),
        1 => format!("bytes {span}"),
        _ => format!("bytes {span}, and {}", words::count(places - 1, "more place")),
    };
    writeln!(
        out,
        "\n{}: {}  {}",
        palette.paint(Tone::Caution, format!("differs[{}]", cause.name())),
        palette.paint(Tone::Strong, cause.summary()),
        palette.paint(Tone::Faint, place),
    )?;
    if !cause.is_in_response() {
        write_evidence(out, document, span, Tone::Caution, numbers, palette)?;
    }
    write_remark(out, cause.explanation(), palette)?;
    writeln!(out, "  {}", palette.paint(Tone::Strong, question(found)))?;
    for (verdict, parsers) in parsers_by_verdict(found) {
        let label = palette.paint(verdict.into(), padded(verdict.name(), 8));
        writeln!(out, "    {label}  {parsers}")?;
    }
    Ok(())
}

/// Each verdict that was given, with the names of the parsers that gave it.
pub(super) fn parsers_by_verdict(found: &Disagreement) -> impl Iterator<Item = (Verdict, String)> {
    [Verdict::Allow, Verdict::Disallow, Verdict::Error].into_iter().filter_map(|verdict| {
        let names: Vec<_> = found.parsers_that_say(verdict).map(|parser| parser.name).collect();
        (!names.is_empty()).then(|| (verdict, names.join(", ")))
    })
}

/// Who asks for what, as `check --raw` takes them.
pub(super) fn question(found: &Disagreement) -> String {
    let url = if found.url.starts_with("//") { &with_origin(&found.url) } else { &found.url };
    format!("{} asks for {}", escape::text(&found.agent), escape::excerpt(url, URL_WIDTH))
}

/// Writes the comparison as one line.
pub fn write_json(
    out: &mut dyn Write,
    source: &str,
    document: &Document<'_>,
    comparison: &Comparison,
    conclusion: Conclusion,
) -> io::Result<()> {
    let Extent { agents, unfinished_agents, urls, unsearched_bytes, unknown_fetches } =
        comparison.extent;
    let bounded = comparison.extent.is_bounded();
    let line = ComparisonJson {
        version: VERSION,
        source,
        stamp: document.stamp(),
        inconclusive: conclusion == Conclusion::Inconclusive,
        parsers: comparison.recovered.iter().map(RecoveredJson::from).collect(),
        disagreements: comparison.disagreements.iter().map(DisagreementJson::from).collect(),
        search: SearchJson {
            agents,
            urls,
            bounded,
            unfinished_agents,
            unsearched_bytes,
            unknown_fetches,
        },
    };
    json::write_line(out, &line)
}

#[derive(Serialize)]
struct ComparisonJson<'a> {
    version: &'static str,
    source: &'a str,
    #[serde(flatten)]
    stamp: Stamp,
    inconclusive: bool,
    parsers: Vec<RecoveredJson>,
    disagreements: Vec<DisagreementJson<'a>>,
    search: SearchJson,
}

#[derive(Serialize)]
struct RecoveredJson {
    parser: &'static str,
    models: &'static str,
    groups: usize,
    rules: usize,
    raises: Option<&'static str>,
    fetch: Option<String>,
    assumed: bool,
}

#[derive(Serialize)]
struct DisagreementJson<'a> {
    agent: &'a str,
    url: &'a str,
    verdicts: BTreeMap<&'static str, &'static str>,
    cause: &'static str,
    message: &'static str,
    standing_gap: bool,
    start: usize,
    end: usize,
    places: usize,
}

#[derive(Serialize)]
struct SearchJson {
    agents: usize,
    urls: usize,
    bounded: bool,
    unfinished_agents: usize,
    unsearched_bytes: usize,
    unknown_fetches: usize,
}

impl From<&Recovered> for RecoveredJson {
    fn from(recovered: &Recovered) -> Self {
        let Recovered { parser, groups, rules, exception, .. } = *recovered;
        let raises = exception.map(|exception| exception.name);
        Self {
            parser: parser.name,
            models: parser.models,
            groups,
            rules,
            raises,
            fetch: fetch_outcome(recovered),
            assumed: recovered.is_assumed(),
        }
    }
}

impl<'a> From<&'a Disagreement> for DisagreementJson<'a> {
    fn from(found: &'a Disagreement) -> Self {
        Self {
            agent: &found.agent,
            url: &found.url,
            verdicts: found.verdicts.iter().map(|(by, said)| (by.name, said.name())).collect(),
            cause: found.cause.name(),
            message: found.cause.summary(),
            standing_gap: found.cause.is_known_limitation(),
            start: found.span.start,
            end: found.span.end,
            places: found.places,
        }
    }
}
