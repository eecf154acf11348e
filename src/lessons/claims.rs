//! The lessons themselves.

use super::Question::{self, Crawlers, Log, Parsers, ParsersAs};
use super::{Experiment, Lesson, Sample, samples as s};

const DRAFT: Question = Parsers("/drafts/plan");
const RESEARCH: Question = Parsers("/r&d/plan");
const HOME: Question = Parsers("/index.html");

// Where the claims and the facts about crawlers come from.
const DEBATE: &str =
    "https://thecrawltool.com/blog/it-may-seem-cool-but-dont-make-your-robots-txt-a-wav-file";
const GOOGLE_SPEC: &str = "https://developers.google.com/crawling/docs/robots-txt/robots-txt-spec";
const GOOGLE_PARSER: &str = "https://github.com/google/robotstxt/blob/master/robots.cc";
const GOOGLE_COMMON: &str =
    "https://developers.google.com/crawling/docs/crawlers-fetchers/google-common-crawlers";
const GOOGLE_SPECIAL: &str =
    "https://developers.google.com/crawling/docs/crawlers-fetchers/google-special-case-crawlers";
const GOOGLE_RETIRED: &str =
    "https://developers.google.com/search/blog/2019/07/a-note-on-unsupported-rules-in-robotstxt";
const YANDEX: &str = "https://yandex.com/support/webmaster/en/controlling-robot/robots-txt";
const YANDEX_DELAY: &str = "https://yandex.com/support/webmaster/en/robot-workings/crawl-delay";
const PERPLEXITY: &str = "https://docs.perplexity.ai/docs/resources/perplexity-crawlers";
const SNIFFING: &str = "https://github.com/whatwg/mimesniff/blob/main/mimesniff.bs";

const fn trial(caption: &'static str, sample: &'static Sample, question: Question) -> Experiment {
    Experiment { caption, sample, question }
}

/// Every lesson, in the order of a course.
pub static LESSONS: &[Lesson] = &[
    Lesson {
        name: "unknown-content",
        claim: "The standard says that unknown content is ignored",
        right: "Crawlers must try each line and use the rules that they can parse, so a line \
            that makes no sense does not spoil the others.",
        wrong: "That is a duty for crawlers, not permission for authors. The only lines that the RFC \
            tells a crawler to ignore are rules outside a group.",
        clause: "§2.3.1.5 has crawlers use the parseable rules; §2.2.2 has them ignore a rule \
            that is in no group.",
        sources: &[DEBATE],
        experiments: &[
            trial("A greeting among the rules", &s::STRAY_LINES, DRAFT),
            trial("A rule before any group", &s::STRAY_LINES, Parsers("/early/")),
        ],
    },
    Lesson {
        name: "poem",
        claim: "You can put a poem in the file",
        right: "Most verses are no directive and are dropped. As comments they are harmless, and \
            they conform.",
        wrong: "A parser cannot tell a verse from a rule. And since crawlers may act on other \
            records, one may obey a line that another drops.",
        clause: "§2.2 admits free text only after `#`; §2.2.4 lets crawlers interpret other records.",
        sources: &[],
        experiments: &[
            trial("A poem whose third verse reads `disallow: /`", &s::POEM_BARE, HOME),
            trial("The same poem as comments", &s::POEM_COMMENTED, HOME),
        ],
    },
    Lesson {
        name: "wav",
        claim: "A WAV file can be a valid robots.txt",
        right: "It works. Tolerant parsers skip the sound as so many bad lines, and recover the \
            rules from a chunk that players skip in turn.",
        wrong: "Working is not conforming. The file is not UTF-8, and a parser that relies on \
            that requirement gives no verdict at all.",
        clause: "§2.3: the file must be UTF-8.",
        sources: &[DEBATE],
        experiments: &[trial("A second of sound, with rules in its JUNK chunk", &s::WAV, DRAFT)],
    },
    Lesson {
        name: "guards",
        claim: "Open and close the rules with a comment",
        right: "Without a line break on each side, binary bytes join the first or the last rule. \
            A guard line takes them instead.",
        wrong: "The `#` has no power of its own: any line that can be sacrificed will do. And a \
            guard hides a fault such as a doubled BOM without mending it.",
        clause: "§2.2 gives each directive a line of its own.",
        sources: &[DEBATE],
        experiments: &[
            trial("The WAV file with guards", &s::WAV, DRAFT),
            trial("The same without guards", &s::WAV_UNGUARDED, DRAFT),
            trial("Two BOMs in front of the rules", &s::TWO_BOMS, DRAFT),
            trial("The same, with a guard line", &s::TWO_BOMS_GUARDED, DRAFT),
            trial("The same, with a guard line that is no comment", &s::TWO_BOMS_SPARE, DRAFT),
        ],
    },
    Lesson {
        name: "media-type",
        claim: "Serve it as audio/wav so that it plays",
        right: "The headers decide what a browser does, and to these parsers `audio/wav` is as \
            good as `text/plain`. Only crawler-commons looks at the type, to strip tags from HTML.",
        wrong: "It breaks the second of the three requirements as well. Only the file name is \
            left, and what Google's crawler makes of the header is not documented.",
        clause: "§2.3: the file must be `/robots.txt`, UTF-8 and `text/plain`.",
        sources: &[DEBATE, SNIFFING],
        experiments: &[
            trial("As audio/wav, inline, with nosniff", &s::AS_AUDIO, DRAFT),
            trial("As audio/wav, as an attachment", &s::AS_ATTACHMENT, DRAFT),
            trial("As text/plain", &s::AS_TEXT, DRAFT),
            trial("Rules with `<br>` after each, as text/html", &s::AS_HTML, DRAFT),
        ],
    },
    Lesson {
        name: "placement",
        claim: "It does not matter where in the file the rules are",
        right: "Within the first 500 KiB it does not, and some parsers read to the end.",
        wrong: "A crawler may stop there, and Google does. The limit can also cut a rule in \
            half; that Google's crawler then keeps the first half is an assumption.",
        clause: "§2.5: a crawler may set a parsing limit, of at least 500 KiB.",
        sources: &[GOOGLE_SPEC],
        experiments: &[
            trial("The rules in front of the sound", &s::WAV, DRAFT),
            trial("The rules after 33 seconds of sound", &s::WAV_LATE, DRAFT),
            trial(
                "`Disallow: /drafts/`, with the limit just after its first slash",
                &s::CUT_RULE,
                HOME,
            ),
        ],
    },
    Lesson {
        name: "re-encoding",
        claim: "Do not let a host recompress it",
        right: "An encoder keeps the sound and drops the chunks that it has no use for. The \
            rules go with them, and nothing warns you.",
        wrong: "Nothing, but it is a reason against the trick. HTTP compression gives back \
            the same bytes, as long as only the clients that ask for it get it.",
        clause: "§2.2.1: with no group in the file, no rules apply.",
        sources: &[DEBATE],
        experiments: &[
            trial("Before", &s::WAV, DRAFT),
            trial("After: the same sound, without the chunk", &s::SOUND, DRAFT),
        ],
    },
    Lesson {
        name: "validators",
        claim: "It passes the test, so it complies",
        right: "A test with Google's parser says a great deal about Google.",
        wrong: "It says nothing about the standard or about anyone else. Each parser forgives \
            different things.",
        clause: "§2.2 and §2.3 define a conforming file; no parser does.",
        sources: &[DEBATE, GOOGLE_PARSER],
        experiments: &[
            trial("A misspelt key", &s::TYPO, DRAFT),
            trial("A BOM, as some editors write it", &s::ONE_BOM, DRAFT),
        ],
    },
    Lesson {
        name: "ascii-art",
        claim: "ASCII art is fine",
        right: "In comments it is. The file conforms, however little of it is rules.",
        wrong: "Without a `#` on every line the file no longer conforms, though parsers skip the \
            art. Either way it counts towards the 500 KiB.",
        clause: "§2.2: a comment may hold any UTF-8 but control characters.",
        sources: &[],
        experiments: &[
            trial("Two dozen robots above two directives", &s::ART, DRAFT),
            trial("The same without `#`", &s::BARE_ART, DRAFT),
        ],
    },
    Lesson {
        name: "plain-english",
        claim: "A crawler understands \"do not crawl my secret page\"",
        right: "A person who opens the file will.",
        wrong: "A parser drops the line in silence, and any made-up directive with it.",
        clause: "§2.2 defines `user-agent`, `allow` and `disallow`; §2.2.4 binds nobody to the rest.",
        sources: &[GOOGLE_SPEC],
        experiments: &[trial("A plea, and a made-up key", &s::PLEA, Parsers("/secret"))],
    },
    Lesson {
        name: "emoji",
        claim: "An emoji can name a crawler",
        right: "It is valid UTF-8, and the parsers that compare whole names give a crawler of that \
            name its group.",
        wrong: "It is no token. Google's parser cuts the name down to nothing, so not even a \
            crawler of that name finds its group there.",
        clause: "§2.2.1: a product token holds only letters, `-` and `_`.",
        sources: &[GOOGLE_PARSER],
        experiments: &[
            trial("A ban on the robot face", &s::EMOJI, ParsersAs("🤖", "/index.html")),
            trial("What it does to any other crawler", &s::EMOJI, HOME),
        ],
    },
    Lesson {
        name: "non-english",
        claim: "Paths in other languages just work",
        right: "In UTF-8 they conform, and these parsers all compare them with escaped URLs.",
        wrong: "In any other encoding the parsers disagree, and one closes the whole site. \
            Yandex's documentation forbids Cyrillic in the file. Percent-encoding is the safe form.",
        clause: "§2.2.2: bytes outside ASCII are percent-encoded before they are compared.",
        sources: &[GOOGLE_SPEC, YANDEX],
        experiments: &[
            trial("`Disallow: /архив` in UTF-8", &s::UTF8_PATH, Parsers("/архив")),
            trial("The same line in Windows-1251", &s::LEGACY_PATH, Parsers("/архив")),
            trial("What that does to the home page", &s::LEGACY_PATH, HOME),
        ],
    },
    Lesson {
        name: "layers",
        claim: "The rules are in the file, so crawlers get them",
        right: "Nothing is lost when a template escapes the rules, a route sends them as JSON and \
            a shell saves that as UTF-16. Each step can be undone, and `robotscope trace` shows how.",
        wrong: "Only crawler-commons undoes one of them, the UTF-16. The two outer layers each \
            hide every rule, and the innermost still spoils one.",
        clause: "§2.3: the file must be UTF-8; §2.2 has no escapes but percent-encoding.",
        sources: &[],
        experiments: &[
            trial(
                "Escaped for HTML, sent as a JSON string, and saved as UTF-16",
                &s::THREE_LAYERS,
                DRAFT,
            ),
            trial("Without the UTF-16", &s::TWO_LAYERS, DRAFT),
            trial("Without the JSON: only `&amp;` is left", &s::ONE_LAYER, RESEARCH),
            trial("Plain rules, saved as UTF-16", &s::WIDE, DRAFT),
            trial("As it was written", &s::NO_LAYER, RESEARCH),
        ],
    },
    Lesson {
        name: "star",
        claim: "`User-agent: *` covers every crawler",
        right: "By the standard it covers every crawler that has no group of its own.",
        wrong: "Google documents that AdsBot ignores it, and that Googlebot-Image tries the \
            Googlebot group first. Google's open-source library alone models neither.",
        clause: "§2.2.1: a crawler with no group of its own must obey the one for `*`.",
        sources: &[GOOGLE_COMMON, GOOGLE_SPECIAL],
        experiments: &[trial(
            "A ban on all, and a milder group for Googlebot",
            &s::STAR,
            Crawlers(&["Bingbot", "Googlebot", "Googlebot-Image", "AdsBot-Google"], "/index.html"),
        )],
    },
    Lesson {
        name: "hiding",
        claim: "Disallow hides a page, or stops AI training",
        right: "Crawlers that obey will not fetch the page again.",
        wrong: "It is a request about crawling. It locks nothing, takes nothing out of an index, \
            and does not reach data already fetched. Google retired `noindex` here in September \
            2019, and Google and Yandex ignore `crawl-delay`, while a long one makes \
            crawler-commons give up the site.",
        clause: "§1: the rules are not a form of access authorization. §3: listing a path exposes it.",
        sources: &[GOOGLE_RETIRED, YANDEX_DELAY, PERPLEXITY],
        experiments: &[
            trial(
                "A disallowed page",
                &s::WISHES,
                Crawlers(&["Googlebot", "GPTBot", "Perplexity-User"], "/private/a"),
            ),
            trial("A page under `Noindex`", &s::WISHES, Crawlers(&["Googlebot"], "/old/a")),
            trial(
                "A delay of ten minutes",
                &s::LONG_DELAY,
                Crawlers(&["Googlebot", "CCBot"], "/index.html"),
            ),
        ],
    },
    Lesson {
        name: "error-pages",
        claim: "An error page changes nothing",
        right: "For a while it may not: a cached copy lives about 24 hours, and longer while \
            the server is down.",
        wrong: "After a 4xx a crawler may fetch anything, and Google does. A 5xx closes the \
            site. Yandex treats any of them, and a file over 500 KB, as no file.",
        clause: "§2.3.1.3 and §2.3.1.4 say what statuses mean; §2.4 allows caching.",
        sources: &[GOOGLE_SPEC, YANDEX],
        experiments: &[
            trial("Good rules, sent with a 404", &s::NOT_FOUND, DRAFT),
            trial("A 403", &s::FORBIDDEN, HOME),
            trial("A 503", &s::DOWN, HOME),
            trial(
                "The same 503, for Google and Yandex",
                &s::DOWN,
                Crawlers(&["Googlebot", "YandexBot"], "/index.html"),
            ),
            trial(
                "Good rules, then 500 KiB of comments",
                &s::TOO_LARGE,
                Crawlers(&["Googlebot", "YandexBot"], "/drafts/plan"),
            ),
        ],
    },
    Lesson {
        name: "false-names",
        claim: "The name in the request proves who came",
        right: "Honest crawlers do send their token, and operators publish the means to check it.",
        wrong: "Anyone can send any name: check by reverse then forward DNS, or against the \
            published ranges. A request for a bait path is a sign of a client that ignores the \
            file, not proof of harm.",
        clause: "§2.2.1: crawlers set their own name.",
        sources: &[GOOGLE_COMMON],
        experiments: &[trial(
            "Two clients that both say Googlebot, and a made-up list of Google's addresses",
            &s::BAIT,
            Log { log: &s::LOG, ranges: &s::RANGES, bait: "/trap/" },
        )],
    },
];
