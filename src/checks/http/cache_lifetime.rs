//! `cache-lifetime`: headers that keep old rules in caches for more than a day.

use jiff::fmt::rfc2822::DateTimeParser;

use crate::checks::{Check, Code, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::http::{Response, number};
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "cache-lifetime",
        family: Family::Http,
        summary: "The response may be cached for more than 24 hours",
        explanation: "Crawlers should fetch the file again within a day, but Google lets `max-age` \
            lengthen that, and a cache on the way goes by the header alone. A change to the rules can \
            take that long to be seen.",
        source: "RFC 9309 §2.4: a copy should not be used for more than 24 hours.",
        help: "send `Cache-Control: max-age=86400`, or less",
    },
    scope: Scope::Served,
    supersedes: &[],
    run,
};

const HOUR: usize = 3600;
const DAY: usize = 24 * HOUR;

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let Some(response) = document.response else { return };
    let Some((seconds, cause)) = lifetime(response).filter(|&(seconds, _)| seconds > DAY) else {
        return;
    };
    findings.add(Severity::Note, None, || {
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
