//! The C interface. `include/navcore.h` and `csharp/Native.cs` are generated from this source by `.ci/bindings`, so its
//! comments are written for C.
//!
//! Every function does its work inside `error::guard`, reads pointers through `pointers`, and reaches objects through
//! `handles`. Those three keep the header's promises.

#![allow(unsafe_code, reason = "C gives pointers")]
#![allow(non_snake_case, reason = "the names are C's")]
#![allow(unreachable_pub, reason = "the linker reaches them")]
#![allow(clippy::missing_safety_doc, reason = "the top of the header says once what a pointer must be")]

mod bake;
mod behaviour;
mod changes;
mod crowd;
mod draw;
mod error;
mod filter;
mod ground;
mod handles;
mod map;
mod orders;
mod path;
mod pointers;
mod saves;
mod search;
mod steering;
mod style;
mod types;
mod units;
mod version;
