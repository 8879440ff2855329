//! Puts questions to a step checker in the game's coordinates, and replays routes against it.

use navbake::{Footing, Settings, StepChecker, Tile, TileChecker};

/// A step checker, ready for the one tile that is centred on the origin. Y is up.
pub(crate) struct Replay<'a> {
    pub tile: Tile,
    checker: Box<dyn TileChecker + 'a>,
}

impl<'a> Replay<'a> {
    pub(crate) fn new(checker: &'a dyn StepChecker, settings: &Settings) -> Self {
        let half = Tile::at([0.0; 3], settings).unwrap().size() / 2.0;
        let tile = Tile::at([-half, 0.0, -half], settings).unwrap();
        Self { checker: checker.prepare(&tile), tile }
    }

    fn local(&self, point: [f32; 3]) -> [f32; 3] {
        let local = self.tile.from_game(point);
        assert!(
            [0, 2].iter().all(|&axis| (0.0..=self.tile.size()).contains(&local[axis])),
            "{point:?} is off the tile"
        );
        local
    }

    /// The heights of the surfaces over and under a place.
    pub(crate) fn floors(&mut self, [x, z]: [f32; 2]) -> Vec<f32> {
        let ([x, _, z], mut heights) = (self.local([x, 0.0, z]), Vec::new());
        self.checker.floors([x, z], &mut heights);
        heights
    }

    /// Where the body stands when it is put at `near`, and whether it was nudged.
    pub(crate) fn stand(&mut self, near: [f32; 3]) -> Option<([f32; 3], bool)> {
        match self.checker.stand(self.local(near)) {
            Footing::Ground(height) | Footing::Open(height) => Some(([near[0], height, near[2]], false)),
            Footing::Nudged(to) => Some((self.tile.to_game(to), true)),
            _ => None,
        }
    }

    /// Whether the body can walk straight between two points.
    pub(crate) fn walks(&mut self, from: [f32; 3], to: [f32; 3]) -> bool {
        self.checker.step(self.local(from), self.local(to))
    }

    /// Whether a cylinder, between two heights above the feet, touches nothing as the feet move.
    pub(crate) fn is_clear(&mut self, feet: [[f32; 3]; 2], radius: f32, [bottom, top]: [f32; 2]) -> bool {
        let [from, to] = feet.map(|[x, y, z]| self.local([x, y + bottom, z]));
        self.checker.is_clear(&navbake::Sweep::new(from, to, radius, top - bottom))
    }

    /// The first straight stretch of a route that the body cannot walk.
    pub(crate) fn first_fault(&mut self, route: &navcore::Route) -> Option<[[f32; 3]; 2]> {
        let mut stretches = route.corners().zip(route.corners().skip(1));
        stretches.find(|&(from, to)| !self.walks(from, to)).map(<[_; 2]>::from)
    }
}
