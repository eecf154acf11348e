//! WARC files (ISO 28500), a record at a time.

use std::io::{self, BufRead, Read};
use std::net::IpAddr;
use std::ops::ControlFlow;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::stream::Stream;
use super::{Archive, Date};
use crate::http::{self, Fields, Head, Loss, MAX_HEAD_SIZE, Message, number, urls};
use crate::input::{Container, Place};

const VERSION: &[u8] = b"WARC/";

/// The fields of a record that matter here.
#[derive(Default)]
struct Record {
    kind: RecordType,
    url: String,
    length: Option<u64>,
    loss: Option<Loss>,
    digest: String,
    date: Date,
    address: Option<IpAddr>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum RecordType {
    Response,
    Revisit,
    Resource,
    #[default]
    Other,
}

struct Reader<'a> {
    stream: Stream<'a>,
    /// The current line or block. Most records are skipped, and those allocate nothing.
    scratch: Vec<u8>,
    record: Record,
    /// Where the current record starts.
    offset: u64,
    /// Whether it has a compressed member to itself.
    starts_member: bool,
    /// Whether damage was reported, and no record has been found since.
    lost: bool,
}

/// Gives the archive every response in the file, and every place where it is damaged.
pub fn read(file: &mut dyn Read, archive: &mut Archive) -> Result<()> {
    let mut reader = Reader {
        stream: Stream::new(file)?,
        scratch: Vec::new(),
        record: Record::default(),
        offset: 0,
        starts_member: false,
        lost: false,
    };
    while !archive.is_stopped {
        match reader.step(archive) {
            Ok(ControlFlow::Continue(())) => {}
            Ok(ControlFlow::Break(())) => break,
            Err(_) if reader.offset == 0 && reader.scratch.starts_with(Container::ARC_MAGIC) => {
                bail!(Container::ARC_REFUSAL);
            }
            Err(_) if std::mem::replace(&mut reader.lost, true) => {}
            Err(error) => archive.fail(reader.offset, &reader.record.url, &error),
        }
    }
    Ok(())
}

impl Reader<'_> {
    /// Reads one record, unless the file has ended.
    fn step(&mut self, archive: &mut Archive) -> Result<ControlFlow<()>> {
        if !self.find_record()? {
            return Ok(ControlFlow::Break(()));
        }
        self.lost = false;
        self.read_fields()?;
        let length = self.record.length.context("the record has no Content-Length")?;
        let is_revisit = self.record.kind == RecordType::Revisit && archive.takes_revisits;
        let is_response = self.record.kind == RecordType::Response || is_revisit;
        let wanted = is_response && archive.wants(&self.record.url, &self.record.date);
        let fits = length <= archive.max_size.saturating_add(MAX_HEAD_SIZE) as u64;
        self.read_block(length, wanted && fits)?;
        if !wanted {
            match self.record.kind {
                _ if is_response => archive.skipped.responses += 1,
                RecordType::Revisit => archive.skipped.revisits += 1,
                RecordType::Resource if archive.wants(&self.record.url, &self.record.date) => {
                    // A history needs every capture, so one that is missing is a failure.
                    if archive.takes_revisits {
                        let error =
                            anyhow!("it is a `resource` record, which has no HTTP response");
                        archive.fail(self.offset, &self.record.url, &error);
                    } else {
                        archive.skipped.resources += 1;
                    }
                }
                _ => {}
            }
            return Ok(ControlFlow::Continue(()));
        }
        let too_large = http::Error::TooLarge(archive.max_size);
        let message = if fits { self.message(archive) } else { Err(too_large) };
        let has_digest = archive.takes_revisits && !self.record.digest.is_empty();
        let digest = has_digest.then(|| self.record.digest.clone());
        let place = Place { digest, is_revisit, ..archive.place(self.offset) };
        archive.add(place, &self.record.url, &self.record.date, message.map_err(Into::into));
        Ok(ControlFlow::Continue(()))
    }

    /// Moves past the next version line; false at the end of the file.
    fn find_record(&mut self) -> Result<bool> {
        self.record.url.clear();
        loop {
            let filled = self.stream.fill_buf().map(<[u8]>::is_empty);
            (self.offset, self.starts_member) =
                (self.stream.offset(), self.stream.at_member_start());
            if filled? {
                return Ok(false);
            }
            self.read_line()?;
            if self.scratch.starts_with(VERSION) {
                return Ok(true);
            }
            let is_blank = self.scratch.trim_ascii().is_empty();
            let follows_block = self.record.length.is_some() && !self.starts_member;
            let cause = if follows_block { "; the last Content-Length may be wrong" } else { "" };
            ensure!(is_blank || self.lost, "no WARC record starts here{cause}");
        }
    }

    /// Reads up to a line end, or to the end of what one member gave.
    fn read_line(&mut self) -> io::Result<()> {
        self.scratch.clear();
        loop {
            let bytes = self.stream.fill_buf()?;
            let end = memchr::memchr(b'\n', bytes);
            let piece = end.and_then(|end| bytes.get(..=end)).unwrap_or(bytes);
            self.scratch.extend_from_slice(piece);
            let length = piece.len();
            self.stream.consume(length);
            if end.is_some() || length == 0 || self.scratch.len() > MAX_HEAD_SIZE {
                return Ok(());
            }
            if self.at_next_record()? {
                return Ok(());
            }
        }
    }

    /// Whether a compressed member starts here with a record. No record runs on into such a member.
    fn at_next_record(&mut self) -> io::Result<bool> {
        Ok(self.stream.fill_buf()?.starts_with(VERSION) && self.stream.at_member_start())
    }

    fn read_fields(&mut self) -> Result<()> {
        let Record { url, mut digest, .. } = std::mem::take(&mut self.record);
        digest.clear();
        self.record = Record { url, digest, ..Record::default() };
        loop {
            self.read_line()?;
            ensure!(!self.scratch.is_empty(), "the file ends in the middle of the record");
            let line = self.scratch.trim_ascii();
            if line.is_empty() {
                return Ok(());
            }
            self.record.read_field(line);
        }
    }

    fn read_block(&mut self, mut left: u64, keep: bool) -> Result<()> {
        self.scratch.clear();
        while left > 0 {
            if self.starts_member && self.at_next_record()? {
                bail!("the record is shorter than its Content-Length");
            }
            let bytes = self.stream.fill_buf()?;
            ensure!(!bytes.is_empty(), "the file ends in the middle of the record");
            let piece = usize::try_from(left).ok().and_then(|left| bytes.get(..left));
            let piece = piece.unwrap_or(bytes);
            if keep {
                self.scratch.extend_from_slice(piece);
            }
            let length = piece.len();
            self.stream.consume(length);
            left -= length as u64;
        }
        Ok(())
    }

    fn message(&mut self, archive: &mut Archive) -> Result<Message, http::Error> {
        // A revisit may leave out the head too, and then says no more than "not modified".
        let is_bare = self.record.kind == RecordType::Revisit && self.scratch.is_empty();
        let bare = is_bare.then(|| (Head { status: 304, fields: Fields::default() }, &[][..]));
        let (head, body) = Head::parse_final(&self.scratch).or(bare).ok_or(http::Error::NoHead)?;
        let mut response = archive.response(&self.record.url, &self.record.date, head);
        response.loss = self.record.loss.take();
        response.address = self.record.address;
        if body.is_empty() && response.loss.is_none() {
            response.loss = response.loss_if_empty();
        }
        Message::from_framed(response, body, archive.max_size)
    }
}

impl Record {
    fn read_field(&mut self, line: &[u8]) {
        let value = |name: &str| {
            let (start, value) = line.split_at_checked(name.len())?;
            (start.ends_with(b":") && start.eq_ignore_ascii_case(name.as_bytes()))
                .then(|| value.trim_ascii())
        };
        if let Some(kind) = value("WARC-Type:") {
            self.kind = match kind {
                _ if kind.eq_ignore_ascii_case(b"response") => RecordType::Response,
                _ if kind.eq_ignore_ascii_case(b"revisit") => RecordType::Revisit,
                _ if kind.eq_ignore_ascii_case(b"resource") => RecordType::Resource,
                _ => RecordType::Other,
            };
        } else if let Some(length) = value("Content-Length:") {
            self.length = number(length);
        } else if let Some(url) = value("WARC-Target-URI:") {
            // The grammar of WARC 1.0 has these brackets by mistake, and wget writes them.
            let bare = url.strip_prefix(b"<").and_then(|url| url.strip_suffix(b">"));
            self.url.clear();
            self.url.push_str(&String::from_utf8_lossy(bare.unwrap_or(url)));
        } else if let Some(digest) = value("WARC-Payload-Digest:") {
            self.digest.push_str(&String::from_utf8_lossy(digest));
        } else if let Some(date) = value("WARC-Date:") {
            self.date = Date::parse(&String::from_utf8_lossy(date));
        } else if let Some(address) = value("WARC-IP-Address:") {
            self.address = urls::address_of(&String::from_utf8_lossy(address));
        } else if let Some(reason) = value("WARC-Truncated:") {
            self.loss = Some(Loss::Truncated(String::from_utf8_lossy(reason).into_owned()));
        } else if value("WARC-Segment-Number:").is_some() {
            self.loss = Some(Loss::Segmented);
        }
    }
}
