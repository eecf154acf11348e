//! What the integration tests share.

#![allow(dead_code, reason = "each test binary uses its own part of this")]

pub mod invariants;
pub mod oracle;

use std::ffi::OsStr;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use base64::prelude::*;
use bstr::ByteSlice;
use serde_json::Value;

/// A path inside the package.
pub fn in_package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path in the third-party material beside the package. Tests that use it are `#[ignore]`d.
pub fn in_shared(path: &str) -> PathBuf {
    let path = in_package("../shared").join(path);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// The name and bytes of every file in a folder, by name.
pub fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let entries = std::fs::read_dir(folder).expect("the folder is readable").flatten();
    let mut files: Vec<_> = entries
        .filter(|entry| entry.path().is_file())
        .map(|entry| {
            let bytes = std::fs::read(entry.path()).expect("the file is readable");
            (entry.file_name().to_string_lossy().into_owned(), bytes)
        })
        .collect();
    files.sort();
    files
}

/// The real files in the folder that `ROBOTSCOPE_CORPUS` names.
pub fn corpus() -> Vec<(String, Vec<u8>)> {
    let folder = std::env::var_os("ROBOTSCOPE_CORPUS").expect("ROBOTSCOPE_CORPUS names a folder");
    files_in(Path::new(&folder))
}

/// The bodies with status 200 in Common Crawl's archive, which stores them decoded.
pub fn archived_bodies() -> Vec<(String, Vec<u8>)> {
    let packed =
        std::fs::read(in_shared("data/common-crawl-2023.warc.gz")).expect("it is readable");
    let mut archive = Vec::new();
    flate2::read::MultiGzDecoder::new(&packed[..]).read_to_end(&mut archive).expect("gzip");
    let body_of = |(index, record): (usize, &[u8])| {
        let (_, response) = record.split_once_str("\r\n\r\n")?;
        let (head, body) = response.split_once_str("\r\n\r\n")?;
        let is_success = head.starts_with(b"HTTP/") && head.get(8..13) == Some(b" 200 ");
        is_success.then(|| (format!("record {index}"), body.to_vec()))
    };
    archive.split_str("\r\n\r\nWARC/1.0\r\n").enumerate().filter_map(body_of).collect()
}

/// One value per line.
pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).expect("a line of JSON")).collect()
}

/// The cases in a file of JSON lines, each with its decoded body.
pub fn cases(path: &Path) -> Vec<(Value, Vec<u8>)> {
    let decode = |field: &Value| BASE64_STANDARD.decode(field.as_str()?).ok();
    let with_body = |case: Value| {
        let body = decode(&case["body_b64"]).unwrap_or_else(|| {
            let (packed, mut body) = (decode(&case["body_gz_b64"]).expect("a body"), Vec::new());
            flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut body).expect("gzip");
            body
        });
        (case, body)
    };
    let text = std::fs::read_to_string(path).expect("the cases are readable");
    json_lines(&text).into_iter().map(with_body).collect()
}

/// The string in a field.
pub fn text<'a>(value: &'a Value, field: &str) -> &'a str {
    value[field].as_str().unwrap_or_else(|| panic!("{field} is no string in {value}"))
}

/// The array in a field; empty if the field is absent.
pub fn items<'a>(value: &'a Value, field: &str) -> &'a [Value] {
    value[field].as_array().map_or(&[], Vec::as_slice)
}

/// Settings for a quick property test that runs the same way every time.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(9309), failure_persistence: None, ..Config::default() }
}

/// How a run of the command ended.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// The objects that `--format json` printed.
    pub fn json(&self) -> Vec<Value> {
        json_lines(&self.stdout)
    }
}

/// Runs the real binary from the package's folder.
pub fn robotscope<S: AsRef<OsStr>>(args: impl IntoIterator<Item = S>) -> Run {
    robotscope_with_stdin(args, b"")
}

/// The same, with bytes on its standard input.
pub fn robotscope_with_stdin<S: AsRef<OsStr>>(
    args: impl IntoIterator<Item = S>,
    input: &[u8],
) -> Run {
    robotscope_in(&in_package(""), args, input)
}

/// The same, from another folder.
pub fn robotscope_in<S: AsRef<OsStr>>(
    folder: &Path,
    args: impl IntoIterator<Item = S>,
    input: &[u8],
) -> Run {
    let mut child = Command::new(env!("CARGO_BIN_EXE_robotscope"))
        .args(args)
        .current_dir(folder)
        // The only servers are the tests' own, on loopback.
        .envs([("NO_PROXY", "*"), ("no_proxy", "*")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("the binary starts");
    let mut stdin = child.stdin.take().expect("a pipe");
    let output = std::thread::scope(|scope| {
        // The command may refuse before it has read everything.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().expect("the binary ends")
    });
    Run {
        code: output.status.code().expect("no signal"),
        stdout: String::from_utf8(output.stdout).expect("stdout is UTF-8"),
        stderr: String::from_utf8(output.stderr).expect("stderr is UTF-8"),
    }
}
