//! Digests this crate's source, so that a map from a changed baker is stale even though the version is the same.

use std::path::Path;
use std::{fs, io};

/// Of 64-bit FNV-1a, by Fowler, Noll and Vo. Unlike std's hasher, it is the same with every compiler.
const FNV_BASIS: u64 = 0xCBF2_9CE4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01B3;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=NAVBAKE_SOURCE_DIGEST={:016x}", digest(Path::new("."))?);
    // For the unit tests that use navfixtures, which is in the repository and in no package.
    if Path::new("../navfixtures").exists() {
        println!("cargo::rustc-cfg=checkout");
    }
    Ok(())
}

/// Of the Rust files under a crate's `src`. It is the same on every platform, whatever git did to line endings.
pub(crate) fn digest(root: &Path) -> io::Result<u64> {
    let mut files = Vec::new();
    list(root, "src", &mut files)?;
    files.sort();
    files.iter().try_fold(FNV_BASIS, |digest, file| {
        let text = fs::read(root.join(file))?.into_iter().filter(|&byte| byte != b'\r');
        let bytes = file.bytes().chain([0]).chain(text).chain([0]);
        Ok(bytes.fold(digest, |digest, byte| (digest ^ u64::from(byte)).wrapping_mul(FNV_PRIME)))
    })
}

/// Hidden files are left out, since editors make them, and so are tests, which a packaged crate may lack.
fn list(root: &Path, folder: &str, files: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(root.join(folder))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let path = format!("{folder}/{name}");
        if root.join(&path).is_dir() {
            list(root, &path, files)?;
        } else if name.ends_with(".rs") && !name.ends_with("_tests.rs") && !name.starts_with('.') {
            files.push(path);
        }
    }
    Ok(())
}
