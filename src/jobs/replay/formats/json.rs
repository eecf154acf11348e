//! JSON lines, as Caddy, Cloudflare, Traefik, nginx and Docker write them.
//!
//! Each list has the names of one field, best first. A dot leads into a nested object. nginx has no
//! fixed names, so its variables' names and their usual short forms stand for it.

use std::borrow::Cow;

use serde_json::Value;

use super::{Line, host_name, is_url, status_code, target_of, to_ascii, with_query};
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
    "user-agent",
    "User-Agent",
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
        Line::of(self.entry())
    }

    /// Caddy's error log repeats requests that its access log has.
    fn is_caddy_message(&self) -> bool {
        const MODULES: [&str; 5] = ["http", "tls", "admin", "pki", "events"];
        let is_from_caddy = self.0.get("level").is_some()
            && self.0.get("ts").is_some()
            && (self.text(&["request.uri"]).is_some() || self.target().is_none());
        self.text(&["logger"]).filter(|_| is_from_caddy).is_some_and(|logger| {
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
            target,
            may_omit_query,
            status: self.scalars(STATUS).find_map(|status| status_code(status.as_bytes())),
            user_agent,
        })
    }

    /// The target, and whether it may have lost its query. A field that holds a URL comes first,
    /// because `request` may also be an id or a method.
    fn target(&self) -> Option<(Cow<'_, str>, bool)> {
        let bytes = |names| self.texts(names).map(str::as_bytes);
        let query = bytes(QUERY).next();
        let joined = |path| with_query(Cow::Borrowed(path), query.unwrap_or_default());
        let requests = bytes(REQUEST).map(|request| {
            let is_request_line = !request.starts_with(b"/") && request.contains(&b' ');
            (joined(if is_request_line { target_of(request) } else { request }), false)
        });
        let paths = bytes(PATH).map(|path| (joined(path), query.is_none()));
        let targets = bytes(TARGET).map(|target| (target.into(), false));
        let all = targets.chain(requests).chain(paths);
        all.map(|(target, may_omit_query)| (to_ascii(target), may_omit_query))
            .min_by_key(|(target, _)| !is_url(target))
    }

    fn text(&self, names: &[&str]) -> Option<&str> {
        self.texts(names).next()
    }

    /// Those of these fields that are strings, or lists of strings as Caddy's headers are.
    fn texts(&self, names: &[&str]) -> impl Iterator<Item = &str> {
        self.values(names).filter_map(|value| value.get(0).unwrap_or(value).as_str())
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
