//! `navbake bake`: one level from flags, or every level of a manifest.

pub(crate) mod reporter;
mod summary;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use navbake::internal::{check_nav_path, update};
use navbake::{BakeError, BakeErrorKind, Batch, Level, Manifest};
use navcore::{Map, OpenError};

use crate::failure::Failure;
use crate::flags::LevelFlags;
use crate::source::manifest_path;
use crate::values;
use reporter::Reporter;
use summary::Summary;

#[derive(clap::Args)]
#[command(override_usage = "navbake bake LEVEL (--seed X,Y,Z|NAME ... | --everywhere) -o FILE.nav [OPTIONS]
       navbake bake [--manifest FILE] [--level NAME ...] [--check | --force] [OPTIONS]")]
pub(crate) struct Arguments {
    /// The level to bake: an OBJ, glTF, GLB, FBX, 3DS or ASC file. Without it, a manifest is baked
    #[arg(value_name = "LEVEL", requires = "output", conflicts_with_all = ["manifest", "levels"])]
    source: Option<PathBuf>,
    /// The .nav file to write
    #[arg(short, long, value_name = "FILE.nav", requires = "source", conflicts_with_all = ["manifest", "levels"])]
    output: Option<PathBuf>,
    /// Rebake only the box that --changed gives, and keep the rest of this map
    #[arg(long, value_name = "OLD.nav", requires_all = ["source", "changed"])]
    update: Option<PathBuf>,
    /// The box round the triangles that were added or removed, least corner first
    #[arg(long, value_name = "X,Y,Z,X,Y,Z", value_parser = values::corners, allow_hyphen_values = true)]
    #[arg(requires = "update")]
    changed: Option<[values::Point; 2]>,
    /// The manifest to bake [default: navbake.toml]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    /// Bake only these levels of the manifest
    #[arg(long = "level", value_name = "NAME", num_args = 1..)]
    levels: Vec<String>,
    /// Write nothing, and fail if an output of the manifest is missing or stale, or breaks an expectation
    #[arg(long, conflicts_with_all = ["source", "force"])]
    check: bool,
    /// Bake even the outputs that are up to date
    #[arg(long)]
    force: bool,
    /// How many threads to use; the file is the same at any count [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Print one line of JSON for each output
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: LevelFlags,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let reporter = Arc::new(Reporter::new(arguments.json));
    match (&arguments.source, &arguments.output) {
        (Some(source), Some(output)) => bake_level(arguments, source, output, &reporter)
            .inspect_err(|failure| reporter.finished(&Summary::of_failure(output, failure)))?,
        _ => bake_manifest(arguments, &reporter)?,
    }
    Ok(reporter.finish()?)
}

fn bake_level(arguments: &Arguments, source: &Path, output: &Path, reporter: &Arc<Reporter>) -> Result<(), Failure> {
    if source.canonicalize().is_ok_and(|source| output.canonicalize().is_ok_and(|output| output == source)) {
        return Err(Failure::in_file(output, "the output would replace the level\n  give -o a .nav file"));
    }
    check_nav_path(output)?;
    check_replaceable(output)?;
    let level = Level::read(source, &arguments.flags.import())?;

    let (watcher, watched) = (Arc::clone(reporter), output.to_owned());
    let settings = arguments.flags.settings(&level).map_err(|error| Failure::in_file(source, error))?;
    let mut settings = settings.on_progress(move |progress| watcher.progress(&watched, progress));
    if let Some(threads) = arguments.threads {
        settings = settings.threads(threads);
    }
    let began = Instant::now();
    let blame = |error: BakeError| match error.kind() {
        BakeErrorKind::Map => Failure::in_file(arguments.update.as_deref().unwrap_or(source), error),
        BakeErrorKind::NoSeed => {
            Failure::Usage(format!("{error}\n  the flags are --seed X,Y,Z, --seed NAME and --everywhere"))
        }
        _ => Failure::in_file(source, error),
    };
    let baked = match arguments.update.as_deref().zip(arguments.changed) {
        Some((old, changed)) => update(values::open_map(old)?, &level, &settings, changed),
        None => navbake::bake(&level, &settings),
    };
    let baked = baked.map_err(blame)?;
    baked.write(output)?;
    reporter.finished(&Summary::of_bake(output, &level, &baked, began.elapsed()));
    Ok(())
}

/// A slip in `-o` must not destroy a manifest, or a level's buffer. A `.nav` file is a map, however damaged.
fn check_replaceable(output: &Path) -> Result<(), Failure> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    let has_content = target.metadata().is_ok_and(|about| about.is_file() && about.len() > 0);
    if has_content && !values::has_extension(&target, "nav") && matches!(Map::open(&target), Err(OpenError::NotNav)) {
        return Err(Failure::in_file(output, "this is not a map, so it is not replaced\n  give -o a .nav file"));
    }
    Ok(())
}

fn bake_manifest(arguments: &Arguments, reporter: &Arc<Reporter>) -> Result<(), Failure> {
    let path = manifest_path(arguments.manifest.as_deref())?;
    let [watcher, on_output, on_failure] = [reporter; 3].map(Arc::clone);
    let mut batch = (arguments.levels.iter().fold(Batch::new(), Batch::level))
        .check(arguments.check)
        .force(arguments.force)
        .on_progress(move |progress| {
            progress.output().into_iter().for_each(|output| watcher.progress(output, progress))
        })
        .on_output(move |output| on_output.finished(&Summary::of_output(output)))
        .on_failure(move |output| on_failure.finished(&Summary::of_failed_output(output)));
    if let Some(threads) = arguments.threads {
        batch = batch.threads(threads);
    }
    Manifest::read(path)?.bake(&batch)?;
    Ok(())
}
