//! What in a map can cost less than walking, gathered once so that no search goes through all its names and portals.

use super::Tables;
use crate::format::{NONE, NameRow, Table};
use crate::geometry::{Span, Vec2, lesser};

/// So many short cuts are weighed one by one.
const LISTED: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Shortcuts {
    /// The least that an area multiplies a distance by, or 1.
    pub least_rate: f32,
    /// Rows of the leaps table: custom portals that cost less than the distance that they cover. The rest are `NONE`.
    pub listed: [u32; LISTED],
    /// The least and greatest corner of where all other custom portals are left.
    pub other_exits: Span,
    /// The least cost of any short cut among those.
    pub other_cost: f32,
    /// How much less than their lengths all the short cuts together cost.
    pub saving: f32,
}

crate::saved!(Shortcuts { least_rate, listed, other_exits, other_cost, saving });

impl Default for Shortcuts {
    fn default() -> Self {
        let nowhere = Span::new(Vec2::new(f32::MAX, f32::MAX), Vec2::new(f32::MIN, f32::MIN));
        Self { least_rate: 1.0, listed: [NONE; LISTED], other_exits: nowhere, other_cost: f32::INFINITY, saving: 0.0 }
    }
}

impl Shortcuts {
    pub(crate) fn new(tables: &Tables<'_>) -> Self {
        let mut shortcuts = Self::default();
        for row in tables.rows::<NameRow>(Table::Names).filter(|row| row.action == NONE) {
            shortcuts.least_rate = lesser(row.cost, shortcuts.least_rate);
        }
        let mut places = shortcuts.listed.iter_mut();
        for (row, leap) in tables.custom_leaps() {
            let [entry, exit] = leap.spans.map(|span| tables.point_at(span.start));
            let cost = tables.row::<NameRow>(Table::Names, leap.name).cost;
            if cost < entry.distance(exit) {
                shortcuts.saving += entry.distance(exit) - cost;
                if let Some(place) = places.next() {
                    *place = row;
                    continue;
                }
                shortcuts.other_cost = lesser(cost, shortcuts.other_cost);
            }
            let Span { from: low, to: high } = shortcuts.other_exits;
            shortcuts.other_exits = Span::new(low.least(exit), high.greatest(exit));
        }
        shortcuts
    }
}
