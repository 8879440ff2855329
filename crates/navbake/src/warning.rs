//! What looks wrong, but does not stop a bake.

use std::fmt;
use std::path::PathBuf;

/// Something that looks wrong but did not stop a bake. It displays as one line, for people: the wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// The level file that it is about, if it is about one of several.
    pub(crate) file: Option<PathBuf>,
    pub(crate) message: String,
}

impl Warning {
    pub(crate) fn new(message: String) -> Self {
        Self { file: None, message }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.iter().try_for_each(|file| write!(f, "{}: ", file.display()))?;
        f.write_str(&self.message)
    }
}
