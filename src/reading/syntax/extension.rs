//! Records beyond RFC 9309 that some crawler knows or knew.

use crate::encoding::text::opens_with;

#[derive(Debug)]
pub struct Extension {
    /// Its key in lower case. One that ends with `-` stands for every key that starts so.
    pub name: &'static str,
    pub support: Support,
}

/// What comes of writing an [`Extension`].
#[derive(Clone, Copy, Debug)]
pub enum Support {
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

static EXTENSIONS: [Extension; 18] = [
    Extension::new("crawl-delay", Support::Delay),
    Extension::new(
        "host",
        Support::Unused("Only Yandex read it, until 2018. A 301 redirect names the main host."),
    ),
    Extension::new("noindex", Support::Misleading(RETIRED)),
    Extension::new("nofollow", Support::Misleading(RETIRED)),
    Extension::new("noarchive", Support::Misleading(UNDOCUMENTED)),
    Extension::new("nosnippet", Support::Misleading(UNDOCUMENTED)),
    Extension::new("clean-param", Support::Current),
    Extension::new("content-signal", Support::Current),
    Extension::new("content-usage", Support::Current),
    Extension::new("license", Support::Current),
    Extension::new("schemamap", Support::Current),
    Extension::new(
        "request-rate",
        Support::Unused("urllib and protego hand it to the program that calls them."),
    ),
    Extension::new("visit-time", Support::Unused("protego hands it to the program that calls it.")),
    Extension::new("revisit-after", Support::Unused(UNDOCUMENTED)),
    Extension::new("domain", Support::Unused(UNDOCUMENTED)),
    Extension::new("robot-version", Support::Unused(UNDOCUMENTED)),
    Extension::new("comment", Support::Unused(UNDOCUMENTED)),
    // The keys of the Automated Content Access Protocol.
    Extension::new("acap-", Support::Unused(UNDOCUMENTED)),
];

impl Extension {
    const fn new(name: &'static str, support: Support) -> Self {
        Self { name, support }
    }

    pub(super) fn named(key: &[u8]) -> Option<&'static Self> {
        EXTENSIONS.iter().find(|Self { name, .. }| {
            (key.len() == name.len() || name.ends_with('-')) && opens_with(key, name.as_bytes())
        })
    }
}
