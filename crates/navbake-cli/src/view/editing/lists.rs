//! A level's lists in a manifest's text. Each may be written as `[[level.portal]]` tables or as an array.

use serde::{Deserialize, Serialize};
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, RawString, Table, TableLike, Value};

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum List {
    Seeds,
    Portal,
    Area,
    Expect,
}

impl List {
    pub(super) fn key(self) -> &'static str {
        match self {
            List::Seeds => "seeds",
            List::Portal => "portal",
            List::Area => "area",
            List::Expect => "expect",
        }
    }
}

pub(super) fn level_named<'d>(document: &'d mut DocumentMut, name: &str) -> Option<&'d mut dyn TableLike> {
    tables(document.get_mut("level")).into_iter().find(|level| text(*level, "name") == Some(name))
}

pub(super) fn tables(list: Option<&mut Item>) -> Vec<&mut dyn TableLike> {
    match list {
        Some(Item::ArrayOfTables(tables)) => tables.iter_mut().map(|table| table as _).collect(),
        Some(Item::Value(Value::Array(array))) => {
            array.iter_mut().filter_map(Value::as_inline_table_mut).map(|table| table as _).collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn text<'t>(table: &'t dyn TableLike, key: &str) -> Option<&'t str> {
    table.get(key)?.as_str()
}

pub(super) fn number(value: &Value) -> Option<f32> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64)).map(|number| number as f32)
}

pub(super) fn point(value: &Value) -> Option<[f32; 3]> {
    value.as_array()?.iter().map(number).collect::<Option<Vec<f32>>>()?.try_into().ok()
}

/// Tells a seed from the others, however it is spelt and wherever it is in the list.
pub(super) fn identity_of_value(value: &Value) -> String {
    point(value).map_or_else(|| value.clone().decorated("", "").to_string(), |point| format!("{point:?}"))
}

/// The same for a portal or an area, which have names, and for an expectation, which need not.
pub(super) fn identity_of_table(table: &dyn TableLike, list: List) -> String {
    let keys: &[&str] =
        if list == List::Expect { &["name", "from", "reaches", "never_reaches", "close", "agents"] } else { &["name"] };
    Vec::from_iter(
        keys.iter().map(|key| table.get(key).and_then(Item::as_value).map(identity_of_value).unwrap_or_default()),
    )
    .join("|")
}

/// Puts one value in place of another, under the comments and spaces that it had.
pub(super) fn replace(old: &mut Value, mut new: Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

pub(super) fn set(table: &mut dyn TableLike, key: &str, value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => replace(old, value),
        None => _ = table.insert(key, Item::Value(value)),
    }
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}

/// In an array of many lines, it gets a line of its own, after any comment on the last one.
pub(super) fn push(array: &mut Array, value: Value) {
    let last_suffix = array.iter().last().map(|last| raw(last.decor().suffix()).to_owned()).unwrap_or_default();
    let end = last_suffix + raw(Some(array.trailing()));
    let Some((comments, closing)) = end.rsplit_once('\n') else { return array.push(value) };
    array.iter_mut().last().into_iter().for_each(|last| last.decor_mut().set_suffix(""));
    array.push_formatted(value.decorated(format!("{comments}\n{closing}    "), ""));
    array.set_trailing(format!("\n{closing}"));
    array.set_trailing_comma(true);
}

/// Every comment in the array stays. One that follows an item is held by the next.
pub(super) fn remove(array: &mut Array, index: usize) {
    let removed = array.remove(index);
    let before = raw(removed.decor().prefix());
    let comments =
        [before.rsplit_once('\n').map_or("", |(comments, _)| comments), raw(removed.decor().suffix())].concat();
    let joined = |after: &str| {
        if comments.contains('#') && !after.starts_with('\n') {
            format!("{comments}\n{after}")
        } else {
            format!("{comments}{after}")
        }
    };
    match array.get_mut(index) {
        Some(next) => {
            let after = raw(next.decor().prefix());
            let prefix = if after.contains('\n') || comments.contains('#') { joined(after) } else { before.to_owned() };
            next.decor_mut().set_prefix(prefix);
        }
        None => array.set_trailing(joined(raw(Some(array.trailing())))),
    }
}

pub(super) fn push_table(level: &mut dyn TableLike, list: List, table: Table) {
    if !level.contains_key(list.key()) {
        // A level that is written inline turns this into an array.
        level.insert(list.key(), Item::ArrayOfTables(ArrayOfTables::new()));
    }
    match level.get_mut(list.key()) {
        Some(Item::ArrayOfTables(tables)) => tables.push(table),
        Some(Item::Value(Value::Array(array))) => push(array, table.into_inline_table().into()),
        _ => {}
    }
}
