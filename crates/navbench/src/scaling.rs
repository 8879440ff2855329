//! How our bake's time and memory change with area.
//!
//! A process's peak memory never falls, so each bake runs in a child process of its own.

use std::process::{Command, Stdio};
use std::{env, fs};

use serde::{Deserialize, Serialize};

use crate::case::{CITY_SIDE, Case};
use crate::ours::{self, Scope};
use crate::table::{self, figure};
use crate::{Result, timing};

/// How many times the area of the ordinary city the large one has.
const LARGE_AREA: f32 = 10.0;
/// Children for each city. The median is reported.
const RUNS: usize = 3;

#[derive(Serialize, Deserialize)]
struct Cost {
    side: f32,
    triangles: usize,
    bake_ms: f64,
    /// The whole process's peak, the level's triangles included. Known only on Linux.
    peak_mb: Option<f64>,
}

/// The work of a child: bakes a generated city, and prints the cost as JSON.
pub(crate) fn probe(side: f32) -> Result<()> {
    let case = Case::city(side);
    let triangles = case.triangles()?;
    let (_, bake_ms) = timing::once(|| ours::bake(&triangles, &case, 1, Scope::Seeds))?;
    let cost = Cost { side, triangles: triangles.len(), bake_ms, peak_mb: peak_megabytes() };
    println!("{}", serde_json::to_string(&cost)?);
    Ok(())
}

pub(crate) fn report(is_json: bool) -> Result<()> {
    let mut small = Vec::new();
    let mut large = Vec::new();
    // The cities take turns, so that a spell in which the machine is slow costs both alike.
    for _ in 0..RUNS {
        small.push(child(CITY_SIDE)?);
        large.push(child(CITY_SIDE * LARGE_AREA.sqrt())?);
    }
    let [small, large] = [small, large].map(|mut costs| {
        costs.sort_by(|a, b| a.bake_ms.total_cmp(&b.bake_ms));
        costs.swap_remove(RUNS / 2)
    });
    if is_json {
        println!("{}\n{}", serde_json::to_string(&small)?, serde_json::to_string(&large)?);
        return Ok(());
    }
    let line = |name: String, triangles: f64, bake_ms: f64, peak_mb: Option<f64>| {
        vec![name, figure(triangles), figure(bake_ms), peak_mb.map(figure).unwrap_or_default()]
    };
    let city = |cost: &Cost| line(format!("{:.0} m", cost.side), cost.triangles as f64, cost.bake_ms, cost.peak_mb);
    let growth = line(
        format!("Growth, with {LARGE_AREA} times the area"),
        large.triangles as f64 / small.triangles as f64,
        large.bake_ms / small.bake_ms,
        large.peak_mb.zip(small.peak_mb).map(|(large, small)| large / small),
    );
    let headings = ["Generated city", "Triangles", "Bake, ms", "Peak memory, MB"];
    print!("{}", table::markdown(&headings, &[city(&small), city(&large), growth]));
    Ok(())
}

fn child(side: f32) -> Result<Cost> {
    let output =
        Command::new(env::current_exe()?).arg(format!("--probe-side={side}")).stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("the process that bakes the city ended with {}", output.status).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// The most memory that this process has had resident.
fn peak_megabytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: f64 = value.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}
