//! Agents, paths and sitemaps.

use robotscope::analyze;
use robotscope::http::{Fields, Response};
use robotscope::jobs::suggest::Suggester;

use super::{assert_cases, assert_lines};

#[test]
fn agents_get_their_corrected_form() {
    let warning = "warning invalid-agent";
    assert_cases(&[
        ("User-agent: GPTBot, CCBot", warning, "`User-agent: GPTBot` and `User-agent: CCBot`"),
        ("User-agent: Googlebot Bingbot", warning, "several crawlers"),
        ("User-agent: Google Bot", warning, "write `User-agent: Googlebot`"),
        ("User-agent: “Bingbot”", warning, "write `User-agent: Bingbot`"),
        ("User-agent: Mozilla/5.0 (compatible; AhrefsBot/7.0)", warning, "`User-agent: AhrefsBot`"),
        (
            "User-agent: Mozilla/4.0 (compatible; MS Search Robot)",
            "note invalid-agent",
            "a whole header",
        ),
        ("User-agent: Googlebot Mobile", warning, "reads it as `Googlebot`"),
        ("User-agent: FrontPage [NC,OR]", "note invalid-agent", ""),
        ("User-agent: *bot*", warning, "not a wildcard"),
        ("User-agent: *;", warning, "write `User-agent: *`"),
        ("User-agent:", warning, "no name"),
        ("User-agent: 🐔", warning, "names nobody"),
        ("User-agent: Googlebot/2.1", "note invalid-agent", "write `User-agent: Googlebot`"),
        ("User-agent: Mediapartners-Google*", "note invalid-agent", ""),
        ("User-agent: MJ12bot\nUser-agent: Sogou web spider", "note invalid-agent", "as `MJ`"),
        ("User-agent: ia_archiver # fine", "", ""),
    ]);
}

#[test]
fn a_void_path_is_an_error_if_a_verdict_depends_on_it() {
    let error = "error invalid-path";
    assert_lines(&[
        ("Disallow: admin/", error, "works in wget, but not in google"),
        ("Disallow: https://example.com/a/", error, "write `Disallow: /a/`"),
        ("Disallow: www.example.com/a/", error, "write `Disallow: /a/`"),
        ("Disallow: “/a/”", error, "write `Disallow: /a/`"),
        ("Disallow: /a/, /b/ /c/", error, "`Disallow: /a/`, `Disallow: /b/` and `Disallow: /c/`"),
        ("Disallow: /a/,/b/,/c/", error, "several"),
        ("Disallow: /*.pdf,*.doc", error, "several"),
        ("Disallow:: /a", error, "write `Disallow: /a`"),
        ("Disallow: /option,com_x/a:b,\nDisallow: *,*\nDisallow: /page,*print", "", ""),
        ("Disallow: /a/ // old", error, "write `Disallow: /a/`, and"),
        ("Disallow: /a/ /* old */", error, "remark"),
        ("Disallow: /a/ ; old", error, "remark"),
        (r"Disallow: \a\b", error, "write `Disallow: /a/b`"),
        ("Disallow: /a\nAllow: a/b", error, "write `Allow: /a/b`"),
        ("Disallow: /a\nDisallow: admin/", "note invalid-path", "nothing is lost"),
        ("Allow: a/b", "note invalid-path", ""),
        ("Disallow: https://staging.example.com/", "warning invalid-path", "its own host"),
        ("Disallow: .pdf", "warning invalid-path", "write `Disallow: /*.pdf`"),
        (r"Disallow: /\d{4}/(a|b)", "warning invalid-path", "regular expression"),
        (r"Disallow: ^/.*\.pdf$", "warning invalid-path", "write `Disallow: /*.pdf$`"),
        ("Disallow: /a\nUser-agent: *\nAllow: a/b", error, ""),
        ("Disallow: /*.pdf$/", "warning invalid-path", "write `Disallow: /*.pdf$`"),
        ("Disallow: /$metadata", "note invalid-path", ""),
        ("Disallow: /#/admin", "error invalid-path, error blocks-everything", "whole site"),
        ("Disallow: /page#top", "warning invalid-path", "is `Disallow: /page`"),
        ("Disallow: *.gif$\nDisallow: /a:b\nDisallow: /c# a comment\nAllow:", "", ""),
    ]);
}

#[test]
fn unencoded_paths_are_never_errors() {
    assert_lines(&[
        ("Disallow: /a b/", "warning unencoded-path", "not in google"),
        ("Disallow: /müsli", "note unencoded-path", "write `Disallow: /m%C3%BCsli`"),
        ("Disallow: /{id}", "note unencoded-path", "`Disallow: /%7Bid%7D`"),
        ("Disallow: /m%C3%BCsli", "", ""),
    ]);
}

#[test]
fn sitemaps_must_be_whole_urls() {
    let (warning, whole) =
        ("warning invalid-sitemap", "write `Sitemap: https://example.com/s.xml`");
    assert_cases(&[
        ("Sitemap: /s.xml", warning, "is relative"),
        ("Sitemap: s.xml", warning, "is relative"),
        ("Sitemap: example.com/s.xml", warning, whole),
        ("Sitemap: //example.com/s.xml", warning, whole),
        ("Sitemap: https:///s.xml", warning, "has no host"),
        ("Sitemap: https://undefined/s.xml", warning, "template"),
        ("Sitemap: http://localhost:3000/s.xml", warning, "its own machine"),
        ("Sitemap: http://2130706433/s.xml", warning, "its own machine"),
        ("Sitemap: htps://example.com/s.xml", warning, whole),
        ("Sitemap: https//example.com/s.xml", warning, whole),
        ("Sitemap: http://https://example.com/s.xml", warning, whole),
        ("Sitemap: \"https://example.com/s.xml\"", warning, whole),
        ("Sitemap: {{ site.url }}/s.xml", "warning unrendered-source", "template"),
        ("Sitemap: https://[DOMAIN]/s.xml", warning, "no valid host"),
        ("Sitemap: https://example.com/a, https://example.com/b", warning, "several"),
        ("Sitemap:\nhttps://example.com/sitemap.xml", "warning stray-text", "write `Sitemap: h"),
        ("Sitemap: file:///site/sitemap.xml", warning, "HTTP URL"),
        (
            "Sitemap: https://example.com/s.xml\"",
            warning,
            "write `Sitemap: https://example.com/s.xml`",
        ),
        ("Sitemap: https://example.com/s.xml.gz (main)", warning, "stray text"),
        ("Sitemap: https://example.com/s.xml;jsessionid=1", "", ""),
        ("Sitemap:", warning, "no URL"),
        ("Sitemap: HTTPS://example.com:8443/a b.xml\nSitemap: https://bücher.example/s", "", ""),
    ]);
}

#[test]
fn a_faulty_path_is_judged_alike_wherever_it_stands() {
    let both = "error invalid-path, note invalid-path";
    assert_lines(&[
        ("Disallow: /a/\nDisallow: b/\nDisallow: a/x", both, "`b/`"),
        ("Disallow: /a/\nDisallow: a/x\nDisallow: b/", both, "`b/`"),
    ]);
}

#[test]
fn advice_drops_the_punctuation_of_source_code_and_markdown() {
    assert_lines(&[
        ("disallow: '/private/',", "error invalid-path", "write `Disallow: /private/`"),
        ("sitemap: \"https://example.com/s.xml\";", "warning invalid-sitemap", "/s.xml`"),
        ("Sitemap: [map](https://example.com/s.xml)", "warning invalid-sitemap", "Markdown link"),
        ("userAgent: '*',", "warning misspelt-key, warning invalid-agent", ""),
    ]);
}

#[test]
fn many_wildcards_do_not_make_a_harmless_path_an_error() {
    let lines = |line: fn(usize) -> String| (0..5000).map(line).collect::<String>();
    let wildcards = lines(|n| format!("Disallow: /*.type{n}$\n"));
    let covered = lines(|n| format!("Disallow: old/{n}\n"));
    let body = format!("User-agent: *\nDisallow: /old/\n{wildcards}{covered}");
    assert_lines(&[(&body, "note invalid-path", "4,999 more lines")]);
}

#[test]
fn a_bound_on_the_verdicts_of_faulty_lines_is_reported() {
    let letters = |n: usize| (0..12).map(|bit| ["*a", "*b"][n >> bit & 1]).collect::<String>();
    let wildcards = (0..4096).map(|n| format!("Allow: /{}*c\n", letters(n))).collect::<Vec<_>>();
    let faulty = format!("Disallow: {}\n", "ab".repeat(500)).repeat(120);
    let body = format!("User-agent: *\n{}{faulty}", wildcards.concat());
    let report = analyze(body.as_bytes(), None);
    assert!(report.truncations().any(|cap| cap.what == "verdicts of faulty lines"));
}

#[test]
fn advice_never_widens_a_rule_on_a_guess() {
    let (error, warning) = ("error invalid-path", "warning invalid-path");
    assert_lines(&[
        ("Disallow: $", warning, "the rest is literal"),
        ("Disallow: -", warning, "the rest is literal"),
        ("Disallow: {path}", warning, "the rest is literal"),
        (r"Disallow: C:\www\a", error, "the rest is literal"),
        ("Disallow: /*$*", "note invalid-path", "write `Disallow: /*%24*`"),
        (r"Disallow: /*\", "note unencoded-path", "write `Disallow: /*%5C`"),
        (r"Disallow: /*\*", "note unencoded-path", "write `Disallow: /*%5C*`"),
        ("Allow:\n/a", "warning stray-text", "write `Allow: /a`"),
    ]);
}

#[test]
fn advice_undoes_what_was_done_to_a_path() {
    let (error, warning) = ("error invalid-path", "warning invalid-path");
    assert_lines(&[
        (r"Disallow: /\*.pdf", error, "write `Disallow: /*.pdf`"),
        (r"Disallow: /wp\_admin/", error, "write `Disallow: /wp_admin/`"),
        (r"Disallow: \_private\a", error, "write `Disallow: /_private/a`"),
        ("Disallow: ~", warning, "write `Disallow: /~`"),
        ("Disallow: ../a", error, "write `Disallow: /a`"),
        ("Disallow: /a/ (old pages)", error, "write `Disallow: /a/`, and"),
        ("Disallow: /a (1).pdf", "warning unencoded-path", "/a%20(1).pdf"),
        ("Disallow: /Россия\nDisallow: /größe", "note unencoded-path", ""),
        ("Disallow: /page/[0-9]", warning, "regular expression"),
        ("Disallow: /*?a[]=\nDisallow: /*?b[0]=", "", ""),
        ("Disallow /a /b", "error missing-colon, error invalid-path", ""),
        ("Disalow: a/", "error invalid-path, warning misspelt-key", "write `Disallow: /a/`"),
        ("Disallow: Disallow: /a", "error run-together", "write `Disallow: /a`"),
        ("Disallow: /a`r`nDisallow: /b", "error run-together", "`Disallow: /a` and"),
    ]);
}

#[test]
fn advice_undoes_what_was_done_to_a_sitemap() {
    let (warning, whole) = ("warning invalid-sitemap", "`Sitemap: https://a.org/sitemap.xml`");
    assert_cases(&[
        ("Sitemap: https://a.orgsitemap.xml", warning, whole),
        ("Sitemap:: https://a.org/sitemap.xml", warning, whole),
        (r"Sitemap: https:\/\/a.org\/sitemap.xml", warning, whole),
        (r"Sitemap: https://a.org\sitemap.xml", warning, whole),
        ("Sitemap: undefined/sitemap.xml", warning, "template"),
    ]);
}

/// The titles of all fixes for `line`, in a file that `https://example.com` serves.
fn fix_titles(line: &str) -> Vec<String> {
    let url = Some("https://example.com/robots.txt".to_owned());
    let response = Response { url, ..Response::described(200, Fields::default()) };
    let body = format!("User-agent: *\n{line}\n");
    let report = analyze(body.as_bytes(), Some(&response));
    let mut titles = Vec::new();
    for finding in &report.findings {
        titles.extend(Suggester::new(&report).fixes(finding).iter().map(|it| it.title.to_owned()));
    }
    titles
}

#[test]
fn a_corrected_path_matches_what_was_meant() {
    for (written, meant) in [
        (r"\.pdf$", "/*.pdf$"),
        (r"\?sort=", "/*?sort="),
        (r"^\.git", "/.git"),
        (r"index\.php", "/index.php"),
        ("../../a", "/a"),
    ] {
        let title = format!("write `Disallow: {meant}`");
        assert_eq!(fix_titles(&format!("Disallow: {written}")), [title]);
    }
    for regex in ["^/admin/?$", "^/a|^/b", r"^/.*?\.pdf"] {
        assert_eq!(fix_titles(&format!("Disallow: {regex}")), [""; 0], "{regex}");
    }
}

#[test]
fn only_a_path_is_joined_to_the_sites_address() {
    for (written, meant) in [
        ("/feed", "feed"),
        ("maps/a.xml", "maps/a.xml"),
        ("SiteMap.aspx", "SiteMap.aspx"),
        ("sitemap.php?p=/a", "sitemap.php?p=/a"),
        ("https://example.com/ sitemap.xml", "sitemap.xml"),
    ] {
        let title = format!("write `Sitemap: https://example.com/{meant}`");
        assert_eq!(fix_titles(&format!("Sitemap: {written}")), [title]);
    }
    for value in ["none", "[your sitemap]", "www.example.com", "%URL%/a.xml", "SITE_URL/a.xml"] {
        assert_eq!(fix_titles(&format!("Sitemap: {value}")), [""; 0], "{value}");
    }
    assert_cases(&[("Sitemap: https://example.com?feed=sitemap.xml", "", "")]);
}

#[test]
fn a_list_of_agents_is_split_however_it_is_joined() {
    let both = "write `User-agent: GPTBot` and `User-agent: CCBot`";
    for joint in [" and ", " & ", "/", " / ", "\t", ", and "] {
        let line = format!("User-agent: GPTBot{joint}CCBot");
        assert_cases(&[(&line, "warning invalid-agent", both)]);
    }
    assert_cases(&[
        ("User-agent: Bingbot, GPTBot CCBot", "warning invalid-agent", "`User-agent: CCBot`"),
        ("User-agent: Googlebot/*", "note invalid-agent", "more than a product token"),
    ]);
}

#[test]
fn a_site_is_not_taken_for_a_file_store_by_its_name() {
    for host in ["self-storage.example", "ecstatic.example", "azurehotel.example"] {
        let lines = format!("Disallow: /a\nSitemap: https://{host}/a.xml");
        assert_lines(&[(&lines, "warning blocked-sitemap", "")]);
    }
}
