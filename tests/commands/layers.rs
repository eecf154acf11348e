//! A layer imports only those above it in `docs/architecture.md`, and only the last does I/O.

use std::path::Path;

use crate::common::in_package;

fn layers() -> Vec<String> {
    let page = std::fs::read_to_string(in_package("docs/architecture.md")).expect("the page");
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with("| Layer"))
        .take_while(|line| !line.is_empty());
    let cells = rows.filter_map(|row| row.split('|').nth(1));
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}

/// The code of a module and of all below it, without comments and tests.
fn source(path: &Path) -> String {
    if let Ok(entries) = std::fs::read_dir(path) {
        return entries.flatten().map(|entry| source(&entry.path())).collect();
    }
    let text = std::fs::read_to_string(path.with_extension("rs")).unwrap_or_default();
    let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
    lines.filter(|line| !line.trim_start().starts_with("//")).collect()
}

#[test]
fn data_flows_one_way() {
    let layers = layers();
    let mut wrong = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        let code = source(&in_package("src").join(layer));
        assert!(!code.is_empty(), "{layer} is no module");
        let below = layers.iter().skip(index + 1).map(|lower| format!("crate::{lower}::"));
        let is_pure = !["input", "web", "cli"].contains(&layer.as_str());
        let io =
            ["std::fs", "std::env", "std::process", "TcpStream", "println!"].map(str::to_owned);
        let forbidden = below.chain(io.into_iter().filter(|_| is_pure));
        wrong.extend(
            forbidden.filter(|name| code.contains(name)).map(|name| format!("{layer} uses {name}")),
        );
    }
    assert_eq!(wrong, [""; 0]);
    assert_eq!(
        std::fs::read_dir(in_package("src")).unwrap().count(),
        layers.len() + ["lib", "main"].len()
    );
}
