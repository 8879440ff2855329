//! Bevy is too slow to build with the other tests, so its page quotes a crate that is built apart.

const PAGE: &str = include_str!("../../../docs/engines.md");
const PROGRAM: &str = include_str!("../../example-bevy/src/main.rs");

#[test]
fn the_rust_on_the_engines_page_is_the_bevy_example() {
    let page = PAGE.replace('\r', "");
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix("rust"));
    let code = blocks.map(|block| block.split_once('\n').unwrap().1);
    assert_eq!(Vec::from_iter(code).join("\n"), PROGRAM.replace('\r', ""));
}
