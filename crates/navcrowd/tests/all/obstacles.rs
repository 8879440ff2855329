//! Crowds on a map that changes round them.

use navcore::behaviour::Status;
use navcore::{Filter, LiveMaps, Map, OffMeshLink, Volume};
use navcrowd::{Crowd, MemberId, Unit};

use crate::scene::{FRAME, Point, RADIUS, apart};

/// Two rooms, each 15 by 16, with a door 2 wide at the origin.
const ROOMS: &[u8] = include_bytes!("../data/rooms.nav");

struct Scene {
    maps: LiveMaps,
    crowd: Crowd,
    ids: Vec<MemberId>,
}

impl Scene {
    /// Ten units in a row in the western room, each sent to the same place in the other.
    fn new() -> Self {
        let maps = LiveMaps::new([Map::from_bytes(ROOMS).unwrap()]).unwrap();
        let mut crowd = Crowd::new();
        let send = |row: u8| {
            let z = f32::from(row) - 4.5;
            let id = crowd.add(&maps[0], [-10.0, 0.0, z], Unit::new(RADIUS, 2.0)).unwrap();
            crowd.member_mut(id).unwrap().go_to([10.0, 0.0, z]).unwrap();
            id
        };
        let ids = (0..10).map(send).collect();
        Self { maps, crowd, ids }
    }

    /// Everywhere that anyone stands in some seconds.
    fn play(&mut self, seconds: f32) -> Vec<Point> {
        let frame = |_| {
            self.crowd.update(&self.maps[0], &Filter::new(), FRAME).unwrap();
            Vec::from_iter(self.ids.iter().map(|&id| self.crowd.member(id).unwrap().position()))
        };
        (0..(seconds / FRAME).ceil() as usize).flat_map(frame).collect()
    }

    fn all_are(&self, status: Status) -> bool {
        self.crowd.members().all(|(_, member)| member.status() == status)
    }
}

#[test]
fn a_crowd_goes_round_what_is_dropped_in_its_way() {
    let mut scene = Scene::new();
    scene.play(1.0);
    scene.maps.add_obstacle(&Volume::cylinder([-4.0, 0.0, 0.0], 2.0, 1.0)).unwrap();
    assert!(scene.play(25.0).iter().all(|&feet| apart(feet, [-4.0, 0.0, 0.0]) >= 2.0 + RADIUS));
    assert!(scene.all_are(Status::Arrived));
}

#[test]
fn a_blocked_crowd_sets_off_when_a_way_opens() {
    for opens_a_hatch in [false, true] {
        let mut scene = Scene::new();
        scene.play(1.0);
        let barrel = scene.maps.add_obstacle(&Volume::cylinder([0.0; 3], 1.0, 2.0)).unwrap();
        scene.play(0.1);
        assert!(scene.all_are(Status::Blocked));
        if opens_a_hatch {
            scene.maps.add_link(&OffMeshLink::new("hatch", "crawl", [-1.0, 0.0, 5.0], [1.0, 0.0, 5.0])).unwrap();
        } else {
            scene.maps.remove(barrel).unwrap();
        }
        scene.play(0.6);
        assert!(scene.all_are(Status::Moving));
        scene.play(35.0);
        assert!(scene.all_are(Status::Arrived));
    }
}

#[test]
fn units_that_a_crate_lands_on_walk_out_by_the_nearest_side() {
    let mut scene = Scene::new();
    scene.ids.clone().into_iter().for_each(|id| scene.crowd.member_mut(id).unwrap().stop());
    scene.maps.add_obstacle(&Volume::cuboid([-9.0, 0.0, 0.0], [1.0, 0.0, 0.0], [4.0, 14.0], 2.0)).unwrap();
    assert!(scene.play(FRAME).iter().all(|feet| feet[0] >= -10.0 - 2.0 * FRAME - 1e-3));
    assert!(scene.all_are(Status::Moving));
    scene.play(1.0);
    assert!(scene.all_are(Status::Arrived));
    assert!(scene.play(FRAME).iter().all(|feet| (feet[0] + 11.0 + RADIUS).abs() < 0.02));
}

#[test]
fn a_crowd_arrives_while_a_cart_drives_through_it_and_searches_are_short_of_budget() {
    let mut scene = Scene::new();
    scene.crowd.set_budget(Some(8));
    let cart = |frame: u16| {
        Volume::cuboid(
            [-5.0, 0.0, f32::from(frame % 400).min(f32::from(400 - frame % 400)) / 20.0 - 5.0],
            [0.3, 0.0, 1.0],
            [2.0, 1.0],
            1.5,
        )
    };
    let id = scene.maps.add_obstacle(&cart(0)).unwrap();
    for frame in 0..900 {
        scene.maps.move_to(id, &cart(frame)).unwrap();
        scene.play(FRAME);
    }
    assert!(scene.all_are(Status::Arrived));
}

#[test]
fn units_that_an_obstacle_lands_on_all_get_out_through_their_own_group() {
    use crate::scene::{Scene, person};
    let mut scene = Scene::field();
    (0..60u8).for_each(|n| scene.send(person(), [f32::from(n % 10) - 5.0, 0.0, f32::from(n / 10) - 3.0], [0.0; 3]));
    scene.arrive(20.0);
    let mut maps = LiveMaps::new([scene.map]).unwrap();
    maps.add_obstacle(&Volume::cylinder([1.5, 0.0, 0.0], 0.9, 2.0)).unwrap();
    (0..1200).for_each(|_| scene.crowd.update(&maps[0], &scene.filter, FRAME).unwrap());
    for (_, member) in scene.crowd.members() {
        assert!(member.status() == Status::Arrived && apart(member.position(), [1.5, 0.0, 0.0]) > 1.19);
    }
}
