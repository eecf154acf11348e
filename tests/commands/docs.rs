//! The manual says what the product does. `UPDATE_DOCS=1` rewrites the pages that are generated.

use std::fmt::Write;
use std::process::Command;

use crate::common::{in_package, items, robotscope, text};
use robotscope::report::{lessons, reference};
use robotscope::{checks, escape};

fn assert_current(page: &str, expected: &[u8]) {
    let path = in_package(page);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, expected).expect("the page is writable");
    }
    let is_current = std::fs::read(path).is_ok_and(|found| found == expected);
    assert!(is_current, "{page} is out of date: run `UPDATE_DOCS=1 cargo test docs::`");
}

#[test]
fn the_reference_comes_from_the_records() {
    let mut page = Vec::new();
    reference::write_markdown(&mut page).unwrap();
    assert_current("docs/findings.md", &page);
}

#[test]
fn the_lessons_come_from_their_experiments() {
    let mut page = Vec::new();
    lessons::write_markdown(&mut page).unwrap();
    assert_current("docs/lessons.md", &page);
}

const SAMPLES: &str = "\
# Samples

Small, harmless files of our own making, with at least one for every finding code. One that ends
in `.http` is a saved response. `wav-polyglot.http` really plays: `robotscope extract` carves the
sound out, and `robotscope embed` builds it again from the two files in `embed/`. `diff/`,
`history/` and `logs/` have the examples of [`diff`](../docs/diff-and-fix.md),
[`history`](../docs/evidence.md) and [`logs`](../docs/logs.md). `signature.txt` is scanned with
`--signatures samples/signatures/own.txt`. `audit/` and `incident/` are used by the guides to
[auditing a file](../docs/audit.md) and [investigating a compromise](../docs/investigate.md).

<!-- `UPDATE_DOCS=1 cargo test docs::` writes this page again. -->

| File | Findings | What it shows |
|---|---|---|
";

#[test]
fn every_code_has_a_sample_and_every_sample_a_row() {
    let (mut page, mut seen) = (SAMPLES.to_owned(), Vec::new());
    for (name, _) in crate::common::files_in(&in_package("samples")) {
        if name == "README.md" {
            continue;
        }
        let own = "--signatures=samples/signatures/own.txt";
        let report =
            robotscope(["scan", "--format=json", own, &format!("samples/{name}")]).json().remove(0);
        let findings = items(&report, "findings");
        let mut codes: Vec<String> = findings.iter().map(|f| text(f, "code").to_owned()).collect();
        let namesake = codes.iter().position(|code| name.contains(code)).unwrap_or(0);
        let message = findings.get(namesake).map_or("nothing wrong", |f| text(f, "message"));
        let spans = message.split('`').enumerate().map(|(index, part)| match index % 2 {
            0 => escape::markdown(part),
            _ => format!("`{}`", part.replace('|', r"\|")),
        });
        codes.sort();
        codes.dedup();
        writeln!(page, "| `{name}` | {} | {} |", codes.join(", "), spans.collect::<String>())
            .unwrap();
        seen.extend(codes);
    }
    let missing =
        checks::codes().map(|code| code.name).filter(|&code| !seen.iter().any(|s| s == code));
    assert_eq!(missing.collect::<Vec<_>>(), [""; 0]);
    assert_current("samples/README.md", page.as_bytes());
}

/// Some examples write files.
fn scratch_with_samples() -> tempfile::TempDir {
    let scratch = tempfile::tempdir().expect("a folder");
    for folder in [
        "samples",
        "samples/audit",
        "samples/diff",
        "samples/embed",
        "samples/history",
        "samples/incident",
        "samples/logs",
        "samples/signatures",
    ] {
        std::fs::create_dir(scratch.path().join(folder)).expect("a folder");
        for (name, bytes) in crate::common::files_in(&in_package(folder)) {
            std::fs::write(scratch.path().join(folder).join(name), bytes).expect("a copy");
        }
    }
    scratch
}

/// In a `console` block, each `$ robotscope` line is followed by its output, where a line of `…`
/// stands for any number of lines.
#[test]
fn the_examples_are_real_output() {
    let docs = crate::common::files_in(&in_package("docs")).into_iter().map(|(_, page)| page);
    let (scratch, mut examples) = (scratch_with_samples(), 0);
    for page in docs.chain(std::fs::read(in_package("README.md"))) {
        let page = String::from_utf8_lossy(&page);
        let blocks = page.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
        for example in blocks.flat_map(|block| block.split("$ robotscope ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap();
            let mut program = Command::new(env!("CARGO_BIN_EXE_robotscope"));
            let run = program.args(command.split(' ')).current_dir(&scratch).output().unwrap();
            let output = String::from_utf8([run.stdout, run.stderr].concat()).unwrap();
            let mut rest = output.as_str();
            for part in
                shown.split("\n…\n").map(|part| part.trim_start_matches("…\n").trim_matches('\n'))
            {
                let found =
                    rest.find(part).unwrap_or_else(|| panic!("`{command}` prints:\n{output}"));
                rest = &rest[found + part.len()..];
            }
            examples += 1;
        }
    }
    assert!(examples >= 5);
}

#[test]
fn every_command_has_an_example_a_man_page_and_completions() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(robotscope(["man", "-o", folder.path().to_str().unwrap()]).code, 0);
    let (pages, script) =
        (crate::common::files_in(folder.path()), robotscope(["completions", "fish"]).stdout);
    let commands =
        pages.iter().filter_map(|(name, _)| name.strip_prefix("robotscope-")?.strip_suffix(".1"));
    assert!(commands.clone().count() >= 12);
    for command in commands {
        let help = robotscope([command, "--help"]).stdout;
        let examples = help.split_once("Example").map(|(_, examples)| examples);
        assert!(
            examples.is_some_and(|text| text.contains(&format!("robotscope {command}"))),
            "{command}"
        );
        assert!(script.contains(&format!("\"{command}\"")), "{command}");
    }
}

const REAL_FILES: &str = "\
# Findings in real files

How many real files have each finding, by the worst severity that it has in the file. The files are
the 4,231 that the [Protego](https://github.com/scrapy/protego) project collected from top sites in
2019, as bare bodies, and the responses with status 200 in one [Common Crawl](https://commoncrawl.org)
archive of 2023, with their headers. Codes that are not listed do not occur in them.

<!-- `UPDATE_DOCS=1 cargo test docs:: -- --ignored` writes this page again. -->

| Code | Top sites: error | warning | note | Common Crawl: error | warning | note |
|---|--:|--:|--:|--:|--:|--:|
";

#[test]
#[ignore = "needs ROBOTSCOPE_CORPUS and Common Crawl's archive"]
fn few_real_files_have_an_error() {
    const SEVERITIES: [&str; 3] = ["error", "warning", "note"];
    let top_sites = std::env::var_os("ROBOTSCOPE_CORPUS").unwrap();
    let sets = [top_sites, crate::common::in_shared("data/common-crawl-2023.warc.gz").into()].map(
        |input| {
            let flags = ["--format=json", "--brief", "--all-records"].map(Into::into);
            let mut reports = robotscope([input].into_iter().chain(flags)).json();
            reports.retain(|report| report["http"].is_null() || report["http"]["status"] == 200);
            reports
        },
    );
    assert_eq!(sets.each_ref().map(Vec::len), [4231, 699]);
    let counts = |code: Option<&str>| -> Vec<usize> {
        let worst = |report| {
            let findings = items(report, "findings")
                .iter()
                .filter(|f| code.is_none_or(|code| f["code"] == code));
            findings.filter_map(|f| SEVERITIES.iter().position(|&s| f["severity"] == s)).min()
        };
        let count = |(set, rank): (usize, usize)| {
            sets[set].iter().filter(|r| worst(r) == Some(rank)).count()
        };
        (0..6).map(|column| count((column / 3, column % 3))).collect()
    };
    let mut page = REAL_FILES.to_owned();
    for code in checks::codes().map(|code| Some(code.name)).chain([None]) {
        let counts = counts(code);
        if counts.iter().any(|&count| count > 0) {
            let cells: Vec<_> = counts.iter().map(usize::to_string).collect();
            let label = code.map_or("**Any**".to_owned(), |code| format!("`{code}`"));
            writeln!(page, "| {label} | {} |", cells.join(" | ")).unwrap();
        }
    }
    let (any, files) = (counts(None), sets[0].len() + sets[1].len());
    let share = (any[0] + any[3]) as f64 / files as f64;
    writeln!(
        page,
        "\n{:.1}% of the {} files have an error.",
        share * 100.0,
        robotscope::words::number(files)
    )
    .unwrap();
    assert!(share < 0.08);
    assert_current("docs/real-files.md", page.as_bytes());
}

#[test]
fn the_architecture_page_shows_a_real_check() {
    let read = |path| std::fs::read_to_string(in_package(path)).unwrap();
    let check = read("src/checks/syntax/misspelt_key.rs");
    let (_, without_imports) = check.split_once("pub(super) static").unwrap();
    assert!(read("docs/architecture.md").contains(without_imports));
}
