//! What this release makes of files from later ones.

use navcore::{Map, OpenError};

use crate::reader::{File, Table};
use crate::{golden_file, goldens};

const REQUIRED: u32 = 1;

fn open_changed(version: u32, change: impl FnOnce(&mut Vec<Table>)) -> Result<Map<'static>, OpenError> {
    let mut file = File::read(&golden_file("castle.nav"));
    change(&mut file.tables);
    Map::from_bytes(file.write(version))
}

fn unknown(flags: u32) -> Table {
    Table { tag: *b"next", flags, row_size: 3, bytes: vec![1, 2, 3] }
}

#[test]
fn the_page_is_enough_to_write_the_container_byte_for_byte() {
    for (name, bytes) in goldens() {
        assert!(File::read(&bytes).write(1) == bytes, "{name}");
    }
}

#[test]
fn tables_may_come_in_any_order() {
    open_changed(1, |tables| tables.reverse()).unwrap();
}

#[test]
fn an_unknown_table_is_skipped_whatever_its_other_flags() {
    open_changed(1, |tables| tables.insert(0, unknown(!REQUIRED))).unwrap();
}

#[test]
fn a_known_table_may_be_marked_as_required() {
    open_changed(1, |tables| tables[0].flags = REQUIRED).unwrap();
}

#[test]
fn an_unknown_required_table_is_too_new_even_if_old_rows_make_no_sense() {
    assert!(matches!(open_changed(1, |tables| tables.push(unknown(REQUIRED))), Err(OpenError::TooNew)));
    let with_new_shapes = |tables: &mut Vec<Table>| {
        tables.iter_mut().find(|table| &table.tag == b"SHAP").unwrap().bytes[1] = u8::MAX;
        tables.push(unknown(REQUIRED));
    };
    assert!(matches!(open_changed(1, with_new_shapes), Err(OpenError::TooNew)));
}

#[test]
fn a_later_version_is_too_new() {
    assert!(matches!(open_changed(2, |_| {}), Err(OpenError::TooNew)));
}

#[test]
fn a_table_that_comes_twice_is_damage() {
    assert!(matches!(open_changed(1, |tables| tables.push(tables[0].clone())), Err(OpenError::Damaged(_))));
    let empty = Table { tag: *b"MARK", flags: 0, row_size: 32, bytes: Vec::new() };
    open_changed(1, |tables| tables.insert(0, empty.clone())).unwrap();
    let twice = open_changed(1, |tables| drop(tables.splice(..0, [empty.clone(), empty])));
    assert!(matches!(twice, Err(OpenError::Damaged(_))));
}
