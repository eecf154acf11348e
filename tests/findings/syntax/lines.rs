//! Keys, stray text, and lines that run together.

use robotscope::checks::Family;

use super::{assert_cases, assert_lines};

#[test]
fn a_typo_is_an_error_only_if_google_loses_a_verdict() {
    assert_lines(&[
        (
            "Disalow: /a",
            "warning misspelt-key",
            "works in google, protego and crawler-commons, but not in rfc9309",
        ),
        ("Disallowed: /a", "warning misspelt-key", "works in google, but"),
        ("Disallop: /a", "error misspelt-key", "no parser. write `Disallow: /a`"),
        ("Dis-allow: /a", "error misspelt-key", "write `Disallow: /a`"),
        ("Dsiallow: /a\nDisallow: /a", "warning misspelt-key", ""),
        ("Disallow: /a\nAlow: /a/b", "error misspelt-key", "write `Allow: /a/b`"),
        ("Crawl delay: 5", "warning misspelt-key", "works in protego and crawler-commons, but"),
        ("Site map: https://example.com/s.xml", "warning misspelt-key", "`Sitemap`"),
        ("Sitemap 2: https://example.com/s.xml", "warning misspelt-key", "works in google"),
        ("Disallow", "warning missing-colon", "write `Disallow:`"),
        ("Disallow /a", "warning missing-colon", "works in google, protego and crawler-commons"),
        (
            "Disallow /wiki/Special:Search",
            "error missing-colon",
            "works in protego and crawler-commons, but",
        ),
        ("Disallow = /a", "error missing-colon", "write `Disallow: /a`"),
        ("Disallow; /a", "warning missing-colon", "works in google, but"),
        ("Disallow/a", "error missing-colon", "write `Disallow: /a`"),
        ("Sitemap https://example.com/s.xml", "warning missing-colon", "not in google"),
        ("DISALLOW : /a\n\tallow:/a/b # fine", "", ""),
    ]);
}

#[test]
fn a_lost_agent_is_blamed_for_its_orphans() {
    assert_cases(&[
        ("User_agent: *\nDisallow: /a\nDisallow: /b", "error misspelt-key", "in no group"),
        ("User agent *\nDisallow: /a", "error missing-colon", "write `User-agent: *`"),
        ("1 User-agent: *\n2 Disallow: /a", "error glued-directive", "Line 2 has the same"),
        ("User agent: *\nDisallow: /a", "warning misspelt-key", "works in google"),
        ("\u{200b}User-agent: *\nDisallow: /a", "error invisible-character", ""),
        ("User-\u{430}gent: *\nDisallow: /a", "error confusable", ""),
        ("\n\u{feff}User-agent: *\nDisallow: /a", "error stray-bom", ""),
        ("ï»¿User-agent: *\nDisallow: /a", "error stray-bom", ""),
        ("\0User-agent: *\nDisallow: /a", "error nul-byte", ""),
        ("“User-agent: *\nDisallow: /a", "error glued-directive", "`“` comes before it"),
    ]);
}

#[test]
fn prose_that_google_takes_for_a_key() {
    assert_lines(&[
        ("Disallow: /a\nAllowing nobody into: /a/b", "error prose-directive", "as `Allow: /a/b`"),
        ("DisallowAITraining: /drafts", "error prose-directive", "closes that path"),
        ("Disallow everything", "warning prose-directive", "matches nothing"),
        ("Disallow: /a\nUser agents we like: all\nDisallow: /b", "error prose-directive", "group"),
        ("Allow me to introduce myself", "warning stray-text", ""),
    ]);
}

#[test]
fn extensions_are_judged_by_who_honours_them() {
    assert_lines(&[
        ("Clean-param: ref /a\nContent-Signal: search=yes, ai-train=no", "", ""),
        ("Content-Usage: train-ai=n\nLicense: https://example.com/rsl.xml", "", ""),
        ("Host: example.com", "note unsupported-directive", "Yandex"),
        ("Crawl-delay: 0.5", "note unsupported-directive", "Bing"),
        ("Crawl-delay: 1.2.3", "warning unsupported-directive", "no plain number"),
        ("Crawl-delay: 10s", "warning unsupported-directive", "no plain number"),
        (
            "Allow: /\nUser-agent: Googlebot\nCrawl-delay: 5",
            "warning unsupported-directive",
            "its group",
        ),
        ("Noindex: /a", "warning unsupported-directive", "September 2019"),
        ("Deny: /a", "warning unknown-directive", "write `Disallow: /a`"),
        ("LLMs: https://example.com/llms.txt", "note unknown-directive", "`LLMs`"),
        ("LLM-Content: /llms-full.txt", "note unknown-directive", ""),
        ("Deny: /notes.txt", "warning unknown-directive", "write `Disallow: /notes.txt`"),
        ("Be-nice: yes", "warning unknown-directive", "`Be-nice`"),
    ]);
}

#[test]
fn a_run_of_stray_lines_is_one_finding() {
    assert_lines(&[
        ("Tides come\n\nand go\nsaid: the gull", "warning stray-text", "and 3 more lines"),
        ("No bots\nDisallow: /a\nAdded 17.6.2019", "warning stray-text, note stray-text", ""),
        ("// old\nDisallow: /a\n; Disallow: /b", "note stray-text", "Line 4 has the same"),
        ("/* ours,\n   not yours */", "note stray-text", "comment"),
        ("Never ever write Disallow: / in here", "warning stray-text", ""),
        ("Disallow:\n/a/", "error stray-text", "write `Disallow: /a/`"),
        ("Disallow: /a/\n/b/", "warning stray-text", "write `Disallow: /b/`"),
        ("https://example.com/sitemap.xml", "warning stray-text", "write `Sitemap: https"),
        ("We \u{2764}\u{fe0f} robots", "warning stray-text", ""),
    ]);
    assert_cases(&[
        ("```txt\nUser-agent: *\nDisallow: /a\n```", "note stray-text", "Markdown fence"),
        ("Error: not found", "warning stray-text", "no directive"),
        ("404 Not Found", "warning stray-text", "the file is text with no directive"),
        ("{\n \"error\": \"not found\",\n \"code\": 404\n}", "warning stray-text", "is JSON"),
    ]);
}

#[test]
fn directives_that_lost_a_line_break() {
    assert_cases(&[
        ("User-agent: * Disallow: /a", "error run-together", "`User-agent: *` and `Disallow: /a`"),
        (r"User-agent: *\nDisallow: /a\nAllow: /a/b", "error run-together", r"`\n` in place of"),
        ("# ours User-agent: * Disallow: /a", "error run-together", "where a comment ended"),
    ]);
    assert_lines(&[
        ("Disallow: /aDisallow: /b", "error run-together", "2 directives"),
        ("Disallow: /aCrawl-delay: 5", "error run-together", "`Disallow: /a` and"),
        ("Crawl-delay: 5 Disallow: /a", "error run-together", ""),
        ("Sitemap: https://a.example/s Sitemap: https://a.example/t", "warning run-together", ""),
        ("- Disallow: /a", "error glued-directive", "`-` comes before it"),
        ("Video Sitemap: https://example.com/v.xml", "warning glued-directive", ""),
        (
            "Disallow: /wiki/Sitemap:Index\nDisallow: /wiki/User_agent:\nDisallow: /?q=allow:all",
            "",
            "",
        ),
        ("Disallow: /a # was Disallow: /b", "", ""),
    ]);
}

#[test]
fn what_another_family_names_is_not_stray_as_well() {
    for (text, code) in [
        (
            "Warning: include(a.php): failed to open stream in /var/www/b.php on line 3",
            "server-error",
        ),
        (
            "<br />\n<b>Notice</b>: x in <b>/var/www/a.php</b> on line <b>3</b><br />",
            "server-error",
        ),
        (
            "Fatal error: Uncaught Error: x in /var/www/a.php:3\nStack trace:\n#0 {main}\n  thrown in /var/www/a.php on line 3",
            "server-error",
        ),
        (
            "Traceback (most recent call last):\n  File \"/srv/a.py\", line 3, in f\n    x()\nKeyError: 3",
            "server-error",
        ),
        ("<?php\n$a = $_GET['a'];\neval($a);\n?>", "script-code"),
        ("<script>\nlocation = 'https://example.net/';\n</script>", "script-code"),
        (
            "<div style=\"display:none\">\n<a href=\"https://example.net/\">win</a>\n</div>",
            "hidden-links",
        ),
        ("\x1b[2KAllow: /a", "terminal-escape"),
    ] {
        let body = format!("User-agent: *\nDisallow: /a\n{text}\n");
        let findings = robotscope::analyze(body.as_bytes(), None).findings;
        assert!(findings.iter().all(|it| it.code.family != Family::Syntax), "{findings:#?}");
        assert!(findings.iter().any(|it| it.code.name == code), "{text}");
    }
}
