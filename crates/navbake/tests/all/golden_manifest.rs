//! The manifest in `fixtures/golden`, which uses every key of the first release.

use std::fs;
use std::path::Path;

use navbake::{Batch, Manifest};
use navcore::{Map, Up};

#[test]
fn the_golden_manifest_bakes_and_its_keys_keep_their_meaning() {
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/golden");
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("levels")).unwrap();
    for file in ["navbake.toml", "levels/castle.obj", "levels/post.obj", "levels/yard.obj"] {
        fs::copy(golden.join(file), folder.path().join(file)).unwrap();
    }
    // A bake also tests the manifest's own expectations.
    let outputs = Manifest::read(folder.path().join("navbake.toml")).unwrap().bake(&Batch::new()).unwrap();
    assert_eq!(outputs.len(), 8);
    let open = |name: &str| Map::open(folder.path().join(format!("baked/{name}.nav"))).unwrap();
    assert_eq!(["yard.default", "z-up.human", "y-down.human"].map(|name| open(name).up()), [Up::Y, Up::Z, Up::NegY]);

    let (new, old) = (open("castle.human"), Map::open(golden.join("castle.nav")).unwrap());
    assert_eq!(named_things(&new), named_things(&old));
    // The post, once it is scaled, stood up and moved, is in the way of a walk of 4.
    assert!(new.route([13.0, 0.0, 2.0], [17.0, 0.0, 2.0]).unwrap().length() > 4.2);
}

/// The name, action, cost and data of each area and custom portal.
fn named_things<'m>(map: &'m Map<'_>) -> Vec<(&'m str, &'m str, f32, u64)> {
    let areas = map.areas().map(|area| (area.name(), "", area.cost(), area.data()));
    let portals = map.portals().filter_map(|it| Some((it.name()?, it.action(), it.cost(), it.data())));
    areas.chain(portals).collect()
}

#[test]
fn the_golden_manifest_with_a_chunk_size_writes_chunks_and_its_settings_still_fit_its_golden_world() {
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/golden");
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("levels")).unwrap();
    for file in ["chunked.toml", "levels/road.obj"] {
        fs::copy(golden.join(file), folder.path().join(file)).unwrap();
    }
    let manifest = Manifest::read(folder.path().join("chunked.toml")).unwrap();
    manifest.bake(&Batch::new()).unwrap();
    for file in ["0_0.nav", "1_0.nav", "world.overview"] {
        Map::open(folder.path().join("baked/road.human").join(file)).unwrap();
    }
    let mut maps = navcore::LiveMaps::new([Map::open(golden.join("world/0_0.nav")).unwrap()]).unwrap();
    maps.load(0, &Map::open(golden.join("world/1_0.nav")).unwrap()).unwrap();
    let job = manifest.job(None, None).unwrap();
    let patch = navbake::Rebake::new(&maps, 0, job.settings(), [9.0; 3], [9.0; 3]).levels(&[job.level()]).unwrap();
    maps.apply(0, patch.bytes()).unwrap();
}
