//! `extract`: each payload as a file of its own.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use super::output::Folder;
use super::{Exit, Output, SourceArgs, complain, trust};
use crate::jobs::extract::{self, Carving, MANIFEST, Manifest};
use crate::report::json;
use crate::{escape, words};

/// Carve out the embedded files and other binary data, with a manifest of their offsets and SHA-256
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  robotscope extract robots.txt -o evidence")]
pub struct Args {
    /// A file, a URL, or `-` for standard input
    #[arg(value_name = "INPUT")]
    input: OsString,

    /// The directory to write into, which is made if need be
    #[arg(short = 'o', long = "output", value_name = "DIR")]
    folder: PathBuf,

    /// Also write what each gzip, zlib, bzip2, xz or zstd stream holds
    #[arg(long)]
    decompress: bool,

    /// Replace files of the same names; an input is never replaced
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    source: SourceArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let loaded =
            self.source.load_partial(&self.input, &Output { path: None, force: self.force })?;
        trust::warn_if_incomplete(&loaded, "files may be cut or missing");
        let document = self.source.document(&loaded);
        let unknown = extract::unknown_files(&document);
        let files = document.inventory.payloads.iter().chain(&unknown);
        let carvings = extract::carve(&loaded.body, files, self.decompress);

        let names = carvings.iter().map(|carving| carving.name.as_str()).chain([MANIFEST]);
        let folder = Folder::prepare(&self.folder, self.force, names)?;
        for carving in &carvings {
            folder.save(&carving.name, &[&self.input], |out| out.write_all(carving.bytes))?;
        }
        let manifest = Manifest::new(&loaded.source, &document, &carvings);
        folder.save(MANIFEST, &[&self.input], |out| json::write_line(out, &manifest))?;

        for cap in extract::truncations(&document) {
            complain(
                "note",
                format_args!("the cap on {} was hit, so files may be missing", cap.what),
            );
        }
        Output::default().write(&[&self.input], |out, _| self.list(out, &carvings))?;
        Ok(Exit::Done)
    }

    fn list(&self, out: &mut dyn Write, carvings: &[Carving<'_>]) -> io::Result<()> {
        let width = carvings.iter().map(|carving| carving.name.len()).max().unwrap_or(0);
        for Carving { name, bytes, payload, is_content, parent } in carvings {
            write!(out, "{name:width$}  {:>9}  ", words::size(bytes.len()))?;
            match parent {
                Some(parent) if *is_content => writeln!(out, "what {parent} holds")?,
                Some(parent) => writeln!(out, "{payload}, in {parent}")?,
                None => writeln!(out, "{payload}, from bytes {}", payload.span)?,
            }
        }
        let folder = escape::text(self.folder.as_os_str().as_encoded_bytes());
        match carvings.len() {
            0 => writeln!(out, "There is no payload. Wrote only {MANIFEST} to {folder}"),
            files => {
                writeln!(out, "Wrote {} and {MANIFEST} to {folder}", words::count(files, "file"))
            }
        }
    }
}
