//! Reading a response that curl, wget or `--save` wrote to a file.

use super::capture::{self, Capture};
use super::head::{self, take_line};
use super::{Error, Head, Message, Provenance, Redirect, Response, number, urls};
use crate::byte_set::ByteSet;
use crate::bytes::from;
use crate::encoding::Bom;

/// Twice the redirects that curl follows by default, since each may come with a proxy's head.
const MAX_HEADS: usize = 100;

impl Message {
    /// Reads a `.http` file: what `curl -i` or `curl -iL` writes, or a [`Capture`].
    ///
    /// ```
    /// use robotscope::http::Message;
    ///
    /// let saved = b"HTTP/2 301\r\nlocation: /r\r\n\r\nHTTP/2 200\r\n\r\nUser-agent: *\n";
    /// let message = Message::from_saved(saved, 1024)?;
    /// assert_eq!((message.response.status, message.response.redirects.len()), (200, 1));
    /// assert_eq!(message.body, b"User-agent: *\n");
    /// # Ok::<(), robotscope::http::Error>(())
    /// ```
    pub fn from_saved(bytes: &[u8], max_size: usize) -> Result<Self, Error> {
        let bytes = bytes.strip_prefix(Bom::UTF8.bytes).unwrap_or(bytes);
        // Only empty lines are skipped. `wget -S` indents its heads, and marks no end to them.
        let mut bytes = from(bytes, ByteSet::BREAKS.run_len(bytes));
        if capture::is_capture(bytes) {
            return Capture::parse(bytes)?.to_message(max_size);
        }
        let (mut url, mut redirects) = (None, Vec::new());
        for _ in 0..MAX_HEADS {
            let (head, rest) = Head::parse(bytes).ok_or(Error::NoHead)?;
            let is_ended = head::is_ended(bytes, rest);
            let status_line = take_line(&mut bytes);
            if !curl_went_on(&head, status_line, rest) {
                let is_preamble = head.is_interim() || opens_tunnel(&head, status_line);
                let lacks_next_head = is_preamble && rest.len() < "HTTP/1.1 200".len();
                if lacks_next_head || !(is_ended || needs_no_body(&head)) {
                    return Err(Error::UnfinishedHead);
                }
                let response =
                    Response { url, redirects, ..Response::new(head, Provenance::Saved) };
                return Self::from_framed(response, rest, max_size);
            }
            if let Some(redirect) = Redirect::new(url.as_deref(), &head) {
                url = urls::origin(&redirect.to).map(|_| redirect.to.clone());
                redirects.push(redirect);
            }
            bytes = rest;
        }
        Err(Error::NoHead)
    }
}

/// Whether `rest` is the next head that curl printed, rather than a body that looks like one.
/// The site controls the body, so only `head` decides whether another head may follow.
fn curl_went_on(head: &Head, status_line: &[u8], rest: &[u8]) -> bool {
    // Without `-L`, curl prints a redirect's body; with it, never.
    let is_own_body = head.fields.get("content-length").and_then(number) == Some(rest.len());
    let may_go_on = head.is_interim()
        || head.status == 407
        || opens_tunnel(head, status_line)
        || head.redirect().is_some();
    may_go_on && !is_own_body && Head::parse(rest).is_some()
}

/// Whether the head settles what crawlers do, even if its end is missing.
fn needs_no_body(head: &Head) -> bool {
    matches!(head.status, 204 | 304 | 400..)
        || head.redirect().is_some()
        || head.fields.content_length() == Some(0)
}

/// Whether this is a proxy's answer to `CONNECT`, which has no content.
fn opens_tunnel(head: &Head, status_line: &[u8]) -> bool {
    head.status == 200
        && head.fields.get("content-type").is_none()
        && status_line.trim_ascii_end().to_ascii_lowercase().ends_with(b" established")
}
