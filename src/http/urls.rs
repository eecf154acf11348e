//! URLs: their parts, which name a robots.txt, where redirects lead, what must stay secret.
//!
//! Unlike [`Url`], the splitting here works on URLs that do not parse, and is cheap enough for
//! every record of a crawl.

use std::borrow::Cow;
use std::net::{IpAddr, Ipv4Addr};

use url::{Host, Url};

use crate::ascii;
use crate::byte_set::ByteSet;
use crate::bytes::starts_with_ignore_case;

/// The only path at which crawlers look (RFC 9309 §2.3).
pub const ROBOTS_PATH: &str = "/robots.txt";

/// The scheme of `url` and what follows its colon.
pub(crate) fn split_scheme(url: &str) -> Option<(&str, &str)> {
    let end =
        url.bytes().position(|byte| !byte.is_ascii_alphanumeric() && !b"+-.".contains(&byte))?;
    let (scheme, rest) = url.split_at(end);
    let rest = rest.strip_prefix(':')?;
    scheme.starts_with(|c: char| c.is_ascii_alphabetic()).then_some((scheme, rest))
}

/// `//authority` split from the path, query and fragment that follow it.
pub(crate) fn split_authority(rest: &str) -> Option<(&str, &str)> {
    let rest = rest.strip_prefix("//")?;
    let end = memchr::memchr3(b'/', b'?', b'#', rest.as_bytes());
    Some(rest.split_at(end.unwrap_or(rest.len())))
}

/// The parts of a URL as they are written. One that is missing is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Parts<'a> {
    pub scheme: &'a str,
    /// The user name and password, if there is an `@`.
    pub credentials: Option<&'a str>,
    pub host: &'a str,
    pub path: &'a str,
    pub query: &'a str,
}

impl<'a> Parts<'a> {
    pub fn of(url: &'a str) -> Self {
        let (scheme, rest) = split_scheme(url).unwrap_or(("", url));
        let (authority, rest) = split_authority(rest).unwrap_or(("", rest));
        let (credentials, host) = credentials_and_host(authority);
        let target = ascii::before(rest, b'#');
        let (path, query) = ascii::split_once(target, b'?').unwrap_or((target, ""));
        Self { scheme, credentials, host, path, query }
    }
}

/// The user name and password of an authority, and its host without the port.
pub(crate) fn credentials_and_host(authority: &str) -> (Option<&str>, &str) {
    let (credentials, host) = ascii::rsplit_once(authority, b'@').unzip();
    let host = host.unwrap_or(authority);
    match ascii::rsplit_once(host, b':') {
        Some((host, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => (credentials, host),
        _ => (credentials, host),
    }
}

/// What follows `scheme://authority`.
pub(crate) fn after_authority(url: &str) -> Option<&str> {
    Some(split_authority(split_scheme(url)?.1)?.1)
}

/// A link cut around its authority. Any text is accepted as its scheme, or it may have none, so
/// that a mistyped URL loses its password too.
fn split_link(link: &str) -> Option<(&str, &str, &str)> {
    let (scheme, rest) = link.split_at(ascii::before(link, b'/').len());
    let (authority, rest) = split_authority(rest)?;
    (scheme.is_empty() || scheme.ends_with(':')).then_some((scheme, authority, rest))
}

/// The URL without its user name and password.
pub fn redact(url: &str) -> String {
    let redacted = || {
        let (scheme, authority, rest) = url.contains('@').then(|| split_link(url))??;
        let (host, rest) = match authority.rsplit_once('@') {
            Some((_, host)) => (host, rest),
            // A `/`, `?` or `#` in a password ends the authority early, so that it reads as a port.
            None => ("", rest.rsplit_once('@').filter(|_| has_bad_port(authority))?.1),
        };
        Some([scheme, "//", host, rest].concat())
    };
    redacted().unwrap_or_else(|| url.to_owned())
}

fn has_bad_port(authority: &str) -> bool {
    let port = authority.rsplit_once(':').map_or("", |(_, port)| port);
    !port.is_empty() && !port.ends_with(']') && port.parse::<u16>().is_err()
}

/// The scheme and authority: `https://example.com`.
pub fn origin(url: &str) -> Option<&str> {
    url.strip_suffix(split_link(url)?.2)
}

/// Whether the scheme is `http` or `https`, in any case.
pub fn is_http(url: &str) -> bool {
    starts_with_ignore_case(url.as_bytes(), b"https://")
        || starts_with_ignore_case(url.as_bytes(), b"http://")
}

/// Whether the path of a URL, or a bare path, is `/robots.txt`, with or without a query.
pub fn is_robots_txt(url: &str) -> bool {
    let rest = after_authority(url).unwrap_or(url).strip_prefix(ROBOTS_PATH);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['?', '#']))
}

/// Where a `Location` field points, without credentials or fragment. `None` if it is no URL, or
/// is relative to an unknown one.
pub fn resolve(base: Option<&str>, location: &[u8]) -> Option<Url> {
    let base = base.and_then(|base| Url::parse(base).ok());
    let location = String::from_utf8_lossy(location);
    Url::options().base_url(base.as_ref()).parse(&location).ok().map(public)
}

/// Like [`resolve`], but gives a location that cannot be resolved as it was written.
pub fn target(base: Option<&str>, location: &[u8]) -> String {
    let text = String::from_utf8_lossy(location);
    if is_plain_robots_txt(&text) {
        return text.into_owned();
    }
    resolve(base, location).map_or_else(|| redact(&text), String::from)
}

/// Whether this is a robots.txt URL that parsing would not change, as most redirects name.
fn is_plain_robots_txt(url: &str) -> bool {
    matches!(split_link(url), Some(("http:" | "https:", host, ROBOTS_PATH)) if is_plain_name(host))
}

/// Whether `host` is a name that parsing would neither change nor refuse, as nearly all are.
fn is_plain_name(host: &str) -> bool {
    const PLAIN: ByteSet = ByteSet::range(b'a', b'z').with(b"0123456789.-");
    PLAIN.run_len(host.as_bytes()) == host.len()
        && ascii::after_last(host, b'.').starts_with(|c: char| c.is_ascii_lowercase())
        && !host.as_bytes().array_windows().any(|four| four == b"xn--")
}

/// The host of a URL as browsers read it. `None` if they would refuse the URL.
pub(crate) fn parsed_host(url: &str) -> Option<Cow<'_, str>> {
    match split_link(url) {
        Some(("http:" | "https:", host, _)) if is_plain_name(host) => Some(host.into()),
        _ => Some(Url::parse(url).ok()?.host_str()?.to_owned().into()),
    }
}

/// The URL as it may be shown and sent: without credentials or fragment.
pub fn public(mut url: Url) -> Url {
    // These fail only on URLs that cannot hold credentials.
    let _ = url.set_username("");
    let _ = url.set_password(None);
    url.set_fragment(None);
    url
}

/// From where a host can be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Network {
    Public,
    /// From the same machine. A development server writes such an address.
    Loopback,
    Private,
    /// Where cloud machines get their credentials from.
    LinkLocal,
}

impl Network {
    /// The network of a host that is written in lower case, judged by its name alone.
    pub fn of(host: &str) -> Self {
        let host = host.strip_suffix('.').unwrap_or(host);
        match ascii::after_last(host, b'.') {
            "localhost" => Self::Loopback,
            "localdomain" if host.starts_with("localhost.") => Self::Loopback,
            "internal" | "local" | "localdomain" if host.starts_with("metadata.") => {
                Self::LinkLocal
            }
            "internal" | "local" | "localdomain" => Self::Private,
            _ => address_of(host).map_or(Self::Public, Self::of_address),
        }
    }

    fn of_address(address: IpAddr) -> Self {
        match address {
            _ if address.is_loopback() || address.is_unspecified() => Self::Loopback,
            IpAddr::V4(address) if address.is_link_local() => Self::LinkLocal,
            _ if is_internal_address(address) => Self::Private,
            _ => Self::Public,
        }
    }
}

/// Whether `host` is one of `domains`, or a subdomain of one.
pub(crate) fn is_under(host: &str, domains: &[&str]) -> bool {
    let mut rests = domains.iter().filter_map(|domain| host.strip_suffix(domain));
    rests.any(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// The address that a host spells, in any form that browsers accept or as logs write it. `None`
/// if it is a name.
pub(crate) fn address_of(host: &str) -> Option<IpAddr> {
    if is_plain_name(host) {
        return None;
    }
    if let Ok(address) = host.parse::<IpAddr>() {
        return Some(address.to_canonical());
    }
    match Host::parse(host).ok()? {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.to_canonical()),
        Host::Domain(_) => None,
    }
}

/// Whether the address is on the public internet, by IANA's special-purpose registries. An IPv6
/// address that carries an IPv4 one is public if the IPv4 one is. The blocks for protocols count
/// as a whole: their few global addresses lead to the nearest relay, and to no site.
pub fn is_public_address(address: IpAddr) -> bool {
    let carried = |high: u16, low: u16| {
        is_public_address(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
    };
    match address.to_canonical() {
        _ if is_example_address(address) => false,
        IpAddr::V4(v4) => {
            let special = matches!(
                v4.octets(),
                [0 | 224.., ..]
                    | [100, 64..128, ..]
                    | [192, 0, 0, _]
                    | [192, 88, 99, _]
                    | [198, 18..20, ..]
            );
            !(special || v4.is_loopback() || v4.is_private() || v4.is_link_local())
        }
        IpAddr::V6(v6) => match v6.segments() {
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => carried(high, low),
            [0x2001, ..0x200, ..] => false,
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}

/// Whether an address in a file or a log is one inside a network. Those for examples are not
/// public, but are written in place of public ones.
pub(crate) fn is_internal_address(address: IpAddr) -> bool {
    !is_public_address(address) && !is_example_address(address)
}

/// Whether the address is kept for documentation (RFC 5737, RFC 3849 and RFC 9637).
fn is_example_address(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => v4.is_documentation(),
        IpAddr::V6(v6) => matches!(v6.segments(), [0x2001, 0xdb8, ..] | [0x3fff, ..0x1000, ..]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_split_as_in_rfc_3986() {
        let Parts { scheme, credentials, host, path, query } =
            Parts::of("ftp://a:b@[::1]:21/c?d#e");
        assert_eq!([scheme, host, path, query], ["ftp", "[::1]", "/c", "d"]);
        assert_eq!(credentials, Some("a:b"));
        assert_eq!(Parts::of("//[::1]").host, "[::1]");
        assert_eq!(Parts::of("/a:b/@c").path, "/a:b/@c");
    }

    #[test]
    fn credentials_go_and_nothing_else() {
        assert_eq!(redact("https://a:p@ss@example.com:99999/@x"), "https://example.com:99999/@x");
        assert_eq!(redact("<https://a:b@example.com>"), "<https://example.com>");
        assert_eq!(redact("//a:b@example.com"), "//example.com");
        assert_eq!(redact("https://a:p/s#s@example.com/x"), "https://example.com/x");
        assert_eq!(redact("https://[::1]/@me"), "https://[::1]/@me");
        assert_eq!(redact("https://example.com:8080/@me"), "https://example.com:8080/@me");
        assert_eq!(redact("/users/@me//a@b"), "/users/@me//a@b");
    }

    #[test]
    fn private_addresses_are_known_in_every_form() {
        let private = "0.0.0.0 127.8.8.8 10.1.2.3 172.31.0.1 192.168.0.1 169.254.0.1 100.64.0.1 \
                       255.255.255.255 :: ::1 fe80::1 fd00::1 ::ffff:10.0.0.1 64:ff9b::7f00:1 2002:a00:1::";
        let public = "93.184.215.14 172.32.0.1 100.128.0.1 2606:2800::1 64:ff9b::5db8:d70e";
        let is_public = |address: &str| is_public_address(address.parse().unwrap());
        assert_eq!(private.split(' ').find(|address| is_public(address)), None);
        assert!(public.split(' ').all(is_public));
    }

    /// The blocks of IANA's IPv4 and IPv6 special-purpose registries that are not globally
    /// reachable, with multicast and the former site-local block.
    const SPECIAL: &str = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 \
        172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 \
        198.51.100.0/24 203.0.113.0/24 224.0.0.0/4 240.0.0.0/4 ::/127 64:ff9b:1::/48 100::/63 \
        2001::/23 2001:db8::/32 3fff::/20 5f00::/16 fc00::/7 fe80::/10 fec0::/10 ff00::/8";

    #[test]
    fn each_special_block_is_refused_to_its_edges_and_no_further() {
        let blocks: Vec<ipnet::IpNet> = SPECIAL.split(' ').map(|it| it.parse().unwrap()).collect();
        let is_special = |address: &IpAddr| blocks.iter().any(|block| block.contains(address));
        for address in blocks.iter().flat_map(|block| [block.network(), block.broadcast()]) {
            assert!(!is_public_address(address), "{address}");
            let IpAddr::V4(v4) = address else { continue };
            let bits = u32::from(v4);
            for near in [bits.wrapping_sub(1), bits, bits.wrapping_add(1)] {
                let expected = !is_special(&Ipv4Addr::from(near).into());
                let near = u128::from(near);
                // Mapped, NAT64 and 6to4.
                for form in
                    [0xffff << 32 | near, 0x64_ff9b << 96 | near, 0x2002 << 112 | near << 80]
                {
                    let form = std::net::Ipv6Addr::from(form);
                    assert_eq!(is_public_address(form.into()), expected, "{form}");
                }
            }
        }
        for public in ["2000:ffff::", "2001:200::", "2001:db7::", "2001:db9::", "3fff:1000::"] {
            assert!(is_public_address(public.parse().unwrap()), "{public}");
        }
    }

    #[test]
    fn a_target_is_the_same_with_or_without_parsing() {
        for host in ["www.example.com", "Example.com", "a:80", "u:p@a", "0x7f.1", "a.", "é.fr"] {
            let url = format!("http://{host}/robots.txt");
            assert_eq!(
                target(None, url.as_bytes()),
                resolve(None, url.as_bytes()).unwrap().as_str()
            );
        }
    }

    #[test]
    fn only_the_top_level_file_counts() {
        assert!(is_robots_txt("http://example.com/robots.txt?v=2"));
        assert!(is_robots_txt("/robots.txt") && !is_robots_txt("//example.com/robots.txt"));
        assert!(!is_robots_txt("http://example.com/blog/robots.txt"));
        assert!(!is_robots_txt("http://example.com/Robots.txt"));
        assert!(!is_robots_txt("http://example.com?/robots.txt"));
    }
}
