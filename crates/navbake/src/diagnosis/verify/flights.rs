//! Tests a jump or a drop against the agent's limits and the level.

use rapier3d::parry::glamx::DVec3;

use super::body::{Body, SAMPLE_SPACING};
use super::solids::Probe;
use super::track::Track;
use super::{FaultKind, apart};

/// In radii. Nearer than this to its take-off or landing, a body in flight may still brush the ground.
const LIFT_OFF: f64 = 2.0;
/// In agent heights: how far the feet may peak above the agent's jump height.
const APEX_MARGIN: f64 = 0.28;
/// In agent heights: how far a stored height may be from the ground.
const STORED_HEIGHT: f64 = 1.0 / 22.0;
/// In radii: how far a barrier may be too high, or a gap too wide.
const LIMIT_TOLERANCE: f64 = 0.05;
/// In radii: how far to each side of the feet something counts as passed over. No barrier slips between two samples.
const UNDERFOOT: f64 = 0.75 * SAMPLE_SPACING;
/// In radii: how finely a gap is measured.
const GAP_SPACING: f64 = 1.0 / 32.0;
/// In radii. A narrower crack is no gap, even for an agent that only drops.
const SLOT: f64 = 0.5;

/// The first fault of a flight through some points, and where it is.
pub(super) fn fault(body: &Body<'_>, points: &[DVec3]) -> Option<(FaultKind, DVec3)> {
    let flight = Flight { body, points, track: Track::new(points)?, ends: [*points.first()?, *points.last()?] };
    if !flight.is_in_range() {
        return Some((FaultKind::BeyondAbility, flight.ends[0]));
    }
    if let Some(&end) = flight.ends.iter().find(|&&end| !body.has_ground(end)) {
        return Some((FaultKind::NoGround, end));
    }
    if let Some(feet) = body.samples(points).find(|&feet| flight.collides(feet)).or_else(|| flight.through_floor()) {
        return Some((FaultKind::Collision, feet));
    }
    flight.high_barrier().or_else(|| flight.wide_gap()).map(|feet| (FaultKind::BeyondAbility, feet))
}

struct Flight<'a> {
    body: &'a Body<'a>,
    points: &'a [DVec3],
    track: Track<'a>,
    /// The take-off and the landing.
    ends: [DVec3; 2],
}

impl Flight<'_> {
    /// The highest thing that the agent can clear or land on, above its take-off.
    fn highest(&self) -> f64 {
        f64::from(self.body.agent.jump_height).max(self.body.step)
    }

    fn lift_off(&self) -> f64 {
        LIFT_OFF * self.body.radius
    }

    /// Whether the agent can make such an arc, whatever is under it.
    fn is_in_range(&self) -> bool {
        let Body { agent, height, step, slack, .. } = *self.body;
        let [from, to] = self.ends;
        let deepest = f64::from(agent.drop).max(step);
        let reach = f64::from(agent.jump_reach());
        let apex = self.highest() + APEX_MARGIN * height;
        reach > 0.0
            && apart(from, to) <= reach + slack
            && (-deepest - slack..=self.highest() + slack).contains(&(to.y - from.y))
            && self.points.iter().all(|point| point.y - from.y <= apex)
    }

    /// Near an end the body may slide over the edge, so nothing up to a step above that end is in its way.
    fn collides(&self, feet: DVec3) -> bool {
        let body = self.body;
        let near_ends = self.ends.iter().filter(|&&end| apart(end, feet) <= self.lift_off());
        let ignored = near_ends.map(|end| end.y + body.step + body.slack - feet.y).fold(f64::NEG_INFINITY, f64::max);
        let touches = |Probe { radius, heights: [bottom, top] }| {
            body.solids.touch(feet, Probe { radius, heights: [bottom.max(ignored), top] })
        };
        let is_aloft = self.ends.iter().all(|end| end.distance(feet) > self.lift_off());
        body.cone.into_iter().any(touches) || is_aloft && touches(body.shins)
    }

    /// Where a slide over an edge is done, if the feet are then under the floor that they should have left.
    fn through_floor(&self) -> Option<DVec3> {
        let Body { radius, step, slack, .. } = *self.body;
        let slid = [self.lift_off(), self.track.length() - self.lift_off()].map(|along| self.track.at(along, 0.0));
        slid.into_iter().zip(self.ends).find_map(|(feet, end)| {
            let overhead = Probe { radius: LIMIT_TOLERANCE * radius, heights: [step + slack, end.y + slack - feet.y] };
            let is_below = end.y - feet.y > step + slack;
            (is_below && self.body.solids.touch(feet, overhead)).then_some(feet)
        })
    }

    /// Where the feet pass over something that is too high to clear, whether or not it has air under it.
    fn high_barrier(&self) -> Option<DVec3> {
        let Body { radius, height, slack, .. } = *self.body;
        let [from, to] = self.ends;
        // On uneven ground the take-off may truly be a little higher than it is stored.
        let ground = self.body.solids.top(from, Probe { radius, heights: [0.0, STORED_HEIGHT * height] });
        let limit = ground.unwrap_or(from.y) + self.highest() + LIMIT_TOLERANCE * radius;
        self.body.samples(self.points).find(|&feet| {
            // Beside the landing, what is above the feet may be the next stair.
            let top = if apart(feet, to) <= self.lift_off() { 0.0 } else { height - slack };
            self.body.solids.touch(feet, Probe { radius: UNDERFOOT * radius, heights: [limit - feet.y, top] })
        })
    }

    /// The middle of a gap that is too wide, under the feet and also just to each side of them.
    fn wide_gap(&self) -> Option<DVec3> {
        let aside = UNDERFOOT * self.body.radius;
        let middle = self.wide_gap_along(0.0)?;
        [-aside, aside].into_iter().all(|aside| self.wide_gap_along(aside).is_some()).then_some(middle)
    }

    /// A gap is a stretch with nothing under it, down to a step below the flight's lower end.
    fn wide_gap_along(&self, aside: f64) -> Option<DVec3> {
        let Body { agent, radius, height, step, .. } = *self.body;
        let widest = f64::from(agent.jump_distance).max(SLOT * radius) + LIMIT_TOLERANCE * radius;
        if self.track.length() <= widest {
            return None;
        }
        let [from, to] = self.ends;
        let bottom = from.y.min(to.y) - step - STORED_HEIGHT * height;
        let spacing = GAP_SPACING * radius;
        let mut gap_start = None;
        for along in self.track.marks([0.0, self.track.length()], spacing) {
            let feet = self.track.at(along, aside);
            if self.body.solids.touch(feet, Probe { radius: spacing / 2.0, heights: [bottom - feet.y, height] }) {
                gap_start = None;
            } else if along - *gap_start.get_or_insert(along) > widest {
                return Some(self.track.at(along - widest / 2.0, aside));
            }
        }
        None
    }
}
