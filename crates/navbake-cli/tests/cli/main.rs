//! The `navbake` binary, run as a person or a script runs it.

mod bake;
mod chunks;
mod composing;
mod entries;
mod expectations;
mod export;
mod init;
mod manifest;
mod path;
mod project;
mod render;
mod staleness;
mod verify;
mod view;
mod why;
