//! Lets units that share a goal come to rest round it, and brings back those who are pushed away.

use alloc::collections::BTreeMap;

use navcore::geometry::{Vec2, distance, sqrt};
use navcore::replanner::Stage;

use crate::Member;

/// A group's circle is this many times the area of those who are in it.
const LOOSENESS: f32 = 1.5;
/// A unit settles outside that circle after this many seconds held up against the group, as where walls leave no room.
const RESIGNATION: f32 = 3.0;
/// A unit walks back once it is pushed this many of its radii beyond both the circle and where it settled.
const LEEWAY_RADII: f32 = 3.0;

/// The bits of a goal.
type Key = [u32; 3];

/// What is known of a unit that has come to rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settled {
    goal: Key,
    /// How far from the goal it stopped.
    distance: f32,
}

/// For each goal that units are at: how many, and the sum of the squares of their radii.
#[derive(Clone, Debug, Default)]
pub(crate) struct Groups(BTreeMap<Key, (usize, f64)>);

impl Groups {
    /// Counts a unit in or out of its group, and sends it back there if it has been pushed away.
    pub(crate) fn review(&mut self, member: &mut Member) {
        let goal = member.goal.filter(|_| member.is_standing());
        if member.settled.map(|settled| settled.goal) != goal.map(key) {
            self.leave(member);
            member.settled = goal.map(|goal| {
                let group = self.0.entry(key(goal)).or_default();
                *group = (group.0 + 1, group.1 + size(member));
                Settled { goal: key(goal), distance: distance(member.place.position(), goal) }
            });
        } else if let Some((goal, settled)) = goal.zip(member.settled).filter(|_| member.velocity != Vec2::ZERO) {
            let beyond = distance(member.place.position(), goal) - LEEWAY_RADII * member.unit.radius;
            if beyond > settled.distance && beyond > self.radius(goal) {
                member.halt(Stage::Needed);
            }
        }
    }

    pub(crate) fn leave(&mut self, member: &mut Member) {
        let Some(Settled { goal, .. }) = member.settled.take() else { return };
        if let Some((count, sum)) = self.0.remove(&goal).filter(|group| group.0 > 1) {
            self.0.insert(goal, (count - 1, sum - size(member)));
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
        let shared = member.goal.filter(|_| other.is_standing() && other.goal == member.goal);
        shared.is_some_and(|goal| {
            member.headway.held_up > RESIGNATION || member.distance_left - 2.0 * member.unit.radius <= self.radius(goal)
        })
    }

    fn radius(&self, goal: [f32; 3]) -> f32 {
        self.0.get(&key(goal)).map_or(0.0, |group| sqrt(LOOSENESS * group.1.max(0.0) as f32))
    }
}

fn key(goal: [f32; 3]) -> Key {
    goal.map(f32::to_bits)
}

fn size(member: &Member) -> f64 {
    f64::from(member.unit.radius * member.unit.radius)
}
