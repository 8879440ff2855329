//! From the scene's meshes to levels.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use bevy_asset::{AssetEvent, AssetId, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Affine3A;
use bevy_mesh::{Mesh, Mesh3d, PrimitiveTopology};
use bevy_transform::helper::TransformHelper;
use navbake::Level;

use super::NavSource;
use crate::faults::Faults;
use crate::level::load_failure;

/// An entity's mesh, where it stood when it was read.
#[derive(Clone)]
pub(super) struct Part {
    source: (AssetId<Mesh>, Affine3A),
    /// `None` if it could not be read.
    pub(super) level: Option<Arc<Level>>,
}

pub(super) type Parts = BTreeMap<Entity, Part>;

#[derive(SystemParam)]
pub(crate) struct Scene<'w, 's> {
    sources: Query<'w, 's, Entity, With<NavSource>>,
    children: Query<'w, 's, &'static Children>,
    handles: Query<'w, 's, &'static Mesh3d>,
    places: TransformHelper<'w, 's>,
    meshes: Res<'w, Assets<Mesh>>,
    server: Res<'w, AssetServer>,
    events: MessageReader<'w, 's, AssetEvent<Mesh>>,
    /// The meshes that have been edited since the parts were last brought up to date.
    edited: Local<'s, HashSet<AssetId<Mesh>>>,
}

impl Scene<'_, '_> {
    fn marked(&self) -> impl Iterator<Item = (Entity, &Handle<Mesh>)> {
        let entities = self.sources.iter().flat_map(|root| self.children.iter_descendants(root).chain([root]));
        entities.filter_map(|entity| Some((entity, &self.handles.get(entity).ok()?.0)))
    }

    /// What must be done in every frame, even during a bake.
    pub(super) fn watch(&mut self, faults: &mut Faults) {
        for (entity, handle) in self.marked() {
            faults.check(entity, "load the mesh", load_failure(&self.server, handle.into()));
        }
        for event in self.events.read() {
            if let AssetEvent::Modified { id } = event {
                self.edited.insert(*id);
            }
        }
    }

    /// Brings the parts up to date, and returns the levels that came or went. It waits for meshes that are loading.
    pub(super) fn update(&mut self, parts: &mut Parts, faults: &mut Faults) -> Option<Vec<Arc<Level>>> {
        let mut now = BTreeMap::new();
        for (entity, handle) in self.marked().filter(|&(_, handle)| load_failure(&self.server, handle.into()).is_ok()) {
            if let Some(place) = faults.check(entity, "bake the mesh", self.places.compute_global_transform(entity)) {
                now.insert(entity, (self.meshes.get(handle)?, (handle.id(), place.affine())));
            }
        }
        // Bits, so that a transform with a NaN is equal to itself.
        let key = |(id, place): (AssetId<Mesh>, Affine3A)| (id, place.to_cols_array().map(f32::to_bits));
        let is_current = |entity: &Entity, part: &Part| {
            now.get(entity)
                .is_some_and(|&(_, source)| key(source) == key(part.source) && !self.edited.contains(&source.0))
        };
        let gone = parts.extract_if(.., |entity, part| !is_current(entity, part));
        let mut changed: Vec<_> = gone.filter_map(|(_, part)| part.level).collect();
        for (entity, (mesh, source)) in now {
            parts.entry(entity).or_insert_with(|| {
                let level = faults.check(entity, "bake the mesh", read(mesh, source.1)).map(Arc::new);
                changed.extend(level.clone());
                Part { source, level }
            });
        }
        self.edited.clear();
        Some(changed)
    }
}

fn read(mesh: &Mesh, place: Affine3A) -> Result<Level> {
    let positions =
        mesh.try_attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3().ok_or("its positions are not three floats")?;
    let vertices: Vec<[f32; 3]> =
        positions.iter().map(|&corner| place.transform_point3(corner.into()).into()).collect();
    let indices: Vec<u32> = match mesh.try_indices_option()? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..vertices.len() as u32).collect(),
    };
    // Every other triangle of a strip is wound backwards, and so is all of a mirrored mesh.
    let wind = |[a, b, c]: [u32; 3], is_backwards| {
        if is_backwards != (place.matrix3.determinant() < 0.0) { [a, c, b] } else { [a, b, c] }
    };
    let triangles: Vec<[u32; 3]> = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => indices.as_chunks().0.iter().map(|&corners| wind(corners, false)).collect(),
        PrimitiveTopology::TriangleStrip => {
            indices.array_windows().enumerate().map(|(n, &corners)| wind(corners, n % 2 == 1)).collect()
        }
        _ => return Err("it is not made of triangles".into()),
    };
    Ok(Level::from_mesh(&vertices, &triangles)?)
}
