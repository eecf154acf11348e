//! The model of crawler-commons against verdicts recorded from the library, and against its source.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use crate::common::{corpus, in_package, in_shared, items, json_lines, robotscope_with_stdin};
use base64::prelude::*;
use robotscope::parser::CRAWLER_COMMONS;
use robotscope::policy::{Policy, Verdict};
use serde_json::Value;

/// Checks the verdicts of each case for which `body_of` has a body, and counts them.
fn replay(file: &Path, body_of: impl Fn(&Value) -> Option<Vec<u8>>) -> usize {
    let mut lines = String::new();
    let packed = std::fs::File::open(file).expect("the file is there");
    flate2::read::GzDecoder::new(packed).read_to_string(&mut lines).expect("it is gzip");
    let (mut checked, mut wrong) = (0, Vec::new());
    for (index, case) in json_lines(&lines).iter().enumerate() {
        let Some(body) = body_of(case) else { continue };
        let policy = Policy::parse(&CRAWLER_COMMONS, &body);
        for query in items(case, "queries") {
            let [agent, url, verdict] = [0, 1, 2].map(|n| query[n].as_str().expect("a string"));
            checked += 1;
            if policy.decide(agent, url).verdict.name() != verdict {
                wrong.push(format!("line {}: {query}", index + 1));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
    checked
}

#[test]
fn every_verdict_recorded_on_hostile_files() {
    let body_of = |case: &Value| BASE64_STANDARD.decode(case["body_b64"].as_str()?).ok();
    assert_eq!(replay(&in_package("tests/data/crawler-commons-cases.jsonl.gz"), body_of), 30_181);
}

#[test]
#[ignore = "needs the verdicts in ../shared, and a corpus"]
fn every_verdict_recorded_on_real_files() {
    let files: HashMap<_, _> = corpus().into_iter().collect();
    let body_of =
        |case: &Value| files.get(case["file"].as_str()?.strip_prefix("top-sites/")?).cloned();
    assert_eq!(replay(&in_shared("data/crawler-commons-cases.jsonl.gz"), body_of), 14_311);
}

#[test]
fn what_no_record_covers_follows_the_source() {
    use Verdict::{Allow, Disallow};
    for (lines, path, expected) in [
        ("Disallow: /*.pdf$", "/a.pdf", Disallow),
        ("Disallow: /*.pdf$", "/a.pdf.pdf", Allow),
        ("Disallow: /*.pdf*$", "/a.pdf.pdf", Disallow),
        ("Disallow: /myindex.htm", "/my", Disallow),
        ("Diallow /a", "/a", Disallow),
        ("Disallow\x0b: /a", "/a", Allow),
        ("Crawl-delay: 300.0004", "/", Allow),
        ("Crawl-delay: 3.5e2f", "/", Disallow),
        ("Crawl-delay: 2147483648", "/", Allow),
        ("Crawl-delay: 600\nAllow: /\nUser-agent: *\nCrawl-delay: 5", "/", Allow),
        ("Allow: /\nUser-agent: Other\nCrawl-delay: 600", "/", Allow),
        ("Disallow: /<i>a</i><>\n</html><body\t>", "/a%3C%3E", Disallow),
        ("Disallow: /<i>a</i>\n<body class=x>", "/a", Allow),
    ] {
        let body = format!("User-agent: *\n{lines}\n");
        let verdict =
            Policy::parse(&CRAWLER_COMMONS, body.as_bytes()).decide("CCBot", path).verdict;
        assert_eq!(verdict, expected, "{lines} for {path}");
    }
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn ccbot_gets_its_answers_from_it() {
    let wide = utf16("User-agent: *\r\nDisallow: /a\r\n");
    let check = |agent, url| robotscope_with_stdin(["check", "-", agent, url], &wide);
    assert_eq!([check("CCBot", "/a").code, check("GPTBot", "/a").code], [1, 0]);
    let shown = check("CCBot/2.0 (https://commoncrawl.org/faq/)", "/a|b").stdout;
    assert!(
        shown.contains("line 2: Disallow: /a") && shown.contains("runs crawler-commons"),
        "{shown}"
    );

    let slow = b"User-agent: *\nCrawl-delay: 600\n";
    let report = &robotscope_with_stdin(["scan", "-", "--format=json"], slow).json()[0];
    let blocked = items(report, "crawlers").iter().filter(|it| it["standing"] == "blocked");
    assert_eq!(blocked.map(|it| &it["token"]).collect::<Vec<_>>(), ["CCBot"]);
}

#[test]
fn logs_and_diff_judge_ccbot_by_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("robots.txt");
    std::fs::write(&path, "User-agent: *\nCrawl-delay: 600\n").unwrap();
    let file = path.to_str().unwrap();
    let replay = |agent: &str| {
        let line = format!(
            "192.0.2.1 - - [01/Oct/2026:09:00:00 +0000] \"GET /a HTTP/1.1\" 200 5 \"-\" \"{agent}\"\n"
        );
        robotscope_with_stdin(["logs", file, "-"], line.as_bytes()).code
    };
    assert_eq!([replay("CCBot/2.0"), replay("GPTBot/1.2")], [1, 0]);

    let run = robotscope_with_stdin(["diff", "-", file], b"User-agent: *\nCrawl-delay: 6\n");
    assert!(run.code == 1 && run.stdout.contains("CCBot"), "{run:?}");
}

#[test]
fn a_trace_shows_the_text_that_it_reads() {
    let body = utf16("<html>\nUser-agent: *<br>\nDisallow: /<b>a</b>\nCrawl-delay: 301\n");
    let shown = robotscope_with_stdin(["trace", "-", "--parser=crawler-commons"], &body).stdout;
    for part in ["user-agent `*` opens", "disallow `/a`", "strips the tags", "closes the site"] {
        assert!(shown.contains(part), "{part} in {shown}");
    }
}
