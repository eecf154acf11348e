//! The old urllib decodes both sides, takes them apart as URLs, and puts them together again.
//! Empty parts are lost on the way, so `Disallow: /?` closes the whole site.

use std::fmt::Write;
use std::net::Ipv6Addr;

use super::urllib::QUOTED;
use crate::ascii::before;
use crate::policy::percent;
use crate::policy::url::{split_authority, split_scheme};

/// The schemes to which `urlunparse` gives a `//`.
const USES_NETLOC: &str = "ftp http gopher nntp telnet imap wais file mms https shttp snews \
    prospero rtsp rtsps rtspu rsync svn svn+ssh sftp nfs git git+ssh ws wss";

/// The schemes in which `urlparse` splits off `;` parameters.
const USES_PARAMS: &str =
    "ftp hdl prospero http imap https shttp rtsp rtsps rtspu sip sips mms sftp tel";

/// The characters that NFKC turns into one of `/?#@:`, and that `urlparse` refuses in a host.
const DISGUISED_MARKS: &str = "⁇⁈⁉℀℁℅℆⩴︓︖﹕﹖﹟﹫＃／：？＠";

pub fn pattern(value: &[u8]) -> Option<Vec<u8>> {
    rebuild(value, true)
}

pub fn path(url: &str) -> Option<Vec<u8>> {
    rebuild(url.as_bytes(), false).map(|path| if path.is_empty() { b"/".to_vec() } else { path })
}

/// `None` where `urlparse` raises.
fn rebuild(text: &[u8], keeps_origin: bool) -> Option<Vec<u8>> {
    let text = String::from_utf8_lossy(&percent::decode(text, b""))
        .trim_start_matches(|c| c <= ' ')
        .replace(['\t', '\r', '\n'], "");
    let (scheme, rest) = split_scheme(&text).unwrap_or(("", &text));
    let scheme = scheme.to_ascii_lowercase();
    let (authority, rest) = split_authority(rest).unwrap_or(("", rest));
    if !has_sound_brackets(authority) || authority.contains(|c| DISGUISED_MARKS.contains(c)) {
        return None;
    }
    let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
    let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let is_among = |schemes: &str| schemes.split(' ').any(|listed| listed == scheme);
    let is_hierarchical = is_among(USES_NETLOC);
    let has_params = scheme.is_empty() || is_among(USES_PARAMS);
    let path = if has_params { drop_empty_params(path) } else { path };

    let mut url = String::new();
    if keeps_origin && !scheme.is_empty() {
        write!(url, "{scheme}:").ok()?;
    }
    if keeps_origin && (!authority.is_empty() || (is_hierarchical && !path.starts_with("//"))) {
        let root = if path.is_empty() || path.starts_with('/') { "" } else { "/" };
        write!(url, "//{authority}{root}").ok()?;
    }
    url.push_str(path);
    for (mark, part) in [('?', query), ('#', fragment)] {
        if !part.is_empty() {
            write!(url, "{mark}{part}").ok()?;
        }
    }
    Some(percent::encode(url.as_bytes(), &QUOTED))
}

fn drop_empty_params(path: &str) -> &str {
    let has_no_params = |rest: &&str| !rest.rsplit('/').next().is_some_and(|s| s.contains(';'));
    path.strip_suffix(';').filter(has_no_params).unwrap_or(path)
}

fn has_sound_brackets(authority: &str) -> bool {
    match authority.split_once('[') {
        None => !authority.contains(']'),
        Some((_, rest)) => {
            let host = before(rest, b']');
            authority.contains(']') && (is_ipv6(host) || is_future_address(host))
        }
    }
}

fn is_ipv6(host: &str) -> bool {
    let has_sound_zone = |zone: &str| !zone.is_empty() && !zone.contains('%');
    before(host, b'%').parse::<Ipv6Addr>().is_ok()
        && host.split_once('%').is_none_or(|(_, zone)| has_sound_zone(zone))
}

/// `IPvFuture` of RFC 3986 §3.2.2.
fn is_future_address(host: &str) -> bool {
    host.strip_prefix('v').and_then(|rest| rest.split_once('.')).is_some_and(|(version, rest)| {
        !version.is_empty() && version.bytes().all(|b| b.is_ascii_hexdigit()) && !rest.is_empty()
    })
}
