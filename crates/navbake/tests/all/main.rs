//! Tests of whole bakes. They are one program, since each program is slow to link.

mod areas;
mod asc;
mod bad_input;
mod cancelling;
mod colliders;
#[path = "../common/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the runtime's tests use the rest")]
mod common;
mod composing;
mod custom_portals;
mod doors;
mod engine_rules;
mod errors;
mod false_ways;
mod formats;
mod gltf;
mod gltf_exports;
mod golden_manifest;
mod jumps;
mod layers;
mod manifest_text;
mod max3ds;
mod obj;
mod own_collision;
mod pages;
mod plain_checker;
mod properties;
mod reading;
mod regions;
mod settings;
mod solids;
mod source_digest;
mod steps;
mod storeys;
mod tidy;
mod traps;
mod verify;
mod why;
