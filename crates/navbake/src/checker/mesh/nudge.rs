//! Moves a node to the middle of a passage that the body only just fits, where no line of nodes might get through.

use std::sync::atomic::Ordering::Relaxed;

use rapier3d::parry::math::Vec2;

use super::facet::Extent;
use super::nearby::Hit;
use super::stand::{Fit, Query, STRIDE};
use super::surroundings::{HAIR, depth};
use crate::checker::page;
use crate::{Body, Footing};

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
/// The cosine and sine of each turn at which the far side of a passage is looked for. Only a corner needs the last two,
/// which are 0.6 radians to each side.
const GLANCES: [Vec2; 3] = [Vec2::X, Vec2::new(0.825_335_6, 0.564_642_5), Vec2::new(0.825_335_6, -0.564_642_5)];

/// No nudge can free a body from something that is this near to its feet.
#[inline]
pub(super) fn hopeless(body: &Body) -> f32 {
    body.radius - NUDGE * body.cell
}

impl Query<'_> {
    /// The middle of the passage, if the body at `at` is stopped by one side of a passage that it only just fits.
    pub(super) fn nudge(&mut self, at: Vec2, [near, height]: [f32; 2], Hit { at: hit, normal }: Hit) -> Footing {
        let body = &self.around.body;
        let Body { radius, cell, clearance, .. } = *body;
        let distance = at.distance(hit);
        if distance <= hopeless(body).max(HAIR * radius) {
            return Footing::Blocked;
        }
        let away = (at - hit) / distance;
        let reach = (clearance + NARROW * cell).min((1.9 * radius).max(1.05 * clearance));
        // In the mouth of a passage, the line from one jamb through the body passes the other by.
        let is_corner = away.dot(normal).powi(2) < SQUARE_ON * SQUARE_ON * normal.length_squared();
        let furthest = if is_corner { MOUTH_MIDDLE } else { MIDDLE } * cell;
        for glance in &GLANCES[..if is_corner { 3 } else { 1 }] {
            let probe = hit + glance.rotate(away) * reach;
            if self.is_wide(probe, height) {
                continue;
            }
            let mut nearby = self.nearby(&Extent::column(probe, 0.0, [height; 2]));
            let Some(far_side) = nearby.hit(probe, height, [0.0, clearance]) else { continue };
            let across = far_side.at - hit;
            let aside = (hit + across / 2.0 - at).project_onto(across);
            if across.dot(away) < radius || across.length() < 2.0 * radius || aside.length() > furthest {
                continue;
            }
            let middle = at + aside.clamp_length_max(NUDGE * cell);
            if let Fit::Clear(height) = self.fit(middle, near, body.radius_to_cover(STRIDE * radius)) {
                return Footing::Nudged([middle.x, height, middle.y]);
            }
        }
        Footing::Blocked
    }

    /// Whether the four corners of the cell round a place are open, so that no passage there is narrow.
    #[inline]
    fn is_wide(&mut self, at: Vec2, height: f32) -> bool {
        /// The corners of a page's first cell.
        const CELL: u64 = 0x0303;
        let depth = depth(&self.around.body, self.around.body.clearance);
        let heights = [height - depth, height + depth];
        let [x, z] = self.node_before(at);
        let Some(mut found) = self.page([x, z], heights) else { return false };
        let corners = CELL << page::bit([x, z]);
        if page::corner([x + 1, z + 1]) == found.corner && found.settled.open & corners == corners {
            return true;
        }
        [[x, z], [x + 1, z], [x + 1, z + 1], [x, z + 1]].into_iter().all(|cells| {
            if found.corner != page::corner(cells) {
                let Some(next) = self.page(cells, heights) else { return false };
                found = next;
            }
            let bit = page::bit(cells);
            let may_be_open = found.settled.floor & !found.storey.answers.blocked.load(Relaxed);
            may_be_open >> bit & 1 != 0 && self.hit_on_page(found, bit).is_none()
        })
    }
}
