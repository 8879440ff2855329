//! Keeps or leaves out a level's parts by name.

use wildmatch::WildMatch;

use super::{Mesh, Part};

/// Name patterns for the parts to keep and to leave out.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Selection {
    pub(super) include: Vec<String>,
    pub(super) exclude: Vec<String>,
}

impl Selection {
    /// Removes the triangles that are not selected. Returns a message for each pattern that matches no part.
    pub(super) fn apply(&self, mesh: &mut Mesh) -> Vec<String> {
        if self.include.is_empty() && self.exclude.is_empty() {
            return Vec::new();
        }
        let mut unmatched = Vec::new();
        let mut kept = vec![self.include.is_empty(); mesh.parts.len()];
        for (verb, patterns, keep) in [("include", &self.include, true), ("exclude", &self.exclude, false)] {
            for pattern in patterns {
                let wildcard = WildMatch::new(pattern);
                let mut any = false;
                for (part, kept) in mesh.parts.iter().zip(&mut kept) {
                    if names_of(part).any(|name| wildcard.matches(name)) {
                        (*kept, any) = (keep, true);
                    }
                }
                if !any {
                    let near = super::near_names(pattern, mesh.parts.iter().flat_map(names_of));
                    unmatched.push(format!("the {verb} pattern {pattern:?} matches no triangles; {near}"));
                }
            }
        }
        retain(mesh, &kept, self.include.is_empty());
        unmatched
    }
}

fn names_of(part: &Part) -> impl Iterator<Item = &str> {
    part.object_names().chain(part.material()).chain(part.ancestors())
}

/// `keep_unnamed` is for the triangles that are in no part.
pub(super) fn retain(mesh: &mut Mesh, kept: &[bool], keep_unnamed: bool) {
    let (indices, parts) = (std::mem::take(&mut mesh.indices), std::mem::take(&mut mesh.parts));
    let mut next = 0;
    for (part, &keep) in parts.into_iter().zip(kept) {
        if keep_unnamed {
            mesh.indices.extend_from_slice(&indices[next..part.triangles.start]);
        }
        next = part.triangles.end;
        if keep {
            let start = mesh.indices.len();
            mesh.indices.extend_from_slice(&indices[part.triangles()]);
            mesh.parts.push(Part { triangles: start..mesh.indices.len(), ..part });
        }
    }
    if keep_unnamed {
        mesh.indices.extend_from_slice(&indices[next..]);
    }
}
