//! What real encoders write, and what real sites serve.

use std::fs;
use std::process::Command;

use robotscope::span::Span;
use serde_json::Value;

use super::findings::findings;
use super::make::tiny;
use super::{assert_exact, find, outline};
use crate::common::{corpus, files_in, in_package, in_shared, items, text};

fn run(command: &mut Command) {
    let output = command.output().expect("the encoder is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn span_of(truth: &Value) -> Span {
    let field = |name: &str| serde_json::from_value(truth[name].clone()).expect("a number");
    Span::at(field("offset"), field("length"))
}

#[test]
#[ignore = "needs the encoders that encode.sh names"]
fn variants_from_real_encoders_are_exact_and_hold_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let script = in_package("tests/data/payloads/encode.sh");
    run(Command::new("bash").arg(script).arg("variants").current_dir(&folder));
    assert!(files_in(folder.path()).len() > 90);
    for (name, file) in files_in(folder.path()) {
        assert_exact(&name, name.split('.').next().unwrap(), &file);
        let pictures = usize::from(name.starts_with("zip.descriptors"));
        assert_eq!(find(&file).payloads[0].children.len(), pictures, "{name}");
    }
}

#[test]
#[ignore = "needs gcab"]
fn a_program_that_spans_the_blocks_of_a_cabinet_comes_out_whole() {
    let folder = tempfile::tempdir().unwrap();
    // The second copy of the program is compressed by reference to the block before its own.
    let content = [tiny("pe"), vec![b'x'; 30_000], tiny("pe")].concat();
    fs::write(folder.path().join("a"), content).unwrap();
    for flags in ["-c", "-cz"] {
        run(Command::new("gcab").args([flags, "a.cab", "a"]).current_dir(&folder));
        let file = fs::read(folder.path().join("a.cab")).unwrap();
        let found = find(&file);
        let children: Vec<_> =
            found.payloads[0].children.iter().map(|it| it.bytes(&file)).collect();
        assert!(children == [tiny("pe"), tiny("pe")], "{flags}");
    }
}

#[test]
#[ignore = "needs ../shared, gcc, and Python with pillow, soundfile and mutagen"]
fn generated_polyglots_match_their_ground_truth() {
    for seed in 1..=5 {
        let folder = tempfile::tempdir().unwrap();
        let script = in_shared("tools/make_polyglots.py");
        run(Command::new("python3").arg(script).arg(folder.path()).arg(seed.to_string()));
        let truth: Value =
            serde_json::from_slice(&fs::read(folder.path().join("truth.json")).unwrap()).unwrap();
        let files = truth["files"].as_object().unwrap();
        assert_eq!(files.len(), 102);
        for (name, truth) in files {
            let body = fs::read(folder.path().join(name)).unwrap();
            assert_matches(&format!("{name}, seed {seed}"), &body, truth);
        }
    }
}

fn assert_matches(name: &str, body: &[u8], truth: &Value) {
    let payloads = items(truth, "payloads").iter();
    let expected: Vec<_> = payloads.map(|it| (text(it, "format"), span_of(it), true)).collect();
    let found = find(body);
    assert_eq!(outline(&found.payloads), expected, "{name}");
    for rules in items(truth, "rules") {
        let inside = rules["chunk"].as_str().map(|chunk| format!("{}/{chunk}", expected[0].0));
        let span = span_of(rules);
        assert_eq!(
            [found.inside(span.start), found.inside(span.end - 1)],
            [inside.clone(), inside],
            "{name}"
        );
    }

    let mut codes: Vec<_> = findings(body).iter().map(|finding| finding.code.name).collect();
    codes.sort_unstable();
    let expected_codes: &[&str] = match (text(truth, "placement"), expected.first()) {
        ("decoy", _) if name.contains("random") => &["unknown-binary"],
        ("decoy", _) => &[],
        ("inside", _) if truth["glued"] == true => &["embedded-payload", "glued-directive"],
        ("inside", _) => &["embedded-payload", "polyglot"],
        (_, Some(("elf" | "pe", ..))) => &["embedded-executable"],
        _ => &["embedded-payload"],
    };
    assert_eq!(codes, expected_codes, "{name}");
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_ogg_page_boundary_breaks_a_rule() {
    let folder = tempfile::tempdir().unwrap();
    // No byte of these lines is safe from the end of a page, which holds 65,025 bytes.
    let comment = format!("comment=\nUser-agent: *\n{}", "Disallow: /private/\n".repeat(4000));
    let options = "-v error -f lavfi -i sine=d=0.1 -c:a libvorbis -bitexact -metadata".split(' ');
    run(Command::new("ffmpeg").args(options).args([&comment, "a.ogg"]).current_dir(&folder));
    let found = findings(&fs::read(folder.path().join("a.ogg")).unwrap());
    let glued: Vec<_> =
        found.iter().filter(|it| it.code.name == "glued-directive").map(|it| &it.message).collect();
    assert_eq!(glued, ["a page boundary of the Ogg file breaks `Disallow: /private/`"]);
}

#[test]
#[ignore = "needs ROBOTSCOPE_CORPUS, the unpacked top-sites"]
fn top_sites_hold_one_icon_and_nothing_else() {
    let mut found = Vec::new();
    for (name, body) in corpus() {
        let inventory = robotscope::analyze(&body, None).document.inventory;
        assert_eq!(inventory.truncated, [], "{name}");
        found.extend(inventory.payloads.iter().map(|payload| format!("{name}: {payload}")));
    }
    assert_eq!(found, ["www.pch.com: a Windows icon"]);
}
