//! `hidden-links`: link spam, hidden or not.

use bstr::ByteSlice;
use regex::bytes::regex;

use crate::bytes::{from, is_break, is_comment, until};
use crate::checks::support::symptoms;
use crate::checks::{Check, Code, Confidence, Description, Family, Findings, Scope, Severity};
use crate::document::{Document, FreeText};
use crate::http::urls;
use crate::markup::{Role, Tag, TagReader};
use crate::span::Span;
use crate::{edit, escape, words};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "hidden-links",
        family: Family::Security,
        summary: "Links that are hidden from view, or a farm of them",
        explanation: "Link spam is injected into every response of a hacked site, robots.txt included, \
            where it is easier to see than in the pages. Links that a style, an attribute or an HTML \
            comment hides are an error, and so are links to many other hosts. A few visible links \
            outside any comment are a warning.",
        source: "Hidden links break the spam policies of search engines.",
        help: "look for the same links in the site's pages, and for the code that adds them",
    },
    scope: Scope::Any,
    supersedes: symptoms::OF_INJECTED_MARKUP,
    run,
};

/// Links to this many hosts are a link farm. The count stops here.
const MANY_HOSTS: usize = 5;
/// Fewer visible links than this are a signature or an advert.
const SEVERAL_LINKS: usize = 3;
const HTML_COMMENT: &str = "an HTML comment";

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    for text in document.free_text() {
        for_each_block(&text, |block| {
            let Some((severity, confidence)) = block.severity(&text) else { return };
            let span = text.with_comment_mark(block.span);
            let description = || {
                let kind = if block.hidden_links > 0 { "hidden link" } else { "injected link" };
                let evidence = format!("the file holds {}", words::count(block.links, kind));
                let description = block.describe().notes(text.view.place_note());
                description.confidence(confidence).intrusion(severity, &evidence)
            };
            findings.add(severity, text.view.to_body(span), description).fixes(|| {
                text.view.removable(span).map(|it| edit::remove(document, it, "remove the links"))
            });
        });
    }
}

fn for_each_block<'a>(text: &FreeText<'a>, mut each: impl FnMut(Block<'a>)) {
    let bytes = text.up_to_end();
    let mut open: Option<Block<'_>> = None;
    // Where the latest HTML comment ends; past the text if it never does.
    let mut comment_end = 0;
    let mut tags = TagReader::new(bytes);
    for angle in text.angles() {
        let Some(tag) = tags.at(angle) else { continue };
        if let Some(block) = open.take_if(|block| block.ends_before(bytes, angle)) {
            each(block);
        }
        if tag.role == Role::Comment && comment_end < tag.end {
            comment_end = tag.section_end(bytes).unwrap_or(usize::MAX);
        }
        let new_block = || Block { span: Span::at(angle, 0), ..Block::default() };
        open.get_or_insert_with(new_block).add(bytes, tag, comment_end);
    }
    open.into_iter().for_each(each);
}

/// Tags that belong together, and the links among them.
#[derive(Default)]
struct Block<'a> {
    span: Span,
    /// How many elements are open at the latest tag.
    depth: usize,
    /// What hides the content at the latest tag.
    hiding: Option<Hiding>,
    links: usize,
    hidden_links: usize,
    /// What hides the first hidden link.
    hidden_by: String,
    /// Where the first few links lead.
    targets: Vec<&'a [u8]>,
    hosts: Vec<&'a str>,
}

/// Something that takes content out of sight.
struct Hiding {
    /// Its name in a message.
    name: String,
    /// It applies while at least this many elements are open. A style sheet has 0.
    depth: usize,
}

impl<'a> Block<'a> {
    /// Whether the author's own comments come between the block and the tag at `angle`.
    fn ends_before(&self, text: &[u8], angle: usize) -> bool {
        let gap = Span::new(self.span.end, angle).of(text);
        let mut whole_lines = gap.split(|&byte| is_break(byte));
        whole_lines.next();
        whole_lines.next_back();
        let can_end = self.depth == 0 || (self.hiding.is_none() && self.links == 0);
        can_end && whole_lines.any(is_comment)
    }

    fn add(&mut self, text: &'a [u8], tag: Tag<'a>, comment_end: usize) {
        let is_in_html_comment = (tag.end..=text.len()).contains(&comment_end);
        self.span.end = self.span.end.max(if is_in_html_comment { comment_end } else { tag.end });
        match tag.role {
            Role::Open => {
                self.depth += 1;
                if self.hiding.is_none() {
                    self.hiding = Hiding::by(text, tag, self.depth);
                }
                // A style sheet hides the links before it too.
                if let Some(Hiding { name, depth: 0 }) = &self.hiding
                    && self.hidden_links < self.links
                {
                    self.hidden_links = self.links;
                    self.hidden_by.clone_from(name);
                }
                if let Some(target) = link_target(text, tag) {
                    self.add_link(target, is_in_html_comment);
                }
            }
            Role::Close => {
                self.depth = self.depth.saturating_sub(1);
                self.hiding.take_if(|hiding| self.depth < hiding.depth);
            }
            _ => {}
        }
    }

    fn add_link(&mut self, target: &'a [u8], is_in_html_comment: bool) {
        self.links += 1;
        let by_element = self.hiding.as_ref().map(|hiding| hiding.name.as_str());
        if let Some(name) = by_element.or(is_in_html_comment.then_some(HTML_COMMENT)) {
            self.hidden_links += 1;
            if self.hidden_links == 1 {
                self.hidden_by = name.to_owned();
            }
        }
        if self.targets.len() < SEVERAL_LINKS {
            self.targets.push(target);
        }
        let host = str::from_utf8(target).map_or("", |url| urls::Parts::of(url.trim()).host);
        if !host.is_empty() && self.hosts.len() < MANY_HOSTS && !self.hosts.contains(&host) {
            self.hosts.push(host);
        }
    }

    fn severity(&self, text: &FreeText<'_>) -> Option<(Severity, Confidence)> {
        let warning = (Severity::Warning, Confidence::Possible);
        let is_farm = self.hosts.len() == MANY_HOSTS;
        // A plugin signs its work with a link in an HTML comment.
        let is_signature = self.links < SEVERAL_LINKS && self.hidden_by == HTML_COMMENT;
        if text.is_in_page(self.span) {
            // A page hides its own menus.
            (is_farm && self.hidden_links >= MANY_HOSTS).then_some(warning)
        } else if self.hosts.is_empty() && text.follows_prose(self.span.start) {
            // Such as the link to a trap for crawlers, which a comment explains.
            None
        } else if self.hidden_links > 0 && !is_signature {
            Some((Severity::Error, Confidence::Certain))
        } else if text.is_in_comment(self.span.start) {
            (self.links > MANY_HOSTS).then_some(warning)
        } else if is_farm {
            Some((Severity::Error, Confidence::Likely))
        } else {
            (self.links >= SEVERAL_LINKS).then_some(warning)
        }
    }

    fn describe(&self) -> Description {
        let message = match self.hidden_links {
            0 => format!("a block of {}", words::count(self.links, "link")),
            hidden => format!("{} hidden by {}", words::count(hidden, "link"), self.hidden_by),
        };
        let more = self.links - self.targets.len();
        let more = (more > 0).then(|| format!("{} more", words::number(more)));
        let targets = self.targets.iter().map(|target| escape::quoted(target).to_string());
        Description::new(message)
            .note(format!("Linked: {}.", words::list(targets.chain(more))))
            .note("Whatever put this here probably puts it in the site's pages too.")
    }
}

fn link_target<'a>(text: &'a [u8], tag: Tag<'a>) -> Option<&'a [u8]> {
    if !tag.name.eq_ignore_ascii_case(b"a") {
        return None;
    }
    let href = tag.attributes(text).find(|(name, _)| name.eq_ignore_ascii_case(b"href"));
    href.map(|(_, target)| target)
}

impl Hiding {
    /// How `tag`, which is the last of `depth` open ones, hides content.
    fn by(text: &[u8], tag: Tag<'_>, depth: usize) -> Option<Self> {
        let quoted = |evidence: &[u8]| escape::quoted(evidence.trim_ascii()).to_string();
        match &tag.name.to_ascii_lowercase()[..] {
            b"style" | b"script" => {
                let content = from(text, tag.end);
                let content = until(content, content.find_byte(b'<')?);
                let by_script = content.contains_str(".style.").then(|| "a script".to_owned());
                let name = hiding_declaration(content).map(quoted).or(by_script)?;
                Some(Self { name, depth: 0 })
            }
            b"noscript" | b"noframes" | b"template" => Some(Self { name: quoted(tag.name), depth }),
            _ => Some(Self { name: quoted(hiding_attribute(text, tag)?), depth }),
        }
    }
}

/// The part of the first attribute that takes its element out of sight.
fn hiding_attribute<'a>(text: &'a [u8], tag: Tag<'a>) -> Option<&'a [u8]> {
    tag.attributes(text).find_map(|(name, value)| match &name.to_ascii_lowercase()[..] {
        b"style" => hiding_declaration(value),
        b"class" => value.fields_with(char::is_whitespace).any(is_hiding_class).then_some(value),
        b"width" | b"height" => is_tiny(&value.to_ascii_lowercase()).then_some(name),
        // A font's size is a step from 1 to 7, not a length.
        b"size" => matches!(value, b"0" | b"1").then_some(name),
        b"hidden" => Some(name),
        _ => None,
    })
}

/// `overflow-hidden` only clips what does not fit.
fn is_hiding_class(class: &[u8]) -> bool {
    regex!("(?i-u)hidden|d-none|sr-only").is_match(class) && !class.contains_str("overflow-")
}

/// The first CSS declaration that takes an element out of sight.
fn hiding_declaration(css: &[u8]) -> Option<&[u8]> {
    // White text can be read on any other colour.
    let mut backgrounds = declarations(css).filter(|(_, name, _)| name.starts_with(b"background"));
    let has_backdrop = backgrounds.any(|(_, _, value)| !is_white(&value));
    let found = declarations(css).find(|(_, property, value)| match &property[..] {
        b"color" => value == b"transparent" || (is_white(value) && !has_backdrop),
        _ => hides(property, value),
    });
    found.map(|(declaration, ..)| declaration)
}

/// Each declaration, with its property and value in lower case.
fn declarations(css: &[u8]) -> impl Iterator<Item = (&[u8], Vec<u8>, Vec<u8>)> {
    css.split(|byte| b";{}".contains(byte)).filter_map(|declaration| {
        let (property, value) = declaration.split_once_str(":")?;
        let [property, value] = [property, value].map(|it| it.trim_ascii().to_ascii_lowercase());
        Some((declaration, property, value))
    })
}

fn is_white(colour: &[u8]) -> bool {
    matches!(colour, b"transparent" | b"none" | b"white" | b"#fff" | b"#ffffff")
}

/// Whether a CSS property hides its element when it has this value. Both are in lower case.
fn hides(property: &[u8], value: &[u8]) -> bool {
    match property {
        b"display" | b"visibility" => regex!("none|hidden|collapse").is_match(value),
        b"opacity" => amount(value).is_some_and(|opacity| opacity < 0.1),
        b"font-size" | b"width" | b"height" | b"max-height" | b"max-width" => is_tiny(value),
        b"clip" | b"clip-path" | b"transform" => {
            regex!(r"rect\(|inset\(|scale\(0\)|\(-999").is_match(value)
        }
        _ => {
            is_off_screen(value) && regex!("left|top|right|bottom|indent|margin").is_match(property)
        }
    }
}

fn is_off_screen(offset: &[u8]) -> bool {
    let limit = if offset.contains_str("em") { -20.0 } else { -100.0 };
    amount(offset).is_some_and(|amount| amount <= limit || amount >= 5000.0)
}

fn is_tiny(length: &[u8]) -> bool {
    let limit = if length.contains_str("em") { 0.1 } else { 2.0 };
    amount(length).is_some_and(|amount| amount <= limit)
}

/// The number that a CSS value starts with.
fn amount(value: &[u8]) -> Option<f32> {
    let len = value.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-')).count();
    str::from_utf8(until(value, len)).ok()?.parse().ok()
}
