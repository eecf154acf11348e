//! Which signatures can match a text, by the literals that it has. The build script reads this file
//! too.

use std::collections::BTreeMap;
use std::ops::Range;

use super::literals::{self, GAP, Needs};
use super::table::{self, BadSignature, Entry, Place, Table};
use crate::finder::{Array, Finder};

/// The signatures of one place.
#[derive(Clone, Debug)]
pub struct Index {
    pub rows: Array<Row>,
    pub finder: Finder,
    /// For each of the finder's literals, its range of `clauses`.
    pub uses: Array<Range<usize>>,
    pub clauses: Array<Clause>,
    /// Whether a signature needs no literal, and so can match every text.
    pub has_unfiltered: bool,
}

/// What a text must have for a signature to match it.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Its position in the table.
    pub signature: usize,
    /// A bit for each of its clauses.
    pub bits: u32,
    /// As in [`Needs`].
    pub symbol: Option<u8>,
}

/// One list of literals that a signature needs.
#[derive(Clone, Copy, Debug)]
pub struct Clause {
    pub row: usize,
    pub bit: u32,
}

/// The index of each of [`Place::ALL`].
pub fn of_table(table: &Table<'_>) -> Result<Vec<Index>, BadSignature> {
    let describe = |entry: &Entry<'_>| Ok((entry.places()?, needs(entry, table)?));
    let signatures: Vec<_> = table.entries.iter().map(describe).collect::<Result<_, _>>()?;
    let of_place = |(_, place)| {
        let applied = signatures.iter().enumerate().filter(|(_, it)| it.0.contains(&place));
        Index::new(applied.map(|(signature, (_, needs))| (signature, needs)))
    };
    Ok(Place::ALL.into_iter().map(of_place).collect())
}

/// What the `pattern` of an entry and each `with` need together.
fn needs(entry: &Entry<'_>, table: &Table<'_>) -> Result<Needs, BadSignature> {
    let mut all = Needs::default();
    for field in entry.all("pattern").chain(entry.all("with")) {
        let pattern = table::expand(&field.value, &table.fragments).map_err(str::to_owned);
        let needs = pattern.and_then(|it| literals::needs(&it));
        let Needs { clauses, symbol } = needs.map_err(|cause| field.bad_pattern(&cause))?;
        all.clauses.extend(clauses);
        all.symbol = all.symbol.or(symbol);
    }
    Ok(all)
}

impl Index {
    fn new<'n>(signatures: impl Iterator<Item = (usize, &'n Needs)>) -> Self {
        let (mut rows, mut by_literal) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (row, (signature, Needs { clauses, symbol })) in signatures.enumerate() {
            let mut bits = 0;
            for (bit, clause) in (0..u32::BITS).map(|number| 1 << number).zip(clauses) {
                bits |= bit;
                for literal in clause.split(|&byte| byte == GAP) {
                    by_literal.entry(literal).or_default().push(Clause { row, bit });
                }
            }
            rows.push(Row { signature, bits, symbol: *symbol });
        }
        let (mut uses, mut clauses) = (Vec::new(), Vec::new());
        for own in by_literal.values() {
            uses.push(clauses.len()..clauses.len() + own.len());
            clauses.extend(own);
        }
        Self {
            has_unfiltered: rows.iter().any(|row| row.bits == 0),
            rows: Array::new(rows),
            finder: Finder::new(by_literal.keys()),
            uses: Array::new(uses),
            clauses: Array::new(clauses),
        }
    }

    /// Calls `each` with the signatures that can match `text`. `found` is room to work in.
    #[inline]
    pub fn for_each_candidate(
        &self,
        text: &[u8],
        found: &mut Vec<u32>,
        mut each: impl FnMut(usize),
    ) {
        let mut has_candidate = self.has_unfiltered;
        found.clear();
        self.finder.for_each(text, |it| {
            found.resize(self.rows.len(), 0);
            for &Clause { row, bit } in &self.clauses[self.uses[it.literal].clone()] {
                found[row] |= bit;
                has_candidate |= found[row] == self.rows[row].bits;
            }
        });
        if has_candidate {
            found.resize(self.rows.len(), 0);
            for (row, &bits) in self.rows.iter().zip(&*found) {
                if bits == row.bits && row.symbol.is_none_or(|symbol| text.contains(&symbol)) {
                    each(row.signature);
                }
            }
        }
    }
}
