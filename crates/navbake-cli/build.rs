//! Sets `cfg(checkout)` for the unit tests that use navfixtures, which is in the repository and in no package.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::path::Path::new("../navfixtures").exists() {
        println!("cargo::rustc-cfg=checkout");
    }
}
