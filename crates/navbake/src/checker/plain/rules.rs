//! Where a body can stand and step, in terms of ray casts and shape casts alone.
//!
//! A body stands where a foot could feel its way from the middle to the rim along every spoke, and where a cylinder
//! that starts a step above all that ground touches nothing.

use std::f32::consts::{PI, TAU};

use rapier3d::parry::math::{Vec2, Vec3};

use super::queries::Queries;
use crate::angle;
use crate::checker::faces::{self, Place, Under};
use crate::{Body, Footing, Sweep, TileChecker};

/// With this many, a square corner of a hole reaches at most a fifth of a radius under the rim unnoticed.
const SPOKES: u32 = 16;
/// Where two spokes end on different ground, the angle between them is halved this many times to find the edge.
const HALVINGS: u32 = 4;
/// The ground is felt at places this many radii apart: half the width of the narrowest hole that counts.
pub(super) const FEEL: f32 = 0.25;
/// Along a step, the whole body is tested at places this many radii apart, and swept between them.
const STRIDE: f32 = 0.5;
/// A shape that only touches reports a hit, so tests keep this many radii clear: 1 mm for a person.
const SKIN: f32 = 0.003;
/// A slot's width is measured in this many directions, and in this many parts of the widest slot.
const SLOT_DIRECTIONS: u32 = 8;
const SLOT_PARTS: u32 = 16;
/// The parts that measuring may add to a slot's width: one at each side, and one for crossing it aslant.
const SLOT_ERROR: u32 = 3;
/// A node stands for the ground within this many cells of it, which is half a cell's diagonal.
const NODE_REACH: f32 = 0.7;
/// A floor beside the feet is looked for on this many rings.
const RINGS: u32 = 16;

/// How far from the feet a query can reach.
pub(super) fn reach(body: &Body) -> f32 {
    body.clearance + faces::reach(body) + 2.0 * body.slot()
}

pub(super) fn lifted(at: Vec2, height: f32) -> [f32; 3] {
    [at.x, height, at.y]
}

fn spokes() -> impl Iterator<Item = Vec2> {
    (0..SPOKES).map(|spoke| angle::direction(TAU * spoke as f32 / SPOKES as f32))
}

/// Where the feet are.
#[derive(Clone, Copy)]
struct Feet {
    at: Vec2,
    height: f32,
}

/// A [`TileChecker`] over any engine's queries.
pub(super) struct Rules<Q> {
    queries: Q,
    body: Body,
    /// The lowest and highest points of the level.
    heights: [f32; 2],
}

impl<Q: Queries> Rules<Q> {
    pub(super) fn new(queries: Q, body: Body, heights: [f32; 2]) -> Self {
        Self { queries, body, heights }
    }

    pub(super) fn queries(&self) -> &Q {
        &self.queries
    }

    pub(super) fn skin(&self) -> f32 {
        SKIN * self.body.radius
    }

    pub(super) fn body(&self) -> &Body {
        &self.body
    }

    /// The widest that a slot may measure and still be no edge.
    pub(super) fn widest_slot(&self) -> f32 {
        self.body.slot() * (SLOT_PARTS + SLOT_ERROR) as f32 / SLOT_PARTS as f32
    }

    pub(super) fn under(&self, at: Vec2, [bottom, top]: [f32; 2]) -> Under {
        let Some(hit) = self.queries.cast_ray(lifted(at, top), [0.0, -1.0, 0.0], (top - bottom).max(0.0)) else {
            return Under::Nothing;
        };
        let [x, y, z] = hit.normal;
        let (height, rise) = (top - hit.distance, Vec2::new(x, z) / -y);
        if rise.length() <= self.body.gradient { Under::Floor(height, rise) } else { Under::Steep(height, rise) }
    }

    pub(super) fn floor(&self, at: Vec2, window: [f32; 2]) -> Option<f32> {
        match self.under(at, window) {
            Under::Floor(height, _) => Some(height),
            _ => None,
        }
    }

    /// If `at` is over a slot, with floor between two heights on both sides: the height of the nearer side.
    fn across_slot(&self, at: Vec2, window: [f32; 2]) -> Option<f32> {
        let (part, most) = (self.body.slot() / SLOT_PARTS as f32, SLOT_PARTS + SLOT_ERROR);
        let side = |way: Vec2, most: u32| {
            (1..=most).find_map(|parts| Some((parts, self.floor(at + way * (part * parts as f32), window)?)))
        };
        (0..SLOT_DIRECTIONS).find_map(|direction| {
            let way = angle::direction(PI * direction as f32 / SLOT_DIRECTIONS as f32);
            let one = side(way, most)?;
            let other = side(-way, most - one.0)?;
            Some(if one.0 <= other.0 { one.1 } else { other.1 })
        })
    }

    /// On a riser, the feet count as being on the nearest floor that is within a step.
    fn floor_beside_riser(&self, at: Vec2, face: f32, [bottom, top]: [f32; 2]) -> Option<f32> {
        let window = [bottom.max(face - self.body.step), top.min(face + self.body.step)];
        let mut rings = (1..=RINGS).map(|ring| self.body.clearance * ring as f32 / RINGS as f32);
        rings.find_map(|distance| spokes().find_map(|way| self.floor(at + way * distance, window)))
    }

    /// The feet at `at`, when they come from a neighbour at height `near`.
    fn feet(&self, at: Vec2, near: f32) -> Option<Feet> {
        let window = [near - self.body.climb, near + self.body.climb];
        let height = match self.under(at, window) {
            Under::Floor(height, _) if height >= near - self.body.step => height,
            Under::Floor(height, _) => self.across_slot(at, [height + self.body.step, window[1]]).unwrap_or(height),
            Under::Steep(height, rise) if faces::is_bank(&self.body, rise.length()) => {
                self.is_step(Place { at, height, rise }).then_some(height)?
            }
            Under::Steep(face, _) => self.floor_beside_riser(at, face, window)?,
            Under::Nothing => self.across_slot(at, window)?,
        };
        let is_buried =
            height + self.body.step > window[1] && self.floor(at, [window[1], height + self.body.step]).is_some();
        (!is_buried).then_some(Feet { at, height })
    }

    /// Feels the ground for `length` from the feet, and gives `visit` the distance and height of each floor found.
    /// Returns the last floor's height, unless it meets an edge, a wall or too high a step.
    fn feel(&self, feet: Feet, way: Vec2, length: f32, mut visit: impl FnMut(f32, f32)) -> Option<f32> {
        let (step, longest) = (self.body.step, FEEL * self.body.radius);
        let head = feet.height + self.body.height - self.skin();
        let (mut done, mut stride, mut ground) = (0.0, longest, feet.height);
        let mut last = self.under(feet.at, [ground - step, ground + step]);
        let mut last_floor = None;
        while done < length {
            let next = (done + stride).min(length);
            let (from, to) = (feet.at + way * done, feet.at + way * next);
            if let Under::Floor(height, rise) = last {
                last_floor = Some(Place { at: from, height, rise });
            }
            let is_walled = self.is_walled(from, way, next - done, [feet.height, ground]);
            let found = self.under(to, [ground - step, head.max(ground + step)]);
            let is_low = |height: f32| !is_walled && height <= ground + step;
            let goes_on = match (last, found) {
                (Under::Floor(before, rise), Under::Floor(height, _))
                    if is_low(height) && (before + rise.dot(to - from) - height).abs() <= self.skin() =>
                {
                    true
                }
                (Under::Steep(..) | Under::Nothing, Under::Steep(height, _)) if is_low(height) => true,
                // A step is measured from the very edge of the floor, so close in on that.
                (Under::Floor(..), _) | (_, Under::Floor(..)) if stride > self.skin() => {
                    stride /= 2.0;
                    continue;
                }
                (Under::Floor(..) | Under::Nothing, Under::Floor(height, rise)) => {
                    is_low(height)
                        && last_floor.is_none_or(|before| self.is_stair(before, Place { at: to, height, rise }))
                }
                (Under::Floor(edge, floor), Under::Steep(height, face)) => {
                    is_low(height)
                        && self.is_kerb(Place { at: from, height: edge, rise: floor }, face, way, length - next)
                }
                (Under::Steep(below, face), Under::Floor(edge, floor)) => {
                    let is_crease = (below + face.dot(to - from) - edge).abs() <= 2.0 * self.skin();
                    (is_crease || is_low(edge))
                        && self.is_kerb(Place { at: to, height: edge, rise: floor }, face, -way, length - next)
                }
                // A face that rises beside higher floor is a step from that floor.
                (Under::Steep(..), Under::Steep(height, _)) => {
                    let beside = |way: Vec2| self.floor(to + way * (2.0 * longest), [height - step, height]).is_some();
                    spokes().any(beside)
                }
                (_, Under::Nothing) => !is_walled && self.across_slot(to, [ground - step, ground + step]).is_some(),
                _ => false,
            };
            if !goes_on {
                return None;
            }
            if let Under::Floor(height, _) = found {
                ground = height;
                visit(next, height);
            }
            (done, stride, last) = (next, longest.min(2.0 * stride), found);
        }
        Some(ground)
    }

    /// The heights between which a body of `radius` is clear, if it can stand.
    fn fit(&self, feet: Feet, radius: f32) -> Option<[f32; 2]> {
        // A wider test stands for the true body anywhere inside it, so headroom counts from the highest such place.
        let (spare, mut highest, mut resting) = (radius - self.body.radius, feet.height, feet.height);
        let mut visit = |distance: f32, height: f32| {
            highest = highest.max(height);
            if distance <= spare {
                resting = resting.max(height);
            }
        };
        let mut spoke = |way: Vec2| Some((way, self.feel(feet, way, radius - self.skin(), &mut visit)?));
        let ends: Vec<(Vec2, f32)> = spokes().map(&mut spoke).collect::<Option<_>>()?;
        for (&(mut one), &(mut other)) in ends.iter().zip(ends.iter().cycle().skip(1)) {
            for _ in 0..if (one.1 - other.1).abs() > self.body.step / 2.0 { HALVINGS } else { 0 } {
                let middle = spoke((one.0 + other.0).normalize())?;
                *if (middle.1 - one.1).abs() < (middle.1 - other.1).abs() { &mut one } else { &mut other } = middle;
            }
        }
        if spare > 0.0 {
            resting = resting.max(self.highest_in_cell(feet));
        }
        let top = resting + self.body.height - self.skin();
        let trunk = [(highest + self.body.step + self.skin()).min(top - self.skin()), top];
        (!self.touches(feet.at, Vec2::ZERO, radius, trunk)).then_some(trunk)
    }

    /// The highest that the feet get on the ground that a node stands for. A step up there lifts the head too.
    fn highest_in_cell(&self, feet: Feet) -> f32 {
        let window = [feet.height, feet.height + self.body.climb];
        let floor = |way: Vec2| self.floor(feet.at + way * (NODE_REACH * self.body.cell), window);
        [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().filter_map(floor).fold(feet.height, f32::max)
    }

    fn touches(&self, at: Vec2, by: Vec2, radius: f32, [bottom, top]: [f32; 2]) -> bool {
        let sweep = Sweep::new(lifted(at, bottom), lifted(at + by, bottom), radius - self.skin(), top - bottom);
        bottom < top && self.queries.touches(&sweep)
    }

    /// The height at which a straight walk ends, if nothing stops it.
    fn walk(&self, from: Vec3, to: Vec2) -> Option<f32> {
        let (start, radius) = (Vec2::new(from.x, from.z), self.body.radius);
        let strides = (start.distance(to) / (STRIDE * radius).min(self.body.cell)).ceil();
        let mut feet = self.feet(start, from.y)?;
        let mut trunk = self.fit(feet, radius)?;
        for count in 1..=strides as u32 {
            let next = self.feet(start.lerp(to, count as f32 / strides), feet.height)?;
            let next_trunk = self.fit(next, radius)?;
            let shared = [trunk[0].max(next_trunk[0]), trunk[1].min(next_trunk[1])];
            if self.touches(feet.at, next.at - feet.at, radius, shared) {
                return None;
            }
            (feet, trunk) = (next, next_trunk);
        }
        Some(feet.height)
    }
}

impl<Q: Queries> TileChecker for Rules<Q> {
    fn stand(&mut self, [x, near, z]: [f32; 3]) -> Footing {
        let feet = self.feet(Vec2::new(x, z), near).filter(|&feet| self.fit(feet, self.body.clearance).is_some());
        feet.map_or(Footing::Blocked, |feet| Footing::Ground(feet.height))
    }

    fn step(&mut self, from: [f32; 3], [x, y, z]: [f32; 3]) -> bool {
        self.walk(from.into(), Vec2::new(x, z)).is_some_and(|height| (height - y).abs() <= self.body.climb)
    }

    fn is_clear(&mut self, sweep: &Sweep) -> bool {
        !self.queries.touches(sweep)
    }

    fn floors(&mut self, at: [f32; 2], heights: &mut Vec<f32>) {
        let [bottom, mut top] = [self.heights[0] - self.body.step, self.heights[1] + self.body.step];
        while let Under::Floor(height, _) | Under::Steep(height, _) = self.under(at.into(), [bottom, top]) {
            heights.push(height);
            // Anything closer below has no headroom.
            top = (height - self.body.height / 2.0).min(top.next_down());
            if top <= bottom {
                break;
            }
        }
    }
}
