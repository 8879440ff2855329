//! A crowd as bytes.

use navbake::{Agent, Area, CustomPortal, Settings};
use navcore::behaviour::Mover;
use navcore::format::crc32;
use navcore::{Filter, Handling, LiveMaps, PathBuilder, Search, Segment, Volume};
use navcrowd::{Crowd, CrowdError, Profile, Unit};
use navfixtures::{Random, keep};

use crate::scene::{FRAME, Point, RADIUS, Scene, bake};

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
            _ => {}
        }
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
    let (head, state) = bytes.split_at(bytes.len().min(8));
    [&head[..head.len().min(4)], &crc32(0, state).to_le_bytes(), state].concat()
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
