//! The syntax of a table of signatures. The build script reads this file too.

use std::borrow::Cow;
use std::fmt;

use crate::words;

/// How long a pattern may be once its fragments are filled in.
const MAX_PATTERN: usize = 1 << 20;

/// A named part of a pattern.
pub type Fragment = (String, String);

/// The `{name} = pattern` lines of a file, and its `[id]` sections.
#[derive(Default)]
pub struct Table<'t> {
    pub fragments: Vec<Fragment>,
    pub entries: Vec<Entry<'t>>,
}

pub struct Entry<'t> {
    pub id: &'t str,
    pub line: usize,
    pub fields: Vec<Field<'t>>,
}

/// A `key = value` line, with the indented lines that continue it.
pub struct Field<'t> {
    pub key: &'t str,
    pub value: Cow<'t, str>,
    pub line: usize,
}

/// What a signature can be applied to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Free text, as it is written.
    Text,
    /// Free text, folded to one sentence a line.
    Prose,
    /// The source of a web page that is served in place of the file.
    Page,
    Agent,
    Allow,
    Disallow,
    Sitemap,
    /// The value of any other directive.
    Other,
}

impl Place {
    pub const ALL: [(&str, Self); 8] = [
        ("text", Self::Text),
        ("prose", Self::Prose),
        ("page", Self::Page),
        ("agent", Self::Agent),
        ("allow", Self::Allow),
        ("disallow", Self::Disallow),
        ("sitemap", Self::Sitemap),
        ("other", Self::Other),
    ];
}

/// What is wrong with a file of signatures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadSignature {
    /// The number of the line.
    pub line: usize,
    /// The cause. It may quote the file, and is not escaped.
    pub cause: String,
}

impl BadSignature {
    pub(crate) fn new(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into() }
    }
}

impl fmt::Display for BadSignature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for BadSignature {}

impl<'t> Table<'t> {
    pub fn parse(text: &'t str) -> Result<Self, BadSignature> {
        let mut table = Self::default();
        let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !is_skipped(line)).peekable();
        while let Some((line, content)) = lines.next() {
            if let Some(id) = between(content.trim(), '[', ']') {
                table.entries.push(Entry { id: id.trim(), line, fields: Vec::new() });
                continue;
            }
            let (key, value) = (content.split_once('='))
                .ok_or_else(|| BadSignature::new(line, "expected `[id]` or `key = value`"))?;
            let (key, mut value) = (key.trim(), Cow::Borrowed(value.trim()));
            let is_deeper = |(_, next): &(usize, &str)| indent(next) > indent(content);
            while let Some((_, more)) = lines.next_if(is_deeper) {
                value.to_mut().push_str(more.trim());
            }
            match (between(key, '{', '}'), table.entries.last_mut()) {
                (Some(name), _) => table.fragments.push((name.to_owned(), value.into_owned())),
                (None, Some(entry)) => entry.fields.push(Field { key, value, line }),
                (None, None) => return Err(BadSignature::new(line, "an `[id]` must come first")),
            }
        }
        Ok(table)
    }
}

impl Entry<'_> {
    pub fn all(&self, key: &str) -> impl Iterator<Item = &Field<'_>> {
        self.fields.iter().filter(move |field| field.key == key)
    }

    pub fn one_of<T: Copy>(
        &self,
        key: &str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>, BadSignature> {
        self.all(key).next().map(|field| choose(&field.value, field.line, choices)).transpose()
    }

    /// Without `in`, a signature applies to all that is written in the file.
    pub fn places(&self) -> Result<Vec<Place>, BadSignature> {
        let Some(field) = self.all("in").next() else {
            let places = Place::ALL.into_iter().map(|(_, place)| place);
            return Ok(places.filter(|&place| place != Place::Prose).collect());
        };
        let names = field.value.split([' ', ',']).filter(|name| !name.is_empty());
        names.map(|name| choose(name, field.line, &Place::ALL)).collect()
    }
}

pub fn choose<T: Copy>(name: &str, line: usize, choices: &[(&str, T)]) -> Result<T, BadSignature> {
    let chosen = choices.iter().find(|(known, _)| *known == name).map(|&(_, choice)| choice);
    chosen.ok_or_else(|| {
        let known = words::list(choices.iter().map(|(known, _)| format!("`{known}`")));
        BadSignature::new(line, format!("`{name}` is not one of {known}"))
    })
}

impl Field<'_> {
    pub fn bad_pattern(&self, cause: &str) -> BadSignature {
        BadSignature::new(self.line, format!("bad pattern: {cause}"))
    }
}

fn is_skipped(line: &str) -> bool {
    matches!(line.trim_ascii_start().as_bytes(), [] | [b'#', ..])
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}

fn between(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

/// `pattern` with each `{name}` replaced by its fragment. A fragment may use those above it.
pub fn expand(pattern: &str, fragments: &[Fragment]) -> Result<String, &'static str> {
    let mut expanded = pattern.to_owned();
    for (name, fragment) in fragments.iter().rev() {
        let reference = format!("{{{name}}}");
        let uses = expanded.matches(&reference).count();
        if expanded.len() + uses.saturating_mul(fragment.len()) > MAX_PATTERN {
            return Err("the pattern is longer than 1 MiB");
        }
        if uses > 0 {
            expanded = expanded.replace(&reference, &format!("(?:{fragment})"));
        }
    }
    Ok(expanded)
}
