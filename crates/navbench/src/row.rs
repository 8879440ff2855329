//! One level's results, under the keys of `--json`. Lower is better in every figure.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::case::Case;
use crate::recast::Setup;

pub(crate) type Key = &'static str;
type Figures = BTreeMap<Key, Value>;

#[derive(Serialize)]
pub(crate) struct Row {
    pub(crate) level: String,
    cell: f32,
    ours: Figures,
    /// For each figure, the best that any of Recast's set-ups reached.
    recast: Option<Figures>,
    /// For each of those figures, the set-up that reached it.
    recast_setups: BTreeMap<Key, String>,
    /// Why Recast lacks some figures, or all of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<String>,
}

impl Row {
    pub(crate) fn new(case: &Case) -> Self {
        Self {
            level: case.name.clone(),
            cell: case.cell,
            ours: Figures::new(),
            recast: None,
            recast_setups: BTreeMap::new(),
            reason: None,
        }
    }

    pub(crate) fn set_ours(&mut self, key: Key, value: impl Into<Value>) {
        self.ours.insert(key, value.into());
    }

    /// Keeps one set-up's figure, unless another set-up has done better.
    pub(crate) fn offer_recast(&mut self, key: Key, setup: Setup, value: impl Into<Value>) {
        let value = value.into();
        if self.recast(key).is_none_or(|best| value.as_f64().is_some_and(|value| value < best)) {
            self.recast.get_or_insert_default().insert(key, value);
            self.recast_setups.insert(key, setup.to_string());
        }
    }

    pub(crate) fn ours(&self, key: Key) -> Option<f64> {
        self.ours.get(key)?.as_f64()
    }

    pub(crate) fn recast(&self, key: Key) -> Option<f64> {
        self.recast.as_ref()?.get(key)?.as_f64()
    }

    pub(crate) fn recast_setup(&self, key: Key) -> Option<&str> {
        self.recast_setups.get(key).map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::recast::{Layout, Partitioner};

    #[test]
    fn each_of_recasts_figures_comes_from_the_setup_that_is_best_at_it() {
        let tiled = Setup { partitioner: Partitioner::Monotone, layout: Layout::Tiles(64) };
        let mut row = Row::new(&Case::keep());
        row.offer_recast("bake_ms", Setup::SOLO, 5.0);
        row.offer_recast("bytes", Setup::SOLO, 100);
        row.offer_recast("bake_ms", tiled, 4.0);
        row.offer_recast("bytes", tiled, 120);
        let printed = serde_json::to_value(&row).unwrap();
        assert_eq!(printed["recast"], json!({"bake_ms": 4.0, "bytes": 100}));
        assert_eq!(printed["recast_setups"], json!({"bake_ms": "monotone 64", "bytes": "watershed solo"}));
    }
}
