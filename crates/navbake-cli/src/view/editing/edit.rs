//! One change to a manifest. Points are in the game's axes.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value, value};

use super::lists::{self, List};
use crate::values::Point;

#[derive(Clone, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) enum Edit {
    AddSeed {
        at: Point,
    },
    /// With no name, it gets one that is free. So does an area.
    AddPortal {
        name: String,
        action: String,
        ends: [Point; 2],
        two_way: bool,
    },
    AddArea {
        name: String,
        corners: [Point; 2],
        cost: f32,
    },
    AddExpectation {
        name: String,
        ends: [Point; 2],
        reaches: bool,
    },
    /// `places` has the new point for each of some keys. A seed's key is empty.
    Move {
        list: List,
        identity: String,
        places: BTreeMap<String, Point>,
    },
    Remove {
        list: List,
        identity: String,
    },
    /// `None` goes back to the default.
    SetAgent {
        values: BTreeMap<String, Option<f32>>,
    },
}

const GONE: &str = "what it changes is no longer there";

impl Edit {
    pub(super) fn make(&self, document: &mut DocumentMut, [level, agent]: &[String; 2]) -> Result<(), &'static str> {
        if let Edit::SetAgent { values } = self {
            let agent = document.get_mut("agent").and_then(|agents| agents.get_mut(agent)?.as_table_like_mut());
            let agent = agent.ok_or("the agent is no longer there")?;
            for (key, given) in values {
                match *given {
                    Some(given) => lists::set(agent, key, number(given)),
                    None => _ = agent.remove(key),
                }
            }
            return Ok(());
        }
        self.make_in(lists::level_named(document, level).ok_or("the level is no longer there")?)
    }

    fn make_in(&self, level: &mut dyn TableLike) -> Result<(), &'static str> {
        match self {
            Edit::AddSeed { at } => {
                let seeds = level.entry(List::Seeds.key()).or_insert(value(Array::new()));
                lists::push(seeds.as_array_mut().ok_or(GONE)?, point(*at));
            }
            Edit::AddPortal { name, action, ends: [from, to], two_way } => {
                let keys = [
                    ("action", action.into()),
                    ("from", point(*from)),
                    ("to", point(*to)),
                    ("two_way", (*two_way).into()),
                ];
                add_table(level, List::Portal, name, keys);
            }
            Edit::AddArea { name, corners, cost } => {
                let [min, max] = in_order(*corners);
                add_table(level, List::Area, name, [("min", point(min)), ("max", point(max)), ("cost", number(*cost))]);
            }
            Edit::AddExpectation { name, ends: [from, to], reaches } => {
                let claim = if *reaches { "reaches" } else { "never_reaches" };
                add_table(level, List::Expect, name, [("from", point(*from)), (claim, point(*to))]);
            }
            Edit::Move { list: List::Seeds, identity, places } => {
                let index = find(level, List::Seeds, identity)?;
                let seed = level.get_mut(List::Seeds.key()).and_then(|seeds| seeds.as_array_mut()?.get_mut(index));
                lists::replace(seed.ok_or(GONE)?, point(*places.values().next().ok_or("it has no place")?));
            }
            Edit::Move { list, identity, places } => {
                let index = find(level, *list, identity)?;
                move_table(lists::tables(level.get_mut(list.key())).swap_remove(index), places);
            }
            Edit::Remove { list, identity } => {
                let index = find(level, *list, identity)?;
                match level.get_mut(list.key()) {
                    Some(Item::ArrayOfTables(tables)) => _ = tables.remove(index),
                    other => lists::remove(other.and_then(Item::as_array_mut).ok_or(GONE)?, index),
                }
            }
            Edit::SetAgent { .. } => {}
        }
        Ok(())
    }
}

fn find(level: &mut dyn TableLike, list: List, identity: &str) -> Result<usize, &'static str> {
    let items = level.get_mut(list.key());
    let found = if list == List::Seeds {
        items.and_then(|seeds| seeds.as_array()?.iter().position(|seed| lists::identity_of_value(seed) == identity))
    } else {
        lists::tables(items).iter().position(|table| lists::identity_of_table(*table, list) == identity)
    };
    found.ok_or(GONE)
}

fn add_table<const N: usize>(level: &mut dyn TableLike, list: List, name: &str, keys: [(&str, Value); N]) {
    let mut table = Table::new();
    if !name.is_empty() {
        table["name"] = value(name);
    } else if list != List::Expect {
        let others = lists::tables(level.get_mut(list.key()));
        let is_free = |name: &String| others.iter().all(|other| lists::text(*other, "name") != Some(name));
        let free = (1..).map(|count| format!("{}-{count}", list.key())).find(is_free);
        table["name"] = value(free.unwrap_or_default());
    }
    table.extend(keys);
    lists::push_table(level, list, table);
}

fn move_table(table: &mut dyn TableLike, places: &BTreeMap<String, Point>) {
    places.iter().for_each(|(key, &place)| lists::set(table, key, point(place)));
    // One corner of a box may have been dragged past the other.
    if let [Some(a), Some(b)] = ["min", "max"].map(|key| lists::point(table.get(key)?.as_value()?)) {
        let [min, max] = in_order([a, b]);
        if min != a {
            lists::set(table, "min", point(min));
            lists::set(table, "max", point(max));
        }
    }
}

fn in_order([a, b]: [Point; 2]) -> [Point; 2] {
    [f32::min, f32::max].map(|pick| [0, 1, 2].map(|axis| pick(a[axis], b[axis])))
}

/// As a person would type it: 2 and 0.3, and not 2.0 and 0.30000001192092896.
fn number(number: f32) -> Value {
    (number + 0.0).to_string().parse().unwrap_or_else(|_| f64::from(number).into())
}

fn point(point: Point) -> Value {
    Array::from_iter(point.map(number)).into()
}
