//! Ground that can be entered but never left.

use navbake::{Agent, Level, Settings};
use navcore::Map;
use navfixtures::Builder;

const TERRACE: [f32; 3] = [10.0, 2.0, 3.0];
const WEST_PIT: [f32; 3] = [-2.0, 0.0, 3.0];
const EAST_PIT: [f32; 3] = [22.0, 0.0, 3.0];

/// Which of the terrace and the pits on each side of it are in each trap.
fn trapped(choose: impl FnOnce(Settings) -> Settings) -> Vec<[bool; 3]> {
    let pits = Builder::new().floor([-4.0, 0.0], [0.0, 6.0], 0.0).floor([20.0, 0.0], [26.0, 6.0], 0.0);
    let level = Level::from_triangles(&pits.block([0.0, 0.0, 0.0], [20.0, 2.0, 6.0]).triangles()).unwrap();
    let settings = choose(Settings::new(Agent::new().jump_height(0.5).drop(3.0)));
    let baked = navbake::bake(&level, &settings).unwrap();
    let map = Map::from_bytes(baked.bytes()).unwrap();
    let places = [TERRACE, WEST_PIT, EAST_PIT].map(|place| map.locate(place).ok().map(|place| place.sector()));
    let traps = navbake::traps(&map, &settings);
    traps.iter().map(|trap| places.map(|place| place.is_some_and(|place| trap.sectors().contains(&place)))).collect()
}

#[test]
fn each_pit_is_a_trap_of_its_own() {
    assert_eq!(trapped(|settings| settings.seed(TERRACE)), [[false, false, true], [false, true, false]]);
}

#[test]
fn a_pit_with_a_seed_is_no_trap() {
    assert_eq!(trapped(|settings| settings.seed(TERRACE).seed(WEST_PIT)), [[false, false, true]]);
}

#[test]
fn without_a_seed_the_largest_ground_is_home() {
    assert_eq!(trapped(|settings| settings.everywhere(true)), [[false, false, true], [false, true, false]]);
}

#[test]
fn ground_that_cannot_be_entered_is_no_trap() {
    assert!(trapped(|settings| settings.everywhere(true).seed(WEST_PIT)).is_empty());
}

#[test]
fn a_trap_has_the_area_and_the_middle_of_its_pit() {
    let pit = Builder::new().floor([20.0, 0.0], [26.0, 6.0], 0.0).block([0.0, 0.0, 0.0], [20.0, 2.0, 6.0]);
    let settings = Settings::new(Agent::new().jump_height(0.5)).seed(TERRACE);
    let traps = navbake::traps(&crate::common::map(&crate::common::level(&pit), &settings), &settings);
    let [trap] = &traps[..] else { panic!("{traps:?}") };
    // The pit is 6 by 6, less a radius all round, and the grid may cost as much again.
    assert!((4.8 * 4.8..=5.4 * 5.4).contains(&trap.area()), "{trap:?}");
    assert!(navcore::geometry::distance(trap.position(), [23.0, 0.0, 3.0]) < 0.5, "{trap:?}");
}
