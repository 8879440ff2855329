//! Finds the ground under a body, and what is in its way, among the triangles of one bucket.

use rapier3d::parry::math::{Vec2, Vec3};

use super::banks::{Ground, is_bank};
use super::brinks::{Brinks, HAIR, Surroundings, depth};
use super::bucket::{Bucket, Buckets};
use super::facet::{Extent, Facet, nearest_to_origin, plan};

/// In radii. A bank reaches this far past its edges, so that rounding opens no crack between two.
const SEAM: f32 = 0.001;
/// In radii. A ceiling that is only this far below the top of the head touches it, and is not in the way.
const SKIN: f32 = 0.002;

/// A bucket, with the lists that it refers to.
pub(super) struct Nearby<'a> {
    pub bucket: &'a Bucket,
    pub buckets: &'a Buckets,
    pub brinks: &'a mut Brinks,
    pub ground: &'a mut Ground,
    pub around: Surroundings<'a>,
}

/// A point of an obstacle or a brink that is in the body's way.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub at: Vec2,
    /// Square to the face or edge that it is on, and of any length.
    pub normal: Vec2,
}

impl Nearby<'_> {
    #[inline]
    fn floors(&self) -> impl Iterator<Item = &Facet> {
        self.buckets.members(&self.bucket.floors).iter().map(|&index| &self.around.facets[index as usize])
    }

    /// The highest floor straight above or below `at`, between two heights.
    #[inline]
    fn floor_under(&self, at: Vec2, [bottom, top]: [f32; 2]) -> Option<f32> {
        let (mut best, hair) = (None, HAIR * self.around.body.radius);
        let mut column = Extent::column(at, hair, [bottom, top]);
        for floor in self.floors() {
            if floor.extent.meets(&column) && floor.covers(at, hair) && (column.low.y..=top).contains(&floor.height(at))
            {
                (best, column.low.y) = (Some(floor.height(at)), floor.height(at) + hair);
            }
        }
        best
    }

    /// The height of the floor that is nearest to `at`, within `reach` and between two heights.
    fn floor_beside(&self, at: Vec2, reach: f32, heights: [f32; 2]) -> Option<f32> {
        let near =
            self.floors().filter_map(|floor| floor.nearest_between(at, reach, heights).map(|near| (near, floor)));
        let (near, floor) = near.min_by(|a, b| a.0.distance_squared(at).total_cmp(&b.0.distance_squared(at)))?;
        Some(floor.height(near).clamp(heights[0], heights[1]))
    }

    /// The height of the feet of a body of `radius` at `at`, when they come from a neighbour at height `near`.
    #[inline]
    pub(super) fn feet(&mut self, at: Vec2, near: f32, radius: f32) -> Option<f32> {
        let on_step = if self.bucket.banks.is_empty() { None } else { self.step_under(at, near) };
        let Some(height) = on_step else { return self.floor_for_feet(at, near) };
        let body = self.around.body;
        // So close to a floor, its brinks guard the bank too.
        let is_guarded = self.floor_beside(at, body.tread(), [height - body.step, height + body.step]).is_some();
        (is_guarded || self.ground.surrounds(at, height, radius, &self.around)).then_some(height)
    }

    /// The height of the ground at `at`, if it is a bank that is part of a step.
    #[inline(never)]
    fn step_under(&mut self, at: Vec2, near: f32) -> Option<f32> {
        let body = self.around.body;
        let column = Extent::column(at, 0.0, [near - body.climb, near + body.climb]);
        let banks = self.buckets.members(&self.bucket.banks).iter().map(|&index| &self.around.facets[index as usize]);
        let under = banks.filter(|bank| bank.extent.meets(&column) && bank.covers(at, SEAM * body.radius));
        let in_reach = under.filter(|bank| (bank.height(at) - near).abs() <= body.climb);
        let bank = in_reach.max_by(|a, b| a.height(at).total_cmp(&b.height(at)))?;
        let height = bank.height(at);
        let is_buried = self.floor_under(at, [height, height + depth(body, body.clearance)]).is_some();
        (!is_buried && self.ground.is_step(bank, at, &self.around)).then_some(height)
    }

    /// The height of the floor that the feet are on, or count as being on.
    #[inline]
    fn floor_for_feet(&self, at: Vec2, near: f32) -> Option<f32> {
        let body = self.around.body;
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
        let mut faces = self.around.bins.at(at, false, steps).iter().map(|&index| &self.around.facets[index as usize]);
        let is_low = |face: &Facet| face.covers(at, 0.0) && (face.height(at) - height).abs() <= self.around.body.step;
        faces.any(|face| !face.is_upright() && !is_bank(face, self.around.body) && is_low(face)).then_some(height)
    }

    /// The nearest point of an obstacle, or else of a brink, within `radius` of feet at `at` and `height`. Any that is
    /// within `enough` will do.
    #[inline]
    pub(super) fn hit(&mut self, at: Vec2, height: f32, [enough, radius]: [f32; 2]) -> Option<Hit> {
        let body = self.around.body;
        let (mut within, mut nearest) = (radius, None);
        // Next to higher ground the head is on its way up, so the column is first tested at its tallest.
        let lift = (self.bucket.highest - height).max(0.0).min(body.climb);
        let column = Extent::column(at, radius, [height + body.step, height + body.height + lift]);
        for &index in self.buckets.members(&self.bucket.obstacles) {
            let facet = &self.around.facets[index as usize];
            if facet.extent.meets(&column)
                && let Some(hit) = self.intrusion(facet, Vec3::new(at.x, height, at.y), within, lift)
            {
                (within, nearest) = (at.distance(hit), Some(Hit { at: hit, normal: plan(facet.normal) }));
                if within < enough {
                    return nearest;
                }
            }
        }
        if nearest.is_some() {
            return nearest;
        }
        let depth = depth(body, body.clearance);
        let mut test = |brinks: &[[Vec3; 2]]| {
            for &[from, to] in brinks {
                let offset = nearest_to_origin(plan(from) - at, plan(to) - at);
                if offset.length_squared() < within * within {
                    let share = (offset + at).distance(plan(from)) / plan(to - from).length();
                    if (from.y + (to.y - from.y) * share - height).abs() <= depth {
                        (within, nearest) =
                            (offset.length(), Some(Hit { at: at + offset, normal: plan(to - from).perp() }));
                    }
                }
            }
        };
        test(self.buckets.brinks(self.bucket));
        let column = Extent::column(at, radius, [height - depth, height + depth]);
        for &floor in self.buckets.members(&self.bucket.unchecked) {
            if self.around.facets[floor as usize].extent.meets(&column) {
                test(self.brinks.of(floor, &self.around));
            }
        }
        nearest
    }

    /// The nearest point of a triangle that is in the body's way, if any is within `radius`.
    #[inline]
    fn intrusion(&self, facet: &Facet, feet: Vec3, radius: f32, lift: f32) -> Option<Vec2> {
        let (body, at, hair) = (self.around.body, plan(feet), HAIR * self.around.body.radius);
        // Nothing this high is a step, whatever leads up to it. Lower floors are kept away by their brinks.
        let shins = feet.y + depth(body, body.clearance);
        let headroom = body.height - SKIN * body.radius;
        let (mut bottom, mut top) = (if facet.is_floor { shins } else { feet.y + body.step }, feet.y + headroom);
        let mut hit = facet.nearest_between(at, radius, [bottom, top + lift])?;
        if lift <= hair {
            return Some(hit);
        }
        if facet.extent.low.y > shins || !facet.is_upright() {
            top = self.resting_height(at, feet.y) + headroom;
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
    fn tread_before(&self, face: &Facet, point: Vec2, feet: Vec3, ground: f32) -> Option<f32> {
        let body = self.around.body;
        let normal = plan(face.normal).normalize_or_zero();
        let out = point + normal * body.tread().copysign(normal.dot(plan(feet) - point));
        let walkable = ground - body.gradient * body.tread() - HAIR * body.radius;
        let window = [feet.y.min(walkable), ground + body.step];
        let further = self.floor_under(out, window).or_else(|| self.floor_beside(out, body.slot() / 2.0, window))?;
        Some(if further >= walkable { ground } else { further })
    }

    /// The highest that the feet get within a cell of `at`. Headroom is measured from there.
    fn resting_height(&self, at: Vec2, height: f32) -> f32 {
        let around = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| at + way * (0.7 * self.around.body.cell));
        around
            .into_iter()
            .filter_map(|at| self.floor_under(at, [height, height + self.around.body.climb]))
            .fold(height, f32::max)
    }
}
