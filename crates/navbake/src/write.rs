//! Puts a file in place whole, or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use navcore::{Map, OpenError};

use crate::level::has_level_extension;

/// A file is written under a name with this start and this end, and then renamed.
const DRAFT_PREFIX: &str = ".navbake-";
const DRAFT_SUFFIX: &str = ".tmp";

/// Why a `.nav` file was not written. Whatever was at its path is still there.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct WriteError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("cannot be written: {0}")]
    Io(#[from] io::Error),
    #[error("cannot be removed: {0}")]
    NotRemoved(io::Error),
    #[error("this is a folder or a device\n  give the path of a file")]
    NotAFile,
    #[error("this is the name of a level file, which a map must not replace\n  give the path of a .nav file")]
    LevelName,
    #[error("not written, because navcore refuses the bake: {0}\n  this is a fault in navbake; please report it")]
    Refused(OpenError),
}

impl WriteError {
    pub(crate) fn new(path: &Path, cause: Cause) -> WriteError {
        WriteError { path: path.to_owned(), cause }
    }

    /// The file that was to be written.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Writes a map, once navcore has opened it.
pub(crate) fn write_nav(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    check_nav_path(path)?;
    reopen(path, bytes)?;
    write_atomically(path, bytes)
}

pub(crate) fn remove(path: &Path) -> Result<(), WriteError> {
    fs::remove_file(path).map_err(|error| WriteError::new(path, Cause::NotRemoved(error)))
}

/// Refuses a path that is named as a level is, or is a link to one.
pub fn check_nav_path(path: &Path) -> Result<(), WriteError> {
    if has_level_extension(path) || fs::canonicalize(path).is_ok_and(|target| has_level_extension(&target)) {
        return Err(WriteError::new(path, Cause::LevelName));
    }
    Ok(())
}

/// Writes beside `path` and renames, so that a game that has the old file mapped keeps it, and no reader sees half of
/// the new one. Missing folders are made.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    replace(path, bytes).map_err(|cause| WriteError::new(path, cause))
}

/// Opens the bytes that are meant for `path`, as a game will.
pub(crate) fn reopen<'a>(path: &Path, bytes: &'a [u8]) -> Result<Map<'a>, WriteError> {
    Map::from_bytes_without_search_tables(bytes).map_err(|error| WriteError::new(path, Cause::Refused(error)))
}

fn replace(path: &Path, bytes: &[u8]) -> Result<(), Cause> {
    // A symbolic link is kept, and the file that it leads to is replaced.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    if path.exists() && !path.is_file() {
        return Err(Cause::NotAFile);
    }
    let folder = path.parent().ok_or(Cause::NotAFile)?;
    fs::create_dir_all(folder)?;
    remove_abandoned_drafts(folder);

    let draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).suffix(DRAFT_SUFFIX).make_in(folder, create_draft)?;
    fill(draft.as_file(), bytes, &path)?;
    draft.persist(&path).map_err(|failure| failure.error)?;
    Ok(())
}

/// Writes a new file through to the disk, with the permissions of the one that it will replace.
pub(crate) fn fill(mut file: &File, bytes: &[u8], replaced: &Path) -> io::Result<()> {
    file.write_all(bytes)?;
    if let Ok(previous) = fs::metadata(replaced) {
        file.set_permissions(previous.permissions())?;
    }
    file.sync_all()
}

/// A draft is locked for as long as its writer lives. tempfile's own way of opening would let only its owner read it.
fn create_draft(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    // On a file system without locks, no draft is ever taken for abandoned.
    let _ = file.lock();
    // Another writer may have removed it before it was locked. This error makes tempfile try a new name.
    if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
}

/// Removes the drafts of writers that were killed. One that cannot be removed does no harm, so that is no error.
pub(crate) fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX))
            && entry.path().is_file()
            && let Ok(draft) = File::open(entry.path())
            && draft.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_that_navcore_refuses_leave_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("level.nav");
        fs::write(&path, "old").unwrap();
        assert!(write_nav(&path, b"not a map").unwrap_err().to_string().contains("level.nav"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_new_file_gets_its_folders_and_the_permissions_of_any_other_file() {
        let folder = tempfile::tempdir().unwrap();
        let (path, other) = (folder.path().join("a/b/level.nav"), folder.path().join("other"));
        replace(&path, b"new").unwrap();
        fs::write(&other, "").unwrap();
        assert_eq!(fs::metadata(path).unwrap().permissions(), fs::metadata(other).unwrap().permissions());
    }

    #[test]
    fn a_write_removes_the_drafts_of_killed_writers_but_not_one_in_use() {
        let folder = tempfile::tempdir().unwrap();
        let [abandoned, in_use, users] =
            [".navbake-abc123.tmp", ".navbake-def456.tmp", ".navbake-config"].map(|name| folder.path().join(name));
        fs::write(&abandoned, "half").unwrap();
        fs::write(&users, "mine").unwrap();
        let _writer = create_draft(&in_use).unwrap();
        replace(&folder.path().join("level.nav"), b"new").unwrap();
        assert_eq!([abandoned, in_use, users].map(|path| path.exists()), [false, true, true]);
    }

    #[cfg(unix)]
    #[test]
    fn a_symbolic_link_is_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let (link, target) = (folder.path().join("link.nav"), folder.path().join("target.nav"));
        fs::write(&target, "old").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        replace(&link, b"new").unwrap();
        assert_eq!(fs::read(target).unwrap(), b"new");
    }
}
