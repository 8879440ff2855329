//! The order of modules that the crate's first page draws.

use std::fs;
use std::path::Path;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The code of a file or a folder, without its comments.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path.with_extension("rs")).unwrap_or_default();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

#[test]
fn a_module_uses_only_those_before_it() {
    let (src, lib) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), include_str!("../../src/lib.rs"));
    let rows = lib.split("```").nth(1).unwrap().lines().filter_map(|row| Some(row.rsplit_once("   ")?.1));
    let order: Vec<&str> = rows.flat_map(words).collect();
    assert_eq!(order.len(), fs::read_dir(&src).unwrap().count() - 1, "the diagram must have every module");
    let exports: Vec<&str> = lib.split("\npub use ").skip(1).filter_map(|rest| rest.split(';').next()).collect();
    let place = |name: &str| {
        let exporter = exports.iter().find(|export| words(export).any(|word| word == name));
        let module = if order.contains(&name) { name } else { words(exporter?).next()? };
        order.iter().position(|&other| other == module)
    };
    for (own, module) in order.iter().enumerate() {
        for path in code(&src.join(module)).split("crate::").skip(1) {
            let count = if path.starts_with('{') { words(path.split('}').next().unwrap()).count() } else { 1 };
            for name in words(path).take(count) {
                assert!(place(name).is_none_or(|used| used <= own), "{module} uses {name}");
            }
        }
    }
}
