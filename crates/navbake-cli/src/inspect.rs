//! `navbake inspect`: what a level or a `.nav` file holds.

use std::io::{self, Write};
use std::path::PathBuf;

use navbake::{Import, Level};
use navcore::{Map, Up};
use serde::Serialize;

use crate::failure::Failure;
use crate::values::{self, Point};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A level or a .nav file
    file: PathBuf,
    /// Multiplies a level's coordinates, as for `bake`
    #[arg(long, value_name = "K", default_value_t = 1.0, allow_hyphen_values = true)]
    scale: f32,
    /// The game's up axis, which a level is turned into
    #[arg(long, value_name = "y|z|-y", default_value = "y", value_parser = values::up_axis, allow_hyphen_values = true)]
    up: Up,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Facts {
    Level { triangles: usize, area: f64, bounds: [Point; 2] },
    Map { sectors: usize, portals: usize, bytes: usize, area: f64, bounds: [Point; 2], up: String },
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let file = &arguments.file;
    // Engines ask for extensions of their own, such as .bytes, so a map is also known by its content.
    let facts = match values::open_map(file) {
        Ok(map) => Facts::of_map(&map),
        Err(failure) if values::has_extension(file, "nav") => return Err(failure),
        Err(_) => Facts::of_level(&Level::read(file, &Import::new().scale(arguments.scale).up(arguments.up))?),
    };
    Ok(if arguments.json { values::write_json_line(out, &facts) } else { facts.write_text(out) }?)
}

impl Facts {
    fn of_level(level: &Level) -> Facts {
        Facts::Level { triangles: level.triangles().len(), area: level.area(), bounds: level.bounds() }
    }

    fn of_map(map: &Map<'_>) -> Facts {
        Facts::Map {
            sectors: map.sectors().len(),
            portals: map.portals().len(),
            bytes: map.byte_len(),
            area: map.sectors().map(|sector| f64::from(sector.area())).sum(),
            bounds: map.bounds(),
            up: map.up().to_string(),
        }
    }

    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Facts::Level { triangles, .. } => writeln!(out, "triangles  {triangles}")?,
            Facts::Map { sectors, portals, bytes, up, .. } => {
                writeln!(out, "sectors    {sectors}\nportals    {portals}\nbytes      {bytes}\nup         {up}")?;
            }
        }
        let (Facts::Level { area, bounds, .. } | Facts::Map { area, bounds, .. }) = self;
        writeln!(out, "area       {area:.1}\nbounds     {}", values::show_bounds(*bounds))
    }
}
