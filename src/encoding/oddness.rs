//! How unlike real writing a text is. Text that was decoded with the wrong encoding has symbols
//! and capitals inside its words, mixed scripts, and letters that no one language uses together.

use std::collections::BTreeSet;

use unicode_script::{Script, UnicodeScript};

/// The letters beyond ASCII of the languages that legacy code pages were made for.
const LATIN_ALPHABETS: [&str; 22] = [
    "äöüßé",                  // German
    "àâæçéèêëîïôœùûüÿ",       // French
    "áéíóúüñªº",              // Spanish
    "áâãàçéêíóôõúüªº",        // Portuguese
    "àçéèíïóòúü",             // Catalan
    "àéèìòóù",                // Italian
    "áéèëíïóöúü",             // Dutch
    "åäöéü",                  // Swedish and Finnish
    "æøåéóòôè",               // Danish and Norwegian
    "áðéíóúýþæöø",            // Icelandic and Faroese
    "ąćęłńóśźż",              // Polish
    "áčďéěíňóřšťúůýž",        // Czech
    "áäčďéíĺľňóôŕšťúýž",      // Slovak
    "áéíóöőúüű",              // Hungarian
    "čćđšž",                  // Croatian and Slovene
    "ăâîşţșț",                // Romanian
    "çë",                     // Albanian
    "âçğıîöşûü",              // Turkish
    "äõöüšž",                 // Estonian
    "āčēģīķļņšūž",            // Latvian
    "ąčęėįšųūž",              // Lithuanian
    "àáâãèéêìíòóôõùúýăđĩũơư", // Vietnamese, without its tone marks
];

/// The letters beyond `а` to `я` of the languages that are written in Cyrillic.
const CYRILLIC_ALPHABETS: [&str; 4] = ["ёіў", "ґєії", "ђјљњћџ", "ѓѕјљњќџ"];

/// What may stand beside a letter in real writing.
const PUNCTUATION: &str = "’‘“”«»–—…·®™\u{a0}،؛؟ـ";

/// What may stand only before one.
const OPENING_PUNCTUATION: &str = "¿¡„©§";

/// No word in Latin letters has so many letters beyond ASCII in a row.
const MAX_ACCENTED_RUN: usize = 4;

/// The number of signs that `text` is garbled. Only a comparison between two readings of the same
/// bytes means much: real writing has one now and then.
pub fn oddness(text: &str) -> usize {
    let mut count = 0;
    let (mut previous, mut accented_run) = (' ', 0);
    let (mut latin, mut cyrillic) = (BTreeSet::new(), BTreeSet::new());
    for c in text.chars() {
        if !c.is_ascii() || !previous.is_ascii() {
            count += usize::from(is_odd(c)) + usize::from(is_odd_pair(previous, c));
        }
        let letter = c.to_lowercase().next().filter(|letter| !letter.is_ascii());
        let script = letter.and_then(script_of);
        match script {
            Some(Script::Latin) if c < '\u{1e00}' => latin.extend(letter),
            Some(Script::Cyrillic) => cyrillic.extend(letter.filter(|it| !matches!(it, 'а'..='я'))),
            _ => {}
        }
        accented_run = if script == Some(Script::Latin) { accented_run + 1 } else { 0 };
        count += usize::from(accented_run > MAX_ACCENTED_RUN);
        previous = c;
    }
    count
        + foreign_letters(&latin, &LATIN_ALPHABETS)
        + foreign_letters(&cyrillic, &CYRILLIC_ALPHABETS)
}

/// The script of the first letter beyond ASCII.
pub fn first_script(text: &str) -> Option<Script> {
    text.chars().filter(|c| !c.is_ascii()).find_map(script_of)
}

/// Whether it is a letter of the Cyrillic alphabets in common use.
pub const fn is_cyrillic(c: char) -> bool {
    matches!(c, 'Ѐ'..='ѿ')
}

/// How many of the letters are missing from the alphabet that has the most of them.
fn foreign_letters(letters: &BTreeSet<char>, alphabets: &[&str]) -> usize {
    let missing = |alphabet: &&str| letters.iter().filter(|&&c| !alphabet.contains(c)).count();
    alphabets.iter().map(missing).min().unwrap_or(0)
}

/// The script of a letter or its mark. Digits, symbols and punctuation have none.
fn script_of(c: char) -> Option<Script> {
    Some(c.script())
        .filter(|it| !matches!(it, Script::Common | Script::Inherited | Script::Unknown))
}

fn is_odd(c: char) -> bool {
    let is_half_width_kana = matches!(c, '\u{ff61}'..='\u{ff9f}');
    let is_private = matches!(c, '\u{e000}'..='\u{f8ff}');
    (c.is_control() && !c.is_ascii())
        || c == char::REPLACEMENT_CHARACTER
        || is_private
        || is_half_width_kana
}

fn is_odd_pair(a: char, b: char) -> bool {
    match (script_of(a), script_of(b)) {
        (Some(first), Some(second)) if is_east_asian(first) || is_east_asian(second) => {
            a.is_lowercase() || b.is_lowercase()
        }
        (Some(first), Some(second)) => first != second || (a.is_lowercase() && b.is_uppercase()),
        // The vowel signs of Arabic have no script of their own.
        (Some(Script::Latin), None) => is_symbol(b) || matches!(b, '\u{600}'..='\u{6ff}'),
        (Some(_), None) => is_symbol(b),
        (None, Some(_)) => is_symbol(a) && !OPENING_PUNCTUATION.contains(a),
        (None, None) => [a, b].iter().all(|c| matches!(c, '¡'..='¿')),
    }
}

const fn is_east_asian(script: Script) -> bool {
    matches!(script, Script::Han | Script::Hiragana | Script::Katakana | Script::Hangul)
}

fn is_symbol(c: char) -> bool {
    let is_east_asian_punctuation = matches!(c, '\u{3000}'..='\u{30ff}' | '\u{ff01}'..='\u{ff5e}');
    let is_accent = c.script() == Script::Inherited;
    !(c.is_ascii() || is_accent || is_east_asian_punctuation || PUNCTUATION.contains(c))
}

#[cfg(test)]
mod tests {
    use super::oddness;

    #[test]
    fn real_writing_is_not_odd() {
        for text in [
            "Größe, März",
            "¿Dónde está el niño?",
            "l’été « à » Noël",
            "Příliš žluťoučký kůň",
            "İçerik değişti",
            "Правила для роботів, її",
            "検索エンジン向け、お知らせ",
            "กฎสำหรับเครื่องมือค้นหา",
        ] {
            assert_eq!(oddness(text), 0, "{text}");
        }
    }

    #[test]
    fn text_in_the_wrong_encoding_is() {
        for text in ["bÃ¼cher", "êàòàëîã", "cafй", "za¿ó³æ", "b黦her", "crčme brűlée", "РїРѕРёСЃРє"]
        {
            assert!(oddness(text) > 0, "{text}");
        }
    }
}
