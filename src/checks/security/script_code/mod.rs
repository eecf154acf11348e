//! `script-code`: code between its own tags, and code that has none.

mod untagged;

use memchr::{memchr, memchr_iter, memmem};

use super::codes::SCRIPT_CODE;
use super::passage::{Passage, find_text, is_comment, is_one_of, mentions, uncommented};
use crate::checks::{Detail, Results, Severity};
use crate::encoding::text::{first_line, from, is_break, opens_with, until};
use crate::markup::{Role, Tag};
use crate::span::Span;
use crate::{escape, script, words};
use untagged::{has_syntax, is_armed, is_code_line};

/// How much of a block is read to tell code from a remark about code.
const OPENING: usize = 256;

/// What opens a block of code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Php,
    /// `<% … %>`.
    Template,
    /// `<!--#exec … -->`.
    Include,
    Script,
    /// A tag that loads or runs something by its attributes.
    Active,
}

impl Kind {
    const fn name(self) -> &'static str {
        match self {
            Self::Php => "PHP code",
            Self::Template => "ASP or JSP code",
            Self::Include => "a server-side include",
            Self::Script => "a script",
            Self::Active => "markup that loads or runs something",
        }
    }

    const fn closer(self) -> &'static str {
        match self {
            Self::Php => "?>",
            Self::Template => "%>",
            Self::Include => "-->",
            Self::Script | Self::Active => "</script>",
        }
    }
}

pub(super) fn check(passage: &Passage<'_>, findings: &mut Results) {
    let (mut done, mut has_page_script) = (passage.span.start, false);
    let angles = memchr_iter(b'<', passage.bytes()).map(|at| passage.span.start + at);
    for (kind, span) in blocks(*passage, angles) {
        untagged::check(passage, Span::new(done, span.start), findings);
        done = span.end;
        // One finding speaks for all the scripts of a page.
        let is_pages = passage.is_in_page(span) && matches!(kind, Kind::Script | Kind::Active);
        if !(is_pages && has_page_script) {
            report(passage, kind, span, findings);
        }
        has_page_script |= is_pages;
    }
    untagged::check(passage, Span::new(done, passage.span.end), findings);
}

/// Looks for PHP alone, which a server should have run, in a page or in the data of a file.
pub(super) fn check_page(bytes: &[u8], findings: &mut Results) {
    let passage = Passage::whole(bytes);
    let opens_php = |&at: &usize| mentions(until(from(bytes, at), 5), "<?php|<?=");
    for (kind, span) in blocks(passage, memmem::find_iter(bytes, b"<?").filter(opens_php)) {
        report(&passage, kind, span, findings);
    }
}

fn report(passage: &Passage<'_>, kind: Kind, span: Span, findings: &mut Results) {
    let code = span.of(passage.text);
    let powers = script::powers(code);
    let (severity, context) = match kind {
        Kind::Script | Kind::Active if passage.is_in_page(span) => {
            (Severity::Warning, "It belongs to the web page that is served with the rules.")
        }
        Kind::Script | Kind::Active => (
            Severity::Error,
            "A browser runs it if it takes the file for HTML, and whatever added it may add it to \
                every page.",
        ),
        Kind::Php | Kind::Template
            if powers.is_empty()
                && !mentions(code, "`|include|require|$_G|$_P|$_R|$_C|$_F|$_=|](")
                && !calls_variable(code) =>
        {
            (Severity::Warning, "The server sent this source instead of running it.")
        }
        _ => (
            Severity::Error,
            "It does nothing here, but runs if another script includes this file.",
        ),
    };
    findings.add(&SCRIPT_CODE, severity, passage.with_comment_mark(span), || {
        describe(kind.name(), passage.is_in_comment(span.start), code).note(context)
    });
}

/// Whether a function is called by a name that a variable holds, as in `$f(`.
fn calls_variable(code: &[u8]) -> bool {
    let mut variables = code.split(|&byte| byte == b'$').skip(1);
    variables
        .any(|rest| rest.iter().find(|&&b| b != b'_' && !b.is_ascii_alphanumeric()) == Some(&b'('))
}

fn describe(what: &str, is_in_comment: bool, code: &[u8]) -> Detail {
    let place = if is_in_comment { " in a comment" } else { "" };
    let detail = Detail::new(format!("{what}{place}: {}", escape::quoted(code)));
    match script::powers(code) {
        powers if powers.is_empty() => detail,
        powers => detail.note(format!("It {}.", words::list(powers.iter().map(|p| p.describe())))),
    }
}

/// The outermost blocks that open at any of the `angles`.
fn blocks(
    passage: Passage<'_>,
    angles: impl Iterator<Item = usize>,
) -> impl Iterator<Item = (Kind, Span)> {
    let (mut blocks, mut done) = (Blocks { passage, missing: Vec::new() }, 0);
    angles.filter_map(move |angle| {
        (angle >= done).then(|| blocks.at(angle))?.inspect(|(_, span)| done = span.end)
    })
}

struct Blocks<'a> {
    passage: Passage<'a>,
    /// The closers that do not occur in the rest, and so are not searched for again.
    missing: Vec<&'static str>,
}

impl Blocks<'_> {
    fn at(&mut self, angle: usize) -> Option<(Kind, Span)> {
        let text = until(self.passage.text, self.passage.span.end);
        let (kind, inside) = opener(text, angle)?;
        let lead = self.passage.lead(angle);
        let tag = Span::new(angle, inside).of(text);
        // A remark may quote a tag that loads one of the site's own files.
        let is_example =
            || self.passage.is_in_remark(angle) && !mentions(tag, "//|\\|&#| on|:|srcdoc");
        let is_proved = match kind {
            Kind::Include => true,
            Kind::Active => !is_example(),
            Kind::Script if mentions(tag, "src=|src =") => !is_example(),
            Kind::Php | Kind::Script if lead.is_empty() && inside > angle + "<?=".len() => true,
            _ => opens_as_code(from(text, inside)),
        };
        if !is_proved || (is_in_pattern(lead) && !is_backdoor(kind, from(text, inside))) {
            return None;
        }
        let end = match kind {
            Kind::Active => inside + closing_tag_len(from(text, inside)),
            _ => self.end(kind, inside).unwrap_or_else(|| self.open_end(angle)),
        };
        Some((kind, Span::new(angle, end)))
    }

    fn end(&mut self, kind: Kind, inside: usize) -> Option<usize> {
        let closer = Some(kind.closer()).filter(|closer| !self.missing.contains(closer))?;
        let found =
            find_text(Span::new(inside, self.passage.span.end).of(self.passage.text), closer);
        self.missing.extend(found.is_none().then_some(closer));
        Some(inside + found? + closer.len())
    }

    /// A block that is never closed ends before the first comment that is not code.
    fn open_end(&self, angle: usize) -> usize {
        let Passage { text, span, .. } = self.passage;
        let lines = self.passage.lines(Span::new(angle, span.end));
        let code =
            lines.take_while(|line| !is_comment(line.of(text)) || is_code_line(line.of(text)));
        let end = code.last().map_or(span.end, |line| line.end);
        self.passage.without_directives(Span::new(angle, end)).end
    }
}

/// The kind of block that opens at `angle`, and where its inside starts.
fn opener(text: &[u8], angle: usize) -> Option<(Kind, usize)> {
    let rest = from(text, angle);
    let (kind, len) = match rest {
        _ if opens_with(rest, b"<?php") => (Kind::Php, 5),
        [_, b'?', b'=', ..] => (Kind::Php, 3),
        [_, b'?', b'\t'..=b' ' | b'$' | b'@', ..] => (Kind::Php, 2),
        [_, b'?', ..] if script::marks(until(rest, 20)).next().is_some() => (Kind::Php, 2),
        [_, b'%', ..] => (Kind::Template, 2),
        _ if opens_with(rest, b"<!--#exec ") => (Kind::Include, 10),
        _ => {
            let tag =
                Tag::at(text, angle).filter(|t| matches!(t.role, Role::Open | Role::Empty))?;
            let is_script = tag.name.eq_ignore_ascii_case(b"script");
            let kind = if is_script { Kind::Script } else { Kind::Active };
            return (is_script || is_active(text, tag)).then_some((kind, tag.end));
        }
    };
    Some((kind, angle + len))
}

fn is_active(text: &[u8], tag: Tag<'_>) -> bool {
    tag.attributes(text).any(|(name, value)| {
        (opens_with(name, b"on") && value.iter().any(|byte| b"(=`".contains(byte)))
            || opens_with(value, b"javascript:")
            || (is_one_of(tag.name, "iframe|frame|embed|object")
                && is_one_of(name, "src|srcdoc|data"))
            || (is_one_of(tag.name, "meta")
                && is_one_of(name, "content")
                && mentions(value, "url="))
    })
}

/// The length of the closing tag that `bytes` start with, if they do.
fn closing_tag_len(bytes: &[u8]) -> usize {
    let tag = bytes.starts_with(b"</").then(|| Tag::at(bytes, 0)).flatten();
    tag.map_or(0, |tag| tag.end)
}

/// Whether a URL or a pattern goes on here, as in `Disallow: /search?q=<script>`.
fn is_in_pattern(lead: &[u8]) -> bool {
    let word = lead.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    let is_path = word.starts_with(b"/") || (word.starts_with(b"*") && mentions(lead, "allow"));
    is_path
        && matches!(word, [.., b'*' | b'=' | b'?' | b'&' | b'"' | b'\''] | [.., b'"' | b'\'', b'>'])
}

/// No rule needs working PHP to keep crawlers from a URL.
fn is_backdoor(kind: Kind, inside: &[u8]) -> bool {
    kind == Kind::Php && is_armed(first_line(until(inside, OPENING)))
}

/// Whether what follows an opening tag is code, and not the rest of a sentence about the tag.
fn opens_as_code(inside: &[u8]) -> bool {
    let inside = until(inside, OPENING).trim_ascii_start();
    let inside = inside.strip_prefix(b"<!--").unwrap_or(inside);
    let inside = until(inside, memchr(b'<', inside).unwrap_or(OPENING));
    let mut lines = inside.split(|&byte| is_break(byte)).map(uncommented);
    let Some(first) = lines.find(|line| !line.is_empty()) else { return false };
    let is_word = |word: &&[u8]| word.iter().all(u8::is_ascii_alphabetic);
    let is_prose = first.split(|&byte| byte == b' ').take(3).filter(is_word).count() == 3;
    let is_statement = matches!(first, [b'@' | b'/' | b'(' | b'!', ..] | [.., b';']);
    !is_prose && (is_statement || has_syntax(first) || mentions(first, "=|; ?>|;?>|' ?>|\" ?>"))
}
