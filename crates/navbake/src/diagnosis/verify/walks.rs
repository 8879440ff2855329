//! Tests a walk against the level: the body fits, it has ground, and it climbs nothing but steps and slopes.

use rapier3d::parry::glamx::DVec3;

use super::FaultKind;
use super::body::{Body, SAMPLE_SPACING};
use super::cliffs::is_on_cliff;
use super::profile::{self, Profile};
use super::solids::Probe;
use super::track::Track;

/// In radii: how far to each side of the feet a face must reach. What lies along one side only need not be climbed.
const LANE: f64 = 0.75;
/// In radii and in steps: how much ground is looked at round a face. It holds a tread, and a log crossed aslant.
const SURROUNDINGS: (f64, f64) = (2.0, 2.0);
/// In radii. A sharp rise is looked for within this run at most, which bounds the work at a slope limit near zero.
const LONGEST_RUN: f64 = 64.0;

/// The first fault of a walk through some points, and where it is.
pub(super) fn fault(body: &Body<'_>, points: &[DVec3]) -> Option<(FaultKind, DVec3)> {
    for feet in body.samples(points) {
        if body.collides(feet) {
            return Some((FaultKind::Collision, feet));
        }
        if !body.has_ground(feet) {
            return Some((FaultKind::NoGround, feet));
        }
    }
    let walk = Walk { body, track: Track::new(points)? };
    if let Some(distance) = walk.steep_stretches().into_iter().find_map(|stretch| walk.high_face(stretch)) {
        return Some((FaultKind::BeyondAbility, walk.track.at(distance, 0.0)));
    }
    body.samples(points).find(|&feet| is_on_cliff(body, feet)).map(|feet| (FaultKind::TooSteep, feet))
}

struct Walk<'a> {
    body: &'a Body<'a>,
    track: Track<'a>,
}

impl Walk<'_> {
    fn surroundings(&self) -> f64 {
        SURROUNDINGS.0 * self.body.radius + SURROUNDINGS.1 * self.body.step
    }

    /// The top of whatever is under the head, at places `spacing` apart. Each is as wide, so no sheet is missed.
    fn heights(&self, range: [f64; 2], aside: f64, spacing: f64) -> Vec<Option<f64>> {
        let Body { radius, height, step, gradient, slack, .. } = *self.body;
        let depth = 2.0 * step + gradient * radius + slack;
        let column = Probe { radius: spacing / 2.0, heights: [-depth, height - slack] };
        self.track
            .marks(range, spacing)
            .map(|along| self.body.solids.top(self.track.at(along, aside), column))
            .collect()
    }

    /// The stretches that are worth a close look, because the ground changes there by more than a step in a short run.
    fn steep_stretches(&self) -> Vec<[f64; 2]> {
        let Body { radius, step, gradient, .. } = *self.body;
        let spacing = SAMPLE_SPACING * radius;
        let heights = self.heights([0.0, self.track.length()], 0.0, spacing);
        let run = ((step / gradient).min(LONGEST_RUN * radius) / spacing).ceil() as usize + 1;
        let mut stretches: Vec<[f64; 2]> = Vec::new();
        for (index, height) in heights.iter().enumerate() {
            let Some(height) = height else { continue };
            if heights[index..].iter().take(run + 1).flatten().all(|next| (next - height).abs() <= step) {
                continue;
            }
            let start = (index as f64 * spacing - self.surroundings()).max(0.0);
            let end = (index + run) as f64 * spacing + self.surroundings();
            match stretches.last_mut() {
                Some(last) if start <= last[1] => last[1] = end,
                _ => stretches.push([start, end]),
            }
        }
        stretches
    }

    /// How far along the walk a face is too high, under the feet and to both sides.
    fn high_face(&self, stretch: [f64; 2]) -> Option<f64> {
        let under_feet = self.high_faces_along(stretch, 0.0);
        if under_feet.is_empty() {
            return None;
        }
        let beside = [-LANE, LANE].map(|radii| self.high_faces_along(stretch, radii * self.body.radius));
        let has_one_near =
            |lane: &[f64], face: f64| lane.iter().any(|other| (other - face).abs() <= self.surroundings());
        under_feet.into_iter().find(|&face| beside.iter().all(|lane| has_one_near(lane, face)))
    }

    fn high_faces_along(&self, stretch: [f64; 2], aside: f64) -> Vec<f64> {
        let spacing = profile::SPACING * self.body.radius;
        let profile = Profile::new(self.body, self.heights(stretch, aside, spacing));
        profile.high_faces().into_iter().map(|sample| stretch[0] + spacing * sample as f64).collect()
    }
}
