//! The `limits` family: what lies beyond the bytes that a crawler reads.

use super::{Checks, Code, Detail, Family, Results, Severity};
use crate::encoding::text::until;
use crate::parser::{GOOGLE, Key, LINE_LIMIT, Line, Reach, Record, SIZE_LIMIT, buried_records};
use crate::reading::{PastLimit, Reading};
use crate::span::Span;
use crate::{escape, words};

pub(super) static CHECKS: Checks = Checks {
    codes: &[&PAST_LIMIT, &CUT_BY_LIMIT, &OVERSIZE, &LONG_LINE],
    run,
    judges_error_pages: false,
};

static PAST_LIMIT: Code = Code {
    name: "past-limit",
    family: Family::Limits,
    summary: "Directives at or after byte 512,000",
    explanation: "Google reads the first 500 KiB of a file and ignores the rest, and any crawler \
        may do the same. Parsers without a limit obey all of it, so crawlers disagree. It is an \
        error if rules or groups are lost, and a warning if only other directives are.",
    source: "RFC 9309 §2.5 lets a crawler stop at 500 KiB, and Google documents that it does.",
    help: "move the rules to the front, and merge similar ones with wildcards",
};

static CUT_BY_LIMIT: Code = Code {
    name: "cut-by-limit",
    family: Family::Limits,
    summary: "The directive across byte 512,000, and what it turns into",
    explanation: "A path that is cut short matches more URLs: `Disallow: /private` cut after the \
        slash closes the site. That Google's crawler keeps the first part of the line is an \
        assumption: its parser would, but Google does not say. It is an error for a rule or an \
        agent, and a warning for any other directive.",
    source: "RFC 9309 §2.5 lets a crawler stop at 500 KiB, and Google documents that it does.",
    help: "keep the file under 500 KiB",
};

static OVERSIZE: Code = Code {
    name: "oversize",
    family: Family::Limits,
    summary: "A file of more than 500 KiB",
    explanation: "Yandex does not cut a large file: it ignores all of it and treats the site as \
        open. It is a warning if the file has rules to lose. Yandex writes \"500 KB\", so a file \
        of 500,001 to 512,000 bytes may be too large as well, and gets a note.",
    source: "Yandex's documentation, at second hand, sets a limit of 500 KB.",
    help: "keep the file under 500,000 bytes",
};

static LONG_LINE: Code = Code {
    name: "long-line",
    family: Family::Limits,
    summary: "A line of more than 16,663 bytes",
    explanation: "Google's parser keeps the start of such a line and drops the rest, while the \
        others read it all. It is an error if that changes a rule or an agent, a warning if it \
        changes another directive, and a note otherwise.",
    source: "Google's open-source parser keeps 16,663 bytes of a line.",
    help: "shorten the line, or restore the line breaks that it lost",
};

/// The smaller reading of Yandex's "500 KB".
const DECIMAL_LIMIT: usize = 500_000;

fn run(reading: &Reading<'_>, findings: &mut Results) {
    if reading.body.len() <= LINE_LIMIT || reading.is_bare_page() {
        return;
    }
    for line in reading.notable_lines().take_while(|line| line.reach != Reach::Past) {
        if line.span.end.min(SIZE_LIMIT) - line.seen.start > LINE_LIMIT {
            long_line(reading, &line, findings);
        } else if line.reach == Reach::Across {
            cut_by_limit(reading.body, &line, findings);
        }
    }
    if let Some(past) = reading.past_limit {
        past_limit(reading, past, findings);
    }
    if reading.body.len() > DECIMAL_LIMIT {
        oversize(reading, findings);
    }
}

fn past_limit(reading: &Reading<'_>, past: PastLimit, findings: &mut Results) {
    // A long page may have a line of script that starts like a key.
    if past.rules == 0 && reading.foreign_at(past.span.start).is_some() {
        return;
    }
    let severity = if past.rules + past.groups > 0 { Severity::Error } else { Severity::Warning };
    findings.add(&PAST_LIMIT, severity, past.span, || {
        let text = past.span.of(reading.body);
        let first = GOOGLE.lines(text).next().map(|line| line.content).unwrap_or_default();
        let lost = match (past.directives, past.rules) {
            (all, rules) if all == rules => words::count(all, "rule").to_string(),
            (all, 0) => words::count(all, "directive").to_string(),
            (all, rules) => {
                format!("{} ({})", words::count(all, "directive"), words::count(rules, "rule"))
            }
        };
        Detail::new(format!("Google never reads {lost} past the first 500 KiB"))
            .note(format!("The loss starts with {}.", escape::quoted(first.of(text))))
            .note("Parsers without a size limit read on, so crawlers disagree.")
    });
}

fn cut_by_limit(body: &[u8], line: &Line, findings: &mut Results) {
    let Some(change) = Change::of(body, line, SIZE_LIMIT) else { return };
    findings.add(&CUT_BY_LIMIT, change.severity(), line.span, || {
        let caveat = "This assumes that the crawler keeps the first part of the line, as its \
            parser would. Google does not say.";
        let detail = Detail::new("the 500 KiB limit cuts a directive short");
        change.explain(body, detail).notes(change.kept.map(|_| caveat))
    });
}

fn long_line(reading: &Reading<'_>, line: &Line, findings: &mut Results) {
    let (body, limit) = (reading.body, line.seen.start + LINE_LIMIT);
    let change = Change::of(body, line, limit);
    let is_foreign = reading.foreign_in(line.span).next().is_some();
    if change.is_none() && is_foreign {
        return;
    }
    let dropped = Span::new(limit, line.span.end);
    let severity = change.map_or(Severity::Note, Change::severity);
    findings.add(&LONG_LINE, severity, dropped, || {
        let [len, kept] = [line.span.len(), LINE_LIMIT].map(words::number);
        let detail = Detail::new(format!("a line of {len} bytes, of which Google keeps {kept}"));
        match (change, buried_records(body, dropped).count()) {
            (Some(change), _) => change.explain(body, detail),
            (None, 0) => detail.note("No directive is in the part that it drops."),
            (None, buried) => detail.note(format!(
                "The rest holds {}, which no parser finds in the middle of a line.",
                words::count(buried, "directive")
            )),
        }
    });
}

fn oversize(reading: &Reading<'_>, findings: &mut Results) {
    let size = reading.body.len();
    let has_rules = !reading.policy.rules.is_empty() || reading.past_limit.is_some();
    if size <= SIZE_LIMIT {
        findings.add(&OVERSIZE, Severity::Note, Span::new(DECIMAL_LIMIT, size), || {
            Detail::new(format!("the file is {} bytes, close to the limit", words::number(size)))
                .note("If Yandex's \"500 KB\" means 500,000 bytes, it ignores the whole file.")
        });
        return;
    }
    let severity = if has_rules { Severity::Warning } else { Severity::Note };
    let excess = Span::new(SIZE_LIMIT, size);
    findings.add(&OVERSIZE, severity, excess, || {
        Detail::new(format!("the file is {} over the 500 KiB limit", words::size(excess.len())))
            .note("Yandex then ignores the whole file, and treats the site as open.")
    });
}

/// What a cut does to a directive.
#[derive(Clone, Copy)]
struct Change {
    whole: Record,
    kept: Option<Record>,
}

impl Change {
    /// `None` if the line holds no directive, or the cut at `limit` spares it.
    fn of(body: &[u8], line: &Line, limit: usize) -> Option<Self> {
        let text = Span::new(line.seen.start, line.span.end).of(body);
        let content = until(text, memchr::memchr2(b'#', 0, text).unwrap_or(text.len()));
        let indent = content.len() - content.trim_ascii_start().len();
        let content = Span::at(line.seen.start + indent, content.trim_ascii().len());
        let whole = GOOGLE.split(body, content).filter(|record| record.key != Key::Other)?;
        let kept = line.record.filter(|record| record.key != Key::Other);
        (content.end > limit).then_some(Self { whole, kept })
    }

    fn severity(self) -> Severity {
        if self.whole.key == Key::Sitemap { Severity::Warning } else { Severity::Error }
    }

    fn explain(self, body: &[u8], detail: Detail) -> Detail {
        let Some(kept) = self.kept else {
            let whole = escape::quoted(self.whole.span().of(body));
            return detail.note(format!("Google loses {whole}."));
        };
        let lost = Span::new(kept.value.end, self.whole.value.end).of(body).trim_ascii();
        let [read, lost] = [kept.span().of(body), lost].map(escape::quoted);
        let detail = detail.note(format!("Google reads {read}, without the final {lost}."));
        match (kept.key, kept.value.of(body)) {
            (Key::Allow | Key::Disallow, b"") => detail.note("With no path, it is no rule."),
            (Key::Disallow, b"/" | b"/*") => {
                detail.note("That closes the whole site to its group.")
            }
            (Key::Allow | Key::Disallow, _) => detail.note("The shorter path matches more URLs."),
            _ => detail,
        }
    }
}
