//! glTF 2.0, as JSON or as GLB.
//!
//! Instancing lets a few bytes describe any number of triangles, so the scene is measured against the limits before
//! any of it is decoded.

mod accessor;
mod buffers;
mod colliders;
mod container;
mod deform;
mod document;
mod draco;
mod fault;
mod meshopt;
mod plan;
mod primitive;
mod scene;

use std::iter::successors;
use std::path::Path;
use std::sync::Arc;

use nalgebra::{Matrix4, Point3};
use navcore::Up;

pub(super) use fault::Fault;

use super::part::{Names, Node, Origin, Part};
use super::{Mesh, engine};
use accessor::Accessors;
use buffers::Buffers;
use deform::Deformation;
use document::{Document, Whole};
use fault::Problem;
use plan::{Geometry, Usage};
use primitive::Shape;
use scene::Placed;

/// Reads the content of the file at `path`, beside which its external buffers are sought.
pub(super) fn read(bytes: &[u8], path: &Path, colliders_only: bool) -> Result<Mesh, Fault> {
    let (document, binary_chunk) = container::open(bytes)?;
    document.check_support()?;
    let placed = scene::walk(&document)?;
    let buffers = Buffers::new(&document, binary_chunk, path.parent().unwrap_or(Path::new("")));
    let (usages, warnings) = plan::usages(&document, &placed, Accessors::new(&document, &buffers), colliders_only)?;
    let mesh = build(&document, &placed, usages)?;
    if colliders_only && !mesh.parts.is_empty() && !mesh.parts.iter().any(engine::is_collider) {
        return Err(Problem::NoColliders.at("nodes"));
    }
    Ok(Mesh { up: Some(Up::Y), files: buffers.files(), warnings, ..mesh })
}

fn build(document: &Document, placed: &[Placed], usages: Vec<Usage<'_>>) -> Result<Mesh, Fault> {
    let node_names = shared_names(placed.iter().map(|placed| &document.nodes[placed.node].name));
    let mesh_names = shared_names(document.meshes.iter().map(|mesh| &mesh.name));
    let material_names = shared_names(document.materials.iter().map(|material| &material.name));
    let moving_bodies = moving_bodies(document, placed, &node_names);
    let mut level = Mesh::default();
    for (placed, name) in placed.iter().zip(&node_names) {
        let position = placed.to_world.transform_point(&Point3::origin()).cast::<f32>().into();
        level.nodes.extend(name.clone().map(|name| Node { name, position }));
    }
    for usage in usages {
        let node = placed[usage.placed].node;
        let lineage = successors(Some(usage.placed), |&below| placed[below].parent);
        let mut ancestors: Vec<Arc<str>> = lineage.filter_map(|node| node_names[node].clone()).collect();
        ancestors.reverse();
        let (object, group) = (node_names[usage.placed].clone(), usage.mesh.and_then(|mesh| mesh_names[mesh].clone()));
        let names = Names { object, group, material: None, ancestors: ancestors.into() };
        let transforms = || usage.copies.transforms().filter(|to_world| !leaves_no_area(to_world));
        let moving_body = moving_bodies[usage.placed].clone();
        let origin = Origin { file: 0, node, copies: transforms().count(), role: usage.role, moving_body };
        let mut add = |shape: &Shape, material: Option<Whole>| {
            let start = level.indices.len();
            for to_world in transforms() {
                append(&mut level, shape, &to_world, node)?;
            }
            let material = material.and_then(|Whole(material)| material_names[material].clone());
            let names = Names { material, ..names.clone() };
            let part = Part { triangles: start..level.indices.len(), names, origin: origin.clone() };
            level.parts.extend(Some(part).filter(|part| !part.triangles.is_empty()));
            Ok(())
        };
        let in_node = |problem: Problem| problem.at(format_args!("nodes[{node}].extensions"));
        match &usage.geometry {
            Geometry::Solid(shape) => add(shape, None).map_err(in_node)?,
            Geometry::Surfaces(surfaces, deformations) => {
                for (number, surface) in surfaces.iter().enumerate() {
                    let shape = surface.decode(deformations.get(number).unwrap_or(&Deformation::default()))?;
                    add(&shape, surface.material).map_err(|problem: Problem| problem.at(&surface.place))?;
                }
            }
        }
    }
    Ok(level)
}

/// For each placed node, the name of the nearest moving body that it is or hangs from.
fn moving_bodies(document: &Document, placed: &[Placed], names: &[Option<Arc<str>>]) -> Vec<Option<Arc<str>>> {
    let mut bodies: Vec<Option<Arc<str>>> = Vec::new();
    for (placed, name) in placed.iter().zip(names) {
        let body = if document.nodes[placed.node].physics().is_some_and(|physics| physics.moves()) {
            Some(name.clone().unwrap_or_else(|| format!("nodes[{}]", placed.node).into()))
        } else {
            placed.parent.and_then(|parent| bodies[parent].clone())
        };
        bodies.push(body);
    }
    bodies
}

/// Whether a transform squeezes all to a line or a point, which is how exporters hide a node.
fn leaves_no_area(to_world: &Matrix4<f64>) -> bool {
    let axis = |number: usize| to_world.fixed_view::<3, 1>(0, number % 3);
    (0..3).all(|number| axis(number).cross(&axis(number + 1)).norm_squared() == 0.0)
}

fn shared_names<'a>(names: impl Iterator<Item = &'a Option<String>>) -> Vec<Option<Arc<str>>> {
    names.map(|name| name.as_deref().filter(|name| !name.is_empty()).map(Arc::from)).collect()
}

/// Adds one copy of a node's shape.
fn append(level: &mut Mesh, shape: &Shape, to_world: &Matrix4<f64>, node: usize) -> Result<(), Problem> {
    let base = level.vertices.len();
    let place = |&vertex: &[f64; 3]| <[f32; 3]>::from(to_world.transform_point(&Point3::from(vertex)).cast::<f32>());
    level.vertices.extend(shape.vertices.iter().map(place));
    // A mirror would otherwise turn each triangle's front to the back.
    let is_mirrored = to_world.fixed_view::<3, 3>(0, 0).determinant() < 0.0;
    let wound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
    level.indices.extend(shape.indices.iter().map(|triangle| wound(triangle).map(|index| base as u32 + index)));
    let is_finite =
        |&index: &u32| level.vertices[base + index as usize].iter().all(|coordinate| coordinate.is_finite());
    if shape.indices.as_flattened().iter().all(is_finite) { Ok(()) } else { Err(Problem::NotFinite(node)) }
}
