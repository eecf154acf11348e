//! Where a client gives up on a fetch.

use crate::http::{Provenance, Response, urls};
use crate::parser::Client;

/// Why a client gives up on a fetch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// There are more redirects than this many.
    #[error("it gives up after {0} redirects")]
    TooManyRedirects(usize),
    /// The redirects come back to a URL.
    #[error("it gives up on a loop of redirects")]
    Loop,
    /// It does not follow a redirect with this status, or not to that place.
    #[error("it does not follow this {0}")]
    NotFollowed(u16),
    /// It fails to undo the content coding.
    #[error("it cannot decode the body")]
    Undecodable,
}

/// The last status that `client` sees, and why it gives up there, if it does.
pub(super) fn end_of_redirects(client: &Client, response: &Response) -> (u16, Option<Failure>) {
    let next = response.next_url();
    let statuses = response.redirects.iter().map(|hop| hop.status);
    for (followed, status) in statuses.chain(next.as_ref().map(|_| response.status)).enumerate() {
        if !client.follows(status) {
            return (status, Some(Failure::NotFollowed(status)));
        }
        if followed == client.max_redirects {
            let failure = Failure::TooManyRedirects(followed);
            return (status, Some(if response.is_loop() { Failure::Loop } else { failure }));
        }
    }
    let is_dead_end =
        |next: String| response.provenance == Provenance::Fetched && !urls::is_http(&next);
    let loops_in_place = client.follows_empty_location
        && client.follows(response.status)
        && response.header("location").is_some_and(<[u8]>::is_empty);
    let failure = if response.is_loop() || loops_in_place {
        Some(Failure::Loop)
    } else {
        next.is_some_and(is_dead_end).then_some(Failure::NotFollowed(response.status))
    };
    (response.status, failure)
}
