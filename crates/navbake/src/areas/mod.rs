//! Cuts sectors along the edges of named areas. An area's number is its place in the settings.

mod cut;
mod flights;
mod index;
mod pieces;
mod sheet;
mod volume;

use std::collections::BTreeSet;

use rapier3d::parry::glamx::DVec2;

use crate::flood::{Context, Window};
use crate::network::{Network, Ticks};
use crate::sectors::{Sector, height_tolerance};
use crate::settings::{Extent, Label};
use crate::{Area, BakeError, Level, Part, Settings, Warning};
use cut::Division;
use index::Index;
use pieces::Pieces;
use sheet::Sheet;
use volume::Volume;

/// An error lists at most this many of the names that a level does have.
const MOST_NAMES_SHOWN: usize = 20;

type Triangle = [[f32; 3]; 3];

/// The areas of a bake, in the map's coordinates.
#[derive(Default)]
pub(crate) struct Areas {
    placed: Vec<Placed>,
    index: Index,
}

struct Placed {
    region: Region,
    unwalkable: bool,
    has_removed_ground: bool,
}

enum Region {
    Volume(Volume),
    Sheet(Box<Sheet>),
}

impl Region {
    fn bounds(&self) -> [DVec2; 2] {
        match self {
            Self::Volume(volume) => volume.bounds,
            Self::Sheet(sheet) => sheet.bounds,
        }
    }

    fn divide(&self, sector: &Sector, outline: &[DVec2]) -> Division {
        let ([low, high], [least, most]) = (cut::bounds(outline), self.bounds());
        match self {
            _ if low.cmpgt(most).any() || high.cmplt(least).any() => Division::Whole(false),
            Self::Volume(volume) => volume.divide(sector, outline),
            Self::Sheet(sheet) => sheet.divide(sector, outline),
        }
    }
}

impl Areas {
    /// Places the areas of the settings. Those that name parts need the level.
    pub(crate) fn new(context: &Context<'_>, level: Option<&Level>) -> Result<Self, BakeError> {
        Self::of_parts(context, |label, name| Ok(triangles_named(level, label, name)?.collect()))
    }

    /// For a rebake: only the parts that meet a window are placed, and a name need not be in any level.
    pub(crate) fn within(context: &Context<'_>, levels: Option<&[&Level]>, window: Window) -> Result<Self, BakeError> {
        let ticks = Ticks { frame: context.frame, cell: context.body.cell };
        let is_near = |triangle: &Triangle| window.meets(cut::bounds(&triangle.map(|corner| ticks.of(corner).0)));
        Self::of_parts(context, |label, name| match levels {
            Some(levels) => {
                Ok(levels.iter().flat_map(|level| parts_named(level, label, name)).filter(is_near).collect())
            }
            None => Ok(triangles_named(None, label, name)?.collect()),
        })
    }

    fn of_parts(
        context: &Context<'_>,
        triangles: impl Fn(Label, &str) -> Result<Vec<Triangle>, String>,
    ) -> Result<Self, BakeError> {
        let (ticks, mut placed) = (Ticks { frame: context.frame, cell: context.body.cell }, Vec::new());
        for area in &context.settings.areas {
            let region = match &area.extent {
                &Extent::Box(corners) => {
                    Region::Volume(Volume::new(corners, area.degrees, ticks, height_tolerance(&context.body)))
                }
                Extent::Parts(label, name) => {
                    let triangles = triangles(*label, name).map_err(|cause| area.fault(cause))?.into_iter();
                    Region::Sheet(Box::new(Sheet::new(triangles, ticks, context.body.climb)))
                }
            };
            placed.push(Placed { region, unwalkable: area.unwalkable, has_removed_ground: false });
        }
        Ok(Self { index: Index::new(placed.iter().map(|area| area.region.bounds())), placed })
    }

    /// Cuts a network's newest sectors, which start at the given sector and border, and removes what is unwalkable.
    pub(crate) fn divide(&mut self, network: &mut Network, first_sector: usize, first_border: usize) {
        if self.placed.is_empty() {
            return;
        }
        let (wholes, borders) = network.take(first_sector, first_border);
        let mut pieces = Pieces::new(first_sector, &wholes, &borders);
        for (whole, sector) in wholes.iter().enumerate() {
            let first_added = pieces.pieces.len();
            for area in self.index.near(sector.bounds().map(|corner| corner.as_dvec2())) {
                for piece in std::iter::once(whole).chain(first_added..pieces.pieces.len()) {
                    let division = self.placed[area].region.divide(sector, &pieces.pieces[piece].outline);
                    pieces.apply(piece, &division, area);
                }
            }
        }
        for &area in pieces.pieces.iter().flat_map(|piece| &piece.areas) {
            self.placed[area].has_removed_ground = self.placed[area].unwalkable;
        }
        pieces.store(&wholes, network, |piece| piece.areas.iter().all(|&area| !self.placed[area].unwalkable));
    }

    /// A warning for each area that has no effect on the sectors that `kept` marks.
    pub(crate) fn warnings(&self, network: &Network, kept: &[bool], settings: &Settings) -> Vec<Warning> {
        let mut is_used: Vec<bool> = self.placed.iter().map(|area| area.has_removed_ground).collect();
        let on_ground = network.areas_of.iter().zip(kept).filter(|(_, kept)| **kept).flat_map(|(areas, _)| areas);
        on_ground.for_each(|&area| is_used[area] = true);
        let unused = settings.areas.iter().zip(is_used).filter(|(_, is_used)| !is_used);
        unused.map(|(area, _)| self::unused(area)).collect()
    }
}

pub(crate) fn unused(area: &Area) -> Warning {
    let way_out = "if a door's mesh fills it, leave that out with `exclude`";
    Warning::new(format!("area {:?} touches no ground that the agent reaches; {way_out}", area.name)).at(area.centre())
}

fn parts_named<'a>(level: &'a Level, label: Label, name: &'a str) -> impl Iterator<Item = Triangle> + 'a {
    let parts = level.parts_named(name).filter(move |part| label.names(part).any(|known| known == name));
    parts.flat_map(Part::triangles).map(|index| level.triangle(index))
}

fn triangles_named<'a>(
    level: Option<&'a Level>,
    label: Label,
    name: &'a str,
) -> Result<impl Iterator<Item = Triangle> + 'a, String> {
    let noun = label.noun();
    let level =
        level.ok_or(format!("a step checker has no {noun} names\n  give the area as a box, or bake a Level"))?;
    if level.parts_named(name).any(|part| label.names(part).any(|known| known == name)) {
        return Ok(parts_named(level, label, name));
    }
    let known: BTreeSet<&str> = level.parts().flat_map(|part| label.names(part)).collect();
    let more = if known.len() > MOST_NAMES_SHOWN { ", ..." } else { "" };
    let shown = known.into_iter().take(MOST_NAMES_SHOWN).collect::<Vec<_>>().join(", ");
    let hint =
        if shown.is_empty() { format!("it names no {noun}s") } else { format!("its {noun}s are: {shown}{more}") };
    Err(format!("the level has no {noun} named {name:?}\n  {hint}"))
}
