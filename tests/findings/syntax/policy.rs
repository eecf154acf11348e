//! Valid files that do the wrong thing.

use robotscope::analyze;
use robotscope::edit::{self, Applicability};
use robotscope::http::{Fields, Response};
use robotscope::jobs::suggest::Suggester;
use robotscope::parser::GOOGLE;
use robotscope::policy::{Policy, Verdict};

use super::{assert_cases, assert_lines};

/// The file after the first fix of its first finding, which must be the owner's choice.
fn after_choice(body: &str) -> Vec<u8> {
    let report = analyze(body.as_bytes(), None);
    let suggestions = Suggester::new(&report).fixes(&report.findings[0]);
    assert_eq!(suggestions[0].applicability, Applicability::Choice);
    let fixed = edit::apply(body.as_bytes(), suggestions[0].edits);
    assert_eq!(analyze(&fixed, None).findings, [], "{}", fixed.escape_ascii());
    fixed
}

#[track_caller]
fn assert_googlebot(body: &[u8], allowed: &[&str], disallowed: &[&str]) {
    let policy = Policy::parse(&GOOGLE, body);
    for (urls, verdict) in [(allowed, Verdict::Allow), (disallowed, Verdict::Disallow)] {
        for url in urls {
            assert_eq!(policy.decide("Googlebot", url).verdict, verdict, "{url}");
        }
    }
}

#[test]
fn a_named_group_drops_the_rules_for_star() {
    let (warning, note) = ("warning shadowed-rules", "note shadowed-rules");
    assert_lines(&[
        ("Disallow: /a\nUser-agent: Googlebot\nAllow: /*.css", warning, "That opens `/a`."),
        ("Disallow: /a\nUser-agent: GPTBot\nAllow: /", warning, "an addition"),
        ("Disallow: /a\nUser-agent: Bingbot\nDisallow: /b", warning, "an addition"),
        ("Disallow: /a\nDisallow: /b\nUser-agent: Bingbot\nDisallow: /a", warning, "not kept up"),
        ("Disallow: /admin\nDisallow: /b\nUser-agent: Bingbot\nDisallow: /b", warning, "`/admin`"),
        (
            "Disallow: /images\nDisallow: /b\nUser-agent: Bingbot\nDisallow: /b",
            note,
            "may be meant",
        ),
        ("Disallow: /a\nUser-agent: Googlebot\nDisallow:", note, "may be meant"),
        ("Disallow: /a\nUser-agent: SeznamBot\nAllow: /b", note, "SeznamBot"),
        ("Disallow: /a\nUser-agent: Googlebot\nAllow: /a", "", ""),
        ("Disallow: /a/b\nUser-agent: Googlebot\nDisallow: /a", "", ""),
        ("Disallow: /a\nUser-agent: Mediapartners-Google\nAllow: /", "", ""),
        ("Disallow: /a\nUser-agent: GPTBot\nDisallow: /\nAllow: /about", "", ""),
        ("User-agent: Googlebot\nDisallow: /a\nUser-agent: Googlebot\nAllow: /b", "", ""),
    ]);
}

#[test]
fn repeating_the_rules_keeps_their_exceptions() {
    let fixed = after_choice(
        "User-agent: *\nDisallow: /wp-admin/\nAllow: /wp-admin/ajax\n\nUser-agent: Googlebot # ours\nAllow: /\n",
    );
    assert_googlebot(&fixed, &["/", "/wp-admin/ajax"], &["/wp-admin/users"]);
}

#[test]
fn repeating_the_rules_spares_the_others_in_the_group() {
    let fixed = after_choice(
        "User-agent: *\nDisallow: /offers/\n\nUser-agent: AdsBot-Google\nUser-agent: Googlebot\nAllow: /\n",
    );
    assert_googlebot(&fixed, &["/"], &["/offers/a"]);
    let verdict = |agent| Policy::parse(&GOOGLE, &fixed).decide(agent, "/offers/a").verdict;
    assert_eq!(["AdsBot-Google", "Other"].map(verdict), [Verdict::Allow, Verdict::Disallow]);
}

#[test]
fn repeating_the_rules_keeps_scripts_and_styles_open() {
    let fixed = after_choice(
        "User-agent: *\nDisallow: /includes/\n\nUser-agent: Googlebot\nAllow: /*.js\nAllow: *.css$\n",
    );
    let closed = ["/includes/a.php", "/includes/a.css.map"];
    assert_googlebot(&fixed, &["/includes/a.js?v=1", "/includes/a/b.css"], &closed);
}

#[test]
fn repeating_the_rules_leaves_out_those_that_would_do_harm() {
    let fixed = after_choice(
        "User-agent: *\nDisallow: /admin/\nDisallow: /*.css$\nDisallow: /maps/\n\n\
         User-agent: Googlebot\nAllow: /\nSitemap: https://shop.example/maps/all.xml\n",
    );
    assert_googlebot(&fixed, &["/a.css", "/maps/all.xml"], &["/admin/a"]);
}

#[test]
fn a_closed_home_page_is_reported_with_its_exceptions() {
    let warning = "warning blocks-everything";
    assert_lines(&[
        ("Disallow: /\nAllow: /sitemap.xml", warning, "The exceptions: `Allow: /sitemap.xml`."),
        ("Disallow: /$", warning, "closes the home page"),
        ("Disallow: /\nAllow: /$", "", ""),
        ("Disallow: / # until the launch", warning, "the whole site"),
    ]);
}

#[test]
fn an_accidental_ban_is_an_error_and_its_cause_leads() {
    for (body, cause) in [
        ("User-agent: bingbot\nCrawl-delay: 5\n\nUser-agent: a\nDisallow: /\n", "merged-group"),
        ("User-agent: Yandex\nHost: a.example\nUser-agent: a\nDisallow: /\n", "merged-group"),
        ("User-agent: *\nDisallow: /a\nUser-agnet: a\nDisallow: /\n", "misspelt-key"),
        ("User-agent: *\nDisallow: /\0drafts\n", "nul-byte"),
        ("User-agent: Googlebot Mobile\nDisallow: /\n", "invalid-agent"),
    ] {
        let report = analyze(body.as_bytes(), None);
        let labels: Vec<String> = report.findings.iter().map(super::label).collect();
        assert!(labels.contains(&"error blocks-everything".to_owned()), "{body:?}: {labels:?}");
        assert_eq!(report.leading_finding().map(|it| it.code.name), Some(cause));
        assert!(report.summary().headline.starts_with("By accident, the whole site is closed"));
    }
}

#[test]
fn assets_count_only_if_a_rule_is_about_them() {
    let warning = "warning blocked-assets";
    assert_lines(&[
        ("Disallow: /*.js$", warning, "all scripts"),
        ("Disallow: *.css", warning, "all style sheets"),
        ("Disallow: /_next/\nAllow: /*.js", warning, "`Allow: /*.js` on line 3 is shorter"),
        ("Disallow: /wp-content/", warning, "WordPress theme"),
        ("Disallow: /_next/\nAllow: /_next/static/", "", ""),
        ("Disallow: /_next/\nAllow: /_next/data/*.json", warning, "Next.js"),
        ("Disallow: /_next/data/", "", ""),
        ("Disallow: /wp-content/\nAllow: /wp-content/themes/ours/", "", ""),
        ("Disallow: /*.json$\nDisallow: /ads/*.js\nDisallow: /_", "", ""),
    ]);
    assert_cases(&[("User-agent: GPTBot\nDisallow: /*.js$", "", "")]);
}

#[test]
fn the_fix_for_assets_wins() {
    let fixed = after_choice("User-agent: *\nDisallow: /wp-content/themes/\n");
    let assets = ["/wp-content/themes/a/style.css?ver=2", "/wp-content/themes/a/b.js"];
    assert_googlebot(&fixed, &assets, &["/wp-content/themes/a/index.php"]);
    let fixed = after_choice("User-agent: *\nDisallow: /_next/static/\n");
    assert_googlebot(&fixed, &["/_next/static/css/a.css"], &[]);
    let fixed = after_choice("User-agent: *\nDisallow: /_next/\nDisallow: /_next/image\n");
    assert_googlebot(&fixed, &["/_next/static/a.js"], &["/_next/image?url=a"]);
}

#[test]
fn an_extension_without_a_slash_gets_the_allow_that_wins() {
    let fixed = after_choice("User-agent: *\nAllow: .js\nDisallow: /plugin\n");
    assert_googlebot(&fixed, &["/plugin/a.js"], &["/plugin/a.php"]);
}

#[test]
fn only_the_sites_own_sitemap_can_be_closed() {
    assert_lines(&[
        (
            "Disallow: /*.xml$\nSitemap: https://example.com/a.xml",
            "warning blocked-sitemap",
            "line 2",
        ),
        (
            "Disallow: /\nAllow: /$\nSitemap: https://example.com/a.xml",
            "warning blocked-sitemap",
            "",
        ),
        ("Disallow: /\nSitemap: https://example.com/a.xml", "warning blocks-everything", ""),
        ("Disallow: /a\nSitemap: https://shop.AzureEdge.net/a.xml", "", ""),
        ("Disallow: /a\nSitemap: https://bucket.s3.amazonaws.com/a.xml", "", ""),
        (
            "Disallow: /a\nSitemap: https://a.example/b.xml\nSitemap: https://b.example/a.xml",
            "",
            "",
        ),
    ]);
    let fixed =
        after_choice("User-agent: *\nDisallow: /api/\nSitemap: https://example.com/api/a.xml");
    assert_googlebot(&fixed, &["/api/a.xml"], &["/api/b"]);
}

#[test]
fn a_name_that_no_crawler_has() {
    let warning = "warning invalid-agent";
    assert_cases(&[
        (
            "User-agent: OpenAI\nDisallow: /",
            warning,
            "`GPTBot`, `OAI-SearchBot` and `ChatGPT-User`",
        ),
        ("User-agent: GoogleExtended\nDisallow: /", warning, "`User-agent: Google-Extended`"),
        ("User-agent: GPT-Bot\nDisallow: /", warning, "`User-agent: GPTBot`"),
        ("User-agent: OpenAI\nUser-agent: GPTBot\nDisallow: /", "note invalid-agent", "real token"),
        ("User-agent: Google\nDisallow: /", warning, "`User-agent: Googlebot`"),
        ("User-agent: Bing\nUser-agent: Bingbot\nDisallow: /a", "note invalid-agent", "real token"),
        ("User-agent: Terra Cotta\nDisallow: /", "note invalid-agent", "keep it"),
        ("User-agent: BLEXBot*\nDisallow: /", "note invalid-agent", ""),
    ]);
}

#[test]
fn a_placeholder_is_literal() {
    assert_lines(&[
        ("Disallow: /[slug]/print/", "warning invalid-path", "`Disallow: /*/print/`"),
        ("Disallow: /users/:id/edit", "warning invalid-path", "`Disallow: /users/*/edit`"),
        ("Disallow: /wiki/Special:Search", "", ""),
    ]);
    for path in ["/[slug]/", "/:id", "/[lang]/[slug]"] {
        let body = format!("User-agent: *\nDisallow: {path}\n");
        let report = analyze(body.as_bytes(), None);
        let fixes = Suggester::new(&report).fixes(&report.findings[0]);
        assert!(fixes.is_empty(), "a wildcard for {path} would close the site");
    }
}

#[test]
fn a_sitemap_belongs_on_the_live_site() {
    let codes = |site: Option<&str>, host: &str| {
        let url = site.map(|site| format!("https://{site}/robots.txt"));
        let response = Response { url, ..Response::described(200, Fields::default()) };
        let body = format!("Sitemap: https://{host}/sitemap.xml\n");
        analyze(body.as_bytes(), Some(&response))
            .findings
            .iter()
            .map(|it| it.code.name)
            .collect::<Vec<_>>()
    };
    let shop = Some("shop.example");
    for (site, host) in [
        (None, "staging.shop.example"),
        (None, "www.yourdomain.com"),
        (None, "shop-git-main.vercel.app"),
        (None, "192.168.1.4"),
        (shop, "shop.netlify.app"),
        (shop, "dev.shop.example"),
        (shop, "example.com"),
    ] {
        assert!(codes(site, host).contains(&"invalid-sitemap"), "{host}");
    }
    for (site, host) in [
        (None, "dev.shop.example"),
        (None, "shop.netlify.app"),
        (None, "home-staging.wordpress.com"),
        (Some("staging.shop.example"), "staging.shop.example"),
        (Some("localhost:3000"), "127.0.0.1"),
    ] {
        assert!(!codes(site, host).contains(&"invalid-sitemap"), "{host}");
    }
}

#[test]
fn extensions_admit_only_their_own_values() {
    let warning = "warning invalid-record";
    assert_lines(&[
        ("Content-Signal: search=yes, ai-input=no,ai-train=no, use=reference", "", ""),
        ("Content-Signal: /blog/ ai-train=no", "", ""),
        ("Content-Usage: /a train-ai=n\nLicense: https://example.com/rsl.xml", "", ""),
        ("Content-Signal: ai-train=nope", warning, "`ai-train=yes` and `ai-train=no`"),
        ("Content-Signal: ai_train=false", warning, "write `ai-train=no`"),
        ("Content-Signal: search=yes; ai-train=no", warning, ""),
        ("Content-Signal: no", warning, "`label=value`"),
        ("Content-Usage: ai-train=no", warning, "write `train-ai=n`"),
        ("Content-Signal: ai-summary=no", "note invalid-record", "no label"),
        ("License: /rsl.xml", warning, "not an absolute URL"),
    ]);
}
