//! The well-known keys of directives, those that parsers act on, and sets of them.

/// What a parser takes the key of a record for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each variant is the key of that name")]
pub enum Key {
    UserAgent,
    Allow,
    Disallow,
    Sitemap,
    CrawlDelay,
    RequestRate,
    VisitTime,
    Host,
    /// A key that this parser does not know.
    Other,
}

/// A key that a standard, a crawler's documentation or common use has made known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KnownKey {
    /// The spelling that files usually have.
    pub spelling: &'static str,
    /// The same in lower case.
    pub name: &'static str,
    /// [`Key::Other`] if no parser acts on it.
    pub key: Key,
    /// Whether this key and a colon show that text is robots.txt. `host:` is also common in scripts.
    pub is_distinctive: bool,
    pub support: Support,
}

/// What comes of writing a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Support {
    /// Those whom it addresses act on it.
    Current,
    /// `Crawl-delay`: some crawlers wait, and some do not.
    Delay,
    /// Nothing, for this reason, and little is lost by that.
    Unused(&'static str),
    /// Nothing, for this reason, though its author relies on it to keep pages out of an index.
    Misleading(&'static str),
}

const UNDOCUMENTED: &str = "No major search engine documents it.";
const RETIRED: &str = "Google stopped reading it in September 2019.";

/// Every well-known key. Those that parsers act on come first, in the order of [`Key`].
pub(crate) const KNOWN_KEYS: &[KnownKey] = &[
    KnownKey::new("User-agent", "user-agent", Key::UserAgent).distinctive(),
    KnownKey::new("Allow", "allow", Key::Allow).distinctive(),
    KnownKey::new("Disallow", "disallow", Key::Disallow).distinctive(),
    KnownKey::new("Sitemap", "sitemap", Key::Sitemap).distinctive(),
    KnownKey::new("Crawl-delay", "crawl-delay", Key::CrawlDelay).distinctive().with(Support::Delay),
    KnownKey::new("Request-rate", "request-rate", Key::RequestRate)
        .distinctive()
        .with(Support::Unused("urllib and protego hand it to the program that calls them.")),
    KnownKey::new("Visit-time", "visit-time", Key::VisitTime)
        .distinctive()
        .with(Support::Unused("protego hands it to the program that calls it.")),
    KnownKey::new("Host", "host", Key::Host).with(Support::Unused(
        "Only Yandex read it, until 2018. A 301 redirect names the main host.",
    )),
    KnownKey::new("Clean-param", "clean-param", Key::Other).distinctive(),
    KnownKey::new("Content-Signal", "content-signal", Key::Other).distinctive(),
    KnownKey::new("Content-Usage", "content-usage", Key::Other).distinctive(),
    KnownKey::new("Noindex", "noindex", Key::Other)
        .distinctive()
        .with(Support::Misleading(RETIRED)),
    KnownKey::new("Nofollow", "nofollow", Key::Other).with(Support::Misleading(RETIRED)),
    KnownKey::new("Noarchive", "noarchive", Key::Other).with(Support::Misleading(UNDOCUMENTED)),
    KnownKey::new("Nosnippet", "nosnippet", Key::Other).with(Support::Misleading(UNDOCUMENTED)),
    KnownKey::new("License", "license", Key::Other),
    KnownKey::new("Schemamap", "schemamap", Key::Other),
    KnownKey::new("Revisit-after", "revisit-after", Key::Other).with(Support::Unused(UNDOCUMENTED)),
    KnownKey::new("Robot-version", "robot-version", Key::Other).with(Support::Unused(UNDOCUMENTED)),
    KnownKey::new("Domain", "domain", Key::Other).with(Support::Unused(UNDOCUMENTED)),
    KnownKey::new("Comment", "comment", Key::Other).with(Support::Unused(UNDOCUMENTED)),
    // It stands for every key of the Automated Content Access Protocol.
    KnownKey::new("ACAP-", "acap-", Key::Other).with(Support::Unused(UNDOCUMENTED)),
];

impl KnownKey {
    /// The key that is spelt this way, in any case.
    pub fn named(spelling: &[u8]) -> Option<&'static Self> {
        KNOWN_KEYS.iter().find(|known| {
            let len = if known.name.ends_with('-') { known.name.len() } else { spelling.len() };
            spelling
                .get(..len)
                .is_some_and(|start| start.eq_ignore_ascii_case(known.name.as_bytes()))
        })
    }

    const fn new(spelling: &'static str, name: &'static str, key: Key) -> Self {
        Self { spelling, name, key, is_distinctive: false, support: Support::Current }
    }

    const fn with(self, support: Support) -> Self {
        Self { support, ..self }
    }

    const fn distinctive(self) -> Self {
        Self { is_distinctive: true, ..self }
    }
}

impl Key {
    /// The canonical spelling, in lower case; empty for [`Key::Other`].
    pub const fn name(self) -> &'static str {
        if matches!(self, Self::Other) { "" } else { KNOWN_KEYS[self as usize].name }
    }

    /// The spelling that files usually have; empty for [`Key::Other`].
    pub const fn spelling(self) -> &'static str {
        if matches!(self, Self::Other) { "" } else { KNOWN_KEYS[self as usize].spelling }
    }

    /// Whether it is `Allow` or `Disallow`.
    pub const fn is_rule(self) -> bool {
        matches!(self, Self::Allow | Self::Disallow)
    }
}

/// A set of [`Key`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Keys(u16);

impl Keys {
    /// Every key, known or not.
    pub const ALL: Self = Self(u16::MAX);
    /// `Allow` and `Disallow`.
    pub const RULES: Self = Self(0).with(Key::Allow).with(Key::Disallow);

    /// The set, and `key`.
    pub const fn with(self, key: Key) -> Self {
        Self(self.0 | 1 << key as u16)
    }

    /// The set, less `key`.
    pub const fn without(self, key: Key) -> Self {
        Self(self.0 & !(1 << key as u16))
    }

    /// Whether `key` is in the set.
    pub const fn contains(self, key: Key) -> bool {
        self.0 & 1 << key as u16 != 0
    }

    /// Whether the sets share a key.
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_finds_its_own_row() {
        let mut others = 0;
        for known in KNOWN_KEYS {
            assert_eq!(known.name, known.spelling.to_ascii_lowercase());
            if known.key == Key::Other {
                others += 1;
            } else {
                assert_eq!((known.key.name(), known.key.spelling()), (known.name, known.spelling));
            }
        }
        assert_eq!(KNOWN_KEYS.len() - others, Key::Other as usize, "a key has no row");
    }
}
