//! Answers the flood's questions about one tile.

use rapier3d::parry::math::{Vec2, Vec3};

use super::banks::Ground;
use super::bins::{Bins, Squares};
use super::brinks::{Brinks, HAIR, Surroundings, depth};
use super::bucket::{Buckets, crosses, lies_in};
use super::facet::{Facet, plan};
use super::lanes::Lanes;
use super::nearby::{Hit, Nearby};
use super::sweep::Sweeper;
use crate::angle;
use crate::checker::{Block, faces};
use crate::{Body, Footing, Sweep, Tile, TileChecker};

/// A tile that has more small triangles than this gets buckets of half the size.
const DETAILED: usize = 2000;
/// A step is tested at places this many radii apart, which makes the body half a percent wider than it is.
const STRIDE: f32 = 0.2;
/// The furthest that a node is nudged, in cells: half a diagonal, so every node along a passage can reach its middle.
const NUDGE: f32 = 0.72;
/// The middle is found only roughly, so a node is nudged toward one that is this many cells away.
const MIDDLE: f32 = 0.85;
/// Or this many in a mouth, where the far side is met aslant.
const MOUTH_MIDDLE: f32 = 1.2;
/// A passage with less spare width than this many cells may hold no unbroken line of nodes.
const NARROW: f32 = 1.5;

/// A hit is on a corner when the cosine between the way to it and its face's normal is below this.
const SQUARE_ON: f32 = 0.985;
/// From a corner, the far side of a passage is also looked for this many radians to each side.
const GLANCE: f32 = 0.6;

pub(super) struct MeshTile {
    facets: Vec<Facet>,
    bins: Bins,
    buckets: Buckets,
    brinks: Brinks,
    ground: Ground,
    sweeper: Sweeper,
    /// The side of a bucket.
    bucket_cells: u32,
    body: Body,
    size: f32,
    range: [f32; 2],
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
        // A bucket is a whole block of nodes, or a power of two times one. Each bin holds four whole buckets.
        let cells = ((2.0 * body.radius / body.cell) as u32).max(Block::SIDE as u32).next_power_of_two();
        let is_small =
            |facet: &&Facet| plan(facet.extent.high - facet.extent.low).max_element() < cells as f32 * body.cell / 2.0;
        let bucket_cells = if facets.iter().filter(is_small).count() > DETAILED { cells / 2 } else { cells };
        let width = bucket_cells as f32 * body.cell;
        let asked = (asked / width).ceil() * width + body.cell / 2.0;
        let squares = [-asked, size + asked];
        // A face is followed beyond the places that are asked about.
        let bin_width = 2.0 * width;
        let binned = asked + (faces::reach(&body) / bin_width).ceil() * bin_width;
        let bins = Bins::new(&facets, Squares::new([-binned, size + binned], bin_width), body.clearance);
        let band = (0.6 * body.step).max(0.4 * width * body.gradient).min(body.height / 2.0);
        let buckets = Buckets::new(Squares::new(squares, width), band);
        let brinks = Brinks::new(facets.len());
        Self {
            facets,
            bins,
            buckets,
            brinks,
            ground: Ground::default(),
            sweeper: Sweeper::default(),
            bucket_cells,
            body,
            size,
            range: [squares[0] - body.clearance, squares[1] + body.clearance],
        }
    }

    /// The number of the bucket that answers for feet near a height.
    #[inline]
    fn bucket(&mut self, at: Vec2, height: f32) -> usize {
        let Self { facets, bins, buckets, brinks, body, range, .. } = self;
        buckets.find(at, height, brinks, &Surroundings { facets, bins, body, range: *range })
    }

    #[inline]
    fn nearby_in(&mut self, bucket: usize) -> Nearby<'_> {
        let Self { facets, bins, buckets, brinks, ground, body, range, .. } = self;
        let around = Surroundings { facets, bins, body, range: *range };
        Nearby { bucket: &buckets.all[bucket], buckets, brinks, ground, around }
    }

    #[inline]
    fn nearby(&mut self, at: Vec2, height: f32) -> Nearby<'_> {
        let bucket = self.bucket(at, height);
        self.nearby_in(bucket)
    }

    #[inline]
    fn fit(&mut self, at: Vec2, near: f32, radius: f32) -> Fit {
        let mut nearby = self.nearby(at, near);
        if let Some(floor) = nearby.bucket.open_floor {
            let floor = &nearby.around.facets[floor as usize];
            let height = (floor.offset - plan(floor.normal).dot(at)) / floor.normal.y;
            return if (height - near).abs() <= nearby.around.body.climb { Fit::Clear(height) } else { Fit::NoGround };
        }
        let hopeless = nearby.around.body.radius - NUDGE * nearby.around.body.cell;
        match nearby.feet(at, near, radius) {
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
        let furthest = if is_corner { MOUTH_MIDDLE } else { MIDDLE } * cell;
        [0.0, GLANCE, -GLANCE][..if is_corner { 3 } else { 1 }].iter().find_map(|&angle| {
            let probe = hit + if angle == 0.0 { away } else { angle::direction(angle).rotate(away) } * reach;
            let across = self.nearby(probe, height).hit(probe, height, [0.0, clearance])?.at - hit;
            let aside = (hit + across / 2.0 - at).project_onto(across);
            if across.dot(away) < radius || across.length() < 2.0 * radius || aside.length() > furthest {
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
        self.floors_between(at, [f32::MIN, f32::MAX], heights);
    }

    fn floors_between(&mut self, at: [f32; 2], window: [f32; 2], heights: &mut Vec<f32>) {
        let at = Vec2::from(at);
        self.bins.each_floor_at(at, window, |index| {
            let floor = &self.facets[index as usize];
            if floor.covers(at, 0.0) {
                heights.push(floor.height(at));
            }
        });
    }

    fn open_block(&mut self, cells: [i32; 2], height: f32, block: &mut Block) -> bool {
        /// The nodes of a block's first quarter.
        const QUARTER: u64 = 0x0F0F_0F0F;
        let cell = self.body.cell;
        let corner = Block::corner(cells);
        let own = 1 << Block::bit(cells);
        let is_quartered = self.bucket_cells < Block::SIDE as u32;
        block.open = if is_quartered { QUARTER << Block::bit(cells.map(|along| along & !3)) } else { u64::MAX };
        let at = Vec2::from(cells.map(|along| along as f32 * cell));
        let bucket = self.bucket(at, height);
        let (doubtful, of_block) = self.buckets.all[bucket].doubtful;
        if of_block == corner && doubtful & own != 0 {
            return false;
        }
        let asked = block.open;
        let certain = Lanes::new(corner, cell).narrow_down(&mut self.nearby_in(bucket), block, cells);
        self.buckets.all[bucket].doubtful = (asked & !certain, corner);
        block.open & own != 0 && (block.heights[Block::bit(cells)] - height).abs() <= HAIR * self.body.radius
    }

    fn is_clear(&mut self, sweep: &Sweep) -> bool {
        self.sweeper.is_clear(sweep, &self.facets, &self.bins)
    }

    fn plane(&mut self, on: [f32; 3]) -> Option<[f32; 2]> {
        let plane = self.nearby(plan(on), on[1]).bucket.open_floor?;
        let Self { facets, bins, brinks, body, size, range, .. } = self;
        let (plane, centre) = (&facets[plane as usize], Vec2::splat(*size / 2.0));
        let reach = *size / 2.0 + body.cell + body.clearance;
        let clear = depth(body, body.clearance) + body.clearance * body.gradient + body.climb;
        let is_apart = |facet: &Facet| {
            let heights = plane.heights_of(facet) / plane.normal.y;
            heights.max_element() < -clear || heights.min_element() > body.height + clear
        };
        let near = || (0..).zip(facets.iter()).filter(|(_, facet)| facet.covers(centre, reach) && !is_apart(facet));
        let around = Surroundings { facets, bins, body, range: *range };
        let is_plain = near().all(|(_, facet)| facet.is_floor && lies_in(facet, plane, body.radius))
            && !near().any(|(index, _)| brinks.of(index, &around).iter().any(|brink| crosses(brink, centre, reach)));
        is_plain.then(|| plane.rise().into())
    }
}
