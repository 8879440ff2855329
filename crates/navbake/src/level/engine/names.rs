//! What engines read from an object's name. These rules are the same in every file format.
//!
//! Godot's are those of its scene importer (`resource_importer_scene.cpp`), Unreal's those of its static mesh import
//! pipeline, and Unity's those of "Import a mesh with LOD settings" in its manual.

/// What one of Godot's suffixes makes of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Suffix {
    NotImported,
    Occluder,
    Navmesh,
    RigidBody,
    Vehicle,
    /// `is_drawn` is false for the suffixes that end in `only`.
    Collider {
        is_convex: bool,
        is_drawn: bool,
    },
}

/// In the order in which Godot tries them. `occ` is absent, since it leaves the mesh as it is.
const SUFFIXES: [(&str, Suffix); 10] = [
    ("noimp", Suffix::NotImported),
    ("occonly", Suffix::Occluder),
    ("navmesh", Suffix::Navmesh),
    ("colonly", Suffix::Collider { is_convex: false, is_drawn: false }),
    ("convcolonly", Suffix::Collider { is_convex: true, is_drawn: false }),
    ("rigid", Suffix::RigidBody),
    ("col", Suffix::Collider { is_convex: false, is_drawn: true }),
    ("convcol", Suffix::Collider { is_convex: true, is_drawn: true }),
    ("vehicle", Suffix::Vehicle),
    ("wheel", Suffix::Vehicle),
];

/// Convex hulls under two names, then boxes, spheres and capsules.
const UNREAL_PREFIXES: [&str; 5] = ["ucx_", "mcdcx_", "ubx_", "usp_", "ucp_"];

/// Godot's suffix in a name, and the name without it in lower case.
///
/// A suffix follows `-` or `_` at the end of the name, before any number of a copy. After `$` it may be anywhere.
pub(super) fn godot_suffix(name: &str) -> Option<(Suffix, String)> {
    let name = name.to_ascii_lowercase();
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit() || it <= ' ' || it == '_' || it == '.');
    SUFFIXES.into_iter().find_map(|(word, suffix)| {
        let (start, _) = stem.rmatch_indices(word).find(|&(start, _)| {
            let is_last = start + word.len() == stem.len();
            match stem[..start].chars().next_back() {
                Some('$') => true,
                Some('-') => is_last,
                // A `Mill_Wheel` is scenery. A vehicle's wheel hangs from the vehicle, and is left out with it.
                Some('_') => is_last && word != "wheel",
                _ => false,
            }
        })?;
        Some((suffix, [&name[..start - 1], &name[start + word.len()..]].concat()))
    })
}

/// A mesh whose name makes it a collider.
pub(super) struct NamedCollider {
    pub(super) is_convex: bool,
    /// The names, in lower case, that the drawn mesh which it stands for may have. The likeliest is first.
    pub(super) stands_for: Vec<String>,
}

pub(super) fn collider(name: &str) -> Option<NamedCollider> {
    if let Some((Suffix::Collider { is_convex, is_drawn }, plain)) = godot_suffix(name) {
        return Some(NamedCollider { is_convex, stands_for: if is_drawn { Vec::new() } else { vec![plain] } });
    }
    let name = name.to_ascii_lowercase();
    let rest = UNREAL_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix))?;
    // `UCX_Wall_01` is for `Wall_01` if there is one, and otherwise for `Wall`.
    let (stem, copy) = split_copy(rest);
    let mut stands_for = vec![rest.to_owned()];
    if let Some((mesh, _)) = stem.rsplit_once('_') {
        stands_for.extend([format!("{mesh}{copy}"), mesh.to_owned()]);
    }
    stands_for.push(stem.to_owned());
    Some(NamedCollider { is_convex: true, stands_for })
}

/// One of a model's levels of detail.
pub(super) struct Detail {
    /// The name without its mark, in lower case.
    pub(super) model: String,
    /// 0 is the finest.
    pub(super) level: u32,
}

/// Reads `Wall_LOD1`, and `LOD1_Wall`.
pub(super) fn detail(name: &str) -> Option<Detail> {
    let name = name.to_ascii_lowercase();
    let (stem, copy) = split_copy(&name);
    let as_suffix = stem.rsplit_once("_lod");
    let as_prefix = stem.strip_prefix("lod").and_then(|rest| rest.split_once('_')).map(|(level, model)| (model, level));
    let read =
        |(model, level): (&str, &str)| Some(Detail { level: level.parse().ok()?, model: [model, copy].concat() });
    as_suffix.and_then(read).or_else(|| as_prefix.and_then(read))
}

/// Parts a name from the `.001` that Blender gives to a copy.
fn split_copy(name: &str) -> (&str, &str) {
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix('.').unwrap_or(name);
    name.split_at(stem.len())
}
