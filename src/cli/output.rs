//! Where a report goes: standard output, or a file that is whole or not there at all.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, ensure};

use super::draft;
use crate::report::style::Palette;

const BUFFER: usize = 64 << 10;

/// The inputs of a command that reads nothing.
pub const NO_INPUTS: &[&str] = &[];

/// Writes a report, given a writer and the colours that suit it.
pub trait Render: FnOnce(&mut dyn Write, Palette) -> io::Result<()> {}

impl<F: FnOnce(&mut dyn Write, Palette) -> io::Result<()>> Render for F {}

/// The flags that say where a report goes.
#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Write to this file, byte for byte, rather than to standard output (`-`)
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    pub path: Option<PathBuf>,

    /// Replace the file if it exists; an input is never replaced
    #[arg(long)]
    pub force: bool,
}

impl Output {
    /// The file to write, unless it is standard output.
    pub fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|&path| path != "-" && path != "/dev/stdout")
    }

    /// Writes the report. `inputs` are the arguments that name files being read.
    pub fn write(&self, inputs: &[impl AsRef<OsStr>], render: impl Render) -> Result<()> {
        let Some(path) = self.file() else {
            let palette =
                Palette { colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never };
            let outcome = if palette.colour {
                // On an old Windows console, this stream translates the colours.
                stream(AutoStream::always(io::stdout().lock()), palette, render)
            } else {
                stream(io::stdout().lock(), palette, render)
            };
            return outcome.context("cannot write the output");
        };
        let outcome = if is_stream(path) {
            let file = File::options().append(true).open(path);
            file.and_then(|file| stream(file, Palette::default(), render))
        } else {
            ensure_free(path, self.force, inputs)?;
            behind_link(path).and_then(|file| write_whole(&file, self.force, render))
        };
        outcome.with_context(|| format!("cannot write {}", path.display()))
    }

    /// A test of whether an input is the file that is to be written.
    pub fn replaces(&self) -> impl Fn(&OsStr) -> bool + use<> {
        naming(self.file())
    }
}

/// A directory into which a command writes files whose names it chooses.
pub struct Folder<'a> {
    path: &'a Path,
    force: bool,
}

impl<'a> Folder<'a> {
    /// Makes the directory, and refuses before anything is written if one of `names` is taken.
    pub fn prepare<'n>(
        path: &'a Path,
        force: bool,
        names: impl Iterator<Item = &'n str>,
    ) -> Result<Self> {
        ensure!(path != "-", "several files are written, so name a directory and not `-`");
        ensure!(!path.is_file(), "{} is a file, not a directory", path.display());
        names
            .map(|name| path.join(name))
            .try_for_each(|file| ensure_free(&file, force, NO_INPUTS))?;
        std::fs::create_dir_all(path).with_context(|| format!("cannot make {}", path.display()))?;
        Ok(Self { path, force })
    }

    /// Writes one file, whole or not at all. A link in its place is replaced and not followed,
    /// since the user did not name it.
    pub fn save(
        &self,
        name: &str,
        inputs: &[impl AsRef<OsStr>],
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let path = self.path.join(name);
        ensure_free(&path, self.force, inputs)?;
        let outcome = write_whole(&path, self.force, |out, _| write(out));
        outcome.with_context(|| format!("cannot write {}", path.display()))
    }
}

fn ensure_free(path: &Path, force: bool, inputs: &[impl AsRef<OsStr>]) -> Result<()> {
    let (name, replaces) = (path.display(), naming(Some(path)));
    let is_input = inputs.iter().any(|input| replaces(input.as_ref()));
    ensure!(!is_input, "{name} is an input, and is never replaced");
    ensure!(!path.is_dir(), "{name} is a directory");
    ensure!(force || path.symlink_metadata().is_err(), "{name} exists; --force replaces it");
    Ok(())
}

fn write_whole(path: &Path, force: bool, render: impl Render) -> io::Result<()> {
    let mut draft = draft::create(path)?;
    buffered(&mut draft, Palette::default(), render)?;
    let kept = if force { draft.persist(path) } else { draft.persist_noclobber(path) };
    kept.map(drop).map_err(|failure| failure.error)
}

/// A test of whether an input names the file that is at `path` now.
fn naming(path: Option<&Path>) -> impl Fn(&OsStr) -> bool + use<> {
    let existing = path.and_then(|path| path.canonicalize().ok()).filter(|path| path.is_file());
    move |input| existing.is_some() && file_of(input) == existing
}

/// The file that an input names. Standard input may be redirected from one, and a path may go on
/// into one, as `a.wacz/archive/b.warc` does.
fn file_of(input: &OsStr) -> Option<PathBuf> {
    let path = Path::new(if input == "-" { "/dev/stdin".as_ref() } else { input });
    path.ancestors().find_map(|path| path.canonicalize().ok())
}

/// Whether this is a device, a pipe or an open descriptor, which must not be renamed over.
fn is_stream(path: &Path) -> bool {
    ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name))
        || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
        || cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul")
}

/// The file itself, or the one that it is a link to.
fn behind_link(path: &Path) -> io::Result<PathBuf> {
    if !path.is_symlink() {
        return Ok(path.into());
    }
    // To open it lets the system refuse a stranger's link, or a loop.
    match File::options().append(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            behind_link(&path.with_file_name(path.read_link()?))
        }
        opened => opened.and_then(|_| path.canonicalize()),
    }
}

/// A closed pipe is no error: the command keeps its verdict.
fn stream(out: impl Write, palette: Palette, render: impl Render) -> io::Result<()> {
    match buffered(out, palette, render) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

fn buffered(out: impl Write, palette: Palette, render: impl Render) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER, out);
    render(&mut out, palette)?;
    out.flush()
}
