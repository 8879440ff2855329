//! One level and its settings, from flags or from a manifest.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use navbake::{Level, Manifest, Settings};
use navcore::Map;

use crate::failure::Failure;
use crate::flags::LevelFlags;

pub(crate) const DEFAULT_MANIFEST: &str = "navbake.toml";

// The ids are the ones that `LevelFlags` refers to.
#[derive(clap::Args)]
pub(crate) struct Source {
    /// A level file. Without it, a level of the manifest is used
    #[arg(id = "source", value_name = "LEVEL", conflicts_with_all = ["manifest", "levels", "agent"])]
    file: Option<PathBuf>,
    /// The manifest [default: navbake.toml]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    /// Which level of the manifest [default: the first]
    #[arg(id = "levels", long = "level", value_name = "NAME")]
    level: Option<String>,
    /// Which agent of the manifest [default: the first]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    #[command(flatten)]
    flags: LevelFlags,
}

pub(crate) struct Loaded {
    pub(crate) level: Level,
    pub(crate) settings: Settings,
    /// Every file that was read, the manifest first.
    pub(crate) files: Vec<PathBuf>,
    /// What to call it in a title.
    pub(crate) name: String,
    /// The manifest that it is from, with the names of its level and agent.
    pub(crate) entry: Option<(Manifest, [String; 2])>,
}

impl Loaded {
    /// Bakes in memory.
    pub(crate) fn bake(&self) -> Result<Map<'static>, Failure> {
        let baked = navbake::bake(&self.level, &self.settings).map_err(|error| self.refusal(error))?;
        Map::from_bytes(baked.bytes().to_vec()).map_err(|error| self.refusal(error))
    }

    pub(crate) fn refusal(&self, cause: impl Display) -> Failure {
        Failure::Refused(format!("{}: {cause}", self.name))
    }
}

impl Source {
    /// Whether it is a level file with no flag that says where to bake from.
    pub(crate) fn lacks_seed(&self) -> bool {
        self.file.is_some() && self.flags.seeds.is_empty() && !self.flags.everywhere
    }

    /// Reads the files afresh.
    pub(crate) fn load(&self) -> Result<Loaded, Failure> {
        self.load_with(|path| Ok(Manifest::read(path)?))
    }

    /// The same, with another way to read the manifest.
    pub(crate) fn load_with(&self, read: impl FnOnce(&Path) -> Result<Manifest, Failure>) -> Result<Loaded, Failure> {
        let mut entry = None;
        let (name, manifest, (level, settings)) = if let Some(file) = &self.file {
            let level = Level::read(file, &self.flags.import())?;
            let settings = self.flags.settings(&level).map_err(|error| Failure::in_file(file, error))?;
            (file.file_stem().unwrap_or_default().display().to_string(), None, (level, settings))
        } else {
            let path = manifest_path(self.manifest.as_deref())?;
            let manifest = read(path)?;
            let job = manifest.job(self.level.as_deref(), self.agent.as_deref())?;
            entry = Some((manifest, [job.level_name(), job.agent_name()].map(String::from)));
            (
                format!("{}.{}", job.level_name(), job.agent_name()),
                Some(path),
                (job.level().clone(), job.settings().clone()),
            )
        };
        let files = manifest.into_iter().chain(level.files()).map(Path::to_owned).collect();
        Ok(Loaded { level, settings, files, name, entry })
    }
}

/// The manifest that was asked for, or else the one in the current folder.
pub(crate) fn manifest_path(given: Option<&Path>) -> Result<&Path, Failure> {
    given.or(Some(Path::new(DEFAULT_MANIFEST)).filter(|path| path.exists())).ok_or_else(|| {
        let way_out = "give --manifest FILE, or a level file with --seed X,Y,Z";
        Failure::Refused(format!("there is no {DEFAULT_MANIFEST} in this folder\n  {way_out}"))
    })
}
