//! Any body: the analysis, `Robots`, and the renderers.

#![no_main]

#[path = "../../tests/common/invariants.rs"]
mod invariants;

use robotscope::limits::Limits;
use robotscope::report::sarif::Entries;
use robotscope::{Report, Robots};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let report = Report::new(body, None, Limits { max_size: 1 << 18, ..Limits::default() });
    invariants::assert_accounts_for_every_byte(&report);
    assert!(Robots::parse(body, "Googlebot").try_is_allowed("/a/b.pdf?c=%2f").is_ok());
    // Rendering costs many times what the analysis does, and would get all the time.
    if body.len().is_multiple_of(16) {
        invariants::assert_renders_safely(&report);
        Entries::default().add_report("name".into(), &report).expect("memory is writable");
    }
});
