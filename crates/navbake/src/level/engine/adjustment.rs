//! The record of what was left out of a level, or replaced.

use std::collections::BTreeMap;
use std::fmt;

/// As many names as fit on a line of a message.
const MOST_SHOWN: usize = 8;

/// Something that a level leaves out or replaces, because its engine would not collide with it as it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Adjustment {
    pub(crate) reason: Reason,
    pub(crate) name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reason {
    Moves,
    NotImported,
    Occluder,
    Navmesh,
    LowDetail,
    NoCollider,
    HasCollisionMesh,
    Convex,
    Endless,
}

impl Adjustment {
    /// The name of the node or object, which a [`keep`](crate::Import::keep) pattern can give to take it as it is.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether other triangles stand in its place. If not, it is left out.
    pub fn is_replaced(&self) -> bool {
        self.reason.is_replacement()
    }

    /// Why, for people: the wording may change.
    pub fn reason(&self) -> impl fmt::Display {
        self.reason
    }

    /// A line of text for each reason, with the first few names that it applies to.
    pub fn summarize(adjustments: &[Adjustment]) -> Vec<String> {
        let mut by_reason: BTreeMap<Reason, Vec<&str>> = BTreeMap::new();
        for Adjustment { reason, name } in adjustments {
            by_reason.entry(*reason).or_default().push(name);
        }
        let line = |(reason, names): (Reason, Vec<&str>)| {
            let verb = if reason.is_replacement() { "replaced" } else { "left out" };
            format!("{verb} {}: {reason}", listed(&names))
        };
        by_reason.into_iter().map(line).collect()
    }
}

/// The first few names, quoted, and the number of the rest.
pub(in crate::level) fn listed(names: &[&str]) -> String {
    let shown: Vec<String> = names.iter().take(MOST_SHOWN).map(|name| format!("{name:?}")).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

impl Reason {
    fn is_replacement(self) -> bool {
        matches!(self, Reason::HasCollisionMesh | Reason::Convex | Reason::Endless)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Reason::Moves => "a body that moves is not part of the level",
            Reason::NotImported => "Godot does not import a name that ends in -noimp",
            Reason::Occluder => "Godot makes only an occluder of a name that ends in -occonly",
            Reason::Navmesh => "Godot makes only a navigation mesh of a name that ends in -navmesh",
            Reason::LowDetail => "a finer level of detail is in the same place",
            Reason::NoCollider => "only colliders are wanted, and none lies along what is drawn",
            Reason::HasCollisionMesh => "a collision mesh with the same name stands for what is drawn",
            Reason::Convex => "a convex collider is its hull",
            Reason::Endless => "an endless plane is clipped to the level",
        })
    }
}
