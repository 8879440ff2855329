//! The geometry that the rules need: hulls, clipped planes, and which things lie together.

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::math::Vec3;
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::TriMesh;

use crate::level::curved::{self, Triangles};
use crate::level::{Mesh, Part};

/// How far an endless plane reaches beyond the level, in the level's longest side: room to walk round what is on it.
const PLANE_MARGIN: f32 = 0.1;
/// How many of a drawn mesh's triangles are asked whether a collider is near.
const SAMPLES: usize = 24;
/// How far a collider may be from what is drawn: this much of the mesh's shortest side, or else of its longest.
const SLACK_OF_SHORTEST: f32 = 0.25;
const SLACK_OF_LONGEST: f32 = 0.01;

pub(super) fn triangle(mesh: &Mesh, index: usize) -> [Vec3; 3] {
    mesh.indices[index].map(|corner| mesh.vertices[corner as usize].into())
}

pub(super) fn bounds<'a>(mesh: &Mesh, parts: impl IntoIterator<Item = &'a Part>) -> Aabb {
    let mut around = Aabb::new_invalid();
    let corners = parts.into_iter().flat_map(Part::triangles).flat_map(|index| triangle(mesh, index));
    corners.for_each(|corner| around.take_point(corner));
    around
}

/// The box, a little larger, so that rounding does not part it from a face that it touches.
pub(super) fn padded(around: &Aabb) -> Aabb {
    let by = around.extents().max_element() * SLACK_OF_LONGEST;
    // The box round no triangles is inside out.
    if by.is_finite() { around.loosened(by) } else { Aabb::new(Vec3::ZERO, Vec3::ZERO) }
}

/// Whether two boxes share half of the smaller along each axis, as two forms of one thing do and neighbours do not.
pub(super) fn coincide(a: &Aabb, b: &Aabb) -> bool {
    let [a, b] = [a, b].map(padded);
    let shared = a.maxs.min(b.maxs) - a.mins.max(b.mins);
    shared.cmpge(a.extents().min(b.extents()) / 2.0).all()
}

/// The hull of each copy of some parts. A copy that is too flat to have a hull is its own.
pub(super) fn hulls(mesh: &Mesh, parts: &[Part]) -> Triangles {
    let copies = parts[0].origin.copies.max(1);
    let hull = |copy: usize| {
        let of_part = |part: &Part| {
            let count = part.triangles.len() / copies;
            part.triangles().skip(copy * count).take(count)
        };
        let own: Triangles = parts.iter().flat_map(of_part).map(|index| triangle(mesh, index)).collect();
        curved::hull(own.as_flattened()).unwrap_or(own)
    };
    (0..copies).flat_map(hull).collect()
}

/// Stretches a rectangle along those of its two sides that have no end, until it covers a level's box.
///
/// The rectangle is given by three corners, of which the second is the right angle.
pub(crate) fn clipped_plane([a, corner, b]: [Vec3; 3], is_endless: [bool; 2], level: &Aabb) -> Triangles {
    let margin = level.extents().max_element() * PLANE_MARGIN;
    let span = |side: Vec3, is_endless: bool| {
        if !is_endless {
            return [Vec3::ZERO, side];
        }
        let way = side.normalize_or_zero();
        let middle = way.dot(level.center() - corner);
        let reach = way.abs().dot(level.half_extents()) + margin;
        [way * (middle - reach), way * (middle + reach)]
    };
    let [back, front] = span(a - corner, is_endless[0]);
    let [left, right] = span(b - corner, is_endless[1]);
    let [a, b, c, d] = [front + left, back + left, back + right, front + right].map(|offset| corner + offset);
    vec![[a, b, c], [a, c, d]]
}

/// The surface of all the colliders, to tell which drawn meshes have one.
pub(super) struct Colliders(Option<TriMesh>);

impl Colliders {
    pub(super) fn new(mesh: &Mesh) -> Colliders {
        let vertices = mesh.vertices.iter().map(|&vertex| vertex.into()).collect();
        Colliders(TriMesh::new(vertices, mesh.indices.clone()).ok())
    }

    /// Whether three quarters of a mesh have a collider close by. The scene's tree cannot tell: a body may have a
    /// collider for its floor and none for its walls.
    pub(super) fn lie_along(&self, drawn: &Triangles) -> bool {
        let Some(surface) = &self.0 else { return false };
        let size = Aabb::from_points(drawn.as_flattened().iter().copied()).extents();
        let slack = (size.min_element() * SLACK_OF_SHORTEST).max(size.max_element() * SLACK_OF_LONGEST);
        let samples = drawn.iter().step_by(drawn.len().div_ceil(SAMPLES).max(1));
        let is_bare = |&&[a, b, c]: &&[Vec3; 3]| surface.distance_to_local_point((a + b + c) / 3.0, true) > slack;
        4 * samples.clone().filter(is_bare).count() <= samples.len()
    }
}
