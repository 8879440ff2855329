//! Tells the user what is wrong with a level or a map. Some of it runs the stages again to find out.

pub(crate) mod advice;
pub(crate) mod doors;
pub(crate) mod gauge;
pub(crate) mod standing;
pub(crate) mod traps;
pub(crate) mod verify;
mod ways;
pub(crate) mod why;

pub(crate) use ways::reached;

use navcore::Sector;
use rapier3d::parry::glamx::{DVec3, Vec3};

/// The point of a sector's ground that is amid its corners.
pub fn middle(sector: Sector<'_>) -> [f32; 3] {
    let sum: DVec3 = sector.outline().map(|corner| Vec3::from(corner).as_dvec3()).sum();
    sector.nearest((sum / sector.outline().len() as f64).as_vec3().into())
}

/// Marks and lists the unmarked sectors that `ways` lead to from `starts`.
fn spread(starts: &[usize], ways: &[&[Vec<usize>]], marked: &mut [bool]) -> Vec<usize> {
    let (mut found, mut pending) = (Vec::new(), starts.to_vec());
    while let Some(sector) = pending.pop() {
        if !std::mem::replace(&mut marked[sector], true) {
            found.push(sector);
            pending.extend(ways.iter().flat_map(|ways| &ways[sector]));
        }
    }
    found
}

/// The length of a table that has a row for each sector's index. In a map that has changed, some rows have no sector.
fn sector_slots(map: &navcore::Map<'_>) -> usize {
    map.sectors().last().map_or(0, |last| last.id().index() + 1)
}
