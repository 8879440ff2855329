//! What holds for any level, body and angle.

use navbake::{MeshChecker, PlainChecker};
use navcore::{Map, PathError, Sector};
use navfixtures::Random;
use proptest::prelude::*;

use crate::common::{Replay, Scene, between, for_scenes, map, middle};

fn baked(scene: &Scene) -> Map<'static> {
    map(&scene.level(), &scene.settings())
}

#[test]
fn every_bake_keeps_the_invariants_and_its_paths_replay() {
    for_scenes(48, |scene| {
        let map = baked(scene);
        prop_assert_eq!(navbake::check_invariants(&map), []);
        let replayed = navbake::replay_paths(
            &scene.level(),
            &scene.settings(),
            &map,
            &navbake::Replay::new().paths(10).random_seed(1),
        )
        .unwrap();
        prop_assert_eq!(replayed.faults(), []);
        Ok(())
    });
}

#[test]
fn a_straight_walk_inside_a_sector_passes_the_oracle() {
    for_scenes(24, |scene| {
        let (level, map, mut random) = (scene.level(), baked(scene), Random::new(1));
        let plain = PlainChecker::new(&level);
        let mut oracle = Replay::new(&plain, &scene.settings());
        for sector in map.sectors() {
            // The sides come nearest to walls, so each is walked, and then one line across.
            let corners: Vec<_> = sector.outline().collect();
            let mut sides: Vec<_> =
                (0..corners.len()).map(|n| [corners[n], corners[(n + 1) % corners.len()]]).collect();
            let across = [0; 2].map(|_| {
                let [from, to] = sides[random.below(sides.len())];
                sector.nearest(between(from, to, random.between(0.0, 1.0)))
            });
            sides.push(across);
            for [from, to] in sides {
                prop_assert!(oracle.walks(from, to), "{from:?} to {to:?} in a sector of {} corners", corners.len());
            }
        }
        Ok(())
    });
}

#[test]
fn no_portal_joins_sectors_that_are_more_than_a_step_apart() {
    for_scenes(48, |scene| {
        for portal in baked(scene).portals() {
            prop_assert_ne!(portal.sectors()[0], portal.sectors()[1]);
            for (near, far) in portal.ends().into_iter().zip(portal.far_ends()) {
                prop_assert!((near[1] - far[1]).abs() <= scene.step + 0.1, "{near:?} leads to {far:?}");
            }
        }
        Ok(())
    });
}

/// Places on every floor of a scene, each with a place one cell away.
fn places(scene: &Scene, floors: &mut Replay<'_>) -> Vec<[[f32; 3]; 2]> {
    let (mut random, mut places) = (Random::new(2), Vec::new());
    for _ in 0..250 {
        let [x, z] = [0; 2].map(|_| random.between(-6.0, 6.0));
        let [dx, dz] = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]][random.below(4)].map(|way| way * scene.cell);
        places.extend(floors.floors([x, z]).into_iter().map(|y| [[x, y, z], [x + dx, y, z + dz]]));
    }
    assert!(places.len() > 100, "the ground covers most of the places tried");
    places
}

#[test]
fn the_oracle_accepts_whatever_the_fast_checker_accepts() {
    for_scenes(32, |scene| {
        let (level, settings) = (scene.level(), scene.settings());
        let (mesh, plain) = (MeshChecker::new(&level), PlainChecker::new(&level));
        let (mut fast, mut oracle) = (Replay::new(&mesh, &settings), Replay::new(&plain, &settings));
        for [near, next] in places(scene, &mut fast) {
            let Some((from, nudged)) = fast.stand(near) else { continue };
            prop_assert!(nudged || oracle.stand(from).is_some(), "standing at {from:?}");
            let Some((to, next_nudged)) = fast.stand([next[0], from[1], next[2]]) else { continue };
            // The flood takes a step between two open places on trust.
            if !(nudged || next_nudged) || fast.walks(from, to) {
                prop_assert!(oracle.walks(from, to), "stepping from {from:?} to {to:?}");
            }
        }
        Ok(())
    });
}

#[test]
fn the_fast_checker_accepts_whatever_the_oracle_accepts_for_a_body_one_cell_wider() {
    for_scenes(32, |scene| {
        let (level, wider) = (scene.level(), Scene { radius: scene.radius + scene.cell, ..scene.clone() });
        let (mesh, plain) = (MeshChecker::new(&level), PlainChecker::new(&level));
        let (mut fast, mut oracle) = (Replay::new(&mesh, &scene.settings()), Replay::new(&plain, &wider.settings()));
        for [near, next] in places(scene, &mut oracle) {
            let Some((from, _)) = oracle.stand(near) else { continue };
            prop_assert!(fast.stand(near).is_some(), "standing at {from:?}");
            if let Some((to, _)) = oracle.stand([next[0], from[1], next[2]]) {
                prop_assert!(fast.walks(from, to) || !oracle.walks(from, to), "stepping from {from:?} to {to:?}");
            }
        }
        Ok(())
    });
}

/// Marks the sectors that portals lead to from `start`.
fn breadth_first(map: &Map<'_>, start: Sector<'_>) -> Vec<bool> {
    let (mut reached, mut queue) = (vec![false; map.sectors().len()], std::collections::VecDeque::from([start.id()]));
    while let Some(id) = queue.pop_front() {
        if !std::mem::replace(&mut reached[id.index()], true) {
            queue.extend(map.sector(id).unwrap().portals().flat_map(|portal| portal.sectors()));
        }
    }
    reached
}

#[test]
fn the_search_finds_a_path_exactly_when_a_breadth_first_search_does() {
    for_scenes(48, |scene| {
        let map = baked(scene);
        for start in map.sectors().step_by(5) {
            let reached = breadth_first(&map, start);
            for goal in map.sectors() {
                let outcome = map.route(middle(start), middle(goal)).map(|_| ());
                let expected = if reached[goal.id().index()] { Ok(()) } else { Err(PathError::Unreachable) };
                prop_assert_eq!(outcome, expected, "from {:?} to {:?}", middle(start), middle(goal));
            }
        }
        Ok(())
    });
}

#[derive(rkyv::Archive)]
struct Table {
    tag: [u8; 4],
    _flags: u32,
    stride: u32,
    _checksum: u32,
    data: Vec<u8>,
}

#[test]
fn the_file_is_an_rkyv_archive() {
    for_scenes(16, |scene| {
        let baked = navbake::bake(&scene.level(), &scene.settings()).unwrap();
        let mut aligned = rkyv::util::AlignedVec::<16>::new();
        aligned.extend_from_slice(baked.bytes());
        let tables = rkyv::access::<rkyv::Archived<Vec<Table>>, rkyv::rancor::Error>(&aligned).unwrap();
        let sectors = tables.iter().find(|table| &table.tag == b"SECT").unwrap();
        prop_assert_eq!(sectors.data.len(), baked.sector_count() * sectors.stride.to_native() as usize);
        Ok(())
    });
}
