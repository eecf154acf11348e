//! Files that are cut short, or whose sizes lie.

use robotscope::payload::Role;
use robotscope::span::Span;

use super::make::{self, every_format, tiny};
use super::{RULES, find, outline};

/// Each format's file without its last few bytes, or without its second half.
fn cut_files() -> impl Iterator<Item = (&'static str, Vec<u8>)> {
    every_format().flat_map(|(format, file)| {
        // A tar archive ends in padding, and a WebAssembly module may end after any section.
        let lens = match format {
            "tar" => [700, 2100],
            "gif" | "rtf" => [file.len() - 20, file.len() - 3],
            _ => [file.len() * 3 / 5, file.len() - 7],
        };
        lens.map(|len| (format, file[..len].to_vec()))
    })
}

#[test]
fn a_file_that_is_cut_short_is_not_complete() {
    for (format, file) in cut_files() {
        let found = outline(&find(&file).payloads);
        assert!(matches!(found[..], [(name, _, false)] if name == format), "{format}: {found:?}");
    }
}

#[test]
fn a_cut_does_not_swallow_the_rules_after_it() {
    let mut failures = Vec::new();
    for (format, file) in cut_files() {
        let found = find(&[&file, &b"\n"[..], &RULES.repeat(3)].concat());
        let second_rule = file.len() + 1 + RULES.len();
        // Text after a cut in a comment cannot be told from the rest of the comment.
        if found.holders(second_rule).any(|(_, chunk)| chunk.role != Role::Metadata)
            || found.payloads.len() != 1
        {
            failures.push((format, file.len(), outline(&found.payloads)));
        }
    }
    assert_eq!(failures, []);
}

#[test]
fn a_cut_does_not_hide_the_program_after_it() {
    let program = tiny("elf");
    let mut failures = Vec::new();
    for (format, file) in cut_files() {
        let body = [&file[..], &program].concat();
        let found = find(&body);
        if !found
            .all()
            .any(|payload| payload.format.name == "elf" && payload.span.start == file.len())
        {
            failures.push((format, file.len(), outline(&found.payloads)));
        }
    }
    assert_eq!(failures, []);
}

#[test]
fn a_streamed_wav_ends_where_the_rules_or_the_next_file_begin() {
    for size in [0, 36, 0x7fff_f000, u32::MAX] {
        let mut wav = make::wav(b"", &tiny("wav")[44..]);
        wav[4..8].copy_from_slice(&size.to_le_bytes());
        wav[40..44].copy_from_slice(&if size == 36 { 0 } else { size }.to_le_bytes());
        let streamed = ("wav", Span::at(0, wav.len()), false);
        for tail in [&b""[..], b"\n# Hello\n\nUser-agent: *\n", RULES] {
            assert_eq!(outline(&find(&[&wav, tail].concat()).payloads), [streamed], "{size}");
        }
        let png = ("png", Span::at(wav.len(), tiny("png").len()), true);
        assert_eq!(outline(&find(&[wav, tiny("png")].concat()).payloads), [streamed, png]);
    }
}

#[test]
fn a_wrong_riff_size_loses_no_chunk() {
    for size in [4_u32, 30, 1 << 20] {
        let mut wav = make::wav_with(RULES);
        wav[4..8].copy_from_slice(&size.to_le_bytes());
        let found = find(&[&wav, &b"\n"[..], RULES].concat());
        assert_eq!(outline(&found.payloads), [("wav", Span::at(0, wav.len()), false)], "{size}");
        assert_eq!(found.inside(50).unwrap(), "wav/JUNK");
    }
}

#[test]
fn rules_in_a_comment_that_is_cut_short_stay_inside() {
    let wav = make::wav_with(&RULES.repeat(4));
    assert_eq!(find(&wav[..120]).inside(100).unwrap(), "wav/JUNK");
}

#[test]
fn a_wrong_checksum_is_named() {
    let mut png = tiny("png");
    let last_pixel = png.len() - 17;
    png[last_pixel] ^= 1;
    let found = &find(&png).payloads[0];
    assert_eq!(found.span.len(), png.len());
    assert_eq!(found.damage.as_deref(), Some("its `IDAT` chunk fails its checksum"));
}

#[test]
fn a_cut_in_a_table_does_not_make_the_rules_after_it_a_part() {
    let zip = tiny("zip");
    let directory = zip.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    for cut in [&zip[..directory + 20], &zip[..directory + 31], &tiny("macho")[..200]] {
        let found = find(&[cut, b"\n", RULES].concat());
        assert!(
            matches!(outline(&found.payloads)[..], [(_, span, false)] if span.end <= cut.len())
        );
    }
}
