//! The `security` family: content that someone put in the file to do harm, or that leaked into it.
//!
//! The span of injected content covers all of it and no directive, since `fix` removes it by that.

mod codes;
mod lexicon;
mod links;
mod orders;
mod passage;
mod paths;
mod script_code;
mod server_error;
mod sitemaps;
mod terminal;

use memchr::memmem;

use super::{Checks, Results};
use crate::encoding::text::{from, is_plain, until};
use crate::parser::{GOOGLE, Line};
use crate::payload::{Kind, Payload, Role};
use crate::reading::Reading;
use crate::span::Span;
use lexicon::Class;

pub(super) static CHECKS: Checks = Checks { codes: &codes::ALL, run, judges_error_pages: true };

fn run(reading: &Reading<'_>, findings: &mut Results) {
    let Reading { body, census, inventory, survey, markup, .. } = reading;
    if reading.is_bare_page() || (!reading.is_served() && reading.policy.agents.is_empty()) {
        script_code::check_page(body, findings);
        return server_error::check_page(reading, findings);
    }
    paths::check(reading, findings);
    if !inventory.encoded_texts().is_empty() {
        examine_encoded(reading, findings);
    }
    let has_foreign = reading.foreign_in(Span::at(0, body.len())).next().is_some();
    if !has_foreign {
        let text = Text { bytes: body, has_angle: census.angle, page: None, reading };
        text.examine(|| reading.notable_lines(), findings);
        if census.control || census.non_ascii || census.lone_cr {
            terminal::check(body, findings);
        }
        return;
    }

    // Base64 and markup are text too, and may be part of an injection.
    let files = || inventory.payloads.iter().filter(|payload| !payload.is_decoded());
    let mut opaque: Vec<Span> = files().map(|payload| payload.span).collect();
    opaque.extend(survey.wide.iter().map(|wide| wide.span).chain(survey.binary.iter().copied()));
    opaque.sort_unstable();
    for area in Span::at(0, body.len()).without(opaque) {
        let page = markup.page.map(|page| page.clip(area));
        let page = page.map(|page| Span::at(page.start - area.start, page.len()));
        let text = Text { page, ..Text::new(area.of(body), reading) };
        relocated(findings, None, |span| span.shift(area.start), |found| text.examine_all(found));
    }
    for wide in &survey.wide {
        let (text, mut offsets) = (Text::new(wide.text.as_bytes(), reading), wide.offsets());
        let place = "text that is not UTF-8";
        relocated(findings, Some(place), |span| offsets.span(span), |f| text.examine_all(f));
    }
    for &noise in &survey.binary {
        examine_data(noise.of(body), "binary data", |span| span.shift(noise.start), findings);
    }
    for payload in inventory.all() {
        examine_payload(reading, payload, findings);
    }
}

/// Reads what is written in base64 or hex, except in directives: URLs carry all sorts of text so.
fn examine_encoded(reading: &Reading<'_>, findings: &mut Results) {
    let directives = GOOGLE.lines(reading.body).filter(|line| line.key().is_some());
    let mut directives = directives.map(|line| line.content).peekable();
    for (run, bytes) in reading.inventory.encoded_texts() {
        while directives.next_if(|directive| directive.end <= run.span.start).is_some() {}
        if directives.peek().is_none_or(|directive| !directive.overlaps(run.span)) {
            let (text, place) = (Text::new(bytes, reading), run.encoding.to_string());
            relocated(findings, Some(&place), |_| run.span, |found| text.examine_all(found));
        }
    }
}

fn examine_payload(reading: &Reading<'_>, payload: &Payload, findings: &mut Results) {
    let name = payload.format.name;
    let (children, kind) = (&payload.children, payload.format.kind);
    for (part, bytes) in payload.unpacked() {
        let (part, place) = match kind {
            Kind::Compressed => (payload.span, format!("the {name} stream")),
            _ => (part, format!("a compressed part of the {}", payload.format.noun)),
        };
        if simdutf8::basic::from_utf8(bytes).is_err() {
            continue;
        }
        // Pages and their scripts are at home in an archive or a document.
        if matches!(kind, Kind::Archive | Kind::Document) {
            examine_data(bytes, &place, |_| part, findings);
        } else {
            let text = Text::new(bytes, reading);
            relocated(findings, Some(&place), |_| part, |found| text.examine_all(found));
        }
    }
    for chunk in &payload.chunks {
        let child = children.get(children.partition_point(|c| c.span.end <= chunk.data.start));
        if child.is_some_and(|child| !child.is_decoded() && child.span.overlaps(chunk.data)) {
            continue;
        }
        let (data, place) = (chunk.data, format!("{name}/{}", chunk.path));
        if chunk.role == Role::Metadata {
            for run in text_runs(data.of(reading.body)).map(|run| run.shift(data.start)) {
                let text = Text::new(run.of(reading.body), reading);
                relocated(findings, Some(&place), |s| s.shift(run.start), |f| text.examine_all(f));
            }
        } else {
            examine_data(data.of(reading.body), &place, |span| span.shift(data.start), findings);
        }
    }
}

/// The stretches of text among the lengths, flags and terminators of a chunk.
fn text_runs(bytes: &[u8]) -> impl Iterator<Item = Span> {
    /// Anything shorter is no injection, and may well be chance.
    const MIN_RUN: usize = 16;
    let mut start = 0;
    bytes.split(|&byte| byte.is_ascii() && !is_plain(byte) && byte != 0x1b).filter_map(move |run| {
        let span = Span::at(start, run.len());
        start = span.end + 1;
        let plain = run.iter().filter(|byte| byte.is_ascii()).count();
        let is_text = plain * 8 >= run.len() * 7 || str::from_utf8(run).is_ok();
        (run.len() >= MIN_RUN && is_text).then_some(span)
    })
}

/// Pixels and samples hold no prose, but PHP runs wherever it finds its opening tag.
fn examine_data(bytes: &[u8], place: &str, to_body: impl Fn(Span) -> Span, findings: &mut Results) {
    let mut done = 0;
    for start in memmem::find_iter(bytes, b"<?") {
        if start < done {
            continue;
        }
        let rest = from(bytes, start);
        let code = until(rest, rest.iter().take_while(|&&byte| is_plain(byte)).count());
        done = start + code.len();
        let shift = |span: Span| to_body(span.shift(start));
        relocated(findings, Some(place), shift, |found| script_code::check_page(code, found));
    }
}

/// Runs a check on other bytes than the body, and moves what it finds to where those came from.
fn relocated(
    findings: &mut Results,
    place: Option<&str>,
    mut to_body: impl FnMut(Span) -> Span,
    check: impl FnOnce(&mut Results),
) {
    let known = findings.kept.len();
    check(findings);
    for finding in findings.kept.iter_mut().skip(known) {
        finding.span = finding.span.map(&mut to_body);
        finding.notes.extend(place.map(|place| format!("It lies in {place}.")));
    }
}

/// Lines to examine: the body, or text from one of its parts.
struct Text<'a> {
    bytes: &'a [u8],
    /// Whether they may hold a `<`.
    has_angle: bool,
    /// The whole web page in them, where scripts and menus are at home.
    page: Option<Span>,
    reading: &'a Reading<'a>,
}

impl<'a> Text<'a> {
    fn new(bytes: &'a [u8], reading: &'a Reading<'a>) -> Self {
        Self { bytes, has_angle: true, page: None, reading }
    }

    fn examine_all(&self, findings: &mut Results) {
        self.examine(|| GOOGLE.lines(self.bytes), findings);
        terminal::check(self.bytes, findings);
    }

    fn examine<L: Iterator<Item = Line>>(&self, lines: impl Fn() -> L, findings: &mut Results) {
        let mut watch = sitemaps::Watch::default();
        for passage in passage::find(self, lines().inspect(|line| watch.add(self.bytes, line))) {
            let topics = lexicon::topics(passage.bytes());
            let has_angle = self.has_angle && passage.bytes().contains(&b'<');
            if has_angle {
                links::check(&passage, findings);
            }
            if has_angle || topics.has(Class::CODE) {
                script_code::check(&passage, findings);
            }
            if passage.has_stray_text || topics.has(Class::FAULT) {
                server_error::check(&passage, self.reading, findings);
            }
            orders::check(&passage, topics, findings);
        }
        if watch.is_alarmed() {
            sitemaps::check(self, lines, findings);
        }
    }
}
