//! URLs that stand for all that a pattern matches, or all that two patterns match at once.
//!
//! Fill each `*` of a pattern, and its open end, with a character that no rule contains. Only a
//! wildcard can match that character, so any rule that matches the filled form matches everything
//! that the pattern does.
//!
//! ```
//! use robotscope::policy::witness::{self, Budget};
//!
//! assert_eq!(witness::filled(b"/*.pdf$", b'Z').collect::<Vec<_>>(), ["/Z.pdf"]);
//!
//! let mut budget = Budget::new(1000);
//! let mut both = witness::common(b"/a*x$", b"/*b*x$", b'Z', &mut budget);
//! assert_eq!(both.next().as_deref(), Some("/aZbZx"));
//! ```
//!
//! Every result is a path that starts with `/`. Put an origin before it to ask a parser, which
//! would take a leading `//` for a host.

use percent_encoding::{AsciiSet, CONTROLS, percent_encode};

use super::pattern::split_anchor;

/// Characters that no parser escapes, decodes or gives a role, the least confusing first.
const FILLERS: &[u8] = b"ZXQYWVKJzqjxUTSRPONMLIHGywvutsrponmlkihg_-~";

/// A character that none of `patterns` holds as a literal.
///
/// If they use up the plain ones it is `*`, which a path may hold and a pattern cannot spell.
pub fn free_character<'a>(patterns: impl IntoIterator<Item = &'a [u8]>) -> u8 {
    let mut used = [false; 256];
    for &byte in patterns.into_iter().flatten() {
        used[usize::from(byte)] = true;
    }
    FILLERS.iter().copied().find(|&byte| !used[usize::from(byte)]).unwrap_or(b'*')
}

/// The paths that stand for `pattern`. Usually there is one. There is none if it starts with neither
/// `/` nor `*`, and there are two for `*/a`, whose slash may be the first of the path or a later one.
pub fn filled(pattern: &[u8], free: u8) -> impl Iterator<Item = String> + use<> {
    shapes(pattern).map(move |shape| fill(shape, free))
}

/// The paths that stand for all that both patterns match: the interleavings and overlaps of their
/// literals. Their number can be exponential, so the list ends early if `budget` runs out. A path
/// may come twice.
pub fn common<'b>(
    first: &[u8],
    second: &[u8],
    free: u8,
    budget: &'b mut Budget,
) -> impl Iterator<Item = String> + use<'b> {
    let [first, second] = [first, second].map(|pattern| shapes(pattern).collect::<Vec<_>>());
    let mut pending: Vec<Intersection> = first
        .iter()
        .flat_map(|first| second.iter().filter_map(|second| Intersection::new(first, second)))
        .collect();
    std::iter::from_fn(move || {
        loop {
            match pending.last_mut()?.next(budget) {
                Some(shape) => return Some(fill(shape.to_vec(), free)),
                None => pending.pop(),
            };
        }
    })
}

/// Whether two patterns are equal up to the first wildcard or end. If not, [`common`] is empty.
pub(crate) fn start_alike(first: &[u8], second: &[u8]) -> bool {
    agree(split_anchor(first).0.iter().zip(split_anchor(second).0))
}

fn agree<'a>(pairs: impl Iterator<Item = (&'a u8, &'a u8)>) -> bool {
    pairs.take_while(|&(&a, &b)| a != b'*' && b != b'*').all(|(a, b)| a == b)
}

/// A bound on a search, in steps of a few nanoseconds each.
#[derive(Clone, Debug)]
pub struct Budget {
    /// `None` once more was asked for than was left.
    left: Option<usize>,
}

impl Budget {
    /// Room for this many steps.
    pub const fn new(steps: usize) -> Self {
        Self { left: Some(steps) }
    }

    /// Takes `steps`, and says whether there were as many.
    pub(crate) fn spend(&mut self, steps: usize) -> bool {
        self.left = self.left.and_then(|left| left.checked_sub(steps));
        self.left.is_some()
    }

    /// Ends the search as if it had run out of steps.
    pub(crate) fn exhaust(&mut self) {
        self.left = None;
    }

    /// The steps that have not been taken.
    pub(crate) fn left(&self) -> usize {
        self.left.unwrap_or(0)
    }

    /// Whether a search was cut short.
    pub const fn ran_out(&self) -> bool {
        self.left.is_none()
    }
}

/// The pattern as shapes: they start with `/`, match whole paths, and have no two stars in a row.
/// A `$` in a shape is a literal.
fn shapes(pattern: &[u8]) -> impl Iterator<Item = Vec<u8>> + use<> {
    let (open, anchored) = split_anchor(pattern);
    let mut shape = [open, if anchored { b"" } else { b"*" }].concat();
    shape.dedup_by(|a, b| (*a, *b) == (b'*', b'*'));
    let shapes = match shape.as_slice() {
        [b'/', ..] => [Some(shape), None],
        [b'*', rest @ ..] => {
            [rest.starts_with(b"/").then(|| rest.to_vec()), Some([b"/", &*shape].concat())]
        }
        _ => [None, None],
    };
    shapes.into_iter().flatten()
}

fn fill(mut shape: Vec<u8>, free: u8) -> String {
    // No URL holds a control character. Like a space, a tab is left for the parser to handle.
    const ESCAPED: &AsciiSet = &CONTROLS.remove(b'\t');
    shape.iter_mut().filter(|byte| **byte == b'*').for_each(|star| *star = free);
    percent_encode(&shape, ESCAPED).collect()
}

/// A depth-first search for the shapes that match only what both of two shapes match.
struct Intersection {
    shapes: [Vec<u8>; 2],
    /// The shape that is being built.
    merged: Vec<u8>,
    /// The branches that have not been followed yet.
    branches: Vec<Branch>,
}

#[derive(Clone, Copy, Default)]
struct Branch {
    /// The position in each shape.
    at: [usize; 2],
    /// For each shape, the length of `merged` when it last moved. A star's match starts there.
    since: [usize; 2],
    /// The length of `merged`.
    len: usize,
    /// Set if the star of the first shape may not end before it has matched another byte.
    must_extend: bool,
}

impl Branch {
    /// Moves one byte on in the shape `side`.
    fn advance(mut self, side: usize) -> Self {
        self.at[side] += 1;
        self.since[side] = self.len;
        self
    }
}

impl Intersection {
    /// `None` if the shapes start or end in different ways, so that no path has both.
    fn new(first: &[u8], second: &[u8]) -> Option<Self> {
        let can_meet =
            agree(first.iter().zip(second)) && agree(first.iter().rev().zip(second.iter().rev()));
        can_meet.then(|| Self {
            shapes: [first.to_vec(), second.to_vec()],
            merged: Vec::new(),
            branches: vec![Branch::default()],
        })
    }

    fn next(&mut self, budget: &mut Budget) -> Option<&[u8]> {
        loop {
            let branch = self.branches.pop()?;
            self.merged.truncate(branch.len);
            if self.follow(branch, budget) && budget.spend(self.merged.len()) {
                return Some(&self.merged);
            }
            if budget.ran_out() {
                return None;
            }
        }
    }

    /// Follows `branch`, saving those that leave it. Returns whether both shapes came to their end.
    fn follow(&mut self, mut branch: Branch, budget: &mut Budget) -> bool {
        while budget.spend(1) {
            let next = [0, 1].map(|side| self.shapes[side].get(branch.at[side]).copied());
            let may_end = !std::mem::take(&mut branch.must_extend);
            branch = match next {
                [None, None] => return true,
                [Some(b'*'), Some(b'*')] => {
                    if self.merged.last() != Some(&b'*') {
                        self.push(b'*', &mut branch);
                    }
                    // Either star may end first. Ending both at once is left to one of the branches.
                    self.save(Branch { must_extend: true, ..branch.advance(1) });
                    branch.advance(0)
                }
                [Some(b'*'), None] => branch.advance(0),
                [None, Some(b'*')] => branch.advance(1),
                // A star either ends here, or matches the other shape's byte.
                [Some(b'*'), Some(byte)] | [Some(byte), Some(b'*')] => {
                    let star = usize::from(next[1] == Some(b'*'));
                    if may_end {
                        self.save(branch.advance(star));
                    }
                    self.push(byte, &mut branch);
                    if self.skips_next_literal(branch, star, budget) {
                        return false;
                    }
                    branch.advance(1 - star)
                }
                [Some(a), Some(b)] if a == b => {
                    self.push(a, &mut branch);
                    branch.advance(0).advance(1)
                }
                _ => return false,
            };
        }
        false
    }

    /// Whether the star of the shape `side` has just matched the literal that follows it.
    ///
    /// Such a branch is redundant, because a path that matches a pattern also does so with each
    /// inner literal at its first occurrence. Dropping it keeps `/*/*/*/…` from being exponential.
    /// The last literal is exempt, since urllib ranks a rule by its last occurrence.
    fn skips_next_literal(&self, branch: Branch, side: usize, budget: &mut Budget) -> bool {
        let rest = &self.shapes[side][branch.at[side] + 1..];
        let matched = &self.merged[branch.since[side]..];
        let Some(len) = rest.iter().take(matched.len() + 1).position(|&byte| byte == b'*') else {
            budget.spend(matched.len().min(rest.len()) / 8);
            return false;
        };
        budget.spend(len / 8);
        let is_last = len + 1 == rest.len();
        !is_last && matched.ends_with(&rest[..len])
    }

    fn push(&mut self, byte: u8, branch: &mut Branch) {
        self.merged.push(byte);
        branch.len = self.merged.len();
    }

    fn save(&mut self, branch: Branch) {
        // A shape that has ended leaves no room for a literal of the other.
        let rest = |side: usize| self.shapes[side].get(branch.at[side]..).unwrap_or_default();
        if !matches!((rest(0), rest(1)), ([], [_, ..]) | ([_, ..], [])) {
            self.branches.push(branch);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::policy::pattern::matches;

    fn all_common(first: &str, second: &str) -> Vec<String> {
        common(first.as_bytes(), second.as_bytes(), b'Z', &mut Budget::new(1 << 20)).collect()
    }

    #[test]
    fn fills_stars_and_the_open_end() {
        for (pattern, paths) in [
            ("/a", &["/aZ"][..]),
            ("/a$", &["/a"]),
            ("/a$b", &["/a$bZ"]),
            ("/a$$", &["/a$"]),
            ("/a**", &["/aZ"]),
            ("*.gif$", &["/Z.gif"]),
            ("*/a$", &["/a", "/Z/a"]),
            ("/é$", &["/%C3%A9"]),
            ("admin", &[]),
            ("$", &[]),
        ] {
            assert_eq!(filled(pattern.as_bytes(), b'Z').collect::<Vec<_>>(), paths, "{pattern}");
        }
    }

    #[test]
    fn some_character_is_always_free() {
        assert_eq!(free_character([&b"/Zoo"[..]]), b'X');
        assert_eq!(free_character([FILLERS]), b'*');
    }

    #[test]
    fn literals_interleave_and_overlap() {
        let paths = all_common("/*ab", "/*bc");
        for path in ["/ZabZbcZ", "/ZbcZabZ", "/ZabcZ"] {
            assert!(paths.iter().any(|found| found == path), "{path} is not in {paths:?}");
        }
        assert_eq!(all_common("/*.gif$", "/*.png$"), [""; 0]);
    }

    #[test]
    fn repeated_literals_do_not_multiply_the_paths() {
        let levels = "/*".repeat(12);
        assert!(all_common(&format!("{levels}.js"), &format!("{levels}/print")).len() < 100);
    }

    #[test]
    fn stops_at_the_bound() {
        let (first, second, mut budget) = ("*a".repeat(40), "*b".repeat(40), Budget::new(10_000));
        assert!(common(first.as_bytes(), second.as_bytes(), b'Z', &mut budget).count() < 10_000);
        assert!(budget.ran_out());
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 20_000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(9309),
            ..ProptestConfig::default()
        })]

        #[test]
        fn common_paths_match_both_and_stand_for_all_that_do(
            first in "[/*][ab/**]{0,7}[$]?",
            second in "[/*][ab/**]{0,7}[$]?",
            path in "/[ab/]{0,9}",
        ) {
            let in_both = |path: &str| [&first, &second].iter().all(|p| matches(p.as_bytes(), path.as_bytes()));
            let found = all_common(&first, &second);
            prop_assert!(found.iter().all(|path| in_both(path)));
            let stands_for = |form: &String| matches((form.replace('Z', "*") + "$").as_bytes(), path.as_bytes());
            prop_assert_eq!(found.iter().any(stands_for), in_both(&path));
        }
    }
}
