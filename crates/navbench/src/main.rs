//! Measures navbake and navcore against Recast and Detour. Run it as `cargo xtask bench`,
//! which builds the peer as a game would ship it.

mod bakes;
mod block;
mod bodies;
mod case;
mod changed;
mod chart;
mod crowd;
mod many_obstacles;
#[allow(unsafe_code, reason = "an allocator cannot be written without it")]
mod memory;
mod obstacles;
mod ours;
mod queries;
mod rebake;
#[allow(unsafe_code, reason = "Recast and Detour are C++ libraries")]
mod recast;
mod router;
mod row;
mod scaling;
mod searches;
mod streaming;
mod subject;
mod table;
mod timing;
mod trips;
mod units;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::case::Case;
use crate::row::Row;
use crate::subject::Subject;
use crate::table::Table;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Measures bakes, files and queries against Recast and Detour, and prints tables in Markdown
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Arguments {
    /// A folder with a levels.json [default: the keep and a generated city]
    #[arg(long, value_name = "DIR")]
    levels: Option<PathBuf>,
    /// Measure only this level; may be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Make every comparison with Recast, in less time than a run for each takes
    #[arg(long, group = "mode")]
    all: bool,
    /// Leave out the queries
    #[arg(long, group = "mode")]
    bake_only: bool,
    /// Measure instead queries with a door closed, among obstacles, and over costly ground
    #[arg(long, group = "mode")]
    changed: bool,
    /// Measure instead adding and removing an obstacle, against DetourTileCache
    #[arg(long, group = "mode")]
    obstacles: bool,
    /// Measure instead rebaking round a box that is added to the level, against Recast rebuilding its tiles
    #[arg(long, group = "mode")]
    rebake: bool,
    /// Measure instead an update of 1,000 units that avoid each other in the city, against DetourCrowd
    #[arg(long, group = "mode", conflicts_with = "only")]
    crowd: bool,
    /// Count instead the trips that rapier's character controller completes, with jumps and shoves
    #[arg(long, group = "mode")]
    bodies: bool,
    /// Measure instead the exact search, refusals, many units with one goal, and fleeing
    #[arg(long, group = "mode")]
    searches: bool,
    /// Measure instead how our bake's time and memory change with the area of the generated city
    #[arg(long, group = "mode", conflicts_with_all = ["levels", "only"])]
    scaling: bool,
    /// Measure instead a frame of 10,000 units on curved paths in the generated city
    #[arg(long, group = "mode", conflicts_with_all = ["levels", "only"])]
    units: bool,
    /// Measure instead units that cross generated worlds of 1 and 16 km² in chunks
    #[arg(long, group = "mode", conflicts_with_all = ["levels", "only"])]
    streaming: bool,
    /// Measure what thousands of obstacles cost
    #[arg(long, group = "mode", conflicts_with_all = ["levels", "only"])]
    many_obstacles: bool,
    /// Print one line of JSON for each row
    #[arg(long)]
    json: bool,
    /// Also draw the speeds against Recast and Detour, in an SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Makes this program a child of `--scaling`, which bakes a city of this side
    #[arg(long, group = "mode", hide = true)]
    probe_side: Option<f32>,
}

/// Something that is measured on each level.
struct Mode {
    name: &'static str,
    measure: fn(&Subject, &mut Row) -> Result<()>,
    tables: &'static [Table],
}

const BAKES: Mode = Mode { name: "bakes", measure: bakes::measure, tables: bakes::TABLES };
const QUERIES: Mode = Mode { name: "queries", measure: queries::measure, tables: queries::TABLES };
const CHANGED: Mode = Mode { name: "changed", measure: changed::measure, tables: changed::TABLES };
const OBSTACLES: Mode = Mode { name: "obstacles", measure: obstacles::measure, tables: obstacles::TABLES };
const REBAKE: Mode = Mode { name: "rebake", measure: rebake::measure, tables: rebake::TABLES };
const CROWD: Mode = Mode { name: "crowd", measure: crowd::measure, tables: crowd::TABLES };
const BODIES: Mode = Mode { name: "bodies", measure: bodies::measure, tables: bodies::TABLES };
const SEARCHES: Mode = Mode { name: "searches", measure: searches::measure, tables: searches::TABLES };

/// The only level that is large enough for the crowd.
const CROWD_LEVEL: &str = "city";

impl Arguments {
    fn modes(&self) -> &'static [Mode] {
        match self {
            Self { all: true, .. } => &[BAKES, QUERIES, CHANGED, OBSTACLES, REBAKE, CROWD],
            Self { bake_only: true, .. } => &[BAKES],
            Self { changed: true, .. } => &[CHANGED],
            Self { obstacles: true, .. } => &[OBSTACLES],
            Self { rebake: true, .. } => &[REBAKE],
            Self { crowd: true, .. } => &[CROWD],
            Self { bodies: true, .. } => &[BODIES],
            Self { searches: true, .. } => &[SEARCHES],
            _ => &[BAKES, QUERIES],
        }
    }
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
    if let Some(side) = arguments.probe_side {
        return scaling::probe(side);
    }
    if arguments.scaling {
        return scaling::report(arguments.json);
    }
    if arguments.units {
        return units::report(arguments.json);
    }
    if arguments.many_obstacles {
        return many_obstacles::report();
    }
    if arguments.streaming {
        return streaming::report(arguments.json);
    }
    let only = if arguments.crowd { &[CROWD_LEVEL.to_owned()][..] } else { &arguments.only };
    report(&case::list(arguments.levels.as_deref(), only)?, arguments)
}

/// A level or a mode that fails does not cost the figures of the others.
fn report(cases: &[Case], arguments: &Arguments) -> Result<()> {
    let modes = arguments.modes();
    let mut rows = Vec::new();
    let mut failures = Vec::new();
    for case in cases {
        let subject = match Subject::new(case) {
            Ok(subject) => subject,
            Err(error) => {
                failures.push(format!("level {}: {error}", case.name));
                continue;
            }
        };
        let mut row = Row::new(case);
        for mode in modes.iter().filter(|mode| mode.name != CROWD.name || case.name == CROWD_LEVEL) {
            match timing::once(|| (mode.measure)(&subject, &mut row)) {
                Ok(((), milliseconds)) => eprintln!("{}: {} in {:.1} s", case.name, mode.name, milliseconds / 1e3),
                Err(error) => failures.push(format!("level {}, {}: {error}", case.name, mode.name)),
            }
        }
        if arguments.json {
            println!("{}", serde_json::to_string(&row)?);
        }
        rows.push(row);
    }
    if !arguments.json {
        table::print(modes.iter().flat_map(|mode| mode.tables), &rows);
    }
    if let Some(file) = &arguments.chart {
        std::fs::write(file, chart::svg(&rows)?).map_err(|error| format!("{}: {error}", file.display()))?;
    }
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\nerror: ").into()) }
}
