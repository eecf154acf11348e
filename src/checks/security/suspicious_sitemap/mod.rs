//! `suspicious-sitemap`: doorway scripts, floods, and URLs that lead into the reader's own network.

mod doorway;
mod host;

use std::borrow::Cow;

use bstr::ByteSlice;

use crate::byte_set::ByteSet;
use crate::bytes::until;
use crate::checks::support::site::Site;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::free_text::SUSPICIOUS;
use crate::document::{Document, Place, View};
use crate::edit::{self, Edit, Fix};
use crate::http::urls::{self, Network, Parts};
use crate::parser::Line;
use crate::span::Span;
use crate::{escape, words};
use doorway::{AllSitemaps, is_named_for_sitemaps};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "suspicious-sitemap",
        family: Family::Security,
        summary: "A sitemap from a doorway script, on an intruder's host, or aimed at a private network",
        explanation: "Intruders announce their spam pages in a sitemap that an oddly named script \
            serves, often on the victim's own host. Other signs are a numbered series, a host that imitates \
            the site's own, and an unrelated host that is a bare address, a throwaway domain or \
            named in the words of spam. A `file:` URL, or a private address that serves no sitemap, \
            aims at the machine that reads the file. Several signs together are an error, and one strong sign is \
            a warning. A script with a name such as `sitemap.php`, a sitemap on a CDN and a long list of \
            ordinary sitemaps are not reported. Nor is a sitemap on `localhost`, at a private \
            address or in a local `sitemap.xml`, which is a mistake in the configuration.",
        source: "RFC 9309 §2.2.4: crawlers may follow `Sitemap` records.",
        help: "if you did not add it, look for what it points to on the server",
    },
    scope: Scope::Any,
    supersedes: &["stray-text", "unknown-directive", "invalid-sitemap"],
    run,
};

/// Schemes that make a careless client read its own disk, or talk to a service that is not HTTP.
const LOCAL_SCHEMES: &[&str] = &[
    "file",
    "gopher",
    "dict",
    "ldap",
    "smb",
    "jar",
    "php",
    "expect",
    "netdoc",
    "javascript",
    "data",
];

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let own_url = document.response.and_then(|response| response.url.as_deref());
    let is_private_site = own_url.is_some_and(|url| {
        Network::of(Parts::of(&url.to_ascii_lowercase()).host) != Network::Public
    });
    let (mut networks, site) = (Networks::default(), Site::of(document));
    for view in document.text_views() {
        let sitemaps = || document.sitemap_lines_of(&view).map(|line| Sitemap::on(&view, &line));
        let mut all = AllSitemaps::default();
        sitemaps().for_each(|sitemap| all.add(Parts::of(&sitemap.url), &site));
        for sitemap in sitemaps() {
            let Some(suspicion) = suspicion(&sitemap, &all, &site, &mut networks, is_private_site)
            else {
                continue;
            };
            let description = || {
                let description = suspicion.describe(sitemap.written).notes(view.place_note());
                description.intrusion(suspicion.severity(), "the file lists a hostile sitemap")
            };
            findings
                .add(suspicion.severity(), view.to_body(sitemap.line), description)
                .fixes(|| fix(document, &view, sitemap.line));
        }
    }
}

struct Sitemap<'a> {
    line: Span,
    /// The URL as it is written.
    written: &'a [u8],
    /// The URL in lower case, and with `/` for `\`, as browsers read it.
    url: Cow<'a, str>,
}

impl<'a> Sitemap<'a> {
    fn on(view: &View<'a>, line: &Line) -> Self {
        const REWRITTEN: ByteSet = ByteSet::range(b'A', b'Z').with(b"\\");
        let written = line.record.map(|record| record.value.of(view.bytes)).unwrap_or_default();
        let mut url = written.to_str_lossy();
        if REWRITTEN.find(written).is_some() {
            url = url.replace('\\', "/").to_ascii_lowercase().into();
        }
        Self { line: Span::new(line.seen.start, line.span.end), written, url }
    }
}

/// What is wrong with a sitemap.
enum Suspicion {
    NotOnTheWeb,
    /// It is at a private address, and is no sitemap.
    PrivateTarget,
    /// It has a user name, which may pose as the host.
    UserName,
    /// It looks like a list of spam pages, by these signs.
    Doorway(Vec<doorway::Sign>),
}

fn suspicion(
    sitemap: &Sitemap<'_>,
    all: &AllSitemaps,
    site: &Site<'_>,
    networks: &mut Networks,
    is_private_site: bool,
) -> Option<Suspicion> {
    let url = Parts::of(&sitemap.url);
    if is_file_of_local_build(url) {
        return None;
    }
    let is_windows_share = sitemap.written.starts_with(br"\\");
    if LOCAL_SCHEMES.contains(&url.scheme) || is_windows_share {
        return Some(Suspicion::NotOnTheWeb);
    }
    match networks.of(url.host) {
        Network::Private | Network::LinkLocal if is_private_site => None,
        Network::Private if is_named_for_sitemaps(url.path) => None,
        Network::Private | Network::LinkLocal => Some(Suspicion::PrivateTarget),
        _ if url.credentials.is_some() => Some(Suspicion::UserName),
        Network::Loopback => None,
        Network::Public => {
            let signs = doorway::signs(url, all, site);
            (doorway::weight(&signs) >= doorway::SUSPICIOUS).then_some(Suspicion::Doorway(signs))
        }
    }
}

/// A site that is built without its address may list `file:///home/me/site/sitemap.xml`. That is
/// an `invalid-sitemap`.
fn is_file_of_local_build(url: Parts<'_>) -> bool {
    let is_local = url.scheme == "file" && url.host.is_empty() && !url.path.starts_with("//");
    is_local && url.path.ends_with("/sitemap.xml")
}

impl Suspicion {
    fn severity(&self) -> Severity {
        match self {
            Self::UserName => Severity::Warning,
            Self::Doorway(signs) if doorway::weight(signs) < doorway::HOSTILE => Severity::Warning,
            Self::NotOnTheWeb | Self::PrivateTarget | Self::Doorway(_) => Severity::Error,
        }
    }

    fn describe(&self, url: &[u8]) -> Description {
        let url = urls::redact(&String::from_utf8_lossy(until(url, 1024)));
        let sitemap = |what: &str| {
            Description::new(format!("a sitemap {what}: `{}`", escape::excerpt(&url, 100)))
        };
        match self {
            Self::NotOnTheWeb => sitemap("that is not on the web")
                .note("A careless crawler would open this on its own machine."),
            Self::PrivateTarget => sitemap("at a private address")
                .note("A crawler that follows it sends a request into its own network."),
            Self::UserName => sitemap("behind a user name").note(
                "What comes before the `@` is not the host: it either misleads or gives away a \
                login.",
            ),
            Self::Doorway(signs) => sitemap("that looks like a doorway for spam")
                .note(format!("Signs: {}.", words::list(signs.iter().map(|sign| sign.text))))
                .heuristic(self.severity()),
        }
    }
}

/// The line is kept as a comment, since it may be the owner's after all.
fn fix(document: &Document<'_>, view: &View<'_>, line: Span) -> Option<Fix> {
    let span = view.removable(line)?;
    Some(match view.place {
        Place::Body => Fix::safe("comment the sitemap out", [Edit::insert(span.start, SUSPICIOUS)]),
        _ => edit::remove(document, span, "remove the encoded text"),
    })
}

/// Remembers the latest public host, since the sitemaps of a file mostly share one.
#[derive(Default)]
struct Networks {
    latest_public: String,
}

impl Networks {
    fn of(&mut self, host: &str) -> Network {
        if host == self.latest_public {
            return Network::Public;
        }
        let network = Network::of(host);
        if network == Network::Public {
            host.clone_into(&mut self.latest_public);
        }
        network
    }
}
