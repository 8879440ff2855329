//! An app whose assets are copies of the golden files, and whose frames are a twentieth of a second.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_asset::{AssetPlugin, AssetServer};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use navcore_bevy::navcrowd::CrowdEvent;
use navcore_bevy::*;

/// On either side of the castle's gate.
pub(crate) const OUTSIDE: Vec3 = Vec3::new(6.0, 0.0, 5.0);
pub(crate) const INSIDE: Vec3 = Vec3::new(15.0, 0.0, 5.0);

pub(crate) struct Game {
    pub(crate) app: App,
    pub(crate) folder: tempfile::TempDir,
    pub(crate) events: Vec<NavEvent>,
    pub(crate) errors: Vec<NavError>,
}

pub(crate) fn golden(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/golden").join(file)
}

impl Game {
    pub(crate) fn with(plugin: NavPlugin) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("world")).unwrap();
        for file in ["castle.nav", "world/world.overview", "world/0_0.nav", "world/1_0.nav"] {
            fs::copy(golden(file), folder.path().join(file)).unwrap();
        }
        let assets = AssetPlugin { file_path: folder.path().to_str().unwrap().into(), ..Default::default() };
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets, plugin));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)));
        Self { app, folder, events: Vec::new(), errors: Vec::new() }
    }

    pub(crate) fn new() -> Self {
        Self::with(NavPlugin::default())
    }

    pub(crate) fn on(file: &'static str) -> Self {
        let mut game = Self::new();
        game.choose(file);
        game.wait(|game| game.app.world().contains_resource::<Navigation>());
        game
    }

    pub(crate) fn choose(&mut self, file: &'static str) {
        let level = NavLevel::new(self.server().load(file));
        self.app.insert_resource(level);
    }

    pub(crate) fn server(&self) -> &AssetServer {
        self.app.world().resource()
    }

    pub(crate) fn navigation(&mut self) -> &mut Navigation {
        self.app.world_mut().resource_mut::<Navigation>().into_inner()
    }

    pub(crate) fn spawn(&mut self, at: Vec3, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn((Transform::from_translation(at), bundle)).id()
    }

    pub(crate) fn despawn(&mut self, entity: Entity) {
        assert!(self.app.world_mut().despawn(entity));
    }

    pub(crate) fn walker(&mut self, at: Vec3, target: impl Into<NavTarget>) -> Entity {
        self.spawn(at, NavAgent::new(0.3, 3.0).toward(target))
    }

    pub(crate) fn agent(&mut self, entity: Entity) -> &mut NavAgent {
        self.app.world_mut().get_mut::<NavAgent>(entity).unwrap().into_inner()
    }

    pub(crate) fn transform(&mut self, entity: Entity) -> &mut Transform {
        self.app.world_mut().get_mut::<Transform>(entity).unwrap().into_inner()
    }

    pub(crate) fn state(&self, entity: Entity) -> NavState {
        *self.app.world().get(entity).unwrap()
    }

    pub(crate) fn has_ground(&mut self, point: [f32; 3]) -> bool {
        self.navigation().maps[0]
            .locate(point)
            .is_ok_and(|found| Vec3::from(found.position()).distance(point.into()) < 0.01)
    }

    pub(crate) fn count(&self, entity: Entity, kind: CrowdEvent) -> usize {
        self.events.iter().filter(|event| event.entity == entity && event.kind == kind).count()
    }

    pub(crate) fn play(&mut self, frames: usize) {
        for _ in 0..frames {
            self.app.update();
            self.events.extend(self.app.world_mut().resource_mut::<Messages<NavEvent>>().drain());
            self.errors.extend(self.app.world_mut().resource_mut::<Messages<NavError>>().drain());
        }
    }

    /// Plays until something that another thread does has come about.
    #[track_caller]
    pub(crate) fn wait(&mut self, has_happened: impl Fn(&mut Self) -> bool) {
        let began = Instant::now();
        self.play(1);
        while !has_happened(self) {
            assert!(began.elapsed() < Duration::from_secs(60), "it never happened: {:?}", self.errors);
            std::thread::sleep(Duration::from_millis(1));
            self.play(1);
        }
    }
}
