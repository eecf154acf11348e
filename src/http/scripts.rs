//! Which markup runs when a browser renders a body, by the HTML tokenizer and the response's
//! Content Security Policy.

use memchr::memmem;

use super::Response;
use crate::bytes::starts_with_ignore_case;
use crate::markup::{self, Token, TokenKind};
use crate::span::Span;

/// Where code is, which decides the part of a policy that governs it.
#[derive(Clone, Copy)]
enum Code {
    Linked,
    Inline,
    Handler,
}

const KINDS: [Code; 3] = [Code::Linked, Code::Inline, Code::Handler];

/// The first tag that runs code: a script, or a tag with an event handler or a `javascript:` URL.
/// A `#` hides nothing from a browser, but `<!-- -->` does.
pub(super) fn first(response: &Response, body: &[u8]) -> Option<Span> {
    let admitted = KINDS
        .map(|code| response.list("content-security-policy").all(|policy| admits(policy, code)));
    let (mut at, mut is_foreign) = (0, false);
    loop {
        let token = Token::next(body, at)?;
        at = token.span.end;
        if !matches!(token.kind, TokenKind::StartTag { .. }) {
            continue;
        }
        if code_in(body, token).into_iter().zip(admitted).any(|(has, may)| has && may) {
            return Some(token.span);
        }
        // Inside SVG and MathML, even `<style>` holds markup.
        is_foreign |= is_any(token.name.of(body), &["svg", "math"]);
        if !is_foreign && let Some(raw_text) = token.raw_text(body) {
            at = raw_text.end?;
        }
    }
}

/// Whether a policy may let this kind of code run.
fn admits(policy: &[u8], code: Code) -> bool {
    let policy = String::from_utf8_lossy(policy).to_ascii_lowercase();
    let values = |name: &str| {
        let mut directives = policy.split(';').map(str::split_whitespace);
        directives.find_map(|mut words| (words.next() == Some(name)).then_some(words))
    };
    if values("sandbox").is_some_and(|mut flags| flags.all(|flag| flag != "allow-scripts")) {
        return false;
    }
    let own = if matches!(code, Code::Handler) { "script-src-attr" } else { "script-src-elem" };
    let sources = [own, "script-src", "default-src"].into_iter().find_map(values);
    sources.is_none_or(|mut sources| {
        sources.any(|source| match code {
            Code::Linked => source != "'none'",
            Code::Inline => {
                ["'unsafe-inline'", "'nonce-", "'sha"].iter().any(|it| source.starts_with(it))
            }
            Code::Handler => ["'unsafe-inline'", "'unsafe-hashes'"].contains(&source),
        })
    })
}

/// Which of the [`KINDS`] of code a start tag has.
fn code_in(body: &[u8], tag: Token) -> [bool; 3] {
    let (mut script_type, mut is_linked, mut has_inline, mut has_handler) =
        (None, false, false, false);
    for (name, value) in tag.attributes(body) {
        let is_link = is_any(name, &["href", "xlink:href", "src", "action", "formaction", "data"]);
        is_linked |= is_link;
        // Of two attributes with one name, the first counts.
        script_type = script_type.or(is_any(name, &["type"]).then_some(value.trim_ascii()));
        has_handler |= markup::is_event_handler(name, value);
        has_inline |= is_link && starts_with_ignore_case(value.trim_ascii(), b"javascript:")
            || is_any(name, &["srcdoc"]) && value.contains(&b'<');
    }
    let is_script =
        is_any(tag.name.of(body), &["script"]) && script_type.is_none_or(is_script_type);
    [is_script && is_linked, (is_script && !is_linked) || has_inline, has_handler]
}

/// Any other type, such as `application/ld+json`, makes a script a block of data.
fn is_script_type(value: &[u8]) -> bool {
    let value = value.to_ascii_lowercase();
    value.is_empty() || value == b"module" || memmem::find(&value, b"script").is_some()
}

fn is_any(name: &[u8], names: &[&str]) -> bool {
    names.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
}
