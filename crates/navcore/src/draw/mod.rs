//! Debug drawing for any engine: maps, obstacles and routes as lines and triangles, in the game's axes.
//!
//! ```no_run
//! use navcore::draw::{Canvas, Layer};
//!
//! struct Lines(Vec<[[f32; 3]; 2]>);
//!
//! impl Canvas for Lines {
//!     fn shows(&self, layer: Layer) -> bool {
//!         layer != Layer::Ground
//!     }
//!
//!     fn line(&mut self, _layer: Layer, ends: [[f32; 3]; 2]) {
//!         self.0.push(ends);
//!     }
//! }
//!
//! # let map = navcore::Map::open("baked/keep.human.nav").unwrap();
//! let mut lines = Lines(Vec::new());
//! map.draw(&mut lines);
//! ```

mod ground;

use crate::format::WALK;
use crate::geometry::Span;
use crate::{Map, PathError, Portal, Route, Sector};

/// What a line or a triangle stands for. The colours are the game's to choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layer {
    /// Triangles that cover a sector. They are the only triangles.
    Ground,
    /// The sides of a sector.
    Outline,
    /// A portal that is walked through.
    Border,
    /// The arc from the middle of a jump.
    Jump,
    /// The same for a drop.
    Drop,
    /// A custom portal, from end to end.
    CustomPortal,
    /// The edges of an obstacle that the game has put in.
    Obstacle,
    /// The same for an area.
    Area,
    /// A route, along the ground and through the air.
    Route,
    /// A circle round the feet of a unit in a crowd.
    Unit,
    /// Where that unit would be in a second.
    Velocity,
}

/// Takes what is drawn. Lines lie on the ground, so lift them a little to see them.
pub trait Canvas {
    /// Whether a layer is wanted. One that is not is never worked out.
    fn shows(&self, layer: Layer) -> bool {
        let _ = layer;
        true
    }

    /// Takes a line.
    fn line(&mut self, layer: Layer, ends: [[f32; 3]; 2]);

    /// Takes a triangle, whose corners go anticlockwise as seen from above in right-handed axes.
    fn triangle(&mut self, layer: Layer, corners: [[f32; 3]; 3]) {
        let _ = (layer, corners);
    }
}

impl Map<'_> {
    /// Draws every sector and portal.
    pub fn draw(&self, canvas: &mut dyn Canvas) {
        self.sectors().for_each(|sector| sector.draw(canvas));
        self.portals().for_each(|portal| portal.draw(canvas));
    }
}

impl Sector<'_> {
    /// Draws its [`Layer::Ground`] and [`Layer::Outline`]. Both follow uneven ground.
    pub fn draw(&self, canvas: &mut dyn Canvas) {
        let ground = self.map.tables().ground(self.id);
        if canvas.shows(Layer::Ground) {
            ground::fill(self.map, &ground, &mut |corners| canvas.triangle(Layer::Ground, corners));
        }
        if canvas.shows(Layer::Outline) {
            ground
                .sides()
                .for_each(|side| ground::line(self.map, &ground, side, &mut |it| canvas.line(Layer::Outline, it)));
        }
    }
}

impl Portal<'_> {
    /// Draws it, as a [`Layer::Border`], [`Layer::Jump`], [`Layer::Drop`] or [`Layer::CustomPortal`].
    pub fn draw(&self, canvas: &mut dyn Canvas) {
        let layer = match (self.name(), self.action()) {
            (Some(_), _) => Layer::CustomPortal,
            (None, WALK) => Layer::Border,
            (None, "drop") => Layer::Drop,
            (None, _) => Layer::Jump,
        };
        if !canvas.shows(layer) {
            return;
        }
        if layer != Layer::Border {
            return polyline(canvas, layer, &self.crossing(0.5));
        }
        let [from, to] = self.ends().map(|end| self.map.frame.local(end).at);
        let ground = self.map.tables().ground(self.sectors()[0]);
        ground::line(self.map, &ground, Span::new(from, to), &mut |ends| canvas.line(layer, ends));
    }
}

impl Route {
    /// Draws it, as [`Layer::Route`]. Fails as [`legs`](Self::legs) does.
    pub fn draw(&self, map: &Map<'_>, canvas: &mut dyn Canvas) -> Result<(), PathError> {
        if canvas.shows(Layer::Route) {
            self.legs(map)?.iter().for_each(|leg| polyline(canvas, Layer::Route, leg.points()));
        }
        Ok(())
    }
}

fn polyline(canvas: &mut dyn Canvas, layer: Layer, points: &[[f32; 3]]) {
    points.windows(2).for_each(|pair| canvas.line(layer, [pair[0], pair[1]]));
}
