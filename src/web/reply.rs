//! What a request gets: an answer, or the reason that there is none.

use std::fmt::Display;

use serde::Serialize;

use crate::{escape, http, words};

pub struct Reply {
    pub media_type: &'static str,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn json(value: &impl Serialize) -> Result<Self, Problem> {
        let body = serde_json::to_vec(value).map_err(Problem::internal)?;
        Ok(Self { media_type: "application/json", body })
    }

    /// Bytes of an input, which a browser must never render.
    pub const fn bytes(body: Vec<u8>) -> Self {
        Self { media_type: "application/octet-stream", body }
    }
}

/// Why a request got no answer. It displays as an escaped sentence for the user.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    /// The user can fix it.
    #[error("{}", escape::text(.0))]
    Bad(String),
    /// The body is over this limit.
    #[error("The file is larger than {}, the most that this page reads.", words::size(*.0))]
    TooLarge(usize),
    #[error("There is no such page.")]
    NotFound,
    #[error("robotscope failed: {}.", escape::text(.0))]
    Internal(String),
}

impl Problem {
    pub fn bad(message: impl Display) -> Self {
        Self::Bad(message.to_string())
    }

    pub fn internal(error: impl Display) -> Self {
        Self::Internal(error.to_string())
    }

    /// The request is none that this version of the page sends.
    pub fn malformed() -> Self {
        Self::bad("The request is malformed; reload the page.")
    }
}

impl From<http::Error> for Problem {
    fn from(error: http::Error) -> Self {
        match error {
            http::Error::TooLarge(max_size) => Self::TooLarge(max_size),
            _ => Self::bad(format!("Cannot read the file: {error}.")),
        }
    }
}

impl From<askama::Error> for Problem {
    fn from(error: askama::Error) -> Self {
        Self::internal(error)
    }
}
