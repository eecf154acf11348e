//! What a `scan` of many inputs reads: its arguments and its list, with directories walked.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use anyhow::Result;
use globset::GlobSet;

use super::Args;
use crate::cli::{complain, draft};
use crate::input::directory::{self, Found, Input, Omission};
use crate::input::list::{Content, List};

pub type Inputs<'a> = Box<dyn Iterator<Item = Input> + Send + 'a>;

/// The name of something in a directory that is not scanned, and why.
pub type LeftOut = (String, Omission);

/// The inputs that the user named.
pub struct Named {
    inputs: Vec<OsString>,
    /// The canonical paths of the directories among them.
    directories: Vec<PathBuf>,
    globs: GlobSet,
    /// Whether a walk may come upon the report that is being written.
    has_draft: bool,
}

impl Named {
    pub fn new(args: &Args) -> Result<Self> {
        let mut inputs = args.inputs.clone();
        if let Some(file) = &args.from {
            let list = List::read(file, Content::Inputs, args.column.as_ref())?;
            for assumption in list.assumptions {
                complain("warning", assumption);
            }
            // In a list, `-` is a file: standard input may be the list itself.
            let as_file = |name: String| if name == "-" { "./-".into() } else { name.into() };
            inputs.extend(list.entries.into_iter().map(|entry| as_file(entry.text)));
        }
        let directories = inputs.iter().filter(|input| directory::is_directory(input));
        Ok(Self {
            directories: directories.flat_map(std::fs::canonicalize).collect(),
            inputs,
            globs: GlobSet::new(&args.globs)?,
            has_draft: args.output.path.is_some(),
        })
    }

    /// Everything to scan, in order. What a walk leaves out is sent to `left_out`.
    pub fn expand(&self, left_out: Sender<LeftOut>) -> Inputs<'_> {
        let expand = |input| {
            directory::expand(input, &self.globs, &self.directories, directory::NameOrder::Bytes)
        };
        Box::new(self.inputs.iter().cloned().flat_map(expand).filter_map(
            move |found| match found {
                Found::Input(Ok(path)) if self.has_draft && is_draft(Path::new(&path)) => None,
                Found::Input(input) => Some(input),
                Found::LeftOut(name, why) => {
                    // The receiver is gone only if the scan has failed.
                    _ = left_out.send((name, why));
                    None
                }
            },
        ))
    }
}

fn is_draft(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(draft::PREFIX.as_bytes())
}
