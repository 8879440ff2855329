//! Holds a crate to the order of modules that its first page draws.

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
    text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect()
}

/// The methods that some code adds to `Map` and `Tables`. Any layer may add them, so a call names no module.
fn map_methods(code: &str) -> Vec<&str> {
    let is_of_map =
        |block: &&str| words(block.split('{').next().unwrap()).any(|word| word == "Map" || word == "Tables");
    let blocks = code.split("\nimpl").skip(1).filter(is_of_map).map(|block| block.split("\n}").next().unwrap());
    blocks.flat_map(|block| block.split(" fn ").skip(1).filter_map(|rest| words(rest).next())).collect()
}

/// Panics if a module of the crate in `folder` uses one that comes after it in the diagram of its `lib.rs`.
pub fn assert_layered(folder: &str) {
    let src = Path::new(folder).join("src");
    let lib = fs::read_to_string(src.join("lib.rs")).unwrap();
    let rows = lib
        .split("```text")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap()
        .lines()
        .filter_map(|row| Some(row.rsplit_once("   ")?.1));
    let order: Vec<&str> = rows.flat_map(words).collect();
    assert_eq!(order.len(), fs::read_dir(&src).unwrap().count() - 1, "the diagram must have every module");
    let exports: Vec<&str> = lib.split("\npub use ").skip(1).filter_map(|rest| rest.split(';').next()).collect();
    let place = |name: &str| {
        let exporter = exports.iter().find(|export| words(export).any(|word| word == name));
        let module = if order.contains(&name) { name } else { words(exporter?).next()? };
        order.iter().position(|&other| other == module)
    };
    for (own, module) in order.iter().enumerate() {
        let text = code(&src.join(module));
        for path in text.split("crate::").skip(1) {
            let count = if path.starts_with('{') { words(path.split('}').next().unwrap()).count() } else { 1 };
            for name in words(path).take(count) {
                assert!(place(name).is_none_or(|used| used <= own), "{module} uses {name}");
            }
        }
        let earlier: String = order[..own].iter().map(|earlier| code(&src.join(earlier))).collect();
        for method in map_methods(&text).into_iter().filter(|method| !map_methods(&earlier).contains(method)) {
            for receiver in ["map", "tables", "tables()"] {
                assert!(!earlier.contains(&format!("{receiver}.{method}(")), "{module}'s {method} is called before it");
            }
        }
    }
}
