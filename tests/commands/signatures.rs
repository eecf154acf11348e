//! `scan --signatures`.

use crate::common::{in_package, items, robotscope, robotscope_in, text};

const OWN: &str = "samples/signatures/own.txt";

#[test]
fn they_apply_to_many_inputs_and_to_archives() {
    let folder = tempfile::tempdir().unwrap();
    let message = "HTTP/1.1 200 OK\r\n\r\nUser-agent: old-agency.example\n";
    let record = format!(
        "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: https://example.com/robots.txt\r\n\
        Content-Length: {}\r\n\r\n{message}\r\n\r\n",
        message.len()
    );
    let wide = "\u{feff}User-agent: *\n# by old-agency.example\n".encode_utf16();
    std::fs::write(folder.path().join("a.warc"), record).unwrap();
    std::fs::write(folder.path().join("b.txt"), "User-agent: *\nAllow: /old-agency.example")
        .unwrap();
    std::fs::write(folder.path().join("c.txt"), "User-agent: *\nAllow: /new-agency").unwrap();
    std::fs::write(
        folder.path().join("d.txt"),
        wide.flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    )
    .unwrap();
    let own = format!("--signatures={}", in_package(OWN).display());
    let args = ["scan", ".", &own, "--only=signature", "--format=json", "--fail-on=error"];
    let run = robotscope_in(folder.path(), args, b"");
    let reports = run.json();
    assert_eq!((run.code, reports.len()), (1, 3), "{run:?}");
    for report in &reports {
        assert!(text(&items(report, "findings")[0], "message").contains("no longer control"));
    }
}

#[test]
fn a_bad_file_is_an_error_that_names_its_line() {
    let folder = tempfile::tempdir().unwrap();
    for (content, cause) in [
        ("\u{feff}[a]\r\n\r\npattern = [a\r\n", "own.txt: line 3: bad pattern: unclosed character"),
        ("# nothing\n", "own.txt: it has no signature"),
    ] {
        std::fs::write(folder.path().join("own.txt"), content).unwrap();
        let run = robotscope_in(folder.path(), ["scan", "-", "--signatures", "own.txt"], b"");
        assert!(run.code == 2 && run.stderr.contains(cause), "{run:?}");
    }
    assert_eq!(robotscope(["scan", "samples/signature.txt", "--signatures", "missing"]).code, 2);
}

#[test]
fn a_match_that_is_declared_secret_is_masked() {
    let folder = tempfile::tempdir().unwrap();
    let table = "[door]\ncode = secret\npattern = door code (?P<value>\\d+)";
    std::fs::write(folder.path().join("own.txt"), table).unwrap();
    let run =
        robotscope_in(folder.path(), ["scan", "-", "--signatures=own.txt"], b"# door code 90417");
    assert!(run.stdout.contains("door code xxxxx") && !run.stdout.contains("90417"), "{run:?}");
}
