//! Turns each of rapier's shapes into triangles.

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::math::{Pose, Vec3};
use rapier3d::parry::shape::{HeightField, Shape, TypedShape};

use crate::level::curved::{Circle, NOT_FINITE, Triangles, hull, unindexed};
use crate::level::engine::clipped_plane;

/// Rapier gives a half-space a box of about the largest numbers that there are. No real shape is this long.
const ENDLESS: f32 = 1e30;

pub(super) struct Tessellator {
    pub tolerance: f32,
    pub half_space_box: Option<[[f32; 3]; 2]>,
    /// The box round the colliders that have an end, which half-spaces cover by default.
    pub extent: Option<Aabb>,
    /// If there is one, what does not meet this box may be left out.
    pub window: Option<Aabb>,
}

impl Tessellator {
    /// Adds the surface of a shape at `pose`, or says why it cannot.
    pub(super) fn add(&self, shape: &dyn Shape, pose: &Pose, level: &mut Vec<[[f32; 3]; 3]>) -> Result<(), String> {
        let is_outside = |window: Aabb| {
            let own = shape.compute_aabb(pose);
            own.mins.cmpgt(window.maxs).any() || own.maxs.cmplt(window.mins).any()
        };
        if self.window.is_some_and(is_outside) {
            return Ok(());
        }
        if let Some(compound) = shape.as_compound() {
            return compound
                .shapes()
                .iter()
                .try_for_each(|(within, part)| self.add(&**part, &(*pose * *within), level));
        }
        for triangle in self.surface(shape, pose)? {
            let corners = triangle.map(|corner| pose.transform_point(corner));
            if !corners.iter().all(|corner| corner.is_finite()) {
                return Err(NOT_FINITE.into());
            }
            level.push(corners.map(Vec3::into));
        }
        Ok(())
    }

    /// In the shape's own coordinates.
    fn surface(&self, shape: &dyn Shape, pose: &Pose) -> Result<Triangles, String> {
        let circle = |radius: f32| Circle::new(radius, self.tolerance);
        if let Some(near) = self.window.and_then(|window| triangles_near(shape, pose, window)) {
            return Ok(near);
        }
        Ok(match shape.as_typed_shape() {
            TypedShape::Cuboid(cuboid) => unindexed(cuboid.to_trimesh()),
            // Its own faces are merged where they are nearly flat, which cuts through a gentle curve.
            TypedShape::ConvexPolyhedron(convex) => hull(convex.points())?,
            TypedShape::Voxels(voxels) => unindexed(voxels.to_trimesh()),
            TypedShape::Triangle(triangle) => vec![[triangle.a, triangle.b, triangle.c]],
            TypedShape::TriMesh(mesh) => mesh.triangles().map(|face| [face.a, face.b, face.c]).collect(),
            TypedShape::HeightField(field) => remaining_cells(field),
            TypedShape::HalfSpace(half_space) => self.square(half_space.normal, pose)?,
            TypedShape::Ball(ball) => circle(ball.radius).round_box(Vec3::ZERO, ball.radius),
            TypedShape::Capsule(capsule) => {
                let upright = circle(capsule.radius).round_box(Vec3::Y * capsule.half_height(), capsule.radius);
                let turn = capsule.canonical_transform();
                upright.into_iter().map(|corners| corners.map(|corner| turn.transform_point(corner))).collect()
            }
            TypedShape::Cylinder(cylinder) => {
                circle(cylinder.radius).cylinder(cylinder.half_height, cylinder.radius, 0.0)
            }
            TypedShape::Cone(cone) => circle(cone.radius).cone(cone.half_height, cone.radius, 0.0),
            TypedShape::RoundCuboid(round) => {
                circle(round.border_radius).round_box(round.inner_shape.half_extents, round.border_radius)
            }
            TypedShape::RoundCylinder(round) => {
                let (inner, border) = (round.inner_shape, round.border_radius);
                circle(inner.radius + border).cylinder(inner.half_height, inner.radius, border)
            }
            TypedShape::RoundCone(round) => {
                let (inner, border) = (round.inner_shape, round.border_radius);
                circle(inner.radius + border).cone(inner.half_height, inner.radius, border)
            }
            TypedShape::RoundTriangle(round) => {
                let inner = round.inner_shape;
                circle(round.border_radius).round_hull(&[inner.a, inner.b, inner.c], round.border_radius)?
            }
            TypedShape::RoundConvexPolyhedron(round) => {
                circle(round.border_radius).round_hull(round.inner_shape.points(), round.border_radius)?
            }
            _ => {
                let kind = shape.shape_type();
                return Err(format!("a {kind:?} shape has no surface to bake\n  replace it, or use Scene::filter"));
            }
        })
    }

    /// The part of a half-space's plane that covers the box.
    fn square(&self, normal: Vec3, pose: &Pose) -> Result<Triangles, String> {
        let normal = normal.try_normalize().ok_or("a half-space's normal has no direction")?;
        let (u, v) = normal.any_orthonormal_pair();
        let Some(bounds) = self.half_space_box else {
            let extent =
                self.extent.ok_or("a half-space alone has no end\n  bound it with Scene::half_spaces_within")?;
            return Ok(clipped_plane([v, Vec3::ZERO, u], [true; 2], &extent.transform_by(&pose.inverse())));
        };
        let [min, max] = bounds.map(Vec3::from);
        if !(min.cmple(max).all() && min != max && (max - min).is_finite()) {
            return Err(format!("the box for half-spaces, from {min} to {max}, must be finite and hold something"));
        }
        let centre = pose.inverse_transform_point(min.midpoint(max)).reject_from_normalized(normal);
        let [a, b, c, d] = [u + v, v - u, -u - v, u - v].map(|way| centre + way * (min.distance(max) / 2.0));
        Ok(vec![[a, b, c], [a, c, d]])
    }
}

/// The box round those boxes that have an end, if there are any.
pub(super) fn extent(boxes: impl Iterator<Item = Aabb>) -> Option<Aabb> {
    let boxes = boxes.filter(|own| own.extents().cmplt(Vec3::splat(ENDLESS)).all());
    boxes.reduce(|a, b| a.merged(&b))
}

/// For a mesh or a height field, which may be a whole level: its triangles near a box.
fn triangles_near(shape: &dyn Shape, pose: &Pose, window: Aabb) -> Option<Triangles> {
    let local = || window.intersection(&shape.compute_aabb(pose)).unwrap_or(window).transform_by(&pose.inverse());
    let mut near = Triangles::new();
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => {
            let mut faces: Vec<u32> = mesh.bvh().intersect_aabb(&local()).collect();
            faces.sort_unstable();
            near.extend(faces.into_iter().map(|face| mesh.triangle(face)).map(|face| [face.a, face.b, face.c]));
        }
        TypedShape::HeightField(field) => {
            field.map_elements_in_local_aabb(&local(), &mut |_, half| near.push([half.a, half.b, half.c]));
        }
        _ => return None,
    }
    Some(near)
}

fn remaining_cells(field: &HeightField) -> Triangles {
    let (rows, columns) = field.num_cells_ij();
    let cells = (0..columns).flat_map(|column| (0..rows).map(move |row| field.triangles_at(row, column)));
    cells.flat_map(|(left, right)| [left, right]).flatten().map(|half| [half.a, half.b, half.c]).collect()
}
