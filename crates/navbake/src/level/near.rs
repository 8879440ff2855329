//! Finds the names that a mistyped one may have meant.

use std::collections::BTreeSet;

/// As many names as fit on a line of a message.
const MOST_SHOWN: usize = 5;
/// Only this many characters of a name are compared, so that a damaged file's long names cost little.
const MOST_COMPARED: usize = 64;

/// A clause that lists the names most like `wanted`.
pub(crate) fn near_names<'a>(wanted: &str, known: impl Iterator<Item = &'a str>) -> String {
    let folded = |name: &str| name.chars().flat_map(char::to_lowercase).take(MOST_COMPARED).collect::<String>();
    let wanted = folded(wanted.trim_matches('*'));
    let mut names: Vec<&str> = known.collect::<BTreeSet<_>>().into_iter().collect();
    names.sort_by_cached_key(|name| {
        let name = folded(name);
        (!name.contains(&wanted), strsim::levenshtein(&wanted, &name))
    });
    let shown: Vec<String> = names.iter().take(MOST_SHOWN).map(|name| format!("{name:?}")).collect();
    if shown.is_empty() {
        "the level has no names".into()
    } else {
        format!("the nearest names are {}", shown.join(", "))
    }
}
