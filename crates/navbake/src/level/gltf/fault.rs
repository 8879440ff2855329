//! Why a glTF file was refused, and where in it.

use std::path::PathBuf;
use std::{fmt, io};

use super::deform::MAX_DEFORMED;
use super::document::MAX_ITEMS;
use super::scene::{MAX_DEPTH, MAX_INSTANCES, MAX_TOTAL_DEPTH};
use crate::level::MAX_TRIANGLES;
use crate::level::error::{Cause, LevelError};
use crate::level::import::MAX_FILE_BYTES;

/// A problem, with the byte or the JSON path at which it lies.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {problem}")]
pub(in crate::level) struct Fault {
    place: String,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error("this is neither glTF's JSON nor a GLB file\n  if it was downloaded, fetch the raw file")]
    NotGltf,
    #[error(transparent)]
    Encoding(crate::level::text::WrongEncoding),
    #[error("glTF version {0:?} cannot be read\n  export the level as glTF 2.0")]
    Version(String),
    #[error("{needed} bytes are needed, but there are {present}\n  is the file cut short?")]
    Short { needed: u128, present: usize },
    #[error("the JSON is not valid glTF: {0}\n  export the level again")]
    Json(String),
    #[error("{0}\n  export the level again")]
    Invalid(&'static str),
    #[error("it refers to {list}[{index}], but that list has {length} entries\n  export the level again")]
    Missing { list: &'static str, index: usize, length: usize },
    #[error("it uses vertex {index}, but there are {vertices} vertices\n  export the level again")]
    MissingVertex { index: usize, vertices: usize },
    #[error("a vertex is not finite where nodes[{0}] puts it\n  mend the vertex or the transforms, and export again")]
    NotFinite(usize),
    #[error("its {0} data cannot be decoded: {1}\n  export the level again, or without compression")]
    Undecodable(&'static str, String),
    #[error("the extension {0:?} is required, and may change the geometry\n  export the level without it")]
    UnknownExtension(String),
    #[error(
        "{0:?} is neither a relative file path nor a data URI\n  keep the buffer beside the level, or export a .glb"
    )]
    ForeignUri(String),
    #[error("{} cannot be read: {error}\n  keep the buffer with the level, or export a .glb", file.display())]
    Unreadable { file: PathBuf, error: io::Error },
    #[error("{} is a Git LFS pointer, not the buffer itself\n  fetch it with `git lfs pull`", .0.display())]
    LfsPointer(PathBuf),
    #[error("nodes[{0}] is its own ancestor\n  break the cycle: nodes must form a tree")]
    Cycle(usize),
    #[error("nodes[{0}] is in the scene twice\n  nodes must form a tree; to repeat a mesh, give it to several nodes")]
    SharedNode(usize),
    #[error("nodes are nested over the limit of {MAX_DEPTH} deep\n  flatten the hierarchy when exporting")]
    TooDeep,
    #[error(
        "the depths of the nodes add up to over the limit of {MAX_TOTAL_DEPTH}\n  flatten the hierarchy when exporting"
    )]
    TooDeepInAll,
    #[error("the list is over the limit of {MAX_ITEMS} entries; join meshes or split the level")]
    LongList,
    #[error(
        "the scene is over the limit of {MAX_INSTANCES} instances\n  leave out foliage and debris, or split the level"
    )]
    TooManyInstances,
    /// The one problem that does not refuse the file.
    #[error("{0}")]
    OddCollider(String),
    #[error(
        "only colliders are wanted, but it has meshes and no collider\n  export its physics too, or read its meshes"
    )]
    NoColliders,
    #[error(
        "morph targets and joints move over the limit of {MAX_DEFORMED} triangles in all\n  apply them when exporting"
    )]
    TooDeformed,
    #[error(
        "the scene is over the limit of {MAX_TRIANGLES} triangles\n  export the collision geometry alone, or split the level"
    )]
    TooManyTriangles,
    #[error("sparse accessors are over the limit of {MAX_TRIANGLES} entries in all\n  export without sparse accessors")]
    TooSparse,
    #[error("the buffers are over the limit of {} GiB in all\n  export the collision geometry alone, or split the level", MAX_FILE_BYTES >> 30)]
    BuffersTooLarge,
}

impl Problem {
    pub(super) fn at(self, place: impl fmt::Display) -> Fault {
        Fault { place: place.to_string(), problem: self }
    }
}

impl From<Fault> for LevelError {
    fn from(fault: Fault) -> LevelError {
        Cause::Gltf(Box::new(fault)).into()
    }
}
