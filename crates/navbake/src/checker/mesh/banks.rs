//! Looks at the ground from above for the rule on [faces](crate::checker::faces), and stands a body on a bank.
//!
//! A bank is a face that is too steep to walk on, but broad enough to carry the feet if it is only a step.

use std::f32::consts::TAU;

use rapier3d::parry::math::{Vec2, Vec3, Vec3A};

use super::brinks::Surroundings;
use super::corners::overlaps;
use super::facet::{Extent, Facet, plan};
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
    crossed: Vec<u32>,
    /// For each of the tile's triangles. All are false between one gathering and the next.
    is_listed: Vec<bool>,
}

impl Ground {
    /// Takes all that bears on the faces which start in a box and are followed one `way`.
    pub(super) fn gather(&mut self, starts: &Extent, way: Vec2, around: &Surroundings<'_>) {
        let by = Vec3A::new(way.x, 0.0, way.y) * faces::reach(around.body);
        let swept = Extent { low: starts.low.min(starts.low + by), high: starts.high.max(starts.high + by) };
        self.gather_in(&swept.grown(0.0, faces::heights(around.body)), around);
    }

    fn gather_in(&mut self, extent: &Extent, around: &Surroundings<'_>) {
        around.bins.gather(extent, false, &mut self.near);
        self.near.retain(|&face| !around.facets[face as usize].is_upright());
        around.bins.gather(extent, true, &mut self.crossed);
        self.near.append(&mut self.crossed);
        // A long triangle comes once from each bin that it is in, and the list is scanned many times.
        self.is_listed.resize(around.facets.len(), false);
        self.near.retain(|&index| !std::mem::replace(&mut self.is_listed[index as usize], true));
        self.near.iter().for_each(|&index| self.is_listed[index as usize] = false);
    }

    /// The rule, for the ground on one line through a gathered place.
    fn along<'a>(
        &'a mut self,
        at: Vec2,
        way: Vec2,
        around: &'a Surroundings<'_>,
    ) -> Faces<'a, impl Fn(Vec2, [f32; 2]) -> Under> {
        let body = around.body;
        let [from, to] = [-1.0, 1.0].map(|side| at + way * (side * faces::reach(body)));
        let line = Extent::around(Vec3::new(from.x, f32::MIN, from.y), Vec3::new(to.x, f32::MAX, to.y));
        let is_crossed = |facet: &Facet| overlaps(facet.corners.plan().relative_to(at).dot(way.perp()), [0.0; 2]);
        self.crossed.clear();
        for &index in &self.near {
            let facet = &around.facets[index as usize];
            if facet.extent.meets(&line) && is_crossed(facet) {
                self.crossed.push(index);
            }
        }
        let look = |at, window| under(at, window, &self.crossed, around.facets);
        Faces { body, tread: body.tread(), slot: body.slot(), look }
    }

    /// Whether the body may overhang a place on a floor's edge. The ground beyond it must have been gathered.
    pub(super) fn leads_on(&mut self, edge: Place, outward: Vec2, around: &Surroundings<'_>) -> bool {
        let crest = || {
            let mut behind = Self::default();
            behind.gather(&Extent::column(edge.at, 0.0, [edge.height; 2]), -outward, around);
            behind.along(edge.at, -outward, around).crest(edge, -outward)
        };
        self.along(edge.at, outward, around).leads_on(edge, outward, crest)
    }

    /// Whether the face that a bank is part of is a step at a place.
    pub(super) fn is_step(&mut self, bank: &Facet, at: Vec2, around: &Surroundings<'_>) -> bool {
        if drop_across(bank, at) > around.body.step {
            return false;
        }
        let place = Place { at, height: bank.height(at), rise: bank.rise() };
        let uphill = place.rise.normalize();
        let [here, foot] =
            [at, at - uphill * faces::reach(around.body)].map(|end| Vec3::new(end.x, place.height, end.y));
        self.gather(&Extent::around(here, foot), uphill, around);
        self.along(at, uphill, around).is_step(place)
    }

    /// Whether the ground falls away nowhere within `radius` of the feet.
    pub(super) fn surrounds(&mut self, at: Vec2, height: f32, radius: f32, around: &Surroundings<'_>) -> bool {
        let body = around.body;
        let most = SPOKE_PLACES as f32 * body.step;
        self.gather_in(&Extent::column(at, radius + body.slot(), [height - most, height + most]), around);
        (0..SPOKES).all(|spoke| {
            let stride = angle::direction(TAU * spoke as f32 / SPOKES as f32) * (radius / SPOKE_PLACES as f32);
            let feel = |last: f32, count: u32| self.height_near(at + stride * count as f32, last, around);
            (1..=SPOKE_PLACES).try_fold(height, feel).is_some()
        })
    }

    /// The height of the ground at a place, or on both sides of a slot there, if that is within a step of `near`.
    fn height_near(&self, at: Vec2, near: f32, around: &Surroundings<'_>) -> Option<f32> {
        let body = around.body;
        let height = |at: Vec2| under(at, [near - body.step, near + body.step], &self.near, around.facets).height();
        let across = |way: Vec2| height(at - way * (body.slot() / 2.0)).and(height(at + way * (body.slot() / 2.0)));
        height(at).or_else(|| across(Vec2::X)).or_else(|| across(Vec2::Y))
    }
}

/// The highest of some triangles at a place, between two heights.
fn under(at: Vec2, window: [f32; 2], among: &[u32], facets: &[Facet]) -> Under {
    let mut column = Extent::column(at, 0.0, window);
    let mut highest = None;
    for facet in among.iter().map(|&index| &facets[index as usize]) {
        if facet.extent.meets(&column)
            && facet.covers(at, 0.0)
            && (column.low.y..=column.high.y).contains(&facet.height(at))
        {
            column.low.y = facet.height(at);
            highest = Some(facet);
        }
    }
    match highest {
        Some(floor) if floor.is_floor => Under::Floor(column.low.y, floor.rise()),
        Some(face) => Under::Steep(column.low.y, face.rise()),
        None => Under::Nothing,
    }
}

/// How far a triangle falls along its steepest line through a place. That alone rules out most of a hillside.
fn drop_across(facet: &Facet, at: Vec2) -> f32 {
    let contour = plan(facet.normal).perp();
    let [a, b, c] = facet.corners.to_array();
    let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let [before, after] = [from, to].map(|corner| contour.dot(plan(corner) - at));
        if (before < 0.0) != (after < 0.0) {
            let height = from.y + (to.y - from.y) * before / (before - after);
            (low, high) = (low.min(height), high.max(height));
        }
    }
    high - low
}
