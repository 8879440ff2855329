//! The plugin, in apps with no window.

mod agents;
#[cfg(feature = "bake")]
mod baking;
mod changes;
mod game;
#[cfg(feature = "gizmos")]
mod gizmos;
mod loading;
