//! WARC, WACZ and HAR files.

#![no_main]

use std::io::Write;
use std::ops::ControlFlow;

use robotscope::input::{Container, Loader};

libfuzzer_sys::fuzz_target!(|archive: &[u8]| {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(archive).unwrap();
    let container = match archive.first() {
        Some(b'{') => Container::Har,
        Some(b'P') => Container::Wacz,
        _ => Container::Warc,
    };
    let (container, all_records, revisits) = (Some(container), true, true);
    let mut loader = Loader { container, all_records, revisits, ..Loader::default() };
    loader.fetcher.max_size = 1 << 18;
    loader.each(file.path().as_os_str(), &mut |loaded| {
        assert!(loaded.is_err() || loaded.is_ok_and(|it| it.body.len() <= 1 << 18));
        ControlFlow::Continue(())
    });
});
