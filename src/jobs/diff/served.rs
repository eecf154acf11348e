//! The two files of a diff, as one parser reads them.

use crate::http::Response;
use crate::parser::Profile;
use crate::policy::memory_estimate::fits_beside_another;
use crate::policy::{Circumstances, Delivery, Policy};

/// A file as one parser reads it.
#[derive(Clone, Copy)]
pub(crate) struct Served<'p> {
    pub policy: &'p Policy<'p>,
    pub body: &'p [u8],
    pub circumstances: Circumstances,
    pub response: Option<&'p Response>,
}

/// Both files, read again by a parser that decodes every content coding.
pub(super) struct Reparsed<'p> {
    policies: [Policy<'p>; 2],
    deliveries: [Delivery<'p>; 2],
    originals: [Served<'p>; 2],
}

impl<'p> Reparsed<'p> {
    /// `None` if they do not fit in memory.
    pub fn by(parser: &'static Profile, originals: [Served<'p>; 2]) -> Option<Self> {
        let deliveries = originals.map(|file| Delivery::to(parser, file.body, file.response));
        let fits = |side: usize| fits_beside_another(deliveries[side].parser, originals[side].body);
        let parse = |side: usize| Policy::parse(deliveries[side].parser, originals[side].body);
        (fits(0) && fits(1)).then(|| Self { policies: [0, 1].map(parse), deliveries, originals })
    }

    pub fn files(&self) -> [Served<'_>; 2] {
        [0, 1].map(|side| Served {
            policy: &self.policies[side],
            circumstances: self.deliveries[side].circumstances,
            ..self.originals[side]
        })
    }
}
