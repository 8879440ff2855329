//! Each kind of obstacle is planted across a yard at x = 5, at several angles, and must be named.

use navbake::{Advice, Agent, Area, CustomPortal, Obstacle, ObstacleKind, Question, Settings, why};
use navfixtures::{Builder, keep, turn};

use crate::common::{level, map};

fn yard() -> Builder {
    Builder::new().floor([0.0; 2], [14.0, 6.0], 0.0)
}

fn walker() -> Agent {
    Agent::new().walking_only()
}

/// What stops an agent on the way from (2, 0, 3) to (12, `height`, 3), and where that is before the level is turned.
fn obstacle(builder: &Builder, agent: Agent, height: f32, degrees: f32) -> (Obstacle, [f32; 3]) {
    let (level, ends) =
        (level(&builder.clone().turned(degrees)), [[2.0, 0.0, 3.0], [12.0, height, 3.0]].map(|end| turn(end, degrees)));
    let settings = Settings::new(agent).seed(ends[0]).threads(1);
    let obstacle = why(&level, &settings, &map(&level, &settings), &Question::new(ends[0], ends[1])).unwrap().unwrap();
    let position = turn(obstacle.position(), -degrees);
    (obstacle, position)
}

#[track_caller]
fn expect(builder: Builder, agent: Agent, height: f32, kind: ObstacleKind, [size, limit]: [f32; 2]) {
    for degrees in [0.0, 30.0, 135.0] {
        let (found, position) = obstacle(&builder, agent.clone(), height, degrees);
        assert_eq!((found.kind(), found.limit()), (kind, Some(limit)), "{found}, at {degrees} degrees");
        assert!((found.measured().unwrap() - size).abs() <= 0.04 * size, "{found}, at {degrees} degrees");
        assert!((position[0] - 5.0).abs() < 0.6 && position[1].abs() < 0.3, "{position:?}, at {degrees} degrees");
    }
}

fn plateau(height: f32, gap: f32) -> Builder {
    Builder::new().block([0.0, -9.0, 0.0], [5.0, 0.0, 6.0]).block([5.0 + gap, -9.0, 0.0], [14.0, height, 6.0])
}

#[test]
fn a_step_is_named_up_or_down() {
    expect(plateau(0.55, 0.0), walker(), 0.55, ObstacleKind::Step, [0.55, 0.4]);
    expect(plateau(-0.55, 0.0), walker(), -0.55, ObstacleKind::Step, [0.55, 0.4]);
    let sentence = obstacle(&plateau(0.55, 0.0), walker(), 0.55, 0.0).0.to_string();
    assert!(sentence.starts_with("step of 0.55 at (") && sentence.ends_with("; the limit is 0.4"), "{sentence}");
}

#[test]
fn a_narrow_passage_is_named() {
    expect(
        yard().doorway([5.0, 0.0, -1.0], [5.2, 4.0, 7.0], [2.75, 3.25], 2.5),
        walker(),
        0.0,
        ObstacleKind::Narrow,
        [0.5, 0.6],
    );
}

#[test]
fn a_low_ceiling_is_named() {
    expect(yard().block([5.0, 1.5, -1.0], [6.0, 6.0, 7.0]), walker(), 0.0, ObstacleKind::Ceiling, [1.5, 1.8]);
}

#[test]
fn a_steep_slope_is_named() {
    let run = 3.0 / 52f32.to_radians().tan();
    let bank = Builder::new().floor([0.0; 2], [5.0, 6.0], 0.0).ramp([5.0, 0.0, 3.0], [5.0 + run, 3.0, 3.0], 6.0);
    expect(bank.floor([5.0 + run, 0.0], [14.0, 6.0], 3.0), walker(), 3.0, ObstacleKind::Slope, [52.0, 45.0]);
}

#[test]
fn a_gap_a_ledge_and_a_drop_are_named() {
    expect(plateau(0.0, 2.6), Agent::new(), 0.0, ObstacleKind::Gap, [2.6, 2.0]);
    expect(plateau(1.3, 0.0), Agent::new(), 1.3, ObstacleKind::Ledge, [1.3, 1.0]);
    expect(plateau(-4.2, 0.0), Agent::new(), -4.2, ObstacleKind::Drop, [4.2, 3.0]);
}

#[test]
fn of_two_ways_the_one_that_nearly_works_is_named() {
    let ledge = plateau(1.1, 0.0).block([4.0, 0.0, 4.0], [5.0, 0.5, 6.0]).block([4.5, 0.0, 4.0], [5.0, 0.8, 6.0]);
    let (found, position) = obstacle(&ledge, walker(), 1.1, 0.0);
    assert!((found.measured().unwrap() - 0.5).abs() < 0.02 && position[2] > 3.3, "{found}");
}

#[test]
fn two_obstacles_in_a_row_are_listed_in_order() {
    let both = plateau(0.55, 0.0).doorway([9.0, 0.55, -1.0], [9.2, 9.0, 7.0], [2.75, 3.25], 2.5);
    let (found, _) = obstacle(&both, walker(), 0.55, 0.0);
    assert_eq!(
        (found.kind(), Vec::from_iter(found.later().iter().map(Obstacle::kind))),
        (ObstacleKind::Step, vec![ObstacleKind::Narrow])
    );
    assert!(found.to_string().starts_with("2 obstacles. First: step of 0.55"), "{found}");
    let Some(Advice::Agent(values)) = found.advice() else { panic!("{found:?}") };
    assert_eq!(Vec::from_iter(values.iter().map(|value| value.0)), ["step", "radius"]);
}

#[test]
fn on_the_keep_the_one_obstacle_is_named_and_its_advice_works() {
    let ground = level(&keep::keep());
    let human = Settings::new(Agent::new()).seed(keep::COURTYARD);
    let ogre = Agent::new().radius(0.8).height(2.4).step(0.5).jump_height(0.0).jump_distance(0.0);
    let lift = CustomPortal::new("lift", "lift", keep::LIFT_BOTTOM, keep::LIFT_TOP).two_way(true);
    let ogre = Settings::new(ogre).seed(keep::COURTYARD).portal(lift);
    // Each with the size of the obstacle, and a box that it is in.
    for (settings, goal, kind, size, [low, high]) in [
        (&human, [-30.0, 6.0, 13.0], ObstacleKind::Ledge, Some(6.0), [[-33.5, -0.1, 9.5], [-26.5, 0.1, 16.5]]),
        (&human, [-22.0, 12.0, -2.2], ObstacleKind::Ledge, Some(12.0), [[-25.0, -0.1, -10.0], [-14.0, 0.1, 1.0]]),
        (&ogre, keep::LIFT_SHAFT, ObstacleKind::Narrow, None, [[-18.5, -0.1, -5.3], [-16.5, 0.1, -3.7]]),
        (&ogre, keep::ROOF, ObstacleKind::Narrow, None, [[-21.0, -0.1, -18.0], [-13.0, 8.1, -12.0]]),
    ] {
        let found =
            why(&ground, settings, &map(&ground, settings), &Question::new(keep::COURTYARD, goal)).unwrap().unwrap();
        assert_eq!((found.kind(), found.later()), (kind, &[][..]), "{found}");
        assert!(size.is_none_or(|size| (found.measured().unwrap() - size).abs() < 0.05), "{found}");
        assert!((0..3).all(|axis| (low[axis]..=high[axis]).contains(&found.position()[axis])), "{found}");
        let advised = found.advice().unwrap().applied_to(settings.clone());
        assert!(map(&ground, &advised).route(keep::COURTYARD, goal).is_ok(), "{found:?}");
    }
}

#[test]
fn a_solid_wall_gives_the_nearest_approach() {
    let (found, position) = obstacle(&yard().block([5.0, 0.0, -9.0], [5.2, 9.0, 15.0]), walker(), 0.0, 30.0);
    assert!(found.kind() == ObstacleKind::Sealed && (position[0] - 4.7).abs() < 0.4, "{found}");
}

#[test]
fn a_closed_door_and_an_unwalkable_area_are_named() {
    let (level, ends) = (level(&yard()), [[2.0, 0.0, 3.0], [12.0, 0.0, 3.0]]);
    let gate = || Area::in_box("gate", [5.0, -1.0, -1.0], [5.2, 2.0, 7.0]);
    let ask = |area: Area, closed: &[String]| {
        let settings = Settings::new(walker()).seed(ends[0]).area(area);
        why(
            &level,
            &settings,
            &map(&level, &settings),
            &closed.iter().fold(Question::new(ends[0], ends[1]), Question::close),
        )
    };
    assert_eq!(ask(gate(), &[]).unwrap(), None);
    assert_eq!(ask(gate(), &["gate".into()]).unwrap().unwrap().to_string(), "\"gate\" is closed at (5, 0, 3)");
    let unwalkable = ask(gate().unwalkable(true), &[]).unwrap().unwrap();
    assert_eq!((unwalkable.kind(), unwalkable.name()), (ObstacleKind::Unwalkable, Some("gate")));
    assert!(ask(gate(), &["gat".into()]).unwrap_err().to_string().contains("\"gat\""));
}

fn ask(builder: &Builder, settings: Settings, from: [f32; 3], to: [f32; 3]) -> Option<Obstacle> {
    let (level, settings) = (level(builder), settings.seed([2.0, 0.0, 3.0]));
    why(&level, &settings, &map(&level, &settings), &Question::new(from, to)).unwrap()
}

#[test]
fn a_place_stands_for_the_first_floor_under_it() {
    let house = yard().block([8.0, 2.0, 0.0], [14.0, 2.2, 6.0]).block([5.0, 0.0, 0.0], [5.2, 1.2, 2.0]);
    let kind = |from, to| ask(&house, Settings::new(Agent::new()), from, to).map(|found| found.kind());
    let hall = [2.0, 0.0, 3.0];
    for marker in [[12.0, 0.0, 3.0], [12.0, 1.6, 3.0], [12.0, 1.95, 3.0], [12.0, -0.3, 3.0], [4.95, 0.0, 1.0]] {
        assert_eq!(kind(hall, marker), None, "{marker:?}");
    }
    for upstairs in [[12.0, 2.2, 3.0], [12.0, 2.1, 3.0], [12.0, 3.8, 3.0], [8.05, 2.2, 3.0]] {
        assert_eq!(kind(hall, upstairs), Some(ObstacleKind::Ledge), "{upstairs:?}");
    }
    assert_eq!(kind([12.0, 2.2, 3.0], [10.0, 2.2, 3.0]), Some(ObstacleKind::Unreached));
    assert_eq!(kind(hall, [5.1, 1.2, 1.0]), Some(ObstacleKind::NoRoom));
}

#[test]
fn a_goal_just_behind_a_thin_wall_or_beyond_the_bounds_is_not_reached() {
    let walled = yard().block([5.0, 0.0, -1.0], [5.02, 9.0, 7.0]);
    assert!(ask(&walled, Settings::new(walker()), [2.0, 0.0, 3.0], [5.05, 0.0, 3.0]).is_some());
    let bounded = Settings::new(walker()).bounds([0.0, -1.0, 0.0], [6.0, 1.0, 6.0]);
    assert_eq!(ask(&yard(), bounded, [2.0, 0.0, 3.0], [12.0, 0.0, 3.0]).unwrap().kind(), ObstacleKind::OutOfBounds);
}

#[test]
fn on_a_large_level_only_the_ground_near_the_goal_is_baked_again() {
    use std::sync::{Arc, Mutex};

    let plain = Builder::new().floor([0.0; 2], [600.0; 2], 0.0).block([400.0, 0.0, 400.0], [406.0, 1.3, 406.0]);
    let largest = Arc::new(Mutex::new(0f64));
    let seen = largest.clone();
    let settings = Settings::new(Agent::new()).on_progress(move |progress| {
        let mut seen = seen.lock().unwrap();
        *seen = if progress.stage() == "looking for the obstacle" { seen.max(progress.area()) } else { 0.0 };
    });
    let found = ask(&plain, settings, [2.0, 0.0, 3.0], [403.0, 1.3, 403.0]).unwrap();
    assert!(found.kind() == ObstacleKind::Ledge && (found.measured().unwrap() - 1.3).abs() < 0.01, "{found}");
    assert!((1.0..3600.0).contains(&*largest.lock().unwrap()));
}
