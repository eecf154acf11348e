//! `Robots`, as a crawler uses it.

use std::time::Duration;

use robotscope::Robots;
use robotscope::parser::{GOOGLE, SIZE_LIMIT};
use robotscope::policy::{Circumstances, Policy, Verdict, Visit};

use crate::common::{cases, in_package, items, text};

fn delay(body: &str, agent: &str) -> Option<f64> {
    Robots::parse(body, agent).crawl_delay().map(|delay| delay.as_secs_f64())
}

#[test]
fn it_outlives_the_body_and_is_shared_between_threads() {
    fn shareable<T: Clone + Send + Sync + 'static>(value: &T) -> T {
        value.clone()
    }
    let robots = shareable(&Robots::parse(String::from("User-agent: *\nDisallow: /a\n"), "Bot"));
    let thread = std::thread::spawn(move || ["/a", "/b"].map(|path| robots.is_allowed(path)));
    assert_eq!(thread.join().unwrap(), [false, true]);
}

#[test]
fn its_verdicts_on_the_recorded_cases_are_those_of_check() {
    let mut verdicts = [0; 2];
    for file in ["tests/data/parser-cases.jsonl", "tests/data/parser-regressions.jsonl"] {
        for (case, body) in cases(&in_package(file)) {
            let policy = Policy::parse(&GOOGLE, &body);
            for query in items(&case, "queries") {
                let (own, url) = (text(query, "agent"), text(query, "url"));
                let others = ["Googlebot-Image", "AdsBot-Google", "Google-Safety", "YandexBot"];
                for agent in others.into_iter().chain([own]).filter(|agent| !agent.is_empty()) {
                    let visit = Visit::new(&policy, agent, Circumstances::of(&body, None));
                    let expected = visit.ask(url).ok().map(|it| it.verdict == Verdict::Allow);
                    let actual = Robots::parse(&body, agent).try_is_allowed(url).ok();
                    assert_eq!(actual, expected, "{}: {agent} {url}", case["name"]);
                    verdicts[usize::from(actual == Some(true))] += 1;
                }
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
}

#[test]
fn text_that_is_no_url_is_not_allowed() {
    let robots = Robots::parse("", "Bot");
    for text in ["", "page.html", "example.com/page"] {
        assert!(!robots.is_allowed(text) && robots.try_is_allowed(text).is_err(), "{text}");
    }
}

#[test]
fn urls_are_prepared_as_a_crawler_sends_them() {
    let robots = Robots::parse("User-agent:\nAllow: /\nUser-agent: *\nDisallow: /müsli\n", "");
    assert!(!robots.is_allowed("https://example.com/a/../müsli#top"));
    assert!(robots.is_allowed("//host/müsli"));
}

#[test]
fn only_a_successful_response_is_read() {
    let body = "User-agent: *\nDisallow: /a\nCrawl-delay: 1\nSitemap: /s.xml\n";
    for (status, allowed) in
        [(200, [false, true]), (404, [true, true]), (429, [false, false]), (503, [false, false])]
    {
        let robots = Robots::from_response(status, body, "Bot");
        assert_eq!(["/a", "/b"].map(|path| robots.is_allowed(path)), allowed, "{status}");
        assert!(robots.is_allowed("/robots.txt"));
        assert_eq!(robots.crawl_delay().is_some(), status == 200);
        assert_eq!(robots.sitemaps().is_empty(), status != 200);
    }
}

#[test]
fn a_delay_is_for_the_agents_above_it() {
    let body = "Crawl-delay: 99\nUser-agent: *\nnoise\nnoise\nCrawl-delay: 1\n\n\
                User-agent: Slow\nUser-agent: Googlebot\n# why\nCrawl-delay: 10\n\n\
                User-agent: Banned\nDisallow: /\n\n\
                User-agent: Twice\nAllow: /\nCrawl-delay: 7\nUser-agent: twice\nCrawl-delay: 3\n";
    for (agent, expected) in [
        ("Other", Some(1.0)),
        ("Slow/1.0", Some(10.0)),
        ("Googlebot-Image", Some(10.0)),
        ("Banned", None),
        ("Twice", Some(7.0)),
    ] {
        assert_eq!(delay(body, agent), expected, "{agent}");
    }
    // A delay does not end the group of rules (RFC 9309 §2.2.4).
    assert!(!Robots::parse(body, "Slow").is_allowed("/"));
}

#[test]
fn a_delay_is_a_plain_number_of_seconds() {
    let of = |value: &str| delay(&format!("User-agent: *\nCrawl-delay: {value}\n"), "Bot");
    for (value, seconds) in [("0", 0.0), ("0.25", 0.25), (".5", 0.5), ("10 # seconds", 10.0)] {
        assert_eq!(of(value), Some(seconds), "{value}");
    }
    for value in ["", ".", "-1", "1e3", "inf", "NaN", "1,5", "10s", "1.2.3", "1\u{0}0"] {
        assert_eq!(of(value), None, "{value}");
    }
    assert_eq!(of(&"9".repeat(400)), Some(f64::from(u32::MAX)));
}

#[test]
fn sitemaps_are_listed_wherever_they_stand() {
    let body = b"Sitemap: /\xc3\xa9 # a\nUser-agent: Other\nsitemap:\nSITEMAP: /caf\xe9\n";
    assert_eq!(Robots::parse(body, "Bot").sitemaps(), ["/é", "/caf%E9"]);
}

#[test]
fn nothing_past_the_size_limit_is_read() {
    let parse = |before_limit: &str, after_limit: &str| {
        let head = "User-agent: *\n";
        let padding = "\n".repeat(SIZE_LIMIT - head.len() - before_limit.len());
        Robots::parse([head, &padding, before_limit, after_limit].concat(), "Bot")
    };
    let robots = parse("Crawl-delay: 1", "0\nDisallow: /\nSitemap: /s.xml\n");
    assert!(robots.is_allowed("/") && robots.sitemaps().is_empty());
    assert_eq!(robots.crawl_delay(), None);
    assert_eq!(parse("Crawl-delay: 1", "\n").crawl_delay(), Some(Duration::from_secs(1)));
    assert!(parse("Sitemap: /s", ".xml\n").sitemaps().is_empty());
    assert!(!parse("Disallow: /p", "rivate\n").is_allowed("/public"));
}
