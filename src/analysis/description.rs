//! What a body is, whatever may be wrong with it.

use crate::decode::{Decoded, Family};
use crate::document::{Document, RegionKind};
use crate::payload::{Kind, Payload};
use crate::{escape, words};

/// How many `Allow` and `Disallow` lines with a path there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleCount {
    /// Those that Google uses: none if the response makes it ignore the body.
    pub live: usize,
    /// Those that it does not.
    pub lost: usize,
}

impl RuleCount {
    pub(super) fn of(document: &Document<'_>) -> Self {
        // The site's URLs may really be in the file's code page.
        let has_other_layer =
            |it: &&Decoded| it.layers().iter().any(|it| it.traits.family != Family::CodePage);
        let (live, lost) = if let Some(decoded) = document.decoded_whole().filter(has_other_layer) {
            let recovery = document.recovery(decoded);
            (recovery.recovered, recovery.meant - recovery.recovered)
        } else {
            let lost =
                document.lost_directives().filter(|d| d.key.is_rule() && !d.value.is_empty());
            (document.policy.written_rules().count(), lost.count())
        };
        let lost = lost + document.past_limit.map_or(0, |past| past.rules);
        if document.is_served() { Self { live, lost } } else { Self { live: 0, lost: live + lost } }
    }
}

/// What a body that was served is, in a sentence.
pub(super) fn describe_body(document: &Document<'_>, rules: RuleCount) -> String {
    let share = |kind| -> usize {
        document.regions.iter().filter(|r| r.kind == kind).map(|r| r.span.len()).sum()
    };
    let dominates = |bytes: usize| bytes * 2 > document.body.len();
    let payloads = &document.inventory.payloads;
    let holding = match rules.live + rules.lost {
        0 => "no rules".to_owned(),
        all => words::count(all, "rule").to_string(),
    };
    if document.body.trim_ascii().is_empty() {
        "An empty file.".to_owned()
    } else if let Some(wrapper) = document
        .decoded_whole()
        .and_then(|it| it.wrappers().first())
        .filter(|it| it.traits.family != Family::Compression)
    {
        format!("Text that was {}, with {holding}.", wrapper.cause)
    } else if let Some(payload) =
        payloads.first().filter(|p| p.span.start == 0 && dominates(p.span.len()))
    {
        let what = words::capitalized(&describe(payload));
        format!("{what} with {holding}{}.", whereabouts(document, payload))
    } else if let Some(kind) = document.markup.kind {
        let noun =
            if kind == crate::markup::MarkupKind::Html { "HTML page" } else { "XML document" };
        format!("An {noun} with {holding}.")
    } else if dominates(share(RegionKind::Binary)) {
        format!("Binary data of no known format, with {holding}.")
    } else {
        let records = document.sitemap_lines().filter_map(|line| line.record);
        let sitemaps = records.filter(|it| !it.value.is_empty()).count();
        let groups = document.policy.groups.len();
        let mut parts = vec![match groups {
            2.. if rules.lost == 0 && rules.live > 0 => {
                format!("{holding} in {}", words::count(groups, "group"))
            }
            _ => holding,
        }];
        parts.extend((sitemaps > 0).then(|| words::count(sitemaps, "sitemap").to_string()));
        match payloads.as_slice() {
            [] => {}
            [only] => parts.push(describe(only)),
            several => parts.push(words::count(several.len(), "embedded file").to_string()),
        }
        for (kind, noun) in [
            (RegionKind::Markup, "markup"),
            (RegionKind::Binary, "binary data"),
            (RegionKind::Wide, "wide text"),
        ] {
            let bytes = share(kind);
            parts.extend((bytes > 0).then(|| format!("{} of {noun}", words::size(bytes))));
        }
        format!("A text file with {}.", words::list(parts))
    }
}

fn describe(payload: &Payload) -> String {
    if payload.complete && payload.format.kind == Kind::Sound && !payload.is_decoded() {
        return format!("a playable {}", payload.format.noun);
    }
    payload.to_string()
}

/// Where the live rules lie relative to the payload that is most of the file.
fn whereabouts(document: &Document<'_>, payload: &Payload) -> String {
    let rules = &document.policy.rules;
    let chunk = |offset| document.inventory.holders(offset).next().map(|(_, chunk)| chunk);
    let Some((first, last)) = rules.first().zip(rules.last()) else { return String::new() };
    match (chunk(first.span.start), chunk(last.span.start)) {
        (Some(a), Some(b)) if a.span == b.span => {
            format!(" inside its {} chunk", escape::text(a.path.trim_end()))
        }
        _ if payload.span.covers(first.span.join(last.span)) => " inside it".to_owned(),
        _ if first.span.start >= payload.span.end => " after it".to_owned(),
        _ => String::new(),
    }
}
