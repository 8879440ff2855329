//! The path of a crowd's member through one jump, drop or custom portal.
//!
//! `navcrowd` shares it. It is not part of the public API: the crates are released together.

#![allow(missing_docs)]

use alloc::vec::Vec;

use super::crossing::Leap;
use super::{PathBuilder, PathIterator};
use crate::format::NONE;
use crate::geometry::Vec2;
use crate::saved::Saved;
use crate::{BadInput, Map, PortalId};

#[derive(Clone, Debug)]
pub struct Transit {
    recipe: Recipe,
    pub unit: PathIterator,
}

/// A game's own segments cannot be saved, so they are laid again from this.
#[derive(Clone, Copy, Debug)]
struct Recipe {
    leap: Leap,
    /// Where the unit starts, takes off and lands.
    points: [[f32; 3]; 3],
    heading: Vec2,
    seat: u32,
}

crate::saved!(Recipe { leap, points, heading, seat });

impl Transit {
    /// `points` are where the unit is, where it takes off and where it lands.
    pub fn new(
        map: &Map<'_>,
        builder: &PathBuilder,
        (portal, seat): (PortalId, u32),
        points: [[f32; 3]; 3],
        (heading, speed): (Vec2, f32),
    ) -> Result<Self, BadInput> {
        let recipe = Recipe { leap: Leap::new(&map.tables(), portal), points, heading, seat };
        Ok(Self { recipe, unit: recipe.lay(map, builder, speed)? })
    }

    pub fn portal(&self) -> PortalId {
        self.recipe.leap.portal.id
    }

    pub fn seat(&self) -> u32 {
        self.recipe.seat
    }

    pub fn save(&self, out: &mut Vec<u8>) {
        self.recipe.save(out);
        self.unit.speed().save(out);
        self.unit.save_progress(out);
    }

    pub fn load(input: &mut &[u8], map: &Map<'_>, builder: &PathBuilder) -> Option<Self> {
        let recipe = Recipe::load(input)?;
        let mut now = recipe;
        let mut builder = builder.clone();
        let tables = map.tables();
        let id = recipe.leap.portal.id;
        let ends = [recipe.points[1], recipe.points[2]].map(|end| map.frame.local(end));
        // A portal that an obstacle has closed keeps its row.
        let is_same = id.0 < tables.portal_count() && tables.leap_index(id).is_some() && {
            let leap = tables.leap(id);
            leap.name != NONE && tables.span(leap.spans[1]).from.distance(ends[1].at) <= map.meta.radius
        };
        if recipe.leap.is_custom && !is_same {
            // A factory must be shown a portal that the map has.
            match map.changes.recovery.and_then(|recovery| (recovery.leap_between)(map, ends)) {
                Some(found) => now.leap.portal.id = found,
                None => builder.factories.clear(),
            }
        }
        let mut unit = now.lay(map, &builder, f32::load(input)?).ok()?;
        unit.load_progress(input)?;
        Some(Self { recipe, unit })
    }
}

impl Recipe {
    fn lay(&self, map: &Map<'_>, builder: &PathBuilder, speed: f32) -> Result<PathIterator, BadInput> {
        let [feet, take_off, landing] = self.points;
        let mut laying = builder.begin(map, feet, self.heading.unit(), builder.turning_radius.is_some())?;
        laying.seat = self.seat;
        laying.walk_to(take_off)?;
        let heading = laying.path.stance_before(laying.path.segments.len()).heading;
        laying.facing = Some(heading).filter(|_| self.leap.is_custom || !builder.flying.is_at_a_run);
        laying.cross(&self.leap, landing)?;
        PathIterator::new(laying.path, speed)
    }
}
