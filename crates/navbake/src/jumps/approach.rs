//! The take-offs and landings that are tried along one line of flight.

use rapier3d::parry::glamx::{Vec2, Vec3, Vec3Swizzles};

use super::ability::SLACK;
use super::flight::Move::{self, Drop, Jump, StepOff};
use super::gap;
use super::site::Site;
use crate::sectors::height_tolerance;

/// One way to make a leap. Distances are in radii, from the two places that are nearest to each other.
#[derive(Clone, Copy)]
pub(super) struct Approach {
    /// How far back it takes off.
    back: f32,
    /// How far beyond it lands.
    beyond: f32,
    pub how: Move,
}

/// As far as the agent's reach allows, in radii.
const FULL: f32 = 1e4;

const fn approach(back: f32, beyond: f32, how: Move) -> Approach {
    Approach { back, beyond, how }
}

const UP: &[Approach] = &[
    approach(1.0, 0.0, Jump),
    approach(2.0, 0.0, Jump),
    approach(0.0, 0.0, Jump),
    approach(4.0, 0.0, Jump),
    approach(1.5, 1.5, Jump),
];
const ACROSS: &[Approach] = &[
    approach(0.0, 0.0, Jump),
    approach(1.0, 1.0, Jump),
    approach(2.5, 2.5, Jump),
    approach(2.0, 0.0, Jump),
    approach(0.0, 2.0, Jump),
];
const DOWN: &[Approach] = &[
    approach(0.0, 1.0, Drop),
    approach(0.0, 2.5, Drop),
    approach(0.0, 4.5, Drop),
    approach(0.0, FULL, Drop),
    approach(0.0, 0.0, Jump),
    approach(0.0, 2.0, Jump),
    approach(1.0, 3.5, Jump),
    approach(0.0, FULL, Jump),
    approach(0.0, 1.0, StepOff),
    approach(0.0, 0.25, StepOff),
    approach(0.0, 2.5, StepOff),
];

/// The approaches worth trying between two nearest places, the most natural first. There may be none.
pub(super) fn approaches(
    site: &mut Site<'_, '_>,
    ends @ [from, to]: [Vec3; 2],
    may_step_off: bool,
) -> impl Iterator<Item = Approach> + use<> {
    let (body, ability) = (site.body, site.ability);
    let is_down = to.y < from.y - body.step;
    let list = match to.y - from.y {
        _ if !(is_down || ability.can_jump) || is_barred(site, ends) => &[],
        _ if is_down => DOWN,
        rise if rise > body.step => UP,
        _ => ACROSS,
    };
    let may_be_wide = from.xz().distance(to.xz()) - 2.0 * body.radius > ability.gap;
    let is_measured = !list.is_empty() && (is_down || may_be_wide);
    let gap = if is_measured { gap::width(site, ends, |_| from.y + ability.highest) } else { 0.0 };
    list.iter().copied().filter(move |approach| match approach.how {
        Jump => ability.can_jump && gap <= ability.gap,
        Drop => gap <= body.radius,
        StepOff => gap <= body.radius && may_step_off,
    })
}

/// Whether something too high to clear stands across a line, where the body could not pass under it.
pub(super) fn is_barred(site: &mut Site<'_, '_>, [from, to]: [Vec3; 2]) -> bool {
    let body = site.body;
    let height = site.ability.highest + height_tolerance(&body);
    let length = from.xz().distance(to.xz());
    // On its way down to a low landing, the head comes below that height once the body is past the ledge.
    let upright_for = if to.y - from.y + body.height > height { length - body.radius } else { 2.0 * body.radius };
    let end = from.lerp(to, (upright_for / length).clamp(0.0, 1.0)).with_y(from.y);
    height < body.height && !site.is_clear([from, end], 0.75 * body.radius, [height, height + SLACK * body.radius])
}

impl Approach {
    /// Where it takes off and lands, as seen from above. Near the agent's reach, both move in.
    pub(super) fn aim(self, site: &Site<'_, '_>, [from, to]: [Vec2; 2], heading: Vec2) -> [Vec2; 2] {
        let radius = site.body.radius;
        let spare = (site.ability.reach - SLACK * radius - from.distance(to)).max(0.0);
        let unit = heading * radius.min(spare / (self.back + self.beyond).max(1.0));
        [from - unit * self.back, to + unit * self.beyond]
    }
}
