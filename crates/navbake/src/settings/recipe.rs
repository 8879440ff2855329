//! A hash of the settings that a map's other tables do not show, so that a rebake with others can be refused.
//!
//! It is stored in files, so what goes into it must never change. Seeds are left out: a game may add to them.

use twox_hash::XxHash3_128;

use super::{Extent, Settings};

#[derive(Default)]
struct Recipe(Vec<u8>);

impl Recipe {
    fn count(&mut self, count: u64) -> &mut Self {
        self.0.extend(count.to_le_bytes());
        self
    }

    fn numbers(&mut self, numbers: &[f32]) -> &mut Self {
        // Adding zero makes -0 and 0 the same.
        self.count(numbers.len() as u64).0.extend(numbers.iter().flat_map(|number| (number + 0.0).to_le_bytes()));
        self
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.count(text.len() as u64).0.extend(text.bytes());
        self
    }
}

impl Settings {
    pub(crate) fn recipe(&self) -> u64 {
        let mut recipe = Recipe::default();
        recipe.count(self.everywhere.into()).numbers(self.bounds.as_ref().map_or(&[], |bounds| bounds.as_flattened()));
        recipe.count(self.areas.len() as u64);
        for area in &self.areas {
            recipe.text(&area.name).numbers(&[area.degrees, area.cost]).count(area.data).count(area.unwalkable.into());
            match &area.extent {
                Extent::Box(corners) => recipe.text("box").numbers(corners.as_flattened()),
                Extent::Parts(label, name) => recipe.text(label.noun()).text(name),
            };
        }
        for portal in &self.portals {
            recipe.text(&portal.name).text(&portal.action).numbers(portal.ends.as_flattened());
            recipe.numbers(&[portal.cost]).count(portal.data).count(portal.two_way.into());
        }
        XxHash3_128::oneshot(&recipe.0) as u64
    }
}
