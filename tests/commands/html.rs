//! `scan --format html`: what the report holds, what it leaves out, and that evidence stays text.

use std::collections::BTreeSet;

use crate::common::{
    corpus, files_in, in_package, robotscope, robotscope_in, robotscope_with_stdin,
};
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

/// Lines that start alike and end with their index.
fn numbered(start: &str, count: usize) -> String {
    (0..count).map(|index| format!("{start}{index}\n")).collect::<Vec<_>>().concat()
}

/// What follows `opening`, up to `closing`.
fn between<'a>(page: &'a str, opening: &str, closing: &str) -> &'a str {
    let (_, rest) = page.split_once(opening).unwrap_or_else(|| panic!("no {opening}"));
    rest.split(closing).next().unwrap_or(rest)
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
fn the_contents_name_the_lists_that_the_report_has() {
    let page = page(b"User-agent: *\nDisallow: /a\nSitemap: https://a.example/sitemap.xml\n");
    let contents = between(&page, "<nav class=\"contents\"", "</nav>");
    assert!(contents.contains("#sitemaps\">Sitemaps<") && !contents.contains("Hosts"));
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
fn findings_come_before_the_picture_of_a_text_file() {
    let page = page(b"User-agent: *\nDisalow: /a\n# b\n");
    let order = ["<dt>Next", "id=\"findings\"", "id=\"rules\"", "id=\"picture\""];
    assert!(order.map(|text| page.find(text).unwrap()).is_sorted());
}

#[test]
fn every_injected_line_can_be_read_under_its_finding() {
    let link =
        |index| format!("<a href=https://{index}.example/{}>pills{index}</a>", "a/".repeat(90));
    for separator in ["\n", "\r\n", ""] {
        let links = (0..1000).map(link).collect::<Vec<_>>().join(separator);
        let page =
            page(format!("User-agent: *\n<div style=display:none>{links}</div>\n").as_bytes());
        assert_sound("links", &page);
        let finding = between(&page, "<code>hidden-links</code>", "</article>");
        assert!((0..1000).all(|index| finding.contains(&format!("pills{index}&"))));
    }
}

#[test]
fn text_can_be_read_after_padding_and_without_a_finding() {
    let (rules, comments) = (numbered("Allow: /", 400), numbered("# remark ", 400));
    for (padding, label) in [(" ", "«300 spaces»"), ("\t ", "«600 mixed blanks»")] {
        let line = format!("Allow: /a{}# the end\n", padding.repeat(300));
        for before in ["", &rules, &comments] {
            let page = page(format!("User-agent: *\n{before}{line}").as_bytes());
            assert_sound("padding", &page);
            let trace = between(&page, "id=\"trace\"", "</section>");
            assert!(trace.contains(&format!("Allow: /a{label}# the end")), "{trace}");
            assert!(before.lines().all(|line| trace.contains(&format!(">{line}<"))));
        }
    }
}

#[test]
fn a_line_that_is_repeated_is_shown_once() {
    let padding = ["Allow: /pad\n", "# pad\n", "\n"].map(|line| line.repeat(2000)).concat();
    let page = page(format!("User-agent: *\n{padding}Disallow: /end\n").as_bytes());
    assert_sound("repeats", &page);
    assert!(page.matches("pad<").count() < 20);
    assert!(page.contains("># pad<small>and 1,99") && page.contains(" empty lines<"));
}

#[test]
fn text_that_does_not_fit_is_said_to_be_left_out() {
    let page = page(numbered("# a remark that has the number ", 20_000).as_bytes());
    assert!(page.len() < 1_000_000 && page.contains("no room for the rest, from line "));
    assert!(between(&page, "id=\"omissions\"", "</section>").contains("Some of the text"));
}

#[test]
fn a_row_of_an_overview_has_lines_counts_and_a_fix() {
    let folder = tempfile::tempdir().unwrap();
    let body = "User-agent: *\nDisallow: a/\nDisallow: b/\n";
    std::fs::write(folder.path().join("it's.txt"), body).unwrap();
    let page = robotscope_in(folder.path(), ["it's.txt", "absent", "--format=html"], b"").stdout;
    let row = between(&page, "<details class=\"input\"", "</details>").replace("&#39;", "'");
    for text in
        [" error", "line 2", "write <code>Disallow: /a/</code>", r"scan 'it'\''s.txt' --format"]
    {
        assert!(row.contains(text), "{text}: {row}");
    }
    assert!(page.find("id=\"inputs\"") < page.find("id=\"chart\""));
}

#[test]
fn an_overview_leads_to_the_report_on_one_record_and_lists_each_code() {
    let record = |host: &str, body: &str| {
        let response = format!("HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\n{body}");
        format!(
            "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://{host}/robots.txt\r\n\
             Content-Length: {}\r\n\r\n{response}\r\n\r\n",
            response.len()
        )
    };
    let worse = record("a.example", "User-agent: *\nDisallow: a/\n").repeat(501);
    let archive = worse.clone() + &record("b.example", "\u{feff}User-agent: *\nDisallow: /b\n");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.warc"), archive).unwrap();
    let run = |command: &str| robotscope_in(folder.path(), command.split(' '), b"");

    let overview = run("scan a.warc --format html").stdout;
    assert!(overview.contains("501 of 502 are listed"));
    let row = between(&overview, "data-codes=\"bom", "</details>");
    let command = between(row, "class=\"command\">robotscope ", "</code>");
    assert_eq!(
        command,
        format!("scan a.warc --offset {} --format html -o report.html", worse.len())
    );
    assert_eq!(run(command).code, 0);
    let report = std::fs::read_to_string(folder.path().join("report.html")).unwrap();
    assert!(report.contains("Recovered rules") && report.contains("<code>/b</code>"));

    assert!(
        run("scan a.warc --offset 1").stderr.contains("no response for a robots.txt at offset 1")
    );
    assert!(run("scan report.html --offset 0").stderr.contains("is for a WARC or HAR file"));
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
        format!("User-agent: a\n{}User-agent: b\nAllow: /last\n", numbered("Allow: /", 1199));
    let page = page(body.as_bytes());
    assert_sound("long", &page);
    assert!(page.contains("1,000 live rules: see") && page.contains("901 lines: see"));
    assert!(page.contains(r##"1,000 more rules, from <a href="#line-201">"##));
    assert!(page.contains(r#"id="line-1200">Allow: /1198<"#));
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
