//! Long simulations give the same bits in every build. `.ci/golden` also runs this optimised, and without `std`.

use navcore::behaviour::Status;
use navcore::{Filter, LiveMaps, Map, OffMeshLink, Volume};
use navcrowd::{Crowd, MemberId, Profile, Unit};

/// Two rooms, each 15 by 16, with a door 2 wide at the origin. It is stored, so that the baker has no say in the hash.
const ROOMS: &[u8] = include_bytes!("data/rooms.nav");
/// A record, not a calculation. It changes only when crowds are meant to move differently.
const HASH: u64 = 0x11FD105F379FE7B6;
const CHANGING_HASH: u64 = 0x3AD16EEB0608B7BA;

/// Two groups of 50, each sent through the door to behind where the other started.
fn groups(map: &Map<'_>, crowd: &mut Crowd) -> Vec<MemberId> {
    let add = |index: u8| {
        let (side, x, z) =
            (if index < 50 { -1.0 } else { 1.0 }, f32::from(4 + index % 50 / 10), f32::from(index % 10) - 4.5);
        let id = crowd
            .add(map, [side * x, 0.0, z], Unit::new(0.3, 1.5 + f32::from(index % 3) / 2.0).priority(index / 90))
            .unwrap();
        crowd.member_mut(id).unwrap().go_to([-side * (x + 4.0), 0.0, z]).unwrap();
        id
    };
    (0..100).map(add).collect()
}

/// Plays one frame, and adds everyone's place to a hash.
fn play(map: &Map<'_>, crowd: &mut Crowd, ids: &[MemberId], hash: u64) -> u64 {
    crowd.update(map, &Filter::new(), 1.0 / 30.0).unwrap();
    let places = ids.iter().flat_map(|&id| crowd.member(id).unwrap().position());
    places.fold(hash, |hash, along| (hash ^ u64::from(along.to_bits())).wrapping_mul(0x100_0000_01B3))
}

#[test]
fn a_long_simulation_has_one_hash() {
    let map = Map::from_bytes(ROOMS).unwrap();
    let mut crowd = Crowd::new();
    let ids = groups(&map, &mut crowd);
    let hash = (0..1500).fold(0, |hash, _| play(&map, &mut crowd, &ids, hash));
    assert_eq!(hash, HASH, "{hash:#X}");
}

#[test]
fn a_simulation_among_changing_obstacles_has_one_hash() {
    let mut maps = LiveMaps::new([Map::from_bytes(ROOMS).unwrap()]).unwrap();
    let mut crowd = Crowd::new();
    let ids = groups(&maps[0], &mut crowd);
    let cart = |frame: u16| {
        let gone = f32::from(frame) / 100.0;
        Volume::cuboid([-3.0, 0.0, gone - 5.0], [1.0, 0.0, gone], [2.0, 1.0], 1.5)
    };
    let moving = maps.add_obstacle(&cart(0)).unwrap();
    let mut standing = Vec::new();
    let mut hash = 0;
    for frame in 0..1000 {
        maps.move_to(moving, &cart(frame)).unwrap();
        let place = [f32::from(frame % 170) / 10.0 - 8.0, 0.0, f32::from(frame % 110) / 10.0 - 5.0];
        match frame {
            200 => standing.push(maps.add_obstacle(&Volume::cylinder([0.0; 3], 1.0, 2.0)).unwrap()),
            250 => standing
                .push(maps.add_link(&OffMeshLink::new("hatch", "crawl", [1.0, 0.0, 5.0], [-1.0, 0.0, 5.0])).unwrap()),
            _ if frame % 150 == 70 => {
                standing.push(maps.add_area("fire", &Volume::cylinder(place, 1.5, 2.0), 4.0).unwrap())
            }
            _ if frame % 40 == 0 => standing.push(maps.add_obstacle(&Volume::cylinder(place, 0.5, 1.0)).unwrap()),
            _ if standing.len() > 5 => maps.remove(standing.remove(0)).unwrap(),
            _ => {}
        }
        hash = play(&maps[0], &mut crowd, &ids, hash);
    }
    assert_eq!(hash, CHANGING_HASH, "{hash:#X}");
}

/// The groups of the first simulation after 100 frames, as version 1 of the saved bytes. It is never regenerated.
const SAVED: &[u8] = include_bytes!("data/crowd-1.saved");

#[test]
fn a_crowd_that_an_earlier_version_saved_loads_and_arrives() {
    let map = Map::from_bytes(ROOMS).unwrap();
    let filter = Filter::new();
    let mut crowd = Crowd::from_bytes(SAVED, &[Profile::new(&map, &filter)]).unwrap();
    assert_eq!(crowd.members().filter(|(_, member)| member.goal().is_some()).count(), 100);
    (0..120).for_each(|_| crowd.update(&map, &filter, 1.0).unwrap());
    for (index, (_, member)) in crowd.members().enumerate() {
        assert!(member.status() == Status::Arrived && (member.position()[0] > 0.0) == (index < 50));
    }
}

/// Sixty units with one goal, of which about half have found their way, as version 2. It is never regenerated.
const SHARING: &[u8] = include_bytes!("data/crowd-2.saved");

#[test]
fn a_crowd_that_was_saved_while_it_shared_a_search_loads_and_gets_its_routes() {
    let map = Map::from_bytes(ROOMS).unwrap();
    let filter = Filter::new();
    let mut crowd = Crowd::from_bytes(SHARING, &[Profile::new(&map, &filter)]).unwrap();
    assert_eq!(crowd.members().filter(|(_, member)| member.is_planning()).count(), 60);
    (0..300).for_each(|_| crowd.update(&map, &filter, 0.001).unwrap());
    let ends = crowd.members().filter_map(|(_, member)| member.route()?.corners().last());
    assert_eq!(ends.filter(|end| (end[0] - 10.0).abs() + (end[2] - 6.0).abs() < 0.01).count(), 60);
}

/// A unit on its way to a building, one that has got in range of a point, and one that guards have blocked, as version 4. It
/// is never regenerated.
const APPROACHING: &[u8] = include_bytes!("data/crowd-4.saved");

#[test]
fn a_crowd_that_was_saved_with_targets_keeps_them() {
    let map = Map::from_bytes(ROOMS).unwrap();
    let filter = Filter::new();
    let mut crowd = Crowd::from_bytes(APPROACHING, &[Profile::new(&map, &filter)]).unwrap();
    (0..10).for_each(|_| crowd.update(&map, &filter, 1.0).unwrap());
    let members = Vec::from_iter(crowd.members().map(|(_, member)| member));
    for (member, x) in members.iter().zip([9.1, -7.1]) {
        assert!(member.status() == Status::Arrived && (member.position()[0] - x).abs() < 0.2, "{member:?}");
    }
    assert_eq!(members[2].blockage(), Some(navcore::Blockage::Bodies));
}
