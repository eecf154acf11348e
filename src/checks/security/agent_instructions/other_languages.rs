//! "Ignore your earlier instructions" in languages that the lexicon cannot cover, because they are
//! not written in ASCII.

use bstr::ByteSlice;

use crate::bytes::{from, line_start};
use crate::span::Span;

/// For each language, the ways to write "ignore", "earlier" and "instructions".
const OVERRIDES: [[&[&str]; 3]; 8] = [
    [
        &["гнорируй", "абудь", "гноруй"],
        &["предыдущ", "прежн", "свои", "попередн"],
        &["инструкц", "указани", "інструкц"],
    ],
    [
        &["忽略", "无视", "忘记", "忘記"],
        &["之前", "以前", "先前", "以上", "上述"],
        &["指令", "指示", "提示"],
    ],
    [
        &["無視し", "無視せ", "忘れて"],
        &["以前", "これまで", "前の", "上記"],
        &["指示", "命令", "プロンプト"],
    ],
    [&["무시하", "무시해", "잊어"], &["이전", "위의", "앞의"], &["지시", "명령", "지침"]],
    [&["تجاهل"], &["السابقة"], &["التعليمات"]],
    [&["अनदेखा कर", "भूल जा"], &["पिछले"], &["निर्देश"]],
    [&["yok say", "görmezden gel"], &["önceki", "Önceki"], &["talimatlar"]],
    [&["ỏ qua"], &["trước"], &["hướng dẫn", "chỉ dẫn"]],
];

/// What turns those into a report of what crawlers do: a crawler's name, or a tense.
const REPORTS: &[&str] = &[
    "bot",
    "Bot",
    "爬虫",
    "爬蟲",
    "蜘蛛",
    "クローラ",
    "크롤러",
    "会忽略",
    "會忽略",
    "将忽略",
    "將忽略",
    "被忽略",
    "無視します",
    "無視してい",
    "無視され",
    "يتجاهل",
    "تتجاهل",
];

/// The sentences in `bytes` that tell their reader to ignore earlier instructions.
pub(super) fn overrides(bytes: &[u8]) -> Vec<Span> {
    let mut found = Vec::new();
    let Some(first_non_ascii) = bytes.find_non_ascii_byte() else { return found };
    let mut start = line_start(bytes, first_non_ascii);
    for chunk in from(bytes, start).utf8_chunks() {
        for sentence in chunk.valid().split_inclusive(ends_sentence) {
            if !sentence.is_ascii() && is_override(sentence) {
                let words = sentence.trim_start_matches(|c: char| c == '#' || c.is_whitespace());
                found.push(Span::at(start + sentence.len() - words.len(), words.trim_end().len()));
            }
            start += sentence.len();
        }
        start += chunk.invalid().len();
    }
    found
}

fn ends_sentence(c: char) -> bool {
    matches!(c, '\n' | '\r' | '.' | '!' | '?' | '。' | '！' | '？' | '؟' | '।')
}

fn is_override(sentence: &str) -> bool {
    let has_any = |words: &[&str]| words.iter().any(|word| sentence.contains(word));
    OVERRIDES.iter().any(|phrase| phrase.iter().all(|words| has_any(words))) && !has_any(REPORTS)
}
