//! Which elements and attributes hold code, in HTML and in XML alike.

use std::borrow::Cow;

use bstr::ByteSlice;
use encoding_rs::{Encoding, REPLACEMENT};

use super::policy::{Code, Policies, forbids_scripts};
use super::script::Trigger;
use crate::bytes::{is_listed, starts_with_ignore_case};
use crate::http::media_type::JAVASCRIPT_TYPES;

/// An element with more is not read, which bounds the time and memory for each.
pub(super) const MAX_ATTRIBUTES: usize = 64;

/// The attributes that hold a URL which a click leads to, or which an animation puts there.
const LINKS: &str = "href xlink:href action formaction to from values";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Namespace {
    Html,
    Svg,
    MathMl,
}

/// The name of an attribute, and its decoded value.
pub(super) type Attribute<'a> = (Cow<'a, [u8]>, Cow<'a, [u8]>);

/// A start tag. In HTML, its names are in lower case.
pub(super) struct Element<'a> {
    pub name: Cow<'a, [u8]>,
    pub attributes: Vec<Attribute<'a>>,
}

impl Element<'_> {
    pub fn is(&self, name: &str) -> bool {
        *self.name == *name.as_bytes()
    }

    /// Of two attributes with one name, the first counts.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.attributes.iter().find(|(key, _)| **key == *name.as_bytes()).map(|(_, value)| &**value)
    }

    /// The policy that a `<meta>` sets, if it is in the head.
    pub fn policy(&self) -> Option<&[u8]> {
        let is_policy = |name: &[u8]| name.eq_ignore_ascii_case(b"content-security-policy");
        self.get("content")
            .filter(|_| self.is("meta") && self.get("http-equiv").is_some_and(is_policy))
    }

    /// Whether it is a `<meta>` that names one of the encodings that browsers refuse to decode.
    pub fn names_refused_encoding(&self) -> bool {
        let in_content = || Some(self.get("content")?.rsplit_once_str("=")?.1);
        let label = || self.get("charset").or_else(in_content);
        self.is("meta") && label().and_then(Encoding::for_label) == Some(REPLACEMENT)
    }

    /// The HTML that a frame shows, if scripts may run in it.
    pub fn inner_page(&self) -> Option<&[u8]> {
        self.get("srcdoc").filter(|_| self.is("iframe") && !self.is_sandboxed())
    }

    /// What runs this `<script>`, whose content is `text`.
    pub fn as_script(
        &self,
        namespace: Namespace,
        text: &[u8],
        policies: &Policies,
    ) -> Option<Trigger> {
        let url = match namespace {
            Namespace::Html if self.is_for_other_browsers() => return None,
            Namespace::Html => self.get("src"),
            Namespace::Svg => self.get("href").or_else(|| self.get("xlink:href")),
            Namespace::MathMl => return None,
        };
        if !self.is_javascript(namespace) {
            return None;
        }
        let (nonce, has_integrity) = (self.nonce(), self.get("integrity").is_some());
        match url.map(clean_url).as_deref() {
            Some([]) => None,
            Some(url) => policies.admit(Code::Linked { url, nonce, has_integrity }, Trigger::Fetch),
            None if text.trim_ascii().is_empty() => None,
            None => {
                // Code is not parsed, but markup in its place is a syntax error.
                let code = text.trim_ascii_start();
                let is_markup = code.starts_with(b"<") && !code.starts_with(b"<!--");
                let trigger = if is_markup { Trigger::Unknown } else { Trigger::Load };
                policies.admit(Code::Inline { text, nonce }, trigger)
            }
        }
    }

    /// A nonce does not count in a tag that an injection may have run into.
    fn nonce(&self) -> Option<&[u8]> {
        let nonce = self.get("nonce")?.trim_ascii();
        let has_tag = |text: &[u8]| {
            let text = text.to_ascii_lowercase();
            text.contains_str("<script") || text.contains_str("<style")
        };
        let is_sound =
            self.attributes.iter().all(|(name, value)| !has_tag(name) && !has_tag(value));
        (is_sound && self.distinct_attributes().count() == self.attributes.len()).then_some(nonce)
    }

    fn distinct_attributes(&self) -> impl Iterator<Item = &Attribute<'_>> {
        let is_first = |&(index, (name, _)): &(usize, &Attribute<'_>)| {
            self.attributes.iter().take(index).all(|(earlier, _)| earlier != name)
        };
        self.attributes.iter().enumerate().filter(is_first).map(|(_, attribute)| attribute)
    }

    /// The surest trigger of the code in its attributes.
    pub fn in_attributes(&self, namespace: Namespace, policies: &Policies) -> Option<Trigger> {
        let is_sure_to_load = match namespace {
            Namespace::Html => self.is("body") || self.is("iframe"),
            Namespace::Svg => self.is("svg"),
            Namespace::MathMl => false,
        };
        let triggers = self.distinct_attributes().filter_map(|(name, value)| {
            if is_handler(name, value) {
                let loads = **name == *b"onload" && is_sure_to_load;
                return policies.admit(
                    Code::Handler(value),
                    if loads { Trigger::Load } else { Trigger::Event },
                );
            }
            let url = is_listed(name, LINKS).then(|| clean_url(value))?;
            // An animation lists several values.
            let mut urls = url.split(|&byte| byte == b';').map(<[u8]>::trim_ascii_start);
            urls.any(is_javascript_url).then(|| policies.admit(Code::Url(&url), Trigger::Event))?
        });
        triggers.chain(self.as_frame(policies).filter(|_| namespace == Namespace::Html)).min()
    }

    /// What runs code in the document that this element embeds by its URL.
    fn as_frame(&self, policies: &Policies) -> Option<Trigger> {
        let url = clean_url(match &*self.name {
            b"iframe" if self.is_sandboxed() || self.get("srcdoc").is_some() => return None,
            b"iframe" | b"frame" => self.get("src")?,
            b"embed" => self.get("src").or_else(|| self.get("code"))?,
            b"object" => self.get("data")?,
            _ => return None,
        });
        match &*self.name {
            _ if url.is_empty() || starts_with_ignore_case(&url, b"about:") => None,
            b"iframe" if is_javascript_url(&url) && self.get("sandbox").is_none() => {
                policies.admit(Code::Url(&url), Trigger::Load)
            }
            _ if is_javascript_url(&url) => policies.admit(Code::Url(&url), Trigger::Unknown),
            b"iframe" | b"frame" => policies.admit(Code::Frame(&url), Trigger::Fetch),
            _ => policies.admit(Code::Object(&url), Trigger::Fetch),
        }
    }

    fn is_sandboxed(&self) -> bool {
        self.get("sandbox").is_some_and(forbids_scripts)
    }

    pub fn is_module(&self) -> bool {
        self.get("type").is_some_and(|it| it.eq_ignore_ascii_case(b"module"))
    }

    /// Any other type, such as `application/ld+json`, makes a script a block of data.
    fn is_javascript(&self, namespace: Namespace) -> bool {
        match (self.get("type"), self.get("language").filter(|_| namespace == Namespace::Html)) {
            (Some([]), _) | (None, None | Some([])) => true,
            (Some(kind), _) => self.is_module() || is_listed(trim(kind), JAVASCRIPT_TYPES),
            (None, Some(language)) => is_listed(&[b"text/", language].concat(), JAVASCRIPT_TYPES),
        }
    }

    /// Whether it is for a browser without modules, or for an event as Internet Explorer had them.
    fn is_for_other_browsers(&self) -> bool {
        let is_bound = self.get("for").zip(self.get("event")).is_some_and(|(target, event)| {
            !is_listed(trim(target), "window") || !is_listed(trim(event), "onload onload()")
        });
        !self.is_module() && (is_bound || self.get("nomodule").is_some())
    }
}

/// Browsers add events all the time, so any name may be one. But a single word does nothing as
/// code, and no event is as short as those in `only` and `once`.
fn is_handler(name: &[u8], value: &[u8]) -> bool {
    let is_word = value.trim_ascii().iter().all(u8::is_ascii_alphanumeric);
    matches!(name, [b'o', b'n', _, _, _, ..]) && name.iter().all(u8::is_ascii_lowercase) && !is_word
}

/// The URL without the bytes that a browser drops from it.
fn clean_url(value: &[u8]) -> Vec<u8> {
    let bytes = value.iter().skip_while(|&&byte| byte <= b' ');
    bytes.filter(|byte| !b"\t\r\n".contains(byte)).copied().collect()
}

fn is_javascript_url(url: &[u8]) -> bool {
    starts_with_ignore_case(url, b"javascript:")
}

/// Chromium takes more for white space in these values than HTML does.
fn trim(value: &[u8]) -> &[u8] {
    value.trim_with(char::is_whitespace)
}
