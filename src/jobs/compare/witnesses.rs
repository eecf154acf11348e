//! The best witness found so far for each cause.

use std::collections::{BTreeMap, HashSet};

use super::cause::{Cause, Diagnosis};
use crate::parser::Profile;

/// An agent and a path on which `parser` gives another verdict than Google's.
pub struct Witness {
    pub agent: String,
    /// The agent's position among those that are tried.
    pub agent_index: usize,
    pub path: String,
    pub parser: &'static Profile,
    pub diagnosis: Diagnosis,
}

#[derive(Default)]
pub struct Witnesses {
    /// The best witness, and the offsets at which the cause was met.
    by_cause: BTreeMap<Cause, (Witness, HashSet<usize>)>,
}

impl Witness {
    /// Lower is better. A path that starts with `//` is taken for a host if it is pasted alone.
    fn rank(&self) -> (bool, usize, usize) {
        (self.path.starts_with("//"), self.path.len(), self.agent_index)
    }
}

impl Witnesses {
    pub fn add(&mut self, witness: Witness) {
        let Diagnosis { cause, span } = witness.diagnosis;
        let Some((best, places)) = self.by_cause.get_mut(&cause) else {
            self.by_cause.insert(cause, (witness, HashSet::from([span.start])));
            return;
        };
        places.insert(span.start);
        if witness.rank() < best.rank() {
            *best = witness;
        }
    }

    pub fn has(&self, cause: Cause) -> bool {
        self.by_cause.contains_key(&cause)
    }

    /// Each cause's witness, with the number of places in which the cause was met.
    pub fn iter(&self) -> impl Iterator<Item = (&Witness, usize)> {
        self.by_cause.values().map(|(witness, places)| (witness, places.len()))
    }
}
