//! What changed between two files, as text and as JSON.

mod conclusion;
mod json;
mod lines;
mod lists;
mod text;
mod urls;

pub(super) use lists::{Lists, finding_line};

use crate::Report;
use crate::jobs::diff::{Diff, Flips};

/// Two files and their difference.
#[derive(Clone, Copy, Debug)]
pub struct Comparison<'a> {
    /// The path or URL of the old file, and its report.
    pub old: (&'a str, &'a Report<'a>),
    /// The same for the new one.
    pub new: (&'a str, &'a Report<'a>),
    /// What changed.
    pub diff: &'a Diff<'a>,
    /// What became of the user's own URLs, if there are any.
    pub flips: Option<&'a Flips>,
}
