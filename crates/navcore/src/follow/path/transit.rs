//! The path through one jump, drop or custom portal, for a unit that is steered the rest of the way.

use alloc::vec::Vec;

use super::crossing::Leap;
use super::{PathBuilder, PathIterator};
use crate::format::Saved;
use crate::geometry::Vec2;
use crate::{BadInput, Map, Portal, PortalId};

/// Plays one jump, drop or custom portal as a [`Path`](crate::Path) would, for a unit that [`Steering`](crate::Steering)
/// has brought to it.
#[derive(Clone, Debug)]
pub struct Transit {
    recipe: Recipe,
    /// The unit's place on the way through. Advance it until it has arrived.
    pub path: PathIterator,
}

/// How a unit comes to a portal.
#[derive(Clone, Copy, Debug)]
pub struct Approach {
    /// Where it stands. It walks straight from there to the take-off.
    pub feet: [f32; 3],
    /// Where it leaves the ground.
    pub take_off: [f32; 3],
    /// Where it comes out.
    pub landing: [f32; 3],
    /// The way that it faces.
    pub heading: [f32; 3],
    /// How fast it walks, in game units a second.
    pub speed: f32,
    /// What a factory is told as [`Crossing::seat`](crate::Crossing::seat).
    pub seat: u32,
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
    /// Fails if the portal is a border, a value is wrong, or one of the builder's factories fails.
    pub fn new(portal: Portal<'_>, builder: &PathBuilder, approach: Approach) -> Result<Self, BadInput> {
        let Portal { map, id } = portal;
        let Approach { feet, take_off, landing, heading, speed, seat } = approach;
        let points = [feet, take_off, landing];
        points.iter().try_for_each(|&point| BadInput::check_place("approach", point))?;
        map.tables().leap_index(id).ok_or(BadInput::OutOfRange("portal"))?;
        let recipe = Recipe { leap: Leap::new(&map.tables(), id), points, heading: map.up().horizontal(heading), seat };
        Ok(Self { recipe, path: recipe.lay(map, builder, speed)? })
    }

    /// The portal, by the id that it had when the unit entered it.
    pub fn portal(&self) -> PortalId {
        self.recipe.leap.portal.id
    }

    /// The seat that it was given.
    pub fn seat(&self) -> u32 {
        self.recipe.seat
    }

    /// Appends it to some bytes, in a layout that every later version reads.
    pub fn save(&self, out: &mut Vec<u8>) {
        self.recipe.save(out);
        self.path.speed().save(out);
        self.path.save_progress(out);
    }

    /// Takes a saved one from the front of some bytes, and calls its factory again. `None` if they are not one.
    pub fn load(input: &mut &[u8], map: &Map<'_>, builder: &PathBuilder) -> Option<Self> {
        let recipe = Recipe::load(input)?;
        let mut now = recipe;
        let mut builder = builder.clone();
        if recipe.leap.is_custom {
            // A factory must be shown a portal that the map has.
            let ends = [recipe.points[1], recipe.points[2]].map(|end| map.frame.local(end));
            match map.custom_leap_again(recipe.leap.portal, ends) {
                Some(found) => now.leap.portal.id = found,
                None => builder.factories.clear(),
            }
        }
        let mut path = now.lay(map, &builder, f32::load(input)?).ok()?;
        path.load_progress(input)?;
        Some(Self { recipe, path })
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
