//! Bakes the chunks of a world one by one, each from the triangles in and round its square.

mod chunk;
mod openings;

use navcore::ChunkId;
use navcore::format::{Frame, Row, TILE_CELLS, WorldRow, crc32};
use rapier3d::parry::glamx::{DVec2, IVec2, Vec3};

use crate::error::Refusal;
use crate::flood::Window;
use crate::{BakeError, Baked, Body, Level, MeshChecker, Settings, StepChecker, Tile, tables};

/// A world reaches at most this many tiles from the game's origin, which is about as far as a file can count.
const FURTHEST_TILES: i32 = 32_000;
/// Ground is flooded this many cells beyond the furthest landing, so that a narrow passage across a seam is seen whole.
const SPARE_CELLS: i32 = 16;

/// The squares of a generated world. Each is baked as a chunk on its own, on any thread and in any order.
///
/// The chunks join as they are [loaded](navcore::LiveMaps::load), with walks and jumps across the seams. The world has no
/// end, unless the settings have [bounds](Settings::bounds). Each chunk has all its ground, so seeds are not used.
///
/// ```
/// use navbake::{Agent, ChunkGrid, Level, Settings};
/// use navcore::{LiveMaps, Map};
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let grid = ChunkGrid::new(&Settings::new(Agent::new()), 40.0)?;
/// let bake_at = |point: [f32; 3]| -> Result<Map<'static>, Box<dyn std::error::Error>> {
///     let chunk = grid.chunk_at(point).ok_or("outside the world")?;
///     let [[west, _, north], [east, _, south]] = grid.geometry_needed(chunk);
///     let corners = [[west, 0.0, north], [west, 0.0, south], [east, 0.0, south], [east, 0.0, north]];
///     let ground = Level::from_mesh(&corners, &[[0, 1, 2], [0, 2, 3]])?;
///     Ok(Map::from_bytes(grid.bake(chunk, &[&ground])?.bytes().to_vec())?)
/// };
/// let mut maps = LiveMaps::new([bake_at([5.0, 0.0, 5.0])?])?;
/// maps.load(0, &bake_at([-5.0, 0.0, 5.0])?)?;
/// assert_eq!(maps[0].route([5.0, 0.0, 5.0], [-5.0, 0.0, 5.0])?.corners().count(), 2);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct ChunkGrid {
    settings: Settings,
    body: Body,
    frame: Frame,
    world: WorldRow,
    /// How many squares it has along X and Z.
    squares: [u16; 2],
}

impl ChunkGrid {
    /// A chunk's side is the whole number of tiles that is nearest to `size` game units.
    ///
    /// # Errors
    /// If a setting or `size` is out of range, or the settings have a custom portal. Add those as links, once the game runs.
    pub fn new(settings: &Settings, size: f32) -> Result<Self, BakeError> {
        let mut settings = settings.clone().everywhere(true);
        settings.seeds.clear();
        settings.validate()?;
        BakeError::check_setting("size", size, [f32::MIN_POSITIVE, f32::MAX])?;
        if let Some(portal) = settings.portals.first() {
            return Err(portal.fault("a chunk that is baked alone cannot have one\n  add it with `LiveMaps::add_link`"));
        }
        let body = Body::new(&settings);
        let frame = Frame { up: settings.up, origin: [0.0; 3] };
        let tile = body.cell * TILE_CELLS as f32;
        let side = (size / tile).round().clamp(1.0, (FURTHEST_TILES / 2) as f32) as i32;
        let furthest = FURTHEST_TILES / side * side;
        let endless = [-1.0, 1.0].map(|sign| Vec3::splat(sign * furthest as f32 * tile));
        let bounds = settings.bounds.map_or(endless, |corners| {
            let [a, b] = corners.map(|corner| Vec3::from(frame.to_local(corner)).clamp(endless[0], endless[1]));
            [a.min(b), a.max(b)]
        });
        if settings.bounds.is_some() && (bounds[0].x == bounds[1].x || bounds[0].z == bounds[1].z) {
            return Err(Refusal::TooLarge { what: "tiles from the origin", limit: FURTHEST_TILES as u64 }.into());
        }
        let [first, last] = bounds.map(|corner| {
            let tiles = (DVec2::new(corner.x.into(), corner.z.into()) / f64::from(tile)).floor().as_ivec2();
            tiles.clamp(IVec2::splat(-furthest), IVec2::splat(furthest - 1))
        });
        let first = if settings.bounds.is_some() { first } else { IVec2::splat(-furthest) };
        let squares = ((last - first) / side + 1).to_array().map(|count| count as u16);

        let mut identity = Vec::new();
        tables::meta(&[], frame, &settings).write(&mut identity);
        settings.recipe().write(&mut identity);
        let world = WorldRow {
            id: crc32(side as u32, &identity),
            chunks: u32::from(squares[0]) * u32::from(squares[1]),
            first_tile: first.to_array().map(|tile| tile as i16),
            side: side as u32,
            square: [0; 2],
            bounds: bounds.map(Vec3::into),
        };
        Ok(Self { settings, body, frame, world, squares })
    }

    /// The settings that its chunks are baked with, which a [`Rebake`](crate::Rebake) of them needs.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The length of a chunk's side, in game units.
    pub fn side(&self) -> f32 {
        (self.world.side as i32 * TILE_CELLS) as f32 * self.body.cell
    }

    /// All its chunks, row by row. Without bounds there are billions.
    pub fn chunks(&self) -> impl Iterator<Item = ChunkId> + use<> {
        let [columns, rows] = self.squares;
        (0..rows).flat_map(move |z| (0..columns).map(move |x| ChunkId::new([x, z])))
    }

    /// The chunk whose square has a point. `None` outside the world.
    pub fn chunk_at(&self, point: [f32; 3]) -> Option<ChunkId> {
        let [x, _, z] = self.frame.to_local(point);
        let tile = [x, z].map(|along| (along / (self.body.cell * TILE_CELLS as f32)).floor() as i32);
        self.world.square_of(tile).map(ChunkId::new).filter(|&chunk| self.has(chunk) && x.is_finite() && z.is_finite())
    }

    /// The least and greatest corner of the box whose triangles bear on a chunk: its square, and a margin of about two
    /// jumps. The box has no height, and stands for all that is over and under it. More triangles do no harm.
    pub fn geometry_needed(&self, chunk: ChunkId) -> [[f32; 3]; 2] {
        let reach = MeshChecker::reach(&Tile::new(self.frame, [0, 0], &self.settings));
        self.game_box(self.flooded(chunk).grown(self.cells(reach)))
    }

    /// Bakes a chunk from the triangles of some levels. With none, or no ground, the chunk is empty and can still be loaded.
    ///
    /// # Errors
    /// As [`bake`](crate::bake), or if the chunk is not one of the world's.
    pub fn bake(&self, chunk: ChunkId, levels: &[&Level]) -> Result<Baked, BakeError> {
        levels.iter().try_for_each(|level| self.settings.check_up_axis(level))?;
        let checker = MeshChecker::within(levels, self.game_box(self.flooded(chunk)), self.frame.up);
        chunk::bake(self, chunk, &checker, Some(levels))
    }

    /// The same from a step checker, which has no named parts.
    pub fn bake_with(&self, chunk: ChunkId, checker: &dyn StepChecker) -> Result<Baked, BakeError> {
        chunk::bake(self, chunk, checker, None)
    }

    fn has(&self, chunk: ChunkId) -> bool {
        (0..2).all(|axis| chunk.square()[axis] < self.squares[axis])
    }

    fn cells(&self, length: f32) -> i32 {
        (length / self.body.cell).ceil() as i32
    }

    fn square(&self, chunk: ChunkId) -> Window {
        let side = self.world.side as i32;
        let square = IVec2::from(chunk.square().map(i32::from)).min(IVec2::from(self.squares.map(i32::from)));
        let first = IVec2::from(self.world.first_tile.map(i32::from)) + square * side;
        Window([first, first + side].map(|tile| tile * TILE_CELLS))
    }

    /// The square, with the ground that a leap from it can land on.
    fn flooded(&self, chunk: ChunkId) -> Window {
        self.square(chunk).grown(self.cells(self.settings.agent.jump_reach()) + SPARE_CELLS)
    }

    fn game_box(&self, window: Window) -> [[f32; 3]; 2] {
        window.in_game(self.frame, self.body.cell)
    }
}
