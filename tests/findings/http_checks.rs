//! The `http` family: each response gives these findings, and no others.

use robotscope::http::Message;
use robotscope::http::capture::{Capture, Exchange};

const RULES: &str = "User-agent: *\nDisallow: /vault\n";
const PLAIN: &str = "200\ncontent-type: text/plain";

fn findings(Message { response, body }: &Message) -> String {
    let report = robotscope::analyze(body, Some(response));
    let name =
        |it: &robotscope::checks::Finding| format!("{} {}", it.severity.name(), it.code.name);
    let is_relevant = |it: &&robotscope::checks::Finding| {
        it.code.family.name() == "http" || !report.document.is_served()
    };
    report.findings.iter().filter(is_relevant).map(name).collect::<Vec<_>>().join(", ")
}

fn saved(head: &str, body: &str) -> String {
    let file = format!("HTTP/2 {head}\n\n{body}");
    findings(&Message::from_saved(file.as_bytes(), 1 << 20).expect("a response"))
}

/// Our own fetch, then one as Googlebot if there is a second answer.
fn fetched(answers: &[(&str, &str)]) -> String {
    let exchange = |(index, (head, body)): (usize, &(&str, &str))| Exchange {
        url: "https://example.com/robots.txt".into(),
        time: String::new(),
        address: None,
        user_agent: String::new(),
        variant: (index > 0).then(|| "Googlebot".into()),
        answer: Ok(format!("HTTP/1.1 {head}\n\n{body}").into_bytes()),
        interruption: None,
    };
    let capture = Capture { exchanges: answers.iter().enumerate().map(exchange).collect() };
    findings(&capture.to_message(1 << 20).expect("a response"))
}

#[test]
fn headers_are_judged_against_the_body() {
    let (path, comment) = ("User-agent: *\nDisallow: /café\n", "# café\n");
    let script = "User-agent: *\nDisallow: /a # <script>1</script>\n";
    let cases = [
        ("content-type: TEXT/PLAIN;;charset=\"UTF-8\"", path, ""),
        ("content-type: text/plain", script, ""),
        ("server: untyped", RULES, "error content-type"),
        ("content-type: text/html\ncontent-type: text/plain", RULES, "warning content-type"),
        ("content-type: text/html", script, "error content-type, error active-content"),
        ("content-type: text/html", "<html><script>1</script></html>", "error content-type"),
        ("content-type: text/plain; charset=iso-8859-1", RULES, "note charset"),
        ("content-type: text/plain; charset=iso-8859-1", comment, "note charset"),
        ("content-type: text/plain; charset=iso-8859-1", path, "warning charset"),
        ("content-type: text/plain; charset=utf-16", RULES, "warning charset"),
        ("content-type: text/plain; charset=utf-88", RULES, "warning charset"),
        ("content-type: text/plain", path, "note charset"),
        ("content-type: text/plain; charset=utf-8\ncontent-type: text/plain", path, ""),
    ];
    for (fields, body, expected) in cases {
        assert_eq!(saved(&format!("200\n{fields}"), body), expected, "{fields}: {body}");
    }
}

#[test]
fn other_fields_are_judged_alone() {
    let dated =
        |day| format!("date: Mon, 20 Mar 2023 09:08:53 GMT\nexpires: {day} 2023 09:08:53 GMT");
    let cases = [
        ("cache-control: max-age=86400", ""),
        ("cache-control: public, MAX-AGE=86401", "note cache-lifetime"),
        ("cache-control: max-age=999999, no-cache", ""),
        (&dated("Tue, 21 Mar"), ""),
        (&dated("Wed, 19 Apr"), "note cache-lifetime"),
        (&(dated("Wed, 19 Apr") + "\ncache-control: max-age=60"), ""),
        ("x-content-type-options; nosniff", "warning malformed-header"),
        ("content-encoding: gzip", "note content-encoding"),
        ("content-encoding: utf-8", "warning content-encoding"),
        ("content-length: 32", "warning incomplete-body"),
        ("content-length: 31", ""),
    ];
    for (fields, expected) in cases {
        assert_eq!(saved(&format!("{PLAIN}\n{fields}"), RULES), expected, "{fields}");
    }
    let live = fetched(&[(&format!("{PLAIN}\ncontent-encoding: gzip"), RULES)]);
    assert_eq!(live, "error content-encoding");
}

#[test]
fn the_report_on_an_error_page_is_about_its_status() {
    let page = "<!doctype html>\n<title>Oops\u{200b}</title>\n<script>go()</script>\ncolor: red\n";
    for (status, expected) in [(404, "note"), (403, "warning"), (429, "error"), (503, "error")] {
        let head = format!("{status}\ncontent-type: text/html; charset=latin1");
        assert_eq!(saved(&head, page), format!("{expected} status"));
    }
    assert_eq!(saved("404", RULES), "error status");
    assert_eq!(fetched(&[("429", page)]), "warning status");
    assert_eq!(fetched(&[("200\ncf-mitigated: challenge", page)]), "warning status");
}

#[test]
fn five_redirects_are_fine() {
    let chain = |hops| "301\nlocation: /a\n\nHTTP/2 ".repeat(hops) + PLAIN;
    assert_eq!(saved(&chain(5), RULES), "note redirect");
    assert_eq!(saved(&chain(6), RULES), "error redirect");
    assert_eq!(saved("301\nlocation: /a", ""), "note redirect");
    assert_eq!(saved("301", ""), "error redirect");
    assert_eq!(fetched(&[("302\nlocation: robots.txt", "")]), "error redirect");
}

#[test]
fn cloaking_is_a_difference_in_meaning() {
    let cases = [
        (PLAIN, RULES.to_owned(), ""),
        (PLAIN, format!("# made at 09:30\n{RULES}Disallow: /vault/x\n"), "note cloaking"),
        (PLAIN, format!("{RULES}Allow: /vault/x\n"), "error cloaking"),
        (PLAIN, format!("{RULES}User-agent: Other\nAllow: /\n"), "error cloaking"),
        (PLAIN, format!("{RULES}Sitemap: https://example.com/s.xml\n"), "error cloaking"),
        ("403", String::new(), "warning cloaking"),
    ];
    for (head, body, expected) in cases {
        assert_eq!(fetched(&[(PLAIN, RULES), (head, &body)]), expected, "{body}");
    }
    assert_eq!(fetched(&[("404", "at 09:30"), ("404", "at 09:31")]), "note status");
}
