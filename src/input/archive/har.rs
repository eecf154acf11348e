//! HAR files, the network logs that browsers export, an entry at a time.

use std::fmt;
use std::io::{BufReader, Read};

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::stream::Stream;
use super::{Archive, Date};
use crate::encoding::Bom;
use crate::http::{self, Fields, Head, Header, Loss, Message, Provenance, urls};

/// The response is decoded only if it is wanted, so that no fault in another spoils the file.
#[derive(Deserialize)]
struct Entry<'a> {
    request: Request,
    #[serde(borrow)]
    response: Option<&'a RawValue>,
    #[serde(default, rename = "startedDateTime")]
    started: serde_json::Value,
    #[serde(default, rename = "serverIPAddress")]
    address: serde_json::Value,
}

#[derive(Deserialize)]
struct Request {
    url: String,
    method: Option<String>,
}

#[derive(Deserialize)]
struct Response {
    status: i32,
    #[serde(default)]
    headers: Vec<Field>,
    #[serde(default)]
    content: Content,
    #[serde(rename = "redirectURL")]
    redirect_url: Option<String>,
    /// Chromium's reason why the transfer failed, such as `net::ERR_CONNECTION_RESET`.
    #[serde(rename = "_error")]
    error: Option<serde_json::Value>,
}

#[derive(Deserialize)]
struct Field {
    name: String,
    value: String,
}

impl From<Field> for Header {
    /// A browser's cookies open its user's sessions, and reports get passed on.
    fn from(Field { name, value }: Field) -> Self {
        if !name.eq_ignore_ascii_case("set-cookie") {
            return Self::new(name, value);
        }
        let cookie = value.split_once('=').map_or("", |(cookie, _)| cookie);
        Self::new(name, format!("{cookie}=(hidden)"))
    }
}

/// The body, with its content coding already undone.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Content {
    size: Option<i64>,
    mime_type: Option<String>,
    text: Option<String>,
    encoding: Option<String>,
}

/// Gives the archive every response in the file.
pub fn read(file: &mut dyn Read, archive: &mut Archive) -> Result<()> {
    // HAR 1.2 requires readers to skip a BOM. Windows PowerShell saves a copy as UTF-16.
    let text = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(Stream::new(file)?);
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(text));
    let entries = Walk { path: &["log", "entries"], archive };
    match entries.deserialize(&mut json).and_then(|()| json.end()) {
        Err(error) if !archive.is_stopped => bail!("not a valid HAR file: {error}"),
        _ => Ok(()),
    }
}

/// Follows a path of keys down to the entries, holding no more than one of them in memory.
struct Walk<'a, 'b> {
    path: &'static [&'static str],
    archive: &'a mut Archive<'b>,
}

impl<'de> DeserializeSeed<'de> for Walk<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        if self.path.is_empty() { json.deserialize_seq(self) } else { json.deserialize_map(self) }
    }
}

impl<'de> Visitor<'de> for Walk<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("`log` with a list of `entries`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Some((wanted, path)) = self.path.split_first() else { return Ok(()) };
        let mut found = false;
        while let Some(key) = map.next_key::<String>()? {
            if key == *wanted {
                found = true;
                map.next_value_seed(Walk { path, archive: self.archive })?;
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        found.then_some(()).ok_or_else(|| de::Error::missing_field(wanted))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut index = 0;
        while let Some(entry) = entries.next_element::<Box<RawValue>>()? {
            add(self.archive, index, &entry);
            if self.archive.is_stopped {
                break;
            }
            index += 1;
        }
        Ok(())
    }
}

fn add(archive: &mut Archive, index: u64, entry: &RawValue) {
    let Ok(Entry { request, response, started, address }) = Entry::deserialize(entry) else {
        return archive.fail(index, "", &anyhow::anyhow!("the entry has no URL"));
    };
    let Request { url, method } = request;
    // The answer to these has no body, and would pass for an empty file.
    let date = started.as_str().map_or(Date::Missing, Date::parse);
    if matches!(method.as_deref(), Some("HEAD" | "OPTIONS")) || !archive.wants(&url, &date) {
        archive.skipped.responses += 1;
        return;
    }
    let mut message = message(archive, &url, &date, response.unwrap_or(RawValue::NULL));
    if let Ok(Message { response, .. }) = &mut message {
        response.address = address.as_str().and_then(urls::address_of);
    }
    archive.add(archive.place(index), &url, &date, message);
}

fn message(archive: &mut Archive, url: &str, date: &Date, response: &RawValue) -> Result<Message> {
    let Response { status, headers, content, redirect_url, error } =
        Response::deserialize(response).context("the entry is damaged")?;
    let status = u16::try_from(status).ok().filter(|status| (100..1000).contains(status));
    let status = status.context("the browser got no response")?;
    let sent = headers.into_iter().filter(|field| !field.name.starts_with(':'));
    let mut headers: Vec<_> = sent.map(Header::from).collect();
    if headers.is_empty() {
        let media = content.mime_type.as_deref();
        headers.extend(media.map(|media| Header::new("Content-Type", media)));
        let target = redirect_url.filter(|target| !target.is_empty());
        headers.extend(target.map(|target| Header::new("Location", target)));
    }
    let is_cached = status == 304 && content.text.as_ref().is_some_and(|text| !text.is_empty());
    if is_cached {
        describe_cached_copy(&mut headers, &content);
    }
    let status = if is_cached { 200 } else { status };
    let fields = Fields { headers, malformed: Vec::new() };
    let is_plain = fields.get("content-encoding").is_none();
    let length = fields.content_length().filter(|_| is_plain);
    let mut response = archive.response(url, date, Head { status, fields });
    if is_cached && response.header("content-type").is_none() {
        // The copy's type is unknown rather than missing.
        response.provenance = Provenance::Described;
    }
    let (body, loss) = content.into_body(length)?;
    ensure!(body.len() <= archive.max_size, http::Error::TooLarge(archive.max_size));
    if response.is_success() {
        ensure!(loss.is_none() || !body.is_empty(), "the HAR file was saved without this body");
        let error = error.as_ref().and_then(|error| error.as_str()).filter(|it| !it.is_empty());
        let interruption = error.map(|error| format!("the browser stopped with {error}"));
        response.loss = interruption.map(Loss::Interrupted).or(loss);
    }
    Ok(Message { response, body })
}

/// A 304 confirms the browser's copy of a 200, and need not repeat its fields (RFC 9110 §15.4.5).
fn describe_cached_copy(headers: &mut Vec<Header>, content: &Content) {
    headers.retain(|header| !header.is("content-length"));
    if !headers.iter().any(|header| header.is("content-type")) {
        // Chromium writes `x-unknown` for no type.
        let media = content.mime_type.as_deref().filter(|media| media.contains('/'));
        headers.extend(media.map(|media| Header::new("Content-Type", media)));
    }
}

impl Content {
    /// The body, and how it may differ from the bytes that were sent. `length` is its size by the
    /// headers, since a body that was not kept may be given a size of 0.
    fn into_body(self, length: Option<usize>) -> Result<(Vec<u8>, Option<Loss>)> {
        let size = self.size.and_then(|size| usize::try_from(size).ok()).max(length);
        let shortfall = |received| {
            size.filter(|&size| size > received).map(|promised| Loss::Short { received, promised })
        };
        let Some(text) = self.text.filter(|text| !text.is_empty()) else {
            return Ok((Vec::new(), (size != Some(0)).then_some(Loss::Transcoded)));
        };
        if self.encoding.as_deref() == Some("base64") {
            let digits: String = text.split_ascii_whitespace().collect();
            let body = BASE64_STANDARD.decode(digits).context("the body is not valid base64")?;
            let loss = shortfall(body.len());
            return Ok((body, loss));
        }
        // A browser drops the BOM when it decodes text.
        let lacks_bom = size == Some(text.len() + Bom::UTF8.bytes.len());
        let transcoded = (lacks_bom || !text.is_ascii()).then_some(Loss::Transcoded);
        let loss = shortfall(text.len()).filter(|_| !lacks_bom).or(transcoded);
        Ok((text.into_bytes(), loss))
    }
}
