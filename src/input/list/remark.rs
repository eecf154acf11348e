//! Text after a URL: a remark, or more of the URL.

use anyhow::{Result, bail};

use super::{Content, List, inside_quotes};
use crate::http::urls;
use crate::words;

/// Takes the remarks and quotes off the entries of a list that was typed by hand.
pub fn remove(list: &mut List, content: Content) -> Result<()> {
    let (mut cut, mut kept) = (Vec::new(), Vec::new());
    for entry in &mut list.entries {
        let text = without_comment(&entry.text);
        entry.text = if let Some(inside) = inside_quotes(text) {
            inside
        } else if !content.is_url(text) {
            continue;
        } else if let Some((url, rest)) = text.split_once(char::is_whitespace) {
            let rest = rest.trim_start();
            if rest.split_whitespace().any(|word| urls::is_http(word) || starts_with_path(word)) {
                bail!(
                    "line {}: it has two URLs; give each a line, or put # before a remark",
                    entry.line
                );
            }
            if url.ends_with([',', ';', ':']) || ends_like_url(url) && ends_like_url(rest) {
                bail!(
                    "line {}: it is not clear where the URL ends; put a space and # before a \
                     remark, or quotes around the URL",
                    entry.line
                );
            }
            let is_remark = is_remark(url, rest);
            if is_remark { &mut cut } else { &mut kept }.push(entry.line);
            if is_remark { url } else { text }
        } else {
            text
        }
        .to_owned();
    }
    list.assumptions.extend(assumption(&cut, "a remark"));
    list.assumptions.extend(assumption(&kept, "part of the URL"));
    Ok(())
}

/// Leaves the cells of an export whole, and says so if a URL has a space in it.
pub fn keep(mut list: List, content: Content) -> List {
    let spaced = list.entries.iter().filter(|it| it.text.contains(' ') && content.is_url(&it.text));
    let lines: Vec<usize> = spaced.map(|entry| entry.line).collect();
    list.assumptions.extend(assumption(&lines, "part of the URL"));
    list
}

fn assumption(lines: &[usize], read_as: &str) -> Option<String> {
    let (first, others) = lines.split_first()?;
    let others = match others.len() {
        0 => String::new(),
        count => format!(" and {} more", words::number(count)),
    };
    Some(format!(
        "line {first}{others}: the text after the space was read as {read_as}; \
         put # before a remark, and write a space in a URL as %20"
    ))
}

/// The text before a `#` that follows white space. In a URL, it would start the fragment anyway.
pub fn without_comment(text: &str) -> &str {
    let mut heads = text.match_indices('#').filter_map(|(at, _)| text.get(..at));
    heads.find(|head| head.ends_with(char::is_whitespace)).map_or(text, str::trim_end)
}

fn starts_with_path(text: &str) -> bool {
    text.strip_prefix('/').is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

/// Tells `/a.pdf brochure` and `/a (old)` from `/annual report.pdf` and `/search?q=red shoes`.
fn is_remark(url: &str, rest: &str) -> bool {
    !ends_like_url(rest) && (ends_like_url(url) || !rest.starts_with(char::is_alphanumeric))
}

/// Whether the text ends with a slash or a file extension.
pub fn ends_like_url(text: &str) -> bool {
    let is_extension =
        |end: &str| end.starts_with(char::is_alphabetic) && end.chars().all(char::is_alphanumeric);
    text.ends_with('/') || text.rsplit_once('.').is_some_and(|(_, end)| is_extension(end))
}
