//! The questions that the flood asks of a level's collision.

mod faces;
mod mesh;
pub(crate) mod page;
mod plain;
mod tile;

pub use mesh::MeshChecker;
pub use plain::{Collision, CollisionChecker, PlainChecker, RayHit};
pub use tile::{Body, Tile};

use crate::BakeError;
use page::Page;

/// Does a little of a tile's work ahead of the flood, on a thread that is idle. Returns whether there is more.
pub(crate) type Helper = Box<dyn FnMut() -> bool + Send>;

/// Decides where a body can stand, step and jump. The flood only organises: it knows the level through this alone.
///
/// [`MeshChecker`] is the default. [`CollisionChecker`] makes one from your engine's casts. Or implement this, and pass it to
/// [`bake_with`](crate::bake_with). Answers must depend on the question alone, or bakes will not repeat.
pub trait StepChecker: Sync {
    /// The least and greatest coordinates of the level, in the game's axes.
    fn bounds(&self) -> [[f32; 3]; 2];

    /// Gets ready to answer questions about one tile.
    ///
    /// The baker keeps only a few tiles ready at a time, so it may prepare one again.
    fn prepare<'a>(&'a self, tile: &Tile) -> Box<dyn TileChecker + 'a>;

    /// If a game point is proved to be inside a solid: how far the next surface is, along the X of a tile.
    /// `adjoins` says that nothing parts it from a point that was.
    #[doc(hidden)]
    fn solid_ahead(&self, point: [f32; 3], up: navcore::Up, adjoins: bool) -> Option<f32> {
        let _ = (point, up, adjoins);
        None
    }
}

/// Answers for one [`Tile`], in that tile's coordinates: Y is up, and points are at the feet.
pub trait TileChecker: Send {
    /// Whether the body can stand straight above or below `near`, at most [`Body::climb`] from its height.
    ///
    /// Test with the radius [`Body::clearance`]: the ground between four such places is then safe too.
    fn stand(&mut self, near: [f32; 3]) -> Footing;

    /// Whether the body, at its true radius, can walk straight between two places where it stands, both ways.
    fn step(&mut self, from: [f32; 3], to: [f32; 3]) -> bool;

    /// Adds the height of every surface over or under `[x, z]` that might be ground. Each must be within the
    /// level's [bounds](StepChecker::bounds).
    ///
    /// Jumps, drops and baking everywhere need this.
    fn floors(&mut self, at: [f32; 2], heights: &mut Vec<f32>) {
        let _ = (at, heights);
    }

    /// Whether a cylinder touches nothing, where it starts or anywhere on its way. Jumps and drops need this.
    fn is_clear(&mut self, sweep: &Sweep) -> bool {
        let _ = sweep;
        false
    }

    /// If the body can stand all over the tile, and a cell beyond, on the one plane that `on` lies in: how much that
    /// plane rises for each unit along X and Z. The flood then skips the tile, which makes vast plains cheap.
    fn plane(&mut self, on: [f32; 3]) -> Option<[f32; 2]> {
        let _ = on;
        None
    }

    /// As [`floors`](Self::floors), but it may leave out those that are not between two heights.
    #[doc(hidden)]
    fn floors_between(&mut self, at: [f32; 2], window: [f32; 2], heights: &mut Vec<f32>) {
        let _ = window;
        self.floors(at, heights);
    }

    /// Adds the heights of the floors at a node, if it has them at hand. It may leave out those with no headroom.
    #[doc(hidden)]
    fn floors_of_node(&mut self, cells: [i32; 2], heights: &mut Vec<f32>) -> bool {
        let _ = (cells, heights);
        false
    }

    /// The page that has a floor at a node, within a step of a height. Without one, the flood fills its pages by
    /// asking where the body [stands](Self::stand).
    #[doc(hidden)]
    fn page(&mut self, cells: [i32; 2], near: f32) -> Option<Page<'_>> {
        let _ = (cells, near);
        None
    }

    /// What another thread can do to make the answers come sooner. It must not change them.
    #[doc(hidden)]
    fn helper(&self) -> Option<Helper> {
        None
    }

    /// Frees its pages, since a flood is over and the next will be on other ground.
    #[doc(hidden)]
    fn forget_pages(&mut self) {}

    /// An error met while answering, which ends the bake. It is asked for after each batch of questions.
    ///
    /// [`BakeError::checker`] makes one. A checker that wraps another must pass this on.
    fn take_error(&mut self) -> Option<BakeError> {
        None
    }
}

/// An upright cylinder that moves in a straight line, or stays where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sweep {
    /// Where the middle of its underside starts.
    pub from: [f32; 3],
    /// Where that ends.
    pub to: [f32; 3],
    /// Its radius.
    pub radius: f32,
    /// Its height.
    pub height: f32,
}

impl Sweep {
    /// A cylinder whose underside's middle moves between two points.
    pub fn new(from: [f32; 3], to: [f32; 3], radius: f32, height: f32) -> Self {
        Self { from, to, radius, height }
    }
}

/// Whether, and at what height, a body can stand somewhere.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Footing {
    /// It cannot.
    Blocked,
    /// It can. The flood asks about each [`step`](TileChecker::step) to and from here.
    Ground(f32),
    /// It can, and any step between here and an open neighbour is good, so the flood does not ask.
    Open(f32),
    /// It cannot, but this is a passage that it only just fits, and it can stand here: at most 0.75 cells aside.
    Nudged([f32; 3]),
}
