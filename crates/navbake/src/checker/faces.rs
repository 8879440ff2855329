//! Decides whether a face is a step, from the ground along one line as it is seen from above.
//!
//! A *tread* is walkable ground at least a quarter of a radius deep. A *face* is all that lies between two treads:
//! risers, steep slopes and shallower ledges. The body crosses a face that is no higher than a step, or that is no
//! steeper overall than it can walk. Each checker looks at the ground in its own way, and both apply this rule.

use rapier3d::parry::math::Vec2;

use crate::Body;

/// In radii. A face that runs on for longer is no step, which keeps the rule local at a slope limit near zero.
const LONGEST_FACE: f32 = 64.0;
/// In radii: how closely the ends of a ledge are found.
const FINEST_STRIDE: f32 = 1.0 / 128.0;
/// In radii: how far from an edge the ground is first looked at, so that the edge's own floor is not found.
const FIRST_STRIDE: f32 = 1.0 / 64.0;
/// In radii. A lesser break in a floor is rounding.
const SEAM: f32 = 0.004;
/// In steps. A hump that is narrower than this, as a log is, is as high as its crest.
const WIDEST_HUMP: f32 = 2.0;
/// The places across that width at which the crest is looked for. They find a log's to within 1%.
const HUMP_SAMPLES: u32 = 32;

/// The highest surface at a place, between two heights.
#[derive(Clone, Copy, Debug)]
pub(super) enum Under {
    /// Its height, and its rise for each unit along X and Z.
    Floor(f32, Vec2),
    Steep(f32, Vec2),
    Nothing,
}

impl Under {
    pub(super) fn height(self) -> Option<f32> {
        match self {
            Self::Floor(height, _) | Self::Steep(height, _) => Some(height),
            Self::Nothing => None,
        }
    }
}

/// A point of the ground.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub at: Vec2,
    pub height: f32,
    /// For each unit along X and Z.
    pub rise: Vec2,
}

/// How far from a place the ground can bear on whether it is on a step, or at the top of one.
pub(super) fn reach(body: &Body) -> f32 {
    (longest_run(body) + body.slot()).max(WIDEST_HUMP * body.step)
}

/// How far below and above a place that ground can be.
pub(super) fn heights(body: &Body) -> [f32; 2] {
    [body.step + body.gradient * body.tread(), 2.0 * body.step]
}

/// Whether a steep face with this gradient is broad enough for the feet to follow it. Any steeper one is a riser.
pub(super) fn is_bank(body: &Body, gradient: f32) -> bool {
    gradient * body.slot() <= body.step
}

/// The most that a hump's crest can be above the edge of a floor that rises from there by `gradient`.
pub(super) fn highest_crest(body: &Body, gradient: f32) -> f32 {
    gradient.max(0.0) * WIDEST_HUMP * body.step / 2.0
}

/// Ground that has not fallen by a step in this distance, a slot included, is no steeper than the body can walk.
fn longest_run(body: &Body) -> f32 {
    body.slot() + (body.step / body.gradient).min(LONGEST_FACE * body.radius)
}

/// How a face ends, as seen from a place on it.
enum End {
    /// At ground that can be walked. These are the face's least and greatest heights up to there.
    Tread { low: f32, high: f32 },
    /// More than a step above the place.
    Above,
    /// More than a step below the place, or at nothing.
    Below,
}

/// A stretch of floor along the line.
struct Ledge {
    /// The distances at which it was first and last seen.
    start: f32,
    end: f32,
    /// What was seen at `end`.
    last: Under,
}

/// The rule, with a way to look at the ground.
pub(super) struct Faces<'a, Look> {
    pub body: &'a Body,
    /// The least depth of a tread.
    pub tread: f32,
    /// The widest slot that is not an edge.
    pub slot: f32,
    /// Finds the highest surface at a place, between two heights.
    pub look: Look,
}

impl<Look: Fn(Vec2, [f32; 2]) -> Under> Faces<'_, Look> {
    /// Whether the body may overhang the edge of a floor. What rises beyond it is left to the tests for obstacles.
    ///
    /// `crest` is called only if the floor's [crest](Self::crest) can matter, since that lies the other way.
    pub(super) fn leads_on(&self, edge: Place, outward: Vec2, crest: impl FnOnce() -> f32) -> bool {
        match self.follow(edge, outward) {
            End::Above => true,
            End::Below => false,
            End::Tread { low, .. } => {
                let spare = low + self.body.step - edge.height;
                highest_crest(self.body, -edge.rise.dot(outward)) <= spare || crest() <= spare
            }
        }
    }

    /// Whether the face under a place, from the tread below it to the tread above, is no higher than a step.
    pub(super) fn is_step(&self, place: Place) -> bool {
        let uphill = place.rise.normalize();
        let End::Tread { low, high } = self.follow(place, uphill) else { return false };
        let End::Tread { low: foot, high: other_high } = self.follow(place, -uphill) else { return false };
        high.max(other_high) - low.min(foot) <= self.body.step
    }

    /// Follows the ground from a place to the end of its face.
    fn follow(&self, from: Place, way: Vec2) -> End {
        let Body { step, radius, gradient, .. } = *self.body;
        let [below, above] = heights(self.body);
        let window = [from.height - below, from.height + above];
        let longest = longest_run(self.body);
        let mut ledges = Vec::new();
        let (mut low, mut high) = (from.height, from.height);
        let mut last = Under::Nothing;
        let mut done = 0.0;
        let mut supported = 0.0;
        let mut stride = FIRST_STRIDE * radius;
        while supported < longest {
            let next = done + stride;
            let seen = (self.look)(from.at + way * next, window);
            // A tread that slopes may pass out of a step's range after it has begun.
            let is_same_floor = self.is_one_floor(last, seen, way * stride);
            let is_too_low = !is_same_floor && seen.height().is_some_and(|height| height < from.height - step);
            let found = if is_too_low { Under::Nothing } else { seen };
            let has_floor = matches!(last, Under::Floor(..)) || matches!(seen, Under::Floor(..)) && !is_too_low;
            if has_floor && !is_same_floor && done > 0.0 && stride > FINEST_STRIDE * radius {
                stride /= 2.0;
                continue;
            }
            match found.height() {
                Some(height) if !is_same_floor && height > from.height + step => return End::Above,
                Some(height) if !is_same_floor => (low, high) = (low.min(height), high.max(height)),
                None if next - supported > self.slot => return End::Below,
                // It is the face itself that has fallen so far, so this is no slot.
                None if next > self.slot && matches!(seen, Under::Steep(..)) => return End::Below,
                _ => {}
            }
            if let Under::Floor(height, _) = found {
                // In a shorter run the first rib of a cliff could pass for a slope. A longer one may skip two stairs.
                let is_far = next >= self.tread.min(step / gradient / 2.0);
                let is_gentle = is_far && (height - from.height).abs() <= gradient * next;
                if is_gentle || self.extend_ledge(&mut ledges, found, next, way) >= self.tread {
                    return End::Tread { low, high };
                }
            }
            if found.height().is_some() {
                supported = next;
            }
            stride = match found {
                Under::Steep(..) if !has_floor => self.tread,
                _ if done == 0.0 => self.tread / 2.0,
                _ => (2.0 * stride).min(self.tread / 2.0),
            };
            (done, last) = (next, found);
        }
        if gradient * longest >= step { End::Tread { low, high } } else { End::Below }
    }

    /// Adds a floor to the ledge that it continues, if need be across a slot or a groove. Returns that ledge's depth.
    fn extend_ledge(&self, ledges: &mut Vec<Ledge>, floor: Under, distance: f32, way: Vec2) -> f32 {
        ledges.retain(|ledge| distance - ledge.end <= self.slot);
        match ledges.iter_mut().find(|ledge| self.is_one_floor(ledge.last, floor, way * (distance - ledge.end))) {
            Some(ledge) => {
                (ledge.end, ledge.last) = (distance, floor);
                distance - ledge.start
            }
            None => {
                ledges.push(Ledge { start: distance, end: distance, last: floor });
                0.0
            }
        }
    }

    /// Whether two floors, `apart` as seen from above, have no riser between them.
    fn is_one_floor(&self, one: Under, other: Under, apart: Vec2) -> bool {
        let (Under::Floor(before, rise_before), Under::Floor(after, rise_after)) = (one, other) else { return false };
        let expected = before + rise_before.midpoint(rise_after).dot(apart);
        (after - expected).abs() <= SEAM * self.body.radius
    }

    /// How far a floor rises above its edge, if it is a hump and so comes down again. Otherwise 0.
    pub(super) fn crest(&self, edge: Place, inward: Vec2) -> f32 {
        let stride = WIDEST_HUMP * self.body.step / HUMP_SAMPLES as f32;
        let [below, above] = heights(self.body);
        let mut crest: f32 = 0.0;
        for count in 1..=HUMP_SAMPLES {
            let at = edge.at + inward * (stride * count as f32);
            match (self.look)(at, [edge.height - below, edge.height + above]).height() {
                Some(height) if height >= edge.height => crest = crest.max(height - edge.height),
                Some(_) => return crest.min(highest_crest(self.body, edge.rise.dot(inward))),
                None => break,
            }
        }
        0.0
    }
}
