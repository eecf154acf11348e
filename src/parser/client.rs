//! The HTTP client around a parser: the choices that it makes before the parser sees a byte.
//!
//! None of these clients heeds a response's `charset`: each decodes as its profile says.

use std::ops::RangeInclusive;

/// How the program around a parser fetches the file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Client {
    /// The statuses whose `Location` it follows.
    pub redirect_statuses: &'static [RangeInclusive<u16>],
    /// How many redirects it follows.
    pub max_redirects: usize,
    /// Whether it takes an empty `Location` for the same URL, and so for a loop.
    pub follows_empty_location: bool,
    /// Whether it follows a `<meta>` refresh in a web page.
    pub follows_refresh: bool,
    /// What it does with the final status.
    pub statuses: Statuses,
    /// Which content codings it undoes.
    pub codings: Codings,
    /// Whether a fetch that it gives up on closes the site. If not, it opens it.
    pub failure_closes: bool,
}

/// What a client does with the final status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Statuses {
    /// 2xx is read, and 5xx closes the site; anything else opens it.
    Rfc9309,
    /// The same, but 429 closes the site too.
    Google,
    /// 2xx is read, and a 4xx other than 401 and 403 opens the site; anything else closes it.
    Urllib,
    /// 2xx and 300 are read; anything else opens the site.
    Wget,
    /// The body is read all the same.
    Ignored,
}

/// Which content codings a client undoes. It parses the bytes of any other as they come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Codings {
    /// None, and it asks for none.
    None,
    /// One of these, if the field names nothing else. It gives up on junk after a gzip stream.
    Sole(&'static [&'static str]),
    /// One of these, if the field names it last. It gives up if the last two are among them.
    Last(&'static [&'static str]),
    /// That is not documented, and it is taken to undo them all.
    Assumed,
}

const USUAL_REDIRECTS: &[RangeInclusive<u16>] = &[301..=303, 307..=308];

impl Client {
    /// The least that RFC 9309 §2.3.1 asks for.
    pub const RFC9309: Self = Self {
        redirect_statuses: &[300..=399],
        max_redirects: crate::http::MAX_REDIRECTS,
        follows_empty_location: false,
        follows_refresh: false,
        statuses: Statuses::Rfc9309,
        codings: Codings::Assumed,
        failure_closes: false,
    };

    pub const GOOGLE: Self = Self { statuses: Statuses::Google, ..Self::RFC9309 };

    pub const NUTCH: Self = Self { redirect_statuses: USUAL_REDIRECTS, ..Self::RFC9309 };

    pub const URLLIB: Self = Self {
        redirect_statuses: USUAL_REDIRECTS,
        max_redirects: 10,
        statuses: Statuses::Urllib,
        codings: Codings::None,
        failure_closes: true,
        ..Self::RFC9309
    };

    pub const SCRAPY: Self = Self {
        redirect_statuses: USUAL_REDIRECTS,
        max_redirects: 20,
        follows_empty_location: true,
        follows_refresh: true,
        statuses: Statuses::Ignored,
        codings: Codings::Last(&["gzip", "x-gzip", "deflate", "br", "zstd"]),
        failure_closes: false,
    };

    pub const CRAWLEE: Self = Self {
        redirect_statuses: &[300..=304, 307..=308],
        max_redirects: 10,
        statuses: Statuses::Ignored,
        codings: Codings::Sole(&["gzip", "x-gzip", "deflate", "x-deflate", "br"]),
        ..Self::RFC9309
    };

    pub const WGET: Self = Self {
        redirect_statuses: &[300..=303, 307..=308],
        max_redirects: 20,
        statuses: Statuses::Wget,
        codings: Codings::None,
        ..Self::RFC9309
    };

    /// Whether it follows the `Location` of a response with this status.
    pub fn follows(&self, status: u16) -> bool {
        self.redirect_statuses.iter().any(|statuses| statuses.contains(&status))
    }
}
