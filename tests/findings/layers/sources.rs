//! Causes with little to decode: source that was not rendered, and pages in place of the file.

use super::{MEANT, analyze, codes, revive};

#[test]
fn source_that_was_served_as_it_is_has_one_finding() {
    for (body, cause) in [
        ("{% if site.staging %}\nUser-agent: *\nDisallow: /a\n{% endif %}", "template"),
        ("User-agent: {{ .Agent }}\nDisallow: {{ .Path }}\n", "template"),
        ("User-agent: *\nDisallow: /a\nSitemap: ${BASE_URL}/sitemap.xml\n", "template"),
        ("<?php\nheader('Content-Type: text/plain');\necho \"User-agent: *\\n\";\n", "PHP"),
        ("User-agent: *\n<?php if ($staging): ?>\nDisallow: /a\n<?php endif; ?>\n", "PHP"),
        ("User-agent: *\n<% if Rails.env.staging? %>\nDisallow: /a\n<% end %>\n", "ERB"),
        (
            "export default function robots() {\n  return {\n    rules: {\n      userAgent: '*',\n      disallow: '/a',\n    },\n  }\n}\n",
            "source code",
        ),
        ("---\nlayout: null\nsitemap: false\n---\nUser-agent: *\nDisallow: /a\n", "front matter"),
        (
            "User-agent: *\n<<<<<<< HEAD\nDisallow: /a\n=======\nDisallow: /b\n>>>>>>> topic\n",
            "merge conflict",
        ),
        ("Sitemap: https://<?php echo $_SERVER['HTTP_HOST']; ?>/sitemap.xml\n", "PHP"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a21\nsize 123\n", "Git LFS"),
    ] {
        assert_eq!(codes(body.as_bytes()), ["unrendered-source"], "{body}");
        let message = &analyze(body.as_bytes(), None).findings[0].message;
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(revive(format!("---\n---\n{MEANT}").as_bytes()).unwrap().text, MEANT);
}

#[test]
fn placeholders_that_a_rule_blocks_and_injected_code_are_not_source() {
    for line in [
        "Disallow: /{{url}}",
        "Noindex: *{{ thumb }}*",
        "Disallow: /*<?php\nDisallow: /b",
        "<?php if ($_SERVER['HTTP_USER_AGENT']) { echo 'Sitemap: http://pills.example/'; } ?>",
        "# {{ ansible_managed }}",
        "<?php if (isset($_GET['c'])) { ?>",
        "<?php header('Location: https://pills.example/'); ?>",
    ] {
        assert!(
            !codes(format!("{MEANT}{line}\n").as_bytes()).contains(&"unrendered-source"),
            "{line}"
        );
    }
    assert!(!codes(format!("---\n{MEANT}---\n").as_bytes()).contains(&"unrendered-source"));
}

#[test]
fn source_hides_no_backdoor() {
    for lead in ["{{ x }}", "<<<<<<< ", "---\nx: ", "version https://git-lfs.github.com/spec/v1\n"]
    {
        let body = format!("{lead}<?php eval($_POST[1]); ?>\n---\n{MEANT}");
        assert!(codes(body.as_bytes()).contains(&"script-code"), "{body}");
    }
}

#[test]
fn a_page_is_named_where_its_purpose_is_plain() {
    for (page, name) in [
        ("<?xml version=\"1.0\"?>\n<Error><Code>NoSuchKey</Code></Error>", "a storage service"),
        ("<html><title>Just a moment...</title></html>", "a bot challenge"),
        ("<html><form><input type='password'></form></html>", "a login form"),
        ("<html><div id=\"root\"></div><script src=\"/a.js\"></script></html>", "an app"),
        ("<html><div id=\"root\">Welcome</div></html>", "an HTML page"),
    ] {
        let headline = analyze(page.as_bytes(), None).summary().headline;
        assert!(headline.contains(name), "{headline}");
    }
}
