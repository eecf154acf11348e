//! The common and combined formats of Apache and nginx.

use std::borrow::Cow;

use memchr::{memchr_iter, memrchr};

use super::quoted::{next_field, unescape};
use super::user_agent_field::{FieldOrder, looks_like_user_agent};
use super::{host_name, status_code, target_of, to_ascii};
use crate::jobs::replay::{Address, Entry, Time};

/// No host name is longer.
const MAX_NAME: usize = 255;

/// How many quoted fields after the size are looked at.
const MAX_FIELDS: usize = 12;

/// Parses `[host] address ident user [time] "request" status size ["field" ...]`.
pub fn parse<'l>(line: &'l [u8], order: &mut FieldOrder) -> Option<Entry<'l>> {
    // A user name may hold brackets, but no bare quote.
    let (head, rest) = memchr_iter(b'"', line).find_map(|at| {
        let (head, rest) = line.split_at(at);
        Some((head.strip_suffix(b"] ")?, rest))
    })?;
    let (head, time) = head.split_at(memrchr(b'[', head)?);
    let time = Time::parse(time.get(1..)?)?;
    let (host, address) = host_and_address(head.trim_ascii())?;
    let (request, rest) = next_field(rest)?;
    let (status, rest) = rest.strip_prefix(b" ")?.split_at_checked(3)?;
    let status = status_code(status)?;
    let mut buffer = [&b""[..]; MAX_FIELDS];
    let fields = quoted_fields(rest.strip_prefix(b" ")?, &mut buffer)?;
    let user_agent = order.user_agent(fields);
    Some(Entry {
        host: host.or_else(|| host_name(order.host(fields)?)),
        address: Address::parse(address),
        time,
        target: to_ascii(unescape(target_of(request))),
        may_omit_query: false,
        status: Some(status),
        user_agent,
    })
}

/// The quoted fields of `text`. `None` if it ends inside one that may be the `User-Agent`.
fn quoted_fields<'b, 'l>(mut text: &'l [u8], buffer: &'b mut [&'l [u8]]) -> Option<&'b [&'l [u8]]> {
    let mut count = 0;
    while count < buffer.len()
        && let Some((field, rest)) = next_field(text)
    {
        buffer[count] = field;
        count += 1;
        text = rest;
    }
    let fields = &buffer[..count];
    let is_cut = text.contains(&b'"');
    (!is_cut || fields.iter().any(|field| looks_like_user_agent(field))).then_some(fields)
}

/// The virtual host and the address, from the fields before the time.
fn host_and_address(head: &[u8]) -> Option<(Option<Cow<'_, str>>, &str)> {
    // The user may hold spaces, and the ident is nearly always a dash.
    let ident = head.windows(3).position(|window| window == b" - ");
    let end = ident.or_else(|| memchr_iter(b' ', head).nth_back(1))?;
    let fields = str::from_utf8(head.get(..end).filter(|_| end <= 2 * MAX_NAME)?).ok()?;
    let is_separator = |&at: &usize| !fields[..at].ends_with(',');
    let Some(at) = memchr_iter(b' ', fields.as_bytes()).rfind(is_separator) else {
        return Some((None, fields));
    };
    let (host, address) = (&fields[..at], &fields[at + 1..]);
    // Several words are a prefix such as syslog's, not a host.
    Some((host_name(host.as_bytes()).filter(|host| !host.contains(' ')), address))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(head: &str, tail: &str) -> String {
        format!("{head} [10/Oct/2026:13:55:36 -0700] {tail}")
    }

    #[test]
    fn finds_the_address_behind_a_virtual_host() {
        for (head, host, address) in [
            ("192.0.2.1 - -", None, "192.0.2.1"),
            ("192.0.2.1 ident frank", None, "192.0.2.1"),
            ("192.0.2.1 - john [x] - doe", None, "192.0.2.1"),
            ("192.0.2.1 - \"\"", None, "192.0.2.1"),
            ("::ffff:192.0.2.1 - -", None, "192.0.2.1"),
            ("[2001:db8::1]:5000 - -", None, "2001:db8::1"),
            ("example.com:443 2001:DB8:0::1 - -", Some("example.com"), "2001:db8::1"),
            ("example.com crawl.example.net - -", Some("example.com"), "crawl.example.net"),
            ("192.0.2.1, 10.0.0.1 - -", None, "192.0.2.1, 10.0.0.1"),
            ("Oct 10 13:55:36 web nginx: 192.0.2.1 - -", None, "192.0.2.1"),
        ] {
            let line = line(head, r#""GET / HTTP/1.1" 200 -"#);
            let entry = Entry::parse(line.as_bytes()).unwrap();
            assert_eq!(
                (entry.host.as_deref(), entry.address.to_string().as_str()),
                (host, address)
            );
        }
    }

    #[test]
    fn undoes_the_escapes_of_both_servers() {
        for (tail, target, header) in [
            (r#""GET /a\"b\\ HTTP/1.1" 200 1 "\" \"" "x/1\"\t\\""#, r#"/a"b\"#, "x/1\"\t\\"),
            (r#""GET /\xC3\xbc\xff HTTP/2.0" 200 1 "-" "\x22\x5Cx41""#, "/%C3%BC%FF", r#""\x41"#),
            (r#""GET /a b HTTP/1.0" 400 0 "-" "x" "10.0.0.1" rt=0.1"#, "/a b", "x"),
            (r#""GET /old" 200 1 4711"#, "/old", ""),
            (r#""\x16\x03\x01" 400 0 "-" "-""#, "", "-"),
        ] {
            let line = line("192.0.2.1 - -", tail);
            let entry = Entry::parse(line.as_bytes()).unwrap();
            assert_eq!((&*entry.target, entry.user_agent.as_bytes()), (target, header.as_bytes()));
        }
    }

    #[test]
    fn a_line_that_ends_inside_the_user_agent_does_not_parse() {
        let line = line("192.0.2.1 - -", r#""GET / HTTP/1.1" 200 1 "-" "Googlebot"#);
        assert_eq!(Entry::parse(line.as_bytes()), None);
    }
}
