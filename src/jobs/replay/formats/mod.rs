//! The formats of access logs, one to a file. Each turns a line into an [`Entry`].

mod combined;
mod elb;
mod json;
mod quoted;
mod user_agent_field;
mod w3c;

use std::borrow::Cow;
use std::num::NonZeroUsize;

use memchr::{memchr, memrchr};
use percent_encoding::{CONTROLS, percent_encode};

use self::user_agent_field::FieldOrder;
use super::Entry;
use crate::policy::url::request_target;

/// What one line of a log holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line<'l> {
    /// A request.
    Request(Entry<'l>),
    /// No request: a blank line, a W3C directive, or a message of the server's own.
    Other,
    /// Something in no known format, or a request whose URL cannot be read.
    Unparsed,
}

/// Parses the lines of one log, in order. The format may change from line to line.
#[derive(Debug, Default)]
pub struct LogParser {
    field_order: FieldOrder,
    w3c: w3c::Header,
}

impl LogParser {
    /// `agent_field` says which quoted field after the size is the `User-Agent` of a combined log,
    /// counting from 1. Without it, the content of the fields decides.
    pub fn new(agent_field: Option<NonZeroUsize>) -> Self {
        Self { field_order: FieldOrder::new(agent_field), ..Self::default() }
    }

    /// Parses the next line.
    pub fn parse<'l>(&mut self, line: &'l [u8]) -> Line<'l> {
        let line = line.trim_ascii();
        if !line.starts_with(b"{") {
            return self.parse_text(line);
        }
        let Some(object) = json::Object::parse(line) else { return Line::Unparsed };
        match object.docker_line().map(str::trim_ascii) {
            Some(inner) if inner.starts_with('{') => json::Object::parse(inner.as_bytes())
                .map_or(Line::Unparsed, |object| object.to_line().into_owned()),
            Some(inner) => self.parse_text(inner.as_bytes()).into_owned(),
            None => object.to_line().into_owned(),
        }
    }

    fn parse_text<'l>(&mut self, line: &'l [u8]) -> Line<'l> {
        if line.is_empty() || self.w3c.read_directive(line) {
            return Line::Other;
        }
        let entry = self.w3c.parse(line);
        let entry = entry.or_else(|| combined::parse(line, &mut self.field_order));
        Line::of(entry.or_else(|| elb::parse(line)))
    }
}

impl<'l> Line<'l> {
    fn of(entry: Option<Entry<'l>>) -> Self {
        let entry = entry.filter(|entry| is_url(&entry.target) || asks_for_no_url(entry));
        entry.map_or(Self::Unparsed, Self::Request)
    }

    fn into_owned(self) -> Line<'static> {
        match self {
            Self::Request(entry) => Line::Request(entry.into_owned()),
            Self::Other => Line::Other,
            Self::Unparsed => Line::Unparsed,
        }
    }
}

impl<'l> Entry<'l> {
    /// Parses a line that stands alone. A whole log needs a [`LogParser`].
    pub fn parse(line: &'l [u8]) -> Option<Self> {
        match LogParser::default().parse(line) {
            Line::Request(entry) => Some(entry),
            Line::Other | Line::Unparsed => None,
        }
    }
}

fn is_url(target: &str) -> bool {
    target.starts_with('/') || request_target(target).is_ok()
}

/// Whether this is `OPTIONS *`, `CONNECT host:443`, or garbage that the server refused.
fn asks_for_no_url(entry: &Entry<'_>) -> bool {
    let is_refused = entry.status.is_some_and(|status| status >= 400);
    let has_port = entry.target.rsplit_once(':').is_some_and(|(_, it)| it.parse::<u16>().is_ok());
    entry.target == "*" || (has_port || is_refused) && !entry.target.contains('/')
}

/// The part of a request line between the method and the version, if there is one.
fn target_of(request: &[u8]) -> &[u8] {
    let rest = memchr(b' ', request).map_or(&[][..], |at| request.split_at(at).1);
    match memrchr(b' ', rest).map(|at| rest.split_at(at)) {
        Some((target, version)) if version.starts_with(b" HTTP/") => target.trim_ascii(),
        _ => rest.trim_ascii(),
    }
}

/// Percent-encodes control characters and everything outside ASCII.
fn to_ascii(target: Cow<'_, [u8]>) -> Cow<'_, str> {
    match target {
        Cow::Borrowed(bytes) => percent_encode(bytes, CONTROLS).into(),
        Cow::Owned(bytes) => percent_encode(&bytes, CONTROLS).to_string().into(),
    }
}

/// Joins a path and a query that were logged apart.
fn with_query<'l>(path: Cow<'l, [u8]>, query: &[u8]) -> Cow<'l, [u8]> {
    if is_blank(query) || path.contains(&b'?') {
        return path;
    }
    [&path, &b"?"[..], query.strip_prefix(b"?").unwrap_or(query)].concat().into()
}

/// The host without its port, unless the field is blank.
fn host_name(field: &[u8]) -> Option<Cow<'_, str>> {
    let host = str::from_utf8(field).ok().filter(|_| !is_blank(field))?;
    let is_port = |port: &str| port.bytes().all(|byte| byte.is_ascii_digit());
    let with_port = host.rsplit_once(':').filter(|(_, port)| is_port(port));
    Some(with_port.map_or(host, |(name, _)| name).into())
}

fn status_code(field: &[u8]) -> Option<u16> {
    // Data tools write whole numbers as floats.
    str::from_utf8(field.strip_suffix(b".0").unwrap_or(field)).ok()?.parse().ok()
}

/// Servers write `-` for a value that they do not have.
pub(super) fn is_blank(field: &[u8]) -> bool {
    matches!(field, b"" | b"-")
}
