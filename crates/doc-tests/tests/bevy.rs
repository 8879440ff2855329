//! Bevy is too slow to build with the other tests, so its page quotes an example that is built apart.

const PAGE: &str = include_str!("../../../docs/bevy.md");
const PROGRAM: &str = include_str!("../../navcore-bevy/examples/chase.rs");

#[test]
fn the_rust_on_the_bevy_page_is_from_the_example() {
    let (page, program) = (PAGE.replace('\r', ""), PROGRAM.replace('\r', ""));
    let blocks: Vec<_> =
        page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix("rust\n")).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        assert!(program.contains(block), "{block}");
    }
}
