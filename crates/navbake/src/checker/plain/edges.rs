//! Judges the edges and walls that a spoke meets, by the rule on [faces](crate::checker::faces).

use std::f32::consts::PI;

use rapier3d::parry::math::Vec2;

use super::queries::Queries;
use super::rules::{Rules, lifted};
use crate::angle;
use crate::checker::faces::{Faces, Place, Under};

/// Rays find an edge and its direction only roughly, so this share of a tread's depth passes for one.
const TREAD_SHARE: f32 = 0.9;
/// In skins: the radius of the circle on which an edge's direction is found.
const CIRCLE: f32 = 8.0;
/// The half circle on each side of a spoke is halved this many times, which finds the edge to a third of a degree.
const CIRCLE_HALVINGS: u32 = 9;
/// Floors whose gradients differ by less than this lie the same way.
const SAME_RISE: f32 = 0.003;

impl<Q: Queries> Rules<Q> {
    fn faces(&self) -> Faces<'_, impl Fn(Vec2, [f32; 2]) -> Under> {
        let body = self.body();
        let look = |at, window| self.under(at, window);
        Faces { body, tread: TREAD_SHARE * body.tread(), slot: self.widest_slot(), look }
    }

    fn leads_on(&self, edge: Place, outward: Vec2) -> bool {
        let faces = self.faces();
        faces.leads_on(edge, outward, || faces.crest(edge, -outward))
    }

    /// Whether a steep face is a step at a place.
    pub(super) fn is_step(&self, place: Place) -> bool {
        self.faces().is_step(place)
    }

    /// Whether the body may overhang the crease where a floor meets a steep face. `way` points to the face's side.
    ///
    /// No spoke crosses a crease that runs along it, so the crease is also tried `spare` further on, each way.
    pub(super) fn is_kerb(&self, crease: Place, face: Vec2, way: Vec2, spare: f32) -> bool {
        let step = self.body().step;
        let outward = (face - crease.rise).try_normalize().map_or(way, |across| across * across.dot(way).signum());
        [0.0, spare, -spare].into_iter().all(|by| {
            let place = moved(crease, outward.perp() * by);
            let [before, beyond] = [-2.0, 2.0].map(|skins| place.at + outward * (skins * self.skin()));
            let [inside, outside] =
                [before, beyond].map(|at| self.under(at, [place.height - step, place.height + step]));
            let is_same_floor = matches!(inside, Under::Floor(_, rise) if rise.abs_diff_eq(crease.rise, SAME_RISE));
            let runs_on = is_same_floor && matches!(outside, Under::Steep(..));
            (by != 0.0 && !runs_on) || (self.leads_on(place, outward) && !self.is_cliff(beyond, outside))
        })
    }

    /// Whether what was found under a point is a steep face that is no step.
    fn is_cliff(&self, at: Vec2, under: Under) -> bool {
        let Under::Steep(height, rise) = under else { return false };
        !self.is_step(Place { at, height, rise })
    }

    /// Whether the body may overhang the riser or slot between the end of one floor and the start of the next.
    pub(super) fn is_stair(&self, one: Place, other: Place) -> bool {
        let (upper, lower) = if one.height > other.height { (one, other) } else { (other, one) };
        if moved(upper, lower.at - upper.at).height - lower.height <= self.skin() {
            return true;
        }
        let outward = self.outward(upper, (lower.at - upper.at).normalize());
        // A fault in a shorter part of the edge is a crack that runs away from it.
        let aside = outward.perp() * (self.body().slot() / 2.0);
        [Vec2::ZERO, aside, -aside].into_iter().any(|by| self.leads_on(moved(upper, by), outward))
    }

    /// The direction that is square to a floor's edge, given any `way` that leaves the floor there.
    fn outward(&self, edge: Place, way: Vec2) -> Vec2 {
        let on_circle = |angle: f32| angle::direction(angle).rotate(way) * (CIRCLE * self.skin());
        let is_off_floor = |angle: f32| {
            let Place { at, height, .. } = moved(edge, on_circle(angle));
            self.under(at, [height - self.skin(), height + self.body().step]).height().is_none()
        };
        let [left, right] = [PI, -PI].map(|mut on_floor: f32| {
            let mut off_floor: f32 = 0.0;
            for _ in 0..CIRCLE_HALVINGS {
                let middle = on_floor.midpoint(off_floor);
                *if is_off_floor(middle) { &mut off_floor } else { &mut on_floor } = middle;
            }
            on_floor
        });
        on_circle(left.midpoint(right)).normalize()
    }

    /// Whether something within `length` is more than a step above the tread in front of it.
    ///
    /// The spoke started at the height `feet`, and has come to `ground`, which may be a mere ledge.
    pub(super) fn is_walled(&self, from: Vec2, way: Vec2, length: f32, [feet, ground]: [f32; 2]) -> bool {
        let body = self.body();
        let above = |base: f32| self.queries().cast_ray(lifted(from, base + body.step), lifted(way, 0.0), length);
        if above(ground).is_some() {
            return true;
        }
        let depth = TREAD_SHARE * body.tread();
        let walkable = ground - body.gradient * body.tread() - self.skin();
        let lowest = feet.max(ground - body.step + self.skin());
        if lowest >= walkable {
            return false;
        }
        let Some(hit) = above(lowest).filter(|hit| hit.distance > 0.0) else { return false };
        let normal = Vec2::new(hit.normal[0], hit.normal[2]).normalize_or_zero();
        let out = from + way * hit.distance - normal * depth.copysign(normal.dot(way));
        let further = self.floor(out, [feet - self.skin(), ground + body.step]);
        further.is_some_and(|further| further < walkable && above(further.max(lowest)).is_some())
    }
}

/// Another place in the same plane.
fn moved(place: Place, by: Vec2) -> Place {
    Place { at: place.at + by, height: place.height + place.rise.dot(by), rise: place.rise }
}
