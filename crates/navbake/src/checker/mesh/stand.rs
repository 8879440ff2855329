//! Answers the flood's questions about one tile.

use rapier3d::parry::math::{Vec2, Vec3};

use super::bins::{Bins, Squares};
use super::brinks::{Brinks, HAIR, Surroundings, depth};
use super::facet::{Extent, Facet, nearest_to_origin, plan};
use super::pocket::{Pocket, Pockets, crosses, lies_in};
use super::sweep::Sweeper;
use crate::{Body, Footing, Sweep, Tile, TileChecker};

/// A tile that has more small triangles than this gets pockets of half the size.
const DETAILED: usize = 2000;
/// The side of a pocket, in cells. Each bin holds four whole pockets.
const POCKET_CELLS: f32 = 8.0;
/// A step is tested at places this many radii apart, which makes the body half a percent wider than it is.
const STRIDE: f32 = 0.2;
/// The furthest that a node is nudged, in cells: half a diagonal, so every node along a passage can reach its middle.
const NUDGE: f32 = 0.72;
/// In a mouth the middle is found only roughly, so a node is nudged toward one that is this many cells away.
const MIDDLE: f32 = 0.85;
/// A passage with less spare width than this many cells may hold no unbroken line of nodes.
const NARROW: f32 = 1.5;

/// A hit is on a corner when the cosine between the way to it and its face's normal is below this.
const SQUARE_ON: f32 = 0.985;
/// From a corner, the far side of a passage is also looked for this many radians to each side.
const GLANCE: f32 = 0.6;

pub(super) struct MeshTile {
    facets: Vec<Facet>,
    bins: Bins,
    pockets: Pockets,
    brinks: Brinks,
    sweeper: Sweeper,
    body: Body,
    size: f32,
    range: [f32; 2],
}

/// A pocket, with the lists that it refers to.
struct Nearby<'a> {
    pocket: &'a Pocket,
    pockets: &'a Pockets,
    brinks: &'a mut Brinks,
    around: Surroundings<'a>,
}

/// A point of an obstacle or a brink that is in the body's way.
#[derive(Clone, Copy)]
struct Hit {
    at: Vec2,
    /// Square to the face or edge that it is on, and of any length.
    normal: Vec2,
}

/// How a body fits a place.
enum Fit {
    NoGround,
    /// At this height, with something in the way.
    Hit(f32, Hit),
    Clear(f32),
}

impl MeshTile {
    /// `asked` is how far outside the tile the feet may be.
    pub(super) fn new(facets: Vec<Facet>, tile: &Tile, asked: f32) -> Self {
        let (body, size) = (*tile.body(), tile.size());
        let (squares, width) = ([-asked, size + asked], (POCKET_CELLS * body.cell).max(2.0 * body.radius));
        let small = facets
            .iter()
            .filter(|facet| plan(facet.extent.high - facet.extent.low).max_element() < width / 2.0)
            .count();
        let width = if small > DETAILED { width / 2.0 } else { width };
        let bins = Bins::new(&facets, Squares::new(squares, 2.0 * width), body.clearance);
        let band = (0.6 * body.step).max(0.4 * width * body.gradient).min(body.height / 2.0);
        let pockets = Pockets::new(Squares::new(squares, width), band);
        let brinks = Brinks::new(facets.len());
        Self {
            facets,
            bins,
            pockets,
            brinks,
            sweeper: Sweeper::default(),
            body,
            size,
            range: [squares[0] - body.clearance, squares[1] + body.clearance],
        }
    }

    #[inline]
    fn nearby(&mut self, at: Vec2, height: f32) -> Nearby<'_> {
        let Self { facets, bins, pockets, brinks, body, range, .. } = self;
        let around = Surroundings { facets, bins, body, range: *range };
        let pocket = pockets.find(at, height, brinks, &around);
        Nearby { pocket: &pockets.all[pocket], pockets, brinks, around }
    }

    #[inline]
    fn fit(&mut self, at: Vec2, near: f32, radius: f32) -> Fit {
        let mut nearby = self.nearby(at, near);
        if let Some(floor) = nearby.pocket.calm {
            let floor = &nearby.around.facets[floor as usize];
            let height = (floor.offset - plan(floor.normal).dot(at)) / floor.normal.y;
            return if (height - near).abs() <= nearby.around.body.climb { Fit::Clear(height) } else { Fit::NoGround };
        }
        let hopeless = nearby.around.body.radius - NUDGE * nearby.around.body.cell;
        match nearby.ground(at, near) {
            Some(height) => {
                nearby.hit(at, height, [hopeless, radius]).map_or(Fit::Clear(height), |hit| Fit::Hit(height, hit))
            }
            None => Fit::NoGround,
        }
    }

    /// The middle of the passage, if the body at `at` is stopped by one side of a passage that it only just fits.
    fn nudge(&mut self, at: Vec2, [near, height]: [f32; 2], Hit { at: hit, normal }: Hit) -> Option<Vec3> {
        let Body { radius, cell, clearance, .. } = self.body;
        let distance = at.distance(hit);
        if distance <= (radius - NUDGE * cell).max(HAIR * radius) {
            return None;
        }
        let away = (at - hit) / distance;
        let reach = (clearance + NARROW * cell).min((1.9 * radius).max(1.05 * clearance));
        // In the mouth of a passage, the line from one jamb through the body passes the other by.
        let is_corner = away.dot(normal).powi(2) < SQUARE_ON * SQUARE_ON * normal.length_squared();
        [0.0, GLANCE, -GLANCE][..if is_corner { 3 } else { 1 }].iter().find_map(|&angle| {
            let probe = hit + if angle == 0.0 { away } else { Vec2::from_angle(angle).rotate(away) } * reach;
            let across = self.nearby(probe, height).hit(probe, height, [0.0, clearance])?.at - hit;
            let aside = (hit + across / 2.0 - at).project_onto(across);
            if across.dot(away) < radius || across.length() < 2.0 * radius || aside.length() > MIDDLE * cell {
                return None;
            }
            let middle = at + aside.clamp_length_max(NUDGE * cell);
            match self.fit(middle, near, self.body.radius_to_cover(STRIDE * radius)) {
                Fit::Clear(height) => Some(Vec3::new(middle.x, height, middle.y)),
                _ => None,
            }
        })
    }
}

impl TileChecker for MeshTile {
    fn stand(&mut self, [x, near, z]: [f32; 3]) -> Footing {
        let at = Vec2::new(x, z);
        match self.fit(at, near, self.body.clearance) {
            Fit::Clear(height) => Footing::Open(height),
            Fit::Hit(height, hit) => {
                self.nudge(at, [near, height], hit).map_or(Footing::Blocked, |to| Footing::Nudged(to.into()))
            }
            Fit::NoGround => Footing::Blocked,
        }
    }

    fn step(&mut self, from: [f32; 3], to: [f32; 3]) -> bool {
        let (from, to, stride) = (Vec3::from(from), Vec3::from(to), STRIDE * self.body.radius);
        let (strides, radius) =
            ((plan(to - from).length() / stride).ceil().max(1.0), self.body.radius_to_cover(stride));
        let mut height = from.y;
        for count in 0..=strides as u32 {
            match self.fit(plan(from.lerp(to, count as f32 / strides)), height, radius) {
                Fit::Clear(next) => height = next,
                _ => return false,
            }
        }
        (height - to.y).abs() <= self.body.climb
    }

    fn floors(&mut self, at: [f32; 2], heights: &mut Vec<f32>) {
        let floors = self.bins.at(at.into(), true).iter().map(|&index| &self.facets[index as usize]);
        heights.extend(floors.filter(|floor| floor.covers(at.into(), 0.0)).map(|floor| floor.height(at.into())));
    }

    fn is_clear(&mut self, sweep: &Sweep) -> bool {
        self.sweeper.is_clear(sweep, &self.facets, &self.bins)
    }

    fn plane(&mut self, on: [f32; 3]) -> Option<[f32; 2]> {
        let plane = self.nearby(plan(on), on[1]).pocket.calm?;
        let Self { facets, bins, brinks, body, size, range, .. } = self;
        let (plane, centre) = (&facets[plane as usize], Vec2::splat(*size / 2.0));
        let reach = *size / 2.0 + body.cell + body.clearance;
        let above = |corner: Vec3| (plane.normal.dot(corner) - plane.offset) / plane.normal.y;
        let clear = depth(body, body.clearance) + body.clearance * body.gradient + body.climb;
        let is_apart = |facet: &Facet| {
            let heights = facet.corners.map(above);
            heights.iter().all(|&height| height < -clear) || heights.iter().all(|&height| height > body.height + clear)
        };
        let near = || (0..).zip(facets.iter()).filter(|(_, facet)| facet.covers(centre, reach) && !is_apart(facet));
        let around = Surroundings { facets, bins, body, range: *range };
        let is_plain = near().all(|(_, facet)| facet.is_floor && lies_in(facet, plane, body.radius))
            && !near().any(|(index, _)| brinks.of(index, &around).iter().any(|brink| crosses(brink, centre, reach)));
        is_plain.then(|| (-plan(plane.normal) / plane.normal.y).into())
    }
}

impl Nearby<'_> {
    #[inline]
    fn floors(&self) -> impl Iterator<Item = &Facet> {
        self.pockets.members(&self.pocket.floors).iter().map(|&index| &self.around.facets[index as usize])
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

    /// The height of the feet at `at`, when they come from a neighbour at height `near`.
    #[inline]
    fn ground(&self, at: Vec2, near: f32) -> Option<f32> {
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
            None => self.floor_beside(at, half_slot, window).or_else(|| self.foot_of_steep_face(at, window)),
        }
    }

    /// On a steep face that is lower than a step, the feet count as being on the floor beside it.
    fn foot_of_steep_face(&self, at: Vec2, window: [f32; 2]) -> Option<f32> {
        let height = self.floor_beside(at, 0.75 * self.around.body.clearance, window)?;
        let mut faces = self.around.bins.at(at, false).iter().map(|&index| &self.around.facets[index as usize]);
        let is_low = |face: &Facet| face.covers(at, 0.0) && (face.height(at) - height).abs() <= self.around.body.step;
        faces.any(|face| !face.is_upright() && is_low(face)).then_some(height)
    }

    /// The nearest point of an obstacle, or else of a brink, within `radius` of feet at `at` and `height`. Any that is
    /// within `enough` will do.
    #[inline]
    fn hit(&mut self, at: Vec2, height: f32, [enough, radius]: [f32; 2]) -> Option<Hit> {
        let body = self.around.body;
        let (mut within, mut nearest) = (radius, None);
        // Next to higher ground the head is on its way up, so the column is first tested at its tallest.
        let lift = (self.pocket.highest - height).max(0.0).min(body.climb);
        let column = Extent::column(at, radius, [height + body.step, height + body.height + lift]);
        for &index in self.pockets.members(&self.pocket.obstacles) {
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
        test(self.pockets.brinks(self.pocket));
        let column = Extent::column(at, radius, [height - depth, height + depth]);
        for &floor in self.pockets.members(&self.pocket.unchecked) {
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
        let (mut bottom, mut top) = (if facet.is_floor { shins } else { feet.y + body.step }, feet.y + body.height);
        let mut hit = facet.nearest_between(at, radius, [bottom, top + lift])?;
        if lift <= hair {
            return Some(hit);
        }
        if facet.extent.low.y > shins || !facet.is_upright() {
            top = self.resting_height(at, feet.y) + body.height;
            hit = facet.nearest_between(at, radius, [bottom, top])?;
        }
        // A face is a step where it rises no more than a step above the ground just in front of it.
        while bottom < shins {
            let front = hit + (at - hit).clamp_length_max(2.0 * hair);
            let Some(ground) = self.floor_under(front, [bottom - body.step + hair, shins]) else { break };
            bottom = (ground + body.step).min(shins);
            hit = facet.nearest_between(at, radius, [bottom, top])?;
        }
        Some(hit)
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
