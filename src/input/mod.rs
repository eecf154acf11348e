//! Getting bytes from files, pipes, URLs and archives.

mod archive;
pub(crate) mod directory;
pub(crate) mod dns;
pub mod fetch;
mod file;
pub mod list;
pub mod log;
pub(crate) mod pipeline;
pub mod signatures;
pub(crate) mod wildcards;

use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};

pub use crate::http::Container;
pub use archive::Skipped;

use self::archive::{Archive, har, wacz, warc};
use self::fetch::Fetcher;
use crate::analysis::Report;
use crate::http::capture::Capture;
use crate::http::{Message, Response, urls};
use crate::limits::Limits;
use crate::report::Origin;
use crate::signatures::Signatures;
use crate::{escape, words};

/// One robots.txt, and how it came.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadedInput {
    /// Its path, or its URL without credentials. Not escaped.
    pub source: String,
    /// The body as a crawler gets it.
    pub body: Vec<u8>,
    /// The response that carried it, if anything is known of one.
    pub response: Option<Response>,
    /// Where it is in an archive.
    pub place: Option<Place>,
    /// Advice for the user, if the input may have been meant as something else or holds more.
    pub hint: Option<String>,
    /// The body with its secrets masked, once a report needs that.
    pub(crate) masked: OnceLock<Vec<u8>>,
}

impl LoadedInput {
    /// Its name and place, for a report.
    pub fn origin(&self) -> Origin<'_> {
        Place::origin(&self.source, self.place.as_ref())
    }

    /// Its report, with every secret masked.
    pub fn report<'a>(&'a self, limits: Limits, own: Option<&'a Signatures>) -> Report<'a> {
        let (body, response) = (&self.body, self.response.as_ref());
        let report = match own {
            Some(signatures) => Report::with_signatures(body, response, limits, signatures),
            None => Report::new(body, response, limits),
        };
        report.masked(&self.masked)
    }

    /// A body alone.
    pub(crate) fn raw(source: String, body: Vec<u8>) -> Self {
        Self { source, body, response: None, place: None, hint: None, masked: OnceLock::new() }
    }

    /// A body with its response.
    pub(crate) fn served(source: String, Message { response, body }: Message) -> Self {
        Self { response: Some(response), ..Self::raw(source, body) }
    }
}

/// Where an archive keeps a response.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The archive's path, and in a WACZ file the member's after it. Not escaped.
    pub archive: String,
    /// In a WARC file, the byte at which the record, or the compressed member that it starts, begins;
    /// if the file is compressed as a whole, the byte of the uncompressed file. In a HAR file, the
    /// index of the entry.
    pub offset: u64,
    /// The `WARC-Payload-Digest` of the record, if the loader takes [revisits](Loader::revisits).
    pub digest: Option<String>,
    /// Whether it is a `revisit` record, whose body is in another with the same digest.
    pub is_revisit: bool,
}

impl Place {
    fn origin<'a>(source: &'a str, place: Option<&'a Self>) -> Origin<'a> {
        Origin { source, archive: place.map(|place| (place.archive.as_str(), place.offset)) }
    }
}

/// An input, or a record in one, that could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// Its path, or its URL without credentials. Not escaped.
    pub source: String,
    /// Where it is in an archive.
    pub place: Option<Place>,
    /// What went wrong, in one line.
    pub error: String,
}

impl Failure {
    /// Its name and place, for a report.
    pub fn origin(&self) -> Origin<'_> {
        Place::origin(&self.source, self.place.as_ref())
    }

    /// The failure of a whole input.
    pub fn new(source: String, error: &anyhow::Error) -> Self {
        Self { source, place: None, error: escape::text(&format!("{error:#}")).to_string() }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.origin(), self.error)
    }
}

impl std::error::Error for Failure {}

/// One thing that an input holds.
pub type Item = Result<LoadedInput, Failure>;

fn place_of(item: &Item) -> Option<&Place> {
    item.as_ref().map_or_else(|failure| &failure.place, |loaded| &loaded.place).as_ref()
}

/// Takes what an input holds, one by one, and says whether to go on.
pub type Sink<'a> = dyn FnMut(Item) -> ControlFlow<()> + 'a;

/// How inputs are to be read.
#[derive(Debug, Default)]
pub struct Loader {
    /// What every file is. By default its name decides, and never its content: a hostile body
    /// could pose as headers.
    pub container: Option<Container>,
    /// The response in which a raw body is said to have come.
    pub described: Option<Response>,
    /// Whether to take every response in an archive, and not only those for a robots.txt.
    pub all_records: bool,
    /// The [offset](Place::offset) of the one response in an archive that is wanted.
    pub offset: Option<u64>,
    /// Whether to take WARC `revisit` records too. They come with an empty body. A `resource`
    /// record is then a failure, and is not skipped.
    pub revisits: bool,
    /// The name whose response is wanted, in place of our own, from a test for cloaking.
    pub variant: Option<String>,
    /// How URLs are fetched. Its size limit holds for every other body too.
    pub fetcher: Fetcher,
}

impl Loader {
    /// Reads the one document that `input` names: a file, a URL, `-` for standard input, or an
    /// archive of one fetch.
    pub fn load(&self, input: &OsStr) -> Result<LoadedInput, Failure> {
        let failure = |why: &str| Failure { source: name(input), place: None, error: why.into() };
        let mut found: Option<Item> = None;
        let skipped = self.each(input, &mut |next| {
            let is_redirected =
                |loaded: &LoadedInput| loaded.response.iter().any(|r| !r.redirects.is_empty());
            let outcome = found.insert(match next {
                Ok(next) if found.is_some() && !is_redirected(&next) => {
                    Err(failure("it holds more than one response, and only `scan` takes many"))
                }
                next => next,
            });
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let mut loaded = found.unwrap_or_else(|| {
            Err(failure("it holds no response for a robots.txt URL; --all-records takes any"))
        })?;
        // Responses for other URLs are expected, but these records may be another robots.txt.
        let notes = Skipped { responses: 0, ..skipped }.notes();
        loaded.hint = loaded.hint.into_iter().chain(notes).reduce(|a, b| format!("{a}; {b}"));
        Ok(loaded)
    }

    /// Gives `sink` every document in `input`, and everything in it that cannot be read. Returns
    /// what it passed over in an archive.
    pub fn each(&self, input: &OsStr, sink: &mut Sink) -> Skipped {
        let read = match self.offset {
            Some(offset) => self.read_at(input, offset, sink),
            None => self.read(input, sink),
        };
        read.unwrap_or_else(|error| {
            let _ = sink(Err(Failure::new(name(input), &error)));
            Skipped::default()
        })
    }

    /// What the file `input` is taken for; `None` if it is a URL.
    pub(crate) fn container_of(&self, input: &OsStr) -> Option<Container> {
        let named = || Container::named(wacz::package_of(input).unwrap_or(input));
        let container = self.container.unwrap_or_else(named);
        as_url(input).is_none().then_some(container)
    }

    /// Whether `input` is taken for a file of many responses.
    pub(crate) fn is_archive(&self, input: &OsStr) -> bool {
        self.container_of(input).is_some_and(Container::is_archive)
    }

    /// The document that a fetch brought.
    pub(crate) fn captured(&self, capture: &Capture) -> Result<LoadedInput> {
        self.served(capture.url().to_owned(), capture.to_message(self.max_size())?)
    }

    fn max_size(&self) -> usize {
        self.fetcher.max_size
    }

    fn read(&self, input: &OsStr, sink: &mut Sink) -> Result<Skipped> {
        let (source, container) = (name(input), self.container_of(input));
        ensure!(
            self.described.is_none() || container == Some(Container::Raw),
            "it has headers of its own; --status, --content-type and --header are for raw bodies"
        );
        let loaded = match container {
            None => self.captured(&self.fetcher.fetch(&input.to_string_lossy())?)?,
            Some(Container::Raw) => self.raw(source, file::read(input, self.max_size(), 0)?)?,
            Some(Container::Http) => {
                let bytes = file::read(input, self.max_size(), file::ROOM_FOR_HEADS)?;
                self.served(source, Message::from_saved(&bytes, self.max_size())?)?
            }
            Some(archive) => return self.read_archive(input, archive, sink),
        };
        let _ = sink(Ok(loaded));
        Ok(Skipped::default())
    }

    fn read_at(&self, input: &OsStr, offset: u64, sink: &mut Sink) -> Result<Skipped> {
        ensure!(self.is_archive(input), "--offset is for a WARC or HAR file");
        // Each WARC file in a package has offsets of its own.
        let may_repeat = self.container_of(input) == Some(Container::Wacz);
        let (mut found, mut is_repeated) = (None, false);
        self.read(input, &mut |item| {
            if place_of(&item).is_none_or(|place| place.offset != offset) {
                return ControlFlow::Continue(());
            }
            is_repeated = found.replace(item).is_some();
            if may_repeat && !is_repeated {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        ensure!(
            !is_repeated,
            "several WARC files in it have that offset; name one, as a report's `archive` does"
        );
        let missing = || format!("it has no response for a robots.txt at offset {offset}");
        let _ = sink(found.with_context(missing)?);
        Ok(Skipped::default())
    }

    fn read_archive(&self, input: &OsStr, kind: Container, sink: &mut Sink) -> Result<Skipped> {
        let package = wacz::package_of(input);
        let (member, input) = (package.map(|_| name(input)), package.unwrap_or(input));
        let (mut file, size) = file::open(input)?;
        // The other members are read too, since a redirect in one may lead into the next.
        let mut is_found = false;
        let mut sink = |item: Item| match member.as_ref().zip(place_of(&item)) {
            Some((member, place)) if place.archive != *member => ControlFlow::Continue(()),
            _ => {
                is_found = true;
                sink(item)
            }
        };
        let mut archive = Archive::new(name(input), self, &mut sink);
        match kind {
            Container::Arc => bail!(Container::ARC_REFUSAL),
            Container::Har => har::read(&mut file, &mut archive)?,
            // Only a regular file has a size.
            Container::Wacz if size > 0 => wacz::read(File::open(input)?, &mut archive)?,
            Container::Wacz => wacz::read_piped(&mut file, &mut archive)?,
            _ => warc::read(&mut file, &mut archive)?,
        }
        let skipped = archive.skipped;
        ensure!(is_found || member.is_none(), "no WARC file of that name holds a robots.txt");
        Ok(skipped)
    }

    fn raw(&self, source: String, body: Vec<u8>) -> Result<LoadedInput> {
        let hint = self.container.is_none().then(|| Container::hint(&body)).flatten();
        let loaded = match self.described.clone() {
            Some(response) => {
                LoadedInput::served(source, Message::new(response, body, self.max_size())?)
            }
            None => LoadedInput::raw(source, body),
        };
        Ok(LoadedInput { hint, ..loaded })
    }

    fn served(&self, source: String, message: Message) -> Result<LoadedInput> {
        let Some(wanted) = &self.variant else { return Ok(LoadedInput::served(source, message)) };
        let variants = message.response.variants;
        ensure!(!variants.is_empty(), "--variant needs a fetch that was made with --cloaking");
        let names = words::list(variants.iter().map(|variant| &variant.name));
        let variant =
            variants.into_iter().find(|variant| variant.name.eq_ignore_ascii_case(wanted));
        match variant
            .with_context(|| format!("it was not fetched as {wanted}, but as {names}"))?
            .outcome
        {
            Ok(message) => Ok(LoadedInput::served(source, message)),
            Err(error) => bail!("as {wanted}, it could not be fetched: {error}"),
        }
    }
}

/// The input as text, if it is an `http` or `https` URL.
pub(crate) fn as_url(input: &OsStr) -> Option<&str> {
    input.to_str().filter(|text| urls::is_http(text))
}

/// The input as a report may name it.
pub(crate) fn name(input: &OsStr) -> String {
    urls::redact(&input.to_string_lossy())
}
