//! `unencoded-path`: a path with characters that a URL percent-encodes.

use crate::checks::support::correction::replace_value;
use crate::checks::support::parsers::who_matches;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::document::syntax::Value;
use crate::edit::{Applicability, Edit, Fix, spelling};
use crate::escape::quoted;
use crate::parser::{Key, LINE_LIMIT, SIZE_LIMIT};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "unencoded-path",
        family: Family::Syntax,
        summary: "A path with characters that a URL percent-encodes",
        explanation: "Crawlers compare rules with encoded URLs. Parsers encode non-ASCII text in a \
            rule themselves, so that is a note, though Yandex asks for the encoded form. Google's \
            parser leaves a space as it is, so a rule with one never matches there: a warning.",
        source: "RFC 9309 §2.2.2 compares percent-encoded octets.",
        help: "percent-encode the path",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Flaw {
    /// Google leaves a space in a rule as it is, so the rule never matches.
    Space,
    /// Parsers encode these themselves.
    NotAscii,
    /// A character such as `{`, which links have both encoded and not.
    Unsafe,
}

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for path in document.values(Key::is_rule) {
        let flaw = match path.text {
            text if text.contains([' ', '\t']) => Flaw::Space,
            text if !text.is_ascii() => Flaw::NotAscii,
            text if text.bytes().any(spelling::is_unsafe_in_url) => Flaw::Unsafe,
            _ => continue,
        };
        findings
            .add_grouped(
                (flaw, may_have_remark(path.text)),
                Severity::warning_if(flaw == Flaw::Space),
                path.line.content,
                || describe(path.text, flaw),
            )
            .fixes(|| as_remark(path).into_iter().chain(encode(document, path, flaw)));
    }
}

fn describe(path: &str, flaw: Flaw) -> Description {
    let complaint = match flaw {
        Flaw::Space => "has a space, which a URL spells `%20`",
        Flaw::NotAscii => "has characters that a URL percent-encodes",
        Flaw::Unsafe => "has a character that a URL may not hold",
    };
    Description::new(format!("the path {} {complaint}", quoted(path))).note(match flaw {
        Flaw::Unsafe => "It misses the URLs in which that character is encoded.".to_owned(),
        _ => who_matches(path, &encoded(path)),
    })
}

/// A space after the first slash is a slip, and any other is part of a name.
fn encoded(path: &str) -> String {
    match path.strip_prefix("/ ") {
        Some(rest) => spelling::url_path(&format!("/{}", rest.trim_start_matches([' ', '/']))),
        None => spelling::url_path(path),
    }
}

/// Whether the words after a space do not end as a path does, as in `/old (staff only)`.
fn may_have_remark(path: &str) -> bool {
    !path.starts_with("/ ")
        && path
            .rsplit_once([' ', '\t'])
            .is_some_and(|(_, last)| !last.contains(['/', '.', '*', '$']))
}

fn as_remark(path: Value<'_>) -> Option<Fix> {
    let (first, _) = path.text.split_once([' ', '\t']).filter(|_| may_have_remark(path.text))?;
    let title = format!("keep the path {}, and start the rest with `#`", quoted(first));
    Some(Fix::choice(title, [Edit::insert(path.span.start + first.len(), " #")]))
}

fn encode(document: &Document<'_>, path: Value<'_>, flaw: Flaw) -> Option<Fix> {
    let meant = if flaw == Flaw::NotAscii {
        spelling::ascii(path.text.as_bytes())
    } else {
        encoded(path.text)
    };
    // Encoding can triple the length, and must push nothing past a limit.
    let fits_line =
        path.line.content.len() + meant.len() - path.text.len().min(meant.len()) <= LINE_LIMIT;
    if !fits_line || (flaw == Flaw::NotAscii && document.body.len() > SIZE_LIMIT / 3) {
        return None;
    }
    let applicability = match flaw {
        Flaw::NotAscii => Applicability::Safe,
        Flaw::Space if may_have_remark(path.text) => Applicability::Choice,
        Flaw::Space => Applicability::Intended,
        // The encoded rule misses the links that have the character as it is.
        Flaw::Unsafe => Applicability::Choice,
    };
    Some(replace_value(document, path, &[meant], applicability))
}
