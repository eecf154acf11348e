//! The files that are read line by line: URL lists, tables, sitemaps and logs.

#![no_main]

use std::convert::Infallible;
use std::io::Write;

use robotscope::input::list::{Column, Content, List};
use robotscope::input::log;
use robotscope::jobs::replay::{Entry, Lines, LogParser};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The name of a file decides how it is read.
    for suffix in [".txt", ".csv", ".tsv"] {
        let mut file = tempfile::Builder::new().suffix(suffix).tempfile().unwrap();
        file.write_all(bytes).unwrap();
        let path = file.path().as_os_str();
        if let Ok(list) = List::read(path, Content::Urls, None) {
            assert!(list.entries.is_sorted_by_key(|entry| entry.line));
        }
        if suffix == ".txt" {
            for column in ["2", "url"] {
                drop(List::read(path, Content::Urls, Some(&Column::from(column))));
            }
            let ignore = |_: &Entry<'_>| Ok::<_, Infallible>(());
            let Ok(()) = log::read(path, LogParser::default(), &mut Lines::default(), ignore);
        }
    }
});
