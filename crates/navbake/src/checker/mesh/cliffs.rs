//! Finds where cliffs rise from a floor. A cliff is a face that is too steep to walk on and too high to be a step.
//!
//! No body can rest its rim on one, so the foot of a cliff is a brink, however far the cliff leans back. So are its
//! top and its sides, which are edges of floors and are found with the other [brinks](super::brinks).
//!
//! ```text
//!          |       |   /
//!          | body  |  /  cliff
//!          |       | /
//!   _______|_______|/
//!       floor       foot
//! ```

use rapier3d::parry::math::{Vec2, Vec3};

use super::banks::Ground;
use super::edge::Edge;
use super::facet::{Extent, Facet, Polygon, plan};
use super::stretches::Stretches;
use super::surroundings::{HAIR, Surroundings};
use crate::Body;

/// A face that leans back by less than this many radii in the height of a step is left to the test for walls.
const LEAST_LEAN: f32 = 0.08;

/// Scratch memory for the search.
#[derive(Default)]
pub(super) struct Cliffs {
    floors: Vec<u32>,
    /// The parts of the foot in hand that are still thought to be a cliff's.
    open: Stretches,
    ground: Ground,
}

impl Cliffs {
    /// Adds the lines where a face that [leans] is a cliff, and stands on a floor or at its edge.
    pub(super) fn find_feet(&mut self, face: &Facet, around: &Surroundings, found: &mut Vec<[Vec3; 2]>) {
        let body = &around.body;
        let hair = HAIR * body.radius;
        around.bins.gather(&face.extent.grown(hair, [body.step, hair]), true, &mut self.floors);
        self.floors.sort_unstable();
        self.floors.dedup();
        for &floor in &self.floors {
            let floor = around.facet(floor);
            let Some(foot) = foot(face, floor, around) else { continue };
            let Some(whole) = foot.part_in_range(around.range) else { continue };
            let line = Extent::around(foot.point(whole[0]), foot.point(whole[1]));
            self.ground.gather_face(face, &line.grown(hair, [0.0; 2]), around);
            self.open.reset(&[whole]);
            // The very ends of a foot are where other faces begin.
            self.open.remove_where(whole, body.radius, 2.0 * hair, |along| {
                let on_face = plan(foot.point(along)) - foot.outward() * hair;
                !self.ground.is_bare_cliff(face, on_face, around)
            });
            found.extend(self.open.parts().iter().map(|part| part.map(|along| foot.point(along))));
        }
    }

    /// Whether a steep face is a cliff at a place.
    pub(super) fn is_cliff(&mut self, face: &Facet, at: Vec2, around: &Surroundings) -> bool {
        self.ground.gather_face(face, &Extent::column(at, 0.0, [face.height(at); 2]), around);
        self.ground.is_bare_cliff(face, at, around)
    }
}

#[inline]
pub(super) fn leans(face: &Facet, body: &Body) -> bool {
    !face.is_upright() && body.step * face.normal.y > LEAST_LEAN * body.radius
}

/// The lowest side of what a face shows above a floor, as far as that is on the floor and within a step of it.
/// The face is on its left.
fn foot(face: &Facet, floor: &Facet, around: &Surroundings) -> Option<Edge> {
    let hair = HAIR * around.body.radius;
    let above = |point: Vec3| (floor.normal.dot(point) - floor.offset) / floor.normal.y;
    if floor.heights_of(face).max_element() <= 2.0 * hair {
        return None;
    }
    let shown = Polygon::new(face.corners.to_array()).where_positive(|point| above(point) + hair / 4.0);
    let highest_end = |side: &[Vec3; 2]| above(side[0]).max(above(side[1]));
    let mut line = sides(shown.corners()).min_by(|a, b| highest_end(a).total_cmp(&highest_end(b)))?;
    line = where_positive(line, |point| around.body.step - above(point))?;
    for [from, to] in sides(&floor.corners.to_array()) {
        let inward: Vec2 = plan(to - from).perp().normalize_or_zero();
        line = where_positive(line, |point| inward.dot(plan(point - from)) + hair)?;
    }
    (plan(line[1] - line[0]).length() > 4.0 * hair).then(|| Edge::new(line[0], line[1]))
}

fn sides(corners: &[Vec3]) -> impl Iterator<Item = [Vec3; 2]> {
    (0..corners.len()).map(|corner| [corners[corner], corners[(corner + 1) % corners.len()]])
}

/// The part of a line where `side`, a linear function, is not negative.
fn where_positive([from, to]: [Vec3; 2], side: impl Fn(Vec3) -> f32) -> Option<[Vec3; 2]> {
    let [before, after] = [side(from), side(to)];
    let crossing = || from.lerp(to, before / (before - after));
    match (before >= 0.0, after >= 0.0) {
        (true, true) => Some([from, to]),
        (true, false) => Some([from, crossing()]),
        (false, true) => Some([crossing(), to]),
        (false, false) => None,
    }
}
