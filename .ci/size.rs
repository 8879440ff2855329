//! The program that `size` builds, with navigation and without. Both read a file and print a point.

use std::hint::black_box;

#[cfg(navigates)]
fn walk(bytes: Vec<u8>, from: [f32; 3], to: [f32; 3]) -> Option<[f32; 3]> {
    let map = navcore::Map::from_bytes(bytes).ok()?;
    let path = navcore::PathBuilder::new().build(&map, &map.route(from, to).ok()?).ok()?;
    Some(navcore::PathIterator::new(path, 2.0).ok()?.advance(black_box(1.0)).ok()?.position)
}

#[cfg(not(navigates))]
fn walk(bytes: Vec<u8>, from: [f32; 3], to: [f32; 3]) -> Option<[f32; 3]> {
    Some(if bytes.is_empty() { from } else { to })
}

fn main() -> std::io::Result<()> {
    println!("{:?}", walk(std::fs::read("level.nav")?, black_box([0.0; 3]), black_box([9.0; 3])));
    Ok(())
}
