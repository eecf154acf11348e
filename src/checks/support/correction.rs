//! Fixes that correct the key or the value of a directive.

use crate::document::Document;
use crate::document::syntax::{Mistyped, SyntaxLine, Value};
use crate::edit::{Applicability, Edit, Fix};
use crate::escape::excerpt;
use crate::parser::Key;
use crate::policy::pattern::matches_everything;
use crate::span::Span;
use crate::words;

/// How many directives the title of a fix quotes.
const MAX_QUOTED: usize = 8;

/// A directive as it should be written, in backticks.
pub fn quoted_directive(key: &str, value: &[u8]) -> String {
    let gap = if value.is_empty() { "" } else { " " };
    format!("`{key}:{gap}{}`", excerpt(value, 200))
}

/// Puts `meant` in place of a value. Each value after the first gets a line of its own.
pub fn replace_value(
    document: &Document<'_>,
    value: Value<'_>,
    meant: &[impl AsRef<str>],
    applicability: Applicability,
) -> Fix {
    let key = value.key.spelling();
    let meant: Vec<&str> = meant.iter().map(AsRef::as_ref).collect();
    let quoted = meant.iter().map(|it| quoted_directive(key, it.as_bytes()));
    let title = format!("write {}", words::list_up_to(quoted, MAX_QUOTED));

    let gap = if value.span.is_empty() { " " } else { "" };
    let text = [gap, &meant.join(&[document.line_ending(), key, ": "].concat())].concat();
    // The author did not write this ban, even if its group is not live yet.
    let makes_ban =
        value.key == Key::Disallow && meant.iter().any(|it| matches_everything(it.as_bytes()));
    let applicability = if makes_ban { Applicability::Choice } else { applicability };
    Fix::new(applicability, title, [Edit::replace(value.span, text)])
}

/// Writes the key of a line properly, with its colon.
pub fn respell_key(
    body: &[u8],
    line: &SyntaxLine,
    mistyped: Mistyped,
    changes_verdict: bool,
) -> Fix {
    let Mistyped { name, value, .. } = mistyped;
    let key = if value.is_empty() { format!("{name}:") } else { format!("{name}: ") };
    let edit = Edit::replace(Span::new(line.content.start, value.start), key);
    let title = format!("write {}", quoted_directive(name, value.of(body)));
    Fix::new(Applicability::of_correction(changes_verdict), title, [edit]).verbatim()
}

/// A value without its quotation marks, and without the comma that source code puts after them.
pub fn unquoted(value: &str) -> &str {
    match value.strip_prefix(QUOTES) {
        Some(rest) => rest.trim_end_matches([',', ';']).trim_matches(QUOTES),
        None => value.trim_end_matches(QUOTES),
    }
}

pub const QUOTES: [char; 9] = ['"', '\'', '`', '“', '”', '‘', '’', '«', '»'];
