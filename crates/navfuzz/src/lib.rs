//! The targets that `.ci/fuzz` runs, one for each reader. The tests keep what they have found.
//!
//! A reader may refuse its input. It may not panic, hang or run out of memory, and nor may anything that uses what it gives.

macro_rules! golden {
    ($name:literal) => {
        &include_bytes!(concat!("../../../fixtures/golden/", $name))[..]
    };
}

mod levels;
mod maps;
mod questions;
mod saves;
mod sealing;

pub use questions::{change, question};
pub use saves::running_saves;
pub use sealing::{as_from_another_version, sealed_save, sealed_tables};

/// An error is a refusal, by the reader or by a later call.
pub type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Runs the named target, once the checksums of the bytes are made right. A level's target is named by its extension.
pub fn run(target: &str, bytes: &[u8]) -> Outcome {
    match target {
        "map" => maps::map(bytes),
        "chunk" => maps::chunk(bytes),
        "overview" => maps::overview(bytes),
        "patch" => maps::patch(bytes),
        "saved-maps" => maps::saved_maps(bytes),
        "saved-units" => saves::units(bytes),
        extension => levels::read(extension, bytes),
    }
}
