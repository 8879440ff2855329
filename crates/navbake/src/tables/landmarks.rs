//! Walking distances from a few far-flung portals to the ends of every other, which guide a search.
//!
//! Distances spread from gate to gate as a wave that is straight along each gate. Every piece of the map that nothing
//! joins to the rest gets landmarks of its own.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use navcore::format::{BorderRow, LANDMARKS, LandmarkRow, LeapRow, NONE, SpanRow};
use navcore::geometry::{Vec2, wave};

use super::GoOn;
use crate::BakeError;

/// A gate is not spread from again for a gain of less than this share.
const WORTHWHILE: f32 = 0.002;

/// With fewer portals than this, a search is quicker without landmarks.
const LEAST_PORTALS: usize = 56;

/// A border, or one side of a leap. Lengths are in ticks.
struct Gate {
    ends: [Vec2; 2],
    width: f32,
    /// The second is `NONE` for a leap.
    sectors: [u32; 2],
    /// The other side of a leap, and the cost of getting there.
    across: Option<(usize, f32)>,
}

impl Gate {
    fn new(SpanRow { start, offset }: SpanRow, sectors: [u32; 2], across: Option<(usize, f32)>) -> Self {
        let from = Vec2::new(start[0] as f32, start[1] as f32);
        let by = Vec2::new(offset[0].into(), offset[1].into());
        Self { ends: [from, from + by], width: by.length(), sectors, across }
    }
}

struct Gates {
    all: Vec<Gate>,
    of_sector: Vec<Vec<u32>>,
}

/// The rows of the landmarks table, and the number of ticks that 1 stands for in them. `tick` is in game units.
pub(super) fn landmarks(
    sectors: usize,
    borders: &[BorderRow],
    leaps: &[LeapRow],
    tick: f32,
    go_on: &GoOn<'_>,
) -> Result<(Vec<LandmarkRow>, f32), BakeError> {
    if borders.len() + leaps.len() < LEAST_PORTALS {
        return Ok((Vec::new(), 0.0));
    }
    let gates = Gates::new(sectors, borders, leaps, tick);
    let (count, mut pieces) = (gates.all.len(), Vec::new());
    // The first spread finds the pieces, and the place in each that is furthest from anywhere.
    let mut scouted = vec![[f32::MAX; 2]; count];
    for gate in 0..count {
        if scouted[gate][0] == f32::MAX {
            pieces.push(gates.spread(gate, &mut scouted));
        }
    }
    let mut nearest: Vec<f32> = scouted.iter().map(|ends| ends[0]).collect();
    let mut distances: [Vec<[f32; 2]>; LANDMARKS] = std::array::from_fn(|_| vec![[f32::MAX; 2]; count]);
    for (landmark, distances) in distances.iter_mut().enumerate() {
        go_on()?;
        for furthest in
            pieces.iter().filter_map(|piece| piece.iter().max_by(|&&a, &&b| nearest[a].total_cmp(&nearest[b])))
        {
            gates.spread(*furthest, distances);
        }
        nearest
            .iter_mut()
            .zip(&*distances)
            .for_each(|(least, ends)| *least = if landmark == 0 { ends[0] } else { least.min(ends[0]) });
    }
    let unit = distances.iter().flatten().flatten().fold(1.0, |a: f32, &b| a.max(b)) / f32::from(i16::MAX);
    let row = |gate: usize| LandmarkRow {
        ends: [0, 1].map(|end| distances.each_ref().map(|all| (all[gate][end] / unit + 0.5) as i16)),
    };
    Ok(((0..borders.len() + leaps.len()).map(row).collect(), unit))
}

/// Measures walks between some points of some sectors.
pub(crate) struct Walks {
    gates: Gates,
    first_point: usize,
}

impl Walks {
    /// Each point is in ticks, and comes with its sector.
    pub(crate) fn new(
        sectors: usize,
        mut borders: Vec<BorderRow>,
        points: impl Iterator<Item = ([i32; 2], u32)>,
    ) -> Self {
        let first_point = borders.len();
        let gate = |(start, sector)| BorderRow { span: SpanRow { start, offset: [0; 2] }, sectors: [sector, NONE] };
        borders.extend(points.map(gate));
        Self { gates: Gates::new(sectors, &borders, &[], 1.0), first_point }
    }

    /// From one point to each, in ticks.
    pub(crate) fn from(&self, point: usize) -> Vec<f32> {
        let mut distances = vec![[f32::MAX; 2]; self.gates.all.len()];
        self.gates.spread(self.first_point + point, &mut distances);
        distances[self.first_point..].iter().map(|ends| ends[0]).collect()
    }
}

impl Gates {
    /// A portal's number is that of the gate where it is left. The gates where leaps are entered come last.
    fn new(sectors: usize, borders: &[BorderRow], leaps: &[LeapRow], tick: f32) -> Self {
        let mut all: Vec<Gate> = borders.iter().map(|border| Gate::new(border.span, border.sectors, None)).collect();
        for (side, others) in [(1, borders.len() + leaps.len()), (0, borders.len())] {
            all.extend((others..).zip(leaps).map(|(other, leap)| {
                // A filter can make a custom portal as cheap as it likes.
                let cost = if leap.name == NONE { leap.cost / tick } else { 0.0 };
                Gate::new(leap.spans[side], [leap.sectors[side], NONE], Some((other, cost)))
            }));
        }
        let mut of_sector = vec![Vec::new(); sectors];
        for (index, gate) in (0..).zip(&all) {
            gate.sectors
                .iter()
                .filter(|&&sector| sector != NONE)
                .for_each(|&sector| of_sector[sector as usize].push(index));
        }
        Self { all, of_sector }
    }

    /// Fills in the distances from the first end of one gate, and returns the gates that it comes to.
    fn spread(&self, source: usize, distances: &mut [[f32; 2]]) -> Vec<usize> {
        let key = |[a, b]: [f32; 2]| (a + b).to_bits();
        distances[source] = [0.0, self.all[source].width];
        let (mut open, mut reached) =
            (BinaryHeap::from([Reverse((key(distances[source]), source as u32, NONE))]), vec![source]);
        while let Some(Reverse((queued, index, behind))) = open.pop() {
            let (gate, own) = (&self.all[index as usize], distances[index as usize]);
            if queued != key(own) {
                continue;
            }
            let mut offer = |other: usize, new: [f32; 2], sector: u32| {
                let (known, width) = (distances[other], self.all[other].width);
                if (0..2).any(|end| new[end] + WORTHWHILE * (new[end].min(1e5) + width) < known[end]) {
                    reached.extend((known[0] == f32::MAX).then_some(other));
                    let [a, b] = [0, 1].map(|end| known[end].min(new[end]));
                    distances[other] = [a.min(b + width), b.min(a + width)];
                    // Where two waves meet, the gate has something new for both its sectors.
                    open.push(Reverse((
                        key(distances[other]),
                        other as u32,
                        if known[0] == f32::MAX { sector } else { NONE },
                    )));
                }
            };
            let beyond = wave(gate.ends, own);
            for sector in gate.sectors.into_iter().filter(|&sector| sector != NONE && sector != behind) {
                for &other in self.of_sector[sector as usize].iter().filter(|&&other| other != index) {
                    offer(other as usize, self.all[other as usize].ends.map(&beyond), sector);
                }
            }
            if let Some((other, cost)) = gate.across {
                offer(other, own.map(|distance| distance + cost), NONE);
            }
        }
        reached
    }
}
