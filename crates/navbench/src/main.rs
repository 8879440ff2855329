//! Measures navbake and navcore against Recast and Detour. Run it as `cargo xtask bench`,
//! which builds the peer as a game would ship it.

mod case;
mod compare;
mod crowd;
mod obstacles;
mod ours;
mod rebake;
#[allow(unsafe_code, reason = "Recast and Detour are C++ libraries")]
mod recast;
mod router;
mod scaling;
mod searches;
mod streaming;
mod table;
mod timing;
mod trips;
mod units;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::case::Case;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Measures bake time, file size and query time against Recast and Detour, on one thread
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Arguments {
    /// A folder with a levels.json [default: the keep and a generated city]
    #[arg(long, value_name = "DIR")]
    levels: Option<PathBuf>,
    /// Measure only this level; may be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Leave out the queries
    #[arg(long)]
    bake_only: bool,
    /// Measure instead how our bake's time and memory change with threads and with area
    #[arg(long, conflicts_with_all = ["only", "bake_only"])]
    scaling: bool,
    /// Measure instead a frame of 10,000 units on curved paths in the generated city
    #[arg(long, conflicts_with_all = ["levels", "only", "bake_only", "scaling"])]
    units: bool,
    /// Measure instead an update of 1,000 units that avoid each other in the city, against DetourCrowd
    #[arg(long, conflicts_with_all = ["only", "bake_only", "scaling", "units"])]
    crowd: bool,
    /// Measure instead adding and removing an obstacle, against DetourTileCache
    #[arg(long, conflicts_with_all = ["bake_only", "scaling", "units", "crowd"])]
    obstacles: bool,
    /// Measure instead rebaking round a box that is added to the level, against Recast rebuilding its tiles
    #[arg(long, conflicts_with_all = ["bake_only", "scaling", "units", "crowd", "obstacles"])]
    rebake: bool,
    /// Measure instead units that cross generated worlds of 1 and 16 km² in chunks
    #[arg(long, conflicts_with_all = ["levels", "only", "bake_only", "scaling", "units", "crowd", "obstacles", "rebake"])]
    streaming: bool,
    /// Measure instead the exact search, refusals, many units with one goal, and fleeing
    #[arg(long, conflicts_with_all = ["bake_only", "scaling", "units", "crowd", "obstacles", "rebake", "streaming"])]
    searches: bool,
    /// Print one line of JSON for each row
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    probe: scaling::Probe,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<()> {
    let folder = arguments.levels.as_deref();
    if arguments.probe.is_requested() {
        return arguments.probe.run(folder);
    }
    if arguments.units {
        return units::report(arguments.json);
    }
    if arguments.crowd {
        return crowd::report(folder, arguments.json);
    }
    if arguments.obstacles {
        return obstacles::report(&case::list(folder, &arguments.only)?, arguments.json);
    }
    if arguments.rebake {
        return rebake::report(&case::list(folder, &arguments.only)?, arguments.json);
    }
    if arguments.streaming {
        return streaming::report(arguments.json);
    }
    if arguments.searches {
        return searches::report(&case::list(folder, &arguments.only)?, arguments.json);
    }
    if arguments.scaling {
        return scaling::report(folder, arguments.json);
    }
    compare_all(&case::list(folder, &arguments.only)?, arguments)
}

/// Prints each row as it is measured. A level that fails does not cost the rows of the others.
fn compare_all(cases: &[Case], arguments: &Arguments) -> Result<()> {
    let (mut rows, mut failed) = (Vec::new(), Vec::new());
    if !arguments.json {
        println!("{}", table::heading());
    }
    for case in cases {
        match compare::measure(case, !arguments.bake_only) {
            Ok(row) => {
                println!("{}", if arguments.json { serde_json::to_string(&row)? } else { table::line(&row) });
                rows.push(row);
            }
            Err(error) => {
                eprintln!("error: level {}: {error}", case.name);
                failed.push(case.name.as_str());
            }
        }
    }
    if !arguments.json {
        println!("{}", table::summary(&rows));
    }
    if failed.is_empty() { Ok(()) } else { Err(format!("could not measure {}", failed.join(", ")).into()) }
}
