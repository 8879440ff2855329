//! Bodies that rapier's character controller moves, with the manual's driver.

#[path = "../../../example-game/examples/character/driver.rs"]
mod driver;

use driver::{Body, SKIN};
use navbake::{Agent, CustomPortal, Settings};
use navcore::behaviour::Status;
use navcore::{Advice, Blockage, Character, Filter, Hint, Map, Motor, Planner, Steering};
use navcrowd::{Crowd, CrowdEvent, Unit};
use navfixtures::keep::{self, BEYOND_GAP, COURTYARD, ROOF, WALL_WALK};
use navfixtures::{Builder, Point};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::DefaultQueryDispatcher;
use rapier3d::prelude::*;

use crate::common::{apart, level, map};

const FRAME: f32 = 1.0 / 50.0;
const RADIUS: f32 = 0.3;
const HEIGHT: f32 = 1.8;
const STEP: f32 = 0.4;

fn motor() -> Motor {
    Motor::new(4.5, 5.5, 9.81).unwrap()
}

/// A level's map, and its collision, which may have more in it than was baked.
struct Arena {
    map: Map<'static>,
    motor: Motor,
    colliders: ColliderSet,
    bvh: Bvh,
}

impl Arena {
    fn new(baked: Builder, unbaked: Builder, settings: &Settings) -> Self {
        let map = map(&level(&baked), settings);
        let mut colliders = ColliderSet::new();
        for [a, b, c] in baked.with(unbaked).triangles() {
            colliders.insert(ColliderBuilder::triangle(a.into(), b.into(), c.into()));
        }
        let boxes = Vec::from_iter(colliders.iter().map(|(_, collider)| collider.compute_aabb()));
        Self { map, motor: motor(), bvh: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes), colliders }
    }

    fn of(baked: Builder, unbaked: Builder, seed: Point) -> Self {
        Self::new(baked, unbaked, &Settings::new(Agent::new().jumping_with(&motor())).seed(seed))
    }

    fn advance(&self, body: &mut Body, velocity: Point) {
        let Self { colliders, bvh, .. } = self;
        let bodies = &RigidBodySet::new();
        let world =
            QueryPipeline { dispatcher: &DefaultQueryDispatcher, bvh, bodies, colliders, filter: QueryFilter::new() };
        body.advance(&world, velocity, [HEIGHT, STEP], FRAME);
    }

    /// Plays until the character is no longer moving, and returns the hint of each frame. `meddle` may change a velocity.
    fn play(&self, body: &mut Body, hero: &mut Character, mut meddle: impl FnMut(&Body, &mut Point)) -> Vec<Hint> {
        let mut planner = Planner::new();
        let mut hints = Vec::new();
        for _ in 0..4000 {
            let mut velocity = hero
                .update(&self.map, &Filter::new(), &mut planner, body.feet.into(), body.is_grounded, FRAME)
                .unwrap();
            planner.run(&self.map, 1000);
            if hero.status() != Status::Moving {
                assert_eq!(hero.event(), Some(hero.status()));
                return hints;
            }
            let is_in_limits = apart(velocity, [0.0; 3]) <= 1.001 * self.motor.run_speed()
                && velocity[1] * velocity[1].abs() <= 2.001 * self.motor.gravity() * self.motor.peak();
            assert!(is_in_limits || hero.portal_path().is_some(), "{velocity:?}");
            meddle(body, &mut velocity);
            self.advance(body, velocity);
            hints.push(hero.hint());
        }
        panic!("it is still on its way, at {}", body.feet);
    }

    fn trip(&self, from: Point, to: Point, meddle: impl FnMut(&Body, &mut Point)) -> (Body, Character, Vec<Hint>) {
        let mut body = capsule(from);
        let mut hero = Character::new(&self.map, from, self.motor).unwrap();
        hero.go_to(to).unwrap();
        let hints = self.play(&mut body, &mut hero, meddle);
        (body, hero, hints)
    }
}

fn capsule(feet: Point) -> Body {
    Body {
        shape: SharedShape::capsule_y(HEIGHT / 2.0 - RADIUS, RADIUS - 2.0 * SKIN),
        feet: feet.into(),
        is_grounded: true,
    }
}

fn cylinder(feet: Point) -> Body {
    Body { shape: SharedShape::cylinder(HEIGHT / 2.0 - 2.0 * SKIN, RADIUS - 2.0 * SKIN), ..capsule(feet) }
}

fn is_at(body: &Body, goal: Point) -> bool {
    body.feet.distance(goal.into()) < 0.35
}

fn take_offs(hints: &[Hint]) -> usize {
    hints.windows(2).filter(|pair| pair[0] != Hint::Rise && pair[1] == Hint::Rise).count()
}

/// Two platforms, with a gap from x = 0. The second is `rise` higher.
fn chasm(gap: f32, rise: f32) -> Builder {
    Builder::new().block([-8.0, -9.0, -2.0], [0.0, 0.0, 2.0]).block([gap, -9.0, -2.0], [gap + 8.0, rise, 2.0])
}

#[test]
fn a_capsule_and_a_cylinder_go_up_the_spiral_over_the_gap_and_back() {
    let arena = Arena::of(keep::keep(), Builder::new(), COURTYARD);
    for mut body in [capsule(COURTYARD), cylinder(COURTYARD)] {
        let mut hero = Character::new(&arena.map, COURTYARD, motor()).unwrap();
        for goal in [ROOF, WALL_WALK, BEYOND_GAP, COURTYARD] {
            hero.go_to(goal).unwrap();
            arena.play(&mut body, &mut hero, |_, _| ());
            assert!(hero.status() == Status::Arrived && is_at(&body, goal), "at {}, for {goal:?}", body.feet);
        }
    }
}

#[test]
fn a_motor_makes_each_jump_that_is_baked_for_it_at_the_first_try() {
    let mut made = 0;
    for [run, jump, gravity] in [[4.5, 5.5, 9.81], [3.0, 4.5, 9.81], [8.0, 9.0, 30.0]] {
        let motor = Motor::new(run, jump, gravity).unwrap();
        let settings = Settings::new(Agent::new().jumping_with(&motor)).seed([-4.0, 0.0, 0.0]);
        for (gap, rise) in
            [0.0, 0.8, 1.6, 2.4, 3.2].into_iter().flat_map(|gap| [-2.0, 0.0, 0.55, 0.9].map(|rise| (gap, rise)))
        {
            let arena = Arena { motor, ..Arena::new(chasm(gap, rise), Builder::new(), &settings) };
            let goal = [gap + 4.0, rise, 0.0];
            if arena.map.route([-4.0, 0.0, 0.0], goal).is_ok() {
                let (body, _, hints) = arena.trip([-4.0, 0.0, 0.0], goal, |_, _| ());
                assert!(is_at(&body, goal) && take_offs(&hints) <= 1, "{motor:?} over {gap}, up {rise}");
                made += 1;
            }
        }
    }
    assert!((35..60).contains(&made), "{made}");
}

#[test]
fn a_launch_is_no_higher_than_it_need_be_and_a_drop_is_a_step_off() {
    let map = map(&level(&chasm(0.0, 0.9)), &Settings::new(Agent::new()).seed([-4.0, 0.0, 0.0]));
    let launch = |from: Point, to: Point| {
        let mut steering = Steering::new(map.route(from, to).unwrap()).unwrap();
        let take_off = steering.take_off().unwrap();
        let Advice::Cross { landing, .. } = steering.steer(&map, take_off).unwrap().advice() else { panic!() };
        (motor().launch(steering.portal(&map).unwrap(), take_off, landing).unwrap(), apart(take_off, landing))
    };
    let (up, length) = launch([-4.0, 0.0, 0.0], [4.0, 0.9, 0.0]);
    assert!((0.9..1.16).contains(&(up.rise_speed * up.rise_speed / (2.0 * 9.81))), "{up:?}");
    assert!((up.rise_speed * up.seconds - 9.81 * up.seconds * up.seconds / 2.0 - 0.9).abs() < 0.02);
    assert!((up.level_speed * up.seconds - length).abs() < 0.01 && !up.steps_off());
    assert!(launch([4.0, 0.9, 0.0], [-4.0, 0.0, 0.0]).0.steps_off());
    assert!(Motor::new(0.0, 1.0, 1.0).is_err() && Motor::new(1.0, 1.0, f32::NAN).is_err());
}

#[test]
fn steering_stops_saying_cross_once_the_body_is_thrown_back() {
    let map = map(&level(&chasm(1.5, 0.0)), &Settings::new(Agent::new()).seed([-4.0, 0.0, 0.0]));
    let mut steering = Steering::new(map.route([-4.0, 0.0, 0.0], [6.0, 0.0, 0.0]).unwrap()).unwrap();
    let take_off = steering.take_off().unwrap();
    let mut is_crossing = |feet: Point| matches!(steering.steer(&map, feet).unwrap().advice(), Advice::Cross { .. });
    assert_eq!(
        [take_off, [0.7, 0.4, 0.0], [2.0, 0.0, 0.0], [-7.0, 0.0, 1.0], take_off].map(&mut is_crossing),
        [true, true, true, false, true]
    );
}

#[test]
fn steering_keeps_the_margin_of_its_route_round_two_corners() {
    let walls = Builder::new().block([10.0, 0.0, 0.0], [11.0, 3.0, 14.0]).block([19.0, 0.0, 8.0], [20.0, 3.0, 24.0]);
    let map = map(
        &level(&walls.floor([0.0; 2], [30.0, 24.0], 0.0)),
        &Settings::new(Agent::new().walking_only()).seed([3.0, 0.0, 3.0]),
    );
    let mut at = [4.0, 0.0, 4.0];
    let mut route = map.route(at, [26.0, 0.0, 18.0]).unwrap();
    route.keep_margin(&map, 1.5).unwrap();
    let mut steering = Steering::new(route).unwrap();
    for _ in 0..1500 {
        let steer = steering.steer(&map, at).unwrap();
        at = [0, 1, 2].map(|axis| at[axis] + steer.direction()[axis] * steer.straight().min(0.06));
        let nearest = [[at[0].clamp(10.0, 11.0), 0.0, at[2].min(14.0)], [at[0].clamp(19.0, 20.0), 0.0, at[2].max(8.0)]];
        assert!(nearest.iter().all(|&wall| apart(at, wall) > 1.5), "{at:?}");
    }
    assert!(apart(at, [26.0, 0.0, 18.0]) < 0.2);
}

/// Two rooms, with doors at z = 0 and z = 6.
fn two_doors() -> Builder {
    let wall = |level: Builder, [from, to]: [f32; 2]| level.block([-0.2, 0.0, from], [0.2, 3.0, to]);
    [[-4.0, -0.6], [0.6, 5.4], [6.6, 8.0]].into_iter().fold(Builder::new().floor([-8.0, -4.0], [8.0; 2], 0.0), wall)
}

fn crate_in_door(z: f32) -> Builder {
    Builder::new().block([-0.2, 0.0, z - 0.6], [0.2, 3.0, z + 0.6])
}

#[test]
fn a_body_that_finds_a_door_plugged_takes_another_and_is_stuck_if_both_are() {
    let [from, to] = [[-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]];
    let (body, ..) = Arena::of(two_doors(), crate_in_door(0.0), from).trip(from, to, |_, _| ());
    assert!(is_at(&body, to));

    let plugged = Arena::of(two_doors(), crate_in_door(0.0).with(crate_in_door(6.0)), from);
    let (mut body, mut hero, _) = plugged.trip(from, to, |_, _| ());
    assert_eq!((hero.status(), hero.blockage()), (Status::Blocked, Some(Blockage::Stuck)));

    let cleared = Arena::of(two_doors(), Builder::new(), from);
    hero.update(&cleared.map, &Filter::new(), &mut Planner::new(), body.feet.into(), true, 0.0).unwrap();
    hero.update(&cleared.map, &Filter::new(), &mut Planner::new(), body.feet.into(), true, 11.0).unwrap();
    hero.stop();
    hero.go_to(to).unwrap();
    cleared.play(&mut body, &mut hero, |_, _| ());
    assert!(is_at(&body, to));
}

#[test]
fn a_body_that_is_knocked_off_the_map_climbs_back_or_says_that_it_cannot() {
    let [from, to] = [[-7.0, 0.0, 0.0], [7.0, 0.0, 0.0]];
    for (depth, blockage) in [(0.2, None), (1.2, None), (4.0, Some(Blockage::OffMap)), (500.0, Some(Blockage::OffMap))]
    {
        let ditch = Builder::new().floor([-9.0; 2], [9.0; 2], -depth);
        let arena = Arena::of(Builder::new().block([-8.0, -5.0, -1.0], [8.0, 0.0, 1.0]), ditch, from);
        let mut shove = 25;
        let (body, hero, _) = arena.trip(from, to, |body, velocity| {
            if body.feet.x > -2.0 && shove > 0 {
                *velocity = [0.0, velocity[1], 9.0];
                shove -= 1;
            }
        });
        assert_eq!((hero.blockage(), is_at(&body, to)), (blockage, blockage.is_none()), "{depth}");
    }
}

#[test]
fn a_body_that_keeps_missing_a_jump_goes_round() {
    let yard = Builder::new().floor([-8.0, -2.0], [8.0, 14.0], 0.0).block([0.0, 0.0, -2.0], [8.0, 0.9, 0.0]);
    let yard = yard.ramp([7.0, 0.0, 12.0], [7.0, 0.9, 0.0], 2.0);
    let [from, to] = [[-4.0, 0.0, -1.0], [3.0, 0.9, -1.0]];
    let arena = Arena { motor: Motor::new(4.5, 2.0, 9.81).unwrap(), ..Arena::of(yard, Builder::new(), from) };
    let (body, hero, hints) = arena.trip(from, to, |_, _| ());
    assert!(is_at(&body, to) && take_offs(&hints) >= 3, "{:?} at {}", hero.blockage(), body.feet);
}

#[test]
fn a_character_is_carried_through_a_custom_portal() {
    let [from, to] = [[-4.0, 0.0, 0.0], [12.0, 0.0, 0.0]];
    let wire = CustomPortal::new("wire", "slide", [-0.5, 0.0, 0.0], [8.5, 0.0, 0.0]);
    let arena = Arena::new(chasm(8.0, 0.0), Builder::new(), &Settings::new(Agent::new()).seed(from).portal(wire));
    let (body, _, hints) = arena.trip(from, to, |_, _| ());
    assert!(is_at(&body, to) && hints.iter().any(|hint| matches!(hint, Hint::Portal(_))));
}

#[test]
fn a_crowd_of_bodies_jumps_a_gap_and_goes_on_from_a_save_bit_for_bit() {
    let arena = Arena::of(chasm(1.5, 0.5), Builder::new(), [-4.0, 0.0, 0.0]);
    let filter = Filter::new();
    let play = |reloads: bool| {
        let mut crowd = Crowd::new();
        let mut bodies = Vec::from_iter((0..9u8).map(|place| {
            let [x, z] = [f32::from(4 + place / 3), f32::from(place % 3) - 1.0];
            let id = crowd.add(&arena.map, [-x, 0.0, z], Unit::new(RADIUS, 3.0)).unwrap();
            crowd.member_mut(id).unwrap().go_to([12.0 - x, 0.5, z]).unwrap();
            (id, capsule([-x, 0.0, z]))
        }));
        let mut landings = 0;
        for _ in 0..600 {
            for (id, body) in &mut bodies {
                let member = crowd.member_mut(*id).unwrap();
                arena.advance(
                    body,
                    member.control(&arena.map, &arena.motor, body.feet.into(), body.is_grounded, FRAME).unwrap(),
                );
            }
            crowd.update(&arena.map, &filter, FRAME).unwrap();
            landings += crowd.events().filter(|(_, event)| matches!(event, CrowdEvent::LeftPortal(_))).count();
            if reloads {
                crowd = Crowd::from_bytes(&crowd.to_bytes(), &[navcrowd::Profile::new(&arena.map, &filter)]).unwrap();
            }
        }
        assert_eq!(landings, 9);
        for (id, body) in &bodies {
            let member = crowd.member(*id).unwrap();
            assert!(member.status() == Status::Arrived && body.feet.distance(member.goal().unwrap().into()) < 1.2);
        }
        Vec::from_iter(bodies.iter().map(|(_, body)| body.feet))
    };
    assert_eq!(play(false), play(true));
}

#[test]
fn a_driven_body_that_is_pinned_or_far_off_the_map_is_blocked_and_never_arrives_without_its_body() {
    let arena = Arena::of(two_doors(), Builder::new(), [-5.0, 0.0, 0.0]);
    for (feet, cause) in [([-5.0, 0.0, 1.0], Blockage::Stuck), ([-30.0, 0.0, 0.0], Blockage::OffMap)] {
        let mut crowd = Crowd::new();
        let id = crowd.add(&arena.map, [-5.0, 0.0, 1.0], Unit::new(RADIUS, 2.0)).unwrap();
        crowd.member_mut(id).unwrap().go_to([-2.0, 0.0, 5.0]).unwrap();
        let mut causes = Vec::new();
        for _ in 0..1500 {
            let member = crowd.member_mut(id).unwrap();
            assert_eq!(member.drive(&arena.map, feet, member.wanted_velocity()).is_err(), cause == Blockage::OffMap);
            crowd.update(&arena.map, &Filter::new(), FRAME).unwrap();
            causes.extend(crowd.events().map(|(_, event)| (event, crowd.member(id).unwrap().blockage())));
        }
        assert!(!causes.is_empty() && causes.iter().all(|&it| it == (CrowdEvent::Blocked, Some(cause))), "{causes:?}");
    }
}

#[test]
fn a_body_that_is_wedged_off_the_ground_says_that_it_is_stuck() {
    let feet = [-5.0, 0.1, 1.0];
    let arena = Arena::of(two_doors(), Builder::new(), feet);
    let (mut hero, mut planner) = (Character::new(&arena.map, feet, motor()).unwrap(), Planner::new());
    hero.go_to([-2.0, 0.0, 5.0]).unwrap();
    let is_blocked = (0..3000).any(|_| {
        planner.run(&arena.map, u32::MAX);
        hero.update(&arena.map, &Filter::new(), &mut planner, feet, false, FRAME).unwrap();
        hero.status() == Status::Blocked
    });
    assert!(is_blocked && hero.blockage() == Some(Blockage::Stuck), "{:?}", hero.status());
}
