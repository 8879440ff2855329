//! Lets units that share a goal come to rest round it, and brings back those who are pushed away.

use navcore::geometry::{Vec2, distance, sqrt};

use crate::member::{Member, Settled};

/// A group's circle is this many times the area of those who are in it.
const LOOSENESS: f32 = 1.5;
/// A unit that is held up against a group counts it this many seconds apart.
const COUNT_SECONDS: f32 = 0.1;
/// A unit settles outside that circle after this many seconds held up against the group, as where walls leave no room.
const RESIGNATION: f32 = 3.0;
/// Two goals are one if they are nearer than this share of the room that their units need.
const SAME_GOAL: f32 = 0.9;
/// They are also one if the other unit has had to stop this many times as far from its own as they are apart.
const DISPLACED: f32 = 2.0;
/// Within this many of its radii of the goal, those who are still pressing toward it count as there.
const PRESS_RADII: f32 = 6.0;
/// A unit walks back once it is pushed this many of its radii beyond both the circle and where it settled.
const LEEWAY_RADII: f32 = 3.0;
/// That doubles each time, or those who walk back to a full place would push each other out of it for ever. It is back to
/// normal after this many seconds at rest.
const CALM_SECONDS: f32 = 10.0;

/// Notes where a unit has come to rest, and sends it back if it has been pushed away.
#[inline]
pub(crate) fn review(members: &mut [Member], index: usize, seconds: f32) {
    let member = &mut members[index];
    // The navigator keeps a unit in range of a target.
    let goal = member.goal().filter(|_| member.navigator.is_at_end() && member.navigator.target().is_none());
    let Some(goal) = goal else {
        member.rest.settled = None;
        return;
    };
    let apart = distance(member.position(), goal);
    let settled = member.rest.settled.get_or_insert(Settled { distance: apart, at_rest: 0.0 });
    if member.gait.velocity == Vec2::ZERO {
        settled.at_rest += seconds;
        member.rest.returns = if settled.at_rest > CALM_SECONDS { 0 } else { member.rest.returns };
        return;
    }
    settled.at_rest = 0.0;
    let leeway = (0..member.rest.returns).fold(LEEWAY_RADII * member.unit.radius, |leeway, _| 2.0 * leeway);
    if apart - leeway <= settled.distance {
        return;
    }
    let circle = group_radius(members, &members[index], goal);
    let member = &mut members[index];
    if apart - leeway <= circle {
        member.rest.settled = Some(Settled { distance: circle, at_rest: 0.0 });
    } else {
        member.rest.returns = member.rest.returns.saturating_add(1);
        member.navigator.plan_again();
    }
}

/// Brings a unit that is held up to rest, if those that it touches leave it no way nearer. All are places in `members`.
pub(crate) fn settle_against(
    members: &mut [Member],
    index: usize,
    touching: impl Iterator<Item = usize>,
    seconds: f32,
) {
    members[index].jam.until_count -= seconds;
    let member = &members[index];
    let is_walking_there = member.distance_left().is_some() && member.navigator.target().is_none();
    let Some(goal) = member.goal().filter(|_| is_walking_there) else { return };
    // One that shoved its way back would push others out, who would do the same.
    let is_resigned = member.rest.returns > 0 || member.jam.headway.held_up > RESIGNATION;
    let mut touches_group = false;
    for other in touching.map(|other| &members[other]).filter(|other| is_in_group(member, goal, other)) {
        if is_resigned && other.navigator.is_at_end() {
            return members[index].navigator.settle();
        }
        touches_group = true;
    }
    if touches_group && member.jam.until_count <= 0.0 {
        let is_full =
            member.course().ahead.distance_to_stop() - 2.0 * member.unit.radius <= group_radius(members, member, goal);
        members[index].jam.until_count = COUNT_SECONDS;
        if is_full {
            members[index].navigator.settle();
        }
    }
}

/// The radius of the circle that is taken by those who have got to a unit's goal before it.
fn group_radius(members: &[Member], member: &Member, goal: [f32; 3]) -> f32 {
    let reach = distance(member.position(), goal) + 2.0 * member.unit.radius;
    let near = members.iter().filter(|other| distance(other.course().place.position(), goal) <= reach);
    let group = near.filter(|other| is_in_group(member, goal, other));
    sqrt(LOOSENESS * group.map(|other| other.unit.radius * other.unit.radius).sum::<f32>())
}

/// Whether another unit takes up room at a unit's goal.
fn is_in_group(member: &Member, goal: [f32; 3], other: &Member) -> bool {
    // An idle unit is first asked to make way.
    let Some(its_goal) = other.goal() else { return member.jam.headway.is_pushing() && !other.is_rooted() };
    let goals_apart = distance(its_goal, goal);
    let is_same_goal = goals_apart <= SAME_GOAL * (member.unit.radius + other.unit.radius);
    if other.navigator.is_at_end() {
        let meant_to_be_there = other.blockage().is_none() && other.navigator.target().is_none();
        return is_same_goal || meant_to_be_there && DISPLACED * goals_apart <= distance(other.position(), its_goal);
    }
    let own_way = member.distance_left().filter(|&left| left <= PRESS_RADII * member.unit.radius);
    let is_ahead = own_way.zip(other.distance_left()).is_some_and(|(own, its)| its < own);
    is_same_goal && is_ahead && member.jam.headway.is_pushing()
}
