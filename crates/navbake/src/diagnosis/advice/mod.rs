//! What a level's triangles tell its user beyond the bake: where to stand, and what looks wrong.

mod buried;
mod doubts;
mod places;
mod proportions;
mod seeds;
mod spots;

pub(crate) use buried::buried_seeds;
pub use proportions::proportion_hints;
pub use seeds::{Suggestion, suggestions};

use crate::error::Shown;
use crate::{BakeError, BakeErrorKind, Level, Settings};

/// Adds to a failed bake's error what the level says about the way out.
pub(crate) fn explained(error: BakeError, level: &Level, settings: &Settings) -> BakeError {
    if !matches!(error.kind(), BakeErrorKind::NoSeed | BakeErrorKind::NoGround | BakeErrorKind::Empty) {
        return error;
    }
    let seeds: Vec<String> = level.suggest_seeds(settings).into_iter().map(|seed| Shown(seed).to_string()).collect();
    let suggestion = (!seeds.is_empty()).then(|| format!("seeds that work: {}", seeds.join(", ")));
    let error = level.warnings(settings).iter().fold(error, BakeError::advised);
    suggestion.iter().fold(error, BakeError::advised)
}
