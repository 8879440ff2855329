//! A wrong call becomes an error in Godot's console, and gives an empty answer.

use godot::prelude::*;

pub(crate) type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The answer of some work, or else the default of its type, after an error that names the call.
pub(crate) fn report<T: Default>(call: &str, work: impl FnOnce() -> Outcome<T>) -> T {
    work().unwrap_or_else(|cause| {
        godot_error!("navcore: {call}: {cause}");
        T::default()
    })
}
