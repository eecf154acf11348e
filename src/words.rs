//! Numbers and lists as they read in a sentence.

use std::fmt::{self, Display, Write};

/// A number with thousands separators: `512,000`.
pub fn number(n: usize) -> impl Display {
    fn write(f: &mut fmt::Formatter<'_>, n: usize) -> fmt::Result {
        if n < 1000 {
            return write!(f, "{n}");
        }
        write(f, n / 1000)?;
        write!(f, ",{:03}", n % 1000)
    }
    fmt::from_fn(move |f| write(f, n))
}

/// A number with a noun that takes `s` in the plural: `1 rule`, `3 rules`.
pub fn count(n: usize, noun: &str) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{} {noun}{}", number(n), if n == 1 { "" } else { "s" }))
}

/// A size in bytes: `139 B`, `44.3 KiB`.
pub fn size(bytes: usize) -> String {
    match bytes {
        0..0x400 => format!("{bytes} B"),
        0x400..0x10_0000 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / 1024.0 / 1024.0),
    }
}

/// A share of 1 as a percentage that never rounds something to nothing: `97%`, `0.2%`, `<0.1%`.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        ..=0.0 => "0%".to_owned(),
        ..0.1 => "<0.1%".to_owned(),
        small @ ..10.0 => format!("{small:.1}%"),
        large => format!("{large:.0}%"),
    }
}

/// `line 4`, or `lines 4-7`.
pub fn lines(first: usize, last: usize) -> String {
    if first == last { format!("line {first}") } else { format!("lines {first}-{last}") }
}

/// A phrase as the start of a sentence.
pub(crate) fn capitalized(phrase: &str) -> String {
    let mut chars = phrase.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// Items joined as `a, b and c`.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let (mut items, mut list, mut joint) = (items.into_iter().peekable(), String::new(), "");
    while let Some(item) = items.next() {
        list.push_str(if items.peek().is_none() && !joint.is_empty() { " and " } else { joint });
        _ = write!(list, "{item}");
        joint = ", ";
    }
    list
}

/// A [`list`] of the first `max` items, which ends in "and so on" if there are more.
pub(crate) fn list_up_to<T: Display>(items: impl IntoIterator<Item = T>, max: usize) -> String {
    let shown = |(index, item): (usize, T)| {
        fmt::from_fn(move |f| if index < max { item.fmt(f) } else { f.write_str("so on") })
    };
    list(items.into_iter().take(max.saturating_add(1)).enumerate().map(shown))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_as_english() {
        assert_eq!(count(1, "rule").to_string(), "1 rule");
        assert_eq!(count(1_012_007, "rule").to_string(), "1,012,007 rules");
        assert_eq!(size(45_363), "44.3 KiB");
        assert_eq!(list(["a", "b", "c"]), "a, b and c");
    }
}
