//! The triangles that bear on one tile. They never change, so any number of threads may ask about them.

use super::bins::Bins;
use super::facet::{Facet, plan};
use super::shared_edges::SharedEdges;
use crate::checker::{faces, page};
use crate::{Body, Tile};

/// Surfaces this many radii apart are told apart. It is well above the rounding of a level far from its origin.
pub(super) const HAIR: f32 = 0.015;
/// A tile that has more small triangles than this gets bins of half the width.
const DETAILED: usize = 2000;

/// How far above or below the feet a brink matters: as far as the ground can rise or fall under the body.
#[inline]
pub(super) fn depth(body: &Body, radius: f32) -> f32 {
    (body.step + radius * body.gradient).min(0.95 * body.height)
}

pub(super) struct Surroundings {
    pub facets: Vec<Facet>,
    pub bins: Bins,
    pub body: Body,
    /// The least and greatest X and Z at which a brink can matter.
    pub range: [f32; 2],
    pub shared_edges: SharedEdges,
}

impl Surroundings {
    /// `asked` is how far outside the tile the feet may be.
    pub(super) fn new(facets: Vec<Facet>, tile: &Tile, asked: f32) -> Self {
        let body = *tile.body();
        // A bin is a whole number of pages wide, and no narrower than the body.
        let cells = ((2.0 * body.radius / body.cell) as u32).max(page::SIDE as u32).next_power_of_two();
        let least_width = cells as f32 * body.cell;
        let is_small = |facet: &&Facet| plan(facet.extent.high - facet.extent.low).max_element() < least_width / 2.0;
        let width = if facets.iter().filter(is_small).count() > DETAILED { least_width } else { 2.0 * least_width };
        // A face is followed beyond the places that are asked about.
        let binned = ((asked + faces::reach(&body)) / width).ceil() * width + body.cell / 2.0;
        let bin =
            || Bins::new(&facets, [-binned, tile.size() + binned], width, Self::reach(&body) + HAIR * body.radius);
        let match_edges = || SharedEdges::new(&facets);
        let (bins, shared_edges) =
            if tile.is_parallel { rayon::join(bin, match_edges) } else { (bin(), match_edges()) };
        let margin = asked.max(page::SIDE as f32 * body.cell) + body.clearance;
        Self { facets, bins, body, range: [-margin, tile.size() + margin], shared_edges }
    }

    /// How far from the feet a triangle may be in the body's way, with a hair to spare.
    #[inline]
    pub(super) fn reach(body: &Body) -> f32 {
        body.clearance + HAIR * body.radius
    }

    #[inline]
    pub(super) fn facet(&self, index: u32) -> &Facet {
        &self.facets[index as usize]
    }
}
