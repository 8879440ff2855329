//! Writes `fixtures/keep.obj` from the builder: `cargo run -p navfixtures`.

use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/keep.obj");
    match std::fs::write(&path, navfixtures::keep().obj()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: cannot write {}: {error}", path.display());
            ExitCode::FAILURE
        }
    }
}
