//! JSON lines, as Caddy, Cloudflare, Traefik, nginx and Docker write them.
//!
//! Each list has the names of one field, best first. A dot leads into a nested object. nginx has no
//! fixed names, so its variables' names and their usual short forms stand for it.

use std::borrow::Cow;

use serde_json::Value;

use super::{Line, host_name, status_code, target_of, to_ascii, with_query};
use crate::jobs::replay::{Address, Entry, Time, UserAgent};

const TIME: &[&str] = &[
    "ts",
    "EdgeStartTimestamp",
    "EdgeEndTimestamp",
    "StartLocal",
    "StartUTC",
    "time_iso8601",
    "time_local",
    "time",
    "timestamp",
    "@timestamp",
    "msec",
];
const ADDRESS: &[&str] = &[
    "request.client_ip",
    "request.remote_ip",
    "request.remote_addr",
    "ClientIP",
    "ClientHost",
    "ClientAddr",
    "remote_addr",
    "client_ip",
    "remote_ip",
    "ip",
];
const HOST: &[&str] =
    &["request.host", "ClientRequestHost", "RequestHost", "http_host", "vhost", "host"];
const STATUS: &[&str] = &["status", "EdgeResponseStatus", "DownstreamStatus", "status_code"];
const USER_AGENT: &[&str] = &[
    "request.headers.User-Agent",
    "ClientRequestUserAgent",
    "request_User-Agent",
    "http_user_agent",
    "user_agent",
    "userAgent",
    "useragent",
    "agent",
    "ua",
];

/// The path with its query.
const TARGET: &[&str] = &["request.uri", "ClientRequestURI", "RequestPath", "request_uri"];
/// A request line, or only its target.
const REQUEST: &[&str] = &["request", "url"];
/// A path that may have lost its query, as nginx's `$uri` has.
const PATH: &[&str] = &["ClientRequestPath", "uri", "path"];
const QUERY: &[&str] = &["args", "query_string", "request_query", "query"];

/// Fields of Caddy and Traefik, which leave out a header that the client did not send.
const OMITS_ABSENT_HEADERS: &[&str] = &["request.uri", "RequestPath"];

/// One line.
pub struct Object(Value);

impl Object {
    pub fn parse(line: &[u8]) -> Option<Self> {
        // nginx copies bytes that are not UTF-8 into its JSON.
        serde_json::from_str(&String::from_utf8_lossy(line)).ok().map(Self)
    }

    /// The line that a container wrote, if this is the wrapper of Docker's `json-file` driver.
    pub fn docker_line(&self) -> Option<&str> {
        self.0.get("log")?.as_str()
    }

    pub fn to_line(&self) -> Line<'_> {
        if self.is_caddy_message() {
            return Line::Other;
        }
        self.entry().map_or(Line::Unparsed, Line::Request)
    }

    /// Caddy's error log repeats requests that its access log has.
    fn is_caddy_message(&self) -> bool {
        const MODULES: [&str; 5] = ["http", "tls", "admin", "pki", "events"];
        self.0.get("logger").and_then(Value::as_str).is_some_and(|logger| {
            let module = logger.split('.').next().unwrap_or_default();
            MODULES.contains(&module) && !logger.starts_with("http.log.access")
        })
    }

    fn entry(&self) -> Option<Entry<'_>> {
        let (target, may_omit_query) = self.target()?;
        let user_agent = match self.text(USER_AGENT) {
            Some(value) => UserAgent::Logged(value.as_bytes().into()),
            None if self.text(OMITS_ABSENT_HEADERS).is_some() => UserAgent::Logged(b"-".into()),
            None => UserAgent::NotLogged,
        };
        Some(Entry {
            host: self.text(HOST).and_then(|host| host_name(host.as_bytes())),
            address: Address::parse(self.text(ADDRESS)?),
            time: self.scalars(TIME).find_map(|time| Time::parse_any(&time))?,
            target: to_ascii(target),
            may_omit_query,
            status: self.scalars(STATUS).find_map(|status| status_code(status.as_bytes())),
            user_agent,
        })
    }

    /// The target, and whether it may have lost its query.
    fn target(&self) -> Option<(Cow<'_, [u8]>, bool)> {
        let bytes = |names| self.text(names).map(str::as_bytes);
        let query = bytes(QUERY);
        if let Some(target) = bytes(TARGET) {
            return Some((target.into(), false));
        }
        if let Some(request) = bytes(REQUEST) {
            let is_request_line = !request.starts_with(b"/") && request.contains(&b' ');
            let target = if is_request_line { target_of(request) } else { request };
            return Some((with_query(target.into(), query.unwrap_or_default()), false));
        }
        let target = with_query(bytes(PATH)?.into(), query.unwrap_or_default());
        Some((target, query.is_none()))
    }

    /// The first of these fields that is a string, or a list of strings as Caddy's headers are.
    fn text(&self, names: &[&str]) -> Option<&str> {
        self.values(names).find_map(|value| value.get(0).unwrap_or(value).as_str())
    }

    /// Those of these fields that are strings or numbers, as text.
    fn scalars(&self, names: &[&str]) -> impl Iterator<Item = Cow<'_, str>> {
        self.values(names).filter_map(|value| match value {
            Value::String(text) => Some(text.into()),
            Value::Number(number) => Some(number.to_string().into()),
            _ => None,
        })
    }

    fn values(&self, names: &[&str]) -> impl Iterator<Item = &Value> {
        names.iter().filter_map(|name| name.split('.').try_fold(&self.0, Value::get))
    }
}
