//! From the scene's meshes to levels.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use bevy_asset::{AssetEvent, AssetId, Assets};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Affine3A, Vec3A};
use bevy_mesh::{Mesh, PrimitiveTopology, VertexAttributeValues};
use bevy_transform::helper::TransformHelper;
use navbake::Level;

use super::sources::Sources;
use crate::faults::Faults;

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
    sources: Sources<'w, 's>,
    places: TransformHelper<'w, 's>,
    meshes: Res<'w, Assets<Mesh>>,
    events: MessageReader<'w, 's, AssetEvent<Mesh>>,
    /// The meshes that have been edited since the parts were last brought up to date.
    edited: Local<'s, HashSet<AssetId<Mesh>>>,
}

impl Scene<'_, '_> {
    /// What must be done in every frame of a bake.
    pub(super) fn watch(&mut self, faults: &mut Faults) {
        self.sources.survey(faults);
        self.note_edits();
    }

    fn note_edits(&mut self) {
        for event in self.events.read() {
            if let AssetEvent::Modified { id } = event {
                self.edited.insert(*id);
            }
        }
    }

    /// Brings the parts up to date, and returns the levels that came or went.
    ///
    /// It returns `None` while a scene or a mesh is loading. It does the same if there is no mesh and `needs_mesh` is
    /// set, since a game may spawn its sources some frames after its baker.
    pub(super) fn update(
        &mut self,
        parts: &mut Parts,
        needs_mesh: bool,
        faults: &mut Faults,
    ) -> Option<Vec<Arc<Level>>> {
        self.note_edits();
        let survey = self.sources.survey(faults);
        if survey.is_spawning || needs_mesh && survey.meshes.is_empty() && !survey.has_failure {
            return None;
        }
        let mut now = BTreeMap::new();
        for (entity, handle) in survey.meshes {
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

/// The positions of a mesh's vertices, in its own frame.
fn positions(mesh: &Mesh) -> Result<Vec<Vec3A>> {
    match (mesh.try_attribute(Mesh::ATTRIBUTE_POSITION)?, mesh.final_aabb) {
        (VertexAttributeValues::Float32x3(positions), _) => Ok(positions.iter().copied().map(Vec3A::from).collect()),
        // `Mesh::compress_positions` stores each coordinate as running from -1 to 1 across the mesh's box.
        (VertexAttributeValues::Snorm16x4(positions), Some(bounds)) => {
            let middle = bounds.min.midpoint(bounds.max);
            let step = (bounds.max - middle) / f32::from(i16::MAX);
            Ok(positions.iter().map(|&[x, y, z, _]| middle + step * Vec3A::from([x, y, z].map(f32::from))).collect())
        }
        _ => Err("its positions are neither three floats nor compressed by Bevy".into()),
    }
}

fn read(mesh: &Mesh, place: Affine3A) -> Result<Level> {
    let vertices: Vec<[f32; 3]> =
        positions(mesh)?.into_iter().map(|corner| place.transform_point3a(corner).into()).collect();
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
