//! `navbake inspect`: what a level or a `.nav` file holds.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use navbake::internal::set;
use navbake::{Agent, Import, Level, Settings};
use navcore::{Map, OpenError, Up};
use serde::Serialize;

use crate::adjustments::Adjustments;
use crate::failure::Failure;
use crate::values::{self, Message, Point};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A level or a .nav file
    file: PathBuf,
    /// Multiplies a level's coordinates, as for `bake` [default: 1]
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    scale: Option<f32>,
    /// The game's up axis, which a level is turned into [default: y]
    #[arg(long, value_name = "y|z|-y", value_parser = values::up_axis, allow_hyphen_values = true)]
    up: Option<Up>,
    /// The level file's up axis [default: its format's]
    #[arg(long, value_name = "y|z|-y", value_parser = values::up_axis, allow_hyphen_values = true)]
    file_up: Option<Up>,
    /// Take only the colliders of a glTF file, as for `bake`
    #[arg(long)]
    colliders_only: bool,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Facts {
    Level {
        triangles: usize,
        area: f64,
        bounds: [Point; 2],
        objects: BTreeSet<String>,
        seeds: Vec<Point>,
        warnings: Vec<Message>,
        adjustments: Adjustments,
    },
    Map {
        sectors: usize,
        portals: usize,
        bytes: usize,
        area: f64,
        bounds: [Point; 2],
        up: String,
    },
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let file = &arguments.file;
    // Engines ask for extensions of their own, such as .bytes, so a map is also known by its content.
    let facts = match Map::open(file) {
        Ok(map) => arguments.refuse_level_flags().map(|()| Facts::of_map(&map))?,
        Err(OpenError::NotNav | OpenError::Io { .. }) if !values::has_extension(file, "nav") => {
            let up = arguments.up.unwrap_or_default();
            let import = Import::new().up(up).colliders_only(arguments.colliders_only);
            let import = set(set(import, Import::scale, arguments.scale), Import::file_up, arguments.file_up);
            Facts::of_level(&Level::read(file, &import)?, &Settings::new(Agent::new()).up(up))
        }
        Err(error) => return Err(Failure::in_file(file, error)),
    };
    if let Facts::Level { warnings, .. } = &facts {
        warnings.iter().for_each(|warning| say!("warning: {}: {}", file.display(), warning.message));
    }
    Ok(if arguments.json { values::write_json_line(out, &facts) } else { facts.write_text(out) }?)
}

impl Arguments {
    fn refuse_level_flags(&self) -> Result<(), Failure> {
        let flags = [
            ("--scale", self.scale.is_some()),
            ("--up", self.up.is_some()),
            ("--file-up", self.file_up.is_some()),
            ("--colliders-only", self.colliders_only),
        ];
        flags.into_iter().find(|&(_, is_given)| is_given).map_or(Ok(()), |(flag, _)| {
            let way_out = "leave it out: a map keeps the scale and axes that it was baked with";
            Err(Failure::Usage(format!("{flag} is for a level, but {} is a map\n  {way_out}", self.file.display())))
        })
    }
}

impl Facts {
    fn of_level(level: &Level, settings: &Settings) -> Facts {
        Facts::Level {
            triangles: level.triangles().len(),
            area: level.area(),
            bounds: level.bounds(),
            objects: level.parts().filter_map(|part| part.object().or(part.group())).map(String::from).collect(),
            seeds: level.suggest_seeds(settings),
            warnings: level.warnings(settings).iter().map(Message::of).collect(),
            adjustments: Adjustments::of(level.adjustments()),
        }
    }

    fn of_map(map: &Map<'_>) -> Facts {
        Facts::Map {
            sectors: map.sectors().len(),
            portals: map.portals().len(),
            bytes: map.byte_len(),
            area: map.sectors().map(|sector| f64::from(sector.area())).fold(0.0, |sum, area| sum + area),
            bounds: map.bounds(),
            up: map.up().to_string(),
        }
    }

    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Facts::Level { triangles, objects, seeds, adjustments, .. } => {
                writeln!(out, "triangles  {triangles}")?;
                adjustments.lines().iter().try_for_each(|line| writeln!(out, "           {line}"))?;
                if !objects.is_empty() {
                    writeln!(out, "objects    {}", values::show_names(objects))?;
                }
                seeds.iter().try_for_each(|[x, y, z]| writeln!(out, "seed       {x},{y},{z}"))?;
            }
            Facts::Map { sectors, portals, bytes, up, .. } => {
                writeln!(out, "sectors    {sectors}\nportals    {portals}\nbytes      {bytes}\nup         {up}")?;
            }
        }
        let (Facts::Level { area, bounds, .. } | Facts::Map { area, bounds, .. }) = self;
        writeln!(out, "area       {area:.1}\nbounds     {}", values::show_bounds(*bounds))
    }
}
