//! Which maps are in use, and what is made from them.

use bevy_asset::{AssetId, AssetServer, Assets, Handle, LoadState, UntypedAssetId};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use navcore::{Filter, LiveMaps, PathBuilder};
use navcrowd::Crowd;

use crate::faults::Faults;
use crate::{NavMap, link, obstacle, roster, streaming};

/// The maps to use. Change it to change level, or empty it to have none.
#[derive(Resource, Debug, Default)]
#[non_exhaustive]
pub struct NavLevel {
    /// One for each size of body. An agent's [`body`](crate::NavAgent::body) is a place in this list.
    pub maps: Vec<Handle<NavMap>>,
    /// How agents cross jumps and custom portals.
    pub builder: PathBuilder,
}

impl NavLevel {
    /// A level with one size of body.
    pub fn new(map: Handle<NavMap>) -> Self {
        Self { maps: vec![map], builder: PathBuilder::new() }
    }
}

/// The level as it now is. This resource is there once all of [`NavLevel`]'s maps have loaded.
///
/// It is removed when the level changes, and is made afresh when a map is reloaded. After a reload:
///
/// - Agents keep their places and goals, and get new member ids. One that had arrived or was blocked does not send that
///   event again. One that was in a jump or a custom portal is put at its far end.
/// - Obstacles and links that are components are put back.
/// - Filters are kept. A rule for a name that the new map lacks has no effect, and applies again if the name returns.
/// - The crowd keeps the capacities of the portals that the new map has.
/// - Anything else that the game did directly to the maps or to a member is lost.
#[derive(Resource)]
pub struct Navigation {
    /// A map for each body, with its obstacles, links and loaded chunks.
    pub maps: LiveMaps,
    /// What is closed or costly to each body's agents.
    pub filters: Vec<Filter>,
    /// Has a [member](crate::NavState::member) for each agent.
    pub crowd: Crowd,
    /// The assets that it was made from.
    ids: Vec<AssetId<NavMap>>,
    serials: Vec<u64>,
    /// The capacities of the crowd that it replaced, until the links that they may name are back.
    inherited_capacities: Vec<(String, u32)>,
    pub(crate) roster: roster::Roster,
    pub(crate) obstacles: obstacle::Placed,
    pub(crate) links: link::Placed,
    pub(crate) awaited: streaming::Awaited,
}

impl Navigation {
    fn new(level: &NavLevel, assets: &[&NavMap], old: Option<&Self>) -> Result<Self> {
        let capacities = old.iter().flat_map(|old| old.crowd.capacities());
        let filter = |body: usize| old.and_then(|old| old.filters.get(body)).cloned();
        Ok(Self {
            maps: LiveMaps::new(assets.iter().map(|asset| &asset.map))?,
            filters: (0..assets.len()).map(|body| filter(body).unwrap_or_default()).collect(),
            crowd: Crowd::new(),
            ids: level.maps.iter().map(Handle::id).collect(),
            serials: assets.iter().map(|asset| asset.serial).collect(),
            inherited_capacities: capacities.map(|(name, capacity)| (name.into(), capacity)).collect(),
            roster: old.map(|old| old.roster.successor(&old.crowd)).unwrap_or_default(),
            obstacles: Default::default(),
            links: Default::default(),
            awaited: Default::default(),
        })
    }

    pub(crate) fn up(&self) -> Vec3 {
        self.maps[0].up().from_y_up([0.0, 1.0, 0.0]).into()
    }

    /// A move that is too small to change the map for, such as a physics body makes at rest.
    pub(crate) fn tremble(&self) -> f32 {
        self.maps[0].agent_radius() / 100.0
    }
}

/// Keeps [`Navigation`] in step with the level's assets. A reload that fails leaves the old one.
pub(crate) fn open(
    level: Res<NavLevel>,
    (assets, server): (Res<Assets<NavMap>>, Res<AssetServer>),
    old: Option<Res<Navigation>>,
    mut commands: Commands,
    mut faults: Faults,
) {
    let old = old.filter(|old| level.maps.iter().map(Handle::id).eq(old.ids.iter().copied()));
    if old.is_none() {
        commands.remove_resource::<Navigation>();
    }
    if level.maps.is_empty() {
        return;
    }
    for handle in &level.maps {
        faults.check(None, "load the level", load_failure(&server, handle.into()));
    }
    let Some(loaded) = level.maps.iter().map(|handle| assets.get(handle)).collect::<Option<Vec<_>>>() else { return };
    if !old.as_ref().is_some_and(|old| loaded.iter().map(|asset| &asset.serial).eq(&old.serials))
        && let Some(new) = faults.check(None, "open the level", Navigation::new(&level, &loaded, old.as_deref()))
    {
        commands.insert_resource(new);
    }
}

pub(crate) fn load_failure(server: &AssetServer, id: UntypedAssetId) -> Result<(), impl std::error::Error + use<>> {
    match server.load_state(id) {
        LoadState::Failed(cause) => Err(cause),
        _ => Ok(()),
    }
}

pub(crate) fn restore_capacities(mut navigation: ResMut<Navigation>) {
    let Navigation { maps, crowd, inherited_capacities, .. } = &mut *navigation;
    for (name, capacity) in inherited_capacities.drain(..) {
        for map in maps.iter() {
            // It fails only on a map that does not have the portal.
            let _ = crowd.set_capacity(map, &name, capacity);
        }
    }
}
