//! Keeps or leaves out a level's parts by name.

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
                let mut any = false;
                for (part, kept) in mesh.parts.iter().zip(&mut kept) {
                    if names_of(part).any(|name| matches(pattern, name)) {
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
fn retain(mesh: &mut Mesh, kept: &[bool], keep_unnamed: bool) {
    let (indices, parts) = (std::mem::take(&mut mesh.indices), std::mem::take(&mut mesh.parts));
    let mut next = 0;
    for (part, &keep) in parts.into_iter().zip(kept) {
        if keep_unnamed {
            mesh.indices.extend_from_slice(&indices[next..part.triangles.start]);
        }
        next = part.triangles.end;
        if keep {
            let start = mesh.indices.len();
            mesh.indices.extend_from_slice(&indices[part.triangles]);
            mesh.parts.push(Part { triangles: start..mesh.indices.len(), names: part.names });
        }
    }
    if keep_unnamed {
        mesh.indices.extend_from_slice(&indices[next..]);
    }
}

/// Whether all of `name` fits a pattern in which `*` is any run of characters and `?` is any one.
fn matches(pattern: &str, name: &str) -> bool {
    let (mut pattern, mut name) = (pattern.chars(), name.chars());
    // Only the latest star ever has to take more, which keeps the time within the product of the lengths.
    let mut star = None;
    loop {
        let wanted = pattern.next();
        if wanted == Some('*') {
            star = Some((pattern.clone(), name.clone()));
            continue;
        }
        match (wanted, name.next()) {
            (None, None) => return true,
            (Some(wanted), Some(found)) if wanted == '?' || wanted == found => continue,
            _ => {}
        }
        let Some((after_star, rest)) = &mut star else { return false };
        if rest.next().is_none() {
            return false;
        }
        (pattern, name) = (after_star.clone(), rest.clone());
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn by_definition(pattern: &[char], name: &[char]) -> bool {
        match (pattern, name) {
            ([], _) => name.is_empty(),
            (['*', rest @ ..], _) => (0..=name.len()).any(|taken| by_definition(rest, &name[taken..])),
            ([wanted, rest @ ..], [found, more @ ..]) => ['?', *found].contains(wanted) && by_definition(rest, more),
            (_, []) => false,
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]
        #[test]
        fn a_pattern_matches_as_its_definition_says(pattern in "[aé*?]{0,6}", name in "[aé]{0,7}") {
            let [wanted, found] = [&pattern, &name].map(|text| text.chars().collect::<Vec<_>>());
            prop_assert_eq!(super::matches(&pattern, &name), by_definition(&wanted, &found));
        }
    }
}
