//! Strolling from one random place to another.

use alloc::string::String;

use super::places::{BUDGET, loaded_ground, surroundings};
use super::{Context, Mover, Status};
use crate::search::random_fraction;
use crate::{BadInput, Map};

/// A place in an area is drawn from the ground round that area until one is in it, at most this many times a frame.
const MOST_DRAWS: usize = 32;

/// Walks to one random place after another, with a pause at each.
#[derive(Clone, Debug)]
pub struct Wander {
    centre: [f32; 3],
    radius: f32,
    area: Option<String>,
    seed: u64,
    longest_pause: f32,
    goal: Option<[f32; 3]>,
    pause_left: f32,
}

crate::saved!(Wander { centre, radius, area, seed, longest_pause, goal, pause_left });
crate::agent::saved_as_a_record!(Wander, b"WAND", |it: &Self| Self::around(it.centre, it.radius, 0).is_ok());

impl Wander {
    /// Chooses places within a walking distance of a point. The same seed gives the same places.
    pub fn around(centre: [f32; 3], radius: f32, seed: u64) -> Result<Self, BadInput> {
        BadInput::check_place("centre", centre)?;
        BadInput::check_amount("radius", radius)?;
        Ok(Self { centre, radius, area: None, seed, longest_pause: 0.0, goal: None, pause_left: 0.0 })
    }

    /// Chooses places in a named area. The way from one to the next may leave it.
    pub fn in_area(map: &Map<'_>, name: &str, seed: u64) -> Result<Self, BadInput> {
        let sectors = || map.sectors().filter(|sector| sector.named_areas().any(|area| area.name() == name));
        let largest = sectors().max_by(|a, b| a.area().total_cmp(&b.area()));
        let centre =
            largest.and_then(|sector| sector.outline().next()).ok_or_else(|| BadInput::UnknownName(name.into()))?;
        let corners = sectors().flat_map(|sector| sector.outline());
        // A walk across the area may wind.
        let radius = 2.0 * corners.map(|corner| crate::geometry::distance(corner, centre)).fold(0.0, f32::max);
        Ok(Self { area: Some(name.into()), ..Self::around(centre, radius, seed)? })
    }

    /// Pauses at each place for a random time of up to this many seconds. By default it does not.
    pub fn pause(self, seconds: f32) -> Result<Self, BadInput> {
        BadInput::check_amount("pause", seconds)?;
        Ok(Self { longest_pause: seconds, ..self })
    }

    /// Call this each frame. It has arrived while it pauses.
    pub fn update(&mut self, mover: &mut dyn Mover, context: &mut Context<'_>) -> Result<Status, BadInput> {
        if self.goal.is_none() {
            self.goal = self.choose(context)?;
            self.pause_left = self.longest_pause * random_fraction(&mut self.seed);
        }
        let status = self.goal.map_or(Ok(Status::Blocked), |goal| mover.go_to(goal))?;
        if status != Status::Moving {
            self.pause_left -= context.seconds;
            self.goal = self.goal.filter(|_| self.pause_left > 0.0);
        }
        Ok(status)
    }

    fn choose(&mut self, context: &mut Context<'_>) -> Result<Option<[f32; 3]>, BadInput> {
        let map = context.map;
        let Some(home) = loaded_ground(context.map, self.centre)?.map(|home| home.local.sector) else {
            return Ok(None);
        };
        let Some(around) = surroundings(context, self.centre, self.radius, BUDGET)? else { return Ok(None) };
        let mut places = (0..MOST_DRAWS).map(|_| around.random_place(&mut self.seed));
        let is_inside = |place: &crate::Location| {
            let mut areas = map.sector(place.sector()).into_iter().flat_map(|sector| sector.named_areas());
            // A wanderer that dropped to where there is no way back would never wander again.
            map.tables().leads(place.local.sector, home)
                && self.area.as_ref().is_none_or(|name| areas.any(|area| area.name() == name))
        };
        Ok(places.find(is_inside).map(|place| place.position()))
    }
}
