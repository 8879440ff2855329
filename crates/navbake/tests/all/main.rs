//! Tests of whole bakes. They are one program, since each program is slow to link.

mod bad_input;
#[path = "../common/mod.rs"]
mod common;
mod doors;
mod jumps;
mod plain_checker;
mod properties;
mod settings;
mod storeys;
