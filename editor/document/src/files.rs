//! Replaces one file, so that it is whole at every moment. A save, which replaces several, has a journal besides.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;
/// In milliseconds. They add up to about two seconds, which is longer than a virus scanner holds a new file.
const PAUSES: [u64; 9] = [5, 10, 20, 40, 80, 160, 320, 640, 800];

/// Where a path leads once every link is followed. The file itself need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = path.with_file_name("").join(target);
    }
    let within_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(within_real_folder).unwrap_or(path)
}

/// Afterwards the file has the new bytes, or else the old ones. A link stays a link, and permissions stay as they are.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A pipe or a device, such as standard output, must not be swapped for a file.
    if fs::metadata(path).is_ok_and(|about| !about.is_file()) {
        return fs::write(path, bytes);
    }
    let path = real_path(path);
    if is_read_only(&path) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "this file is read-only"));
    }
    // Not a temporary file's own permissions, with which only its owner could read it.
    let staged =
        tempfile::Builder::new().prefix(".throughline-").make_in(path.with_file_name(""), |it| File::create_new(it))?;
    let staged = staged.into_temp_path();
    write_like(&path, &staged, bytes)?;
    patiently(|| fs::rename(&staged, &path))
}

/// Writes `staged` all the way to the disk, with the permissions of the file that it is to replace.
pub fn write_like(original: &Path, staged: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create(staged)?;
    file.write_all(bytes)?;
    if let Ok(about) = fs::metadata(original) {
        // Not every disk has permissions.
        _ = file.set_permissions(about.permissions());
    }
    file.sync_all()
}

/// Renaming would get past a file's being read-only, which is how some version control says that it is not checked out.
pub fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|about| about.permissions().readonly() && (about.is_file() || cfg!(unix)))
}

/// Tries again for a while if another program is in the way. Windows refuses to replace a file that anything has open.
pub fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    const SHARING_OR_LOCK_VIOLATION: [Option<i32>; 2] = [Some(32), Some(33)];
    let may_pass = |error: &io::Error| {
        matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy | ErrorKind::WouldBlock)
            || (cfg!(windows) && SHARING_OR_LOCK_VIOLATION.contains(&error.raw_os_error()))
    };
    for pause in PAUSES {
        match attempt() {
            Err(error) if may_pass(&error) => std::thread::sleep(Duration::from_millis(pause)),
            result => return result,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_brief_refusal_is_waited_out_and_a_full_disk_is_not() {
        let mut answers = vec![Ok(()), Err(ErrorKind::ResourceBusy.into()), Err(ErrorKind::PermissionDenied.into())];
        assert!(patiently(|| answers.pop().unwrap()).is_ok());
        let mut answers = vec![Ok(()), Err(ErrorKind::StorageFull.into())];
        assert!(patiently(|| answers.pop().unwrap()).is_err());
    }
}
