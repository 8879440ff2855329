//! Tests of crowds on baked levels. They are one program, since each program is slow to link.

mod arriving;
mod bodies;
mod layers;
mod motion;
mod navigator;
mod obstacles;
mod orders;
mod portals;
mod profiles;
mod random_scenes;
mod saving;
mod scenarios;
mod scene;
