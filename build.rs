//! Works out which literals each built-in signature needs, so that a run parses no pattern that it
//! does not use.

#[path = "src/signatures/literals.rs"]
mod literals;
#[allow(dead_code, reason = "only the patterns are read here")]
#[path = "src/signatures/table.rs"]
mod table;

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

const TABLE: &str = "src/signatures/built_in.txt";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={TABLE}");
    let text = fs::read_to_string(TABLE)?;
    let table = table::Table::parse(&text)?;
    let fields = table.entries.iter().flat_map(|entry| &entry.fields);
    let mut rows = String::new();
    for field in fields.filter(|field| ["pattern", "with"].contains(&field.key)) {
        let pattern = table::expand(&field.value, &table.fragments)?;
        let clauses =
            literals::clauses(&pattern).map_err(|error| format!("line {}: {error}", field.line))?;
        let clauses = clauses.iter().map(|clause| format!("b\"{}\"", clause.escape_ascii()));
        writeln!(rows, "({}, &[{}]),", field.line, clauses.collect::<Vec<_>>().join(", "))?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("clauses.rs"), format!("&[{rows}]"))?)
}
