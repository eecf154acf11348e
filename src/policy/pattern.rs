//! Wildcard matching without backtracking.
//!
//! A pattern matches from the start of a path. `*` stands for any bytes, and a final `$` for the
//! end. Each literal between stars is taken at its first occurrence, which can only leave more
//! room for the rest, so time is linear.

use memchr::memmem;

/// Whether `pattern` matches `path`.
#[inline]
pub fn matches(pattern: &[u8], path: &[u8]) -> bool {
    // Most rules fail on their second byte.
    if let [b'/', ours, ..] = pattern
        && path.get(1) != Some(ours)
        && !matches!(ours, b'*' | b'$')
    {
        return false;
    }
    matches_in_full(pattern, path)
}

#[inline(never)]
fn matches_in_full(pattern: &[u8], path: &[u8]) -> bool {
    last_literal(pattern, path).is_some_and(|tail| match tail {
        Tail::Ends(_) => true,
        Tail::Floats { literal, from } => find(&path[from..], literal).is_some(),
    })
}

/// Whether the last literal of an anchored `pattern` first occurs before the end of `path`.
pub fn needs_backtracking(pattern: &[u8], path: &[u8]) -> bool {
    let (open, true) = split_anchor(pattern) else { return false };
    match last_literal(&[open, b"*"].concat(), path) {
        Some(Tail::Floats { from, .. }) => from < path.len() && !open.ends_with(b"*"),
        _ => false,
    }
}

/// Whether `pattern` matches every path, as `/`, `*` and `/*$` do.
#[inline]
pub fn matches_everything(pattern: &[u8]) -> bool {
    let rest = match pattern {
        [b'/'] => return true,
        [b'/', rest @ ..] if rest.starts_with(b"*") => rest,
        [b'*', ..] => pattern.strip_prefix(b"*/").filter(|rest| *rest != b"$").unwrap_or(pattern),
        _ => return false,
    };
    rest.strip_suffix(b"*$").unwrap_or(rest).iter().all(|&byte| byte == b'*')
}

/// How far into `path` the pattern matches, with its last `*` as greedy as can be.
pub fn reach(pattern: &[u8], path: &[u8]) -> Option<usize> {
    match last_literal(pattern, path)? {
        Tail::Ends(end) => Some(end),
        Tail::Floats { literal, from } => {
            memmem::rfind(&path[from..], literal).map(|at| from + at + literal.len())
        }
    }
}

/// The pattern without its final `$`, and whether it had one.
#[inline]
pub fn split_anchor(pattern: &[u8]) -> (&[u8], bool) {
    pattern.strip_suffix(b"$").map_or((pattern, false), |rest| (rest, true))
}

/// What is left to decide once all but the last literal has matched.
enum Tail<'a> {
    /// Nothing: the match ends here.
    Ends(usize),
    /// The last literal may lie anywhere from this offset of the path on.
    Floats { literal: &'a [u8], from: usize },
}

#[inline]
fn last_literal<'a>(pattern: &'a [u8], path: &[u8]) -> Option<Tail<'a>> {
    let (pattern, anchored) = split_anchor(pattern);
    // Most rules fail early, so compare before looking for stars.
    let mut from = pattern.iter().zip(path).take_while(|&(a, b)| a == b && *a != b'*').count();
    let Some((&next, rest)) = pattern[from..].split_first() else {
        return (!anchored || from == path.len()).then_some(Tail::Ends(from));
    };
    if next != b'*' {
        return None;
    }
    // Most of the others fail for want of their last byte.
    if let Some(&last) = rest.iter().rfind(|&&byte| byte != b'*') {
        memchr::memchr(last, path)?;
    }
    let mut literals = rest.split(|&byte| byte == b'*');
    let literal = literals.next_back()?;
    for inner in literals {
        from += find(&path[from..], inner)? + inner.len();
    }
    if anchored {
        return path[from..].ends_with(literal).then_some(Tail::Ends(path.len()));
    }
    Some(Tail::Floats { literal, from })
}

#[inline]
fn find(haystack: &[u8], literal: &[u8]) -> Option<usize> {
    let Some(first) = literal.first() else { return Some(0) };
    let mut starts = memchr::memchr_iter(*first, haystack);
    // Setting up a substring search costs more than trying a few places.
    for start in starts.by_ref().take(4) {
        if haystack[start..].starts_with(literal) {
            return Some(start);
        }
    }
    let start = starts.next()?;
    memmem::find(&haystack[start..], literal).map(|at| start + at)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// RFC 9309 §2.2.3, word for word.
    fn by_definition(pattern: &[u8], path: &[u8]) -> bool {
        match pattern {
            [] => true,
            [b'$'] => path.is_empty(),
            [b'*', rest @ ..] => (0..=path.len()).any(|skip| by_definition(rest, &path[skip..])),
            [byte, rest @ ..] => path.first() == Some(byte) && by_definition(rest, &path[1..]),
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 4000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(9309),
            ..ProptestConfig::default()
        })]

        #[test]
        fn agrees_with_the_definition(pattern in "[ab*$]{0,6}", path in "[ab*$]{0,7}") {
            let (pattern, path) = (pattern.as_bytes(), path.as_bytes());
            prop_assert_eq!(matches(pattern, path), by_definition(pattern, path));
            prop_assert_eq!(reach(pattern, path).is_some(), by_definition(pattern, path));
        }
    }

    #[test]
    fn the_last_star_is_greedy() {
        assert_eq!(reach(b"/*a", b"/a/a/b"), Some(4));
        assert_eq!(reach(b"/*", b"/abc"), Some(4));
    }
}
