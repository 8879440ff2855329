//! Holds every sector and every leap of a map to what a slightly abler and thinner body can do.

use navcore::Map;

use crate::scene::{Body, Scene};
use crate::solid::{Place, Solid, between, distance, gap, ring, top_near};

struct Judge<'a> {
    solids: &'a [Solid],
    own: Body,
    body: Body,
    /// How far a stored height may be from the ground.
    stored: f32,
}

/// The first thing in a map that the abler body cannot do.
pub(crate) fn false_way(scene: &Scene, map: &Map<'_>) -> Option<String> {
    let own = scene.body;
    let body = Body {
        radius: 0.9 * own.radius,
        height: 0.95 * own.height,
        step: 1.05 * own.step,
        jump_height: 1.05 * own.jump_height.max(own.step),
        jump_distance: own.jump_distance.max(own.radius) + 0.2 * own.radius,
        drop: 1.05 * own.drop,
    };
    let judge = Judge { solids: &scene.solids, own, body, stored: own.height / 15.0 };
    for sector in map.sectors() {
        let corners: Vec<Place> = sector.outline().map(|corner| scene.in_scene(corner).0).collect();
        let middle = [0, 1].map(|axis| corners.iter().map(|it| it[axis]).sum::<f32>() / corners.len() as f32);
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        for [from, to] in sides.flat_map(|(&from, &to)| [[from, to], [from, middle]]) {
            let count = (distance(from, to) / own.radius).ceil().max(1.0);
            for at in (0..=count as u32).map(|n| between(from, to, n as f32 / count)) {
                let height = sector.nearest(scene.in_level(at, 0.0))[1];
                if judge.grounds(at, height).all(|ground| !judge.stands(at, ground)) {
                    return Some(format!("it stands at {at:?}, {height}"));
                }
            }
        }
    }
    let leaps = map.portals().filter(|portal| portal.action() != "walk");
    leaps.flat_map(|leap| [0.0, 0.29, 0.5, 0.83, 1.0].map(|share| leap.crossing(share))).find_map(|arc| {
        let arc: Vec<(Place, f32)> = arc.into_iter().map(|point| scene.in_scene(point)).collect();
        judge.flight_fault(&arc).map(|fault| format!("{fault}, from {:?} to {:?}", arc[0], arc[arc.len() - 1]))
    })
}

impl Judge<'_> {
    /// The tops that feet at a stored height may be on. At the edge of a step there are two.
    fn grounds(&self, at: Place, height: f32) -> impl Iterator<Item = f32> {
        let is_near = move |solid: &&Solid| {
            solid.distance(at) <= 0.75 * self.own.radius && (solid.top - height).abs() <= self.body.step + self.stored
        };
        self.solids.iter().filter(is_near).map(|solid| solid.top)
    }

    fn stands(&self, at: Place, ground: f32) -> bool {
        let Body { radius, height, step, .. } = self.body;
        let tread = top_near(self.solids, at, radius, [ground, ground + step]).unwrap_or(ground);
        let is_in_way = |it: &Solid| it.top > tread + step && it.bottom < ground + height && it.distance(at) < radius;
        // A slot between the floor and a wall is no edge either.
        let reaches = |it: &Solid, foot| {
            it.top >= ground - 2.0 * step && it.bottom <= tread + step && it.distance(foot) <= 0.3 * radius
        };
        let has_ground = |foot| self.solids.iter().any(|solid| reaches(solid, foot));
        !self.solids.iter().any(is_in_way) && ring(at, radius).all(has_ground)
    }

    fn flight_fault(&self, arc: &[(Place, f32)]) -> Option<&'static str> {
        let (body, [from, to]) = (self.body, [arc[0], arc[arc.len() - 1]]);
        let nearest = |(at, height): (Place, f32)| {
            self.grounds(at, height).min_by(|a, b| (a - height).abs().total_cmp(&(b - height).abs()))
        };
        // At the edge of a step, either top may count as the ground.
        let [starts, ends] = [from, to].map(|(at, height)| {
            let tops = self
                .grounds(at, height)
                .filter(|&top| top_near(self.solids, at, 0.3 * body.radius, [top; 2]).is_some());
            tops.chain(nearest((at, height)))
                .fold([f32::MAX, f32::MIN], |[low, high], top| [low.min(top), high.max(top)])
        });
        let ceiling = starts[1] + body.jump_height;
        let apex = arc.iter().map(|point| point.1).fold(f32::MIN, f32::max);
        if ends[0] > ceiling || apex > from.1 + 1.05 * self.own.peak() {
            return Some("it jumps too high");
        }
        if starts[0] - ends[1] > body.drop.max(body.step) || distance(from.0, to.0) > 1.02 * self.own.reach() {
            return Some("it flies too far");
        }
        let floors = [starts[0].min(ends[0]) - body.step - self.stored, apex + body.step];
        // The body stands at each end, so a void within its radius is a slot.
        let inset = (self.own.radius / distance(from.0, to.0)).min(0.49);
        if gap(
            self.solids,
            [inset, 1.0 - inset].map(|share| between(from.0, to.0, share)),
            floors,
            self.own.radius / 2.0,
        ) > body.jump_distance
        {
            return Some("its gap is too wide");
        }
        let feet = arc.windows(2).flat_map(|pair| {
            let shares = (0..8).map(|eighths| eighths as f32 / 8.0);
            shares.map(|share| (between(pair[0].0, pair[1].0, share), pair[0].1 + (pair[1].1 - pair[0].1) * share))
        });
        feet.into_iter().find_map(|(at, height)| {
            let away = |(end, level): (Place, f32)| distance([distance(end, at), level], [0.0, height]);
            let is_aloft = away(from).min(away(to)) > 2.0 * self.own.radius;
            let is_between = distance(from.0, at).min(distance(to.0, at)) > self.own.radius;
            let knees = height + body.step.max(self.own.radius / 2.0) + self.stored;
            self.solids.iter().filter(|solid| solid.bottom < height + body.height).find_map(|solid| {
                match solid.distance(at) {
                    apart if apart < body.radius && solid.top > knees => Some("its trunk hits"),
                    apart if apart < body.radius / 2.0 && is_aloft && solid.top > height + self.stored => {
                        Some("its legs hit")
                    }
                    apart if apart < body.radius && is_between && solid.top > ceiling => Some("it clears too much"),
                    _ => None,
                }
            })
        })
    }
}
