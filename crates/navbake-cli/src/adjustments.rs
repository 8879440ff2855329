//! What a level leaves out or replaces, as `bake` and `inspect` report it.

use navbake::Adjustment;
use serde::{Serialize, Serializer};

/// Text gives the first few names for each reason, and JSON gives them all.
pub(crate) struct Adjustments(Vec<Adjustment>);

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    action: &'static str,
    reason: String,
}

impl Adjustments {
    pub(crate) fn of(adjustments: &[Adjustment]) -> Adjustments {
        Adjustments(adjustments.to_vec())
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        Adjustment::summarize(&self.0)
    }
}

impl Serialize for Adjustments {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|adjustment| Entry {
            name: adjustment.name(),
            action: if adjustment.is_replaced() { "replaced" } else { "left-out" },
            reason: adjustment.reason().to_string(),
        }))
    }
}
