//! Asks navcore and navcrowd many questions, and prints the bits of every answer. All that it needs of its host is
//! `putchar`.

#![no_std]
#![no_main]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(not(feature = "std"))]
mod runtime;

use alloc::format;
use alloc::vec::Vec;

use navcore::{Filter, Map, PathBuilder, PathIterator, Route, Search};
use navcrowd::{Crowd, Unit};

const MAPS: [&[u8]; 4] = [
    include_bytes!("../../../fixtures/golden/castle.nav"),
    include_bytes!("../../../fixtures/golden/hall.nav"),
    include_bytes!("../../../fixtures/golden/hills.nav"),
    include_bytes!("../../../crates/navcrowd/tests/data/rooms.nav"),
];
/// Routes join every pair of this many places on a map, and each is also the start of one unit in its crowd.
const PLACES: usize = 16;
/// Seconds from one frame to the next.
const FRAME: f32 = 1.0 / 30.0;
/// Twenty seconds: enough to cross any of the maps.
const FRAMES: usize = 600;

#[cfg_attr(not(target_family = "wasm"), link(name = "c"))]
#[cfg_attr(target_family = "wasm", link(wasm_import_module = "env"))]
unsafe extern "C" {
    safe fn putchar(byte: i32) -> i32;
}

fn print(text: &str) {
    for byte in text.bytes() {
        putchar(byte.into());
    }
}

fn answer(kind: &str, numbers: impl IntoIterator<Item = f32>) {
    print(kind);
    numbers.into_iter().for_each(|number| print(&format!(" {:08x}", number.to_bits())));
    print("\n");
}

#[unsafe(no_mangle)]
extern "C" fn main(_count: i32, _arguments: *const *const u8) -> i32 {
    for bytes in MAPS {
        let map = Map::from_bytes(bytes).unwrap();
        let places = places(&map);
        for (&from, &to) in places.iter().flat_map(|from| places.iter().map(move |to| (from, to))) {
            trip(&map, from, to);
        }
        crowd(&map, &places);
    }
    0
}

/// Points on sectors all over the map, each between a corner and the middle.
fn places(map: &Map<'_>) -> Vec<[f32; 3]> {
    let sectors: Vec<_> = map.sectors().collect();
    let place = |index: usize| {
        let sector = &sectors[index * sectors.len() / PLACES];
        let outline: Vec<_> = sector.outline().collect();
        let middle = |axis: usize| outline.iter().map(|corner| corner[axis]).sum::<f32>() / outline.len() as f32;
        let share = (index + 1) as f32 / PLACES as f32;
        let corner = outline[index % outline.len()];
        sector.nearest([0, 1, 2].map(|axis| corner[axis] + (middle(axis) - corner[axis]) * share))
    };
    (0..PLACES).map(place).collect()
}

fn trip(map: &Map<'_>, from: [f32; 3], to: [f32; 3]) {
    let mut route = Route::new();
    for (kind, is_exact) in [("exact", true), ("route", false)] {
        let mut search = Search::new();
        search.set_exact(is_exact);
        if search.find(map, from, to, &Filter::new(), &mut route).is_err() {
            return answer("unreachable", from.into_iter().chain(to));
        }
        answer(kind, route.corners().flatten().chain([route.length()]));
    }
    let path = PathBuilder::new().turning_radius(3.0 * map.agent_radius()).build(map, &route).unwrap();
    let mut unit = PathIterator::new(path, 30.0 * map.agent_radius()).unwrap();
    for _ in 0..FRAMES {
        let pose = unit.advance(FRAME).unwrap();
        answer("pose", pose.position.into_iter().chain(pose.heading).chain([pose.distance_left, pose.progress]));
        if unit.has_arrived() {
            break;
        }
    }
}

fn crowd(map: &Map<'_>, places: &[[f32; 3]]) {
    let mut crowd = Crowd::new();
    for (&from, &to) in places.iter().zip(places.iter().rev()) {
        let id = crowd.add(map, from, Unit::new(map.agent_radius(), 8.0 * map.agent_radius())).unwrap();
        crowd.member_mut(id).unwrap().go_to(to).unwrap();
    }
    for _ in 0..FRAMES {
        crowd.update(map, &Filter::new(), FRAME).unwrap();
        answer("crowd", crowd.members().flat_map(|(_, member)| [member.position(), member.velocity()]).flatten());
    }
}
