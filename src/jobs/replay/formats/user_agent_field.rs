//! Which quoted field of a combined log is the `User-Agent`, and which is the host.
//!
//! The usual order is referrer, then agent, but sites add fields and reorder them. A line that has
//! one field like an agent shows the order, and that order serves the lines that do not show it.

use std::num::NonZeroUsize;

use memchr::memchr_iter;

use super::is_blank;
use super::quoted::unescape;
use crate::jobs::replay::UserAgent;
use crate::policy::crawlers::{Caller, CallerKind};

/// What is known of the order of the quoted fields. Positions count from 0.
#[derive(Debug, Default)]
pub struct FieldOrder {
    /// The agent's position according to the user.
    given: Option<usize>,
    /// How many fields the lines have for which `agent` and `host` hold.
    field_count: usize,
    agent: Option<usize>,
    host: Option<usize>,
}

impl FieldOrder {
    pub fn new(agent_field: Option<NonZeroUsize>) -> Self {
        Self { given: agent_field.map(|number| number.get() - 1), ..Self::default() }
    }

    /// Finds the `User-Agent` among the fields of the next line.
    pub fn user_agent<'l>(&mut self, fields: &[&'l [u8]]) -> UserAgent<'l> {
        if fields.len() != self.field_count {
            *self = Self { given: self.given, field_count: fields.len(), ..Self::default() };
        }
        // A client chooses its referrer, so in the usual order that must not hide its agent.
        if let (&[_, second, ..], Some(1)) = (fields, self.agent)
            && !is_blank(second)
            && !is_url(second)
        {
            return UserAgent::Logged(unescape(second));
        }
        let mut candidates = (0..fields.len()).filter(|&at| match self.given {
            Some(given) => at == given,
            None => looks_like_user_agent(fields[at]),
        });
        let Some(position) = candidates.next() else { return self.without_candidate(fields) };
        if candidates.any(|other| fields[other] != fields[position]) {
            return UserAgent::Ambiguous;
        }
        if self.agent != Some(position) {
            self.agent = Some(position);
            self.host = host_position(fields, position);
        }
        UserAgent::Logged(unescape(fields[position]))
    }

    /// The host among the fields that [`Self::user_agent`] saw last.
    pub fn host<'l>(&mut self, fields: &[&'l [u8]]) -> Option<&'l [u8]> {
        let field = *fields.get(self.host?)?;
        if is_url(field) {
            // It is the referrer, which some clients send without a scheme.
            self.host = None;
            return None;
        }
        Some(field)
    }

    /// For a line whose agent is blank, a bare word, or not logged.
    fn without_candidate<'l>(&self, fields: &[&'l [u8]]) -> UserAgent<'l> {
        if fields.is_empty() || self.given.is_some() {
            return UserAgent::NotLogged;
        }
        let is_referrer = |field: &[u8]| is_blank(field) || is_url(field);
        match (fields, self.agent) {
            (&[first, second], _) | (&[first, second, ..], None)
                if is_referrer(first) && may_be_name(second) =>
            {
                let is_crawler =
                    Caller::of(&String::from_utf8_lossy(second)).kind == CallerKind::Crawler;
                let value = unescape(second);
                if is_crawler { UserAgent::Logged(value) } else { UserAgent::Assumed(value) }
            }
            (_, Some(position)) => UserAgent::Logged(unescape(fields[position])),
            _ if fields.iter().any(|field| may_be_name(field)) => UserAgent::Ambiguous,
            _ => UserAgent::Logged(b"-".into()),
        }
    }
}

/// The position of the only host name, unless it may be a referrer without a scheme.
fn host_position(fields: &[&[u8]], agent: usize) -> Option<usize> {
    let mut hosts = (0..fields.len()).filter(|&at| at != agent && is_host_name(fields[at]));
    let position = hosts.next().filter(|_| hosts.next().is_none())?;
    let is_usual_referrer = (position, agent) == (0, 1);
    (!is_usual_referrer || fields.iter().any(|field| is_url(field))).then_some(position)
}

/// Whether the field has a product with a version, as in `curl/8.5`, or a robot's name.
pub fn looks_like_user_agent(field: &[u8]) -> bool {
    // A referrer may lack its scheme, as in `example.com/blog/2024`.
    let is_address = || {
        field.split(|&byte| byte == b'/').next().is_some_and(is_host_name) && !field.contains(&b' ')
    };
    if is_blank(field) || is_url(field) || is_address() {
        return false;
    }
    let has_version = memchr_iter(b'/', field).any(|at| {
        let (name, version) = field.split_at(at);
        matches!(version, [b'/', b'0'..=b'9', ..] | [b'/', b'v', b'0'..=b'9', ..])
            && name.last().is_some_and(u8::is_ascii_alphabetic)
            && !name.ends_with(b"HTTP")
    });
    let contains = |word: &str| {
        field.windows(word.len()).any(|window| window.eq_ignore_ascii_case(word.as_bytes()))
    };
    // Traefik logs the name of a router, such as `chatbot@docker`.
    let is_router = || field.contains(&b'@') && !field.contains(&b' ');
    has_version || ["bot", "spider", "crawl", "+http"].into_iter().any(contains) && !is_router()
}

/// Whether the field is anything but a blank, a URL, a host name, a number or addresses.
fn may_be_name(field: &[u8]) -> bool {
    let is_numeric = field.iter().any(u8::is_ascii_digit)
        && field.iter().all(|byte| byte.is_ascii_hexdigit() || b".:,[] ".contains(byte));
    !(is_blank(field) || is_url(field) || is_host_name(field) || is_numeric)
}

/// Whether the field starts with `/`, or with a scheme and `://`.
fn is_url(field: &[u8]) -> bool {
    let scheme = field.iter().take_while(|&&byte| byte.is_ascii_alphabetic() || byte == b'-');
    field.starts_with(b"/") || field[scheme.count()..].starts_with(b"://")
}

/// Whether the field is like `example.com` or `example.com:8080`.
fn is_host_name(field: &[u8]) -> bool {
    let last_label = field.iter().rposition(|&byte| byte == b'.').map(|dot| &field[dot + 1..]);
    last_label.and_then(<[u8]>::first).is_some_and(u8::is_ascii_alphabetic)
        && field.iter().all(|byte| byte.is_ascii_alphanumeric() || b".-:".contains(byte))
}
