//! A mesh's primitives as triangles: lists, strips and fans.

use super::accessor::{Accessors, Elements};
use super::deform::Deformation;
use super::document::{Primitive, Whole};
use super::fault::{Fault, Problem};
use crate::level::curved::Triangles;

#[derive(Clone, Copy)]
enum Topology {
    List,
    Strip,
    Fan,
}

/// A primitive with at least one triangle. Its size is known, but nothing is decoded yet.
pub(super) struct Surface<'a> {
    /// Its JSON path.
    pub(super) place: String,
    /// Its place among its mesh's primitives.
    pub(super) number: usize,
    pub(super) material: Option<Whole>,
    pub(super) triangle_count: usize,
    topology: Topology,
    positions: Elements<'a, 3>,
    indices: Option<Elements<'a, 1>>,
}

/// A surface in its mesh's own coordinates, with at most three vertices for each triangle.
pub(super) struct Shape {
    pub(super) vertices: Vec<[f64; 3]>,
    pub(super) indices: Vec<[u32; 3]>,
}

impl From<Triangles> for Shape {
    fn from(triangles: Triangles) -> Shape {
        Shape {
            vertices: triangles.as_flattened().iter().map(|corner| corner.as_dvec3().into()).collect(),
            indices: (0..triangles.len() as u32).map(|first| [0, 1, 2].map(|corner| 3 * first + corner)).collect(),
        }
    }
}

impl<'a> Surface<'a> {
    /// Gives nothing for points, lines and empty primitives.
    pub(super) fn open(
        primitive: &Primitive,
        number: usize,
        place: String,
        accessors: &mut Accessors<'a>,
    ) -> Result<Option<Surface<'a>>, Fault> {
        let topology = match primitive.mode {
            Some(Whole(0..=3)) => return Ok(None),
            Some(Whole(4)) | None => Topology::List,
            // Draco gives a list, whatever it was made from.
            Some(Whole(5)) if primitive.draco().is_some() => Topology::List,
            Some(Whole(5)) => Topology::Strip,
            Some(Whole(6)) => Topology::Fan,
            Some(_) => return Err(Problem::Invalid("its mode is unknown").at(place)),
        };
        let Some(positions) = primitive.attributes.position else { return Ok(None) };
        let positions = accessors.open(positions, &|| format!("{place}.attributes.POSITION"))?;
        let indices =
            primitive.indices.map(|index| accessors.open(index, &|| format!("{place}.indices"))).transpose()?;
        if indices.as_ref().is_some_and(|indices| !indices.can_index()) {
            return Err(Problem::Invalid("its indices are not unsigned integers").at(place));
        }
        let corners = indices.as_ref().map_or(positions.count, |indices| indices.count);
        let triangle_count = match topology {
            Topology::List if corners % 3 != 0 => {
                return Err(Problem::Invalid("its number of corners is not a multiple of 3").at(place));
            }
            Topology::List => corners / 3,
            Topology::Strip | Topology::Fan => corners.saturating_sub(2),
        };
        let surface =
            Surface { place, number, material: primitive.material, triangle_count, topology, positions, indices };
        Ok((triangle_count > 0).then_some(surface))
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.positions.count
    }

    pub(super) fn decode(&self, deformation: &Deformation<'_>) -> Result<Shape, Fault> {
        let vertex =
            |corner: usize| self.indices.as_ref().map_or(corner as u32, |indices| indices.get(corner)[0] as u32);
        let corners = |triangle: usize| match self.topology {
            Topology::List => [3 * triangle, 3 * triangle + 1, 3 * triangle + 2],
            Topology::Strip => [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
            Topology::Fan => [triangle + 1, triangle + 2, 0],
        };
        let mut indices: Vec<[u32; 3]> =
            (0..self.triangle_count).map(|triangle| corners(triangle).map(vertex)).collect();
        let used = indices.as_flattened_mut();
        let (first, last) =
            used.iter().fold((u32::MAX, 0), |(first, last), &index| (first.min(index), last.max(index)));
        if last as usize >= self.positions.count {
            return Err(Problem::MissingVertex { index: last as usize, vertices: self.positions.count }.at(&self.place));
        }
        let position = |index: u32| deformation.apply(index as usize, self.positions.get(index as usize));
        let vertices: Result<_, Problem> = if ((last - first) as usize) < used.len() {
            used.iter_mut().for_each(|index| *index -= first);
            (first..=last).map(position).collect()
        } else {
            // The corners are scattered over a long accessor, so each gets a vertex of its own.
            used.iter_mut().zip(0..).map(|(index, own)| position(std::mem::replace(index, own))).collect()
        };
        Ok(Shape { vertices: vertices.map_err(|problem| problem.at(&self.place))?, indices })
    }
}
