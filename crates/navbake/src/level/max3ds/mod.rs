//! 3D Studio's binary 3DS: the editor's meshes, placed and repeated by the keyframer's nodes.

mod chunk;
mod fault;
mod keyframer;
mod object;

use std::collections::HashMap;
use std::sync::Arc;

use nalgebra::{Matrix4, Point3};
use navcore::Up;

pub(super) use fault::Fault;

use super::error::Cause;
use super::part::{Names, Origin};
use super::{MAX_TRIANGLES, Mesh, Node, Part};
use chunk::Chunk;
use fault::Problem;
use keyframer::Placement;
use object::Object;

const MAIN: u16 = 0x4D4D;
const EDITOR: u16 = 0x3D3D;
const KEYFRAMER: u16 = 0xB000;

/// One appearance of an object in the level.
struct Instance<'a> {
    object: &'a Object,
    ancestors: Arc<[Arc<str>]>,
    /// From the object's stored vertices to the world.
    transform: Matrix4<f64>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Mesh, Cause> {
    read_scene(bytes).map_err(Cause::Max3ds)
}

fn read_scene(bytes: &[u8]) -> Result<Mesh, Fault> {
    let main = if bytes.starts_with(&MAIN.to_le_bytes()) { Chunk::file(bytes).child()? } else { None };
    let mut main = main.ok_or(Problem::OtherFormat.at(0))?;
    let (mut objects, mut nodes) = (Vec::new(), Vec::new());
    while let Some(chunk) = main.child()? {
        match chunk.id {
            EDITOR => object::read_all(chunk, &mut objects)?,
            KEYFRAMER => keyframer::read_all(chunk, &mut nodes)?,
            _ => {}
        }
    }
    let placements = keyframer::place(&nodes)?;
    let mut mesh = Mesh { up: Some(Up::Z), ..Mesh::default() };
    for (number, instance) in instances(&objects, &placements)?.iter().enumerate() {
        instance.append_to(&mut mesh, number);
    }
    for Placement { node, to_world, .. } in placements.iter().filter(|placement| !placement.node.name.is_empty()) {
        let position = to_world.transform_point(&Point3::origin()).cast::<f32>().into();
        mesh.nodes.push(Node { name: node.name.clone(), position });
    }
    Ok(mesh)
}

/// Lists the instances before any is copied, so that a small file that asks for too many is refused at once.
///
/// An object that no node can place stays where the editor has it. That includes objects that share a name, as they do
/// when an exporter cuts names to ten characters.
fn instances<'a>(objects: &'a [Object], placements: &[Placement]) -> Result<Vec<Instance<'a>>, Fault> {
    let mut namesakes: HashMap<&str, usize> = HashMap::new();
    for object in objects {
        *namesakes.entry(&object.name).or_default() += 1;
    }
    let mut by_object: HashMap<&str, Vec<_>> = HashMap::new();
    for placement in placements {
        if let Some(object) = &placement.node.object {
            by_object.entry(object).or_default().push(placement);
        }
    }

    let (mut instances, mut size) = (Vec::new(), 0);
    for object in objects {
        let placements = by_object.get(&*object.name).map_or(&[][..], Vec::as_slice);
        let namesakes = namesakes[&*object.name];
        if let Some(to_local) = object.world_to_local().filter(|_| namesakes == 1 && !placements.is_empty()) {
            for Placement { node, to_world, ancestors } in placements {
                size += object.faces.len().max(object.vertices.len());
                if size > MAX_TRIANGLES {
                    return Err(Problem::TooManyInstances.at(node.start));
                }
                let transform = *to_world * to_local.append_translation(&-node.pivot);
                instances.push(Instance { object, ancestors: ancestors.clone(), transform });
            }
        } else if let Some(extra) = placements.get(namesakes) {
            let problem = if namesakes == 1 { Problem::FlatInstance } else { Problem::AmbiguousInstance };
            return Err(problem(object.name.to_string()).at(extra.node.start));
        } else {
            instances.push(Instance { object, ancestors: Arc::default(), transform: Matrix4::identity() });
        }
    }
    Ok(instances)
}

impl Instance<'_> {
    fn append_to(&self, mesh: &mut Mesh, number: usize) {
        let first_vertex = mesh.vertices.len() as u32;
        for &vertex in &self.object.vertices {
            mesh.vertices.push(self.transform.transform_point(&Point3::from(vertex).cast()).cast::<f32>().into());
        }
        for run in self.object.faces.chunk_by(|a, b| a.material == b.material) {
            let first_triangle = mesh.indices.len();
            mesh.indices.extend(run.iter().map(|face| face.corners.map(|corner| first_vertex + u32::from(corner))));
            let (object, ancestors) = (Some(self.object.name.clone()), self.ancestors.clone());
            let names = Names { object, ancestors, group: None, material: run[0].material.clone() };
            let origin = Origin { node: number, ..Origin::default() };
            mesh.parts.push(Part { triangles: first_triangle..mesh.indices.len(), names, origin });
        }
    }
}
