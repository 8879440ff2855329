//! How our bake's time and memory change with threads and with area.
//!
//! A process's peak memory never falls, so each bake runs in a child process of its own.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use serde::{Deserialize, Serialize};

use crate::case::{self, CITY_SIDE, Case};
use crate::{Result, ours, timing};

/// How many times the area of the ordinary city the large one has.
const LARGE_AREA: f32 = 10.0;
/// Children for each row that compares threads, and for each that compares areas. The median is reported.
const RUNS: [usize; 2] = [15, 3];

/// The hidden arguments that make this program one of those children.
#[derive(clap::Args)]
pub(crate) struct Probe {
    #[arg(long, hide = true)]
    probe_threads: Option<usize>,
    #[arg(long, hide = true, default_value_t = CITY_SIDE)]
    probe_side: f32,
}

#[derive(Serialize, Deserialize)]
struct Cost {
    triangles: usize,
    bake_ms: f64,
    /// The whole process's peak, the level's triangles included. Known only on Linux.
    peak_mb: Option<f64>,
}

#[derive(Serialize)]
struct Row<'a> {
    level: &'a str,
    threads: usize,
    #[serde(flatten)]
    cost: &'a Cost,
}

impl Probe {
    pub(crate) fn is_requested(&self) -> bool {
        self.probe_threads.is_some()
    }

    /// Bakes the folder's city, or else a generated one, and prints the cost as JSON.
    pub(crate) fn run(&self, folder: Option<&Path>) -> Result<()> {
        let case = match folder {
            Some(_) => case::list(folder, &["city".to_owned()])?.remove(0),
            None => Case::city(self.probe_side),
        };
        let triangles = case.triangles()?;
        let (_, bake_ms) = timing::once(|| ours::bake(&triangles, &case, self.probe_threads.unwrap_or(1)))?;
        println!(
            "{}",
            serde_json::to_string(&Cost { triangles: triangles.len(), bake_ms, peak_mb: peak_megabytes() })?
        );
        Ok(())
    }
}

pub(crate) fn report(folder: Option<&Path>, json: bool) -> Result<()> {
    if !json {
        println!("{:<20} {:>7} {:>10} {:>10} {:>9}", "level", "threads", "triangles", "bake, ms", "peak, MB");
    }
    let large_name = format!("generated-{LARGE_AREA}x");
    let rows = [
        ("city", folder, 1.0, 1),
        ("city", folder, 1.0, 2),
        ("generated-1x", None, 1.0, 1),
        (&large_name, None, LARGE_AREA, 1),
    ];
    let mut costs = Vec::new();
    for (pair, runs) in rows.chunks(2).zip(RUNS) {
        // The rows take turns, so that a spell in which the machine is slow costs both alike.
        let mut taken = [Vec::new(), Vec::new()];
        for (side, &(_, folder, area, threads)) in pair.iter().enumerate().cycle().take(2 * runs) {
            taken[side].push(child(folder, CITY_SIDE * area.sqrt(), threads)?);
        }
        costs.extend(taken.map(|mut taken| {
            taken.sort_by(|a, b| a.bake_ms.total_cmp(&b.bake_ms));
            taken.swap_remove(runs / 2)
        }));
    }
    for (&(level, _, _, threads), cost) in rows.iter().zip(&costs) {
        if json {
            println!("{}", serde_json::to_string(&Row { level, threads, cost })?);
        } else {
            let peak = cost.peak_mb.map_or_else(|| "-".to_owned(), |peak| format!("{peak:.0}"));
            println!("{level:<20} {threads:>7} {:>10} {:>10.0} {peak:>9}", cost.triangles, cost.bake_ms);
        }
    }
    let [one, two, small, large] = [0, 1, 2, 3].map(|row| &costs[row]);
    if !json {
        println!("\n2 threads are {:.2} times as fast as 1", one.bake_ms / two.bake_ms);
        println!("{LARGE_AREA} times the area takes {:.1} times the time", large.bake_ms / small.bake_ms);
        if let Some((large, small)) = large.peak_mb.zip(small.peak_mb) {
            println!("{LARGE_AREA} times the area takes {:.1} times the memory", large / small);
        }
    }
    Ok(())
}

fn child(folder: Option<&Path>, side: f32, threads: usize) -> Result<Cost> {
    let mut command = Command::new(env::current_exe()?);
    command.arg(format!("--probe-threads={threads}")).arg(format!("--probe-side={side}")).stderr(Stdio::inherit());
    if let Some(folder) = folder {
        command.arg("--levels").arg(folder);
    }

    let output = command.output()?;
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
