//! A game's own bake step: `cargo run -p example-game --example bake [-- --check]`.
//!
//! navbake is only a dev-dependency, so none of it ships with the game.

use std::process::ExitCode;

use navbake::{Batch, Manifest};

const MANIFEST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/navbake.toml");

fn main() -> ExitCode {
    let batch = Batch::new()
        .check(std::env::args().any(|argument| argument == "--check"))
        .on_output(|output| println!("{}: {} sectors", output.path().display(), output.sector_count()));
    if let Err(error) = Manifest::read(MANIFEST).and_then(|manifest| manifest.bake(&batch)) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
