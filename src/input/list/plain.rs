//! A list with an entry to a line, and perhaps a remark after it.

use anyhow::{Result, ensure};

use super::remark::{self, without_comment};
use super::rows::is_other_cell;
use super::{Content, Entry, List, column, inside_quotes, shown, table};

const TABLE_ADVICE: &str = "if this is a table, name it .csv or add --column";

/// Reads the lines but for blank ones and `#` comments. A tab makes them a table.
pub fn read(text: &str, content: Content) -> Result<List> {
    let lines = (1..).zip(text.lines().map(str::trim));
    let lines = lines.filter(|(_, text)| !text.is_empty() && !text.starts_with('#'));
    let mut list = if lines.clone().any(|(_, text)| text.contains('\t')) {
        table::read(text, b"\t", content, None)?
    } else {
        let mut entries: Vec<_> = lines.map(|(line, text)| Entry::new(line, text)).collect();
        // One column that was copied from a spreadsheet comes with its heading.
        let is_heading = |text: &str| column::is_url_heading(text) && !content.is_entry(text);
        if entries.first().is_some_and(|first| is_heading(&first.text)) {
            entries.remove(0);
        }
        let assumptions = rule_out_table(&entries, content)?.into_iter().collect();
        List { entries, assumptions }
    };
    remark::remove(&mut list, content)?;
    Ok(list)
}

/// Commas and semicolons are legal in a URL, so a table without a header can pass for a list.
/// This refuses what is evidently a table, and returns the assumption if it may be one.
fn rule_out_table(entries: &[Entry], content: Content) -> Result<Option<String>> {
    for delimiter in [',', ';'] {
        let is_row = |entry: &&Entry| {
            let text = without_comment(&entry.text);
            let is_url_cell = |cell: &str| {
                content.is_url(cell.trim_matches([' ', '"'])) || column::is_url_heading(cell)
            };
            text.contains(delimiter)
                && inside_quotes(text).is_none()
                && text.split(delimiter).any(is_url_cell)
        };
        let is_evident = |entry: &&Entry| {
            let text = without_comment(&entry.text);
            !content.is_url(text) || text.split(delimiter).any(is_other_cell)
        };
        let rows = entries.iter().filter(is_row);
        if let Some(Entry { line, text, .. }) = rows.clone().find(is_evident) {
            let text = shown(text);
            let has_header = entries.first().is_some_and(|first| {
                first.text.split(delimiter).any(column::is_url_heading)
                    && !content.is_entry(&first.text)
            });
            ensure!(
                !has_header && rows.filter(is_evident).count() < entries.len(),
                "line {line}: {text} has columns; {TABLE_ADVICE}. If it is one URL, put it in quotes"
            );
            return Ok(Some(format!("line {line}: {text} was read as one URL; {TABLE_ADVICE}")));
        }
        if !entries.is_empty() && rows.count() == entries.len() {
            return Ok(Some(format!(
                "every line has a `{delimiter}`, which was read as part of the URL; {TABLE_ADVICE}"
            )));
        }
    }
    Ok(None)
}
