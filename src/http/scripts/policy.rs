//! Content Security Policies: whether they let a piece of code run.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use bstr::ByteSlice;
use sha2::{Digest, Sha256, Sha384, Sha512};

use super::script::Trigger;
use crate::bytes::starts_with_ignore_case;
use crate::http::MAX_HEAD_SIZE;

/// Each is asked about each tag. Further ones only leave a doubt.
const MAX_POLICIES: usize = 16;

/// The prefixes of hashes, with their sizes in bytes.
const HASHES: [(&str, usize); 6] = [
    ("sha256-", 32),
    ("sha384-", 48),
    ("sha512-", 64),
    ("sha-256-", 32),
    ("sha-384-", 48),
    ("sha-512-", 64),
];

/// What a policy is asked about.
#[derive(Clone, Copy)]
pub(super) enum Code<'a> {
    /// The text of a script element.
    Inline {
        text: &'a [u8],
        nonce: Option<&'a [u8]>,
    },
    /// The URL of a script or an XSL style sheet.
    Linked {
        url: &'a [u8],
        nonce: Option<&'a [u8]>,
        has_integrity: bool,
    },
    Handler(&'a [u8]),
    /// A `javascript:` URL.
    Url(&'a [u8]),
    /// The URL of a document in a frame, or in an `<object>` or `<embed>`.
    Frame(&'a [u8]),
    Object(&'a [u8]),
}

impl Code<'_> {
    /// The directives that govern it. The first that a policy has counts.
    const fn directives(self) -> &'static [&'static str] {
        match self {
            Self::Handler(_) => &["script-src-attr", "script-src", "default-src"],
            Self::Frame(_) => &["frame-src", "child-src", "default-src"],
            Self::Object(_) => &["object-src", "default-src"],
            _ => &["script-src-elem", "script-src", "default-src"],
        }
    }
}

/// The policies of a page. Code runs only if each lets it.
#[derive(Clone, Default)]
pub(in crate::http) struct Policies {
    all: Vec<Rc<HashMap<String, Sources>>>,
    is_sandboxed: bool,
    /// Whether something that is not modelled may keep code from running.
    pub(super) is_in_doubt: bool,
}

impl Policies {
    /// The policies in the head of a response.
    pub fn of<'a>(items: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut policies = Self::default();
        for item in items {
            policies.add(item);
            // A `<meta>` cannot ask for a sandbox.
            let sandbox = directives(item).find(|(name, _)| name.eq_ignore_ascii_case("sandbox"));
            policies.is_sandboxed |=
                sandbox.is_some_and(|(_, flags)| forbids_scripts(flags.as_bytes()));
        }
        policies
    }

    pub(super) fn add_from_meta(&mut self, content: &[u8]) {
        content.split(|&byte| byte == b',').for_each(|policy| self.add(policy));
    }

    fn add(&mut self, policy: &[u8]) {
        if self.all.len() == MAX_POLICIES || policy.len() > MAX_HEAD_SIZE {
            self.is_in_doubt = true;
            return;
        }
        let mut lists = HashMap::new();
        for (name, sources) in directives(policy) {
            lists.entry(name.to_ascii_lowercase()).or_insert_with(|| Sources::parse(sources));
        }
        self.all.push(lists.into());
    }

    pub(super) const fn is_sandboxed(&self) -> bool {
        self.is_sandboxed
    }

    /// The trigger of this code under the policies; `None` if they block it.
    pub(super) fn admit(&self, code: Code<'_>, trigger: Trigger) -> Option<Trigger> {
        let mut lists = self
            .all
            .iter()
            .filter_map(|lists| code.directives().iter().find_map(|&name| lists.get(name)));
        let wants_trusted_types = matches!(code, Code::Url(_))
            && self.all.iter().any(|lists| lists.contains_key("require-trusted-types-for"));
        let trigger =
            if self.is_in_doubt || wants_trusted_types { Trigger::Unknown } else { trigger };
        lists.try_fold(trigger, |trigger, sources| sources.admit(code, trigger))
    }
}

/// Whether the flags of a sandbox keep scripts from running.
pub(super) fn forbids_scripts(flags: &[u8]) -> bool {
    !flags.split(u8::is_ascii_whitespace).any(|flag| flag.eq_ignore_ascii_case(b"allow-scripts"))
}

/// The name and value of each directive. One that is not all ASCII is ignored.
fn directives(policy: &[u8]) -> impl Iterator<Item = (&str, &str)> {
    let is_sound =
        |text: &&[u8]| text.iter().all(|it| it.is_ascii_graphic() || it.is_ascii_whitespace());
    let sound = policy.split(|&byte| byte == b';').filter(is_sound);
    let texts = sound.filter_map(|text| str::from_utf8(text.trim_ascii()).ok());
    texts.map(|text| text.split_once(char::is_whitespace).unwrap_or((text, "")))
}

/// The value of a directive.
#[derive(Default)]
struct Sources {
    /// Keywords with their quotes, schemes and hosts, in lower case.
    words: HashSet<String>,
    nonces: HashSet<Vec<u8>>,
    /// The length of each tells its algorithm.
    hashes: HashSet<Vec<u8>>,
    /// Whether a hash is malformed. It matches nothing, but may still void `'unsafe-inline'`.
    has_bad_hash: bool,
    /// Whether it names any place on the web. Which one is not judged.
    has_hosts: bool,
}

impl Sources {
    fn parse(value: &str) -> Self {
        let mut sources = Self::default();
        value.split_ascii_whitespace().for_each(|source| sources.add(source));
        sources
    }

    fn add(&mut self, source: &str) {
        let quoted = source.strip_prefix('\'').and_then(|it| it.strip_suffix('\''));
        let value_after = |prefix: &str| {
            let (start, value) = quoted?.split_at_checked(prefix.len())?;
            (start.eq_ignore_ascii_case(prefix) && is_base64(value)).then_some(value)
        };
        let hash = HASHES.iter().find_map(|&(prefix, size)| Some((value_after(prefix)?, size)));
        if let Some(nonce) = value_after("nonce-") {
            self.nonces.insert(nonce.into());
        } else if let Some((digits, size)) = hash {
            let hash = decode_base64(digits).filter(|hash| hash.len() == size);
            self.has_bad_hash |= hash.is_none();
            self.hashes.extend(hash);
        } else {
            let word = source.to_ascii_lowercase();
            self.has_hosts |= word == "'self'" || quoted.is_none() && word != "data:";
            self.words.insert(word);
        }
    }

    fn admit(&self, code: Code<'_>, trigger: Trigger) -> Option<Trigger> {
        let has = |word| self.words.contains(word);
        let has_nonce = |nonce: Option<&[u8]>| nonce.is_some_and(|it| self.nonces.contains(it));
        let has_url = |url| {
            if starts_with_ignore_case(url, b"data:") { has("data:") } else { self.has_hosts }
        };
        let is_strict = has("'strict-dynamic'");
        let takes_any_inline = has("'unsafe-inline'")
            && !is_strict
            && self.nonces.is_empty()
            && self.hashes.is_empty();
        let trigger = if self.has_bad_hash { Trigger::Unknown } else { trigger };
        let is_admitted = match code {
            Code::Inline { nonce, .. } if takes_any_inline || has_nonce(nonce) => true,
            Code::Inline { text, .. } => return self.admit_by_hash(text, trigger),
            Code::Handler(text) | Code::Url(text)
                if !takes_any_inline && has("'unsafe-hashes'") =>
            {
                return self.admit_by_hash(text, trigger);
            }
            Code::Handler(_) | Code::Url(_) => takes_any_inline,
            Code::Linked { url, nonce, has_integrity } => {
                has_nonce(nonce)
                    || has_integrity && !self.hashes.is_empty()
                    || !is_strict && has_url(url)
            }
            Code::Frame(url) | Code::Object(url) => has_url(url),
        };
        is_admitted.then_some(trigger)
    }

    fn admit_by_hash(&self, text: &[u8], trigger: Trigger) -> Option<Trigger> {
        if self.hashes.is_empty() {
            return None;
        }
        // The hash is of the decoded text, and here the page's encoding is not known.
        if !text.is_ascii() || text.contains(&0) {
            return Some(Trigger::Unknown);
        }
        let text = text.replace("\r\n", "\n").replace("\r", "\n");
        let is_listed = |hash: &[u8]| self.hashes.contains(hash);
        let is_admitted = is_listed(&Sha256::digest(&text))
            || is_listed(&Sha384::digest(&text))
            || is_listed(&Sha512::digest(&text));
        is_admitted.then_some(trigger)
    }
}

/// Whether the text is in either alphabet of base64.
fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || b"+/-_".contains(&byte);
    !digits.is_empty() && text.len() - digits.len() <= 2 && digits.bytes().all(is_digit)
}

fn decode_base64(text: &str) -> Option<Vec<u8>> {
    const LENIENT: GeneralPurpose =
        GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    LENIENT.decode(text.trim_end_matches('=').replace('-', "+").replace('_', "/")).ok()
}
