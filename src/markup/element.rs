//! The elements of HTML, by how their content is read.

use html5gum::State;

/// What HTML says of an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Element {
    /// `html`, `head` or `body`.
    Page,
    /// Its content is text, which the tokenizer reads in this state.
    Raw(State),
    /// It has no closing tag.
    Void,
    /// One of the others that error messages and injected blocks begin with.
    Common,
    Unknown,
}

impl Element {
    pub fn named(name: &[u8]) -> Self {
        let mut buffer = [0; 10];
        let Some(lower) = buffer.get_mut(..name.len()) else { return Self::Unknown };
        lower.copy_from_slice(name);
        lower.make_ascii_lowercase();
        match &*lower {
            b"html" | b"head" | b"body" => Self::Page,
            b"script" => Self::Raw(State::ScriptData),
            b"iframe" | b"noembed" | b"noframes" | b"noscript" | b"style" | b"textarea"
            | b"title" | b"xmp" => Self::Raw(State::RawText),
            b"area" | b"base" | b"br" | b"col" | b"embed" | b"frame" | b"hr" | b"img"
            | b"input" | b"link" | b"meta" | b"param" | b"source" | b"track" | b"wbr" => Self::Void,
            b"a" | b"article" | b"aside" | b"b" | b"big" | b"blockquote" | b"button"
            | b"center" | b"code" | b"div" | b"em" | b"font" | b"footer" | b"form"
            | b"frameset" | b"h1" | b"h2" | b"h3" | b"h4" | b"h5" | b"h6" | b"header" | b"i"
            | b"li" | b"main" | b"marquee" | b"nav" | b"object" | b"ol" | b"p" | b"pre"
            | b"section" | b"small" | b"span" | b"strong" | b"table" | b"tbody" | b"td" | b"th"
            | b"tr" | b"u" | b"ul" => Self::Common,
            _ => Self::Unknown,
        }
    }
}
