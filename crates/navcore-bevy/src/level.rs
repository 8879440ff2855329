//! Which maps are in use, and what is made from them.

use bevy_asset::{AssetId, AssetServer, Assets, Handle, LoadState, UntypedAssetId};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use navcore::{BadInput, Filter, LiveMaps, Map, PathBuilder};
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
/// It goes when the level changes, and is made afresh when a map is reloaded. Components are then put back, and filters
/// keep their rules for the names that are still there. Anything else that the game did to it is lost.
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
    /// The rules of the filters that it replaced, until the links that they may name are back.
    inherited: Vec<Vec<(String, Rule)>>,
    pub(crate) roster: roster::Roster,
    pub(crate) obstacles: obstacle::Placed,
    pub(crate) links: link::Placed,
    pub(crate) awaited: streaming::Awaited,
}

enum Rule {
    Closed,
    Cost(f32),
    Forbidden,
}

impl Navigation {
    fn new(level: &NavLevel, assets: &[&NavMap], old: Option<&Self>) -> Result<Self> {
        let inherited = old.iter().flat_map(|old| old.maps.iter().zip(&old.filters)).map(rules);
        Ok(Self {
            maps: LiveMaps::new(assets.iter().map(|asset| &asset.map))?,
            filters: assets.iter().map(|_| Filter::new()).collect(),
            crowd: Crowd::new(),
            ids: level.maps.iter().map(Handle::id).collect(),
            serials: assets.iter().map(|asset| asset.serial).collect(),
            inherited: inherited.map(Result::unwrap_or_default).collect(),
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

fn rules((map, filter): (&Map<'_>, &Filter)) -> Result<Vec<(String, Rule)>, BadInput> {
    let closed = filter.closed(map)?.map(|name| (name, Rule::Closed));
    let costs = filter.costs(map)?.map(|(name, cost)| (name, Rule::Cost(cost)));
    let forbidden = filter.forbidden(map)?.map(|action| (action, Rule::Forbidden));
    Ok(closed.chain(costs).chain(forbidden).map(|(name, rule)| (name.into(), rule)).collect())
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

pub(crate) fn restore_rules(mut navigation: ResMut<Navigation>) {
    let Navigation { maps, filters, inherited, .. } = &mut *navigation;
    for ((map, filter), rules) in maps.iter().zip(filters).zip(inherited.drain(..)) {
        for (name, rule) in rules {
            // It fails only for a name that the new map does not have.
            let _ = match rule {
                Rule::Closed => filter.close(map, &name),
                Rule::Cost(cost) => filter.set_cost(map, &name, cost),
                Rule::Forbidden => filter.forbid(map, &name),
            };
        }
    }
}
