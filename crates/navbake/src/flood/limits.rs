//! The box that the feet must stay in: the bounds of the settings, and the window of a rebake.

use navcore::format::TILE_CELLS;
use rapier3d::parry::glamx::{IVec2, Vec3};

use super::checked::MOST_NUDGE;
use super::{Context, TileIndex};
use crate::Tile;
use crate::checker::page::{self, Page};

/// In a tile's coordinates.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    low: Vec3,
    high: Vec3,
}

impl Limits {
    /// `None` if the feet may be anywhere.
    pub(super) fn new(context: &Context<'_>, index: TileIndex, tile: &Tile) -> Option<Self> {
        let bounds = context.settings.bounds.map(|corners| {
            let [a, b] = corners.map(|corner| Vec3::from(tile.from_game(corner)));
            Self { low: a.min(b), high: a.max(b) }
        });
        let window = context.flooded.map(|window| {
            let [first, last] = window.0.map(|node| (node - IVec2::from(index) * TILE_CELLS).as_vec2());
            let [low, high] = [first - MOST_NUDGE, last + MOST_NUDGE].map(|cells| cells * context.body.cell);
            Self { low: Vec3::new(low.x, f32::MIN, low.y), high: Vec3::new(high.x, f32::MAX, high.y) }
        });
        bounds.into_iter().chain(window).reduce(|a, b| Self { low: a.low.max(b.low), high: a.high.min(b.high) })
    }

    #[inline]
    pub(super) fn hold(&self, point: [f32; 3]) -> bool {
        (self.low.cmple(point.into()) & self.high.cmpge(point.into())).all()
    }

    /// Whether they hold a column, at some height.
    pub(super) fn hold_column(&self, [x, z]: [f32; 2]) -> bool {
        self.hold([x, self.low.y, z])
    }

    pub(super) fn nodes_outside(&self, corner: [i32; 2], page: &Page<'_>, cell: f32) -> u64 {
        let holds = |bit: usize, height: f32| {
            let [x, z] = page::cells(corner, bit).map(|along| along as f32 * cell);
            self.hold([x, height, z])
        };
        if holds(0, page.range[0]) && holds(page::NODES - 1, page.range[1]) {
            return 0;
        }
        page::bits(page.floor).fold(0, |outside, bit| outside | u64::from(!holds(bit, page.heights[bit])) << bit)
    }
}
