//! Tests of whole bakes. They are one program, since each program is slow to link.

mod areas;
mod asc;
mod bad_input;
mod behaviours;
mod cancelling;
mod colliders;
#[path = "../common/mod.rs"]
mod common;
mod composing;
mod controller;
mod curves;
mod custom_portals;
mod damaged;
mod doors;
mod filters;
mod following;
mod gltf;
mod jumps;
mod manifest_text;
mod max3ds;
mod obj;
mod own_collision;
mod physics;
mod plain_checker;
mod properties;
mod reading;
mod search;
mod settings;
mod shortest;
mod storeys;
mod traps;
mod verify;
mod why;
