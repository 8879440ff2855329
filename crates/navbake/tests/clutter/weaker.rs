//! Finds all that a slightly weaker and wider body reaches, by trying take-offs, landings and arcs densely.

use crate::scene::{Body, HALF_SIDE, Scene};
use crate::solid::{Place, Solid, distance, gap, ring, top_near};

/// Places to stand are this many of the true body's radii apart. Leaps join every second one.
const SPACING: f32 = 0.4;
const SIDE: usize = (2.0 * HALF_SIDE / SPACING) as usize;
/// The heights tried for the top of an arc, as shares of the most.
const LIFTS: [f32; 6] = [0.05, 0.2, 0.4, 0.6, 0.8, 1.0];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stand {
    pub at: Place,
    pub height: f32,
    square: [usize; 2],
}

/// Places that walks join, and the leap that first led there.
pub(crate) struct Island {
    pub stands: Vec<Stand>,
    pub leap: Option<[Stand; 2]>,
}

struct Oracle<'a> {
    solids: &'a [Solid],
    body: Body,
    reach: f32,
    peak: f32,
}

/// The islands that the weaker body reaches from the largest one on the first platform, which comes first.
pub(crate) fn reached(scene: &Scene) -> Vec<Island> {
    let own = scene.body;
    let body = Body {
        radius: 1.3 * own.radius,
        height: 1.1 * own.height,
        step: 0.9 * own.step,
        jump_height: 0.9 * own.jump_height,
        jump_distance: 0.85 * own.jump_distance,
        drop: 0.95 * own.drop,
    };
    let oracle = Oracle { solids: &scene.solids, body, reach: 0.9 * own.reach(), peak: 0.9 * own.peak() };
    let mut rest = oracle.islands(SPACING * own.radius);
    let first = (0..rest.len()).filter(|&it| rest[it][0].height == 0.0).max_by_key(|&it| rest[it].len());
    let mut found = Vec::from_iter(first.map(|first| Island { stands: rest.swap_remove(first), leap: None }));
    let mut next = 0;
    while next < found.len() {
        let from = sparse(&found[next].stands);
        for stands in std::mem::take(&mut rest) {
            let to = sparse(&stands);
            let mut pairs = from.iter().flat_map(|&from| to.iter().map(move |&to| [from, to]));
            match pairs.find(|&ends| oracle.leaps(ends)) {
                Some(leap) => found.push(Island { stands, leap: Some(leap) }),
                None => rest.push(stands),
            }
        }
        next += 1;
    }
    found
}

/// Every second place each way, unless there are few.
pub(crate) fn sparse(stands: &[Stand]) -> Vec<Stand> {
    stands.iter().copied().filter(|it| stands.len() < 100 || (it.square[0] | it.square[1]) % 2 == 0).collect()
}

impl Oracle<'_> {
    fn islands(&self, spacing: f32) -> Vec<Vec<Stand>> {
        let mut squares: Vec<Vec<Stand>> = Vec::new();
        for square in (0..SIDE * SIDE).map(|index| [index % SIDE, index / SIDE]) {
            let at = square.map(|along| (along as f32 - SIDE as f32 / 2.0) * spacing);
            let near: Vec<Solid> =
                self.solids.iter().copied().filter(|it| it.distance(at) <= self.body.radius).collect();
            let tops = near.iter().filter(|solid| solid.distance(at) == 0.0).map(|solid| solid.top);
            squares.push(
                tops.filter(|&top| self.stands(&near, at, top)).map(|height| Stand { at, height, square }).collect(),
            );
        }
        let mut islands = Vec::new();
        for first in 0..squares.len() {
            while let Some(stand) = squares[first].pop() {
                let mut island = vec![stand];
                let mut next = 0;
                while let Some(&Stand { height, square: [x, z], .. }) = island.get(next) {
                    next += 1;
                    for z in z.saturating_sub(1)..SIDE.min(z + 2) {
                        for x in x.saturating_sub(1)..SIDE.min(x + 2) {
                            let is_step = |other: &mut Stand| (other.height - height).abs() <= self.body.step;
                            island.extend(squares[z * SIDE + x].extract_if(.., is_step));
                        }
                    }
                }
                islands.push(island);
            }
        }
        islands
    }

    /// All the ground under the body lies within one step, and there is nothing from there up to the head.
    fn stands(&self, near: &[Solid], at: Place, height: f32) -> bool {
        let Body { radius, step, .. } = self.body;
        let window = [height - step, height + step];
        let highest = top_near(near, at, radius, window).unwrap_or(height);
        let is_in_way = |solid: &Solid| solid.top > highest && solid.bottom < highest + self.body.height;
        !near.iter().any(is_in_way)
            && top_near(near, at, 0.0, window) == Some(height)
            && highest - height <= step
            && ring(at, radius)
                .chain(ring(at, radius / 2.0))
                .all(|foot| top_near(near, foot, 0.0, window).is_some_and(|top| highest - top <= step))
    }

    fn leaps(&self, [from, to]: [Stand; 2]) -> bool {
        let body = self.body;
        let (length, rise) = (distance(from.at, to.at), to.height - from.height);
        if length > self.reach || length == 0.0 || rise > body.jump_height || -rise > body.drop {
            return false;
        }
        let ceiling = from.height + body.jump_height.max(body.step);
        let mut passed = Vec::new();
        for solid in self.solids {
            let Some(trunk) = solid.overlap(from.at, to.at, body.radius) else { continue };
            if solid.top > ceiling && solid.bottom < from.height.min(to.height) + body.height {
                return false;
            }
            passed.push((solid, trunk, solid.overlap(from.at, to.at, 0.55 * body.radius)));
        }
        let width = gap(
            self.solids,
            [from.at, to.at],
            [from.height.min(to.height) - body.step, from.height.max(to.height)],
            0.0,
        );
        let is_sheer = rise < -1.2 * body.step && width <= body.radius / 2.0;
        if !is_sheer && (!body.can_jump() || width > body.jump_distance) {
            return false;
        }
        let is_clear = |clearance: f32, level: f32| {
            let apex = from.height.max(to.height) + clearance;
            let (rising, falling) = ((apex - from.height).sqrt(), (apex - to.height).sqrt());
            let feet = |share: f32| {
                let time = (share - level).max(0.0) / (1.0 - level) * (rising + falling);
                from.height + time * (2.0 * rising - time)
            };
            let lowest = |[start, end]: [f32; 2]| feet(start).min(feet(end));
            let highest = |[start, end]: [f32; 2]| feet((rising / (rising + falling)).clamp(start, end));
            passed.iter().all(|&(solid, trunk, legs)| {
                let is_over = solid.top <= ceiling.min(lowest(trunk) + body.step)
                    && legs.is_none_or(|legs| solid.top <= lowest(legs) + 1e-4);
                is_over || solid.bottom >= highest(trunk) + body.height
            })
        };
        let most = if body.can_jump() { self.peak - rise.max(0.0) } else { body.step };
        let own_floor = passed.iter().filter(|it| it.0.top == from.height && it.1[0] == 0.0);
        let past_brink = own_floor.map(|it| it.1[1]).fold(0.0, f32::max);
        LIFTS.iter().any(|lift| is_clear(lift * most, 0.0))
            || (is_sheer && past_brink < 1.0 && is_clear(0.0, past_brink))
    }
}
