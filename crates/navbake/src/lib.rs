//! Bakes levels.
