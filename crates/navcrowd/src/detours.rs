//! Sends units another way than the shortest: round bodies that stand still, and to a portal with a shorter queue.

use alloc::vec::Vec;

use navcore::geometry::distance;
use navcore::{BadInput, Blockage, Body, Pilot, PortalId, Route, Search};

use crate::headway::Headway;
use crate::member::Hindrance;
use crate::seats::Seats;
use crate::standing::Standing;
use crate::{Member, Profile};

/// A unit thinks again this many seconds apart while bodies hinder it or have come or gone, and otherwise that many.
const RETHINK_SECONDS: f32 = 0.5;
const DETOUR_SECONDS: f32 = 2.0;
/// A unit gives another crowd's this many seconds to answer its step back. It is less than a thing takes to stand again.
const COURTESY_SECONDS: f32 = 0.9;
/// No more searches begin in a step once they have crossed this many sectors.
const SECTORS_PER_STEP: u32 = 600;
/// Looking at so many members takes about as long as searching one sector.
const MEMBERS_PER_SECTOR: usize = 32;
/// A unit weighs the queue at a portal once it is within this many agent heights of it, against so many other portals.
const QUEUE_SIGHT: f32 = 6.0;
const OTHER_PORTALS: usize = 5;
/// A gap that a unit has not fitted is closed by a circle of this many of its radii, which the unit just touches. It opens
/// again once no body stands within so many radii of that. A unit that has closed this many gaps gives up.
const GAP_RADII: f32 = 1.5;
const GAP_BODY_RADII: f32 = 3.0;
const MOST_GAPS: usize = 6;

/// Scratch memory, but for whose turn it is.
#[derive(Clone, Debug, Default)]
pub(crate) struct Detours {
    search: Search,
    bodies: Vec<Body>,
    /// The member that is looked at first, so that a budget which runs out starves none.
    first: usize,
    /// A hash of the bodies that stood in the last step.
    seen: u32,
}

navcore::saved!(Detours { first, seen, .. });

impl Detours {
    pub(crate) fn step(
        &mut self,
        members: &mut [Member],
        profiles: &[Profile<'_>],
        (standing, seats): (&Standing, &Seats),
        seconds: f32,
    ) -> Result<(), BadInput> {
        let words = standing.bodies.iter().flat_map(|body| body.position.into_iter().chain([body.clearance]));
        let hash = words.map(f32::to_bits).fold(0, u32::wrapping_add);
        let has_changed = core::mem::replace(&mut self.seen, hash) != hash;
        let mut budget = SECTORS_PER_STEP;
        let first = self.first.min(members.len());
        for index in (first..members.len()).chain(0..first) {
            let member = &mut members[index];
            let is_pushing = member.jam.headway.is_pushing() || member.jam.headway.has_squeezed_in_vain();
            let is_in_the_way = !standing.bodies.is_empty() || member.navigator.target().is_some();
            let is_hindered = member.route().is_some() && (member.jam.faces_body || is_pushing && is_in_the_way);
            let jam = &mut member.jam;
            if let Some(so_far) = &mut jam.backing {
                *so_far += seconds;
            } else if has_changed || is_hindered {
                jam.until_rethink = jam.until_rethink.min(RETHINK_SECONDS);
            }
            jam.until_rethink -= seconds;
            if member.course().ahead.is_leaving {
                // There is only one way out from under an obstacle.
                member.jam.backing = None;
                if is_pushing && (member.jam.hindrance == Hindrance::Guard || member.jam.headway.is_stuck()) {
                    member.navigator.give_up(Blockage::Bodies);
                }
                continue;
            }
            if member.is_on_ground()
                && member.physics.as_mut().is_some_and(|physics| physics.pilot.take_need_of_detour())
            {
                self.go_round(
                    members,
                    index,
                    &profiles[usize::from(members[index].unit.profile)],
                    standing,
                    &mut budget,
                )?;
                continue;
            }
            if member.jam.until_rethink > 0.0 || budget == 0 || !member.is_on_ground() {
                continue;
            }
            let profile = &profiles[usize::from(member.unit.profile)];
            if is_hindered
                || member.navigator.is_detouring() && !member.navigator.is_at_end()
                || member.jam.backing.is_some()
            {
                self.go_round(members, index, profile, standing, &mut budget)?;
                self.first = index + 1;
            } else if member.course().ahead.queue.is_some() {
                self.choose_queue(members, index, profile, (standing, seats), &mut budget)?;
                self.first = index + 1;
            }
        }
        Ok(())
    }

    fn go_round(
        &mut self,
        members: &mut [Member],
        index: usize,
        &Profile { map, filter, .. }: &Profile<'_>,
        standing: &Standing,
        budget: &mut u32,
    ) -> Result<(), BadInput> {
        let member = &members[index];
        let feet = member.position();
        self.bodies.clear();
        self.bodies.extend(standing.bodies.iter().filter(|body| body.position != feet));
        if let Some(target) = member.navigator.target() {
            let in_range =
                members.iter().filter(|other| other.navigator.is_at_end() && target.is_in_range(map, other.position()));
            self.bodies.extend(in_range.map(|other| Body { position: other.position(), clearance: other.unit.radius }));
            *budget = budget.saturating_sub((members.len() / MEMBERS_PER_SECTOR) as u32);
        }
        self.bodies.iter_mut().for_each(|body| body.clearance += member.unit.radius);
        let has_only_snags = self.bodies.is_empty();
        let (snags, barred) = member.pilot().map(Pilot::snags).unwrap_or_default();
        let barred = barred.to_vec();
        let standing_count = self.bodies.len();
        self.bodies.extend(snags);

        let member = &mut members[index];
        note_tight_gaps(member, &self.bodies[..standing_count]);
        self.bodies.extend(&member.jam.tight_gaps);
        let has_backed = member.jam.backing.take().is_some();
        member.jam.until_rethink = DETOUR_SECONDS;
        let has_hope = member.jam.tight_gaps.len() < MOST_GAPS;
        if has_hope && member.navigator.plan_round(map, filter, (&self.bodies, &barred), &mut self.search, budget)? {
            return Ok(());
        }
        if standing.has_things() && member.route().is_some() && !has_backed {
            // Those things may be units of another crowd, which would wait for this one as it waited for them.
            member.jam.backing = Some(0.0);
            member.jam.until_rethink = COURTESY_SECONDS;
        } else {
            member.navigator.give_up(if has_only_snags { Blockage::Stuck } else { Blockage::Bodies });
        }
        Ok(())
    }

    /// Gives a member the route that is cheapest once the wait at its first custom portal is counted.
    fn choose_queue(
        &mut self,
        members: &mut [Member],
        index: usize,
        &Profile { map, filter, .. }: &Profile<'_>,
        (standing, seats): (&Standing, &Seats),
        budget: &mut u32,
    ) -> Result<(), BadInput> {
        members[index].jam.until_rethink = RETHINK_SECONDS;
        let member = &members[index];
        let end = member.route().and_then(|route| route.corners().last()).filter(|_| !member.is_planning());
        let (Some(own), Some(goal), false) = (member.course().ahead.queue, end, member.navigator.is_detouring()) else {
            return Ok(());
        };
        let feet = member.position();
        let wait_at = |id: PortalId| {
            let Some(portal) = map.portal(id) else { return f32::INFINITY };
            let to_entry = |unit: &Member| distance(unit.position(), portal.ends()[0]);
            let is_ahead = |other: &&Member| {
                let is_queuing =
                    other.course().ahead.queue == Some(id) && (id != own || to_entry(other) < to_entry(member));
                other.unit.profile == member.unit.profile && (is_queuing || other.portal() == Some(id))
            };
            let is_taken = standing.covers(map, portal.far_ends()[0], member.unit.radius);
            let turns =
                members.iter().filter(is_ahead).count() as u32 / seats.capacity(portal.name().unwrap_or_default());
            if is_taken { f32::INFINITY } else { turns as f32 * portal.cost() }
        };
        let is_in_sight =
            map.portal(own).is_some_and(|own| distance(feet, own.ends()[0]) < QUEUE_SIGHT * map.agent_height());
        if !is_in_sight {
            return Ok(());
        }
        *budget = budget.saturating_sub((members.len() / MEMBERS_PER_SECTOR) as u32);
        if wait_at(own) == 0.0 {
            return Ok(());
        }
        let mut narrowed = filter.clone();
        let mut best = (f32::INFINITY, None);
        for _ in 0..=OTHER_PORTALS {
            let mut route = Route::new();
            let begun = self.search.begin(map, feet, goal, &narrowed);
            let mut left = u32::MAX;
            let found = begun.and_then(|()| self.search.resume(map, &narrowed, &mut left, &mut route));
            *budget = budget.saturating_sub(u32::MAX - left);
            if found.is_err() || route.is_partial() {
                break;
            }
            let portal = route.portals().filter_map(|id| map.portal(id)).find_map(|it| Some((it.id(), it.name()?)));
            let wait = portal.map_or(0.0, |(id, _)| wait_at(id));
            let is_own = portal.is_some_and(|(id, _)| id == own);
            // A change must gain a little, or a unit between two queues would dither.
            let cost = route.cost(map, filter) + wait + if is_own { 0.0 } else { map.agent_height() };
            if cost < best.0 {
                best = (cost, (!is_own).then_some(route));
            }
            let Some((_, name)) = portal.filter(|_| wait > 0.0) else { break };
            narrowed.close(map, name)?;
        }
        best.1.map_or(Ok(()), |route| members[index].navigator.take_route(map, filter, route))
    }
}

/// Closes the way just ahead of a unit that bodies have long kept from following its plan, and opens any that they have left.
fn note_tight_gaps(member: &mut Member, bodies: &[Body]) {
    let radius = member.unit.radius;
    if member.jam.headway.has_squeezed_in_vain() {
        let ahead = member.course().up.level(member.course().ahead.way * (GAP_RADII * radius));
        let feet = member.position();
        let position = [0, 1, 2].map(|axis| feet[axis] + ahead[axis]);
        member.jam.tight_gaps.push(Body { position, clearance: GAP_RADII * radius });
        member.jam.headway = Headway::FRESH;
    }
    member.jam.tight_gaps.retain(|gap| {
        bodies.iter().any(|body| distance(body.position, gap.position) < body.clearance + GAP_BODY_RADII * radius)
    });
}
