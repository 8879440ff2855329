//! Tests of the runtime on levels that they bake. They are one program, since each program is slow to link.

#[path = "../../../navbake/tests/common/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the baker's tests use the rest")]
mod common;

mod behaviours;
mod changes;
mod changing_units;
mod chunks;
mod controller;
mod costs;
mod curves;
mod damaged;
mod drawing;
mod filters;
mod following;
mod games;
mod generated;
mod handling;
mod layers;
mod obstacles;
mod orders;
mod physics;
mod rebakes;
mod saving;
mod search;
mod search_tables;
mod search_work;
mod shortest;
mod streamed_units;
