//! From a file in its own format and units to a mesh in the game's.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use nalgebra::{Matrix3, Matrix4, Point3, Vector3};
use navcore::Up;

use super::error::{Cause, LevelError};
use super::{Mesh, obj, text};

/// An OBJ of this size holds about as many triangles as a level may have.
pub(super) const MAX_FILE_BYTES: u64 = 2 << 30;

/// How a level file's coordinates become the game's.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    scale: f32,
    up: Up,
    file_up: Option<Up>,
}

impl Import {
    /// Takes the file at its own size and place, for a game in which Y is up.
    pub fn new() -> Import {
        Import { scale: 1.0, up: Up::Y, file_up: None }
    }

    /// Multiplies the file's coordinates: 0.01 turns centimetres into metres. It must be finite and above 0.
    #[must_use]
    pub fn scale(mut self, scale: f32) -> Import {
        self.scale = scale;
        self
    }

    /// The game's up axis, which the file's is turned into. Default Y.
    #[must_use]
    pub fn up(self, up: Up) -> Import {
        Import { up, ..self }
    }

    /// The file's up axis. The default is its format's: Y for glTF, Z for 3DS and ASC, and the game's for OBJ.
    #[must_use]
    pub fn file_up(self, up: Up) -> Import {
        Import { file_up: Some(up), ..self }
    }

    pub(super) fn read(&self, path: &Path) -> Result<Mesh, LevelError> {
        self.validate()?;
        let bytes = read_bytes(path)?;
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(Cause::LfsPointer.into());
        }
        let mut mesh = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "obj" => obj::read(text::decode(bytes))?,
            _ => return Err(Cause::UnknownFormat.into()),
        };
        let to_game = self.transform(mesh.up.take());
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
        Ok(())
    }

    fn transform(&self, format_up: Option<Up>) -> Matrix4<f64> {
        let file_up = self.file_up.or(format_up).unwrap_or(self.up);
        let turned = |axis: Vector3<f32>| Vector3::from(self.up.from_y_up(file_up.to_y_up(axis.into()))).cast::<f64>();
        let axes = Matrix3::from_columns(&[Vector3::x(), Vector3::y(), Vector3::z()].map(turned));
        (axes * f64::from(self.scale)).to_homogeneous()
    }
}

impl Default for Import {
    fn default() -> Import {
        Import::new()
    }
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
