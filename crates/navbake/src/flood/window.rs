//! A rectangle of the grid, through all its storeys.

use navcore::format::{Frame, TICKS_PER_CELL, TILE_CELLS};
use rapier3d::parry::glamx::{DVec2, IVec2, Vec3};

use super::TileIndex;

/// Its least and greatest node, in cells from the map's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Window(pub [IVec2; 2]);

impl Window {
    /// No coordinate is further from the origin than this many cells, which is all that a file can hold.
    const FURTHEST: i32 = (i16::MAX as i32 - 1) * TILE_CELLS;

    /// The least that holds a box of ticks.
    pub(crate) fn round([low, high]: [DVec2; 2]) -> Self {
        let cell = f64::from(TICKS_PER_CELL);
        Self([(low / cell).floor().as_ivec2(), (high / cell).ceil().as_ivec2()]).grown(0)
    }

    pub(crate) fn grown(self, cells: i32) -> Self {
        self.grown_by([IVec2::splat(cells); 2])
    }

    /// With some more cells before and after it along each axis.
    pub(crate) fn grown_by(self, [before, after]: [IVec2; 2]) -> Self {
        let limit = IVec2::splat(Self::FURTHEST);
        Self(
            [self.0[0].saturating_sub(before), self.0[1].saturating_add(after)]
                .map(|corner| corner.clamp(-limit, limit)),
        )
    }

    pub(crate) fn with(self, other: Self) -> Self {
        Self([self.0[0].min(other.0[0]), self.0[1].max(other.0[1])])
    }

    /// Its part within another, or else the nearest part of that.
    pub(crate) fn within(self, Self([low, high]): Self) -> Self {
        Self(self.0.map(|corner| corner.clamp(low, high)))
    }

    pub(crate) fn ticks(self) -> [IVec2; 2] {
        self.0.map(|corner| corner * TICKS_PER_CELL)
    }

    /// In ticks.
    pub(crate) fn bounds(self) -> [DVec2; 2] {
        self.ticks().map(|corner| corner.as_dvec2())
    }

    /// Whether it meets a box of ticks, if only at its edge.
    pub(crate) fn meets(self, [least, most]: [DVec2; 2]) -> bool {
        let [low, high] = self.bounds();
        most.cmpge(low).all() && least.cmple(high).all()
    }

    pub(crate) fn holds(self, ticks: DVec2) -> bool {
        self.meets([ticks; 2])
    }

    /// Its least and greatest corner in the game's axes. It has no height.
    pub(crate) fn in_game(self, frame: Frame, cell: f32) -> [[f32; 3]; 2] {
        let corners = self.0.map(|corner| corner.as_vec2() * cell);
        let [a, b] = corners.map(|corner| Vec3::from(frame.to_game([corner.x, 0.0, corner.y])));
        [a.min(b).into(), a.max(b).into()]
    }

    /// The first and last tile.
    pub(crate) fn tiles(self) -> [TileIndex; 2] {
        self.0.map(|corner| corner.div_euclid(IVec2::splat(TILE_CELLS)).into())
    }

    pub(crate) fn cells(self) -> f64 {
        (self.0[1] - self.0[0]).as_dvec2().element_product()
    }
}
