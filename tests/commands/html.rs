//! `scan --format html`: what the report holds, what it leaves out, and that evidence stays text.

use std::collections::BTreeSet;

use crate::common::{corpus, files_in, in_package, robotscope, robotscope_with_stdin};
use robotscope::analyze;
use robotscope::report::{Origin, html};

const MARKUP: &str = "\"'><script>alert(1)</script><img src=x onerror=alert(2)>";

fn page(body: &[u8]) -> String {
    let (mut page, origin) = (Vec::new(), Origin { source: "robots.txt", archive: None });
    html::write(&mut page, origin, &analyze(body, None)).expect("a vector takes any bytes");
    String::from_utf8(page).expect("the page is UTF-8")
}

/// The values of the attributes that start with `opening`.
fn values<'a>(page: &'a str, opening: &str) -> Vec<&'a str> {
    let markup = page.split_once("<body>").and_then(|(_, rest)| rest.split_once("<script"));
    let (markup, _) = markup.expect("a body, and then the script");
    markup.split(opening).skip(1).filter_map(|rest| rest.split('"').next()).collect()
}

/// Nothing from the input is markup or hidden, and every link leads to a place on the page.
fn assert_sound(name: &str, page: &str) {
    assert_eq!(page.matches("<script").count(), 1, "{name}");
    assert!(!page.contains("<img src=x"), "{name}");
    assert_eq!(
        page.chars().find(|&c| c != '\n' && robotscope::escape::is_hidden(c)),
        None,
        "{name}"
    );
    assert!(values(page, " src=\"").iter().all(|url| url.starts_with("data:")), "{name}");
    let ids = values(page, " id=\"");
    let targets: BTreeSet<&str> = ids.iter().copied().collect();
    assert_eq!(targets.len(), ids.len(), "{name} repeats an id");
    for link in values(page, " href=\"").into_iter().filter(|&link| link != "#closed") {
        assert!(link.strip_prefix('#').is_some_and(|id| targets.contains(id)), "{name}: {link}");
    }
}

#[test]
fn every_sample_gives_a_sound_page() {
    for (name, body) in files_in(&in_package("samples")) {
        assert_sound(&name, &page(&body));
    }
    assert_sound("nothing", &page(b""));
}

#[test]
fn the_answer_comes_first_and_the_sound_can_be_played() {
    let page = robotscope(["samples/wav-polyglot.http", "--format", "html"]).stdout;
    let place = |text| page.find(text).unwrap_or_else(|| panic!("no {text}"));
    let order = ["A playable WAV file", "not text/plain", "The whole file", "Recovered rules"];
    assert!(order.map(place).is_sorted());
    assert!(page.contains("<audio controls preload=\"none\" src=\"data:audio/wav;base64,UklGR"));
    assert!(page.contains("raises UnicodeDecodeError") && page.contains("GPTBot"));
    assert!(!page.contains("Left out"));
}

#[test]
fn a_rule_is_marked_in_its_bytes_and_has_its_line() {
    let page = page(b"User-agent: *\nAllow: /a\n");
    let (_, window) = page.split_once("id=\"0xe..0x17\"").unwrap();
    assert!(window.contains("2a 0a <mark>41 6c</mark>"), "{window}");
    assert!(window.contains("<mark>6c 6f 77 3a 20 2f 61</mark> 0a"), "{window}");
    assert!(window.contains("Line 2 in the trace"));
}

#[test]
fn a_body_a_header_and_a_name_stay_text() {
    let hostile = format!("{MARKUP}\u{202e}\u{200b}");
    let saved = format!(
        "HTTP/1.1 200 OK\r\nContent-Type: {hostile}\r\n{hostile}\r\n\r\n\
         User-agent: {hostile}\nDisallow: /{hostile}\n{hostile}\x1b[2K\n"
    );
    let one = robotscope_with_stdin(["-", "--input", "http", "--format", "html"], saved.as_bytes());
    let many = robotscope(["samples", &hostile, "--format", "html"]);
    for page in [one.stdout, many.stdout] {
        assert_sound("hostile", &page);
        assert!(page.contains("&#60;script&#62;alert(1)") && page.contains(r"\u{202e}\u{200b}"));
    }
}

#[test]
fn a_few_rules_in_much_noise_get_a_wide_part_of_the_picture() {
    let mut body = vec![0; 2_000_000];
    fastrand::Rng::with_seed(1).fill(&mut body);
    let noise_and_text = [&[1; 200][..], b"\nwords between the noise\nSitemap: /a\n"].concat();
    let rules = b"\nUser-agent: *\nDisallow: /drafts/\n";
    body.splice(300_000..300_000, [&noise_and_text.repeat(40)[..], rules].concat());
    let page = page(&body);
    let parts: Vec<_> =
        values(&page, "<a class=\"").into_iter().filter(|it| it.contains(" w")).collect();
    let parts: Vec<_> = parts.into_iter().filter(|it| !it.starts_with("tag")).collect();
    assert!(parts.len() <= 11 && parts.contains(&"directives w4 ruled"), "{parts:?}");
    assert!(page.contains("Google stops at 500 KiB"));
}

#[test]
fn a_long_list_is_cut_with_its_count_and_spares_the_next_group() {
    let body =
        format!("User-agent: a\n{}User-agent: b\nAllow: /last\n", "Allow: /x\n".repeat(1199));
    let page = page(body.as_bytes());
    assert_sound("long", &page);
    assert!(page.contains("1,000 live rules: see") && page.contains("901 lines: see"));
    assert!(page.contains("<code>/last</code>") && page.contains("Line 1,202 in the trace"));
}

#[test]
fn many_inputs_give_one_overview() {
    let inputs =
        ["bom.txt", "hidden-links.txt", "absent.txt"].map(|name| format!("samples/{name}"));
    let run = robotscope(inputs.iter().map(String::as_str).chain(["--format", "html"]));
    assert_eq!((run.code, run.stdout.matches("<!doctype").count()), (2, 1));
    for text in ["1 of 2 inputs has errors.", "<code>hidden-links</code>", "</b>: no such file"] {
        assert!(run.stdout.contains(text), "{text}");
    }
    assert!(run.stdout.find("samples/hidden-links.txt") < run.stdout.find("samples/bom.txt"));
}

#[test]
#[ignore = "too slow without optimisation"]
fn the_report_on_64_mib_is_under_5_mb() {
    const SIZE: usize = 64 << 20;
    let samples = files_in(&in_package("samples")).into_iter().map(|(_, body)| body);
    let everything = samples.filter(|body| body.len() < 50_000).collect::<Vec<_>>().join(&b'\n');
    let rule = format!("User-agent: {0}\nDissalow /{0} #{0}\n", "\"\u{200b}".repeat(100));
    let mut sound = std::fs::read(in_package("samples/embed/sound.wav")).unwrap();
    sound.resize(SIZE / 2, 0x80);
    for at in [4, 40] {
        let length = u32::try_from(sound.len() - at - 4).unwrap();
        sound[at..at + 4].copy_from_slice(&length.to_le_bytes());
    }
    let mixed = [rule.repeat(400).as_bytes(), &sound, &everything.repeat(6)].concat();
    for unit in [&b"User-agent: *\nDisallow: /a\n"[..], rule.as_bytes(), &mixed] {
        let page = page(&unit.iter().copied().cycle().take(SIZE).collect::<Vec<_>>());
        println!("{} bytes", page.len());
        assert!(page.len() < 5_000_000 && page.contains("parsers past the first"));
        assert_eq!(page.contains("The first 1.0 MiB of 32.0 MiB."), unit == mixed);
    }
}

#[test]
#[ignore = "needs the real files in ROBOTSCOPE_CORPUS"]
fn real_files_give_sound_pages() {
    for (name, body) in corpus().into_iter().step_by(4) {
        assert_sound(&name, &page(&body));
    }
}
