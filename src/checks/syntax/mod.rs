//! The `syntax` family: lines that are not what they seem.
//!
//! Each line gets one diagnosis at most, so this is also where text and markup are found to hide,
//! alter or quote a directive, under the codes of the `payload` family.

mod agents;
mod audit;
mod codes;
mod damage;
mod extensions;
mod glued;
mod groups;
mod joined;
mod judge;
mod keys;
mod markup;
mod parsers;
mod paths;
mod quotations;
mod sitemaps;
mod stray;

pub(crate) use keys::Meant;

use audit::Audit;
use damage::Claims;
use groups::Orphans;
use stray::Strays;

use super::{Checks, Results};
use crate::parser::grammar::is_product_token;
use crate::parser::{Cut, Fate, Key, Line, Reach, Record};
use crate::reading::Reading;

pub(super) static CHECKS: Checks = Checks { codes: &codes::ALL, run, judges_error_pages: false };

fn run(reading: &Reading<'_>, findings: &mut Results) {
    let is_wrapper = markup::is_wrapper(reading);
    if reading.is_bare_page() && !is_wrapper {
        return markup::bare_page(reading, findings);
    }
    let mut triage = Triage {
        claims: Claims::of(findings),
        audit: Audit::new(reading, findings),
        strays: Strays::default(),
        orphans: Orphans::default(),
        is_wrapper,
    };
    // What lies past the limit is dead whatever it says, and has its own finding.
    let lines = reading.notable_lines().take_while(|line| line.reach != Reach::Past);
    lines.for_each(|line| triage.line(&line));
    let Triage { mut audit, claims, strays, orphans, .. } = triage;
    markup::live_rules(&mut audit);
    strays.report(&mut audit, &claims);
    orphans.report(&mut audit);
    groups::merged(&mut audit);
    agents::mistaken(&mut audit);
    audit.finish();
}

/// Hands each line to the one check that can explain it.
struct Triage<'r> {
    audit: Audit<'r>,
    claims: Claims,
    strays: Strays,
    orphans: Orphans,
    /// Whether the markup is a page with nothing in it but a robots.txt.
    is_wrapper: bool,
}

impl Triage<'_> {
    #[inline]
    fn line(&mut self, line: &Line) {
        let body = self.audit.body;
        match (line.cut, line.record) {
            (Some(Cut::Nul | Cut::SizeLimit), _) => self.orphans.blame(&self.audit, line),
            _ if line.content.is_empty() => joined::in_comment(&mut self.audit, line),
            (_, Some(record)) if record.key != Key::Other && record.is_well_spelt(body) => {
                self.directive(line, record);
            }
            _ => self.other(line),
        }
    }

    /// A key that Google knows, properly written.
    fn directive(&mut self, line: &Line, record: Record) {
        let audit = &mut self.audit;
        if line.fate == Fate::Orphan {
            return self.orphans.add(audit, line, record);
        }
        let value = record.value.of(audit.body);
        let is_plainly_right = match record.key {
            Key::UserAgent => is_product_token(value),
            Key::Sitemap => sitemaps::is_plainly_right(value),
            _ => paths::is_plainly_right(line, value),
        };
        if !is_plainly_right {
            self.value(line, record);
        }
    }

    fn value(&mut self, line: &Line, record: Record) {
        let audit = &mut self.audit;
        let Some(value) = damage::intact(audit.reading, record.value) else { return };
        if joined::run_together(audit, line, record) || glued::markup_after(audit, line, record) {
            return self.strays.spared.push(line.span);
        }
        match record.key {
            Key::UserAgent => agents::check(audit, line, value),
            Key::Sitemap => sitemaps::check(audit, line, value, &self.claims),
            key => paths::check(audit, line, key, value),
        }
    }

    /// Any line with content but no such key.
    fn other(&mut self, line: &Line) {
        let audit = &mut self.audit;
        if damage::explains(audit.reading, line) {
            return self.orphans.blame(audit, line);
        }
        let is_text = audit.reading.foreign_at(line.content.start).is_none();
        if is_text && extensions::known(audit, line) {
            return;
        }
        let mistyped = is_text.then(|| keys::check(audit, line)).flatten();
        if let (Some(_), Fate::Orphan, Some(record)) = (mistyped, line.fate, line.record) {
            self.orphans.add(audit, line, record);
        }
        if let Some(key) = mistyped.or_else(|| glued::text_before(audit, line, self.is_wrapper)) {
            self.strays.spared.push(line.span);
            self.orphans.are_excused |= key == Key::UserAgent;
        } else if !self.claims.overlap(line.content) {
            let may_be_record = is_text && !self.strays.absorbs(audit.body, line);
            if !(may_be_record && extensions::unknown(audit, line)) {
                self.strays.add(audit.body, line.content);
            }
        }
    }
}
