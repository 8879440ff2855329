//! Finds the open nodes of a whole block: each triangle is gone over once, and written to rows of nodes, four at a time.
//!
//! It says that a node is open only where asking about that node alone would too. It leaves the band along walls and
//! edges in doubt, and the flood asks about those nodes one by one.

use rapier3d::parry::glamx::{BVec4A, Vec4};
use rapier3d::parry::math::{Vec2, Vec3};

use super::brinks::{HAIR, depth};
use super::facet::{Extent, Facet, plan};
use super::nearby::Nearby;
use crate::Body;
use crate::checker::Block;

/// For a mask of rows: the first bit of each of them in a block.
const ROWS: [u64; 256] = {
    let mut rows = [0; 256];
    let mut mask = 1;
    while mask < rows.len() {
        rows[mask] = rows[mask >> 1] << Block::SIDE | (mask & 1) as u64;
        mask += 1;
    }
    rows
};

/// The places of a block's nodes.
pub(super) struct Lanes {
    /// X for each half of a row, and Z for each row.
    x: [Vec4; 2],
    z: [f32; 8],
    /// What rounding may add to a reach.
    slack: f32,
}

/// Four nodes of a row.
#[derive(Clone, Copy)]
struct Quad {
    bit: usize,
    x: Vec4,
    z: f32,
}

impl Lanes {
    pub(super) fn new(corner: [i32; 2], cell: f32) -> Self {
        let [x, z]: [[f32; 8]; 2] = corner.map(|first| std::array::from_fn(|n| (first + n as i32) as f32 * cell));
        Self { x: [Vec4::from_slice(&x), Vec4::from_slice(&x[4..])], z, slack: 0.01 * cell }
    }

    /// The nodes that are within `reach` of a box as seen from above, and perhaps a few more.
    #[inline]
    fn near(&self, extent: &Extent, reach: f32) -> u64 {
        let low = extent.low - (reach + self.slack);
        let high = extent.high + (reach + self.slack);
        let between = |halves: [Vec4; 2], least: f32, most: f32| {
            let bits = |half: Vec4| (half.cmpge(Vec4::splat(least)) & half.cmple(Vec4::splat(most))).bitmask();
            bits(halves[0]) | bits(halves[1]) << 4
        };
        let rows = between([Vec4::from_slice(&self.z), Vec4::from_slice(&self.z[4..])], low.z, high.z);
        u64::from(between(self.x, low.x, high.x)) * ROWS[rows as usize % ROWS.len()]
    }

    /// Each four nodes that have one of a mask among them.
    #[inline]
    fn quads(&self, mut mask: u64) -> impl Iterator<Item = Quad> {
        std::iter::from_fn(move || {
            let bit = (mask != 0).then(|| mask.trailing_zeros() as usize & 60)?;
            mask &= !(0xF << bit);
            Some(Quad { bit, x: self.x[bit / 4 % 2], z: self.z[bit / 8] })
        })
    }

    /// The nodes of a mask for which a test holds.
    #[inline]
    fn select(&self, mask: u64, test: impl Fn(Quad) -> BVec4A) -> u64 {
        self.quads(mask).fold(0, |found, quad| found | u64::from(test(quad).bitmask()) << quad.bit) & mask
    }

    /// Leaves open those of a block's open nodes that surely are, and that are joined to the node `start`. Returns
    /// the nodes that it has not found to be in doubt, which another start may yet be joined to.
    pub(super) fn narrow_down(&self, nearby: &mut Nearby<'_>, block: &mut Block, start: [i32; 2]) -> u64 {
        let body = nearby.around.body;
        let facets = nearby.around.facets;
        let of = |range| nearby.buckets.members(range).iter().map(|&index| &facets[index as usize]);
        match nearby.bucket.open_floor {
            Some(floor) => self.write_plane(&facets[floor as usize], block),
            None => {
                block.heights.fill(f32::MIN);
                of(&nearby.bucket.floors).for_each(|floor| self.write_floor(floor, HAIR * body.radius, block));
            }
        }
        let [bottom, top] = nearby.buckets.feet(nearby.bucket, body).map(Vec4::splat);
        block.open =
            self.select(block.open, |quad| block.lanes(quad.bit).cmpge(bottom) & block.lanes(quad.bit).cmple(top));
        block.compare_heights(body.step);
        if nearby.bucket.open_floor.is_some() {
            let certain = block.open;
            block.keep_joined(start);
            return certain;
        }
        for bank in of(&nearby.bucket.banks) {
            let reach = HAIR * body.radius;
            let sides = Sides::new(bank, reach);
            block.open &= !self.select(block.open & self.near(&bank.extent, reach), |quad| sides.cover(quad));
        }
        for obstacle in of(&nearby.bucket.obstacles) {
            block.open &= !self.near_obstacle(obstacle, block, body, nearby.bucket.highest);
        }
        for brink in nearby.buckets.brinks(nearby.bucket) {
            block.open &= !self.near_brink(brink, block, body);
        }
        // Brinks are slow to work out, and those behind a wall are never needed.
        let before = block.open;
        block.keep_joined(start);
        let apart = before & !block.open;
        let depth = Vec4::splat(depth(body, body.clearance));
        for &floor in nearby.buckets.members(&nearby.bucket.unchecked) {
            let extent = &facets[floor as usize].extent;
            let is_level = |quad: Quad| {
                let feet = block.lanes(quad.bit);
                (feet + depth).cmpge(Vec4::splat(extent.low.y)) & (feet - depth).cmple(Vec4::splat(extent.high.y))
            };
            let is_needed =
                || self.quads(block.open & self.near(extent, body.clearance)).any(|quad| is_level(quad).any());
            if nearby.brinks.known(floor).map_or_else(is_needed, |known| !known.is_empty()) {
                for brink in nearby.brinks.of(floor, &nearby.around) {
                    block.open &= !self.near_brink(brink, block, body);
                }
            }
        }
        let certain = block.open | apart;
        block.keep_joined(start);
        certain
    }

    fn write_plane(&self, floor: &Facet, block: &mut Block) {
        for quad in self.quads(u64::MAX) {
            plane_heights(floor, quad).write_to_slice(&mut block.heights[quad.bit..]);
        }
    }

    /// Raises the nodes that a floor covers to its height.
    #[inline]
    fn write_floor(&self, floor: &Facet, hair: f32, block: &mut Block) {
        let near = block.open & self.near(&floor.extent, hair);
        if near == 0 {
            return;
        }
        let sides = Sides::new(floor, hair);
        for quad in self.quads(near) {
            let heights =
                plane_heights(floor, quad).max(Vec4::splat(floor.extent.low.y)).min(Vec4::splat(floor.extent.high.y));
            let known = block.lanes(quad.bit);
            let is_top = sides.cover(quad) & heights.cmpge(known + hair);
            Vec4::select(is_top, heights, known).write_to_slice(&mut block.heights[quad.bit..]);
        }
    }

    /// The open nodes where a triangle may be in the body's way. `highest` is the highest ground near.
    #[inline]
    fn near_obstacle(&self, facet: &Facet, block: &Block, body: &Body, highest: f32) -> u64 {
        let reach = body.clearance + HAIR * body.radius;
        let near = block.open & self.near(&facet.extent, reach);
        if near == 0 {
            return 0;
        }
        let shins = if facet.is_floor { depth(body, body.clearance) } else { body.step };
        let (normal, sides) = (facet.normal, Sides::new(facet, reach));
        let aside = plan(normal).length() * reach + HAIR * body.radius;
        self.select(near, |quad| {
            let feet = block.lanes(quad.bit);
            let bottom = feet + shins;
            let top = feet + body.height + (highest - feet).clamp(Vec4::ZERO, Vec4::splat(body.climb));
            let from_plane = quad.x * normal.x + (bottom + top) * (normal.y / 2.0) + (quad.z * normal.z - facet.offset);
            let meets_plane = from_plane.abs().cmple((top - bottom) * (normal.y / 2.0) + aside);
            let is_level = bottom.cmple(Vec4::splat(facet.extent.high.y)) & top.cmpge(Vec4::splat(facet.extent.low.y));
            // A wall has no inside as seen from above, and its plane says as much.
            if facet.is_upright() { meets_plane & is_level } else { meets_plane & is_level & sides.cover(quad) }
        })
    }

    #[inline]
    fn near_brink(&self, &[from, to]: &[Vec3; 2], block: &Block, body: &Body) -> u64 {
        let extent = Extent::around(from, to);
        let (reach, depth) = (body.clearance + HAIR * body.radius, depth(body, body.clearance) + HAIR * body.radius);
        let along = plan(to - from);
        let per_square = 1.0 / along.length_squared().max(f32::MIN_POSITIVE);
        self.select(block.open & self.near(&extent, reach), |quad| {
            let (x, z) = (quad.x - from.x, quad.z - from.z);
            let share = ((x * along.x + z * along.y) * per_square).clamp(Vec4::ZERO, Vec4::ONE);
            let (x, z) = (x - share * along.x, z - share * along.y);
            let rise = share * (to.y - from.y) + from.y - block.lanes(quad.bit);
            (x * x + z * z).cmple(Vec4::splat(reach * reach)) & rise.abs().cmple(Vec4::splat(depth))
        })
    }
}

#[inline]
fn plane_heights(floor: &Facet, quad: Quad) -> Vec4 {
    (floor.offset - (quad.x * floor.normal.x + quad.z * floor.normal.z)) / floor.normal.y
}

/// A triangle as seen from above, grown as for [`Facet::covers`].
struct Sides {
    /// For each side: its start, the way to its end, and the least that a point inside may be to its left.
    sides: [(Vec2, Vec2, f32); 3],
    low: Vec2,
    high: Vec2,
}

impl Sides {
    #[inline]
    fn new(facet: &Facet, reach: f32) -> Self {
        let [a, b, c] = facet.corners.to_array();
        let side = |from: Vec3, to: Vec3| (plan(from), plan(to - from), -reach * plan(to - from).abs().element_sum());
        let (low, high) = (plan(facet.extent.low) - reach, plan(facet.extent.high) + reach);
        Self { sides: [side(a, b), side(b, c), side(c, a)], low, high }
    }

    #[inline]
    fn cover(&self, quad: Quad) -> BVec4A {
        let z = Vec4::splat(quad.z);
        let in_columns = quad.x.cmpge(Vec4::splat(self.low.x)) & quad.x.cmple(Vec4::splat(self.high.x));
        let in_rows = z.cmpge(Vec4::splat(self.low.y)) & z.cmple(Vec4::splat(self.high.y));
        self.sides.iter().fold(in_columns & in_rows, |inside, &(from, along, least)| {
            inside & (along.x * (quad.z - from.y) - (quad.x - from.x) * along.y).cmpge(Vec4::splat(least))
        })
    }
}
