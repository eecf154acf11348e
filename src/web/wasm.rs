//! The transport of the static site: a worker calls this in place of a server.

use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use super::api;
use crate::limits::DEFAULT_MAX_SIZE;

/// The body of the reply to a request. A problem is thrown as an `Error`.
#[wasm_bindgen]
pub fn answer(job: &str, request: &[u8]) -> Result<Vec<u8>, JsError> {
    Ok(api::answer(job, request, DEFAULT_MAX_SIZE)?.body)
}
