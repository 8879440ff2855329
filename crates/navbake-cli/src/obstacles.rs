//! The file of `path --obstacles`: on each line, a JSON object that adds an obstacle or removes one.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use navcore::{ChangeId, LiveMaps, Volume};
use serde::Deserialize;

use crate::failure::Failure;
use crate::values::Point;

const FORMS: &str = r#"a line is {"add": NAME, "corners": [[X,Y,Z], ...], "height": H} or {"remove": NAME}"#;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    add: Option<String>,
    corners: Option<Vec<Point>>,
    height: Option<f32>,
    remove: Option<String>,
}

/// Makes the changes of a file, in order.
pub(crate) fn apply(file: &Path, maps: &mut LiveMaps) -> Result<(), Failure> {
    let text = std::fs::read_to_string(file).map_err(|error| Failure::in_file(file, error))?;
    let mut added = HashMap::new();
    for (line, number) in text.trim_start_matches('\u{FEFF}').lines().zip(1..) {
        if !line.trim().is_empty() {
            change(line, maps, &mut added)
                .map_err(|cause| Failure::Refused(format!("{}:{number}: {cause}", file.display())))?;
        }
    }
    Ok(())
}

fn change(line: &str, maps: &mut LiveMaps, added: &mut HashMap<String, ChangeId>) -> Result<(), String> {
    // The parser is given one line, so its own count of lines would mislead.
    let unreadable = |error: serde_json::Error| format!("{}\n  {FORMS}", error.to_string().replace("line 1 ", ""));
    match serde_json::from_str(line).map_err(unreadable)? {
        Line { add: Some(name), corners: Some(corners), height: Some(height), remove: None } => match added.entry(name)
        {
            Entry::Occupied(known) => {
                Err(format!("there is already an obstacle named {:?}\n  remove it first", known.key()))
            }
            Entry::Vacant(place) => {
                let id = maps.add_obstacle(&Volume::prism(&corners, height));
                let id = id.map_err(|error| format!("obstacle {:?}: {error}", place.key()))?;
                place.insert(id);
                Ok(())
            }
        },
        Line { add: None, corners: None, height: None, remove: Some(name) } => {
            let id = added.remove(&name).ok_or_else(|| format!("there is no obstacle named {name:?} to remove"))?;
            maps.remove(id).map_err(|error| error.to_string())
        }
        _ => Err(format!("these keys make no change\n  {FORMS}")),
    }
}
