//! What in a map can cost less than walking, gathered once so that no search goes through all its names and portals.

use super::Tables;
use crate::format::{NONE, NameRow, Table};
use crate::geometry::{Span, Vec2, lesser};

/// So many short cuts are weighed one by one.
const LISTED: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Bargains {
    /// The least that an area multiplies a distance by, or 1.
    pub least_rate: f32,
    /// Rows of the leaps table: custom portals that cost less than the distance that they cover. The rest are `NONE`.
    pub listed: [u32; LISTED],
    /// The least and greatest corner of where all other custom portals are left.
    pub other_exits: Span,
    /// The least cost of any short cut among those.
    pub other_cost: f32,
}

impl Default for Bargains {
    fn default() -> Self {
        let nowhere = Span::new(Vec2::new(f32::MAX, f32::MAX), Vec2::new(f32::MIN, f32::MIN));
        Self { least_rate: 1.0, listed: [NONE; LISTED], other_exits: nowhere, other_cost: f32::INFINITY }
    }
}

impl Bargains {
    #[cold]
    pub(crate) fn new(tables: &Tables<'_>) -> Self {
        let mut bargains = Self::default();
        for row in tables.rows::<NameRow>(Table::Names).filter(|row| row.action == NONE) {
            bargains.least_rate = lesser(row.cost, bargains.least_rate);
        }
        let mut places = bargains.listed.iter_mut();
        for (row, leap) in tables.custom_leaps() {
            let [entry, exit] = leap.spans.map(|span| tables.point_at(span.start));
            let cost = tables.row::<NameRow>(Table::Names, leap.name).cost;
            if cost < entry.distance(exit) {
                if let Some(place) = places.next() {
                    *place = row;
                    continue;
                }
                bargains.other_cost = lesser(cost, bargains.other_cost);
            }
            let Span { from: low, to: high } = bargains.other_exits;
            bargains.other_exits = Span::new(low.least(exit), high.greatest(exit));
        }
        bargains
    }
}
