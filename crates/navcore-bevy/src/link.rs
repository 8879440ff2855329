//! Custom portals that follow their entities.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use bevy_transform::helper::TransformHelper;
use navcore::{ChangeId, OffMeshLink};

use crate::Navigation;
use crate::faults::Faults;

/// A custom portal, such as a ladder, between two points in its entity's frame.
///
/// It is left out while an end has no ground. [`NavLevel::builder`](crate::NavLevel::builder) says how it is crossed.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct NavLink {
    /// A filter can close it by this.
    pub name: String,
    /// What agents do in it, such as `climb`.
    pub action: String,
    /// Where it starts.
    pub from: Vec3,
    /// Where it ends.
    pub to: Vec3,
    /// Whether it also leads back. By default it does not.
    pub is_two_way: bool,
    /// What crossing it costs, as a walking distance. By default that is its length.
    pub cost: Option<f32>,
}

impl NavLink {
    /// A one-way link. Its portal's [`data`](navcore::Portal::data) is its entity's bits, so it needs a name of its own.
    pub fn new(name: impl Into<String>, action: impl Into<String>, from: Vec3, to: Vec3) -> Self {
        Self { name: name.into(), action: action.into(), from, to, is_two_way: false, cost: None }
    }
}

/// Each link as it was last put in the maps, with its ends in the world.
pub(crate) type Placed = BTreeMap<Entity, (ChangeId, NavLink, [Vec3; 2])>;

pub(crate) fn follow(
    mut navigation: ResMut<Navigation>,
    query: Query<(Entity, &NavLink)>,
    places: TransformHelper,
    mut faults: Faults,
) {
    let tremble = navigation.tremble();
    let Navigation { maps, links, .. } = &mut *navigation;
    let ends = |entity, link: &NavLink| {
        places.compute_global_transform(entity).map(|place| [link.from, link.to].map(|end| place.transform_point(end)))
    };
    let is_unchanged = |entity, was: &NavLink, [from, to]: [Vec3; 2]| {
        query.get(entity).is_ok_and(|(_, link)| link == was)
            && ends(entity, was).is_ok_and(|now| now[0].abs_diff_eq(from, tremble) && now[1].abs_diff_eq(to, tremble))
    };
    for (entity, (id, ..)) in links.extract_if(.., |&entity, (_, was, ends)| !is_unchanged(entity, was, *ends)) {
        faults.check(entity, "remove the link", maps.remove(id));
    }
    for (entity, link) in &query {
        const TASK: &str = "place the link";
        if !links.contains_key(&entity)
            && let Some([from, to]) = faults.check(entity, TASK, ends(entity, link))
        {
            let plain = OffMeshLink::new(&link.name, &link.action, from.into(), to.into());
            let plain = plain.two_way(link.is_two_way).data(entity.to_bits());
            let added = maps.add_link(&link.cost.map_or(plain, |cost| plain.cost(cost)));
            links.extend(faults.check(entity, TASK, added).map(|id| (entity, (id, link.clone(), [from, to]))));
        }
    }
}
