//! Where the scene's nodes, and the instances of their meshes, are in the world.

use nalgebra::{Matrix4, Quaternion, UnitQuaternion, Vector3};

use super::accessor::{Accessors, Elements};
use super::document::{Document, Node, Whole, entry};
use super::fault::{Fault, Problem};

/// Levels of nodes. Long chains of bones reach a few hundred.
pub(super) const MAX_DEPTH: usize = 1024;
/// Copies of primitives, by nodes and by GPU instancing together: ten times a dense forest.
pub(super) const MAX_INSTANCES: usize = 10_000_000;
/// The depths of all nodes with meshes, added up. Each keeps the names of its ancestors: under a gigabyte in all.
pub(super) const MAX_TOTAL_DEPTH: usize = 50_000_000;

const NO_ROTATION: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

/// A node of the scene.
pub(super) struct Placed {
    /// Its position among the document's nodes.
    pub(super) node: usize,
    /// Its parent's position among the placed nodes, which is before its own.
    pub(super) parent: Option<usize>,
    pub(super) to_world: Matrix4<f64>,
    pub(super) depth: usize,
}

/// The nodes of the default scene, or else of the first, or else all of them, depth first.
pub(super) fn walk(document: &Document) -> Result<Vec<Placed>, Fault> {
    let scene = document.scene.or((!document.scenes.is_empty()).then_some(Whole(0)));
    let roots = match scene {
        Some(scene) => entry(&document.scenes, "scenes", scene).map_err(|problem| problem.at("scene"))?.nodes.clone(),
        None => parentless(&document.nodes),
    };
    let mut pending: Vec<(Whole, Option<usize>)> = roots.into_iter().rev().map(|root| (root, None)).collect();
    let (mut placed, mut is_placed) = (Vec::<Placed>::new(), vec![false; document.nodes.len()]);
    while let Some((index, parent)) = pending.pop() {
        let above = parent.map(|parent| &placed[parent]);
        let here = |problem: Problem| match above {
            Some(above) => problem.at(format_args!("nodes[{}].children", above.node)),
            None => problem.at(format_args!("scenes[{}].nodes", scene.unwrap_or_default().0)),
        };
        let node = entry(&document.nodes, "nodes", index).map_err(here)?;
        if std::mem::replace(&mut is_placed[index.0], true) {
            let mut ancestors = std::iter::successors(above, |above| above.parent.map(|parent| &placed[parent]));
            let is_cycle = ancestors.any(|ancestor| ancestor.node == index.0);
            return Err(here(if is_cycle { Problem::Cycle(index.0) } else { Problem::SharedNode(index.0) }));
        }
        let depth = above.map_or(1, |above| above.depth + 1);
        if depth > MAX_DEPTH {
            return Err(here(Problem::TooDeep));
        }
        let to_world = above.map_or_else(Matrix4::identity, |above| above.to_world) * to_parent(node);
        if !to_world.iter().all(|number| (*number as f32).is_finite()) {
            return Err(Problem::Invalid("its transform is not finite").at(format_args!("nodes[{}]", index.0)));
        }
        pending.extend(node.children.iter().rev().map(|&child| (child, Some(placed.len()))));
        placed.push(Placed { node: index.0, parent, to_world, depth });
    }
    if scene.is_none() && placed.len() < document.nodes.len() {
        return Err(Problem::Invalid("some nodes form a cycle, so no root leads to them").at("nodes"));
    }
    Ok(placed)
}

fn parentless(nodes: &[Node]) -> Vec<Whole> {
    let mut is_root = vec![true; nodes.len()];
    for child in nodes.iter().flat_map(|node| &node.children).filter(|child| child.0 < nodes.len()) {
        is_root[child.0] = false;
    }
    (0..nodes.len()).filter(|&index| is_root[index]).map(Whole).collect()
}

pub(super) fn to_parent(node: &Node) -> Matrix4<f64> {
    match &node.matrix {
        Some(columns) => Matrix4::from_column_slice(&columns[..]),
        None => compose(node.translation, node.rotation.unwrap_or(NO_ROTATION), node.scale.unwrap_or([1.0; 3])),
    }
}

fn compose(translation: [f64; 3], rotation: [f64; 4], scale: [f64; 3]) -> Matrix4<f64> {
    // Viewers take a quaternion of zeros for no rotation.
    let rotation = if rotation == [0.0; 4] { NO_ROTATION } else { rotation };
    UnitQuaternion::new_normalize(Quaternion::from(rotation))
        .to_homogeneous()
        .prepend_nonuniform_scaling(&Vector3::from(scale))
        .append_translation(&Vector3::from(translation))
}

/// The copies of one node's mesh: one, unless the node has GPU instances.
pub(super) struct Copies<'a> {
    pub(super) count: usize,
    to_world: Matrix4<f64>,
    translations: Option<Elements<'a, 3>>,
    rotations: Option<Elements<'a, 4>>,
    scales: Option<Elements<'a, 3>>,
}

impl<'a> Copies<'a> {
    pub(super) fn open(
        node: &Node,
        placed: &Placed,
        to_world: Matrix4<f64>,
        accessors: &mut Accessors<'a>,
    ) -> Result<Copies<'a>, Fault> {
        let Some(instances) = node.instances() else {
            return Ok(Copies { count: 1, to_world, translations: None, rotations: None, scales: None });
        };
        let place = || format!("nodes[{}].extensions.EXT_mesh_gpu_instancing", placed.node);
        let translations = instances.translation.map(|index| accessors.open(index, &place)).transpose()?;
        let rotations = instances.rotation.map(|index| accessors.open(index, &place)).transpose()?;
        let scales = instances.scale.map(|index| accessors.open(index, &place)).transpose()?;
        let [moved, scaled] = [&translations, &scales].map(|list| list.as_ref().map(|list| list.count));
        let mut counts = [moved, scaled, rotations.as_ref().map(|list| list.count)].into_iter().flatten();
        let count = counts.next().unwrap_or(1);
        if counts.any(|other| other != count) {
            return Err(Problem::Invalid("its attributes differ in count").at(place()));
        }
        Ok(Copies { count, to_world, translations, rotations, scales })
    }

    pub(super) fn transforms(&self) -> impl Iterator<Item = Matrix4<f64>> {
        (0..self.count).map(|copy| {
            let translation = self.translations.as_ref().map_or([0.0; 3], |list| list.get(copy));
            let rotation = self.rotations.as_ref().map_or(NO_ROTATION, |list| list.get(copy));
            self.to_world * compose(translation, rotation, self.scales.as_ref().map_or([1.0; 3], |list| list.get(copy)))
        })
    }
}
