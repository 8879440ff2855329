//! The manual holds together.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Each page's path from the root, and its text.
fn pages() -> Vec<(String, String)> {
    let names = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let paths = names.map(|name| format!("docs/{}", name.display())).filter(|path| path.ends_with(".md"));
    paths
        .chain(["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(String::from))
        .map(|path| (path.clone(), fs::read_to_string(root().join(path)).unwrap()))
        .collect()
}

#[test]
fn the_index_lists_every_page() {
    let index = fs::read_to_string(root().join("docs/README.md")).unwrap();
    for name in pages().iter().filter_map(|(path, _)| path.strip_prefix("docs/")).filter(|&name| name != "README.md") {
        assert!(index.contains(&format!("]({name})")), "{name}");
    }
}

#[test]
fn every_page_with_rust_in_it_is_compiled() {
    for (path, _) in pages().iter().filter(|(_, text)| text.contains("```rust")) {
        // That page needs Bevy, so another test holds it to a program that is compiled.
        if path == "docs/bevy.md" {
            continue;
        }
        assert!(include_str!("../src/lib.rs").contains(&format!("/{path}\"")), "{path}");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_that_exist() {
    let anchor = |line: &str| {
        let words = line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    for (path, text) in pages() {
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { root().join(&path) } else { root().join(&path).with_file_name("").join(file) };
            assert!(target.exists(), "{path} links to {link}");
            if !heading.is_empty() {
                let page = fs::read_to_string(target).unwrap();
                assert!(page.lines().any(|line| line.starts_with('#') && anchor(line) == heading), "{path}: {link}");
            }
        }
    }
}
