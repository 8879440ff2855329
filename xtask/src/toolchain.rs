//! Looks for the tools that build Recast, so that a missing one is named before a long build fails.

use std::env;
use std::fs;
use std::path::Path;
use std::process::Command;

/// Fails with what to install. Only Linux is searched for a compiler and libclang: elsewhere
/// they come with the system's developer tools, in places that only the build scripts know.
pub(crate) fn check() -> Result<(), String> {
    let linux = cfg!(target_os = "linux");
    let tools = [
        ("g++", !linux || env::var_os("CXX").is_some() || runs("c++")),
        ("cmake", env::var_os("CMAKE").is_some() || runs("cmake")),
        ("libclang", !linux || has_libclang()),
    ];
    let missing: Vec<&str> = tools.into_iter().filter(|(_, found)| !found).map(|(name, _)| name).collect();
    if missing.is_empty() {
        return Ok(());
    }
    Err(format!(
        "the benchmark builds Recast from C++, and cannot find {}\n  \
         on Debian or Ubuntu: sudo apt-get install g++ make cmake libclang-dev\n  \
         for tools in unusual places, set CXX, CMAKE or LIBCLANG_PATH",
        missing.join(", ")
    ))
}

fn runs(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok_and(|output| output.status.success())
}

fn has_libclang() -> bool {
    env::var_os("LIBCLANG_PATH").is_some()
        || ["/usr/lib", "/usr/lib64", "/usr/local/lib"].iter().any(|folder| holds_libclang(Path::new(folder), 2))
}

/// Distributions keep the library up to two folders down, as in `llvm-14/lib`.
fn holds_libclang(folder: &Path, depth: u32) -> bool {
    fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_library = name.starts_with("libclang") && name.contains(".so") && !name.contains("-cpp");
        is_library || (depth > 0 && holds_libclang(&entry.path(), depth - 1))
    })
}
