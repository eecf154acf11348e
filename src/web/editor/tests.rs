use std::fs;

use super::rows::MAX_TEXT;
use super::*;
use crate::limits::DEFAULT_MAX_SIZE;
use crate::span::Span;

const RULES: &str = "User-agent: *\r\nDisallow: /é\r\n";

fn open(body: &[u8], view: View) -> Editor<'_> {
    Editor::new(body, None, view, DEFAULT_MAX_SIZE)
}

/// The body after `old` is replaced with `new` in its text.
#[track_caller]
fn edit(body: &[u8], old: &str, new: &str) -> Result<Vec<u8>, Error> {
    let editor = open(body, View::Text);
    let text = editor.text();
    assert!(text.contains(old), "{text:?}");
    editor.read(&text.replacen(old, new, 1)).map(|(body, _)| body)
}

#[track_caller]
fn assert_comes_back(body: &[u8]) {
    for view in [View::Text, View::Bytes] {
        let editor = open(body, view);
        let text = editor.text();
        assert!(text.chars().all(|c| c == '\n' || escapes::is_typeable(c)), "{text:?}");
        assert!(editor.read(&text).unwrap().0 == body, "{view:?} {text:?}");
        // What is typed into a row must not change the rest of it.
        for row in &editor.rows.list {
            let Some(charset) = row.charset else { continue };
            let mut bytes = Vec::new();
            escapes::read(&row.text, editor.rows.has_escapes, charset, &mut bytes).unwrap();
            assert_eq!(bytes, row.span.of(body), "{:?}", row.text);
        }
    }
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn riff(id: &[u8], data: &[u8]) -> Vec<u8> {
    let size = u32::try_from(data.len()).unwrap().to_le_bytes();
    [id, &size, data, &[0][..data.len() % 2]].concat()
}

/// A WAV file with a chunk of padding and a comment, as the RIFF specification lays them out.
fn wav(junk: &str, comment: &str) -> Vec<u8> {
    let format = riff(b"fmt ", b"\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0");
    let list = riff(b"LIST", &[b"INFO", &riff(b"ICMT", comment.as_bytes())[..]].concat());
    let samples = riff(b"data", &[1, 2, b'\n', 4].repeat(100));
    let chunks = [b"WAVE".into(), format, riff(b"JUNK", junk.as_bytes()), list, samples];
    riff(b"RIFF", &chunks.concat())
}

#[test]
fn every_sample_comes_back() {
    for folder in ["samples", "tests/data/payloads"] {
        let entries = fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let bodies: Vec<_> = entries.filter_map(|it| fs::read(it.unwrap().path()).ok()).collect();
        assert!(bodies.len() > 10);
        for body in bodies {
            assert_comes_back(&body);
        }
    }
}

#[test]
fn any_bytes_come_back() {
    let (wide, sound) = (utf16("Allow: /\r\n"), wav("\nUser-agent: *\n", ""));
    let pieces: [&[u8]; 16] = [
        b"\\",
        b"x41",
        b"u{41}",
        b"\r",
        b"\n",
        b"\r\n",
        b"\0",
        b"\xef\xbb\xbf",
        b"\xc3",
        b"\xa9",
        b"\xff\xfe",
        b"\0\xd8",
        b"\x01\x02\x90\x03\x04\x05\x81\x06",
        b"Allow: /",
        &wide,
        &sound,
    ];
    let mut rng = fastrand::Rng::with_seed(9309);
    for _ in 0..2000 {
        let body: Vec<_> = (0..rng.usize(..8)).map(|_| rng.choice(pieces).unwrap()).collect();
        assert_comes_back(&body.concat());
    }
}

#[test]
fn a_bom_and_the_line_ends_are_kept_out_of_sight() {
    let body = format!("\u{feff}{RULES}");
    let editor = open(body.as_bytes(), View::Text);
    assert_eq!(editor.text(), "User-agent: *\nDisallow: /é\n");
    assert_eq!(editor.description(), "UTF-8 with a BOM · CRLF");
    let edited = edit(body.as_bytes(), "é", "é/\nAllow: /").unwrap();
    assert_eq!(edited, "\u{feff}User-agent: *\r\nDisallow: /é/\r\nAllow: /\r\n".as_bytes());
    let bytes = open(body.as_bytes(), View::Bytes).text();
    assert_eq!(bytes, "\\xef\\xbb\\xbfUser-agent: *\\x0d\nDisallow: /\\xc3\\xa9\\x0d\n");
}

#[test]
fn each_line_keeps_its_own_line_end() {
    let editor = open(b"a\r\nb\nc\rd\r\n\ne", View::Text);
    let (body, _) = editor.read("new\na!\nb\nc!\nc2\nd\n\ne\nf").unwrap();
    assert_eq!(body, b"new\r\na!\r\nb\nc!\rc2\rd\r\n\ne\r\nf");
    assert_eq!(editor.read("a").unwrap().0, b"a");
}

#[test]
fn wide_text_is_edited_as_text_also_where_it_was_appended() {
    let whole = |rules: &str| utf16(&format!("\u{feff}{rules}"));
    let appended = |rules: &str| [b"# plain\n", &utf16(rules)[..]].concat();
    let expected = RULES.replace('é', "🤖\r\n#");
    assert_eq!(edit(&whole(RULES), "é", "🤖\n#"), Ok(whole(&expected)));
    assert_eq!(edit(&appended(RULES), "é", "🤖\n#"), Ok(appended(&expected)));
}

#[test]
fn legacy_text_stays_in_its_code_page() {
    let text = "# Правила для поисковых роботов сайта\nDisallow: /архив\n";
    let encode = |text: &str| encoding_rs::WINDOWS_1251.encode(text).0.into_owned();
    let body = encode(text);
    assert_eq!(open(&body, View::Text).text(), text);
    assert_eq!(edit(&body, "архив", "черновик"), Ok(encode(&text.replace("архив", "черновик"))));
    let error = edit(&body, "архив", "日").unwrap_err().to_string();
    assert!(error.starts_with("`日` cannot be written in windows-1251"), "{error}");
}

#[test]
fn a_backslash_is_an_escape_only_in_a_body_that_needs_them() {
    assert_eq!(edit(br"a\x41", "a", r"\x42"), Ok(br"\x42\x41".into()));
    let body = "a\\x41\u{200b}".as_bytes();
    assert_eq!(open(body, View::Text).text(), r"a\x5cx41\u{200b}");
    assert_eq!(edit(body, "a", r"\x42\x+1\u{}"), Ok("B\\x+1\\u{}\\x41\u{200b}".into()));
}

#[test]
fn an_edit_in_a_chunk_keeps_the_sizes_of_a_wav_file_right() {
    let (junk, comment) = ("\nUser-agent: *\nDisallow: /a\n", "Recorded at home");
    let body = wav(junk, comment);
    for new in ["/", "/ab", "/abc\nAllow: /b"] {
        assert_eq!(edit(&body, "/a", new), Ok(wav(&junk.replace("/a", new), comment)));
    }
    assert_eq!(edit(&body, "home", "the sea"), Ok(wav(junk, "Recorded at the sea")));
}

#[test]
fn a_fold_can_be_deleted_but_not_changed() {
    let body = [RULES.as_bytes(), &wav("", "")].concat();
    let text = open(&body, View::Text).text();
    let fold = text.lines().last().unwrap();
    assert_eq!(fold, "⟦472 B of the WAV file at 0x1e⟧");
    assert_eq!(edit(&body, fold, ""), Ok(RULES.into()));
    assert_eq!(edit(&body, "WAV", "MP3"), Err(Error::ChangedFold));
}

#[test]
fn the_start_of_a_long_body_can_be_edited() {
    let body = RULES.repeat(MAX_TEXT / 20);
    assert!(open(body.as_bytes(), View::Text).text().len() < MAX_TEXT + 100);
    assert!(edit(body.as_bytes(), "*", "a").unwrap() == body.replacen('*', "a", 1).as_bytes());
    assert_comes_back(&vec![b'a'; MAX_TEXT + 1]);
}

#[test]
fn bytes_are_found_in_the_text() {
    let range = |body: &[u8], wanted: &[u8]| {
        let editor = open(body, View::Text);
        let (_, layout) = editor.read(&editor.text()).unwrap();
        let start = memchr::memmem::find(body, wanted).unwrap();
        let Range { from, to } = layout.range(Span::at(start, wanted.len()));
        (from, to, layout.line(body, start))
    };
    assert_eq!(range("\u{feff}a\r\n🤖\u{200b}b\r\n".as_bytes(), b"b\r\n"), ([1, 10], [1, 11], 2));
    assert_eq!(range(&utf16(RULES), &utf16("/é")), ([1, 10], [1, 12], 2));
    let body = [&wav("", "")[..], b"\nAllow: /"].concat();
    assert_eq!(range(&body, b"Allow"), ([2, 0], [2, 5], 102));
}
