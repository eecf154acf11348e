//! No report says that a server sent what the user set.

use robotscope::analyze;
use robotscope::http::Message;
use robotscope::report::{Origin, html};
use robotscope::view::ReportView;
use serde_json::json;

use crate::common::{Run, robotscope};

const FILE: &str = "samples/logs/robots.txt";

fn run(command: &str, flags: &str) -> Run {
    robotscope(command.replace("FILE", FILE).split(' ').chain(flags.split_whitespace()))
}

#[test]
fn every_report_names_a_status_that_was_set() {
    let (sentence, list) = ("the user set the status", r#"overrides":["status"]"#);
    let reports = [
        ("scan FILE", sentence),
        ("scan FILE --format json", list),
        ("scan FILE --format html", sentence),
        ("scan FILE --format sarif", sentence),
        ("scan FILE --format sarif", list),
        ("scan FILE --format csv", ",status\n"),
        ("scan FILE FILE", sentence),
        ("scan FILE FILE --format html", sentence),
        ("check FILE Googlebot /a", sentence),
        ("check FILE Googlebot /a --format json", list),
        ("check FILE Googlebot /a --format csv", sentence),
        ("compare FILE", sentence),
        ("compare FILE --format json", list),
        ("diff FILE FILE", sentence),
        ("diff FILE FILE --format json", list),
        ("history FILE samples/history/1.txt", sentence),
        ("history FILE samples/history/1.txt --format json", list),
        ("trace FILE", sentence),
        ("hex FILE", sentence),
        ("logs FILE samples/logs/access.log", sentence),
        ("logs FILE samples/logs/access.log --format json", sentence),
    ];
    for (command, mark) in reports {
        // `logs` refuses to replay rules that were not served.
        let status = if command.starts_with("logs") { "--status 200" } else { "--status 503" };
        let (observed, set) = (run(command, ""), run(command, status));
        assert!(!observed.stdout.contains(mark), "{command}");
        assert!(set.stdout.contains(mark), "{command}: {set:?}");
        assert!(!(set.stdout + &set.stderr).contains("server answered"), "{command}");
    }
    assert!(!run("fix FILE -o -", "--status 503").stderr.contains("server answered"));
}

#[test]
fn each_flag_is_named_and_so_is_the_default_status() {
    let overrides = |flags| run("scan FILE --format json", flags).json()[0]["overrides"].take();
    assert_eq!(overrides("--content-type text/html"), json!(["status", "content-type"]));
    assert_eq!(overrides("--header Content-Type:a/b"), json!(["status", "content-type"]));
    assert_eq!(overrides("--header Age:1"), json!(["status", "headers"]));
}

#[test]
fn a_capture_that_was_changed_has_no_time_or_address() {
    let capture = "robotscope-capture/1\r\n\r\nURL: https://example.com/robots.txt\r\n\
        Time: 2026-01-02T03:04:05Z\r\nAddress: 192.0.2.1\r\nUser-Agent: a\r\nLength: 19\r\n\r\n\
        HTTP/1.1 503 No\r\n\r\n\r\n\r\n";
    let Message { mut response, body } = Message::from_saved(capture.as_bytes(), 1024).unwrap();
    let observed = json!(ReportView::new("a", &analyze(&body, Some(&response))));
    assert_eq!(observed["address"], "192.0.2.1");
    assert!(observed["headline"].as_str().unwrap().starts_with("The server answered 503"));

    response.override_body();
    response.override_url("https://user:secret@example.org/robots.txt");
    let changed = json!(ReportView::new("a", &analyze(b"User-agent: *\n", Some(&response))));
    assert_eq!(changed["overrides"], json!(["body", "url"]));
    assert_eq!((changed.get("captured"), changed.get("address")), (None, None));
    assert!(!response.url.unwrap().contains("secret"));
}

#[test]
fn an_edit_is_named_without_a_response() {
    let (mut report, mut page) = (analyze(b"User-agent: *\n", None), Vec::new());
    report.document.is_edited = true;
    html::write(&mut page, Origin::from("robots.txt"), &report).unwrap();
    assert!(String::from_utf8(page).unwrap().contains("the user edited the body."));
}
