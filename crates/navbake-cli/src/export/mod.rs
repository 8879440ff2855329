//! `navbake export`: a map as a mesh, for a modelling tool or an engine.

mod glb;
mod groups;
mod obj;

use std::fs;
use std::path::{Path, PathBuf};

use navbake::internal::write_atomically;

use crate::failure::Failure;
use crate::values;

/// Every export says this of itself, which tells it from a level.
const GENERATOR: &str = "navbake export";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The .nav file
    file: PathBuf,
    /// The mesh to write
    #[arg(short, long, value_name = "FILE.obj|FILE.glb")]
    output: PathBuf,
}

pub(crate) fn run(Arguments { file, output }: &Arguments) -> Result<(), Failure> {
    let is_obj = values::has_extension(output, "obj");
    if !is_obj && !values::has_extension(output, "glb") {
        return Err(Failure::in_file(
            output,
            "an export is an OBJ or a GLB\n  give -o a name that ends in .obj or .glb",
        ));
    }
    // The obvious name for the export of keep.nav is that of its level.
    if is_other_work(output) {
        let cause = "this file is not an export, and may be a level\n  give -o another name, or delete the file";
        return Err(Failure::in_file(output, cause));
    }
    let map = values::open_map(file)?;
    let groups = groups::of(&map);
    let bytes = if is_obj { Ok(obj::encode(&groups, map.up())) } else { glb::encode(&groups) };
    Ok(write_atomically(output, &bytes.map_err(|error| Failure::in_file(output, error))?)?)
}

fn is_other_work(file: &Path) -> bool {
    let is_export =
        |bytes: Vec<u8>| bytes.is_empty() || bytes.windows(GENERATOR.len()).any(|at| at == GENERATOR.as_bytes());
    file.is_file() && !fs::read(file).is_ok_and(is_export)
}
