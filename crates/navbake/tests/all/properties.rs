//! What holds for any level, body and angle.

use navbake::{MeshChecker, PlainChecker};
use navcore::{Map, PathError, Sector};
use navfixtures::Random;
use proptest::prelude::*;

use crate::common::{Replay, Scene, apart, between, for_scenes, map, middle};

/// In metres: the rounding of a stored corner.
const ROUNDING: f32 = 0.002;

fn baked(scene: &Scene) -> Map<'static> {
    map(&scene.level(), &scene.settings())
}

/// The corners of what two sectors both cover as seen from above, less a rounding error all round the second.
fn overlap(one: Sector<'_>, other: Sector<'_>) -> Vec<[f32; 3]> {
    let (mut shared, corners): (Vec<_>, Vec<_>) = (one.outline().collect(), other.outline().collect());
    for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let beside = |p: [f32; 3]| ((b[0] - a[0]) * (p[2] - a[2]) - (b[2] - a[2]) * (p[0] - a[0])) / apart(a, b);
        let inward = beside(middle(other)).signum();
        let depth = |point| beside(point) * inward - ROUNDING;
        let sides = shared.iter().zip(shared.iter().cycle().skip(1));
        let kept = sides.flat_map(|(&p, &q)| {
            let crossing = (depth(p) * depth(q) < 0.0).then(|| between(p, q, depth(p) / (depth(p) - depth(q))));
            (depth(p) >= 0.0).then_some(p).into_iter().chain(crossing)
        });
        shared = kept.collect();
    }
    shared
}

#[test]
fn sectors_do_not_overlap() {
    for_scenes(48, |scene| {
        let map = baked(scene);
        let wide: Vec<_> = map.sectors().filter(|sector| sector.outline().len() > 2).collect();
        for (index, &one) in wide.iter().enumerate() {
            for &other in &wide[..index] {
                for point in overlap(one, other) {
                    let gap = (one.nearest(point)[1] - other.nearest(point)[1]).abs();
                    prop_assert!(gap > scene.height / 2.0, "{one:?} and {other:?} are {gap} apart at {point:?}");
                }
            }
        }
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
fn every_portal_lies_on_both_its_sectors() {
    for_scenes(48, |scene| {
        let map = baked(scene);
        for portal in map.portals() {
            let sectors = portal.sectors().map(|id| map.sector(id).unwrap());
            prop_assert_ne!(sectors[0].id(), sectors[1].id());
            for (sector, end) in sectors.into_iter().flat_map(|sector| portal.ends().map(|end| (sector, end))) {
                let near = sector.nearest(end);
                prop_assert!(apart(near, end) <= ROUNDING, "{end:?} is beside {sector:?}, at {near:?}");
                prop_assert!((near[1] - end[1]).abs() <= scene.step + 0.1, "{end:?} is off {sector:?}, at {near:?}");
                prop_assert!(sector.portals().any(|own| own.id() == portal.id()));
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
        prop_assert_eq!(sectors.data.len(), baked.sectors() * sectors.stride.to_native() as usize);
        Ok(())
    });
}
