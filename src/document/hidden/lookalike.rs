//! Keys that only look like keys.

use unicode_security::skeleton;

use crate::escape::is_hidden;
use crate::keys::KNOWN_KEYS;
use crate::span::Span;

const COLONS: [char; 9] = [':', '：', '﹕', '︓', '︰', '∶', '꞉', 'ː', '։'];

/// A key and colon in which some character stands in for an ASCII one.
#[derive(Clone, Copy)]
pub struct LookalikeKey {
    /// The key and its colon, within the line.
    pub span: Span,
    /// The key in ASCII, without its colon.
    pub meant: &'static str,
    /// The first look-alike.
    pub written: char,
    /// What it looks like.
    pub imitated: char,
}

impl LookalikeKey {
    /// The look-alike key that `line` starts with.
    pub fn starting(line: &str) -> Option<Self> {
        let is_visible = |c: &char| !c.is_whitespace() && !is_hidden(*c);
        let start = line.find(|c| is_visible(&c))?;
        let rest = line.get(start..)?;
        let (at, colon) = rest.char_indices().take(24).find(|(_, c)| COLONS.contains(c))?;
        let key = rest.get(..at + colon.len_utf8()).filter(|key| !key.is_ascii())?;
        let letters = || key.chars().filter(is_visible);
        let pairs = |meant: &'static str| letters().zip(meant.chars().chain([':']));
        let mut spellings = KNOWN_KEYS.iter().map(|known| known.spelling);
        let meant =
            spellings.find(|it| letters().count() == it.len() + 1 && pairs(it).all(looks_like))?;
        let (written, imitated) = pairs(meant).find(|(c, _)| !c.is_ascii())?;
        Some(Self { span: Span::at(start, key.len()), meant, written, imitated })
    }
}

/// Whether a person would take `written` for `ascii`.
pub fn imitates(written: &str, ascii: &str) -> bool {
    written.chars().take(ascii.len() + 1).count() == ascii.len()
        && written.chars().zip(ascii.chars()).all(looks_like)
}

fn looks_like((written, ascii): (char, char)) -> bool {
    const FULL_WIDTH_OFFSET: u32 = 'Ａ' as u32 - 'A' as u32;
    let cases = [ascii.to_ascii_lowercase(), ascii.to_ascii_uppercase()];
    match (written, ascii) {
        _ if written.is_ascii() => cases.contains(&written),
        ('‐'..='―' | '−', '-') => true,
        (_, ':') => COLONS.contains(&written),
        _ => cases.into_iter().any(|case| {
            u32::from(written) == u32::from(case) + FULL_WIDTH_OFFSET
                || skeleton(written.encode_utf8(&mut [0; 4]))
                    .eq(skeleton(case.encode_utf8(&mut [0; 4])))
        }),
    }
}
