//! `navbake split`: writes a map as chunks, for streaming.

use std::path::PathBuf;

use crate::failure::Failure;
use crate::values;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The .nav file
    file: PathBuf,
    /// The side of a chunk. It is rounded to whole tiles of 255 cells
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    size: f32,
    /// The folder to write X_Z.nav and world.overview in. Chunks of an earlier split are removed from it
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

pub(crate) fn run(Arguments { file, size, output }: &Arguments) -> Result<(), Failure> {
    let split = navbake::split(&values::open_map(file)?, *size).map_err(|error| Failure::in_file(file, error))?;
    split.write(output)?;
    let bytes: usize = split.chunks().map(|(_, bytes)| bytes.len()).sum();
    let (count, side, overview) = (split.chunks().len(), split.side(), split.overview().len());
    say!("{}: {count} chunks {side} wide, {bytes} bytes, and an overview of {overview}", output.display());
    Ok(())
}
