//! The W3C extended format, as IIS and Amazon CloudFront write it.

use std::borrow::Cow;
use std::mem;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode, percent_encode};

use super::{host_name, status_code, to_ascii, with_query};
use crate::jobs::replay::{Address, Entry, Time, UserAgent};

const DIRECTIVES: [&str; 7] =
    ["Fields", "Software", "Version", "Date", "Start-Date", "End-Date", "Remark"];

/// What the directives so far say. IIS writes them again whenever its settings change.
#[derive(Debug, Default)]
pub struct Header {
    columns: Option<Columns>,
    /// Whether `#Software` named IIS since the last `#Fields`.
    software_is_iis: bool,
}

/// The positions of the fields that are needed.
#[derive(Debug)]
struct Columns {
    is_iis: bool,
    count: usize,
    date: usize,
    time: usize,
    address: usize,
    path: usize,
    /// Whether `path` is `cs-uri`, which has the query too.
    is_whole_uri: bool,
    query: Option<usize>,
    host: Option<usize>,
    status: Option<usize>,
    user_agent: Option<usize>,
}

impl Columns {
    fn parse(names: &str, is_iis: bool) -> Option<Self> {
        let names: Vec<_> = names.split_ascii_whitespace().collect();
        let find = |wanted| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
        Some(Self {
            is_iis,
            count: names.len(),
            date: find("date")?,
            time: find("time")?,
            address: find("c-ip")?,
            path: find("cs-uri").or(find("cs-uri-stem"))?,
            is_whole_uri: find("cs-uri").is_some(),
            query: find("cs-uri-query"),
            // CloudFront puts its own domain in `cs(Host)`, and the site's in `x-host-header`.
            host: find("x-host-header").or(find("cs-host")).or(find("cs(Host)")),
            status: find("sc-status"),
            user_agent: find("cs(User-Agent)"),
        })
    }
}

impl Header {
    /// Takes in the line if it is a directive, and returns whether it is.
    pub fn read_directive(&mut self, line: &[u8]) -> bool {
        let Some(text) = line.strip_prefix(b"#").map(String::from_utf8_lossy) else { return false };
        let Some((name, value)) = text.split_once(':') else { return false };
        if name.eq_ignore_ascii_case("Fields") {
            self.columns = Columns::parse(value, mem::take(&mut self.software_is_iis));
        } else if name.eq_ignore_ascii_case("Software") {
            self.software_is_iis = value.contains("Microsoft");
        }
        DIRECTIVES.iter().any(|directive| directive.eq_ignore_ascii_case(name))
    }

    /// Parses a line by the last `#Fields`.
    pub fn parse<'l>(&self, line: &'l [u8]) -> Option<Entry<'l>> {
        let columns = self.columns.as_ref()?;
        let has_tabs = line.contains(&b'\t');
        let fields: Vec<_> = if has_tabs {
            line.split(|&byte| byte == b'\t').map(unquote).collect()
        } else {
            line.split(|&byte| byte == b' ').filter(|it| !it.is_empty()).map(unquote).collect()
        };
        if fields.len() != columns.count {
            return None;
        }
        let field = |column: Option<usize>| column.map(|at| fields[at]);
        let is_cloudfront = has_tabs && !columns.is_iis;
        let query = field(columns.query).unwrap_or_default();
        let target = match fields[columns.path] {
            path if is_cloudfront => cloudfront_url(&with_query(path.into(), query)).into(),
            uri if columns.is_whole_uri => uri.into(),
            path => with_query(iis_path(path).into(), query),
        };
        let decode = if is_cloudfront { cloudfront_user_agent } else { iis_user_agent };
        Some(Entry {
            host: field(columns.host).and_then(host_name),
            address: Address::parse(str::from_utf8(fields[columns.address]).ok()?),
            time: Time::from_utc(fields[columns.date], fields[columns.time])?,
            target: to_ascii(target),
            may_omit_query: columns.query.is_none() && !columns.is_whole_uri,
            status: field(columns.status).and_then(status_code),
            user_agent: field(columns.user_agent)
                .map_or(UserAgent::NotLogged, |value| UserAgent::Logged(decode(value).into())),
        })
    }
}

fn unquote(field: &[u8]) -> &[u8] {
    let field = field.trim_ascii();
    field.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(field)
}

/// IIS logs the decoded path, with `+` for a space. By default it refuses a path with a real `+`.
fn iis_path(path: &[u8]) -> Vec<u8> {
    const DELIMITERS: &AsciiSet = &CONTROLS.add(b'#');
    Cow::from(percent_encode(path, DELIMITERS)).replace('+', "%20").into_bytes()
}

/// IIS writes `+` for a space. The one before a contact URL is the crawler's own.
fn iis_user_agent(value: &[u8]) -> Vec<u8> {
    let is_space = |at: usize| value[at] == b'+' && !value[at + 1..].starts_with(b"http");
    (0..value.len()).map(|at| if is_space(at) { b' ' } else { value[at] }).collect()
}

/// Undoes the escapes that CloudFront adds for characters that a client may send as they are.
fn cloudfront_url(mut url: &[u8]) -> Vec<u8> {
    const ESCAPED: &[u8] = b"%{}|\\^~[]`'";
    let mut decoded = Vec::with_capacity(url.len());
    while let [first, rest @ ..] = url {
        let escape = url.get(..3).filter(|_| *first == b'%');
        let byte = escape.and_then(|escape| match *Cow::from(percent_decode(escape)) {
            [byte] if ESCAPED.contains(&byte) => Some(byte),
            _ => None,
        });
        decoded.push(byte.unwrap_or(*first));
        url = if byte.is_some() { &url[3..] } else { rest };
    }
    decoded
}

/// CloudFront writes `%20` for a space, and in older logs `%2520`.
fn cloudfront_user_agent(value: &[u8]) -> Vec<u8> {
    percent_decode(&Cow::from(percent_decode(value))).collect()
}
