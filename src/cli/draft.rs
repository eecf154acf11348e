//! A file that is being written under a temporary name, which not even Ctrl-C leaves behind.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use super::complain;

/// How the name of a draft starts.
pub const PREFIX: &str = ".robotscope-";

static CLEANUP: Mutex<Cleanup> = Mutex::new(Cleanup { is_installed: false, latest: None });

/// What to remove on a signal. A command writes one file at a time.
struct Cleanup {
    is_installed: bool,
    latest: Option<PathBuf>,
}

/// Makes a draft beside `path`, with the owner, group and mode of the file that is there.
pub fn create(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    let draft = create_in(folder).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::other("no such directory"),
        // The error would name the draft.
        kind => kind.into(),
    })?;
    if let Some(replaced) = path.symlink_metadata().ok().filter(Metadata::is_file) {
        // The owner comes first, since to change it clears some bits of the mode.
        if let Err(error) = copy_owner(&replaced, draft.as_file()) {
            let path = path.display();
            complain("warning", format_args!("{path}: cannot keep its owner and group: {error}"));
        }
        draft.as_file().set_permissions(replaced.permissions())?;
    }
    Ok(draft)
}

fn create_in(folder: &Path) -> io::Result<NamedTempFile> {
    // The lock makes a signal wait until the draft's name is recorded.
    let mut cleanup = lock();
    if !cleanup.is_installed {
        install_handler()?;
        cleanup.is_installed = true;
    }
    // Created as any other file is, so that a web server can read what `fix` writes.
    let create = |draft: &Path| File::create_new(draft);
    let draft = tempfile::Builder::new().prefix(PREFIX).make_in(folder, create)?;
    cleanup.latest = Some(draft.path().to_owned());
    Ok(draft)
}

fn lock() -> MutexGuard<'static, Cleanup> {
    CLEANUP.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the draft unless it is finished. No other is made while the guard lives.
fn remove_draft() -> MutexGuard<'static, Cleanup> {
    let cleanup = lock();
    if let Some(path) = &cleanup.latest {
        _ = fs::remove_file(path);
    }
    cleanup
}

/// SIGHUP is left alone, since a handler for it would undo `nohup`.
#[cfg(unix)]
fn install_handler() -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let ignored = ignored_signals().unwrap_or(0);
    let handled = [SIGINT, SIGTERM].into_iter().filter(|signal| ignored & (1 << (signal - 1)) == 0);
    let mut signals = signal_hook::iterator::Signals::new(handled)?;
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            let _guard = remove_draft();
            // A shell stops its script only if the program dies of the signal.
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

/// The mask of the signals that this process was started to ignore, as a shell's background job
/// ignores SIGINT. Only Linux tells it without `unsafe`.
#[cfg(unix)]
fn ignored_signals() -> Option<u128> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}

#[cfg(windows)]
fn install_handler() -> io::Result<()> {
    let handler = || {
        let _guard = remove_draft();
        std::process::exit(130);
    };
    ctrlc::set_handler(handler).map_err(io::Error::other)
}

#[cfg(unix)]
fn copy_owner(replaced: &Metadata, draft: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    let own = draft.metadata()?;
    let differing = |old, new| (old != new).then_some(old);
    // One at a time: a user who may not give a file away may still set its group.
    let group = fchown(draft, None, differing(replaced.gid(), own.gid()));
    fchown(draft, differing(replaced.uid(), own.uid()), None).and(group)
}

/// On Windows, a new file inherits its access rights from the directory.
#[cfg(windows)]
fn copy_owner(_: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}
