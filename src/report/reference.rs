//! The finding codes: for `explain`, and as the reference page in `docs`.

use std::io::{self, Write};

use super::style::{Palette, Tone, padded, wrapped};
use crate::checks::{self, Code};

/// Writes all that is known about one code.
pub fn write_code(out: &mut dyn Write, code: &Code, palette: Palette) -> io::Result<()> {
    let (name, family) = (palette.paint(Tone::Strong, code.name), code.family.name());
    writeln!(out, "{name} {}", palette.paint(Tone::Faint, format!("({family})")))?;
    let paragraphs = [
        format!("{}.", code.summary),
        code.explanation.to_owned(),
        format!("Source: {}", code.source),
        format!("To fix it: {}.", code.help),
    ];
    paragraphs.iter().try_for_each(|text| writeln!(out, "\n{}", wrapped(text, 88).join("\n")))
}

/// Writes a line for each code, family by family.
pub fn write_list(out: &mut dyn Write, palette: Palette) -> io::Result<()> {
    for family in by_family() {
        writeln!(
            out,
            "{}",
            palette.paint(Tone::Strong, format!("Findings: {}", family[0].family.name()))
        )?;
        for code in family {
            writeln!(out, "  {}  {}", padded(code.name, 22), code.summary)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Writes the reference in Markdown.
pub fn write_markdown(out: &mut dyn Write) -> io::Result<()> {
    out.write_all(INTRODUCTION.as_bytes())?;
    for family in by_family() {
        writeln!(out, "\n## {}", family[0].family.name())?;
        for Code { name, summary, explanation, source, help, .. } in family {
            writeln!(out, "\n### `{name}`\n\n{summary}.\n\n{explanation}\n")?;
            writeln!(out, "- Source: {source}\n- To fix it: {help}.")?;
        }
    }
    Ok(())
}

/// The codes of each family; no list is empty.
fn by_family() -> Vec<Vec<&'static Code>> {
    let codes: Vec<_> = checks::codes().collect();
    codes.chunk_by(|a, b| a.family == b.family).map(<[_]>::to_vec).collect()
}

const INTRODUCTION: &str = "\
# Findings

<!-- Made from the records in src/checks. `UPDATE_DOCS=1 cargo test docs::` writes it again. -->

Severity follows the effect, so one code can have several:

| Severity | Meaning |
|---|---|
| error | Crawlers will not do what the file appears to say, the body is not UTF-8 or not `text/plain`, or the content is hostile |
| warning | Only some parsers go wrong, or the author probably meant something else |
| note | Harmless. The text report shows notes with `--all` |

A finding that rests on a heuristic is marked *likely* or *possible*. `--ignore CODE` silences a code,
`robotscope explain CODE` prints its entry, and [samples](../samples/README.md) has a file for each.
";
