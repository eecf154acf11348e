//! `sensitive-path`: a `Disallow` rule that names something which should not be public.

use regex::regex;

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

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let mut lower = String::new();
    document.for_each_written_rule(|key, span, path| {
        if key != Key::Disallow {
            return;
        }
        lower.clear();
        lower.push_str(&String::from_utf8_lossy(path));
        lower.make_ascii_lowercase();
        let Some((severity, what)) = exposure(lower.trim_end_matches(['/', '*', '$'])) else {
            return;
        };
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

/// What the path, in lower case, gives away.
fn exposure(path: &str) -> Option<(Severity, &'static str)> {
    let name = path.rsplit('/').next()?;
    // With a wildcard or a query, the last segment names no particular file.
    if let Some(what) = secret_file(name, path).filter(|_| !name.contains(['*', '?', '='])) {
        return Some((Severity::Warning, what));
    }
    // Such a rule is meant to apply anywhere, so it does not say where the folder is.
    if path.starts_with("/*") || !path.starts_with('/') {
        return None;
    }
    path.split('/').find_map(|segment| match segment {
        ".git" | ".svn" | ".hg" => Some((Severity::Note, "a source repository")),
        ".env" | ".htpasswd" => Some((Severity::Note, "a file of secrets")),
        ".ssh" | ".aws" => Some((Severity::Warning, "a folder of keys")),
        "credentials" => Some((Severity::Note, "a folder of keys")),
        "keys" if regex!("private|ssl|ssh").is_match(path) => {
            Some((Severity::Note, "a folder of keys"))
        }
        _ => holds_backups(segment).then_some((Severity::Note, "a folder of backups")),
    })
}

/// Whether the folder is like `old-backups` or `backup-db`, and not like `backup-software`.
fn holds_backups(folder: &str) -> bool {
    let is_backup = |word: &str| {
        matches!(word, "backup" | "backups" | "dumps" | "dbbackup")
            || (word.contains("dump") && regex!("db|sql|data").is_match(folder))
    };
    let names_content =
        |word: &str| word.len() <= 3 || regex!("sql|data|site|file|migrat|daily").is_match(word);
    let mut words = words_of(folder);
    let is_named_so = match [words.next(), words.next(), words.next()] {
        [Some(only), None, _] => is_backup(only),
        [Some(first), Some(last), None] => {
            is_backup(last) || (is_backup(first) && names_content(last))
        }
        _ => false,
    };
    is_named_so && ![".htm", ".php", ".asp"].iter().any(|extension| folder.contains(extension))
}

/// What a file of this name holds, if that should be secret.
fn secret_file(name: &str, path: &str) -> Option<&'static str> {
    let Some((stem, extension)) = name.rsplit_once('.') else {
        let is_key = matches!(name, "id_rsa" | "id_dsa" | "id_ecdsa" | "id_ed25519");
        return is_key.then_some("a private key");
    };
    let has_word = |words: &[&str]| words_of(stem).any(|word| words.contains(&word));
    let has_part = |parts: &[&str]| parts.iter().any(|part| stem.contains(part));
    let is_among_keys = || {
        regex!("priv|secret|server|master|ssl|tls|ssh|id_|api|cert|keys|conf|jwt|auth")
            .is_match(path)
    };
    Some(match extension {
        _ if stem.is_empty() => return None,
        "sql" | "dump" | "dmp" | "sqlite" | "sqlite3" | "mdb" | "db" if !has_word(&["thumbs"]) => {
            "a database"
        }
        "p12" | "pfx" | "jks" | "ppk" | "kdbx" => "a key",
        // Public keys and Keynote's slides have this extension too.
        "key" if !stem.contains("pub") && is_among_keys() => "a key",
        "pem" if !has_part(&["cert", "chain", "bundle", "pub", "root", "ca.", "-ca"]) => "a key",
        _ if extension == "env" || stem == ".env" => "a file of secrets",
        "bak" | "old" | "orig" | "swp" | "php~"
            if has_part(&["config", "settings", ".php", ".sql", "database"]) =>
        {
            "a copy of a source or settings file"
        }
        "zip" | "tar" | "tgz" | "gz" | "bz2" | "xz" | "rar" | "7z" | "bak"
            if stem.contains("backup")
                || has_word(&["sql", "db", "database", "dump"])
                || has_word(&["site", "www", "wwwroot", "htdocs", "html"]) =>
        {
            "a backup"
        }
        "txt" | "csv" | "xls" | "xlsx" | "json" | "yml" | "yaml" | "ini"
            if has_part(&["passwords", "credentials"])
                || has_word(&["secrets", "passwd", "keys"]) =>
        {
            "a file of secrets"
        }
        _ => return None,
    })
}

fn words_of(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty())
}
