//! A game without graphics, which needs only navcore. It plays scenes in the keep and prints what happens.
//!
//! Run `cargo xtask bake`, then `cargo run -p example-game`. An argument names another bake of the keep.
//! `examples/bake.rs` shows how a game bakes its levels without the command line.

mod door;
mod lift;
mod scenes;
mod unit;
mod world;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use navcore::{LiveMaps, Map};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const BAKED_KEEP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/baked/keep.human.nav");

fn main() -> ExitCode {
    let file = std::env::args_os().nth(1).map_or(BAKED_KEEP.into(), PathBuf::from);
    match play(&file) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn play(file: &Path) -> Result<()> {
    let map =
        Map::open(file).map_err(|error| format!("cannot open the map: {error}\n  run `cargo xtask bake` first"))?;
    let maps = LiveMaps::new([map])?;
    for (title, scene) in scenes::ALL {
        println!("== {title}");
        scene(&mut world::World::new(maps.clone()))?;
    }
    Ok(())
}
