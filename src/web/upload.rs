//! From what the page sends to the document that it means.
//!
//! The body of a request is the file as it was opened, followed by the editor's text if it was
//! edited. So a saved response keeps its headers and redirects whatever is done to its body.

use std::collections::HashMap;

use super::editor::{MAX_TEXT, Notation};
use super::reply::Problem;
use crate::http::capture::Capture;
use crate::http::{self, Fields, Message, Response};
use crate::input::{Container, LoadedInput};

/// The size of the largest request: a body, its heads, and an edit.
pub const fn largest(max_size: usize) -> usize {
    max_size.saturating_add(4 * http::MAX_HEAD_SIZE + 2 * MAX_TEXT)
}

/// The parameters of a request.
pub struct Query(HashMap<String, String>);

impl Query {
    pub fn parse(query: &str) -> Self {
        Self(url::form_urlencoded::parse(query.as_bytes()).into_owned().collect())
    }

    /// A parameter, unless it is blank.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    /// The document, with the edit, status and media type that the user has set.
    pub fn loaded(&self, bytes: &[u8], max_size: usize) -> Result<LoadedInput, Problem> {
        let (file, edit) = self.split(bytes)?;
        let mut loaded = self.open(file, max_size)?;
        if let Some(body) = edit {
            loaded.body = body;
            loaded.response.iter_mut().for_each(Response::override_body);
        }
        if loaded.body.len() > max_size {
            return Err(Problem::too_large(max_size));
        }
        self.describe(&mut loaded.response)?;
        Ok(loaded)
    }

    /// The file, and the bytes that the editor's text stands for.
    fn split<'a>(&self, bytes: &'a [u8]) -> Result<(&'a [u8], Option<Vec<u8>>), Problem> {
        let Some(offset) = self.get("edit") else { return Ok((bytes, None)) };
        let parts = || {
            let (file, text) = bytes.split_at_checked(offset.parse().ok()?)?;
            let notation = Notation::named(self.get("notation")?)?;
            Some((file, Some(notation.to_bytes(str::from_utf8(text).ok()?).into_owned())))
        };
        parts()
            .ok_or_else(|| Problem::bad("The edit is not as the page sends it; reload the page."))
    }

    fn open(&self, file: &[u8], max_size: usize) -> Result<LoadedInput, Problem> {
        if self.get("fetched").is_some() {
            let capture = Capture::parse(file)?;
            return Ok(LoadedInput::served(
                capture.url().to_owned(),
                capture.to_message(max_size)?,
            ));
        }
        let source = self.get("name").unwrap_or("pasted text").to_owned();
        match Container::named(source.as_ref()) {
            Container::Raw => Ok(LoadedInput::raw(source, file.to_vec())),
            Container::Http => {
                Ok(LoadedInput::served(source, Message::from_saved(file, max_size)?))
            }
            Container::Warc | Container::Har => Err(Problem::bad(
                "This page takes one file, and an archive holds many; \
                 robotscope scan ARCHIVE --format html gives an overview.",
            )),
        }
    }

    fn describe(&self, response: &mut Option<Response>) -> Result<(), Problem> {
        let unknown = || Response::described(200, Fields::default());
        if let Some(status) = self.get("status") {
            let status = status.parse().ok().filter(|status| (200..600).contains(status));
            let status =
                status.ok_or_else(|| Problem::bad("A status is a number from 200 to 599."))?;
            response.get_or_insert_with(unknown).override_status(status);
        }
        if let Some(media_type) = self.get("type") {
            response.get_or_insert_with(unknown).override_content_type(media_type);
        }
        Ok(())
    }
}
