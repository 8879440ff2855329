//! The triangles to bake, from memory or from a file.

mod asc;
mod compose;
pub(crate) mod curved;
pub(crate) mod engine;
mod error;
#[cfg(not(target_family = "wasm"))]
mod fbx;
mod gltf;
mod import;
mod max3ds;
mod named;
mod near;
mod obj;
mod part;
mod places;
mod polygon;
mod select;
pub(crate) mod text;

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use nalgebra::Vector3;
use navcore::Up;
use rapier3d::parry::math::Vec3A;

pub use compose::Composition;
pub use engine::Adjustment;
pub use error::LevelError;
pub use import::Import;
pub(crate) use import::has_level_extension;
pub(crate) use near::near_names;
pub use part::{Node, Part};

use crate::Warning;
use compose::Object;
use error::Cause;

/// About 2 GB of mesh: far above any level that is baked whole, and every corner still has a `u32` index.
const MAX_TRIANGLES: usize = 50_000_000;

/// Indexed triangles that have not been checked yet: what each file format is read into.
///
/// A reader leaves coordinates as the file has them; [`Import`] turns them into the game's.
#[derive(Clone, Default)]
struct Mesh {
    vertices: Vec<[f32; 3]>,
    indices: Vec<[u32; 3]>,
    /// In order, and without overlap.
    parts: Vec<Part>,
    /// Every named node, empty ones too.
    nodes: Vec<Node>,
    /// Which way is up in these coordinates, or `None` if they are taken to be in the game's axes, whatever those are.
    up: Option<Up>,
    /// The files that were read. A reader lists only the further ones that it opened.
    files: Vec<PathBuf>,
    /// What a reader could not read, and went on without.
    warnings: Vec<String>,
}

impl Mesh {
    /// The box round some triangles, if their corners are all there and finite.
    fn bounds(&self, triangles: Range<usize>) -> Result<[[f32; 3]; 2], Cause> {
        let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        for triangle in triangles {
            for &index in &self.indices[triangle] {
                let Some(&corner) = self.vertices.get(index as usize) else {
                    return Err(Cause::IndexOutOfRange { triangle, index, vertices: self.vertices.len() });
                };
                let point = Vec3A::from(corner);
                if !point.is_finite() {
                    return Err(Cause::NotFinite { triangle, corner });
                }
                min = min.min(point);
                max = max.max(point);
            }
        }
        Ok([min.into(), max.into()])
    }
}

/// A level's collision geometry: at least one triangle, all finite, in the game's axes and units.
///
/// Triangles are two-sided. They may overlap, leave cracks or have no area.
///
/// ```
/// let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 3.0], [4.0, 0.0, 3.0], [4.0, 0.0, 0.0]];
/// let level = navbake::Level::from_mesh(&corners, &[[0, 1, 2], [0, 2, 3]])?;
/// assert_eq!(level.area(), 12.0);
/// # Ok::<(), navbake::LevelError>(())
/// ```
#[derive(Clone)]
pub struct Level {
    mesh: Mesh,
    bounds: [[f32; 3]; 2],
    objects: Vec<Object>,
    /// What looked wrong while its files were read.
    warnings: Vec<Warning>,
    pub(crate) adjustments: Vec<Adjustment>,
    /// The game's up axis, if it was stated on import, or a file was turned to suit it.
    pub(crate) up: Option<Up>,
    places: OnceLock<places::Places>,
    named: OnceLock<named::Named>,
}

impl Level {
    /// Makes a level from loose triangles.
    ///
    /// # Errors
    /// If there is no triangle, there are more than 50 million, or a coordinate is not finite.
    pub fn from_triangles(triangles: &[[[f32; 3]; 3]]) -> Result<Level, LevelError> {
        check_triangle_count(triangles.len())?;
        let indices = (0..triangles.len() as u32).map(|index| [3 * index, 3 * index + 1, 3 * index + 2]).collect();
        Level::checked(Mesh { vertices: triangles.as_flattened().to_vec(), indices, ..Mesh::default() })
    }

    /// Makes a level from vertices, and three indices into them for each triangle. Unused vertices are ignored.
    ///
    /// # Errors
    /// As [`Level::from_triangles`], or if an index is out of range.
    pub fn from_mesh(vertices: &[[f32; 3]], indices: &[[u32; 3]]) -> Result<Level, LevelError> {
        check_triangle_count(indices.len())?;
        Level::checked(Mesh { vertices: vertices.to_vec(), indices: indices.to_vec(), ..Mesh::default() })
    }

    /// Reads a level file, whose extension gives its format: `.obj`, `.gltf`, `.glb`, `.fbx`, `.3ds` or `.asc`. No other file
    /// is opened but the buffers of a glTF file.
    ///
    /// # glTF
    /// Triangle lists, strips and fans are read, from plain, interleaved, sparse or quantised accessors. Meshes may be
    /// shared, and nodes may be mirrored. A node that is scaled down to a point or a line is left out. Every named node
    /// has a position, even if it is empty, and the same is true in FBX.
    ///
    /// A buffer may be the GLB's own, a data URI or a file. Only buffers that hold geometry are opened, and
    /// [`files`](Self::files) lists them.
    ///
    /// A file is refused if its `minVersion` is above 2.0, if its nodes form a cycle, or if a node is in the scene twice.
    /// An error gives a byte, a line and column, or a JSON path such as `meshes[2].primitives[0]`. These limits are
    /// checked before any triangle is copied:
    ///
    /// | What | Limit |
    /// |---|---|
    /// | Depth of a node | 1,024 |
    /// | The depths of all nodes that have meshes, added up | 50 million |
    /// | Copies of primitives, by nodes or by GPU instancing | 10 million |
    /// | Triangles, after instancing | 50 million |
    /// | Entries in a top-level list, such as `nodes` | 4 million |
    /// | Triangles, times the morph targets and sets of joints that move them | 200 million |
    /// | Entries in all sparse accessors | 50 million |
    /// | All external buffers and decompressed data | 2 GiB |
    ///
    /// # FBX
    /// The limits on the depths of nodes are the same as for glTF. Instances may add up to 50 million triangles or
    /// vertices. Parsing the file may take 8 GiB of memory, and building its scene as much again.
    ///
    /// # 3DS
    /// A node's parent may be given by number, or by name as Blender gives it. A node has the name of its object, a named
    /// instance is called `OBJECT.INSTANCE`, and a dummy has its own name.
    ///
    /// An object stays at its position in the editor if it has no node, shares its name with another object, or is scaled
    /// to zero along an axis. In the last two cases, an instance of it is an error.
    ///
    /// There may be 65,536 nodes, nested 256 deep. Instances may add up to 50 million triangles or vertices.
    ///
    /// # Errors
    /// If the file cannot be read, is over 2 GiB, is malformed or has no triangle, or if `import` has a setting out of
    /// range. The error names the file, and the line where there is one.
    pub fn read(path: impl AsRef<Path>, import: &Import) -> Result<Level, LevelError> {
        Composition::new().file(path.as_ref(), import.clone()).read()
    }

    /// Every triangle, in the order given.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [[f32; 3]; 3]> + '_ {
        (0..self.triangle_count()).map(|index| self.triangle(index))
    }

    /// The runs of triangles that a file gave names to, in order. A level made from memory has none.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = &Part> {
        self.mesh.parts.iter()
    }

    /// The named nodes of its files' scenes, empty ones too.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &Node> {
        self.mesh.nodes.iter()
    }

    /// Every file that it was read from, such as a glTF file and then its buffers. A level made from memory has none.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.mesh.files.iter().map(PathBuf::as_path)
    }

    /// What was left out or replaced, such as bodies that move and low levels of detail. They are sorted by reason.
    pub fn adjustments(&self) -> &[Adjustment] {
        &self.adjustments
    }

    /// The least and greatest corner of the box round all triangles.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        self.bounds
    }

    /// The area of all triangles, walkable or not, in square units.
    pub fn area(&self) -> f64 {
        let area_of = |triangle: [[f32; 3]; 3]| {
            let [a, b, c] = triangle.map(|corner| Vector3::from(corner).cast::<f64>());
            (b - a).cross(&(c - a)).norm() / 2.0
        };
        self.triangles().map(area_of).sum()
    }

    #[inline]
    pub(crate) fn triangle(&self, index: usize) -> [[f32; 3]; 3] {
        let [a, b, c] = self.mesh.indices[index];
        [self.mesh.vertices[a as usize], self.mesh.vertices[b as usize], self.mesh.vertices[c as usize]]
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter()
    }

    pub(crate) fn reading_warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.mesh.indices.len()
    }

    fn checked(mesh: Mesh) -> Result<Level, LevelError> {
        check_triangle_count(mesh.indices.len())?;
        let bounds = mesh.bounds(0..mesh.indices.len())?;
        let (places, named) = Default::default();
        Ok(Level {
            mesh,
            bounds,
            objects: Vec::new(),
            warnings: Vec::new(),
            adjustments: Vec::new(),
            up: None,
            places,
            named,
        })
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Level").field("triangles", &self.triangle_count()).field("bounds", &self.bounds).finish()
    }
}

fn check_triangle_count(count: usize) -> Result<(), Cause> {
    match count {
        0 => Err(Cause::Empty),
        1..=MAX_TRIANGLES => Ok(()),
        _ => Err(Cause::TooManyTriangles),
    }
}
