//! Sound files: their extent, their facts, and what is inside them.

use robotscope::payload::find_in_text;
use robotscope::span::Span;

use super::make::{self, every_format, tiny};
use super::{RULES, assert_exact, find, outline};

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
