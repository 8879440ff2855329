//! 3D Studio's ASCII export: named objects, each with numbered vertices and faces in world coordinates.
//!
//! The file is laid out for a printer, with page numbers among the data, so unknown lines are passed over. The
//! numbering and the stated counts show whether any of them mattered.

mod fault;

use std::str::FromStr;
use std::sync::Arc;

use navcore::Up;

pub(super) use fault::Fault;

use super::error::{Cause, LevelError};
use super::part::Names;
use super::{Mesh, Part, text};

/// The object being read.
struct Object {
    name: Option<Arc<str>>,
    /// The line that states its counts.
    line: usize,
    stated_vertices: usize,
    stated_faces: usize,
    vertices: Vec<[f32; 3]>,
    /// Each face's corners and material.
    faces: Vec<([u32; 3], Option<Arc<str>>)>,
}

pub(super) fn read(text: &str) -> Result<Mesh, LevelError> {
    text::check_encoding(text).map_err(Cause::Encoding)?;
    let mut mesh = Mesh { up: Some(Up::Z), ..Mesh::default() };
    let (mut name, mut object) = (None, None);
    for (line, number) in text.lines().zip(1..) {
        let words = words(line);
        let here = |cause: Cause| cause.at_line(number);
        let keyword = words.first().map(|word| word.to_ascii_lowercase()).unwrap_or_default();
        match keyword.as_str() {
            "named" => name = name_in(line),
            "tri-mesh" | "tri-mesh," => {
                let next = Object::new(name.take(), &words, number).map_err(here)?;
                if let Some(finished) = object.replace(next) {
                    finished.append_to(&mut mesh)?;
                }
            }
            "vertex" | "face" if words.get(1).is_some_and(|word| word.eq_ignore_ascii_case("list")) => {}
            "vertex" | "face" => {
                let object = object.as_mut().ok_or_else(|| here(Fault::OutsideMesh.into()))?;
                if keyword == "vertex" { object.vertex(&words) } else { object.face(&words) }.map_err(here)?;
            }
            "material" => {
                if let Some((_, material)) = object.as_mut().and_then(|object| object.faces.last_mut()) {
                    *material = name_in(line);
                }
            }
            _ => {}
        }
    }
    object.ok_or(Cause::Asc(Fault::NoMesh))?.append_to(&mut mesh)?;
    Ok(mesh)
}

impl Object {
    fn new(name: Option<Arc<str>>, words: &[&str], line: usize) -> Result<Object, Cause> {
        let (stated_vertices, stated_faces) = (field(words, "Vertices")?, field(words, "Faces")?);
        Ok(Object { name, line, stated_vertices, stated_faces, vertices: Vec::new(), faces: Vec::new() })
    }

    fn vertex(&mut self, words: &[&str]) -> Result<(), Cause> {
        check_numbering(words, "vertex", self.vertices.len())?;
        let coordinate = |label| {
            let word = word_after(words, label).ok_or(Fault::BadField(label))?;
            let number = word.replace(',', ".").parse().ok().filter(|number: &f32| number.is_finite());
            number.ok_or_else(|| Cause::BadCoordinate(text::quoted(word)))
        };
        self.vertices.push([coordinate("X")?, coordinate("Y")?, coordinate("Z")?]);
        Ok(())
    }

    fn face(&mut self, words: &[&str]) -> Result<(), Cause> {
        check_numbering(words, "face", self.faces.len())?;
        let corners: [u32; 3] = [field(words, "A")?, field(words, "B")?, field(words, "C")?];
        let vertices = self.vertices.len();
        if let Some(&corner) = corners.iter().find(|&&corner| corner as usize >= vertices) {
            return Err(Cause::MissingVertex { number: corner.into(), vertices });
        }
        self.faces.push((corners, None));
        Ok(())
    }

    fn append_to(self, mesh: &mut Mesh) -> Result<(), LevelError> {
        let counts =
            [("vertices", self.stated_vertices, self.vertices.len()), ("faces", self.stated_faces, self.faces.len())];
        if let Some((what, stated, found)) = counts.into_iter().find(|(_, stated, found)| stated != found) {
            return Err(Cause::Asc(Fault::WrongCount { what, stated, found }).at_line(self.line));
        }
        let first_vertex = mesh.vertices.len() as u32;
        mesh.vertices.extend(self.vertices);
        for run in self.faces.chunk_by(|a, b| a.1 == b.1) {
            let first_triangle = mesh.indices.len();
            mesh.indices.extend(run.iter().map(|(corners, _)| corners.map(|corner| first_vertex + corner)));
            let names = Names { object: self.name.clone(), material: run[0].1.clone(), ..Names::default() };
            mesh.parts.push(Part::new(first_triangle..mesh.indices.len(), names));
        }
        Ok(())
    }
}

/// Exporters differ on whether a space follows a colon, so colons part words as spaces do.
fn words(line: &str) -> Vec<&str> {
    line.split(|c: char| c == ':' || c.is_whitespace()).filter(|word| !word.is_empty()).collect()
}

fn word_after<'a>(words: &[&'a str], label: &str) -> Option<&'a str> {
    words.windows(2).find(|pair| pair[0].eq_ignore_ascii_case(label)).map(|pair| pair[1])
}

fn field<T: FromStr>(words: &[&str], label: &'static str) -> Result<T, Fault> {
    word_after(words, label).and_then(|word| word.parse().ok()).ok_or(Fault::BadField(label))
}

fn check_numbering(words: &[&str], what: &'static str, expected: usize) -> Result<(), Fault> {
    if field(words, what).ok() == Some(expected) { Ok(()) } else { Err(Fault::OutOfOrder(what, expected)) }
}

fn name_in(line: &str) -> Option<Arc<str>> {
    let name = line.split_once(':')?.1.trim().trim_matches('"');
    (!name.is_empty()).then(|| name.into())
}
