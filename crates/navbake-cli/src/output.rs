//! Puts a picture or an export in place whole, or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Writes beside `path` and renames. A symbolic link is kept, and the file that it leads to is replaced.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().filter(|_| path.is_file() || !path.exists());
    let folder = folder.ok_or_else(|| io::Error::other("this is a folder or a device\n  give the path of a file"))?;
    fs::create_dir_all(folder)?;
    // tempfile's own way of opening makes a file that only its owner can read.
    let mut draft = tempfile::Builder::new().prefix(".navbake-").make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|failure| failure.error)
}
