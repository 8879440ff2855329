//! What an output was baked from. It is kept inside the file, so the two cannot be parted.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::LazyLock;

use navcore::Map;
use navcore::shared_source::SHARED_SOURCE;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::Source;
use super::job::Pairing;
use crate::tables::{optional_table, with_optional_table};
use crate::{BakeError, Baked, Level, Warning};

/// The table that holds a [`Stamp`], as JSON. navcore skips it.
const TAG: [u8; 4] = *b"FROM";
/// The version, and digests of the source, since a baker from git changes within one version. The first is of this
/// crate, from `build.rs`. The second is of the code that it takes from navcore, whatever git did to line endings.
static BAKER: LazyLock<String> = LazyLock::new(|| {
    let shared = XxHash3_128::oneshot(SHARED_SOURCE.concat().replace('\r', "").as_bytes());
    format!("{}+{}.{:016x}", env!("CARGO_PKG_VERSION"), env!("NAVBAKE_SOURCE_DIGEST"), shared as u64)
});

#[derive(Deserialize, Serialize)]
struct Stamp {
    baker: String,
    settings: String,
    files: Vec<FileDigest>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<KeptWarning>,
    #[serde(default)]
    origin: Option<Origin>,
}

/// The file names of an output and of the manifest that wrote it. They tell it from a copy that the user has made, and
/// from the output of another manifest in the same folder.
#[derive(Deserialize, Serialize, PartialEq)]
pub(super) struct Origin {
    manifest: String,
    output: String,
}

impl Origin {
    pub(super) fn new(manifest: &Source, output: &Path) -> Origin {
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Origin { manifest: name(&manifest.path), output: name(output) }
    }

    pub(super) fn recorded_in(file: &Path) -> Option<Origin> {
        let bytes = file.is_file().then(|| std::fs::read(file))?.ok()?;
        Stamp::of(&bytes)?.origin
    }
}

impl Stamp {
    fn of(map: &[u8]) -> Option<Stamp> {
        serde_json::from_slice(optional_table(map, TAG)?).ok()
    }
}

/// A [`Warning`], kept so that it is not lost to whoever finds the file up to date.
#[derive(Deserialize, Serialize)]
struct KeptWarning {
    /// As [`portable`] gives it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    position: Option<[f32; 3]>,
}

/// One of a level's files. Listing them all lets a later bake check a glTF's buffers without parsing it.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct FileDigest {
    /// As [`portable`] gives it.
    path: String,
    /// `None` for what cannot be read twice, such as a pipe. That is never up to date.
    digest: Option<String>,
}

/// Why an output must be baked again.
#[derive(Debug, thiserror::Error)]
pub(super) enum Staleness {
    #[error("is missing")]
    Missing,
    #[error("cannot be used: {0}")]
    Unusable(String),
    #[error("is stale: it was not baked from a manifest")]
    Unstamped,
    #[error("is stale: it was baked by navbake {0:?}, and this is {this:?}", this = *BAKER)]
    Baker(String),
    #[error("is stale: it was baked with other settings")]
    Settings,
    #[error("is stale: {0:?} has changed")]
    File(String),
    #[error("is stale: its chunks are not those of the map beside it")]
    Chunks,
    #[error("is stale: it holds chunks, and its level has no chunk_size")]
    NoChunkSize,
    #[error("is stale: the manifest no longer has its level or its agent")]
    Orphan,
}

pub(super) fn digests(level: &Level, manifest: &Source) -> Vec<FileDigest> {
    level.files().map(|file| FileDigest { path: portable(file, manifest), digest: digest_of_file(file) }).collect()
}

/// A path from the manifest's folder, with `/`, so that every checkout bakes the same bytes, however the manifest's own
/// path was typed.
fn portable(file: &Path, manifest: &Source) -> String {
    let folder = manifest.resolve(".");
    let whole = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let spellings = [std::path::absolute(&folder), folder.canonicalize()];
    let inside = spellings.iter().flatten().find_map(|folder| whole.strip_prefix(folder).ok());
    inside.unwrap_or(&whole).to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

impl Pairing<'_> {
    /// A fresh bake's bytes, with their stamp.
    pub(super) fn stamped(&self, baked: &Baked, files: &[FileDigest]) -> Result<Vec<u8>, BakeError> {
        let keep = |Warning { file, message, position }: &Warning| KeptWarning {
            file: file.as_ref().map(|file| portable(file, &self.manifest.source)),
            message: message.clone(),
            position: *position,
        };
        let warnings = baked.warnings().iter().map(keep).collect();
        let stamp = Stamp {
            baker: BAKER.clone(),
            settings: self.digest_of_settings(),
            files: files.to_vec(),
            warnings,
            origin: Some(Origin::new(&self.manifest.source, &self.output())),
        };
        with_optional_table(baked.bytes(), TAG, serde_json::to_vec(&stamp).expect("a stamp holds only text"))
    }

    /// The map that is already there and the warnings of its bake, if a bake would give the same one.
    pub(super) fn up_to_date(&self) -> Result<(Map<'static>, Vec<Warning>), Staleness> {
        let path = self.output();
        if !path.is_file() {
            return Err(Staleness::Missing);
        }
        let bytes = std::fs::read(path).map_err(|error| Staleness::Unusable(error.to_string()))?;
        let stamp = Stamp::of(&bytes);
        let map =
            Map::from_bytes_without_search_tables(bytes).map_err(|error| Staleness::Unusable(error.to_string()))?;
        let stamp = stamp.ok_or(Staleness::Unstamped)?;
        if stamp.baker != *BAKER {
            return Err(Staleness::Baker(stamp.baker));
        }
        if stamp.settings != self.digest_of_settings() {
            return Err(Staleness::Settings);
        }
        let has_changed = |file: &FileDigest| {
            file.digest.is_none() || file.digest != digest_of_file(&self.manifest.source.resolve(&file.path))
        };
        if let Some(file) = stamp.files.into_iter().find(has_changed) {
            return Err(Staleness::File(file.path));
        }
        let restore = |KeptWarning { file, message, position }| Warning {
            file: file.map(|file| self.manifest.source.resolve(file)),
            message,
            position,
        };
        Ok((map, stamp.warnings.into_iter().map(restore).collect()))
    }

    /// Of values, not of text, so that comments, layout, other levels and expectations do not count.
    fn digest_of_settings(&self) -> String {
        // JSON would write a NaN as it writes a missing value.
        let tables = [toml::to_string(self.agent), toml::to_string(self.level)];
        let text = tables.map(|table| table.expect("it was read from TOML")).join("\n");
        format!("{:032x}", XxHash3_128::oneshot(text.as_bytes()))
    }
}

fn digest_of_file(path: &Path) -> Option<String> {
    let digest = || -> io::Result<String> {
        let (mut file, mut hasher) = (BufReader::new(File::open(path)?), XxHash3_128::new());
        while let length @ 1.. = file.fill_buf()?.len() {
            hasher.write(file.buffer());
            file.consume(length);
        }
        Ok(format!("{:032x}", hasher.finish_128()))
    };
    path.is_file().then(digest)?.ok()
}
