//! Indexes the literals of the built-in signatures, so that a run parses no pattern that it does not
//! use.

#![allow(dead_code, reason = "only a part of each module is used here")]

#[path = "src/finder.rs"]
mod finder;
#[path = "src/signatures/index.rs"]
mod index;
#[path = "src/signatures/literals.rs"]
mod literals;
#[path = "src/signatures/table.rs"]
mod table;
#[path = "src/words.rs"]
mod words;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const TABLE: &str = "src/signatures/built_in.txt";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={TABLE}");
    let text = fs::read_to_string(TABLE)?;
    let indexes = index::of_table(&table::Table::parse(&text)?)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("indexes.rs"), format!("{indexes:?}"))?)
}
