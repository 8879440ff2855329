//! Reading bytes as a file, for the tests of each format.

use navbake::{Import, Level, LevelError};
use navcore::Up;

/// Reads a level into a Z-up game, where 3D Studio's coordinates stay as they are.
pub(crate) fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Level, LevelError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), content).unwrap();
    Level::read(folder.path().join(name), &Import::new().up(Up::Z))
}

#[track_caller]
pub(crate) fn assert_refused(name: &str, content: impl AsRef<[u8]>, mentions: &[&str]) {
    let message = read(name, content).unwrap_err().to_string();
    assert!(mentions.iter().all(|words| message.contains(words)), "{mentions:?} are not all in: {message}");
}

/// Every damaged copy of `seed_files` must give a sound level, or an error that names the file.
pub(crate) fn assert_survives_mutation(name: &str, seed_files: &[impl AsRef<[u8]>]) {
    for seed_file in seed_files {
        read(name, seed_file).unwrap();
    }
    navfixtures::mutations(seed_files, |bytes| match read(name, bytes) {
        Ok(level) => {
            assert!(level.area().is_finite());
            assert!(level.parts().all(|part| part.triangles().end <= level.triangles().len()));
        }
        Err(error) => assert!(error.to_string().contains(name), "{error}"),
    });
}

/// `text` as other editors and systems would save it.
pub(crate) fn spellings(text: &str) -> [(&'static str, Vec<u8>); 6] {
    let marked = format!("\u{FEFF}{text}");
    [
        ("UTF-16", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("byte order mark", marked.into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("odd spacing and blank lines", text.replace(' ', " \t ").replace('\n', " \n\n\t").into()),
        ("no last line end", text.trim_end().into()),
    ]
}
