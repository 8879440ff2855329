//! Finds the brinks: the parts of a floor's edges beyond which there is nothing to step onto.
//!
//! A body keeps its radius from a brink, whether it is on the floor or below it. That one rule covers cliffs, holes,
//! steps that are too high, and faces whose ledges are too shallow to be treads. The feet of
//! [cliffs](super::cliffs) are brinks too.

use std::ops::Range;

use rapier3d::parry::math::Vec3;

use super::banks::Ground;
use super::bins::Bins;
use super::bucket::lies_in;
use super::cliffs::Cliffs;
use super::edge::{Edge, shadow};
use super::facet::{Extent, Facet, plan};
use super::shared_edges::SharedEdges;
use super::stretches::Stretches;
use crate::Body;
use crate::checker::faces::{self, Place};

/// Surfaces this many radii apart are told apart. It is well above the rounding of a level far from its origin.
pub(super) const HAIR: f32 = 0.015;

/// How far above or below the feet a brink matters: as far as the ground can rise or fall under the body.
pub(super) fn depth(body: &Body, radius: f32) -> f32 {
    (body.step + radius * body.gradient).min(0.95 * body.height)
}

/// The brinks of a tile's floors, each worked out when it is first needed.
pub(super) struct Brinks {
    /// For each triangle, its part of `found`.
    known: Vec<Option<Range<u32>>>,
    found: Vec<[Vec3; 2]>,
    shared: Option<SharedEdges>,
    /// The parts of the edge in hand that are still thought to be brinks.
    open: Stretches,
    /// The parts that have lower floor beside them, but no plain tread.
    doubtful: Stretches,
    lower: Vec<Lower>,
    /// The triangles around the edge in hand.
    near: Vec<u32>,
    ground: Ground,
    cliffs: Cliffs,
}

/// What an edge is tested against.
pub(super) struct Surroundings<'a> {
    pub facets: &'a [Facet],
    pub bins: &'a Bins,
    pub body: &'a Body,
    /// The least and greatest X and Z at which a brink can matter.
    pub range: [f32; 2],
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
    pub(super) fn new(facets: usize) -> Self {
        Self {
            known: vec![None; facets],
            found: Vec::new(),
            shared: None,
            open: Stretches::default(),
            near: Vec::new(),
            doubtful: Stretches::default(),
            lower: Vec::new(),
            ground: Ground::default(),
            cliffs: Cliffs::default(),
        }
    }

    /// A floor's brinks, if they are already worked out.
    #[inline]
    pub(super) fn known(&self, floor: u32) -> Option<&[[Vec3; 2]]> {
        self.known[floor as usize].as_ref().map(|range| &self.found[range.start as usize..range.end as usize])
    }

    #[inline]
    pub(super) fn of(&mut self, floor: u32, around: &Surroundings<'_>) -> &[[Vec3; 2]] {
        if self.known[floor as usize].is_none() {
            self.work_out(floor, around);
        }
        self.known(floor).unwrap_or_default()
    }

    fn work_out(&mut self, floor: u32, around: &Surroundings<'_>) {
        let facet = &around.facets[floor as usize];
        let [a, b, c] = facet.corners.to_array();
        let start = self.found.len() as u32;
        let is_shared = self.shared.get_or_insert_with(|| SharedEdges::new(around.facets)).of(facet);
        for (ends, _) in [[a, b], [b, c], [c, a]].into_iter().zip(is_shared).filter(|&(_, is_shared)| !is_shared) {
            self.find(facet, ends, around);
        }
        self.cliffs.find_feet(facet, around, &mut self.found);
        self.known[floor as usize] = Some(start..self.found.len() as u32);
    }

    fn find(&mut self, floor: &Facet, [from, to]: [Vec3; 2], around: &Surroundings<'_>) {
        let body = around.body;
        let edge = Edge::new(from, to);
        let Some(whole) = edge.part_in_range(around.range) else { return };
        let hair = HAIR * body.radius;
        let nearly_whole = whole[1] - whole[0] - hair;
        let line = Extent::around(edge.point(whole[0]), edge.point(whole[1]));
        self.open.reset(&[whole]);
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
            parts.tidy(2.0 * hair, body.slot().min(nearly_whole));
        }
        self.close_above_steps(floor, &edge, &line, around);
        let parts = self.open.parts().iter().chain(self.doubtful.parts());
        let brinks = parts.filter(|&&[start, end]| end - start >= (2.0 * hair).min(nearly_whole));
        self.found.extend(brinks.map(|part| part.map(|along| edge.point(along))));
    }

    /// Closes the parts that have floor beside them which is no lower, or that are buried. Lists the lower floors.
    fn close_beside_level_floors(&mut self, floor: &Facet, edge: &Edge, line: &Extent, around: &Surroundings<'_>) {
        let body = around.body;
        let hair = HAIR * body.radius;
        let cover = depth(body, 2.0 * body.clearance);
        self.lower.clear();
        around.bins.gather(&line.grown(body.slot(), [body.step, cover]), true, &mut self.near);
        for &index in &self.near {
            let other = &around.facets[index as usize];
            let corners = edge.measure(other);
            if let Some(beside) = shadow(corners, [-body.step, body.step], [hair, body.slot()], &self.open) {
                if corners.y.min_element() >= 0.0 || lies_in(other, floor, body.radius) {
                    self.open.remove(Some(beside));
                } else if self.lower.iter().all(|lower| lower.floor != index) {
                    self.lower.push(Lower { floor: index, beside, near: None, far: None });
                }
            }
            // An edge that is buried under another floor is not one that the feet can meet. Its own slope is no cover.
            let overhead = [hair * (1.0 + 2.0 * body.gradient), cover];
            self.open.remove(shadow(corners, overhead, [-2.0 * hair, -hair], &self.open));
            if self.open.is_empty() {
                return;
            }
        }
    }

    /// Closes the parts below which one plane lies bare for a tread's depth, as on most stairs and kerbs.
    fn close_beside_treads(&mut self, floor: &Facet, edge: &Edge, around: &Surroundings<'_>) {
        let body = around.body;
        let hair = HAIR * body.radius;
        let crest = faces::highest_crest(body, -floor.rise().dot(edge.outward()));
        let heights = [crest - body.step, body.step];
        for lower in &mut self.lower {
            let corners = edge.measure(&around.facets[lower.floor as usize]);
            lower.near = shadow(corners, heights, [hair, 2.0 * hair], &self.open);
            lower.far = shadow(corners, heights, [body.tread(), body.tread() + hair], &self.open);
        }
        for inner in &self.lower {
            let Some(near) = inner.near else { continue };
            for outer in &self.lower {
                let Some(far) = outer.far else { continue };
                let both = [near[0].max(far[0]), near[1].min(far[1])];
                let plane = &around.facets[inner.floor as usize];
                let is_one_plane =
                    both[0] < both[1] && lies_in(&around.facets[outer.floor as usize], plane, body.radius);
                if is_one_plane && !self.is_covered(plane, both, around) {
                    self.open.remove(Some(both));
                }
            }
        }
    }

    /// Whether another of the lower floors may lie over a plane, beside a part of the edge.
    fn is_covered(&self, plane: &Facet, [start, end]: [f32; 2], around: &Surroundings<'_>) -> bool {
        let is_above = |other: &Facet| plane.heights_of(other).max_element() > HAIR * around.body.radius;
        let mut beside = self.lower.iter().filter(|other| other.beside[0] < end && start < other.beside[1]);
        beside.any(|other| is_above(&around.facets[other.floor as usize]))
    }

    /// Closes the parts beyond which steep faces and ledges make a step, or a slope that can be walked.
    fn close_above_steps(&mut self, floor: &Facet, edge: &Edge, line: &Extent, around: &Surroundings<'_>) {
        let body = around.body;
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
    fn beside_steep_faces(&mut self, edge: &Edge, line: &Extent, around: &Surroundings<'_>) -> Option<[f32; 2]> {
        let body = around.body;
        if self.open.is_empty() {
            return None;
        }
        around.bins.gather(&line.grown(body.slot(), [body.step; 2]), false, &mut self.near);
        let faces = self.near.iter().map(|&face| &around.facets[face as usize]).filter(|face| !face.is_upright());
        let distances = [HAIR * body.radius, body.slot()];
        let shadows =
            faces.filter_map(|face| shadow(edge.measure(face), [-body.step, body.step], distances, &self.open));
        shadows.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }
}
