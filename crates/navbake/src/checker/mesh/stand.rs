//! Decides where the body stands: from a page's masks where those settle it, and otherwise by the exact rule.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use rapier3d::parry::math::{Vec2, Vec3};

use super::banks::Ground;
use super::brinks::Brinks;
use super::candidates::Candidates;
use super::facet::{Extent, plan};
use super::nearby::{Hit, Nearby};
use super::nudge;
use super::settle::Settled;
use super::storeys::{self, Storey, Storeys};
use super::surroundings::Surroundings;
use crate::Footing;
use crate::checker::page;

/// A step is tested at places this many radii apart, which makes the body half a percent wider than it is.
pub(super) const STRIDE: f32 = 0.2;
/// The mask of a triangle that was gathered for a place, and not for a page.
const ANYWHERE: u64 = u64::MAX;

/// The memory that one thread works in.
#[derive(Default)]
pub(super) struct Scratch {
    pub brinks: Brinks,
    ground: Ground,
    candidates: Candidates,
    storeys: storeys::Scratch,
}

/// One thread's way to ask about a tile.
pub(super) struct Query<'a> {
    pub around: &'a Surroundings,
    /// Each square's pages, made when they are first needed.
    pub squares: &'a [OnceLock<Storeys>],
    pub scratch: &'a mut Scratch,
}

/// A page that is settled.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub corner: [i32; 2],
    /// Its place among the storeys of its square.
    pub number: usize,
    pub storey: &'a Storey,
    pub settled: &'a Settled,
}

/// How a body fits a place.
pub(super) enum Fit {
    NoGround,
    /// At this height, with something in the way.
    Hit(f32, Hit),
    Clear(f32),
}

impl<'a> Query<'a> {
    #[inline]
    pub(super) fn storeys(&mut self, square: usize) -> &'a Storeys {
        let Self { around, scratch, .. } = self;
        self.squares[square].get_or_init(|| Storeys::new(page::corner_of_square(square), around, &mut scratch.storeys))
    }

    #[inline]
    pub(super) fn settle(&mut self, storeys: &'a Storeys, number: usize, corner: [i32; 2]) -> Found<'a> {
        let Scratch { brinks, candidates, .. } = self.scratch;
        let storey = &storeys.all[number];
        let settled =
            storey.answers.settled.get_or_init(|| Settled::new(storey, corner, self.around, brinks, candidates));
        Found { corner, number, storey, settled }
    }

    /// The page that has the highest floor at a node, between two heights.
    #[inline]
    pub(super) fn page(&mut self, cells: [i32; 2], heights: [f32; 2]) -> Option<Found<'a>> {
        let storeys = self.storeys(page::square(cells)?);
        let number = storeys.find(page::bit(cells), heights)?;
        Some(self.settle(storeys, number, page::corner(cells)))
    }

    /// The last node before a place, along both X and Z. It is right for any place that has a page.
    #[inline]
    pub(super) fn node_before(&self, at: Vec2) -> [i32; 2] {
        const BEFORE_ALL_PAGES: i32 = 2 * page::SIDE;
        (at / self.around.body.cell + BEFORE_ALL_PAGES as f32)
            .to_array()
            .map(|along| (along as i32).max(0) - BEFORE_ALL_PAGES)
    }

    pub(super) fn stand(&mut self, at: Vec2, near: f32) -> Footing {
        let body = &self.around.body;
        let cells = self.node_before(at + body.cell / 2.0);
        // Any lower, the feet may bridge a slot.
        if self.place(cells) == at
            && let Some(found) = self.page(cells, [near - body.step, near + body.climb])
            && found.settled.floor >> page::bit(cells) & 1 != 0
        {
            return self.stand_on_page(found, page::bit(cells));
        }
        match self.fit(at, near, body.clearance) {
            Fit::Clear(height) => Footing::Open(height),
            Fit::Hit(height, hit) => self.nudge(at, [near, height], hit),
            Fit::NoGround => Footing::Blocked,
        }
    }

    #[inline]
    fn place(&self, cells: [i32; 2]) -> Vec2 {
        Vec2::from(cells.map(|along| along as f32 * self.around.body.cell))
    }

    /// The node must have the page's floor.
    #[inline]
    pub(super) fn stand_on_page(&mut self, found: Found<'a>, bit: usize) -> Footing {
        let height = found.storey.heights[bit];
        let blocked = &found.storey.answers.blocked;
        if blocked.load(Relaxed) >> bit & 1 != 0 {
            return Footing::Blocked;
        }
        let Some(hit) = self.hit_on_page(found, bit) else { return Footing::Open(height) };
        let footing = self.nudge(self.place(page::cells(found.corner, bit)), [height; 2], hit);
        if footing == Footing::Blocked {
            blocked.fetch_or(1 << bit, Relaxed);
        }
        footing
    }

    /// What is in the body's way at a node that has the page's floor.
    #[inline]
    pub(super) fn hit_on_page(&mut self, Found { corner, storey, settled, .. }: Found<'a>, bit: usize) -> Option<Hit> {
        let node = 1 << bit;
        if (settled.open | storey.answers.open.load(Relaxed)) & node != 0 {
            return None;
        }
        let at = self.place(page::cells(corner, bit));
        let around = self.around;
        let Scratch { brinks, ground, .. } = self.scratch;
        let mut nearby = Nearby { candidates: &settled.candidates, node, brinks, ground, around };
        let hit = nearby.hit(at, storey.heights[bit], [nudge::hopeless(&around.body), around.body.clearance]);
        if hit.is_none() {
            storey.answers.open.fetch_or(node, Relaxed);
        }
        hit
    }

    /// The exact rule, for feet that are anywhere in a box.
    pub(super) fn nearby(&mut self, feet: &Extent) -> Nearby<'_> {
        let Scratch { brinks, ground, candidates, .. } = self.scratch;
        candidates.gather(feet, self.around, |_| ANYWHERE);
        Nearby { candidates, node: ANYWHERE, brinks, ground, around: self.around }
    }

    pub(super) fn fit(&mut self, at: Vec2, near: f32, radius: f32) -> Fit {
        let body = &self.around.body;
        let mut nearby = self.nearby(&Extent::column(at, 0.0, [near - body.climb, near + body.climb]));
        let Some(height) = nearby.feet(at, near, radius) else { return Fit::NoGround };
        nearby.hit(at, height, [nudge::hopeless(body), radius]).map_or(Fit::Clear(height), |hit| Fit::Hit(height, hit))
    }

    pub(super) fn step(&mut self, from: Vec3, to: Vec3) -> bool {
        /// The triangles are gathered once for this many strides.
        const STRIDES_AT_ONCE: u32 = 8;
        let body = &self.around.body;
        let stride = STRIDE * body.radius;
        let strides = (plan(to - from).length() / stride).ceil().max(1.0) as u32;
        let radius = body.radius_to_cover(stride);
        let place = |count: u32| from.lerp(to, count.min(strides) as f32 / strides as f32);
        let mut height = from.y;
        let mut count = 0;
        while count <= strides {
            let last = (count + STRIDES_AT_ONCE).min(strides);
            let level = height;
            let line = Extent::around(place(count).with_y(level), place(last).with_y(level));
            let mut nearby = self.nearby(&line.grown(0.0, [2.0 * body.climb; 2]));
            while count <= last && (height - level).abs() <= body.climb {
                let at = plan(place(count));
                match nearby.feet(at, height, radius) {
                    Some(next) if nearby.hit(at, next, [radius; 2]).is_none() => height = next,
                    _ => return false,
                }
                count += 1;
            }
        }
        (height - to.y).abs() <= body.climb
    }
}
