//! Builds levels for tests.
