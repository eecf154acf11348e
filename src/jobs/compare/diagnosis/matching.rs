//! Why only one of two parsers matches a URL by a rule that both read alike.

use super::lines::decoding;
use crate::jobs::compare::cause::{Cause, Diagnosis};
use crate::parser::{Escapes, Profile};
use crate::policy::pattern::{needs_backtracking, split_anchor};
use crate::policy::{Rule, is_java_uri};
use crate::span::Span;

pub struct Mismatch<'m> {
    /// The rule of the parser that does match.
    pub rule: &'m Rule<'m>,
    pub value: Span,
    pub parsers: [&'m Profile; 2],
    pub body: &'m [u8],
    pub path: &'m str,
}

impl Mismatch<'_> {
    pub fn diagnose(&self) -> Diagnosis {
        if self.value.is_empty() {
            return Cause::EmptyRule.at(self.rule.span);
        }
        decoding(self.value, self.parsers, self.body)
            .or_else(|| self.implied_rule())
            .or_else(|| self.parsers.iter().find_map(|parser| self.quirk(parser.escapes)))
            .or_else(|| self.first(|byte| byte == b'%', 3).map(|escape| Cause::Escape.at(escape)))
            .unwrap_or_else(|| self.spelling())
    }

    fn implied_rule(&self) -> Option<Diagnosis> {
        let is_directory = self.rule.pattern.ends_with(b"$");
        let cause = if is_directory { Cause::IndexPage } else { Cause::LiteralDollar };
        self.rule.implied.then(|| cause.at(self.value))
    }

    /// What a parser that rewrites rules in this way makes of this one, if that is special.
    fn quirk(&self, escapes: Escapes) -> Option<Diagnosis> {
        let (span, text) = (self.value, self.value.of(self.body));
        let (open, is_anchored) = split_anchor(text);
        let is_rooted = matches!(text, [b'/' | b'*' | b'?', ..]);
        let sees_the_end = is_anchored || text.iter().any(|byte| b"?;".contains(byte));
        let (slashes, last) = (Span::at(span.start, 2), Span::at(span.end - 1, 1));
        Some(match escapes {
            Escapes::Wget if !is_rooted => Cause::NoLeadingSlash.at(span),
            Escapes::Protego if text.starts_with(b"http") => Cause::NoLeadingSlash.at(span),
            Escapes::Wget | Escapes::UrllibLegacy if is_anchored || open.contains(&b'*') => {
                Cause::NoWildcards.at(span)
            }
            Escapes::Wget if text.contains(&b'?') => Cause::NoQuery.at(span),
            Escapes::UrllibLegacy if matches!(text, [.., b'?' | b';']) => Cause::EmptyPart.at(last),
            Escapes::UrllibLegacy if text.starts_with(b"//") => Cause::EmptyPart.at(slashes),
            Escapes::CrawlerCommons if !is_java_uri(self.path) => Cause::InvalidUri.at(span),
            Escapes::CrawlerCommons
                if needs_backtracking(&self.rule.pattern, self.path.as_bytes()) =>
            {
                Cause::NoBacktracking.at(span)
            }
            Escapes::Urllib | Escapes::CrawlerCommons if open.contains(&b'$') => {
                Cause::InnerDollar.at(self.first(|byte| byte == b'$', 1)?)
            }
            Escapes::Urllib if self.path.starts_with("//") => {
                Cause::DoubleSlash.at(if text.starts_with(b"//") { slashes } else { span })
            }
            Escapes::Urllib if self.reaches_into_query(open) => Cause::QueryMarks.at(span),
            Escapes::Protego | Escapes::RobotsParser | Escapes::UrllibLegacy
                if self.path.ends_with(['?', ';']) && sees_the_end =>
            {
                Cause::EmptyPart.at(span)
            }
            _ => return None,
        })
    }

    /// Whether a wildcard puts one of `=&?` where it has another role in the URL than in the rule.
    fn reaches_into_query(&self, pattern: &[u8]) -> bool {
        let mut path = pattern.iter().take_while(|&&byte| byte != b'?');
        pattern.contains(&b'*')
            && match self.path.matches('?').count() {
                0 => false,
                1 => path.any(|byte| b"=&".contains(byte)),
                _ => pattern.iter().any(|byte| b"=&?".contains(byte)),
            }
    }

    fn spelling(&self) -> Diagnosis {
        let is_odd = |byte: u8| {
            byte.is_ascii() && (!byte.is_ascii_graphic() || b"\"<>\\^`{|}[]'".contains(&byte))
        };
        Cause::Unescaped.at(self.first(is_odd, 1).unwrap_or(self.value))
    }

    /// `len` bytes of the value, from the first that is `wanted`.
    fn first(&self, wanted: impl Fn(u8) -> bool, len: usize) -> Option<Span> {
        let at = self.value.of(self.body).iter().position(|&byte| wanted(byte))?;
        Some(Span::at(self.value.start + at, len).clip(self.value))
    }
}
