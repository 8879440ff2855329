//! Colliders, as the OMI extensions of Godot and the KHR ones of Blender give them, in their several drafts.

use rapier3d::parry::math::Vec3;
use rapier3d::parry::shape::Cuboid;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::document::{Document, Whole, entry, limited};
use super::fault::Problem;
use crate::level::curved::{Circle, Triangles, unindexed};

/// How far triangles may stand outside a curved collider, in its radii.
const TOLERANCE: f32 = 0.01;

/// The lists of shapes, in the document's `extensions`.
#[derive(Deserialize)]
pub(super) struct DocumentPhysics {
    #[serde(default, rename = "OMI_physics_shape")]
    omi: Shapes,
    #[serde(default, rename = "OMI_collider")]
    omi_draft: Shapes,
    #[serde(default, rename = "KHR_implicit_shapes")]
    khr: Shapes,
    #[serde(default, rename = "KHR_collision_shapes")]
    khr_draft: Shapes,
}

#[derive(Default, Deserialize)]
struct Shapes {
    #[serde(default, alias = "colliders", deserialize_with = "limited")]
    shapes: Vec<Shape>,
}

#[derive(Deserialize)]
struct Shape {
    /// Godot leaves it empty for a shape that it cannot export.
    #[serde(default, rename = "type")]
    kind: String,
    #[serde(default, rename = "isTrigger")]
    is_trigger: bool,
    /// The key repeats the type.
    #[serde(rename = "box", alias = "sphere", alias = "capsule", alias = "cylinder", alias = "plane")]
    #[serde(alias = "convex", alias = "trimesh", alias = "hull")]
    sizes: Option<Sizes>,
    extensions: Option<ShapeExtensions>,
    /// The first draft has the sizes beside the type.
    #[serde(flatten)]
    own_sizes: Sizes,
}

#[derive(Deserialize)]
struct ShapeExtensions {
    #[serde(rename = "KHR_physics_rigid_bodies", alias = "KHR_rigid_bodies")]
    khr: Option<Reference>,
}

/// A shape's `mesh` is an index or, where the shape's type is `mesh` and so repeats as the key, a table that holds one.
#[derive(Deserialize)]
#[serde(untagged)]
enum MeshKey {
    Index(Whole),
    Table(Reference),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sizes {
    size: Option<[f32; 3]>,
    size_x: Option<f32>,
    size_z: Option<f32>,
    height: Option<f32>,
    radius: Option<f32>,
    radius_bottom: Option<f32>,
    radius_top: Option<f32>,
    mesh: Option<MeshKey>,
}

/// What a node's `extensions` say of its collision.
#[derive(Deserialize)]
pub(super) struct NodePhysics {
    #[serde(rename = "OMI_physics_body")]
    omi: Option<Body>,
    #[serde(rename = "OMI_physics_shape")]
    omi_shape: Option<Reference>,
    #[serde(rename = "OMI_collider")]
    omi_draft: Option<DraftReference>,
    #[serde(rename = "KHR_physics_rigid_bodies", alias = "KHR_rigid_bodies")]
    khr: Option<Body>,
}

#[derive(Deserialize)]
struct Body {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(alias = "rigidMotion", alias = "rigidBody")]
    motion: Option<Motion>,
    collider: Option<Reference>,
    trigger: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Motion {
    #[serde(rename = "type")]
    kind: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reference {
    shape: Option<f64>,
    geometry: Option<Box<Reference>>,
    node: Option<Whole>,
    mesh: Option<Whole>,
    #[serde(default)]
    convex_hull: bool,
}

#[derive(Deserialize)]
struct DraftReference {
    collider: Whole,
}

/// What a collider is made of.
pub(super) enum Collider {
    Solid(Triangles),
    /// A rectangle, as [`Role::Plane`](crate::level::part::Role::Plane) describes it.
    Plane {
        rectangle: Triangles,
        is_endless: [bool; 2],
    },
    Mesh {
        mesh: Whole,
        is_convex: bool,
    },
    /// The meshes of a node and of all that hangs from it.
    Node {
        node: Whole,
        is_convex: bool,
    },
}

/// The two families have different defaults, and measure a capsule in different ways.
#[derive(Clone, Copy, PartialEq)]
enum Family {
    Omi,
    Khr,
}

impl NodePhysics {
    /// If the node is a body: whether the shapes under it, which in OMI's drafts do not say so, are triggers.
    pub(super) fn is_trigger(&self) -> Option<bool> {
        self.omi.as_ref().map(|body| body.kind.as_deref() == Some("trigger") || body.trigger.is_some())
    }

    /// Whether the node is a dynamic or kinematic body, a character or a vehicle.
    pub(super) fn moves(&self) -> bool {
        // In KHR every motion moves. OMI gives a static body one too, and its first draft has the type on the body.
        let omi_kind =
            self.omi.as_ref().and_then(|body| body.motion.as_ref().map_or(&body.kind, |it| &it.kind).as_deref());
        omi_kind.is_some_and(|kind| !matches!(kind, "static" | "trigger"))
            || self.khr.as_ref().is_some_and(|body| body.motion.is_some())
    }

    /// Triggers are no colliders.
    pub(super) fn collider(&self, document: &Document, is_in_trigger: bool) -> Result<Option<Collider>, Problem> {
        let list = |pick: fn(&DocumentPhysics) -> &Shapes| {
            document.extensions.as_ref().map_or(&[][..], |all| &pick(all).shapes)
        };
        if let Some(collider) = self.khr.as_ref().and_then(|body| body.collider.as_ref()) {
            let shapes =
                if list(|all| &all.khr).is_empty() { list(|all| &all.khr_draft) } else { list(|all| &all.khr) };
            return collider.geometry.as_deref().unwrap_or(collider).follow(shapes, Family::Khr);
        }
        let own = self.omi.as_ref().and_then(|body| body.collider.as_ref());
        if let Some(collider) = own.or(self.omi_shape.as_ref().filter(|_| !is_in_trigger)) {
            return collider.follow(list(|all| &all.omi), Family::Omi);
        }
        match self.omi_draft.as_ref().filter(|_| !is_in_trigger) {
            Some(draft) => entry(list(|all| &all.omi_draft), "colliders", draft.collider)?.collider(Family::Omi, false),
            None => Ok(None),
        }
    }
}

impl Reference {
    fn follow(&self, shapes: &[Shape], family: Family) -> Result<Option<Collider>, Problem> {
        // OMI gives -1 for a node that only groups the colliders under it.
        if let Some(shape) = self.shape.filter(|&shape| shape != -1.0) {
            return entry(shapes, "shapes", Whole::try_from(shape).map_err(Problem::Json)?)?
                .collider(family, self.convex_hull);
        }
        let is_convex = self.convex_hull;
        let of_node = self.node.map(|node| Collider::Node { node, is_convex });
        Ok(of_node.or(self.mesh.map(|mesh| Collider::Mesh { mesh, is_convex })))
    }
}

impl Shape {
    /// `wants_hull` is what the reference to the shape says.
    fn collider(&self, family: Family, wants_hull: bool) -> Result<Option<Collider>, Problem> {
        let sizes = self.sizes.as_ref().unwrap_or(&self.own_sizes);
        Ok(match self.kind.as_str() {
            _ if self.is_trigger => None,
            kind @ ("convex" | "hull" | "trimesh" | "mesh") => {
                let (mesh, table_wants_hull) = match &sizes.mesh {
                    Some(MeshKey::Index(mesh)) => (*mesh, false),
                    Some(MeshKey::Table(Reference { mesh: Some(mesh), convex_hull, .. })) => (*mesh, *convex_hull),
                    _ => return Err(Problem::OddCollider("it has no mesh".into())),
                };
                let extension = self.extensions.as_ref().and_then(|all| all.khr.as_ref());
                let is_marked = wants_hull || table_wants_hull || extension.is_some_and(|it| it.convex_hull);
                Some(Collider::Mesh { mesh, is_convex: is_marked || matches!(kind, "convex" | "hull") })
            }
            "plane" => Some(sizes.plane()),
            kind => Some(Collider::Solid(sizes.solid(kind, family)?)),
        })
    }
}

impl Sizes {
    fn plane(&self) -> Collider {
        let [x, z] = [self.size_x, self.size_z].map(|size| size.unwrap_or(1.0));
        let [a, b, c, d] = [[-x, -z], [-x, z], [x, z], [x, -z]].map(|[x, z]| Vec3::new(x, 0.0, z) / 2.0);
        let rectangle = vec![[a, b, c], [a, c, d]];
        match [self.size_z.is_none(), self.size_x.is_none()] {
            [false, false] => Collider::Solid(rectangle),
            is_endless => Collider::Plane { rectangle, is_endless },
        }
    }

    fn solid(&self, kind: &str, family: Family) -> Result<Triangles, Problem> {
        let lengths = [self.height, self.radius, self.radius_bottom, self.radius_top];
        if !lengths.iter().flatten().chain(self.size.iter().flatten()).all(|length| (0.0..=f32::MAX).contains(length)) {
            return Err(Problem::OddCollider("a size is negative or not finite".into()));
        }
        let circle = Circle::new(1.0, TOLERANCE);
        let radius = self.radius.unwrap_or(if family == Family::Khr && kind != "sphere" { 0.25 } else { 0.5 });
        let radii = [self.radius_bottom, self.radius_top].map(|end| end.unwrap_or(radius));
        let height = self.height.unwrap_or(if family == Family::Khr { 0.5 } else { 2.0 });
        Ok(match kind {
            "box" => unindexed(Cuboid::new(Vec3::from(self.size.unwrap_or([1.0; 3])) / 2.0).to_trimesh()),
            "sphere" => circle.round_box(Vec3::ZERO, radius),
            "cylinder" => circle.tapered_cylinder(height / 2.0, radii),
            "capsule" => {
                // With one radius, OMI's height takes in the caps. Otherwise a height is from centre to centre.
                let between_centres = match (family, self.radius_bottom.or(self.radius_top)) {
                    (Family::Omi, None) => (height - 2.0 * radius).max(0.0),
                    (Family::Omi, Some(_)) => self.height.unwrap_or(1.0),
                    (Family::Khr, _) => height,
                };
                circle.tapered_capsule(between_centres / 2.0, radii)
            }
            "" => return Err(Problem::OddCollider("the exporter gave its shape no type".into())),
            _ => return Err(Problem::OddCollider(format!("the shape {kind:?} is unknown"))),
        })
    }
}
