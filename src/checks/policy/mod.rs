//! The `policy` family: what the rules add up to.

mod closed;
mod overridden;

pub(super) use closed::is_total_ban;

use super::{Checks, Code, Family, Results};
use crate::reading::Reading;

pub(super) static CHECKS: Checks =
    Checks { codes: &[&BLOCKS_EVERYTHING, &OVERRIDDEN_RULE], run, judges_error_pages: false };

fn run(reading: &Reading<'_>, findings: &mut Results) {
    closed::check(reading, findings);
    overridden::check(reading, findings);
}

static BLOCKS_EVERYTHING: Code = Code {
    name: "blocks-everything",
    family: Family::Policy,
    summary: "The whole site is closed to `*` or to a search crawler",
    explanation: "A `Disallow: /` does what it says, so this is never an error. It is a warning if \
        Googlebot or Bingbot is shut out, as when a staging file goes live, and a note if only \
        other crawlers are. Closed pages can still be listed in results, and anyone can still \
        fetch them.",
    source: "RFC 9309 §2.2.2: `/` matches every path.",
    help: "if the site should be found, narrow the rule or remove it",
};

static OVERRIDDEN_RULE: Code = Code {
    name: "overridden-rule",
    family: Family::Policy,
    summary: "A `Disallow` that an equal `Allow` cancels",
    explanation: "All groups for one crawler are merged, and `Allow` wins a tie wherever it \
        stands. Parsers that take the first match may decide the other way. It is a warning, and \
        an error if a ban of the whole site is lifted, as when a block is put \
        in front of the file.",
    source: "RFC 9309 §2.2.2: of two equivalent rules, `Allow` should be used.",
    help: "remove the rule that you do not mean",
};
