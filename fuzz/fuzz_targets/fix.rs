//! `fix` against its own proof, and every parser, through `compare`, on the same bytes.

#![no_main]

use robotscope::analyze;
use robotscope::jobs::compare::compare;
use robotscope::jobs::diff::diff;
use robotscope::jobs::fix::{Options, Revive, fix};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    drop(compare(body, None));
    let options = Options { max_size: Some(1 << 18), ..Options::default() };
    drop(fix(body, None, &Options { revive: Revive::All, ..options.clone() }));
    let Ok(repair) = fix(body, None, &options) else { return };
    let text = repair.text.as_bytes();
    if repair.decoded_from.is_empty() {
        let fixed = analyze(text, None);
        let shifts = diff(&analyze(body, None), &fixed).raw.shifts;
        assert!(shifts.is_empty(), "{shifts:?}");
    }
    let Ok(again) = fix(text, None, &options) else { return };
    if again.decoded_from.is_empty() {
        assert_eq!(again.text, repair.text, "a second repair changes the file");
    } else {
        // Removing stray bytes can leave a whole wrapper.
        assert!(repair.needs_attention(), "a wrapper is left in silence");
    }
});
