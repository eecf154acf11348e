//! Pages, and directives in and beside markup.

use super::{assert_cases, assert_lines};

const HELP: &str = "<html><body><h1>Help</h1><p>To keep crawlers out of a folder, write</p>";

#[test]
fn a_page_without_rules_is_one_finding() {
    let page = "error html-page";
    assert_cases(&[
        ("<html><title>Gone</title><style>\ncolor: red;\n</style>\nSorry", page, "title is `Gone`"),
        ("<html><script>\nuserAgent: ua,\nallowClear: true,\n</script></html>", page, ""),
        ("<html><script>s = 'User-agent: * Disallow: /'</script></html>", page, ""),
        ("<html><pre>\nUser-Agent: curl/8.0\nAccept: */*\n</pre></html>", page, ""),
        (&format!("{HELP}<code>User-agent: *</code><code>Disallow: /a</code>"), page, ""),
        ("<?xml version=\"1.0\"?>\n<Error><Code>NoSuchKey</Code></Error>", page, "`NoSuchKey`"),
    ]);
}

#[test]
fn rules_inside_markup() {
    let rules = "\nUser-agent: *\nDisallow: /a\n";
    assert_cases(&[
        (
            &format!("<html><body><pre>{rules}</pre></body></html>"),
            "warning polyglot",
            "`html/pre`",
        ),
        (&format!("<!--{rules}-->\n{HELP}</body></html>"), "warning polyglot", "`html/comment`"),
        (&format!("<?xml version=\"1.0\"?><robots>{rules}</robots>"), "warning polyglot", "XML"),
        (
            &format!("{HELP}<pre>{rules}</pre>"),
            "error accidental-directive, warning polyglot",
            "example",
        ),
        (&format!("<html><body>Hello</body></html>{rules}"), "warning stray-text", "markup"),
    ]);
}

#[test]
fn markup_on_the_line_of_a_directive() {
    let glued = "error glued-directive";
    assert_cases(&[
        ("<html><body><pre>User-agent: *\nDisallow: /a\n</pre></body></html>", glued, "is lost"),
        ("<html><p>User-agent: *<br>Disallow: /a</p></html>", "error escaped-text", "HTML"),
        ("<!-- cached -->User-agent: *\nDisallow: /a", glued, "in no group"),
    ]);
    assert_lines(&[
        ("Disallow: /a<!-- cached -->", glued, "`Disallow: /a` is altered"),
        ("Disallow: /a<br />", glued, ""),
        ("Allow: /c\nDisallow: /a<br>Disallow: /b", glued, "after it on the line are lost"),
        ("Disallow: /*<br>", "note unencoded-path", ""),
        ("<!-- Disallow: /a -->", "note stray-text", "comment"),
    ]);
}

#[test]
fn only_a_hash_switches_a_rule_off() {
    assert_lines(&[
        ("<!--\nDisallow: /old\n-->", "error accidental-directive", "obey `Disallow: /old`"),
        ("/*\nDisallow: /old\n*/\nDisallow: /a", "error accidental-directive", "`/* */` comment"),
        ("/* old */\nDisallow: /a\n/* new */", "note stray-text", ""),
        ("For example:\nDisallow: /a", "warning accidental-directive", ""),
    ]);
}
