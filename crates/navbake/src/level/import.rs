//! From a file in its own format and units to a mesh in the game's.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use nalgebra::{Matrix3, Matrix4, Point3, Vector3};
use navcore::Up;

use super::error::{Cause, LevelError};
use super::select::Selection;
use super::{Mesh, asc, gltf, max3ds, obj, text};
use crate::angle;

/// An OBJ of this size holds about as many triangles as a level may have.
pub(super) const MAX_FILE_BYTES: u64 = 2 << 30;

/// How a level file's coordinates become the game's: turned upright, scaled, rotated, and then moved.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    scale: f32,
    up: Option<Up>,
    file_up: Option<Up>,
    rotation: [f32; 3],
    offset: [f32; 3],
    colliders_only: bool,
    pub(super) selection: Selection,
    pub(super) keep: Vec<String>,
}

impl Import {
    /// Takes the file at its own size and place, for a game in which Y is up.
    pub fn new() -> Import {
        Import {
            scale: 1.0,
            up: None,
            file_up: None,
            rotation: [0.0; 3],
            offset: [0.0; 3],
            colliders_only: false,
            selection: Selection::default(),
            keep: Vec::new(),
        }
    }

    /// Multiplies the file's coordinates: 0.01 turns centimetres into metres. It must be finite and above 0.
    #[must_use]
    pub fn scale(mut self, scale: f32) -> Import {
        self.scale = scale;
        self
    }

    /// The game's up axis, which the file's is turned into. Default Y.
    ///
    /// A bake is refused if [`Settings::up`](crate::Settings::up) differs, unless the level is all OBJ files for which
    /// neither this nor [`file_up`](Self::file_up) is given: those are taken as they are.
    #[must_use]
    pub fn up(self, up: Up) -> Import {
        Import { up: Some(up), ..self }
    }

    /// The file's up axis. The default is its format's: Y for glTF, Z for 3DS and ASC, and the game's for OBJ.
    /// An FBX file states its own.
    #[must_use]
    pub fn file_up(self, up: Up) -> Import {
        Import { file_up: Some(up), ..self }
    }

    /// Rotates the file by degrees about the game's X, then Y, then Z, by the right-hand rule. They must be finite.
    #[must_use]
    pub fn rotation(self, degrees: [f32; 3]) -> Import {
        Import { rotation: degrees, ..self }
    }

    /// Moves the file's origin to a finite point, in the game's axes and units.
    #[must_use]
    pub fn offset(self, offset: [f32; 3]) -> Import {
        Import { offset, ..self }
    }

    /// Takes only the colliders of a glTF file, and leaves out the meshes that are drawn. By default both count.
    ///
    /// A drawn mesh that has no collider is named in a warning, and a glTF file that has meshes and no collider at all is
    /// refused. Other formats are not affected.
    #[must_use]
    pub fn colliders_only(self, colliders_only: bool) -> Import {
        Import { colliders_only, ..self }
    }

    /// As [`Composition::include`](super::Composition::include), for this file alone.
    #[must_use]
    pub fn include(mut self, pattern: impl Into<String>) -> Import {
        self.selection.include.push(pattern.into());
        self
    }

    /// As [`Composition::exclude`](super::Composition::exclude), for this file alone.
    #[must_use]
    pub fn exclude(mut self, pattern: impl Into<String>) -> Import {
        self.selection.exclude.push(pattern.into());
        self
    }

    /// As [`Composition::keep`](super::Composition::keep), for this file alone.
    #[must_use]
    pub fn keep(mut self, pattern: impl Into<String>) -> Import {
        self.keep.push(pattern.into());
        self
    }

    pub(super) fn read(&self, path: &Path) -> Result<Mesh, LevelError> {
        self.validate()?;
        let bytes = read_bytes(path)?;
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(Cause::LfsPointer.into());
        }
        let mut mesh = reader(path).ok_or(Cause::UnknownFormat)?(bytes, path, self)?;
        let file_up = self.file_up.or(mesh.up);
        let to_game = self.transform(file_up);
        mesh.up = self.up.or(file_up.and(Some(Up::default())));
        for point in mesh.vertices.iter_mut().chain(mesh.nodes.iter_mut().map(|node| &mut node.position)) {
            *point = to_game.transform_point(&Point3::from(*point).cast()).cast::<f32>().into();
        }
        mesh.files.insert(0, path.to_owned());
        Ok(mesh)
    }

    fn validate(&self) -> Result<(), Cause> {
        if !(self.scale.is_finite() && self.scale > 0.0) {
            return Err(Cause::BadScale(self.scale));
        }
        for (name, numbers) in [("rotation", self.rotation), ("offset", self.offset)] {
            if !numbers.iter().all(|number| number.is_finite()) {
                return Err(Cause::BadPlacement(name, numbers));
            }
        }
        Ok(())
    }

    fn transform(&self, file_up: Option<Up>) -> Matrix4<f64> {
        let up = self.up.unwrap_or_default();
        let file_up = file_up.unwrap_or(up);
        let turned = |axis: Vector3<f32>| Vector3::from(up.from_y_up(file_up.to_y_up(axis.into()))).cast::<f64>();
        let axes = Matrix3::from_columns(&[Vector3::x(), Vector3::y(), Vector3::z()].map(turned));
        let about = |axis: usize| angle::rotation(Vector3::ith(axis, 1.0), f64::from(self.rotation[axis]).to_radians());
        // The sum makes a quarter turn exact.
        let rotation = (about(2) * about(1) * about(0)).map(|entry| f64::from((entry + 4.0 - 4.0) as f32));
        (rotation * axes * f64::from(self.scale))
            .to_homogeneous()
            .append_translation(&Vector3::from(self.offset).cast())
    }
}

impl Default for Import {
    fn default() -> Import {
        Import::new()
    }
}

type Reader = fn(Vec<u8>, &Path, &Import) -> Result<Mesh, LevelError>;

/// What reads the format that a file's extension stands for.
fn reader(path: &Path) -> Option<Reader> {
    Some(match path.extension()?.to_ascii_lowercase().to_str()? {
        "obj" => |bytes, _, _| obj::read(text::decode(bytes)),
        "gltf" | "glb" => |bytes, path, import| Ok(gltf::read(&bytes, path, import.colliders_only)?),
        #[cfg(not(target_family = "wasm"))]
        "fbx" => |bytes, _, import| Ok(super::fbx::read(bytes, import.file_up.is_some())?),
        "3ds" => |bytes, _, _| Ok(max3ds::read(&bytes)?),
        "asc" => |bytes, _, _| asc::read(&text::decode(bytes)),
        _ => return None,
    })
}

pub(crate) fn has_level_extension(path: &Path) -> bool {
    reader(path).is_some()
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, Cause> {
    let file = File::open(path).map_err(Cause::Io)?;
    let stated = file.metadata().map_err(Cause::Io)?.len();
    if stated > MAX_FILE_BYTES {
        return Err(Cause::FileTooLarge);
    }
    // A pipe states no length, so the read itself is limited too.
    let mut bytes = Vec::with_capacity(stated as usize);
    let read = file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(Cause::Io)?;
    if read as u64 > MAX_FILE_BYTES { Err(Cause::FileTooLarge) } else { Ok(bytes) }
}
