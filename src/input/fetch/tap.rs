//! Takes the head of a response off the wire before ureq sees it.
//!
//! ureq gives up at a malformed header line, and changes the case and order of the others. All of
//! that is evidence, so we keep the real head and hand ureq one that only says how the body ends.

use std::io::{self, ErrorKind};
use std::sync::{Arc, OnceLock};

use memchr::memmem;
use ureq::Error;
use ureq::http::Uri;
use ureq::unversioned::transport::{Buffers, ConnectionDetails, Connector, NextTimeout, Transport};

use crate::http::{Head, MAX_HEAD_SIZE};

/// The last link of a connector chain, for one request.
#[derive(Clone, Debug)]
pub struct Tap {
    target: Uri,
    head: Arc<OnceLock<Vec<u8>>>,
}

impl Tap {
    pub fn new(target: Uri) -> Self {
        Self { target, head: Arc::default() }
    }

    /// The final head, byte for byte, once it has come.
    pub fn head(&self) -> &[u8] {
        self.head.get().map_or(&[], Vec::as_slice)
    }
}

impl<In: Transport> Connector<In> for Tap {
    type Out = Box<dyn Transport>;

    fn connect(
        &self,
        details: &ConnectionDetails,
        chained: Option<In>,
    ) -> Result<Option<Self::Out>, Error> {
        let chained = chained.map(|inner| Box::new(inner) as Self::Out);
        // The chain also runs for the connection to a proxy, which is not ours to read.
        if *details.uri != self.target {
            return Ok(chained);
        }
        Ok(chained.map(|inner| Box::new(Tapped { inner, tap: self.clone() }) as Self::Out))
    }
}

#[derive(Debug)]
struct Tapped {
    inner: Box<dyn Transport>,
    tap: Tap,
}

impl Tapped {
    /// Once the whole head has arrived, replaces it with a minimal one for ureq.
    fn swap_head(&mut self) -> Result<(), Error> {
        let buffers = self.inner.buffers();
        while let Some(length) = head_length(buffers.input())? {
            let mut raw = buffers.input().to_vec();
            let body = raw.split_off(length);
            let (head, _) = Head::parse(raw.trim_ascii_start()).ok_or_else(not_http)?;
            buffers.input_consume(length);
            if head.is_interim() {
                continue;
            }
            buffers.input_consume(body.len());
            let input = [minimal_head(&head).as_bytes(), &body].concat();
            let free = buffers.input_append_buf().get_mut(..input.len()).ok_or_else(not_http)?;
            free.copy_from_slice(&input);
            buffers.input_appended(input.len());
            self.tap.head.get_or_init(|| raw.trim_ascii_start().to_vec());
            break;
        }
        Ok(())
    }
}

impl Transport for Tapped {
    fn buffers(&mut self) -> &mut dyn Buffers {
        self.inner.buffers()
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        self.inner.transmit_output(amount, timeout)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        let started = std::time::Instant::now();
        let mut progress = self.inner.await_input(timeout).map_err(expose_reset)?;
        while self.tap.head.get().is_none() {
            self.swap_head()?;
            if self.tap.head.get().is_some() {
                break;
            }
            if !progress {
                return Err(Error::Io(ErrorKind::UnexpectedEof.into()));
            }
            let left = timeout.after.checked_sub(started.elapsed());
            let after = left.ok_or(Error::Timeout(timeout.reason))?.into();
            progress = self.inner.await_input(NextTimeout { after, ..timeout })?;
        }
        Ok(progress)
    }

    fn is_open(&mut self) -> bool {
        self.inner.is_open()
    }

    fn is_tls(&self) -> bool {
        self.inner.is_tls()
    }
}

/// ureq takes a reset for the proper end of a body that has no length, but passes other errors on.
fn expose_reset(error: Error) -> Error {
    let resets = [ErrorKind::ConnectionReset, ErrorKind::ConnectionAborted];
    match error {
        Error::Io(error) if resets.contains(&error.kind()) => {
            Error::Io(io::Error::other("the connection was reset"))
        }
        other => other,
    }
}

/// The length of the head with its empty line; `None` until that has come.
fn head_length(input: &[u8]) -> Result<Option<usize>, Error> {
    let ends = [&b"\n\r\n"[..], b"\n\n"];
    let length = ends.iter().filter_map(|end| Some(memmem::find(input, end)? + end.len())).min();
    if length.unwrap_or(input.len()) > MAX_HEAD_SIZE {
        return Err(Error::LargeResponseHeader(input.len(), MAX_HEAD_SIZE));
    }
    Ok(length)
}

/// A head with nothing but the framing, and no longer than the one that it replaces.
fn minimal_head(head: &Head) -> String {
    let codings = head.fields.get("transfer-encoding").map(<[u8]>::to_ascii_lowercase);
    let framing = match head.fields.content_length() {
        _ if codings.is_some_and(|list| list.ends_with(b"chunked")) => {
            "transfer-encoding:chunked\n".to_owned()
        }
        Some(length) => format!("content-length:{length}\n"),
        None => String::new(),
    };
    format!("HTTP/1.1 {}\n{framing}\n", head.status)
}

fn not_http() -> Error {
    Error::Io(io::Error::other("the answer is not HTTP"))
}
