//! What a level's triangles tell its user beyond the bake: where to stand, and what looks wrong.

mod doubts;
mod places;
mod spots;

use crate::error::Shown;
use crate::{BakeError, Level, Settings};

/// Adds to a failed bake's error what the level says about the way out.
pub(crate) fn explained(mut error: BakeError, level: &Level, settings: &Settings) -> BakeError {
    if let BakeError::NoSeed { hint } | BakeError::NoGround { hint, .. } | BakeError::Empty { hint } = &mut error {
        let seeds: Vec<String> =
            level.suggest_seeds(settings).into_iter().map(|seed| Shown(seed).to_string()).collect();
        let suggestion = (!seeds.is_empty()).then(|| format!("seeds that work: {}", seeds.join(", ")));
        for line in level.warnings(settings).into_iter().chain(suggestion) {
            hint.extend(["\n  ", &line]);
        }
    }
    error
}
