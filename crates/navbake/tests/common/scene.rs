//! Random levels, bodies and angles, and a way to try a property on the same ones every time.

use navfixtures::Builder;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};

use super::{Agent, Level, Settings};

/// The ground reaches this many metres from the origin along each axis, before it is turned.
const HALF_GROUND: f32 = 5.0;
/// The side of the baker's tiles, in cells.
const TILE_CELLS: f32 = navcore::format::TILE_CELLS as f32;

/// A shape that stands at the origin and runs along +X. Lengths are metres.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    Block { length: f32, width: f32, height: f32 },
    ThinWall { length: f32, height: f32 },
    Doorway { width: f32, height: f32 },
    Ramp { length: f32, width: f32, rise: f32 },
    Stairs { tread: f32, riser: f32, width: f32, steps: u32 },
    Deck { length: f32, width: f32, height: f32 },
    Spiral { outer: f32, riser: f32, steps: u32 },
    Hill { height: f32 },
}

impl Shape {
    fn build(self) -> Builder {
        let level = Builder::new();
        match self {
            Self::Block { length, width, height } => level.block([0.0; 3], [length, height, width]),
            Self::ThinWall { length, height } => level.wall([0.0; 3], [length, 0.0, 0.0], height, 0.0),
            Self::Doorway { width, height } => level.doorway([-3.0, 0.0, 0.0], [4.0, 3.0, 0.2], [0.0, width], height),
            Self::Ramp { length, width, rise } => level.ramp([0.0; 3], [length, rise, 0.0], width),
            Self::Stairs { tread, riser, width, steps } => {
                level.stairs([0.0; 3], [tread * steps as f32, riser * steps as f32, 0.0], width, steps)
            }
            Self::Deck { length, width, height } => level.floor([0.0; 2], [length, width], height),
            Self::Spiral { outer, riser, steps } => {
                level.spiral([0.0; 3], [0.6, outer], riser * steps as f32, 22.5 * steps as f32, steps)
            }
            Self::Hill { height } => {
                let swell = |along: f32| (along * std::f32::consts::FRAC_PI_4).cos();
                level.terrain([-2.0; 2], [2.0; 2], 0.8, |x, z| height * swell(x) * swell(z))
            }
        }
    }
}

fn shapes() -> impl Strategy<Value = Shape> {
    let (length, width) = (|| 0.3f32..4.0, || 0.3f32..3.0);
    prop_oneof![
        (length(), width(), 0.05f32..2.5).prop_map(|(length, width, height)| Shape::Block { length, width, height }),
        (length(), 0.1f32..3.0).prop_map(|(length, height)| Shape::ThinWall { length, height }),
        (0.4f32..1.6, 1.2f32..2.6).prop_map(|(width, height)| Shape::Doorway { width, height }),
        (length(), width(), 0.1f32..3.0).prop_map(|(length, width, rise)| Shape::Ramp { length, width, rise }),
        (0.25f32..0.5, 0.1f32..0.35, width(), 2u32..9).prop_map(|(tread, riser, width, steps)| Shape::Stairs {
            tread,
            riser,
            width,
            steps
        }),
        (length(), width(), 0.1f32..3.0).prop_map(|(length, width, height)| Shape::Deck { length, width, height }),
        (1.8f32..3.0, 0.12f32..0.25, 6u32..24).prop_map(|(outer, riser, steps)| Shape::Spiral { outer, riser, steps }),
        (0.2f32..2.0).prop_map(|height| Shape::Hill { height }),
    ]
}

/// Shapes on square ground, and a body to walk among them. It all lies within 12 m of the origin.
#[derive(Clone, Debug)]
pub(crate) struct Scene {
    /// Each with its place on the plan, and its angle in degrees.
    pub shapes: Vec<(Shape, [f32; 2], f32)>,
    pub degrees: f32,
    pub radius: f32,
    pub height: f32,
    pub step: f32,
    pub slope: f32,
    pub cell: f32,
}

impl Scene {
    pub(crate) fn level(&self) -> Level {
        let ground = Builder::new().floor([-HALF_GROUND; 2], [HALF_GROUND; 2], 0.0);
        let level = self.shapes.iter().fold(ground, |level, &(shape, [x, z], degrees)| {
            level.with(shape.build().turned(degrees).moved([x, 0.0, z]))
        });
        // Tiles start at a level's corner, so a post one tile away puts seams through the middle.
        let corner = -TILE_CELLS * self.cell;
        let level = level.turned(self.degrees).wall([corner, 0.0, corner], [corner + 0.1, 0.0, corner], 1.0, 0.0);
        Level::from_triangles(&level.triangles()).unwrap()
    }

    pub(crate) fn agent(&self) -> Agent {
        Agent::new().radius(self.radius).height(self.height).step(self.step).slope(self.slope)
    }

    /// As [`settings`](Self::settings), for a body that also jumps and drops.
    #[allow(dead_code, reason = "the crate's own tests share this file, and only walk")]
    pub(crate) fn jumping(&self) -> Settings {
        Settings::new(self.agent()).cell(self.cell).everywhere(true).threads(1)
    }

    /// Settings that bake all the ground there is.
    pub(crate) fn settings(&self) -> Settings {
        Settings::new(self.agent().walking_only()).cell(self.cell).everywhere(true).threads(1)
    }
}

fn scenes() -> impl Strategy<Value = Scene> {
    let angle = || prop_oneof![1 => Just(0.0), 3 => 0.0f32..360.0];
    let shapes = prop::collection::vec((shapes(), [-4.0f32..4.0, -4.0f32..4.0], angle()), 1..7);
    let body = (0.25f32..0.5, 1.2f32..2.0, 0.15f32..0.5, 25.0f32..55.0, 0.4f32..1.0);
    (shapes, angle(), body).prop_map(|(shapes, degrees, (radius, height, step, slope, radii))| Scene {
        shapes,
        degrees,
        radius,
        height,
        step,
        slope,
        cell: radii * radius,
    })
}

/// Tries a property on `cases` scenes, and panics with a small one that breaks it.
///
/// The scenes are the same every time. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for more, or for others.
pub(crate) fn for_scenes(cases: u32, property: impl Fn(&Scene) -> TestCaseResult) {
    let mut config = Config { failure_persistence: None, max_shrink_iters: 200, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    if let Err(failure) = TestRunner::new(config).run(&scenes(), |scene| property(&scene)) {
        panic!("{failure}");
    }
}
