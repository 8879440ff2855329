//! Old and new sectors together, which can be cut along the lines of the grid and merged again.

use navcore::geometry::{DividedSpan, Half, clip, divide_span};
use rapier3d::parry::glamx::{DVec2, IVec2};

use crate::network::Network;
use crate::sectors::{Border, Sector};

#[derive(Default)]
pub(crate) struct MergedSectors {
    pub pieces: Vec<Piece>,
    /// Only those in the lists of pieces are in use.
    pub borders: Vec<Border>,
}

pub(crate) struct Piece {
    pub sector: Sector,
    pub areas: Vec<usize>,
    pub origin: Origin,
    pub borders: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// The old sector with this number, as it was.
    Kept(usize),
    /// Some or all of it is old ground.
    Altered,
    New,
    Gone,
}

/// The part of an outline that is from `low` to `high` along an axis.
pub(super) fn between(outline: &[DVec2], axis: usize, [low, high]: [i32; 2]) -> Vec<DVec2> {
    [(low, -1.0), (high, 1.0)].into_iter().fold(outline.to_vec(), |outline, (at, sign)| {
        let beyond = |point: DVec2| sign * (point[axis] - f64::from(at));
        if outline.iter().all(|&point| beyond(point) <= 0.0) {
            return outline;
        }
        let mut part = Vec::with_capacity(outline.len() + 1);
        clip(&outline, 0.0, beyond, |from, to, _| point_on_line([from, to], axis, at), |point| part.push(point));
        part
    })
}

/// Where a side meets a line. It is the same whichever way the side runs.
fn point_on_line([a, b]: [DVec2; 2], axis: usize, at: i32) -> DVec2 {
    let [from, to] = if a[axis] < b[axis] { [a, b] } else { [b, a] };
    let mut point = from.lerp(to, (f64::from(at) - from[axis]) / (to[axis] - from[axis]));
    point[axis] = at.into();
    point
}

pub(super) fn outline(sector: &Sector) -> Vec<DVec2> {
    sector.corners.iter().map(|corner| corner.as_dvec2()).collect()
}

/// The least and the greatest of a sector's corners that are on a line, if any is.
pub(crate) fn stretch_on(corners: &[IVec2], axis: usize, at: i32) -> Option<[IVec2; 2]> {
    let on_line = corners.iter().filter(|corner| corner[axis] == at);
    on_line.map(|&corner| [corner; 2]).reduce(|[low, high], [corner, _]| [low.min(corner), high.max(corner)])
}

impl MergedSectors {
    /// Adds the sectors and borders of a network, and returns the numbers of its pieces.
    pub(crate) fn add(&mut self, network: &Network, origin: impl Fn(usize) -> Origin) -> std::ops::Range<usize> {
        let first = self.pieces.len();
        for (number, (sector, areas)) in network.sectors.iter().zip(&network.areas_of).enumerate() {
            self.pieces.push(Piece {
                sector: sector.clone(),
                areas: areas.clone(),
                origin: origin(number),
                borders: Vec::new(),
            });
        }
        for border in &network.borders {
            self.add_border(Border { sectors: border.sectors.map(|sector| first + sector), ..*border });
        }
        first..self.pieces.len()
    }

    pub(super) fn add_border(&mut self, border: Border) {
        border.sectors.iter().for_each(|&piece| self.pieces[piece].borders.push(self.borders.len()));
        self.borders.push(border);
    }

    pub(super) fn beyond(&self, piece: usize, border: usize) -> usize {
        self.borders[border].sectors.iter().sum::<usize>() - piece
    }

    pub(super) fn neighbours(&self, piece: usize) -> impl Iterator<Item = usize> {
        self.pieces[piece].borders.iter().map(move |&border| self.beyond(piece, border))
    }

    /// Takes a piece's borders out, and returns them.
    pub(super) fn take_borders(&mut self, piece: usize) -> Vec<Border> {
        let own = std::mem::take(&mut self.pieces[piece].borders);
        for &border in &own {
            let other = self.beyond(piece, border);
            self.pieces[other].borders.retain(|&known| known != border);
        }
        own.into_iter().map(|border| self.borders[border]).collect()
    }

    pub(super) fn remove(&mut self, piece: usize) {
        self.take_borders(piece);
        self.pieces[piece].origin = Origin::Gone;
    }

    /// Cuts a piece along a line. Returns what is before the line and what is after it. The first keeps the number.
    pub(super) fn cut(&mut self, piece: usize, axis: usize, at: i32) -> [Option<usize>; 2] {
        let Piece { sector, areas, origin, .. } = &self.pieces[piece];
        let [low, high] = sector.bounds();
        if low[axis] >= at || high[axis] <= at {
            return if low[axis] >= at { [None, Some(piece)] } else { [Some(piece), None] };
        }
        let is_line = sector.corners.len() <= 2;
        let [before, after] =
            [[i32::MIN, at], [at, i32::MAX]].map(|range| sector.part(&between(&outline(sector), axis, range)));
        let origin = if *origin == Origin::New { Origin::New } else { Origin::Altered };
        let halves = [piece, self.pieces.len()];
        let ends = stretch_on(&before.corners, axis, at);
        self.pieces.push(Piece { sector: after, areas: areas.clone(), origin, borders: Vec::new() });
        self.pieces[piece].sector = before;
        self.pieces[piece].origin = origin;
        for Border { ends: [from, to], sectors } in self.take_borders(piece) {
            let sectors_in = |half: Half| sectors.map(|own| if own == piece { halves[half as usize] } else { own });
            let beyond = [from, to].map(|end| f64::from(end[axis]) - f64::from(at));
            let DividedSpan { first, crossing } = divide_span(beyond, 0.0, [0.0, 1.0]);
            let middle = crossing.map(|_| point_on_line([from.as_dvec2(), to.as_dvec2()], axis, at).round().as_ivec2());
            self.add_border(Border { ends: [from, middle.unwrap_or(to)], sectors: sectors_in(first) });
            if let Some(middle) = middle {
                self.add_border(Border { ends: [middle, to], sectors: sectors_in(first.other()) });
            }
        }
        // The first sector of a border is on its left.
        let sectors = if axis == 0 { halves } else { [halves[1], halves[0]] };
        ends.into_iter().for_each(|ends| self.add_border(Border { ends, sectors }));
        halves.map(|half| {
            // A tip that is narrower than a tick rounds to a line.
            let is_lost = !is_line && self.pieces[half].sector.corners.len() <= 2;
            if is_lost {
                self.remove(half);
            }
            (!is_lost).then_some(half)
        })
    }

    /// The pieces that are left, and for each its origin.
    pub(crate) fn into_network(self) -> (Network, Vec<Origin>) {
        let mut network = Network::default();
        let mut origins = Vec::new();
        let mut borders: Vec<usize> = Vec::new();
        let mut numbers = vec![0; self.pieces.len()];
        for (piece, number) in
            self.pieces.into_iter().zip(&mut numbers).filter(|(piece, _)| piece.origin != Origin::Gone)
        {
            *number = network.add_sector(piece.sector);
            if !piece.areas.is_empty() {
                network.offcuts.insert(*number);
            }
            network.areas_of[*number] = piece.areas;
            origins.push(piece.origin);
            borders.extend(piece.borders);
        }
        borders.sort_unstable();
        borders.dedup();
        for border in borders.into_iter().map(|border| self.borders[border]) {
            network.add_border(Border { sectors: border.sectors.map(|piece| numbers[piece]), ..border });
        }
        (network, origins)
    }
}
