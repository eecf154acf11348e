//! WARC files in zstd frames and in WACZ packages, whole and damaged, and the ARC files that are
//! refused.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use rawzip::{CompressionMethod, ZipArchiveWriter};
use robotscope::decompress::Codec;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::archives::{gzip, outline, read, site};
use crate::common::{in_package, in_shared, robotscope, robotscope_in, robotscope_with_stdin};

fn zstd(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    compress_to_vec(bytes.as_ref(), CompressionLevel::Fastest)
}

/// A ZIP archive, written as a stream is: with the sizes after the data.
fn zip(method: CompressionMethod, files: &[(&str, &[u8])]) -> Vec<u8> {
    let write = || -> anyhow::Result<Vec<u8>> {
        let mut archive = ZipArchiveWriter::new(Vec::new());
        for (name, bytes) in files {
            let (mut entry, config) = archive.new_file(*name).compression_method(method).start()?;
            let mut summed = config.wrap(std::io::sink());
            summed.write_all(bytes)?;
            if method == CompressionMethod::DEFLATE {
                let mut encoder =
                    flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::fast());
                encoder.write_all(bytes)?;
                encoder.finish()?;
            } else {
                entry.write_all(bytes)?;
            }
            entry.finish(summed.finish()?.1)?;
        }
        Ok(archive.finish()?)
    };
    write().expect("memory takes any write")
}

/// Each body with the member that holds it, or each error.
fn contents(name: &str, bytes: &[u8]) -> Vec<String> {
    let describe = |item: robotscope::input::Item| match item {
        Ok(loaded) => {
            let archive = loaded.place.expect("a place").archive;
            format!("{}{}", loaded.body.escape_ascii(), archive.split_once(name).expect("it").1)
        }
        Err(failure) => format!("! {}", failure.error),
    };
    read(name, bytes).into_iter().map(describe).collect()
}

fn has_error(contents: &[String]) -> bool {
    contents.iter().any(|it| it.starts_with('!'))
}

#[test]
fn zstd_frames_are_read_like_gzip_members() {
    let [a, b] = [site("a"), site("b")];
    assert_eq!(outline(&zstd([&a[..], &b].concat())), format!("a@0 b@{}", a.len()));
    let (first, skipped) = (zstd(a), b"\x50\x2a\x4d\x18\x02\0\0\0hi");
    let frames = [&skipped[..], &first, skipped, &zstd(b), skipped].concat();
    assert_eq!(outline(&frames), format!("a@10 b@{}", first.len() + 20));
}

/// `zstd --train` made its dictionary, and `zstd -D` the frames of the sites `a`, `b` and `c`.
fn with_dictionary() -> Vec<u8> {
    std::fs::read(in_package("tests/data/dictionary.warc.zst")).expect("it is readable")
}

#[test]
fn a_dictionary_frame_serves_the_frames_after_it() {
    let file = with_dictionary();
    assert_eq!(contents("a.warc.zst", &file), ["a", "b", "c"]);
    let end = 8 + u32::from_le_bytes(file[4..8].try_into().unwrap()) as usize;
    let (packed, frames) = (zstd(&file[8..end]), &file[end..]);
    let length = u32::try_from(packed.len()).unwrap().to_le_bytes();
    let repacked = [&file[..4], &length, &packed, frames].concat();
    assert_eq!(contents("a.warc.zst", &repacked), ["a", "b", "c"]);
    assert_eq!(
        contents("a.warc.zst", frames),
        ["! the zstd data needs a dictionary that is missing or damaged"]
    );
}

#[test]
fn no_cut_or_changed_byte_loses_a_record_in_silence() {
    let (a, b) = (site("a"), gzip(site("b")));
    let files = [("archive/a.warc", &a[..]), ("archive/b.warc.gz", &b)];
    let packed = [
        ("a.warc.zst", with_dictionary()),
        ("a.wacz", zip(CompressionMethod::STORE, &files)),
        ("a.wacz", zip(CompressionMethod::DEFLATE, &files)),
    ];
    for (name, file) in packed {
        let bodies = |it: &[String]| it.iter().map(|it| it[..1].to_owned()).collect::<Vec<_>>();
        let whole = bodies(&contents(name, &file));
        for at in 1..file.len() {
            let is_between_frames = file[at..].starts_with(Codec::Zstd.magic().unwrap());
            assert!(is_between_frames || has_error(&contents(name, &file[..at])), "{name} to {at}");
            let mut changed = file.clone();
            changed[at] ^= 0x55;
            let found = contents(name, &changed);
            assert!(has_error(&found) || bodies(&found) == whole, "{name} at {at}: {found:?}");
        }
    }
}

#[test]
fn reading_goes_on_after_a_damaged_frame() {
    let mut frames = ["a", "b", "c"].map(|host| zstd(site(host)));
    *frames[1].last_mut().unwrap() ^= 1;
    assert_eq!(contents("a.warc.zst", &frames.concat()), ["a", "! the zstd data is damaged", "c"]);
}

#[test]
fn a_package_gives_every_warc_file_in_it() {
    let inner = zip(CompressionMethod::STORE, &[("archive/d.warc", &site("d"))]);
    let files = [
        ("indexes/index.cdx.gz", &gzip("x")[..]),
        ("archive/a.warc.gz", &gzip(site("a"))),
        ("archive/b", &site("b")),
        ("__MACOSX/archive/._a.warc.gz", b"\0\x05"),
        ("crawl/archive/c.warc.zst", &zstd(site("c"))),
        ("datapackage.json", b"{}"),
    ];
    let expected = ["a/archive/a.warc.gz", "b/archive/b", "c/crawl/archive/c.warc.zst"];
    for method in [CompressionMethod::STORE, CompressionMethod::DEFLATE] {
        let package = zip(method, &files);
        assert_eq!(contents("a.WACZ", &package), expected);
        let run = robotscope_with_stdin(["scan", "-", "--input=wacz", "--format=json"], &package);
        assert_eq!((run.code, run.json().len()), (0, 3), "{}", run.stderr);
        assert!(robotscope_with_stdin(["scan", "-"], &package).stderr.contains("--input wacz"));
    }
    let nested = zip(CompressionMethod::STORE, &[("1.wacz", &inner)]);
    assert_eq!(contents("a.wacz", &nested), ["d/1.wacz/archive/d.warc"]);
    assert!(has_error(&contents("a.wacz", &zip(CompressionMethod::STORE, &[("2.wacz", &nested)]))));
}

#[test]
fn the_archive_and_offset_of_a_report_lead_back_to_its_record() {
    let folder = tempfile::tempdir().unwrap();
    let files = [("archive/a.warc", &site("a")[..]), ("archive/b", &site("b"))];
    std::fs::write(folder.path().join("a.wacz"), zip(CompressionMethod::STORE, &files)).unwrap();
    let scan =
        |input| robotscope_in(folder.path(), ["scan", input, "--offset=0", "--format=json"], b"");
    assert_eq!(scan("a.wacz/archive/b").json()[0]["source"], "http://b/robots.txt");
    assert!(scan("a.wacz").stderr.contains("several WARC files"));
    assert!(scan("a.wacz/archive/c").stderr.contains("no WARC file of that name"));

    let over_its_input = ["scan", "a.wacz/archive/b", "-o", "a.wacz", "--force"];
    let run = robotscope_in(folder.path(), over_its_input, b"");
    assert!(run.code == 2 && run.stderr.contains("is an input"), "{run:?}");
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let arc = gzip("filedesc://a.arc 0.0.0.0 20080430204825 text/plain 9\n1 0 Alexa\n");
    let cases = [
        ("a.arc.gz", arc.clone(), "ARC, the format before WARC"),
        ("a.warc.gz", arc.clone(), "ARC, the format before WARC"),
        ("a.wacz", zip(CompressionMethod::STORE, &[("archive/a.arc.gz", &arc)]), "ARC, the"),
        ("a.wacz", zip(CompressionMethod::STORE, &[("robots.txt", b"")]), "holds no WARC file"),
        ("a.wacz", zip(CompressionMethod::LZMA, &[("a.warc", b"x")]), "neither stored nor"),
        ("a.wacz", site("a"), "cut short or is no WACZ file"),
        ("a.wacz", Vec::new(), "the file is empty"),
        ("a.warc.xz", b"\xfd7zXZ\0".to_vec(), "`xz -d`"),
    ];
    for (name, file, cause) in cases {
        let found = contents(name, &file);
        assert!(matches!(&found[..], [only] if only.contains(cause)), "{name}: {found:?}");
    }
    assert!(robotscope_with_stdin(["scan", "-"], &arc).stderr.contains("an ARC file"));
}

#[test]
#[ignore = "needs ../shared, zip, zstd and fastwarc"]
fn files_of_real_tools_give_the_reports_of_the_original() {
    let original = in_shared("data/common-crawl-2023.warc.gz");
    let folder = tempfile::tempdir().unwrap();
    let script = r#"mkdir archive && gzip -dc "$0" > archive/a.warc
        zstd -q archive/a.warc -o whole.warc.zst
        zip -q -r deflated.wacz archive
        zip -q -0 -fz zip64.wacz whole.warc.zst
        zip -q -r - archive | cat > streamed.wacz
        zstd -q --train -B2048 archive/a.warc -o dictionary
        python -c "$1""#;
    let fastwarc = "from fastwarc.stream_io import ZstdWriter
from fastwarc.warc import ArchiveIterator
with ZstdWriter('records.warc.zst', dictionary=open('dictionary', 'rb').read()) as out:
    for record in ArchiveIterator(open('archive/a.warc', 'rb'), parse_http=False):
        record.write(out)
        out.finish()";
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).arg(&original).arg(fastwarc).current_dir(&folder);
    assert!(shell.status().unwrap().success());
    let hashes = |path: &Path| {
        let run = robotscope([Path::new("scan"), Path::new("--format=json"), path]);
        assert_eq!(run.code, 0, "{}", run.stderr);
        run.json().iter().map(|it| format!("{} {}", it["source"], it["sha256"])).collect::<Vec<_>>()
    };
    let expected = hashes(&original);
    assert!(expected.len() > 900);
    for name in
        ["whole.warc.zst", "records.warc.zst", "deflated.wacz", "zip64.wacz", "streamed.wacz"]
    {
        assert!(hashes(&folder.path().join(name)) == expected, "{name}");
    }
}
