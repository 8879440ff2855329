//! The pose that a mesh has before any animation plays: its default morph weights, and then its joints.

use std::collections::HashMap;
use std::rc::Rc;

use nalgebra::{Matrix4, Point3, Vector3};

use super::accessor::{Accessors, Elements};
use super::document::{Document, Primitive, Whole, entry};
use super::fault::{Fault, Problem};
use super::primitive::Surface;
use super::scene::Placed;

/// Triangles, each counted once for every morph target and set of joints that moves it. That takes some seconds.
pub(super) const MAX_DEFORMED: usize = 200_000_000;

/// For each joint of a skin, what takes a vertex that it alone holds into the world.
pub(super) type Joints = Rc<[Matrix4<f64>]>;

/// What moves the vertices of one surface. The default moves nothing.
#[derive(Default)]
pub(super) struct Deformation<'a> {
    /// Each weight, with its offsets.
    targets: Vec<(f64, Elements<'a, 3>)>,
    /// Joints and their weights, four at a time.
    influences: Vec<[Elements<'a, 4>; 2]>,
    joints: Joints,
}

impl<'a> Deformation<'a> {
    pub(super) fn open(
        primitive: &Primitive,
        surface: &Surface<'a>,
        weights: &[f64],
        joints: Option<&Joints>,
        accessors: &mut Accessors<'a>,
    ) -> Result<Deformation<'a>, Fault> {
        let place = || surface.place.clone();
        let mut deformation = Deformation { joints: joints.cloned().unwrap_or_default(), ..Deformation::default() };
        for (&weight, target) in weights.iter().zip(&primitive.targets) {
            if let Some(offsets) = target.position.filter(|_| weight != 0.0) {
                deformation.targets.push((weight, accessors.open(offsets, &place)?));
            }
        }
        let own = &primitive.attributes;
        let sets = [own.joints_0.zip(own.weights_0), own.joints_1.zip(own.weights_1)];
        for (joints, weights) in sets.into_iter().flatten().filter(|_| joints.is_some()) {
            deformation.influences.push([accessors.open(joints, &place)?, accessors.open(weights, &place)?]);
        }
        let offsets = deformation.targets.iter().map(|(_, offsets)| offsets.count);
        let influences = deformation.influences.as_flattened().iter().map(|list| list.count);
        if offsets.chain(influences).any(|count| count < surface.vertex_count()) {
            return Err(Problem::Invalid("its morph targets, joints or weights have too few entries").at(place()));
        }
        Ok(deformation)
    }

    /// How many times each vertex is moved.
    pub(super) fn passes(&self) -> usize {
        self.targets.len() + self.influences.len()
    }

    pub(super) fn apply(&self, index: usize, position: [f64; 3]) -> Result<[f64; 3], Problem> {
        let offsets = self.targets.iter().map(|(weight, offsets)| Vector3::from(offsets.get(index)) * *weight);
        let morphed = offsets.fold(Point3::from(position), |point, offset| point + offset);
        let mut sum = Vector3::zeros();
        let mut total = 0.0;
        for [joints, weights] in &self.influences {
            for (joint, weight) in joints.get(index).into_iter().zip(weights.get(index)) {
                if weight != 0.0 {
                    let to_world = entry(&self.joints, "joints", Whole(joint as usize))?;
                    sum += to_world.transform_point(&morphed).coords * weight;
                    total += weight;
                }
            }
        }
        // Quantised weights do not add up to exactly 1.
        Ok(if total == 0.0 { morphed.into() } else { (sum / total).into() })
    }
}

/// The skins of a document, each worked out once.
pub(super) struct Skins<'d> {
    document: &'d Document,
    /// By the node's position in the document.
    placed: &'d [Option<&'d Placed>],
    opened: HashMap<usize, Joints>,
}

impl<'d> Skins<'d> {
    pub(super) fn new(document: &'d Document, placed: &'d [Option<&'d Placed>]) -> Skins<'d> {
        Skins { document, placed, opened: HashMap::new() }
    }

    /// The joints of a node's skin, if it has one.
    pub(super) fn of(&mut self, node: usize, accessors: &mut Accessors<'_>) -> Result<Option<Joints>, Fault> {
        let Some(index) = self.document.nodes[node].skin else { return Ok(None) };
        if let Some(joints) = self.opened.get(&index.0) {
            return Ok(Some(joints.clone()));
        }
        let skin = entry(&self.document.skins, "skins", index);
        let skin = skin.map_err(|problem| problem.at(format_args!("nodes[{node}].skin")))?;
        let place = || format!("skins[{}]", index.0);
        let binds = skin.inverse_bind_matrices.map(|list| accessors.open::<16>(list, &place)).transpose()?;
        if binds.as_ref().is_some_and(|binds| binds.count < skin.joints.len()) {
            return Err(Problem::Invalid("it has fewer inverse bind matrices than joints").at(place()));
        }
        let joint = |(slot, &node): (usize, &Whole)| {
            let placed = entry(self.placed, "nodes", node)?.ok_or(Problem::Invalid("a joint is not in the scene"))?;
            let bind = binds.as_ref().map(|binds| Matrix4::from_column_slice(&binds.get(slot)));
            Ok(placed.to_world * bind.unwrap_or_else(Matrix4::identity))
        };
        let joints: Result<Joints, Problem> = skin.joints.iter().enumerate().map(joint).collect();
        let joints = joints.map_err(|problem| problem.at(place()))?;
        Ok(Some(self.opened.entry(index.0).or_insert(joints).clone()))
    }
}
