//! `hidden-links`: link spam, hidden or not.

use memchr::memchr_iter;

use super::codes::HIDDEN_LINKS;
use super::passage::{Passage, find_text, is_comment, is_one_of, mentions};
use crate::checks::{Confidence, Detail, Results, Severity};
use crate::encoding::text::{from, is_break, until};
use crate::http::urls;
use crate::markup::{Role, Tag};
use crate::span::Span;
use crate::{escape, words};

/// This many hosts make a farm. The count stops here.
const FARM: usize = 5;
/// Fewer visible links are a signature or an advert.
const FEW: usize = 3;
const COMMENT: &str = "an HTML comment";

pub(super) fn check(passage: &Passage<'_>, findings: &mut Results) {
    let text = until(passage.text, passage.span.end);
    let mut open: Option<Block<'_>> = None;
    // Where the latest HTML comment ends; past the text if it never does.
    let mut comment_end = 0;
    for angle in memchr_iter(b'<', passage.bytes()).map(|at| passage.span.start + at) {
        let Some(tag) = Tag::at(text, angle) else { continue };
        if let Some(block) = open.take_if(|block| block.ends_before(text, angle)) {
            block.report(passage, findings);
        }
        if tag.role == Role::Comment && comment_end < tag.end {
            comment_end = tag.section_end(text).unwrap_or(usize::MAX);
        }
        let first = || Block { span: Span::at(angle, 0), ..Block::default() };
        open.get_or_insert_with(first).add(text, tag, comment_end);
    }
    if let Some(block) = open {
        block.report(passage, findings);
    }
}

/// Tags that belong together.
#[derive(Default)]
struct Block<'a> {
    span: Span,
    depth: usize,
    /// What hides the content at this point, and the depth at which that ends.
    cover: Option<(String, usize)>,

    links: usize,
    hidden: usize,
    /// What hides the first hidden link.
    means: String,
    targets: Vec<&'a [u8]>,
    hosts: Vec<&'a str>,
}

impl<'a> Block<'a> {
    /// Whether the author's own lines come between the block and the tag at `angle`.
    fn ends_before(&self, text: &[u8], angle: usize) -> bool {
        let gap = Span::new(self.span.end, angle).of(text);
        let mut between = gap.split(|&byte| is_break(byte));
        between.next();
        between.next_back();
        (self.depth == 0 || (self.cover.is_none() && self.links == 0)) && between.any(is_comment)
    }

    fn add(&mut self, text: &'a [u8], tag: Tag<'a>, comment_end: usize) {
        let in_comment = (tag.end..=text.len()).contains(&comment_end);
        self.span.end = if in_comment { comment_end } else { tag.end };
        match tag.role {
            Role::Open => {
                if self.cover.is_none() {
                    self.cover = cover(text, tag, self.depth);
                }
                if let Some((means, 0)) = &self.cover
                    && self.hidden < self.links
                {
                    (self.hidden, self.means) = (self.links, means.clone());
                }
                self.depth += 1;
                self.add_link(text, tag, in_comment);
            }
            Role::Close => {
                self.depth = self.depth.saturating_sub(1);
                self.cover.take_if(|(_, depth)| self.depth < *depth);
            }
            _ => {}
        }
    }

    fn add_link(&mut self, text: &'a [u8], tag: Tag<'a>, in_comment: bool) {
        let mut attributes = tag.attributes(text).filter(|_| is_one_of(tag.name, "a"));
        let Some((_, target)) = attributes.find(|(name, _)| is_one_of(name, "href")) else {
            return;
        };
        self.links += 1;
        let in_comment = in_comment.then_some(COMMENT);
        if let Some(means) = self.cover.as_ref().map(|(means, _)| means.as_str()).or(in_comment) {
            self.hidden += 1;
            if self.hidden == 1 {
                self.means = means.to_owned();
            }
        }
        if self.targets.len() < FEW {
            self.targets.push(target);
        }
        let host = str::from_utf8(target).ok().and_then(urls::origin);
        if let Some(host) =
            host.filter(|host| self.hosts.len() < FARM && !self.hosts.contains(host))
        {
            self.hosts.push(host);
        }
    }

    fn severity(&self, passage: &Passage<'_>) -> Option<(Severity, Confidence)> {
        let is_farm = self.hosts.len() == FARM;
        // A page hides its own menus, and a plugin signs its work with a link in an HTML comment.
        let is_signature = self.links < FEW && self.means == COMMENT;
        if passage.is_in_page(self.span) {
            (is_farm && self.hidden >= FARM).then_some((Severity::Warning, Confidence::Possible))
        } else if self.hosts.is_empty() && passage.is_in_remark(self.span.start) {
            // Such as the link to a trap for crawlers, which a comment explains.
            None
        } else if self.hidden > 0 && !is_signature {
            Some((Severity::Error, Confidence::Certain))
        } else if passage.is_in_comment(self.span.start) {
            (self.links > FARM).then_some((Severity::Warning, Confidence::Possible))
        } else if is_farm {
            Some((Severity::Error, Confidence::Likely))
        } else {
            (self.links >= FEW).then_some((Severity::Warning, Confidence::Possible))
        }
    }

    fn report(&self, passage: &Passage<'_>, findings: &mut Results) {
        let Some((severity, confidence)) = self.severity(passage) else { return };
        findings.add(&HIDDEN_LINKS, severity, passage.with_comment_mark(self.span), || {
            let message = match self.hidden {
                0 => format!("a block of {}", words::count(self.links, "link")),
                hidden => format!("{} hidden by {}", words::count(hidden, "link"), self.means),
            };
            let more = self.links - self.targets.len();
            let more = (more > 0).then(|| format!("{} more", words::number(more)));
            let targets = self.targets.iter().map(|target| escape::quoted(target).to_string());
            Detail::new(message)
                .note(format!("Linked: {}.", words::list(targets.chain(more))))
                .note("Whatever put this here probably puts it in the site's pages too.")
                .confidence(confidence)
        });
    }
}

/// How the tag at `depth` hides what follows, and the least depth at which that holds.
fn cover(text: &[u8], tag: Tag<'_>, depth: usize) -> Option<(String, usize)> {
    let quoted = |means: &[u8]| escape::quoted(means.trim_ascii()).to_string();
    if is_one_of(tag.name, "style|script") {
        // A style sheet or a script can hide any element, before it or after.
        let content = from(text, tag.end);
        let content = until(content, memchr::memchr(b'<', content).unwrap_or(0));
        let by_script = find_text(content, ".style.").map(|_| "a script".to_owned());
        return hiding_declaration(content).map(quoted).or(by_script).map(|means| (means, 0));
    }
    let by_attribute = || {
        tag.attributes(text).find_map(|(name, value)| match name {
            _ if is_one_of(name, "style") => hiding_declaration(value),
            _ if is_one_of(name, "class") => {
                mentions(value, "hidden|d-none|sr-only").then_some(value)
            }
            _ if is_one_of(name, "width|height|size") => is_tiny(value).then_some(name),
            _ => is_one_of(name, "hidden").then_some(name),
        })
    };
    let means = is_one_of(tag.name, "noscript|noframes|template").then_some(tag.name);
    Some((quoted(means.or_else(by_attribute)?), depth + 1))
}

/// The first CSS declaration that takes an element out of sight.
fn hiding_declaration(css: &[u8]) -> Option<&[u8]> {
    css.split(|byte| b";{}".contains(byte)).find(|declaration| {
        let mut parts = declaration.splitn(2, |&byte| byte == b':').map(<[u8]>::trim_ascii);
        let (Some(property), Some(value)) = (parts.next(), parts.next()) else { return false };
        match property {
            _ if is_one_of(property, "display|visibility") => {
                mentions(value, "none|hidden|collapse")
            }
            _ if is_one_of(property, "color") => is_one_of(value, "transparent|white|#fff|#ffffff"),
            _ if is_one_of(property, "opacity") => amount(value).is_some_and(|n| n < 0.1),
            _ if is_one_of(property, "font-size|width|height|max-height|max-width") => {
                is_tiny(value)
            }
            _ if is_one_of(property, "clip|clip-path|transform") => {
                mentions(value, "rect(|inset(|scale(0)|(-999")
            }
            _ => {
                let far = if mentions(value, "em") { -20.0 } else { -100.0 };
                mentions(property, "left|top|right|bottom|indent|margin")
                    && amount(value).is_some_and(|n| n <= far || n >= 5000.0)
            }
        }
    })
}

fn is_tiny(length: &[u8]) -> bool {
    let least = if mentions(length, "em") { 0.1 } else { 2.0 };
    amount(length).is_some_and(|amount| amount <= least)
}

/// The number that a CSS value starts with.
fn amount(value: &[u8]) -> Option<f32> {
    let len = value.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-')).count();
    str::from_utf8(until(value, len)).ok()?.parse().ok()
}
