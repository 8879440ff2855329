//! The edits that the page has made to the manifest, and saving them.
//!
//! They are kept as a list, and made afresh in whatever the file holds at the time. So a change that a text editor has
//! saved meanwhile is never written over, and undoing is dropping the last of the list.

mod edit;
mod entries;
mod lists;

use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use navbake::Manifest;
use navbake::internal::{decode, write_atomically};
use toml_edit::DocumentMut;

pub(super) use edit::Edit;
pub(super) use entries::describe;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

pub(super) struct Editing {
    /// The only file that the viewer ever writes.
    path: PathBuf,
    /// Those of the level and the agent that are shown.
    names: [String; 2],
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    unsaved: Vec<Edit>,
    /// Counts every edit, undo and save.
    revision: u64,
}

impl Editing {
    pub(super) fn new(path: PathBuf, names: [String; 2]) -> Editing {
        Editing { path, names, state: Mutex::default() }
    }

    pub(super) fn revision(&self) -> u64 {
        self.lock().revision
    }

    pub(super) fn unsaved(&self) -> usize {
        self.lock().unsaved.len()
    }

    /// The manifest as it would be saved.
    pub(super) fn manifest(&self) -> Result<Manifest, String> {
        self.edited(&self.lock().unsaved)
    }

    /// An edit that would make the manifest unreadable is refused.
    pub(super) fn add(&self, edit: Edit) -> Result<(), String> {
        let state = &mut *self.lock();
        let edits = [&state.unsaved[..], &[edit]].concat();
        self.edited(&edits)?;
        state.unsaved = edits;
        state.revision += 1;
        Ok(())
    }

    pub(super) fn undo(&self) {
        let state = &mut *self.lock();
        state.revision += u64::from(state.unsaved.pop().is_some());
    }

    pub(super) fn save(&self) -> Result<(), String> {
        let state = &mut *self.lock();
        if state.unsaved.is_empty() {
            return Ok(());
        }
        let bytes = fs::read(&self.path).map_err(|error| self.in_file(error))?;
        // Decoding any other bytes would change letters, be it only in a comment.
        let old = String::from_utf8(bytes).map_err(|_| self.in_file("it is not UTF-8\n  save it as UTF-8 first"))?;
        let new = self.with_edits(decode(old.clone().into()), &state.unsaved)?;
        let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
        let mark = if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let text = [mark, &new.text().replace('\n', line_end)].concat();
        write_atomically(&self.path, text.as_bytes()).map_err(|error| error.to_string())?;
        state.unsaved.clear();
        state.revision += 1;
        Ok(())
    }

    fn edited(&self, edits: &[Edit]) -> Result<Manifest, String> {
        let saved = Manifest::read(&self.path).map_err(|error| error.to_string())?;
        if edits.is_empty() { Ok(saved) } else { self.with_edits(saved.text().into(), edits) }
    }

    fn with_edits(&self, text: String, edits: &[Edit]) -> Result<Manifest, String> {
        let mut document: DocumentMut = text.parse().map_err(|error| self.in_file(error))?;
        for (number, edit) in (1..).zip(edits) {
            edit.make(&mut document, &self.names).map_err(|cause| {
                self.in_file(format!(
                    "edit {number} of {} cannot be made: {cause}\n  undo it, or put that back in the file",
                    edits.len()
                ))
            })?;
        }
        Manifest::from_text(&self.path, document.to_string()).map_err(|error| error.to_string())
    }

    fn in_file(&self, cause: impl std::fmt::Display) -> String {
        format!("{}: {cause}", self.path.display())
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
