//! Finds points on an object that work as seeds, by baking a little ground round each.

use nalgebra::Vector3;
use navcore::Up;

use crate::driver::run_on_threads;
use crate::error::Shown;
use crate::{Level, MeshChecker, Settings, StepChecker};

/// The most points to try in one search. Each costs a small bake.
pub(super) const MOST_TRIALS: usize = 24;
/// A trial reaches this many radii each way: enough to tell a hall or a street from a table or a ledge.
const TRIAL_RADII: f32 = 25.0;

/// A triangle that is level enough to walk on, in Y-up axes.
pub(super) struct Floor {
    pub(super) corners: [Vector3<f64>; 3],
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
    let least_rise = libm::cos(f64::from(settings.agent.slope).to_radians());
    let mut floors = [Vec::new(), Vec::new()];
    for triangle in triangles {
        let corners @ [a, b, c] = triangle.map(|corner| upright(corner, settings.up));
        let normal = (b - a).cross(&(c - a));
        if normal.y != 0.0 && normal.y.abs() >= least_rise * normal.norm() {
            floors[usize::from(normal.y < 0.0)].push(Floor { corners });
        }
    }
    floors
}

/// Tries points as seeds.
pub(super) struct Trials<'a> {
    level: &'a Level,
    settings: &'a Settings,
    whole: MeshChecker<'a>,
}

impl<'a> Trials<'a> {
    pub(super) fn new(level: &'a Level, settings: &'a Settings) -> Self {
        Self { level, settings, whole: MeshChecker::new(level) }
    }

    /// If a Y-up point works as a seed, and is in no solid: the game point, rounded as messages show it.
    pub(super) fn run(&self, point: Vector3<f64>) -> Option<[f32; 3]> {
        let Settings { ref agent, up, bounds, .. } = *self.settings;
        let seed = Shown(up.from_y_up(point.cast::<f32>().into())).rounded();
        let waist = point.cast::<f32>() + Vector3::y() * agent.height / 2.0;
        if self.whole.solid_ahead(up.from_y_up(waist.into()), up, false).is_some() {
            return None;
        }
        let reach = TRIAL_RADII * agent.radius;
        let [least, most] = bounds.unwrap_or([[f32::MIN; 3], [f32::MAX; 3]]);
        let min = [0, 1, 2].map(|axis| (seed[axis] - reach).max(least[axis]));
        let max = [0, 1, 2].map(|axis| (seed[axis] + reach).min(most[axis]));
        let trial = Settings::new(agent.clone().walking_only()).up(up).cell(self.settings.cell_size()).threads(1);
        let checker = MeshChecker::within(&[self.level], [min, max], up);
        run_on_threads(&checker, None, &trial.bounds(min, max).seed(seed)).ok().map(|_| seed)
    }
}
