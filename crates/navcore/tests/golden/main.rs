//! The files in `fixtures/golden`, which every release must open.

mod agreement;
mod answers;
mod growth;
mod lines;
mod reader;
mod saves;
mod world;

use std::collections::BTreeSet;
use std::path::Path;

use reader::{File, crc32, f64_at, u32_at};

/// Each file's length and CRC-32. If one differs, restore the file: never change its line here.
const PINNED: [(&str, usize, u32); 28] = [
    ("yard.nav", 400, 0x13E9_B632),
    ("castle.nav", 4048, 0x3BFA_9708),
    ("hills.nav", 644, 0x58CA_01F2),
    ("hall.nav", 5696, 0xAC01_3DA8),
    ("cliff.nav", 700, 0x57BB_F932),
    ("navbake.toml", 1975, 0x997C_6E3C),
    ("levels/castle.obj", 898, 0x3810_B446),
    ("levels/post.obj", 383, 0x58B4_597F),
    ("levels/yard.obj", 66, 0x9444_692F),
    ("levels/hills.obj", 503, 0xEB31_F9BF),
    ("levels/hall.obj", 5129, 0xDDE9_3FC3),
    ("levels/cliff.obj", 100, 0xB327_6DBE),
    ("world/0_0.nav", 1160, 0xFD92_7EF5),
    ("world/1_0.nav", 1204, 0xBE80_26E6),
    ("world/world.overview", 1192, 0x48FD_1D17),
    ("world/wall.patch", 1364, 0xC467_9FBA),
    ("chunked.toml", 264, 0xE901_A7EE),
    ("levels/road.obj", 222, 0xEF9D_9C56),
    ("small-chunks/0_0.nav", 996, 0x372F_8D84),
    ("small-chunks/1_0.nav", 1052, 0x8FDC_58A6),
    ("packed-chunks/0_0.nav", 900, 0x2628_777F),
    ("packed-chunks/1_0.nav", 996, 0xA5E8_855B),
    ("generated/0_0.nav", 904, 0xC12E_6BB9),
    ("generated/1_0.nav", 904, 0x4811_6E31),
    ("saves/written.nav", 1920, 0x5705_BC63),
    ("saves/maps.saved", 46152, 0x4131_87C0),
    ("saves/units.saved", 2001, 0xF7E2_D2BA),
    ("saves/c-crowd.saved", 905, 0x3F10_94BB),
];

fn golden_file(name: &str) -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/golden").join(name);
    std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// Each whole map's name and bytes.
fn goldens() -> impl Iterator<Item = (&'static str, Vec<u8>)> {
    PINNED
        .into_iter()
        .filter(|(file, ..)| !file.contains('/'))
        .filter_map(|(file, ..)| Some((file.strip_suffix(".nav")?, golden_file(file))))
}

#[test]
fn no_golden_file_has_been_regenerated() {
    for (name, length, checksum) in PINNED {
        let bytes = golden_file(name);
        assert_eq!((bytes.len(), crc32(&bytes)), (length, checksum), "{name}");
    }
}

#[test]
fn the_golden_files_use_every_table_that_the_page_lists_and_one_more() {
    let page = String::from_utf8(golden_file("../../docs/format.md")).unwrap();
    let table_row = |line: &str| {
        let (tag, rest) = line.strip_prefix("| `")?.split_once("` | ")?;
        Some((tag.as_bytes().try_into().ok()?, rest.split_once(' ')?.0.parse().ok()?))
    };
    let listed: BTreeSet<([u8; 4], usize)> = page.lines().filter_map(table_row).chain([(*b"xtra", 5)]).collect();
    let parts = PINNED
        .into_iter()
        .filter(|(file, ..)| file.starts_with("world/") || file.contains('/') && file.ends_with(".nav"))
        .map(|(file, ..)| golden_file(file));
    let files = goldens().map(|(_, bytes)| bytes).chain(parts);
    let tables = files.flat_map(|bytes| File::read(&bytes).tables).filter(|table| !table.bytes.is_empty());
    assert_eq!(BTreeSet::from_iter(tables.map(|table| (table.tag, table.row_size))), listed);
}

#[test]
fn the_golden_files_use_every_kind_of_shape_axis_and_action() {
    let files = Vec::from_iter(goldens().map(|(_, bytes)| File::read(&bytes)));
    let shapes = files.iter().flat_map(|file| (0..file.count("SECT")).map(|sector| file.shape(sector)));
    assert_eq!(BTreeSet::from_iter(shapes.clone().map(|shape| shape[1])), [0, 1, 2, 3].into());
    assert!(BTreeSet::from_iter(shapes.map(|shape| shape[0])).is_superset(&[0, 2, 3, 4, 5].into()));
    assert_eq!(BTreeSet::from_iter(files.iter().map(|file| u32_at(file.row("META", 0), 24))), [0, 1, 2].into());
    let portals = files.iter().flat_map(|file| (0..file.count("BORD") + file.count("LEAP")).map(|n| file.portal(n)));
    let actions = BTreeSet::from_iter(portals.map(|portal| portal.action));
    assert_eq!(actions, ["walk", "jump", "drop", "lift", "teleport"].into());
    assert!(files.iter().any(|file| file.count("TILE") > 2 && f64_at(file.row("META", 0), 0) > 10_000.0));
    assert!(files.iter().any(|file| file.count("STRP") > 1));
}

#[test]
#[allow(unsafe_code)]
fn a_map_that_was_read_outlives_its_file_and_a_mapped_one_is_the_same() {
    let golden = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/golden/hall.nav");
    let copy = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("overwritten.nav");
    let length = std::fs::copy(&golden, &copy).unwrap();
    let read = navcore::Map::open(&copy).unwrap();
    std::fs::write(&copy, vec![0xAA; length as usize / 2]).unwrap();
    // SAFETY: golden files are never written.
    let mapped = unsafe { navcore::Map::open_mapped(&golden) }.unwrap();
    assert_eq!(read.to_bytes().unwrap(), mapped.to_bytes().unwrap());
}
