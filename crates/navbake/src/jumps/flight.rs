//! Finds an arc between two places, and sweeps the body along it.
//!
//! The trunk, from the knees up, must touch nothing. The legs, which are half as wide, must clear everything once they
//! are away from both ends. And the body passes over nothing that is higher than it can jump.

use navcore::format::flight_height;
use rapier3d::parry::glamx::{Vec3, Vec3Swizzles};

use super::ability::SLACK;
use super::gap;
use super::site::Site;
use crate::network::Motion;
use crate::sectors::height_tolerance;

/// An arc is swept as chords that stay this many agent heights from it.
const SAG: f32 = 0.02;
/// The legs are swept from this many radii from each end.
const TUCKED: f32 = 1.9;
/// The most heights that are tried for the top of one arc.
const MOST_LIFTS: usize = 4;
/// The flattest arc peaks this many radii above its higher end.
const LEAST_LIFT: f32 = 0.1;
/// An arc is this many times as high as the body's speed calls for, since the jumps of one run differ a little.
const IN_HAND: f32 = 1.1;
/// A natural jump peaks this share of its length above its higher end.
const EASY_LIFT: f32 = 1.0 / 6.0;

/// A way of leaving the ground.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Move {
    Jump,
    /// Off a sheer edge, with at most a step's hop.
    Drop,
    /// Straight on until the whole body is past a sheer edge, and only then down. It needs next to no room ahead.
    StepOff,
}

/// The shape of an arc.
#[derive(Clone, Copy)]
pub(super) struct Flight {
    pub motion: Motion,
    /// How far its top is above the higher end.
    pub clearance: f32,
    /// The share of the way that is level, before the arc begins.
    pub step_off: f32,
}

/// What stops an arc, and so which way to move it.
#[derive(Clone, Copy, PartialEq)]
enum Contact {
    Below,
    Above,
    /// No other height would do.
    Hopeless,
}

impl Flight {
    /// An arc between two places that is clear and within the agent's ability, as near to a natural one as it finds.
    pub(super) fn find(site: &mut Site<'_, '_>, ends: [Vec3; 2], how: Move) -> Option<Self> {
        let body = site.body;
        let length = ends[0].xz().distance(ends[1].xz());
        // Rises differ a little along a run, so the full lift keeps something in hand.
        let full = site.ability.peak - (ends[1].y - ends[0].y).max(0.0) - SAG * body.height;
        let (motion, most) = match how {
            Move::Jump => (Motion::Jump, full),
            Move::Drop => (Motion::Drop, full.min(body.step)),
            Move::StepOff => {
                let past_brink = gap::brink(site, ends)? + (site.girth + SLACK * body.radius) / length;
                let flight = Self { motion: Motion::Drop, clearance: 0.0, step_off: past_brink };
                return (past_brink < 1.0 && flight.is_clear(site, ends)).then_some(flight);
            }
        };
        if most <= 0.0 {
            return None;
        }
        let for_speed =
            if how == Move::Jump { site.ability.least_clearance(length, ends[1].y - ends[0].y) } else { 0.0 };
        let least = (LEAST_LIFT * body.radius).max(IN_HAND * for_speed).min(most);
        let natural = if how == Move::Jump { (EASY_LIFT * length).max(body.radius) } else { body.radius };
        let mut flight = Self { motion, clearance: natural.clamp(least, most), step_off: 0.0 };
        let mut too_low = None;
        let mut too_high = None;
        for tries in 1..=MOST_LIFTS {
            match flight.contact(site, ends) {
                None => return Some(flight),
                Some(Contact::Below) if flight.clearance < most => too_low = Some(flight.clearance),
                Some(Contact::Above) if flight.clearance > least => too_high = Some(flight.clearance),
                Some(_) => return None,
            }
            flight.clearance = match (too_low, too_high) {
                (Some(low), Some(high)) => low.midpoint(high),
                (Some(low), None) if tries == 1 && how == Move::Jump => low.midpoint(most),
                (Some(_), None) => most,
                (None, _) => least,
            };
        }
        None
    }

    /// Whether it is within the agent's ability between two points, and the body touches nothing.
    pub(super) fn is_clear(&self, site: &mut Site<'_, '_>, ends: [Vec3; 2]) -> bool {
        self.contact(site, ends).is_none()
    }

    fn feet(&self, [from, to]: [Vec3; 2], share: f32) -> Vec3 {
        from.lerp(to, share).with_y(flight_height([from.y, to.y], self.clearance, self.step_off, share))
    }

    fn contact(&self, site: &mut Site<'_, '_>, ends @ [from, to]: [Vec3; 2]) -> Option<Contact> {
        let (body, ability) = (site.body, site.ability);
        let length = from.xz().distance(to.xz());
        if length > ability.reach || length == 0.0 || !ability.allows_rise(to.y - from.y, height_tolerance(&body)) {
            return Some(Contact::Hopeless);
        }
        if from.y.max(to.y) + self.clearance > from.y + ability.peak {
            return Some(Contact::Above);
        }
        if self.motion == Motion::Jump && self.clearance < ability.least_clearance(length, to.y - from.y) {
            return Some(Contact::Below);
        }
        let contact = self.trunk_contact(site, ends).or_else(|| self.leg_contact(site, ends));
        if contact.is_some() {
            return contact;
        }
        let take_off = site.ground(from);
        if !ability.allows_rise(site.ground(to) - take_off, 0.0) {
            return Some(Contact::Hopeless);
        }
        let widest = if self.motion == Motion::Drop { body.radius } else { ability.gap };
        let under_body = |share: f32| self.feet(ends, share).y + ability.knees;
        let is_too_wide = length - 2.0 * body.radius > widest && gap::width(site, ends, under_body) > widest;
        (is_too_wide || self.passes_over(site, ends, take_off + ability.highest)).then_some(Contact::Hopeless)
    }

    /// The straight lines that stand for the part of the flight between two shares of the way.
    fn chords(&self, ends: [Vec3; 2], [start, end]: [f32; 2], sag: f32) -> impl Iterator<Item = [Vec3; 2]> + use<> {
        let flight = *self;
        let arc_start = start.max(self.step_off);
        let level = (start < arc_start.min(end)).then(|| [start, arc_start.min(end)]);
        // A parabola's distance from its chord falls with the square of the number of chords.
        let bulge = self.feet(ends, self.step_off.midpoint(1.0)).y - ends[0].y.midpoint(ends[1].y);
        let count = ((bulge / sag).sqrt().max(1.0) * (end - arc_start) / (1.0 - self.step_off)).ceil();
        let share = move |chord: u32| arc_start + (end - arc_start) * chord as f32 / count;
        let arc = (0..count as u32).map(move |chord| [share(chord), share(chord + 1)]);
        level.into_iter().chain(arc).map(move |shares| shares.map(|share| flight.feet(ends, share)))
    }

    fn trunk_contact(&self, site: &mut Site<'_, '_>, ends: [Vec3; 2]) -> Option<Contact> {
        let (girth, sag) = (site.girth, SAG * site.body.height);
        let [knees, head] = [site.ability.knees, site.body.height + sag];
        let chord = self.chords(ends, [0.0, 1.0], sag).find(|&chord| !site.is_clear(chord, girth, [knees, head]))?;
        let waist = knees.midpoint(head);
        Some(if site.is_clear(chord, girth, [waist, head]) {
            Contact::Below
        } else if site.is_clear(chord, girth, [knees, waist]) {
            Contact::Above
        } else if chord[0].y.min(chord[1].y) + waist < ends[0].y + site.ability.highest {
            // It is as tall as the body here, but the body can jump higher than that.
            Contact::Below
        } else {
            Contact::Hopeless
        })
    }

    fn leg_contact(&self, site: &mut Site<'_, '_>, ends: [Vec3; 2]) -> Option<Contact> {
        let (radius, sag) = (site.body.radius, SAG * site.body.height);
        let is_away = |end: Vec3| move |share: f32| self.feet(ends, share).distance(end) >= TUCKED * radius;
        let aloft = [first_share([0.0, 1.0], is_away(ends[0])), first_share([1.0, 0.0], is_away(ends[1]))];
        let (girth, heights) = (site.girth * (0.5 + SLACK), [sag, site.ability.knees + sag]);
        self.chords(ends, aloft, sag).any(|chord| !site.is_clear(chord, girth, heights)).then_some(Contact::Below)
    }

    /// Whether anything above the height `limit` is under the body on its way. An arc may peak higher than that.
    fn passes_over(&self, site: &mut Site<'_, '_>, ends @ [from, to]: [Vec3; 2], limit: f32) -> bool {
        let (body, knees) = (site.body, site.ability.knees);
        let apex = from.y.max(to.y) + self.clearance;
        // Wherever the knees are lower than the limit, the trunk has already been swept through that height.
        if apex + knees <= limit {
            return false;
        }
        let [rising, falling] = [from, to].map(|end| (apex - end.y).sqrt());
        let top = self.step_off + (1.0 - self.step_off) * rising / (rising + falling);
        let is_above = |share: f32| self.feet(ends, share).y + knees > limit;
        // What is behind the take-off or beyond the landing is not passed over.
        let inset = (body.radius / from.xz().distance(to.xz())).min(0.5);
        let shares = [0.0, 1.0].map(|end| first_share([end, top], is_above).clamp(inset, 1.0 - inset));
        let line = shares.map(|share| from.lerp(to, share).with_y(limit));
        let depth = (apex + knees - limit).min(body.height - knees).max(SLACK * body.radius);
        !site.is_clear(line, site.girth.min(body.radius) * (1.0 - SLACK), [0.0, depth])
    }
}

/// Going from one share of the way toward another, the share just before `holds` first does.
fn first_share([mut before, mut after]: [f32; 2], holds: impl Fn(f32) -> bool) -> f32 {
    const HALVINGS: usize = 6;
    for _ in 0..HALVINGS {
        let middle = before.midpoint(after);
        *if holds(middle) { &mut after } else { &mut before } = middle;
    }
    before
}
