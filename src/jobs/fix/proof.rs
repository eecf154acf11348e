//! The proof that Google's verdicts are kept, and the list of those that change for anyone.

use memchr::memchr_iter;

use super::{Applied, Refusal};
use crate::edit::Applicability;
use crate::jobs::diff::{Served, Verdicts};
use crate::parser::{GOOGLE, PROFILES, Profile};
use crate::policy::Policy;
use crate::policy::witness::Budget;

/// Parsers with no size limit keep every rule, so they are compared only up to these bounds.
const MAX_SIZE: usize = 4 << 20;
const MAX_RECORDS: usize = 100_000;

/// A quarter of a second of work, for each parser other than Google's.
const MAX_STEPS: usize = 100_000_000;

/// The verdicts that a repair changes for one parser.
#[derive(Clone, Debug)]
pub struct ParserEffect {
    /// The parser; `None` for what only shows for a crawler.
    pub parser: Option<&'static Profile>,
    /// What changes; `None` if the file is too large to find out.
    pub verdicts: Option<Verdicts>,
}

/// Returns whether `text` gives Google the same verdicts as `source`. It must if all that was
/// `applied` is safe.
pub(super) fn prove(source: &[u8], text: &[u8], applied: &[Applied]) -> Result<bool, Refusal> {
    if source == text {
        return Ok(true);
    }
    let [old, new] = [source, text].map(|body| Policy::parse(&GOOGLE, body));
    let found = Verdicts::raw([Served::plain(&old, source), Served::plain(&new, text)]);
    let must_keep = applied.iter().all(|it| it.applicability == Applicability::Safe);
    match found.each().next() {
        Some((_, change)) if must_keep => Err(Refusal::WouldChange(change.url.clone())),
        None if must_keep && !found.complete => Err(Refusal::NotProved),
        change => Ok(change.is_none() && found.complete),
    }
}

/// What changes from the bytes of the input, undecoded, to `text`.
pub(super) fn effects(body: &[u8], text: &[u8]) -> Vec<ParserEffect> {
    if body == text {
        return Vec::new();
    }
    let is_long =
        |bytes: &[u8]| bytes.len() > MAX_SIZE || memchr_iter(b':', bytes).count() > MAX_RECORDS;
    let is_too_long = is_long(body) || is_long(text);
    let mut effects = Vec::new();
    for profile in PROFILES {
        if is_too_long && *profile != GOOGLE {
            effects.push(ParserEffect { parser: Some(profile), verdicts: None });
            continue;
        }
        let [old, new] = [body, text].map(|bytes| Policy::parse_unchecked(profile, bytes));
        let files = [Served::plain(&old, body), Served::plain(&new, text)];
        let mut add = |parser, verdicts: Verdicts| {
            if verdicts.equivalent() != Some(true) {
                effects.push(ParserEffect { parser, verdicts: Some(verdicts) });
            }
        };
        if *profile == GOOGLE {
            let mut raw = Verdicts::raw(files);
            let crawlers = Verdicts::of_crawlers(files, &mut raw);
            add(Some(profile), raw);
            add(None, crawlers);
        } else {
            add(Some(profile), Verdicts::raw_within(files, &mut Budget::new(MAX_STEPS)));
        }
    }
    effects
}
