//! Faults that are planted in a good map, or in its level, are found.

use navbake::{Agent, FaultKind, Replay, Settings, Up, check_invariants, replay_paths};
use navcore::Map;
use navcore::format::{BorderRow, Row, SectorRow, Table};
use navfixtures::{Builder, keep, turn};

use crate::common::{level, map, walker};
use crate::common::{repaired, tables};

fn paths(count: usize) -> Replay {
    Replay::new().paths(count).random_seed(1)
}

fn yard() -> Builder {
    Builder::new().floor([-8.0, -4.0], [8.0, 4.0], 0.0)
}

/// Two floors with a gap of 1.5 between them.
fn chasm() -> Builder {
    Builder::new().floor([-8.0, -4.0], [-0.75, 4.0], 0.0).floor([0.75, -4.0], [8.0, 4.0], 0.0)
}

fn jumper(agent: Agent) -> Settings {
    Settings::new(agent).seed([-5.0, 0.0, 0.0])
}

/// Bakes one level and replays against another. Every fault must be of `kind`, where the levels differ: near x = 0.
#[track_caller]
fn assert_finds(kind: FaultKind, [before, after]: [Builder; 2], agent: Agent) {
    for (degrees, offset) in [(0.0, 0.0), (30.0, 0.0), (125.0, 4000.0)] {
        let [before, after] =
            [&before, &after].map(|shape| level(&shape.clone().turned(degrees).moved([offset, 0.0, 0.0])));
        let [x, y, z] = turn([-5.0, 0.0, 0.0], degrees);
        let settings = Settings::new(agent.clone()).seed([x + offset, y, z]);
        let map = map(&before, &settings);
        assert_eq!(replay_paths(&before, &settings, &map, &paths(40)).unwrap().faults(), []);
        let replayed = replay_paths(&after, &settings, &map, &paths(40)).unwrap();
        assert!(!replayed.faults().is_empty(), "at {degrees} degrees");
        for fault in replayed.faults() {
            let [x, y, z] = fault.position();
            assert!(fault.kind() == kind && turn([x - offset, y, z], -degrees)[0].abs() < 0.8, "{fault}");
        }
    }
}

#[test]
fn a_sheet_or_a_beam_across_a_walk_is_a_collision() {
    let sheet = yard().quad([[0.0, 0.0, -900.0], [0.0, 3.0, -900.0], [0.0, 3.0, 900.0], [0.0, 0.0, 900.0]]);
    for after in [sheet, yard().block([-0.1, 1.5, -4.0], [0.1, 1.7, 4.0])] {
        assert_finds(FaultKind::Collision, [yard(), after], Agent::new().walking_only());
    }
}

#[test]
fn a_hole_under_a_walk_is_found() {
    assert_finds(FaultKind::NoGround, [yard(), chasm()], Agent::new().walking_only());
}

#[test]
fn a_cliff_under_the_rim_is_found_unless_it_is_only_a_step() {
    let lane = |half: f32| Builder::new().floor([-8.0, -half], [8.0, half], 0.0);
    let with_face = |gradient: f32, height: f32| {
        let [foot, top] = [0.1, 0.1 + height / gradient];
        let face = [[-0.3, 0.0, foot], [0.3, 0.0, foot], [0.3, height, top], [-0.3, height, top]];
        lane(2.0).quad(face).floor([-0.3, top], [0.3, 2.0], height)
    };
    for gradient in [1.03, 1.6] {
        assert_finds(FaultKind::TooSteep, [lane(0.4), with_face(gradient, 1.0)], Agent::new().walking_only());
    }
    let settings = jumper(Agent::new().walking_only());
    let map = map(&level(&lane(0.4)), &settings);
    assert_eq!(replay_paths(&level(&with_face(1.6, 0.35)), &settings, &map, &paths(40)).unwrap().faults(), []);
}

#[test]
fn a_step_onto_a_short_ramp_with_a_lip_is_no_log() {
    let profile = [[-3.0, 0.0], [0.0, 0.0], [0.1, 0.25], [0.55, 0.55], [0.56, 0.52], [3.0, 0.52]];
    let level = level(&crate::steps::PERSON.sheet(&profile));
    let settings = walker().seed([-2.0, 0.0, 0.0]);
    let map = map(&level, &settings);
    assert!(map.route([-2.0, 0.0, 0.0], [2.0, 0.52, 0.0]).is_ok());
    assert_eq!(replay_paths(&level, &settings, &map, &paths(40)).unwrap().faults(), []);
}

#[test]
fn a_wall_across_a_jump_is_a_collision() {
    assert_finds(FaultKind::Collision, [chasm(), chasm().block([-0.1, -1.0, -4.0], [0.1, 4.0, 4.0])], Agent::new());
}

#[test]
fn a_map_for_an_abler_or_broader_agent_is_found_out() {
    let level = level(&chasm());
    let map = map(&level, &jumper(Agent::new()));
    let first = |agent| replay_paths(&level, &jumper(agent), &map, &paths(40)).unwrap().faults()[0].kind();
    assert_eq!(first(Agent::new().jump_distance(0.1)), FaultKind::BeyondAbility);
    assert_eq!(first(Agent::new().walking_only()), FaultKind::BeyondAbility);
    assert_eq!(first(Agent::new().radius(0.2)), FaultKind::OtherAgent);
    assert!(replay_paths(&level, &jumper(Agent::new().step(f32::NAN)), &map, &paths(40)).is_err());
}

#[test]
fn the_keep_has_no_fault_whichever_way_is_up() {
    for up in [Up::Y, Up::Z, Up::NegY] {
        let level = level(&keep::keep().mapped(|point| up.from_y_up(point)));
        let settings = Settings::new(Agent::new()).up(up).seed(up.from_y_up(keep::COURTYARD));
        let map = map(&level, &settings);
        assert_eq!(check_invariants(&map), []);
        let replayed = replay_paths(&level, &settings, &map, &paths(30)).unwrap();
        assert_eq!((replayed.faults(), replayed.paths()), (&[][..], 30));
    }
}

/// The faults of a yard with a pillar and a floor above it, once the rows of one table are edited.
fn planted<R: Row>(table: Table, edit: impl Fn(&mut Vec<R>)) -> Vec<FaultKind> {
    let shape = yard().block([-1.0, 0.0, -1.0], [1.0, 3.0, 1.0]).floor([-8.0, -4.0], [8.0, 4.0], 5.0).turned(20.0);
    let settings = walker().seed([-5.0, 0.0, 0.0]).seed([-5.0, 5.0, 0.0]);
    let whole = navbake::bake(&level(&shape), &settings).unwrap().bytes().to_vec();
    assert_eq!(check_invariants(&Map::from_bytes(&whole).unwrap()), []);
    let (_, data) = tables(&whole).into_iter().find(|(entry, _)| whole[*entry..].starts_with(&table.tag())).unwrap();
    let mut file = whole.clone();
    let (mut rows, mut bytes) = (whole[data.clone()].chunks(R::BYTES).map(R::read).collect(), Vec::new());
    edit(&mut rows);
    rows.iter().for_each(|row| row.write(&mut bytes));
    file[data].copy_from_slice(&bytes);
    check_invariants(&Map::from_bytes(repaired(file, &whole)).unwrap()).iter().map(|fault| fault.kind()).collect()
}

#[test]
fn a_floor_that_is_lowered_onto_another_overlaps_it() {
    let faults = planted::<SectorRow>(Table::Sectors, |rows| rows.iter_mut().for_each(|row| row.base *= 0.1));
    assert!(faults.contains(&FaultKind::Overlap), "{faults:?}");
}

#[test]
fn a_sector_with_two_corners_swapped_is_not_convex() {
    // A flat shape starts with two bytes of header, and then has four for each corner.
    let faults = planted::<u8>(Table::Shapes, |bytes| {
        let mut start = 0;
        while bytes[start] < 4 {
            start += 2 + 4 * usize::from(bytes[start]);
        }
        bytes[start + 2..][..8].rotate_left(4);
    });
    assert!(faults.contains(&FaultKind::NotConvex), "{faults:?}");
}

#[test]
fn a_portal_that_is_moved_is_off_its_sectors() {
    let faults =
        planted::<BorderRow>(Table::Borders, |rows| rows[0].span.start = rows[0].span.start.map(|at| at + 300));
    assert_eq!(faults, [FaultKind::StrayPortal]);
}

#[test]
fn a_sector_that_lists_none_of_its_portals_has_broken_links() {
    let faults = planted::<SectorRow>(Table::Sectors, |rows| rows[0].first_link = rows[1].first_link);
    assert!(!faults.is_empty() && faults.iter().all(|&kind| kind == FaultKind::BrokenLink), "{faults:?}");
}

#[test]
fn floors_that_are_said_to_connect_without_a_portal_are_found() {
    let faults = planted::<SectorRow>(Table::Sectors, |rows| rows.iter_mut().for_each(|row| row.island = 0));
    assert_eq!(faults, [FaultKind::WrongConnection]);
}
