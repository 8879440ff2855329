//! Loads and unloads a world's chunks round chosen entities.

use std::collections::{BTreeMap, BTreeSet};

use bevy_asset::{AssetPath, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use bevy_transform::helper::TransformHelper;
use navcore::{ChunkId, Route};

use crate::faults::Faults;
use crate::level::load_failure;
use crate::{NavAgent, NavLevel, NavMap, NavState, Navigation};

/// A chunk stays until it is this many times the reach away, so that pacing to and fro does not reload it.
const KEPT: f32 = 1.25;

/// Keeps the chunks round its entity loaded, when the level's map is an overview. They are read from the overview's
/// folder. On an agent, it also loads the far end of a portal that the agent is nearing.
///
/// While there is any streamer, chunks that are far from all of them are unloaded.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
#[non_exhaustive]
pub struct NavStreamer {
    /// How far from the entity there must be ground.
    pub reach: f32,
}

impl NavStreamer {
    /// A streamer with a reach.
    pub fn new(reach: f32) -> Self {
        Self { reach }
    }
}

/// The chunks that have been asked for and are not yet in the maps, by body.
pub(crate) type Awaited = BTreeMap<(usize, ChunkId), Handle<NavMap>>;

type Traveller = (&'static NavAgent, &'static NavState);

pub(crate) fn stream(
    mut navigation: ResMut<Navigation>,
    (level, assets, server): (Res<NavLevel>, Res<Assets<NavMap>>, Res<AssetServer>),
    streamers: Query<(Entity, &NavStreamer, Option<Traveller>)>,
    places: TransformHelper,
    mut faults: Faults,
) {
    let Navigation { maps, crowd, awaited, .. } = &mut *navigation;
    if streamers.is_empty() {
        return awaited.clear();
    }
    for (body, overview) in level.maps.iter().enumerate() {
        let (map, mut wanted, mut kept) = (&maps[body], BTreeSet::new(), BTreeSet::new());
        let loaded: BTreeSet<_> = map.loaded_chunks().collect();
        for (entity, &NavStreamer { reach }, agent) in &streamers {
            if let Some(place) = faults.check(entity, "stream", places.compute_global_transform(entity)) {
                for (chunks, reach) in [(&mut wanted, reach), (&mut kept, reach * KEPT)] {
                    let near = map.chunks_near(place.translation().into(), reach);
                    chunks.extend(faults.check(entity, "stream", near).into_iter().flatten());
                }
            }
            let id = agent.filter(|(agent, _)| usize::from(agent.body) == body).and_then(|(_, state)| state.member);
            let Some(member) = id.and_then(|id| crowd.member(id).ok()) else { continue };
            // A portal may lead out of reach. Its far end must come, and stay until the agent is through.
            wanted.extend(
                member.chunks_ahead().first().filter(|_| member.distance_left().is_none_or(|left| left <= reach)),
            );
            let corners = member.route().into_iter().flat_map(Route::corners);
            kept.extend(corners.flat_map(|corner| map.chunks_near(corner, 0.0)).flatten());
            if member.is_planning() {
                kept.extend(&loaded);
            }
        }
        kept.extend(&wanted);
        for &chunk in loaded.difference(&kept) {
            faults.check(None, format_args!("unload chunk {chunk}"), maps.unload(body, chunk));
        }
        for &chunk in wanted.difference(&loaded) {
            let folder = overview.path().ok_or("its overview was not loaded from a file");
            if let Some(path) = faults.check(None, format_args!("load chunk {chunk}"), folder) {
                awaited.entry((body, chunk)).or_insert_with(|| server.load(beside(path, chunk)));
            }
        }
        awaited.retain(|(of, chunk), _| *of != body || (kept.contains(chunk) && !loaded.contains(chunk)));
    }

    // One that fails stays, so it is read again only if its file changes.
    awaited.retain(|&(body, chunk), handle| {
        let task = format_args!("load chunk {chunk}");
        faults.check(None, task, load_failure(&server, handle.id().into()));
        assets.get(&*handle).and_then(|asset| faults.check(None, task, maps.load(body, &asset.map))).is_none()
    });
}

fn beside(overview: &AssetPath<'_>, chunk: ChunkId) -> AssetPath<'static> {
    AssetPath::from(overview.path().with_file_name(format!("{chunk}.nav"))).with_source(overview.source().clone_owned())
}
