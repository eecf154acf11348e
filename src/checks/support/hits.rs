//! Choosing among the matches of signatures.

use crate::document::Hit;

/// The first of the hits with the highest severity.
pub fn most_severe<'h, 's>(hits: &'h [Hit<'s>]) -> Option<&'h Hit<'s>> {
    hits.iter().rev().max_by_key(|hit| hit.signature.severity)
}
