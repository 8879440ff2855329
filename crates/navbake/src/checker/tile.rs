//! What a step checker is told: the body, and the piece of the level in question.

use navcore::format::{Frame, TILE_CELLS};

use crate::Settings;

/// Stored corners are rounded to a small part of a cell. Tests are this many cells wider to cover that.
const ROUNDING: f32 = 0.01;
/// Even an agent with no step walks over a seam of this many radii.
const LEAST_STEP: f32 = 0.04;
/// An edge counts as a step when it passes the limit by no more than this many radii, which is rounding.
const STEP_SLACK: f32 = 0.004;
/// Ground counts as walkable when it passes the limit by no more than this many degrees, which is rounding.
const SLOPE_SLACK: f32 = 0.05;

/// The agent as a step checker needs it. Lengths are in the game's units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// How far its feet keep from walls and unguarded edges.
    pub radius: f32,
    /// The headroom that it needs.
    pub height: f32,
    /// The highest edge that it walks up or down, with a hair added for rounding.
    pub step: f32,
    /// The most that walkable ground rises for each unit of distance: the tangent of the slope limit.
    pub gradient: f32,
    /// The spacing of the flood's grid.
    pub cell: f32,
    /// The radius to test a place with: `sqrt(radius² + cell² / 2)`, and a hair.
    pub clearance: f32,
    /// The most that the feet rise or fall from one place on the grid to the next: a step, and a cell of slope.
    pub climb: f32,
}

impl Body {
    pub(crate) fn new(settings: &Settings) -> Self {
        let (agent, cell) = (&settings.agent, settings.cell_size());
        let step = agent.step.max(LEAST_STEP * agent.radius) + STEP_SLACK * agent.radius;
        let gradient = crate::angle::gradient(agent.slope + SLOPE_SLACK);
        let (radius, height, climb) = (agent.radius, agent.height, step + cell * gradient);
        let mut body = Self { radius, height, step, gradient, cell, clearance: 0.0, climb };
        body.clearance = body.radius_to_cover(cell * std::f32::consts::SQRT_2);
        body
    }

    /// The radius at which tests `spacing` apart leave no gap for the body between them.
    pub(crate) fn radius_to_cover(&self, spacing: f32) -> f32 {
        (self.radius * self.radius + spacing * spacing / 4.0).sqrt() + ROUNDING * self.cell
    }

    /// The widest crack or slot that is not an edge.
    pub(crate) fn slot(&self) -> f32 {
        self.radius / 2.0
    }

    /// Two heights at one place that are no further apart than this are the same ground.
    pub(crate) fn same_floor(&self) -> f32 {
        (self.height / 2.0).max(self.climb)
    }

    /// The least depth of a ledge that the feet can use as a stair.
    pub(crate) fn tread(&self) -> f32 {
        self.radius / 4.0
    }

    /// How far from a seed or a portal's end its ground is looked for.
    pub(crate) fn snap(&self) -> f32 {
        (self.clearance + 2.0 * self.cell).max(self.height / 3.0).min(TILE_CELLS as f32 * self.cell / 4.0)
    }
}

/// A square column of the level, from its lowest point to its highest.
///
/// In a tile's coordinates Y is up, X and Z run from 0 to its [`size`](Self::size), and lengths are the game's. They
/// keep their precision however far the level is from its origin.
#[derive(Clone, Copy, Debug)]
pub struct Tile {
    pub(crate) frame: Frame,
    body: Body,
    margin: f32,
    /// Whether work on it may be shared among the threads of rayon's current pool.
    pub(crate) is_parallel: bool,
    /// Whether the flood starts on all of its floors.
    pub(crate) is_everywhere: bool,
}

impl Tile {
    pub(crate) fn new(map: Frame, index: [i32; 2], settings: &Settings) -> Self {
        let body = Body::new(settings);
        let margin = body.snap().max(settings.agent.jump_reach());
        let [x, z] = index.map(|index| f64::from(index) * f64::from(TILE_CELLS) * f64::from(body.cell));
        let origin = [map.origin[0] + x, map.origin[1], map.origin[2] + z];
        Self {
            frame: Frame { origin, ..map },
            body,
            margin,
            is_parallel: settings.threads != 1,
            is_everywhere: settings.everywhere,
        }
    }

    /// A tile with its corner at a game point, for trying a step checker on its own.
    pub fn at(corner: [f32; 3], settings: &Settings) -> Result<Self, crate::BakeError> {
        settings.agent.validate()?;
        let frame = Frame { up: settings.up, origin: settings.up.to_y_up(corner).map(f64::from) };
        Ok(Self { is_parallel: false, ..Self::new(frame, [0, 0], settings) })
    }

    /// The body that the questions are about.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// The length of a side.
    pub fn size(&self) -> f32 {
        TILE_CELLS as f32 * self.body.cell
    }

    /// How far outside the tile a question may put the feet.
    pub fn margin(&self) -> f32 {
        self.margin
    }

    /// A point of this tile in the game's coordinates.
    pub fn to_game(&self, point: [f32; 3]) -> [f32; 3] {
        self.frame.to_game(point)
    }

    /// A game point in this tile's coordinates.
    #[inline]
    pub fn from_game(&self, point: [f32; 3]) -> [f32; 3] {
        self.frame.to_local(point)
    }

    /// The game's up axis, which also turns directions between the two.
    pub fn up(&self) -> navcore::Up {
        self.frame.up
    }
}
