//! Loads and unloads chunks, and applies patches. `body` is an index into the maps, one for each size of agent.

use alloc::boxed::Box;

use super::edited_map::EditedMap;
use super::excerpt::Window;
use super::{ChangeError, LiveMaps};
use crate::format::Excerpt;
use crate::geometry::mix;
use crate::map::Version;
use crate::{BadInput, ChunkId, Map, SearchTables};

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
        let id = self.map_mut(body)?.load(chunk)?;
        self.note_chunk(body, id);
        Ok(id)
    }

    /// Takes a chunk out of the map of one body. The obstacles, areas, links and patches there are kept for when it
    /// returns, and routes past it still allow for them.
    ///
    /// Returns `true`, since every chunk can be unloaded. Fails if it is not loaded.
    pub fn unload(&mut self, body: usize, chunk: ChunkId) -> Result<bool, ChangeError> {
        self.map_mut(body)?.unload(chunk)?;
        self.note_chunk(body, chunk);
        Ok(true)
    }

    /// Replaces some baked ground of one body's map with a patch from `navbake::Rebake`. Obstacles, areas and links stay.
    ///
    /// The patch must have been made from a map that was opened from the same file, or the same world of chunks, and that
    /// had the same baked ground near the rebaked box. So apply each patch once, in the order in which that map took them.
    ///
    /// Fails, and changes nothing, if the patch is for another map, the ground near its box differs, it needs a chunk
    /// that is not loaded, or it is damaged.
    pub fn apply(&mut self, body: usize, patch: &[u8]) -> Result<(), ChangeError> {
        let patch = Map::map_or_patch(Box::new(patch)).map_err(ChangeError::of_patch)?;
        self.map_mut(body)?.apply(&patch)?;
        self.commit_ground_change(body, patch.identity().0.into());
        Ok(())
    }

    /// A copy of the baked ground that overlaps some boxes. `navbake` makes a patch from it.
    #[doc(hidden)]
    pub fn excerpt(&self, body: usize, windows: &[Window]) -> Result<Excerpt, ChangeError> {
        self.maps.get(body).ok_or(BadInput::OutOfRange("body"))?.excerpt(windows)
    }

    /// A hash of the baked ground in a box. `navbake` puts it in a patch, which then applies only to the same ground.
    #[doc(hidden)]
    pub fn digest(&self, body: usize, window: Window) -> Result<u64, ChangeError> {
        self.maps.get(body).ok_or(BadInput::OutOfRange("body"))?.digest(window)
    }

    /// Gives one body's map new [`SearchTables`], which may have been begun before its latest changes.
    ///
    /// This counts as a change, since other routes may now be found. Fails if they were built for another bake.
    pub fn set_search_tables(&mut self, body: usize, tables: SearchTables) -> Result<(), ChangeError> {
        let key = tables.fingerprint();
        self.map_mut(body)?.store.set_search_tables(tables)?;
        self.maps[body].has_own_search_tables = true;
        self.commit_ground_change(body, key);
        Ok(())
    }

    fn map_mut(&mut self, body: usize) -> Result<&mut EditedMap, BadInput> {
        self.maps.get_mut(body).ok_or(BadInput::OutOfRange("body"))
    }

    /// Commits the loading or unloading of a chunk.
    pub(super) fn note_chunk(&mut self, body: usize, chunk: ChunkId) {
        /// Keeps the key of a chunk apart from that of a patch, which has 32 bits.
        const CHUNK_TAG: u64 = 1 << 48;
        let [x, z] = chunk.square().map(u64::from);
        self.commit_ground_change(body, CHUNK_TAG | z << 16 | x);
    }

    /// Commits a change to one map. Its new version is a hash of the changes so far, and `key` identifies this one.
    fn commit_ground_change(&mut self, body: usize, key: u64) {
        self.history = mix(mix(self.history, body as u64), key);
        self.maps[body].commit(Version(self.history));
    }
}
