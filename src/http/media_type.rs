//! `Content-Type`, read as the WHATWG Fetch and MIME Sniffing standards read it.

use super::head::is_token;
use super::{Provenance, Response};

/// The types that HTML takes for JavaScript.
pub(super) const JAVASCRIPT_TYPES: &str = "application/ecmascript application/javascript \
    application/x-ecmascript application/x-javascript text/ecmascript text/javascript \
    text/javascript1.0 text/javascript1.1 text/javascript1.2 text/javascript1.3 \
    text/javascript1.4 text/javascript1.5 text/jscript text/livescript text/x-ecmascript \
    text/x-javascript";

/// A media type with the one parameter that matters here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MediaType<'a> {
    /// The type and subtype, in their original case: `text/plain`.
    pub essence: &'a str,
    /// The `charset` label, without quotes.
    pub charset: Option<&'a [u8]>,
}

impl<'a> MediaType<'a> {
    /// Reads `type/subtype; name=value`, skipping parameters that make no sense.
    pub fn parse(value: &'a [u8]) -> Option<Self> {
        let mut parts = value.split(|&byte| byte == b';').map(<[u8]>::trim_ascii);
        let essence = str::from_utf8(parts.next()?).ok()?;
        let is_name = |name: &str| !name.is_empty() && name.bytes().all(is_token);
        essence.split_once('/').filter(|(kind, subtype)| is_name(kind) && is_name(subtype))?;
        Some(Self { essence, charset: parts.find_map(charset) })
    }

    /// Whether this is the given type, in any case.
    pub fn is(&self, essence: &str) -> bool {
        self.essence.eq_ignore_ascii_case(essence)
    }
}

fn charset(parameter: &[u8]) -> Option<&[u8]> {
    let (name, label) = parameter.split_at_checked("charset=".len())?;
    let label = match label {
        [b'"', quoted @ ..] => quoted.split(|&byte| byte == b'"').next()?,
        bare => bare,
    };
    (name.eq_ignore_ascii_case(b"charset=") && !label.is_empty()).then_some(label)
}

impl Response {
    /// The declared media type. As in a browser, the last valid one of several counts, and one
    /// that repeats the type before it keeps its charset.
    pub fn media_type(&self) -> Option<MediaType<'_>> {
        self.list("content-type").filter_map(MediaType::parse).reduce(|earlier, later| {
            let inherited = earlier.charset.filter(|_| earlier.is(later.essence));
            MediaType { charset: later.charset.or(inherited), ..later }
        })
    }

    /// Whether the body was served as `text/plain` (RFC 9309 §2.3); `None` if nobody said, or a 204
    /// said that there is none.
    pub fn is_text_plain(&self) -> Option<bool> {
        let known =
            self.provenance != Provenance::Described || self.header("content-type").is_some();
        (known && self.status != 204)
            .then(|| self.media_type().is_some_and(|media| media.is("text/plain")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_servers_send() {
        let plain = |charset| Some(MediaType { essence: "text/plain", charset });
        assert_eq!(MediaType::parse(b"text/plain;;charset=UTF-8"), plain(Some(b"UTF-8")));
        assert_eq!(MediaType::parse(b"text/plain ; a; Charset=\"x\""), plain(Some(b"x")));
        assert_eq!(MediaType::parse(b"text/plain; charset="), plain(None));
        assert_eq!(MediaType::parse(b"text/plain charset=utf-8"), None);
        assert_eq!(MediaType::parse(b"text"), None);
    }
}
