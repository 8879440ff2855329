//! The bodies that stand still, which units plan round: members that hold, and things that the game has stopped moving.

use alloc::vec::Vec;

use navcore::geometry::distance;
use navcore::{Body, Map};

/// Something that the game moves is standing once it has kept within this share of its radius for so many seconds.
const STILL_RADII: f32 = 0.1;
const STILL_SECONDS: f32 = 1.0;

/// Something that the game moves, in its own axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avoided {
    pub position: [f32; 3],
    pub velocity: [f32; 3],
    pub radius: f32,
}

navcore::saved!(Avoided { position, velocity, radius });

#[derive(Clone, Debug, Default)]
pub(crate) struct Standing {
    /// Each with its own radius as its clearance. The first few are the game's `things`.
    pub bodies: Vec<Body>,
    things: usize,
    /// The game's things that have stopped, but not for long enough to be standing.
    pausing: Vec<Body>,
    /// Where each of the game's things was when it stopped, and the seconds since. They have no ids, so they are known by
    /// that place, and are sorted by its x.
    stops: Vec<([f32; 3], f32)>,
    /// Those of the update before.
    earlier_stops: Vec<([f32; 3], f32)>,
}

navcore::saved!(Standing { stops, .. });

impl Standing {
    /// Begins an update. [`watch`](Self::watch) must then be shown each of the game's things.
    pub(crate) fn begin_update(&mut self) {
        core::mem::swap(&mut self.stops, &mut self.earlier_stops);
        self.earlier_stops.sort_unstable_by(|a, b| a.0[0].total_cmp(&b.0[0]).then(a.1.total_cmp(&b.1)));
        self.stops.clear();
        self.bodies.clear();
        self.pausing.clear();
        self.things = 0;
    }

    /// Takes note of one of the game's things in an update of some seconds, and returns whether it is standing.
    pub(crate) fn watch(&mut self, Avoided { position, radius, .. }: Avoided, seconds: f32) -> bool {
        let reach = STILL_RADII * radius;
        let first = self.earlier_stops.partition_point(|(place, _)| place[0] < position[0] - reach);
        let mut near = self.earlier_stops[first..].iter().take_while(|(place, _)| place[0] <= position[0] + reach);
        let earlier = near.find(|(place, _)| distance(*place, position) <= reach);
        let (place, still_for) = earlier.map_or((position, 0.0), |&(place, before)| (place, before + seconds));
        self.stops.push((place, still_for));
        let is_standing = still_for >= STILL_SECONDS;
        let list = if is_standing { &mut self.bodies } else { &mut self.pausing };
        list.extend(earlier.map(|_| Body { position: place, clearance: radius }));
        self.things = self.bodies.len();
        is_standing
    }

    /// Whether any of the game's things is standing.
    pub(crate) fn has_things(&self) -> bool {
        self.things > 0
    }

    /// Lists the members that hold, in place of those of the last step.
    pub(crate) fn set_members(&mut self, bodies: impl Iterator<Item = Body>) {
        self.bodies.truncate(self.things);
        self.bodies.extend(bodies);
    }

    /// Whether a unit of some radius would overlap any of them at a point, or a thing that has just stopped.
    pub(crate) fn covers(&self, map: &Map<'_>, point: [f32; 3], radius: f32) -> bool {
        let up = map.up();
        self.bodies.iter().chain(&self.pausing).any(|body| {
            let rise = up.to_y_up(body.position)[1] - up.to_y_up(point)[1];
            let apart = up.horizontal(body.position).distance(up.horizontal(point));
            apart < body.clearance + radius && rise.abs() < map.agent_height() / 2.0
        })
    }
}
