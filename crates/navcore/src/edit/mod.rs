//! Maps that change while the game runs. `edited_map.rs` says how.

mod added_links;
mod chunks;
mod copies;
mod edited_map;
mod error;
mod excerpt;
mod footprint;
mod ground;
mod index;
mod leaps;
mod link;
mod mesh;
mod names;
mod patch;
mod placed_volumes;
mod plane;
mod pool;
mod remembering;
mod replace;
mod rows;
mod saved;
mod stitching;
mod volume;

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt;
use core::ops::Index;

use crate::geometry::mix;
use edited_map::EditedMap;
pub use error::ChangeError;
pub use link::OffMeshLink;
use names::Named;
use pool::Slab;
use volume::Solid;
pub use volume::Volume;

use crate::draw::{self, Canvas};
use crate::format::NONE;
use crate::map::Version;
use crate::{BadInput, Map, Up};

/// The maps of one level, one for each body, with the obstacles, areas and links that the game has put in them.
///
/// Each change goes to every map, and takes effect at once. `&maps[n]` is a [`Map`] like any other, with the identity of
/// the one that was given, so its filters, routes and locations still serve. A clone is a snapshot, for a rollback or for
/// another thread. A call that fails changes nothing.
///
/// ```no_run
/// use navcore::{LiveMaps, Map, Volume};
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let mut maps = LiveMaps::new([Map::open("baked/keep.human.nav")?, Map::open("baked/keep.ogre.nav")?])?;
/// let barrel = maps.add_obstacle(&Volume::cylinder([5.0, 0.0, 7.0], 0.4, 1.2))?;
/// let route = maps[0].route([2.0, 0.0, 3.0], [8.0, 0.0, 12.0])?;
/// maps.remove(barrel)?;
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct LiveMaps {
    maps: Vec<EditedMap>,
    up: Up,
    handles: Slab<Handle>,
    /// A hash of the maps' identities and of every change so far.
    history: u64,
    solid: Solid,
    /// For drawing: by handle, the volume that was last put there.
    drawn: Vec<Solid>,
}

/// Stands for an obstacle, an area or a link in some [`LiveMaps`], and in the clones and saves that are made while it is
/// there. [`save_units`](crate::save_units) stores one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChangeId {
    slot: u32,
    /// The history when it was added, which tells it from whatever else has had its slot.
    serial: u64,
}

crate::saved!(ChangeId { slot, serial });

#[derive(Clone, Copy)]
struct Handle {
    /// `None` once it is removed.
    serial: Option<u64>,
    is_link: bool,
}

impl LiveMaps {
    /// Takes the baked maps, and copies their tables. Fails if there are none, their up axes differ, or one is damaged.
    ///
    /// For a streamed world, give its overview, or else any one of its chunks, and [`load`](Self::load) the rest. That map
    /// has the world's identity, so make its filters with `&maps[n]`.
    pub fn new<'a>(maps: impl IntoIterator<Item = impl Borrow<Map<'a>>>) -> Result<Self, ChangeError> {
        Self::of_edited(maps.into_iter().map(|map| EditedMap::of(map.borrow())).collect::<Result<_, _>>()?)
    }

    fn of_edited(maps: Vec<EditedMap>) -> Result<Self, ChangeError> {
        let up = maps.first().ok_or(BadInput::Empty("list of maps"))?.store.map().up();
        if maps.iter().any(|edited| edited.store.map().up() != up) {
            return Err(BadInput::OtherUp.into());
        }
        let history = maps.iter().map(|edited| edited.store.map().identity().0.into()).fold(0, mix);
        let mut live = Self { maps, up, handles: Slab::default(), history, solid: Solid::default(), drawn: Vec::new() };
        for body in 0..live.maps.len() {
            let first = live[body].loaded_chunks().next();
            first.into_iter().for_each(|chunk| live.note_chunk(body, chunk));
        }
        Ok(live)
    }

    /// The maps as they now are, in the order given.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Map<'static>> {
        self.maps.iter().map(|edited| edited.store.map())
    }

    /// Puts in a solid. Each body keeps its own radius from it, where it lies between a step above the feet and the head.
    ///
    /// Its top is not ground. It closes the part of any jump that would hit it, and any custom portal whose end it covers.
    /// It need not touch any ground. Fails if a value is not finite, a size is negative or over 10⁹, or an outline is
    /// empty or concave.
    pub fn add_obstacle(&mut self, volume: &Volume<'_>) -> Result<ChangeId, ChangeError> {
        self.add_volume(volume, None)
    }

    /// Puts in a named area, which multiplies the cost of walking where the feet are in `volume`. A filter can close it.
    ///
    /// Any number of areas may share a name, if they share a cost. Fails as [`add_obstacle`](Self::add_obstacle) does, or
    /// if the name is empty or taken, or the cost is not from 0 to 10⁹.
    pub fn add_area(&mut self, name: &str, volume: &Volume<'_>, cost: f32) -> Result<ChangeId, ChangeError> {
        BadInput::check_size("cost", cost)?;
        self.add_volume(volume, Some(&Named { name, action: None, cost, data: 0 }))
    }

    /// Puts in a custom portal. Its ends are [located](Map::locate) on the baked ground.
    ///
    /// A body that has no ground at an end goes without it, though its map knows the name. Fails if no body has ground
    /// at both, if a value is wrong, or if the name is that of something with another cost, action or data.
    pub fn add_link(&mut self, link: &OffMeshLink<'_>) -> Result<ChangeId, ChangeError> {
        link.check()?;
        let off_map = |map: &Map<'_>| {
            let is_off =
                |end: [f32; 3]| map.baked_place(end).is_none() && map.unloaded_at(map.frame.local(end).at).is_none();
            link.ends.into_iter().find(|&end| is_off(end))
        };
        if let Some(point) = off_map(&self[0])
            && self.iter().skip(1).all(|map| off_map(map).is_some())
        {
            return Err(ChangeError::OffMap { point });
        }
        let named = Named { name: link.name, action: Some(link.action), cost: link.cost, data: link.data };
        let ends = link.ends.as_flattened().iter().map(|along| along.to_bits().into());
        let id = self.open(Some(&named), ends.fold(link.two_way.into(), mix))?;
        self.change_each(|edited| edited.put_link(id.slot, link.ends, link.two_way));
        Ok(id)
    }

    /// Gives an obstacle or an area another place or shape. Fails as adding does, or if the id is stale or a link's.
    pub fn move_to(&mut self, id: ChangeId, volume: &Volume<'_>) -> Result<(), ChangeError> {
        if self.handle(id)?.is_link {
            return Err(ChangeError::NotAVolume);
        }
        self.solid.set(volume, self.up)?;
        self.history = mix(mix(self.history, id.serial), self.solid.hash());
        for edited in &mut self.maps {
            edited.take_volume(id.slot);
        }
        self.put_solid(id);
        Ok(())
    }

    /// Takes out an obstacle, an area or a link. The ground is as if it had never been there. Fails if the id is stale.
    pub fn remove(&mut self, id: ChangeId) -> Result<(), ChangeError> {
        let Handle { is_link, .. } = self.handle(id)?;
        self.handles[id.slot].serial = None;
        self.handles.remove(id.slot);
        self.history = mix(self.history, !id.serial);
        self.change_each(|edited| if is_link { edited.take_link(id.slot) } else { edited.take_volume(id.slot) });
        self.maps.iter_mut().for_each(|edited| edited.close_handle(id.slot));
        Ok(())
    }

    /// Draws the obstacles and areas that have been put in, as they were given. [`Map::draw`] draws the ground.
    pub fn draw_volumes(&self, canvas: &mut dyn Canvas) {
        for (slot, (handle, solid)) in (0..).zip(self.handles.slots().iter().zip(&self.drawn)) {
            let layer = if self.maps[0].name_of(slot) == NONE { draw::Layer::Obstacle } else { draw::Layer::Area };
            if handle.serial.is_some() && !handle.is_link && canvas.shows(layer) {
                solid.edges(self.up, &mut |ends| canvas.line(layer, ends));
            }
        }
    }

    fn add_volume(&mut self, volume: &Volume<'_>, named: Option<&Named<'_>>) -> Result<ChangeId, ChangeError> {
        self.solid.set(volume, self.up)?;
        let id = self.open(named, self.solid.hash())?;
        self.put_solid(id);
        Ok(id)
    }

    fn put_solid(&mut self, id: ChangeId) {
        for edited in &mut self.maps {
            edited.put_volume(id.slot, &self.solid);
            edited.commit(Version(self.history));
        }
        self.drawn.resize_with(self.drawn.len().max(id.slot as usize + 1), Solid::default);
        self.drawn[id.slot as usize].copy_shape(&self.solid);
    }

    /// Makes the last checks, and begins a change. `shape` is a hash of where it is.
    fn open(&mut self, named: Option<&Named<'_>>, shape: u64) -> Result<ChangeId, ChangeError> {
        let mut hash = shape;
        if let Some(named) = named {
            if named.name.is_empty() {
                return Err(BadInput::Empty("name").into());
            }
            self.maps.iter().try_for_each(|edited| edited.names.check(&edited.store, named))?;
            let text = named.name.bytes().chain([0]).chain(named.action.unwrap_or_default().bytes());
            hash = text.map(u64::from).chain([named.cost.to_bits().into(), named.data]).fold(hash, mix);
        }
        self.history = mix(mix(self.history, 0), hash);
        let is_link = named.is_some_and(|named| named.action.is_some());
        let slot = self.handles.add(Handle { serial: Some(self.history), is_link });
        self.maps.iter_mut().for_each(|edited| edited.open_handle(slot, named));
        Ok(ChangeId { slot, serial: self.history })
    }

    fn change_each(&mut self, change: impl Fn(&mut EditedMap)) {
        for edited in &mut self.maps {
            change(edited);
            edited.commit(Version(self.history));
        }
    }

    fn handle(&self, id: ChangeId) -> Result<Handle, ChangeError> {
        self.handles.get(id.slot).copied().filter(|handle| handle.serial == Some(id.serial)).ok_or(ChangeError::StaleId)
    }
}

/// The map of one body, by its place among those given. Like a slice, this panics past the last.
impl Index<usize> for LiveMaps {
    type Output = Map<'static>;

    fn index(&self, body: usize) -> &Map<'static> {
        self.maps[body].store.map()
    }
}

impl fmt::Debug for LiveMaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LiveMaps").field("maps", &self.maps.len()).field("changes", &self.handles.len()).finish()
    }
}
