//! Tests of crowds on baked levels. They are one program, since each program is slow to link.

mod motion;
mod obstacles;
mod orders;
mod portals;
mod profiles;
mod saving;
mod scenarios;
mod scene;
