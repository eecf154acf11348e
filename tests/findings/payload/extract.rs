//! `extract`, through the real binary.

use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use robotscope::digest::sha256;
use serde_json::{Value, json};

use super::RULES;
use super::make::{self, tiny};
use crate::common::{Run, files_in, items, robotscope_with_stdin, text};

fn extract(body: &[u8], folder: &Path, flags: &[&str]) -> Run {
    let folder = folder.to_str().expect("a plain name");
    robotscope_with_stdin(["extract", "-", "-o", folder].iter().chain(flags), body)
}

fn manifest(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("manifest.json")).expect("a manifest"))
        .expect("JSON")
}

#[test]
fn every_file_comes_out_as_it_went_in() {
    let folder = tempfile::tempdir().unwrap();
    let body: Vec<u8> =
        make::every_format().flat_map(|(_, file)| [RULES, &file, b"\n"].concat()).collect();
    assert_eq!(extract(&body, folder.path(), &[]).code, 0);
    let manifest = manifest(folder.path());
    assert_eq!(items(&manifest, "files").len(), make::every_format().count());
    for (entry, (format, file)) in items(&manifest, "files").iter().zip(make::every_format()) {
        let path = folder.path().join(text(entry, "file"));
        assert_eq!(
            (text(entry, "format"), text(entry, "sha256")),
            (format, sha256(&file).as_str())
        );
        let [start, end] = ["start", "end"].map(|key| entry[key].to_string().parse().unwrap());
        assert!(body[start..end] == file, "{format}");
        assert!(fs::read(&path).unwrap() == file, "{format}");
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o111, 0);
    }
}

#[test]
fn hidden_files_are_decoded_under_names_of_our_own() {
    let folder = tempfile::tempdir().unwrap();
    let packed = make::gzip(&tiny("pe"));
    let body = [RULES, b"# ", BASE64_STANDARD.encode(&packed).as_bytes()].concat();
    extract(&body, folder.path(), &["--decompress"]);
    let expected =
        [("001-gzip.content", tiny("pe")), ("001-gzip.gz", packed), ("002-pe.bin", tiny("pe"))];
    assert_eq!(
        files_in(folder.path())[..3],
        expected.map(|(name, bytes)| (name.to_owned(), bytes))
    );
    let program = &manifest(folder.path())["files"][2];
    assert_eq!([&program["parent"], &program["decoded"]], [&json!("001-gzip.gz"), &json!(true)]);
}

#[test]
fn binary_data_of_no_proved_format_comes_out_too() {
    let folder = tempfile::tempdir().unwrap();
    let data = |magic: &[u8]| [magic, &make::noise(900, 5), b"\0"].concat();
    let files = [
        ("001-unknown.rar", data(b"Rar!\x1a\x07\x01\0")),
        ("002-png.png", tiny("png")),
        ("003-unknown.bin", data(b"MZ\x01")),
        ("004-unknown.bin", data(b"\x01\x02")),
    ];
    let body: Vec<u8> = files.iter().flat_map(|(_, it)| [RULES, it, b"\n"].concat()).collect();
    assert_eq!(extract(&body, folder.path(), &[]).code, 0);
    assert!(files_in(folder.path())[..4] == files.map(|(name, bytes)| (name.to_owned(), bytes)));
    let entry = &manifest(folder.path())["files"][0];
    assert_eq!([&entry["format"], &entry["complete"]], [&json!("unknown"), &json!(false)]);
}

#[test]
fn nothing_is_written_if_a_name_is_taken() {
    let folder = tempfile::tempdir().unwrap();
    let body = [tiny("png"), tiny("gif")].concat();
    fs::write(folder.path().join("002-gif.gif"), "mine").unwrap();
    let refused = extract(&body, folder.path(), &[]);
    assert!(refused.code == 2 && refused.stderr.contains("002-gif.gif exists"), "{refused:?}");
    assert_eq!(files_in(folder.path()), [("002-gif.gif".to_owned(), b"mine".to_vec())]);

    assert_eq!(extract(&body, folder.path(), &["--force"]).code, 0);
    assert_eq!(fs::read(folder.path().join("002-gif.gif")).unwrap(), tiny("gif"));
}

#[test]
fn a_plain_file_gives_an_empty_manifest() {
    let folder = tempfile::tempdir().unwrap();
    let run = extract(RULES, &folder.path().join("new"), &[]);
    assert!(run.code == 0 && run.stdout.starts_with("There is no payload."), "{run:?}");
    assert_eq!(manifest(&folder.path().join("new"))["files"], json!([]));
}
