//! Primitives that are compressed with `KHR_draco_mesh_compression`. Their accessors have no data of their own.

use std::collections::HashMap;

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

use super::document::{Document, Whole};
use super::fault::Problem;

/// What stands in for one accessor's data.
#[derive(Clone, Copy)]
pub(super) struct Source {
    /// The buffer view with the compressed mesh.
    pub(super) view: Whole,
    /// Draco's id for the attribute, or `None` for the indices.
    pub(super) attribute: Option<Whole>,
}

/// By accessor, for those that place triangles.
pub(super) fn sources(document: &Document) -> HashMap<usize, Source> {
    let mut sources = HashMap::new();
    for primitive in document.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        let Some(draco) = primitive.draco() else { continue };
        let view = draco.buffer_view;
        sources.extend(primitive.indices.map(|Whole(accessor)| (accessor, Source { view, attribute: None })));
        for (accessor, attribute) in primitive.attributes.all().into_iter().zip(draco.attributes.all()) {
            sources.extend(accessor.filter(|_| attribute.is_some()).map(|it| (it.0, Source { view, attribute })));
        }
    }
    sources
}

/// A few bytes can stand for any number of triangles, so no more than `most_triangles` are decoded.
pub(super) fn decode(bytes: &[u8], most_triangles: usize) -> Result<Mesh, Problem> {
    let most = most_triangles as u64;
    let limits = DecodeLimits::default().with_max_faces(most).with_max_points(3 * most);
    let mut mesh = Mesh::new();
    let outcome = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
    outcome.map(|()| mesh).map_err(|error| Problem::Undecodable("Draco", error.to_string()))
}

/// Its indices as `u32`s, or an attribute as `f32`s with some numbers for each vertex.
pub(super) fn bytes_of(mesh: &Mesh, attribute: Option<Whole>, numbers: usize) -> Result<Vec<u8>, Problem> {
    let Some(Whole(id)) = attribute else {
        return Ok(mesh.faces().as_flattened().iter().flat_map(|corner| corner.0.to_le_bytes()).collect());
    };
    let attribute = mesh.attribute_by_unique_id(id as u32).filter(|it| usize::from(it.num_components()) == numbers);
    let attribute = attribute.ok_or(Problem::Invalid("the Draco mesh lacks that attribute"))?;
    Ok(attribute.read_f32s(mesh.num_points(), numbers).into_iter().flat_map(f32::to_le_bytes).collect())
}
