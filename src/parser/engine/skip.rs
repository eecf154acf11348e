//! Passing over lines that cannot hold a key.

use memchr::memrchr2;

use super::Lines;
use crate::byte_set::{ByteSet, find_sequence};
use crate::bytes::{from, is_break, until};
use crate::parser::{Breaks, Decoding, Key, Keys, Profile, Tags, Whitespace};
use crate::span::Span;

impl Lines<'_> {
    /// Skips the lines that end before `limit` and cannot hold a key that affects groups or rules.
    /// That is much faster than parsing them, and most lines of a web page or binary file are such.
    pub(crate) fn skip_keyless(&mut self, limit: usize) {
        if !self.profile.has_plain_keys() {
            return self.skip_line_by_line(limit);
        }
        let Some(last_break) = self.position.checked_sub(1) else { return };
        let text = until(self.body, limit);
        let stop = next_key(text, last_break).unwrap_or(text.len());
        // Half of a CRLF ends no line.
        let is_split = from(self.body, stop.saturating_sub(1)).starts_with(b"\r\n");
        let passed = Span::new(self.position, stop.saturating_sub(is_split.into()));
        if passed.end == self.body.len() {
            self.position = passed.end;
        } else if let Some(end) = memrchr2(b'\n', b'\r', passed.of(self.body)) {
            let passed = Span::at(passed.start, end + 1);
            self.number += Breaks::count(self.body, passed, true);
            self.position = passed.end;
        }
    }

    /// The same for a parser whose keys may hide behind Unicode white space or bad bytes.
    #[inline(never)]
    fn skip_line_by_line(&mut self, limit: usize) {
        if self.recoding.tags == Tags::Page && limit >= self.body.len() {
            self.position = self.body.len();
        }
        if !self.recoding.is_none() {
            return;
        }
        let Profile { breaks, decoding, group_enders, empty_line_ends_group, .. } = *self.profile;
        let colon_matters = self.groups.takes_agents && group_enders.contains(Key::Other);
        let gap_matters = empty_line_ends_group && self.groups.open.is_some();
        while let rest @ [_, ..] = from(self.body, self.position) {
            let (len, ending) = breaks.first_line(rest);
            let line = until(rest, len);
            if self.position + len >= limit
                || (gap_matters && line.is_empty())
                || (colon_matters && line.contains(&b':'))
                || (decoding == Decoding::Raise && !line.is_ascii())
                || (len >= 4 && self.profile.may_hold_key(line))
            {
                return;
            }
            self.position += len + ending.width();
            self.number += 1;
        }
    }
}

impl Profile {
    /// Whether [`next_key`] finds every line that matters to this parser.
    fn has_plain_keys(&self) -> bool {
        (self.whitespace, self.breaks) == (Whitespace::Ascii, Breaks::CrOrLf)
            && self.group_enders == Keys::RULES
    }

    /// Whether the first four ASCII characters of `line` that are not white space start a key.
    fn may_hold_key(&self, line: &[u8]) -> bool {
        let mut letters =
            line.iter().filter(|byte| byte.is_ascii_graphic()).map(|byte| byte | 0x20);
        let head = std::array::from_fn::<_, 4, _>(|_| letters.next().unwrap_or(0));
        head[3] != 0 && self.spellings.iter().any(|(name, _)| name.as_bytes().starts_with(&head))
    }
}

/// The first word after the line break at `start` that opens its line, and starts as some spelling
/// of `User-agent`, `Allow`, `Disallow` or `Sitemap` does.
fn next_key(text: &[u8], mut start: usize) -> Option<usize> {
    const OPENING: [&ByteSet; 4] = [
        &ByteSet::of(b" \t\n\x0b\x0c\r"),
        &ByteSet::of(b"uUaAdDsS"),
        &ByteSet::of(b"sSlLiI"),
        &ByteSet::of(b"eElLsSaAtT"),
    ];
    loop {
        start += 1 + find_sequence(from(text, start), OPENING)?;
        let mut lead = until(text, start).iter().rev();
        let is_indent = |byte: &&u8| matches!(byte, b' ' | b'\t' | 0x0b | 0x0c);
        if lead.find(|byte| !is_indent(byte)).is_some_and(|&byte| is_break(byte)) {
            return Some(start);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::parser::{Line, PROFILES};

    #[test]
    fn skipping_knows_every_spelling() {
        for profile in PROFILES.into_iter().filter(|profile| profile.has_plain_keys()) {
            for (name, _) in profile.spellings {
                assert_eq!(next_key(format!("\n {name}").as_bytes(), 0), Some(2), "{name}");
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(9309), ..ProptestConfig::default() })]

        #[test]
        fn skipping_loses_no_key(body in "(<p>|# |\x0c|\u{a0}|Host a|Crawl delay 1| |\r|\n|x: y|Allow: /|sitemap: /|User-agent: a){0,12}", step in 0..60_usize) {
            for profile in PROFILES {
                let mut lines = profile.lines(body.as_bytes());
                let skipping = std::iter::from_fn(|| {
                    lines.skip_keyless(lines.offset() + step);
                    lines.next()
                });
                let has_key = |line: &Line| line.key().is_some();
                prop_assert!(skipping.filter(has_key).eq(profile.lines(body.as_bytes()).filter(has_key)));
            }
        }
    }
}
