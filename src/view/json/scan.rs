//! The object for one report.

use std::borrow::Cow;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::finding::FindingJson;
use super::{Streamed, Value};
use crate::analysis::Report;
use crate::checks::Code;
use crate::decode::Layer;
use crate::document::{Document, Region, RegionKind, Stamp, Status, VERSION};
use crate::http::{Action, Browser, Provenance, Response, Trigger};
use crate::jobs::check::access_levels;
use crate::limits::Truncation;
use crate::payload::Payload;
use crate::view::{Mention, ReportView};

/// The version of the format. It changes only if a field goes away or changes its meaning.
const SCHEMA: u32 = 1;

impl Serialize for ReportView<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (report, document) = (self.report, &self.report.document);
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("schema", &SCHEMA)?;
        map.serialize_entry("version", VERSION)?;
        map.serialize_entry("source", self.origin.source)?;
        if let Some((archive, offset)) = self.origin.archive {
            map.serialize_entry("archive", archive)?;
            map.serialize_entry("offset", &offset)?;
        }
        map.serialize_entry("size", &document.body.len())?;
        let Stamp { sha256, captured, address, overrides } = document.stamp();
        map.serialize_entry("sha256", &sha256)?;
        captured.map_or(Ok(()), |captured| map.serialize_entry("captured", &captured))?;
        address.map_or(Ok(()), |address| map.serialize_entry("address", &address))?;
        if !overrides.is_empty() {
            map.serialize_entry("overrides", &overrides)?;
        }
        map.serialize_entry("headline", &report.headline())?;
        map.serialize_entry("next_step", &self.next_step().map(|step| step.to_string()))?;
        map.serialize_entry("conforms", &report.conformance())?;
        map.serialize_entry("http", &document.response.map(HttpJson::new))?;
        let browser = document.response.and_then(|response| response.browser(document.body));
        map.serialize_entry("browser", &browser.map(BrowserJson::from))?;
        let payloads = document.inventory.payloads.iter().map(PayloadJson::new);
        map.serialize_entry("payloads", &Streamed::new(payloads))?;
        map.serialize_entry("layers", &Streamed::new(document.layers().map(LayerJson::new)))?;
        let findings = self.findings.shown.iter().map(FindingJson::new);
        map.serialize_entry("findings", &Streamed::new(findings))?;
        let truncated = self.truncations().map(TruncationJson::from);
        map.serialize_entry("truncated", &Streamed::new(truncated))?;
        map.serialize_entry("exhaustive", &report.is_exhaustive())?;
        if report.filter.is_active() {
            map.serialize_entry("filter", &FilterJson::new(report))?;
        }
        if !self.is_brief {
            let regions = document.regions.iter().map(|region| RegionJson::new(document, region));
            map.serialize_entry("regions", &Streamed::new(regions))?;
            map.serialize_entry("directives", &Streamed::new(directives(document)))?;
            let indicators = self.indicators().map(IndicatorJson::from);
            map.serialize_entry("indicators", &Streamed::new(indicators))?;
            let crawlers = access_levels(document).into_iter().map(|(crawler, access_level)| {
                CrawlerJson { token: crawler.token, standing: access_level.name() }
            });
            map.serialize_entry("crawlers", &Streamed::new(crawlers))?;
        }
        map.end()
    }
}

#[derive(Serialize)]
struct FilterJson {
    only: Vec<&'static str>,
    ignore: Vec<&'static str>,
    hidden: usize,
}

impl FilterJson {
    fn new(Report { filter, filtered, .. }: &Report<'_>) -> Self {
        let names = |codes: &[&Code]| codes.iter().map(|code| code.name).collect();
        Self { only: names(&filter.only), ignore: names(&filter.ignore), hidden: *filtered }
    }
}

#[derive(Serialize)]
struct BrowserJson {
    action: &'static str,
    /// Also true where a script only may run, so that false is always an all-clear.
    runs_script: bool,
    certain: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    standard_action: Option<&'static str>,
}

impl From<Browser> for BrowserJson {
    fn from(Browser { action, script, standard, .. }: Browser) -> Self {
        Self {
            action: action.name(),
            runs_script: script.is_some(),
            certain: script.is_none_or(|script| script.trigger == Trigger::Load),
            standard_action: standard.map(Action::name),
        }
    }
}

#[derive(Serialize)]
struct HttpJson<'a> {
    status: u16,
    headers: Vec<HeaderJson<'a>>,
    /// The redirects that led to the response.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    redirects: Vec<RedirectJson<'a>>,
    /// Why the body is incomplete.
    #[serde(skip_serializing_if = "Option::is_none")]
    incomplete: Option<String>,
    /// Only for our own fetches.
    #[serde(skip_serializing_if = "Option::is_none")]
    cloaking_tested: Option<bool>,
}

#[derive(Serialize)]
struct RedirectJson<'a> {
    from: Option<&'a str>,
    status: u16,
    to: &'a str,
}

#[derive(Serialize)]
struct HeaderJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    value: Value<'a>,
}

impl<'a> HttpJson<'a> {
    fn new(response: &'a Response) -> Self {
        let headers = response.headers.iter();
        let headers =
            headers.map(|h| HeaderJson { name: &h.name, value: h.value.as_slice().into() });
        let redirects = response.redirects.iter();
        let redirects = redirects.map(|it| RedirectJson {
            from: it.from.as_deref(),
            status: it.status,
            to: &it.to,
        });
        let is_fetched = response.provenance == Provenance::Fetched;
        Self {
            status: response.status,
            headers: headers.collect(),
            redirects: redirects.collect(),
            incomplete: response.cut().map(|loss| loss.to_string()),
            cloaking_tested: is_fetched.then_some(!response.variants.is_empty()),
        }
    }
}

#[derive(Serialize)]
struct RegionJson<'a> {
    start: usize,
    end: usize,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chunk: Option<&'a str>,
}

impl<'a> RegionJson<'a> {
    fn new(document: &'a Document<'a>, &Region { span, kind }: &Region) -> Self {
        let holder =
            document.inventory.holders(span.start).next().filter(|_| kind == RegionKind::Payload);
        let (format, chunk) =
            holder.map(|(payload, chunk)| (payload.format.name, &*chunk.path)).unzip();
        Self { start: span.start, end: span.end, kind: kind.name(), format, chunk }
    }
}

#[derive(Serialize)]
struct LayerJson {
    kind: String,
    start: usize,
    end: usize,
    doubt: Option<&'static str>,
}

impl LayerJson {
    fn new(layer: &Layer) -> Self {
        Self {
            kind: layer.kind(),
            start: layer.span.start,
            end: layer.span.end,
            doubt: layer.doubt,
        }
    }
}

/// An embedded file, as `scan` and `diff` write it.
#[derive(Debug, Serialize)]
pub(crate) struct PayloadJson<'a> {
    format: &'static str,
    start: usize,
    end: usize,
    complete: bool,
    facts: &'a str,
    damage: Option<&'a str>,
    /// Whether the file had to be decoded, so that `start` and `end` are those of its carrier.
    decoded: bool,
    children: Vec<Self>,
}

impl<'a> PayloadJson<'a> {
    pub fn new(payload: &'a Payload) -> Self {
        Self {
            format: payload.format.name,
            start: payload.span.start,
            end: payload.span.end,
            complete: payload.complete,
            facts: &payload.facts,
            damage: payload.damage.as_deref(),
            decoded: payload.is_decoded(),
            children: payload.children.iter().map(Self::new).collect(),
        }
    }
}

#[derive(Serialize)]
struct DirectiveJson<'a> {
    line: usize,
    start: usize,
    end: usize,
    key: Cow<'static, str>,
    #[serde(flatten)]
    value: Value<'a>,
    live: bool,
    inside: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why_not: Option<&'static str>,
}

fn directives<'a>(document: &'a Document<'a>) -> impl Iterator<Item = DirectiveJson<'a>> {
    let mut locate = document.locator();
    document.directives().map(move |directive| {
        let live = directive.status == Status::Live;
        DirectiveJson {
            line: directive.line,
            start: directive.span.start,
            end: directive.span.end,
            key: directive.name(),
            value: directive.value.into(),
            live,
            inside: locate(directive.span),
            why_not: (!live).then(|| directive.status.describe()),
        }
    })
}

#[derive(Serialize)]
struct IndicatorJson<'a> {
    kind: &'static str,
    #[serde(flatten)]
    value: Value<'a>,
    start: usize,
    end: usize,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    decoded: bool,
}

impl<'a> From<Mention<'a>> for IndicatorJson<'a> {
    fn from(Mention { kind, value, span, is_decoded }: Mention<'a>) -> Self {
        Self { kind, value: value.into(), start: span.start, end: span.end, decoded: is_decoded }
    }
}

#[derive(Serialize)]
pub(crate) struct TruncationJson {
    pub what: String,
    pub omitted: usize,
}

impl From<Truncation> for TruncationJson {
    fn from(Truncation { what, omitted }: Truncation) -> Self {
        Self { what, omitted }
    }
}

#[derive(Serialize)]
struct CrawlerJson {
    token: &'static str,
    standing: &'static str,
}
