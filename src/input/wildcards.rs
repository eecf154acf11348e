//! `*` and `?` in paths.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};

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
    let pattern = match step {
        Component::Normal(name) if has_wildcard(name) => {
            let mut signs: Vec<char> = name.to_string_lossy().chars().collect();
            signs.dedup_by(|next, last| (*last, *next) == ('*', '*'));
            Pattern::new(&String::from_iter(signs).replace('[', "[[]")).unwrap_or_default()
        }
        _ => return folders.into_iter().map(|folder| folder.join(step)).collect(),
    };
    let options = MatchOptions { case_sensitive: !cfg!(windows), ..MatchOptions::new() };
    let mut paths = Vec::new();
    for folder in folders {
        let entries = Path::new(".").join(&folder).read_dir().into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name());
        let matching = names.filter(|name| pattern.matches_with(&name.to_string_lossy(), options));
        paths.extend(matching.map(|name| folder.join(name)));
    }
    paths.sort();
    paths
}
