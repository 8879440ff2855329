//! Checks each golden file against the answers beside it, whose lines `fixtures/golden/README.md` explains.

use std::fmt::Debug;
use std::str::FromStr;

use navcore::{Filter, Map, PathError, Route, Search};

use crate::{golden_file, goldens};

/// A stored height may be 1/22 of the agent's height off, measured square to a slope.
const HEIGHT_TOLERANCE: f32 = 0.12;
/// Covers the rounding of the answers, and of coordinates far from the origin.
const LENGTH_TOLERANCE: f32 = 0.01;

fn parse<T: FromStr<Err: Debug>>(word: &str) -> T {
    word.parse().unwrap()
}

fn point(word: &str) -> [f32; 3] {
    Vec::from_iter(word.split(',').map(parse)).try_into().unwrap()
}

fn find(map: &Map<'_>, [from, to]: [&str; 2], closed: &[&str], is_exact: bool) -> Result<Route, PathError> {
    let (mut filter, mut route) = (Filter::new(), Route::new());
    for name in closed {
        filter.close(map, name)?;
    }
    Search::new().set_exact(is_exact).find(map, point(from), point(to), &filter, &mut route)?;
    Ok(route)
}

fn length_from_above(map: &Map<'_>, route: &Route) -> f32 {
    let corners = Vec::from_iter(route.corners().map(|corner| map.up().to_y_up(corner)));
    corners.windows(2).map(|pair| (pair[1][0] - pair[0][0]).hypot(pair[1][2] - pair[0][2])).sum()
}

fn check(map: &Map<'_>, words: &[&str]) {
    match *words {
        [] => {}
        ["up", axis] => assert_eq!(map.up(), parse(axis)),
        ["agent", radius, height] => {
            assert_eq!([map.agent_radius(), map.agent_height()], [radius, height].map(parse::<f32>))
        }
        ["counts", sectors, portals] => {
            assert_eq!([map.sectors().len(), map.portals().len()], [sectors, portals].map(parse::<usize>))
        }
        ["area", name, cost, data] => {
            let area = map.areas().find(|area| area.name() == name).unwrap();
            assert_eq!((area.cost(), area.data()), (parse(cost), parse(data)));
        }
        ["portal", name, action, cost, data, ways] => {
            let named = map.portals().filter(|portal| portal.name() == Some(name));
            let found = Vec::from_iter(named.map(|portal| (portal.action(), portal.cost(), portal.data())));
            assert_eq!(found, vec![(action, parse(cost), parse(data)); parse(ways)]);
        }
        ["ground", at, ref areas @ ..] => {
            let (at, location) = (point(at), map.locate(point(at)).unwrap());
            assert!((0..3).all(|axis| (location.position()[axis] - at[axis]).abs() < HEIGHT_TOLERANCE), "{location:?}");
            let sector = map.sector(location.sector()).unwrap();
            assert_eq!(Vec::from_iter(sector.named_areas().map(|area| area.name())), areas);
        }
        ["off-map", at] => assert!(matches!(map.locate(point(at)), Err(PathError::OffMap { .. }))),
        ["route", from, to, least, most, motions, ref closed @ ..] => {
            let (least, most) = (parse::<f32>(least) - LENGTH_TOLERANCE, parse::<f32>(most) + LENGTH_TOLERANCE);
            let [exact, quick] = [true, false].map(|is_exact| find(map, [from, to], closed, is_exact).unwrap());
            let length = length_from_above(map, &exact);
            assert!((least..=most).contains(&length), "{length}");
            assert_eq!(Vec::from_iter(exact.legs(map).unwrap().iter().map(|leg| leg.motion())).join(","), motions);
            assert!(length_from_above(map, &quick) >= least);
        }
        ["unreachable", from, to, ref closed @ ..] => {
            for is_exact in [true, false] {
                assert_eq!(find(map, [from, to], closed, is_exact).err(), Some(PathError::Unreachable));
            }
        }
        _ => panic!("this is not a claim"),
    }
}

#[test]
fn every_golden_file_gives_its_answers() {
    for (name, bytes) in goldens() {
        let map = Map::from_bytes(bytes).unwrap();
        for line in String::from_utf8(golden_file(&format!("{name}.txt"))).unwrap().lines() {
            println!("{name}: {line}");
            check(&map, &Vec::from_iter(line.split_whitespace().take_while(|word| !word.starts_with('#'))));
        }
    }
}
