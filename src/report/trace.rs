//! The trace for a terminal.

use std::io::{self, Write};

use super::labels::region_label;
use super::style::{Palette, Tone, fitted, offsets, padded};
use crate::document::{Document, RegionKind};
use crate::jobs::trace::{Effect, Row, Step, Stretch, trace};
use crate::parser::LineKind;
use crate::policy::Policy;
use crate::{escape, words};

/// The columns given to the bytes of a line.
const BYTES: usize = 40;

/// Writes how the parser of `policy` reads the input called `source`.
pub fn write(
    out: &mut dyn Write,
    source: &str,
    document: &Document<'_>,
    policy: &Policy<'_>,
    palette: Palette,
) -> io::Result<()> {
    let (profile, body) = (policy.profile, document.body);
    let name = palette.paint(Tone::Strong, escape::text(source));
    writeln!(out, "{name} · {} · as {} reads it", words::size(body.len()), profile.name)?;
    super::labels::write_overrides(out, document, palette)?;
    writeln!(out, "{}\n", palette.paint(Tone::Faint, format!("Models {}.", profile.models)))?;
    let mut table = Table { out, document, palette, offset_width: offsets(body.len())(0).len() };
    table.heading()?;
    let mut dropped = 0;
    for row in trace(document, policy) {
        match row {
            Row::Line(step) => {
                dropped += usize::from(step.effect == Effect::Dropped);
                table.line(&step)?;
            }
            Row::Stretch(stretch) => {
                dropped += stretch.dropped;
                table.stretch(stretch)?;
            }
            Row::Limit(at) => {
                let at = words::number(at);
                let text = format!(" byte {at} (500 KiB): {} reads no further ", profile.name);
                writeln!(table.out, "{}", palette.paint(Tone::Caution, format!("{text:━^88}")))?;
            }
        }
    }
    writeln!(out, "\n{}", outcome(policy, dropped))?;
    super::layers::write(out, document, profile, palette)
}

struct Table<'t> {
    out: &'t mut dyn Write,
    document: &'t Document<'t>,
    palette: Palette,
    offset_width: usize,
}

impl Table<'_> {
    fn heading(&mut self) -> io::Result<()> {
        let width = self.offset_width;
        let text = format!(
            "{:>9}  {:<width$}  {:<BYTES$}  end   group  result",
            "line", "offset", "bytes"
        );
        writeln!(self.out, "{}", self.palette.paint(Tone::Faint, text))
    }

    fn line(&mut self, Step { line, effect, kind, remarks }: &Step) -> io::Result<()> {
        let (palette, width) = (self.palette, self.offset_width);
        let place = format_args!("{:>9}  {:#0width$x}", line.number, line.span.start);
        let bytes = padded(fitted(line.span.of(self.document.body), BYTES), BYTES);
        let group = line.group.filter(|_| line.is_live() && line.kind != LineKind::Extension);
        let group = group.map(|index| (index + 1).to_string()).unwrap_or_default();
        let tone = match effect {
            Effect::Kept => Tone::Good,
            Effect::Idle => Tone::Faint,
            Effect::Dropped => Tone::Bad,
        };
        let (place, kind) = (palette.paint(Tone::Faint, place), palette.paint(tone, kind));
        writeln!(self.out, "{place}  {bytes}  {:<4}  {group:>5}  {kind}", line.ending.name())?;
        remarks.iter().try_for_each(|remark| {
            let remark = palette.paint(Tone::Info, format!("↳ {remark}"));
            writeln!(self.out, "{:indent$}{remark}", "", indent = width + 13)
        })
    }

    fn stretch(&mut self, stretch: Stretch) -> io::Result<()> {
        let (Stretch { first, last, span, .. }, width) = (stretch, self.offset_width);
        let lines = if first == last { first.to_string() } else { format!("{first}-{last}") };
        let what = padded(format!("… {}", describe(self.document, stretch)), BYTES + 13);
        let row = format!("{lines:>9}  {:#0width$x}  {what}  no directive", span.start);
        writeln!(self.out, "{}", self.palette.paint(Tone::Faint, row))
    }
}

pub(super) fn describe(document: &Document<'_>, Stretch { span, kind, .. }: Stretch) -> String {
    let holder = document.inventory.holders(span.start).next();
    let what = match (holder, document.foreign_at(span.start)) {
        (Some((payload, _)), _) => format!("{} data", payload.format.name),
        (_, Some(region)) if kind == RegionKind::Wide => region_label(document, &region).1,
        _ => kind.name().to_owned(),
    };
    format!("{} of {what}", words::size(span.len()))
}

fn outcome(policy: &Policy<'_>, dropped: usize) -> String {
    let name = policy.profile.name;
    if let Some(exception) = policy.exception {
        let (error, line) = (exception.name, exception.line);
        return format!(
            "{name} raises {error} on line {line}, so it keeps none of this and gives no verdict."
        );
    }
    let rules = words::count(policy.written_rules().count(), "rule");
    let groups = words::count(policy.groups.len(), "group");
    format!("{name} keeps {rules} in {groups}, and drops {}.", words::count(dropped, "line"))
}
