//! glTF 2.0, as JSON or as GLB.
//!
//! Instancing lets a few bytes describe any number of triangles, so the scene is measured against the limits before
//! any of it is decoded.

mod accessor;
mod buffers;
mod container;
mod document;
mod fault;
mod primitive;
mod scene;

use std::iter::successors;
use std::path::Path;
use std::sync::Arc;

use nalgebra::{Matrix4, Point3};
use navcore::Up;

pub(super) use fault::Fault;

use super::part::{Names, Node, Part};
use super::{MAX_TRIANGLES, Mesh};
use accessor::Accessors;
use buffers::Buffers;
use document::{Document, Whole, entry};
use fault::Problem;
use primitive::{Shape, Surface};
use scene::{Copies, MAX_INSTANCES, MAX_TOTAL_DEPTH, Placed};

/// One use of a mesh by a node.
struct Usage<'a> {
    /// The node's position among the placed nodes.
    placed: usize,
    mesh: usize,
    copies: Copies<'a>,
}

/// What the scene draws, known to be within the limits.
struct Plan<'a> {
    usages: Vec<Usage<'a>>,
    /// For each of the document's meshes, if the scene uses it.
    surfaces: Vec<Option<Vec<Surface<'a>>>>,
}

/// Reads the content of the file at `path`, beside which its external buffers are sought.
pub(super) fn read(bytes: &[u8], path: &Path) -> Result<Mesh, Fault> {
    let (document, binary_chunk) = container::open(bytes)?;
    document.check_support()?;
    let placed = scene::walk(&document)?;
    let buffers = Buffers::new(&document, binary_chunk, path.parent().unwrap_or(Path::new("")));
    let plan = plan(&document, &placed, &mut Accessors::new(&document, &buffers))?;
    Ok(Mesh { up: Some(Up::Y), files: buffers.files(), ..build(&document, &placed, &plan)? })
}

fn plan<'a>(document: &Document, placed: &[Placed], accessors: &mut Accessors<'a>) -> Result<Plan<'a>, Fault> {
    let mut plan = Plan { usages: Vec::new(), surfaces: document.meshes.iter().map(|_| None).collect() };
    let (mut instances, mut triangles, mut depths) = (0_usize, 0_usize, 0);
    for (position, placed) in placed.iter().enumerate() {
        let node = &document.nodes[placed.node];
        let Some(Whole(mesh)) = node.mesh else { continue };
        let here = |problem: Problem| problem.at(format_args!("nodes[{}].mesh", placed.node));
        entry(&document.meshes, "meshes", Whole(mesh)).map_err(here)?;
        let surfaces = match &mut plan.surfaces[mesh] {
            Some(surfaces) => surfaces,
            unopened => unopened.insert(open_mesh(document, mesh, accessors)?),
        };
        if node.skin.is_some() && is_quantised(document, mesh) {
            return Err(here(Problem::QuantisedSkin));
        }
        let copies = Copies::open(node, placed, accessors)?;
        if copies.count == 0 || surfaces.is_empty() {
            continue;
        }
        instances = instances.saturating_add(copies.count.saturating_mul(surfaces.len()));
        for surface in surfaces {
            triangles = triangles.saturating_add(copies.count.saturating_mul(surface.triangle_count));
        }
        depths += placed.depth;
        if instances > MAX_INSTANCES {
            return Err(here(Problem::TooManyInstances));
        } else if triangles > MAX_TRIANGLES {
            return Err(here(Problem::TooManyTriangles));
        } else if depths > MAX_TOTAL_DEPTH {
            return Err(here(Problem::TooDeepInAll));
        }
        plan.usages.push(Usage { placed: position, mesh, copies });
    }
    Ok(plan)
}

fn is_quantised(document: &Document, mesh: usize) -> bool {
    /// The format's number for a 32-bit float.
    const FLOAT: usize = 5126;
    let positions = document.meshes[mesh].primitives.iter().filter_map(|primitive| primitive.attributes.position);
    positions
        .filter_map(|Whole(index)| document.accessors.get(index))
        .any(|accessor| accessor.component_type.0 != FLOAT)
}

fn open_mesh<'a>(document: &Document, mesh: usize, accessors: &mut Accessors<'a>) -> Result<Vec<Surface<'a>>, Fault> {
    let mut surfaces = Vec::new();
    for (index, primitive) in document.meshes[mesh].primitives.iter().enumerate() {
        let place = format!("meshes[{mesh}].primitives[{index}]");
        if let Some(material) = primitive.material {
            entry(&document.materials, "materials", material).map_err(|problem| problem.at(&place))?;
        }
        surfaces.extend(Surface::open(primitive, place, accessors)?);
    }
    Ok(surfaces)
}

fn build(document: &Document, placed: &[Placed], plan: &Plan<'_>) -> Result<Mesh, Fault> {
    let node_names = shared_names(placed.iter().map(|placed| &document.nodes[placed.node].name));
    let mesh_names = shared_names(document.meshes.iter().map(|mesh| &mesh.name));
    let material_names = shared_names(document.materials.iter().map(|material| &material.name));
    let mut level = Mesh::default();
    for (placed, name) in placed.iter().zip(&node_names) {
        let position = placed.to_world.transform_point(&Point3::origin()).cast::<f32>().into();
        level.nodes.extend(name.clone().map(|name| Node { name, position }));
    }
    for usage in &plan.usages {
        let lineage = successors(Some(usage.placed), |&below| placed[below].parent);
        let mut ancestors: Vec<Arc<str>> = lineage.filter_map(|node| node_names[node].clone()).collect();
        ancestors.reverse();
        let (object, group) = (node_names[usage.placed].clone(), mesh_names[usage.mesh].clone());
        let names = Names { object, group, material: None, ancestors: ancestors.into() };
        for surface in plan.surfaces[usage.mesh].iter().flatten() {
            let (shape, start) = (surface.decode()?, level.indices.len());
            if !usage.copies.transforms().all(|to_world| append(&mut level, &shape, &to_world)) {
                return Err(Problem::NotFinite(placed[usage.placed].node).at(&surface.place));
            }
            let material = surface.material.and_then(|Whole(material)| material_names[material].clone());
            level
                .parts
                .push(Part { triangles: start..level.indices.len(), names: Names { material, ..names.clone() } });
        }
    }
    Ok(level)
}

fn shared_names<'a>(names: impl Iterator<Item = &'a Option<String>>) -> Vec<Option<Arc<str>>> {
    names.map(|name| name.as_deref().filter(|name| !name.is_empty()).map(Arc::from)).collect()
}

/// Adds one copy of a shape, and tells whether all its corners are finite.
fn append(level: &mut Mesh, shape: &Shape, to_world: &Matrix4<f64>) -> bool {
    let base = level.vertices.len();
    let place = |&vertex: &[f64; 3]| <[f32; 3]>::from(to_world.transform_point(&Point3::from(vertex)).cast::<f32>());
    level.vertices.extend(shape.vertices.iter().map(place));
    // A mirror would otherwise turn each triangle's front to the back.
    let is_mirrored = to_world.fixed_view::<3, 3>(0, 0).determinant() < 0.0;
    let wound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
    level.indices.extend(shape.indices.iter().map(|triangle| wound(triangle).map(|index| base as u32 + index)));
    let is_finite =
        |&index: &u32| level.vertices[base + index as usize].iter().all(|coordinate| coordinate.is_finite());
    shape.indices.as_flattened().iter().all(is_finite)
}
