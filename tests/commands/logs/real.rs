//! A real log, against a script that shares no code with ours.

use std::collections::BTreeMap;
use std::process::Command;

use super::*;
use crate::common::{in_package, in_shared};

const REAL_RULES: &str = "\
User-agent: *
Disallow: /files/
Disallow: /blog/tags/
Disallow: /*?C=
Disallow: /*.pdf$
Allow: /files/logstash/

User-agent: Googlebot
Disallow: /*?flav=
Disallow: /presentations/
Allow: /presentations/logstash-*/$

User-agent: Yandex
User-agent: msnbot
Disallow: /blog/
Allow: /blog/geekery/

User-agent: Slurp
User-agent: Ezooms
Disallow: /
";

#[test]
#[ignore = "needs ../shared and Google's parser"]
fn counts_agree_with_googles_parser() {
    let log = in_shared("data/access.log.gz");
    let script = in_package("tests/oracles/count_violations.py");
    let output = with_file(REAL_RULES, |rules| {
        Command::new("python3").arg(script).arg(rules).arg(&log).output().unwrap()
    });
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let theirs: BTreeMap<String, [u64; 2]> = serde_json::from_slice(&output.stdout).unwrap();

    let report = report(&replay_under(REAL_RULES, std::fs::read(log).unwrap(), &[]));
    let crawlers = items(&report, "clients").iter().filter(|client| client["kind"] == "crawler");
    let counts = crawlers.map(|it| {
        let key = format!("{} {}", text(it, "agent").to_lowercase(), text(it, "address"));
        (key, ["requests", "violations"].map(|field| it[field].as_u64().unwrap()))
    });
    assert_eq!(counts.collect::<BTreeMap<_, _>>(), theirs);
    assert_eq!((report["lines"].as_u64(), report["unparsed"].as_u64()), (Some(10_000), Some(1)));
    let total = |column: usize| theirs.values().map(|counts| counts[column]).sum::<u64>();
    println!("{} clients, {} requests, {} violations", theirs.len(), total(0), total(1));
    assert!(total(1) > 500);
}
