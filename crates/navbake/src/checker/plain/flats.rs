//! A shortcut for open level ground, where neighbouring nodes would feel the same floor many times over.
//!
//! The ground is cut into square patches, each felt once, as finely as the rules feel it. Where every patch under the
//! body is level and has nothing over it, the body stands, and steps to any such neighbour.

use std::collections::HashMap;
use std::f32::consts::FRAC_1_SQRT_2;

use rapier3d::parry::math::Vec2;

use super::queries::Queries;
use super::rules::{FEEL, Rules};
use crate::{Body, Sweep};

/// The rays along each side of a patch, which makes it one radius wide.
const RAYS: i32 = 4;

pub(super) struct Flats {
    body: Body,
    /// For each patch, the heights at which it has been felt, and whether it is open there.
    patches: HashMap<[i32; 2], Vec<(f32, bool)>>,
}

impl Flats {
    pub(super) fn new(body: Body) -> Self {
        Self { body, patches: HashMap::new() }
    }

    fn side(&self) -> f32 {
        RAYS as f32 * FEEL * self.body.radius
    }

    /// The height of the ground, if it is level and open all round. Otherwise the rules must decide.
    pub(super) fn open_height(&mut self, rules: &Rules<impl Queries>, [x, near, z]: [f32; 3]) -> Option<f32> {
        let Body { step, climb, clearance, .. } = self.body;
        let height = rules.floor(Vec2::new(x, z), [near - step, near + climb])?;
        let [columns, rows] = [x, z].map(|along| {
            let [first, last] = [-clearance, clearance].map(|by| ((along + by) / self.side()).floor() as i32);
            first..=last
        });
        let mut under = rows.flat_map(|z| columns.clone().map(move |x| [x, z]));
        under.all(|patch| self.is_open(rules, patch, height)).then_some(height)
    }

    fn is_open(&mut self, rules: &Rules<impl Queries>, patch: [i32; 2], height: f32) -> bool {
        let mut felt = self.patches.get(&patch).into_iter().flatten();
        if let Some(&(_, is_open)) = felt.find(|(known, _)| (known - height).abs() <= rules.skin() / 2.0) {
            return is_open;
        }
        let is_open = self.feel(rules, Vec2::from(patch.map(|along| along as f32 * self.side())), height);
        self.patches.entry(patch).or_default().push((height, is_open));
        is_open
    }

    fn feel(&self, rules: &Rules<impl Queries>, corner: Vec2, height: f32) -> bool {
        let (Body { step, climb, height: headroom, .. }, side, skin) = (self.body, self.side(), rules.skin());
        // Starting above a climb finds any other floor that a neighbouring node could be on.
        let window = [height - step, height + climb + step];
        let is_level = (0..RAYS * RAYS).all(|ray| {
            let at = corner + (Vec2::new((ray % RAYS) as f32, (ray / RAYS) as f32) + 0.5) * (side / RAYS as f32);
            rules.floor(at, window).is_some_and(|found| (found - height).abs() <= skin / 2.0)
        });
        let knees = step.min(headroom / 2.0);
        let base = [corner.x + side / 2.0, height + knees, corner.y + side / 2.0];
        is_level && !rules.queries().touches(&Sweep::new(base, base, side * FRAC_1_SQRT_2, headroom - knees))
    }
}
