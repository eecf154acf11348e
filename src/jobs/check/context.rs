//! What a reader must know besides a verdict: which group applied, and what the answer rests on.

use crate::analysis::Report;
use crate::checks::{Family, Severity};
use crate::document::Document;
use crate::escape::{self, quoted};
use crate::http::Response;
use crate::parser::{AgentMatch, GOOGLE, SIZE_LIMIT};
use crate::policy::crawlers::{self, Crawler, Obedience};
use crate::policy::url::request_target;
use crate::policy::{Chosen, Delivery, Gap, Selection, Visit, pattern};
use crate::span::Span;

/// How many lines of `Content-Signal` and the like are mentioned.
const MAX_PREFERENCES: usize = 5;

/// Which group the parser applies to `agent`, as a sentence.
pub fn group_sentence(agent: &str, selection: &Selection<'_>) -> String {
    let is_wget = selection.policy().profile.agent_match == AgentMatch::Wget;
    let agent = match agent {
        _ if is_wget => "Wget, the only name that wget asks under,",
        "*" => "A crawler that the file does not name",
        named => named,
    };
    let agent = escape::excerpt(agent, 80);
    let place = |name: &[u8], line| {
        let name = selection.policy().text(name);
        match selection.groups.len() {
            0 | 1 => format!("the group for {} (line {line})", quoted(&name)),
            groups => format!("{groups} groups for {} (from line {line})", quoted(&name)),
        }
    };
    match selection.chosen {
        Chosen::ByName(by) => format!("{agent} follows {}.", place(by.name, by.line)),
        Chosen::ByStar(by) => {
            format!("{agent} has no group of its own, so it follows {}.", place(by.name, by.line))
        }
        Chosen::Nothing => format!("{agent} has no group, and there is none for `*`."),
    }
}

/// Which group a crawler follows and why, then what else its operator documents: a sentence each.
pub fn visit_sentences(visit: &Visit<'_>, document: &Document<'_>) -> Vec<String> {
    let token = escape::excerpt(&visit.token, 80);
    let is_unselected = matches!(visit.selection.chosen, Chosen::Nothing);
    let ignores_star = is_unselected && visit.crawler.is_some_and(|crawler| !crawler.obeys_star);
    let is_moot = visit.blanket.is_some() || visit.selection.policy().exception.is_some();
    let mut sentences = Vec::new();
    match visit.fallback {
        _ if is_moot => {}
        Some(fallback) => {
            sentences
                .push(format!("{token} has no group of its own, and falls back to `{fallback}`."));
            sentences.push(group_sentence(fallback, &visit.selection));
        }
        None if ignores_star => {
            sentences.push(format!("{token} has no group of its own, and ignores `*`."));
        }
        None => sentences.push(group_sentence(&visit.token, &visit.selection)),
    }
    if let Some(crawler) = visit.crawler {
        sentences.extend(caveats(crawler, document));
        if ignores_star
            || visit.fallback.is_some()
            || (visit.blanket.is_some() && document.is_served())
        {
            let how = if crawler.first_hand { "" } else { ", at second hand" };
            sentences.push(format!("Known from documents only{how}: {}", crawler.source));
        }
    }
    let is_googles = visit.crawler.is_some_and(Crawler::is_googles);
    let is_yandexs = visit.crawler.is_some_and(Crawler::is_yandexs);
    let stands_in = *visit.selection.policy().profile == GOOGLE && !is_googles && !is_yandexs;
    if !document.is_served() && stands_in {
        sentences.push(format!("How {token} itself treats this status is unconfirmed."));
    }
    sentences
}

/// What the verdicts rest on, if the parser may get something else than the body.
pub fn delivery_sentence(delivery: &Delivery<'_>) -> Option<String> {
    let name = delivery.parser.name;
    Some(match delivery.gap {
        Some(Gap::Negotiation) => format!(
            "{name} cannot undo this content coding. This assumes that the server uses it only \
             for clients that ask for it, which a fetch of the URL would show."
        ),
        Some(Gap::Mislabelled) => format!(
            "The body cannot be decoded as labelled. This assumes that the client of {name} \
             ignores the label, which is unconfirmed."
        ),
        None if delivery.other_bytes.is_some() => format!(
            "{name} parses other bytes than this body: it cannot undo the content coding, or is \
             sent another file when it asks for none."
        ),
        _ => return None,
    })
}

fn caveats(crawler: &Crawler, document: &Document<'_>) -> Vec<String> {
    let token = crawler.token;
    let mut caveats = Vec::new();
    if !crawler.fetches {
        caveats.push(format!(
            "{token} is a token for robots.txt, not a crawler: it sends no request."
        ));
    }
    match crawler.obedience {
        Obedience::MayIgnore => {
            caveats.push(format!("Its operator says that {token} may not obey."));
        }
        Obedience::Unstated => caveats.push(format!("Whether {token} obeys is unconfirmed.")),
        Obedience::Obeys | Obedience::Ignores => {}
    }
    caveats.extend(crawler.remark.map(|remark| format!("About {token}: {remark}.")));
    if crawler.is_yandexs() {
        if (500_001..=SIZE_LIMIT).contains(&document.body.len()) {
            caveats.push("Yandex ignores a file over 500 KB; whether that is 500,000 or 512,000 bytes is unconfirmed, and this file lies between.".to_owned());
        }
        let mut chars = document.body.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
        if document.byte_classes.non_ascii && chars.any(|c| matches!(c, '\u{400}'..='\u{4ff}')) {
            caveats.push("Yandex forbids Cyrillic anywhere in the file, comments included; what it does with this one is unconfirmed.".to_owned());
        }
    }
    caveats
}

/// Why verdicts from this file may not be the ones that its author meant: a line each.
pub fn damage(report: &Report<'_>) -> Vec<String> {
    if !report.document.is_served() {
        return vec![report.summary().description];
    }
    faults(report)
}

/// The same for one parser, whose client may read a response on which Google's gives up.
pub fn damage_for(report: &Report<'_>, delivery: &Delivery<'_>) -> Vec<String> {
    let document = &report.document;
    let is_file = |it: &Response| it.is_success() && it.refusal(document.body).is_none();
    if delivery.is_read() && document.response.is_some_and(is_file) {
        return faults(report);
    }
    damage(report)
}

fn faults(report: &Report<'_>) -> Vec<String> {
    let mut codes = Vec::new();
    let damaging = report.findings.iter().filter(|finding| match finding.code.family {
        Family::Policy | Family::Security => false,
        _ => {
            finding.severity == Severity::Error
                || ["html-page", "incomplete-body"].contains(&finding.code.name)
        }
    });
    let first_of_each = damaging.filter(|finding| {
        let is_new = !codes.contains(&finding.code);
        codes.extend(is_new.then_some(finding.code));
        is_new
    });
    first_of_each.map(|finding| format!("{} [{}]", finding.message, finding.code.name)).collect()
}

/// What the verdicts rest on, where the user named no parser.
pub(super) fn assumption(visit: &Visit<'_>, document: &Document<'_>) -> Option<String> {
    let token = escape::excerpt(&visit.token, 80);
    if let Some(parser) = visit.crawler.and_then(|crawler| crawler.parser) {
        let name = parser.name;
        return Some(format!("This assumes that {token} runs {name} with its default settings."));
    }
    (visit.blanket.is_none() && !visit.crawler.is_some_and(Crawler::is_googles)).then(|| {
        let limit = if document.past_limit.is_some() { ", and stops at 500 KiB" } else { "" };
        let subject = if visit.token == "*" { "the crawler".to_owned() } else { token.to_string() };
        format!("This assumes that {subject} reads the file as Google does{limit}.")
    })
}

/// The `Content-Signal` and `Content-Usage` lines that address the crawler and one of the `urls`.
pub(super) fn preferences(
    visit: &Visit<'_>,
    document: &Document<'_>,
    urls: &[String],
) -> Vec<String> {
    // The groups of another parser are matched with Google's by their place in the file.
    let policy = visit.selection.policy();
    let starts = visit.selection.groups.iter().filter_map(|group| policy.agents_of(group).first());
    let groups: Vec<_> = starts.map(|agent| document.policy.group_at(agent.span.start)).collect();
    let covers_a_url = |path: &[u8]| {
        let mut targets = urls.iter().filter_map(|url| request_target(url).ok());
        targets.any(|target| pattern::matches(path, target.as_bytes()))
    };
    let applying = document
        .preferences()
        .filter(|it| it.line.group.is_none() || groups.binary_search(&it.line.group).is_ok())
        .filter(|it| it.path.is_none_or(covers_a_url));
    let mut numbers = document.line_numbers();
    let sentence = |content: Span| {
        let (line, text) =
            (numbers.at(content.start), escape::excerpt(content.of(document.body), 120));
        format!("Line {line} states a preference, which changes no verdict: `{text}`.")
    };
    applying.map(|it| it.line.content).take(MAX_PREFERENCES).map(sentence).collect()
}

/// A warning if nobody knows the agent, and it is one typo from a crawler or a name in the file.
pub(super) fn typo_warning(visit: &Visit<'_>) -> Option<String> {
    const MIN_LEN: usize = 4;
    let is_named = matches!(visit.selection.chosen, Chosen::ByName(_));
    if visit.crawler.is_some() || is_named || visit.token.len() < MIN_LEN {
        return None;
    }
    let typed = visit.token.to_ascii_lowercase();
    let written =
        visit.selection.policy().agents.iter().filter_map(|it| str::from_utf8(it.name).ok());
    let meant =
        crawlers::known().map(|crawler| -> &str { crawler.token }).chain(written).find(|name| {
            name.len().abs_diff(typed.len()) <= 1
                && strsim::osa_distance(&name.to_ascii_lowercase(), &typed) == 1
        })?;
    Some(format!(
        "no known crawler is called {}; did you mean {}?",
        quoted(&visit.token),
        quoted(meant)
    ))
}
