//! The `http` family: what the response says, and what crawlers and browsers make of it.

mod access;
mod cloaking;
mod content;
mod fields;

use super::{Checks, Results};
use crate::reading::Reading;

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

fn run(reading: &Reading<'_>, findings: &mut Results) {
    let Some(response) = reading.response else { return };
    access::check(reading, response, findings);
    cloaking::check(reading, response, findings);
    fields::check_malformed(response, findings);
    if reading.is_served() {
        content::check(reading, response, findings);
        fields::check_lifetime(response, findings);
    }
}
