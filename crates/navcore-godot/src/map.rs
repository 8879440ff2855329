//! The map that a region has opened, and the questions that it answers.

use std::collections::HashMap;

use godot::prelude::*;
use navcore::{ChangeId, Filter, LiveMaps, Location, Map, Route, Search};

use crate::errors::{Outcome, report};
use crate::placement::Placement;

/// A navmesh that is open for queries and changes. Get it from [member NavcoreRegion3D.map].
///
/// All points are in global space. A point that is off the navmesh stands for the nearest one that is on it.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub(crate) struct NavcoreMap {
    pub(crate) maps: LiveMaps,
    pub(crate) placement: Placement,
    pub(crate) changes: HashMap<i64, ChangeId>,
    /// Rises with every change, and gives each its id.
    pub(crate) revision: i64,
    /// Forbids jumps and drops.
    walking: Filter,
    search: Search,
    pub(crate) route: Route,
    base: Base<RefCounted>,
}

pub(crate) static OPEN: Filter = Filter::new();

impl NavcoreMap {
    pub(crate) fn get(&self) -> &Map<'static> {
        &self.maps[0]
    }

    /// The ground that a point stands for, or else the nearest there is.
    pub(crate) fn nearest(&self, point: Vector3) -> Outcome<Location> {
        Ok(self.get().nearest_ground(self.placement.map_point(point))?)
    }

    /// Leaves in `route` the way to a goal, or to as near it as can be reached.
    pub(crate) fn plan(&mut self, from: Vector3, to: Vector3, can_jump: bool) -> Outcome {
        let mut ends = [from, to].map(|end| self.placement.map_point(end));
        let filter = if can_jump { &OPEN } else { &self.walking };
        if self.search.find(&self.maps[0], ends[0], ends[1], filter, &mut self.route).is_err() {
            ends = [self.nearest(from)?.position(), self.nearest(to)?.position()];
            self.search.find(&self.maps[0], ends[0], ends[1], filter, &mut self.route)?;
        }
        Ok(())
    }

    pub(crate) fn corners(&self, route: &Route) -> PackedVector3Array {
        Vec::from_iter(route.corners().map(|corner| self.placement.global_point(corner))).as_slice().into()
    }
}

#[godot_api]
impl NavcoreMap {
    /// Opens the bytes of a bake, or of a `.nav` file. It gives `null` and an error if they are damaged.
    #[func]
    fn open(data: PackedByteArray) -> Option<Gd<NavcoreMap>> {
        report("NavcoreMap.open", || {
            let map = Map::from_bytes(data.to_vec())?;
            if map.up() != navcore::Up::Y {
                return Err("the map was not baked with Y up, as Godot has it".into());
            }
            let mut walking = Filter::new();
            walking.forbid(&map, "jump")?.forbid(&map, "drop")?;
            let mut search = Search::new();
            search.set_partial(true);
            let maps = LiveMaps::new([map])?;
            Ok(Some(Gd::from_init_fn(|base| Self {
                maps,
                placement: Placement::default(),
                changes: HashMap::new(),
                revision: 0,
                walking,
                search,
                route: Route::new(),
                base,
            })))
        })
    }

    /// Says where the map's own space is in the world. It may be moved, and turned about Y.
    #[func]
    fn set_global_transform(&mut self, transform: Transform3D) {
        report("NavcoreMap.set_global_transform", || {
            self.placement = Placement::new(transform)?;
            self.revision += 1;
            Ok(())
        });
    }

    /// A number that rises whenever the map changes.
    #[func]
    fn get_iteration_id(&self) -> i64 {
        self.revision
    }

    /// The corners of the way from one point to another. If there is none, it ends as near to the goal as it can.
    #[func]
    fn get_path(&mut self, from: Vector3, to: Vector3, #[opt(default = false)] can_jump: bool) -> PackedVector3Array {
        report("NavcoreMap.get_path", || {
            self.plan(from, to, can_jump)?;
            Ok(self.corners(&self.route))
        })
    }

    /// Whether a way leads from one point to another.
    #[func]
    fn is_reachable(&mut self, from: Vector3, to: Vector3, #[opt(default = false)] can_jump: bool) -> bool {
        report("NavcoreMap.is_reachable", || {
            self.plan(from, to, can_jump)?;
            Ok(!self.route.is_partial())
        })
    }

    /// The ground under a point, or else the nearest point of the navmesh.
    #[func]
    fn get_closest_point(&self, to_point: Vector3) -> Vector3 {
        report("NavcoreMap.get_closest_point", || Ok(self.placement.global_point(self.nearest(to_point)?.position())))
    }

    /// Follows the ground in a straight line. The answer is empty if no edge stops it, and otherwise has the `position`
    /// and the `normal` of that edge.
    #[func]
    fn intersect_ray(&self, from: Vector3, to: Vector3) -> VarDictionary {
        report("NavcoreMap.intersect_ray", || {
            let cast = self.get().cast_ray(&self.nearest(from)?, self.placement.map_point(to), &OPEN)?;
            let position = self.placement.global_point(cast.end().position());
            let normal = self.placement.global_direction(cast.normal().unwrap_or_default());
            Ok(if cast.is_blocked() {
                vdict! { "position" => position, "normal" => normal }
            } else {
                VarDictionary::new()
            })
        })
    }
}
