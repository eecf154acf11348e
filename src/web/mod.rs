//! The analyser and the lessons in a browser.
//!
//! The page holds the bytes and sends them with every request. `api` answers it, and does no I/O.
//! Only the transport differs: `server` for `serve`, and `wasm` for the static site.

mod address;
mod api;
mod editor;
mod findings;
mod pages;
mod reply;
mod request;
#[cfg(feature = "cli")]
mod server;
mod verdicts;
#[cfg(target_family = "wasm")]
mod wasm;

pub use api::answer;
pub use pages::static_files;
#[cfg(feature = "cli")]
pub(crate) use server::serve;
