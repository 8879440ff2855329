//! Distances from the landmarks to new portals, carried in from the baked portals round their sector.
//!
//! They are the distances with no obstacle in the way, so they stay a lower bound.

use alloc::vec::Vec;

use super::layer::{Layer, Root};
use super::leaps::Origin;
use super::plane::{Point, ends_of};
use crate::format::{LANDMARKS, LandmarkRow, NONE, Row, SpanRow};
use crate::geometry::{Vec2, greater, lesser, sqrt};
use crate::map::Tables;
use crate::{PortalId, SectorId};

/// A wave that runs along a portal would have no direction across it.
const STEEPEST: f32 = 0.9999;

/// Each landmark's distance as a straight wave that comes in through one portal, as the baker spreads it.
///
/// Lengths are in the table's units, from the corner of the sector's tile.
#[derive(Clone, Debug)]
struct Wave {
    from: Vec2,
    along: Vec2,
    width: f32,
    /// The distance at `from`, and how it grows along the portal.
    near: [f32; LANDMARKS],
    slope: [f32; LANDMARKS],
    /// How far along the portal the wave moves for each unit that it moves across.
    drift: [f32; LANDMARKS],
}

/// The waves into the baked sector that was last asked about.
#[derive(Clone, Debug, Default)]
pub(super) struct Waves {
    pub root: Option<u32>,
    origin: Point,
    /// The table's units in a tick.
    scale: f64,
    waves: Vec<Wave>,
}

impl Layer {
    /// From the landmarks to a point of a baked sector.
    pub(super) fn distances(&mut self, root: u32, point: Point) -> [i16; LANDMARKS] {
        if self.scratch.waves.root != Some(root) {
            self.list_borders(root);
        }
        self.distances_in_cut(root, point)
    }

    /// The same for one that is being cut, whose borders were listed before that began.
    pub(super) fn distances_in_cut(&mut self, root: u32, point: Point) -> [i16; LANDMARKS] {
        if self.scratch.waves.root.replace(root) != Some(root) {
            self.gather_waves(root);
        }
        self.scratch.waves.distances(point)
    }

    fn gather_waves(&mut self, root: u32) {
        self.scratch.waves.waves.clear();
        let unit = self.store.map().meta.landmark_unit;
        if !self.has_landmarks || unit == 0.0 {
            return;
        }
        let tables = self.store.map().tables();
        let waves = &mut self.scratch.waves;
        waves.origin = Point::of_ticks(tables.ground(SectorId(root)).tile());
        waves.scale = f64::from(tables.tick / unit);
        let Root { borders, leaps, .. } = self.roots[root as usize];
        for border in self.numbers.get(borders).iter().map(|&border| &self.borders[border as usize]) {
            waves.add(border.row.span, border.landmarks, 0.0);
        }
        let leaps = self.numbers.get(leaps).iter().map(|&leap| &self.leaps[leap]);
        for leap in leaps.filter(|leap| leap.origin != Origin::Link) {
            // A leap's row is for where it lands. Landmarks count it as two-way, and as free if it has a name.
            let cost = if leap.row.name == NONE { leap.row.cost / unit } else { 0.0 };
            for side in (0..2).filter(|&side| leap.row.sectors[side] == root) {
                waves.add(leap.row.spans[side], leap.landmarks, if side == 0 { cost } else { 0.0 });
            }
        }
    }

    /// Adds to what new ways can shorten a route by, or with a `sign` of -1 takes away.
    pub(super) fn count_short_cut(&mut self, gain: [i16; LANDMARKS], sign: i64) {
        for (sum, gain) in self.short_cuts.iter_mut().zip(gain) {
            *sum += sign * i64::from(gain);
        }
        self.store.changes().short_cuts = self.short_cuts.map(|sum| sum.min(i16::MAX.into()) as i16);
    }
}

impl Waves {
    fn distances(&self, point: Point) -> [i16; LANDMARKS] {
        let point = self.scaled(point);
        let mut least = [f32::MAX; LANDMARKS];
        for wave in &self.waves {
            let along = wave.along.dot(point - wave.from);
            let aside = wave.along.cross(point - wave.from).abs();
            for (n, least) in least.iter_mut().enumerate() {
                let through = lesser(greater(along - wave.drift[n] * aside, 0.0), wave.width);
                let beyond = sqrt((along - through) * (along - through) + aside * aside);
                *least = lesser(wave.near[n] + wave.slope[n] * through + beyond, *least);
            }
        }
        if self.waves.is_empty() { [0; LANDMARKS] } else { core::array::from_fn(|n| rounded(least[n])) }
    }

    fn scaled(&self, point: Point) -> Vec2 {
        ((point - self.origin) * self.scale).local(1.0)
    }

    fn add(&mut self, span: SpanRow, LandmarkRow { ends: [near, far] }: LandmarkRow, extra: f32) {
        let [from, to] = ends_of(span).map(|end| self.scaled(end));
        let width = from.distance(to);
        let per_width = if width > 0.0 { 1.0 / width } else { 0.0 };
        let slope: [f32; LANDMARKS] = core::array::from_fn(|n| {
            lesser(greater((f32::from(far[n]) - f32::from(near[n])) * per_width, -STEEPEST), STEEPEST)
        });
        self.waves.push(Wave {
            from,
            along: (to - from).unit().unwrap_or(Vec2::new(1.0, 0.0)),
            width,
            near: near.map(|near| f32::from(near) + extra),
            slope,
            drift: slope.map(|slope| slope / sqrt(1.0 - slope * slope)),
        });
    }
}

/// A baked portal's row, if the map has landmarks.
pub(super) fn row(tables: &Tables<'_>, portal: PortalId) -> LandmarkRow {
    tables.landmarks.get(portal.index()).map_or(LandmarkRow::default(), |row| LandmarkRow::read(row))
}

/// The row for the part of a portal that is between two values of `t`.
pub(super) fn part(whole: LandmarkRow, part: [f64; 2]) -> LandmarkRow {
    let [start, end] = whole.ends;
    let mut row = whole;
    for (distances, t) in row.ends.iter_mut().zip(part) {
        let t = t as f32;
        for n in 0..LANDMARKS {
            distances[n] = rounded(f32::from(start[n]) * (1.0 - t) + f32::from(end[n]) * t);
        }
    }
    row
}

/// The nearest distance that the table can hold. A cast would keep a loop of these out of the vector lanes.
#[inline(always)]
fn rounded(distance: f32) -> i16 {
    /// Adding this leaves no bits for a fraction, and the whole number in the lowest ones.
    const SHIFT: f32 = (3 << 22) as f32;
    let raised = lesser(distance + 0.5, i16::MAX.into());
    let nearest = raised + SHIFT;
    (nearest.to_bits() as i16).wrapping_sub(i16::from(nearest - SHIFT > raised))
}
