//! The lessons' files. The sounds are built by [`embed`], as a class can build them.

use super::Sample;
use crate::jobs::embed::{Options, embed};
use crate::parser::SIZE_LIMIT;

const RULES: &[u8] = b"User-agent: *\nDisallow: /drafts/\n";
const ESCAPED: &str = "User-agent: *\nDisallow: /drafts/\nDisallow: /r&amp;d/\n";
const POEM: &str = "The gate is old, the hinges groan,\nand on the sign, in letters blown:\n\
    disallow: /\nso every robot walks alone.\n";

/// Declares each sample: its constant, its file name and its bytes.
macro_rules! samples {
    ($($constant:ident $name:literal = $bytes:expr;)*) => {
        $(pub static $constant: Sample = Sample { name: $name, make: || $bytes.into() };)*
    };
}

samples! {
    STRAY_LINES "stray-lines.txt" = "Disallow: /early/\nWelcome, robots, to our site!\nUser-agent: *\nDisallow: /drafts/\n";
    POEM_BARE "poem.txt" = [RULES, b"\n", POEM.as_bytes()].concat();
    POEM_COMMENTED "poem-in-comments.txt" = [RULES, commented(POEM).as_bytes()].concat();
    SOUND "sound.wav" = tone(1);
    WAV "polyglot.wav" = polyglot(1, Options::default());
    WAV_UNGUARDED "unguarded.wav" = polyglot(1, Options { no_guards: true, after_audio: false });
    WAV_LATE "rules-after-audio.wav" = polyglot(33, Options { no_guards: false, after_audio: true });
    TWO_BOMS "two-boms.txt" = [b"\xef\xbb\xbf\xef\xbb\xbf", RULES].concat();
    TWO_BOMS_GUARDED "two-boms-guarded.txt" = [b"\xef\xbb\xbf\xef\xbb\xbf# guard\n", RULES].concat();
    TWO_BOMS_SPARE "two-boms-spare-line.txt" = [b"\xef\xbb\xbf\xef\xbb\xbfspare\n", RULES].concat();
    AS_AUDIO "as-audio.http" = served("200 OK", "audio/wav\r\nContent-Disposition: inline\r\nX-Content-Type-Options: nosniff", &WAV.bytes());
    AS_TEXT "as-text.http" = served("200 OK", "text/plain", &WAV.bytes());
    AS_ATTACHMENT "as-attachment.http" = served("200 OK", "audio/wav\r\nContent-Disposition: attachment", &WAV.bytes());
    CUT_RULE "cut-rule.txt" = cut_after_the_slash();
    ONE_BOM "one-bom.txt" = [b"\xef\xbb\xbf", RULES].concat();
    TYPO "typo.txt" = "User-agent: *\nDissallow: /drafts/\n";
    ART "art.txt" = [commented(&robots()).as_bytes(), RULES].concat();
    BARE_ART "bare-art.txt" = [robots().as_bytes(), RULES].concat();
    PLEA "plea.txt" = "User-agent: *\nPlease do not crawl my secret page.\nKeep-out: /secret\n";
    EMOJI "emoji.txt" = "User-agent: 🤖\nDisallow: /\n";
    AS_HTML "as-html.http" = served("200 OK", "text/html", b"User-agent: *<br>\nDisallow: /drafts/<br>\n");
    WIDE "utf16.txt" = utf16(&String::from_utf8_lossy(RULES));
    LONG_DELAY "long-delay.txt" = "User-agent: *\nCrawl-delay: 600\n";
    FORBIDDEN "forbidden.http" = served("403 Forbidden", "text/plain", b"Keep out.\n");
    UTF8_PATH "utf8-path.txt" = "User-agent: *\nDisallow: /архив\n";
    LEGACY_PATH "windows-1251-path.txt" = *b"User-agent: *\nDisallow: /\xe0\xf0\xf5\xe8\xe2\n";
    THREE_LAYERS "three-layers.txt" = utf16(&json(ESCAPED));
    TWO_LAYERS "two-layers.txt" = json(ESCAPED);
    ONE_LAYER "one-layer.txt" = ESCAPED;
    NO_LAYER "no-layer.txt" = ESCAPED.replace("&amp;", "&");
    STAR "star.txt" = "User-agent: *\nDisallow: /\n\nUser-agent: Googlebot\nDisallow: /drafts/\n";
    WISHES "wishes.txt" = "User-agent: *\nDisallow: /private/\nNoindex: /old/\nCrawl-delay: 10\n";
    NOT_FOUND "not-found.http" = served("404 Not Found", "text/plain", RULES);
    DOWN "down.http" = served("503 Service Unavailable", "text/plain", b"Back soon.\n");
    TOO_LARGE "too-large.txt" = [RULES, &filler(SIZE_LIMIT)].concat();
    BAIT "bait.txt" = "User-agent: *\nDisallow: /trap/\n";
    LOG "access.log" = [
        request("192.0.2.10", "/robots.txt", "Googlebot/2.1"),
        request("192.0.2.10", "/index.html", "Googlebot/2.1"),
        request("203.0.113.5", "/trap/", "Googlebot/2.1"),
    ].concat();
    RANGES "googlebot.json" = "{\"prefixes\": [{\"ipv4Prefix\": \"192.0.2.0/24\"}]}\n";
}

fn commented(text: &str) -> String {
    text.lines().flat_map(|line| ["# ", line, "\n"]).collect()
}

fn json(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// As Windows PowerShell's `>` writes it.
fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

fn robots() -> String {
    let robot = ["   [o_o]    ", "  /|===|\\   ", "   |___|    ", "   d   b    "];
    robot.map(|row| row.repeat(6).trim_end().to_owned() + "\n").concat().repeat(4)
}

/// Comment lines that take up exactly `size` bytes.
fn filler(size: usize) -> Vec<u8> {
    (0..size).rev().map(|left| if left % 64 == 0 { b'\n' } else { b'#' }).collect()
}

fn cut_after_the_slash() -> Vec<u8> {
    let (group, kept) = (b"User-agent: *\n", b"Disallow: /");
    [&group[..], &filler(SIZE_LIMIT - group.len() - kept.len()), kept, b"drafts/\n"].concat()
}

fn served(status: &str, content_type: &str, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\n\r\n").as_bytes(), body].concat()
}

fn request(address: &str, path: &str, agent: &str) -> String {
    format!(
        "{address} - - [01/Oct/2026:09:00:00 +0000] \"GET {path} HTTP/1.1\" 200 33 \"-\" \"{agent}\"\n"
    )
}

fn polyglot(seconds: u32, options: Options) -> Vec<u8> {
    // A test runs every sample, so an empty one cannot go unnoticed.
    embed(&tone(seconds), RULES, options).unwrap_or_default()
}

/// A quiet 400 Hz triangle wave: 16-bit mono PCM at 8,000 Hz.
fn tone(seconds: u32) -> Vec<u8> {
    const RATE: u32 = 8000;
    let size = seconds * RATE * 2;
    let period = (-5..5_i16).chain((-4..=5).rev()).flat_map(|step| (step * 1000).to_le_bytes());
    let header: [&[u8]; 7] = [
        b"RIFF",
        &(size + 36).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0\x01\0\x01\0",
        &RATE.to_le_bytes(),
        &(RATE * 2).to_le_bytes(),
        b"\x02\0\x10\0data",
        &size.to_le_bytes(),
    ];
    header.concat().into_iter().chain(period.cycle().take(size as usize)).collect()
}
