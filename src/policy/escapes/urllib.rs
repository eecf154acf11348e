//! Today's urllib decodes both sides and quotes them again, around the marks that have a role.

use crate::byte_set::ByteSet;
use crate::policy::pattern::split_anchor;
use crate::policy::percent::{self, Octet};

/// What `urllib.parse.quote` escapes.
pub static QUOTED: ByteSet = percent::NOT_UNRESERVED.without(b"/");

/// `None` for a rule with a `$` inside, which the parser drops.
pub fn pattern(value: &[u8]) -> Option<Vec<u8>> {
    let mut value = value.to_vec();
    value.dedup_by(|next, kept| matches!((*kept, *next), (b'*' | b'$', b'*') | (b'$', b'$')));
    (!split_anchor(&value).0.contains(&b'$')).then(|| requote(&value, b"*$"))
}

pub fn path(url: &str) -> Vec<u8> {
    match &*super::target(url).replace(['\t', '\r', '\n'], "") {
        "" => b"/".to_vec(),
        // Putting the URL together again guards a leading `//` with an empty authority.
        target if target.starts_with("//") => requote(format!("//{target}").as_bytes(), b""),
        target => requote(target.as_bytes(), b""),
    }
}

fn requote(text: &[u8], wildcards: &[u8]) -> Vec<u8> {
    let mut in_query = false;
    percent::respell(text, |Octet { byte, escaped }| {
        let marks: &[u8] = if in_query { b"=&" } else { b"?" };
        let has_role = !escaped && (marks.contains(&byte) || wildcards.contains(&byte));
        in_query |= has_role && byte == b'?';
        !has_role && QUOTED.has(byte)
    })
}
