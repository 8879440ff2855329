//! Lets units that share a goal come to rest round it, and brings back those who are pushed away.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use navcore::geometry::{Vec2, distance, sqrt};
use navcore::replanner::Stage;
use navcore::saved::Saved;

use crate::Member;

/// A group's circle is this many times the area of those who are in it.
const LOOSENESS: f32 = 1.5;
/// A unit settles outside that circle after this many seconds held up against the group, as where walls leave no room.
const RESIGNATION: f32 = 3.0;
/// A unit walks back once it is pushed this many of its radii beyond both the circle and where it settled.
const LEEWAY_RADII: f32 = 3.0;
/// That doubles each time, or those who walk back to a full place would push each other out of it for ever. It is back to
/// normal after this many seconds at rest.
const CALM_SECONDS: f32 = 10.0;

/// The bits of a goal.
type Key = [u32; 3];

/// What is known of a unit that has come to rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settled {
    goal: Key,
    /// How far from the goal it stopped.
    distance: f32,
    /// Its radius then.
    radius: f32,
    /// The seconds since it last moved.
    at_rest: f32,
}

navcore::saved!(Settled { goal, distance, radius, at_rest });

/// For each goal that units are at: how many, and the sum of the squares of their radii.
#[derive(Clone, Debug, Default)]
pub(crate) struct Groups(BTreeMap<Key, (usize, f64)>);

impl Saved for Groups {
    fn save(&self, out: &mut Vec<u8>) {
        Vec::from_iter(self.0.iter().map(|(&goal, &group)| (goal, group))).save(out);
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        Some(Self(Vec::load(input)?.into_iter().collect()))
    }
}

impl Groups {
    /// Counts a unit in or out of its group, and sends it back there if it has been pushed away.
    #[inline]
    pub(crate) fn review(&mut self, member: &mut Member, seconds: f32) {
        let goal = member.goal.filter(|_| member.is_standing());
        if member.settled.map(|settled| settled.goal) != goal.map(key) {
            self.leave(member);
            member.settled = goal.map(|goal| {
                let radius = member.unit.radius;
                let group = self.0.entry(key(goal)).or_default();
                *group = (group.0.saturating_add(1), group.1 + size(radius));
                Settled { goal: key(goal), distance: distance(member.place.position(), goal), radius, at_rest: 0.0 }
            });
        }
        let Some((goal, settled)) = goal.zip(member.settled.as_mut()) else { return };
        if member.velocity == Vec2::ZERO {
            settled.at_rest += seconds;
            member.returns = if settled.at_rest > CALM_SECONDS { 0 } else { member.returns };
            return;
        }
        settled.at_rest = 0.0;
        let leeway = (0..member.returns).fold(LEEWAY_RADII * member.unit.radius, |leeway, _| 2.0 * leeway);
        let beyond = distance(member.place.position(), goal) - leeway;
        if beyond > settled.distance && beyond > self.radius(goal) {
            member.returns = member.returns.saturating_add(1);
            member.halt(Stage::Needed);
        }
    }

    pub(crate) fn leave(&mut self, member: &mut Member) {
        let Some(Settled { goal, radius, .. }) = member.settled.take() else { return };
        if let Some((count, sum)) = self.0.remove(&goal).filter(|group| group.0 > 1) {
            self.0.insert(goal, (count - 1, sum - size(radius)));
        }
    }

    /// Brings a unit that is held up to rest, if it touches one of its group. Both are given as places in `members`.
    pub(crate) fn settle_against(&self, members: &mut [Member], unit: usize, touching: impl Iterator<Item = usize>) {
        for other in touching {
            let Ok([member, other]) = members.get_disjoint_mut([unit, other]) else { continue };
            member.headway.hear_of(&other.headway);
            if self.may_join(member, other) {
                return member.halt(Stage::Ready);
            }
        }
    }

    /// Whether a unit that is held up against `other` can get no nearer to a goal that they share.
    fn may_join(&self, member: &Member, other: &Member) -> bool {
        let shared = member.goal.filter(|_| other.is_standing() && other.goal == member.goal && !member.is_leaving());
        shared.is_some_and(|goal| {
            // One that shoved its way back would push others out, who would do the same.
            member.returns > 0
                || member.headway.held_up > RESIGNATION
                || member.unit.handling.to_go(member.distance_left) - 2.0 * member.unit.radius <= self.radius(goal)
        })
    }

    fn radius(&self, goal: [f32; 3]) -> f32 {
        self.0.get(&key(goal)).map_or(0.0, |group| sqrt(LOOSENESS * group.1.max(0.0) as f32))
    }
}

fn key(goal: [f32; 3]) -> Key {
    goal.map(f32::to_bits)
}

fn size(radius: f32) -> f64 {
    f64::from(radius * radius)
}
