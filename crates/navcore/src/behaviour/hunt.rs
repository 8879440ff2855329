//! Searching for a target that is lost from sight.

use alloc::vec::Vec;

use super::places::{BUDGET, loaded_ground, places_around};
use super::{Context, Mover, Status};
use crate::format::Saved;
use crate::geometry::distance;
use crate::{BadInput, LoadError, LoadUnits, Location, Profile, SaveUnits, UnitReader, UnitWriter};

/// Searches: goes to where a target was last seen, then sweeps outward breadth-first, by walking distance.
#[derive(Clone, Debug)]
pub struct Hunt {
    last_seen: [f32; 3],
    radius: f32,
    sight: f32,
    /// The places that it has yet to see, each with its distance from where the target was. `None` until it begins.
    unseen: Option<Vec<(Location, f32)>>,
    goal: Option<[f32; 3]>,
    has_looked: bool,
}

impl SaveUnits for Hunt {
    fn write(&self, to: &mut UnitWriter) {
        let Self { last_seen, radius, sight, .. } = *self;
        let machinery = |out: &mut Vec<u8>| (self.unseen.clone(), self.goal, self.has_looked).save(out);
        to.add(*b"HUNT", |out| (last_seen, radius, sight).save(out), machinery);
    }
}

impl LoadUnits for Hunt {
    /// In a later version, or on another map, it begins again.
    fn read(from: &mut UnitReader<'_>, profiles: &[Profile<'_>]) -> Result<Self, LoadError> {
        let (mut record, machinery) = from.take(*b"HUNT")?;
        let new =
            Saved::load(&mut record).and_then(|(last_seen, radius, sight)| Self::new(last_seen, radius, sight).ok());
        let new = new.ok_or(LoadError::Damaged("a hunt"))?;
        let resumed = machinery.and_then(|mut input| Saved::load(&mut input));
        let resumed = resumed.map(|(unseen, goal, has_looked)| Self { unseen, goal, has_looked, ..new });
        let has_map = |(place, _): &(Location, f32)| profiles.iter().any(|it| it.map.bake_id() == place.bake_id());
        Ok(resumed.filter(|hunt| hunt.unseen.iter().flatten().all(has_map)).unwrap_or(new))
    }
}

impl Hunt {
    /// Sweeps the ground within a walking `radius` of a point. A place counts as searched from `sight` away, unless a
    /// wall or an edge is between.
    pub fn new(last_seen: [f32; 3], radius: f32, sight: f32) -> Result<Self, BadInput> {
        BadInput::check_place("point", last_seen)?;
        BadInput::check_amount("radius", radius)?;
        BadInput::check_amount("sight", sight)?;
        Ok(Self { last_seen, radius, sight, unseen: None, goal: None, has_looked: false })
    }

    /// Call this each frame. It has arrived once all is searched, and is blocked if it could get to none of it.
    pub fn update(&mut self, mover: &mut dyn Mover, context: &mut Context<'_>) -> Result<Status, BadInput> {
        let Context { map, filter, .. } = *context;
        let unseen = match &mut self.unseen {
            Some(unseen) => unseen,
            None => {
                let Some(ground) = loaded_ground(map, self.last_seen)? else { return mover.go_to(self.last_seen) };
                self.goal = Some(ground.position());
                self.unseen.insert(places_around(context, self.last_seen, [self.radius, self.sight], BUDGET)?)
            }
        };
        let Some(goal) = self.goal else {
            return Ok(if self.has_looked { Status::Arrived } else { Status::Blocked });
        };
        match mover.go_to(goal)? {
            Status::Moving => return Ok(Status::Moving),
            Status::Arrived => self.has_looked = true,
            Status::Blocked => {}
        }
        let Some(here) = loaded_ground(map, mover.next_stop())? else { return Ok(Status::Moving) };
        let is_seen = |point: [f32; 3]| {
            let ends_there = |cast: crate::Cast| distance(cast.end().position(), point) <= map.agent_radius();
            point == goal
                || (distance(here.position(), point) <= self.sight
                    && map.cast_ray(&here, point, filter).is_ok_and(ends_there))
        };
        unseen.retain(|(place, _)| !is_seen(place.position()));
        // Ring by ring, and round each ring by the nearest place, so that it does not keep crossing the middle.
        let order = |(place, walk): &(Location, f32)| {
            ((walk / self.sight) as u32, distance(place.position(), here.position()).to_bits())
        };
        self.goal = unseen.iter().min_by_key(|place| order(place)).map(|(place, _)| place.position());
        Ok(Status::Moving)
    }
}
