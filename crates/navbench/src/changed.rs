//! The time of a query on a map that a game has changed: by a closed door, by obstacles, or by costly ground.

use std::cmp::Reverse;

use navcore::{Map, PortalId};
use rayon::prelude::*;

use crate::block::{self, Block, Change, Effect};
use crate::case::Case;
use crate::ours::{self, Changed};
use crate::queries::{Trial, microseconds_each, travel};
use crate::recast::{self, Detour};
use crate::router::Router;
use crate::row::{Key, Row};
use crate::subject::Subject;
use crate::table::Column::{Ours, Recast, Setup, Speed};
use crate::table::Table;
use crate::{Result, timing, trips};

pub(crate) const TABLES: &[Table] = &[Table {
    title: "Queries on a changed map",
    columns: &[
        ("Door, µs", Ours("door_us")),
        ("Detour", Recast("door_us")),
        ("Its set-up", Setup("door_us")),
        ("Speed", Speed("door_us")),
        ("Obstacles, µs", Ours("obstacles_us")),
        ("Detour", Recast("obstacles_us")),
        ("Its set-up", Setup("obstacles_us")),
        ("Speed", Speed("obstacles_us")),
        ("Costs, µs", Ours("costs_us")),
        ("Detour", Recast("costs_us")),
        ("Its set-up", Setup("costs_us")),
        ("Speed", Speed("costs_us")),
    ],
}];

/// These queries are slower than plain ones, so there are this many times fewer.
const TRIPS_DIVISOR: usize = 5;
const OBSTACLES: usize = 100;

/// A portal that is wider than this, in the game's units, is open ground and not a door.
const WIDEST_DOOR: f32 = 6.0;
/// How many trips choose the door, and how many of them closing it may leave with no way round.
const DOOR_TRIPS: usize = 500;
const MOST_CUT_OFF: usize = 10;
/// Recast marks whole cells, so a thinner door could have gaps.
const DOOR_THICKNESS_CELLS: f32 = 2.0;

const COSTLY_SHARE: f32 = 0.05;
/// How many squares would make up that share if each lay wholly on ground.
const COSTLY_SQUARES: f32 = 20.0;
/// A square that overhangs the ground or another square covers less, so there are this many to draw on.
const MOST_COSTLY_SQUARES: usize = 400;

pub(crate) fn measure(subject: &Subject, row: &mut Row) -> Result<()> {
    let Subject { case, seeded, .. } = subject;
    let map = Map::from_bytes(&subject.file)?;
    // Baking every set-up again for each change would take many minutes.
    let finalists = Trial::new(&map, &ours::ground(seeded), &subject.peers(row))?.finalists()?;
    let setups: Vec<recast::Setup> = finalists.into_iter().map(|(setup, _)| setup).collect();
    let obstacles = Change { effect: Effect::Solid, blocks: block::crates(seeded, OBSTACLES)? };
    compare("obstacles_us", &obstacles, subject, &setups, row)?;
    compare("costs_us", &costly_ground(seeded, case)?, subject, &setups, row)?;
    match busiest_door(seeded, case)? {
        Some(door) => compare("door_us", &door, subject, &setups, row),
        None => Ok(()),
    }
}

/// Both maps hold all the ground. The change and the trips are where the seeds lead, so that the trips meet the change.
fn compare(key: Key, change: &Change, subject: &Subject, setups: &[recast::Setup], row: &mut Row) -> Result<()> {
    let map = Map::from_bytes(&subject.file)?;
    let changed = Changed::new(&map, change)?;
    let mut navcore = changed.router();
    let Subject { triangles, case, .. } = subject;
    let meshes: Vec<_> = setups.par_iter().map(|&setup| recast::bake(triangles, case, setup, Some(change))).collect();
    let mut detours = Vec::new();
    for (&setup, mesh) in setups.iter().zip(meshes) {
        detours.push((setup, Detour::open(mesh?)?));
    }
    let count = trips::count_for(&map) / TRIPS_DIVISOR;
    let trips = trips::shared(count, &ours::ground(&subject.seeded), &mut navcore, &mut detours)?;
    let times = timing::race(detours.len() + 1, |contender| match detours.get_mut(contender) {
        Some((_, detour)) => travel(detour, &trips),
        None => travel(&mut navcore, &trips),
    })?;
    for (&setup, &time) in setups.iter().zip(&times) {
        row.offer_recast(key, setup, microseconds_each(time, &trips));
    }
    row.set_ours(key, microseconds_each(times[setups.len()], &trips));
    Ok(())
}

/// A closed box across the narrow portal that most trips cross, of those that have a way round.
fn busiest_door(map: &Map<'_>, case: &Case) -> Result<Option<Change>> {
    let trips = trips::on(map, DOOR_TRIPS)?;
    let mut crossed: Vec<PortalId> = Vec::new();
    for &[from, to] in &trips {
        crossed.extend(map.route(from, to)?.portals());
    }
    crossed.sort_by_key(|portal| portal.index());
    let mut crossings: Vec<&[PortalId]> = crossed.chunk_by(PartialEq::eq).collect();
    crossings.sort_by_key(|same| Reverse(same.len()));

    for portal in crossings.iter().filter_map(|same| map.portal(same[0])) {
        let [a, b] = portal.ends();
        let width = trips::plan_distance(a, b);
        if width == 0.0 || width > WIDEST_DOOR {
            continue;
        }
        let block = Block {
            base: [(a[0] + b[0]) / 2.0, a[1].min(b[1]) - case.body.step, (a[2] + b[2]) / 2.0],
            radians: (a[2] - b[2]).atan2(b[0] - a[0]),
            // A portal ends a body's radius short of each wall.
            length: width + 2.0 * case.body.radius,
            width: DOOR_THICKNESS_CELLS * case.cell,
            height: case.body.height + (a[1] - b[1]).abs(),
        };
        let door = Change { effect: Effect::Closed, blocks: vec![block] };
        let changed = Changed::new(map, &door)?;
        let mut router = changed.router();
        if trips.iter().filter(|&&trip| router.corners(trip).is_none()).count() <= MOST_CUT_OFF {
            return Ok(Some(door));
        }
    }
    Ok(None)
}

/// Turned squares at seeded places, as many as it takes to cover their share of the ground.
fn costly_ground(map: &Map<'_>, case: &Case) -> Result<Change> {
    let wanted = COSTLY_SHARE * map.sectors().map(|sector| sector.area()).sum::<f32>();
    let side = (wanted / COSTLY_SQUARES).sqrt();
    let mut change = Change { effect: Effect::Costly, blocks: Vec::new() };
    let mut changed = Changed::new(map, &change)?;
    for place in block::crates(map, MOST_COSTLY_SQUARES)? {
        let [x, y, z] = place.base;
        let height = case.body.height.max(side);
        let square = Block { base: [x, y - height / 2.0, z], length: side, width: side, height, ..place };
        changed.add(&square, Effect::Costly)?;
        change.blocks.push(square);
        if changed.named_area() >= wanted {
            return Ok(change);
        }
    }
    Err(format!("{MOST_COSTLY_SQUARES} squares cover less than {COSTLY_SHARE} of the ground").into())
}

#[cfg(test)]
mod tests {
    use navfixtures::{Builder, Triangle};

    use super::*;
    use crate::ours::Scope;

    const ACROSS: [[f32; 3]; 2] = [[-10.0, 0.0, 0.0], [10.0, 0.0, 0.0]];

    fn field() -> Builder {
        Builder::new().floor([-20.0; 2], [20.0; 2], 0.0)
    }

    /// The length of the trip across the field on our side, and on Recast's.
    fn lengths(level: &[Triangle], change: &Change) -> [f32; 2] {
        let case = Case::keep();
        let changed = Changed::new(&ours::map(level, &case, Scope::Everywhere).unwrap(), change).unwrap();
        let setup = recast::Setup { layout: recast::Layout::Tiles(32), ..recast::Setup::SOLO };
        let mut detour = Detour::open(recast::bake(level, &case, setup, Some(change)).unwrap()).unwrap();
        let mut navcore = changed.router();
        [navcore.corners(ACROSS), detour.corners(ACROSS)].map(|corners| trips::plan_length(corners.unwrap()))
    }

    #[test]
    fn each_kind_of_change_turns_both_sides_round_the_same_box() {
        // A bar across the way, from z = -2 to 10, so the way round is by its corners at (-2, -2) and (2, -2).
        let bar = Block { base: [0.0, -0.5, 4.0], radians: 90_f32.to_radians(), length: 12.0, width: 4.0, height: 3.0 };
        let round = 2.0 * 8_f32.hypot(2.0) + 4.0;
        for effect in [Effect::Closed, Effect::Solid, Effect::Costly] {
            for length in lengths(&field().triangles(), &Change { effect, blocks: vec![bar] }) {
                assert!((round - 0.2..round + 1.0).contains(&length), "{length}");
            }
        }
    }

    #[test]
    fn the_busiest_door_is_the_middle_one_of_two_and_closes_on_both_sides() {
        let level = field()
            .wall([0.0, 0.0, -17.0], [0.0, 0.0, -1.0], 3.0, 4.0)
            .wall([0.0, 0.0, 1.0], [0.0, 0.0, 20.0], 3.0, 4.0)
            .triangles();
        let case = Case::keep();
        let door = busiest_door(&ours::map(&level, &case, Scope::Everywhere).unwrap(), &case).unwrap().unwrap();
        for length in lengths(&level, &door) {
            assert!(length > 2.0 * 10_f32.hypot(17.0), "{length}");
        }
    }

    #[test]
    fn costly_squares_cover_a_twentieth_of_a_field() {
        let case = Case::keep();
        let change = costly_ground(&ours::map(&field().triangles(), &case, Scope::Everywhere).unwrap(), &case).unwrap();
        let area: f32 = change.blocks.iter().map(|block| block.length * block.width).sum();
        // Overlaps and overhangs take a little more.
        assert!((0.047..0.065).contains(&(area / 1600.0)), "{area}");
    }
}
