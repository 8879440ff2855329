//! The names and actions that a filter has changed, with a summary that is kept up to date as each change is made.

use alloc::string::String;
use alloc::vec::Vec;

use crate::geometry::mix;

/// What a filter does to one area or custom portal.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Change {
    pub closed: bool,
    pub cost: Option<f32>,
    pub is_portal: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Named {
    /// Both lists are sorted by name.
    changes: Vec<(String, Change)>,
    forbidden: Vec<String>,
    /// The sum of a hash of each entry of the two lists.
    digest: u64,
    closed_count: usize,
    /// The least cost that it gives to an area, and to a custom portal.
    least_costs: [f32; 2],
}

impl Named {
    pub(super) const fn new() -> Self {
        Self { changes: Vec::new(), forbidden: Vec::new(), digest: 0, closed_count: 0, least_costs: [f32::INFINITY; 2] }
    }

    pub(super) fn changes(&self) -> impl Iterator<Item = (&str, Change)> {
        self.changes.iter().map(|(name, change)| (name.as_str(), *change))
    }

    pub(super) fn forbidden(&self) -> impl Iterator<Item = &str> {
        self.forbidden.iter().map(String::as_str)
    }

    #[inline]
    pub(super) fn digest(&self) -> u64 {
        self.digest
    }

    pub(super) fn closes_anything(&self) -> bool {
        self.closed_count > 0 || !self.forbidden.is_empty()
    }

    pub(super) fn least_costs(&self) -> [f32; 2] {
        self.least_costs
    }

    #[inline]
    pub(super) fn change(&self, name: &[u8]) -> Option<Change> {
        self.find(name).ok().map(|index| self.changes[index].1)
    }

    fn find(&self, name: &[u8]) -> Result<usize, usize> {
        self.changes.binary_search_by(|(known, _)| known.as_bytes().cmp(name))
    }

    pub(super) fn set_change(&mut self, name: &str, new: Change) {
        let index = self.find(name.as_bytes()).unwrap_or_else(|index| {
            self.changes.insert(index, (name.into(), Change::default()));
            index
        });
        let old = core::mem::replace(&mut self.changes[index].1, new);
        if !new.closed && new.cost.is_none() {
            self.changes.remove(index);
        }
        self.digest = self.digest.wrapping_sub(old.hash(name)).wrapping_add(new.hash(name));
        self.closed_count = self.closed_count + usize::from(new.closed) - usize::from(old.closed);
        let was_least = old.cost != new.cost && old.cost == Some(self.least_costs[usize::from(old.is_portal)]);
        if was_least {
            self.least_costs = [f32::INFINITY; 2];
            (0..self.changes.len()).for_each(|index| self.count_cost(self.changes[index].1));
        }
        self.count_cost(new);
    }

    fn count_cost(&mut self, change: Change) {
        let least = &mut self.least_costs[usize::from(change.is_portal)];
        *least = least.min(change.cost.unwrap_or(f32::INFINITY));
    }

    pub(super) fn set_forbidden(&mut self, action: &str, is_forbidden: bool) {
        match self.forbidden.binary_search_by(|known| known.as_str().cmp(action)) {
            Err(index) if is_forbidden => {
                self.forbidden.insert(index, action.into());
                self.digest = self.digest.wrapping_add(hash_text(action));
            }
            Ok(index) if !is_forbidden => {
                self.forbidden.remove(index);
                self.digest = self.digest.wrapping_sub(hash_text(action));
            }
            _ => {}
        }
    }
}

impl Change {
    /// 0 for one that does nothing.
    fn hash(self, name: &str) -> u64 {
        let word = u64::from(self.closed) << 33 | self.cost.map_or(0, |cost| 1 << 32 | u64::from(cost.to_bits()));
        if word == 0 { 0 } else { mix(hash_text(name), word) }
    }
}

fn hash_text(text: &str) -> u64 {
    text.bytes().chain([0]).map(u64::from).fold(0, mix)
}
