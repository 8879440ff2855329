//! Seeded clutter: platforms with gaps between them, and walls, rails, ledges, pillars and overhangs on them.

use navbake::{Agent, Level};
use navfixtures::{Builder, Random, turn};

use crate::solid::{Place, Solid};

/// A body's sizes and limits, as the manual gives them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub radius: f32,
    pub height: f32,
    pub step: f32,
    pub jump_height: f32,
    pub jump_distance: f32,
    pub drop: f32,
}

impl Body {
    fn random(random: &mut Random) -> Self {
        let radius = random.between(0.12, 0.6);
        let height = radius * random.between(2.8, 6.5);
        let step = height * random.between(0.15, 0.3);
        // Most jump like people. Some jump over their own heads, and some only drop.
        let (up, across) = match random.below(8) {
            0 => (0.0, 0.0),
            1 | 2 => (random.between(1.2, 2.5), random.between(4.0, 9.0)),
            _ => (random.between(0.35, 0.8), random.between(3.0, 9.0)),
        };
        let drop = height * if random.chance(0.2) { random.between(4.0, 12.0) } else { random.between(0.8, 3.0) };
        Self { radius, height, step, jump_height: up * height, jump_distance: across * radius, drop }
    }

    pub(crate) fn agent(&self) -> Agent {
        let walker = Agent::new().radius(self.radius).height(self.height).step(self.step);
        walker.jump_height(self.jump_height).jump_distance(self.jump_distance).drop(self.drop)
    }

    /// The longest flight.
    pub(crate) fn reach(&self) -> f32 {
        self.jump_distance + 2.0 * self.radius + self.height / 2.0
    }

    /// The most that the feet rise.
    pub(crate) fn peak(&self) -> f32 {
        self.jump_height.max(self.step) + self.height / 4.0
    }

    pub(crate) fn can_jump(&self) -> bool {
        self.jump_height + self.jump_distance > 0.0
    }
}

/// All of a scene lies within this many radii of the origin along each axis.
pub(crate) const HALF_SIDE: f32 = 22.0;

#[derive(Debug)]
pub(crate) struct Scene {
    pub body: Body,
    pub solids: Vec<Solid>,
    /// How far the whole is turned before it is baked.
    pub degrees: f32,
}

impl Scene {
    pub(crate) fn random(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let body = Body::random(&mut random);
        let degrees = if random.chance(0.2) { 0.0 } else { random.between(0.0, 360.0) };
        let mut scene = Self { body, solids: Vec::new(), degrees };
        for quarter in [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]] {
            if scene.solids.is_empty() || random.chance(0.8) {
                scene.add_platform(&mut random, quarter);
            }
        }
        scene
    }

    fn add_platform(&mut self, random: &mut Random, quarter: [f32; 2]) {
        let Body { radius, height, jump_height, jump_distance, drop, .. } = self.body;
        let size = [0; 2]
            .map(|_| radius * if random.chance(0.15) { random.between(2.2, 4.0) } else { random.between(8.0, 14.0) });
        let apart = |random: &mut Random| match random.chance(0.3) {
            true => -radius * random.between(0.0, 2.0),
            false => random.between(0.0, 0.65) * jump_distance.max(radius),
        };
        let centre = [0, 1].map(|axis| quarter[axis] * (size[axis] / 2.0 + apart(random)));
        let top = match random.below(4) {
            _ if self.solids.is_empty() => 0.0,
            0 => 0.0,
            1 => random.between(0.0, 1.3) * jump_height,
            _ => -random.between(0.0, 1.0).powi(2) * 1.2 * drop,
        };
        let depth = if random.chance(0.5) { 0.1 * height } else { 2.0 * drop + 2.0 * jump_height };
        let degrees = if random.chance(0.5) { 0.0 } else { random.between(-25.0, 25.0) };
        self.solids.push(Solid::new(centre, size, degrees, [top - depth, top]));
        for _ in 0..random.below(4) {
            let at = [0, 1].map(|axis| centre[axis] + size[axis] * random.between(-0.5, 0.5));
            self.add_prop(random, at, top);
        }
    }

    fn add_prop(&mut self, random: &mut Random, at: Place, floor: f32) {
        let Body { radius, height, step, jump_height, .. } = self.body;
        let degrees = if random.chance(0.4) { 90.0 * random.below(2) as f32 } else { random.between(0.0, 180.0) };
        let [ahead_x, _, ahead_z] = turn([1.0, 0.0, 0.0], degrees);
        let long = radius * random.between(6.0, 20.0);
        let barrier = random.between(0.3, 1.4) * jump_height.max(2.0 * step);
        let tall = 2.0 * height + jump_height;
        // Each part is moved along the prop and across it.
        let mut add = |[along, across]: [f32; 2], size: [f32; 2], heights: [f32; 2]| {
            let centre = [at[0] + ahead_x * along - ahead_z * across, at[1] + ahead_z * along + ahead_x * across];
            self.solids.push(Solid::new(centre, size, degrees, heights.map(|height| floor + height)));
        };
        let thin = radius * random.between(0.1, 0.6);
        let opening = radius * random.between(1.6, 4.5);
        match random.below(8) {
            // A low wall, which may be thick enough to stand on.
            0 => add([0.0; 2], [long, radius * random.between(0.1, 3.5)], [0.0, barrier]),
            // A fence of two rails.
            1 => [0.5, 1.0]
                .into_iter()
                .for_each(|rail| add([0.0; 2], [long, thin], [(rail - 0.05) * barrier, rail * barrier])),
            // A ledge.
            2 => add([0.0; 2], [0; 2].map(|_| radius * random.between(2.0, 8.0)), [0.0, barrier]),
            // A pillar.
            3 => add([0.0; 2], [0; 2].map(|_| radius * random.between(0.5, 3.0)), [0.0, tall]),
            // An overhang.
            4 => {
                let underside = random.between(0.6 * height, (1.6 * height).max(jump_height));
                add([0.0; 2], [0; 2].map(|_| radius * random.between(3.0, 10.0)), [underside, underside + thin]);
            }
            // An alley.
            5 => {
                [-0.5, 0.5].into_iter().for_each(|side| add([0.0, side * (opening + thin)], [long, thin], [0.0, tall]))
            }
            // A wall with a door or a window.
            _ => {
                for side in [-0.5, 0.5] {
                    add([side * (opening + long / 2.0), 0.0], [long / 2.0, thin], [0.0, tall]);
                }
                let sill = if random.chance(0.5) { barrier } else { 0.0 };
                add([0.0; 2], [opening, thin], [-thin, sill]);
                let lintel = sill + height * random.between(0.9, 1.7);
                add([0.0; 2], [opening, thin], [lintel, lintel + tall]);
            }
        }
    }

    pub(crate) fn level(&self) -> Level {
        let whole = self.solids.iter().fold(Builder::new(), |level, solid| level.with(solid.build()));
        Level::from_triangles(&whole.turned(self.degrees).triangles()).unwrap()
    }

    /// A point of the scene, where it is in the level.
    pub(crate) fn in_level(&self, at: Place, height: f32) -> [f32; 3] {
        turn([at[0], height, at[1]], self.degrees)
    }

    /// A point of the level, as a place in the scene and a height.
    pub(crate) fn in_scene(&self, point: [f32; 3]) -> (Place, f32) {
        let [x, height, z] = turn(point, -self.degrees);
        ([x, z], height)
    }
}
