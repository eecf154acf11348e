//! A response with its decoded body.

use super::{Error, Head, Redirect, Response, body, urls};

/// A response, and its body as a crawler gets it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// The head, and what else is known.
    pub response: Response,
    /// The body, without chunk framing or content coding.
    pub body: Vec<u8>,
}

impl Message {
    /// Decodes a body that has no chunk framing.
    pub fn new(mut response: Response, mut body: Vec<u8>, max_size: usize) -> Result<Self, Error> {
        if body.len() > max_size {
            return Err(Error::TooLarge(max_size));
        }
        let received = body.len();
        let (decoded, decoding) = body::decode(&response, &body, max_size)?;
        response.coded_body = decoded.map(|decoded| std::mem::replace(&mut body, decoded));
        response.decoding = decoding;
        if response.loss.is_none() {
            response.loss = response.shortfall(received);
        }
        Ok(Self { response, body })
    }

    /// Decodes a body that another program stored, with or without its chunk framing.
    pub fn from_framed(mut response: Response, body: &[u8], max: usize) -> Result<Self, Error> {
        let body = body::unchunk(&mut response, body).unwrap_or_else(|| body.to_vec());
        Self::new(response, body, max)
    }
}

impl Redirect {
    /// The redirect that `head` makes, if any, in answer to a request for `from`.
    pub fn new(from: Option<&str>, head: &Head) -> Option<Self> {
        let to = urls::target(from, head.redirect()?);
        Some(Self { from: from.map(str::to_owned), status: head.status, to })
    }
}
