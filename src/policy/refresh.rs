//! The `<meta>` refreshes that Scrapy follows as if they were redirects.

use regex::bytes::regex;

use crate::bytes::starts_with_ignore_case;
use crate::http::{Response, number};
use crate::markup::{Token, TokenKind, decode_attribute, tags};

/// Scrapy ignores a refresh that waits this many seconds, or more.
const MAX_DELAY: f64 = 100.0;

/// Whether the body is a web page that sends Scrapy on to another URL.
pub(super) fn refreshes(body: &[u8], response: &Response) -> bool {
    may_be_page(response) && tags(body).any(|(token, _)| is_refresh(token, body))
}

fn may_be_page(response: &Response) -> bool {
    match response.header("content-type") {
        Some(media_type) if regex!("(?i-u)html").is_match(media_type) => true,
        Some(media_type) if starts_with_ignore_case(media_type, b"text/") => false,
        // Scrapy then goes by the URL's extension, which is `.txt` until it is redirected.
        _ => !response.redirects.is_empty() || response.is_text_plain().is_none(),
    }
}

fn is_refresh(token: Token, page: &[u8]) -> bool {
    let value_of = |wanted: &[u8]| {
        let found = token.attributes(page).find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        found.map(|(_, value)| decode_attribute(value))
    };
    matches!(token.kind, TokenKind::StartTag { .. })
        && token.name.of(page).eq_ignore_ascii_case(b"meta")
        && value_of(b"http-equiv").is_some_and(|it| it.eq_ignore_ascii_case(b"refresh"))
        && value_of(b"content")
            .and_then(|it| delay_before_url(&it))
            .is_some_and(|it| it < MAX_DELAY)
}

/// The seconds in `5; url=/next`, where `url=` is optional. `None` if no URL follows them.
fn delay_before_url(content: &[u8]) -> Option<f64> {
    let parts = regex!(r"(?-u)^\s*([0-9.]+)[\s;,]+[^\s;,]").captures(content)?;
    number(parts.get(1)?.as_bytes())
}
