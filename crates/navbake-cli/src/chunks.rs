//! `navbake chunks`: bakes some of a level's chunks, each on its own, so that many machines can share one world.

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use navbake::{ChunkGrid, Level};

use crate::failure::Failure;
use crate::flags::LevelFlags;

#[derive(clap::Args)]
// The flags' group rules out `--manifest` and `--level`, which this command does not have.
#[command(mut_group("LevelFlags", |group| clap::ArgGroup::new(group.get_id().clone())))]
pub(crate) struct Arguments {
    /// The level to bake: an OBJ, glTF, GLB, FBX, 3DS or ASC file
    #[arg(value_name = "LEVEL")]
    source: PathBuf,
    /// The side of a chunk. It is rounded to whole tiles of 255 cells
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    size: f32,
    /// Bake only share K of N, counting from 1. All the shares together are the world
    #[arg(long, value_name = "K/N", value_parser = share, default_value = "1/1")]
    share: [usize; 2],
    /// The folder to write X_Z.nav in. Its other files are left alone
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    flags: LevelFlags,
}

fn share(text: &str) -> Result<[usize; 2], String> {
    let number = |text: &str| text.trim().parse().ok().map(NonZeroUsize::get);
    let numbers = text.split_once('/').and_then(|(own, all)| Some([number(own)?, number(all)?]));
    numbers.filter(|[own, all]| own <= all).ok_or_else(|| "expected K/N, with K from 1 to N, such as 2/8".into())
}

pub(crate) fn run(Arguments { source, size, share: [own, all], output, flags }: &Arguments) -> Result<(), Failure> {
    /// Keeps the level's own top, bottom and sides within the bounds.
    const SPARE: f32 = 1.0;
    if !flags.seeds.is_empty() {
        return Err(Failure::Usage("a chunk that is baked alone has all its ground, so leave out --seed".into()));
    }
    let level = Level::read(source, &flags.import())?;
    let in_level = |error| Failure::in_file(source, error);
    let [low, high] = level.bounds();
    let [min, max] = flags.bounds.unwrap_or([low.map(|along| along - SPARE), high.map(|along| along + SPARE)]);
    let grid = ChunkGrid::new(&flags.settings(&level).map_err(in_level)?.bounds(min, max), *size).map_err(in_level)?;
    fs::create_dir_all(output).map_err(|error| Failure::in_file(output, error))?;
    let mut count = 0;
    for chunk in grid.chunks().skip(own - 1).step_by(*all) {
        grid.bake(chunk, &[&level]).map_err(in_level)?.write(output.join(format!("{chunk}.nav")))?;
        count += 1;
    }
    say!("{}: {count} of {} chunks {} wide", output.display(), grid.chunks().count(), grid.side());
    Ok(())
}
