//! Whether a body is complete. Every command and the web page ask [`Response::cut`].

use super::{Decoding, Fields, Provenance, Response, coding, head, number};
use crate::{escape, words};

/// The most bytes that compression adds to a short text: gzip's header with a file name, its
/// trailer, and a few block headers. 24 bytes of rules are 44 in gzip.
const CODING_OVERHEAD: usize = 48;

/// Why a body may differ from the one that the server meant to send.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Loss {
    /// Fewer bytes came than the response promised.
    #[error("only {} of {} arrived", words::number(*received), words::count(*promised, "byte"))]
    Short {
        /// The bytes that came.
        received: usize,
        /// The bytes that were promised.
        promised: usize,
    },
    /// The transfer ended early for this reason, such as a reset or a timeout.
    #[error("{}", escape::excerpt(.0, 200))]
    Interrupted(String),
    /// The chunks stop before the last one.
    #[error("it stops before its last chunk")]
    Unfinished,
    /// The stream that `Content-Encoding` names cannot be decoded to its end.
    #[error("the compressed stream is damaged or stops early")]
    BrokenStream,
    /// A 206 whose `Content-Range` is not the whole file.
    #[error("status 206 gives only a range of the file")]
    Range {
        /// The offset in the file of the first byte, or 0 if it is not given.
        start: usize,
    },
    /// `Content-Length` has several values (RFC 9112 §6.3).
    #[error("the Content-Length values differ, so its end is unknown")]
    ConflictingLengths,
    /// The archive says that it cut the body, and gives this reason (`WARC-Truncated`).
    #[error("the archive truncated it, for the reason {}", escape::quoted(.0))]
    Truncated(String),
    /// The rest is in other records of the archive (`WARC-Segment-Number`).
    #[error("the WARC record is only the first of several segments")]
    Segmented,
    /// A HAR file kept all the text that the browser decoded, but not the bytes.
    #[error("the HAR file has lost the original bytes, and holds decoded text")]
    Transcoded,
}

impl Response {
    /// Why the body is incomplete; `None` if nothing shows that it is.
    pub fn cut(&self) -> Option<Loss> {
        let range = self.range();
        let start = range.map_or(0, |range| range.start);
        // A cache may send a part with status 200.
        let is_stated_part = range.is_some_and(|it| it.file_size.is_some() && !it.is_whole());
        let is_range =
            is_stated_part || (self.status == 206 && !range.is_some_and(Range::is_whole));
        match &self.loss {
            _ if is_range => Some(Loss::Range { start }),
            _ if self.has_conflicting_lengths() && !self.is_chunked() => {
                Some(Loss::ConflictingLengths)
            }
            None | Some(Loss::Transcoded) => {
                (self.decoding == Decoding::Broken).then_some(Loss::BrokenStream)
            }
            Some(loss) => Some(loss.clone()),
        }
    }

    /// Whether the body is [incomplete](Self::cut).
    pub fn is_cut(&self) -> bool {
        self.cut().is_some()
    }

    /// Whether `Content-Length` has values that differ. One value may be repeated (RFC 9110 §8.6).
    pub(crate) fn has_conflicting_lengths(&self) -> bool {
        let mut lengths = self.list("content-length").map(number::<u64>);
        lengths.next().is_some_and(|first| lengths.any(|other| other != first))
    }

    /// The loss, if the head promises more than the bytes that were `received`, before decoding.
    pub(super) fn shortfall(&self, received: usize) -> Option<Loss> {
        if self.provenance == Provenance::Described || !self.has_content() {
            return None;
        }
        // A fetch removes the chunk framing, and reports its faults itself.
        let is_as_sent = self.provenance == Provenance::Fetched && !self.is_chunked();
        let lengths = self.list("content-length").filter(|_| !self.is_chunked());
        let length = lengths.filter_map(leading_number).max();
        let Some(promised) = length.max(self.range().map(|it| it.end.saturating_sub(it.start)))
        else {
            return self.loss_if_empty().filter(|_| is_as_sent && received == 0);
        };
        // A program that saves a response may decode the body and keep the fields.
        let may_be_decoded = self.decoding == Decoding::NotEncoded
            && matches!(self.provenance, Provenance::Saved | Provenance::Archived);
        let allowance = if may_be_decoded { CODING_OVERHEAD } else { 0 };
        (promised > received + allowance).then_some(Loss::Short { received, promised })
    }

    /// The loss, if no byte was sent after the head. Even an empty file has a last chunk, or a
    /// compressed stream.
    pub(crate) fn loss_if_empty(&self) -> Option<Loss> {
        if !self.has_content() || content_length(&self.headers).is_some() {
            return None;
        }
        if self.is_chunked() {
            return Some(Loss::Unfinished);
        }
        let mut codings = self.list("content-encoding");
        codings.any(|name| coding::codec(name, b"").is_some()).then_some(Loss::BrokenStream)
    }

    /// Whether chunks mark the end of the body, in place of `Content-Length` (RFC 9112 §6.3).
    pub(super) fn is_chunked(&self) -> bool {
        let last = self.list("transfer-encoding").next_back();
        last.is_some_and(|name| name.eq_ignore_ascii_case(b"chunked"))
    }

    fn has_content(&self) -> bool {
        self.is_success() && self.status != 204
    }

    fn range(&self) -> Option<Range> {
        Range::parse(self.header("content-range")?)
    }
}

impl Fields {
    /// The value of `Content-Length`; the largest, if there are several.
    pub fn content_length(&self) -> Option<usize> {
        content_length(&self.headers)
    }
}

fn content_length(headers: &[head::Header]) -> Option<usize> {
    head::list(headers, "content-length").filter_map(number).max()
}

/// A malformed length such as `51;` cannot end a body, but still shows that one is short.
fn leading_number(value: &[u8]) -> Option<usize> {
    number(value.split(|byte| !byte.is_ascii_digit()).next()?)
}

/// A `Content-Range` (RFC 9110 §14.4), with an exclusive end.
#[derive(Clone, Copy)]
struct Range {
    start: usize,
    end: usize,
    file_size: Option<usize>,
}

impl Range {
    fn parse(value: &[u8]) -> Option<Self> {
        let value = str::from_utf8(value).ok()?.to_ascii_lowercase();
        let (range, file_size) = value.strip_prefix("bytes ")?.split_once('/')?;
        let (first, last) = range.split_once('-')?;
        let end = last.parse::<usize>().ok()?.checked_add(1)?;
        Some(Self { start: first.parse().ok()?, end, file_size: file_size.parse().ok() })
    }

    fn is_whole(self) -> bool {
        self.start == 0 && self.file_size == Some(self.end)
    }
}
