//! Why a stored response cannot be read.

use crate::words;

/// Why bytes could not be read as a response.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// There is no status line, or no end to the fields.
    #[error(
        "it does not start with an HTTP head, such as `HTTP/1.1 200 OK` and CRLF or LF; \
         `curl -iL -o FILE` and `wget --save-headers` save one"
    )]
    NoHead,
    /// The file stops before the final head has ended.
    #[error("the response is incomplete: the file ends before the empty line that ends the head")]
    UnfinishedHead,
    /// The body is over this limit, as it is or once decoded.
    #[error("the body is larger than {}; raise --max-size to read it", words::size(*.0))]
    TooLarge(usize),
    /// A file written by `--save` has been changed.
    #[error(
        "the saved fetch is damaged at byte {0}; was it cut short or edited, or were its line ends \
         changed?"
    )]
    DamagedCapture(usize),
    /// A file written by `--save` stops at a redirect that was followed.
    #[error("the saved fetch is incomplete: it ends at a redirect")]
    UnfinishedCapture,
    /// A file written by `--save` is in a later format.
    #[error("the fetch was saved by a newer robotscope; upgrade to read it")]
    NewerCapture,
}
