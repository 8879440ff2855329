//! The portals between the chunks of a world, as one side of each sees them.

use alloc::boxed::Box;

use super::memory::{Destination, Entrance, RememberedLeap, Way};
use super::{SectorId, Tables};
use crate::ChunkId;
use crate::format::{LeapRow, NONE, PortalRow, TICKS_PER_CELL, Table};
use crate::geometry::{Span, Vec2};

/// Chunks that are baked apart may trim the ground at a seam differently, by up to this many cells.
const TRIMMED_CELLS: f32 = 1.5;

/// Tells a stretch of a seam from all others, in a way that the chunks on both sides share.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeamKey {
    pub number: u32,
    /// The fractions of the way along the seam that it is between.
    pub range: [f32; 2],
    /// The overview's node on this side, and on the other. They are `NONE` for a seam that a patch has made.
    pub nodes: [u32; 2],
    /// The chunk on the other side.
    pub beyond: ChunkId,
}

crate::saved!(SeamKey { number, range, nodes, beyond });

/// A stretch of a seam that has one free sector on the side in question.
#[derive(Clone, Copy)]
pub(crate) struct SeamStretch {
    seam: PortalRow,
    side: usize,
    pub sector: SectorId,
    pub range: [f32; 2],
}

impl SeamKey {
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.number == other.number && self.range[0] <= other.range[1] && other.range[0] <= self.range[1]
    }
}

impl SeamStretch {
    /// All of a seam, whatever is cut into its sector.
    pub(crate) fn whole(seam: PortalRow, side: usize) -> Self {
        Self { seam, side, sector: SectorId(seam.leap.sectors[side]), range: [0.0, 1.0] }
    }

    fn key(&self) -> SeamKey {
        let PortalRow { far, nodes, far_square, .. } = self.seam;
        let nodes = [nodes[self.side], nodes[1 - self.side]];
        SeamKey { number: far, range: self.range, nodes, beyond: ChunkId::new(far_square) }
    }

    fn span(&self, tables: &Tables<'_>, side: usize) -> Span {
        let whole = tables.span(self.seam.leap.spans[side]);
        Span::new(whole.at(self.range[0]), whole.at(self.range[1]))
    }

    /// `None` if it is where a leap lands.
    pub(crate) fn way_out(&self, tables: &Tables<'_>) -> Option<Way> {
        let is_border = self.seam.border().is_some();
        if !is_border && self.side == 1 {
            return None;
        }
        let spans = [self.side, 1 - self.side].map(|side| self.span(tables, side));
        let to = match self.seam.opening_heights() {
            None => Destination::Seam(self.key()),
            Some([start, end]) => Destination::Ground {
                height: match is_border {
                    true => tables.ground(self.sector).height(spans[0].at(0.5)),
                    false => start + (end - start) * self.range[0].midpoint(self.range[1]),
                },
                reach: TRIMMED_CELLS * TICKS_PER_CELL as f32 * tables.tick,
            },
        };
        Some(Way { spans, leap: (!is_border).then(|| tables.remembered_leap(self.seam.leap)), to })
    }

    /// `None` if it is where a leap starts, or if the other side finds it by position.
    pub(crate) fn entrance(&self, into: u32) -> Option<Entrance> {
        let can_enter = self.seam.far != NONE && (self.seam.border().is_some() || self.side == 1);
        can_enter.then(|| Entrance { seam: self.key(), into })
    }
}

impl<'a> Tables<'a> {
    pub(crate) fn remembered_leap(&self, leap: LeapRow) -> Box<RememberedLeap> {
        Box::new(RememberedLeap { row: LeapRow { zone: 0, ..leap }, areas: self.areas_of_zone(leap.zone).collect() })
    }

    /// The seams that lead to a chunk which is not loaded, each with the side that is.
    pub(crate) fn open_seams(&self) -> impl Iterator<Item = (PortalRow, usize)> {
        let sides = self.rows::<PortalRow>(Table::Seams).filter_map(|seam| Some((seam, seam.near_side()?)));
        sides.filter(|(seam, _)| seam.far != NONE || self.is_unloaded(ChunkId::new(seam.far_square)))
    }

    /// The stretches of a seam that have free ground on one side.
    pub(crate) fn stretches(&self, seam: PortalRow, side: usize) -> impl Iterator<Item = SeamStretch> {
        let span = self.span(seam.leap.spans[side]);
        let slack = 2.0 * self.slack(span.from);
        let low = span.from.least(span.to) - Vec2::new(slack, slack);
        let high = span.from.greatest(span.to) + Vec2::new(slack, slack);
        let baked = SectorId(seam.leap.sectors[side]);
        self.pieces(baked, [low, high]).filter(|&piece| !self.is_covered(piece)).filter_map(move |sector| {
            if sector == baked {
                return Some(SeamStretch::whole(seam, side));
            }
            let ground = self.ground(sector);
            let on_span = ground.sides().flat_map(|side| [span.nearest_t(side.from), span.t_toward(side)]);
            let touching =
                on_span.chain([0.0, 0.5, 1.0]).filter(|&t| ground.nearest(span.at(t)).distance(span.at(t)) <= slack);
            let range = touching.map(|t| [t; 2]).reduce(|[first, last], [t, _]| [first.min(t), last.max(t)])?;
            Some(SeamStretch { seam, side, sector, range })
        })
    }
}
