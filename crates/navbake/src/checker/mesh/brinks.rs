//! Finds the brinks: the parts of a floor's edges beyond which there is nothing to step onto.
//!
//! A body keeps its radius from a brink, whether it is on the floor or below it. That one rule covers cliffs, holes,
//! steps that are too high, and faces whose ledges are too shallow to be treads. The feet of
//! [cliffs](super::cliffs) are brinks too.

use std::ops::Range;

use rapier3d::parry::math::Vec3;

use super::banks::Ground;
use super::cliffs::Cliffs;
use super::edge::{Edge, shadow};
use super::facet::{Extent, Facet, plan};
use super::stretches::Stretches;
use super::surroundings::{HAIR, Surroundings, depth};
use crate::checker::faces::{self, Place};
use crate::checker::page::bits;

/// A triangle's sides, as a bit for each.
const ALL_SIDES: u8 = 0b111;

/// The brinks of a tile. Those of each side of a floor, and of each steep face, are worked out when first needed.
#[derive(Default)]
pub(super) struct Brinks {
    /// For each floor: the sides that may have brinks. `None` until those that other floors share are ruled out.
    in_doubt: Vec<Option<u8>>,
    /// For each triangle: one more than its place in `known`, or 0 if it has none yet.
    places: Vec<u32>,
    /// For each side of a floor, its part of `found`, if it is worked out. A steep face uses the first for its feet.
    known: Vec<[Option<Range<u32>>; 3]>,
    found: Vec<[Vec3; 2]>,
    /// The parts of the edge in hand that are still thought to be brinks.
    open: Stretches,
    /// The parts that have lower floor beside them, but no plain tread.
    doubtful: Stretches,
    /// The parts that no low ceiling is over.
    unroofed: Stretches,
    lower: Vec<Lower>,
    /// The triangles around the edge in hand.
    near: Vec<u32>,
    ground: Ground,
    cliffs: Cliffs,
}

/// A floor beside an edge that is lower than it, and so may be only a ledge.
struct Lower {
    floor: u32,
    /// The stretches of the edge from which it is within a slot, right under the edge, and a tread's depth out.
    beside: [f32; 2],
    near: Option<[f32; 2]>,
    far: Option<[f32; 2]>,
}

impl Brinks {
    /// The sides of a floor that are not known to be free of brinks.
    #[inline(always)]
    pub(super) fn sides_in_doubt(&mut self, floor: u32, around: &Surroundings) -> impl Iterator<Item = usize> + use<> {
        let known = self.in_doubt.get(floor as usize).copied().flatten();
        bits(known.unwrap_or_else(|| self.rule_out_shared_sides(floor, around)).into()).map(|side| side % 3)
    }

    #[inline(never)]
    fn rule_out_shared_sides(&mut self, floor: u32, around: &Surroundings) -> u8 {
        let [a, b, c] = around.shared_edges.of(around.facet(floor)).map(u8::from);
        self.in_doubt.resize(around.facets.len(), None);
        *self.in_doubt[floor as usize].insert(ALL_SIDES & !(a | b << 1 | c << 2))
    }

    /// Whether a side of a floor is already worked out.
    #[inline]
    pub(super) fn is_known(&self, floor: u32, side: usize) -> bool {
        let place = self.places.get(floor as usize).and_then(|place| place.checked_sub(1));
        place.is_some_and(|place| self.known[place as usize][side].is_some())
    }

    #[inline]
    pub(super) fn of_side(&mut self, floor: u32, side: usize, around: &Surroundings) -> &[[Vec3; 2]] {
        let facet = around.facet(floor);
        self.known_or(floor, side, around, |this| {
            let before = this.found.len();
            this.find(facet, facet.side(side), around);
            if let Some(Some(sides)) = this.in_doubt.get_mut(floor as usize).filter(|_| this.found.len() == before) {
                *sides &= !(1 << side);
            }
        })
    }

    /// The brinks where a steep face is a cliff that rises from a floor.
    #[inline]
    pub(super) fn at_foot(&mut self, face: u32, around: &Surroundings) -> &[[Vec3; 2]] {
        self.known_or(face, 0, around, |this| this.cliffs.find_feet(around.facet(face), around, &mut this.found))
    }

    #[inline]
    fn known_or(
        &mut self,
        triangle: u32,
        side: usize,
        around: &Surroundings,
        find: impl FnOnce(&mut Self),
    ) -> &[[Vec3; 2]] {
        if self.places.is_empty() {
            self.places = vec![0; around.facets.len()];
        }
        if self.places[triangle as usize] == 0 {
            self.known.push(Default::default());
            self.places[triangle as usize] = self.known.len() as u32;
        }
        let place = self.places[triangle as usize] as usize - 1;
        let known = self.known[place][side].clone().unwrap_or_else(|| {
            let start = self.found.len() as u32;
            find(self);
            self.known[place][side].insert(start..self.found.len() as u32).clone()
        });
        &self.found[known.start as usize..known.end as usize]
    }

    #[inline(never)]
    fn find(&mut self, floor: &Facet, [from, to]: [Vec3; 2], around: &Surroundings) {
        let body = &around.body;
        let edge = Edge::new(from, to);
        let Some(whole) = edge.part_in_range(around.range) else { return };
        let hair = HAIR * body.radius;
        let nearly_whole = whole[1] - whole[0] - hair;
        let line = Extent::around(edge.point(whole[0]), edge.point(whole[1]));
        self.open.reset(&[whole]);
        self.unroofed.reset(&[whole]);
        self.close_beside_level_floors(floor, &edge, &line, around);
        if !self.open.is_empty() {
            self.close_beside_treads(floor, &edge, around);
        }
        if self.open.is_empty() {
            return;
        }
        self.doubtful.reset(self.open.parts());
        self.lower.iter().for_each(|lower| self.open.remove(Some(lower.beside)));
        self.open.parts().iter().for_each(|&part| self.doubtful.remove(Some(part)));
        for parts in [&mut self.open, &mut self.doubtful] {
            // The very tip of a floor is nothing to step onto. A short gap between two covered parts is a crack that
            // runs away from the edge.
            let is_at_an_end = |[start, end]: [f32; 2]| start <= whole[0] || end >= whole[1];
            parts.tidy(2.0 * hair, |part| if is_at_an_end(part) { 4.0 * hair } else { body.slot() }.min(nearly_whole));
        }
        self.close_above_steps(floor, &edge, &line, around);
        let parts = self.open.parts().iter().chain(self.doubtful.parts());
        let brinks = parts.filter(|&&[start, end]| end - start >= (2.0 * hair).min(nearly_whole));
        // No feet can be on an edge that is under a low ceiling, but it is in the way of those that are a step lower.
        let lowered = Vec3::NEG_Y * (body.step + depth(body, body.clearance));
        for &[start, end] in brinks {
            let mut done = start;
            let unroofed = self.unroofed.parts().iter().filter(|part| start < part[1] && part[0] < end);
            for [from, to] in unroofed.map(|part| [part[0].max(start), part[1].min(end)]).chain([[end; 2]]) {
                self.found.extend((done < from).then(|| [done, from].map(|along| edge.point(along) + lowered)));
                self.found.extend((from < to).then(|| [from, to].map(|along| edge.point(along))));
                done = to;
            }
        }
    }

    /// Closes the parts that have floor beside them which is no lower, or that are buried. Lists the lower floors.
    fn close_beside_level_floors(&mut self, floor: &Facet, edge: &Edge, line: &Extent, around: &Surroundings) {
        let body = &around.body;
        let hair = HAIR * body.radius;
        let cover = depth(body, 2.0 * body.clearance);
        // A floor that is further above an edge may be over the head of a body that stands beside it, lower down.
        let lowest_ceiling = cover.min(body.step.max(body.height - depth(body, body.clearance)));
        self.lower.clear();
        around.bins.gather(&line.grown(body.slot(), [body.step, cover]), true, &mut self.near);
        for &index in &self.near {
            let other = around.facet(index);
            let corners = edge.measure(other);
            if let Some(beside) = shadow(corners, [-body.step, body.step], [hair, body.slot()], &self.open) {
                if corners.y.min_element() >= 0.0 || other.lies_in(floor, body.radius) {
                    self.open.remove(Some(beside));
                } else if self.lower.iter().all(|lower| lower.floor != index) {
                    self.lower.push(Lower { floor: index, beside, near: None, far: None });
                }
            }
            // An edge that is buried under another floor is not one that the feet can meet. Its own slope is no cover.
            let overhead = [hair * (1.0 + 2.0 * body.gradient), lowest_ceiling];
            self.open.remove(shadow(corners, overhead, [-2.0 * hair, -hair], &self.open));
            if lowest_ceiling < cover {
                self.unroofed.remove(shadow(corners, [lowest_ceiling, cover], [-2.0 * hair, -hair], &self.open));
            }
            if self.open.is_empty() {
                return;
            }
        }
    }

    /// Closes the parts below which one plane lies bare for a tread's depth, as on most stairs and kerbs.
    fn close_beside_treads(&mut self, floor: &Facet, edge: &Edge, around: &Surroundings) {
        let body = &around.body;
        let hair = HAIR * body.radius;
        let crest = faces::highest_crest(body, -floor.rise().dot(edge.outward()));
        let heights = [crest - body.step, body.step];
        for lower in &mut self.lower {
            let corners = edge.measure(around.facet(lower.floor));
            lower.near = shadow(corners, heights, [hair, 2.0 * hair], &self.open);
            lower.far = shadow(corners, heights, [body.tread(), body.tread() + hair], &self.open);
        }
        for inner in &self.lower {
            let Some(near) = inner.near else { continue };
            for outer in &self.lower {
                let Some(far) = outer.far else { continue };
                let both = [near[0].max(far[0]), near[1].min(far[1])];
                let plane = around.facet(inner.floor);
                let is_one_plane = both[0] < both[1] && around.facet(outer.floor).lies_in(plane, body.radius);
                if is_one_plane && !self.is_covered(plane, both, around) {
                    self.open.remove(Some(both));
                }
            }
        }
    }

    /// Whether another of the lower floors may lie over a plane, beside a part of the edge.
    fn is_covered(&self, plane: &Facet, [start, end]: [f32; 2], around: &Surroundings) -> bool {
        let is_above = |other: &Facet| plane.heights_of(other).max_element() > HAIR * around.body.radius;
        let mut beside = self.lower.iter().filter(|other| other.beside[0] < end && start < other.beside[1]);
        beside.any(|other| is_above(around.facet(other.floor)))
    }

    /// Closes the parts beyond which steep faces and ledges make a step, or a slope that can be walked.
    fn close_above_steps(&mut self, floor: &Facet, edge: &Edge, line: &Extent, around: &Surroundings) {
        let body = &around.body;
        let beside_faces = self.beside_steep_faces(edge, line, around);
        if beside_faces.is_none() && self.doubtful.is_empty() {
            return;
        }
        self.ground.gather(line, edge.outward(), around);
        let mut leads_on = |along: f32| {
            let point = edge.point(along);
            let place = Place { at: plan(point), height: point.y, rise: floor.rise() };
            let beyond = place.at + edge.outward() * (HAIR * body.radius);
            self.ground.leads_on(place, edge.outward(), around)
                && !self
                    .ground
                    .steep_face_at(beyond, point.y, around)
                    .is_some_and(|face| self.cliffs.is_cliff(face, beyond, around))
        };
        // The very ends of an edge are where other faces begin.
        let inset = HAIR * body.radius;
        if let Some(range) = beside_faces {
            self.open.remove_where(range, body.slot(), inset, &mut leads_on);
        }
        for part in self.doubtful.parts().to_vec() {
            self.doubtful.remove_where(part, body.slot(), inset, &mut leads_on);
        }
    }

    /// The stretch of the edge that holds all the open parts with a steep face beside them.
    fn beside_steep_faces(&mut self, edge: &Edge, line: &Extent, around: &Surroundings) -> Option<[f32; 2]> {
        let body = &around.body;
        if self.open.is_empty() {
            return None;
        }
        around.bins.gather(&line.grown(body.slot(), [body.step; 2]), false, &mut self.near);
        let faces = self.near.iter().map(|&face| around.facet(face)).filter(|face| !face.is_upright());
        let distances = [HAIR * body.radius, body.slot()];
        let shadows =
            faces.filter_map(|face| shadow(edge.measure(face), [-body.step, body.step], distances, &self.open));
        shadows.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }
}
