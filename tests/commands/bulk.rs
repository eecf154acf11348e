//! `scan` over many inputs.

use std::fs;
use std::path::Path;

use crate::common::{Run, items, robotscope, robotscope_with_stdin, text};
use tempfile::TempDir;

const CLEAN: &[u8] = b"User-agent: *\nDisallow: /vault\n";
const LATIN1: &[u8] = b"User-agent: *\nDisallow: /caf\xe9\n";

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().expect("a folder");
    for (name, bytes) in files {
        let path = folder.path().join(name);
        let parent = path.parent().expect("a parent");
        fs::create_dir_all(parent).and_then(|()| fs::write(&path, bytes)).expect("a file");
    }
    folder
}

fn scan(path: &Path, flags: &[&str]) -> Run {
    robotscope([&["scan", path.to_str().expect("UTF-8")], flags].concat())
}

/// The last part of each report's source.
fn names(run: &Run) -> Vec<String> {
    let name = |source: &str| source.rsplit(['/', '\\']).next().map(str::to_owned);
    run.json().iter().filter_map(|report| name(text(report, "source"))).collect()
}

fn warc(hosts: std::ops::Range<usize>) -> Vec<u8> {
    let record = |host| {
        let block = format!("HTTP/1.1 404 Not Found\r\n\r\n{host}");
        format!(
            "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://h{host}.test/robots.txt\r\n\
             Content-Length: {}\r\n\r\n{block}\r\n\r\n",
            block.len()
        )
    };
    hosts.flat_map(|host| record(host).into_bytes()).collect()
}

#[test]
fn a_directory_is_walked_in_order() {
    let folder = folder(&[("b.txt", CLEAN), ("a/robots.txt", LATIN1), ("c.bin", CLEAN)]);
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path().join("a"), folder.path().join("link")).unwrap();
    let found = |flags: &[&str]| names(&scan(folder.path(), &[flags, &["--format=json"]].concat()));
    assert_eq!(found(&[]), ["robots.txt", "b.txt", "c.bin"]);
    assert_eq!(found(&["--glob", "robots.txt", "--glob", "*.bin"]), ["robots.txt", "c.bin"]);
    assert_eq!(found(&["--only", "invalid-utf8"]), ["robots.txt"]);
    assert_eq!(scan(folder.path(), &["--fail-on=error"]).code, 1);
    assert!(scan(folder.path(), &["--glob=none"]).stderr.contains("no file matches"));
    assert_eq!(scan(folder.path(), &["--glob=none", "--fail-on=error"]).code, 2);
}

#[test]
fn the_order_does_not_depend_on_the_jobs() {
    let archives = [warc(0..2000), warc(2000..2003), warc(2003..2200)];
    let folder =
        folder(&[("1.warc", &archives[0]), ("2.warc", &archives[1]), ("3.warc", &archives[2])]);
    let run = |format, jobs| scan(folder.path(), &[format, "--brief", "--all", jobs]);
    let reports = run("--format=json", "--jobs=5").json();
    let sources: Vec<_> = reports.iter().map(|report| text(report, "source")).collect();
    assert!(
        sources.into_iter().eq((0..2200).map(|host| format!("http://h{host}.test/robots.txt")))
    );
    assert_eq!(reports[1]["offset"], warc(0..1).len());
    assert_eq!(run("--format=text", "--jobs=5").stdout, run("--format=text", "--jobs=1").stdout);
}

#[test]
fn what_cannot_be_read_is_reported_and_the_rest_is_scanned() {
    let damaged = [warc(0..1), b"garbage\r\n".to_vec(), warc(1..2)].concat();
    let folder = folder(&[("a.warc", &damaged), ("b.txt", CLEAN)]);
    let [a, b] = ["a.warc", "b.txt"].map(|name| folder.path().join(name).display().to_string());
    let list = format!("\u{feff}{a}\r\n\r\n# a comment\r\nmissing.txt\r\n {b} \r\n");
    let run = robotscope_with_stdin(["scan", "--from", "-", "--format=json"], list.as_bytes());
    let failed: Vec<_> = run.json().iter().map(|report| report["error"].is_string()).collect();
    assert_eq!((run.code, failed), (2, vec![false, true, false, true, false]));
    assert!(run.stderr.contains(&format!("a.warc at {}: no WARC record", warc(0..1).len())));
    assert_eq!(run.stderr.lines().count(), 2);
}

#[test]
fn lists_and_wildcards_work_as_on_windows() {
    let folder = folder(&[("[1] é.txt", CLEAN), ("[1] b.txt", CLEAN), ("c.bin", CLEAN)]);
    let path = |name| folder.path().join(name).display().to_string();
    let (both, json) = (["[1] b.txt", "[1] é.txt"], "--format=json");
    assert_eq!(names(&robotscope([&path("[1]*.tx?"), json])), both);

    let list = format!("\"{}\"\r\n{}\r", path(both[0]), path(both[1]));
    let wide: Vec<u8> =
        format!("\u{feff}{list}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let from = |list: &[u8]| robotscope_with_stdin(["scan", "--from=-", json], list);
    assert_eq!(names(&from(list.as_bytes())), both);
    assert_eq!(names(&from(&wide)), both);
    assert!(from(b"caf\xe9.txt\n").stderr.contains("save the list as UTF-8"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_wildcard_takes_every_name_and_follows_no_loop() {
    use std::os::unix::ffi::OsStrExt;
    let folder = folder(&[("a.txt", CLEAN)]);
    fs::write(folder.path().join(std::ffi::OsStr::from_bytes(b"b\xff.txt")), CLEAN).unwrap();
    let count = |pattern| names(&scan(&folder.path().join(pattern), &["--format=json"])).len();
    assert_eq!(count("**.txt"), 2);
    for link in ["up", "up2"] {
        std::os::unix::fs::symlink(".", folder.path().join(link)).unwrap();
    }
    assert_eq!(count("**/a.txt"), 2);
}

#[test]
fn a_gate_goes_on_when_the_pipe_is_closed() {
    let folder = folder(&[("a.warc", &warc(0..200)), ("b.txt", LATIN1)]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut scan = std::process::Command::new(env!("CARGO_BIN_EXE_robotscope"));
    scan.arg(folder.path()).args(["--format=json", "--fail-on=error"]).stdout(writer);
    assert_eq!(scan.status().unwrap().code(), Some(1));
}

#[test]
fn an_archive_can_come_from_a_pipe() {
    let run = robotscope_with_stdin(["scan", "-", "--input=warc", "--format=json"], &warc(0..3));
    assert_eq!(run.json().len(), 3);
    let run = robotscope_with_stdin(["scan", "-", "--format=json"], &warc(0..3));
    assert!(run.stderr.contains("--input warc") && run.json()[0]["http"].is_null());
}

#[test]
fn the_text_has_a_line_for_each_input_with_findings_and_then_totals() {
    let folder = folder(&[("clean.txt", CLEAN), ("latin.txt", LATIN1)]);
    let output = scan(folder.path(), &[]).stdout;
    let first = output.lines().next().unwrap();
    assert!(first.starts_with("error") && first.contains("latin.txt: invalid-utf8"), "{output}");
    assert!(!output.contains("clean.txt") && output.contains("Look at these first"));
    assert!(output.ends_with("Scanned 2 inputs: 1 with errors and 1 with no findings\n"));
    let filtered = scan(folder.path(), &["--only=polyglot"]).stdout;
    assert!(filtered.ends_with("2 with none of the codes asked for\n"));
}

#[test]
fn csv_has_a_row_for_each_finding_and_no_formula() {
    let run = robotscope(["scan", "--format=csv", "samples/status.http", "=HYPERLINK(\"a\",\n1)"]);
    let mut reader = csv::Reader::from_reader(run.stdout.as_bytes());
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().collect::<Result<_, _>>().unwrap();
    assert_eq!((&*rows[0]["status"], &*rows[0]["code"]), ("503", "status"));
    assert_eq!(rows[1]["source"], "'=HYPERLINK(\"a\",\\n1)");
    assert_eq!((rows.len(), &*rows[1]["error"]), (2, "no such file"));
}

#[test]
fn the_output_is_neither_scanned_nor_written_over_an_input() {
    let folder = folder(&[("a.txt", CLEAN)]);
    let path = |name| folder.path().join(name).display().to_string();
    assert_eq!(scan(folder.path(), &["--format=json", "-o", &path("out")]).code, 0);
    assert_eq!(fs::read_to_string(path("out")).unwrap().lines().count(), 1);
    assert_eq!(scan(folder.path(), &["--force", "-o", &path("a.txt")]).code, 2);
    assert_eq!(fs::read(path("a.txt")).unwrap(), CLEAN);
}

#[test]
fn flags_describe_only_what_they_name() {
    let codes = |flags: &[&str]| -> Vec<String> {
        let run = robotscope_with_stdin([&["scan", "-", "--format=json"], flags].concat(), CLEAN);
        items(&run.json()[0], "findings").iter().map(|it| text(it, "code").to_owned()).collect()
    };
    assert_eq!(codes(&["--status=200"]), [""; 0]);
    assert_eq!(codes(&["--status=503"]), ["status"]);
    assert_eq!(codes(&["--content-type=audio/wav"]), ["content-type"]);
    assert_eq!(codes(&["--header=X-Content-Type-Options; nosniff"]), ["malformed-header"]);
    assert_eq!(robotscope_with_stdin(["scan", "-", "--max-size=30"], CLEAN).code, 2);
}
