//! Scripts in XML. A browser runs each as it comes, and stops at the first error.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::ControlFlow::{self, Break, Continue};

use xmlparser::{ElementEnd, Error, Reference, Stream, StreamError, Token, Tokenizer};

use super::element::{Element, MAX_ATTRIBUTES, Namespace};
use super::html;
use super::policy::{Code, Policies};
use super::script::{Script, Trigger};
use crate::span::Span;

/// A deeper document is not read, which bounds the memory.
const MAX_DEPTH: usize = 256;

const XLINK: &str = "http://www.w3.org/1999/xlink";

/// The first script that is sure to run in the document, or else the first that may.
pub(super) fn find(text: &str, policies: Policies) -> Option<Script> {
    let mut reader = Reader { text, policies, ..Reader::default() };
    let _ = Tokenizer::from(text).try_for_each(|token| match token {
        Ok(token) => reader.read(token),
        // Chromium's parser takes more than this one does here.
        Err(
            Error::InvalidDeclaration(..)
            | Error::InvalidDoctype(..)
            | Error::InvalidElement(StreamError::InvalidName, _)
            | Error::InvalidAttribute(StreamError::InvalidName, _),
        ) => reader.give_up(),
        Err(_) => Break(()),
    });
    reader.found
}

/// The prefix and the local part of a name.
type Name<'a> = (&'a str, &'a str);

#[derive(Default)]
struct Tag<'a> {
    name: Name<'a>,
    span: Span,
    attributes: Vec<(Name<'a>, Cow<'a, str>)>,
    namespace: Option<Namespace>,
    /// The prefix of its `href` attribute that is in the namespace for links.
    xlink: Option<&'a str>,
    /// The text directly inside it, if it is a script.
    code: String,
}

impl Tag<'_> {
    /// The prefixes that it binds, with their namespaces.
    fn bindings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attributes.iter().filter_map(|(name, value)| match *name {
            ("", "xmlns") => Some(("", &**value)),
            ("xmlns", prefix) => Some((prefix, &**value)),
            _ => None,
        })
    }

    fn is_html(&self, name: &str) -> bool {
        self.namespace == Some(Namespace::Html) && self.name.1 == name
    }

    fn element(&self) -> Element<'_> {
        let attributes = self.attributes.iter().filter_map(|(name, value)| {
            let name = match *name {
                ("", local) => local,
                (prefix, "href") if Some(prefix) == self.xlink => "xlink:href",
                _ => return None,
            };
            Some((name.as_bytes().into(), value.as_bytes().into()))
        });
        Element { name: self.name.1.as_bytes().into(), attributes: attributes.collect() }
    }
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    policies: Policies,
    /// The start tag that is being read. Before the first, it is at offset 0.
    tag: Tag<'a>,
    open: Vec<Tag<'a>>,
    /// For each prefix, what the open elements bind it to.
    namespaces: HashMap<String, Vec<String>>,
    /// How many templates are open. Nothing in one runs.
    templates: usize,
    /// Whether a DTD elsewhere may define entities, as that of XHTML does.
    has_doctype: bool,
    found: Option<Script>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, token: Token<'a>) -> ControlFlow<()> {
        match token {
            Token::ProcessingInstruction { target, content, span } => {
                self.instruction(
                    target.as_str(),
                    content.map_or("", |it| it.as_str()),
                    span.range().into(),
                )?;
            }
            // A DTD inside the document can add both markup and attributes.
            Token::DtdStart { .. } => return self.give_up(),
            Token::EmptyDtd { .. } => self.has_doctype = true,
            Token::ElementStart { prefix, local, span } => {
                let name = (prefix.as_str(), local.as_str());
                self.tag = Tag { name, span: span.range().into(), ..Tag::default() };
            }
            Token::Attribute { span, .. } if span.starts_with(':') => return Break(()),
            Token::Attribute { prefix, local, value, .. } => {
                self.attribute((prefix.as_str(), local.as_str()), value.as_str())?;
            }
            Token::ElementEnd { end: ElementEnd::Close(prefix, local), .. } => {
                self.close((prefix.as_str(), local.as_str()))?;
            }
            Token::ElementEnd { end, span } => {
                let name = self.tag.name;
                self.open(span.end())?;
                if end == ElementEnd::Empty {
                    self.close(name)?;
                }
            }
            Token::Text { text } => {
                let text = self.decode(text.as_str())?;
                self.add_text(&text);
            }
            Token::Cdata { text, .. } => self.add_text(text.as_str()),
            _ => {}
        }
        Continue(())
    }

    fn instruction(&mut self, target: &str, content: &str, span: Span) -> ControlFlow<()> {
        // Only the declaration, at the very start, may have this name.
        if target.eq_ignore_ascii_case("xml") && (span.start > 0 || content.is_empty()) {
            return Break(());
        }
        let value = |name| pseudo_attribute(content, name);
        let is_xsl = value("type").is_some_and(|kind| kind != "text/css" && !kind.is_empty());
        if target != "xml-stylesheet" || !self.open.is_empty() || !is_xsl {
            return Continue(());
        }
        let url = value("href").unwrap_or_default().as_bytes();
        let code = Code::Linked { url, nonce: None, has_integrity: false };
        if !url.starts_with(b"#") && self.policies.admit(code, Trigger::StyleSheet).is_none() {
            return Continue(());
        }
        // What the style sheet writes takes the place of the document.
        self.found.get_or_insert(Script { span, trigger: Trigger::StyleSheet });
        Break(())
    }

    fn attribute(&mut self, name: Name<'a>, value: &'a str) -> ControlFlow<()> {
        if self.tag.attributes.len() == MAX_ATTRIBUTES {
            return self.give_up();
        }
        if self.tag.attributes.iter().any(|(other, _)| *other == name) {
            return Break(());
        }
        let value = self.decode(value)?;
        self.tag.attributes.push((name, value));
        Continue(())
    }

    fn open(&mut self, end: usize) -> ControlFlow<()> {
        if self.open.len() == MAX_DEPTH {
            return self.give_up();
        }
        let mut tag = std::mem::take(&mut self.tag);
        (tag.span.end, self.tag.span) = (end, Span::at(end, 0));
        for (prefix, url) in tag.bindings() {
            self.namespaces.entry(prefix.to_owned()).or_default().push(url.to_owned());
        }
        let bound = |prefix: &str| self.namespaces.get(prefix)?.last().map(String::as_str);
        let names = || tag.attributes.iter().map(|(name, _)| *name);
        if names()
            .any(|(prefix, _)| !matches!(prefix, "" | "xml" | "xmlns") && bound(prefix).is_none())
        {
            return Break(());
        }
        let is_link = |&(prefix, local): &Name<'_>| local == "href" && bound(prefix) == Some(XLINK);
        tag.xlink = names().find(is_link).map(|(prefix, _)| prefix);
        tag.namespace = bound(tag.name.0).and_then(namespace);
        if let Some(namespace) = tag.namespace.filter(|_| self.templates == 0) {
            let element = tag.element();
            let is_in_head = self.open.last().is_some_and(|parent| parent.is_html("head"));
            if let Some(policy) = element.policy().filter(|_| is_in_head && tag.is_html("meta")) {
                self.policies.add_from_meta(policy);
            }
            Script::keep(
                &mut self.found,
                tag.span,
                html::in_tag(&element, namespace, &self.policies, 0),
            )?;
        }
        self.templates += usize::from(tag.is_html("template"));
        self.open.push(tag);
        Continue(())
    }

    fn close(&mut self, name: Name<'_>) -> ControlFlow<()> {
        let Some(tag) = self.open.pop().filter(|tag| tag.name == name) else { return Break(()) };
        for (prefix, _) in tag.bindings() {
            let bound = self.namespaces.get_mut(prefix);
            if bound.is_some_and(|bound| bound.pop().is_some() && bound.is_empty()) {
                self.namespaces.remove(prefix);
            }
        }
        self.templates -= usize::from(tag.is_html("template"));
        let namespace = tag.namespace.filter(|_| name.1 == "script" && self.templates == 0);
        let Some(namespace) = namespace else { return Continue(()) };
        let element = tag.element();
        let trigger = element.as_script(namespace, tag.code.as_bytes(), &self.policies);
        // Chromium runs no module in XML, but the standard does.
        let trigger = trigger.map(|it| if element.is_module() { Trigger::Unknown } else { it });
        Script::keep(&mut self.found, tag.span, trigger)
    }

    fn add_text(&mut self, text: &str) {
        if let Some(script) = self.open.last_mut().filter(|tag| tag.name.1 == "script") {
            script.code.push_str(text);
        }
    }

    /// Replaces references, and stops at a bad one.
    fn decode(&mut self, text: &'a str) -> ControlFlow<(), Cow<'a, str>> {
        if !text.contains('&') {
            return Continue(text.into());
        }
        let (mut stream, mut decoded) = (Stream::from(text), String::new());
        loop {
            decoded += stream.consume_bytes(|_, byte| byte != b'&').as_str();
            if stream.at_end() {
                return Continue(decoded.into());
            }
            match stream.consume_reference() {
                // The parser puts this in place of a surrogate too, which is an error.
                Ok(Reference::Char(char::REPLACEMENT_CHARACTER)) => self.give_up()?,
                Ok(Reference::Char(character)) => decoded.push(character),
                Ok(Reference::Entity(_)) if self.has_doctype => self.give_up()?,
                _ => return Break(()),
            }
        }
    }

    /// From the open script or the last start tag on, this reader cannot tell what is markup.
    fn give_up(&mut self) -> ControlFlow<()> {
        let script = self.open.iter().find(|tag| tag.name.1 == "script");
        let start = script.unwrap_or(&self.tag).span.start;
        self.found = self.found.or_else(|| Script::suspected(self.text.as_bytes(), start));
        Break(())
    }
}

fn namespace(url: &str) -> Option<Namespace> {
    match url {
        "http://www.w3.org/1999/xhtml" => Some(Namespace::Html),
        "http://www.w3.org/2000/svg" => Some(Namespace::Svg),
        "http://www.w3.org/1998/Math/MathML" => Some(Namespace::MathMl),
        _ => None,
    }
}

/// The value of `name="value"` in a processing instruction.
fn pseudo_attribute<'a>(mut content: &'a str, name: &str) -> Option<&'a str> {
    loop {
        let (key, rest) = content.split_once('=')?;
        let rest = rest.trim_start();
        let quote = rest.chars().next()?;
        let (value, rest) = rest.strip_prefix(quote)?.split_once(quote)?;
        if key.trim() == name {
            return Some(value);
        }
        content = rest;
    }
}
