//! The picture of the whole file, drawn twice: to scale, and with every part wide enough to read.

use std::cmp::Reverse;
use std::fmt::Write;

use crate::checks::Severity;
use crate::document::{Document, Region, RegionKind};
use crate::encoding::entropy;
use crate::parser::SIZE_LIMIT;
use crate::report::labels::region_label;
use crate::span::Span;
use crate::view::{ReportView, RulesView};
use crate::words;

/// The width of the picture, in the columns that all its lanes share.
const COLUMNS: usize = 160;

/// The fewest bytes whose entropy means much.
const ENTROPY_WINDOW: usize = 64;

/// How many parts there may be. A phone fits no more.
const PARTS: usize = 11;

/// The class of an SVG path, and its outline.
type Path = (&'static str, String);

pub struct Picture {
    /// The bars of the entropy lane, as one SVG path for each look.
    pub bars: Vec<Path>,
    /// Where the rules lie and where the findings start, likewise.
    pub rules: Vec<Path>,
    pub findings: Vec<Path>,
    /// Where byte 512,000 is, as a percentage, if the file gets that far.
    pub limit: Option<f64>,
    /// They tile the body.
    pub parts: Vec<Part>,
}

/// A region, or several that are drawn as one.
pub struct Part {
    pub span: Span,
    pub look: &'static str,
    pub name: String,
    pub detail: String,
    pub holds_rules: bool,
    /// Its share of the enlarged strip, from 2 to 6, which grows with the logarithm of its size.
    pub weight: u32,
    /// Its edges to scale and when enlarged, in columns.
    pub true_edges: (f64, f64),
    pub enlarged_edges: (f64, f64),
}

impl Picture {
    pub fn new(&ReportView { report, rules: rules_view, .. }: &ReportView<'_>) -> Self {
        let (document, size) = (&report.document, report.document.body.len());
        let live = rules_view.live().map(|rule| rule.span);
        let dead = rules_view.dead().0.filter(|it| it.key.is_rule()).map(|it| it.span);
        let (live, dead) = (marks(size, live), marks(size, dead));
        let found = |severity| {
            let alike = report.findings.iter().filter(move |it| it.severity == severity);
            let starts = alike.filter_map(|it| Some(Span::at(it.span?.start, 1)));
            (Severity::name(severity), marks(size, starts))
        };
        let mut rules = vec![("dead", dead), ("live", live)];
        let mut findings: Vec<_> = Severity::ALL.into_iter().rev().map(found).collect();
        rules.retain(|(_, path)| !path.is_empty());
        findings.retain(|(_, path)| !path.is_empty());
        let limit = (size > SIZE_LIMIT).then(|| 100.0 * SIZE_LIMIT as f64 / size as f64);
        Self { bars: bars(document), rules, findings, limit, parts: parts(document, rules_view) }
    }

    pub fn lanes(&self) -> [(&'static str, &[Path]); 2] {
        [("Rules", &self.rules), ("Findings", &self.findings)]
    }
}

/// The class that gives a region its colour and pattern.
const fn look(kind: RegionKind) -> &'static str {
    match kind {
        RegionKind::Directives => "directives",
        RegionKind::Comments | RegionKind::Blank | RegionKind::Rest => "quiet",
        RegionKind::Text | RegionKind::Bom | RegionKind::Markup => "stray",
        RegionKind::Wide | RegionKind::Payload | RegionKind::Binary => "opaque",
    }
}

fn bars(document: &Document<'_>) -> Vec<Path> {
    let (body, mut paths) = (document.body, Vec::<Path>::new());
    for column in 0..COLUMNS {
        let middle = (2 * column + 1) * body.len() / (2 * COLUMNS);
        let index = document.regions.partition_point(|region| region.span.end <= middle);
        let Some(region) = document.regions.get(index) else { break };
        let width = ENTROPY_WINDOW.max(body.len() / COLUMNS);
        let start = middle.saturating_sub(width / 2).min(body.len().saturating_sub(width));
        let window = Span::at(start, width).clip(Span::at(0, body.len()));
        let bar = format!("M{column}.15 8h.7v-{:.2}h-.7z", entropy(window.of(body)).max(0.15));
        let look = if middle < SIZE_LIMIT { look(region.kind) } else { "unread" };
        match paths.iter_mut().find(|(other, _)| *other == look) {
            Some((_, path)) => path.push_str(&bar),
            None => paths.push((look, bar)),
        }
    }
    paths
}

/// A path over every column that a span touches, so that no span is too small to see.
fn marks(size: usize, spans: impl Iterator<Item = Span>) -> String {
    let column = |offset: usize| (offset * COLUMNS / size.max(1)).min(COLUMNS - 1);
    let mut touched = [false; COLUMNS];
    for span in spans {
        let (first, last) = (column(span.start), column(span.end.saturating_sub(1)));
        touched[first..=last.max(first)].fill(true);
    }
    let (mut path, mut start) = (String::new(), 0);
    for run in touched.chunk_by(bool::eq) {
        if run.contains(&true) {
            _ = write!(path, "M{start} 0h{}v1H{start}z", run.len());
        }
        start += run.len();
    }
    path
}

fn parts(document: &Document<'_>, rules: RulesView<'_>) -> Vec<Part> {
    let runs = runs(document, rules);
    let largest = runs.iter().map(|run| extent(run).len()).max().unwrap_or(0);
    let holds_rules = |span| rules.has_live_in(span);
    let weight = |run: &[Region]| {
        let (span, heaviest) = (extent(run), 6);
        let least = if holds_rules(span) { 4 } else { 2 };
        heaviest - (largest / span.len().max(1)).ilog2().min(heaviest - least)
    };
    let (total, mut passed) = (runs.iter().map(|run| weight(run)).sum::<u32>(), 0);
    let to_scale = |offset: usize| (offset * COLUMNS) as f64 / document.body.len() as f64;
    let enlarged = |weights: u32| f64::from(weights) * COLUMNS as f64 / f64::from(total);
    let parts = runs.iter().filter_map(|run| {
        let (span, weight) = (extent(run), weight(run));
        let kind = run.iter().max_by_key(|region| region.span.len())?.kind;
        let (name, detail) = label(document, run, Region { span, kind });
        let is_unread = span.start >= SIZE_LIMIT;
        passed += weight;
        Some(Part {
            span,
            look: if is_unread { "unread" } else { look(kind) },
            name,
            detail,
            holds_rules: holds_rules(span),
            weight,
            true_edges: (to_scale(span.start), to_scale(span.end)),
            enlarged_edges: (enlarged(passed - weight), enlarged(passed)),
        })
    });
    parts.collect()
}

fn label(document: &Document<'_>, run: &[Region], whole: Region) -> (String, String) {
    let (name, detail) = if run.len() == 1 {
        region_label(document, &whole)
    } else {
        let mut kinds: Vec<RegionKind> = run.iter().map(|region| region.kind).collect();
        kinds.sort_unstable_by_key(|&kind| (kind != whole.kind, kind.name()));
        kinds.dedup();
        let (_, rules) = region_label(document, &Region { kind: RegionKind::Rest, ..whole });
        let mut details = vec![words::count(run.len(), "region").to_string(), rules];
        details.retain(|detail| !detail.is_empty());
        (words::list(kinds.iter().map(|kind| kind.name().replace('-', " "))), details.join("; "))
    };
    let is_read = whole.span.start < SIZE_LIMIT;
    (name, if is_read { detail } else { "past 500 KiB, so Google never reads it".to_owned() })
}

fn extent(run: &[Region]) -> Span {
    run.iter().map(|region| region.span).reduce(Span::join).unwrap_or_default()
}

/// The regions, cut at the size limit and gathered into at most [`PARTS`] runs. Those that matter
/// most stand alone, and what lies between two of them is one run.
fn runs(document: &Document<'_>, rules: RulesView<'_>) -> Vec<Vec<Region>> {
    let sides = [Span::at(0, SIZE_LIMIT), Span::new(SIZE_LIMIT, usize::MAX)];
    let cut =
        |region: &Region| sides.map(|side| Region { span: region.span.clip(side), ..*region });
    let regions: Vec<Region> =
        document.regions.iter().flat_map(cut).filter(|region| !region.span.is_empty()).collect();
    let is_routine = |it: &Region| matches!(look(it.kind), "directives" | "quiet");
    let is_crowded = regions.len() > PARTS;
    let mut units: Vec<&[Region]> = regions
        .chunk_by(|a, b| is_crowded && is_routine(a) && is_routine(b) && b.span.start != SIZE_LIMIT)
        .collect();
    let holds_rules = |unit: &[Region]| rules.has_live_in(extent(unit));
    units.sort_by_cached_key(|unit| Reverse(extent(unit).len()));
    // The rules are what the file is for, however few bytes they are.
    let main_rules = units.iter().copied().find(|unit| holds_rules(unit)).map(extent);
    units.sort_by_cached_key(|unit| {
        (Some(extent(unit)) != main_rules, unit.iter().all(is_routine), !holds_rules(unit))
    });

    let mut cuts = vec![0, SIZE_LIMIT.min(document.body.len()), document.body.len()];
    for Span { start, end } in units.into_iter().map(extent) {
        let mut more = [&cuts[..], &[start, end]].concat();
        more.sort_unstable();
        more.dedup();
        if more.len() <= PARTS + 1 {
            cuts = more;
        }
    }
    regions.chunk_by(|_, next| !cuts.contains(&next.span.start)).map(<[Region]>::to_vec).collect()
}
