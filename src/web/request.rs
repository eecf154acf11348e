//! From what the page sends to the input that it means.
//!
//! A request is a line of JSON, the file as it was opened, and then the base if there is one: the
//! body that the editor's text was made from, after a fix or a change of view. So a saved response
//! keeps its headers and redirects whatever is done to its body.

use std::sync::OnceLock;

use serde::Deserialize;

use super::editor::{Editor, Layout, View, wav};
use super::reply::Problem;
use crate::analysis::Report;
use crate::http::capture::{self, Capture};
use crate::http::{Container, Fields, Message, Response, urls};
use crate::limits::Limits;

/// The line of JSON. A field that the user can fill in is blank if they have not.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Form {
    name: Option<String>,
    /// Whether the file is the evidence of a fetch.
    is_fetched: bool,
    /// Where the base starts, if there is one.
    base_offset: Option<usize>,
    view: View,
    /// The editor's text. Without it, the base is meant as it is.
    text: Option<String>,
    status: String,
    media_type: String,
    pub agents: String,
    pub parser: String,
    pub urls: String,
    /// The name of the lesson that the file comes from.
    pub lesson: Option<String>,
    /// The index of a finding among those shown, and that of one of its fixes.
    pub fix: Option<[usize; 2]>,
    pub revives: bool,
}

pub struct Request<'a> {
    pub form: Form,
    pub max_size: usize,
    /// The file's name or URL. Not escaped.
    pub source: String,
    /// The body of the file.
    original: Vec<u8>,
    /// The response as it was observed.
    pub observed: Option<Response>,
    base: Option<&'a [u8]>,
}

/// The body and the response, with all that the user has changed.
pub struct Input {
    pub body: Vec<u8>,
    pub response: Option<Response>,
    pub layout: Layout,
    is_edited: bool,
    limits: Limits,
    /// The noun for a sound that was whole before the text was edited.
    sound: Option<&'static str>,
    masked: OnceLock<Vec<u8>>,
}

impl<'a> Request<'a> {
    pub fn parse(bytes: &'a [u8], max_size: usize) -> Result<Self, Problem> {
        let (line, rest) = bytes.split_at(memchr::memchr(b'\n', bytes).map_or(0, |end| end + 1));
        let form: Form = serde_json::from_slice(line).map_err(|_| Problem::malformed())?;
        let parts = rest.split_at_checked(form.base_offset.unwrap_or(rest.len()));
        let (file, base) = parts.ok_or_else(Problem::malformed)?;
        let base = form.base_offset.map(|_| base);
        let (source, original, observed) = open(&form, file, max_size)?;
        if original.len().max(base.map_or(0, <[u8]>::len)) > max_size {
            return Err(Problem::TooLarge(max_size));
        }
        Ok(Self { form, max_size, source, original, observed, base })
    }

    pub fn editor(&self) -> Editor<'_> {
        let base = self.base.unwrap_or(&self.original);
        Editor::new(base, self.observed.as_ref(), self.form.view, self.max_size)
    }

    /// The body with the user's edits, and where the editor's rows lie in it.
    pub fn edited_body(&self, editor: &Editor<'_>) -> Result<(Vec<u8>, Layout), Problem> {
        let read = match &self.form.text {
            Some(text) => editor.read(text),
            None => editor.read(&editor.text()),
        };
        let (body, layout) = read.map_err(Problem::bad)?;
        if body.len() > self.max_size {
            return Err(Problem::TooLarge(self.max_size));
        }
        Ok((body, layout))
    }

    pub fn input(&self) -> Result<Input, Problem> {
        let editor = self.editor();
        let (body, layout) = self.edited_body(&editor)?;
        let is_edited = !self.is_pasted() && body != self.original;
        Ok(Input {
            body,
            response: self.response(is_edited)?,
            layout,
            is_edited,
            limits: Limits { max_size: self.max_size, ..Limits::default() },
            sound: wav::playable(&editor.inventory).map(|sound| sound.format.noun),
            masked: OnceLock::new(),
        })
    }

    /// What the user should know about `input` besides its `report`: a sentence each.
    pub fn cautions(&self, input: &Input, report: &Report<'_>) -> Vec<String> {
        let mut cautions = Vec::new();
        let inventory = &report.document.inventory;
        if let Some(noun) = input.sound.filter(|_| wav::playable(inventory).is_none()) {
            let damage = wav::sounds(inventory).find_map(|sound| sound.damage.as_deref());
            cautions.push(format!(
                "The {noun} may no longer play: {}. Sizes are kept right only for edits within \
                 one chunk of a WAV file.",
                damage.unwrap_or("its structure is gone"),
            ));
        }
        if input.is_edited && self.observed.as_ref().is_some_and(Response::is_cut) {
            cautions
                .push("The body was incomplete before the edit, so rules may be missing.".into());
        }
        let is_unread = self.observed.as_ref().is_some_and(|it| !it.is_success());
        if input.is_edited && is_unread && self.form.status.trim().is_empty() {
            cautions.push(
                "With this status, crawlers ignore the text. To test your edits, set Status to 200."
                    .into(),
            );
        }
        if self.is_pasted() && is_one_url(&input.body) {
            cautions.push(
                "This is a URL, not the text of a robots.txt, so the site has not been checked. \
                 Use the controls above the editor to check a live site."
                    .into(),
            );
        }
        let starts_as_response =
            input.body.starts_with(b"HTTP/") || capture::is_capture(&input.body);
        if self.observed.is_none() && starts_as_response {
            cautions.push(
                "This looks like a saved response. To read it as one, open it as a file whose \
                 name ends in `.http`."
                    .into(),
            );
        }
        cautions
    }

    fn is_pasted(&self) -> bool {
        self.form.name.is_none() && !self.form.is_fetched
    }

    fn response(&self, is_edited: bool) -> Result<Option<Response>, Problem> {
        let mut response = self.observed.clone();
        if let Some(response) = response.as_mut().filter(|_| is_edited) {
            response.override_body();
        }
        let unknown = || Response::described(200, Fields::default());
        let (status, media_type) = (self.form.status.trim(), self.form.media_type.trim());
        if !status.is_empty() {
            let status = status.parse().ok().filter(|status| (200..600).contains(status));
            let status =
                status.ok_or_else(|| Problem::bad("A status is a number from 200 to 599."))?;
            response.get_or_insert_with(unknown).override_status(status);
        }
        if !media_type.is_empty() {
            response.get_or_insert_with(unknown).override_content_type(media_type);
        }
        Ok(response)
    }
}

impl Input {
    /// Its report, with every secret masked.
    pub fn report(&self) -> Report<'_> {
        let report = Report::new(&self.body, self.response.as_ref(), self.limits);
        let mut report = report.masked(&self.masked);
        report.document.is_edited = self.is_edited;
        report
    }
}

fn is_one_url(body: &[u8]) -> bool {
    str::from_utf8(body.trim_ascii())
        .is_ok_and(|text| urls::is_http(text) && !text.contains(char::is_whitespace))
}

/// The source, the body and the response of a file.
fn open(
    form: &Form,
    file: &[u8],
    max_size: usize,
) -> Result<(String, Vec<u8>, Option<Response>), Problem> {
    let served = |source: &str, Message { response, body }| (source.into(), body, Some(response));
    if form.is_fetched {
        let capture = Capture::parse(file)?;
        return Ok(served(capture.url(), capture.to_message(max_size)?));
    }
    let name = form.name.as_deref().unwrap_or("pasted text");
    match Container::named(name.as_ref()) {
        Container::Raw => Ok((name.into(), file.to_vec(), None)),
        Container::Http => Ok(served(name, Message::from_saved(file, max_size)?)),
        _ => Err(Problem::bad(
            "This page takes one file, and an archive holds many. The command line reads archives.",
        )),
    }
}
