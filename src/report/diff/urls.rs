//! The user's own URLs in a `diff`, as text and as JSON.

use std::io::{self, Write};

use serde::Serialize;

use crate::jobs::diff::{Change, Flip, Flips};
use crate::report::labels::first_names;
use crate::report::style::Tone;
use crate::report::text::Options;
use crate::{escape, words};

/// Writes every URL that flips: the user asked about each.
pub fn write(out: &mut dyn Write, flips: &Flips, options: Options) -> io::Result<()> {
    let (Flips { tried, flipped, changes }, palette) = (flips, options.palette);
    let room = if options.all { usize::MAX } else { 3 };
    let heading =
        format!("Your URLs: {} of {} changed", words::number(*flipped), words::number(*tried));
    writeln!(out, "\n{}", palette.paint(Tone::Strong, heading))?;
    for Flip { agents, change: Change { url, old, new } } in changes {
        let [was, is] = [old, new].map(|it| palette.paint(it.verdict.into(), it.verdict.name()));
        let agents = first_names(agents.iter().map(String::as_str).collect(), room);
        writeln!(out, "  {was} → {is}  {}  for {agents} ({})", escape::text(url), new.reason)?;
    }
    Ok(())
}

#[derive(Serialize)]
pub struct FlipsJson<'a> {
    tried: usize,
    flipped: usize,
    changes: Vec<FlipJson<'a>>,
}

#[derive(Serialize)]
struct FlipJson<'a> {
    url: &'a str,
    agents: &'a [String],
    old: &'static str,
    new: &'static str,
    old_line: Option<usize>,
    new_line: Option<usize>,
}

impl<'a> From<&'a Flips> for FlipsJson<'a> {
    fn from(flips: &'a Flips) -> Self {
        let changes = flips.changes.iter().map(|Flip { agents, change }| FlipJson {
            url: &change.url,
            agents,
            old: change.old.verdict.name(),
            new: change.new.verdict.name(),
            old_line: change.old.line,
            new_line: change.new.line,
        });
        Self { tried: flips.tried, flipped: flips.flipped, changes: changes.collect() }
    }
}
