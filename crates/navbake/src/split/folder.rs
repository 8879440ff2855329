//! Replaces the chunks in a folder all at once, and leaves its other files alone.
//!
//! No system call replaces many files, and swapping the whole folder would take it away from a shell or a file watcher
//! that is in it. So the change goes through symbolic links:
//!
//! 1. The new files are written to `new`, in a staging folder. The old ones get hard links in `old`.
//! 2. Each name in the folder becomes a link to its file in `current`, which is a link to `old`.
//! 3. One rename points `current` at `new`.
//! 4. Each link is replaced by the file that it leads to, and the staging folder is removed.
//!
//! Wherever the process is killed, the names lead to the old files or to the new. The next run begins with step 4.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use navcore::Map;

use crate::WriteError;
use crate::write::{self, Cause};

/// The name of the overview's file. It does not end in `.nav`, so that those files are the chunks.
pub(super) const OVERVIEW: &str = "world.overview";

const STAGING: &str = ".navbake-split.tmp";
const OLD: &str = "old";
const NEW: &str = "new";
const CURRENT: &str = "current";

/// The bytes of each file, by its name. The overview sorts last, so it is the last to be put in place.
pub(crate) type Files<'a> = BTreeMap<String, &'a [u8]>;

/// A folder of chunks. It need not exist yet.
pub(crate) struct ChunkFolder<'a>(pub(crate) &'a Path);

impl ChunkFolder<'_> {
    /// Whether it holds these files, and nothing that is left of another split.
    pub(crate) fn holds_only(&self, files: &Files<'_>) -> bool {
        let is_there = |(name, bytes): (&String, &&[u8])| fs::read(self.0.join(name)).is_ok_and(|old| old == *bytes);
        let is_left_over = |name: &String| name == STAGING || !files.contains_key(name) && self.is_of_a_split(name);
        files.iter().all(is_there) && !self.names().unwrap_or_default().iter().any(is_left_over)
    }

    /// Puts these files in the place of any earlier split.
    pub(crate) fn replace(&self, files: &Files<'_>) -> Result<(), WriteError> {
        for (name, bytes) in files {
            let path = self.0.join(name);
            write::reopen(&path, bytes)?;
            if path.exists() && !path.is_file() {
                return Err(WriteError::new(&path, Cause::NotAFile));
            }
        }
        self.switch_to(files).map_err(|error| WriteError::new(self.0, error.into()))
    }

    fn switch_to(&self, files: &Files<'_>) -> io::Result<()> {
        fs::create_dir_all(self.0)?;
        // Two splits into one folder take turns, where a folder can be locked.
        let _turn = File::open(self.0).and_then(|folder| folder.lock().map(|()| folder));
        self.settle()?;
        let switched = self.stage(files).and_then(|names| {
            let linked = names.iter().try_for_each(|name| self.link(name));
            linked.and_then(|()| self.point_at(NEW)).or_else(|_| self.switch_without_links(&names, files))
        });
        switched.and(self.settle())
    }

    /// Writes the new files out of sight. Returns every name that will change.
    fn stage(&self, files: &Files<'_>) -> io::Result<BTreeSet<String>> {
        fs::create_dir_all(self.staged(OLD))?;
        fs::create_dir_all(self.staged(NEW))?;
        for (name, bytes) in files {
            write::fill(&File::create_new(self.staged(NEW).join(name))?, bytes, &self.0.join(name))?;
        }
        let mut names = self.names()?;
        names.retain(|name| !files.contains_key(name) && self.is_of_a_split(name));
        names.extend(files.keys().cloned());
        Ok(names)
    }

    /// Turns a name into a link through `current`, without changing what it leads to.
    fn link(&self, name: &str) -> io::Result<()> {
        if !self.staged(CURRENT).is_symlink() {
            self.point_at(OLD)?;
        }
        let path = self.0.join(name);
        if path.exists() {
            fs::hard_link(path.canonicalize()?, self.staged(OLD).join(name))?;
        }
        self.put_link(&link_target(name), &path)
    }

    fn point_at(&self, version: &str) -> io::Result<()> {
        self.put_link(Path::new(version), &self.staged(CURRENT))
    }

    fn put_link(&self, target: &Path, path: &Path) -> io::Result<()> {
        let link = self.staged("link");
        symlink(target, &link)?;
        fs::rename(link, path)
    }

    /// All the old files go before a new one comes. The overview goes first and comes last, so a folder that has one is
    /// whole.
    fn switch_without_links(&self, names: &BTreeSet<String>, files: &Files<'_>) -> io::Result<()> {
        let mut old = names.iter().rev().map(|name| self.0.join(name)).filter(|path| path.symlink_metadata().is_ok());
        old.try_for_each(fs::remove_file)?;
        files.keys().try_for_each(|name| fs::rename(self.staged(NEW).join(name), self.0.join(name)))
    }

    /// Makes plain files of the links, whichever split they lead to, and removes the staging folder.
    fn settle(&self) -> io::Result<()> {
        for name in self.names()? {
            let path = self.0.join(&name);
            if !path.read_link().is_ok_and(|target| target == link_target(&name)) {
                continue;
            }
            if path.exists() {
                fs::rename(self.staged(CURRENT).join(&name), path)?;
            } else {
                fs::remove_file(path)?;
            }
        }
        let staging = self.0.join(STAGING);
        if staging.exists() { fs::remove_dir_all(staging) } else { Ok(()) }
    }

    /// Whether a split wrote this file, under this name. A copy that has been given another name is the user's.
    fn is_of_a_split(&self, name: &str) -> bool {
        let path = self.0.join(name);
        let may_be_chunk = name.ends_with(".nav") && name.starts_with(|first: char| first.is_ascii_digit());
        if !(may_be_chunk || name == OVERVIEW) || !path.is_file() {
            return false;
        }
        Map::open(path).is_ok_and(|map| match map.chunk_id() {
            Some(id) => name == format!("{id}.nav"),
            None => name == OVERVIEW && map.sectors().len() == 0,
        })
    }

    /// Leaves out the names that are not Unicode, since no split gives one.
    fn names(&self) -> io::Result<BTreeSet<String>> {
        let entries = fs::read_dir(self.0)?.collect::<io::Result<Vec<_>>>()?;
        Ok(entries.iter().filter_map(|entry| entry.file_name().into_string().ok()).collect())
    }

    fn staged(&self, name: &str) -> PathBuf {
        self.0.join(STAGING).join(name)
    }
}

fn link_target(name: &str) -> PathBuf {
    [STAGING, CURRENT, name].iter().collect()
}

#[cfg(unix)]
use std::os::unix::fs::symlink;

/// Windows lets only some accounts make symbolic links, and cannot rename one link to a folder over another.
#[cfg(not(unix))]
fn symlink(_target: &Path, _link: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(all(test, checkout))]
#[path = "folder_tests.rs"]
mod tests;
