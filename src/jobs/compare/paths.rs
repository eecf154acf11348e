//! The paths to try, made from the rules as each parser holds them.

use std::collections::{HashMap, HashSet};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};

use super::parsed::ParserView;
use crate::policy::pattern::split_anchor;
use crate::policy::url::request_target;
use crate::policy::{is_plain_pattern, witness};

const UNSENDABLE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'<').add(b'>');
const UNSENDABLE_OR_PERCENT: &AsciiSet = &UNSENDABLE.add(b'%');

/// The rules that the parsers follow for one agent, without repeats.
pub struct Patterns<'r> {
    written: Vec<Written>,
    /// As a parser has rewritten them, where decoding that may give another path.
    rewritten: Vec<&'r [u8]>,
    /// What stands in for a wildcard.
    pub filler: u8,
}

/// A rule as the file spells it, with the escapes that a request needs.
struct Written {
    text: String,
    allows: bool,
    /// Whether both parsers follow it, and they differ only on its wildcards.
    is_plain: bool,
}

/// Which pairs of rules to make.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pairs {
    /// Those of two plain rules.
    Plain,
    /// The others.
    Other,
}

impl<'r> Patterns<'r> {
    pub fn of(views: &[ParserView<'r>; 2]) -> Self {
        let count = views.iter().map(|view| view.selection.rules().count()).max().unwrap_or(0);
        let (mut written, mut rewritten) = (Vec::with_capacity(count), Vec::new());
        // For each value, its index in `written` and which parsers follow it.
        let (mut values, mut patterns) = (HashMap::with_capacity(count), HashSet::new());
        for (side, ParserView { file, selection, .. }) in views.iter().enumerate() {
            for rule in selection.rules() {
                let Some(record) = file.record(rule) else { continue };
                let value = if record.key.is_rule() {
                    file.policy.value(file.body, record)
                } else {
                    // A delay that closes the site.
                    rule.pattern.clone()
                };
                let is_new = *value != *rule.pattern || value.contains(&b'%');
                if is_new && patterns.insert(&rule.pattern) {
                    rewritten.push(&*rule.pattern);
                }
                let entry = values.entry((value, rule.allows));
                let (_, is_followed) = entry.or_insert_with_key(|(value, allows)| {
                    let root = if matches!(**value, [b'/' | b'*', ..]) { "" } else { "/" };
                    let text = format!("{root}{}", percent_encode(value, UNSENDABLE));
                    let is_plain = is_plain_pattern(split_anchor(value).0);
                    written.push(Written { text, allows: *allows, is_plain });
                    (written.len() - 1, [false; 2])
                });
                is_followed[side] = true;
            }
        }
        for (index, is_followed) in values.into_values() {
            written[index].is_plain &= is_followed == [true; 2];
        }
        // A literal `*` would match for the parsers that have no wildcards, and so hide that cause.
        let filler = match witness::free_character(written.iter().map(|it| it.text.as_bytes())) {
            b'*' => b'Z',
            free => free,
        };
        Self { written, rewritten, filler }
    }

    /// A path for each rule, spelt as a link to it would be.
    pub fn ordinary(&self) -> impl Iterator<Item = String> {
        let holds = |pattern: &[u8], escape: &[u8]| pattern.windows(3).any(|part| part == escape);
        let plain = self.rewritten.iter().filter(move |p| !holds(p, b"%2A") && !holds(p, b"%24"));
        let rewritten = plain.flat_map(|pattern| self.filled(pattern)).map(|path| decoded(&path));
        let written = self.texts().flat_map(|text| self.filled(text.as_bytes()));
        // `/*sort=` is meant for a query.
        let queries = self
            .texts()
            .filter(|text| text.contains('*') && text.contains(['=', '&']) && !text.contains('?'));
        let queries = queries.flat_map(|text| self.filled(text.replacen('*', "*?", 1).as_bytes()));
        written.chain(rewritten).chain(queries).filter_map(|path| as_sent(&path))
    }

    /// Paths that few sites have: with a literal `*` or `$`, a final `?`, or lower-case escapes.
    pub fn unusual(&self) -> impl Iterator<Item = String> {
        let written = self.texts().flat_map(|text| {
            let forms =
                [text.clone(), text.replace('*', ""), text.replace('*', "?"), doubled_end(text)];
            // A rule that ends in half an escape can match a character that some parser escapes.
            let halves = [("%", "?"), ("%3", "?"), ("%2", "&")];
            let completed =
                halves.map(|(half, mark)| Some([text.strip_suffix(half)?, mark].concat()));
            let forms = forms.into_iter().chain(completed.into_iter().flatten());
            let filled = forms.flat_map(|form| self.filled(form.as_bytes()));
            filled.chain(text.starts_with('/').then(|| text.clone()))
        });
        let rewritten = self.rewritten.iter().flat_map(|pattern| self.filled(pattern));
        let paths = written.chain(rewritten.map(|path| decoded(&path))).flat_map(|path| {
            let bare = path.strip_suffix(char::from(self.filler)).unwrap_or(&path);
            [bare.to_owned(), format!("{bare}?"), path]
        });
        paths.filter(|path| request_target(path).is_ok_and(|sent| sent.eq_ignore_ascii_case(path)))
    }

    /// Each `Allow` with each `Disallow`, where one has a wildcard. Without one, the path of the
    /// longer rule covers the pair. Short rules come first, since they make short witnesses.
    pub fn pairs(&self, pairs: Pairs) -> impl Iterator<Item = (&[u8], &[u8])> {
        let texts_of = |allows: bool, is_wild: bool, is_plain: bool| {
            let rules =
                self.written.iter().filter(|it| (it.allows, it.is_plain) == (allows, is_plain));
            let texts = rules.map(|rule| rule.text.as_bytes());
            let mut texts: Vec<_> = texts.filter(|text| text.contains(&b'*') == is_wild).collect();
            texts.sort_by_key(|text| text.len());
            texts
        };
        let plainness: &[_] = match pairs {
            Pairs::Plain => &[(true, true)],
            Pairs::Other => &[(false, false), (false, true), (true, false)],
        };
        let wildness = [(true, true), (true, false), (false, true)];
        let kinds = plainness.iter().flat_map(move |&plain| wildness.map(|wild| (wild, plain)));
        kinds.flat_map(move |(wild, plain)| {
            let (allows, disallows) =
                (texts_of(true, wild.0, plain.0), texts_of(false, wild.1, plain.1));
            let pairs = 0..allows.len().saturating_mul(disallows.len());
            pairs.map(move |n| (allows[n % allows.len()], disallows[n / allows.len()]))
        })
    }

    fn texts(&self) -> impl Iterator<Item = &String> {
        self.written.iter().map(|rule| &rule.text)
    }

    fn filled(&self, pattern: &[u8]) -> impl Iterator<Item = String> + use<> {
        witness::filled(pattern, self.filler)
    }
}

/// `path` as a crawler would send it; `None` if it ends in a `?`, as no link does.
pub fn as_sent(path: &str) -> Option<String> {
    request_target(path).ok().filter(|sent| !sent.ends_with('?')).map(Into::into)
}

/// `/*.pdf.pdf$` for `/*.pdf$`, which a parser that does not backtrack misses.
fn doubled_end(text: &str) -> String {
    let parts = text.strip_suffix('$').and_then(|open| open.rsplit_once('*'));
    parts.map_or_else(|| text.to_owned(), |(head, last)| format!("{head}*{last}{last}$"))
}

/// `path` with only the escapes that it cannot do without.
fn decoded(path: &str) -> String {
    percent_encode(&percent_decode_str(path).collect::<Vec<_>>(), UNSENDABLE_OR_PERCENT).to_string()
}
