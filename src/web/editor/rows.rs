//! Cutting a body into the rows of the editor.

use std::borrow::Cow;

use super::charset::{Charset, Unit};
use super::{escapes, folds};
use crate::decode::Origin;
use crate::encoding::{self, Bom, ByteClasses, Wide};
use crate::http::Response;
use crate::payload::Inventory;
use crate::span::Span;

/// The most text that a browser edits with ease. The rest of a body is folded.
pub const MAX_TEXT: usize = 1 << 20;

/// The line ends of the text view. CRLF comes before its first half.
const ENDINGS: [&str; 3] = ["\r\n", "\r", "\n"];

pub struct Rows<'a> {
    /// There is at least one, and the last has no line end.
    pub list: Vec<Row<'a>>,
    /// The byte order mark before the first row.
    pub bom: &'a [u8],
    pub has_escapes: bool,
}

pub struct Row<'a> {
    pub text: Cow<'a, str>,
    /// Its bytes, without the line end.
    pub span: Span,
    /// A fold has none.
    pub charset: Option<Charset>,
    pub ending: Option<&'static str>,
}

impl Row<'_> {
    /// Its text is filled in once it is known whether the body needs escapes.
    fn new(span: Span, charset: Charset, ending: Option<&'static str>) -> Self {
        Self { text: Cow::default(), span, charset: Some(charset), ending }
    }

    fn fold(span: Span, label: String) -> Self {
        Self { text: label.into(), span, charset: None, ending: None }
    }

    pub const fn is_fold(&self) -> bool {
        self.charset.is_none()
    }
}

pub fn ending_name(ending: &str) -> &'static str {
    match ending {
        "\r\n" => "CRLF",
        "\r" => "CR",
        _ => "LF",
    }
}

impl<'a> Rows<'a> {
    pub fn of_bytes(body: &'a [u8]) -> Self {
        let mut list = lines(body, window(body), Charset::Utf8, &["\n"]);
        for row in &mut list {
            let unit = |&byte: &u8| match byte {
                ..0x80 => Unit::Char(byte.into()),
                _ => Unit::Byte(byte),
            };
            let units: Vec<Unit> = row.span.of(body).iter().map(unit).collect();
            row.text = escapes::write(&units, Charset::Utf8).into();
        }
        Self { list: fitted(list, body), bom: &[], has_escapes: true }
    }

    pub fn of_text(
        body: &'a [u8],
        classes: ByteClasses,
        inventory: &Inventory,
        response: Option<&Response>,
    ) -> Self {
        let payloads: Vec<Span> = inventory.payloads.iter().map(|payload| payload.span).collect();
        let (scan, window) = (encoding::scan(body, classes, &payloads), window(body));
        let folds = folds::find(body, window, inventory, &scan);
        let bom = Span::at(0, bom_len(body, scan.wide.first(), folds.first()));
        let mut taken: Vec<Span> = scan.wide.iter().map(|wide| wide.span).collect();
        taken.extend(folds.iter().chain([&bom]));
        taken.sort_unstable();

        let plain = window.without(taken).map(|span| (span, Charset::Utf8));
        let wide = scan.wide.iter().map(|wide| {
            (wide.span.clip(Span::new(bom.end, window.end)), Charset::Wide(wide.encoding))
        });
        let texts = plain.chain(wide).flat_map(|(span, it)| lines(body, span, it, &ENDINGS));
        let folds = folds.into_iter().filter(|span| span.start < window.end);
        let mut list: Vec<Row<'_>> =
            texts.chain(folds.map(|span| Row::fold(span, folds::label(span, inventory)))).collect();
        list.sort_by_key(|row| row.span);
        if list.is_empty() {
            let wide = scan.wide.first().map(|wide| Charset::Wide(wide.encoding));
            list.push(Row::new(Span::at(bom.end, 0), wide.unwrap_or(Charset::Utf8), None));
        }
        if classes.invalid_utf8 {
            adopt_code_page(&mut list, body, response);
        }
        let has_escapes = fill_in_texts(&mut list, body);
        Self { list: fitted(list, body), bom: bom.of(body), has_escapes }
    }
}

fn window(body: &[u8]) -> Span {
    Span::at(0, body.len().min(MAX_TEXT))
}

/// The length of the byte order mark, if the body starts with text that has one.
fn bom_len(body: &[u8], wide: Option<&Wide>, fold: Option<&Span>) -> usize {
    let starts_wide = wide.is_some_and(|wide| wide.span.start == 0 && wide.has_bom);
    let is_folded = |bom: &Bom| fold.is_some_and(|fold| fold.start < bom.bytes.len());
    let bom = Bom::opening(body).filter(|bom| starts_wide || *bom == Bom::UTF8 && !is_folded(bom));
    bom.map_or(0, |bom| bom.bytes.len())
}

/// The lines of a stretch of text.
fn lines<'a>(body: &[u8], span: Span, charset: Charset, endings: &[&'static str]) -> Vec<Row<'a>> {
    let encoded = |text: &str| {
        let mut bytes = Vec::new();
        // Every charset has the line ends.
        _ = charset.encode(text, &mut bytes);
        bytes
    };
    let endings: Vec<_> = endings.iter().map(|&ending| (ending, encoded(ending))).collect();
    let step = encoded("\n").len();
    let (mut rows, mut start, mut offset) = (Vec::new(), span.start, span.start);
    while offset < span.end {
        let rest = Span::new(offset, span.end).of(body);
        let starts_with = |bytes: &[u8]| rest.first() == bytes.first() && rest.starts_with(bytes);
        if let Some((ending, bytes)) = endings.iter().find(|(_, bytes)| starts_with(bytes)) {
            rows.push(Row::new(Span::new(start, offset), charset, Some(ending)));
            start = offset + bytes.len();
            offset = start;
        } else {
            offset += step;
        }
    }
    rows.extend((start < span.end).then(|| Row::new(Span::new(start, span.end), charset, None)));
    rows
}

/// Gives the body's code page to the rows that are written in it. Unless the guess is weak, those
/// in ASCII get it too, so that what is typed there is written like the rest.
fn adopt_code_page(rows: &mut [Row<'_>], body: &[u8], response: Option<&Response>) {
    let narrow = rows.iter().filter(|row| row.charset == Some(Charset::Utf8));
    let invalid = narrow.map(|row| row.span.of(body)).filter(|it| str::from_utf8(it).is_err());
    let Some(origin) = Origin::of(invalid, body, response) else { return };
    let Some(page) = origin.page() else { return };
    for row in rows.iter_mut().filter(|row| row.charset == Some(Charset::Utf8)) {
        let bytes = row.span.of(body);
        let is_in_page = if bytes.is_ascii() {
            !origin.is_weak_guess()
        } else {
            origin.explains(bytes) && page.encode(&page.decode(bytes)).is_some_and(|it| it == bytes)
        };
        if is_in_page {
            row.charset = Some(Charset::Legacy(page));
        }
    }
}

/// Gives each row its text, and returns whether any needs an escape.
fn fill_in_texts<'a>(rows: &mut [Row<'a>], body: &'a [u8]) -> bool {
    let mut has_escapes = false;
    for row in rows.iter_mut() {
        let Some(charset) = row.charset else { continue };
        match charset.decode(row.span.of(body)) {
            Some(text) if text.chars().all(escapes::is_typeable) => row.text = text,
            _ => has_escapes = true,
        }
    }
    for row in rows.iter_mut().filter(|_| has_escapes) {
        let Some(charset) = row.charset else { continue };
        row.text = escapes::write(&charset.units(row.span.of(body)), charset).into();
    }
    has_escapes
}

/// The rows that fit a text box, and a last one for what follows them.
fn fitted<'a>(mut rows: Vec<Row<'a>>, body: &[u8]) -> Vec<Row<'a>> {
    let mut size = 0;
    let overflow = rows.iter().position(|row| {
        size += row.text.len();
        size > MAX_TEXT
    });
    // The window may end in the middle of the last row.
    let is_cut = |row: &&Row<'_>| body.len() > MAX_TEXT && row.span.end < body.len();
    let first_folded = overflow.or_else(|| rows.last().filter(is_cut).map(|_| rows.len() - 1));
    if let Some(index) = first_folded {
        let rest = Span::new(rows[index].span.start, body.len());
        rows.truncate(index);
        rows.push(Row::fold(rest, folds::label_of_rest(rest)));
    } else if rows.last().is_none_or(|last| last.ending.is_some()) {
        let charset = rows.last().and_then(|last| last.charset).unwrap_or(Charset::Utf8);
        rows.push(Row::new(Span::at(body.len(), 0), charset, None));
    }
    rows
}
