//! What the server sends, with the headers that keep a browser from doing more than it should.

use std::fmt::Display;

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{self, HeaderValue};
use hyper::{Response, StatusCode};

use crate::web::pages::POLICY;
use crate::web::reply::{Problem, Reply};

/// Why the server gives no answer: a status, and an escaped sentence for the user.
pub struct Failure(StatusCode, String);

impl Failure {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self(status, message.to_string())
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        match problem {
            Problem::Bad(_) => Self::new(StatusCode::BAD_REQUEST, problem),
            Problem::TooLarge(_) => Self::new(StatusCode::PAYLOAD_TOO_LARGE, problem),
            Problem::NotFound => Self::new(StatusCode::NOT_FOUND, problem),
            Problem::Internal(_) => Self::new(StatusCode::INTERNAL_SERVER_ERROR, problem),
        }
    }
}

pub fn response(outcome: Result<Reply, Failure>) -> Response<Full<Bytes>> {
    let (status, Reply { media_type, body }) = match outcome {
        Ok(reply) => (StatusCode::OK, reply),
        Err(Failure(status, message)) => {
            (status, Reply { media_type: "text/plain; charset=utf-8", body: message.into() })
        }
    };
    let mut response = Response::new(Full::from(body));
    *response.status_mut() = status;
    let fields = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response
        .headers_mut()
        .extend(fields.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
