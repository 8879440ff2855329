//! A level's `source`: a path, a table that also places the file, or a list of those.

use std::fmt;
use std::path::PathBuf;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::schema::{Axis, Point};
use crate::Import;
use crate::settings::keys::set;

/// Never empty.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Sources(pub(super) Vec<SourceEntry>);

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SourceEntry {
    pub(super) file: PathBuf,
    scale: Option<f32>,
    file_up: Option<Axis>,
    rotation: Option<Point>,
    offset: Option<Point>,
    colliders_only: Option<bool>,
    #[serde(default)]
    include: Vec<String>,
    #[serde(default)]
    exclude: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    keep: Vec<String>,
}

impl SourceEntry {
    /// The level's way of importing, with this file's own keys laid over it.
    pub(super) fn import(&self, shared: Import) -> Import {
        let import = set(shared, Import::scale, self.scale);
        let import = set(import, Import::file_up, self.file_up.map(|axis| axis.0));
        let import = set(import, Import::rotation, self.rotation.map(|degrees| degrees.0));
        let import = set(import, Import::offset, self.offset.map(|offset| offset.0));
        let import = set(import, Import::colliders_only, self.colliders_only);
        let import = self.keep.iter().fold(import, Import::keep);
        self.exclude.iter().fold(self.include.iter().fold(import, Import::include), Import::exclude)
    }
}

// An untagged enum would hide which key of a table is wrong.
impl<'de> Deserialize<'de> for Sources {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Sources, D::Error> {
        deserializer.deserialize_any(SourcesVisitor)
    }
}

struct SourcesVisitor;

impl<'de> Visitor<'de> for SourcesVisitor {
    type Value = Sources;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a level file's path, a table with a `file` key, or a list of those")
    }

    fn visit_str<E: Error>(self, path: &str) -> Result<Sources, E> {
        Ok(Sources(vec![SourceEntry { file: path.into(), ..SourceEntry::default() }]))
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Sources, A::Error> {
        SourceEntry::deserialize(MapAccessDeserializer::new(table)).map(|entry| Sources(vec![entry]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Sources, A::Error> {
        let mut entries = Vec::new();
        while let Some(Sources(more)) = list.next_element()? {
            entries.extend(more);
        }
        if entries.is_empty() {
            Err(Error::custom("a level needs at least one source file"))
        } else {
            Ok(Sources(entries))
        }
    }
}
