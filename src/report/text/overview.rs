//! The parts that answer at a glance: the summary, the byte map and the crawlers.

use std::io;

use super::Page;
use crate::document::{Region, RegionKind};
use crate::http::Provenance;
use crate::jobs::check::access_levels;
use crate::policy::AccessLevel;
use crate::report::labels::{
    LISTED_PURPOSES, crawlers_basis, next_step, purpose_label, region_label, write_overrides,
};
use crate::report::style::{Tone, offsets, padded, wrapped};
use crate::view::{FirstScreen, Sign};
use crate::{escape, words};

const MAP_ROWS: usize = 16;

impl Page<'_> {
    pub(super) fn title(&mut self) -> io::Result<()> {
        let document = &self.view.report.document;
        let name = self.palette.paint(Tone::Strong, escape::text(self.view.origin.source));
        write!(self.out, "{name} · {}", words::size(document.body.len()))?;
        match document.response {
            Some(response) => {
                write!(self.out, " · {}", response.status)?;
                if let Some(media_type) = response.header("content-type") {
                    write!(self.out, " {}", escape::excerpt(media_type, 60))?;
                }
                if response.provenance == Provenance::Fetched && response.variants.is_empty() {
                    write!(self.out, " · cloaking not tested (--cloaking)")?;
                }
            }
            None => write!(self.out, " · no response, so HTTP checks were not made")?,
        }
        writeln!(self.out)?;
        write_overrides(self.out, document, self.palette)
    }

    pub(super) fn first_screen(&mut self) -> io::Result<()> {
        let FirstScreen { headline, severity, rows, next } = self.view.first_screen();
        let tone = severity.map_or(Tone::Strong, Tone::from);
        writeln!(self.out, "\n{}", self.palette.paint(tone, headline))?;
        for row in rows {
            let tone = match row.sign {
                Sign::Good => Tone::Good,
                Sign::Neutral | Sign::Bad(_) => Tone::Plain,
            };
            writeln!(self.out, "  {:<10} {}", row.label, self.palette.paint(tone, row.text))?;
        }
        let Some(next) = next.map(|next| next_step(&next)) else { return Ok(()) };
        writeln!(self.out, "  {:<10} {}", "Next", self.palette.paint(Tone::Strong, next))
    }

    /// A file of directives and comments needs no map.
    pub(super) fn byte_map(&mut self) -> io::Result<()> {
        let document = &self.view.report.document;
        let is_odd = |region: &Region| !region.kind.is_text() && region.kind != RegionKind::Bom;
        let (share, size) = (self.view.report.directive_share(), document.body.len());
        // The headline says all there is to say of a body that is one page or one blob.
        let is_mixed = document.regions.iter().filter(|it| it.span.len() > 2).count() > 1;
        let is_worth_it =
            self.view.rules.is_served && is_mixed && document.regions.iter().any(is_odd);
        if size == 0 || !(self.all || is_worth_it) {
            return Ok(());
        }
        self.heading(
            "Byte map",
            &format!("live groups and rules are {} of the file", words::percent(share)),
        )?;
        // When not all fit, what is out of the ordinary and what holds rules come first.
        let holds_rules = |region: &Region| self.view.rules.has_live_in(region.span);
        let mut shown: Vec<&Region> = document.regions.iter().collect();
        shown.sort_by_key(|region| {
            (!is_odd(region), !holds_rules(region), std::cmp::Reverse(region.span.len()))
        });
        shown.truncate(self.room(MAP_ROWS));
        shown.sort_by_key(|region| region.span);

        let labels: Vec<_> = shown.iter().map(|region| region_label(document, region)).collect();
        let width = labels.iter().map(|(kind, _)| kind.len()).max().unwrap_or(0).min(32);
        for (region, (kind, detail)) in shown.iter().zip(labels) {
            let offset = self.palette.paint(Tone::Faint, offsets(size)(region.span.start));
            let label = format!("{}  {detail}", padded(kind, width));
            writeln!(
                self.out,
                "  {offset}  {:>9}  {}",
                words::size(region.span.len()),
                label.trim_end()
            )?;
        }
        self.more(document.regions.len() - shown.len(), "region")
    }

    pub(super) fn crawlers(&mut self) -> io::Result<()> {
        let access_levels = access_levels(&self.view.report.document);
        let Some(&(_, first)) = access_levels.first() else { return Ok(()) };
        let basis = crawlers_basis(&self.view.report.document);
        if access_levels.iter().all(|&(_, access_level)| access_level == first) {
            let heading = self.palette.paint(Tone::Strong, "Search and AI crawlers");
            return writeln!(
                self.out,
                "\n{heading}  all {}  {}",
                self.palette.paint(tone(first), first.label()),
                self.palette.paint(Tone::Faint, basis)
            );
        }
        self.heading("Search and AI crawlers", basis)?;
        for purpose in LISTED_PURPOSES {
            let mut label = purpose_label(purpose);
            for access_level in AccessLevel::ALL {
                let alike = access_levels
                    .iter()
                    .filter(|(c, s)| c.purpose == purpose && *s == access_level);
                let tokens: Vec<&str> = alike.map(|(crawler, _)| crawler.token).collect();
                let mut word = access_level.label();
                for line in wrapped(&tokens.join(", "), 66).iter().filter(|line| !line.is_empty()) {
                    let painted = self.palette.paint(tone(access_level), padded(word, 14));
                    writeln!(self.out, "  {label:<13}  {painted}  {line}")?;
                    (label, word) = ("", "");
                }
            }
        }
        Ok(())
    }
}

const fn tone(access_level: AccessLevel) -> Tone {
    match access_level {
        AccessLevel::Open => Tone::Good,
        AccessLevel::Restricted => Tone::Plain,
        AccessLevel::MostlyBlocked => Tone::Caution,
        AccessLevel::Blocked => Tone::Bad,
    }
}
