//! Which entities are the level, and whether they are all there yet.

use bevy_asset::{AssetServer, Handle, UntypedAssetId};
use bevy_camera::visibility::{Visibility, VisibilityRange};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::skinning::SkinnedMesh;
use bevy_mesh::{Mesh, Mesh3d};
use bevy_world_serialization::{DynamicWorldRoot, WorldAssetRoot, WorldInstance, WorldInstanceSpawner};

use super::NavSource;
use crate::faults::Faults;
use crate::level::load_failure;

type SceneChanged = Or<(Changed<WorldAssetRoot>, Changed<DynamicWorldRoot>)>;

#[derive(SystemParam)]
pub(crate) struct Sources<'w, 's> {
    roots: Query<'w, 's, Entity, With<NavSource>>,
    children: Query<'w, 's, &'static Children>,
    meshes: Query<'w, 's, &'static Mesh3d>,
    visibilities: Query<'w, 's, &'static Visibility>,
    ranges: Query<'w, 's, &'static VisibilityRange>,
    skins: Query<'w, 's, (), With<SkinnedMesh>>,
    scenes: Query<'w, 's, AnyOf<(&'static WorldAssetRoot, &'static DynamicWorldRoot)>>,
    changed_scenes: Query<'w, 's, (), SceneChanged>,
    instances: Query<'w, 's, &'static WorldInstance>,
    spawner: Option<Res<'w, WorldInstanceSpawner>>,
    server: Res<'w, AssetServer>,
}

/// What is under the sources in one frame.
#[derive(Default)]
pub(super) struct Survey<'a> {
    /// The meshes to bake. Some may still be loading.
    pub(super) meshes: Vec<(Entity, &'a Handle<Mesh>)>,
    /// Whether a scene has yet to put its entities there.
    pub(super) is_spawning: bool,
    /// Whether a mesh or a scene has failed to load.
    pub(super) has_failure: bool,
}

impl Sources<'_, '_> {
    /// Also reports what has failed to load.
    pub(super) fn survey(&self, faults: &mut Faults) -> Survey<'_> {
        let mut survey = Survey::default();
        // Each entity comes with whether its parent is hidden. Bevy's `InheritedVisibility` would be a frame late, and
        // would count a source that the game hides behind a loading screen.
        let mut unvisited: Vec<(Entity, bool)> = self.roots.iter().map(|root| (root, false)).collect();
        while let Some((entity, is_parent_hidden)) = unvisited.pop() {
            let is_root = self.roots.contains(entity);
            let is_hidden = !is_root && self.is_hidden(entity, is_parent_hidden);
            let children = self.children.get(entity).into_iter().flatten();
            unvisited.extend(children.filter(|&&child| !self.roots.contains(child)).map(|&child| (child, is_hidden)));

            let mut may_load = |task: &str, id: UntypedAssetId| {
                let has_failed = faults.check(entity, task, load_failure(&self.server, id)).is_none();
                survey.has_failure |= has_failed;
                !has_failed
            };
            if self.scene(entity).is_some_and(|scene| !self.has_spawned(entity) && may_load("load the scene", scene)) {
                survey.is_spawning = true;
            }
            if let Ok(Mesh3d(mesh)) = self.meshes.get(entity)
                && (is_root || !is_hidden && self.is_scenery(entity))
                && may_load("load the mesh", mesh.into())
            {
                survey.meshes.push((entity, mesh));
            }
        }
        survey
    }

    fn is_hidden(&self, entity: Entity, is_parent_hidden: bool) -> bool {
        match self.visibilities.get(entity) {
            Ok(Visibility::Hidden) => true,
            Ok(Visibility::Visible) => false,
            _ => is_parent_hidden,
        }
    }

    /// A mesh that is drawn only from afar stands in for a finer one. A skinned one is wherever its joints move it.
    fn is_scenery(&self, entity: Entity) -> bool {
        let is_low_detail = self.ranges.get(entity).is_ok_and(|range| range.start_margin.start > 0.0);
        !is_low_detail && !self.skins.contains(entity)
    }

    fn scene(&self, entity: Entity) -> Option<UntypedAssetId> {
        let (plain, dynamic) = self.scenes.get(entity).ok()?;
        plain.map(|root| root.id().untyped()).or(dynamic.map(|root| root.id().untyped()))
    }

    fn has_spawned(&self, entity: Entity) -> bool {
        // A root that has just been given another scene still has the instance of the old one.
        let instance = self.instances.get(entity).ok().filter(|_| !self.changed_scenes.contains(entity));
        instance.zip(self.spawner.as_ref()).is_some_and(|(instance, spawner)| spawner.instance_is_ready(**instance))
    }
}
