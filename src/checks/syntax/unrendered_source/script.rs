//! The server's own script, which should have written the file.

use std::iter;

use bstr::ByteSlice;

use crate::bytes::{first_line, from, line_start, starts_with_directive, until};
use crate::checks::{Description, Findings, Harm, Severity};
use crate::document::Document;
use crate::escape::quoted;
use crate::parser::{SIZE_LIMIT, key_offsets};
use crate::script::powers;
use crate::span::Span;

/// How a block of code opens and closes, and what it is.
const BLOCKS: [(&str, &str, &str); 3] =
    [("<?php", "?>", "PHP code"), ("<?=", "?>", "PHP code"), ("<%", "%>", "ASP, JSP or ERB code")];

/// How the source of a route or a CGI program starts.
const PROGRAM_STARTS: [&str; 4] = ["import ", "export ", "#!/usr/", "#!/bin/"];

pub(super) fn report(document: &Document<'_>, findings: &mut Findings<'_>) {
    let text = until(document.body, SIZE_LIMIT);
    let mut code: Vec<(Span, &str)> = program(text).into_iter().collect();
    if code.is_empty() && document.byte_classes.angle {
        code.extend(blocks(text));
    }
    // A block that can do more may be an intruder's, and so may one that does something unrelated.
    code.retain(|&(span, _)| is_harmless(span.of(text)) && writes_file(text, span));
    let Some(&(first, noun)) = code.first() else { return };

    findings.explain(code.iter().map(|&(span, _)| span));
    let is_in_sitemap =
        |span: Span| line_before(text, span).to_ascii_lowercase().starts_with(b"sitemap");
    let affects_rules = !code.iter().all(|&(span, _)| is_in_sitemap(span));
    findings.add(Severity::error_if(affects_rules), first, || {
        let description =
            Description::new(format!("{noun} that was not run: {}", quoted(first.of(text))))
                .note("Anyone can read the source, and crawlers obey the lines of every branch.")
                .headline(format!(
                    "The file holds {noun} that was not run, in place of its output."
                ))
                .next_step(
                    "if the code is yours, serve what it prints; if not, find out who put it there",
                );
        if affects_rules { description.harm(Harm::RulesLost) } else { description }
    });
}

/// Code that asks who the visitor is may show crawlers something that the owner never sees.
fn is_harmless(code: &[u8]) -> bool {
    powers(code).is_empty()
        && !["HTTP_USER_AGENT", "HTTP_REFERER"].iter().any(|name| code.contains_str(name))
}

/// All of the text, if it is the source of a program.
fn program(text: &[u8]) -> Option<(Span, &'static str)> {
    let is_program = PROGRAM_STARTS.iter().any(|start| text.starts_with_str(start))
        && !text
            .lines()
            .take(8)
            .any(|line| line == line.trim_ascii_start() && starts_with_directive(line));
    is_program.then_some((Span::at(0, text.len()), "source code"))
}

/// The blocks of code outside comments.
fn blocks(text: &[u8]) -> impl Iterator<Item = (Span, &'static str)> {
    let mut next = 0;
    iter::from_fn(move || {
        loop {
            let start = next + from(text, next).find_byte(b'<')?;
            next = start + 1;
            let rest = from(text, start);
            let Some((_, end, noun)) = BLOCKS.iter().find(|it| rest.starts_with_str(it.0)) else {
                continue;
            };
            // `Disallow: /*<?php` is a rule against broken links.
            if until(text, start).ends_with(b"*")
                || (starts_with_directive(line_before(text, Span::at(start, 0)))
                    && !first_line(until(rest, 1024)).contains_str(end))
            {
                continue;
            }
            next = rest.find(end).map_or(text.len(), |at| start + at + end.len());
            let span = Span::new(start, next);
            if !line_before(text, span).contains(&b'#') {
                return Some((span, *noun));
            }
        }
    })
}

/// Whether the code prints directives or a value, sets the media type, or is a part of a condition
/// or a loop around other lines.
fn writes_file(text: &[u8], span: Span) -> bool {
    let code = span.of(text);
    let inside = code.trim_with(|c| "<?%>=- \t\r\n".contains(c));
    let inside = inside.strip_prefix(b"php").unwrap_or(inside).trim_ascii();
    let is_fragment = inside.ends_with(b"{")
        || inside.ends_with(b":")
        || inside.starts_with(b"}")
        || ["end", "els"].iter().any(|word| inside.to_ascii_lowercase().starts_with_str(word))
        || (inside.to_ascii_lowercase().starts_with(b"if ")
            && !inside.contains(&b'{')
            && !inside.contains(&b';'));
    let is_value = starts_with_directive(line_before(text, span))
        && (code.starts_with(b"<?=") || code.starts_with(b"<%=") || inside.starts_with(b"echo "));
    is_fragment
        || is_value
        || code.contains_str("text/plain")
        || key_offsets(text, span).next().is_some()
}

/// What comes shortly before `span` on its line.
fn line_before(text: &[u8], span: Span) -> &[u8] {
    let near = Span::new(span.start.saturating_sub(256), span.start).of(text);
    from(near, line_start(near, near.len())).trim_ascii_start()
}
