//! Bakes a 2D tile map by implementing `StepChecker` directly. There are no triangles and no casts.
//!
//! Run it with `cargo run --example tile_map`. Each square is one unit wide; X runs along a row and Z down the rows.

use navbake::{Agent, Footing, Settings, StepChecker, Tile, TileChecker};
use navcore::Map;

const DUNGEON: [&str; 7] =
    ["############", "#....#.....#", "#....#.###.#", "#....#...#.#", "#.######.#.#", "#........#.#", "############"];

struct TileMap(&'static [&'static str]);

impl TileMap {
    fn is_floor(&self, column: i32, row: i32) -> bool {
        let square = || self.0.get(usize::try_from(row).ok()?)?.as_bytes().get(usize::try_from(column).ok()?);
        square() == Some(&b'.')
    }

    /// Whether a disc is wholly on floor squares.
    fn fits(&self, [x, _, z]: [f32; 3], radius: f32) -> bool {
        let near = |along: f32| (along - radius).floor() as i32..=(along + radius).floor() as i32;
        let gap = |along: f32, square: i32| along - along.clamp(square as f32, square as f32 + 1.0);
        near(z).all(|row| near(x).all(|col| self.is_floor(col, row) || gap(x, col).hypot(gap(z, row)) >= radius))
    }
}

impl StepChecker for TileMap {
    fn bounds(&self) -> [[f32; 3]; 2] {
        [[0.0; 3], [self.0[0].len() as f32, 0.0, self.0.len() as f32]]
    }

    fn prepare<'a>(&'a self, tile: &Tile) -> Box<dyn TileChecker + 'a> {
        Box::new(Region { map: self, tile: *tile })
    }
}

/// Answers for one of the baker's tiles, which spans many of the map's squares.
struct Region<'a> {
    map: &'a TileMap,
    tile: Tile,
}

impl TileChecker for Region<'_> {
    fn stand(&mut self, near: [f32; 3]) -> Footing {
        let (body, ground) = (self.tile.body(), self.tile.from_game([0.0; 3])[1]);
        let stands = (ground - near[1]).abs() <= body.climb && self.map.fits(self.tile.to_game(near), body.clearance);
        if stands { Footing::Open(ground) } else { Footing::Blocked }
    }

    /// Discs of the body's clearance at two neighbouring places cover the walk between them.
    fn step(&mut self, _from: [f32; 3], _to: [f32; 3]) -> bool {
        true
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (start, goal) = ([3.5, 0.0, 1.5], [10.5, 0.0, 5.5]);
    let settings = Settings::new(Agent::new().radius(0.25).walking_only()).seed(start);
    let baked = navbake::bake_with(&TileMap(&DUNGEON), &settings)?;

    println!("{}", DUNGEON.join("\n"));
    let route = Map::from_bytes(baked.bytes())?.route(start, goal)?;
    for corner in route.corners() {
        println!("{corner:.2?}");
    }
    Ok(())
}
