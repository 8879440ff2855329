//! The crates that the page has put in a bake. Each request lists them all, so the server need not tell pages apart.

use std::error::Error;

use navcore::{ChangeId, LiveMaps, Map, Volume};

use super::scene::Scene;
use crate::values::Point;

const MOST_CRATES: usize = 1000;
/// A crate's side, in agent radii, and its height, in agent heights.
const SIDE_RADII: f32 = 4.0;
const HEIGHTS: f32 = 0.7;

pub(super) struct Crates {
    maps: LiveMaps,
    /// Each with the middle of its underside, in the page's axes.
    placed: Vec<(Point, ChangeId)>,
}

impl Crates {
    pub(super) fn new(scene: &Scene, places: &[Point]) -> Result<Crates, Box<dyn Error>> {
        let mut crates = Crates { maps: LiveMaps::new([Map::from_bytes(scene.bytes.clone())?])?, placed: Vec::new() };
        crates.arrange(scene, places)?;
        Ok(crates)
    }

    /// The side and the height of a crate.
    pub(super) fn size(map: &Map<'_>) -> [f32; 2] {
        [SIDE_RADII * map.agent_radius(), HEIGHTS * map.agent_height()]
    }

    pub(super) fn map(&self) -> &Map<'static> {
        &self.maps[0]
    }

    /// Moves, adds and removes crates until there is one at each place.
    pub(super) fn arrange(&mut self, scene: &Scene, places: &[Point]) -> Result<(), Box<dyn Error>> {
        if places.len() > MOST_CRATES {
            return Err(format!("there can be {MOST_CRATES} crates, not {}", places.len()).into());
        }
        let [side, height] = Crates::size(&scene.map);
        let mut spare: Vec<_> = self.placed.extract_if(.., |(place, _)| !places.contains(place)).collect();
        let outcome = places.iter().try_for_each(|&place| {
            if self.placed.iter().all(|&(known, _)| known != place) {
                let along = scene.axes.up.from_y_up([1.0, 0.0, 0.0]);
                let volume = Volume::cuboid(scene.axes.to_game(place), along, [side; 2], height);
                let id = match spare.last() {
                    Some(&(_, id)) => self.maps.move_to(id, &volume).map(|()| id)?,
                    None => self.maps.add_obstacle(&volume)?,
                };
                spare.pop();
                self.placed.push((place, id));
            }
            Ok(())
        });
        spare.into_iter().try_for_each(|(_, id)| self.maps.remove(id))?;
        outcome
    }
}
