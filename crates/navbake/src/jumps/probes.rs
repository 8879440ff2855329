//! Quick questions that rule out a launch or a line, before any arc is swept. Most are ruled out.

use rapier3d::parry::glamx::{Vec2, Vec3, Vec3Swizzles};

use super::ability::SLACK;
use super::gap;
use super::site::Site;
use crate::sectors::{TRIM, height_tolerance};

/// A wall is felt for at heights this many agent heights apart, so that no hole which the body fits is missed.
const PROBE_SPACING: f32 = 0.75;
/// A line is felt along with a disc of this many radii.
const THIN: f32 = 0.7;

/// Whether there is something to leap right ahead of a launch: an edge, or an obstacle that is low enough.
pub(super) fn is_ledge(site: &mut Site<'_, '_>, feet: Vec3, outward: Vec2) -> bool {
    let body = site.body;
    let ahead = |by: f32| feet + Vec3::new(outward.x, 0.0, outward.y) * by;
    // A sector keeps at most this far from what ends it.
    let rim = body.clearance + (TRIM + 1.0) * body.cell;
    if !is_open(site, [ahead(body.radius), ahead(rim)], body.radius / 2.0) {
        return false;
    }
    // Half a radius apart, no gap that is more than a slot is missed.
    let stride = body.radius / 2.0;
    let mut own = site.ground(feet);
    let mut distance = body.radius;
    while let Some(floor) = site.nearest_floor(ahead(distance).with_y(own)) {
        own = floor;
        distance += stride;
        if distance > rim + body.radius {
            // Where the floor goes on with nothing on it, the sector was only trimmed beside some corner.
            let heights = [body.step, body.height.min(site.ability.highest + body.step)];
            return !site.is_clear([feet, ahead(distance - stride).with_y(own)], body.radius / 2.0, heights);
        }
    }
    let landings = [feet.y + site.ability.lowest - body.climb, feet.y + site.ability.highest + body.climb];
    let has_floor = |radii: f32| !site.floors(ahead(distance + radii * body.radius).xz(), landings).is_empty();
    let has_other_floor = [0.0, 1.0, 2.0].into_iter().any(has_floor);
    // A steep bank is a wall that leans away.
    has_other_floor || is_open(site, [ahead(rim), ahead(rim + 2.0 * body.radius)], body.radius / 2.0)
}

/// Whether a disc moves freely at some height that the body could be at: just over the highest thing that it can clear,
/// or lower for a body that is shorter than that.
fn is_open(site: &mut Site<'_, '_>, feet: [Vec3; 2], radius: f32) -> bool {
    open_height(site, feet, radius).is_some()
}

fn open_height(site: &mut Site<'_, '_>, feet: [Vec3; 2], radius: f32) -> Option<f32> {
    let body = site.body;
    // The stored height may be a little low, and what is just low enough must not pass for a wall.
    let mut height = site.ability.highest + height_tolerance(&body);
    loop {
        if site.is_clear(feet, radius, [height, height + SLACK * body.radius]) {
            return Some(height);
        }
        if height < body.height {
            return None;
        }
        height -= PROBE_SPACING * body.height;
    }
}

/// Whether not even a thin disc can go level from a take-off, by some distance along X and Z.
pub(super) fn is_walled(site: &mut Site<'_, '_>, from: Vec3, by: Vec2) -> bool {
    !is_open(site, [from, from + Vec3::new(by.x, 0.0, by.y)], THIN * site.body.radius)
}

/// Whether no leap can join two places, since not even a thin disc can go out, down and on from one to the other.
pub(super) fn is_barred(site: &mut Site<'_, '_>, [from, to]: [Vec3; 2]) -> bool {
    let body = site.body;
    let radius = THIN * body.radius;
    let length = from.xz().distance(to.xz());
    let level = |share: f32| from.lerp(to, share.clamp(0.0, 1.0)).with_y(from.y);
    if to.y >= from.y - body.step {
        return !is_open(site, [from, level(1.0 - body.radius / length)], radius);
    }
    let comes_down_at = |site: &mut Site<'_, '_>, turn: Vec3| {
        let Some(height) = open_height(site, [from, turn], radius) else { return false };
        let head = turn.with_y(to.y + 0.9 * body.height);
        (head.y >= from.y + height || site.is_clear([turn; 2], radius, [head.y - from.y, height]))
            && (turn.xz() == to.xz() || site.is_clear([head, to.with_y(head.y)], radius, [0.0, SLACK * body.radius]))
    };
    if comes_down_at(site, to.with_y(from.y)) {
        return false;
    }
    // It may land under something. On ground that passes under the take-off, it may also land further on.
    let beyond = from.lerp(to, ((length + 2.0 * body.radius).min(site.ability.reach)) / length);
    let Some(brink) = gap::brink(site, [from, beyond]).map(|share| from.lerp(beyond, share).with_y(from.y)) else {
        return true;
    };
    let clear = brink + (to - from).with_y(0.0) * (body.radius / length);
    let is_short = clear.xz().distance(from.xz()) + body.radius < length;
    !(comes_down_at(site, clear) || is_short && comes_down_at(site, clear.midpoint(level(1.0))))
}
