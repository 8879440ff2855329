//! Bakes the scene in the background, and rebakes what changes.

mod meshes;
mod sources;

use std::sync::Arc;

use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task};
use bevy_transform::components::Transform;
use navbake::{Baked, Level, Rebake, Settings};
use navcore::LiveMaps;

use crate::faults::Faults;
use crate::{NavLevel, NavMap, Navigation};

/// Has the meshes of an entity and its descendants baked. They must be kept in the main world, as they are by default.
///
/// A descendant is left out if it is hidden, if its `VisibilityRange` starts away from the camera, or if it is skinned. The
/// entity that has this component is never left out, so give an invisible wall one of its own.
///
/// Moving, adding or removing one costs a rebake. For what moves all the time, use a [`NavObstacle`](crate::NavObstacle).
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct NavSource;

/// While this resource is there, it bakes every [`NavSource`] and makes that the [`NavLevel`]. When sources change, it
/// rebakes the box round them. Replace it, or empty the level, to bake afresh.
#[derive(Resource)]
pub struct NavBaker {
    bodies: Arc<[Settings]>,
    parts: meshes::Parts,
    /// The least and greatest corner of all that has changed and is not yet in the maps.
    outdated: Option<[Vec3; 2]>,
    /// For each body, a whole map, or a patch once there are `maps`.
    job: Option<Task<Result<Vec<Baked>>>>,
    /// What it baked first. Its patches since are only in [`Navigation`].
    maps: Vec<Handle<NavMap>>,
    is_busy: bool,
}

impl NavBaker {
    /// Bakes a map for each body's settings, which hold its seeds.
    pub fn new(bodies: impl IntoIterator<Item = Settings>) -> Self {
        let bodies = bodies.into_iter().collect();
        Self { bodies, parts: Default::default(), outdated: None, job: None, maps: Vec::new(), is_busy: true }
    }

    /// Whether it is baking, or waiting for its first mesh or for a scene or a mesh to load.
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    fn begin(&mut self, changed: &[Arc<Level>], maps: Option<LiveMaps>) {
        let corners =
            changed.iter().flat_map(|level| level.bounds().map(Vec3::from)).chain(self.outdated.into_iter().flatten());
        let [min, max] = corners.fold([Vec3::MAX, Vec3::MIN], |[min, max], corner| [min.min(corner), max.max(corner)]);
        self.outdated = Some([min, max]);
        let parts: Vec<Arc<Level>> = self.parts.values().filter_map(|part| part.level.clone()).collect();
        let bodies = self.bodies.clone();
        self.job = Some(AsyncComputeTaskPool::get().spawn(async move {
            let Some(maps) = maps else {
                let whole = Level::from_triangles(&parts.iter().flat_map(|part| part.triangles()).collect::<Vec<_>>())?;
                return bodies.iter().map(|settings| Ok(navbake::bake(&whole, settings)?)).collect();
            };
            let levels: Vec<&Level> = parts.iter().map(Arc::as_ref).collect();
            let rebake =
                |(body, settings)| Ok(Rebake::new(&maps, body, settings, min.into(), max.into()).levels(&levels)?);
            bodies.iter().enumerate().map(rebake).collect()
        }));
    }
}

pub(crate) fn bake(
    mut baker: ResMut<NavBaker>,
    mut scene: meshes::Scene,
    (mut level, mut assets): (ResMut<NavLevel>, ResMut<Assets<NavMap>>),
    navigation: Option<ResMut<Navigation>>,
    mut faults: Faults,
) {
    if !baker.maps.is_empty() && baker.maps != level.maps {
        *baker = NavBaker::new(baker.bodies.to_vec());
    }
    let maps = navigation.filter(|_| !baker.maps.is_empty()).map(|navigation| &mut navigation.into_inner().maps);
    let Some(job) = &mut baker.job else {
        let needs_mesh = baker.maps.is_empty();
        let changed = scene.update(&mut baker.parts, needs_mesh, &mut faults);
        if let Some(changed @ [_, ..]) = changed.as_deref() {
            baker.begin(changed, maps.cloned());
        }
        baker.is_busy = changed.is_none() || baker.job.is_some();
        return;
    };
    scene.watch(&mut faults);
    let Some(done) = check_ready(job) else { return };
    baker.job = None;
    let taken = done.and_then(|done| {
        done.iter().flat_map(Baked::warnings).for_each(|warning| log::warn!("{warning}"));
        match maps {
            Some(maps) => done.iter().enumerate().try_for_each(|(body, patch)| Ok(maps.apply(body, patch.bytes())?)),
            None => {
                let added = done.iter().map(|baked| Ok(assets.add(NavMap::from_bytes(baked.bytes().into())?)));
                added.collect::<Result<_>>().map(|maps| level.maps = maps)
            }
        }
    });
    // After a failure the box stays outdated, and is tried again with the next change.
    if faults.check(None, "bake the scene", taken).is_some() {
        (baker.outdated, baker.maps) = (None, level.maps.clone());
    }
}
