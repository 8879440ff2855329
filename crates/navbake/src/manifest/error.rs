//! Why a manifest was refused, or its levels were not all baked.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::MAX_FILE_BYTES;
use super::stamp::Staleness;
use crate::{BakeError, LevelError, WriteError};

pub(super) const BACKSLASH_HINT: &str = "\n  write a path with /, on Windows too: TOML takes a backslash for an escape";

/// Why a manifest could not be read or baked. Its message lists every failure, each with its place and cause.
#[derive(Debug)]
pub struct ManifestError {
    /// Never empty.
    faults: Vec<Fault>,
}

#[derive(Debug)]
struct Fault {
    file: PathBuf,
    line: Option<usize>,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("cannot be read: {0}")]
    Io(io::Error),
    #[error("the file is over the limit of {} MiB for a manifest\n  is it the right file?", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("a letter on this line is not UTF-8\n  save the manifest as UTF-8")]
    NotUtf8,
    #[error(transparent)]
    Encoding(crate::level::text::WrongEncoding),
    #[error("{0}")]
    Toml(String),
    #[error("there is no agent\n  add a table such as [agent.human]; an empty one is a person")]
    NoAgent,
    #[error("there is no level\n  add a [[level]] table with a name, a source and seeds")]
    NoLevel,
    #[error("the {kind} name {name:?} cannot be part of a file's name\n  use letters, digits, - and _")]
    BadName { kind: &'static str, name: String },
    #[error("the {kind} name {name:?} is used twice\n  names must differ by more than case, since they name files")]
    RepeatedName { kind: &'static str, name: String },
    #[error("there is no {kind} named {name:?}\n  the {kind}s are: {known}")]
    Unknown { kind: &'static str, name: String, known: String },
    #[error("level {level:?}: {error}{hint}")]
    Level { level: String, error: LevelError, hint: &'static str },
    #[error("level {level:?}, agent {agent:?}: {error}")]
    Bake { level: String, agent: String, error: BakeError },
    #[error("the expectation {0}")]
    BadExpectation(&'static str),
    #[error("level {level:?}, agent {agent:?}: {how}")]
    Broken { level: String, agent: String, how: String },
    #[error("{} {staleness}\n  run `navbake bake`", output.display())]
    Stale { output: PathBuf, staleness: Staleness },
    #[error("{0}")]
    Write(WriteError),
}

impl ManifestError {
    /// The line of the manifest, counted from 1, that the first failure is about, if it is about one.
    pub fn line(&self) -> Option<usize> {
        self.faults[0].line
    }

    pub(super) fn new(file: &Path, line: Option<usize>, cause: Cause) -> ManifestError {
        ManifestError { faults: vec![Fault { file: file.to_owned(), line, cause }] }
    }

    pub(super) fn and(mut self, later: ManifestError) -> ManifestError {
        self.faults.extend(later.faults);
        self
    }
}

impl fmt::Display for ManifestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.faults.len() > 1 {
            write!(f, "{} failures", self.faults.len())?;
        }
        for Fault { file, line, cause } in &self.faults {
            if self.faults.len() > 1 {
                writeln!(f)?;
            }
            match line {
                Some(line) => write!(f, "{}:{line}: {cause}", file.display())?,
                None => write!(f, "{}: {cause}", file.display())?,
            }
        }
        Ok(())
    }
}

impl std::error::Error for ManifestError {}
