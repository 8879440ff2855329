//! The code that the baker shares with the runtime.

/// The text of every file in `format` and `geometry`, in the order of their paths.
///
/// A change to these changes what is baked, so the baker digests them to tell when a map is stale. Its build script
/// cannot find this crate's files in a registry. A program that does not name this constant does not contain it.
pub const SHARED_SOURCE: &[&str] = &[
    include_str!("format/checksum.rs"),
    include_str!("format/container.rs"),
    include_str!("format/draft.rs"),
    include_str!("format/islands.rs"),
    include_str!("format/mod.rs"),
    include_str!("format/name_list.rs"),
    include_str!("format/rows.rs"),
    include_str!("format/saved.rs"),
    include_str!("format/shape.rs"),
    include_str!("format/sides.rs"),
    include_str!("format/world.rs"),
    include_str!("geometry/circle.rs"),
    include_str!("geometry/convex.rs"),
    include_str!("geometry/frame.rs"),
    include_str!("geometry/hash.rs"),
    include_str!("geometry/mod.rs"),
    include_str!("geometry/vec2.rs"),
    include_str!("geometry/wave.rs"),
];
