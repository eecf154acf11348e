//! What the server sends, with the headers that keep a browser from doing more than it should.

use std::fmt::Display;
use std::sync::LazyLock;

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{self, HeaderValue};
use hyper::{Response, StatusCode};
use serde::Serialize;

use crate::report::html::shell::{self, Shell};
use crate::{escape, http};

/// A report's shell, with the page's own style and script added.
pub static SHELL: LazyLock<Shell> = LazyLock::new(|| {
    let styles = [&shell::STYLES[..], &[include_str!("assets/app.css")]].concat();
    Shell::new(&styles, &[shell::SCRIPT, include_str!("assets/app.js")], "'self'")
});

pub struct Reply {
    status: StatusCode,
    media_type: &'static str,
    body: Vec<u8>,
}

/// Why a request got no answer, as a sentence for the user.
#[derive(Debug)]
pub struct Problem {
    status: StatusCode,
    message: String,
}

impl Reply {
    pub fn page(html: String) -> Self {
        Self::ok("text/html; charset=utf-8", html.into())
    }

    pub fn json(value: &impl Serialize) -> Result<Self, Problem> {
        Ok(Self::ok("application/json", serde_json::to_vec(value).map_err(Problem::internal)?))
    }

    /// Bytes of an input, which a browser must never render.
    pub fn bytes(body: Vec<u8>) -> Self {
        Self::ok("application/octet-stream", body)
    }

    const fn ok(media_type: &'static str, body: Vec<u8>) -> Self {
        Self { status: StatusCode::OK, media_type, body }
    }

    pub fn into_response(self) -> Response<Full<Bytes>> {
        let mut response = Response::new(Full::from(self.body));
        *response.status_mut() = self.status;
        let fields = [
            (header::CONTENT_TYPE, self.media_type),
            (header::CONTENT_SECURITY_POLICY, SHELL.policy.as_str()),
            (header::X_FRAME_OPTIONS, "DENY"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::CACHE_CONTROL, "no-store"),
        ];
        response
            .headers_mut()
            .extend(fields.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}

impl From<Problem> for Reply {
    fn from(Problem { status, message }: Problem) -> Self {
        let line = format!("{}\n", escape::text(&message));
        Self { status, media_type: "text/plain; charset=utf-8", body: line.into() }
    }
}

impl Problem {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    /// The user can fix it.
    pub fn bad(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn too_large(max_size: usize) -> Self {
        http::Error::TooLarge(max_size).into()
    }

    pub fn internal(error: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, format!("robotscope failed: {error}."))
    }
}

impl From<http::Error> for Problem {
    fn from(error: http::Error) -> Self {
        let is_large = matches!(error, http::Error::TooLarge(_));
        let status = if is_large { StatusCode::PAYLOAD_TOO_LARGE } else { StatusCode::BAD_REQUEST };
        Self::new(status, format!("Cannot read the file: {error}."))
    }
}

impl From<askama::Error> for Problem {
    fn from(error: askama::Error) -> Self {
        Self::internal(error)
    }
}
