//! The literals without which a pattern cannot match. The build script reads this file too.

use std::collections::BTreeSet;

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

use crate::finder::{BOUNDARY, is_word_byte};

/// Separates the literals of a clause. In an outline, it stands for any text.
pub const GAP: u8 = 0;

/// More clauses for one pattern would rule out hardly more texts.
const MAX_CLAUSES: usize = 8;
const MIN_LITERAL: usize = 2;
const MAX_LITERAL: usize = 16;
/// A larger class of characters counts as any text.
const MAX_CLASS: usize = 4;
/// How many outlines joining two sets may make.
const MAX_PRODUCT: usize = 128;

/// The forms that a match can take: lower-case text with gaps and boundaries.
type Outlines = BTreeSet<Vec<u8>>;

/// What every match of a pattern holds.
#[derive(Default)]
pub struct Needs {
    /// One literal of each of these lists, in any case.
    pub clauses: Vec<Vec<u8>>,
    /// A rare byte, which is too short to be a literal.
    pub symbol: Option<u8>,
}

pub fn parse(pattern: &str) -> Result<Hir, String> {
    let mut parser = ParserBuilder::new().unicode(false).utf8(false).build();
    parser.parse(pattern).map_err(|error| match error {
        regex_syntax::Error::Parse(error) => error.kind().to_string(),
        regex_syntax::Error::Translate(error) => error.kind().to_string(),
        other => other.to_string(),
    })
}

pub fn needs(pattern: &str) -> Result<Needs, String> {
    let hir = parse(pattern)?;
    let parts = match hir.kind() {
        HirKind::Concat(parts) => sequence(parts, true),
        _ => vec![outlines(&hir)],
    };
    let ranks = parts.iter().flat_map(|part| [clause(part, 0), clause(part, 1)]);
    let clauses: BTreeSet<_> = ranks.flatten().collect();
    let is_needed =
        |symbol: &u8| parts.iter().any(|part| part.iter().all(|it| it.contains(symbol)));
    let symbol = b"@$<{(=".iter().copied().find(is_needed);
    Ok(Needs { clauses: clauses.into_iter().take(MAX_CLAUSES).collect(), symbol })
}

fn outlines(hir: &Hir) -> Outlines {
    let only = |outline: &[u8]| Outlines::from([outline.to_vec()]);
    let plain = |byte: u8| if byte == BOUNDARY { GAP } else { byte.to_ascii_lowercase() };
    match hir.kind() {
        HirKind::Literal(literal) => [literal.0.iter().copied().map(plain).collect()].into(),
        HirKind::Look(Look::WordAscii) => only(&[BOUNDARY]),
        HirKind::Empty | HirKind::Look(_) => only(&[]),
        HirKind::Class(Class::Bytes(class)) => {
            let members = class.iter().flat_map(|range| range.start()..=range.end());
            let members: Outlines = members.map(|byte| vec![plain(byte)]).collect();
            if (1..=MAX_CLASS).contains(&members.len()) { members } else { only(&[GAP]) }
        }
        HirKind::Class(Class::Unicode(class)) => {
            let members = class.iter().flat_map(|range| range.start()..=range.end());
            let members = members.map(|c| c.to_string().bytes().map(plain).collect());
            let members: Outlines = members.take(MAX_PRODUCT + 1).collect();
            if (1..=MAX_PRODUCT).contains(&members.len()) { members } else { only(&[GAP]) }
        }
        HirKind::Capture(capture) => outlines(&capture.sub),
        HirKind::Repetition(repetition) => match (repetition.min, repetition.max) {
            (0, Some(1)) => &outlines(&repetition.sub) | &only(&[]),
            (0, _) => only(&[GAP]),
            _ => product(&outlines(&repetition.sub), &only(&[GAP])),
        },
        HirKind::Alternation(branches) => branches.iter().flat_map(outlines).collect(),
        HirKind::Concat(parts) => match <[_; 1]>::try_from(sequence(parts, false)) {
            Ok([whole]) => whole,
            Err(pieces) => {
                let best =
                    pieces.into_iter().rev().max_by_key(worth_of_weakest).unwrap_or_default();
                product(&product(&only(&[GAP]), &best), &only(&[GAP]))
            }
        },
    }
}

/// The outlines of parts that follow each other, joined as long as they stay few.
fn sequence(parts: &[Hir], breaks_at_gaps: bool) -> Vec<Outlines> {
    let (mut joined, mut previous) = (Vec::<Outlines>::new(), Outlines::new());
    for next in parts.iter().map(outlines) {
        let is_gap = next.iter().all(|outline| outline == &[GAP]);
        let fits = |last: &Outlines| {
            last.len() * next.len() <= MAX_PRODUCT.max(last.len()).max(next.len())
        };
        match joined.last_mut() {
            Some(last) if fits(last) && !(is_gap && breaks_at_gaps) => *last = product(last, &next),
            // A single literal, such as the dot before an extension, helps on both sides.
            _ if previous.len() == 1 && !is_gap => joined.push(product(&previous, &next)),
            _ => joined.push(next.clone()),
        }
        previous = next;
    }
    joined
}

fn product(first: &Outlines, second: &Outlines) -> Outlines {
    first
        .iter()
        .flat_map(|start| second.iter().map(move |end| [&start[..], end].concat()))
        .collect()
}

/// The literals of an outline, the most telling first.
fn literals(outline: &[u8]) -> Vec<Vec<u8>> {
    let is_word = |byte: &u8| is_word_byte(*byte);
    let literal = |piece: &[u8]| {
        let mut text: Vec<u8> = piece.iter().copied().filter(|&byte| byte != BOUNDARY).collect();
        text.get(MIN_LITERAL - 1)?;
        if text.len() > MAX_LITERAL {
            text.truncate(MAX_LITERAL);
        } else if piece.ends_with(&[BOUNDARY]) && text.last().is_some_and(is_word) {
            text.push(BOUNDARY);
        }
        if piece.starts_with(&[BOUNDARY]) && text.first().is_some_and(is_word) {
            text.insert(0, BOUNDARY);
        }
        Some(text)
    };
    let mut literals: Vec<_> = outline.split(|&byte| byte == GAP).filter_map(literal).collect();
    literals.sort_by_key(|literal| std::cmp::Reverse(worth(literal)));
    literals
}

/// Roughly how rare a literal is: its length, without the words that every comment has.
fn worth(literal: &[u8]) -> usize {
    const COMMON: [&[u8]; 10] =
        [b"the", b"this", b"these", b"our", b"you", b"your", b"are", b"is", b"to", b"no"];
    let words = literal.split(|&byte| byte == b' ' || byte == BOUNDARY);
    words.map(|word| if COMMON.contains(&word) { 1 } else { word.len() + 1 }).sum()
}

fn worth_of_weakest(outlines: &Outlines) -> usize {
    let best = |outline: &Vec<u8>| literals(outline).first().map_or(0, |literal| worth(literal));
    outlines.iter().map(best).min().unwrap_or(0)
}

/// From each outline, the literal of this rank or else its last. `None` if one has no literal.
fn clause(outlines: &Outlines, rank: usize) -> Option<Vec<u8>> {
    let pick = |outline: &Vec<u8>| literals(outline).into_iter().take(rank + 1).next_back();
    let mut picked: Vec<_> = outlines.iter().map(pick).collect::<Option<_>>()?;
    picked.sort_unstable();
    picked.dedup_by(|longer, shorter| longer.starts_with(shorter));
    Some(picked.join(&GAP))
}
