//! Access logs, and lists of address ranges. `tests/data/logs` seeds every format.

#![no_main]

use robotscope::jobs::replay::{Line, LogParser, Ranges, Replay, Scope};
use robotscope::parser::GOOGLE;
use robotscope::policy::{Circumstances, Policy};

libfuzzer_sys::fuzz_target!(|log: &[u8]| {
    let policy = Policy::parse(&GOOGLE, b"User-agent: *\nDisallow: /*.pdf$\nDisallow: /trap/\n");
    let scope = Scope { hosts: vec!["*".into()], baits: vec!["/trap/".into()], ..Scope::default() };
    let mut replay = Replay::new(&policy, Circumstances::default(), scope).unwrap();
    let mut parser = LogParser::default();
    let mut count = 0;
    let add = |line: &[u8]| {
        if let Line::Request(entry) = parser.parse(line) {
            assert!(entry.target.is_ascii());
            replay.add(&entry).unwrap();
            count += 1;
        }
    };
    log.split(|&byte| byte == b'\n').for_each(add);
    let clients = replay.finish().unwrap().clients;
    assert_eq!(clients.iter().map(|client| client.tally.requests).sum::<usize>(), count);
    drop(Ranges::parse(&String::from_utf8_lossy(log)));
});
