//! The crawler table, from operators' pages as they stood in late 2026.

use super::Crawler;
use super::Obedience::{Ignores, MayIgnore, Unstated};
use super::Purpose::{Ads, AiSearch, AiTraining, AiUser, Other, Search, SearchVertical};
use crate::parser::CRAWLER_COMMONS;

/// The crawlers and tokens of the major operators. [`known`](super::known) adds the others.
#[rustfmt::skip]
pub static CRAWLERS: &[Crawler] = &[
    GOOGLE.runs("Googlebot", Search),
    GOOGLE.runs("Googlebot-Image", SearchVertical).falls_back(&["Googlebot"]),
    GOOGLE.runs("Googlebot-Video", SearchVertical).falls_back(&["Googlebot"]),
    GOOGLE.runs("Googlebot-News", SearchVertical).falls_back(&["Googlebot"]).switch(),
    GOOGLE.runs("Google-InspectionTool", Other).falls_back(&["Googlebot"]),
    GOOGLE.runs("Google-CloudVertexBot", Other).falls_back(&["Googlebot"]),
    GOOGLE.runs("Storebot-Google", SearchVertical),
    GOOGLE.runs("GoogleOther", Other),
    GOOGLE.runs("GoogleOther-Image", Other).falls_back(&["GoogleOther"]),
    GOOGLE.runs("GoogleOther-Video", Other).falls_back(&["GoogleOther"]),
    GOOGLE.runs("Google-Extended", AiTraining).switch().remark("it has no effect on Search; that it falls back to `*` is deduced"),
    GOOGLE_SPECIAL.runs("AdsBot-Google", Ads),
    GOOGLE_SPECIAL.runs("AdsBot-Google-Mobile", Ads),
    GOOGLE_SPECIAL.runs("Mediapartners-Google", Ads),
    GOOGLE_SPECIAL.runs("APIs-Google", Other),
    GOOGLE_SPECIAL.runs("Google-Safety", Other).obedience(Ignores),
    GOOGLE_FETCHER.runs("FeedFetcher-Google", Other),
    GOOGLE_FETCHER.runs("GoogleProducer", Other),
    GOOGLE_FETCHER.runs("Google-Site-Verification", Other),
    GOOGLE_FETCHER.runs("Google-Read-Aloud", Other),
    GOOGLE_FETCHER.runs("Google-GeminiNotebook", AiUser),
    GOOGLE_FETCHER.runs("Google-CWS", Other),
    GOOGLE_FETCHER.runs("GoogleMessages", Other),
    GOOGLE_FETCHER.runs("Google-Pinpoint", Other),
    GOOGLE_FETCHER.runs("Google-Agent", AiUser),
    BING.runs("Bingbot", Search).falls_back(&["msnbot"]),
    BING.runs("msnbot", Other),
    YANDEX.runs("YandexBot", Search),
    YANDEX.runs("Yandex", Other).falls_back(&[]).switch(),
    YANDEX.runs("YandexImages", SearchVertical),
    YANDEX_SPECIAL.runs("YandexAccessibilityBot", Other),
    YANDEX_SPECIAL.runs("YandexMobileBot", Other),
    YANDEX_SPECIAL.runs("YandexDirect", Ads),
    YANDEX_SPECIAL.runs("YandexFavicons", Other),
    YANDEX_SPECIAL.runs("YandexMetrika", Other),
    APPLE.runs("Applebot", Search).falls_back(&["Googlebot"]),
    APPLE.runs("Applebot-Extended", AiTraining).switch(),
    DUCKDUCKGO.runs("DuckDuckBot", Search).remark("how it parses the file is unconfirmed"),
    DUCKASSIST.runs("DuckAssistBot", AiSearch).remark("a change takes up to 72 hours"),
    BAIDU.runs("Baiduspider", Search),
    BAIDU.runs("Baiduspider-image", SearchVertical),
    BAIDU.runs("Baiduspider-video", SearchVertical),
    BAIDU.runs("Baiduspider-news", SearchVertical),
    BAIDU.runs("Baiduspider-favo", Other),
    COMMON_CRAWL.runs("CCBot", AiTraining).remark("it builds a public archive, which others use for training"),
    OPENAI.runs("GPTBot", AiTraining),
    OPENAI.runs("OAI-SearchBot", AiSearch),
    OPENAI.runs("ChatGPT-User", AiUser).obedience(MayIgnore),
    OPENAI.runs("OAI-AdsBot", Ads).obedience(Unstated),
    ANTHROPIC.runs("ClaudeBot", AiTraining),
    ANTHROPIC.runs("Claude-SearchBot", AiSearch),
    ANTHROPIC.runs("Claude-User", AiUser),
    ANTHROPIC.runs("anthropic-ai", Other).obedience(Unstated).remark(UNLISTED),
    ANTHROPIC.runs("Claude-Web", Other).obedience(Unstated).remark(UNLISTED),
    PERPLEXITY.runs("PerplexityBot", AiSearch),
    PERPLEXITY.runs("Perplexity-User", AiUser).obedience(Ignores),
    META.runs("meta-externalagent", AiTraining),
    META.runs("meta-webindexer", AiSearch).obedience(Unstated),
    META.runs("meta-externalfetcher", AiUser).obedience(MayIgnore),
    META.runs("facebookexternalhit", Other).obedience(MayIgnore).remark("it obeys, except for security checks"),
    AMAZON.runs("Amazonbot", AiTraining),
    AMAZON.runs("Amzn-SearchBot", AiSearch).remark("if unnamed, it borrows other search bots' rules; which ones is not stated"),
    AMAZON.runs("Amzn-User", AiUser).obedience(MayIgnore),
    MISTRAL.runs("MistralAI-Training", AiTraining),
    MISTRAL.runs("MistralAI-Index", AiSearch).obedience(Unstated),
    MISTRAL.runs("MistralAI-User", AiUser).obedience(Unstated),
    BYTEDANCE.runs("Bytespider", AiTraining).remark("it has no operator page; a community list says that it does not obey"),
    BYTEDANCE.runs("TikTokSpider", Other).remark("its purpose and behaviour are unconfirmed"),
];

/// Yandex has more robots than these, and documents its fallback for all of them.
pub(super) static OTHER_YANDEX: Crawler = YANDEX
    .runs("Yandex's other robots", Other)
    .remark("some heed only their own name; whether this is one of those is unconfirmed");

const UNLISTED: &str = "its operator no longer lists it; a formal retirement is unconfirmed";

const GOOGLE_DOMAINS: &[&str] = &["googlebot.com", "google.com"];
const YANDEX_DOMAINS: &[&str] = &["yandex.ru", "yandex.net", "yandex.com"];

// One constant per source page, with what holds for every crawler on it.
const GOOGLE: Crawler = Crawler {
    operator: "Google",
    domains: GOOGLE_DOMAINS,
    source: "https://developers.google.com/crawling/docs/crawlers-fetchers/google-common-crawlers",
    first_hand: true,
    ..Crawler::USUAL
};
const GOOGLE_SPECIAL: Crawler = Crawler {
    operator: "Google",
    domains: GOOGLE_DOMAINS,
    source: "https://developers.google.com/crawling/docs/crawlers-fetchers/google-special-case-crawlers",
    obeys_star: false,
    ..Crawler::USUAL
};
const GOOGLE_FETCHER: Crawler = Crawler {
    operator: "Google",
    domains: GOOGLE_DOMAINS,
    source: "https://developers.google.com/crawling/docs/crawlers-fetchers/google-user-triggered-fetchers",
    obedience: Ignores,
    ..Crawler::USUAL
};
const YANDEX: Crawler = Crawler {
    operator: "Yandex",
    domains: YANDEX_DOMAINS,
    source: "https://yandex.com/support/webmaster/en/robot-workings/user-agent",
    first_hand: true,
    fallbacks: &["Yandex"],
    ..Crawler::USUAL
};
const YANDEX_SPECIAL: Crawler = Crawler {
    operator: "Yandex",
    domains: YANDEX_DOMAINS,
    source: "https://yandex.com/support/webmaster/en/robot-workings/check-yandex-robots",
    obeys_star: false,
    ..Crawler::USUAL
};
const BING: Crawler = Crawler {
    operator: "Microsoft",
    domains: &["search.msn.com"],
    source: "https://blogs.bing.com/webmaster/2012/05/03/to-crawl-or-not-to-crawl-that-is-bingbots-question",
    remark: Some("Bing's account dates from 2012; how it treats size and status is unconfirmed"),
    ..Crawler::USUAL
};
const APPLE: Crawler = Crawler {
    operator: "Apple",
    domains: &["applebot.apple.com"],
    source: "https://support.apple.com/en-us/119829",
    ..Crawler::USUAL
};
const DUCKDUCKGO: Crawler = Crawler {
    operator: "DuckDuckGo",
    source: "https://duckduckgo.com/duckduckgo-help-pages/results/duckduckbot",
    ..Crawler::USUAL
};
const DUCKASSIST: Crawler = Crawler {
    operator: "DuckDuckGo",
    source: "https://duckduckgo.com/duckduckgo-help-pages/results/duckassistbot",
    ..Crawler::USUAL
};
const BAIDU: Crawler = Crawler {
    operator: "Baidu",
    domains: &["baidu.com", "baidu.jp"],
    source: "https://help.baidu.com/question?prod_id=99&class=0&id=3001",
    remark: Some("Baidu's size limit, fallbacks and rule order are unconfirmed"),
    ..Crawler::USUAL
};
const COMMON_CRAWL: Crawler = Crawler {
    operator: "Common Crawl",
    parser: Some(&CRAWLER_COMMONS),
    domains: &["crawl.commoncrawl.org"],
    source: "https://commoncrawl.org/ccbot",
    ..Crawler::USUAL
};
const OPENAI: Crawler = Crawler {
    operator: "OpenAI",
    source: "https://developers.openai.com/api/docs/bots",
    ..Crawler::USUAL
};
const ANTHROPIC: Crawler = Crawler {
    operator: "Anthropic",
    source: "https://support.claude.com/en/articles/8896518",
    ..Crawler::USUAL
};
const PERPLEXITY: Crawler = Crawler {
    operator: "Perplexity",
    source: "https://docs.perplexity.ai/docs/resources/perplexity-crawlers",
    ..Crawler::USUAL
};
const META: Crawler = Crawler {
    operator: "Meta",
    source: "https://developers.facebook.com/docs/sharing/webmasters/web-crawlers",
    ..Crawler::USUAL
};
const AMAZON: Crawler = Crawler {
    operator: "Amazon",
    domains: &["crawl.amazonbot.amazon"],
    source: "https://developer.amazon.com/amazonbot",
    ..Crawler::USUAL
};
const MISTRAL: Crawler =
    Crawler { operator: "Mistral", source: "https://docs.mistral.ai/robots", ..Crawler::USUAL };
const BYTEDANCE: Crawler = Crawler {
    operator: "ByteDance",
    source: "https://github.com/ai-robots-txt/ai.robots.txt/blob/main/robots.json",
    obedience: Unstated,
    ..Crawler::USUAL
};
