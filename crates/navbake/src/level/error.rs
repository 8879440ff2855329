//! Why a level was refused.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use navcore::Up;

use super::MAX_TRIANGLES;
use super::import::MAX_FILE_BYTES;
use super::polygon::MAX_CORNERS;

/// Why a level could not be made or read. Its message gives the place, the cause and the way out.
#[derive(Debug)]
pub struct LevelError {
    file: Option<PathBuf>,
    line: Option<usize>,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("cannot be read: {0}")]
    Io(io::Error),
    #[error("the file is over the limit of {} GiB\n  export the collision geometry alone, or split the level", MAX_FILE_BYTES >> 30)]
    FileTooLarge,
    #[error(
        "the file's extension is not that of a level format\n  export the level to a .obj, .gltf, .glb, .fbx, .3ds or .asc file"
    )]
    UnknownFormat,
    #[error("this is a Git LFS pointer, not the level itself\n  fetch the level with `git lfs pull`")]
    LfsPointer,
    #[error(transparent)]
    Gltf(Box<super::gltf::Fault>),
    #[error("this is an HTML or XML page, not a level\n  if it was downloaded, fetch the raw file")]
    Markup,
    #[error(
        "this is binary data, not OBJ text in UTF-8\n  export the level again as Wavefront OBJ, or save it as UTF-8"
    )]
    Binary,
    #[error(transparent)]
    Encoding(super::text::WrongEncoding),
    #[error("scale is {0}\n  it must be a finite number above 0")]
    BadScale(f32),
    #[error("{0} is {1:?}\n  it must be three finite numbers")]
    BadPlacement(&'static str, [f32; 3]),
    #[error(
        "it is imported with {this} up, but an earlier file has {before} up\n  give every file the game's Import::up; a file's own axis is its file_up"
    )]
    MixedUp { before: Up, this: Up },
    #[error("the include and exclude patterns leave no triangles{0}")]
    NothingSelected(String),
    #[error("everything in the level is left out{0}\n  name what belongs to the level in `keep`")]
    AllLeftOut(String),
    #[error("the level is only endless planes, so it has no size\n  add what stands on them, or give them a size")]
    OnlyEndlessPlanes,
    #[error("the level has no triangles\n  it needs faces; points, lines and curves are not collision geometry")]
    Empty,
    #[error(
        "the level is over the limit of {MAX_TRIANGLES} triangles\n  use the collision geometry alone, or split the level"
    )]
    TooManyTriangles,
    #[error("triangle {triangle} has the corner {corner:?}\n  every coordinate must be finite, after any scale")]
    NotFinite { triangle: usize, corner: [f32; 3] },
    #[error("triangle {triangle} uses vertex {index}, but there are {vertices} vertices\n  indices count from 0")]
    IndexOutOfRange { triangle: usize, index: u32, vertices: usize },
    #[error("a vertex has fewer than three coordinates\n  is the file cut short?")]
    ShortVertex,
    #[error("the coordinate {0:?} is not a finite number\n  mend or delete that vertex, and export again")]
    BadCoordinate(String),
    #[error("a face has too few corners\n  is the file cut short?")]
    ShortFace,
    #[error("a face is over the limit of {MAX_CORNERS} corners\n  triangulate the level when exporting")]
    LongFace,
    #[error("the face corner {0:?} is not a vertex number\n  vertices count up from 1, or back from -1")]
    BadCorner(String),
    #[error("a face uses vertex {number}, but there are {vertices} vertices\n  is part of the file missing?")]
    MissingVertex { number: i64, vertices: usize },
    #[cfg(not(target_family = "wasm"))]
    #[error(transparent)]
    Fbx(#[from] super::fbx::Fault),
    #[error(transparent)]
    Max3ds(super::max3ds::Fault),
    #[error(transparent)]
    Asc(#[from] super::asc::Fault),
    #[error("a free-form surface cannot be baked\n  convert it to a polygon mesh when exporting")]
    FreeForm,
    #[error("{0:?} does not start an OBJ statement\n  mend the line, or export the level again")]
    BadStatement(String),
    #[error("the OBJ cannot be parsed: {0}\n  export the level again")]
    Parser(tobj::LoadError),
}

impl Cause {
    pub(super) fn at_line(self, line: usize) -> LevelError {
        LevelError { file: None, line: Some(line), cause: self }
    }
}

impl LevelError {
    /// The file at fault, unless the level came from memory.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line at fault, counted from 1, where the fault is on one line.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    pub(super) fn in_file(self, file: &Path) -> LevelError {
        LevelError { file: Some(file.to_owned()), ..self }
    }
}

impl From<Cause> for LevelError {
    fn from(cause: Cause) -> LevelError {
        LevelError { file: None, line: None, cause }
    }
}

impl fmt::Display for LevelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: {}", file.display(), self.cause),
            (Some(file), None) => write!(f, "{}: {}", file.display(), self.cause),
            (None, _) => self.cause.fmt(f),
        }
    }
}

impl std::error::Error for LevelError {}
