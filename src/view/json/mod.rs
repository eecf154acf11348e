//! The JSON of `scan`. These types are the public format, kept apart from the internal ones.

pub mod finding;
pub mod scan;

use std::borrow::Cow;
use std::cell::Cell;

use base64::prelude::*;
use serde::{Serialize, Serializer};

use crate::escape;

/// Bytes as the field `value`. If they are not UTF-8, it has them [escaped](escape::text), and
/// `value_base64` has them exactly.
#[derive(Debug, Serialize)]
pub(crate) struct Value<'a> {
    value: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value_base64: Option<String>,
}

impl<'a> From<&'a [u8]> for Value<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        match str::from_utf8(bytes) {
            Ok(text) => Self { value: text.into(), value_base64: None },
            Err(_) => Self {
                value: escape::text(bytes).to_string().into(),
                value_base64: Some(BASE64_STANDARD.encode(bytes)),
            },
        }
    }
}

impl<'a> From<Cow<'a, [u8]>> for Value<'a> {
    fn from(bytes: Cow<'a, [u8]>) -> Self {
        match bytes {
            Cow::Borrowed(bytes) => bytes.into(),
            Cow::Owned(bytes) => {
                let Value { value, value_base64 } = bytes.as_slice().into();
                Self { value: value.into_owned().into(), value_base64 }
            }
        }
    }
}

/// An array that is written as its items are made, so that it is never held whole.
pub(crate) struct Streamed<I>(Cell<Option<I>>);

impl<I> Streamed<I> {
    /// The array of `items`. It can be written once.
    pub fn new(items: I) -> Self {
        Self(Cell::new(Some(items)))
    }
}

impl<I: Iterator<Item: Serialize>> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.take().into_iter().flatten())
    }
}
