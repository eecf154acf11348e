//! `scan`, `trace`, `hex`, `check` and `explain`, as a user runs them.

use std::io::Read;
use std::process::{Command, Stdio};

use crate::common::{Run, in_package, items, robotscope, robotscope_with_stdin};
use serde_json::json;

const WAV: &str = "samples/wav-polyglot.http";

fn with(body: &[u8], args: &str) -> Run {
    robotscope_with_stdin(args.split(' '), body)
}

fn assert_refuses(run: &Run, cause: &str) {
    assert_eq!((run.code, run.stdout.as_str(), run.stderr.lines().count()), (2, "", 1), "{run:?}");
    assert!(run.stderr.contains(cause), "{run:?}");
}

#[test]
fn scan_is_the_default_and_answers_three_questions() {
    let run = robotscope([WAV]);
    assert_eq!(run.code, 0);
    for line in [
        "The rules are inside a WAV file",
        "File       A playable WAV file with 3 rules inside its JUNK chunk",
        "RFC 9309   does not conform: not UTF-8; not text/plain",
        "Crawlers   Google recovers all 3 rules",
        "Browser    Chromium plays it as audio",
    ] {
        assert!(run.stdout.contains(line), "{}", run.stdout);
    }
}

#[test]
fn json_keeps_every_byte_and_says_what_is_live() {
    let report = with(
        b"Disalow: /early\nUser-agent: *\nDisallow: /caf\xe9\0Allow: /x\n",
        "scan - --format json",
    )
    .json()
    .remove(0);
    let fields =
        |d: &serde_json::Value| json!([d["line"], d["start"], d["end"], d["key"], d["live"]]);
    let directives = items(&report, "directives");
    assert_eq!(
        directives.iter().map(fields).collect::<Vec<_>>(),
        [
            json!([1, 0, 15, "disallow", false]),
            json!([2, 16, 29, "user-agent", true]),
            json!([3, 30, 45, "disallow", true]),
            json!([3, 46, 55, "allow", false]),
        ]
    );
    assert_eq!(directives[2]["value_base64"], "L2NhZuk=");
    assert_eq!(
        (&report["schema"], &report["http"], &report["conforms"]),
        (&json!(1), &json!(null), &json!(false))
    );
}

#[test]
fn the_hash_is_that_of_the_body() {
    let report = with(b"abc", "scan - --format json --brief").json().remove(0);
    // FIPS 180-2, appendix B.1.
    assert_eq!(
        report["sha256"],
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    );
    assert!(report.get("regions").is_none() && report.get("directives").is_none());
}

#[test]
fn fail_on_makes_scan_a_gate() {
    assert_eq!(robotscope(["scan", "samples/bom.txt", "--fail-on", "error"]).code, 0);
    assert_eq!(robotscope(["scan", "samples/bom.txt", "--fail-on", "warning"]).code, 1);
    assert_eq!(
        robotscope(["scan", "samples/bom.txt", "--fail-on", "note", "--ignore", "bom"]).code,
        0
    );
}

#[test]
fn trace_gives_a_reason_for_each_cut() {
    let run = with(
        b"\xef\xbb\xbfUser-agent: MJ12bot\r\nDissalow /a # why\nAllow: /b\0c\nprose, not a rule\n",
        "trace -",
    );
    for reason in [
        "skips 3 bytes of a BOM",
        "cuts the name to `MJ`",
        "CRLF",
        "the comment is cut, leaving `Dissalow /a`",
        "takes `Dissalow` for disallow",
        "takes white space for the missing colon",
        "a NUL hides the last 2 bytes, leaving `Allow: /b`",
        "dropped: no key and value",
    ] {
        assert!(run.stdout.contains(reason), "{reason}\n{}", run.stdout);
    }
}

#[test]
fn trace_says_only_what_is_so_of_a_parser_without_wildcards() {
    let run =
        with(b"User-agent: *\nDisallow: /*.pdf$\n Sitemap: /s.xml\n", "trace - --parser wget");
    assert!(run.stdout.contains("has no wildcards"), "{run:?}");
    assert!(!run.stdout.contains("%2A") && !run.stdout.contains("misses"), "{run:?}");
    let run = with(b"User-agent: *\nAllow: //[a\nAllow: //[b\n", "trace - --parser urllib-legacy");
    assert!(!run.stdout.contains('$'), "{run:?}");
}

#[test]
fn trace_folds_endless_text_and_still_counts_it() {
    let body = format!("User-agent: *\n{}Disallow: /last\n", "words\n# note\n".repeat(6000));
    let shown = with(body.as_bytes(), "trace -").stdout;
    let end: Vec<_> = shown.lines().skip(205).collect();
    assert!(end[0].trim_start().starts_with("202-12001") && end[1].contains("`/last`"), "{end:?}");
    assert_eq!(end[3], "google keeps 1 rule in 1 group, and drops 6,000 lines.");
}

#[test]
fn trace_folds_sound_and_draws_the_limit() {
    let run = robotscope(["trace", "tests/data/field-cases/wav-rules-too-late.txt"]);
    assert!(
        run.stdout.lines().count() < 20 && run.stdout.contains("byte 512,000"),
        "{}",
        run.stdout
    );
    assert!(
        robotscope(["trace", WAV, "--parser", "urllib-legacy"])
            .stdout
            .contains("raises UnicodeDecodeError")
    );
}

#[test]
fn hex_marks_the_very_bytes() {
    let run = with(b"User-agent: *\nDisallow: /a\x07b\n", "hex - --range 0x10..");
    let lines: Vec<Vec<char>> = run.stdout.lines().map(|line| line.chars().collect()).collect();
    let marker = lines.iter().find(|line| line.contains(&'^')).unwrap();
    let column = marker.iter().position(|&c| c == '^').unwrap();
    assert_eq!(lines[0][column..column + 2], ['0', '7'], "{}", run.stdout);
}

#[test]
fn check_acts_as_the_crawler_would() {
    let body = "User-agent: *\nDisallow: /\nUser-agent: Googlebot\nUser-agent: msnbot\nUser-agent: Yandex\n\
                User-agent: MJ12bot\nDisallow: /müsli\n";
    let applebot = "Mozilla/5.0 (Macintosh) AppleWebKit/605.1.15 (KHTML, like Gecko) Safari/605.1.15 (Applebot/0.1; +http://www.apple.com/go/applebot)";
    for (agent, url, flags, verdict, line) in [
        ("Googlebot", "ftp://example.com/a/../müsli#top", "", "disallow", Some(7)),
        ("Googlebot", "/m%c3%bcsli", "", "disallow", Some(7)),
        ("Googlebot", "/müsli", "--raw", "allow", None),
        ("Googlebot-Image", "/open", "", "allow", None),
        ("Googlebot-Image", "/open", "--raw", "disallow", Some(2)),
        (applebot, "/open", "", "allow", None),
        ("bingbot", "/open", "", "allow", None),
        ("YandexBot", "/open", "", "allow", None),
        ("YandexNews", "/open", "", "allow", None),
        ("User-Agent: Googlebot", "/open", "", "allow", None),
        ("Googlebot", "https://me:pass/word@example.com/müsli", "", "disallow", Some(7)),
        ("Storebot-Google", "/open", "", "disallow", Some(2)),
        ("Mediapartners-Google", "/open", "", "allow", None),
        ("FeedFetcher-Google", "/open", "", "allow", None),
        ("MJ12bot", "/open", "", "allow", None),
        ("MJ12bot", "/open", "--parser=google", "disallow", Some(2)),
        ("MJ", "/open", "", "disallow", Some(2)),
        ("Other", "/robots.txt", "", "allow", None),
        ("Other", "/robots.txt", "--raw", "disallow", Some(2)),
        ("Other", "/open", "--status=404", "allow", None),
        ("Other", "/open", "--status=403 --parser=urllib", "disallow", None),
        ("Other", "/open", "--status=404 --parser=protego", "disallow", Some(2)),
        ("Googlebot", "/open", "--status=429", "disallow", None),
        ("YandexBot", "/müsli", "--status=503", "allow", None),
    ] {
        let args =
            ["check", "-", agent, url, "--format=json"].into_iter().chain(flags.split_whitespace());
        let ruling = robotscope_with_stdin(args, body.as_bytes()).json().remove(0);
        assert_eq!(
            (&ruling["verdict"], &ruling["line"]),
            (&json!(verdict), &json!(line)),
            "{agent} {url} {flags}"
        );
    }
}

#[test]
fn check_is_never_silent_about_a_damaged_or_overridden_file() {
    let run = robotscope(["check", "tests/data/field-cases/utf16-notepad.txt", "Bot", "/vault"]);
    assert!(run.code == 0 && run.stderr.contains("UTF-16"), "{run:?}");
    let run = robotscope(["check", "tests/data/field-cases/server-down.http", "Googlebot", "/"]);
    assert!(run.stderr.contains("503") && run.stdout.contains("temporary"), "{run:?}");
    assert_eq!(with(b"User-agent: *\nDisallow: /a\n", "check - Bot /b").stderr, "");
}

#[test]
fn check_reads_a_list_as_windows_saves_it() {
    let args = [
        "check",
        "tests/data/field-cases/image-falls-back.txt",
        "Googlebot",
        "--urls",
        "-",
        "--format",
        "json",
    ];
    let run = robotscope_with_stdin(args, b"\xef\xbb\xbf/vault\r\n\r\n/open\r\n");
    let verdicts: Vec<_> = run.json().iter().map(|r| json!([r["url"], r["verdict"]])).collect();
    assert_eq!(
        (run.code, verdicts),
        (1, vec![json!(["/vault", "disallow"]), json!(["/open", "allow"])])
    );
}

#[test]
fn a_mistake_gets_one_line_and_exit_2() {
    assert_refuses(&robotscope(["scan", "no-such-file"]), "no such file");
    assert_refuses(&robotscope(["chek", WAV, "Googlebot"]), "'check'");
    assert!(!robotscope(["robots.TXT"]).stderr.contains("https://"));
    assert_refuses(&robotscope(["scan", WAV, "--formt"]), "--format");
    assert_refuses(&robotscope(["scan", WAV, "--max-size", "1k"]), "--max-size");
    assert_refuses(&robotscope(["scan", WAV, "--ignore", "nonsense"]), "explain");
    assert_refuses(&robotscope(["trace", WAV, "--parser", "lynx"]), "urllib-legacy");
    assert_refuses(&robotscope(["hex", WAV, "--range", "9..3"]), "after the start");
    assert_refuses(&robotscope(["check", WAV, "Bot"]), "name an agent and a URL");
    assert_refuses(&robotscope(["check", WAV, "/page", "Bot"]), "the agent comes before");
    assert_refuses(&robotscope(["check", WAV, "Bot", "page"]), "neither a URL nor a path");
    assert_refuses(&with(b"", "check - Bot /a --status 301"), "elsewhere");
    assert_refuses(&robotscope(["scan", "gone\x1b[2K"]), r"gone\x1b[2K");
    assert!(!robotscope(["scan", WAV, "--\u{9b}2K"]).stderr.contains('\u{9b}'));
}

#[test]
fn an_existing_file_is_replaced_only_by_force_and_an_input_never() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.txt");
    let name = path.to_str().unwrap();
    assert_eq!(robotscope(["scan", WAV, "-o", name]).code, 0);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), robotscope([WAV]).stdout);
    assert_refuses(&robotscope(["trace", WAV, "-o", name]), "--force");
    assert_refuses(&robotscope(["hex", name, "-o", name, "--force"]), "input");
    assert_eq!(robotscope(["trace", WAV, "-o", name, "--force"]).code, 0);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn force_keeps_the_mode_of_a_file_and_spares_the_one_behind_standard_input() {
    use std::fs::{self, File, Permissions};
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("robots.txt");
    fs::write(&path, "Useragent: *\n").unwrap();
    fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
    let mut fix = Command::new(env!("CARGO_BIN_EXE_robotscope"));
    fix.args(["fix", "-", "--force", "-o"]).arg(&path).stdin(File::open(&path).unwrap());
    assert_eq!(fix.output().unwrap().status.code(), Some(2));
    assert_eq!(fs::read_to_string(&path).unwrap(), "Useragent: *\n");

    assert_eq!(robotscope(["fix", WAV, "--force", "-o", path.to_str().unwrap()]).code, 0);
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
#[cfg(target_os = "linux")]
fn output_goes_through_links_and_into_streams() {
    use std::fs;
    use std::os::unix::fs::symlink;

    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).display().to_string();
    let (link, target, report) = (path("link"), path("target"), robotscope([WAV]).stdout);
    symlink("target", &link).unwrap();
    assert_refuses(&robotscope([WAV, "-o", &link]), "--force");
    for _missing_then_present in 0..2 {
        assert_eq!(robotscope([WAV, "-o", &link, "--force"]).code, 0);
        assert!(fs::read_link(&link).is_ok() && fs::read_to_string(&target).unwrap() == report);
    }
    assert_refuses(&robotscope([&target, "-o", &link, "--force"]), "input");
    assert_refuses(&robotscope([&path(""), "-o", &link, "--force"]), "input");

    assert_eq!(robotscope([WAV, "-o", "/dev/stdout"]).stdout, report);
    assert_eq!(robotscope([WAV, "-o", "/dev/fd/2"]).stderr, report);
    assert_eq!(robotscope([WAV, "-o", "/dev/null"]).code, 0);
    let mut appended = Command::new(env!("CARGO_BIN_EXE_robotscope"));
    appended.args([WAV, "-o", "/dev/stderr"]).current_dir(in_package(""));
    appended.stderr(fs::File::options().append(true).open(&target).unwrap()).status().unwrap();
    assert_eq!(fs::read_to_string(&target).unwrap(), report.repeat(2));
}

#[test]
fn json_hides_no_character_wherever_it_falls() {
    let path = "\u{202e}é\u{7f}".repeat(1500);
    let run = with(format!("User-agent: *\nAllow: /{path}\n").as_bytes(), "scan - --format json");
    assert!(!run.stdout.contains(['\u{202e}', '\u{7f}']));
    assert_eq!(run.json()[0]["directives"][1]["value"], format!("/{path}"));
}

#[test]
fn diff_proves_nothing_about_a_redirect_that_was_not_followed() {
    let redirect = b"HTTP/1.1 301 Moved\r\nLocation: https://example.com/robots.txt\r\n\r\n";
    assert_refuses(&with(redirect, &format!("diff - {WAV} --input http")), "points elsewhere");
}

#[test]
fn a_body_that_is_cut_short_does_not_pass_for_the_file() {
    let head = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 99\r\n\r\n";
    let check = "check - Googlebot /a --input http";
    assert_refuses(&with(head.as_bytes(), check), "the body is missing");
    let cut = format!("{head}User-agent: *\n");
    assert!(with(cut.as_bytes(), check).stderr.contains("[incomplete-body]"));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cut.http");
    std::fs::write(&path, cut).unwrap();
    let diff = |old: &[u8]| robotscope_with_stdin(["diff", "-", path.to_str().unwrap()], old);
    assert_refuses(&diff(b"User-agent: *\n"), "only 14 of 99 bytes arrived");
    assert_refuses(&diff(b"User-agent: *\nDisallow: /\n"), "incomplete");
}

#[test]
fn only_a_missing_robots_txt_is_taken_for_a_host() {
    assert_refuses(&robotscope(["scan", "site.example"]), "type https://site.example");
    for command in ["scan old.xml", "check - a --urls a.tsv", "logs - access.log.1"] {
        let shown = with(b"", command).stderr;
        assert!(shown.contains("no such file") && !shown.contains("https://"), "{shown}");
    }
    assert!(with(b"", "logs - https://site.example/a.log").stderr.contains("download it first"));
}

#[test]
fn a_list_of_inputs_is_not_scanned_as_one_of_them() {
    assert!(with(b"-\n", "scan --from -").stderr.contains("./-: no such file"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = Command::new(env!("CARGO_BIN_EXE_robotscope"))
        .args(["hex", "--range", ".."])
        .arg(in_package("tests/data/field-cases/wav-rules-too-late.txt"))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 16]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn help_and_completions_describe_each_command() {
    let about = "Show the bytes in hex";
    assert!(robotscope(["--help"]).stdout.contains(about));
    assert!(robotscope(["help", "hex"]).stdout.contains("--range"));
    assert!(robotscope(["completions", "zsh"]).stdout.contains(about));
}

#[test]
fn explain_knows_every_code() {
    let list = robotscope(["explain"]).stdout;
    assert!(robotscope::checks::codes().all(|code| list.contains(code.name)));
    assert!(robotscope(["explain", "past-limit"]).stdout.contains("§2.5"));
    assert_refuses(&robotscope(["explain", "nonsense"]), "nonsense");
}

#[test]
fn explain_offers_the_topic_that_was_meant() {
    assert!(robotscope(["explain", "polyglt"]).stderr.contains("did you mean `polyglot`?"));
    assert!(robotscope(["explain", "zebra"]).stderr.contains("lists them"));
}

#[test]
fn a_part_of_a_file_is_not_taken_for_the_whole() {
    let cut = b"HTTP/1.1 200 OK\r\nContent-Length: 34\r\n\r\nUser-agent: *\nDisallow: /";
    let run = robotscope_with_stdin(["check", "--input", "http", "-", "Googlebot", "/a"], cut);
    assert!(run.stderr.contains("[incomplete-body]"), "{}", run.stderr);
    let part = ["check", "-", "Bot", "/", "--header", "Content-Range: bytes 0-13/900"];
    assert_eq!(robotscope_with_stdin(part, b"User-agent: *\n").code, 2);
    let run = robotscope_with_stdin(["scan", "--status", "206", "-"], b"User-agent: *\n");
    assert!(run.stdout.contains("only a part of the file"), "{}", run.stdout);
}

#[test]
fn a_list_of_urls_may_end_its_lines_with_cr() {
    let args = ["check", "samples/wav-polyglot.http", "a", "--urls", "-", "--format", "json"];
    assert_eq!(robotscope_with_stdin(args, b"/a\r/b\r").json().len(), 2);
}

#[test]
fn evidence_is_cut_only_where_that_saves_room() {
    let shown = |orphans| robotscope_with_stdin(["scan", "-"], &b"Disallow: /a\n".repeat(orphans));
    assert!(shown(4).stdout.contains("4 │ Disallow: /a"));
    assert!(shown(5).stdout.contains("… │ to line 5"));
}
