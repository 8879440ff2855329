//! Walkers and steered bodies on a map that changes round them.

use navbake::{Agent, Settings};
use navcore::behaviour::{Mover, Status, Walker};
use navcore::{Advice, Filter, Hint, LiveMaps, PathBuilder, Planner, Pose, Steering, Volume};

use crate::common::apart;
use crate::obstacles::{EAST, WEST, barrier, block, chasm, live, yard};

const FRAME: f32 = 1.0 / 30.0;
const SPEED: f32 = 3.0;

struct Game {
    maps: LiveMaps,
    planner: Planner,
    unit: Walker,
}

impl Game {
    fn new(maps: LiveMaps) -> Self {
        let mut unit = Walker::new(&maps[0], WEST, SPEED, PathBuilder::new()).unwrap();
        unit.go_to(EAST).unwrap();
        Self { maps, planner: Planner::new(), unit }
    }

    fn frame(&mut self) -> Pose {
        self.planner.run(&self.maps[0], 1000);
        self.unit.update(&self.maps[0], &Filter::new(), &mut self.planner, FRAME).unwrap()
    }

    fn play(&mut self, seconds: f32) -> Vec<[f32; 3]> {
        (0..(seconds / FRAME) as usize).map(|_| self.frame().position).collect()
    }
}

#[test]
fn a_walker_goes_round_a_barrel_that_is_dropped_ahead_of_it() {
    let mut game = Game::new(yard());
    game.play(1.0);
    game.maps.add_obstacle(&Volume::cylinder([10.0, 0.0, 3.0], 1.0, 1.0)).unwrap();
    assert!(game.play(6.0).iter().all(|&feet| apart(feet, [10.0, 0.0, 3.0]) >= 1.3));
    assert_eq!(game.unit.status(), Status::Arrived);
}

#[test]
fn a_walker_goes_round_a_fire_that_is_lit_ahead_of_it() {
    let mut game = Game::new(yard());
    game.play(1.0);
    game.maps.add_area("fire", &Volume::cylinder([12.0, 0.0, 3.0], 1.5, 1.0), 20.0).unwrap();
    assert!(game.play(6.0).iter().all(|&feet| apart(feet, [12.0, 0.0, 3.0]) >= 1.4));
    assert_eq!(game.unit.status(), Status::Arrived);
}

#[test]
fn a_blocked_walker_sets_off_when_the_barrier_goes() {
    let mut game = Game::new(yard());
    let barrier = game.maps.add_obstacle(&barrier([0.0, 2.0])).unwrap();
    game.play(2.0);
    assert_eq!(game.unit.status(), Status::Blocked);
    game.maps.remove(barrier).unwrap();
    game.play(6.0);
    assert_eq!(game.unit.status(), Status::Arrived);
}

#[test]
fn a_walker_loses_no_time_to_a_cart_that_moves_beside_its_way() {
    let mut game = Game::new(yard());
    let cart = |x: f32| Volume::cuboid([x, 0.0, 4.8], [1.0, 0.0, 0.2], [2.0, 1.0], 1.0);
    let id = game.maps.add_obstacle(&cart(0.0)).unwrap();
    let frames = (0..400).take_while(|&frame| {
        game.maps.move_to(id, &cart(frame as f32 * 0.11)).unwrap();
        game.frame();
        game.unit.status() != Status::Arrived
    });
    assert!(frames.count() as f32 <= 16.0 / SPEED / FRAME + 4.0);
}

#[test]
fn a_walker_that_a_crate_lands_on_walks_out_by_the_nearest_side() {
    for has_goal in [true, false] {
        let mut game = Game::new(yard());
        if !has_goal {
            game.unit.stop();
        }
        game.frame();
        game.maps.add_obstacle(&block([0.5, 0.0, 2.0], [5.0, 2.0, 6.0])).unwrap();
        let way = game.play(8.0);
        assert!(way.windows(2).all(|pair| apart(pair[0], pair[1]) <= SPEED * FRAME + 1e-3));
        assert!(way.iter().any(|&feet| apart(feet, [2.0, 0.0, 1.7]) < 0.01));
        assert_eq!(game.unit.status(), Status::Arrived);
        assert_eq!(apart(way[way.len() - 1], EAST) < 0.01, has_goal);
    }
}

#[test]
fn a_walker_in_a_jump_finishes_it() {
    let mut game = Game::new(live(&chasm(), Settings::new(Agent::new())));
    assert!((0..200).any(|_| game.frame().hint == Hint::Rise));
    let landing = game.unit.next_stop();
    game.maps.add_obstacle(&barrier([-1.0, 5.0])).unwrap();
    game.maps.add_obstacle(&Volume::cylinder(landing, 0.5, 2.0)).unwrap();
    assert!(game.play(6.0).iter().any(|&feet| apart(feet, landing) < 1e-3));
    assert_eq!(game.unit.status(), Status::Arrived);
}

/// Steers a body for some frames, and returns the last advice.
fn steer(maps: &LiveMaps, steering: &mut Steering, feet: &mut [f32; 3], frames: usize) -> Advice {
    let mut advice = Advice::Walk;
    for _ in 0..frames {
        let steer = steering.steer(&maps[0], *feet).unwrap();
        advice = steer.advice();
        *feet = [0, 1, 2].map(|axis| feet[axis] + steer.direction()[axis] * (SPEED * FRAME).min(steer.straight()));
    }
    advice
}

#[test]
fn a_steered_body_is_lost_only_when_what_is_left_of_its_route_is_blocked() {
    let mut maps = yard();
    let mut steering = Steering::new(maps[0].route(WEST, EAST).unwrap()).unwrap();
    let mut feet = WEST;
    steer(&maps, &mut steering, &mut feet, 40);
    maps.add_obstacle(&Volume::cylinder([3.0, 0.0, 3.0], 0.5, 1.0)).unwrap();
    maps.add_obstacle(&Volume::cylinder([12.0, 0.0, 4.5], 0.5, 1.0)).unwrap();
    assert!(steering.is_valid(&maps[0], &Filter::new()));
    assert_eq!(steer(&maps, &mut steering, &mut feet, 10), Advice::Walk);
    let barrier = maps.add_obstacle(&barrier([0.0, 2.0])).unwrap();
    assert!(!steering.is_valid(&maps[0], &Filter::new()));
    assert_eq!(steer(&maps, &mut steering, &mut feet, 1), Advice::Lost);
    maps.remove(barrier).unwrap();
    assert_eq!(steer(&maps, &mut steering, &mut feet, 200), Advice::Arrived);
}

#[test]
fn a_steered_body_is_led_out_from_under_a_crate() {
    let mut maps = yard();
    let mut steering = Steering::new(maps[0].route(WEST, EAST).unwrap()).unwrap();
    let mut feet = WEST;
    maps.add_obstacle(&block([0.5, 0.0, 2.0], [5.0, 2.0, 6.0])).unwrap();
    steer(&maps, &mut steering, &mut feet, 14);
    assert!(apart(feet, [2.0, 0.0, 1.7]) < 0.11, "{feet:?}");
}
