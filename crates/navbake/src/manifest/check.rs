//! What a manifest must get right beyond its keys and their types. The baker checks the ranges of settings.

use std::collections::HashSet;

use toml::Spanned;

use super::error::{Cause, ManifestError};
use super::schema::Document;
use super::{Manifest, Source};

pub(super) fn check(document: &Document, source: &Source) -> Result<(), ManifestError> {
    if document.agents.is_empty() {
        return Err(source.fault(None, Cause::NoAgent));
    }
    if document.levels.is_empty() {
        return Err(source.fault(None, Cause::NoLevel));
    }
    check_names("agent", document.agents.keys(), source)?;
    check_names("level", document.levels.iter().map(|level| &level.name), source)
}

/// A slip in an expectation must not leave it testing nothing.
pub(super) fn check_expectations(manifest: &Manifest) -> Result<(), ManifestError> {
    for entry in manifest.document.levels.iter().flat_map(|level| &level.expectations) {
        if let Err(fault) = entry.get_ref().claim() {
            return Err(manifest.source.fault(Some(entry.span().start), Cause::BadExpectation(fault)));
        }
        let mut agents = entry.get_ref().agents.iter().flatten();
        if let Some(name) = agents.find(|name| !manifest.document.agents.contains_key(name.get_ref().as_str())) {
            return Err(manifest.unknown_agent(name.get_ref(), Some(name.span().start)));
        }
    }
    Ok(())
}

/// Each pair of names must give a file of its own, inside the output folder, even where file names ignore case.
fn check_names<'a>(
    kind: &'static str,
    names: impl Iterator<Item = &'a Spanned<String>>,
    source: &Source,
) -> Result<(), ManifestError> {
    let mut seen = HashSet::new();
    for spanned in names {
        let name = spanned.get_ref().clone();
        let cause = if name.is_empty() || name.contains(|c: char| c.is_control() || r#"./\:*?"<>|"#.contains(c)) {
            Cause::BadName { kind, name }
        } else if !seen.insert(name.to_lowercase()) {
            Cause::RepeatedName { kind, name }
        } else {
            continue;
        };
        return Err(source.fault(Some(spanned.span().start), cause));
    }
    Ok(())
}
