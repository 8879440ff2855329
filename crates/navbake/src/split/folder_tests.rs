use navfixtures::Builder;

use super::*;
use crate::{Agent, Level, Settings, Split};

/// The chunks of a road that runs along X or along Z. The two have one name in common, beside the overview's.
fn road(far_corner: [f32; 2]) -> Split {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("road.obj");
    fs::write(&file, Builder::new().floor([0.0; 2], far_corner, 0.0).obj()).unwrap();
    let level = Level::read(file, &crate::Import::new()).unwrap();
    let baked = crate::bake(&level, &Settings::new(Agent::new()).seed([2.0, 0.0, 2.0])).unwrap();
    crate::split(&Map::from_bytes(baked.bytes()).unwrap(), 40.0).unwrap()
}

/// What a reader finds in a folder.
fn readable(folder: &ChunkFolder<'_>) -> BTreeMap<String, Vec<u8>> {
    let names = folder.names().unwrap().into_iter();
    names.filter_map(|name| fs::read(folder.0.join(&name)).ok().map(|bytes| (name, bytes))).collect()
}

fn owned(files: &Files<'_>) -> BTreeMap<String, Vec<u8>> {
    files.iter().map(|(name, bytes)| (name.clone(), bytes.to_vec())).collect()
}

#[cfg(unix)]
#[test]
fn a_switch_that_stops_after_any_step_leaves_one_whole_split_and_the_next_tidies_up() {
    let splits = [road([100.0, 4.0]), road([4.0, 60.0])];
    let [old, new] = splits.each_ref().map(Split::files);
    // There are five names to link, and then `current` is turned.
    for steps in 0..=6 {
        let root = tempfile::tempdir().unwrap();
        let folder = ChunkFolder(root.path());
        folder.replace(&old).unwrap();
        let names = folder.stage(&new).unwrap();
        assert_eq!(names.len(), 5);
        names.iter().take(steps).for_each(|name| folder.link(name).unwrap());
        if steps == 6 {
            folder.point_at(NEW).unwrap();
        }
        assert!(readable(&folder) == owned(if steps == 6 { &new } else { &old }), "after {steps} steps");
        assert!(!folder.holds_only(&old) && !folder.holds_only(&new));

        folder.replace(&new).unwrap();
        assert!(folder.holds_only(&new));
        assert!(folder.names().unwrap().iter().eq(new.keys()));
        assert!(new.keys().all(|name| !root.path().join(name).is_symlink()));
    }
}

#[test]
fn a_file_system_without_links_gets_the_new_split_and_none_of_the_old() {
    let splits = [road([100.0, 4.0]), road([4.0, 60.0])];
    let [old, new] = splits.each_ref().map(Split::files);
    let root = tempfile::tempdir().unwrap();
    let folder = ChunkFolder(root.path());
    folder.replace(&old).unwrap();
    folder.switch_without_links(&folder.stage(&new).unwrap(), &new).unwrap();
    assert!(readable(&folder) == owned(&new));
}
