//! A random level of six chunks, with walls, a ditch that is jumped, platforms and a gate.

use navbake::{Agent, Area, Level, Settings};
use navfixtures::{Builder, Random};

use crate::chunks::World;
use crate::common::level;

const SIZE: [f32; 2] = [100.0, 60.0];
const DITCH: [f32; 2] = [37.6, 38.9];

pub(super) struct Town {
    pub level: Level,
    pub settings: Settings,
    pub world: World,
}

impl Town {
    pub(super) fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let banks = Builder::new().floor([0.0; 2], [DITCH[0], SIZE[1]], 0.0).floor([DITCH[1], 0.0], SIZE, 0.0);
        let mut town = banks.doorway([70.0, 0.0, -1.0], [70.4, 3.0, 61.0], [10.0, 13.0], 2.5);
        for _ in 0..8 {
            let [from, to] = [0; 2].map(|_| [random.between(3.0, 97.0), 0.0, random.between(3.0, 57.0)]);
            let [x, _, z] = to;
            town = town.with(Self::wall_shape(from, &mut random)).block(to, [x + 4.0, 0.8, z + 3.0]);
        }
        let gate = Area::in_box("gate", [69.8, -1.0, 9.0], [70.6, 1.0, 14.0]);
        let settings = Settings::new(Agent::new()).seed([1.0, 0.0, 1.0]).seed([99.0, 0.0, 1.0]).area(gate);
        Self { level: level(&town), world: World::new(&town, &settings), settings }
    }

    fn wall_shape(at: [f32; 3], random: &mut Random) -> Builder {
        let half = random.between(1.0, 10.0);
        Builder::new().block([-half, 0.0, -0.2], [half, 3.0, 0.2]).turned(random.between(0.0, 180.0)).moved(at)
    }

    pub(super) fn wall(at: [f32; 3], random: &mut Random) -> Level {
        level(&Self::wall_shape(at, random))
    }

    /// A point of the ground as it was baked.
    pub(super) fn place(&self, random: &mut Random) -> [f32; 3] {
        loop {
            let point = [random.between(0.0, SIZE[0]), 0.9, random.between(0.0, SIZE[1])];
            if let Ok(place) = self.world.whole.locate(point) {
                return place.position();
            }
        }
    }
}
