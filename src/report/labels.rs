//! Words for the parts of a report, shared by the renderers.

use std::io::{self, Write};

use super::style::{Palette, Tone};
use crate::analysis::Report;
use crate::document::{Document, Region, RegionKind};
use crate::edit::Applicability;
use crate::encoding::entropy;
use crate::limits::Truncation;
use crate::parser::SIZE_LIMIT;
use crate::policy::crawlers::Purpose;
use crate::span::Span;
use crate::view::{FindingView, FixView, NextStep, RulesView};
use crate::{escape, words};

/// What a region is (`wav JUNK`), and what it holds (`lines 3-5: 3 rules`). Both are escaped.
pub fn region_label(document: &Document<'_>, region: &Region) -> (String, String) {
    let span = region.span;
    let (mut kind, mut details) = (region.kind.name().replace('-', " "), Vec::new());
    match region.kind {
        RegionKind::Payload => {
            let mut holders = document.inventory.holders(span.start);
            if let Some((payload, chunk)) = holders.next() {
                kind = format!("{} {}", payload.format.name, escape::text(chunk.path.trim_end()));
                details.push(escape::text(&chunk.detail).to_string());
                let inner = payload.children.iter().find(|child| span.covers(child.span));
                details.extend(
                    inner.map(|child| {
                        format!("holds {} {}", child.format.article, child.format.noun)
                    }),
                );
            }
        }
        RegionKind::Wide => {
            let wide = document.encoding.wide.iter().find(|wide| wide.span == span);
            details.extend(wide.map(|wide| wide.encoding.name().to_owned()));
        }
        RegionKind::Binary => {
            let sample = Span::at(span.start, span.len().min(1 << 20));
            details.push(format!("{:.1} bits per byte", entropy(sample.of(document.body))));
        }
        RegionKind::Text | RegionKind::Markup => {
            details.push(escape::excerpt(span.of(document.body).trim_ascii(), 40).to_string());
        }
        _ => {}
    }
    details.extend(rules_within(document, span));
    details.retain(|detail| !detail.is_empty());
    (kind, details.join("; "))
}

fn rules_within(document: &Document<'_>, span: Span) -> Option<String> {
    let mut rules = RulesView::new(document).live_in(span);
    let count = words::count(rules.clone().count(), "live rule");
    let first = rules.next()?;
    Some(format!("{}: {count}", words::lines(first.line, rules.next_back().unwrap_or(first).line)))
}

/// Writes a line that names what the user set, if they set anything.
pub fn write_overrides(
    out: &mut dyn Write,
    document: &Document<'_>,
    palette: Palette,
) -> io::Result<()> {
    let sentence = document.overrides().sentence();
    sentence.map_or(Ok(()), |sentence| writeln!(out, "{}", palette.paint(Tone::Caution, sentence)))
}

/// A path such as `wav/JUNK`, as it is shown.
pub fn breadcrumbs(path: &str) -> String {
    escape::excerpt(&path.replace('/', " › "), 80).to_string()
}

/// What a cap left out.
pub fn cap_hit(Truncation { what, omitted }: &Truncation) -> String {
    format!("the cap on {what} was hit: at least {omitted} left out")
}

/// What to say of a report without findings.
pub fn nothing_found(report: &Report<'_>) -> &'static str {
    if report.is_unqualified() {
        "No findings"
    } else if report.is_exhaustive() {
        "Nothing passes the filter"
    } else {
        "Nothing to report from the part that was analysed"
    }
}

/// The filter of a report, and how much it hid.
pub fn filter_label(report: &Report<'_>) -> Option<String> {
    let hidden = words::count(report.filtered, "finding");
    if report.filter.is_active() {
        Some(format!("Filtered by {}: {hidden} hidden", report.filter))
    } else {
        (report.filtered > 0).then(|| format!("Filtered: {hidden} hidden"))
    }
}

/// The purposes by which the table of crawlers is divided.
pub const LISTED_PURPOSES: [Purpose; 4] =
    [Purpose::Search, Purpose::AiTraining, Purpose::AiSearch, Purpose::AiUser];

/// The heading under which crawlers of this purpose are listed.
pub const fn purpose_label(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Search | Purpose::SearchVertical => "Search",
        Purpose::AiTraining => "AI training",
        Purpose::AiSearch => "AI search",
        Purpose::AiUser => "AI assistants",
        Purpose::Ads => "Advertising",
        Purpose::Other => "Other",
    }
}

/// The first `room` names, and how many more there are.
pub fn first_names(names: Vec<&str>, room: usize) -> String {
    let rest = names.len().saturating_sub(room);
    let shown = names.into_iter().take(room).map(|name| escape::excerpt(name, 60).to_string());
    words::list(shown.chain((rest > 0).then(|| format!("{} more", words::number(rest)))))
}

/// What the table of crawlers rests on.
pub fn crawlers_basis(document: &Document<'_>) -> &'static str {
    if document.body.len() > SIZE_LIMIT {
        "assuming that each but CCBot reads the file as Google does, and stops at 500 KiB"
    } else {
        "assuming that each but CCBot reads the file as Google does"
    }
}

/// Advice without the command that ends it, as in ``remove it (`robotscope fix`)``.
pub fn without_command(advice: &str) -> &str {
    let parts = advice.strip_suffix("`)").and_then(|it| it.rsplit_once(" (`robotscope "));
    parts.filter(|(_, command)| !command.contains('`')).map_or(advice, |(words, _)| words)
}

/// What to do first, with the command that does it.
pub fn next_step(next: &NextStep<'_>) -> String {
    match *next {
        NextStep::Fix(view)
            if view.finding.repeats == 0
                && let Some(fix) = view.fixes.first() =>
        {
            format!("{next} (`robotscope {}`)", how_to_apply(view, fix))
        }
        _ => next.to_string(),
    }
}

/// How to apply one of a finding's fixes from the command line.
pub fn how_to_apply(view: &FindingView<'_>, fix: &FixView<'_>) -> String {
    if !fix.is_automatic {
        "by hand".to_owned()
    } else if fix.applicability == Applicability::Choice && view.finding.repeats > 0 {
        format!("{}, for each line", command_for(fix.applicability, None))
    } else {
        command_for(fix.applicability, view.line)
    }
}

/// The command that applies a fix to the finding on `line`.
pub fn command_for(applicability: Applicability, line: Option<usize>) -> String {
    match (applicability, line) {
        (Applicability::Safe, _) => "fix".to_owned(),
        (Applicability::Intended, _) => "fix --revive".to_owned(),
        (Applicability::Choice, Some(line)) => format!("fix --revive={line}"),
        (Applicability::Choice, None) => "fix --revive=LINE".to_owned(),
    }
}
