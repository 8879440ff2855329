//! Why a 3DS file was refused.

use super::keyframer::{MAX_DEPTH, MAX_NODES};
use crate::level::MAX_TRIANGLES;

#[derive(Debug, thiserror::Error)]
#[error("byte {byte}: {problem}")]
pub(in crate::level) struct Fault {
    byte: usize,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error("this is not a 3D Studio file\n  export the level again as 3DS, or give the file its format's extension")]
    OtherFormat,
    #[error("chunk {id:#06X} claims {length} bytes, where 6 to {room} fit\n  is the file cut short or damaged?")]
    BadLength { id: u16, length: usize, room: usize },
    #[error("chunk {0:#06X} ends before its contents do\n  the file is damaged; export it again")]
    Short(u16),
    #[error("a number is not finite\n  mend or delete that object, and export again")]
    NotFinite,
    #[error("a face of {object:?} uses vertex {index}, but there are {vertices} vertices\n  export the level again")]
    MissingVertex { object: String, index: u16, vertices: usize },
    #[error("node {node:?} has the parent {parent}, which is not in the file\n  export the whole scene again")]
    MissingParent { node: String, parent: String },
    #[error("node {0:?} is its own ancestor, or over the limit of {MAX_DEPTH} nodes deep\n  flatten the hierarchy")]
    TooDeep(String),
    #[error("the file is over the limit of {MAX_NODES} nodes\n  join objects, or split the level")]
    TooManyNodes,
    #[error(
        "it is not clear which object named {0:?} is instanced\n  give each object its own name, of up to 10 characters"
    )]
    AmbiguousInstance(String),
    #[error("{0:?} is instanced, but scaled to nothing along an axis\n  reset its transform, and export again")]
    FlatInstance(String),
    #[error(
        "instances take the level over the limit of {MAX_TRIANGLES} triangles or vertices\n  \
         export the collision geometry alone, or split the level"
    )]
    TooManyInstances,
}

impl Problem {
    pub(super) fn at(self, byte: usize) -> Fault {
        Fault { byte, problem: self }
    }
}
