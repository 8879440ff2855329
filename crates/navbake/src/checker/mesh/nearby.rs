//! The exact rule: finds the ground under a body, and what is in its way, among a few triangles.

use std::cell::OnceCell;

use rapier3d::parry::math::{Vec2, Vec3};

use super::banks::{Ground, is_bank};
use super::brinks::Brinks;
use super::candidates::{Candidate, Candidates};
use super::cliffs;
use super::facet::{Extent, Facet, nearest_to_origin, plan};
use super::surroundings::{HAIR, Surroundings, depth};
use crate::Body;

/// In radii. A bank reaches this far past its edges, so that rounding opens no crack between two.
const SEAM: f32 = 0.001;
/// In radii. A ceiling that is only this far below the top of the head touches it, and is not in the way.
const SKIN: f32 = 0.002;

/// The least height above the feet at which a ceiling is not in the way.
#[inline]
pub(super) fn headroom(body: &Body) -> f32 {
    body.height - SKIN * body.radius
}

pub(super) struct Nearby<'a> {
    pub candidates: &'a Candidates,
    /// The bit of the node in question. Only the candidates whose masks have it are tested.
    pub node: u64,
    pub brinks: &'a mut Brinks,
    pub ground: &'a mut Ground,
    pub around: &'a Surroundings,
}

/// A point of an obstacle or a brink that is in the body's way.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub at: Vec2,
    /// Square to the face or edge that it is on, and of any length.
    pub normal: Vec2,
}

/// Where a body is tested.
struct Feet {
    at: Vec2,
    height: f32,
    /// The most that higher ground nearby can lift the head.
    lift: f32,
    /// The [highest that they get](Nearby::resting_height) nearby, once that is needed.
    resting: OnceCell<f32>,
}

impl<'a> Nearby<'a> {
    /// Those of some candidates that may matter, each with its number.
    #[inline(always)]
    fn among(&self, list: &'a [Candidate]) -> impl Iterator<Item = (u32, &'a Facet)> + use<'a> {
        let (node, around) = (self.node, self.around);
        list.iter().filter(move |it| it.nodes & node != 0).map(move |it| (it.triangle, around.facet(it.triangle)))
    }

    /// The height and the number of the highest floor straight above or below `at`, between two heights.
    #[inline]
    pub(super) fn floor_at(&self, at: Vec2, [bottom, top]: [f32; 2]) -> Option<(f32, u32)> {
        let hair = HAIR * self.around.body.radius;
        let mut column = Extent::column(at, hair, [bottom, top]);
        let mut best = None;
        for (index, floor) in self.among(&self.candidates.floors) {
            if floor.extent.meets(&column) && floor.covers(at, hair) && (column.low.y..=top).contains(&floor.height(at))
            {
                best = Some((floor.height(at), index));
                column.low.y = floor.height(at) + hair;
            }
        }
        best
    }

    #[inline]
    fn floor_under(&self, at: Vec2, heights: [f32; 2]) -> Option<f32> {
        self.floor_at(at, heights).map(|(height, _)| height)
    }

    /// The height of the floor that is nearest to `at`, within `reach` and between two heights.
    fn floor_beside(&self, at: Vec2, reach: f32, heights: [f32; 2]) -> Option<f32> {
        let floors = self.among(&self.candidates.floors);
        let near = floors.filter_map(|(_, floor)| floor.nearest_between(at, reach, heights).map(|near| (near, floor)));
        let (near, floor) = near.min_by(|a, b| a.0.distance_squared(at).total_cmp(&b.0.distance_squared(at)))?;
        Some(floor.height(near).clamp(heights[0], heights[1]))
    }

    /// The height of the feet of a body of `radius` at `at`, when they come from a neighbour at height `near`.
    #[inline]
    pub(super) fn feet(&mut self, at: Vec2, near: f32, radius: f32) -> Option<f32> {
        let on_step = if self.candidates.slopes.is_empty() { None } else { self.step_under(at, near) };
        let Some(height) = on_step else { return self.floor_for_feet(at, near) };
        let body = &self.around.body;
        // So close to a floor, its brinks guard the bank too.
        let is_guarded = self.floor_beside(at, body.tread(), [height - body.step, height + body.step]).is_some();
        let is_held = is_guarded || self.ground.surrounds(at, height, radius, self.around);
        (is_held && !self.ground.has_cliff_at_rim(at, height, radius, self.around)).then_some(height)
    }

    /// The height of the ground at `at`, if it is a bank that is part of a step.
    #[inline(never)]
    fn step_under(&mut self, at: Vec2, near: f32) -> Option<f32> {
        let body = &self.around.body;
        let column = Extent::column(at, 0.0, [near - body.climb, near + body.climb]);
        let banks = self.among(&self.candidates.slopes).map(|(_, face)| face).filter(|face| face.extent.meets(&column));
        let under = banks.filter(|face| face.covers(at, SEAM * body.radius) && is_bank(face, body));
        let in_reach = under.filter(|bank| (bank.height(at) - near).abs() <= body.climb);
        let bank = in_reach.max_by(|a, b| a.height(at).total_cmp(&b.height(at)))?;
        let height = bank.height(at);
        let is_buried = self.floor_under(at, [height, height + depth(body, body.clearance)]).is_some();
        (!is_buried && self.ground.is_step(bank, at, self.around)).then_some(height)
    }

    /// The height of the floor that the feet are on, or count as being on.
    #[inline]
    fn floor_for_feet(&self, at: Vec2, near: f32) -> Option<f32> {
        let body = &self.around.body;
        let (window, half_slot) = ([near - body.climb, near + body.climb], body.slot() / 2.0);
        // A floor lower than this is no obstacle, since it may be a slope ahead. Right overhead, it buries the feet.
        let shins = depth(body, body.clearance);
        let mut under = self.floor_under(at, [window[0], window[1] + shins]);
        if under.is_some_and(|height| height > window[1]) {
            under = self.floor_under(at, window);
            if under.is_some_and(|height| self.floor_under(at, [window[1], height + shins]).is_some()) {
                return None;
            }
        }
        match under {
            Some(height) if height >= near - body.step => Some(height),
            // The feet bridge a slot that is too deep to step into.
            Some(height) => self.floor_beside(at, half_slot, [height + body.step, window[1]]).or(Some(height)),
            None => self.floor_beside(at, half_slot, window).or_else(|| self.floor_beside_riser(at, window)),
        }
    }

    /// On a riser, the feet count as being on the floor beside it.
    fn floor_beside_riser(&self, at: Vec2, window: [f32; 2]) -> Option<f32> {
        let height = self.floor_beside(at, 0.75 * self.around.body.clearance, window)?;
        let steps = [height - self.around.body.step, height + self.around.body.step];
        let is_low = |face: &Facet| face.covers(at, 0.0) && (face.height(at) - height).abs() <= self.around.body.step;
        let is_riser = |face: &Facet| !face.is_upright() && !is_bank(face, &self.around.body) && is_low(face);
        let column = Extent::column(at, 0.0, steps);
        self.around.bins.any(&column, false, |face| is_riser(self.around.facet(face))).then_some(height)
    }

    /// The nearest point of an obstacle, or else of a brink, within `radius` of feet at `at` and `height`. Any that is
    /// within `enough` will do.
    #[inline]
    pub(super) fn hit(&mut self, at: Vec2, height: f32, [enough, radius]: [f32; 2]) -> Option<Hit> {
        self.obstacle(at, height, [enough, radius]).or_else(|| self.brink(at, height, [enough, radius]))
    }

    #[inline]
    fn obstacle(&self, at: Vec2, height: f32, [enough, radius]: [f32; 2]) -> Option<Hit> {
        let body = &self.around.body;
        // Next to higher ground the head is on its way up, so the column is first tested at its tallest.
        let lift = (self.candidates.highest - height).max(0.0).min(body.climb);
        let heights = [height + body.step, height + body.height + lift];
        let mut column = Extent::column(at, radius, heights);
        let feet = Feet { at, height, lift, resting: OnceCell::new() };
        let mut within = radius;
        let mut nearest = None;
        for (_, facet) in self.among(&self.candidates.obstacles) {
            if facet.extent.meets(&column)
                && let Some(hit) = self.intrusion(facet, &feet, [enough, within])
            {
                within = at.distance(hit);
                nearest = Some(Hit { at: hit, normal: plan(facet.normal) });
                if within < enough {
                    break;
                }
                column = Extent::column(at, within, heights);
            }
        }
        nearest
    }

    fn brink(&mut self, at: Vec2, height: f32, [enough, radius]: [f32; 2]) -> Option<Hit> {
        let around = self.around;
        let depth = depth(&around.body, around.body.clearance);
        let heights = [height - depth, height + depth];
        let column = Extent::column(at, radius, heights);
        let mut search = NearestBrink { at, heights, within: radius, nearest: None };
        for floor in self.candidates.floors.iter().filter(|floor| floor.nodes & self.node != 0) {
            for side in self.brinks.sides_in_doubt(floor.triangle, around) {
                if search.may_be_on(around.facet(floor.triangle).side(side), &column) {
                    search.offer(self.brinks.of_side(floor.triangle, side, around));
                    if search.within < enough {
                        return search.nearest;
                    }
                }
            }
        }
        for (index, face) in self.among(&self.candidates.slopes).filter(|(_, face)| face.extent.meets(&column)) {
            if cliffs::leans(face, &around.body) && face.nearest_between(at, search.within, heights).is_some() {
                search.offer(self.brinks.at_foot(index, around));
            }
        }
        search.nearest
    }

    /// The nearest point of a triangle that is in the body's way, if any is within `radius`. Any within `enough` will do.
    #[inline]
    fn intrusion(&self, facet: &Facet, feet: &Feet, [enough, radius]: [f32; 2]) -> Option<Vec2> {
        let body = &self.around.body;
        let Feet { at, height, lift, .. } = *feet;
        let hair = HAIR * body.radius;
        // Nothing this high is a step, whatever leads up to it. Lower floors are kept away by their brinks.
        let shins = height + depth(body, body.clearance);
        let mut bottom = if facet.is_floor { shins } else { height + body.step };
        let mut top = height + headroom(body);
        let mut hit = facet.nearest_between(at, radius, [bottom, top + lift])?;
        if lift <= hair {
            return Some(hit);
        }
        // What is between the shins and the head is in the way, whatever the ground does.
        let is_sure = facet.extent.low.y >= shins && facet.extent.high.y <= top;
        let sure = if is_sure { Some(hit) } else { facet.nearest_between(at, radius, [shins, top]) };
        if sure.is_some_and(|sure| sure.distance(at) <= enough.max(hit.distance(at) + SEAM * body.radius)) {
            return sure;
        }
        if facet.extent.high.y > top && (facet.extent.low.y > shins || !facet.is_upright()) {
            top = feet.resting.get_or_init(|| self.resting_height(at, height)) + headroom(body);
            hit = facet.nearest_between(at, radius, [bottom, top])?;
        }
        // A face is a step where it rises no more than a step above the tread in front of it.
        while bottom < shins {
            let front = hit + (at - hit).clamp_length_max(2.0 * hair);
            let Some(ground) = self.floor_under(front, [bottom - body.step + hair, shins]) else { break };
            let Some(tread) = self.tread_before(facet, hit, feet, ground) else { break };
            if tread + body.step <= bottom {
                break;
            }
            bottom = (tread + body.step).min(shins);
            hit = facet.nearest_between(at, radius, [bottom, top])?;
        }
        Some(hit)
    }

    /// The height from which a point of a face is climbed: that of the `ground` at its foot, unless that is a mere ledge.
    fn tread_before(&self, face: &Facet, point: Vec2, feet: &Feet, ground: f32) -> Option<f32> {
        let body = &self.around.body;
        let normal = plan(face.normal).normalize_or_zero();
        let out = point + normal * body.tread().copysign(normal.dot(feet.at - point));
        let walkable = ground - body.gradient * body.tread() - HAIR * body.radius;
        let window = [feet.height.min(walkable), ground + body.step];
        let further = self.floor_under(out, window).or_else(|| self.floor_beside(out, body.slot() / 2.0, window))?;
        Some(if further >= walkable { ground } else { further })
    }

    /// The highest that the feet get within a cell of `at`. Headroom is measured from there.
    fn resting_height(&self, at: Vec2, height: f32) -> f32 {
        let body = &self.around.body;
        let hair = HAIR * body.radius;
        let aside = 0.7 * body.cell;
        let column = Extent::column(at, aside + hair, [height + hair, height + body.climb]);
        let mut highest = height;
        for (_, floor) in self.among(&self.candidates.floors).filter(|(_, floor)| floor.extent.meets(&column)) {
            for at in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| at + way * aside) {
                if (highest..=column.high.y).contains(&floor.height(at)) && floor.covers(at, hair) {
                    highest = floor.height(at);
                }
            }
        }
        highest
    }
}

/// The search for the brink that is nearest to a place, between two heights.
struct NearestBrink {
    at: Vec2,
    heights: [f32; 2],
    /// Only a brink that is nearer than this counts.
    within: f32,
    nearest: Option<Hit>,
}

impl NearestBrink {
    /// Whether some part of a floor's side could count.
    #[inline]
    fn may_be_on(&self, [from, to]: [Vec3; 2], column: &Extent) -> bool {
        Extent::around(from, to).meets(column)
            && nearest_to_origin(plan(from) - self.at, plan(to) - self.at).length_squared() < self.within * self.within
    }

    #[inline]
    fn offer(&mut self, brinks: &[[Vec3; 2]]) {
        for &[from, to] in brinks {
            let offset = nearest_to_origin(plan(from) - self.at, plan(to) - self.at);
            if offset.length_squared() < self.within * self.within {
                let share = (offset + self.at).distance(plan(from)) / plan(to - from).length();
                if (self.heights[0]..=self.heights[1]).contains(&(from.y + (to.y - from.y) * share)) {
                    self.within = offset.length();
                    self.nearest = Some(Hit { at: self.at + offset, normal: plan(to - from).perp() });
                }
            }
        }
    }
}
