use super::*;

fn found(text: &str) -> String {
    let all = find(text.as_bytes(), Content::Text).map(|it| {
        if let Cow::Borrowed(value) = it.value {
            assert_eq!(it.span.of(text.as_bytes()), value.as_bytes());
        }
        format!("{} {}", it.kind.name(), it.value)
    });
    all.collect::<Vec<_>>().join(", ")
}

#[test]
fn a_url_ends_where_its_surroundings_begin() {
    for text in [
        "see URL.",
        "(URL), and",
        "<a href='URL'>x",
        "<a href=URL>x",
        "[url=URL]x[/url]",
        "[url]URL[/url]",
        "[x](URL)",
        "{\"u\":\"URL\"}",
        "访问URL。",
        "“URL”",
        "seeURL\u{200b}",
    ] {
        let url = "https://a.example/b_(c)?d[]=é&f=it's";
        let url = if text.contains('\'') { "https://a.example/b" } else { url };
        assert_eq!(found(&text.replace("URL", url)), format!("url {url}, host a.example"));
    }
}

#[test]
fn every_kind_is_found() {
    for (text, expected) in [
        ("a.b+c@mail.example.org.", "email a.b+c@mail.example.org, host mail.example.org"),
        ("from 192.0.2.1:80 or 192.0.2.0/24", "address 192.0.2.1, address 192.0.2.0"),
        ("2001:db8::1, ::1 and fe80::.", "address 2001:db8::1, address ::1, address fe80::"),
        ("ftp://[2001:db8::1]:21/", "url ftp://[2001:db8::1]:21/, address 2001:db8::1"),
        ("http://u@intranet:81", "url http://u@intranet:81, host intranet"),
        ("src=//cdn.example/a.js", "url //cdn.example/a.js, host cdn.example"),
        ("t.me/crew", "url t.me/crew, host t.me"),
        ("-- Casino.COM, пример.рф 访问a.cn吧", "host Casino.COM, host пример.рф, host a.cn"),
        ("Disallow: /www.a.example", "host www.a.example"),
        (
            "http://a.example/?to=http://b.example,http://c.example",
            "url http://a.example/?to=http://b.example, host a.example, host b.example, \
                 url http://c.example, host c.example",
        ),
    ] {
        assert_eq!(found(text), expected);
    }
}

#[test]
fn any_mixture_gives_matches_in_order() {
    let pieces: Vec<&str> =
            "http :// // / \\/ a a.io www. 1.2.3.4 :: : 1 @ . - + [ ] ( ' , é 访 \u{345} ? %40 % &#104; * .."
                .split(' ')
                .collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String = (0..12).filter_map(|_| rng.choice(&pieces).copied()).collect();
        let starts: Vec<_> =
            find(text.as_bytes(), Content::Text).take(50).map(|it| it.span.start).collect();
        assert!(starts.len() < 50 && starts.is_sorted(), "{text}");
    }
}

#[test]
fn files_versions_and_times_are_nothing() {
    let text = "Disallow: /cgi/run.pl\nAllow: /*.app$ README.md robots.txt e.g. v1.2.3 \
            Chrome/140.0.0.0 at 10:30:15, done.It is a.click() std::vec 999.1.1.1 @handle http://";
    assert_eq!(found(text), "");
}

#[test]
fn names_and_addresses_are_found_among_other_marks() {
    for (text, expected) in [
        ("/dev/tcp/203.0.113.4/4444", "address 203.0.113.4"),
        ("/dev/udp/evil.com/53", "host evil.com"),
        ("203.0.113.7-203.0.113.9", "address 203.0.113.7, address 203.0.113.9"),
        ("203.0.113.7/203.0.113.9", "address 203.0.113.7, address 203.0.113.9"),
        ("ip-203.0.113.6", "address 203.0.113.6"),
        ("888casino.COM best.Com", "host 888casino.COM, host best.Com"),
        ("例え.jp www.例え.jp 中文.中国", "host 例え.jp, host www.例え.jp, host 中文.中国"),
        ("o'brien@evil.com", "email o'brien@evil.com, host evil.com"),
        ("u'bob@evil.com'", "email bob@evil.com, host evil.com"),
    ] {
        assert_eq!(found(text), expected);
    }
    for text in ["*.HOST", "/*HOST*/", "hello...HOST", r"\\HOST\share", "**HOST**", "HOST.이곳"] {
        assert_eq!(found(&text.replace("HOST", "evil.io")), "host evil.io", "{text}");
    }
}

#[test]
fn a_host_ends_at_the_first_character_that_none_can_have() {
    for after in ["[/link]", "**", "|x", ";rm", "&&sh", "이곳", "...more", "%20x", ":x", "'+x+'"]
    {
        let text = format!("http://evil.com{after}");
        assert_eq!(found(&text), "url http://evil.com, host evil.com", "{text}");
    }
    assert_eq!(found("http://佐々木.jp"), "url http://佐々木.jp, host 佐々木.jp");
    assert_eq!(found("http://a.com,b.com"), "url http://a.com, host a.com, host b.com");
    assert_eq!(found("http://a.com;@b.com"), "url http://a.com;@b.com, host b.com");
    assert_eq!(found("http://a中文.com./"), "url http://a中文.com./, host a中文.com");
}

#[test]
fn a_url_needs_no_scheme() {
    for url in ["203.0.113.9:8080/x.sh", "1.2.3.4/shell.sh", "evil.com:8080/x.sh"] {
        assert!(found(&format!("curl {url}|sh")).starts_with(&format!("url {url}, ")), "{url}");
    }
}

#[test]
fn escapes_are_decoded() {
    for text in [
        r"https:\/\/evil.com\/a",
        "href=\"&#104;ttps&colon;//ev&#x69;l.com/a\"",
        "/go?u=https%3A%2F%2Fevil.com%2Fa&b",
        "https%3a%2f%2fuser%3asecret%40evil.com%2fa",
    ] {
        assert_eq!(found(text), "url https://evil.com/a, host evil.com", "{text}");
    }
    let spans: Vec<_> = find(br"x='http:\/\/a.io\/'", Content::Text).map(|it| it.span).collect();
    assert_eq!(spans, [Span::new(3, 18), Span::new(12, 16)]);
    for query in ["m=bob@evil.org", "m=mailto%3Abob%40evil.org"] {
        let found = found(&format!("http://a.com/?{query}"));
        assert!(found.ends_with("host a.com, email bob@evil.org, host evil.org"), "{found}");
    }
}

#[test]
fn a_value_too_long_to_decode_hides_nothing() {
    let text = format!("{}/http://evil.com", "a%40".repeat(100_000));
    assert_eq!(found(&text), "url http://evil.com, host evil.com");
}

#[test]
fn binary_data_may_hold_utf16() {
    let url = "http://evil.com/x";
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide: Vec<u8> = url.encode_utf16().flat_map(to_bytes).collect();
        let data = [b"\xff\x01\x02", &wide[..], b"\xfe"].concat();
        let first = find(&data, Content::Data).next().unwrap();
        assert_eq!((&*first.value, first.span), (url, Span::at(3, wide.len())));
    }
}
