//! No report shows a secret, and `fix` leaves none behind. The secrets are assembled here.

use std::io::Write;

use base64::prelude::*;
use robotscope::digest::sha256;

use crate::common::{Run, robotscope_in, text};

/// The part of every secret that must not be shown. No four of its letters occur by chance.
const CORE: &str = "Qz7Kw9Xj4Vq2Zk8Wx3Jq6Kz5";
const RULES: &str = "User-agent: *\nDisallow: /vault\n";

const REPORTS: [&str; 17] = [
    "scan robots.txt --all",
    "scan robots.txt --format json",
    "scan robots.txt --format csv",
    "scan robots.txt --format sarif",
    "scan robots.txt --format html",
    "scan robots.txt --ignore secret --all",
    "scan robots.txt plain.txt --full --all",
    "scan robots.txt --status 200 --header Content-Length:99999 --format html",
    "check robots.txt ExampleBot /vault --format json",
    "compare robots.txt",
    "compare robots.txt --format json",
    "diff plain.txt robots.txt --all",
    "diff robots.txt plain.txt --format json",
    "history plain.txt robots.txt plain.txt --all",
    "history plain.txt robots.txt --format json",
    "fix robots.txt -o fixed.txt --force --all",
    "fix robots.txt -o fixed.txt --force --all --revive",
];

fn lines_with_secrets() -> String {
    let key = ["PRIVATE", "KEY"].join(" ");
    [
        format!("# password: {CORE}a"),
        format!("deploy with {}_{CORE}b and some more words", "ghp"),
        format!("# {} DB_PASSWORD={CORE}c <script>go()</script>", "long ".repeat(9)),
        format!("Disallow: /caf\u{e9} menu/export?api_key={CORE}d"),
        format!("Allow: /vault/*?access_token={CORE}e"),
        format!("Sitemap: https://deploy:{CORE}f@example.com/xq.php?sitemap.xml"),
        format!("Host: https://deploy:{CORE}g@example.com"),
        format!("-----BEGIN {key}-----\n{CORE}h{CORE}\n{CORE}{CORE}\n-----END {key}-----\n"),
    ]
    .join("\n")
}

fn run(folder: &tempfile::TempDir, command: &str) -> Run {
    robotscope_in(folder.path(), command.split(' '), b"")
}

fn folder_with(body: &[u8]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().expect("a folder");
    std::fs::write(folder.path().join("robots.txt"), body).expect("room for the body");
    std::fs::write(folder.path().join("plain.txt"), RULES).expect("room for the rules");
    folder
}

/// Whether the output has a part of a secret: as text, in hex, or parted by tags, spaces or dots.
fn leaks(output: &str) -> bool {
    let outside_tags = output.split('<').map(|piece| piece.rsplit('>').next().unwrap_or(piece));
    let joined: String =
        outside_tags.flat_map(str::chars).filter(char::is_ascii_alphanumeric).collect();
    CORE.as_bytes().windows(5).any(|part| {
        let hex = part.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().concat();
        let part = String::from_utf8_lossy(part);
        output.contains(&*part) || joined.contains(&*part) || joined.contains(&hex)
    })
}

#[track_caller]
fn assert_never_shown(body: &[u8]) {
    let folder = folder_with(body);
    for command in REPORTS {
        let Run { code, stdout, stderr } = run(&folder, command);
        assert!(code < 2, "`{command}` failed: {stderr}");
        assert!(!leaks(&stdout) && !leaks(&stderr), "`{command}` shows:\n{stdout}{stderr}");
    }
    let fixed = std::fs::read_to_string(folder.path().join("fixed.txt")).expect("it was written");
    assert!(!leaks(&fixed), "{fixed}");
    let report = run(&folder, "scan robots.txt --format json --only secret").json().remove(0);
    assert_eq!(text(&report, "sha256"), sha256(body));
}

#[test]
fn in_plain_text() {
    assert_never_shown(format!("{RULES}{}", lines_with_secrets()).as_bytes());
}

#[test]
fn in_wide_text() {
    let text = format!("\u{feff}{RULES}{}", lines_with_secrets());
    assert_never_shown(&text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
}

#[test]
fn in_compressed_text() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    write!(packer, "{RULES}{}", lines_with_secrets()).expect("memory takes it");
    assert_never_shown(&packer.finish().expect("memory takes it"));
}

#[test]
fn in_base64() {
    let encoded = BASE64_STANDARD.encode(format!("HOST=db;USER=shop;DB_PASSWORD={CORE}"));
    let body = format!("{RULES}# {encoded}\n");
    assert_never_shown(body.as_bytes());
    assert!(!run(&folder_with(body.as_bytes()), "scan robots.txt").stdout.contains(&encoded[40..]));
}

#[test]
fn in_tag_characters() {
    let tag = |c| char::from_u32(0xe_0000 + u32::from(c)).expect("a tag character");
    let hidden: String = format!("DB_PASSWORD={CORE}").chars().map(tag).collect();
    assert_never_shown(format!("{RULES}# Hi{hidden}\n\n# pwd={CORE}a\n").as_bytes());
}

#[test]
fn in_an_error_page() {
    let page = format!("<html><head><title>DB_PASSWORD={CORE}</title></head></html>");
    let shown = run(&folder_with(page.as_bytes()), "scan robots.txt --all").stdout;
    assert!(shown.contains("gives away a password") && !leaks(&shown), "{shown}");
}

#[test]
fn in_a_logged_request() {
    let folder = folder_with(format!("{RULES}Disallow: /a?api_key={CORE}\n").as_bytes());
    let request = format!("\"GET /a?api_key={CORE} HTTP/1.1\" 200 2 \"-\" \"Googlebot/2.1\"");
    let log = format!("192.0.2.1 - - [10/Oct/2024:13:55:36 +0000] {request}\n");
    std::fs::write(folder.path().join("log"), log).expect("room for the log");
    for format in ["text", "json"] {
        let shown = run(&folder, &format!("logs robots.txt log --format {format}")).stdout;
        assert!(shown.contains("/a?api_key=") && !leaks(&shown), "{shown}");
    }
}

#[test]
fn no_edit_writes_a_mask() {
    let folder = folder_with(format!("{RULES}Disallow: a?api_key={CORE}\n").as_bytes());
    let report = run(&folder, "scan robots.txt --format json --only invalid-path").json().remove(0);
    assert_eq!(report["findings"][0]["fixes"][0]["edits"], serde_json::json!([]));
    let sarif = run(&folder, "scan robots.txt --format sarif --only invalid-path").stdout;
    assert!(sarif.contains("invalid-path") && !sarif.contains("insertedContent"), "{sarif}");
}

#[test]
fn hex_and_trace_show_the_bytes() {
    let folder = folder_with(format!("# pwd={CORE}\n").as_bytes());
    assert!(leaks(&run(&folder, "hex robots.txt").stdout));
    assert!(leaks(&run(&folder, "trace robots.txt").stdout));
}

#[test]
fn a_mask_changes_no_verdict() {
    let rule = |end: &str| format!("User-agent: *\nDisallow: /a?api_key={CORE}{end}\n");
    let folder = folder_with(rule("1").as_bytes());
    let check = |end| run(&folder, &format!("check robots.txt ExampleBot /a?api_key={CORE}{end}"));
    assert_eq!([check("1").code, check("2").code], [1, 0]);
    assert!(!check("1").stdout.contains(&format!("Disallow: /a?api_key={CORE}")));

    std::fs::write(folder.path().join("new.txt"), rule("2")).expect("room for it");
    assert!(run(&folder, "diff robots.txt new.txt").stdout.contains("disallow"));
}

#[test]
fn diff_judges_the_real_bytes() {
    let rules = format!("User-agent: *\nDisallow: /{CORE}/\n");
    let folder = folder_with(format!("# password: {CORE}\n{rules}").as_bytes());
    let write = |name, text: &str| std::fs::write(folder.path().join(name), text).expect("room");
    write("new.txt", &rules);
    let report = run(&folder, "diff robots.txt new.txt --format json").json().remove(0);
    assert!(report["equivalent"] == true && report["different"] == false, "{report}");

    write("urls.txt", &format!("/{CORE}/\n"));
    let report = run(&folder, "diff robots.txt plain.txt --urls urls.txt --format json").json();
    assert_eq!(report[0]["urls"]["flipped"], 1);
    assert!(!leaks(&run(&folder, "diff robots.txt plain.txt --format json").stdout));
}

#[test]
fn fix_removes_what_it_safely_can_and_says_to_rotate_it() {
    let folder = folder_with(format!("{RULES}{}", lines_with_secrets()).as_bytes());
    let Run { code, stdout, stderr } = run(&folder, "fix robots.txt -o -");
    let left: Vec<&str> = stdout.lines().filter(|line| leaks(line)).collect();
    assert!(left.iter().all(|line| line.contains("llow: /")), "{stdout}");
    assert!(code == 1 && stderr.contains("rotate") && !stdout.contains("BEGIN"), "{stderr}");
}
