//! The keyframer's half of a 3DS file: a tree of nodes that place the meshes, each at its first key.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use nalgebra::{Matrix3, Matrix4, Vector3};

use super::chunk::Chunk;
use super::fault::{Fault, Problem};

/// Skeletons, the deepest trees of real files, have a few dozen levels.
pub(super) const MAX_DEPTH: usize = 256;
/// As many as the format has ids for.
pub(super) const MAX_NODES: usize = 1 << u16::BITS;

/// Lights, cameras and their targets have nodes too, which may be parents.
const NODES: RangeInclusive<u16> = 0xB001..=0xB007;
const OBJECT_NODE: u16 = 0xB002;
const HEADER: u16 = 0xB010;
const INSTANCE_NAME: u16 = 0xB011;
const PIVOT: u16 = 0xB013;
const POSITION_TRACK: u16 = 0xB020;
const ROTATION_TRACK: u16 = 0xB021;
const SCALE_TRACK: u16 = 0xB022;
const NODE_ID: u16 = 0xB030;
/// Blender's exporter leaves the header's parent empty, and names it here.
const PARENT_NAME: u16 = 0x80F0;

const NO_PARENT: u16 = 0xFFFF;
/// The name in the header of a node that has no mesh.
const DUMMY: &str = "$$$DUMMY";
/// A header has two words of display flags.
const HEADER_FLAG_BYTES: usize = 4;
/// A track starts with its looping flags and two unused numbers.
const TRACK_PREFIX_BYTES: usize = 10;
/// Each of these bits of a key says that one spline setting comes before its value.
const SPLINE_BITS: u16 = 0x1F;

pub(super) struct Node {
    /// The position of its chunk in the file.
    pub(super) start: usize,
    /// The name of the mesh that it places.
    pub(super) object: Option<Arc<str>>,
    /// Its object's name, or `OBJECT.INSTANCE` for a named instance, as 3D Studio shows it.
    pub(super) name: Arc<str>,
    /// The point of its mesh that lies at its origin. Its children do not inherit it.
    pub(super) pivot: Vector3<f64>,
    id: usize,
    parent: Option<Parent>,
    to_parent: Matrix4<f64>,
}

enum Parent {
    Id(u16),
    Name(Arc<str>),
}

pub(super) fn read_all(mut keyframer: Chunk, nodes: &mut Vec<Node>) -> Result<(), Fault> {
    while let Some(chunk) = keyframer.child()? {
        if NODES.contains(&chunk.id) {
            if nodes.len() == MAX_NODES {
                return Err(Problem::TooManyNodes.at(chunk.start));
            }
            nodes.push(read_node(chunk, nodes.len())?);
        }
    }
    Ok(())
}

/// Older files give no ids, and refer to a node by its `ordinal`.
fn read_node(mut node: Chunk, ordinal: usize) -> Result<Node, Fault> {
    let (mut id, mut parent, mut object, mut instance) = (ordinal, NO_PARENT, Arc::from(""), Arc::from(""));
    let (mut pivot, mut position, mut rotation, mut scale) = ([0.0; 3], None, None, None);
    let mut parent_name = None;
    while let Some(mut chunk) = node.child()? {
        match chunk.id {
            NODE_ID => id = chunk.u16()?.into(),
            HEADER => {
                object = chunk.name()?;
                chunk.take(HEADER_FLAG_BYTES)?;
                parent = chunk.u16()?;
            }
            INSTANCE_NAME => instance = chunk.name()?,
            PARENT_NAME => parent_name = Some(chunk.name()?).filter(|name| !name.is_empty()),
            PIVOT => pivot = chunk.floats()?,
            POSITION_TRACK => position = first_key(chunk)?,
            ROTATION_TRACK => rotation = first_key(chunk)?,
            SCALE_TRACK => scale = first_key(chunk)?,
            _ => {}
        }
    }
    let [angle, axis @ ..] = rotation.unwrap_or([0.0; 4]);
    // The format's angles run clockwise.
    let turn = vector(axis).try_normalize(0.0).map(|axis| crate::angle::rotation(axis, -f64::from(angle)));
    let to_parent = turn
        .unwrap_or_else(Matrix3::identity)
        .to_homogeneous()
        .prepend_nonuniform_scaling(&vector(scale.unwrap_or([1.0; 3])))
        .append_translation(&vector(position.unwrap_or_default()));
    let name = match (&*object, &*instance) {
        (DUMMY, _) => instance,
        (_, "") => object.clone(),
        _ => format!("{object}.{instance}").into(),
    };
    let object = (node.id == OBJECT_NODE).then_some(object);
    let parent = if parent == NO_PARENT { parent_name.map(Parent::Name) } else { Some(Parent::Id(parent)) };
    Ok(Node { start: node.start, object, name, pivot: vector(pivot), id, parent, to_parent })
}

fn first_key<const N: usize>(mut track: Chunk) -> Result<Option<[f32; N]>, Fault> {
    track.take(TRACK_PREFIX_BYTES)?;
    if track.u32()? == 0 {
        return Ok(None);
    }
    let _frame = track.u32()?;
    let settings = (track.u16()? & SPLINE_BITS).count_ones() as usize;
    track.take(settings * size_of::<f32>())?;
    track.floats().map(Some)
}

fn vector(coordinates: [f32; 3]) -> Vector3<f64> {
    Vector3::from(coordinates).cast()
}

/// Where a node is in the world and in the tree.
pub(super) struct Placement<'a> {
    pub(super) node: &'a Node,
    pub(super) to_world: Matrix4<f64>,
    /// Outermost first, ending with its own name.
    pub(super) ancestors: Arc<[Arc<str>]>,
}

/// Follows each node up to its root. A parent may come after its child.
pub(super) fn place(nodes: &[Node]) -> Result<Vec<Placement<'_>>, Fault> {
    let by_id: HashMap<usize, &Node> = nodes.iter().map(|node| (node.id, node)).collect();
    let by_name: HashMap<&str, &Node> = nodes.iter().rev().map(|node| (&*node.name, node)).collect();
    let mut placements = Vec::new();
    for node in nodes {
        let (mut ancestor, mut to_world, mut names) = (node, node.to_parent, vec![&node.name]);
        while let Some(parent) = &ancestor.parent {
            if names.len() == MAX_DEPTH {
                return Err(Problem::TooDeep(node.name.to_string()).at(node.start));
            }
            let found = match parent {
                Parent::Id(id) => by_id.get(&usize::from(*id)).ok_or_else(|| id.to_string()),
                Parent::Name(name) => by_name.get(&**name).ok_or_else(|| format!("{name:?}")),
            };
            let missing =
                |parent| Problem::MissingParent { node: ancestor.name.to_string(), parent }.at(ancestor.start);
            ancestor = found.map_err(missing)?;
            to_world = ancestor.to_parent * to_world;
            names.push(&ancestor.name);
        }
        let ancestors = names.into_iter().rev().filter(|name| !name.is_empty()).cloned().collect();
        placements.push(Placement { node, to_world, ancestors });
    }
    Ok(placements)
}
