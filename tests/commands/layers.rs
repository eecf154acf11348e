//! A layer imports only those above it in `docs/architecture.md`, and only the last does I/O.
//! Within a layer, no check imports another, and no files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::common::in_package;
use crate::imports::{ModulePath, imports};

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
    if path.ends_with("tests.rs") {
        return String::new();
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

/// The family and the name of the check that a module is, or is a part of.
fn check_of(module: &[String]) -> Option<[&str; 2]> {
    match module {
        [checks, family, name, ..] if checks == "checks" && family != "support" => {
            Some([family, name])
        }
        _ => None,
    }
}

#[test]
fn no_check_imports_another() {
    let imports = imports(&in_package("src"));
    assert!(imports.keys().filter_map(|module| check_of(module)).count() > 40);
    let mut wrong = Vec::new();
    for (module, imported) in &imports {
        for other in imported {
            let Some([family, _]) = check_of(other) else { continue };
            let is_its_list = *module == ["checks", family];
            let is_in_checks = module.len() > 1 && module[0] == "checks";
            if is_in_checks && !is_its_list && check_of(module) != check_of(other) {
                wrong.push(format!("{} imports {}", module.join("/"), other.join("/")));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}

/// For each file or folder, those beside it that it imports from.
fn imports_between_siblings() -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let mut siblings = BTreeMap::<_, BTreeSet<_>>::new();
    for (module, imported) in imports(&in_package("src")) {
        for other in imported {
            // A parent and its child differ nowhere, and may use each other.
            if let Some(depth) = module.iter().zip(&other).position(|(own, other)| own != other) {
                let [from, to] = [&module, &other].map(|path| path[..=depth].to_vec());
                siblings.entry(from).or_default().insert(to);
            }
        }
    }
    siblings
}

#[test]
fn no_siblings_import_each_other_in_a_circle() {
    let siblings = imports_between_siblings();
    let leads_to = |start: &ModulePath, goal: &ModulePath| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(module) = pending.pop() {
            let imported = siblings.get(module).into_iter().flatten();
            pending.extend(imported.filter(|&other| seen.insert(other)));
        }
        seen.contains(goal)
    };
    let mut in_circles = Vec::new();
    for (module, imported) in &siblings {
        for other in imported.iter().filter(|other| leads_to(other, module)) {
            in_circles.push(format!("{} imports {}", module.join("/"), other.join("/")));
        }
    }
    assert_eq!(in_circles, [""; 0]);
}
