//! Compiles the Rust in the README and the manual. A published crate could not, since they lie outside its package.
//!
//! Rustdoc takes an indented block for Rust, so these pages fence their commands.

#[cfg(doctest)]
mod pages {
    #[doc = include_str!("../../../README.md")]
    struct Readme;

    #[doc = include_str!("../../../docs/tutorial.md")]
    struct Tutorial;

    #[doc = include_str!("../../../docs/manifest.md")]
    struct Manifest;

    #[doc = include_str!("../../../docs/own-collision.md")]
    struct OwnCollision;

    #[doc = include_str!("../../../docs/paths.md")]
    struct Paths;

    #[doc = include_str!("../../../docs/behaviours.md")]
    struct Behaviours;

    #[doc = include_str!("../../../docs/crowds.md")]
    struct Crowds;

    #[doc = include_str!("../../../docs/obstacles.md")]
    struct Obstacles;

    #[doc = include_str!("../../../docs/physics.md")]
    struct Physics;

    #[doc = include_str!("../../../docs/portals-and-areas.md")]
    struct PortalsAndAreas;

    #[doc = include_str!("../../../docs/search.md")]
    struct Search;

    #[doc = include_str!("../../../docs/streaming.md")]
    struct Streaming;

    #[doc = include_str!("../../../docs/generated-worlds.md")]
    struct GeneratedWorlds;

    #[doc = include_str!("../../../docs/saving.md")]
    struct Saving;

    #[doc = include_str!("../../../docs/rebaking.md")]
    struct Rebaking;

    #[doc = include_str!("../../../docs/engines.md")]
    struct Engines;
}
