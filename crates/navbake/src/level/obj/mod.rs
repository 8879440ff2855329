//! Wavefront OBJ: normalised, parsed by tobj, then triangulated.

mod normalise;

use std::io::Read;

use super::error::{Cause, LevelError};
use super::polygon::Triangulator;
use super::{Mesh, Part};
use normalise::Normalised;

pub(super) fn read(text: String) -> Result<Mesh, LevelError> {
    let Normalised { vertices, faces, names } = normalise::normalise(&text)?;
    drop(text);
    let models = parse(vertices, faces)?;

    let mut mesh = Mesh::default();
    let mut triangulator = Triangulator::new();
    let mut names = names.into_iter().peekable();
    let mut faces_read = 0;
    for mut model in models.into_iter().map(|model| model.mesh) {
        let first_vertex = mesh.vertices.len() as u32;
        mesh.vertices.extend_from_slice(model.positions.as_chunks().0);
        model.indices.iter_mut().for_each(|index| *index += first_vertex);

        for face in faces_of(&model) {
            let first_triangle = mesh.indices.len();
            triangulator.triangulate(face, &mesh.vertices, &mut mesh.indices);
            if let Some((_, names)) = names.next_if(|(first_face, _)| *first_face == faces_read) {
                mesh.parts.push(Part::new(first_triangle..first_triangle, names));
            }
            if let Some(part) = mesh.parts.last_mut() {
                part.triangles.end = mesh.indices.len();
            }
            faces_read += 1;
        }
    }
    Ok(mesh)
}

/// Vertices go first, so that a face may use one that the file gives later.
fn parse(vertices: String, faces: String) -> Result<Vec<tobj::Model>, Cause> {
    // tobj's own triangulation is a fan, which gives a concave face ground that is not there.
    let options = tobj::LoadOptions { triangulate: false, ..Default::default() };
    let mut text = vertices.as_bytes().chain(faces.as_bytes());
    let (models, _) = tobj::load_obj_buf(&mut text, &options, |_| Ok(Default::default())).map_err(Cause::Parser)?;
    Ok(models)
}

fn faces_of(model: &tobj::Mesh) -> impl Iterator<Item = &[u32]> {
    // tobj lists no arities when every face is a triangle.
    let mut arities = model.face_arities.iter();
    let mut rest = &model.indices[..];
    std::iter::from_fn(move || rest.split_off(..arities.next().map_or(3, |&arity| arity as usize)))
}
