//! The order of modules that the crate's first page draws.

#[test]
fn a_module_uses_only_those_before_it() {
    navfixtures::assert_layered(env!("CARGO_MANIFEST_DIR"));
}
