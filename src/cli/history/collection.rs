//! The snapshots in the inputs of `history`.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::cli::complain;
use crate::http::Response;
use crate::input::{Failure, Item, LoadedInput, Place};
use crate::jobs::history::Snapshot;

/// All that has been read so far.
#[derive(Default)]
pub struct Collection {
    snapshots: Vec<(Snapshot, Option<Place>)>,
    /// Each distinct body, which is held only once.
    bodies: HashSet<Arc<[u8]>>,
    /// For each payload digest, the first WARC record that has that body.
    originals: HashMap<String, Snapshot>,
    failures: Vec<Failure>,
}

impl Collection {
    pub fn add(&mut self, item: Item) {
        let LoadedInput { source, body, response, place, hint, masked } = match item {
            Ok(loaded) => loaded,
            Err(failure) => return self.fail(failure),
        };
        if let Some(hint) = hint {
            complain("note", format_args!("{source}: {hint}"));
        }
        let body = self.bodies.get(body.as_slice()).cloned().unwrap_or_else(|| body.into());
        self.bodies.insert(Arc::clone(&body));
        let archive = place.as_ref().map(|place| (place.archive.clone(), place.offset));
        let snapshot = Snapshot { source, archive, body, response, masked };
        if let Some(Place { digest: Some(digest), is_revisit: false, .. }) = &place {
            self.originals.entry(digest.clone()).or_insert_with(|| snapshot.clone());
        }
        self.snapshots.push((snapshot, place));
    }

    /// The snapshots in the order in which they were read, and what could not be read.
    pub fn finish(mut self) -> (Vec<Snapshot>, Vec<Failure>) {
        let mut snapshots = Vec::new();
        for (mut snapshot, place) in std::mem::take(&mut self.snapshots) {
            match place {
                Some(place) if place.is_revisit && needs_body(&snapshot) => {
                    if let Some(original) =
                        place.digest.as_ref().and_then(|it| self.originals.get(it))
                    {
                        fill_in(&mut snapshot, original);
                        snapshots.push(snapshot);
                    } else {
                        let error = "it repeats a capture that is not among the inputs".to_owned();
                        self.fail(Failure { source: snapshot.source, place: Some(place), error });
                    }
                }
                _ => snapshots.push(snapshot),
            }
        }
        (snapshots, self.failures)
    }

    fn fail(&mut self, failure: Failure) {
        complain("error", &failure);
        self.failures.push(failure);
    }
}

/// The status of an error or a redirect says all that crawlers use.
fn needs_body(revisit: &Snapshot) -> bool {
    revisit.response.as_ref().is_some_and(|it| it.is_success() || it.status == 304)
}

/// Gives a `revisit` record the body of its original, and the head too if it has none of its own.
fn fill_in(revisit: &mut Snapshot, original: &Snapshot) {
    revisit.body = Arc::clone(&original.body);
    let (Some(own), Some(earlier)) = (&mut revisit.response, &original.response) else { return };
    let Response { status, headers, malformed, decoding, loss, .. } = earlier.clone();
    (own.decoding, own.loss) = (decoding, loss);
    if !own.is_success() {
        (own.status, own.headers, own.malformed) = (status, headers, malformed);
    }
}
