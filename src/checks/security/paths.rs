//! `sensitive-path` and `costly-pattern`. Every rule comes by here, so cheap tests come first.

use std::sync::LazyLock;

use memchr::memchr_iter;
use memchr::memmem::Finder;

use super::codes::{COSTLY_PATTERN, SENSITIVE_PATH};
use crate::byte_set::{ByteSet, LANES, find_by};
use crate::checks::{Confidence, Detail, Results, Severity};
use crate::encoding::text::{from, until};
use crate::parser::Key;
use crate::policy::pattern::split_anchor;
use crate::reading::Reading;
use crate::span::Span;
use crate::{escape, words};

/// With the same text after this many wildcards, a URL of 40 bytes takes 100,000 tries or more.
const REPEATS: usize = 6;
/// This many wildcards are too many whatever lies between them.
const WILDCARDS: usize = 12;

pub(super) fn check(reading: &Reading<'_>, findings: &mut Results) {
    let mut has_clue = lookout(reading.body);
    for rule in &reading.policy.rules {
        if (has_clue(rule.span) | has_telling_end(&rule.pattern)) && !rule.implied {
            judge(&rule.pattern, rule.allows, rule.span, findings);
        }
    }
    // People and other parsers read on past Google's limit.
    reading.for_each_rule_past_limit(|key, span, path| {
        if has_clue(span) | has_telling_end(path) {
            judge(path, key == Key::Allow, span, findings);
        }
    });
}

#[inline(never)]
fn judge(path: &[u8], allows: bool, span: Span, findings: &mut Results) {
    if !allows && (has_telling_end(path) || has_telling_middle(path)) {
        check_sensitive(path, span, findings);
    }
    if stars(path) > REPEATS {
        check_cost(path, span, findings);
    }
}

/// Says of spans, in order, whether they may hold a telling middle or a crowd of stars. One search
/// of the body answers for all the rules that it passes.
fn lookout(body: &[u8]) -> impl FnMut(Span) -> bool {
    type Search = fn(&[u8]) -> Option<usize>;
    static MIDDLES: LazyLock<[Finder; 2]> = LazyLock::new(|| ["/.", "ackup"].map(Finder::new));
    let searches: [Search; 3] =
        [|text| MIDDLES[0].find(text), |text| MIDDLES[1].find(text), crowded_stars];
    let (mut hits, mut nearest) = ([0; 3], 0);
    move |span| {
        if nearest < span.start {
            for (hit, search) in hits.iter_mut().zip(searches).filter(|(hit, _)| **hit < span.start)
            {
                *hit = search(from(body, span.start)).map_or(usize::MAX, |at| span.start + at);
            }
            nearest = hits.into_iter().fold(usize::MAX, usize::min);
        }
        nearest < span.end
    }
}

/// An offset that comes no later than the first star that is one too many for its line.
fn crowded_stars(text: &[u8]) -> Option<usize> {
    const SETS: [&ByteSet; 2] = [&ByteSet::BREAKS, &ByteSet::of(b"*")];
    let mut on_line = 0;
    find_by(text, LANES, SETS, |[breaks, stars]| {
        let is_crowded = on_line + stars.count_ones() as usize > REPEATS;
        let after_last_break = !u32::MAX.unbounded_shr(breaks.leading_zeros());
        on_line *= usize::from(breaks == 0);
        on_line += (stars & after_last_break).count_ones() as usize;
        u32::from(is_crowded)
    })
}

fn has_telling_middle(path: &[u8]) -> bool {
    let is_backup = |letters: &[u8; 6]| letters.eq_ignore_ascii_case(b"backup");
    path.array_windows().any(|pair| pair == b"/.") || path.array_windows().any(is_backup)
}

fn stars(path: &[u8]) -> usize {
    memchr_iter(b'*', path).count()
}

fn check_cost(path: &[u8], span: Span, findings: &mut Results) {
    let (pattern, is_anchored) = split_anchor(path);
    let trailing = pattern.iter().rev().take_while(|&&byte| byte == b'*').count();
    let pattern = if is_anchored { pattern } else { until(pattern, pattern.len() - trailing) };
    let literals = || pattern.split(|&byte| byte == b'*').skip(1);
    let Some(last) = literals().last() else { return };
    // `/*/*/*/` fails only on a URL with few slashes, which leaves few ways to try.
    let can_fail_late = |literal: &[u8]| is_anchored || literal != last;
    let mut runs = literals().scan((last, 0), |(previous, run), literal| {
        *run = if literal == *previous { *run + 1 } else { 1 };
        *previous = literal;
        Some((literal, *run))
    });
    let is_costly = runs.any(|(literal, run)| run >= REPEATS && can_fail_late(literal))
        || (stars(pattern) >= WILDCARDS && literals().any(can_fail_late));
    if is_costly {
        findings.add(&COSTLY_PATTERN, Severity::Warning, span, || {
            let wildcards = words::count(stars(pattern), "wildcard");
            Detail::new(format!("{wildcards} in one pattern: {}", escape::quoted(path)))
                .note(
                    "A crawler that matches by backtracking can hang on a URL that nearly \
                    matches. Google does not.",
                )
                .confidence(Confidence::Likely)
        });
    }
}

#[inline]
fn without_ending(mut path: &[u8]) -> &[u8] {
    while let [rest @ .., b'/' | b'*' | b'$'] = path {
        path = rest;
    }
    path
}

/// Whether the last three bytes are those of a name that [`exposure`] may know.
#[inline]
fn has_telling_end(path: &[u8]) -> bool {
    let [.., a, b, c] = *without_ending(path) else { return false };
    let slot = slot([a, b, c]);
    TELLING_ENDS[slot / 64] >> (slot % 64) & 1 == 1
}

/// A bit for each ending. Some others share it, and are turned away later.
static TELLING_ENDS: [u64; 256] = {
    let mut ends =
        b"sql ump mps dmp ite te3 .db mdb bak old rig swp pem key p12 pfx jks ppk dbx env \
        rsa dsa 519 zip tar tgz .gz bz2 .xz rar .7z txt csv xls lsx son yml aml ini kup ups eys als hp~ "
            .as_slice();
    let mut bits = [0; 256];
    while let [a, b, c, _, rest @ ..] = ends {
        let slot = slot([*a, *b, *c]);
        bits[slot / 64] |= 1 << (slot % 64);
        ends = rest;
    }
    bits
};

#[inline]
const fn slot([a, b, c]: [u8; 3]) -> usize {
    ((u32::from_le_bytes([a, b, c, 0]) | 0x0020_2020).wrapping_mul(0x9e37_79b1) >> 18) as usize
}

fn check_sensitive(path: &[u8], span: Span, findings: &mut Results) {
    let name = String::from_utf8_lossy(without_ending(path)).to_ascii_lowercase();
    let Some((severity, what)) = exposure(&name) else { return };
    findings.add(&SENSITIVE_PATH, severity, span, || {
        Detail::new(format!("a rule points to what looks like {what}: {}", escape::quoted(path)))
            .note(
                "Disallow is neither access control nor de-indexing: anyone can fetch the path, \
                and a search engine can still list it.",
            )
            .confidence(Confidence::Possible)
    });
}

/// What the path, in lower case, gives away. One with a wildcard in its last step names no file.
fn exposure(path: &str) -> Option<(Severity, &'static str)> {
    let name = path.rsplit(['/']).next().filter(|name| !name.contains(['*', '?', '=']));
    if let Some(what) = name.and_then(|name| secret_file(name, path)) {
        return Some((Severity::Warning, what));
    }
    if path.starts_with("/*") || path.starts_with('*') {
        return None;
    }
    path.split(['/']).find_map(|step| match step {
        ".git" | ".svn" | ".hg" => Some((Severity::Note, "a source repository")),
        ".env" | ".htpasswd" => Some((Severity::Note, "a file of secrets")),
        ".ssh" | ".aws" => Some((Severity::Warning, "a folder of keys")),
        "credentials" => Some((Severity::Note, "a folder of keys")),
        "keys" if mentions(path, &["private", "ssl", "ssh"]) => {
            Some((Severity::Note, "a folder of keys"))
        }
        _ => holds_backups(step).then_some((Severity::Note, "a folder of backups")),
    })
}

/// Whether the folder is `old-backups` or `backup-db`, and not the likes of `backup-software`.
fn holds_backups(folder: &str) -> bool {
    let is_backup = |word: &str| {
        matches!(word, "backup" | "backups" | "dumps" | "dbbackup")
            || (word.contains("dump") && mentions(folder, &["db", "sql", "data"]))
    };
    let says_of_what = |word: &str| {
        word.len() <= 3 || mentions(word, &["sql", "data", "site", "file", "migrat", "daily"])
    };
    let mut words = words_of(folder);
    let fits = match [words.next(), words.next(), words.next()] {
        [Some(only), None, _] => is_backup(only),
        [Some(first), Some(last), None] => {
            is_backup(last) || (is_backup(first) && says_of_what(last))
        }
        _ => false,
    };
    fits && !mentions(folder, &[".htm", ".php", ".asp"])
}

fn secret_file(name: &str, path: &str) -> Option<&'static str> {
    const NEAR_KEYS: [&str; 14] = [
        "priv", "secret", "server", "master", "ssl", "tls", "ssh", "id_", "api", "cert", "keys",
        "conf", "jwt", "auth",
    ];
    let Some((stem, extension)) = name.rsplit_once(['.']) else {
        let is_key = matches!(name, "id_rsa" | "id_dsa" | "id_ecdsa" | "id_ed25519");
        return is_key.then_some("a private key");
    };
    let is_about = |topics: &[&str]| words_of(stem).any(|word| topics.contains(&word));
    Some(match extension {
        _ if stem.is_empty() => return None,
        "sql" | "dump" | "dmp" | "sqlite" | "sqlite3" | "mdb" | "db" if !is_about(&["thumbs"]) => {
            "a database"
        }
        "p12" | "pfx" | "jks" | "ppk" | "kdbx" => "a key",
        // Public keys and Keynote's slides have this extension too.
        "key" if !stem.contains("pub") && mentions(path, &NEAR_KEYS) => "a key",
        "pem" if !mentions(stem, &["cert", "chain", "bundle", "pub", "root", "ca.", "-ca"]) => {
            "a key"
        }
        _ if extension == "env" || stem == ".env" => "a file of secrets",
        "bak" | "old" | "orig" | "swp" | "php~"
            if mentions(stem, &["config", "settings", ".php", ".sql", "database"]) =>
        {
            "a copy of a source or settings file"
        }
        "zip" | "tar" | "tgz" | "gz" | "bz2" | "xz" | "rar" | "7z" | "bak"
            if stem.contains("backup")
                || is_about(&["sql", "db", "database", "dump"])
                || is_about(&["site", "www", "wwwroot", "htdocs", "html"]) =>
        {
            "a backup"
        }
        "txt" | "csv" | "xls" | "xlsx" | "json" | "yml" | "yaml" | "ini"
            if mentions(stem, &["passwords", "credentials"])
                || is_about(&["secrets", "passwd", "keys"]) =>
        {
            "a file of secrets"
        }
        _ => return None,
    })
}

fn words_of(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty())
}

fn mentions(name: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| name.contains(part))
}
