//! A finding and its fixes, as `scan` and `diff` write them.

use serde::{Serialize, Serializer};

use crate::edit::Edit;
use crate::view::{FindingView, FixView};

#[derive(Serialize)]
pub(crate) struct FindingJson<'a> {
    code: &'static str,
    family: &'static str,
    severity: &'static str,
    confidence: &'static str,
    start: Option<usize>,
    end: Option<usize>,
    line: Option<usize>,
    message: &'a str,
    notes: &'a [String],
    repeats: usize,
    fixes: Vec<FixJson<'a>>,
}

#[derive(Serialize)]
struct FixJson<'a> {
    title: &'a str,
    applicability: &'static str,
    #[serde(serialize_with = "serialize_edits")]
    edits: &'a [Edit],
    effect: EffectJson<'a>,
}

#[derive(Serialize)]
struct EditJson<'a> {
    start: usize,
    end: usize,
    text: &'a str,
}

#[derive(Serialize)]
struct EffectJson<'a> {
    summary: String,
    changes: Vec<ChangeJson<'a>>,
    omitted: usize,
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    agent: &'a str,
    url: &'a str,
    old: &'static str,
    new: &'static str,
}

impl<'a> FindingJson<'a> {
    pub fn new(FindingView { finding, line, fixes }: &'a FindingView<'a>) -> Self {
        Self {
            code: finding.code.name,
            family: finding.code.family.name(),
            severity: finding.severity.name(),
            confidence: finding.confidence.name(),
            start: finding.span.map(|span| span.start),
            end: finding.span.map(|span| span.end),
            line: *line,
            message: &finding.message,
            notes: &finding.notes,
            repeats: finding.repeats,
            fixes: fixes.iter().map(FixJson::new).collect(),
        }
    }
}

impl<'a> FixJson<'a> {
    fn new(FixView { title, applicability, edits, effect, .. }: &'a FixView<'a>) -> Self {
        let changes = effect.changes.iter().map(|change| ChangeJson {
            agent: &change.agent,
            url: &change.url,
            old: change.old.name(),
            new: change.new.name(),
        });
        let effect = EffectJson {
            summary: format!("It {}.", effect.clause),
            changes: changes.collect(),
            omitted: effect.omitted,
        };
        Self { title, applicability: applicability.name(), edits, effect }
    }
}

fn serialize_edits<S: Serializer>(edits: &[Edit], serializer: S) -> Result<S::Ok, S::Error> {
    let edits = edits.iter();
    serializer.collect_seq(edits.map(|Edit { span, text }| EditJson {
        start: span.start,
        end: span.end,
        text,
    }))
}
