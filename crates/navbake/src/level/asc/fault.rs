//! Why an ASC file was refused.

#[derive(Debug, thiserror::Error)]
pub(in crate::level) enum Fault {
    #[error(
        "there is no `Tri-mesh` line, so this is not a 3D Studio mesh\n  point clouds and height grids must be made into a mesh first"
    )]
    NoMesh,
    #[error("there is no `{0}:` with a valid number after it\n  mend the line, or export the level again")]
    BadField(&'static str),
    #[error("{0} {1} was expected here\n  is a line missing or repeated?")]
    OutOfOrder(&'static str, usize),
    #[error("a vertex or face comes before its object's `Tri-mesh` line\n  is part of the file missing?")]
    OutsideMesh,
    #[error("the mesh should have {stated} {what}, but has {found}\n  is the file cut short?")]
    WrongCount { what: &'static str, stated: usize, found: usize },
}
