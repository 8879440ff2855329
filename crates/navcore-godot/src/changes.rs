//! Obstacles, areas, links and patches.

use godot::prelude::*;
use navcore::{ChangeId, OffMeshLink, Volume};

use crate::errors::{Outcome, report};
use crate::map::NavcoreMap;

impl NavcoreMap {
    fn remember(&mut self, change: ChangeId) -> i64 {
        self.revision += 1;
        self.changes.insert(self.revision, change);
        self.revision
    }

    fn change(&self, id: i64) -> Outcome<ChangeId> {
        Ok(*self
            .changes
            .get(&id)
            .ok_or_else(|| format!("{id} is not the id of an obstacle, area or link of this map"))?)
    }

    fn outline(&self, corners: &PackedVector3Array) -> Vec<[f32; 3]> {
        corners.as_slice().iter().map(|&corner| self.placement.map_point(corner)).collect()
    }
}

#[godot_api(secondary)]
impl NavcoreMap {
    /// Carves out an upright prism, whose underside has these convex corners. It returns an id, or 0 after an error.
    #[func]
    fn add_obstacle(&mut self, corners: PackedVector3Array, height: f32) -> i64 {
        report("NavcoreMap.add_obstacle", || {
            let corners = self.outline(&corners);
            let change = self.maps.add_obstacle(&Volume::prism(&corners, height))?;
            Ok(self.remember(change))
        })
    }

    /// Multiplies the cost of walking in such a prism. It returns an id, or 0 after an error.
    #[func]
    fn add_area(&mut self, name: String, corners: PackedVector3Array, height: f32, cost: f32) -> i64 {
        report("NavcoreMap.add_area", || {
            let corners = self.outline(&corners);
            let change = self.maps.add_area(&name, &Volume::prism(&corners, height), cost)?;
            Ok(self.remember(change))
        })
    }

    /// Adds an off-mesh link. Its cost is a walking distance, and `owner` is the instance id of an object to tell agents of.
    /// It returns an id, or 0 after an error.
    #[func]
    fn add_link(&mut self, action: String, from: Vector3, to: Vector3, is_two_way: bool, cost: f32, owner: i64) -> i64 {
        report("NavcoreMap.add_link", || {
            let name = format!("link {}", self.revision + 1);
            let link = OffMeshLink::new(&name, &action, self.placement.map_point(from), self.placement.map_point(to));
            let change = self.maps.add_link(&link.two_way(is_two_way).cost(cost).data(owner as u64))?;
            Ok(self.remember(change))
        })
    }

    /// Gives an obstacle or an area another place or shape.
    #[func]
    fn move_volume(&mut self, id: i64, corners: PackedVector3Array, height: f32) {
        report("NavcoreMap.move_volume", || {
            let corners = self.outline(&corners);
            self.maps.move_to(self.change(id)?, &Volume::prism(&corners, height))?;
            self.revision += 1;
            Ok(())
        });
    }

    /// Takes out an obstacle, an area or a link.
    #[func]
    fn remove(&mut self, id: i64) {
        report("NavcoreMap.remove", || {
            self.maps.remove(self.change(id)?)?;
            self.changes.remove(&id);
            self.revision += 1;
            Ok(())
        });
    }

    /// Applies what a rebake has made. It returns whether that fitted this map.
    #[func]
    fn apply_patch(&mut self, patch: PackedByteArray) -> bool {
        report("NavcoreMap.apply_patch", || {
            self.maps.apply(0, patch.as_slice())?;
            self.revision += 1;
            Ok(true)
        })
    }
}
