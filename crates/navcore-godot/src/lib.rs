//! The native classes of the Godot add-on. The nodes that a game uses are GDScript, in `addon`, and are built on these.
//!
//! The comments on a class and on its methods are its help in Godot's editor, so they are written for GDScript.

mod bake;
mod changes;
mod crowd;
mod drawing;
mod errors;
mod map;
mod placement;
mod steering;

/// The entry point that `navcore.gdextension` names.
#[allow(unsafe_code, reason = "Godot asks every extension to vouch for itself")]
mod entry {
    use godot::prelude::*;

    struct Navcore;

    #[gdextension]
    unsafe impl ExtensionLibrary for Navcore {}
}
