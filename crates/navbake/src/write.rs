//! Puts a file in place whole, or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use navcore::{Map, OpenError};

use crate::level::has_level_extension;

/// Why a `.nav` file was not written. Whatever was at its path is still there.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct WriteError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("cannot be written: {0}")]
    Io(#[from] io::Error),
    #[error("this is a folder or a device\n  give the path of a file")]
    NotAFile,
    #[error("this is the name of a level file, which a map must not replace\n  give the path of a .nav file")]
    LevelName,
    #[error("not written, because navcore refuses the bake: {0}\n  this is a fault in navbake; please report it")]
    Refused(OpenError),
}

impl WriteError {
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

/// Removes each `.nav` file of a folder that opens, and that `is_doomed` picks.
pub(crate) fn remove_maps(folder: &Path, is_doomed: impl Fn(&Path, &Map<'_>) -> bool) -> Result<(), WriteError> {
    let failure = |path: &Path, error: io::Error| WriteError { path: path.to_owned(), cause: error.into() };
    for entry in fs::read_dir(folder).map_err(|error| failure(folder, error))? {
        let path = entry.map_err(|error| failure(folder, error))?.path();
        let is_map = path.is_file() && path.extension().is_some_and(|extension| extension == "nav");
        if is_map && Map::open(&path).is_ok_and(|map| is_doomed(&path, &map)) {
            fs::remove_file(&path).map_err(|error| failure(&path, error))?;
        }
    }
    Ok(())
}

/// Refuses a path that is named as a level is, or is a link to one.
pub fn check_nav_path(path: &Path) -> Result<(), WriteError> {
    if has_level_extension(path) || fs::canonicalize(path).is_ok_and(|target| has_level_extension(&target)) {
        return Err(WriteError { path: path.to_owned(), cause: Cause::LevelName });
    }
    Ok(())
}

/// Writes beside `path` and renames, so that a game that has the old file mapped keeps it, and no reader sees half of
/// the new one. Missing folders are made.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    replace(path, bytes).map_err(|cause| WriteError { path: path.to_owned(), cause })
}

/// Opens the bytes that are meant for `path`, as a game will.
pub(crate) fn reopen<'a>(path: &Path, bytes: &'a [u8]) -> Result<Map<'a>, WriteError> {
    Map::from_bytes(bytes).map_err(|error| WriteError { path: path.to_owned(), cause: Cause::Refused(error) })
}

fn replace(path: &Path, bytes: &[u8]) -> Result<(), Cause> {
    // A symbolic link is kept, and the file that it leads to is replaced.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let previous = fs::metadata(&path).ok();
    if previous.as_ref().is_some_and(|previous| !previous.is_file()) {
        return Err(Cause::NotAFile);
    }
    let folder = path.parent().ok_or(Cause::NotAFile)?;
    fs::create_dir_all(folder)?;

    // tempfile's own way of opening makes a file that only its owner can read.
    let mut draft = tempfile::Builder::new().prefix(".navbake-").make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(bytes)?;
    if let Some(previous) = previous {
        draft.as_file().set_permissions(previous.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&path).map_err(|failure| failure.error)?;
    Ok(())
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
