//! Saved responses and saved fetches, the checks on what they hold, and each client's fetch.

#![no_main]

#[path = "../../tests/common/invariants.rs"]
mod invariants;

use robotscope::Report;
use robotscope::http::Message;
use robotscope::http::capture::Capture;
use robotscope::jobs::check::delivered;
use robotscope::jobs::compare::compare;
use robotscope::limits::Limits;
use robotscope::parser::PROFILES;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let limits = Limits { max_size: 1 << 18, ..Limits::default() };
    let fetched = Capture::parse(file).and_then(|capture| capture.to_message(limits.max_size));
    if let Ok(message) = fetched.or_else(|_| Message::from_saved(file, limits.max_size)) {
        let report = Report::new(&message.body, Some(&message.response), limits);
        invariants::assert_accounts_for_every_byte(&report);
        invariants::assert_renders_safely(&report);
        for parser in PROFILES {
            delivered(parser, &report.document).expect("so small a body fits in memory");
        }
        // An empty comparison, since the `fix` target covers the search of a body.
        drop(compare(b"", None).with_response(&message.body, Some(&message.response), None));
    }
});
