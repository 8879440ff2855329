//! The arcs that are tried for a jump, and the sweep of the body along one.
//!
//! In the air as on the ground, what is lower than a step under the body's rim is not in its way. Its legs, which are
//! half as wide, must clear everything once they are away from both ends.

use navcore::format::arc_height;
use rapier3d::parry::glamx::{Vec2, Vec3, Vec3Swizzles};

use super::scout::Chance;
use super::site::Site;
use crate::Agent;
use crate::network::Motion;

/// A limit may be passed by this many radii, which is rounding.
pub(crate) const SLACK: f32 = 0.03;
/// Arcs along a portal are swept this many radii apart, with a body that is wide enough to cover the space between.
pub(super) const SWEEP_SPACING: f32 = 0.5;
/// The feet peak at most this many agent heights, and this many metres, above the highest thing that they can clear.
const OVERSHOOT: [f32; 2] = [0.25, 0.45];
/// An arc is swept as chords that stay this many agent heights from it.
const SAG: f32 = 0.02;
/// The legs are swept from this many radii from each end.
const TUCKED: f32 = 1.9;

/// How high an arc goes.
#[derive(Clone, Copy, PartialEq)]
enum Lift {
    /// To pass under something.
    Low,
    /// In keeping with its length.
    Easy,
    Strong,
    /// All that the agent can.
    Full,
}

/// One way to make a jump: how many radii back from the edge it takes off, how many further in it lands, and its lift.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Style(f32, f32, Lift);

const UP: &[Style] = &[
    Style(1.0, 0.0, Lift::Easy),
    Style(2.0, 0.0, Lift::Strong),
    Style(0.0, 0.0, Lift::Full),
    Style(3.0, 0.0, Lift::Low),
    Style(1.0, 1.0, Lift::Full),
];
const ACROSS: &[Style] = &[
    Style(0.0, 0.0, Lift::Easy),
    Style(1.0, 1.0, Lift::Strong),
    Style(1.0, 1.0, Lift::Full),
    Style(0.0, 0.0, Lift::Low),
    Style(0.0, 0.0, Lift::Full),
];
const DOWN: &[Style] = &[
    Style(0.0, 1.0, Lift::Easy),
    Style(0.0, 2.5, Lift::Easy),
    Style(0.0, 4.5, Lift::Easy),
    Style(0.0, 7.0, Lift::Low),
    Style(0.0, 0.0, Lift::Strong),
    Style(1.0, 3.0, Lift::Full),
];

/// The styles worth trying, the most natural first.
pub(super) fn styles(site: &Site<'_, '_>, chance: &Chance) -> &'static [Style] {
    match chance.to.y - chance.from.feet.y {
        rise if rise > site.body.step => UP,
        rise if rise < -site.body.step => DOWN,
        _ => ACROSS,
    }
}

/// The least and the most that a landing may be above its take-off.
pub(super) fn rises(site: &Site<'_, '_>) -> [f32; 2] {
    let limit = |ability: f32| (ability + SLACK * site.body.radius).max(site.body.step);
    [-limit(site.agent.drop), limit(site.agent.jump_height)]
}

impl Style {
    /// Where it takes off and lands, as seen from above. Near the agent's reach, both move in.
    pub(super) fn aim(self, site: &Site<'_, '_>, chance: &Chance) -> [Vec2; 2] {
        let (from, to, radius) = (chance.from.feet.xz(), chance.to.xz(), site.body.radius);
        let spare = (site.agent.jump_reach() - SLACK * radius - from.distance(to)).max(0.0);
        let radii = chance.outward * radius.min(spare / (self.0 + self.1).max(1.0));
        [from - radii * self.0, to + radii * self.1]
    }
}

/// The shape of an arc.
#[derive(Clone, Copy)]
pub(super) struct Flight {
    pub motion: Motion,
    /// How far its top is above the higher end.
    pub clearance: f32,
}

impl Flight {
    /// `None` if the agent has no such move.
    pub(super) fn new(site: &Site<'_, '_>, [from, to]: [Vec3; 2], style: Style, is_sheer: bool) -> Option<Self> {
        let (body, agent) = (site.body, site.agent);
        // Rises differ a little along a run, so the full lift keeps something in hand.
        let most = peak(site) - (to.y - from.y).max(0.0) - SAG * body.height;
        let clearance = most.min(match style.2 {
            Lift::Low => body.radius / 4.0,
            Lift::Easy if is_sheer => body.radius.min(body.step),
            Lift::Easy => (from.xz().distance(to.xz()) / 6.0).max(body.radius),
            Lift::Strong => (0.65 * most).max(body.radius),
            Lift::Full => most,
        });
        let motion = if is_sheer && clearance <= body.step { Motion::Drop } else { Motion::Jump };
        let is_able = motion == Motion::Drop || agent.jump_height + agent.jump_distance > 0.0;
        (is_able && clearance > 0.0).then_some(Self { motion, clearance })
    }

    /// Whether it is within the agent's ability between two points, and the body touches nothing.
    pub(super) fn is_clear(&self, site: &mut Site<'_, '_>, [from, to]: [Vec3; 2]) -> bool {
        let (body, [lowest, highest], apex) = (site.body, rises(site), (to.y - from.y).max(0.0) + self.clearance);
        let (length, stored) = (from.xz().distance(to.xz()), crate::sectors::height_tolerance(&body));
        if !(lowest - stored..=highest + stored).contains(&(to.y - from.y))
            || apex > peak(site)
            || length > site.agent.jump_reach()
        {
            return false;
        }
        let feet = |share: f32| from.lerp(to, share).with_y(arc_height([from.y, to.y], self.clearance, share));
        let (sag, bulge) = (SAG * body.height, feet(0.5).y - (from.y + to.y) / 2.0);
        let mut sweep = |[start, end]: [f32; 2], radius: f32, heights: [f32; 2]| {
            let chords = ((bulge / sag).sqrt() * (end - start)).ceil();
            let point = |count: u32| feet(start + (end - start) * count as f32 / chords);
            (0..chords as u32).all(|chord| site.is_clear([point(chord), point(chord + 1)], radius, heights))
        };
        let (radius, knees) = (
            body.radius_to_cover(SWEEP_SPACING * body.radius),
            body.step.max(body.radius / 2.0).min(0.9 * body.height),
        );
        let tucked = [(0.0, from), (1.0, to)]
            .map(|(end, point)| share_at(end, |share| feet(share).distance(point) >= TUCKED * body.radius));
        if !sweep([0.0, 1.0], radius, [knees, body.height + sag])
            || !sweep(tucked, radius / 2.0 + SLACK * radius, [sag, knees + sag])
        {
            return false;
        }
        // An arc may peak above the highest thing that the agent can clear, but must not pass over anything higher.
        let level = [from, from.lerp(to, (1.0 - body.radius / length).max(0.0)).with_y(from.y)];
        apex + sag <= highest || site.is_clear(level, body.radius / 2.0, [highest, highest + sag])
    }
}

/// The most that the feet rise above their take-off.
fn peak(site: &Site<'_, '_>) -> f32 {
    site.agent.jump_height.max(site.agent.step) + Agent::share_of_height(site.body.height, OVERSHOOT[0], OVERSHOOT[1])
}

/// Going in from one `end` of an arc, a share just before `is_far` holds.
fn share_at(end: f32, is_far: impl Fn(f32) -> bool) -> f32 {
    const HALVINGS: usize = 6;
    let mut shares = [end, 1.0 - end];
    for _ in 0..HALVINGS {
        let middle = (shares[0] + shares[1]) / 2.0;
        shares[usize::from(is_far(middle))] = middle;
    }
    shares[0]
}
