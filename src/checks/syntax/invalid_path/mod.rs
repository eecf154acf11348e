//! `invalid-path`: a rule whose value does not match what its author had in mind.

mod flaw;

use flaw::Flaw;

use crate::checks::support::correction::{quoted_directive, replace_value};
use crate::checks::support::group_verdicts::{ANY_URL, GroupVerdicts};
use crate::checks::support::parsers::who_matches;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::document::syntax::Value;
use crate::edit::spelling::url_path;
use crate::edit::{Applicability, Edit, Fix};
use crate::escape::quoted;
use crate::parser::Key;
use crate::span::Span;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "invalid-path",
        family: Family::Syntax,
        summary: "A rule whose value does not match what it appears to",
        explanation: "A path is compared with the URL from its first slash on, and only `*` and a \
            final `$` are special. So a whole URL, a missing slash, quotation marks, several paths, \
            a placeholder such as `[slug]` or a remark make a rule match nothing, and a `#` cuts it short. It is an error if the \
            corrected rule would change a verdict, a warning where the intent is unclear, and a \
            note if other rules already have that effect.",
        source: "RFC 9309 §2.2.2, §2.2.3: a match starts at the first `/`, and only `*` and `$` \
            are special.",
        help: "write one plain path, from its first `/` on",
    },
    scope: Scope::RobotsTxt,
    supersedes: &["unencoded-path"],
    run,
};

/// The most rules that a group may have for a fix to write an exception to each.
const MAX_RULES: usize = 12;

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let mut verdicts = GroupVerdicts::new(&document.policy);
    for path in document.values(Key::is_rule) {
        if let Some(flaw) = Flaw::of(path.text) {
            report_flaw(document, path, flaw, &mut verdicts, findings);
        }
        if let Some(fragment) = fragment(document.body, path) {
            report_fragment(document, path, fragment, &mut verdicts, findings);
        }
    }
    verdicts.finish(findings);
}

fn report_flaw(
    document: &Document<'_>,
    path: Value<'_>,
    flaw: Flaw,
    verdicts: &mut GroupVerdicts<'_>,
    findings: &mut Findings<'_>,
) {
    let exceptions = (flaw == Flaw::Floating).then(|| exceptions(document, path)).flatten();
    let is_exception = exceptions.is_some();
    let meant = exceptions.unwrap_or_else(|| flaw.corrected(path.text));
    let changes_verdict = meant.is_empty()
        || is_exception
        || meant.iter().any(|it| verdicts.would_change(path.line.group, path.key, it.as_bytes()));
    // What a floating path was meant to match is a guess, and a bare host is about another site.
    let is_guess = matches!(flaw, Flaw::Floating | Flaw::Host | Flaw::Placeholder);
    let severity = match flaw {
        Flaw::LiteralDollar => Severity::Note,
        Flaw::Regex | Flaw::EarlyAnchor => Severity::Warning,
        _ if !changes_verdict => Severity::Note,
        _ => Severity::error_if(!is_guess),
    };
    let applicability = match flaw {
        Flaw::Floating | Flaw::LiteralDollar | Flaw::Placeholder => Applicability::Choice,
        Flaw::Url if names_another_host(document, path.text) => Applicability::Choice,
        _ => Applicability::of_correction(changes_verdict),
    };

    let describe = || {
        let consequence = match (flaw, meant.last()) {
            (Flaw::EarlyAnchor | Flaw::LiteralDollar, _) => {
                "Google looks for a dollar sign in the URL, and urllib drops the whole rule."
            }
            _ if is_exception => {
                "It matches nothing. Even with `/*` before it, any longer `Disallow` would win."
            }
            (_, Some(meant)) => &who_matches(path.text, meant),
            (_, None) => "Only `*` and a final `$` are special; the rest is literal.",
        };
        let is_harmless = severity == Severity::Note && flaw != Flaw::LiteralDollar;
        Description::new(format!("the path {} {}", quoted(path.text), flaw.complaint()))
            .note(consequence)
            .notes(
                matches!(flaw, Flaw::Url | Flaw::Host)
                    .then_some("A robots.txt applies only to its own host."),
            )
            .notes(
                is_harmless
                    .then_some("The other rules give that verdict anyway, so nothing is lost."),
            )
    };
    let kind = (flaw, applicability, meant.is_empty());
    findings.add_grouped(kind, severity, path.line.content, describe).fixes(|| match flaw {
        _ if meant.is_empty() => None,
        // As a path it would close this site, which is hardly ever the one that is meant.
        Flaw::Host => None,
        Flaw::Remark => Some(comment_out_remark(path, applicability)),
        _ => Some(replace_value(document, path, &meant, applicability)),
    });
}

/// For an `Allow` of an extension such as `.js`, the paths that win over each closed folder of its
/// group. `None` if the group closes none, or is too large for a line about each.
fn exceptions(document: &Document<'_>, path: Value<'_>) -> Option<Vec<String>> {
    let policy = &document.policy;
    let group = path.line.group.filter(|_| path.key == Key::Allow && path.text.starts_with('.'))?;
    let rules =
        Some(policy.rules_of(policy.groups.get(group)?)).filter(|it| it.len() <= MAX_RULES)?;
    let closed = rules
        .iter()
        .filter(|rule| !rule.allows && rule.can_match() && !rule.pattern.ends_with(b"$"));
    let folders = closed.map(|rule| String::from_utf8_lossy(&rule.pattern));
    let paths: Vec<String> =
        folders.map(|it| format!("{}*{}", it.trim_end_matches('*'), url_path(path.text))).collect();
    (!paths.is_empty()).then_some(paths)
}

/// Whether the URL is known to be of another site than the file.
fn names_another_host(document: &Document<'_>, url: &str) -> bool {
    let site = document.response.and_then(|response| response.requested_url());
    site.is_some_and(|site| {
        flaw::host(site)
            .is_some_and(|own| flaw::host(url).is_some_and(|it| !it.eq_ignore_ascii_case(own)))
    })
}

fn comment_out_remark(path: Value<'_>, applicability: Applicability) -> Fix {
    let (first, remark) = flaw::split_first_word(path.text);
    let rule = quoted_directive(path.key.spelling(), first.as_bytes());
    let edit = Edit::insert(path.span.end - remark.len(), "# ");
    Fix::new(applicability, format!("write {rule}, and start the remark with `#`"), [edit])
}

/// The `#` and the word that follow the path at once, as in `Disallow: /#/admin`.
fn fragment(body: &[u8], path: Value<'_>) -> Option<Span> {
    let rest = Span::new(path.span.end, path.line.end).of(body);
    let word = rest.split(u8::is_ascii_whitespace).next()?;
    // A comment that only lacks the space before it has more words.
    let is_alone = matches!(rest[word.len()..].trim_ascii_start(), [] | [b'#', ..]);
    (!path.text.is_empty() && word.starts_with(b"#") && is_alone)
        .then_some(Span::at(path.span.end, word.len()))
}

fn report_fragment(
    document: &Document<'_>,
    path: Value<'_>,
    fragment: Span,
    verdicts: &mut GroupVerdicts<'_>,
    findings: &mut Findings<'_>,
) {
    let content = path.line.content;
    let deciding_rule = verdicts.decide(path.line.group, ANY_URL).rule();
    let closes_site =
        deciding_rule.is_some_and(|rule| rule.is_ban() && rule.span.start == content.start);
    let rule = quoted_directive(path.key.spelling(), path.text.as_bytes());
    let describe = || {
        let consequence = if closes_site { ", which closes the whole site" } else { "" };
        Description::new(format!("`#` starts a comment, so this rule is {rule}{consequence}")).note(
            "No rule can match a fragment, which crawlers never send. A `#` in a name is `%23`.",
        )
    };
    findings
        .add_grouped("fragment", Severity::error_if(closes_site), content.join(fragment), describe)
        .fixes(|| {
            let encoded = String::from_utf8_lossy(fragment.of(document.body)).replace('#', "%23");
            [
                Fix::choice("write the `#` as `%23`", [Edit::replace(fragment, encoded)]),
                Fix::choice(
                    format!("keep {rule}, and put a space before the comment"),
                    [Edit::insert(fragment.start, " ")],
                ),
            ]
        });
}
