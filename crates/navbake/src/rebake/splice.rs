//! Puts the new ground inside a window in place of the old, and checks that the two agree at its sides.

use navcore::format::TICKS_PER_CELL;
use rapier3d::parry::glamx::{DVec2, IVec2};

use super::merged_sectors::{MergedSectors, Origin, between, outline, stretch_on};
use crate::Body;
use crate::flood::Window;
use crate::network::Network;
use crate::portals::match_openings;
use crate::sectors::{Border, Opening, TRIM, nearest_between};

const CELL: f64 = TICKS_PER_CELL as f64;
/// Two bakes of one wall can be this many ticks apart.
const PLAY: f64 = (TRIM as f64 + 1.0) * CELL;
/// Ground within this many radii of other ground has no wall between.
const BESIDE_RADII: f64 = 1.5;

/// A stretch of a window's side where ground went on across it, before the ground on one side was taken away.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub ends: [DVec2; 2],
    /// The piece that is left.
    pub piece: usize,
}

/// A point of the ground, in ticks, and its height.
#[derive(Clone, Copy)]
pub(super) struct GroundPoint {
    pub at: DVec2,
    pub height: f32,
}

impl MergedSectors {
    /// Cuts some pieces along a window's sides, and returns those parts that are inside it.
    pub(crate) fn cut_out(&mut self, pieces: impl Iterator<Item = usize>, window: Window) -> Vec<usize> {
        let [low, high] = window.ticks();
        let cut = |piece: usize| {
            let sector = &self.pieces[piece].sector;
            let [least, most] = sector.bounds();
            let inside =
                || (0..2).fold(outline(sector), |outline, axis| between(&outline, axis, [low[axis], high[axis]]));
            if least.cmpge(high).any() || most.cmple(low).any() || inside().is_empty() {
                return None;
            }
            (0..2).try_fold(piece, |piece, axis| {
                let [_, rest] = self.cut(piece, axis, low[axis]);
                self.cut(rest?, axis, high[axis])[0]
            })
        };
        pieces.filter_map(cut).collect()
    }

    /// Removes some pieces, and returns where the others had borders with them.
    pub(super) fn remove_all(&mut self, doomed: &[usize]) -> Vec<Crossing> {
        doomed.iter().for_each(|&piece| self.pieces[piece].origin = Origin::Gone);
        let borders: Vec<Border> = doomed.iter().flat_map(|&piece| self.take_borders(piece)).collect();
        let crossing = |border: Border| {
            let piece = border.sectors.into_iter().find(|&piece| self.pieces[piece].origin != Origin::Gone)?;
            Some(Crossing { ends: border.ends.map(|end| end.as_dvec2()), piece })
        };
        borders.into_iter().filter_map(crossing).collect()
    }

    /// Joins the pieces that face each other across a window's sides. Returns the first of the borders that it adds.
    pub(super) fn join_across(&mut self, window: Window, body: &Body) -> usize {
        let corners = window.ticks();
        let mut openings = Vec::new();
        let mut pieces = Vec::new();
        let mut sectors = Vec::new();
        for (number, piece) in self.pieces.iter().enumerate().filter(|(_, piece)| piece.origin != Origin::Gone) {
            let first = openings.len();
            for (axis, at) in (0..2).flat_map(|axis| corners.map(|corner| (axis, corner[axis]))) {
                let Some(ends) = stretch_on(&piece.sector.corners, axis, at) else { continue };
                let [from, to] = ends.map(|end| end.clamp(corners[0], corners[1]));
                // An opening has its sector on the left.
                let is_forward = (piece.sector.bounds()[0][axis] < at) == (axis == 0);
                let ends: [IVec2; 2] = if is_forward { [from, to] } else { [to, from] };
                openings.extend((from != to).then_some(Opening { ends, sector: sectors.len() }));
            }
            if openings.len() > first {
                pieces.push(number);
                sectors.push(piece.sector.clone());
            }
        }
        let first = self.borders.len();
        for border in match_openings(openings, &sectors, body.same_floor()) {
            self.add_border(Border { sectors: border.sectors.map(|sector| pieces[sector]), ..border });
        }
        first
    }

    /// The borders from `first_seam` on that a piece or its neighbours have.
    fn seams_near(&self, piece: usize, first_seam: usize) -> impl Iterator<Item = [DVec2; 2]> {
        let borders =
            std::iter::once(piece).chain(self.neighbours(piece)).flat_map(|piece| &self.pieces[piece].borders);
        borders
            .filter(move |&&border| border >= first_seam)
            .map(|&border| self.borders[border].ends.map(|end| end.as_dvec2()))
    }

    /// Where old ground went on into the window, and is now joined to nothing.
    pub(super) fn lost(&self, crossings: &[Crossing], first_seam: usize) -> Vec<GroundPoint> {
        let is_lost = |&&Crossing { ends, piece }: &&Crossing| {
            let is_near = |[own, other]: [[DVec2; 2]; 2]| {
                own.iter().any(|&end| nearest_between(other, end).distance(end) <= PLAY)
            };
            !self.seams_near(piece, first_seam).any(|seam| is_near([ends, seam]) || is_near([seam, ends]))
        };
        crossings.iter().filter(is_lost).map(|crossing| self.point_along(crossing, 0.5)).collect()
    }

    /// Where new ground goes on out of the window, and the map has none.
    pub(super) fn leaks(
        &self,
        crossings: &[Crossing],
        first_seam: usize,
        old: &Network,
        body: &Body,
    ) -> Vec<GroundPoint> {
        let beside = BESIDE_RADII * f64::from(body.radius / body.cell) * CELL;
        let leak = |crossing: &Crossing| {
            let seams: Vec<_> = self.seams_near(crossing.piece, first_seam).collect();
            let reach = if seams.is_empty() { beside } else { beside.max(PLAY) };
            let count = (crossing.ends[0].distance(crossing.ends[1]) / PLAY).ceil().max(1.0);
            (0..=count as u32).map(|point| self.point_along(crossing, f64::from(point) / count)).find(|point| {
                seams.iter().all(|&seam| nearest_between(seam, point.at).distance(point.at) > CELL)
                    && old.nearest(point.at, reach, point.height, body.same_floor()).is_none()
            })
        };
        crossings.iter().filter_map(leak).collect()
    }

    pub(super) fn point_along(&self, &Crossing { ends: [from, to], piece }: &Crossing, t: f64) -> GroundPoint {
        let at = from.lerp(to, t);
        GroundPoint { at, height: self.pieces[piece].sector.height(at) }
    }
}
