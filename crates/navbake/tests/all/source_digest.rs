//! The digest of the baker's source, which makes the maps of another baker stale.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use navbake::{Batch, Manifest};
use navcore::shared_source::SHARED_SOURCE;
use twox_hash::XxHash3_128;

#[path = "../../build.rs"]
#[allow(dead_code, reason = "cargo calls its main")]
mod build;

fn digest(files: &[(&str, &str)]) -> u64 {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir_all(root.path().join("src/flood")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(root.path().join("src").join(name), text).unwrap());
    build::digest(root.path()).unwrap()
}

#[test]
fn code_and_its_place_count_but_line_endings_and_stray_files_do_not() {
    let plain = digest(&[("lib.rs", "a\n"), ("flood/mod.rs", "b\n")]);
    assert_eq!(plain, digest(&[("flood/mod.rs", "b\r\n"), ("lib.rs", "a\r\n"), ("lib.rs~", "c"), ("a_tests.rs", "d")]));
    assert_ne!(plain, digest(&[("lib.rs", "a\n"), ("flood/mod.rs", "c\n")]));
    assert_ne!(plain, digest(&[("lib.rs", "a\n"), ("flood/tile.rs", "b\n")]));
}

#[test]
fn an_output_records_the_source_that_baked_it_with_navcores_format_and_geometry() {
    let folder = tempfile::tempdir().unwrap();
    let manifest = folder.path().join("navbake.toml");
    fs::write(folder.path().join("a.obj"), navfixtures::Builder::new().floor([0.0; 2], [6.0; 2], 0.0).obj()).unwrap();
    fs::write(&manifest, "[agent.a]\n[[level]]\nname = 'a'\nsource = 'a.obj'\neverywhere = true\n").unwrap();
    let outputs = Manifest::read(manifest).unwrap().bake(&Batch::new()).unwrap();
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let shared_folders = ["format", "geometry"].map(|name| root.join("../navcore/src").join(name));
    let entries = shared_folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let files: BTreeSet<_> = entries.map(|entry| entry.unwrap().path()).collect();
    let code = files.iter().filter(|file| file.is_dir() || file.extension().is_some_and(|extension| extension == "rs"));
    let shared: String = code.map(|file| fs::read_to_string(file).unwrap()).collect();
    assert!(shared == SHARED_SOURCE.concat(), "navcore's shared_source.rs must list every file of the two modules");
    let shared_digest = XxHash3_128::oneshot(shared.replace('\r', "").as_bytes()) as u64;
    let source = format!("+{:016x}.{shared_digest:016x}", build::digest(root).unwrap());
    assert!(String::from_utf8_lossy(&fs::read(outputs[0].path()).unwrap()).contains(&source));
}
