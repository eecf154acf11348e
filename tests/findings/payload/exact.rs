//! Sound files: their extent, their facts, and what is inside them.

use bstr::ByteSlice;
use robotscope::payload::find_in_text;
use robotscope::span::Span;

use super::make::{self, every_format, tiny};
use super::{RULES, assert_exact, find, outline};
use crate::common::in_package;

#[test]
fn every_format_is_found_to_the_byte() {
    for (format, file) in every_format() {
        assert_exact(format, format, &file);
    }
}

#[test]
fn any_two_files_are_told_apart() {
    for (first, a) in every_format() {
        for (second, b) in every_format() {
            let found = find(&[&a[..], b"\n", &b].concat());
            let expected = [
                (first, Span::at(0, a.len()), true),
                (second, Span::at(a.len() + 1, b.len()), true),
            ];
            assert_eq!(outline(&found.payloads), expected);
        }
    }
}

#[test]
fn the_facts_are_those_that_the_encoder_was_given() {
    for (format, facts) in [
        ("wav", "PCM, mono, 8,000 Hz, 0.050 s"),
        ("aiff", "mono, 8,000 Hz, 0.050 s"),
        ("flac", "mono, 8,000 Hz, 0.050 s"),
        ("ogg", "Opus, mono"),
        ("mp3", "mono, 8,000 Hz"),
        ("mp4", "1.0 s, 16×12 pixels"),
        ("avi", "16×12 pixels, 1.0 s"),
        ("png", "16×12 pixels"),
        ("jpeg", "16×12 pixels"),
        ("gif", "16×12 pixels, 2 frames"),
        ("webp", "16×12 pixels"),
        ("bmp", "16×12 pixels"),
        ("ico", "16×12 pixels"),
        ("zip", "2 members: `a.txt` and `b.txt`"),
        ("tar", "2 members: `a.txt` and `b.txt`"),
        ("cab", "2 members: `a.txt` and `b.txt`"),
        ("ole", "2 members: `a.txt` and `b.txt`"),
        ("w64", "PCM, mono, 8,000 Hz, 0.050 s"),
        ("matroska", "1.0 s, 16×12 pixels"),
        ("jp2", "16×12 pixels"),
        ("xz", "1.1 KiB when decompressed"),
        ("sqlite", "2 pages of 512 B"),
        ("elf", "64-bit executable for x86-64"),
        ("pe", "64-bit executable for x86-64"),
        ("macho", "64-bit executable for x86_64"),
        ("wasm", "1 function"),
    ] {
        let found = &find(&tiny(format)).payloads[0].facts;
        assert!(found.contains(facts), "{format}: {found}");
    }
}

#[test]
fn every_format_is_found_in_a_chunk_in_samples_and_in_gzip() {
    for (format, file) in every_format() {
        let in_samples = make::wav(b"", &[&[7; 10], &file[..], &[7; 10]].concat());
        for body in [make::wav_with(&file), in_samples, make::gzip(&file)] {
            let found = find(&body);
            let [child] = &found.payloads[0].children[..] else { panic!("{format}: {found:?}") };
            assert_eq!((child.format.name, child.complete), (format, true));
            assert_eq!(child.bytes(&body), file, "{format}");
        }
    }
}

#[test]
fn a_path_names_every_container_of_a_byte() {
    let comment = make::riff_chunk("ICMT", &make::gif_with(RULES, 255));
    let body = make::wav(&make::riff_chunk("LIST", &[b"INFO", &comment[..]].concat()), b"");
    let offset = memchr::memmem::find(&body, RULES).unwrap();
    let found = find(&[&body, RULES].concat());
    assert_eq!(found.inside(offset).unwrap(), "wav/LIST/INFO/ICMT/gif/comment extension");
    assert_eq!(found.inside(body.len()), None);
}

#[test]
fn a_universal_program_holds_one_for_each_machine() {
    let thin = tiny("macho");
    let len = u32::try_from(thin.len()).unwrap();
    let header = [0xcafe_babe, 1, 0x0100_0007, 3, 32, len, 5, 0].map(u32::to_be_bytes);
    let file = [header.as_flattened(), &thin].concat();
    assert_exact("universal", "macho", &file);
    assert_eq!(find(&file).payloads[0].children[0].bytes(&file), thin);
}

#[test]
fn an_update_that_starts_with_comments_belongs_to_its_pdf() {
    let update = "3 0 obj\n<</S/JavaScript/JS(1)>>\nendobj\ntrailer\n<</Prev 100>>\n%%EOF";
    for gap in ["\n% update\n", "\r\n%a\r\n\r\n  %b\r", &"\n".repeat(200), "\0", "\n\0\x0c%a\n\0"] {
        let file = [&tiny("pdf"), gap.as_bytes(), update.as_bytes()].concat();
        assert_exact(gap, "pdf", &file);
        assert!(find(&file).payloads[0].facts.ends_with("3 objects, with JavaScript"));
    }
    let alone = [("pdf", Span::at(0, tiny("pdf").len()), true)];
    assert_eq!(outline(&find(&[&tiny("pdf"), &b"\n% x\n"[..], RULES].concat()).payloads), alone);
}

#[test]
fn a_name_in_a_pdf_may_be_escaped() {
    let update = b"\n3 0 obj\n<</S/J#61va#53cript/JS(1)>>\nendobj\ntrailer\n<<>>\n%%EOF";
    assert!(
        find(&[&tiny("pdf"), &update[..]].concat()).payloads[0].facts.ends_with("with JavaScript")
    );
}

#[test]
fn a_container_for_video_or_sound_is_not_called_a_picture() {
    // A Matroska header, and a segment of open size with one Void element.
    let head = b"\x1a\x45\xdf\xa3\x8b\x42\x82\x88matroska\x18\x53\x80\x67\xff\xec\x9c";
    let body = [&head[..], b"\nUser-agent: *\nDisallow: /a\n"].concat();
    let report = robotscope::analyze(&body, None);
    let polyglot = report.findings.iter().find(|it| it.code.name == "polyglot").unwrap();
    assert!(polyglot.notes.iter().any(|note| note.starts_with("Re-encoding the file")));
}

#[test]
fn the_signature_of_a_zip_descriptor_is_optional() {
    // APPNOTE 4.3.9.3. Both files come from Python's `zipfile`, writing to a pipe.
    for name in ["zip.descriptors", "zip.descriptors64"] {
        let signed = std::fs::read(in_package("tests/data/payloads").join(name)).unwrap();
        let bare = signed.replace(b"PK\x07\x08", b"");
        assert_eq!(bare.len(), signed.len() - 2 * 4);
        for file in [signed, bare] {
            assert_exact(name, "zip", &file);
            assert_eq!(find(&file).payloads[0].children[0].bytes(&file), tiny("png"));
        }
    }
}

#[test]
fn a_compatible_brand_names_an_image() {
    for format in ["avif", "heic"] {
        let mut file = tiny(format);
        file[8..12].copy_from_slice(b"mif1");
        assert_exact(format, format, &file);
    }
}

#[test]
fn a_jpeg_2000_codestream_need_not_give_its_size() {
    let mut file = tiny("jp2");
    let name = file.find("jp2c").unwrap();
    file[name - 4..name].fill(0);
    assert_exact("open box", "jp2", &file);
    let tile_part = file.find(b"\xff\x90\0\x0a").unwrap();
    file[tile_part + 6..tile_part + 10].fill(0);
    assert_exact("open tile", "jp2", &file);
}

#[test]
fn documents_are_found_in_plain_text() {
    for format in ["pdf", "rtf"] {
        let found = find_in_text(&[RULES, &tiny(format)].concat(), 0);
        assert_eq!(found.payloads[0].format.name, format);
    }
}

#[test]
fn a_magic_number_alone_is_nothing() {
    let prose = "RIFF....WAVEfmt files, GIF89a!, BMW, MZ, ID3, OggS, fLaC, BZh91AY&SY and then \
        some more words, Swiftype ftypisom\n%PDF-1.4\nis how they begin, or {\\rtf1\\ansi so}\n";
    assert_eq!(outline(&find(&[prose.as_bytes(), RULES].concat()).payloads), []);
    for (format, file) in every_format() {
        let magic = &file[..if matches!(format, "wav" | "aiff" | "avi" | "webp") { 12 } else { 4 }];
        for tail in [RULES.repeat(20), make::noise(2000, 1)] {
            assert_eq!(outline(&find(&[magic, &tail].concat()).payloads), [], "{format}");
        }
    }
}

#[test]
fn noise_holds_nothing() {
    let found = find(&make::noise(2 << 20, 2));
    assert_eq!((outline(&found.payloads), found.truncated), (vec![], vec![]));
}
