//! Lists the meshes and colliders of a scene, and measures them against the limits before any is decoded.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use nalgebra::Matrix4;

use super::accessor::Accessors;
use super::colliders::Collider;
use super::deform::{Deformation, MAX_DEFORMED, Skins};
use super::document::{Document, Whole, entry};
use super::fault::{Fault, Problem};
use super::primitive::{Shape, Surface};
use super::scene::{Copies, MAX_INSTANCES, MAX_TOTAL_DEPTH, Placed, to_parent};
use crate::level::MAX_TRIANGLES;
use crate::level::part::Role;

/// One use of a mesh or a collider by a node.
pub(super) struct Usage<'a> {
    /// The node's position among the placed nodes.
    pub(super) placed: usize,
    pub(super) mesh: Option<usize>,
    pub(super) geometry: Geometry<'a>,
    pub(super) role: Role,
    pub(super) copies: Copies<'a>,
}

pub(super) enum Geometry<'a> {
    /// A mesh's surfaces, and what moves each.
    Surfaces(Rc<[Surface<'a>]>, Vec<Deformation<'a>>),
    Solid(Shape),
}

struct ImportPlan<'d, 'a> {
    document: &'d Document,
    placed: &'d [Placed],
    /// By the node's position in the document.
    by_node: &'d [Option<&'d Placed>],
    accessors: Accessors<'a>,
    skins: Skins<'d>,
    meshes: HashMap<usize, Rc<[Surface<'a>]>>,
    usages: Vec<Usage<'a>>,
    warnings: Vec<String>,
    totals: Totals,
}

#[derive(Default)]
struct Totals {
    instances: usize,
    triangles: usize,
    deformed: usize,
    depths: usize,
}

/// With a warning for each collider that cannot be read.
pub(super) fn usages<'a>(
    document: &Document,
    placed: &[Placed],
    accessors: Accessors<'a>,
    colliders_only: bool,
) -> Result<(Vec<Usage<'a>>, Vec<String>), Fault> {
    let mut by_node = vec![None; document.nodes.len()];
    placed.iter().for_each(|placed| by_node[placed.node] = Some(placed));
    let skins = Skins::new(document, &by_node);
    let (meshes, usages, warnings, totals) = Default::default();
    let mut plan =
        ImportPlan { document, placed, by_node: &by_node, accessors, skins, meshes, usages, warnings, totals };
    let mut triggers: Vec<bool> = Vec::new();
    for (position, placed) in placed.iter().enumerate() {
        let node = &document.nodes[placed.node];
        let own = node.physics().and_then(|physics| physics.is_trigger());
        triggers.push(own.unwrap_or(placed.parent.is_some_and(|parent| triggers[parent])));
        let collider = match node.physics().map_or(Ok(None), |physics| physics.collider(document, triggers[position])) {
            Ok(collider) => collider,
            Err(Problem::OddCollider(cause)) => {
                plan.warn(position, &cause);
                None
            }
            Err(problem) => return Err(problem.at(format_args!("nodes[{}].extensions", placed.node))),
        };
        let collides_as_drawn = node.mesh.is_some_and(|own| match collider {
            Some(Collider::Mesh { mesh, is_convex: false }) => mesh.0 == own.0,
            Some(Collider::Node { node: lender, is_convex: false }) => {
                lender.0 == placed.node && node.children.is_empty()
            }
            _ => false,
        });
        if let Some(mesh) = node.mesh {
            let drawn = if colliders_only { Role::Unwanted } else { Role::Drawn };
            plan.add_mesh(position, mesh, if collides_as_drawn { Role::Collider } else { drawn })?;
        }
        if let Some(collider) = collider.filter(|_| !collides_as_drawn) {
            plan.add_collider(position, collider)?;
        }
    }
    Ok((plan.usages, plan.warnings))
}

impl<'a> ImportPlan<'_, 'a> {
    fn warn(&mut self, position: usize, cause: &str) {
        let node = self.placed[position].node;
        let name = self.document.nodes[node].name.as_deref().unwrap_or_default();
        let way_out = "if it blocks the way, make it a box, sphere, capsule, cylinder or mesh";
        self.warnings.push(format!("left out the collider of {name:?} (nodes[{node}]): {cause}; {way_out}"));
    }

    fn add_mesh(&mut self, position: usize, mesh: Whole, role: Role) -> Result<(), Fault> {
        let placed = &self.placed[position];
        let place = || format!("nodes[{}].mesh", placed.node);
        let surfaces = self.surfaces(mesh, &place)?;
        let own = &self.document.meshes[mesh.0];
        let weights = self.document.nodes[placed.node].weights.as_ref().unwrap_or(&own.weights);
        let joints = self.skins.of(placed.node, &mut self.accessors)?;
        let mut deformations = Vec::new();
        for surface in surfaces.iter().filter(|_| joints.is_some() || !weights.is_empty()) {
            let primitive = &own.primitives[surface.number];
            let deformation = Deformation::open(primitive, surface, weights, joints.as_ref(), &mut self.accessors)?;
            let moved = surface.triangle_count.saturating_mul(deformation.passes());
            self.totals.deformed = self.totals.deformed.saturating_add(moved);
            // An opened target takes memory, as an instance does.
            self.totals.instances = self.totals.instances.saturating_add(weights.len().min(primitive.targets.len()));
            self.totals.check().map_err(|problem| problem.at(place()))?;
            deformations.push(deformation);
        }
        // The format has joints place a skinned mesh, not its node.
        let to_world = if joints.is_some() { Matrix4::identity() } else { placed.to_world };
        self.add(position, Some(mesh.0), Geometry::Surfaces(surfaces, deformations), role, to_world, &place)
    }

    fn add_collider(&mut self, position: usize, collider: Collider) -> Result<(), Fault> {
        let Placed { node, to_world, .. } = self.placed[position];
        let place = || format!("nodes[{node}].extensions");
        let (meshes, is_convex) = match collider {
            Collider::Solid(solid) => {
                return self.add(position, None, Geometry::Solid(solid.into()), Role::Collider, to_world, &place);
            }
            Collider::Plane { rectangle, is_endless } => {
                let role = Role::Plane { is_endless };
                return self.add(position, None, Geometry::Solid(rectangle.into()), role, to_world, &place);
            }
            Collider::Mesh { mesh, is_convex } => (vec![(mesh, to_world)], is_convex),
            Collider::Node { node, is_convex } => {
                (self.meshes_under(node, to_world).map_err(|problem| problem.at(place()))?, is_convex)
            }
        };
        let role = if is_convex { Role::Convex } else { Role::Collider };
        let mut has_triangles = false;
        for (mesh, to_world) in meshes {
            let surfaces = self.surfaces(mesh, &place)?;
            has_triangles |= !surfaces.is_empty();
            self.add(position, Some(mesh.0), Geometry::Surfaces(surfaces, Vec::new()), role, to_world, &place)?;
        }
        if !has_triangles {
            self.warn(position, "it has no triangles");
        }
        Ok(())
    }

    /// The meshes that a node and its descendants lend to a collider at `to_world`, each with its transform.
    fn meshes_under(&mut self, lender: Whole, to_world: Matrix4<f64>) -> Result<Vec<(Whole, Matrix4<f64>)>, Problem> {
        let nodes = &self.document.nodes;
        let own = to_parent(entry(nodes, "nodes", lender)?);
        // A node of the scene has a transform for its own place there. Any other has one for the collider's sake.
        let to_world = if self.by_node[lender.0].is_some() { to_world } else { to_world * own };
        let mut pending = vec![(lender.0, to_world)];
        let mut seen = HashSet::from([lender.0]);
        let mut meshes = Vec::new();
        while let Some((node, to_world)) = pending.pop() {
            meshes.extend(nodes[node].mesh.map(|mesh| (mesh, to_world)));
            for &child in &nodes[node].children {
                pending.push((child.0, to_world * to_parent(entry(nodes, "nodes", child)?)));
                if !seen.insert(child.0) {
                    return Err(Problem::SharedNode(child.0));
                }
            }
            self.totals.instances += nodes[node].children.len();
            self.totals.check()?;
        }
        Ok(meshes)
    }

    fn add(
        &mut self,
        position: usize,
        mesh: Option<usize>,
        geometry: Geometry<'a>,
        role: Role,
        to_world: Matrix4<f64>,
        place: &dyn Fn() -> String,
    ) -> Result<(), Fault> {
        let placed = &self.placed[position];
        let copies = Copies::open(&self.document.nodes[placed.node], placed, to_world, &mut self.accessors)?;
        let (parts, triangles) = match &geometry {
            Geometry::Solid(shape) => (1, shape.indices.len()),
            Geometry::Surfaces(surfaces, _) => {
                (surfaces.len(), surfaces.iter().map(|it| it.triangle_count).fold(0, usize::saturating_add))
            }
        };
        if copies.count == 0 || parts == 0 {
            return Ok(());
        }
        let totals = &mut self.totals;
        totals.instances = totals.instances.saturating_add(copies.count.saturating_mul(parts));
        totals.triangles = totals.triangles.saturating_add(copies.count.saturating_mul(triangles));
        totals.depths += placed.depth;
        totals.check().map_err(|problem| problem.at(place()))?;
        self.usages.push(Usage { placed: position, mesh, geometry, role, copies });
        Ok(())
    }

    fn surfaces(&mut self, mesh: Whole, user: &dyn Fn() -> String) -> Result<Rc<[Surface<'a>]>, Fault> {
        if let Some(surfaces) = self.meshes.get(&mesh.0) {
            return Ok(surfaces.clone());
        }
        let own = entry(&self.document.meshes, "meshes", mesh).map_err(|problem| problem.at(user()))?;
        let mut surfaces = Vec::new();
        for (number, primitive) in own.primitives.iter().enumerate() {
            let place = format!("meshes[{}].primitives[{number}]", mesh.0);
            if let Some(material) = primitive.material {
                entry(&self.document.materials, "materials", material).map_err(|problem| problem.at(&place))?;
            }
            surfaces.extend(Surface::open(primitive, number, place, &mut self.accessors)?);
        }
        Ok(self.meshes.entry(mesh.0).or_insert(surfaces.into()).clone())
    }
}

impl Totals {
    fn check(&self) -> Result<(), Problem> {
        if self.instances > MAX_INSTANCES {
            Err(Problem::TooManyInstances)
        } else if self.triangles > MAX_TRIANGLES {
            Err(Problem::TooManyTriangles)
        } else if self.deformed > MAX_DEFORMED {
            Err(Problem::TooDeformed)
        } else if self.depths > MAX_TOTAL_DEPTH {
            Err(Problem::TooDeepInAll)
        } else {
            Ok(())
        }
    }
}
