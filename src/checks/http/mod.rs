//! The `http` family: what the response says, and what crawlers and browsers make of it.

mod access;
mod cloaking;
mod content;
mod fields;

use super::{Checks, Results};
use crate::document::Document;

pub(super) static CHECKS: Checks = Checks {
    codes: &[
        &content::CONTENT_TYPE,
        &content::CHARSET,
        &content::CONTENT_ENCODING,
        &content::INCOMPLETE_BODY,
        &content::ACTIVE_CONTENT,
        &fields::MALFORMED_HEADER,
        &fields::CACHE_LIFETIME,
        &access::STATUS,
        &access::REDIRECT,
        &access::LOCATION,
        &cloaking::CLOAKING,
    ],
    run,
    judges_error_pages: true,
};

fn run(document: &Document<'_>, findings: &mut Results) {
    let Some(response) = document.response else { return };
    access::check(document, response, findings);
    cloaking::check(document, response, findings);
    fields::check_malformed(response, findings);
    if document.is_served() {
        content::check(document, response, findings);
        fields::check_lifetime(response, findings);
    }
}
