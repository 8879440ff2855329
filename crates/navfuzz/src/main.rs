//! One libFuzzer program for every reader. `NAVFUZZ_TARGET` picks which, and `.ci/fuzz` builds and runs it.
//!
//! A reader may refuse its input. It may not panic, hang or run out of memory, and nor may anything that uses what it gives.

#![no_main]

mod levels;
mod runtime;
mod sealing;

use std::sync::LazyLock;

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("NAVFUZZ_TARGET").expect("NAVFUZZ_TARGET names a target"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A refusal is a right answer.
    _ = match TARGET.as_str() {
        "map" => runtime::map(bytes),
        "chunk" => runtime::chunk(bytes),
        "overview" => runtime::overview(bytes),
        "patch" => runtime::patch(bytes),
        "save" => runtime::save(bytes),
        extension => levels::read(extension, bytes),
    };
});

type Outcome = Result<(), Box<dyn std::error::Error>>;
