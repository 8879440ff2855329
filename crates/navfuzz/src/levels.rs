//! The readers of level files.

use navbake::{Import, Level, Up};

use crate::Outcome;

pub(crate) fn read(extension: &str, bytes: &[u8]) -> Outcome {
    // The script gives each run a folder of its own to work in.
    let path = format!("level.{extension}");
    // Writing over a file can make the system flush it to the disk, which is many times slower.
    _ = std::fs::remove_file(&path);
    std::fs::write(&path, bytes).expect("the folder can be written to");
    let level = Level::read(&path, &Import::new().up(Up::Z))?;
    assert!(level.area().is_finite());
    assert!(level.triangles().flatten().flatten().all(f32::is_finite));
    assert!(level.parts().all(|part| part.triangles().end <= level.triangles().len()));
    Ok(())
}
