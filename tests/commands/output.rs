//! Files that a command writes: signals, owners and links.

#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::common::robotscope;

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).expect("a folder").flatten();
    let mut names: Vec<_> = entries.map(|it| it.file_name().display().to_string()).collect();
    names.sort();
    names
}

/// Sends signals to a scan that has begun to write `output`, and gives the signal it died of.
/// A shell runs `setup` first.
fn interrupt(output: &Path, setup: &str, signals: &str) -> Option<i32> {
    // The tests may have been started with SIGINT ignored. A child inherits that, but no handler.
    signal_hook::flag::register_conditional_default(2, Arc::new(true.into())).expect("a handler");
    let mut scan = Command::new("sh");
    scan.args(["-c", &format!("{setup}\nexec \"$@\""), "sh", env!("CARGO_BIN_EXE_robotscope")]);
    scan.args(["scan", "-", "--input=warc", "--force", "-o"]).arg(output);
    let mut child = scan.stdin(Stdio::piped()).spawn().expect("the binary starts");
    // The scan waits for as long as its input is open.
    let _input = child.stdin.take();
    let (folder, start) = (output.parent().expect("a folder"), Instant::now());
    while !names(folder).iter().any(|name| name.starts_with(".robotscope-")) {
        assert!(start.elapsed() < Duration::from_secs(30), "no draft appeared");
        std::thread::sleep(Duration::from_millis(5));
    }
    let script = format!("for signal in {signals}; do kill -$signal {}; done", child.id());
    let kill = Command::new("sh").arg("-c").arg(script).status();
    assert!(kill.expect("a shell").success());
    child.wait().expect("the binary ends").signal()
}

#[test]
fn a_signal_leaves_the_folder_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("old"), "kept").unwrap();
    symlink("missing", path("link")).unwrap();
    for (signal, number) in [("INT", 2), ("TERM", 15)] {
        for output in ["new", "old", "link"] {
            assert_eq!(interrupt(&path(output), "", signal), Some(number));
            assert_eq!(names(folder.path()), ["link", "old"]);
            assert_eq!(fs::read_to_string(path("old")).unwrap(), "kept");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_ignored_signal_stays_ignored() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(interrupt(&folder.path().join("new"), "trap '' INT", "INT TERM"), Some(15));
}

fn write_over(output: &Path) {
    let run =
        robotscope(["scan", "samples/bom.txt", "--force", "-o", output.to_str().expect("UTF-8")]);
    assert_eq!((run.code, &*run.stderr), (0, ""));
    assert!(fs::read_to_string(output).expect("a report").contains("bom"));
}

#[test]
fn force_keeps_the_owner_group_and_mode_also_behind_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file"), folder.path().join("link"));
    fs::write(&file, "").unwrap();
    symlink("file", &link).unwrap();
    // Only root may give a file away. For others, it is their own ids that must be kept.
    if file.metadata().unwrap().uid() == 0 {
        chown(&file, Some(33), Some(34)).unwrap();
    }
    fs::set_permissions(&file, Permissions::from_mode(0o640)).unwrap();
    let access = || file.metadata().map(|it| (it.uid(), it.gid(), it.mode())).unwrap();
    let before = access();
    for output in [&file, &link] {
        write_over(output);
        assert_eq!(access(), before);
    }
    assert!(link.is_symlink());
}

#[test]
fn force_makes_the_missing_target_of_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("link");
    symlink("target", &link).unwrap();
    write_over(&link);
    assert!(link.is_symlink() && folder.path().join("target").is_file());
}
