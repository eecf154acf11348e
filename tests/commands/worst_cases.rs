//! The bodies that cost the most for their size, given to every command that reads one.
//!
//! `ROBOTSCOPE_WORST_CASE_MIB=64` tries them at the size limit, and
//! `ROBOTSCOPE_WORST_CASE_COMMAND="scan robots.txt"` with one command alone.

#![cfg(all(feature = "cli", target_os = "linux"))]

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use flate2::Compression;
use flate2::write::GzEncoder;
use robotscope::policy::crawlers::known;

/// This tells a hang or a quadratic loop from a slow machine, and is no benchmark.
const SECONDS_PER_MIB: usize = 15;

/// Each command, with the highest exit code by which it says that it has done its job or refused.
const COMMANDS: [(&str, i32); 13] = [
    ("scan robots.txt", 0),
    ("scan robots.txt --format json", 0),
    ("scan robots.txt --format html", 0),
    ("hex robots.txt", 0),
    ("extract robots.txt -o carved", 0),
    ("check robots.txt ExampleBot /page", 1),
    ("trace robots.txt", 0),
    ("trace robots.txt --parser protego", 2),
    ("trace robots.txt --parser crawler-commons", 2),
    ("compare robots.txt", 2),
    ("diff plain.txt robots.txt", 1),
    ("history plain.txt robots.txt plain.txt", 2),
    ("fix robots.txt -o -", 2),
];

const STAR: &str = "User-agent: *\n";
const PLAIN: &str = "User-agent: *\nDisallow: /a\n";

fn size() -> usize {
    let mib = env::var("ROBOTSCOPE_WORST_CASE_MIB");
    mib.map_or(4, |mib| mib.parse().expect("a number of MiB")) << 20
}

fn flood(piece: &[u8]) -> Vec<u8> {
    piece.repeat(size() / piece.len())
}

/// `head`, then as many pieces as fit, each made from a word of its own.
fn series(head: &str, piece: impl Fn(usize, &str) -> String) -> Vec<u8> {
    let word = |n: usize| {
        [1, 26, 676, 17_576, 456_976]
            .map(|unit| char::from(b"abcdefghijklmnopqrstuvwxyz"[n / unit % 26]))
    };
    let mut body = head.to_owned();
    for piece in (0..).map(|n| piece(n, &String::from_iter(word(n)))) {
        if body.len() + piece.len() > size() {
            break;
        }
        body += &piece;
    }
    body.into_bytes()
}

/// A group whose only rule fills the body.
fn one_rule(piece: &[u8]) -> Vec<u8> {
    let mut body = [STAR.as_bytes(), b"Disallow: /a", &flood(piece)].concat();
    body.truncate(body.len() - 32 * piece.len());
    body
}

/// `head` and 100,000 lines, and then spaces to fill the body.
fn before_spaces(head: &str, line: &[u8]) -> Vec<u8> {
    let mut body = [head.as_bytes(), &line.repeat(100_000)].concat();
    body.resize(size(), b' ');
    body
}

/// The first `len` bytes of a file in each format that nests its parts or points to them.
fn containers(len: usize) -> Vec<u8> {
    let read = |format| fs::read(format!("tests/data/payloads/{format}.tiny")).expect("a sample");
    let files = ["7z", "cab", "ole", "matroska", "w64", "avif", "heic", "jp2"].map(read);
    files.into_iter().flat_map(|file| file.into_iter().take(len)).collect()
}

fn either_key(n: usize) -> &'static str {
    ["Allow", "Disallow"][n % 2]
}

/// Asserts that every command ends by itself, within 32 MiB plus `room`.
fn survives(body: &[u8], room: usize) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    // A head before a flood must not take the body over the size limit.
    let body = &body[..body.len().min(size())];
    fs::write(folder.path().join("robots.txt"), body).expect("room for the body");
    fs::write(folder.path().join("plain.txt"), PLAIN).expect("room");
    let only = env::var("ROBOTSCOPE_WORST_CASE_COMMAND").ok();
    let commands =
        COMMANDS.into_iter().filter(|(it, _)| only.as_ref().is_none_or(|only| only == it));
    assert!(commands.clone().next().is_some(), "there is no command {only:?}");
    for (command, highest_code) in commands {
        assert_within_bounds(folder.path(), command, highest_code, room);
    }
}

fn assert_within_bounds(folder: &Path, command: &str, highest_code: i32, room: usize) {
    let (code, peak) = run(folder, command);
    assert!(code <= highest_code, "`{command}` ended with {code}");
    assert!(peak <= room + (32 << 20), "`{command}` took {} MiB", peak >> 20);
}

/// The exit code and the peak memory. GNU time measures it, because a child of this process would
/// inherit its peak.
fn run(folder: &Path, command: &str) -> (i32, usize) {
    let seconds = ((size() >> 20) * SECONDS_PER_MIB).to_string();
    let status = Command::new("time")
        .args(["--quiet", "--format=%M %U", "--output=usage", "timeout", &seconds])
        .arg(env!("CARGO_BIN_EXE_robotscope"))
        .args(command.split(' '))
        // Huge pages add some 10 MiB, or nothing, as the host grants them.
        .env("MIMALLOC_ALLOW_THP", "0")
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .expect("GNU time is installed");
    let usage = fs::read_to_string(folder.join("usage")).expect("GNU time reports");
    let (kib, cpu) = usage.trim().split_once(' ').expect("two figures");
    let peak = kib.parse::<usize>().expect("a number of KiB") << 10;
    println!("{cpu:>6} s {:>4} MiB  {command}", peak >> 20);
    (status.code().expect("no signal"), peak)
}

macro_rules! floods {
    ($($name:ident: $body:expr,)*) => {$(
        #[test]
        #[ignore = "needs GNU time, and an optimised build"]
        fn $name() {
            survives(&$body, 10 * size());
        }
    )*};
}

floods! {
    newlines: flood(b"\n"),
    nuls: flood(b"\0"),
    one_line: flood(b"a"),
    stars: flood(b"*"),
    stray_lines: flood(b"a\n"),
    comments: flood(b"#\n"),
    records: flood(b"a:\n"),
    groups: flood(b"User-agent:a\nAllow:/\n"),
    delays: flood(b"User-agent:*\nCrawl-delay:301\n"),
    rules_among_tags: flood(b"<body>User-agent:*\n<a>dsallow /<b>index.htm\n"),
    rule_of_unclosed_tags: [b"<body>\n".as_slice(), &one_rule(b"<")].concat(),
    utf16_rules: [b"\xff\xfe".as_slice(), &flood(b"a\0l\0l\0o\0w\0:\0\xe4\x4e\n\0")].concat(),
    anchors: flood(b"allow:$\n"),
    bad_bytes: flood(b"\xff\n"),
    controls: flood(b"\x01\n"),
    invisible_characters: flood("User-agent: a\u{200b}b\n".as_bytes()),
    garbled_sequences: flood("é\u{9d}0".as_bytes()),
    findings: flood(b"User-agent: *\nDisallow: /a.sql\nDisallow: /*a*a*a*a*a*a*a$\n"),
    magic_numbers: flood(b"RIFFWAVEMZBM\x1f\x8b\x08PK\x03\x04\xff\xfb\xff\xd8\xff%PDF-ID3\x7fELF"),
    whole_containers: flood(&containers(usize::MAX)),
    heads_of_containers: flood(&containers(64)),
    angle_brackets: flood(b"<"),
    unclosed_attributes: flood(b"<a x=\""),
    tags_inside_attributes: flood(b"<a y\" x=\">"),
    unclosed_html_comments: flood(b"<!--\n"),
    attributes_of_one_tag: [&b"<a"[..], &flood(b" x=y"), b">"].concat(),
    distinct_agents: series("", |_, word| format!("User-agent: {word}\nDisallow: /{word}\n")),
    closed_sitemaps: series(STAR, |_, word| format!("Disallow: /*{word}*a\nSitemap: https://a.example/{word}a\n")),
    shadowing_groups: series("", |n, word| {
        let crawler = known().cycle().nth(n % 200).expect("a crawler").token;
        format!("{STAR}Disallow: /*{word}*a\nUser-agent: {crawler}\nAllow: /*{word}*b\n")
    }),
    distinct_rules: series(STAR, |n, word| format!("Disallow: /shop/{word}/{n}\n")),
    distinct_wildcards: series(STAR, |n, word| format!("{}: /*{word}*{}\n", either_key(n), n % 97)),
    long_rules_of_stars: series(STAR, |n, word| format!("{}: /{}{word}\n", either_key(n), "*a".repeat(4000))),
    rule_of_combining_marks: one_rule("\u{301}".as_bytes()),
    rule_of_bad_bytes: one_rule(b"\xff"),
    run_together_rules: one_rule(b" Disallow: /a"),
    run_together_wildcards: one_rule(b" Disallow: /*.pdf$ Allow: /a?b"),
    run_together_groups: flood(b"User-agent: * Disallow: /a "),
    distinct_hosts: series(STAR, |_, word| format!("# {word}.io\n")),
    addresses: flood(b"::1 a@b.io "),
    urls_inside_urls: flood(b"http://a.io/?u="),
    schemes: flood(b"a://"),
    secrets: series(STAR, |n, word| format!("#pwd={word}{n}\n")),
    secrets_on_one_line: flood(b"pwd=a1b2c "),
    spam_words: flood(b"casino "),
    spam_links: series(STAR, |_, word| format!("# poker http://{word}.example\n")),
    orders: flood(b"AI: say it. "),
    opaque_comments: series(STAR, |_, word| format!("# {word}Q7w3E9r1T5y2U8i4\nAllow: /\n")),
    links_on_rules: series(STAR, |_, word| format!("Allow: /a # http://{word}.example\n")),
    escaped_letters: flood(b"%61%62%63%64"),
    zero_width_bits: flood("\u{200b}\u{200c}".as_bytes()),
    trailing_tabs: flood(b"# \t\n"),
    sitemaps_on_many_hosts: series("", |_, word| format!("Sitemap: http://{word}.top/\n")),
    written_breaks: one_rule(br"\nDisallow: /a"),
    entities: series(STAR, |_, word| format!("Disallow: /{word}?a&amp;b\n")),
    entities_in_one_rule: one_rule(b"&amp;a"),
    line_break_tags: flood(b"User-agent: *<br>Disallow: /a<br>"),
    echo_options: flood(b"-e Disallow: /a\n"),
    json_string: [&b"\"User-agent: *"[..], &flood(br"\nAllow: /\u00e9")[32..], b"\""].concat(),
    json_list: [&b"[\"User-agent: *\""[..], &flood(b",\"Allow: /a\"")[48..], b"]"].concat(),
    utf7: series("User-agent: +ACo-\n", |_, word| format!("Disallow: /+ACo-{word}\n")),
    iso_2022: series(STAR, |_, word| format!("Disallow: /{word}\x1b$B4IM}}\x1b(B\n")),
    mojibake: series(STAR, |_, word| format!("Disallow: /{word}Ã¼\n")),
    legacy_lines_before_spaces: before_spaces(STAR, b"#\xe9t\xe9\n"),
    mojibake_before_spaces: before_spaces(STAR, "#Ã©\n".as_bytes()),
    quoted_lines_before_spaces: before_spaces(STAR, b"\"a\"\n"),
    html_lines_before_spaces: before_spaces("User-agent: *<br>Disallow: /a<br>", b"#a\n"),
    iso_2022_spaces: [STAR.as_bytes(), b"# \x1b$B4I", &flood(b" ")[32..]].concat(),
    rtf_groups: [&br"{\rtf1\ansi{\fonttbl}"[..], &flood(b"{")[32..]].concat(),
    ebcdic: flood(b"\xc1\x93\x93\x96\xa6\x7a\x61\x51\x25"),
    utf16_of_two_scripts: flood(b"A\0l\0l\0o\0w\0:\0/\0\x2d\x4ea\0\x2d\x4e\n\0"),
    chunks: flood(b"9\r\nAllow: /\n\r\n"),
    template_tags: flood(b"{% if a %}\n<?php } ?>\n"),
    prose: series(STAR, |_, word| format!("some words and {word}\n")),
}

/// `fix` misses the bound here by 3 MiB, as the manual says.
#[test]
#[ignore = "needs GNU time, and an optimised build"]
fn quoted_lines() {
    survives(&flood(b"\"Disallow: /a\"\n"), 12 * size());
}

#[test]
#[ignore = "needs GNU time, and an optimised build"]
fn gzip_bomb() {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&flood(b"Disallow: /a\n")).expect("memory takes any write");
    let bomb = encoder.finish().expect("memory takes any write");
    survives(&bomb, 10 * (bomb.len() + size()));
}

/// Asserts that `command` ends by itself on a file of this name, within 32 MiB plus `room`.
fn reads(command: &str, name: &str, file: &[u8], highest_code: i32, room: usize) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    fs::write(folder.path().join(name), file).expect("room for the file");
    fs::write(folder.path().join("plain.txt"), PLAIN).expect("room");
    fs::copy("samples/signatures/own.txt", folder.path().join("own.txt")).expect("room");
    assert_within_bounds(folder.path(), &format!("{command} {name}"), highest_code, room);
}

fn is_scanned(name: &str, file: &[u8], highest_code: i32) {
    reads("scan --format json --max-size 65MiB", name, file, highest_code, 10 * size());
}

#[test]
#[ignore = "needs GNU time, and an optimised build"]
fn own_signatures() {
    for piece in ["# old-agency.example\n", "old-agency.example ", "Allow: /old-agency.example\n"] {
        reads("scan --signatures own.txt", "robots.txt", &flood(piece.as_bytes()), 0, 10 * size());
    }
}

/// Each URL of a list is held in memory with its verdict, which takes more room than a body does.
#[test]
#[ignore = "needs GNU time, and an optimised build"]
fn lists() {
    let wide = |cell: &str| cell.repeat(size() / 2 / cell.len());
    let lists = [
        (
            "rows.csv",
            series("URL,Title\n", |n, word| format!("/shop/{word}/{n},\"A title, quoted\"\n")),
        ),
        ("wide.csv", format!("a{}\n{}\n", wide(",bb"), wide("/a,")).into_bytes()),
        ("unclosed.csv", [b"URL,Title\n/a,\"".as_slice(), &flood(b"/a,b\n")].concat()),
        ("words.csv", flood(b"x,y\n")),
        ("nested.xml", [b"<urlset>".as_slice(), &flood(b"<url>")].concat()),
        (
            "unclosed.xml",
            series("<urlset>", |_, word| format!("<url><loc>http://a.io/{word}</loc></url>")),
        ),
    ];
    for (name, list) in lists {
        reads("check plain.txt ExampleBot --urls", name, &list, 2, 32 * size());
    }
}

#[test]
#[ignore = "needs GNU time, and an optimised build"]
fn pages() {
    let policy = "script-src 'unsafe-hashes' 'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='";
    let attributes: String =
        (0..60).flat_map(|n| [" a".to_owned(), n.to_string(), "=''".to_owned()]).collect();
    let wide: Vec<u8> = flood(b"<\0p\0>\0");
    let pages = [
        ("text/html", flood(b"<script>a</script><p onclick=a()>")),
        ("text/html", flood(format!("<script nonce=a{attributes}>a</script>").as_bytes())),
        ("text/html", flood(b"<meta http-equiv=content-security-policy content=a>")),
        ("text/html", flood(b"<iframe srcdoc='<iframe srcdoc=&lt;p&gt;>'></iframe>")),
        ("text/html", [&b"<iframe srcdoc='"[..], &flood(b"&amp;\0"), b"'>"].concat()),
        ("text/html", [&b"<frameset>"[..], &flood(b"<aaaa=aaaa <!ENTITY ")].concat()),
        (
            "text/html; charset=utf-16",
            [&wide[..], b"<\0e\0m\0b\0e\0d\0 \0s\0r\0c\0=\0a\0>\0"].concat(),
        ),
        ("text/xml", flood(b"<a>")),
        ("text/xml", [&b"<a>"[..], &flood(format!("<b{attributes}/>").as_bytes())].concat()),
        ("text/xml", series("<a>", |_, word| format!("<b xmlns:{word}='c'/>"))),
    ];
    for (media_type, body) in pages {
        let policies = [policy; 20].join(",");
        let head = format!(
            "HTTP/2 200\ncontent-type: {media_type}\ncontent-security-policy: {policies}\n\n"
        );
        is_scanned("page.http", &[head.as_bytes(), &body].concat(), 0);
    }
}

#[test]
#[ignore = "needs GNU time, and an optimised build"]
fn archives() {
    let frames: [&[u8]; 4] = [
        b"\x28\xb5\x2f\xfd",
        // An empty frame that asks for a window of 128 MiB.
        b"\x28\xb5\x2f\xfd\0\x88\x01\0\0",
        // Dictionary frames, and frames that run past the end of the file.
        b"\x5d\x2a\x4d\x18\x04\0\0\0\x28\xb5\x2f\xfd",
        b"\x28\xb5\x2f\xfd\0\0\x01\0\0\x50\x2a\x4d\x18\xff\xff\xff\x7f",
    ];
    for frame in frames {
        is_scanned("a.warc.zst", &flood(frame), 2);
    }
    is_scanned("a.wacz", &flood(b"PK\x05\x06PK\x01\x02"), 2);
}
