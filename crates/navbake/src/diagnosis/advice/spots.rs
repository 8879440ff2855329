//! Finds points that work as seeds, by baking a little ground round each.

use nalgebra::Vector3;
use navcore::Up;

use crate::driver::run_on_threads;
use crate::error::Shown;
use crate::{Level, MeshChecker, Settings};

/// The most points to try in one search. Each costs a small bake.
pub(super) const MOST_TRIALS: usize = 24;
/// A trial reaches this many radii each way: enough to tell a hall or a street from a table or a ledge.
const TRIAL_RADII: f32 = 25.0;
const MOST_SUGGESTIONS: usize = 3;

/// A triangle that is level enough to walk on, in Y-up axes.
pub(super) struct Floor {
    pub(super) corners: [Vector3<f64>; 3],
    area: f64,
}

impl Floor {
    pub(super) fn centroid(&self) -> Vector3<f64> {
        self.corners.iter().sum::<Vector3<f64>>() / 3.0
    }
}

pub(super) fn upright(point: [f32; 3], up: Up) -> Vector3<f64> {
    Vector3::from(up.to_y_up(point)).cast()
}

/// The floors among some triangles: those wound to face up, and then those wound to face down. The first are the
/// likelier ground, but a level may be wound either way.
pub(super) fn floors(triangles: impl Iterator<Item = [[f32; 3]; 3]>, settings: &Settings) -> [Vec<Floor>; 2] {
    let least_rise = f64::from(settings.agent.slope).to_radians().cos();
    let mut floors = [Vec::new(), Vec::new()];
    for triangle in triangles {
        let corners @ [a, b, c] = triangle.map(|corner| upright(corner, settings.up));
        let normal = (b - a).cross(&(c - a));
        if normal.y != 0.0 && normal.y.abs() >= least_rise * normal.norm() {
            floors[usize::from(normal.y < 0.0)].push(Floor { corners, area: normal.y.abs() / 2.0 });
        }
    }
    floors
}

/// Tries points as seeds.
pub(super) struct Trials<'a> {
    level: &'a Level,
    settings: &'a Settings,
}

impl<'a> Trials<'a> {
    pub(super) fn new(level: &'a Level, settings: &'a Settings) -> Self {
        Self { level, settings }
    }

    /// If a Y-up point works as a seed: the game point, rounded as messages show it, and the ground's area round it.
    pub(super) fn run(&self, point: Vector3<f64>) -> Option<([f32; 3], f64)> {
        let Settings { ref agent, up, bounds, .. } = *self.settings;
        let seed = Shown(up.from_y_up(point.cast::<f32>().into())).rounded();
        let reach = TRIAL_RADII * agent.radius;
        let [least, most] = bounds.unwrap_or([[f32::MIN; 3], [f32::MAX; 3]]);
        let min = [0, 1, 2].map(|axis| (seed[axis] - reach).max(least[axis]));
        let max = [0, 1, 2].map(|axis| (seed[axis] + reach).min(most[axis]));
        let trial = Settings::new(agent.clone().walking_only()).up(up).cell(self.settings.cell_size()).threads(1);
        let checker = MeshChecker::within(&[self.level], [min, max], up);
        run_on_threads(&checker, None, &trial.bounds(min, max).seed(seed)).ok().map(|baked| (seed, baked.area()))
    }
}

impl Level {
    /// Up to three points, well apart, that work as seeds for the agent, cell, up axis and bounds of `settings`.
    ///
    /// Each is proved by a small bake, without areas, and the one with the most room comes first. They come from a
    /// sample of the level's floors, so some may be on a roof, and a level with very little ground may give none.
    pub fn suggest_seeds(&self, settings: &Settings) -> Vec<[f32; 3]> {
        let trials = Trials::new(self, settings);
        let mut seeds: Vec<[f32; 3]> = Vec::new();
        for floors in floors(self.triangles(), settings) {
            let mut found: Vec<_> = sample(&floors, settings).into_iter().filter_map(|at| trials.run(at)).collect();
            found.sort_by(|a, b| b.1.total_cmp(&a.1));
            for (seed, _) in found {
                let distance = |other: &[f32; 3]| (Vector3::from(seed) - Vector3::from(*other)).norm();
                if seeds.iter().all(|other| distance(other) > TRIAL_RADII * settings.agent.radius) {
                    seeds.push(seed);
                }
            }
            if !seeds.is_empty() {
                break;
            }
        }
        seeds.truncate(MOST_SUGGESTIONS);
        seeds
    }
}

/// Points spread over the floors by area, and moved sideways into any bounds.
fn sample(floors: &[Floor], settings: &Settings) -> Vec<Vector3<f64>> {
    let [a, b] = settings.bounds.unwrap_or([[f32::MIN; 3], [f32::MAX; 3]]).map(|corner| upright(corner, settings.up));
    let (low, high) = (a.inf(&b), a.sup(&b));
    let within = |floor: &&Floor| {
        let [a, b, c] = floor.corners;
        a.inf(&b).inf(&c) <= high && a.sup(&b).sup(&c) >= low
    };
    let stride = floors.iter().filter(within).map(|floor| floor.area).sum::<f64>() / MOST_TRIALS as f64;
    let (mut points, mut due) = (Vec::new(), stride / 2.0);
    for floor in floors.iter().filter(within) {
        due -= floor.area;
        if due < 0.0 {
            // A large floor is tried in several places, since a building may stand on its middle.
            let centroid = floor.centroid();
            let places = std::iter::once(centroid).chain(floor.corners.map(|corner| centroid.lerp(&corner, 0.5)));
            points.extend(places.take((-due / stride).ceil() as usize).map(|point| point.sup(&low).inf(&high)));
            due = due.rem_euclid(stride);
        }
    }
    points
}
