//! `sensitive-path`: a `Disallow` rule that names something which should not be public.

use std::cell::LazyCell;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use bstr::ByteSlice;
use regex::bytes::regex;

use crate::checks::{Check, Code, Confidence, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::escape;
use crate::parser::Key;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "sensitive-path",
        family: Family::Security,
        summary: "A rule that advertises a backup, a dump or a key",
        explanation: "Anyone can read the file, and scanners request every path in it. Disallow is \
            neither access control nor de-indexing. A rule that names a dump, a key or a backup file \
            is a warning; a backup folder, or a stock name that scanners try anyway, is a note. A \
            pattern such as `/*.sql$` names no file and is not reported. The path is not fetched, so \
            it may be gone, protected or bait.",
        source: "RFC 9309 §3: listing paths exposes them.",
        help: "if it exists and is private, move it out of the web root or require a login",
    },
    scope: Scope::Any,
    supersedes: &[],
    run,
};

/// Folders that are known by their whole name, and what they hold.
const FOLDERS: [(&str, Severity, &str); 8] = [
    (".git", Severity::Note, "a source repository"),
    (".svn", Severity::Note, "a source repository"),
    (".hg", Severity::Note, "a source repository"),
    (".env", Severity::Note, "a file of secrets"),
    (".htpasswd", Severity::Note, "a file of secrets"),
    (".ssh", Severity::Warning, "a folder of keys"),
    (".aws", Severity::Warning, "a folder of keys"),
    ("credentials", Severity::Note, "a folder of keys"),
];
const BACKUP_WORDS: [&str; 4] = ["backup", "backups", "dumps", "dbbackup"];
/// These two have other meanings, so they count only with further words.
const KEYS: &str = "keys";
const DUMP: &str = "dump";

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let mut lower = Vec::new();
    document.for_each_written_rule(|key, span, path| {
        if key != Key::Disallow {
            return;
        }
        lower.clear();
        lower.extend(without_open_end(path).iter().map(u8::to_ascii_lowercase));
        let Some((severity, what)) = exposure(&lower) else { return };
        findings.add(severity, span, || {
            Description::new(format!(
                "a rule points to what looks like {what}: {}",
                escape::quoted(path)
            ))
            .note(
                "Disallow is neither access control nor de-indexing: anyone can fetch the \
                    path, and a search engine can still list it.",
            )
            .confidence(Confidence::Possible)
        });
    });
}

fn without_open_end(mut path: &[u8]) -> &[u8] {
    while let [rest @ .., b'/' | b'*' | b'$'] = path {
        path = rest;
    }
    path
}

/// What the path, in lower case, gives away.
fn exposure(path: &[u8]) -> Option<(Severity, &'static str)> {
    let name = path.rsplit(|&byte| byte == b'/').next()?;
    // With a wildcard or a query, the last segment names no particular file.
    if let Some(what) = secret_file(name, path).filter(|_| name.find_byteset("*?=").is_none()) {
        return Some((Severity::Warning, what));
    }
    // Such a rule is meant to apply anywhere, so it does not say where the folder is.
    if path.starts_with(b"/*") || !path.starts_with(b"/") {
        return None;
    }
    secret_folder(path)
}

/// What the first folder of the path holds that should be secret.
fn secret_folder(path: &[u8]) -> Option<(Severity, &'static str)> {
    static NAMES: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let names = FOLDERS.iter().map(|&(name, ..)| name).chain(BACKUP_WORDS).chain([KEYS, DUMP]);
        // Paths are too short for a prefilter to pay.
        AhoCorasick::builder()
            .prefilter(false)
            .build(names)
            .expect("short patterns fit any automaton")
    });
    NAMES.find(path)?;
    let is_about_keys = LazyCell::new(|| regex!("private|ssl|ssh").is_match(path));
    path.split(|&byte| byte == b'/').find_map(|folder| {
        match FOLDERS.iter().find(|(name, ..)| name.as_bytes() == folder) {
            Some(&(_, severity, what)) => Some((severity, what)),
            None if folder == KEYS.as_bytes() && *is_about_keys => {
                Some((Severity::Note, "a folder of keys"))
            }
            None => holds_backups(folder).then_some((Severity::Note, "a folder of backups")),
        }
    })
}

/// Whether the folder is like `old-backups` or `backup-db`, and not like `backup-software`.
fn holds_backups(folder: &[u8]) -> bool {
    let is_backup = |word: &[u8]| {
        is_one_of(word, &BACKUP_WORDS)
            || (word.contains_str(DUMP) && regex!("db|sql|data").is_match(folder))
    };
    let names_content =
        |word: &[u8]| word.len() <= 3 || regex!("sql|data|site|file|migrat|daily").is_match(word);
    let mut words = words_of(folder);
    let is_named_so = match [words.next(), words.next(), words.next()] {
        [Some(only), None, _] => is_backup(only),
        [Some(first), Some(last), None] => {
            is_backup(last) || (is_backup(first) && names_content(last))
        }
        _ => false,
    };
    is_named_so && ![".htm", ".php", ".asp"].iter().any(|extension| folder.contains_str(extension))
}

/// What a file of this name holds, if that should be secret.
fn secret_file(name: &[u8], path: &[u8]) -> Option<&'static str> {
    let Some(dot) = name.iter().rposition(|&byte| byte == b'.') else {
        let is_key = matches!(name, b"id_rsa" | b"id_dsa" | b"id_ecdsa" | b"id_ed25519");
        return is_key.then_some("a private key");
    };
    let (stem, extension) = (&name[..dot], &name[dot + 1..]);
    let has_word = |words: &[&str]| words_of(stem).any(|word| is_one_of(word, words));
    let has_part = |parts: &[&str]| parts.iter().any(|part| stem.contains_str(part));
    let is_among_keys = || {
        regex!("priv|secret|server|master|ssl|tls|ssh|id_|api|cert|keys|conf|jwt|auth")
            .is_match(path)
    };
    Some(match extension {
        _ if stem.is_empty() => return None,
        b"sql" | b"dump" | b"dmp" | b"sqlite" | b"sqlite3" | b"mdb" | b"db"
            if !has_word(&["thumbs"]) =>
        {
            "a database"
        }
        b"p12" | b"pfx" | b"jks" | b"ppk" | b"kdbx" => "a key",
        // Public keys and Keynote's slides have this extension too.
        b"key" if !stem.contains_str("pub") && is_among_keys() => "a key",
        b"pem" if !has_part(&["cert", "chain", "bundle", "pub", "root", "ca.", "-ca"]) => "a key",
        _ if extension == b"env" || stem == b".env" => "a file of secrets",
        b"bak" | b"old" | b"orig" | b"swp" | b"php~"
            if has_part(&["config", "settings", ".php", ".sql", "database"]) =>
        {
            "a copy of a source or settings file"
        }
        b"zip" | b"tar" | b"tgz" | b"gz" | b"bz2" | b"xz" | b"rar" | b"7z" | b"bak"
            if stem.contains_str("backup")
                || has_word(&["sql", "db", "database", "dump"])
                || has_word(&["site", "www", "wwwroot", "htdocs", "html"]) =>
        {
            "a backup"
        }
        b"txt" | b"csv" | b"xls" | b"xlsx" | b"json" | b"yml" | b"yaml" | b"ini"
            if has_part(&["passwords", "credentials"])
                || has_word(&["secrets", "passwd", "keys"]) =>
        {
            "a file of secrets"
        }
        _ => return None,
    })
}

fn is_one_of(word: &[u8], words: &[&str]) -> bool {
    words.iter().any(|it| it.as_bytes() == word)
}

fn words_of(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    name.split(|byte| !byte.is_ascii_alphabetic()).filter(|word| !word.is_empty())
}
