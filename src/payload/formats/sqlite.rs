//! SQLite databases: a header that gives the size of a page and the number of pages.

use super::{Format, Kind, Magic};
use crate::payload::Role;
use crate::payload::read::{self, be16, be32, require};
use crate::payload::walk::Walk;
use crate::words;

pub static SQLITE: Format = Format {
    article: "an",
    noun: "SQLite database",
    media_type: "application/vnd.sqlite3",
    magics: &[Magic::new(b"SQLite format 3\0")],
    ..Format::new("sqlite", Kind::Document, walk)
};

fn walk(walk: &mut Walk) -> Option<()> {
    let page_size =
        read::at(walk.input, 16, be16).map(|size| if size == 1 { 1 << 16 } else { size })?;
    // The three payload fractions are fixed by the format.
    require(
        page_size >= 512 && page_size.is_power_of_two() && walk.input.get(21..24)? == [64, 32, 32],
    )?;
    let (changes, pages) = read::at(walk.input, 24, (be32, be32))?;
    walk.prove();
    walk.header(100, "header")?;
    // Versions before 3.7 change the file without keeping the count up to date.
    if pages == 0 || read::at(walk.input, 92, be32) != Some(changes) {
        return walk.stop_in_chunk("pages", "it does not give its size");
    }
    walk.fact(format_args!("{} of {}", words::count(pages, "page"), words::size(page_size)));
    walk.up_to(read::times(pages, page_size), Role::Data, "pages")
}
