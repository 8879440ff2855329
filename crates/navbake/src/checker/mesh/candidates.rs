//! The few triangles that may matter to a body whose feet are somewhere in a small box.

use super::facet::{Extent, Facet};
use super::surroundings::{Surroundings, depth};
use super::{banks, cliffs};

/// A triangle, and the nodes of a page that it may matter to.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub nodes: u64,
    pub triangle: u32,
}

#[derive(Clone, Default)]
pub(super) struct Candidates {
    /// The floors that may be under the body.
    pub floors: Vec<Candidate>,
    /// The faces there that are too steep to walk on, and yet may be banks or cliffs.
    pub slopes: Vec<Candidate>,
    /// What may be in the body's way.
    pub obstacles: Vec<Candidate>,
    /// The greatest height of the floors and banks.
    pub highest: f32,
}

impl Candidates {
    /// Replaces the lists. `nodes_near` gives the nodes that a triangle may matter to; one with none is left out.
    #[inline]
    pub(super) fn gather(&mut self, feet: &Extent, around: &Surroundings, nodes_near: impl Fn(&Facet) -> u64) {
        let body = &around.body;
        let depth = depth(body, body.clearance);
        let [lowest, highest] = [feet.low.y, feet.high.y];
        let highest_ground = highest + depth + body.climb;
        let column = feet.grown(Surroundings::reach(body), [depth, body.height + body.climb]);
        self.floors.clear();
        self.slopes.clear();
        self.obstacles.clear();
        self.highest = f32::MIN;

        around.bins.each(&column, true, |triangle| {
            let floor = around.facet(triangle);
            let nodes = if floor.extent.meets(&column) { nodes_near(floor) } else { 0 };
            if nodes != 0 && floor.extent.low.y <= highest_ground {
                self.floors.push(Candidate { nodes, triangle });
                self.highest = self.highest.max(floor.extent.high.y);
            }
            if nodes != 0 && floor.extent.high.y >= lowest + depth {
                self.obstacles.push(Candidate { nodes, triangle });
            }
        });
        self.spare_own_plane(around);

        around.bins.each(&column, false, |triangle| {
            let face = around.facet(triangle);
            let is_obstacle = face.extent.high.y >= lowest + body.step;
            let is_low_slope = !face.is_upright() && face.extent.low.y <= highest_ground;
            let nodes = if (is_obstacle || is_low_slope) && face.extent.meets(&column) { nodes_near(face) } else { 0 };
            if nodes != 0 && is_obstacle {
                self.obstacles.push(Candidate { nodes, triangle });
            }
            if nodes != 0 && is_low_slope {
                let is_bank = banks::is_bank(face, body);
                if is_bank {
                    self.highest = self.highest.max(face.extent.high.y);
                }
                if is_bank || cliffs::leans(face, body) {
                    self.slopes.push(Candidate { nodes, triangle });
                }
            }
        });
    }

    /// If the ground is one plane, that is no obstacle, however far it rises under a wide body.
    #[inline]
    fn spare_own_plane(&mut self, around: &Surroundings) {
        let (Some(first), false) = (self.floors.first(), self.obstacles.is_empty()) else { return };
        let plane = around.facet(first.triangle);
        let is_in_plane = |other: &Candidate| around.facet(other.triangle).lies_in(plane, around.body.radius);
        if self.floors.iter().all(is_in_plane) {
            self.obstacles.retain(|obstacle| !is_in_plane(obstacle));
        }
    }
}
