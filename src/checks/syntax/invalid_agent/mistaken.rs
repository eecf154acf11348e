//! Names that are proper tokens, but that no crawler has.

use crate::bytes::starts_with_ignore_case;
use crate::checks::support::correction::quoted_directive;
use crate::checks::{Description, Findings, Harm, Severity};
use crate::document::Document;
use crate::edit::{Applicability, Edit, Fix};
use crate::escape::quoted;
use crate::parser::grammar::is_product_token;
use crate::policy::Agent;
use crate::policy::crawlers::{self, Crawler};
use crate::span::Span;
use crate::words;

const OPENAI: &[&str] = &["GPTBot", "OAI-SearchBot", "ChatGPT-User"];
const ANTHROPIC: &[&str] = &["ClaudeBot", "Claude-SearchBot", "Claude-User"];
const GEMINI: &[&str] = &["Google-Extended"];

/// The names of companies and products, with the tokens of their crawlers.
const BRANDS: [(&str, &[&str]); 19] = [
    ("Google", &["Googlebot"]),
    ("Bing", &["Bingbot"]),
    ("OpenAI", OPENAI),
    ("OpenAIBot", OPENAI),
    ("OpenAI-GPT", OPENAI),
    ("ChatGPT", OPENAI),
    ("ChatGPTBot", OPENAI),
    ("GPT", OPENAI),
    ("Anthropic", ANTHROPIC),
    ("AnthropicBot", ANTHROPIC),
    ("Claude", ANTHROPIC),
    ("ClaudeAI", ANTHROPIC),
    ("Gemini", GEMINI),
    ("Bard", GEMINI),
    ("Google-Bard", GEMINI),
    ("Perplexity", &["PerplexityBot"]),
    ("PerplexityAI", &["PerplexityBot"]),
    ("CommonCrawl", &["CCBot"]),
    ("ByteDance", &["Bytespider"]),
];

/// What a name was meant to be.
#[derive(Clone, Copy)]
enum Meant {
    /// `all` for `*`, or a misspelt token.
    Token(&'static str),
    /// Some or all of these.
    Brand(&'static [&'static str]),
}

pub(super) fn report(document: &Document<'_>, findings: &mut Findings<'_>) {
    let policy = &document.policy;
    // Whether the file also names each token that was meant.
    let mut known: Vec<(&str, bool)> = Vec::new();
    for agent in &policy.agents {
        let Some(meant) = Meant::of(agent.name) else { continue };
        // A line with any other key is a `misspelt-key` or a `prose-directive`.
        if !starts_with_ignore_case(agent.span.of(document.body), b"user-agent:") {
            continue;
        }
        let token = meant.tokens()[0];
        if known.iter().all(|&(other, _)| other != token) {
            let mut names = policy.agents.iter().map(|it| it.name);
            known.push((token, names.any(|name| name.eq_ignore_ascii_case(token.as_bytes()))));
        }
        // Block lists give a real token in several spellings, to be safe.
        let is_spare =
            !matches!(meant, Meant::Token("*" | "Googlebot")) && known.contains(&(token, true));
        findings
            .add_grouped(token, Severity::warning_if(!is_spare), agent.span, || {
                meant.describe(agent, is_spare)
            })
            .fixes(|| (!is_spare).then(|| meant.fix(document, agent)));
    }
}

impl Meant {
    fn of(name: &[u8]) -> Option<Self> {
        let is = |word: &str| name.eq_ignore_ascii_case(word.as_bytes());
        if is("all") || is("any") {
            return Some(Self::Token("*"));
        }
        if let Some(&(_, tokens)) = BRANDS.iter().find(|(brand, _)| is(brand)) {
            return Some(Self::Brand(tokens));
        }
        let text = str::from_utf8(name).ok().filter(|it| it.len() > 2)?;
        let is_unknown = Crawler::by_token(text).is_none();
        let token = is_unknown
            .then(|| token_with_same_letters(text).or_else(|| misspelt_googlebot(text)))??;
        is_product_token(name).then_some(Self::Token(token))
    }

    const fn tokens(&self) -> &[&'static str] {
        match self {
            Self::Token(token) => std::slice::from_ref(token),
            Self::Brand(tokens) => tokens,
        }
    }

    fn describe(self, agent: &Agent<'_>, is_spare: bool) -> Description {
        let (name, tokens) = (quoted(agent.name), words::list(self.tokens().iter().map(quoted)));
        let description = Description::new(format!("no crawler is called {name}"));
        match self.tokens() {
            _ if is_spare => description.note("The file has the real token too."),
            ["*" | "Googlebot"] => description.misleading_google(),
            _ => description
                .note(format!("Its operator documents {tokens}."))
                .harm(Harm::RulesLost)
                .headline(format!("No crawler is called {name}, so its rules bind nobody.")),
        }
    }

    /// Only the owner knows which of a company's crawlers are meant.
    fn fix(self, document: &Document<'_>, agent: &Agent<'_>) -> Fix {
        let applicability = match self {
            Self::Token(_) => Applicability::Intended,
            Self::Brand(_) => Applicability::Choice,
        };
        let lines = self.tokens().iter().map(|it| quoted_directive("User-agent", it.as_bytes()));
        let text = self.tokens().join(&format!("{}User-agent: ", document.line_ending()));
        let name = Span::new(agent.span.end - agent.name.len(), agent.span.end);
        Fix::new(
            applicability,
            format!("write {}", words::list(lines)),
            [Edit::replace(name, text)],
        )
    }
}

/// A name that starts or ends otherwise may be another crawler's.
fn misspelt_googlebot(name: &str) -> Option<&'static str> {
    let [b'G' | b'g', .., b'T' | b't'] = name.as_bytes() else { return None };
    let is_close =
        name.len() <= 10 && strsim::osa_distance(&name.to_ascii_lowercase(), "googlebot") == 1;
    is_close.then_some("Googlebot")
}

/// The major token that differs from `name` only in one space or punctuation mark.
pub(super) fn token_with_same_letters(name: &str) -> Option<&'static str> {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
    }
    let alike =
        crawlers::with_initial_of(name.trim_start_matches(|c: char| !c.is_ascii_alphanumeric()));
    let mut tokens = alike.filter(|crawler| crawler.is_major()).map(|crawler| crawler.token);
    tokens.find(|token| token.len().abs_diff(name.len()) <= 1 && letters(token).eq(letters(name)))
}
