//! What is refused, and how.

use navbake::{Agent, BakeErrorKind, Footing, Level, Settings, StepChecker, Tile, TileChecker, Up, bake, bake_with};
use navcore::{Map, OpenError, PathError};
use navfixtures::Builder;

use crate::common::{level, map, walker};

const SEED: [f32; 3] = [1.0, 0.0, 1.0];

fn room() -> Level {
    level(&Builder::new().floor([0.0; 2], [6.0; 2], 0.0).block([2.0, 0.0, 2.0], [3.0; 3]))
}

fn refusal(settings: &Settings) -> String {
    bake(&room(), settings).unwrap_err().to_string()
}

#[test]
fn a_seed_with_no_ground_is_named_in_the_games_axes() {
    assert!(refusal(&walker().seed(SEED).seed([50.0, 0.0, 40.0])).contains("seed (50, 0, 40) has no ground"));
    assert!(refusal(&walker().up(Up::Z).seed([50.0, 40.0, 7.0])).contains("seed (50, 40, 7) has no ground"));
}

#[test]
fn a_setting_out_of_range_is_named() {
    let agent = Agent::new();
    for (name, settings) in [
        ("radius", Settings::new(agent.clone().radius(0.0))),
        ("height", Settings::new(agent.clone().height(f32::NAN))),
        ("step", Settings::new(agent.clone().step(2.0))),
        ("slope", Settings::new(agent.clone().slope(90.0))),
        ("cell", walker().cell(-1.0)),
        ("bounds", walker().bounds([1.0; 3], [0.0; 3])),
        ("seed", walker().seed([f32::INFINITY; 3])),
    ] {
        let message = refusal(&settings.seed(SEED));
        assert!(message.starts_with(name), "{message}");
    }
}

#[test]
fn an_empty_bake_is_never_a_success() {
    let wall = level(&Builder::new().wall([0.0; 3], [5.0, 0.0, 0.0], 3.0, 0.0));
    assert_eq!(bake(&wall, &walker().everywhere(true)).unwrap_err().kind(), BakeErrorKind::Empty);
    assert_eq!(bake(&room(), &walker()).unwrap_err().kind(), BakeErrorKind::NoSeed);
}

/// A step checker whose every stand is answered by a function.
#[derive(Clone, Copy)]
struct Answering(fn([f32; 3]) -> Footing);

impl StepChecker for Answering {
    fn bounds(&self) -> [[f32; 3]; 2] {
        [[0.0; 3], [6.0; 3]]
    }

    fn prepare<'a>(&'a self, _: &Tile) -> Box<dyn TileChecker + 'a> {
        Box::new(*self)
    }
}

impl TileChecker for Answering {
    fn stand(&mut self, near: [f32; 3]) -> Footing {
        self.0(near)
    }

    fn step(&mut self, _: [f32; 3], _: [f32; 3]) -> bool {
        true
    }
}

#[test]
fn a_checkers_answer_out_of_range_is_an_error() {
    for checker in [
        Answering(|_| Footing::Ground(f32::NAN)),
        Answering(|[_, y, _]| Footing::Open(y + 5.0)),
        Answering(|[x, y, z]| Footing::Nudged([x + 1.0, y, z])),
        Answering(|[_, y, z]| Footing::Nudged([f32::NAN, y, z])),
    ] {
        assert_eq!(bake_with(&checker, &walker().seed(SEED)).unwrap_err().kind(), BakeErrorKind::Checker);
    }
}

#[test]
fn a_file_with_any_byte_changed_or_its_end_cut_off_is_refused() {
    let baked = bake(&room(), &walker().seed(SEED)).unwrap();
    assert!(Map::from_bytes(baked.bytes()).is_ok());
    for index in 0..baked.bytes().len() {
        let mut changed = baked.bytes().to_vec();
        changed[index] ^= 1 << (index % 8);
        assert!(Map::from_bytes(changed).is_err(), "byte {index} was changed");
        assert!(Map::from_bytes(&baked.bytes()[..index]).is_err(), "only {index} bytes were left");
    }
    assert!(matches!(Map::from_bytes("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n"), Err(OpenError::NotNav)));
}

#[test]
fn a_point_that_is_not_finite_is_bad_input() {
    let map = map(&room(), &walker().seed(SEED));
    assert!(matches!(map.route(SEED, [f32::NAN; 3]), Err(PathError::BadInput(_))));
}
