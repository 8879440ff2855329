//! Some [`LiveMaps`] as bytes, in the two parts of [every save](crate::format::seal).

use alloc::string::String;
use alloc::vec::Vec;
use core::borrow::Borrow;

use super::added_links::AddedLink;
use super::edited_map::EditedMap;
use super::error::require;
use super::names::Named;
use super::pool::Slab;
use super::volume::Solid;
use super::{ChangeError, Handle, LiveMaps, OffMeshLink};
use crate::format::{NONE, NameRow, Saved, Table, seal, unseal};
use crate::geometry::mix;
use crate::map::{OUTSIDE, Version};
use crate::{BadInput, LoadError, Map};

const MAGIC: [u8; 4] = *b"MPS\x1a";
/// It rises only with a change to the layout of a [`Record`]. `fixtures/golden` holds each version to its layout.
const VERSION: u32 = 1;

/// What the game has done.
struct Record {
    history: u64,
    handles: Slab<Handle>,
    /// The links, and then the volumes in the order that they were last placed.
    changes: Vec<Change>,
    grounds: Vec<Ground>,
}

struct Change {
    slot: u32,
    /// For an area or a link.
    label: Option<Label>,
    /// A volume has the first of these. A link has its ends, and whether it is two-way.
    solid: Option<Solid>,
    link: Option<([[f32; 3]; 2], bool)>,
}

struct Label {
    name: String,
    action: Option<String>,
    cost: f32,
    data: u64,
}

/// What patches have made of one body's map.
struct Ground {
    bake_id: u32,
    bounds: [[f32; 3]; 2],
    /// A `.nav` file for each patched chunk, or one for a whole map that is patched.
    files: Vec<Vec<u8>>,
    patched_seams: u32,
    joined_clusters: Vec<[u32; 2]>,
}

crate::saved!(Record { history, handles, changes, grounds });
crate::saved!(Change { slot, label, solid, link });
crate::saved!(Label { name, action, cost, data });
crate::saved!(Ground { bake_id, bounds, files, patched_seams, joined_clusters });
crate::saved!(Handle { serial, is_link });

impl LiveMaps {
    /// All their state, for a saved game: the obstacles, areas, links and patches with their ids, and the loaded chunks.
    ///
    /// Fails only if a patched map would pass 2 GiB.
    pub fn save(&self) -> Result<Vec<u8>, BadInput> {
        let grounds = self.maps.iter().map(EditedMap::ground_record).collect::<Option<_>>();
        let grounds = grounds.ok_or(BadInput::OutOfRange("map's size"))?;
        let mut record = Vec::new();
        Record { history: self.history, handles: self.handles.clone(), changes: self.changes(), grounds }
            .save(&mut record);
        let mut machinery = Vec::new();
        self.maps.iter().for_each(|edited| edited.save_machinery(&mut machinery));
        Ok(seal(MAGIC, VERSION, record, machinery))
    }

    /// The maps that gave some bytes. `maps` are the baked maps or overviews that those were [made](Self::new) from.
    ///
    /// In the version of this crate that saved them, they go on bit for bit, with the same chunks loaded. A later version
    /// keeps every change and id, and has no chunk loaded. Fails if the bytes are damaged, are from a later version, or
    /// are of other maps.
    pub fn restore<'a>(maps: impl IntoIterator<Item = impl Borrow<Map<'a>>>, bytes: &[u8]) -> Result<Self, LoadError> {
        let (record, machinery) = unseal(MAGIC, VERSION, bytes)?;
        let Record { history, handles, changes, grounds } =
            Record::load(&mut &record[..]).filter(Record::is_sound).ok_or(LoadError::Damaged("the changes"))?;
        let mut live = Self::new(maps).map_err(|_| LoadError::OtherMap)?;
        if !live.iter().map(Map::bake_id).eq(grounds.iter().map(|ground| ground.bake_id)) {
            return Err(LoadError::OtherMap);
        }
        live.history = history;
        live.handles = handles;
        live.drawn.resize_with(live.handles.slots().len(), Solid::default);
        for change in &changes {
            change.solid.iter().for_each(|solid| live.drawn[change.slot as usize].copy_shape(solid));
        }
        match machinery {
            Some(mut input) => {
                let loaded = live.maps.iter_mut().try_for_each(|edited| edited.load_machinery(&mut input));
                loaded.ok_or(LoadError::Damaged("the tables"))?;
            }
            None => live.redo(grounds, &changes).map_err(|_| LoadError::Damaged("a change or a patch"))?,
        }
        Ok(live)
    }

    fn changes(&self) -> Vec<Change> {
        let first = &self.maps[0];
        let tables = first.store.map().tables();
        let change = |slot: u32, solid, link| {
            let label = Some(first.name_of(slot)).filter(|&name| name != NONE).map(|name| {
                let NameRow { action, cost, data, .. } = tables.row(Table::Names, name);
                let action = (action != NONE).then(|| tables.action(action).into());
                Label { name: tables.name(name).into(), action, cost, data }
            });
            Change { slot, label, solid, link }
        };
        let handles = (0..).zip(self.handles.slots());
        let mut volumes = Vec::from_iter(handles.filter(|(_, it)| it.serial.is_some() && !it.is_link).map(|it| it.0));
        volumes.sort_by_key(|&slot| first.volumes.get(slot).order);
        let links = first
            .links
            .iter()
            .map(|&AddedLink { handle, ends, two_way, .. }| change(handle, None, Some((ends, two_way))));
        links
            .chain(volumes.into_iter().map(|slot| change(slot, Some(self.drawn[slot as usize].clone()), None)))
            .collect()
    }

    /// Makes the changes again, in maps that have none. Their sectors get other ids, so their versions must differ too.
    fn redo(&mut self, grounds: Vec<Ground>, changes: &[Change]) -> Result<(), ChangeError> {
        self.history = mix(self.history, 1);
        for (edited, ground) in self.maps.iter_mut().zip(grounds) {
            edited.restore_ground(ground, Version(self.history))?;
            for Change { slot, label, solid, link } in changes {
                let named = label.as_ref().map(Label::named);
                named.iter().try_for_each(|named| edited.names.check(&edited.store, named))?;
                edited.open_handle(*slot, named.as_ref());
                solid.iter().for_each(|solid| edited.put_volume(*slot, solid));
                link.iter().for_each(|&(ends, two_way)| edited.put_link(*slot, ends, two_way));
                edited.commit(Version(self.history));
            }
            edited.commit(Version(self.history));
        }
        Ok(())
    }
}

impl Record {
    /// Whether each handle that is in use has one change, which a game could have made.
    fn is_sound(&self) -> bool {
        let mut slots = Vec::from_iter(self.changes.iter().map(|change| change.slot));
        slots.sort_unstable();
        let handles = || (0..).zip(self.handles.slots());
        let mut free = self.handles.free().to_vec();
        free.sort_unstable();
        handles().filter(|(_, handle)| handle.serial.is_some()).map(|(slot, _)| slot).eq(slots)
            && handles().filter(|(_, handle)| handle.serial.is_none()).map(|(slot, _)| slot).eq(free)
            && self.changes.iter().all(|change| change.is_sound(self.handles[change.slot].is_link))
    }
}

impl Change {
    fn is_sound(&self, is_link: bool) -> bool {
        let named = self.label.as_ref().map(Label::named);
        let has_sound_name =
            named.is_none_or(|it| !it.name.is_empty() && BadInput::check_size("cost", it.cost).is_ok());
        has_sound_name
            && match (&self.solid, self.link, named.and_then(|named| named.action)) {
                (Some(_), None, None) => !is_link,
                (None, Some(([from, to], _)), Some(action)) => {
                    is_link && OffMeshLink::new("", action, from, to).cost(0.0).check().is_ok()
                }
                _ => false,
            }
    }
}

impl Label {
    fn named(&self) -> Named<'_> {
        Named { name: &self.name, action: self.action.as_deref(), cost: self.cost, data: self.data }
    }
}

impl EditedMap {
    /// `None` if a file would be too large.
    fn ground_record(&self) -> Option<Ground> {
        let map = self.store.map();
        let tables = map.tables();
        let patched = self.chunks.loaded.iter().filter(|(_, chunk)| chunk.is_patched);
        let mut files: Vec<Vec<u8>> =
            patched.map(|(&id, chunk)| self.copy_of_chunk(id, chunk)).collect::<Option<_>>()?;
        files.extend(self.chunks.copies.values().cloned());
        let is_whole = tables.world().is_none();
        if is_whole && map.changes.is_patched {
            let (mut draft, _) = self.draft_of(&Vec::from_iter(tables.baked_sectors().map(|baked| baked.0)));
            (0..map.changes.baked_names).for_each(|name| _ = tables.draft_name(name, &mut draft.names));
            // A map that has lost all its ground has no file.
            files.push(if draft.sectors.is_empty() { Vec::new() } else { draft.into_file()? });
        }
        let joined_clusters = self.joined_islands.iter().copied().filter(|_| !is_whole).collect();
        let patched_seams = self.chunks.patched_seams;
        Some(Ground { bake_id: map.bake_id(), bounds: map.meta.bounds, files, patched_seams, joined_clusters })
    }

    fn restore_ground(&mut self, ground: Ground, version: Version) -> Result<(), ChangeError> {
        for chunk in Vec::from_iter(self.store.map().loaded_chunks()) {
            self.unload(chunk)?;
            self.commit(version);
        }
        for file in &ground.files {
            if self.store.map().tables().world().is_none() {
                self.replace_whole(file)?;
                self.commit(version);
                continue;
            }
            let chunk = self.load_copy(file)?;
            self.commit(version);
            if chunk != OUTSIDE {
                self.unload(chunk)?;
                self.commit(version);
            }
        }
        let clusters = self.store.map().tables().count(Table::Clusters);
        require(ground.joined_clusters.as_flattened().iter().all(|&cluster| cluster < clusters), "the clusters")?;
        for join in ground.joined_clusters {
            self.joined_islands.insert(join);
            self.store.push(Table::Joins, join);
        }
        self.chunks.patched_seams = ground.patched_seams;
        if !ground.files.is_empty() {
            BadInput::check_place("bounds", ground.bounds[0]).and(BadInput::check_place("bounds", ground.bounds[1]))?;
            self.note_patched(ground.bounds);
        }
        Ok(())
    }

    /// Takes the ground of a file in place of all its own, and keeps its identity.
    fn replace_whole(&mut self, file: &[u8]) -> Result<(), ChangeError> {
        if file.is_empty() {
            let sectors = Vec::from_iter(self.store.map().tables().baked_sectors().map(|baked| baked.0));
            let mut replacement = self.begin_replacing(self.bounds_of(&sectors, None));
            self.remove_baked_sectors(&sectors, &mut replacement);
            self.end_replacing(None, replacement);
            return Ok(());
        }
        let mut map = Map::from_bytes_without_search_tables(file).map_err(|_| ChangeError::Damaged("a patched map"))?;
        self.check_import(&map)?;
        require(map.tables().world().is_none(), "a patched map")?;
        map.stand_in_for(self.store.map());
        *self = Self::of(&map)?;
        self.has_own_search_tables = map.search_tables().is_some();
        Ok(())
    }

    fn save_machinery(&self, out: &mut Vec<u8>) {
        self.store.save(out);
        self.store.map().search_tables().filter(|_| self.has_own_search_tables).cloned().save(out);
        self.names.save(out);
        self.index.save(out);
        self.volumes.save(out);
        self.mesh.save(out);
        self.leaps.save(out);
        self.rows.save(out);
        self.chunks.save(out);
        self.links.save(out);
        self.joined_islands.save(out);
        self.change_names.save(out);
    }

    fn load_machinery(&mut self, input: &mut &[u8]) -> Option<()> {
        self.store.load(input)?;
        if let Some(tables) = Saved::load(input)? {
            self.store.set_search_tables(tables).ok()?;
            self.has_own_search_tables = true;
        }
        (self.names, self.index, self.volumes, self.mesh) = Saved::load(input)?;
        (self.leaps, self.rows, self.chunks, self.links) = Saved::load(input)?;
        (self.joined_islands, self.change_names) = Saved::load(input)?;
        Some(())
    }
}
