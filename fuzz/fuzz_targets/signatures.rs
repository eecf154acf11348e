//! A user's table of signatures, and a body to run it on. A NUL parts the two.

#![no_main]

use std::sync::OnceLock;

use robotscope::Report;
use robotscope::limits::Limits;
use robotscope::signatures::Signatures;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (table, body) = input.split_at(input.iter().position(|&byte| byte == 0).unwrap_or(0));
    let signatures = Signatures::parse(&String::from_utf8_lossy(table)).unwrap_or_default();
    let (body, store) = (body.strip_prefix(b"\0").unwrap_or(body), OnceLock::new());
    let limits = Limits { max_size: 1 << 18, ..Limits::default() };
    let report = Report::with_signatures(body, None, limits, &signatures).masked(&store);
    assert_eq!(report.document.body.len(), body.len());
});
