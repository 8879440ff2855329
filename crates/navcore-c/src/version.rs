//! Telling a program that it has the wrong library.

/// Rises whenever a struct gains a field, be it a definition or a result.
pub const NAVCORE_ABI: u32 = 2;

/// The `NAVCORE_ABI` that the library was built with. If that is not the header's, make no other call.
#[unsafe(no_mangle)]
pub extern "C" fn navGetAbi() -> u32 {
    NAVCORE_ABI
}
