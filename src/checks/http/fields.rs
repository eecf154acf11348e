//! Header lines that are broken, or that keep old rules alive.

use jiff::fmt::rfc2822::DateTimeParser;

use crate::checks::{Code, Description, Family, Results, Severity};
use crate::http::{Header, Response, number};
use crate::{escape, words};

pub(super) static MALFORMED_HEADER: Code = Code {
    name: "malformed-header",
    family: Family::Http,
    summary: "A line in the head of the response that is not `Name: value`, or lengths that differ",
    explanation: "Browsers skip such a line, so whatever it was meant to do is not done. Strict \
        HTTP clients reject the whole response, and a crawler built on one never sees the rules.",
    source: "RFC 9112 §5 makes a field a name, a colon and a value.",
    help: "correct the line in the server's configuration",
};

pub(super) static CACHE_LIFETIME: Code = Code {
    name: "cache-lifetime",
    family: Family::Http,
    summary: "The response may be cached for more than 24 hours",
    explanation: "Crawlers should fetch the file again within a day, but Google lets `max-age` \
        lengthen that, and a cache on the way goes by the header alone. A change to the rules can \
        take that long to be seen.",
    source: "RFC 9309 §2.4: a copy should not be used for more than 24 hours.",
    help: "send `Cache-Control: max-age=86400`, or less",
};

const HOUR: usize = 3600;
const DAY: usize = 24 * HOUR;

pub(super) fn check_malformed(response: &Response, findings: &mut Results) {
    if response.has_conflicting_lengths() {
        findings.add(&MALFORMED_HEADER, Severity::Warning, None, || {
            let values = response.list("content-length").take(8).map(escape::quoted);
            Description::new(format!(
                "Content-Length has different values: {}",
                words::list(values)
            ))
            .note("Clients reject the response, or disagree on where the body ends.")
        });
    }
    for line in &response.malformed {
        findings.add(&MALFORMED_HEADER, Severity::Warning, None, || {
            let description =
                Description::new(format!("{} is not a header field", escape::quoted(line)))
                    .note("Browsers skip the line, and strict clients reject the response.");
            match mended(line) {
                Some(line) => {
                    description.note(format!("It may have meant {}.", escape::quoted(&line)))
                }
                None => description,
            }
        });
    }
}

/// The line with a colon in place of whatever follows a hyphenated name.
fn mended(line: &[u8]) -> Option<Vec<u8>> {
    let is_separator = |byte: &u8| b" \t;=:".contains(byte);
    let (name, rest) = line.split_at_checked(line.iter().position(is_separator)?)?;
    let value = rest.get(rest.iter().position(|byte| !is_separator(byte))?..)?;
    let line = [name, b": ", value].concat();
    Header::parse(&line).filter(|header| header.name.contains('-')).map(|_| line)
}

pub(super) fn check_lifetime(response: &Response, findings: &mut Results) {
    let Some((seconds, cause)) = lifetime(response).filter(|&(seconds, _)| seconds > DAY) else {
        return;
    };
    findings.add(&CACHE_LIFETIME, Severity::Note, None, || {
        let time = if seconds < 2 * DAY {
            words::count(seconds.div_ceil(HOUR), "hour")
        } else {
            words::count(seconds / DAY, "day")
        };
        format!("`{cause}` lets caches keep the file for {time}")
    });
}

/// How long a cache may use the response (RFC 9111 §4.2.1), and what says so.
fn lifetime(response: &Response) -> Option<(usize, &'static str)> {
    let mut longest = None;
    for directive in response.list("cache-control") {
        let mut parts = directive.split(|byte| b"=\"".contains(byte)).filter(|it| !it.is_empty());
        let (name, value) = (parts.next().unwrap_or_default(), parts.next());
        let is = |wanted: &&str| name.eq_ignore_ascii_case(wanted.as_bytes());
        if value.is_none() && ["no-store", "no-cache"].iter().any(is) {
            return None;
        }
        if let Some(name) = ["max-age", "s-maxage"].into_iter().find(is) {
            longest = longest.max(Some((value.and_then(number).unwrap_or(0), name)));
        }
    }
    let time = |name| DateTimeParser::new().parse_timestamp(response.header(name)?).ok();
    longest.or_else(|| {
        let seconds = time("expires")?.as_second() - time("date")?.as_second();
        Some((usize::try_from(seconds).ok()?, "Expires"))
    })
}
