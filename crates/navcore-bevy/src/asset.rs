//! Maps as assets.

use std::sync::atomic::{AtomicU64, Ordering};

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use navcore::{Map, OpenError};

/// A `.nav` file, or a streamed world's overview, as it was baked.
///
/// Other crates also use that extension, so its loader claims none and is chosen by the handle's type.
#[derive(Asset, TypePath, Debug)]
pub struct NavMap {
    pub(crate) map: Map<'static>,
    /// Tells it from the asset that it replaces when the file is reloaded.
    pub(crate) serial: u64,
}

impl NavMap {
    /// Checks a file's bytes, and keeps them.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, OpenError> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Ok(Self { map: Map::from_bytes(bytes)?, serial: MADE.fetch_add(1, Ordering::Relaxed) })
    }
}

#[derive(TypePath)]
pub(crate) struct Loader;

impl AssetLoader for Loader {
    type Asset = NavMap;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> Result<NavMap, BevyError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(NavMap::from_bytes(bytes)?)
    }
}
