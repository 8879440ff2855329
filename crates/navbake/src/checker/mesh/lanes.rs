//! Tests one triangle or line against all the nodes of a page, four at a time.

use rapier3d::parry::glamx::{BVec4A, Vec4};
use rapier3d::parry::math::{Vec2, Vec3};

use super::corners::{Corners, next};
use super::facet::{Extent, Facet, plan};
use crate::checker::page::{NODES, SIDE, bits};

/// For a mask of rows: the first bit of each of them in a page.
const ROWS: [u64; 256] = {
    let mut rows = [0; 256];
    let mut mask = 1;
    while mask < rows.len() {
        rows[mask] = rows[mask >> 1] << SIDE | (mask & 1) as u64;
        mask += 1;
    }
    rows
};

/// The height of each node of a page.
pub(super) type Heights = [f32; NODES];

/// The places of a page's nodes.
pub(super) struct Lanes {
    /// X for each half of a row, and Z for each row.
    x: [Vec4; 2],
    z: [f32; SIDE as usize],
}

/// Four nodes of a row.
#[derive(Clone, Copy)]
pub(super) struct Quad {
    /// The bit of the first.
    bit: usize,
    x: Vec4,
    z: f32,
}

impl Quad {
    #[inline(always)]
    pub(super) fn read(self, heights: &Heights) -> Vec4 {
        Vec4::from_slice(&heights[self.bit..])
    }

    #[inline(always)]
    pub(super) fn write(self, values: Vec4, heights: &mut Heights) {
        values.write_to_slice(&mut heights[self.bit..]);
    }

    /// Which of the four are in a mask.
    #[inline(always)]
    pub(super) fn is_in(self, mask: u64) -> BVec4A {
        const LANES: [BVec4A; 16] = {
            let mut lanes = [BVec4A::FALSE; 16];
            let mut bits = 0;
            while bits < lanes.len() {
                lanes[bits] = BVec4A::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0, bits & 8 != 0);
                bits += 1;
            }
            lanes
        };
        LANES[(mask >> self.bit) as usize % LANES.len()]
    }

    /// The same as [`Facet::height`].
    #[inline(always)]
    pub(super) fn heights_on(self, facet: &Facet) -> Vec4 {
        let on_plane = (facet.offset - (self.x * facet.normal.x + self.z * facet.normal.z)) / facet.normal.y;
        on_plane.max(Vec4::splat(facet.extent.low.y)).min(Vec4::splat(facet.extent.high.y))
    }
}

impl Lanes {
    #[inline]
    pub(super) fn new(corner: [i32; 2], cell: f32) -> Self {
        let halves = |first: i32| {
            let numbers = Vec4::new(0.0, 1.0, 2.0, 3.0) + first as f32;
            [numbers * cell, (numbers + 4.0) * cell]
        };
        let [near, far] = halves(corner[1]).map(|half| half.to_array());
        Self { x: halves(corner[0]), z: [near[0], near[1], near[2], near[3], far[0], far[1], far[2], far[3]] }
    }

    /// The box round the nodes, between two heights.
    #[inline]
    pub(super) fn extent(&self, [bottom, top]: [f32; 2]) -> Extent {
        Extent::around(Vec3::new(self.x[0].x, bottom, self.z[0]), Vec3::new(self.x[1].w, top, self.z[7]))
    }

    /// The nodes that are within `reach` of a box along both X and Z.
    #[inline]
    pub(super) fn near(&self, extent: &Extent, reach: f32) -> u64 {
        let low = extent.low - reach;
        let high = extent.high + reach;
        let between = |halves: [Vec4; 2], least: f32, most: f32| {
            let bits = |half: Vec4| (half.cmpge(Vec4::splat(least)) & half.cmple(Vec4::splat(most))).bitmask();
            bits(halves[0]) | bits(halves[1]) << 4
        };
        let rows = between(self.rows(), low.z, high.z);
        u64::from(between(self.x, low.x, high.x)) * ROWS[rows as usize % ROWS.len()]
    }

    /// Each four nodes that have one of a mask among them.
    #[inline(always)]
    pub(super) fn quads(&self, mut mask: u64) -> impl Iterator<Item = Quad> {
        std::iter::from_fn(move || {
            let bit = (mask != 0).then(|| mask.trailing_zeros() as usize & 60)?;
            mask &= !(0xF << bit);
            Some(Quad { bit, x: self.x[bit / 4 % 2], z: self.z[bit / 8] })
        })
    }

    /// The nodes of a mask for which a test holds.
    #[inline(always)]
    pub(super) fn select(&self, mask: u64, test: impl Fn(Quad) -> BVec4A) -> u64 {
        self.quads(mask).fold(0, |found, quad| found | u64::from(test(quad).bitmask()) << quad.bit) & mask
    }

    /// The nodes for which a test holds, given its part that depends on X for each half of a row, and that on Z.
    #[inline(always)]
    fn all(by_x: [Vec4; 2], by_z: [Vec4; 2], test: impl Fn(Vec4, Vec4) -> BVec4A) -> u64 {
        let mut found = 0;
        for (row, by_z) in by_z.map(|half| half.to_array()).as_flattened().iter().enumerate() {
            let [first, second] = by_x.map(|by_x| test(by_x, Vec4::splat(*by_z)).bitmask());
            found |= u64::from(first | second << 4) << (row * SIDE as usize);
        }
        found
    }

    #[inline(always)]
    fn rows(&self) -> [Vec4; 2] {
        [Vec4::from_slice(&self.z), Vec4::from_slice(&self.z[4..])]
    }

    /// The nodes of a mask that a triangle [covers](Facet::covers). The mask must be [near](Self::near) its box.
    #[inline]
    pub(super) fn covered(&self, mut mask: u64, facet: &Facet, reach: f32) -> u64 {
        // The three sides have a lane each. A place is inside one if its part for X is no more than its part for Z.
        let Corners { x, z, .. } = facet.corners;
        let along_x = next(x) - x;
        let along_z = next(z) - z;
        let spare = reach * (along_x.abs() + along_z.abs());
        let for_x = [self.x[0].x, self.x[1].w].map(|at| along_z * (at - x));
        let for_z = [self.z[0], self.z[7]].map(|at| along_x * (at - z) + spare);
        if for_x[0].min(for_x[1]).cmpgt(for_z[0].max(for_z[1])).any() {
            return 0;
        }
        let crossing = for_x[0].max(for_x[1]).cmpgt(for_z[0].min(for_z[1])).bitmask() & 0b111;
        let [x, z, along_x, along_z, spare] = [x, z, along_x, along_z, spare].map(|lanes| lanes.to_array());
        for side in bits(crossing.into()).map(|side| side % 4) {
            let for_x = self.x.map(|at| along_z[side] * (at - x[side]));
            let for_z = self.rows().map(|at| along_x[side] * (at - z[side]) + spare[side]);
            mask &= Self::all(for_x, for_z, Vec4::cmple);
        }
        mask
    }

    /// As [`Self::near_triangle`], where the heights are the same for every node.
    #[inline]
    pub(super) fn near_triangle_in(&self, mask: u64, facet: &Facet, reach: f32, [bottom, top]: [f32; 2]) -> u64 {
        if bottom > facet.extent.high.y || top < facet.extent.low.y {
            return 0;
        }
        let normal = facet.normal;
        let thickness = Vec4::splat((top - bottom) * (normal.y / 2.0) + plan(normal).length() * reach);
        let for_x = self.x.map(|x| x * normal.x);
        let for_z = self.rows().map(|z| z * normal.z + ((bottom + top) * (normal.y / 2.0) - facet.offset));
        let near_plane = mask & Self::all(for_x, for_z, |x, z| (x + z).abs().cmple(thickness));
        if near_plane == 0 || facet.is_upright() { near_plane } else { self.covered(near_plane, facet, reach) }
    }

    /// The nodes of a mask where a triangle may come within `reach`, between the heights that `band` gives for them.
    /// The mask must be [near](Self::near) its box.
    #[inline(always)]
    pub(super) fn near_triangle(&self, mask: u64, facet: &Facet, reach: f32, band: impl Fn(Quad) -> [Vec4; 2]) -> u64 {
        let normal = facet.normal;
        let aside = Vec4::splat(plan(normal).length() * reach);
        let near_plane = self.select(mask, |quad| {
            let [bottom, top] = band(quad);
            let from_plane = quad.x * normal.x + (bottom + top) * (normal.y / 2.0) + (quad.z * normal.z - facet.offset);
            let meets_plane = from_plane.abs().cmple((top - bottom) * (normal.y / 2.0) + aside);
            meets_plane & bottom.cmple(Vec4::splat(facet.extent.high.y)) & top.cmpge(Vec4::splat(facet.extent.low.y))
        });
        // A wall has no inside as seen from above, and its plane says as much.
        if near_plane == 0 || facet.is_upright() { near_plane } else { self.covered(near_plane, facet, reach) }
    }

    /// The nodes of a mask that are within `reach` of a line, and within `depth` of its height at its nearest point.
    #[inline]
    pub(super) fn near_line(&self, mask: u64, &[from, to]: &[Vec3; 2], feet: &Heights, reach: f32, depth: f32) -> u64 {
        let near = mask & self.near(&Extent::around(from, to), reach);
        if near == 0 {
            return 0;
        }
        let along: Vec2 = plan(to - from);
        let per_square = 1.0 / along.length_squared().max(f32::MIN_POSITIVE);
        self.select(near, |quad| {
            let (x, z) = (quad.x - from.x, quad.z - from.z);
            let share = ((x * along.x + z * along.y) * per_square).max(Vec4::ZERO).min(Vec4::ONE);
            let (x, z) = (x - share * along.x, z - share * along.y);
            let rise = share * (to.y - from.y) + from.y - quad.read(feet);
            (x * x + z * z).cmple(Vec4::splat(reach * reach)) & rise.abs().cmple(Vec4::splat(depth))
        })
    }
}
