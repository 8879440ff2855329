//! Boxes that are put in a level, and what they do to its ground.

use std::f32::consts::TAU;

use navcore::{Map, Volume};
use navfixtures::{Builder, Point, Random, Triangle};

use crate::{Result, trips};

/// The size of a crate, in the game's units.
const CRATE_SIDE: f32 = 1.0;
const CRATE_HEIGHT: f32 = 2.0;
/// What costly ground multiplies the cost of walking by.
pub(crate) const COST: f32 = 5.0;
const SEED: u64 = 1;

/// An upright box.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    /// The middle of its underside.
    pub(crate) base: Point,
    /// How far it is turned about the up axis, from having its length along X toward having it along -Z.
    pub(crate) radians: f32,
    pub(crate) length: f32,
    pub(crate) width: f32,
    pub(crate) height: f32,
}

#[derive(Clone, Copy)]
pub(crate) enum Effect {
    /// The ground in the box is an area that the filter closes.
    Closed,
    /// The box is an obstacle, from which a body keeps its radius.
    Solid,
    /// The ground in the box is an area that costs [`COST`].
    Costly,
}

/// A change that both sides make to their maps.
pub(crate) struct Change {
    pub(crate) effect: Effect,
    pub(crate) blocks: Vec<Block>,
}

impl Block {
    fn along(&self) -> Point {
        [self.radians.cos(), 0.0, -self.radians.sin()]
    }

    pub(crate) fn volume(&self) -> Volume<'static> {
        Volume::cuboid(self.base, self.along(), [self.length, self.width], self.height)
    }

    /// The corners of its underside, with each side moved out by `margin`.
    pub(crate) fn outline(&self, margin: f32) -> [Point; 4] {
        let [x, y, z] = self.base;
        let [along_x, _, along_z] = self.along();
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[forward, sideways]| {
            let forward = forward * (self.length / 2.0 + margin);
            let sideways = sideways * (self.width / 2.0 + margin);
            [x + forward * along_x - sideways * along_z, y, z + forward * along_z + sideways * along_x]
        })
    }

    pub(crate) fn triangles(&self) -> Vec<Triangle> {
        let min = [-self.length / 2.0, 0.0, -self.width / 2.0];
        let max = [self.length / 2.0, self.height, self.width / 2.0];
        Builder::new().block(min, max).turned(self.radians.to_degrees()).moved(self.base).triangles()
    }
}

/// Turned crates at seeded places on a map's ground.
pub(crate) fn crates(map: &Map<'_>, count: usize) -> Result<Vec<Block>> {
    let mut random = Random::new(SEED);
    let turned = |[base, _]: [Point; 2]| Block {
        base,
        radians: random.between(0.0, TAU),
        length: CRATE_SIDE,
        width: CRATE_SIDE,
        height: CRATE_HEIGHT,
    };
    Ok(trips::on(map, count)?.into_iter().map(turned).collect())
}
