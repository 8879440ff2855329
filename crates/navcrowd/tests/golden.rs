//! One long simulation gives the same bits in every build. `.ci/golden` also runs this optimised, and without `std`.

use navcore::behaviour::Mover;
use navcore::{Filter, Map};
use navcrowd::{Crowd, Unit};

/// Two rooms, each 15 by 16, with a door 2 wide at the origin. It is stored, so that the baker has no say in the hash.
const ROOMS: &[u8] = include_bytes!("data/rooms.nav");
/// A record, not a calculation. It changes only when crowds are meant to move differently.
const HASH: u64 = 0xA563C5252C91A1FD;

#[test]
fn a_long_simulation_has_one_hash() {
    let (map, mut crowd, mut hash) = (Map::from_bytes(ROOMS).unwrap(), Crowd::new(), 0u64);
    let mut add = |index: u8| {
        let (side, x, z) =
            (if index < 50 { -1.0 } else { 1.0 }, f32::from(4 + index % 50 / 10), f32::from(index % 10) - 4.5);
        let id = crowd
            .add(&map, [side * x, 0.0, z], Unit::new(0.3, 1.5 + f32::from(index % 3) / 2.0).priority(index / 90))
            .unwrap();
        crowd.member_mut(id).unwrap().go_to([-side * (x + 4.0), 0.0, z]).unwrap();
        id
    };
    let ids: Vec<_> = (0..100).map(&mut add).collect();
    for _ in 0..1500 {
        crowd.update(&map, &Filter::new(), 1.0 / 30.0).unwrap();
        for along in ids.iter().flat_map(|&id| crowd.member(id).unwrap().position()) {
            hash = (hash ^ u64::from(along.to_bits())).wrapping_mul(0x100_0000_01B3);
        }
    }
    assert_eq!(hash, HASH);
}
