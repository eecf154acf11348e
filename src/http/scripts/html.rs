//! Scripts in HTML, by its tokenizer. A `#` hides nothing from a browser, but `<!-- -->` does.

use std::borrow::Cow;
use std::ops::ControlFlow::{self, Break, Continue};

use super::element::{Element, MAX_ATTRIBUTES, Namespace};
use super::policy::Policies;
use super::script::{Script, Trigger};
use crate::bytes::is_listed;
use crate::markup::{self, Token, TokenKind};
use crate::span::Span;

/// How many frames deep a `srcdoc` is read.
const MAX_DEPTH: usize = 3;

/// The start tags that never start the body.
const HEAD_TAGS: &str =
    "html head base basefont bgsound link meta noframes script style template title";

/// Once a script may run, only the attributes of these can show that one is sure to.
const DECISIVE_TAGS: &str = "script iframe body svg meta template";

/// The first script that is sure to run in the page, or else the first that may.
pub(super) fn find(page: &[u8], policies: Policies, depth: usize) -> Option<Script> {
    let mut reader = Reader { page, policies, depth, ..Reader::default() };
    while reader.step().is_continue() {}
    reader.found
}

/// The surest trigger of any code that an element of HTML or XML has in its start tag.
pub(super) fn in_tag(
    element: &Element<'_>,
    namespace: Namespace,
    policies: &Policies,
    depth: usize,
) -> Option<Trigger> {
    let inner = element.inner_page().filter(|_| namespace == Namespace::Html).and_then(|page| {
        if depth == MAX_DEPTH {
            return Some(Trigger::Unknown);
        }
        let mut inherited = policies.clone();
        inherited.is_in_doubt |= element.get("csp").is_some();
        Some(find(page, inherited, depth + 1)?.trigger)
    });
    inner.into_iter().chain(element.in_attributes(namespace, policies)).min()
}

/// How far the page has come. A `<meta>` sets a policy only before the body.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Section {
    #[default]
    Head,
    AfterHead,
    Body,
}

#[derive(Default)]
struct Reader<'a> {
    page: &'a [u8],
    policies: Policies,
    depth: usize,
    at: usize,
    section: Section,
    /// A second `<body>` only adds the attributes that the first lacks.
    has_body_tag: bool,
    /// How many templates are open. Nothing in one runs.
    templates: usize,
    /// Whether `<svg>` or `<math>` has been opened; the latter, if both have. Where they end
    /// depends on the tree, so what follows is read both as HTML and as their content.
    foreign: Option<Namespace>,
    found: Option<Script>,
}

impl<'a> Reader<'a> {
    /// Reads one token, with the raw text after it.
    fn step(&mut self) -> ControlFlow<()> {
        let Some(token) = Token::next(self.page, self.at) else { return Break(()) };
        if self.section != Section::Body && self.templates == 0 {
            self.section = self.section_at(token);
        }
        self.at = token.span.end;
        let name = token.name.of(self.page);
        match token.kind {
            TokenKind::StartTag { .. } => return self.start_tag(token),
            TokenKind::EndTag if is_listed(name, "template") => {
                self.templates = self.templates.saturating_sub(1);
            }

            _ if self.foreign.is_some() && token.span.of(self.page).starts_with(b"<![CDATA[") => {
                return self.give_up(token);
            }
            _ => {}
        }
        Continue(())
    }

    /// The section that this token, and the text before it, leave the page in.
    fn section_at(&self, token: Token) -> Section {
        let text = Span::new(self.at, token.span.start).of(self.page);
        let is_blank = |text: &[u8]| text.iter().all(|&it| it == 0 || it.is_ascii_whitespace());
        let name = token.name.of(self.page);
        match token.kind {
            _ if !is_blank(text) && !is_blank(&markup::decode_attribute(text)) => Section::Body,
            TokenKind::StartTag { .. } if is_listed(name, HEAD_TAGS) => self.section,
            TokenKind::StartTag { .. }
                if is_listed(name, "noscript") && self.section == Section::Head =>
            {
                Section::Head
            }
            TokenKind::StartTag { .. } => Section::Body,
            TokenKind::EndTag if is_listed(name, "body html br") => Section::Body,
            TokenKind::EndTag if is_listed(name, "head") => Section::AfterHead,
            _ => self.section,
        }
    }

    fn start_tag(&mut self, token: Token) -> ControlFlow<()> {
        let Some(element) = self.element(token) else { return self.give_up(token) };
        let raw = token.raw_text(self.page);
        let text = raw.as_ref().map_or(&[][..], |raw| raw.text.of(self.page));
        let is_closed = raw.as_ref().is_none_or(|raw| raw.end.is_some());
        if self.templates == 0 {
            self.policies.is_in_doubt |= element.names_refused_encoding();
            if let Some(policy) = element.policy().filter(|_| self.section != Section::Body) {
                self.policies.add_from_meta(policy);
            }
            let as_script = element.is("script").then(|| self.script(&element, text, is_closed));
            let in_tag = self.in_tag(&element);
            let trigger = as_script.flatten().into_iter().chain(in_tag).min();
            Script::keep(&mut self.found, token.span, trigger)?;
        }
        let is_foreign = self.foreign.is_some();
        match &*element.name {
            b"body" => self.has_body_tag = true,
            b"svg" => self.foreign = self.foreign.or(Some(Namespace::Svg)),
            b"math" => self.foreign = Some(Namespace::MathMl),
            // These change how the tags after them are read, unless they are out of place.
            b"frameset" => return self.give_up(token),
            b"col" if self.templates > 0 => return self.give_up(token),
            b"template" | b"plaintext" if is_foreign => return self.give_up(token),
            b"template" if element.get("shadowrootmode").or(element.get("for")).is_some() => {
                return self.give_up(token);
            }
            b"template" => self.templates += 1,
            b"plaintext" => return Break(()),
            // In SVG and MathML, even `<style>` holds markup.
            _ if is_foreign && text.contains(&b'<') => return self.give_up(token),
            _ => {}
        }
        self.at = raw.map_or(self.at, |raw| raw.end.unwrap_or(self.page.len()));
        Continue(())
    }

    /// `None` if it has too many attributes.
    fn element(&self, token: Token) -> Option<Element<'a>> {
        let lower = |name: &'a [u8]| {
            let is_lower = !name.iter().any(u8::is_ascii_uppercase);
            if is_lower { Cow::Borrowed(name) } else { name.to_ascii_lowercase().into() }
        };
        let name = lower(token.name.of(self.page));
        let matters = self.found.is_none() || is_listed(&name, DECISIVE_TAGS);
        let written = matters.then(|| token.attributes(self.page)).into_iter().flatten();
        let attributes =
            written.map(|(name, value)| (lower(name), markup::decode_attribute(value)));
        let attributes: Vec<_> = attributes.take(MAX_ATTRIBUTES + 1).collect();
        (attributes.len() <= MAX_ATTRIBUTES).then_some(Element { name, attributes })
    }

    fn in_tag(&self, element: &Element<'_>) -> Option<Trigger> {
        let (namespace, is_in_doubt) = match &*element.name {
            b"svg" => (Namespace::Svg, self.foreign == Some(Namespace::MathMl)),
            b"body" => (Namespace::Html, self.has_body_tag),
            _ => (Namespace::Html, self.foreign.is_some()),
        };
        let trigger = in_tag(element, namespace, &self.policies, self.depth)?;
        Some(if is_in_doubt && trigger == Trigger::Load { Trigger::Unknown } else { trigger })
    }

    fn script(&self, element: &Element<'_>, text: &[u8], is_closed: bool) -> Option<Trigger> {
        let in_html =
            element.as_script(Namespace::Html, text, &self.policies).filter(|_| is_closed);
        let Some(foreign) = self.foreign else { return in_html };
        let in_svg = element.as_script(Namespace::Svg, text, &self.policies);
        // In SVG, references are decoded before the hash is taken.
        let may_differ = in_html.is_none() && text.contains(&b'&');
        if foreign == Namespace::Svg && in_html == in_svg && !may_differ {
            return in_html;
        }
        (may_differ || in_html.or(in_svg).is_some()).then_some(Trigger::Unknown)
    }

    /// From this token on, only the tree could tell what is markup.
    fn give_up(&mut self, token: Token) -> ControlFlow<()> {
        self.found = self.found.or_else(|| Script::suspected(self.page, token.span.start));
        Break(())
    }
}
