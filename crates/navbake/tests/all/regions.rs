//! Bakes of many tiles and storeys: what is kept, what is asked of a checker, and what is refused.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use navbake::{Agent, BakeErrorKind, MeshChecker, Settings, StepChecker, Tile, TileChecker, bake, bake_with};
use navcore::Map;
use navfixtures::{Builder, CITY_START, city, turn};
use proptest::prop_assert;

use crate::common::{for_scenes, level, map, walker};

/// A checker as a game would write it: with the documented methods alone.
struct Documented<'a> {
    inner: MeshChecker<'a>,
    prepared: Mutex<Vec<[i32; 3]>>,
}

struct DocumentedTile<'a>(Box<dyn TileChecker + 'a>);

impl StepChecker for Documented<'_> {
    fn bounds(&self) -> [[f32; 3]; 2] {
        self.inner.bounds()
    }

    fn prepare<'a>(&'a self, tile: &Tile) -> Box<dyn TileChecker + 'a> {
        self.prepared.lock().unwrap().push(tile.to_game([0.0; 3]).map(|along| along.round() as i32));
        Box::new(DocumentedTile(self.inner.prepare(tile)))
    }
}

impl TileChecker for DocumentedTile<'_> {
    fn stand(&mut self, near: [f32; 3]) -> navbake::Footing {
        self.0.stand(near)
    }

    fn step(&mut self, from: [f32; 3], to: [f32; 3]) -> bool {
        self.0.step(from, to)
    }

    fn floors(&mut self, at: [f32; 2], heights: &mut Vec<f32>) {
        self.0.floors(at, heights);
    }

    fn is_clear(&mut self, sweep: &navbake::Sweep) -> bool {
        self.0.is_clear(sweep)
    }
}

/// A road of 60 tiles, which is more than the baker keeps checkers for. It has a low wall to jump in each third one.
fn road() -> Builder {
    let wall = |level: Builder, number: u8| {
        let x = 100.0 * f32::from(number) + 50.0;
        level.block([x, 0.0, -1.0], [x + 0.2, 0.8, 3.0])
    };
    (0..23).fold(Builder::new().floor([0.0; 2], [2300.0, 2.0], 0.0), wall)
}

#[test]
fn a_checker_of_ones_own_is_prepared_only_for_tiles_at_or_beside_the_flood() {
    let level = level(&road().floor([0.0, 100.0], [9.0, 109.0], 0.0));
    let checker = Documented { inner: MeshChecker::new(&level), prepared: Mutex::default() };
    let baked = bake_with(&checker, &Settings::new(Agent::new()).seed([1.0, 0.0, 1.0]).threads(4)).unwrap();
    assert!(Map::from_bytes(baked.bytes()).unwrap().route([1.0, 0.0, 1.0], [2299.0, 0.0, 1.0]).is_ok());
    let prepared = checker.prepared.into_inner().unwrap();
    // The road is 2,300 long, and a tile is 38.25. The floor at z = 100 is in the third row of tiles.
    let columns = BTreeSet::from_iter(prepared.iter().map(|corner| corner[0]));
    assert_eq!(columns.range(-37..2300).count(), 61, "{columns:?}");
    assert!(columns.iter().all(|x| (-77..2339).contains(x)), "{columns:?}");
    assert!(prepared.iter().all(|corner| corner[2] < 60), "{prepared:?}");
}

#[test]
fn the_bytes_are_the_same_on_any_number_of_threads_when_checkers_are_dropped() {
    let level = level(&road().turned(3.0));
    let settings = Settings::new(Agent::new()).seed(turn([1151.0, 0.0, 1.0], 3.0));
    let [one, three] = [1, 3].map(|threads| bake(&level, &settings.clone().threads(threads)).unwrap());
    assert!(one.bytes() == three.bytes() && one.area() > 2200.0, "{}", one.area());
}

#[test]
fn flooding_in_blocks_finds_the_ground_that_flooding_node_by_node_does() {
    let same = |level: &navbake::Level, settings: &Settings| {
        let checker = Documented { inner: MeshChecker::new(level), prepared: Mutex::default() };
        let areas = [bake(level, settings), bake_with(&checker, settings)].map(|it| it.map_or(0.0, |it| it.area()));
        // Cuts may differ where storeys are numbered in another order, and each cut trims a little.
        (areas[0] - areas[1]).abs() <= 0.003 * areas[1]
    };
    assert!(same(&level(&city(90.0, 2)), &walker().seed(CITY_START)));
    for_scenes(32, |scene| {
        let corner = turn([4.2, 0.0, 4.2], scene.degrees);
        prop_assert!(same(&scene.level(), &scene.settings().everywhere(false).seed(corner)));
        Ok(())
    });
}

#[test]
fn every_storey_of_a_tower_is_reached_from_the_top_or_from_the_bottom() {
    let storey = |level: Builder, number: u8| {
        let y = 2.2 * f32::from(number);
        let landings = level.floor([0.0; 2], [9.0, 3.0], y).floor([0.0, 3.0], [2.0, 5.0], y);
        landings.floor([7.0, 3.0], [9.0, 5.0], y + 2.2).ramp([2.0, y, 4.2], [7.0, y + 2.2, 4.2], 1.6)
    };
    let tower = level(&(0..30).fold(Builder::new(), storey).turned(20.0));
    let ends = [0.0, 29.0 * 2.2].map(|y| turn([4.0, y, 1.0], 20.0));
    for seed in ends {
        let map = map(&tower, &walker().seed(seed));
        assert_eq!(navbake::check_invariants(&map), []);
        assert!(map.route(ends[0], ends[1]).unwrap().length() > 29.0 * 10.0);
    }
}

#[test]
fn a_level_in_centimetres_is_warned_of_first_and_refused_before_any_flooding() {
    let hills =
        Builder::new().terrain([0.0; 2], [12_000.0; 2], 400.0, |x, z| 20.0 * (x / 900.0).sin() * (z / 700.0).sin());
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&heard);
    let settings = walker().seed([2.0, 0.0, 2.0]).on_progress(move |now| {
        log.lock().unwrap().push((now.stage().to_owned(), now.warning().map(ToString::to_string)));
    });
    assert_eq!(bake(&level(&hills), &settings).unwrap_err().kind(), BakeErrorKind::TooLarge);
    let heard = heard.lock().unwrap();
    // 12 km is 313.7 tiles of 38.25.
    assert!(heard[0].1.as_ref().is_some_and(|it| it.contains("scale") && it.contains("9842")), "{:?}", heard[0]);
    assert!(heard.iter().all(|(stage, _)| stage != "flooding"));
}

#[test]
fn a_yard_on_a_plain_that_is_past_the_limit_still_bakes() {
    let plain = Builder::new().floor([-8000.0; 2], [8000.0; 2], 0.0);
    let fence = |level: Builder, quarter: u8| {
        level.with(
            Builder::new().wall([-50.0, 0.0, 50.0], [50.0, 0.0, 50.0], 3.0, 0.0).turned(90.0 * f32::from(quarter)),
        )
    };
    let area = bake(&level(&(0..4).fold(plain, fence)), &walker().seed([0.0; 3])).unwrap().area();
    assert!((9700.0..9900.0).contains(&area), "{area}");
}
