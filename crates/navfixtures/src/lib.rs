//! Levels for tests, fixtures and the benchmark, all made with one small [`Builder`].
//!
//! Lengths are metres and Y is up. A point is `[x, y, z]`, and a place on the plan is `[x, z]`.
//!
//! ```
//! use navfixtures::Builder;
//!
//! let level = Builder::new()
//!     .floor([0.0, 0.0], [10.0, 10.0], 0.0)
//!     .wall([5.0, 0.0, 0.0], [5.0, 0.0, 7.0], 3.0, 0.2)
//!     .turned(30.0);
//! assert_eq!(level.triangles().len(), 2 + 12);
//! ```

mod builder;
mod city;
pub mod keep;
mod layers;
mod mutate;
mod obj;
mod random;
mod shapes;

pub use builder::{Builder, Point, Triangle, turn};
pub use city::{CITY_START, city};
pub use keep::keep;
pub use layers::assert_layered;
pub use mutate::mutations;
pub use random::Random;
