//! `invalid-agent`: a `User-agent` value that is not a product token, or that names no crawler.

mod mistaken;

use crate::bytes::{first_line, from};
use crate::checks::support::correction::{replace_value, unquoted};
use crate::checks::{Check, Code, Description, Family, Findings, Harm, Scope, Severity};
use crate::document::Document;
use crate::document::hidden::imitates;
use crate::document::syntax::Value;
use crate::edit::Applicability;
use crate::escape::quoted;
use crate::parser::Key;
use crate::parser::grammar::{is_product_token, is_token_byte};
use crate::policy::crawlers::{CRAWLERS, Crawler, product_token};
use crate::policy::{Agent, pattern};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "invalid-agent",
        family: Family::Syntax,
        summary: "A `User-agent` value that is not a product token, or names no crawler",
        explanation: "Google's parser cuts a name at the first character outside letters, `-` and \
            `_`, and a strict parser drops the line. It is a warning if the group misses a \
            crawler that it was meant for: a list, a wildcard or a whole header that stands for a \
            known crawler, a misspelt token, a company's name such as `OpenAI`, `all` for `*`, or no \
            name. A version, or a crawler's own name such as `MJ12bot`, is a note.",
        source: "RFC 9309 §2.2.1: a product token has only letters, `-` and `_`.",
        help: "write one crawler's token, as its operator documents it, on each `User-agent` \
            line",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

/// What is wrong with a name.
#[derive(Clone, Copy)]
enum Flaw<'a> {
    Empty,
    /// `Googlebot, Bingbot`
    List,
    /// `Google*`
    Wildcard,
    /// It stands for this token, which no parser finds in it: `"Googlebot"`, `Google Bot`.
    Garbled(&'a str),
    /// It looks like this token, but has letters of another script.
    Imitation(&'a str),
    /// `Mozilla/5.0 (compatible; ExampleBot/1.0)`
    Header,
    /// More follows this token: `Googlebot/2.1`.
    Suffix(&'a str),
    /// `MJ12bot` or `Sogou web spider`: not a token, but what that crawler is called.
    OwnName,
    /// Nothing that a crawler could be called.
    Nameless,
}

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for value in document.values(|key| key == Key::UserAgent) {
        // A name that has slipped onto the next line is `stray-text` there.
        let next_line =
            || first_line(from(document.body, value.line.end).trim_ascii_start()).trim_ascii_end();
        let name = if value.text.is_empty() { next_line() } else { value.text.as_bytes() };
        if !is_product_token(name) {
            report_invalid_token(document, value, findings);
        }
    }
    mistaken::report(document, findings);
}

fn report_invalid_token(document: &Document<'_>, value: Value<'_>, findings: &mut Findings<'_>) {
    let (name, flaw) = (value.text, Flaw::of(value.text));
    let severity = match flaw {
        Flaw::Suffix(_) => Severity::Note,
        // `Googlebot Mobile` binds Googlebot itself.
        Flaw::OwnName => Severity::warning_if(
            Agent::read_name(name.as_bytes()).eq_ignore_ascii_case(b"googlebot"),
        ),
        // Lists of bad bots have carried such names for decades, and no crawler is missed.
        Flaw::List => Severity::warning_if(listed_names(name).any(is_name_of_crawler)),
        Flaw::Header => Severity::warning_if(token_in_header(name).is_some()),
        // As the only name, one that names nobody leaves the file without effect.
        Flaw::Wildcard => Severity::warning_if(
            would_match_known_crawler(name)
                || (document.policy.agents.len() == 1
                    && Agent::read_name(name.as_bytes()).is_empty()),
        ),
        Flaw::Garbled(meant) => Severity::warning_if(
            Agent::read_name(name.as_bytes()) != meant.as_bytes()
                || Crawler::by_token(meant).is_some(),
        ),
        _ => Severity::Warning,
    };
    let correction = flaw.correction(name);
    let kind = (flaw.complaint(), correction.as_ref().map(|(_, applicability)| *applicability));
    findings.add_grouped(kind, severity, value.line.content, || flaw.describe(name)).fixes(|| {
        let (names, applicability) = correction?;
        Some(replace_value(document, value, &names, applicability).verbatim())
    });
}

impl<'a> Flaw<'a> {
    fn of(name: &'a str) -> Self {
        let (token, rest) =
            name.split_at(name.bytes().take_while(|&byte| is_token_byte(byte)).count());
        let mut known_tokens = CRAWLERS.iter().map(|crawler| crawler.token).chain(["*"]);
        let bare = unquoted(name).trim_matches([':', '=', ' ', '[', ']', '<', '>']);
        let is_mozilla = token.eq_ignore_ascii_case("mozilla");
        match rest.as_bytes() {
            _ if name.is_empty() => Self::Empty,
            _ if Crawler::by_token(name).is_some() => Self::OwnName,
            _ if rest.bytes().all(|byte| is_token_byte(byte) || byte.is_ascii_digit()) => {
                Self::OwnName
            }
            _ if !name.is_ascii()
                && let Some(meant) = known_tokens.find(|it| imitates(name, it)) =>
            {
                Self::Imitation(meant)
            }
            [b'/', ..] if is_mozilla => Self::Header,
            _ if !is_mozilla && is_list(name) => Self::List,
            [b'/' | b'+' | b',' | b';', ..] | [b' ', b'(', ..] if !token.is_empty() => {
                Self::Suffix(token)
            }
            b"*" if Crawler::by_token(token).is_some() => Self::Suffix(token),
            _ if bare != name && is_product_token(bare.as_bytes()) => Self::Garbled(bare),
            [b'*', next, ..] if token.is_empty() && !goes_on_as_name(*next) => Self::Garbled("*"),
            _ if name.contains('*') && !name.contains(char::is_alphanumeric) => Self::Garbled("*"),
            _ if rest.contains('*') => Self::Wildcard,
            _ if !name.contains(|c: char| c.is_ascii_alphanumeric()) => Self::Nameless,
            [b' ' | b'.', ..] => {
                mistaken::token_with_same_letters(name).map_or(Self::OwnName, Self::Garbled)
            }
            _ => Self::OwnName,
        }
    }

    const fn complaint(self) -> &'static str {
        match self {
            Self::Empty => "has no name",
            Self::List => "names several crawlers on one line",
            Self::Wildcard => "is not a wildcard",
            Self::Garbled(_) => "is not a product token",
            Self::Imitation(_) => "only looks like",
            Self::Header => "is a whole header, not a product token",
            Self::Suffix(_) => "has more than a product token",
            Self::OwnName => "has characters that a product token may not hold",
            Self::Nameless => "has no ASCII letter",
        }
    }

    fn describe(self, name: &str) -> Description {
        let (shown, complaint) = (quoted(name), self.complaint());
        let message = match self {
            Self::Empty => format!("`User-agent` {complaint}"),
            Self::Wildcard => format!("the `*` in {shown} {complaint}"),
            Self::Imitation(meant) => format!("{shown} {complaint} `{meant}`: it is not ASCII"),
            _ => format!("{shown} {complaint}"),
        };
        let read = Agent::read_name(name.as_bytes());
        let consequence = match read {
            [] => "To Google's parser it names nobody, and rfc9309 drops the line.".to_owned(),
            _ => {
                format!("Google's parser reads it as {}, and rfc9309 drops the line.", quoted(read))
            }
        };
        let remark = match self {
            Self::Empty => Some("urllib-legacy takes it for every crawler."),
            Self::OwnName => Some("If the crawler's operator documents this name, keep it."),
            _ => None,
        };
        let description = Description::new(message).note(consequence).notes(remark);
        match self {
            Self::List => description
                .harm(Harm::RulesLost)
                .headline(format!("{shown} {complaint}, and its rules bind the first at most.")),
            Self::Garbled(meant) | Self::Imitation(meant)
                if !meant.as_bytes().eq_ignore_ascii_case(read)
                    && (meant == "*" || meant.eq_ignore_ascii_case("googlebot")) =>
            {
                description.misleading_google()
            }
            _ => description,
        }
    }

    /// The names that were meant, if that is clear.
    fn correction(self, name: &'a str) -> Option<(Vec<&'a str>, Applicability)> {
        Some(match self {
            Self::Empty => (vec!["*"], Applicability::Choice),
            Self::List if listed_names(name).any(is_name_of_crawler) => {
                (listed_names(name).collect(), Applicability::Intended)
            }
            Self::Garbled("*") if name.contains(char::is_alphanumeric) => {
                (vec!["*"], Applicability::Choice)
            }
            Self::Garbled(meant) | Self::Imitation(meant) => {
                let is_misread = Agent::read_name(name.as_bytes()) != meant.as_bytes();
                (vec![meant], Applicability::of_correction(is_misread))
            }
            Self::Header => (vec![token_in_header(name)?], Applicability::Intended),
            Self::Suffix(token) if Crawler::by_token(token).is_some_and(Crawler::is_googles) => {
                (vec![token], Applicability::Safe)
            }
            // Other parsers compare the whole name, so the group may be meant for one version.
            Self::Suffix(token) => (vec![token], Applicability::Choice),
            Self::List | Self::Wildcard | Self::OwnName | Self::Nameless => return None,
        })
    }
}

/// Whether `next` makes a pattern of the `*` before it, as in `*bot` or `*.example.com`.
fn goes_on_as_name(next: u8) -> bool {
    is_token_byte(next) || next.is_ascii_digit() || matches!(next, b'.' | b'*')
}

/// Whether the name, if its `*` were a wildcard, would match a major crawler.
fn would_match_known_crawler(name: &str) -> bool {
    let pattern = format!("{}$", name.to_ascii_lowercase().replace(".*", "*"));
    let mut tokens = CRAWLERS.iter().map(|crawler| crawler.token.to_ascii_lowercase());
    tokens.any(|token| pattern::matches(pattern.as_bytes(), token.as_bytes()))
}

fn is_name_of_crawler(name: &str) -> bool {
    is_product_token(name.as_bytes()) || Crawler::by_token(product_token(name)).is_some()
}

fn is_list(value: &str) -> bool {
    let is_name = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '*')
            && !word.contains(['[', '&'])
    };
    !value.contains('(') && listed_names(value).nth(1).is_some() && listed_names(value).all(is_name)
}

/// The names on a line that lists them.
fn listed_names(value: &str) -> impl Iterator<Item = &str> {
    value.split([',', ';', '|']).flat_map(names_in_field)
}

/// A name may have spaces and slashes, so those separate names only if each is a known token.
fn names_in_field(field: &str) -> impl Iterator<Item = &str> {
    const SEPARATORS: [char; 3] = [' ', '\t', '/'];
    let is_filler = |word: &str| matches!(word, "" | "and" | "or" | "&" | "+");
    let field = field.trim().trim_start_matches("and ");
    // The `*` of `Googlebot/*` stands for a version.
    let is_known =
        |word: &str| (word == "*" && !field.contains('/')) || Crawler::by_token(word).is_some();
    let has_several = field.contains(SEPARATORS)
        && field.split(SEPARATORS).all(|word| is_filler(word) || is_known(word));
    field.split(move |c| has_several && SEPARATORS.contains(&c)).filter(move |it| !is_filler(it))
}

/// A crawler's token in a whole header, if it is a field of its own and not the last word of a name.
fn token_in_header(header: &str) -> Option<&str> {
    let token = product_token(header);
    let mut fields =
        header.split([';', '(', ')']).skip(1).filter_map(|it| it.trim().split('/').next());
    let name = token.to_ascii_lowercase();
    let is_crawler = Crawler::by_token(token).is_some()
        || ["bot", "spider", "crawler"].iter().any(|it| name.ends_with(it));
    (is_crawler && fields.any(|field| field.eq_ignore_ascii_case(token))).then_some(token)
}
