//! A user's table of signatures, and a body to run it on. A NUL separates the two; without one, the
//! input is both.

#![no_main]

use std::sync::OnceLock;

use robotscope::Report;
use robotscope::limits::Limits;
use robotscope::signatures::Signatures;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(2, |&byte| byte == 0);
    let (table, body) = (parts.next().unwrap_or_default(), parts.next().unwrap_or(input));
    let Ok(signatures) = Signatures::parse(&String::from_utf8_lossy(table)) else { return };
    let store = OnceLock::new();
    let limits = Limits { max_size: 1 << 18, ..Limits::default() };
    let report = Report::with_signatures(body, None, limits, &signatures).masked(&store);
    assert_eq!(report.document.body.len(), body.len());
});
