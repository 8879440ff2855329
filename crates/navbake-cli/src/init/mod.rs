//! `navbake init`: writes a manifest to start from.

mod text;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use clap::ArgGroup;
use navbake::internal::{Suggestion, proportion_hints, suggestions};
use navbake::{BakeErrorKind, Level, Settings};

use crate::failure::Failure;
use crate::flags::LevelFlags;
use crate::source::DEFAULT_MANIFEST;
use crate::values;
use text::Draft;

/// Characters. At four bytes each, an output's name still fits in the 255 bytes that file systems allow.
const LONGEST_NAME: usize = 48;

#[derive(clap::Args)]
// The flags' group rules out `--manifest` and `--level`, which this command does not have.
#[command(mut_group("LevelFlags", |group| ArgGroup::new(group.get_id().clone())))]
pub(crate) struct Arguments {
    /// The level: an OBJ, glTF, GLB, FBX, 3DS or ASC file
    #[arg(value_name = "LEVEL")]
    source: PathBuf,
    #[command(flatten)]
    flags: LevelFlags,
}

pub(crate) fn run(Arguments { source, flags }: &Arguments) -> Result<(), Failure> {
    let manifest = Path::new(DEFAULT_MANIFEST);
    if manifest.symlink_metadata().is_ok() {
        return Err(Failure::in_file(manifest, "it exists already\n  add a [[level]] to it, or move it away first"));
    }
    let level = Level::read(source, &flags.import())?;
    let settings = flags.settings(&level).map_err(|error| Failure::in_file(source, error))?;
    let spots = spots(&level, &settings, source)?;
    let warnings = level.warnings(&settings).into_iter().map(|warning| warning.to_string());
    for warning in warnings.chain(proportion_hints(&level, &settings)) {
        say!("warning: {}: {warning}", source.display());
    }

    let draft = Draft { name: &name(source), source: &portable(source)?, flags, spots: &spots };
    create(manifest, &draft.to_string()).map_err(|error| Failure::in_file(manifest, error))?;
    say!("wrote {DEFAULT_MANIFEST}");
    for (spot, is_used) in draft.guesses() {
        let fate = if is_used { "seeded" } else { "left out, unless you take the # off it in `seeds`" };
        say!("  the ground at {}, with an area of {:.0}, is {fate}", values::show_point(spot.seed), spot.area);
    }
    say!("  `navbake bake` bakes the level, and `navbake view` shows the result");
    Ok(())
}

/// Points that work as seeds. There may be none only if the settings bake without them.
fn spots(level: &Level, settings: &Settings, source: &Path) -> Result<Vec<Suggestion>, Failure> {
    let spots = suggestions(level, settings);
    if spots.is_empty() {
        // Either a setting is wrong or there is little ground, so this bake is quick, and it says which.
        navbake::bake(level, settings).map_err(|error| {
            if error.kind() != BakeErrorKind::NoSeed {
                return Failure::in_file(source, error);
            }
            let doubts: String = level.warnings(settings).iter().map(|warning| format!("\n  {warning}")).collect();
            let way_out = "check --scale and --up, or give --seed X,Y,Z";
            Failure::in_file(source, format!("found no ground to stand on{doubts}\n  {way_out}"))
        })?;
    }
    Ok(spots)
}

/// The file's name, made safe for outputs on any system and for typing after `--level`.
fn name(source: &Path) -> String {
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    let words = stem.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join("-").chars().take(LONGEST_NAME).collect();
    if name.is_empty() { "level".into() } else { name }
}

/// The path as a manifest in the current folder gives it, so that it also holds in a colleague's checkout.
fn portable(source: &Path) -> Result<String, Failure> {
    let inside = std::env::current_dir().ok().and_then(|folder| source.strip_prefix(folder).ok());
    let text = inside.unwrap_or(source).to_str();
    let text = text.ok_or_else(|| Failure::in_file(source, "a manifest's paths must be UTF-8\n  rename the file"))?;
    Ok(text.replace(MAIN_SEPARATOR, "/"))
}

/// Never replaces a file, and leaves no half of one to be refused next time.
fn create(path: &Path, text: &str) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(text.as_bytes());
    written.inspect_err(|_| drop(fs::remove_file(path)))
}
