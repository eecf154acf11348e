//! Which modules of the crate import which, read from the source files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::bytes::Regex;

/// A path from the root of the crate, such as `["policy", "index"]`.
pub type ModulePath = Vec<String>;

/// For each source file but those of tests, the other modules that it imports from. An item that
/// is re-exported counts for the module that defines it.
pub fn imports(source_folder: &Path) -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let mut paths = BTreeMap::new();
    read_folder(source_folder, &[], &mut paths);
    let imported_by = |(module, named): (&ModulePath, &Vec<ModulePath>)| {
        let modules = named.iter().map(|path| defining_module(path, &paths));
        (module.clone(), modules.filter(|it| it != module && !it.is_empty()).collect())
    };
    paths.iter().map(imported_by).collect()
}

fn read_folder(
    folder: &Path,
    parent: &[String],
    paths: &mut BTreeMap<ModulePath, Vec<ModulePath>>,
) {
    for entry in std::fs::read_dir(folder).expect("a folder") {
        let file = entry.expect("an entry").path();
        let name = file.file_stem().expect("a name").to_string_lossy().into_owned();
        let module = match name.as_str() {
            "tests" | "main" => continue,
            "mod" | "lib" => parent.to_vec(),
            _ => [parent, &[name]].concat(),
        };
        if file.is_dir() {
            read_folder(&file, &module, paths);
        } else if file.extension().is_some_and(|extension| extension == "rs") {
            let written = written_paths(&std::fs::read_to_string(file).expect("a source file"));
            let absolute = written.iter().map(|path| from_root(&module, path)).collect();
            paths.insert(module, absolute);
        }
    }
}

/// The paths in `use` items, and those elsewhere that start with `crate` or `super`.
fn written_paths(source: &str) -> Vec<String> {
    static PATHS: std::sync::LazyLock<Regex> = std::sync::LazyLock::new(|| {
        Regex::new(r"(?m-u)^\s*(?:pub\S* )?use ([^;]+);|\b((?:crate|super)(?:::\w+)+)")
            .expect("a pattern")
    });
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap_or(source);
    let lines: Vec<_> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = lines.join("\n");
    let trees = PATHS.captures_iter(code.as_bytes()).map(|found| found.extract::<1>().1[0]);
    trees.flat_map(|tree| expand(&String::from_utf8_lossy(tree))).collect()
}

/// `a::b` and `a::c::d` for `a::{b, c::{d}}`.
fn expand(tree: &str) -> Vec<String> {
    let (mut prefixes, mut paths) = (Vec::new(), Vec::new());
    for piece in tree.split_inclusive(['{', '}', ',']) {
        let name = piece.trim_end_matches(['{', '}', ',']).split_whitespace().next();
        if piece.ends_with('{') {
            prefixes.push(name.unwrap_or_default());
            continue;
        }
        paths.extend(name.map(|name| prefixes.concat() + name));
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

/// `path`, which is written in `module`, from the root of the crate.
fn from_root(module: &[String], path: &str) -> ModulePath {
    let mut absolute = module.to_vec();
    for segment in path.split("::") {
        match segment {
            "crate" => absolute.clear(),
            "super" => drop(absolute.pop()),
            "self" => {}
            _ => absolute.push(segment.to_owned()),
        }
    }
    absolute
}

/// The module that `path` leads to, following re-exports.
fn defining_module(path: &[String], paths: &BTreeMap<ModulePath, Vec<ModulePath>>) -> ModulePath {
    let depth = (0..=path.len()).rfind(|&depth| paths.contains_key(&path[..depth])).unwrap_or(0);
    let (module, rest) = path.split_at(depth);
    // A path into another crate, such as `std::fmt`, has no module of ours below `module`.
    let leaves_module = |used: &&ModulePath| {
        !used.starts_with(module) || used.get(..=depth).is_some_and(|it| paths.contains_key(it))
    };
    let mut used = paths[module].iter().filter(leaves_module);
    match used.find(|used| used.last() == rest.first()) {
        Some(source) => defining_module(source, paths),
        None => module.to_vec(),
    }
}

#[test]
fn an_import_counts_for_the_file_that_defines_it() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("m")).unwrap();
    for (file, source) in [
        ("lib.rs", "mod m;"),
        ("m/mod.rs", "pub use b::{B, nested::{C}};\npub struct Own;"),
        ("m/a.rs", "use std::fmt;\nuse super::{\n    C,\n    Own,\n};"),
        ("m/b.rs", "// use super::c;\nfn f() { crate::m::a::g() }"),
        ("m/c.rs", "#[cfg(test)]\nmod tests {\n    use crate::m::a;\n}"),
    ] {
        std::fs::write(folder.path().join(file), source).unwrap();
    }
    let edges: Vec<_> = imports(folder.path())
        .iter()
        .flat_map(|(from, all)| all.iter().map(move |to| [from.join("/"), to.join("/")]))
        .collect();
    assert_eq!(edges, [["m", "m/b"], ["m/a", "m"], ["m/a", "m/b"], ["m/b", "m/a"]]);
}
