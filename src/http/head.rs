//! Status lines and header fields, read as leniently as browsers read them.
//!
//! A strict parser stops at the first bad line. Here a bad line is evidence: it is kept, and the
//! rest is still read.

use crate::bytes::starts_with_ignore_case;

/// The longest head that is read, which is also Chromium's limit.
pub const MAX_HEAD_SIZE: usize = 256 << 10;

/// One header field, as it was sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// The field name, in its original case.
    pub name: String,
    /// The field value, without the white space around it.
    pub value: Vec<u8>,
}

impl Header {
    /// A field with this name and value.
    pub fn new(name: impl Into<String>, value: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), value: value.into() }
    }

    /// Reads `Name: value`.
    pub fn parse(line: &[u8]) -> Option<Self> {
        let (name, value) = line.split_at_checked(line.iter().position(|&b| !is_token(b))?)?;
        let value = value.strip_prefix(b":").filter(|_| !name.is_empty())?;
        Some(Self::new(str::from_utf8(name).ok()?, value.trim_ascii()))
    }

    /// Whether the field has this name, in any case.
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

/// The lines up to the first empty one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fields {
    /// The lines that are fields.
    pub headers: Vec<Header>,
    /// The lines that are not.
    pub malformed: Vec<Vec<u8>>,
}

impl Fields {
    /// Reads fields up to an empty line or the end, and returns what follows. `None` if they go
    /// on for more than 256 KiB.
    pub fn parse(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let mut fields = Self { headers: Vec::with_capacity(16), malformed: Vec::new() };
        let mut rest = bytes;
        loop {
            let line = take_line(&mut rest);
            if bytes.len() - rest.len() > MAX_HEAD_SIZE {
                return None;
            }
            match (line, fields.headers.last_mut()) {
                ([], _) => return Some((fields, rest)),
                ([b' ' | b'\t', ..], Some(folded)) => {
                    let joint = !folded.value.is_empty() && !line.trim_ascii().is_empty();
                    folded.value.extend(joint.then_some(b' '));
                    folded.value.extend(line.trim_ascii());
                }
                _ => match Header::parse(line) {
                    Some(header) => fields.headers.push(header),
                    None => fields.malformed.push(line.to_vec()),
                },
            }
        }
    }

    /// The value of the last field with this name, in any case.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        last(&self.headers, name)
    }
}

/// A status line and its fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    /// The status code.
    pub status: u16,
    /// The lines below it.
    pub fields: Fields,
}

impl Head {
    /// Reads a head, and returns what follows it. Lines may end in CRLF or LF, and the version
    /// may be anything, since curl writes `HTTP/2 200`.
    pub fn parse(mut bytes: &[u8]) -> Option<(Self, &[u8])> {
        if !starts_with_ignore_case(bytes, b"http/") {
            return None;
        }
        // With lone CRs for line ends, the whole file would pass for a status line.
        let line = Some(take_line(&mut bytes)).filter(|line| !line.contains(&b'\r'))?;
        let mut words = line.split(u8::is_ascii_whitespace).skip(1);
        let code = words.find(|word| !word.is_empty())?;
        let status = number(code.get(..3)?).filter(|status| *status >= 100)?;
        let (fields, rest) = Fields::parse(bytes)?;
        Some((Self { status, fields }, rest))
    }

    /// Like [`Head::parse`], but passes over interim responses.
    pub fn parse_final(mut bytes: &[u8]) -> Option<(Self, &[u8])> {
        loop {
            let (head, rest) = Self::parse(bytes.trim_ascii_start())?;
            if !head.is_interim() {
                return Some((head, rest));
            }
            bytes = rest;
        }
    }

    /// Whether another head must follow, as after `100 Continue` or `103 Early Hints`.
    pub fn is_interim(&self) -> bool {
        self.status < 200
    }

    /// Where the response redirects to, if it does.
    pub fn redirect(&self) -> Option<&[u8]> {
        redirect(self.status, &self.fields.headers)
    }
}

/// Of several `Location` fields, urllib, Crawlee and Wget follow the first.
pub(super) fn redirect(status: u16, headers: &[Header]) -> Option<&[u8]> {
    let is_redirect = matches!(status, 300..=303 | 305..=399);
    let location = is_redirect.then(|| headers.iter().find(|header| header.is("location")))??;
    (!location.value.is_empty()).then_some(&location.value)
}

/// Whether the head of `message`, which `rest` follows, has its empty line.
pub(super) fn is_ended(message: &[u8], rest: &[u8]) -> bool {
    !rest.is_empty() || message.ends_with(b"\n\r\n") || message.ends_with(b"\n\n")
}

/// Removes the first line, and returns it without its line end.
pub(crate) fn take_line<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let length = memchr::memchr(b'\n', bytes).map_or(bytes.len(), |at| at + 1);
    let line = bytes.split_off(..length).unwrap_or_default();
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

pub(super) fn last<'a>(headers: &'a [Header], name: &str) -> Option<&'a [u8]> {
    headers.iter().rfind(|header| header.is(name)).map(|header| header.value.as_slice())
}

pub(super) fn list<'a>(
    headers: &'a [Header],
    name: &'a str,
) -> impl DoubleEndedIterator<Item = &'a [u8]> {
    let lines = headers.iter().filter(move |header| header.is(name));
    let items = lines.flat_map(|header| header.value.split(|&byte| byte == b','));
    items.map(<[u8]>::trim_ascii).filter(|item| !item.is_empty())
}

/// A decimal number.
pub(crate) fn number<T: std::str::FromStr>(digits: &[u8]) -> Option<T> {
    str::from_utf8(digits).ok()?.parse().ok()
}

/// Whether the byte may be part of a name (RFC 9110 §5.6.2).
pub(super) fn is_token(byte: u8) -> bool {
    byte.is_ascii_alphabetic()
        || matches!(byte, b'-' | b'0'..=b'9')
        || b"!#$%&'*+.^_`|~".contains(&byte)
}
