//! The take-offs and landings that are tried along one line of flight.

use rapier3d::parry::glamx::{Vec2, Vec3, Vec3Swizzles};

use super::ability::SLACK;
use super::flight::Move::{self, Drop, Jump, StepOff};
use super::gap;
use super::site::Site;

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
    approach(5.0, 0.5, Jump),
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
        _ if !(is_down || ability.can_jump) => &[],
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

impl Approach {
    /// Where it takes off and lands, as seen from above. Near the agent's reach, both move in.
    pub(super) fn aim(self, site: &Site<'_, '_>, [from, to]: [Vec2; 2], heading: Vec2) -> [Vec2; 2] {
        let radius = site.body.radius;
        let spare = (site.ability.reach - SLACK * radius - from.distance(to)).max(0.0);
        let unit = heading * radius.min(spare / (self.back + self.beyond).max(1.0));
        [from - unit * self.back, to + unit * self.beyond]
    }
}
