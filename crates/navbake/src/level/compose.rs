//! One level from several files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::engine::{self, Adjustment, Keep};
use super::error::{Cause, LevelError};
use super::select::Selection;
use super::{Import, Level, MAX_TRIANGLES, Mesh, Part};
use crate::Warning;

/// The files that make up a level, and which of their parts to keep.
///
/// A pattern is tried against the whole of each object, group, material and node name, where case matters. `*` stands
/// for any run of characters and `?` for any one. A node stands for all that hangs from it. A pattern that matches no
/// triangles is reported in [`Level::warnings`].
///
/// ```no_run
/// use navbake::{Composition, Import};
///
/// let level = Composition::new()
///     .file("keep.obj", Import::new())
///     .file("hut.obj", Import::new().rotation([0.0, 90.0, 0.0]).offset([20.0, 0.0, 5.0]))
///     .exclude("Foliage*")
///     .read()?;
/// # Ok::<(), navbake::LevelError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Composition {
    files: Vec<(PathBuf, Import)>,
    selection: Selection,
    keep: Vec<String>,
}

/// The box round one file's triangles of one name. It outlives their exclusion, so that a marker can name a place.
#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub(crate) name: Arc<str>,
    pub(crate) bounds: [[f32; 3]; 2],
}

impl Composition {
    /// No files yet.
    pub fn new() -> Composition {
        Composition::default()
    }

    /// Adds a file. The same one may be added again, in another place.
    #[must_use]
    pub fn file(mut self, path: impl Into<PathBuf>, import: Import) -> Composition {
        self.files.push((path.into(), import));
        self
    }

    /// Keeps only the parts that match this pattern, or another given in the same way.
    #[must_use]
    pub fn include(mut self, pattern: impl Into<String>) -> Composition {
        self.selection.include.push(pattern.into());
        self
    }

    /// Leaves out the parts that match a pattern, even if they are included.
    #[must_use]
    pub fn exclude(mut self, pattern: impl Into<String>) -> Composition {
        self.selection.exclude.push(pattern.into());
        self
    }

    /// Takes a thing as it is, where it would be left out or replaced: a lift's platform, for one.
    ///
    /// The pattern is tried against the names in [`Level::adjustments`], and against each part's own name. It does not
    /// bring back what `include` and `exclude` leave out.
    #[must_use]
    pub fn keep(mut self, pattern: impl Into<String>) -> Composition {
        self.keep.push(pattern.into());
        self
    }

    /// Reads the files. Some of them may hold nothing but nodes.
    ///
    /// # Errors
    /// As [`Level::read`], if the patterns leave no triangle, or if files are imported for different up axes. The
    /// limit on triangles is for all the files together.
    pub fn read(&self) -> Result<Level, LevelError> {
        let (mut whole, mut objects, mut warnings) = (Mesh::default(), Vec::new(), Vec::new());
        let mut any_triangles = false;
        for (file, (path, import)) in self.files.iter().enumerate() {
            let mut add = || {
                let mut mesh = import.read(path)?;
                mesh.bounds(0..mesh.indices.len())?;
                any_triangles |= !mesh.indices.is_empty();
                objects.extend(objects_of(&mesh)?);
                mesh.parts.iter_mut().for_each(|part| part.origin.file = file);
                let mut messages = std::mem::take(&mut mesh.warnings);
                messages.extend(garbled_names(&mesh));
                messages.extend(import.selection.apply(&mut mesh));
                let in_file = |message| Warning { file: Some(path.clone()), ..Warning::new(message) };
                warnings.extend(messages.into_iter().map(in_file));
                Ok(append(&mut whole, mesh)?)
            };
            add().map_err(|error: LevelError| error.in_file(path))?;
        }
        warnings.extend(self.selection.apply(&mut whole).into_iter().map(Warning::new));
        let level = if any_triangles && whole.indices.is_empty() {
            Err(Cause::NothingSelected(indented(&warnings)).into())
        } else {
            self.adjusted(whole, warnings)
        };
        match (level, &self.files[..]) {
            (Ok(level), _) => Ok(Level { objects, ..level }),
            (Err(error), [(path, _)]) => Err(error.in_file(path)),
            (Err(error), _) => Err(error),
        }
    }

    /// The engines' rules come after the patterns, so that a mesh stays if its collision mesh is excluded.
    fn adjusted(&self, mut whole: Mesh, mut warnings: Vec<Warning>) -> Result<Level, LevelError> {
        let mut keeps: Vec<Keep<'_>> = self.keep.iter().map(|pattern| Keep { pattern, file: None }).collect();
        for (file, (_, import)) in self.files.iter().enumerate() {
            keeps.extend(import.keep.iter().map(|pattern| Keep { pattern, file: Some(file) }));
        }
        let report = engine::apply(&mut whole, &keeps)?;
        if whole.indices.is_empty() && !report.adjustments.is_empty() {
            let reasons = indented(&Adjustment::summarize(&report.adjustments)) + &indented(&warnings);
            return Err(Cause::AllLeftOut(reasons).into());
        }
        warnings.extend(report.warnings.into_iter().map(Warning::new));
        let up = whole.up;
        Ok(Level { warnings, adjustments: report.adjustments, up, ..Level::checked(whole)? })
    }
}

fn indented(lines: &[impl std::fmt::Display]) -> String {
    lines.iter().map(|line| format!("\n  {line}")).collect()
}

/// A warning about the names that were not in UTF-8, which no pattern or area can spell.
fn garbled_names(mesh: &Mesh) -> Option<String> {
    let names = mesh.parts.iter().flat_map(|part| [part.object(), part.group(), part.material()]).flatten();
    let garbled: BTreeSet<&str> = names.filter(|name| name.contains(char::REPLACEMENT_CHARACTER)).collect();
    let listed = engine::listed(&Vec::from_iter(garbled));
    (!listed.is_empty())
        .then(|| format!("some letters of {listed} are not UTF-8; save the file as UTF-8 to use these names"))
}

fn objects_of(mesh: &Mesh) -> Result<Vec<Object>, Cause> {
    let mut boxes = BTreeMap::new();
    for part in mesh.parts.iter().filter(|part| !part.triangles.is_empty() && part.object_names().next().is_some()) {
        let [low, high] = mesh.bounds(part.triangles())?;
        for name in part.object_names() {
            // Under other nodes, the same name is another instance.
            let [min, max] = boxes.entry((name, &part.names.ancestors)).or_insert([low, high]);
            for axis in 0..3 {
                (min[axis], max[axis]) = (min[axis].min(low[axis]), max[axis].max(high[axis]));
            }
        }
    }
    Ok(boxes.into_iter().map(|((name, _), bounds)| Object { name: name.into(), bounds }).collect())
}

/// `mesh`'s indices must be in range.
fn append(whole: &mut Mesh, mesh: Mesh) -> Result<(), Cause> {
    let (first_vertex, first_triangle) = (whole.vertices.len(), whole.indices.len());
    if first_triangle + mesh.indices.len() > MAX_TRIANGLES || u32::try_from(first_vertex + mesh.vertices.len()).is_err()
    {
        return Err(Cause::TooManyTriangles);
    }
    if let Some((before, this)) = whole.up.zip(mesh.up).filter(|(before, this)| before != this) {
        return Err(Cause::MixedUp { before, this });
    }
    whole.up = whole.up.or(mesh.up);
    if first_vertex == 0 {
        // Most levels are one file, which need not be copied.
        (whole.vertices, whole.indices) = (mesh.vertices, mesh.indices);
    } else {
        whole.vertices.extend(mesh.vertices);
        whole.indices.extend(mesh.indices.iter().map(|corners| corners.map(|index| index + first_vertex as u32)));
    }
    whole.parts.extend(mesh.parts.into_iter().map(|Part { triangles, names, origin }| Part {
        triangles: first_triangle + triangles.start..first_triangle + triangles.end,
        names,
        origin,
    }));
    whole.nodes.extend(mesh.nodes);
    for file in mesh.files {
        if !whole.files.contains(&file) {
            whole.files.push(file);
        }
    }
    Ok(())
}
