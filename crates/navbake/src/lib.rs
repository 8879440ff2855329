//! Bakes levels.

mod level;

pub use level::{Import, Level, LevelError, Part};
