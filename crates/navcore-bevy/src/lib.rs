//! Pathfinding and crowds for Bevy.
//!
//! Add [`NavPlugin`], name a map in [`NavLevel`], and give entities a [`NavAgent`]. Each then has a [`NavState`] and
//! sends [`NavEvent`]s. [`NavObstacle`], [`NavLink`] and [`NavStreamer`] change the map as their entities move, and
//! [`Navigation`] holds it for the game's own queries.

mod agent;
mod asset;
#[cfg(feature = "bake")]
mod bake;
mod faults;
#[cfg(feature = "gizmos")]
mod gizmos;
mod level;
mod link;
mod motion;
mod obstacle;
mod orders;
mod placement;
mod reload;
mod roster;
mod streaming;

use bevy_app::{App, Plugin, Update};
use bevy_asset::AssetApp;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};

pub use agent::{NavAgent, NavEvent, NavState, NavTarget};
pub use asset::NavMap;
#[cfg(feature = "bake")]
pub use bake::{NavBaker, NavSource};
pub use faults::NavError;
#[cfg(feature = "gizmos")]
pub use gizmos::NavGizmos;
pub use level::{NavLevel, Navigation};
pub use link::NavLink;
#[cfg(feature = "bake")]
pub use navbake;
pub use obstacle::NavObstacle;
pub use streaming::NavStreamer;
pub use {navcore, navcrowd};

/// Add it after Bevy's `AssetPlugin`, which is one of `DefaultPlugins`. By default it runs in `Update`.
#[derive(Debug)]
pub struct NavPlugin {
    schedule: InternedScheduleLabel,
}

/// All that the plugin does in a frame. Set targets before it, and read [`NavState`] after it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NavSystems;

impl NavPlugin {
    /// Runs in another schedule, such as the `FixedUpdate` of a physics engine.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for NavPlugin {
    fn default() -> Self {
        Self::in_schedule(Update)
    }
}

impl Plugin for NavPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<NavMap>()
            .register_asset_loader(asset::Loader)
            .init_resource::<NavLevel>()
            .init_resource::<faults::Reported>()
            .add_message::<NavEvent>()
            .add_message::<NavError>();

        let ground = (streaming::stream, obstacle::follow, link::follow, level::restore_capacities).chain();
        let units = (roster::enlist, orders::give, motion::advance).chain();
        let on_the_map = (ground, units).chain().distributive_run_if(resource_exists::<Navigation>);
        let off_the_map = motion::stand.run_if(not(resource_exists::<Navigation>));
        let frame = (faults::begin_frame, level::open, on_the_map, off_the_map);
        app.add_systems(self.schedule, frame.chain().in_set(NavSystems));

        #[cfg(feature = "bake")]
        app.add_systems(
            self.schedule,
            bake::bake
                .run_if(resource_exists::<NavBaker>)
                .after(faults::begin_frame)
                .before(level::open)
                .in_set(NavSystems),
        );
        #[cfg(feature = "gizmos")]
        app.add_systems(
            bevy_app::PostUpdate,
            gizmos::draw.run_if(resource_exists::<NavGizmos>).run_if(resource_exists::<Navigation>).after(NavSystems),
        );
    }
}
