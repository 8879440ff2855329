//! The time that a frame takes when many units follow curved paths through the city.

use std::hint::black_box;

use navcore::{PathBuilder, PathIterator};
use navfixtures::Random;
use serde::Serialize;

use crate::case::{CITY_SIDE, Case};
use crate::ours::{self, Scope};
use crate::table::{self, figure};
use crate::{Result, timing, trips};

const UNITS: usize = 10_000;
/// How many different paths they have. Finding one for each would take far longer than the frames do.
const TRIPS: usize = 500;
/// The time step, in seconds.
const FRAME: f32 = 1.0 / 60.0;
/// Ten seconds of play.
const FRAMES: usize = 600;
/// The least and greatest speed, in metres a second: a stroll and a run.
const SPEEDS: [f32; 2] = [1.0, 4.0];
/// The turning radius, in agent radii, as for `navbake path --curved`.
const TURNING_RADII: f32 = 3.0;
const SEED: u64 = 1;

#[derive(Serialize)]
struct Row {
    units: usize,
    /// How many had not arrived by the last frame. One that has costs less.
    still_moving: usize,
    mean_path_metres: f32,
    median_frame_ms: f64,
    p99_frame_ms: f64,
}

pub(crate) fn report(json: bool) -> Result<()> {
    let row = measure(&Case::city(CITY_SIDE), UNITS)?;
    if json {
        println!("{}", serde_json::to_string(&row)?);
    } else {
        let headings = ["Units", "Still moving at the end", "Mean path, m", "Median frame, ms", "99th percentile, ms"];
        let Row { units, still_moving, mean_path_metres, median_frame_ms, p99_frame_ms } = row;
        let figures = [units as f64, still_moving as f64, mean_path_metres.into(), median_frame_ms, p99_frame_ms];
        print!("{}", table::markdown(&headings, &[figures.map(figure).into()]));
    }
    Ok(())
}

fn measure(case: &Case, count: usize) -> Result<Row> {
    let mut units = scatter(case, count)?;
    let mut poses: Vec<_> = units.iter().map(PathIterator::pose).collect();
    let mut times = Vec::with_capacity(FRAMES);
    for _ in 0..FRAMES {
        let frame =
            || units.iter_mut().zip(&mut poses).try_for_each(|(unit, pose)| unit.advance(FRAME).map(|now| *pose = now));
        times.push(timing::once(frame)?.1);
        black_box(&poses);
    }
    Ok(Row {
        units: units.len(),
        still_moving: units.iter().filter(|unit| !unit.has_arrived()).count(),
        mean_path_metres: units.iter().map(|unit| unit.path().length()).sum::<f32>() / count as f32,
        median_frame_ms: timing::median(&times),
        p99_frame_ms: timing::percentile(&times, 99),
    })
}

/// Units that each have a speed and a copy of a path of their own, and are somewhere in the first half of it.
fn scatter(case: &Case, count: usize) -> Result<Vec<PathIterator>> {
    let map = ours::map(&case.triangles()?, case, Scope::Seeds)?;
    let builder = PathBuilder::new().turning_radius(TURNING_RADII * map.agent_radius());
    let (mut units, mut random) = (Vec::with_capacity(count), Random::new(SEED));
    let mut paths = Vec::with_capacity(TRIPS);
    for [from, to] in trips::on(&map, TRIPS.min(count))? {
        paths.push(builder.build(&map, &map.route(from, to)?)?);
    }
    for path in paths.iter().cycle().take(count).cloned() {
        let speed = random.between(SPEEDS[0], SPEEDS[1]);
        let head_start = random.between(0.0, 0.5) * path.length() / speed;
        let mut unit = PathIterator::new(path, speed)?;
        unit.advance(head_start)?;
        units.push(unit);
    }
    Ok(units)
}
