//! The meshes of the editor's half of a 3DS file.

use std::sync::Arc;

use nalgebra::{Matrix3x4, Matrix4, Vector3};

use super::chunk::Chunk;
use super::fault::{Fault, Problem};

const NAMED_OBJECT: u16 = 0x4000;
const TRIANGLE_MESH: u16 = 0x4100;
const VERTICES: u16 = 0x4110;
const FACES: u16 = 0x4120;
const FACES_OF_MATERIAL: u16 = 0x4130;
const LOCAL_AXES: u16 = 0x4160;

pub(super) struct Object {
    pub(super) name: Arc<str>,
    /// In the world, where the editor shows them.
    pub(super) vertices: Vec<[f32; 3]>,
    pub(super) faces: Vec<Face>,
    /// From the object's own coordinates to the world's.
    pub(super) axes: Matrix4<f64>,
}

pub(super) struct Face {
    pub(super) corners: [u16; 3],
    pub(super) material: Option<Arc<str>>,
}

/// Appends the editor's meshes. Its lights and cameras are passed over.
pub(super) fn read_all(mut editor: Chunk, objects: &mut Vec<Object>) -> Result<(), Fault> {
    while let Some(mut named) = editor.child()? {
        if named.id != NAMED_OBJECT {
            continue;
        }
        let name = named.name()?;
        while let Some(chunk) = named.child()? {
            if chunk.id == TRIANGLE_MESH {
                objects.push(Object::read(name.clone(), chunk)?);
            }
        }
    }
    Ok(())
}

impl Object {
    fn read(name: Arc<str>, mut mesh: Chunk) -> Result<Object, Fault> {
        let (mut vertices, mut faces, mut axes) = (Vec::new(), Vec::new(), Matrix4::identity());
        let mut faces_start = mesh.start;
        while let Some(mut chunk) = mesh.child()? {
            match chunk.id {
                VERTICES => vertices = (0..chunk.u16()?).map(|_| chunk.floats()).collect::<Result<_, _>>()?,
                FACES => (faces_start, faces) = (chunk.start, read_faces(chunk)?),
                LOCAL_AXES => {
                    let columns = Matrix3x4::from_column_slice(&chunk.floats::<12>()?);
                    axes.fixed_rows_mut::<3>(0).copy_from(&columns.cast());
                }
                _ => {}
            }
        }
        if let Some(index) = faces.iter().flat_map(|face| face.corners).find(|&at| usize::from(at) >= vertices.len()) {
            let problem = Problem::MissingVertex { object: name.to_string(), index, vertices: vertices.len() };
            return Err(problem.at(faces_start));
        }
        Ok(Object { name, vertices, faces, axes })
    }

    /// From the stored vertices to the coordinates that the keyframer places, unless the axes are flat.
    pub(super) fn world_to_local(&self) -> Option<Matrix4<f64>> {
        // The keyframer has a mirrored object's X reversed already, and does not mirror it again.
        let handedness = self.axes.determinant().signum();
        Some(self.axes.try_inverse()?.append_nonuniform_scaling(&Vector3::new(handedness, 1.0, 1.0)))
    }
}

fn read_faces(mut list: Chunk) -> Result<Vec<Face>, Fault> {
    let mut faces = Vec::new();
    for _ in 0..list.u16()? {
        faces.push(Face { corners: [list.u16()?, list.u16()?, list.u16()?], material: None });
        let _visible_edges = list.u16()?;
    }
    while let Some(mut chunk) = list.child()? {
        if chunk.id != FACES_OF_MATERIAL {
            continue;
        }
        let material = chunk.name()?;
        for _ in 0..chunk.u16()? {
            // A material on a face that is not there changes no geometry.
            if let Some(face) = faces.get_mut(usize::from(chunk.u16()?)) {
                face.material = Some(material.clone());
            }
        }
    }
    Ok(faces)
}
