//! Tells the page what there is to edit. Points are in the game's axes.

use std::collections::BTreeMap;

use navbake::{Level, Settings};
use serde::Serialize;
use toml_edit::{DocumentMut, Value};

use super::lists::{self, List};
use crate::values::Point;

/// The keys that hold places, in a portal, an area or an expectation.
const PLACE_KEYS: [&str; 6] = ["from", "to", "reaches", "never_reaches", "min", "max"];

#[derive(Serialize)]
pub(crate) struct Description {
    /// The settings that the manifest gives. The rest are at their defaults.
    agent: BTreeMap<String, f32>,
    entries: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    list: List,
    identity: String,
    name: Option<String>,
    places: Vec<(&'static str, Point)>,
}

pub(crate) fn describe(
    text: &str,
    [level_name, agent]: &[String; 2],
    level: &Level,
    settings: &Settings,
) -> Option<Description> {
    let mut document: DocumentMut = text.parse().ok()?;
    let keys = document.get("agent")?.get(agent)?.as_table_like()?.iter();
    let agent = keys.filter_map(|(key, item)| Some((key.to_owned(), lists::number(item.as_value()?)?))).collect();
    let place = |value: &Value| lists::point(value).or_else(|| level.locate(value.as_str()?, settings).ok());

    let table = lists::level_named(&mut document, level_name)?;
    let mut entries = Vec::new();
    for seed in table.get(List::Seeds.key()).and_then(|seeds| seeds.as_array()).into_iter().flatten() {
        let places = Vec::from_iter(place(seed).map(|at| ("", at)));
        let name = seed.as_str().map(String::from);
        entries.push(Entry { list: List::Seeds, identity: lists::identity_of_value(seed), name, places });
    }
    for list in [List::Portal, List::Area, List::Expect] {
        for own in lists::tables(table.get_mut(list.key())) {
            let places = PLACE_KEYS.iter().filter_map(|&key| Some((key, place(own.get(key)?.as_value()?)?))).collect();
            let name = lists::text(own, "name").map(String::from);
            entries.push(Entry { list, identity: lists::identity_of_table(own, list), name, places });
        }
    }
    Some(Description { agent, entries })
}
