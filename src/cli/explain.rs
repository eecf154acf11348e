//! `explain`: the manual for findings, and the lessons.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::output::{Folder, NO_INPUTS};
use super::{Exit, Output};
use crate::checks::{self, Code};
use crate::escape::quoted;
use crate::lessons::{self, LESSONS, Lesson};
use crate::report::{lessons as lesson_report, reference};
use crate::{escape, words};

const PAGE: &str = "README.md";

/// Explain a finding code or run a lesson; alone, list them all
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  robotscope explain polyglot
  robotscope explain poem
  robotscope explain --export class")]
pub struct Args {
    /// A finding code, or the name of a lesson
    #[arg(value_name = "CODE|LESSON")]
    topic: Option<String>,

    /// Write all lessons and their samples into this directory, for use offline
    #[arg(long, value_name = "DIR", conflicts_with_all = ["topic", "path"])]
    export: Option<PathBuf>,

    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        match (&self.export, self.topic.as_deref()) {
            (Some(folder), _) => self.export(folder)?,
            (None, Some(topic)) => self.explain(topic)?,
            (None, None) => self.output.write(NO_INPUTS, |out, palette| {
                reference::write_list(out, palette)?;
                lesson_report::write_list(out, palette)
            })?,
        }
        Ok(Exit::Done)
    }

    fn explain(&self, topic: &str) -> Result<()> {
        if let Ok(code) = Code::named(topic) {
            self.output.write(NO_INPUTS, |out, palette| reference::write_code(out, code, palette))
        } else if let Some(lesson) = Lesson::named(topic) {
            self.output
                .write(NO_INPUTS, |out, palette| lesson_report::write_lesson(out, lesson, palette))
        } else {
            let hint = nearest(topic).map_or_else(
                || "`robotscope explain` lists them".to_owned(),
                |name| format!("did you mean `{name}`?"),
            );
            bail!("no finding or lesson is called {}; {hint}", quoted(topic))
        }
    }

    fn export(&self, path: &Path) -> Result<()> {
        let samples = lessons::samples();
        let names = samples.iter().map(|sample| sample.name).chain([PAGE]);
        let folder = Folder::prepare(path, self.output.force, names)?;
        folder.save(PAGE, NO_INPUTS, lesson_report::write_markdown)?;
        for sample in &samples {
            folder.save(sample.name, NO_INPUTS, |out| out.write_all(&sample.bytes()))?;
        }
        let (count, path) =
            (words::count(samples.len(), "sample"), path.as_os_str().as_encoded_bytes());
        self.output.write(NO_INPUTS, |out, _| {
            writeln!(out, "Wrote {PAGE} and {count} to {}", escape::text(path))
        })
    }
}

/// The finding or lesson that `topic` is a typo for.
fn nearest(topic: &str) -> Option<&'static str> {
    let names = checks::codes().map(|code| code.name).chain(LESSONS.iter().map(|it| it.name));
    let topic = topic.to_ascii_lowercase();
    let (typos, name) = names.map(|name| (strsim::osa_distance(&topic, name), name)).min()?;
    (typos <= name.len() / 4).then_some(name)
}
