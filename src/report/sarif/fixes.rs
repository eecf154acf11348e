//! Fixes as replacements of bytes (SARIF 2.1.0 §3.55 to §3.57).

use base64::prelude::*;
use serde::Serialize;
use serde_json::Value;

use super::message;
use crate::document::Document;
use crate::edit::Edit;
use crate::http::{Decoding, Provenance};
use crate::limits::Truncation;
use crate::view::{FindingView, FixView};

/// How many bytes the fixes of one report may take. A log is held in memory a batch at a time.
const MAX_SIZE: usize = 4 << 20;

/// About how many bytes a replacement takes besides its text.
const REPLACEMENT_SIZE: usize = 100;

/// Writes the fixes of one report.
pub struct Fixes<'a> {
    /// `None` if the artifact is not the body itself, so that the offsets would be wrong in it.
    artifact: Option<&'a Value>,
    room: usize,
    omitted: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FixJson<'a> {
    description: Value,
    artifact_changes: [ArtifactChange<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ArtifactChange<'a> {
    artifact_location: &'a Value,
    replacements: Vec<Replacement<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Replacement<'a> {
    deleted_region: Region,
    #[serde(skip_serializing_if = "Option::is_none")]
    inserted_content: Option<Content<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    byte_offset: usize,
    byte_length: usize,
}

/// A region of bytes requires `binary`. `text` is the same, for people to read.
#[derive(Serialize)]
struct Content<'a> {
    text: &'a str,
    binary: String,
}

impl<'a> Fixes<'a> {
    pub fn new(document: &Document<'_>, artifact: &'a Value) -> Self {
        let is_body = document.response.is_none_or(|response| {
            response.provenance == Provenance::Described
                && response.decoding == Decoding::Identity
                && response.header("transfer-encoding").is_none()
        });
        Self { artifact: is_body.then_some(artifact), room: MAX_SIZE, omitted: 0 }
    }

    pub fn of<'v>(&mut self, shown: &FindingView<'v>) -> Vec<FixJson<'v>>
    where
        'a: 'v,
    {
        let Some(artifact) = self.artifact else { return Vec::new() };
        let fitting = shown.fixes.iter().filter(|fix| !fix.edits.is_empty() && self.reserve(fix));
        fitting.map(|fix| FixJson::new(fix, artifact)).collect()
    }

    /// How many fixes did not fit, if any.
    pub fn truncation(&self) -> Option<Truncation> {
        Truncation::of_fixes(self.omitted)
    }

    /// Returns whether there was room for the fix.
    fn reserve(&mut self, fix: &FixView<'_>) -> bool {
        let size = fix.edits.iter().map(|edit| REPLACEMENT_SIZE + 3 * edit.text.len()).sum();
        let fits = self.room >= size;
        if fits {
            self.room -= size;
        } else {
            self.omitted += 1;
        }
        fits
    }
}

impl<'a> FixJson<'a> {
    fn new(fix: &FixView<'a>, artifact_location: &'a Value) -> Self {
        let replacements = fix.edits.iter().map(|Edit { span, text }| Replacement {
            deleted_region: Region { byte_offset: span.start, byte_length: span.len() },
            inserted_content: (!text.is_empty())
                .then(|| Content { text, binary: BASE64_STANDARD.encode(text) }),
        });
        let change = ArtifactChange { artifact_location, replacements: replacements.collect() };
        let description = format!("{} ({}).", fix.description(), fix.applicability.name());
        Self { description: message(&description), artifact_changes: [change] }
    }
}
