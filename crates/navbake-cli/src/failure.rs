//! Why a command ends in failure.

use std::fmt::Display;
use std::io;
use std::path::Path;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Level(#[from] navbake::LevelError),
    #[error(transparent)]
    Write(#[from] navbake::WriteError),
    #[error(transparent)]
    Manifest(#[from] navbake::ManifestError),
    #[error(transparent)]
    Path(#[from] navcore::PathError),
    #[error("cannot write to standard output: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Refused(String),
    /// Wrong usage that is reported only once the level is read. It alone has exit status 2, not 1.
    #[error("{0}")]
    Usage(String),
}

impl Failure {
    pub(crate) fn in_file(file: &Path, cause: impl Display) -> Failure {
        Failure::Refused(format!("{}: {cause}", file.display()))
    }
}
