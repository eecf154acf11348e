//! The head of a response as Chromium reads it, which is more lenient than the standards.

use bstr::ByteSlice;
use encoding_rs::Encoding;

use crate::http::Response;
use crate::http::head::is_token;

/// The declared type, as it is written. It is empty if there is none.
#[derive(Clone, Copy, Default)]
pub(super) struct ContentType<'a> {
    pub essence: &'a [u8],
    /// The value of the parameter, with any quotes.
    charset: Option<&'a [u8]>,
}

impl ContentType<'_> {
    pub fn encoding(self) -> Option<&'static Encoding> {
        match self.charset? {
            [b'"', quoted @ ..] => {
                Encoding::for_label(&quoted.split(|&byte| byte == b'"').next()?.replace("\\", ""))
            }
            label => Encoding::for_label(label),
        }
    }
}

/// The value of each line with this name. A lone CR ends a line too, and white space may come
/// before the colon.
fn values<'a>(response: &'a Response, name: &'a str) -> impl Iterator<Item = &'a [u8]> {
    let lines = |text: &'a [u8]| text.split(|&byte| byte == b'\r');
    let value_of = move |line: &'a [u8]| {
        let (start, rest) = line.split_at_checked(name.len())?;
        let value = rest.trim_ascii_start().strip_prefix(b":");
        value.filter(|_| start.eq_ignore_ascii_case(name.as_bytes()))
    };
    let fields = response.headers.iter().flat_map(move |header| {
        let first_end = header.value.find_byte(b'\r').unwrap_or(header.value.len());
        let (first, others) = header.value.split_at(first_end);
        header.is(name).then_some(first).into_iter().chain(lines(others).filter_map(value_of))
    });
    fields.chain(response.malformed.iter().flat_map(move |line| lines(line)).filter_map(value_of))
}

/// The items of a field, separated by the commas that are not in quotes.
fn list<'a>(response: &'a Response, name: &'a str) -> impl Iterator<Item = &'a [u8]> {
    values(response, name).flat_map(|value| split_unquoted(value, b','))
}

fn split_unquoted(text: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let items = text.split(move |&byte| {
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = is_quoted && !is_escaped && byte == b'\\';
        byte == separator && !is_quoted
    });
    items.map(<[u8]>::trim_ascii)
}

/// The last item that starts with a word with a `/` in it. One that repeats the type before it
/// keeps its charset.
pub(super) fn content_type(response: &Response) -> ContentType<'_> {
    let declared =
        list(response, "content-type").filter(|item| item != b"*/*").filter_map(|item| {
            let essence = item.split(|byte| b" \t;(".contains(byte)).next()?;
            let charset = split_unquoted(item, b';').skip(1).find_map(|parameter| {
                let (name, value) = parameter.split_once_str("=")?;
                (name.eq_ignore_ascii_case(b"charset") && !value.is_empty()).then_some(value)
            });
            essence.contains(&b'/').then_some(ContentType { essence, charset })
        });
    declared.fold(ContentType::default(), |earlier, later| {
        let inherited =
            earlier.charset.filter(|_| earlier.essence.eq_ignore_ascii_case(later.essence));
        ContentType { charset: later.charset.or(inherited), ..later }
    })
}

/// The Content Security Policies, in which quotes protect no comma.
pub(super) fn policies(response: &Response) -> impl Iterator<Item = &[u8]> {
    values(response, "content-security-policy").flat_map(|value| value.split(|&byte| byte == b','))
}

pub(super) fn is_nosniff(response: &Response) -> bool {
    let first = list(response, "x-content-type-options").next();
    first.is_some_and(|option| option.eq_ignore_ascii_case(b"nosniff"))
}

/// Any disposition type but `inline` asks for a download (RFC 6266 §4.2).
pub(super) fn is_attachment(response: &Response) -> bool {
    let value = list(response, "content-disposition").next().unwrap_or_default();
    let kind = split_unquoted(value, b';').next().unwrap_or_default();
    !kind.is_empty() && kind.iter().all(|&it| is_token(it)) && !kind.eq_ignore_ascii_case(b"inline")
}

/// Whether the head has a NUL, or several values for a field that must have one. Chromium takes
/// either for an attack.
pub(super) fn are_refused(response: &Response) -> bool {
    fn differ<'a>(mut items: impl Iterator<Item = &'a [u8]>) -> bool {
        items.next().is_some_and(|first| items.any(|item| item != first))
    }
    let mut lines = response.headers.iter().map(|header| &header.value).chain(&response.malformed);
    lines.any(|line| line.contains(&0))
        || differ(list(response, "content-disposition"))
        || differ(values(response, "location"))
        || !response.is_chunked() && differ(list(response, "content-length"))
}
