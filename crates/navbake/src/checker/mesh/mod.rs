//! The default step checker. It asks rapier's bounding volume tree for each tile's triangles, then answers from those
//! with closed-form tests, which is many times faster than a query for each step.
//!
//! A body stands where there is walkable ground, or a face that is a step, under its feet and,
//! within its radius, there is
//! - no brink: an edge of the ground beyond which there is nothing to step onto, or the foot of a cliff, and
//! - no obstacle: anything below its head that is more than a step above the tread in front of it.

mod banks;
mod bins;
mod brinks;
mod bucket;
mod cliffs;
mod corners;
mod crossings;
mod edge;
mod facet;
mod lanes;
mod nearby;
mod shared_edges;
mod solids;
mod stand;
mod stretches;
mod sweep;
mod winding;

use std::ops::Range;
use std::sync::OnceLock;

use navcore::Up;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::math::Vec3;
use rayon::prelude::*;

use super::{Body, StepChecker, Tile, TileChecker, faces};
use crate::Level;
use facet::{Extent, Facet};
use solids::{Outline, Solids};

/// With more runs of triangles than this in a tile, turning them into facets is shared among threads.
const MANY_RUNS: usize = 64;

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

    /// The triangles of a level that bear on a tile, in the level's order and the tile's coordinates.
    fn facets(&self, level: &Level, tile: &Tile) -> Vec<Facet> {
        let margin = Self::reach(tile);
        let (near, far) = (-margin, tile.size() + margin);
        let [a, b] =
            [[near, f32::MIN / 2.0, near], [far, f32::MAX / 2.0, far]].map(|end| Vec3::from(tile.to_game(end)));
        let least = a.min(b).max(self.window[0] - margin);
        let most = a.max(b).min(self.window[1] + margin);
        let mut runs: Vec<_> = level.runs_near(&Aabb::new(least, most)).map(|(run, _)| run).collect();
        runs.sort_unstable_by_key(|run| run.start);
        let wanted = Extent { low: least.into(), high: most.into() };
        let facets_of = |runs: &[Range<usize>]| {
            let mut facets = Vec::with_capacity(runs.iter().map(Range::len).sum());
            for index in runs.iter().cloned().flatten() {
                let [a, b, c] = level.triangle(index);
                if Extent::of_triangle([a, b, c]).meets(&wanted) {
                    let local = |corner| Vec3::from(tile.from_game(corner));
                    facets.extend(Facet::new([local(a), local(b), local(c)], tile.body().gradient));
                }
            }
            facets
        };
        if !tile.is_parallel || runs.len() <= MANY_RUNS {
            return facets_of(&runs);
        }
        runs.par_chunks(MANY_RUNS).map(facets_of).collect::<Vec<_>>().concat()
    }
}

impl StepChecker for MeshChecker<'_> {
    fn bounds(&self) -> [[f32; 3]; 2] {
        let boxes = self.levels.iter().map(|level| level.bounds().map(Vec3::from));
        boxes.reduce(|[low, high], [least, most]| [low.min(least), high.max(most)]).unwrap_or_default().map(Vec3::into)
    }

    fn prepare<'a>(&'a self, tile: &Tile) -> Box<dyn TileChecker + 'a> {
        let facets = self.levels.iter().map(|level| self.facets(level, tile));
        let facets = facets.reduce(|mut all, more| {
            all.extend(more);
            all
        });
        Box::new(stand::MeshTile::new(facets.unwrap_or_default(), tile, asked(tile)))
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
