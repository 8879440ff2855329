//! What a failed or doubtful bake tells its caller.

use std::fs;

use navbake::{
    Agent, Area, BakeError, BakeErrorKind, Composition, FaultKind, Footing, Import, Level, ObstacleKind, Settings,
    StepChecker, Tile, TileChecker, Up, bake, bake_with,
};
use navfixtures::Builder;

use crate::common::{level, walker};

const SEED: [f32; 3] = [2.0, 0.0, 2.0];

fn yard() -> Builder {
    Builder::new().floor([0.0; 2], [6.0; 2], 0.0)
}

fn refusal(settings: Settings) -> BakeError {
    bake(&level(&yard()), &settings.seed(SEED)).unwrap_err()
}

#[test]
fn an_error_gives_the_point_or_the_name_at_fault() {
    let far = refusal(walker().seed([50.0, 0.0, 50.0]));
    assert_eq!((far.kind(), far.point(), far.name()), (BakeErrorKind::NoGround, Some([50.0, 0.0, 50.0]), None));
    let cell = refusal(walker().cell(-1.0));
    assert_eq!((cell.kind(), cell.point(), cell.name()), (BakeErrorKind::Setting, None, Some("cell")));
    let area = refusal(walker().area(Area::of_object("pond", "water")));
    assert_eq!((area.kind(), area.name()), (BakeErrorKind::Area, Some("pond")));
}

struct Disconnected;

impl StepChecker for Disconnected {
    fn bounds(&self) -> [[f32; 3]; 2] {
        [[0.0; 3], [6.0; 3]]
    }

    fn prepare<'a>(&'a self, _: &Tile) -> Box<dyn TileChecker + 'a> {
        Box::new(Disconnected)
    }
}

impl TileChecker for Disconnected {
    fn stand(&mut self, _: [f32; 3]) -> Footing {
        Footing::Blocked
    }

    fn step(&mut self, _: [f32; 3], _: [f32; 3]) -> bool {
        false
    }

    fn take_error(&mut self) -> Option<BakeError> {
        Some(BakeError::checker(SEED, "the engine has gone"))
    }
}

#[test]
fn a_checker_can_end_a_bake_with_an_error_of_its_own() {
    let error = bake_with(&Disconnected, &walker().seed(SEED)).unwrap_err();
    assert_eq!((error.kind(), error.point()), (BakeErrorKind::Checker, Some(SEED)));
    assert!(error.to_string().contains("the engine has gone"), "{error}");
}

#[test]
fn a_level_is_baked_only_for_the_up_axis_that_it_was_imported_for() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("yard.obj");
    fs::write(&file, yard().mapped(|point| Up::Z.from_y_up(point)).obj()).unwrap();
    let failure = |import: Import, up: Up| {
        let settings = walker().up(up).seed(up.from_y_up(SEED));
        bake(&Level::read(&file, &import).unwrap(), &settings).err().map(|error| error.kind())
    };
    assert_eq!(failure(Import::new().up(Up::Z), Up::Y), Some(BakeErrorKind::UpAxis));
    assert_eq!(failure(Import::new().file_up(Up::Z), Up::Z), Some(BakeErrorKind::UpAxis));
    assert_eq!(failure(Import::new().file_up(Up::Z), Up::Y), None);
    // An OBJ that is taken as it is has no axis of its own.
    assert_eq!(failure(Import::new(), Up::Z), None);
    let mixed = Composition::new().file(&file, Import::new().up(Up::Z)).file(&file, Import::new().up(Up::Y));
    assert!(mixed.read().unwrap_err().to_string().contains("an earlier file has z up"));
}

#[test]
fn a_default_that_is_out_of_range_is_named_as_a_default_with_a_round_limit() {
    let message = refusal(Settings::new(Agent::new().height(0.4))).to_string();
    assert!(message.contains("from 0 to 0.36\n") && message.contains("default step"), "{message}");
    assert!(!refusal(Settings::new(Agent::new().height(0.4).step(0.5))).to_string().contains("default"));
    bake(&level(&yard()), &Settings::new(Agent::new().height(0.4).step(0.36)).seed(SEED)).unwrap();
}

#[test]
fn an_agent_in_centimetres_is_warned_of_the_moves_that_it_left_in_metres() {
    let level = level(&yard().mapped(|point| point.map(|along| along * 100.0)));
    let warnings = |agent: Agent| {
        let baked = bake(&level, &Settings::new(agent.radius(30.0).height(180.0)).everywhere(true)).unwrap();
        baked.warnings().iter().map(ToString::to_string).collect::<String>()
    };
    let partly = warnings(Agent::new().jump_height(100.0).drop(0.0));
    assert!(partly.contains("metres: step 0.4, jump_distance 2;"), "{partly}");
    assert_eq!(warnings(Agent::new().step(40.0).walking_only()), "");
}

#[test]
fn a_map_is_not_written_under_the_name_of_a_level() {
    let folder = tempfile::tempdir().unwrap();
    assert!(bake(&level(&yard()), &walker().seed(SEED)).unwrap().write(folder.path().join("yard.GLB")).is_err());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn kinds_keep_the_names_that_scripts_know_them_by() {
    use {FaultKind::*, ObstacleKind::*};
    let obstacles =
        [Step, Narrow, Ceiling, Slope, Ledge, Gap, Drop, Closed, Unwalkable, Sealed].map(ObstacleKind::name);
    assert_eq!(obstacles.join(" "), "step narrow ceiling slope ledge gap drop closed unwalkable sealed");
    let of_maps = [NotConvex, Overlap, StrayPortal, BrokenLink, WrongConnection].map(FaultKind::name);
    assert_eq!(of_maps.join(" "), "not-convex overlap stray-portal broken-link wrong-connection");
    let of_paths = [Collision, NoGround, BeyondAbility, OtherAgent, TooSteep].map(FaultKind::name);
    assert_eq!(of_paths.join(" "), "collision no-ground beyond-ability other-agent too-steep");
}
