//! Finds the brinks: the parts of a floor's edges beyond which there is nothing to step onto.
//!
//! A body keeps its radius from a brink, whether it is on the floor or below it. That one rule covers ledges, holes
//! and steps that are too high.

use std::ops::Range;

use rapier3d::parry::math::{Vec2, Vec3};

use super::bins::Bins;
use super::facet::{Extent, Facet, Polygon, plan};
use super::stretches::Stretches;
use crate::Body;

/// Surfaces this many radii apart are told apart. It is well above the rounding of a level far from its origin.
pub(super) const HAIR: f32 = 0.015;

/// How far beyond an edge ground is looked for: across a slot, or along a steep face that is lower than a step.
pub(super) fn lookout(body: &Body) -> f32 {
    body.slot() + (body.step / body.gradient).min(2.0 * body.clearance)
}

/// How far above or below the feet a brink matters: as far as the ground can rise or fall under the body.
pub(super) fn depth(body: &Body, radius: f32) -> f32 {
    (body.step + radius * body.gradient).min(0.95 * body.height)
}

/// The brinks of a tile's floors, each worked out when it is first needed.
pub(super) struct Brinks {
    /// For each triangle, its part of `found`.
    known: Vec<Option<Range<u32>>>,
    found: Vec<[Vec3; 2]>,
    /// The parts of the edge in hand that are still thought to be brinks.
    open: Stretches,
    /// The floors and the steep faces around the edge in hand.
    floors: Vec<u32>,
    faces: Vec<u32>,
}

/// What an edge is tested against.
pub(super) struct Surroundings<'a> {
    pub facets: &'a [Facet],
    pub bins: &'a Bins,
    pub body: &'a Body,
    /// The least and greatest X and Z at which a brink can matter.
    pub range: [f32; 2],
}

/// An edge of a floor, as axes: along it, above it, and out from the floor.
struct Edge {
    from: Vec3,
    along: Vec2,
    rise: f32,
}

impl Edge {
    #[inline]
    fn measure(&self, point: Vec3) -> Vec3 {
        let offset = plan(point - self.from);
        let along = offset.dot(self.along);
        Vec3::new(along, point.y - self.from.y - along * self.rise, offset.perp_dot(self.along))
    }

    fn point(&self, along: f32) -> Vec3 {
        self.from + Vec3::new(self.along.x, self.rise, self.along.y) * along
    }
}

impl Brinks {
    pub(super) fn new(facets: usize) -> Self {
        Self {
            known: vec![None; facets],
            found: Vec::new(),
            open: Stretches::default(),
            floors: Vec::new(),
            faces: Vec::new(),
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
        let ([a, b, c], start) = (around.facets[floor as usize].corners, self.found.len() as u32);
        // The usual case in a tidy mesh: another floor has the same edge, and lies on its other side.
        let mut has_edges = |corner: Vec3, [before, after]: [Vec3; 2]| {
            around.bins.gather(&Extent::around(corner, corner), true, &mut self.floors);
            let others = self.floors.iter().map(|&other| around.facets[other as usize].corners);
            others.fold([false; 2], |[arriving, leaving], other| {
                match other.iter().position(|&other| other == corner) {
                    Some(at) => [arriving || other[(at + 1) % 3] == before, leaving || other[(at + 2) % 3] == after],
                    None => [arriving, leaving],
                }
            })
        };
        let ([ca, ab], [_, bc]) = (has_edges(a, [c, b]), has_edges(b, [a, c]));
        for (ends, _) in [([a, b], ab), ([b, c], bc), ([c, a], ca)].into_iter().filter(|(_, shared)| !shared) {
            self.find(ends, around);
        }
        self.known[floor as usize] = Some(start..self.found.len() as u32);
    }

    fn find(&mut self, [from, to]: [Vec3; 2], around: &Surroundings<'_>) {
        let (body, length) = (around.body, plan(to - from).length());
        let edge = Edge { from, along: plan(to - from) / length, rise: (to.y - from.y) / length };
        let Some(whole) = part_in_range(&edge, length, around.range) else { return };
        let (hair, cover) = (HAIR * body.radius, depth(body, 2.0 * body.clearance));
        let line = Extent::around(edge.point(whole[0]), edge.point(whole[1]));
        self.open.reset(&[whole]);
        around.bins.gather(&line.grown(body.slot(), [body.step, cover]), true, &mut self.floors);
        for index in 0..self.floors.len() {
            let corners = around.facets[self.floors[index] as usize].corners.map(|corner| edge.measure(corner));
            self.open.remove(self.shadow(corners, [-body.step, body.step], [hair, body.slot()]));
            // An edge that is buried under another floor is not one that the feet can meet. Its own slope is no cover.
            self.open.remove(self.shadow(corners, [hair * (1.0 + 2.0 * body.gradient), cover], [-2.0 * hair, -hair]));
            if self.open.is_empty() {
                return;
            }
        }
        // The very tip of a floor is nothing to step onto. A short gap between two covered parts is a crack that runs
        // away from the edge.
        self.open.tidy(2.0 * hair, body.slot().min(whole[1] - whole[0] - hair));
        if self.open.is_empty() {
            return;
        }
        self.close_beside_steep_faces(&edge, &line, around);
        let is_brink = |&&[start, end]: &&[f32; 2]| end - start >= (2.0 * hair).min(whole[1] - whole[0] - hair);
        self.found.extend(self.open.parts().iter().filter(is_brink).map(|part| part.map(|along| edge.point(along))));
    }

    fn close_beside_steep_faces(&mut self, edge: &Edge, line: &Extent, around: &Surroundings<'_>) {
        let body = around.body;
        let (beside, ahead) =
            (line.grown(body.slot(), [body.step; 2]), line.grown(lookout(body), [body.step, body.height]));
        around.bins.gather(&ahead, false, &mut self.faces);
        self.faces.retain(|&face| !around.facets[face as usize].is_upright());
        let faces =
            self.faces.iter().map(|&face| &around.facets[face as usize]).filter(|face| face.extent.meets(&beside));
        let shadows = faces.filter_map(|face| {
            self.shadow(
                face.corners.map(|corner| edge.measure(corner)),
                [-body.step, body.step],
                [HAIR * body.radius, body.slot()],
            )
        });
        let Some(range) = shadows.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else { return };
        around.bins.gather(&ahead, true, &mut self.floors);
        let mut open = std::mem::take(&mut self.open);
        let leads_on = |along: f32| self.steep_face_leads_on(edge.point(along), -edge.along.perp(), around);
        // The very ends of an edge are where other faces begin.
        open.remove_where(range, body.slot(), HAIR * body.radius, leads_on);
        self.open = open;
    }

    /// Whether the steep ground beyond an edge meets more floor, or rises, before it has fallen by more than a step.
    fn steep_face_leads_on(&self, edge: Vec3, outward: Vec2, around: &Surroundings<'_>) -> bool {
        let body = around.body;
        let stride = body.slot() / 2.0;
        for count in 1..=(lookout(body) / stride) as u32 {
            let at = plan(edge) + outward * (stride * count as f32);
            let any = |list: &[u32], heights: [f32; 2]| {
                let column = Extent::column(at, 0.0, heights.map(|height| edge.y + height));
                let mut near = list
                    .iter()
                    .map(|&index| &around.facets[index as usize])
                    .filter(|facet| facet.extent.meets(&column));
                near.any(|facet| facet.covers(at, 0.0) && (column.low.y..=column.high.y).contains(&facet.height(at)))
            };
            if any(&self.floors, [-body.step, body.step]) || any(&self.faces, [body.step, body.height]) {
                return true;
            }
            if !any(&self.faces, [-body.step, body.step]) {
                return false;
            }
        }
        true
    }

    /// The stretch of the edge beside which a triangle, in the edge's axes, has some part within the given heights
    /// and distances out. `None` also where that could close nothing.
    #[inline]
    fn shadow(&self, corners: [Vec3; 3], [bottom, top]: [f32; 2], [near, far]: [f32; 2]) -> Option<[f32; 2]> {
        let [a, b, c] = corners;
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let is_beside = (high.z >= near) & (low.z <= far) & (high.y >= bottom) & (low.y <= top);
        if !is_beside || !self.open.meets([low.x, high.x]) {
            return None;
        }
        let mut part = Polygon::new(corners).where_positive(|p| p.z - near).where_positive(|p| far - p.z);
        if low.y < bottom || high.y > top {
            part = part.where_positive(|p| p.y - bottom).where_positive(|p| top - p.y);
        }
        part.corners().iter().map(|p| [p.x, p.x]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }
}

/// The distances along an edge between which it lies in the square `range`.
fn part_in_range(edge: &Edge, length: f32, range: [f32; 2]) -> Option<[f32; 2]> {
    let [a, b] = range.map(|side| (side - plan(edge.from)) / edge.along);
    let (start, end) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(length));
    (start < end).then_some([start, end])
}
