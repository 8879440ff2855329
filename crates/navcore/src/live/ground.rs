//! The calls that change the baked ground of a body's map.

use alloc::boxed::Box;

use super::excerpt::Window;
use super::layer::Layer;
use super::{ChangeError, LiveMaps, mix};
use crate::format::Excerpt;
use crate::map::Version;
use crate::{BadInput, ChunkId, Map};

impl LiveMaps {
    /// Copies a chunk into the map of one body, joins it to those that are loaded, and cuts in the obstacles there.
    ///
    /// Fails if it is not a chunk of that map's world, is already loaded, or is damaged.
    ///
    /// ```no_run
    /// use navcore::{LiveMaps, Map};
    /// # fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// let mut maps = LiveMaps::new([Map::open("world/world.overview")?])?;
    /// let near: Vec<_> = maps[0].chunks_near([2.0, 0.0, 3.0], 200.0)?.collect();
    /// for chunk in near {
    ///     maps.load(0, &Map::open(format!("world/{chunk}.nav"))?)?;
    /// }
    /// # Ok(()) }
    /// ```
    pub fn load(&mut self, body: usize, chunk: &Map<'_>) -> Result<ChunkId, ChangeError> {
        let id = self.layer(body)?.load(chunk)?;
        self.note_chunk(body, id);
        Ok(id)
    }

    /// Takes a chunk out of the map of one body. Obstacles, areas and links there are kept for when it returns.
    ///
    /// Returns `false` for a chunk that a patch has changed, which stays loaded. Fails if it is not loaded.
    pub fn unload(&mut self, body: usize, chunk: ChunkId) -> Result<bool, ChangeError> {
        let has_gone = self.layer(body)?.unload(chunk)?;
        if has_gone {
            self.note_chunk(body, chunk);
        }
        Ok(has_gone)
    }

    /// Replaces some baked ground of one body's map with a patch from `navbake::Rebake`. Obstacles, areas and links stay.
    ///
    /// The patch may have been made from any copy of the map that has the same baked ground there. Fails if it is for
    /// another map or state, touches a chunk that is not loaded, or is damaged.
    #[inline]
    pub fn apply(&mut self, body: usize, patch: &[u8]) -> Result<(), ChangeError> {
        let patch = Map::map_or_patch(Box::new(patch)).map_err(ChangeError::of_patch)?;
        self.layer(body)?.apply(&patch)?;
        self.note(body, patch.identity().0.into());
        Ok(())
    }

    /// The baked ground that meets some boxes of ticks. `navbake` shares this.
    #[doc(hidden)]
    #[inline]
    pub fn excerpt(&self, body: usize, windows: &[Window]) -> Result<Excerpt, ChangeError> {
        self.layers.get(body).ok_or(BadInput::OutOfRange("body"))?.excerpt(windows)
    }

    /// What a patch of that ground must hold. `navbake` shares this.
    #[doc(hidden)]
    #[inline]
    pub fn digest(&self, body: usize, window: Window) -> Result<u64, ChangeError> {
        self.layers.get(body).ok_or(BadInput::OutOfRange("body"))?.digest(window)
    }

    fn layer(&mut self, body: usize) -> Result<&mut Layer, BadInput> {
        self.layers.get_mut(body).ok_or(BadInput::OutOfRange("body"))
    }

    pub(super) fn note_chunk(&mut self, body: usize, chunk: ChunkId) {
        let [x, z] = chunk.square().map(u64::from);
        self.note(body, 1 << 48 | z << 16 | x);
    }

    /// Ends a change to one map, which `word` tells from others.
    fn note(&mut self, body: usize, word: u64) {
        self.history = mix(mix(self.history, body as u64), word);
        self.layers[body].write_rows(Version(self.history));
    }
}
