//! The layers in a trace: how each is removed, and what was meant beside what the parser gets.

use std::io::{self, Write};

use super::style::{Palette, Tone, fitted, padded};
use crate::decode::Decoded;
use crate::document::Document;
use crate::jobs::meant::{self, Outcome};
use crate::parser::Profile;
use crate::words;

/// The columns given to a sample of a layer, and to a directive.
const SAMPLE: usize = 76;
const DIRECTIVE: usize = 44;

/// Writes nothing for a body without layers.
pub(super) fn write(
    out: &mut dyn Write,
    document: &Document<'_>,
    profile: &'static Profile,
    palette: Palette,
) -> io::Result<()> {
    for decoded in &document.decoded {
        write_removals(out, document, decoded, palette)?;
        write_directives(out, document, decoded, profile, palette)?;
    }
    Ok(())
}

fn write_removals(
    out: &mut dyn Write,
    document: &Document<'_>,
    decoded: &Decoded,
    palette: Palette,
) -> io::Result<()> {
    let layers = words::count(decoded.layers().len(), "layer");
    let heading = format!("{layers} over bytes {}, which Google does not remove", decoded.span);
    writeln!(out, "\n{}", palette.paint(Tone::Strong, heading))?;
    for (number, removal) in (1..).zip(meant::removals(document.body, decoded)) {
        writeln!(out, "  {number}. {}: the text was {}", removal.layer.name, removal.cause)?;
        for (label, bytes) in [("before", removal.before), ("after ", removal.after)] {
            writeln!(out, "     {}  {}", palette.paint(Tone::Faint, label), fitted(bytes, SAMPLE))?;
        }
        if let Some(doubt) = removal.layer.doubt {
            writeln!(
                out,
                "     {}",
                palette.paint(Tone::Caution, format!("This may be wrong: {doubt}."))
            )?;
        }
    }
    Ok(())
}

fn write_directives(
    out: &mut dyn Write,
    document: &Document<'_>,
    decoded: &Decoded,
    profile: &'static Profile,
    palette: Palette,
) -> io::Result<()> {
    let mut directives = meant::directives(document, decoded, profile).peekable();
    if directives.peek().is_some() {
        let heading = format!("{:>9}  {:<DIRECTIVE$}  {} gets", "line", "meant", profile.name);
        writeln!(out, "\n{}", palette.paint(Tone::Faint, heading))?;
    }
    directives.try_for_each(|meant| {
        let tone = if meant.outcome == Outcome::Same { Tone::Good } else { Tone::Bad };
        let (text, outcome) =
            (padded(fitted(meant.text, DIRECTIVE), DIRECTIVE), describe(meant.outcome));
        writeln!(out, "{:>9}  {text}  {}", meant.line, palette.paint(tone, outcome))
    })
}

/// What the parser gets, escaped.
fn describe(outcome: Outcome<'_>) -> String {
    match outcome {
        Outcome::Same => "the same".to_owned(),
        Outcome::Other(directive) => fitted(directive, DIRECTIVE),
        Outcome::Misplaced => "the same, but not for the agents that were meant".to_owned(),
        Outcome::Nothing => "nothing".to_owned(),
    }
}
