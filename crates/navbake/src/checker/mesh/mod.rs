//! The default step checker. It asks the level for each tile's triangles, then answers from those
//! with closed-form tests, which is many times faster than a query for each step.
//!
//! A body stands where there is walkable ground, or a face that is a step, under its feet and,
//! within its radius, there is
//! - no brink: an edge of the ground beyond which there is nothing to step onto, or the foot of a cliff, and
//! - no obstacle: anything below its head that is more than a step above the tread in front of it.
//!
//! A tile is worked out in steps, and all but the first only as far as the flood asks:
//! 1. Its triangles are sorted into [`bins`].
//! 2. The floors over each square of nodes are rasterised into [`storeys`].
//! 3. Masks [`settle`] most of a page's nodes as open.
//! 4. The exact rule, in [`nearby`], decides the rest, and [`nudge`] moves a node to the middle of a tight passage.
//!
//! The last two work out the [`brinks`] of an edge only when a node depends on them.

mod banks;
mod bins;
mod brinks;
mod candidates;
mod cliffs;
mod corners;
mod crossings;
mod edge;
mod facet;
mod lanes;
mod nearby;
mod nudge;
mod packed;
mod settle;
mod shared_edges;
mod solids;
mod stand;
mod storeys;
mod stretches;
mod surroundings;
mod sweep;
mod tile;
mod winding;

use std::sync::OnceLock;

use navcore::Up;
use rapier3d::parry::math::Vec3;

use super::{Body, StepChecker, Tile, TileChecker, faces};
use crate::Level;
use facet::{Extent, Facet};
use solids::{Outline, Solids};
use surroundings::Surroundings;
use tile::MeshTile;

/// The default [`StepChecker`], for a [`Level`]. Triangles count as two-sided.
pub struct MeshChecker<'a> {
    /// Their triangles together are the level.
    levels: Vec<&'a Level>,
    /// A box of the game's that every question is in, as seen from above.
    window: [Vec3; 2],
    /// One for each way that may be up, found when it is first needed.
    outlines: [OnceLock<Outline>; 6],
}

impl<'a> MeshChecker<'a> {
    /// Indexes a level. One checker serves any number of agents.
    pub fn new(level: &'a Level) -> Self {
        level.index_places();
        Self { levels: vec![level], window: [Vec3::MIN, Vec3::MAX], outlines: Default::default() }
    }

    /// A checker for a bake with these bounds. It prepares only the triangles near them, not whole tiles.
    pub(crate) fn within(levels: &[&'a Level], bounds: [[f32; 3]; 2], up: Up) -> Self {
        let tall = Vec3::from(up.from_y_up([0.0, f32::MAX / 2.0, 0.0])).abs();
        Self {
            window: [Vec3::from(bounds[0]) - tall, Vec3::from(bounds[1]) + tall],
            levels: levels.into(),
            outlines: Default::default(),
        }
    }

    /// How far outside a tile the triangles that bear on it can be.
    pub(crate) fn reach(tile: &Tile) -> f32 {
        asked(tile) + tile.body().clearance + faces::reach(tile.body())
    }

    /// How far from a triangle it can change where a body stands.
    pub(crate) fn influence(body: &Body) -> f32 {
        body.clearance + faces::reach(body)
    }

    /// Whether the level's faces are wound clockwise, as seen from outside its solids.
    pub(crate) fn is_clockwise(&self, up: Up) -> bool {
        self.outline(up).is_clockwise
    }

    fn outline(&self, up: Up) -> &Outline {
        self.outlines[up as usize].get_or_init(|| Outline::new(&self.levels, up))
    }

    /// Adds the triangles of a level that bear on a tile, in the tile's coordinates.
    fn add_facets(&self, level: &Level, tile: &Tile, facets: &mut Vec<Facet>) {
        let margin = Self::reach(tile);
        let (near, far) = (-margin, tile.size() + margin);
        let [a, b] =
            [[near, f32::MIN / 2.0, near], [far, f32::MAX / 2.0, far]].map(|end| Vec3::from(tile.to_game(end)));
        let least = a.min(b).max(self.window[0] - margin);
        let most = a.max(b).min(self.window[1] + margin);
        let wanted = Extent { low: least.into(), high: most.into() };
        let near = level.triangles_near([least, most]);
        facets.reserve_exact(near.len());
        for index in near {
            let [a, b, c] = level.triangle(index as usize);
            if Extent::of_triangle([a, b, c]).meets(&wanted) {
                let local = |corner| Vec3::from(tile.from_game(corner));
                facets.extend(Facet::new([local(a), local(b), local(c)], tile.body().gradient));
            }
        }
    }
}

impl StepChecker for MeshChecker<'_> {
    fn bounds(&self) -> [[f32; 3]; 2] {
        let boxes = self.levels.iter().map(|level| level.bounds().map(Vec3::from));
        boxes.reduce(|[low, high], [least, most]| [low.min(least), high.max(most)]).unwrap_or_default().map(Vec3::into)
    }

    fn prepare<'a>(&'a self, tile: &Tile) -> Box<dyn TileChecker + 'a> {
        let prepare = || {
            let mut facets = Vec::new();
            self.levels.iter().for_each(|level| self.add_facets(level, tile, &mut facets));
            Surroundings::new(facets, tile, asked(tile))
        };
        // A bake of all the ground soon asks what is solid.
        let around = match tile.is_parallel && tile.is_everywhere {
            true => rayon::join(prepare, || self.outline(tile.up())).0,
            false => prepare(),
        };
        Box::new(MeshTile::new(around, tile.size()))
    }

    fn solid_ahead(&self, point: [f32; 3], up: Up, adjoins: bool) -> Option<f32> {
        // The point that it adjoins may have been in a solid of another level.
        let adjoins = adjoins && self.levels.len() == 1;
        self.levels.iter().find_map(|level| Solids::new(level, up, self.outline(up)).ahead(point, adjoins))
    }
}

/// How far outside a tile the checker may put the feet. A nudge looks across a passage, and a brink beyond itself.
fn asked(tile: &Tile) -> f32 {
    tile.margin() + 2.0 * tile.body().clearance + tile.body().cell
}
