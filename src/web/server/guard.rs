//! Keeps other sites from using the server through the user's browser.

use hyper::StatusCode;
use hyper::header::{HOST, HeaderMap, ORIGIN};
use hyper::http::uri::Authority;

use super::response::Failure;

/// A site that points its own name at 127.0.0.1 is given away by `Host`, and any other by `Origin`.
/// The port is free, so that a tunnel works.
pub fn admit(headers: &HeaderMap) -> Result<(), Failure> {
    let is_local = |host: &&str| {
        let is_ours = |name: &str| ["127.0.0.1", "localhost", "[::1]"].contains(&name);
        !host.contains('@') && host.parse().is_ok_and(|it: Authority| is_ours(it.host()))
    };
    let Some(host) = headers.get(HOST).and_then(|host| host.to_str().ok()).filter(is_local) else {
        let message = "This server answers only as 127.0.0.1 or localhost.";
        return Err(Failure::new(StatusCode::FORBIDDEN, message));
    };
    if headers.get_all(ORIGIN).iter().any(|origin| *origin != format!("http://{host}")) {
        return Err(Failure::new(StatusCode::FORBIDDEN, "This server answers only its own page."));
    }
    Ok(())
}
