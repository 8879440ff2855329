//! The manual quotes the very driver that the example and the benchmark run.

const PAGE: &str = include_str!("../../../docs/physics.md");
const DRIVER: &str = include_str!("../../example-game/examples/character/driver.rs");

#[test]
fn the_physics_page_has_the_whole_driver() {
    let driver = DRIVER.replace('\r', "");
    let (_, code) = driver.split_once("\n\n").unwrap();
    assert!(PAGE.replace('\r', "").contains(code));
}
