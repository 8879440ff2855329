//! A `navbake.toml`: a game's agents and levels, and baking them all.

mod batch;
mod check;
mod entries;
mod error;
mod expectation;
mod job;
mod leftovers;
mod output;
mod place;
mod reading;
mod schema;
mod sources;
mod stamp;
mod trial;
mod vacuity;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use batch::Batch;
pub use error::ManifestError;
pub use job::Job;
pub use output::{FailedOutput, Output};

use crate::level::text;
use error::{BACKSLASH_HINT, Cause};
use schema::Document;

/// Room for about 100,000 portals and areas. A larger file is something else, given by mistake.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// A game's agents and levels, as a `navbake.toml` lists them.
///
/// ```no_run
/// use navbake::{Batch, Manifest};
///
/// for output in Manifest::read("navbake.toml")?.bake(&Batch::new())? {
///     println!("{}: {} sectors", output.path().display(), output.sector_count());
/// }
/// # Ok::<(), navbake::ManifestError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Manifest {
    source: Source,
    document: Document,
}

/// The manifest's file, kept so that a fault found while baking can name its line.
#[derive(Clone, Debug)]
struct Source {
    path: PathBuf,
    text: String,
}

impl Manifest {
    /// Reads and checks a manifest. Its levels are not opened until they are baked.
    ///
    /// # Errors
    /// If the file cannot be read or is not TOML, has an unknown key or a malformed expectation, lacks an agent or a
    /// level, or has a name that is repeated or cannot be part of a file's name. The error names the line.
    pub fn read(path: impl AsRef<Path>) -> Result<Manifest, ManifestError> {
        let Source { path, text } = Source::read(path.as_ref())?;
        Manifest::from_text(&path, text)
    }

    /// For the viewer: the manifest that a file would be, if it held some text.
    #[doc(hidden)]
    pub fn from_text(path: &Path, text: String) -> Result<Manifest, ManifestError> {
        let source = Source { path: path.to_owned(), text };
        source.check_letters()?;
        let document = toml::from_str(&source.text).map_err(|error| source.malformed(&error))?;
        check::check(&document, &source)?;
        let manifest = Manifest { source, document };
        check::check_expectations(&manifest)?;
        Ok(manifest)
    }

    /// For the viewer: its text, with `\n` for line ends.
    #[doc(hidden)]
    pub fn text(&self) -> &str {
        &self.source.text
    }
}

impl Source {
    fn read(path: &Path) -> Result<Source, ManifestError> {
        let mut bytes = Vec::new();
        match File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)) {
            Err(error) => Err(ManifestError::new(path, None, Cause::Io(error))),
            Ok(length) if length as u64 > MAX_FILE_BYTES => Err(ManifestError::new(path, None, Cause::TooLarge)),
            Ok(_) => Ok(Source { path: path.to_owned(), text: text::decode(bytes) }),
        }
    }

    /// A letter that was lost in decoding would rename an output or an area. In a comment it does no harm.
    fn check_letters(&self) -> Result<(), ManifestError> {
        text::check_encoding(&self.text)
            .map_err(|error| ManifestError::new(&self.path, None, Cause::Encoding(error)))?;
        let is_garbled =
            |line: &str| line.chars().take_while(|&it| it != '#').any(|it| it == char::REPLACEMENT_CHARACTER);
        match self.text.lines().position(is_garbled) {
            Some(index) => Err(ManifestError::new(&self.path, Some(index + 1), Cause::NotUtf8)),
            None => Ok(()),
        }
    }

    /// Where a path that the manifest gives leads.
    fn resolve(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(relative)
    }

    fn malformed(&self, error: &toml::de::Error) -> ManifestError {
        let offset = error.span().map(|span| span.start);
        let before = offset.and_then(|offset| self.text.get(..offset)?.rsplit('\n').next());
        let hint = if before.is_some_and(|before| before.contains('\\')) { BACKSLASH_HINT } else { "" };
        self.fault(offset, Cause::Toml(format!("{}{hint}", error.message())))
    }

    /// An error on the line that holds byte `offset` of the text, or in the file as a whole.
    fn fault(&self, offset: Option<usize>, cause: Cause) -> ManifestError {
        ManifestError::new(&self.path, offset.map(|offset| self.line(offset)), cause)
    }

    fn line(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }
}
