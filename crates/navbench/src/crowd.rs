//! The time that an update takes when a crowd crosses the city, against DetourCrowd.

use std::path::Path;

use navcore::Map;
use navfixtures::Point;
use serde::Serialize;

use crate::case::{self, Case};
use crate::ours::{self, Navcore, Navcrowd};
use crate::recast::{self, Detour, DetourCrowd, Layout};
use crate::router::Router;
use crate::{Result, timing, trips};

const UNITS: usize = 1000;
/// A brisk walk, in metres a second.
pub(crate) const SPEED: f32 = 2.0;
const UPDATES_A_SECOND: usize = 30;
/// How long is played, from the moment that every unit is given its goal.
const SECONDS: usize = 10;
/// Each side keeps its best of this many plays.
const ROUNDS: usize = 5;

/// Units that have been given their goals.
pub(crate) trait Simulation {
    fn update(&mut self, seconds: f32) -> Result<()>;

    fn feet(&self) -> Vec<Point>;

    /// How many have a path all the way to their goal.
    fn with_full_paths(&self) -> usize;
}

/// The field names are those of `--json`.
#[derive(Serialize)]
struct Row {
    level: String,
    ours: Figures,
    /// On the better of Recast's layouts.
    recast: Figures,
    /// Ours, with ten times the units.
    tenfold: Figures,
}

#[derive(Clone, Copy, Serialize)]
struct Figures {
    units: usize,
    /// The mean over the whole play, planning included.
    update_ms: f64,
    median_update_ms: f64,
    longest_update_ms: f64,
    full_paths_after_a_second: usize,
    /// How far a unit gets from its start on average, as seen from above.
    mean_distance: f32,
}

pub(crate) fn report(folder: Option<&Path>, json: bool) -> Result<()> {
    let row = measure(&case::list(folder, &["city".into()])?[0])?;
    if json {
        println!("{}", serde_json::to_string(&row)?);
        return Ok(());
    }
    println!("              units  update, ms  median, ms  longest, ms  full paths after 1 s  mean distance");
    for (name, side) in [("navcrowd", row.ours), ("DetourCrowd", row.recast), ("navcrowd", row.tenfold)] {
        let Figures { units, update_ms, median_update_ms, longest_update_ms, .. } = side;
        print!("{name:<12}{units:>7}{update_ms:>12.3}{median_update_ms:>12.3}{longest_update_ms:>13.2}");
        println!("{:>22}{:>15.1}", side.full_paths_after_a_second, side.mean_distance);
    }
    let [speed, growth] = [row.recast, row.tenfold].map(|other| other.update_ms / row.ours.update_ms);
    println!("\nnavcrowd is {speed:.2} times as fast, and ten times the units cost {growth:.1} times as much");
    Ok(())
}

fn measure(case: &Case) -> Result<Row> {
    let triangles = case.triangles()?;
    let baked = ours::bake(&triangles, case, 1)?;
    let (map, mut navcore) = (Map::from_bytes(baked.bytes())?, Navcore::open(&baked)?);
    let mut peers: Vec<Detour> = [Layout::Solo, Layout::Tiled]
        .into_iter()
        .filter_map(|layout| recast::bake(&triangles, case, layout).and_then(Detour::open).ok())
        .collect();
    let ground = navcore.ground();
    let mut routers: Vec<&mut dyn Router> = vec![&mut navcore];
    routers.extend(peers.iter_mut().map(|peer| peer as &mut dyn Router));
    let trips = trips::choose(10 * UNITS, &ground, &mut routers)?;

    // The sides take turns, so that a spell in which the machine is slow costs them all alike.
    let [mut ours, mut recast, mut tenfold] = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        ours.push(play(&mut Navcrowd::new(&map, &trips[..UNITS])?)?);
        tenfold.push(play(&mut Navcrowd::new(&map, &trips)?)?);
        for peer in &peers {
            recast.push(play(&mut DetourCrowd::new(peer, case.body, &trips[..UNITS])?)?);
        }
    }
    let best = |plays: Vec<Figures>| {
        plays.into_iter().min_by(|a, b| a.update_ms.total_cmp(&b.update_ms)).ok_or("Recast cannot bake the city")
    };
    Ok(Row { level: case.name.clone(), ours: best(ours)?, recast: best(recast)?, tenfold: best(tenfold)? })
}

fn play(simulation: &mut dyn Simulation) -> Result<Figures> {
    let (starts, mut times, mut full_paths_after_a_second) = (simulation.feet(), Vec::new(), 0);
    for update in 1..=SECONDS * UPDATES_A_SECOND {
        times.push(timing::once(|| simulation.update(1.0 / UPDATES_A_SECOND as f32))?.1);
        if update == UPDATES_A_SECOND {
            full_paths_after_a_second = simulation.with_full_paths();
        }
    }
    let distances = starts.iter().zip(simulation.feet()).map(|(&start, end)| trips::plan_distance(start, end));
    times.sort_by(f64::total_cmp);
    Ok(Figures {
        units: starts.len(),
        update_ms: times.iter().sum::<f64>() / times.len() as f64,
        median_update_ms: times[times.len() / 2],
        longest_update_ms: times[times.len() - 1],
        full_paths_after_a_second,
        mean_distance: distances.sum::<f32>() / starts.len() as f32,
    })
}

#[cfg(test)]
mod tests {
    use navfixtures::Builder;

    use super::*;

    #[test]
    fn on_both_sides_two_units_that_meet_head_on_pass_and_arrive() {
        let (level, case) = (Builder::new().floor([-20.0; 2], [20.0; 2], 0.0).triangles(), Case::keep());
        let trips = [[[-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]], [[5.0, 0.0, 0.05], [-5.0, 0.0, 0.05]]];
        let baked = ours::bake(&level, &case, 1).unwrap();
        let map = Map::from_bytes(baked.bytes()).unwrap();
        let peer = Detour::open(recast::bake(&level, &case, Layout::Solo).unwrap()).unwrap();
        let ours = play(&mut Navcrowd::new(&map, &trips).unwrap()).unwrap();
        for side in [ours, play(&mut DetourCrowd::new(&peer, case.body, &trips).unwrap()).unwrap()] {
            assert_eq!(side.full_paths_after_a_second, 2);
            assert!((side.mean_distance - 10.0).abs() < 0.3, "{}", side.mean_distance);
        }
    }
}
