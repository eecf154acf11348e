//! An incomplete file. Its last line may have gone on, so nothing is concluded from it:
//! `Disallow: /` may be the start of `Disallow: /private`.

use super::{Document, ShortCuts};
use crate::bytes::{line_start, until};
use crate::http::{Access, Loss, Response};

/// Why a robots.txt is incomplete, and how much of it can be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Incomplete {
    /// The cause.
    pub loss: Loss,
    /// Where the lines that arrived whole end.
    pub lines_end: usize,
}

impl Incomplete {
    /// `None` if the body is complete, or is an error page.
    pub(super) fn of(body: &[u8], response: &Response) -> Option<Self> {
        let loss = response.cut().filter(|_| response.access() == Access::Success)?;
        let lines_end = match loss {
            // Without the start of the file, the group of a rule is unknown.
            Loss::Range { start: 1.. } => 0,
            // A final CR may be half of a CRLF.
            _ => line_start(body, body.strip_suffix(b"\r").unwrap_or(body).len()),
        };
        Some(Self { loss, lines_end })
    }
}

impl<'a> Document<'a> {
    /// The body, without the cut line of an incomplete file.
    pub fn whole_lines(&self) -> &'a [u8] {
        self.cut.as_ref().map_or(self.body, |cut| until(self.body, cut.lines_end))
    }

    /// A document of the [whole lines](Self::whole_lines) alone, if the body has more.
    pub(crate) fn without_cut_line(&self) -> Option<Self> {
        let lines = self.whole_lines();
        (lines.len() < self.body.len()).then(|| Self {
            own_hits: self.own_hits.clone(),
            ..Self::build(lines, self.response, self.limits, self.cut.clone(), ShortCuts::On)
        })
    }
}
