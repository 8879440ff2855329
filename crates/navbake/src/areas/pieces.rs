//! Sectors while they are being cut. Corners are rounded once, at the end, so that errors do not add up.

use navcore::geometry::{DividedSpan, Half};
use rapier3d::parry::glamx::DVec2;

use super::cut::{Division, Line, ON_LINE};
use crate::network::Network;
use crate::sectors::{Border, Sector};

pub(super) struct Piece {
    /// The number of the sector that it is cut from, among those that were taken.
    whole: usize,
    pub outline: Vec<DVec2>,
    pub areas: Vec<usize>,
    joins: Vec<usize>,
}

/// A border. Its sectors are numbered as if the pieces followed the network's own.
#[derive(Clone, Copy)]
struct Join {
    ends: [DVec2; 2],
    sectors: [usize; 2],
}

pub(super) struct Pieces {
    pub pieces: Vec<Piece>,
    joins: Vec<Join>,
    /// The number of sectors that stay in the network.
    first: usize,
}

impl Pieces {
    /// One piece for each of the sectors that were taken from a network, which has `first` left.
    pub(super) fn new(first: usize, sectors: &[Sector], borders: &[Border]) -> Self {
        let piece = |(whole, sector): (usize, &Sector)| {
            let outline = sector.corners.iter().map(|corner| corner.as_dvec2()).collect();
            Piece { whole, outline, areas: Vec::new(), joins: Vec::new() }
        };
        let mut pieces = Self { pieces: sectors.iter().enumerate().map(piece).collect(), joins: Vec::new(), first };
        for border in borders {
            pieces.add_join(Join { ends: border.ends.map(|end| end.as_dvec2()), sectors: border.sectors });
        }
        pieces
    }

    fn add_join(&mut self, join: Join) {
        for piece in join.sectors.into_iter().filter_map(|sector| sector.checked_sub(self.first)) {
            self.pieces[piece].joins.push(self.joins.len());
        }
        self.joins.push(join);
    }

    /// Makes the cuts of a division. New pieces go at the end.
    pub(super) fn apply(&mut self, piece: usize, division: &Division, area: usize) {
        match division {
            Division::Whole(is_in) => self.pieces[piece].areas.extend(is_in.then_some(area)),
            Division::Cut(line, halves) => {
                let outside = self.cut(piece, line);
                self.apply(piece, &halves[0], area);
                self.apply(outside, &halves[1], area);
            }
        }
    }

    /// Leaves a piece with what is inside a line, and returns a new one with the rest.
    fn cut(&mut self, piece: usize, line: &Line) -> usize {
        let added = self.pieces.len();
        let old = &mut self.pieces[piece];
        let [inside, outside] = line.split(&old.outline);
        let joins = std::mem::take(&mut old.joins);
        let mut on_line: Vec<DVec2> = inside.iter().copied().filter(|&at| line.beyond(at) >= -ON_LINE).collect();
        on_line.sort_by(|a, b| line.normal.perp_dot(*a).total_cmp(&line.normal.perp_dot(*b)));
        old.outline = inside;
        let new = Piece { whole: old.whole, outline: outside, areas: old.areas.clone(), joins: Vec::new() };
        self.pieces.push(new);
        let halves = [piece, added].map(|piece| self.first + piece);
        for number in joins {
            let Join { ends: [from, mut to], sectors } = self.joins[number];
            let sectors_in = |half: Half| sectors.map(|own| if own == halves[0] { halves[half as usize] } else { own });
            let DividedSpan { first, crossing } = line.divide([from, to]);
            if let Some(t) = crossing {
                let middle = from.lerp(to, t);
                self.add_join(Join { ends: [middle, to], sectors: sectors_in(first.other()) });
                to = middle;
            }
            self.joins[number] = Join { ends: [from, to], sectors: sectors_in(first) };
            self.pieces[[piece, added][first as usize]].joins.push(number);
        }
        self.add_join(Join { ends: [on_line[0], on_line[on_line.len() - 1]], sectors: halves });
        added
    }

    /// Adds to a network the pieces that `is_kept` accepts, and the borders between them.
    pub(super) fn store(self, wholes: &[Sector], network: &mut Network, is_kept: impl Fn(&Piece) -> bool) {
        let store = |piece: Piece| {
            is_kept(&piece).then(|| {
                let sector = network.add_sector(wholes[piece.whole].part(&piece.outline));
                network.areas_of[sector] = piece.areas;
                if network.sectors[sector].corners != wholes[piece.whole].corners {
                    network.offcuts.insert(sector);
                }
                sector
            })
        };
        let numbers: Vec<Option<usize>> = self.pieces.into_iter().map(store).collect();
        let number = |sector: usize| sector.checked_sub(self.first).map_or(Some(sector), |piece| numbers[piece]);
        for Join { ends, sectors } in self.joins {
            if let [Some(a), Some(b)] = sectors.map(number) {
                network.add_border(Border { ends: ends.map(|end| end.round().as_ivec2()), sectors: [a, b] });
            }
        }
    }
}
