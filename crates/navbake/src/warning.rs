//! What looks wrong, but does not stop a bake.

use std::fmt;
use std::path::PathBuf;

/// Something that looks wrong but did not stop a bake. It displays as one line, for people: the wording may change.
#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    /// The level file that it is about, if it is about one of several.
    pub(crate) file: Option<PathBuf>,
    pub(crate) message: String,
    /// Always finite.
    pub(crate) position: Option<[f32; 3]>,
}

impl Eq for Warning {}

impl Warning {
    pub(crate) fn new(message: String) -> Self {
        Self { file: None, message, position: None }
    }

    pub(crate) fn at(self, position: impl Into<Option<[f32; 3]>>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// The place that it is about, in the game's axes, if it is about one.
    pub fn position(&self) -> Option<[f32; 3]> {
        self.position
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.iter().try_for_each(|file| write!(f, "{}: ", file.display()))?;
        f.write_str(&self.message)
    }
}
