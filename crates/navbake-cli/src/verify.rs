//! `navbake verify`: checks a map by itself and against its level.

use std::io::Write;
use std::path::PathBuf;

use navbake::{Fault, Replay};
use serde_json::json;

use crate::failure::Failure;
use crate::source::Source;
use crate::values;

const MOST_PATHS: i64 = 10_000_000;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Check this .nav file, in place of a new bake
    #[arg(long, value_name = "FILE.nav")]
    nav: Option<PathBuf>,
    /// How many paths to replay against the level
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(..=MOST_PATHS))]
    paths: u32,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let loaded = arguments.source.load()?;
    let map = match &arguments.nav {
        Some(file) => values::open_map(file)?,
        None => loaded.bake()?,
    };
    let mut faults = navbake::check_invariants(&map);
    let replay = Replay::new().paths(arguments.paths as usize);
    let replayed =
        navbake::replay_paths(&loaded.level, &loaded.settings, &map, &replay).map_err(|error| loaded.refusal(error))?;
    faults.extend_from_slice(replayed.faults());

    let (sectors, portals, paths, jumps) =
        (map.sectors().len(), map.portals().len(), replayed.paths(), replayed.jumps());
    let printed = if arguments.json {
        let describe = |fault: &Fault| json!({"kind": fault.kind().name(), "position": fault.position(), "message": fault.to_string()});
        let faults: Vec<_> = faults.iter().map(describe).collect();
        let report = json!({"sectors": sectors, "portals": portals, "paths": paths, "jumps": jumps, "faults": faults});
        values::write_json_line(out, &report)
    } else {
        let checked = format!("{sectors} sectors, {portals} portals, and {paths} paths with {jumps} jumps and drops");
        (faults.iter().try_for_each(|fault| writeln!(out, "{fault}")))
            .and_then(|()| writeln!(out, "{}: checked {checked}", loaded.name))
    };
    if faults.is_empty() {
        return Ok(printed?);
    }
    let way_out = match arguments.nav {
        Some(_) => "if the level or the settings have changed since this file was baked, bake it again",
        None => "a new bake should have none; please report it",
    };
    let plural = if faults.len() == 1 { "" } else { "s" };
    Err(loaded.refusal(format!("the map has {} fault{plural}\n  {way_out}", faults.len())))
}
