//! `*` and `?` in paths.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use regex::Regex;

use super::as_url;

/// The arguments, with `*` and `?` in paths expanded, since Windows shells leave that to us.
pub fn expand(inputs: Vec<OsString>) -> Vec<OsString> {
    let expanded = |input: OsString| {
        let path = Path::new(&input);
        let is_pattern = has_wildcard(&input) && as_url(&input).is_none() && !path.exists();
        let paths = if is_pattern {
            path.components().fold(vec![PathBuf::new()], extended)
        } else {
            Vec::new()
        };
        // A file called `-` is not standard input.
        let named = |path: PathBuf| if path == Path::new("-") { "./-".into() } else { path.into() };
        let found: Vec<_> = paths.into_iter().filter(|path| path.exists()).map(named).collect();
        if found.is_empty() { vec![input] } else { found }
    };
    inputs.into_iter().flat_map(expanded).collect()
}

fn has_wildcard(text: &OsStr) -> bool {
    text.as_encoded_bytes().iter().any(|byte| b"*?".contains(byte))
}

/// Each folder with `step`, or with each of its entries that `step` matches.
fn extended(folders: Vec<PathBuf>, step: Component<'_>) -> Vec<PathBuf> {
    let name = step.as_os_str();
    let is_pattern = matches!(step, Component::Normal(_)) && has_wildcard(name);
    let Some(pattern) = is_pattern.then(|| pattern(name)).flatten() else {
        return folders.into_iter().map(|folder| folder.join(step)).collect();
    };
    let mut paths = Vec::new();
    for folder in folders {
        let entries = Path::new(".").join(&folder).read_dir().into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name());
        let matching = names.filter(|name| pattern.is_match(&comparable(name)));
        paths.extend(matching.map(|name| folder.join(name)));
    }
    paths.sort();
    paths
}

/// Brackets and braces are plain characters, as they are in a Windows shell.
fn pattern(name: &OsStr) -> Option<Regex> {
    let part = |c: char| match c {
        '*' => ".*".to_owned(),
        '?' => ".".to_owned(),
        _ => regex::escape(&c.to_string()),
    };
    Regex::new(&format!("(?s)^{}$", comparable(name).chars().map(part).collect::<String>())).ok()
}

/// Windows ignores the case of names.
fn comparable(name: &OsStr) -> String {
    let name = name.to_string_lossy();
    if cfg!(windows) { name.to_lowercase() } else { name.into_owned() }
}
