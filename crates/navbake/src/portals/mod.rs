//! Joins sectors: by borders, by passages through narrow ground, and by the portals that the designer places.

mod borders;
mod custom;
pub(crate) mod passages;

pub(crate) use borders::match_openings;
pub(crate) use custom::{add_custom_portal, join_custom_portals, unreached, unreached_portals};
