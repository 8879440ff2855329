//! The names that a level file gives to its triangles and places.

use std::ops::Range;
use std::sync::Arc;

/// What a file calls a triangle. Neighbouring parts mostly differ in one name, and share the others.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Names {
    pub(super) object: Option<Arc<str>>,
    pub(super) group: Option<Arc<str>>,
    pub(super) material: Option<Arc<str>>,
    /// The named nodes that it hangs from, outermost first, ending with its own.
    pub(super) ancestors: Arc<[Arc<str>]>,
}

/// What a file says of a part, besides its names. The default is a plain mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Origin {
    /// The position of its file in the level.
    pub(super) file: usize,
    /// Tells the nodes of one file apart, since their names need not.
    pub(super) node: usize,
    /// If over 1, its triangles are this many runs of equal length, one for each instance.
    pub(super) copies: usize,
    pub(super) role: Role,
    /// The name of the nearest moving body that it belongs to.
    pub(super) moving_body: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Role {
    #[default]
    Drawn,
    /// Drawn, in a file of which only the colliders are wanted.
    Unwanted,
    Collider,
    /// A collider that is the hull of these triangles.
    Convex,
    /// A collider that is a rectangle, of which one side or both go on without end.
    Plane {
        is_endless: [bool; 2],
    },
}

impl Role {
    pub(super) fn is_drawn(self) -> bool {
        matches!(self, Role::Drawn | Role::Unwanted)
    }
}

/// A named place in a file's scene, with or without triangles.
#[derive(Clone, Debug)]
pub struct Node {
    pub(super) name: Arc<str>,
    /// After its own transform and those of its ancestors, in the same axes as the mesh's vertices.
    pub(super) position: [f32; 3],
}

impl Node {
    /// Its name, which other nodes may have too.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where its origin is, in the game's axes and units.
    pub fn position(&self) -> [f32; 3] {
        self.position
    }
}

/// A run of a level's triangles that have the same object, group, material and nodes.
#[derive(Clone, Debug)]
pub struct Part {
    pub(super) triangles: Range<usize>,
    pub(super) names: Names,
    pub(super) origin: Origin,
}

impl Part {
    /// A plain mesh.
    pub(super) fn new(triangles: Range<usize>, names: Names) -> Part {
        Part { triangles, names, origin: Origin::default() }
    }

    /// The positions of its triangles in [`Level::triangles`](super::Level::triangles).
    pub fn triangles(&self) -> Range<usize> {
        self.triangles.clone()
    }

    /// The name of its object: `o` in an OBJ file.
    pub fn object(&self) -> Option<&str> {
        self.names.object.as_deref()
    }

    /// The name of its group: all that follows `g` in an OBJ file, which may be several names with spaces between.
    pub fn group(&self) -> Option<&str> {
        self.names.group.as_deref()
    }

    /// The name of its material: `usemtl` in an OBJ file.
    pub fn material(&self) -> Option<&str> {
        self.names.material.as_deref()
    }

    /// The names of the nodes that it hangs from, outermost first, ending with its own. An OBJ file has none.
    pub fn ancestors(&self) -> impl ExactSizeIterator<Item = &str> {
        self.names.ancestors.iter().map(|name| &**name)
    }

    /// What a user may call it: its object, its group, and each word of its group.
    pub(crate) fn object_names(&self) -> impl Iterator<Item = &str> {
        self.object().into_iter().chain(self.group()).chain(self.group().into_iter().flat_map(str::split_whitespace))
    }
}
