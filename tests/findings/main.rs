//! What the analysis finds in a body or response.

#[path = "../common/mod.rs"]
mod common;

mod causes;
mod encoding;
mod field_cases;
mod http_checks;
mod layers;
mod payload;
mod properties;
mod scans;
mod security;
mod summary;
mod syntax;
