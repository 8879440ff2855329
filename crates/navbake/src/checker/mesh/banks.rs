//! Looks at the ground from above for the rule on [faces](crate::checker::faces), and stands a body on a bank.
//!
//! A bank is a face that is too steep to walk on, but broad enough to carry the feet if it is only a step.

use std::f32::consts::TAU;

use rapier3d::parry::glamx::Vec4;
use rapier3d::parry::math::{Vec2, Vec3A};

use super::corners::{next, overlaps};
use super::facet::{Extent, Facet};
use super::surroundings::{HAIR, Surroundings};
use crate::Body;
use crate::angle;
use crate::checker::faces::{self, Faces, Place, Under};

/// A bank has no brinks, so the ground round the feet is felt along this many spokes. The corner of a hole then
/// reaches at most a fifth of a radius under the rim.
const SPOKES: u32 = 16;
/// The places along a spoke, which are half the width of the narrowest hole apart.
const SPOKE_PLACES: u32 = 4;

#[inline]
pub(super) fn is_bank(facet: &Facet, body: &Body) -> bool {
    !facet.is_upright() && faces::is_bank(body, facet.rise().length())
}

/// The triangles that can be seen from above, round an edge or a place.
#[derive(Default)]
pub(super) struct Ground {
    near: Vec<u32>,
    /// Those of them that the line in hand crosses.
    crossed: Vec<Crossed>,
    /// For each of the tile's triangles: whether it is `near`.
    is_listed: Vec<bool>,
}

/// A triangle that a line crosses, and the distances along the line between which it may.
struct Crossed {
    triangle: u32,
    stretch: [f32; 2],
}

impl Ground {
    /// Takes all that bears on the faces which start in a box and are followed one `way`.
    pub(super) fn gather(&mut self, starts: &Extent, way: Vec2, around: &Surroundings) {
        let by = Vec3A::new(way.x, 0.0, way.y) * faces::reach(&around.body);
        let swept = Extent { low: starts.low.min(starts.low + by), high: starts.high.max(starts.high + by) };
        self.gather_in(&swept.grown(0.0, faces::heights(&around.body)), around);
    }

    fn gather_in(&mut self, extent: &Extent, around: &Surroundings) {
        self.near.iter().for_each(|&index| self.is_listed[index as usize] = false);
        self.near.clear();
        self.is_listed.resize(around.facets.len(), false);
        for floors in [false, true] {
            around.bins.each(extent, floors, |index| {
                // A long triangle comes once from each bin that it is in, and the list is scanned many times.
                if !around.facet(index).is_upright() && !std::mem::replace(&mut self.is_listed[index as usize], true) {
                    self.near.push(index);
                }
            });
        }
    }

    /// The rule, for the ground on one line through a gathered place.
    fn along<'a>(
        &'a mut self,
        at: Vec2,
        way: Vec2,
        around: &'a Surroundings,
    ) -> Faces<'a, impl Fn(Vec2, [f32; 2]) -> Under> {
        let body = &around.body;
        let reach = faces::reach(body);
        let hair = HAIR * body.radius;
        self.crossed.clear();
        for &triangle in &self.near {
            let corners = around.facet(triangle).corners.plan().relative_to(at);
            let aside = corners.dot(way.perp());
            let along = corners.dot(way);
            if overlaps(aside, [0.0; 2]) && overlaps(along, [-reach, reach]) {
                let [start, end] = stretch_on_line(along, aside);
                self.crossed.push(Crossed { triangle, stretch: [start - hair, end + hair] });
            }
        }
        let look = move |place: Vec2, window| {
            let along = (place - at).dot(way);
            let there = self.crossed.iter().filter(|it| (it.stretch[0] <= along) & (along <= it.stretch[1]));
            under(place, window, there.map(|it| it.triangle), around)
        };
        Faces { body, tread: body.tread(), slot: body.slot(), look }
    }

    /// Whether the body may overhang a place on a floor's edge. The ground beyond it must have been gathered.
    pub(super) fn leads_on(&mut self, edge: Place, outward: Vec2, around: &Surroundings) -> bool {
        let crest = || {
            let mut behind = Self::default();
            behind.gather(&Extent::column(edge.at, 0.0, [edge.height; 2]), -outward, around);
            behind.along(edge.at, -outward, around).crest(edge, -outward)
        };
        self.along(edge.at, outward, around).leads_on(edge, outward, crest)
    }

    /// The highest surface at a gathered place, within a step of a height, if it is too steep to walk on.
    pub(super) fn steep_face_at<'a>(&self, at: Vec2, near: f32, around: &'a Surroundings) -> Option<&'a Facet> {
        let window = [near - around.body.step, near + around.body.step];
        highest(at, window, self.near.iter().copied(), around).filter(|face| !face.is_floor)
    }

    /// Whether the face that a bank is part of is a step at a place.
    pub(super) fn is_step(&mut self, bank: &Facet, at: Vec2, around: &Surroundings) -> bool {
        let place = Place { at, height: bank.height(at), rise: bank.rise() };
        self.gather_face(bank, &Extent::column(at, 0.0, [place.height; 2]), around);
        self.along(at, place.rise.normalize(), around).is_step(place)
    }

    /// Takes all that bears on whether a steep face is a step, anywhere in a box.
    pub(super) fn gather_face(&mut self, face: &Facet, places: &Extent, around: &Surroundings) {
        let uphill = face.rise().normalize() * faces::reach(&around.body);
        let by = Vec3A::new(uphill.x, 0.0, uphill.y).abs();
        let swept = Extent { low: places.low - by, high: places.high + by };
        self.gather_in(&swept.grown(0.0, faces::heights(&around.body)), around);
    }

    /// Whether a steep face is no step at a place, and nothing covers it there. It must have been gathered.
    pub(super) fn is_bare_cliff(&mut self, face: &Facet, at: Vec2, around: &Surroundings) -> bool {
        let place = Place { at, height: face.height(at), rise: face.rise() };
        let overhead = [place.height + HAIR * around.body.radius, place.height + around.body.height];
        let column = Extent::column(at, 0.0, overhead);
        let is_covered =
            |floors: bool| around.bins.any(&column, floors, |other| highest(at, overhead, [other], around).is_some());
        !is_covered(true) && !is_covered(false) && !self.along(at, place.rise.normalize(), around).is_step(place)
    }

    /// Whether the ground falls away nowhere within `radius` of the feet.
    pub(super) fn surrounds(&mut self, at: Vec2, height: f32, radius: f32, around: &Surroundings) -> bool {
        let body = &around.body;
        let most = SPOKE_PLACES as f32 * body.step;
        self.gather_in(&Extent::column(at, radius + body.slot(), [height - most, height + most]), around);
        (0..SPOKES).all(|spoke| {
            let stride = angle::direction(TAU * spoke as f32 / SPOKES as f32) * (radius / SPOKE_PLACES as f32);
            let feel = |last: f32, count: u32| self.height_near(at + stride * count as f32, last, around);
            (1..=SPOKE_PLACES).try_fold(height, feel).is_some()
        })
    }

    /// Whether the rim of a body on a bank would rest on a cliff. A wedge of steep ground is a step only near its tip.
    pub(super) fn has_cliff_at_rim(&mut self, at: Vec2, height: f32, radius: f32, around: &Surroundings) -> bool {
        let shins = [height, height + around.body.step];
        (0..SPOKES).any(|spoke| {
            let rim = at + angle::direction(TAU * spoke as f32 / SPOKES as f32) * radius;
            let column = Extent::column(rim, 0.0, shins);
            self.gather_in(&column, around);
            highest(rim, shins, self.near.iter().copied(), around).is_some_and(|face| {
                !face.is_floor && {
                    self.gather_face(face, &column, around);
                    self.is_bare_cliff(face, rim, around)
                }
            })
        })
    }

    /// The height of the ground at a place, or on both sides of a slot there, if that is within a step of `near`.
    fn height_near(&self, at: Vec2, near: f32, around: &Surroundings) -> Option<f32> {
        let body = &around.body;
        let height =
            |at: Vec2| under(at, [near - body.step, near + body.step], self.near.iter().copied(), around).height();
        let across = |way: Vec2| height(at - way * (body.slot() / 2.0)).and(height(at + way * (body.slot() / 2.0)));
        height(at).or_else(|| across(Vec2::X)).or_else(|| across(Vec2::Y))
    }
}

/// Where the sides of a triangle meet a line, given how far each corner is along the line and to its side.
#[inline]
fn stretch_on_line(along: Vec4, aside: Vec4) -> [f32; 2] {
    let meets = (aside * next(aside)).cmple(Vec4::ZERO);
    let crossing = along + (next(along) - along) * (aside / (aside - next(aside)));
    let at = Vec4::select(aside.cmpeq(Vec4::ZERO), along, crossing);
    [Vec4::select(meets, at, Vec4::MAX).min_element(), Vec4::select(meets, at, Vec4::MIN).max_element()]
}

#[inline]
fn under(at: Vec2, window: [f32; 2], among: impl IntoIterator<Item = u32>, around: &Surroundings) -> Under {
    match highest(at, window, among, around) {
        Some(floor) if floor.is_floor => Under::Floor(floor.height(at), floor.rise()),
        Some(face) => Under::Steep(face.height(at), face.rise()),
        None => Under::Nothing,
    }
}

/// The highest of some triangles at a place, between two heights.
#[inline]
fn highest(at: Vec2, window: [f32; 2], among: impl IntoIterator<Item = u32>, around: &Surroundings) -> Option<&Facet> {
    let mut column = Extent::column(at, 0.0, window);
    let mut highest = None;
    for facet in among.into_iter().map(|index| around.facet(index)) {
        if facet.extent.meets(&column)
            && !facet.is_upright()
            && facet.covers(at, 0.0)
            && (column.low.y..=column.high.y).contains(&facet.height(at))
        {
            column.low.y = facet.height(at);
            highest = Some(facet);
        }
    }
    highest
}
