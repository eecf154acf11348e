//! The keys that parsers act on, and sets of them.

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

impl Key {
    /// The canonical spelling, in lower case; empty for [`Key::Other`].
    pub const fn name(self) -> &'static str {
        match self {
            Self::UserAgent => "user-agent",
            Self::Allow => "allow",
            Self::Disallow => "disallow",
            Self::Sitemap => "sitemap",
            Self::CrawlDelay => "crawl-delay",
            Self::RequestRate => "request-rate",
            Self::VisitTime => "visit-time",
            Self::Host => "host",
            Self::Other => "",
        }
    }

    /// The spelling that files usually have; empty for [`Key::Other`].
    pub const fn spelling(self) -> &'static str {
        match self {
            Self::UserAgent => "User-agent",
            Self::Allow => "Allow",
            Self::Disallow => "Disallow",
            Self::Sitemap => "Sitemap",
            Self::CrawlDelay => "Crawl-delay",
            Self::RequestRate => "Request-rate",
            Self::VisitTime => "Visit-time",
            Self::Host => "Host",
            Self::Other => "",
        }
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
