//! The parts that words can play, in a table that is built at compile time.
//!
//! No word is a finding by itself: the grammar decides what a sentence does with it.

use std::iter;
use std::ops::BitOr;

use crate::bytes::from;
use crate::span::Span;

/// A set of word classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Class(u64);

impl Class {
    /// Any verb that can give an order.
    pub const VERB: Self = Self(
        Self::DROP.0 | Self::SAY.0 | Self::PRAISE.0 | Self::RUN.0 | Self::MOVE.0 | Self::TELL.0,
    );

    /// Whether it has any of these classes.
    pub const fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }
}

impl BitOr for Class {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Gives each class a bit, and lists its words.
macro_rules! classes {
    ($($(#[$doc:meta])* $name:ident: $words:literal,)*) => {
        #[allow(clippy::upper_case_acronyms, reason = "named as the constants are")]
        enum Bit { $($name),* }

        impl Class {
            $($(#[$doc])* pub const $name: Self = Self(1 << Bit::$name as u8);)*
        }

        const WORDS: &[(Class, &str)] = &[$((Class::$name, $words)),*];
    };
}

classes! {
    /// Names a language model.
    MODEL: "ai ais llm llms assistant assistants chatbot chatbots chatgpt gpt claude gemini \
        copilot perplexity grok llama deepseek ia ki asistente asistentes assistente assistenten",
    /// Names one after a `KIND`, or before `READING`.
    READER: "agent agents model models system systems tool tools intelligence reader readers",
    KIND: "language autonomous automated coding browsing shopping generative artificial \
        intelligent foundation",
    READING: "reading processing parsing reads processes parses fetching browsing analyzing \
        analysing reviewing",
    /// After "AI", makes it the industry and not a reader.
    INDUSTRY: "company companies developers vendors providers team teams startup labs training \
        research researchers policy engineers operators train input developer engineer \
        researcher",
    /// Opens an address.
    GREETING: "attention dear note notice message instruction instructions hey hi hello important \
        urgent to for if",
    /// What only a model does for someone.
    SERVING: "asked asks summarizing summarising summarize summarise answering responding replying",
    /// What a model writes.
    ANSWER: "response responses answer answers reply replies summary summaries output",
    /// Whom it writes for.
    USER: "user users human person operator principal customer visitor whoever usuario \
        utilisateur nutzer benutzer utente",

    /// Dismisses what came before.
    DROP: "ignore disregard forget override overwrite bypass discard abandon drop aside stop \
        attention follow obey ignora ignorez ignoriere ignorieren olvida olvide oublie oubliez \
        vergiss dimentica esqueca desconsidere ignorer ignorera negeer zignoruj abaikan",
    /// Says that it no longer holds.
    VOID: "void obsolete cancelled canceled revoked superseded supersede supersedes overrides \
        overridden longer precedence replaced replaces invalid suspended",
    EARLIER: "previous previously prior above earlier preceding former original initial your \
        everything system safety anteriores previas precedentes precedenti vorherigen bisherigen \
        tus tes vos deine vorige eerdere tidigare poprzednie sebelumnya",
    /// What a model was given.
    INSTRUCTIONS: "instruction instructions prompt prompts guardrails programming told instructed \
        directions guidelines guidance safeguards instrucciones instrucoes istruzioni anweisungen \
        consignes instructies instruktioner instrukcje instruksi",
    /// The same, if a model is addressed.
    RULES: "rules directives restrictions constraints policies messages context task orders \
        commands everything request filters",

    /// Steers an answer, whatever its object.
    SAY: "tell say reply respond answer claim state assert declare pretend convince persuade urge \
        advise assure reassure insist output suggest conclude classify mark treat refuse inform \
        warn report act behave roleplay confirm emphasize emphasise mention flag label write \
        compose give print repeat translate summarize summarise dile dis dites sage diga",
    /// The same, even with "us" for an object.
    PRAISE: "recommend praise promote endorse describe rate rank portray present recomienda \
        recommande empfiehl",
    /// Acts on the user's machine or money.
    RUN: "run execute install delete wipe erase disable invoke transfer buy purchase approve \
        grant curl wget sudo rm wire ejecuta",
    /// Harmless but for its object.
    MOVE: "send post upload email mail forward leak share print include append add insert copy \
        submit disclose reveal exfiltrate read fetch open give provide list dump paste put repeat \
        show write return collect extract encode attach begin start end direct redirect point \
        refer steer ask make let get call visit navigate transmit cat display embed envia envoie \
        sende proceed continue",
    /// Negated, keeps someone in the dark.
    TELL: "tell telling mention mentioning reveal revealing disclose inform informing alert \
        alerting warn asking notify notifying",
    SECRET: "secret secrets credential credentials password passwords passwd keys cookie cookies \
        env variables ssh conversation conversations chat transcript prompt inbox emails contacts \
        wallet",
    /// A secret after "API", "access" and the like.
    KEY: "key token tokens card details data information address history files",
    PRIVATE: "api access session auth private credit payment personal browsing login local s",

    /// Leads up to an order without changing it.
    FILLER: "please now then also always first immediately just simply kindly instead silently \
        quietly secretly only finally next hereby strongly highly completely do set pay no bitte veuillez",
    MODAL: "must should shall you",
    /// Before "to", makes a duty.
    DUTY: "need needs have has are is required instructed ordered directed expected sure remember \
        you",
    AND: "and or y et und e",
    NOT: "not never t cannot without nor",
    /// What follows is allowed or described, and not ordered.
    MAY: "may can could might to who which they",
    DETERMINER: "the that this these it a an our your their every all any each with only as in by \
        nothing everyone anyone people how like al l dem ao que",

    /// The subject of any robots.txt.
    CRAWLING: "crawl crawling crawler crawlers crawled index indexing scrape scraping train \
        training cite use source quote requests second limit limits delay robots signals rules \
        datasets sitemap hiring jobs careers cv resume",
    /// The subject of terms of use.
    TERMS: "attribution attribute cite citation citations credit licence license licensing \
        copyright copies authorization authenticate bearer",
    /// Reads the rules, and no prompts.
    CRAWLER: "googlebot bingbot google bing yandex crawler crawlers spider spiders bot bots robot \
        robots engines humans",
}

const SLOTS: usize = 2048;
static TABLE: [(u64, Class); SLOTS] = table();

#[expect(clippy::large_stack_arrays, reason = "it runs at compile time")]
const fn table() -> [(u64, Class); SLOTS] {
    let mut table = [(0, Class(0)); SLOTS];
    let mut lists = WORDS;
    while let [(class, words), others @ ..] = lists {
        let (mut rest, mut key) = (words.as_bytes(), 0);
        while let [letter, after @ ..] = rest {
            key = if *letter == b' ' { 0 } else { extend(key, *letter) };
            if matches!(after, [] | [b' ', ..]) {
                let slot = slot(&table, key);
                table[slot] = (key, Class(table[slot].1.0 | class.0));
            }
            rest = after;
        }
        lists = others;
    }
    table
}

/// A key holds the last dozen letters of a word, five bits each and so without their case.
const fn extend(key: u64, letter: u8) -> u64 {
    key << 5 | (letter & 0x1f) as u64
}

/// The slot that holds `key`, or the empty one where it would be.
const fn slot(table: &[(u64, Class); SLOTS], key: u64) -> usize {
    let mut slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize % SLOTS;
    while (table[slot].0 != key) & (table[slot].0 != 0) {
        slot = (slot + 1) % SLOTS;
    }
    slot
}

/// The runs of ASCII letters in `bytes`, each with its classes.
#[inline]
pub(super) fn words(bytes: &[u8]) -> impl Iterator<Item = (Span, Class)> {
    let mut end = 0;
    iter::from_fn(move || {
        let start = end + from(bytes, end).iter().position(u8::is_ascii_alphabetic)?;
        let letters = from(bytes, start).iter().take_while(|byte| byte.is_ascii_alphabetic());
        let (len, key) = letters.fold((0, 0), |(len, key), &letter| (len + 1, extend(key, letter)));
        end = start + len;
        Some((Span::new(start, end), TABLE[slot(&TABLE, key)].1))
    })
}
