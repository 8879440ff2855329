//! Decides what becomes of each thing in one file.

use std::collections::HashSet;

use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use super::adjustment::Reason;
use super::names::{self, Detail, NamedCollider, Suffix};
use super::shapes;
use crate::level::part::Role;
use crate::level::{Mesh, Part};

/// A reason to leave a thing out or replace it, and the name that the reason is about.
pub(super) struct Ruling<'a> {
    pub(super) reason: Reason,
    pub(super) name: &'a str,
}

/// One node's mesh or collider, or one object: neighbouring parts that differ only in their materials.
pub(super) struct Thing<'a> {
    pub(super) parts: &'a [Part],
    /// All that apply, in order. The first that the user has not overruled counts.
    pub(super) rulings: Vec<Ruling<'a>>,
    collider: Option<(&'a str, NamedCollider)>,
    detail: Option<(&'a str, Detail)>,
}

impl<'a> Thing<'a> {
    /// What a message calls it.
    pub(super) fn name(&self) -> &'a str {
        let part = &self.parts[0];
        part.object_names().chain(part.ancestors().last()).next().unwrap_or("(unnamed)")
    }

    pub(super) fn role(&self) -> Role {
        self.parts[0].origin.role
    }

    fn is_only_drawn(&self) -> bool {
        self.role().is_drawn() && self.collider.is_none()
    }

    /// The names by which a collision mesh may refer to it.
    fn aliases(&self) -> impl Iterator<Item = String> {
        let model = self.detail.as_ref().map(|(_, detail)| detail.model.clone());
        own_names(&self.parts[0]).map(str::to_ascii_lowercase).chain(model)
    }
}

/// In a file with nodes, a group is a mesh that nodes share, whose name does not speak for the node.
fn own_names(part: &Part) -> impl Iterator<Item = &str> {
    part.object_names().take(if part.ancestors().len() == 0 {
        usize::MAX
    } else {
        usize::from(part.object().is_some())
    })
}

/// Godot also takes `-col` and `-convcol` from a mesh's name.
fn named_collider(part: &Part) -> Option<(&str, NamedCollider)> {
    let collides_as_drawn =
        |name: &&str| matches!(names::godot_suffix(name), Some((Suffix::Collider { is_drawn: true, .. }, _)));
    let mut candidates = own_names(part).chain(part.group().filter(collides_as_drawn));
    candidates.find_map(|name| Some((name, names::collider(name)?)))
}

/// Whether the file or a name marks a part as a collider.
pub(in crate::level) fn is_collider(part: &Part) -> bool {
    !part.origin.role.is_drawn() || named_collider(part).is_some()
}

pub(super) fn things<'a>(mesh: &Mesh, parts: &'a [Part]) -> Vec<Thing<'a>> {
    let meshes: HashSet<&str> = parts.iter().flat_map(own_names).collect();
    let mut things: Vec<Thing<'a>> = parts.chunk_by(is_same_thing).map(|parts| thing(parts, &meshes)).collect();
    if things.iter().any(|thing| thing.collider.is_some() || thing.detail.is_some()) {
        rule_on_stand_ins(mesh, &mut things);
    }
    for thing in &mut things {
        let name = thing.name();
        let ruling = match (&thing.collider, thing.role()) {
            (Some((name, collider)), _) => collider.is_convex.then_some(Ruling { reason: Reason::Convex, name }),
            (None, Role::Unwanted) => Some(Ruling { reason: Reason::NoCollider, name }),
            _ => None,
        };
        thing.rulings.extend(ruling);
    }
    things
}

fn is_same_thing(a: &Part, b: &Part) -> bool {
    // The groups of an object that is a collider make one hull, as do the meshes that a node takes for its collider.
    let is_one_collider = || !a.origin.role.is_drawn() || a.object().and_then(names::collider).is_some();
    a.origin == b.origin && a.object() == b.object() && (a.group() == b.group() || is_one_collider())
}

/// With the rulings that follow from its own body and names. `meshes` are the names that have triangles.
fn thing<'a>(parts: &'a [Part], meshes: &HashSet<&str>) -> Thing<'a> {
    let part = &parts[0];
    let lineage = || own_names(part).chain(part.names.ancestors.iter().rev().map(|name| &**name));
    let by_suffix = |name: &'a str| {
        let reason = match names::godot_suffix(name)?.0 {
            Suffix::NotImported => Reason::NotImported,
            Suffix::Vehicle => Reason::Moves,
            // Godot ignores the rest on a node that has no mesh, and keeps the children of a navigation mesh.
            Suffix::RigidBody if meshes.contains(name) => Reason::Moves,
            Suffix::Occluder if meshes.contains(name) => Reason::Occluder,
            Suffix::Navmesh if own_names(part).any(|own| own == name) => Reason::Navmesh,
            _ => return None,
        };
        Some(Ruling { reason, name })
    };
    let by_body = part.origin.moving_body.as_deref().map(|name| Ruling { reason: Reason::Moves, name });
    Thing {
        parts,
        rulings: by_body.into_iter().chain(lineage().filter_map(by_suffix)).collect(),
        collider: named_collider(part).filter(|_| part.origin.role.is_drawn()),
        detail: lineage().find_map(|name| Some((name, names::detail(name)?))),
    }
}

/// Rules on the drawn meshes for which a finer level of detail, or a collision mesh, stands in.
///
/// The two must be in the same place. A name may be used again elsewhere in a level, and that wall must not be lost.
fn rule_on_stand_ins(mesh: &Mesh, things: &mut [Thing<'_>]) {
    let boxes: Vec<Aabb> = things.iter().map(|thing| shapes::bounds(mesh, thing.parts)).collect();
    let padded: Vec<Aabb> = boxes.iter().map(shapes::padded).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &padded);
    let mut rulings = Vec::new();
    for (index, thing) in things.iter().enumerate() {
        let is_alike = |&other: &usize| things[other].is_only_drawn() && shapes::coincide(&boxes[index], &boxes[other]);
        let alike = || tree.intersect_aabb(&padded[index]).map(|other| other as usize).filter(is_alike);
        // What is itself left out cannot stand in for what stays.
        let stands_in_for = |other: &usize| thing.rulings.is_empty() || !things[*other].rulings.is_empty();
        if let Some((_, collider)) = &thing.collider {
            let named = |wanted: &String| -> Vec<usize> {
                alike().filter(|&other| things[other].aliases().any(|alias| alias == *wanted)).collect()
            };
            let drawn = collider.stands_for.iter().map(named).find(|drawn| !drawn.is_empty()).unwrap_or_default();
            for other in drawn.into_iter().filter(stands_in_for) {
                rulings.push((other, Ruling { reason: Reason::HasCollisionMesh, name: things[other].name() }));
            }
        } else if let Some((_, fine)) = &thing.detail {
            for other in alike().filter(stands_in_for) {
                let Some((name, coarse)) = &things[other].detail else { continue };
                if coarse.model == fine.model && coarse.level > fine.level {
                    rulings.push((other, Ruling { reason: Reason::LowDetail, name }));
                }
            }
        }
    }
    for (index, ruling) in rulings {
        things[index].rulings.push(ruling);
    }
}
