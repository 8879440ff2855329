//! From a file in its own format and units to a mesh in the game's.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use nalgebra::{Matrix4, Point3};

use super::error::{Cause, LevelError};
use super::{Mesh, obj, text};

/// An OBJ of this size holds about as many triangles as a level may have.
pub(super) const MAX_FILE_BYTES: u64 = 2 << 30;

/// How a level file's coordinates become the game's.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    scale: f32,
}

impl Import {
    /// Takes the file as it is.
    pub fn new() -> Import {
        Import { scale: 1.0 }
    }

    /// Multiplies the file's coordinates: 0.01 turns centimetres into metres. It must be finite and above 0.
    #[must_use]
    pub fn scale(mut self, scale: f32) -> Import {
        self.scale = scale;
        self
    }

    pub(super) fn read(&self, path: &Path) -> Result<Mesh, LevelError> {
        let to_game = self.transform()?;
        let bytes = read_bytes(path)?;
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(Cause::LfsPointer.into());
        }
        let mut mesh = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "obj" => obj::read(text::decode(bytes))?,
            _ => return Err(Cause::UnknownFormat.into()),
        };
        for vertex in &mut mesh.vertices {
            *vertex = to_game.transform_point(&Point3::from(*vertex).cast()).cast::<f32>().into();
        }
        Ok(mesh)
    }

    fn transform(&self) -> Result<Matrix4<f64>, Cause> {
        if !(self.scale.is_finite() && self.scale > 0.0) {
            return Err(Cause::BadScale(self.scale));
        }
        Ok(Matrix4::new_scaling(self.scale.into()))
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
