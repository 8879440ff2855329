//! The time that an update takes when a crowd crosses the city, against DetourCrowd.

use navcore::Map;
use navfixtures::Point;

use crate::ours::{self, Navcore, Navcrowd};
use crate::recast::DetourCrowd;
use crate::row::Row;
use crate::subject::Subject;
use crate::table::Column::{Cost, Ours, Recast, Setup, Speed};
use crate::table::Table;
use crate::{Result, timing, trips};

pub(crate) const TABLES: &[Table] = &[
    Table {
        title: "A crowd of 1,000",
        columns: &[
            ("Mean update, ms", Ours("update_ms")),
            ("DetourCrowd", Recast("update_ms")),
            ("Its set-up", Setup("update_ms")),
            ("Speed", Speed("update_ms")),
            ("Longest, ms", Ours("longest_ms")),
            ("DetourCrowd", Recast("longest_ms")),
            ("Its set-up", Setup("longest_ms")),
            ("Speed", Speed("longest_ms")),
            ("Our longest over our median", Cost { of: "longest_ms", over: "median_ms" }),
            ("Units with no full path after 1 s", Ours("without_full_paths")),
            ("DetourCrowd", Recast("without_full_paths")),
        ],
    },
    Table {
        title: "A crowd of 10,000",
        columns: &[("Mean update, ms", Ours("tenfold_update_ms")), ("Longest, ms", Ours("tenfold_longest_ms"))],
    },
    Table {
        title: "Units that are spawned on one point",
        columns: &[
            ("300: mean update, ms", Ours("heap_update_ms")),
            ("3,000", Ours("tenfold_heap_update_ms")),
            ("Times as long", Cost { of: "tenfold_heap_update_ms", over: "heap_update_ms" }),
        ],
    },
];

const UNITS: usize = 1000;
const HEAP: usize = 300;
/// A brisk walk, in metres a second.
pub(crate) const SPEED: f32 = 2.0;
const UPDATES_A_SECOND: usize = 30;
/// How long is played, from the moment that every unit is given its goal.
const SECONDS: usize = 10;
/// After one play on each of Recast's set-ups, we and its finalists take turns this many times.
const ROUNDS: usize = 2;

/// Units that have been given their goals.
pub(crate) trait Simulation {
    fn update(&mut self, seconds: f32) -> Result<()>;

    fn feet(&self) -> Vec<Point>;

    /// How many have a path all the way to their goal.
    fn with_full_paths(&self) -> usize;
}

struct Play {
    /// The mean over the whole play, planning included.
    update_ms: f64,
    longest_ms: f64,
    median_ms: f64,
    /// After one second.
    without_full_paths: usize,
    /// How far a unit gets from its start on average, as seen from above.
    mean_distance: f32,
}

/// Both maps hold all the ground, and the units are where the seeds lead.
pub(crate) fn measure(subject: &Subject, row: &mut Row) -> Result<()> {
    let map = Map::from_bytes(&subject.file)?;
    let peers = subject.peers(row);
    let mut detours = peers.iter().map(|peer| Ok((peer.setup, peer.open()?))).collect::<Result<Vec<_>>>()?;
    let trips = trips::shared(UNITS, &ours::ground(&subject.seeded), &mut Navcore::new(&map), &mut detours)?;
    let play_peer = |number: usize, row: &mut Row| -> Result<Play> {
        let (setup, detour) = &detours[number];
        let play = play(&mut DetourCrowd::new(detour, subject.case.body, &trips)?)?;
        row.offer_recast("update_ms", *setup, play.update_ms);
        row.offer_recast("longest_ms", *setup, play.longest_ms);
        row.offer_recast("without_full_paths", *setup, play.without_full_paths);
        row.offer_recast("mean_distance", *setup, play.mean_distance);
        Ok(play)
    };
    let trials = (0..detours.len()).map(|number| play_peer(number, row)).collect::<Result<Vec<Play>>>()?;
    let mut finalists = timing::finalists(trials.iter().map(|play| play.update_ms).enumerate());
    finalists.extend(timing::finalists(trials.iter().map(|play| play.longest_ms).enumerate()));
    finalists.sort_unstable();
    finalists.dedup();

    let mut best = play(&mut Navcrowd::new(&map, &trips)?)?;
    for _ in 0..ROUNDS {
        for &number in &finalists {
            play_peer(number, row)?;
        }
        let again = play(&mut Navcrowd::new(&map, &trips)?)?;
        best.update_ms = best.update_ms.min(again.update_ms);
        best.median_ms = best.median_ms.min(again.median_ms);
        best.longest_ms = best.longest_ms.min(again.longest_ms);
    }
    row.set_ours("update_ms", best.update_ms);
    row.set_ours("longest_ms", best.longest_ms);
    row.set_ours("median_ms", best.median_ms);
    row.set_ours("without_full_paths", best.without_full_paths);
    row.set_ours("mean_distance", best.mean_distance);

    let tenfold = play(&mut Navcrowd::new(&map, &trips::on(&subject.seeded, 10 * UNITS)?)?)?;
    row.set_ours("tenfold_update_ms", tenfold.update_ms);
    row.set_ours("tenfold_longest_ms", tenfold.longest_ms);

    for (key, count) in [("heap_update_ms", HEAP), ("tenfold_heap_update_ms", 10 * HEAP)] {
        let heap = Vec::from_iter(trips.iter().cycle().take(count).map(|&[_, goal]| [trips[0][0], goal]));
        row.set_ours(key, play(&mut Navcrowd::new(&map, &heap)?)?.update_ms);
    }
    Ok(())
}

fn play(simulation: &mut dyn Simulation) -> Result<Play> {
    let starts = simulation.feet();
    let mut times = Vec::new();
    let mut without_full_paths = 0;
    for update in 1..=SECONDS * UPDATES_A_SECOND {
        times.push(timing::once(|| simulation.update(1.0 / UPDATES_A_SECOND as f32))?.1);
        if update == UPDATES_A_SECOND {
            without_full_paths = starts.len() - simulation.with_full_paths();
        }
    }
    let distances = starts.iter().zip(simulation.feet()).map(|(&start, end)| trips::plan_distance(start, end));
    times.sort_by(f64::total_cmp);
    Ok(Play {
        update_ms: times.iter().sum::<f64>() / times.len() as f64,
        longest_ms: times[times.len() - 1],
        median_ms: times[times.len() / 2],
        without_full_paths,
        mean_distance: distances.sum::<f32>() / starts.len() as f32,
    })
}

#[cfg(test)]
mod tests {
    use navfixtures::Builder;

    use super::*;
    use crate::case::Case;
    use crate::ours::Scope;
    use crate::recast::{self, Detour};

    #[test]
    fn on_both_sides_two_units_that_meet_head_on_pass_and_arrive() {
        let level = Builder::new().floor([-20.0; 2], [20.0; 2], 0.0).triangles();
        let case = Case::keep();
        let trips = [[[-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]], [[5.0, 0.0, 0.05], [-5.0, 0.0, 0.05]]];
        let map = ours::map(&level, &case, Scope::Seeds).unwrap();
        let peer = Detour::open(recast::bake(&level, &case, recast::Setup::SOLO, None).unwrap()).unwrap();
        let ours = play(&mut Navcrowd::new(&map, &trips).unwrap()).unwrap();
        for side in [ours, play(&mut DetourCrowd::new(&peer, case.body, &trips).unwrap()).unwrap()] {
            assert_eq!(side.without_full_paths, 0);
            assert!((side.mean_distance - 10.0).abs() < 0.3, "{}", side.mean_distance);
        }
    }
}
