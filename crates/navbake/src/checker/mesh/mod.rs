//! The default step checker. It asks rapier's bounding volume tree for each tile's triangles, then answers from those
//! with closed-form tests, which is many times faster than a query for each step.
//!
//! A body stands where there is walkable ground, or a face that is a step, under its feet and,
//! within its radius, there is
//! - no brink: an edge of the ground beyond which there is nothing to step onto, and
//! - no obstacle: anything below its head that is more than a step above the tread in front of it.

mod banks;
mod bins;
mod brinks;
mod edge;
mod facet;
mod nearby;
mod pocket;
mod stand;
mod stretches;
mod sweep;

use std::ops::Range;

use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::math::Vec3;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use super::{StepChecker, Tile, TileChecker, faces};
use crate::Level;
use facet::Facet;

/// The most triangles under one leaf of the tree. Fewer leaves make a tree that is quicker to build.
const RUN_TRIANGLES: usize = 48;
/// A triangle starts a new leaf if it would make the leaf this many times as wide as either was.
const RUN_SPREAD: f32 = 8.0;

/// Nor does it if the leaf stays narrower than the level divided by this.
const LEAVES_ACROSS: f32 = 16.0;

/// The default [`StepChecker`], for a [`Level`]. Triangles count as two-sided.
pub struct MeshChecker<'a> {
    level: &'a Level,
    runs: Vec<Range<usize>>,
    tree: Bvh,
}

impl<'a> MeshChecker<'a> {
    /// Indexes a level. One checker serves any number of agents.
    pub fn new(level: &'a Level) -> Self {
        let [low, high] = level.bounds().map(Vec3::from);
        let least_width = (high - low).max_element() / LEAVES_ACROSS;
        let (mut runs, mut boxes) = (Vec::<Range<usize>>::new(), Vec::<Aabb>::new());
        for (index, triangle) in level.triangles().enumerate() {
            let [a, b, c] = triangle.map(Vec3::from);
            let own = Aabb::new(a.min(b).min(c), a.max(b).max(c));
            if let Some((run, around)) = runs.last_mut().zip(boxes.last_mut()) {
                let both = Aabb::new(around.mins.min(own.mins), around.maxs.max(own.maxs));
                let width = |aabb: &Aabb| aabb.extents().max_element();
                if run.len() < RUN_TRIANGLES
                    && width(&both) <= (RUN_SPREAD * width(around).max(width(&own))).max(least_width)
                {
                    (run.end, *around) = (index + 1, both);
                    continue;
                }
            }
            runs.push(index..index + 1);
            boxes.push(own);
        }
        Self { level, runs, tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes) }
    }

    /// The triangles that reach within `margin` of a tile, in the level's order and the tile's coordinates.
    fn facets(&self, tile: &Tile, margin: f32) -> Vec<Facet> {
        let (near, far) = (-margin, tile.size() + margin);
        let [a, b] =
            [[near, f32::MIN / 2.0, near], [far, f32::MAX / 2.0, far]].map(|end| Vec3::from(tile.to_game(end)));
        let mut leaves: Vec<u32> = self.tree.intersect_aabb(&Aabb::new(a.min(b), a.max(b))).collect();
        leaves.sort_unstable();
        let mut facets = Vec::with_capacity(leaves.iter().map(|&leaf| self.runs[leaf as usize].len()).sum());
        for index in leaves.into_iter().flat_map(|leaf| self.runs[leaf as usize].clone()) {
            let corners = self.level.triangle(index).map(|corner| Vec3::from(tile.from_game(corner)));
            let [a, b, c] = corners;
            let (low, high) = (a.min(b).min(c), a.max(b).max(c));
            if high.x >= near && high.z >= near && low.x <= far && low.z <= far {
                facets.extend(Facet::new(corners, tile.body().gradient));
            }
        }
        facets
    }
}

impl StepChecker for MeshChecker<'_> {
    fn bounds(&self) -> [[f32; 3]; 2] {
        self.level.bounds()
    }

    fn prepare<'a>(&'a self, tile: &Tile) -> Box<dyn TileChecker + 'a> {
        let body = tile.body();
        // A nudge looks across a passage, and a brink looks beyond itself.
        let asked = tile.margin() + 2.0 * body.clearance + body.cell;
        let facets = self.facets(tile, asked + body.clearance + faces::reach(body));
        Box::new(stand::MeshTile::new(facets, tile, asked))
    }
}
