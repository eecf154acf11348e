//! What can be wrong with a path, and what was meant.

use crate::checks::support::correction::{QUOTES, unquoted};
use crate::edit::spelling::url_path;
use crate::policy::url::after_authority;

const FALSE_SLASHES: [char; 3] = ['／', '∕', '⁄'];

/// What starts a comment in other languages.
const COMMENT_MARKS: [&str; 5] = ["//", "/* ", ";", "-- ", "<!--"];

/// What starts an aside in prose. Within a name, as in `/Report (1).pdf`, it is part of the path.
const ASIDE_MARKS: [char; 6] = ['(', '-', '–', '—', '<', '←'];

/// What only a regular expression has.
const REGEX_MARKS: [&str; 10] =
    [r"\.", r"\?", r"\/", r"\d{", r"\d+", r"\d*", r"\w+", "0-9]", "[a-z", "[^"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Flaw {
    /// `"/admin/"`
    Quoted,
    /// `https://example.com/admin/`
    Url,
    /// `https://staging.example.com/`
    Host,
    /// `admin/`
    NoSlash,
    /// It may be any part of a URL: `.pdf`, `?print`.
    Floating,
    /// `/admin/ // old pages`
    Remark,
    /// `/admin/, /cart/`
    Several,
    /// `^/.*\.pdf$`
    Regex,
    /// Markdown's way with `*` and `_`: `/wp\_admin/`.
    Escaped,
    /// `\admin\`
    Backslash,
    /// `/*.pdf$/`
    EarlyAnchor,
    /// `/[slug]/`, `/:id/`
    Placeholder,
    /// `/$metadata`
    LiteralDollar,
}

impl Flaw {
    pub fn of(path: &str) -> Option<Self> {
        let (first, rest) = split_first_word(path);
        let is_name =
            path.starts_with(char::is_alphanumeric) && !path.contains('=') && !is_keyword(path);
        Some(match path.as_bytes() {
            [] => return None,
            _ if path.starts_with(QUOTES) => Self::Quoted,
            _ if let Some(rest) = after_host(path) => {
                if rest.trim_matches(['/', '*']).is_empty() {
                    Self::Host
                } else {
                    Self::Url
                }
            }
            _ if is_rooted(path) && path.split('/').any(is_placeholder) => Self::Placeholder,
            _ if is_regex(path) => Self::Regex,
            _ if let Some(flaw) = Self::of_backslashes(path) => flaw,
            [b':' | b'=', ..] | [b'.', b'/', ..] | [b'.', b'.', b'/', ..] => Self::NoSlash,
            _ if is_name || path.starts_with(FALSE_SLASHES) => Self::NoSlash,
            _ if !is_rooted(path) => Self::Floating,
            _ if COMMENT_MARKS.iter().any(|mark| rest.starts_with(mark)) => Self::Remark,
            _ if first.ends_with('/') && rest.starts_with(ASIDE_MARKS) => Self::Remark,
            _ if is_list(path) => Self::Several,
            [inner @ .., _] if inner.contains(&b'$') && rest.is_empty() => {
                Self::of_inner_dollar(path)
            }
            _ => return None,
        })
    }

    fn of_backslashes(path: &str) -> Option<Self> {
        let (before, after) = path.split_once('\\')?;
        let are_all_escapes = after.split('\\').all(|it| it.starts_with(['*', '_', '-', '$']));
        match (before.chars().last(), after) {
            // These defend against a backslash in a link.
            (Some('/' | '*'), "") | (Some('*'), "*") => None,
            _ if path.contains('/') && are_all_escapes => Some(Self::Escaped),
            _ => Some(Self::Backslash),
        }
    }

    /// An anchor was meant if only slashes and the like follow. `/*$*` looks for a dollar sign.
    fn of_inner_dollar(path: &str) -> Self {
        match path.split_once('$') {
            Some((before, after))
                if !before.ends_with('*') && !after.contains(char::is_alphanumeric) =>
            {
                Self::EarlyAnchor
            }
            _ => Self::LiteralDollar,
        }
    }

    pub const fn complaint(self) -> &'static str {
        match self {
            Self::Quoted => "is in quotation marks, which are taken as part of it",
            Self::Url | Self::Host => "starts with a host, which is never compared",
            Self::NoSlash => "does not start with `/`",
            Self::Floating => "starts with neither `/` nor `*`",
            Self::Remark => "includes the remark after it",
            Self::Several => "is several paths, which are read as one",
            Self::Regex => "is a regular expression, which no parser runs",
            Self::Placeholder => "has a router's placeholder, which is taken literally",
            Self::Escaped => "has a backslash, which escapes nothing here",
            Self::Backslash => "has a backslash where a URL has a slash",
            Self::EarlyAnchor | Self::LiteralDollar => {
                "has a `$` before its end, where it is not an anchor"
            }
        }
    }

    /// The paths that were meant, with any further flaws corrected too; none if that is a guess.
    pub fn corrected(self, path: &str) -> Vec<String> {
        let mut paths = self.undo(path);
        // Each step removes a flaw, and real paths have two or three at most.
        for _ in 0..3 {
            let undo = |path: &String| match Self::of(path) {
                None | Some(Self::LiteralDollar) => vec![path.clone()],
                Some(flaw) => flaw.undo(path),
            };
            let steps: Vec<Vec<String>> = paths.iter().map(undo).collect();
            if steps.iter().any(Vec::is_empty) {
                return Vec::new();
            }
            let next = steps.concat();
            if next == paths {
                return paths.iter().map(|path| url_path(path)).collect();
            }
            paths = next;
        }
        Vec::new()
    }

    fn undo(self, path: &str) -> Vec<String> {
        let rooted =
            |path: &str| if is_rooted(path) { path.to_owned() } else { format!("/{path}") };
        let meant = match self {
            Self::Several => return listed_paths(path).map(str::to_owned).collect(),
            Self::Regex => match path.strip_prefix('^') {
                Some(anchored) => as_wildcards(anchored).map(|pattern| rooted(&pattern)),
                // `\.pdf$` matches anywhere in a URL, so the next step decides how it starts.
                None => as_wildcards(path),
            },
            Self::Quoted => Some(unquoted(path).trim().to_owned()),
            Self::Url | Self::Host => after_host(path).map(rooted),
            Self::NoSlash if path.starts_with("../") => {
                Some(rooted(path.trim_start_matches("../")))
            }
            Self::NoSlash => Some(rooted(
                path.replace(FALSE_SLASHES, "/").trim_start_matches([':', '=', '.', ' ']),
            )),
            Self::Floating if path.eq_ignore_ascii_case("all") => Some("/".to_owned()),
            Self::Floating if is_keyword(path) => Some(String::new()),
            Self::Floating if path.starts_with(['_', '~']) => Some(rooted(path)),
            Self::Floating => is_url_part(path).then(|| format!("/*{path}")),
            Self::Placeholder => {
                let segments = path.split('/').map(|it| if is_placeholder(it) { "*" } else { it });
                // With nothing but placeholders, it would match nearly the whole site.
                Some(segments.collect::<Vec<_>>().join("/"))
                    .filter(|path| path.contains(|c| !matches!(c, '/' | '*' | '$')))
            }
            Self::Remark => Some(split_first_word(path).0.to_owned()),
            Self::Escaped => Some(rooted(&path.replace('\\', ""))),
            Self::Backslash => {
                (path.get(1..3) != Some(r":\")).then(|| rooted(&path.replace('\\', "/")))
            }
            Self::EarlyAnchor => path.split_inclusive('$').next().map(str::to_owned),
            Self::LiteralDollar => {
                let (inner, end) = path.split_at(path.len() - usize::from(path.ends_with('$')));
                Some(inner.replace('$', "%24") + end)
            }
        };
        meant.into_iter().collect()
    }
}

pub(super) fn split_first_word(path: &str) -> (&str, &str) {
    path.split_once([' ', '\t']).map_or((path, ""), |(first, rest)| (first, rest.trim_start()))
}

/// The host that a URL starts with, with or without a scheme.
pub(super) fn host(url: &str) -> Option<&str> {
    url.strip_suffix(after_host(url)?)?.rsplit('/').next()
}

/// What follows the host, if the path starts with a scheme or with what is surely a host name.
fn after_host(path: &str) -> Option<&str> {
    after_authority(path).or_else(|| {
        let (host, rest) = path.split_at(path.find(['/', '*']).unwrap_or(path.len()));
        let is_host = host.starts_with("www.")
            || [".com", ".org", ".net"].iter().any(|domain| host.ends_with(domain))
            || (host.matches('.').count() >= 2 && rest.starts_with('/'));
        (is_host && host.starts_with(char::is_alphanumeric)).then_some(rest)
    })
}

fn is_rooted(path: &str) -> bool {
    path.starts_with(['/', '*'])
}

/// Whether a segment is `[slug]`, `[...slug]` or `:id`. A site that closes `{id}` has more likely
/// seen crawlers follow such a link out of a template.
fn is_placeholder(segment: &str) -> bool {
    let name = match segment.as_bytes() {
        [b'[', .., b']'] => segment.trim_matches(['[', ']']).trim_start_matches("..."),
        [b':', ..] => &segment[1..],
        _ => return false,
    };
    name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
}

fn is_regex(path: &str) -> bool {
    let mut groups = path.split('(').skip(1).filter_map(|rest| rest.split_once(')'));
    path.starts_with('^')
        || path
            .find(['\\', '['])
            .is_some_and(|start| REGEX_MARKS.iter().any(|mark| path[start..].contains(mark)))
        || groups.any(|(inside, _)| inside.contains('|'))
}

/// The pattern that matches the same as a regular expression, if there is one.
fn as_wildcards(regex: &str) -> Option<String> {
    // A bare `?` may be a quantifier or the start of a query.
    if regex.replace(r"\?", "").contains('?') {
        return None;
    }
    let pattern = regex.replace(".*", "*");
    let pattern = pattern.replace(r"\.", ".").replace(r"\?", "?").replace(r"\/", "/");
    (!pattern.contains(['\\', '[', '(', '{', '+', '|', '^'])).then_some(pattern)
}

/// A comma may be part of a name, as in `/page,*print`, unless a whole path or extension follows.
fn is_list(path: &str) -> bool {
    let is_in_name =
        |after_comma: &str| after_comma.starts_with('*') && !after_comma.starts_with("*.");
    listed_paths(path).nth(1).is_some()
        && listed_paths(path).all(is_whole_path)
        && !path.split(',').skip(1).any(is_in_name)
}

fn listed_paths(path: &str) -> impl Iterator<Item = &str> {
    path.split([' ', '\t', ',']).map(|word| word.trim_end_matches(';')).filter(|it| !it.is_empty())
}

/// Whether the word is a path, and not the second half of a name with a space in it, as in `/* */`.
fn is_whole_path(word: &str) -> bool {
    is_rooted(word) && word.contains(char::is_alphanumeric)
}

fn is_keyword(path: &str) -> bool {
    ["all", "none", "nothing", "null"].iter().any(|word| path.eq_ignore_ascii_case(word))
}

/// Whether it is neither a placeholder such as `{{ path }}` nor a mark that nearly every URL has.
fn is_url_part(path: &str) -> bool {
    path.starts_with(['?', '&', ';', '%'])
        || (path.contains(char::is_alphanumeric) && !path.starts_with(['{', '$', '<', '[', '(']))
}
