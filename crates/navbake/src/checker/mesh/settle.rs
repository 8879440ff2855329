//! Finds the nodes of a page that are surely open, by going once over each triangle that comes near it.
//!
//! It says that a node is open only where the [exact rule](super::nearby) would too. It leaves the band along walls and
//! edges in doubt, and notes for each triangle the nodes that it may matter to, so that the rule has few to test.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;

use rapier3d::parry::glamx::Vec4;
use rapier3d::parry::math::Vec3;

use super::brinks::Brinks;
use super::candidates::Candidates;
use super::lanes::{Lanes, Quad};
use super::storeys::Storey;
use super::surroundings::{HAIR, Surroundings, depth};
use super::{banks, cliffs};

/// What is known of a page. Each answer depends on the triangles alone, so it does not matter which thread finds it.
#[derive(Default)]
pub(super) struct Answers {
    pub settled: OnceLock<Settled>,
    /// The nodes in doubt that the exact rule has found to be open, and to be blocked.
    pub open: AtomicU64,
    pub blocked: AtomicU64,
}

pub(super) struct Settled {
    /// The nodes where the feet are on the storey's floor, since no bank lies over it.
    pub floor: u64,
    pub open: u64,
    /// For the nodes in doubt.
    pub candidates: Candidates,
}

impl Settled {
    /// `candidates` is scratch memory.
    pub(super) fn new(
        storey: &Storey,
        corner: [i32; 2],
        around: &Surroundings,
        brinks: &mut Brinks,
        candidates: &mut Candidates,
    ) -> Self {
        let lanes = Lanes::new(corner, around.body.cell);
        let reach = Surroundings::reach(&around.body);
        candidates.gather(&lanes.extent(storey.range), around, |facet| storey.nodes & lanes.near(&facet.extent, reach));
        let page = Settling { storey, lanes, around, reach };
        let floor = page.not_under_banks(candidates);
        // Brinks are slow to work out, and those that are near only to nodes beside a wall are never needed.
        let open = page.clear_of_obstacles(floor, candidates);
        let open = page.clear_of_edges(open, candidates, brinks);
        let open = page.clear_of_cliffs(open, candidates, brinks);
        Self { floor, open, candidates: if open == floor { Candidates::default() } else { candidates.clone() } }
    }
}

struct Settling<'a> {
    storey: &'a Storey,
    lanes: Lanes,
    around: &'a Surroundings,
    reach: f32,
}

impl Settling<'_> {
    fn not_under_banks(&self, candidates: &Candidates) -> u64 {
        let body = &self.around.body;
        let hair = HAIR * body.radius;
        let mut floor = self.storey.nodes;
        let slopes = candidates.slopes.iter().map(|slope| self.around.facet(slope.triangle));
        for bank in slopes.filter(|face| banks::is_bank(face, body)) {
            let near = floor & self.lanes.near(&bank.extent, hair);
            if near != 0 {
                floor &= !self.lanes.select(self.lanes.covered(near, bank, hair), |quad| {
                    let above = quad.heights_on(bank) - quad.read(&self.storey.heights);
                    above.cmpge(Vec4::splat(-hair)) & above.cmple(Vec4::splat(body.step + body.climb))
                });
            }
        }
        floor
    }

    /// Also takes from each obstacle's mask the nodes that it is found to be clear of.
    fn clear_of_obstacles(&self, mut open: u64, candidates: &mut Candidates) -> u64 {
        let body = &self.around.body;
        let highest = Vec4::splat(candidates.highest);
        for obstacle in &mut candidates.obstacles {
            if obstacle.nodes & open == 0 {
                continue;
            }
            let facet = self.around.facet(obstacle.triangle);
            let shins = if facet.is_floor { depth(body, body.clearance) } else { body.step };
            // Next to higher ground the head is on its way up.
            let near = if let Some(feet) = self.storey.flat_height() {
                let lift = (candidates.highest - feet).max(0.0).min(body.climb);
                let heights = [feet + shins, feet + body.height + lift];
                self.lanes.near_triangle_in(obstacle.nodes & open, facet, self.reach, heights)
            } else {
                self.lanes.near_triangle(obstacle.nodes & open, facet, self.reach, |quad: Quad| {
                    let feet = quad.read(&self.storey.heights);
                    let lift = (highest - feet).max(Vec4::ZERO).min(Vec4::splat(body.climb));
                    [feet + shins, feet + body.height + lift]
                })
            };
            obstacle.nodes &= near | !open;
            open &= !near;
        }
        open
    }

    fn clear_of_edges(&self, mut open: u64, candidates: &Candidates, brinks: &mut Brinks) -> u64 {
        for floor in &candidates.floors {
            if floor.nodes & open == 0 {
                continue;
            }
            for side in brinks.sides_in_doubt(floor.triangle, self.around) {
                let ends = self.around.facet(floor.triangle).side(side);
                // A brink may be any part of the side, and so at any of its heights.
                let is_needed = || self.near_line(open, &ends, (ends[0].y - ends[1].y).abs()) != 0;
                if brinks.is_known(floor.triangle, side) || is_needed() {
                    open = self.clear_of(open, brinks.of_side(floor.triangle, side, self.around));
                }
            }
        }
        open
    }

    fn clear_of_cliffs(&self, mut open: u64, candidates: &Candidates, brinks: &mut Brinks) -> u64 {
        let body = &self.around.body;
        let depth = depth(body, body.clearance) + HAIR * body.radius;
        for slope in &candidates.slopes {
            let face = self.around.facet(slope.triangle);
            let band = |quad: Quad| [-depth, depth].map(|above| quad.read(&self.storey.heights) + above);
            if cliffs::leans(face, body) && self.lanes.near_triangle(slope.nodes & open, face, self.reach, band) != 0 {
                open = self.clear_of(open, brinks.at_foot(slope.triangle, self.around));
            }
        }
        open
    }

    #[inline]
    fn clear_of(&self, open: u64, brinks: &[[Vec3; 2]]) -> u64 {
        brinks.iter().fold(open, |open, brink| open & !self.near_line(open, brink, 0.0))
    }

    /// The nodes that a line would be a brink for, if it were up to `spare` higher or lower.
    #[inline]
    fn near_line(&self, nodes: u64, line: &[Vec3; 2], spare: f32) -> u64 {
        let body = &self.around.body;
        let depth = depth(body, body.clearance) + HAIR * body.radius + spare;
        self.lanes.near_line(nodes, line, &self.storey.heights, self.reach, depth)
    }
}
