//! Walking distances between points of some sectors, for the edges of an overview.
//!
//! Distances spread from border to border as a wave that is straight along each border.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use navcore::format::{BorderRow, NONE, SpanRow};
use navcore::geometry::{Vec2, wave};

/// A stop is not spread from again unless that shortens its distance by this share.
const WORTHWHILE: f32 = 0.002;
/// The share is of at most this many ticks, so that long walks stay accurate.
const LONGEST_COUNTED: f32 = 1e5;
const UNREACHED: f32 = f32::MAX;

/// A place that distances are kept for: a border, or one of the points. Lengths are in ticks.
struct Stop {
    ends: [Vec2; 2],
    width: f32,
    /// The second is `NONE` for a point.
    sectors: [u32; 2],
}

pub(super) struct Walks {
    /// The borders, and then the points.
    stops: Vec<Stop>,
    first_point: usize,
    stops_of_sector: Vec<Vec<usize>>,
}

impl Stop {
    fn new(SpanRow { start, offset }: SpanRow, sectors: [u32; 2]) -> Self {
        let from = Vec2::new(start[0] as f32, start[1] as f32);
        let along = Vec2::new(offset[0].into(), offset[1].into());
        Self { ends: [from, from + along], width: along.length(), sectors }
    }

    fn sectors(&self) -> impl Iterator<Item = u32> {
        self.sectors.into_iter().filter(|&sector| sector != NONE)
    }

    /// The distances to its two ends once a new wave has come, unless that gains too little.
    fn shortened(&self, known: [f32; 2], new: [f32; 2]) -> Option<[f32; 2]> {
        let is_shorter = |end: usize| new[end] + WORTHWHILE * (new[end].min(LONGEST_COUNTED) + self.width) < known[end];
        let [start, end] = [0, 1].map(|end| known[end].min(new[end]));
        (0..2).any(is_shorter).then(|| [start.min(end + self.width), end.min(start + self.width)])
    }
}

impl Walks {
    /// Each point is in ticks, and comes with its sector.
    pub(super) fn new(sectors: usize, borders: &[BorderRow], points: &[([i32; 2], u32)]) -> Self {
        let mut stops: Vec<Stop> = borders.iter().map(|border| Stop::new(border.span, border.sectors)).collect();
        for &(start, sector) in points {
            stops.push(Stop::new(SpanRow { start, offset: [0; 2] }, [sector, NONE]));
        }
        let mut stops_of_sector = vec![Vec::new(); sectors];
        for (index, stop) in stops.iter().enumerate() {
            for sector in stop.sectors() {
                stops_of_sector[sector as usize].push(index);
            }
        }
        Self { stops, first_point: borders.len(), stops_of_sector }
    }

    /// From one point to each, in ticks.
    pub(super) fn from(&self, point: usize) -> Vec<f32> {
        let key = |[start, end]: [f32; 2]| (start + end).to_bits();
        let source = self.first_point + point;
        let mut distances = vec![[UNREACHED; 2]; self.stops.len()];
        distances[source] = [0.0; 2];
        let mut open = BinaryHeap::from([Reverse((key(distances[source]), source, NONE))]);
        while let Some(Reverse((queued, index, sector_behind))) = open.pop() {
            if queued != key(distances[index]) {
                continue;
            }
            let stop = &self.stops[index];
            let distance_to = wave(stop.ends, distances[index]);
            for sector in stop.sectors().filter(|&sector| sector != sector_behind) {
                for &next in self.stops_of_sector[sector as usize].iter().filter(|&&next| next != index) {
                    let known = distances[next];
                    let offered = self.stops[next].ends.map(&distance_to);
                    let Some(shorter) = self.stops[next].shortened(known, offered) else { continue };
                    distances[next] = shorter;
                    // Where two waves meet, the border has something new for both its sectors.
                    let behind = if known[0] == UNREACHED { sector } else { NONE };
                    open.push(Reverse((key(shorter), next, behind)));
                }
            }
        }
        distances[self.first_point..].iter().map(|ends| ends[0]).collect()
    }
}
