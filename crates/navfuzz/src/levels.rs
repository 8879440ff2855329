//! The readers of level files.

use std::io::Write;

use navbake::{Import, Level, Up};

use crate::Outcome;

pub(crate) fn read(extension: &str, bytes: &[u8]) -> Outcome {
    let mut file = tempfile::Builder::new().suffix(&format!(".{extension}")).tempfile().expect("a file can be made");
    file.write_all(bytes).expect("the file can be written");
    let level = Level::read(file.path(), &Import::new().up(Up::Z))?;
    assert!(level.area().is_finite());
    assert!(level.triangles().flatten().flatten().all(f32::is_finite));
    assert!(level.parts().all(|part| part.triangles().end <= level.triangles().len()));
    Ok(())
}
