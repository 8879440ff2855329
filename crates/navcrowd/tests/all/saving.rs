//! A crowd as bytes.

use navbake::{Agent, Area, CustomPortal, Settings};
use navcore::behaviour::Status;
use navcore::{Filter, Handling, Hint, LiveMaps, Map, PathBuilder, Search, Segment, Target, Volume};
use navcrowd::{Blockage, Crowd, CrowdError, CrowdEvent, MemberId, Profile, Unit};
use navfixtures::{Random, keep};

use crate::scene::{FRAME, Point, RADIUS, Scene, apart, bake};

/// The keep, with units that get new orders while its gate shuts and barrels come and go.
#[derive(Clone)]
struct Game {
    maps: LiveMaps,
    filter: Filter,
    builder: PathBuilder,
    places: Vec<Point>,
    random: Random,
    crowd: Crowd,
}

impl Game {
    fn new(units: usize) -> Self {
        let settings = Settings::new(Agent::new())
            .seed(keep::COURTYARD)
            .area(Area::in_box("gate", keep::GATE[0], keep::GATE[1]))
            .portal(CustomPortal::new("lift", "lift", keep::LIFT_BOTTOM, keep::LIFT_TOP).two_way(true));
        let map = bake(&navfixtures::keep(), &settings);
        let mut search = Search::new();
        let filter = Filter::new();
        let ground = search.surroundings(&map, keep::COURTYARD, 40.0, &filter).unwrap();
        let mut seed = 3;
        let places = Vec::from_iter((0..100).map(|_| ground.random_place(&mut seed).position()));
        let mut crowd = Crowd::new();
        crowd.set_budget(Some(25));
        crowd.set_capacity(&map, "lift", 2).unwrap();
        for (number, &place) in places[..units].iter().enumerate() {
            let handling =
                if number % 3 == 0 { Handling::new().acceleration(6.0).turn_rate(8.0) } else { Handling::new() };
            let id = crowd.add(&map, place, Unit::new(RADIUS, 4.0).handling(handling)).unwrap();
            let member = crowd.member_mut(id).unwrap();
            member.set_partial(number % 2 == 0);
            member.go_to([keep::LIFT_TOP, keep::BEYOND_GAP, keep::ROAD][number % 3]).unwrap();
        }
        let builder =
            PathBuilder::new().on_action("lift", |lift, path| path.push(Segment::ride("ride", lift.to, 2.0)).map(drop));
        Self { maps: LiveMaps::new([map]).unwrap(), filter, builder, places, random: Random::new(1), crowd }
    }

    fn profiles(&self) -> [Profile<'_>; 1] {
        [Profile::new(&self.maps[0], &self.filter).crossing_with(&self.builder)]
    }

    fn frame(&mut self) {
        let place = self.places[self.random.below(self.places.len())];
        let ids = Vec::from_iter(self.crowd.members().map(|(id, _)| id));
        match self.random.below(100) {
            0 => _ = self.filter.close(&self.maps[0], "gate").unwrap(),
            1 => _ = self.filter.open(&self.maps[0], "gate").unwrap(),
            2..5 => _ = self.maps.add_obstacle(&Volume::cylinder(place, 0.6, 1.5)).unwrap(),
            5..15 => _ = self.crowd.member_mut(ids[self.random.below(ids.len())]).unwrap().go_to(place).unwrap(),
            15..20 => {
                let member = self.crowd.member_mut(ids[self.random.below(ids.len())]).unwrap();
                member.set_holding(true);
                member.approach(&Target::volume(&self.maps[0], &Volume::cylinder(place, 0.5, 1.0), 1.0).unwrap());
            }
            _ => {}
        }
        self.crowd.avoid(keep::COURTYARD, [0.0; 3], 0.5).unwrap();
        let mut crowd = std::mem::take(&mut self.crowd);
        crowd.update_with(&self.profiles(), FRAME).unwrap();
        self.crowd = crowd;
    }

    fn seen(&self) -> String {
        let members = self.crowd.members().map(|(id, it)| (id, it.position(), it.velocity(), it.heading(), it.hint()));
        format!("{:?} {:?}", Vec::from_iter(members), Vec::from_iter(self.crowd.events()))
    }
}

#[test]
fn a_crowd_that_is_saved_and_loaded_every_frame_goes_on_bit_for_bit() {
    let mut kept = Game::new(40);
    let mut reloaded = kept.clone();
    let mut frames_in_portals = 0;
    for frame in 0..900 {
        reloaded.crowd = Crowd::from_bytes(&reloaded.crowd.to_bytes(), &reloaded.profiles()).unwrap();
        kept.frame();
        reloaded.frame();
        assert!(kept.seen() == reloaded.seen(), "frame {frame}");
        frames_in_portals += kept.crowd.members().filter(|(_, member)| member.portal().is_some()).count();
    }
    assert!(frames_in_portals > 100 && kept.crowd.to_bytes() == reloaded.crowd.to_bytes());
}

fn sealed(bytes: &[u8]) -> Vec<u8> {
    navfuzz::sealed_save(bytes).unwrap_or_else(|| bytes.to_vec())
}

#[test]
fn damaged_foreign_and_later_bytes_are_refused() {
    let mut game = Game::new(3);
    game.frame();
    let bytes = game.crowd.to_bytes();
    let load = |bytes: &[u8]| Crowd::from_bytes(bytes, &game.profiles()).err();
    for place in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[place] ^= 4;
        assert!(matches!([load(&flipped), load(&bytes[..place])], [Some(CrowdError::Damaged(_)), Some(_)]));
    }
    let mut later = bytes.clone();
    later[8] = 9;
    assert_eq!(load(&sealed(&later)), Some(CrowdError::TooNew));
    let other = Scene::field();
    assert!(matches!(
        Crowd::from_bytes(&bytes, &[Profile::new(&other.map, &other.filter)]),
        Err(CrowdError::BadInput(_))
    ));
    assert_eq!(Crowd::from_bytes(&bytes, &[]).err(), Some(CrowdError::NoProfile(0)));
}

#[test]
fn altered_bytes_with_a_right_checksum_never_panic() {
    let mut game = Game::new(6);
    let mut saves = Vec::new();
    for frame in 0..300 {
        game.frame();
        saves.extend((frame % 40 == 0).then(|| game.crowd.to_bytes()));
    }
    let mut loaded = 0;
    navfixtures::mutations(&saves, |bytes| {
        let Ok(mut crowd) = Crowd::from_bytes(&sealed(bytes), &game.profiles()) else { return };
        loaded += 1;
        (0..5).for_each(|_| _ = crowd.update_with(&game.profiles(), 0.2));
        for (id, member) in crowd.members() {
            let neighbours = crowd.neighbours(id).unwrap().count();
            std::hint::black_box((neighbours, member.position(), member.hint(), member.next_corner()));
        }
    });
    assert!(loaded > 0);
}

/// Saves of one game on `castle.nav`, with a unit in each state. They are never regenerated.
const CASTLE_SAVES: [(&str, bool); 3] = [("castle-2", false), ("castle-changed-2", true), ("castle-3", false)];

#[test]
fn saves_of_every_release_keep_each_units_id_place_settings_and_order() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    for (name, has_obstacle) in CASTLE_SAVES {
        let mut maps = LiveMaps::new([Map::open(root.join("../../fixtures/golden/castle.nav")).unwrap()]).unwrap();
        if has_obstacle {
            maps.add_obstacle(&Volume::cylinder([13.0, 0.0, 3.0], 0.5, 1.5)).unwrap();
        }
        let open = Filter::new();
        let shut = Filter::new().close(&maps[0], "gate").unwrap().clone();
        let builder = PathBuilder::new().on_action("lift", |lift, path| {
            path.push(Segment::wait_for("lift"))?.push(Segment::ride("ride", lift.to, 4.0)).map(drop)
        });
        let profiles = [Profile::new(&maps[0], &open).crossing_with(&builder), Profile::new(&maps[0], &shut)];
        let bytes = std::fs::read(root.join(format!("tests/data/{name}.saved"))).unwrap();
        let mut crowd = Crowd::from_bytes(&bytes, &profiles).unwrap();

        let (moving, arrived, blocked) = (Status::Moving, Status::Arrived, Status::Blocked);
        // Each unit's id, its place and status as saved, and its place and status in the end.
        let units = [
            (0xc00_0000, [5.0, 0.0, 3.5], moving, [7.0, 0.0, 3.0], arrived), // waiting for its route
            (0x200_0001, [7.27, 0.0, 4.89], moving, [14.0, 0.0, 4.55], arrived), // walking, to stop 1 short
            (0x300_0002, [17.0, 1.0, 7.91], moving, [15.0, 8.0, 8.0], arrived), // riding the lift
            (0x400_0003, [17.01, 0.0, 7.88], moving, [16.0, 8.0, 9.0], arrived), // waiting in the lift
            (0x500_0004, [16.88, 0.0, 7.94], moving, [15.0, 8.0, 7.0], arrived), // queueing for the lift
            (0x600_0005, [7.0, 0.0, 1.0], blocked, [7.0, 0.0, 1.0], blocked),
            (0x700_0006, [12.0, 0.0, 1.0], moving, [12.0, 0.0, 1.0], moving), // paused
            (0x800_0007, [5.0, 0.0, 6.5], arrived, [5.0, 0.0, 6.5], arrived), // holding, with no goal
            (0x900_0008, [9.73, 0.0, 5.54], blocked, [9.73, 0.0, 5.54], blocked), // at the end of a partial route
            (0xa00_0009, [8.46, 0.0, 2.04], arrived, [8.46, 0.0, 2.04], arrived),
            (0xb00_000a, [2.93, 1.1, 1.5], moving, [1.5, 0.8, 1.5], arrived), // in a jump
        ];
        let ids = units.map(|unit| MemberId::from_bits(unit.0));
        let is_at = |a: Point, b: Point, within: f32| apart(a, b) + (a[1] - b[1]).abs() < within;
        for (id, (_, place, status, ..)) in ids.into_iter().zip(units) {
            let member = crowd.member(id).unwrap();
            assert!(is_at(member.position(), place, 0.02) && member.status() == status, "{name}: {member:?}");
        }
        let member = |index: usize| crowd.member(ids[index]).unwrap();
        assert_eq!([member(2).hint(), member(10).hint()], [Hint::Custom("ride"), Hint::Fall]);
        assert_eq!(member(3).portal_path().unwrap().waiting_for(), Some("lift"));
        assert_eq!((member(5).blockage(), member(7).heading()), (Some(Blockage::Closed), [0.0, 0.0, 1.0]));
        assert!(crowd.capacities().eq([("roof-lift", 2)]) && crowd.members().count() == units.len());

        let mut arrivals = 0;
        for _ in 0..900 {
            ids.into_iter().for_each(|id| crowd.member_mut(id).unwrap().release());
            crowd.update_with(&profiles, FRAME).unwrap();
            arrivals += crowd.events().filter(|(_, event)| *event == CrowdEvent::Arrived).count();
        }
        assert_eq!(arrivals, 6, "{name}");
        for (id, (.., place, status)) in ids.into_iter().zip(units) {
            let member = crowd.member(id).unwrap();
            assert!(is_at(member.position(), place, 0.7) && member.status() == status, "{name}: {member:?}");
        }
    }
}

#[test]
fn a_save_whose_machinery_is_of_another_version_keeps_its_orders_and_plans_again() {
    let mut game = Game::new(30);
    (0..100).for_each(|_| game.frame());
    let mut bytes = game.crowd.to_bytes();
    let tag = bytes.windows(6).position(|text| text == concat!(env!("CARGO_PKG_VERSION"), "/").as_bytes()).unwrap();
    bytes[tag] = b'9';
    let loaded = Crowd::from_bytes(&sealed(&bytes), &game.profiles()).unwrap();
    for ((id, old), (same_id, new)) in game.crowd.members().zip(loaded.members()) {
        assert!((id, old.goal(), old.portal()) == (same_id, new.goal(), new.portal()) && new.route().is_none());
        assert!(apart(old.position(), new.position()) < 0.01);
    }
}

#[test]
fn a_unit_that_was_saved_in_a_link_goes_on_through_it_on_a_map_that_lacks_the_link() {
    let scene = Scene::field();
    let (from, to) = ([-8.0, 0.0, 0.0], [8.0, 0.0, 0.0]);
    let mut maps = LiveMaps::new([&scene.map]).unwrap();
    maps.add_link(&navcore::OffMeshLink::new("rope", "slide", from, to).cost(1.0)).unwrap();
    let builder =
        PathBuilder::new().on_action("slide", |rope, path| path.push(Segment::ride("ride", rope.to, 9.0)).map(drop));
    let mut crowd = Crowd::new();
    let id = crowd.add(&maps[0], from, Unit::new(RADIUS, 4.0)).unwrap();
    crowd.member_mut(id).unwrap().go_to(to).unwrap();
    let linked = [Profile::new(&maps[0], &scene.filter).crossing_with(&builder)];
    (0..30).for_each(|_| crowd.update_with(&linked, FRAME).unwrap());
    assert_eq!(crowd.member(id).unwrap().hint(), Hint::Custom("ride"));

    let baked = [Profile::new(&scene.map, &scene.filter).crossing_with(&builder)];
    let mut crowd = Crowd::from_bytes(&crowd.to_bytes(), &baked).unwrap();
    (0..600).for_each(|_| crowd.update_with(&baked, FRAME).unwrap());
    let member = crowd.member(id).unwrap();
    assert!(member.status() == Status::Arrived && apart(member.position(), to) < 0.1, "{member:?}");
}
