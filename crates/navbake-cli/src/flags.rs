//! The flags that say for one level what a manifest says for many.

use navbake::internal::{AgentKeys, set};
use navbake::{Agent, BakeError, Import, Level, Settings};
use navcore::Up;

use crate::values::{self, Point};

#[derive(clap::Args)]
#[group(requires = "source", conflicts_with_all = ["manifest", "levels"])]
#[command(next_help_heading = "One level")]
pub(crate) struct LevelFlags {
    /// A point on the ground, or a node's or object's name; all that can be reached from it is baked. May be repeated
    #[arg(long = "seed", value_name = "X,Y,Z|NAME", value_parser = place, allow_hyphen_values = true)]
    pub(crate) seeds: Vec<Place>,
    /// Bake all sizeable ground, rooftops included
    #[arg(long)]
    pub(crate) everywhere: bool,
    /// The body's radius [default: 0.3]
    #[arg(long, value_name = "R", allow_hyphen_values = true)]
    pub(crate) radius: Option<f32>,
    /// The body's height [default: 1.8]
    #[arg(long, value_name = "H", allow_hyphen_values = true)]
    pub(crate) height: Option<f32>,
    /// The highest edge that the body walks up or down [default: 0.4]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    pub(crate) step: Option<f32>,
    /// The steepest ground that it walks on [default: 45]
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true)]
    pub(crate) slope: Option<f32>,
    /// The highest thing that it can clear or land on, above its take-off [default: 1]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    pub(crate) jump_height: Option<f32>,
    /// The widest gap that it can clear, edge to edge [default: 2]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    pub(crate) jump_distance: Option<f32>,
    /// The furthest that it will land below its take-off [default: 3]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    pub(crate) drop: Option<f32>,
    /// The spacing of the grid that the ground is tested on [default: half the radius]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    pub(crate) cell: Option<f32>,
    /// Multiplies the level file's coordinates, and nothing else [default: 1]
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    pub(crate) scale: Option<f32>,
    /// The game's up axis [default: y]
    #[arg(long, value_name = "y|z|-y", value_parser = values::up_axis, allow_hyphen_values = true)]
    pub(crate) up: Option<Up>,
    /// The level file's up axis [default: its format's]
    #[arg(long, value_name = "y|z|-y", value_parser = values::up_axis, allow_hyphen_values = true)]
    pub(crate) file_up: Option<Up>,
    /// Keep only the objects, groups, nodes and materials that match; * and ? are wildcards. May be repeated
    #[arg(long, value_name = "PATTERN")]
    pub(crate) include: Vec<String>,
    /// Leave out the objects, groups, nodes and materials that match. May be repeated
    #[arg(long, value_name = "PATTERN")]
    pub(crate) exclude: Vec<String>,
    /// Bake what matches as it is, though it moves or its name would leave it out or replace it. May be repeated
    #[arg(long, value_name = "PATTERN")]
    pub(crate) keep: Vec<String>,
    /// Take only the colliders of a glTF file, and leave out the meshes that are drawn
    #[arg(long)]
    pub(crate) colliders_only: bool,
    /// Bake only inside this box: its least corner, then its greatest
    #[arg(long, value_name = "X,Y,Z,X,Y,Z", value_parser = values::corners, allow_hyphen_values = true)]
    pub(crate) bounds: Option<[Point; 2]>,
}

#[derive(Clone)]
pub(crate) enum Place {
    Point(Point),
    Name(String),
}

/// What starts with a number and a comma is meant as a point, so a slip in one is not taken for a name.
fn place(text: &str) -> Result<Place, String> {
    match text.split_once(',') {
        Some((first, _)) if first.trim().parse::<f32>().is_ok() => values::comma_separated(text).map(Place::Point),
        _ => Ok(Place::Name(text.into())),
    }
}

impl LevelFlags {
    pub(crate) fn import(&self) -> Import {
        let import = set(Import::new().up(self.up.unwrap_or_default()), Import::scale, self.scale);
        let import = set(import, Import::file_up, self.file_up).colliders_only(self.colliders_only);
        let import = self.keep.iter().fold(import, Import::keep);
        self.exclude.iter().fold(self.include.iter().fold(import, Import::include), Import::exclude)
    }

    pub(crate) fn settings(&self, level: &Level) -> Result<Settings, BakeError> {
        let settings = Settings::new(self.agent()).everywhere(self.everywhere);
        let settings = set(settings, Settings::cell, self.cell);
        let settings = set(settings, Settings::up, self.up);
        let settings = set(settings, |settings, [min, max]| settings.bounds(min, max), self.bounds);
        self.seeds.iter().try_fold(settings, |settings, seed| {
            let point = match seed {
                Place::Point(point) => *point,
                Place::Name(name) => level.locate(name, &settings)?,
            };
            Ok(settings.seed(point))
        })
    }

    fn agent(&self) -> Agent {
        let Self { radius, height, step, slope, jump_height, jump_distance, drop, .. } = *self;
        AgentKeys { radius, height, step, slope, jump_height, jump_distance, drop }.agent()
    }
}
