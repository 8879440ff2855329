//! A character as bytes.

use alloc::vec::Vec;

use super::{Character, SteeredFollower};
use crate::agent::record::Record;
use crate::format::Saved;
use crate::{
    LoadError, LoadUnits, Map, Motor, Navigator, PathBuilder, Profile, SaveUnits, Steering, Transit, UnitReader,
    UnitWriter,
};

const TAG: [u8; 4] = *b"CHAR";

impl SaveUnits for Character {
    fn write(&self, to: &mut UnitWriter) {
        let SteeredFollower { place, steering, way_out, transit, is_away } = self.navigator.follower();
        let record = Record::new(&self.navigator, place.bake_id(), self.speed, &self.builder);
        let machinery = |out: &mut Vec<u8>| {
            (*place, *way_out, *is_away, [steering.is_some(), transit.is_some()]).save(out);
            steering.iter().for_each(|steering| steering.save(out));
            transit.iter().for_each(|transit| transit.save(out));
            self.navigator.save(out);
            (self.pilot.clone(), self.is_walking, self.reported, self.has_news).save(out);
        };
        to.add(TAG, |out| (record, *self.pilot.motor()).save(out), machinery);
    }
}

impl LoadUnits for Character {
    fn read(from: &mut UnitReader<'_>, profiles: &[Profile<'_>]) -> Result<Self, LoadError> {
        let damaged = || LoadError::Damaged("a character");
        let (mut record, machinery) = from.take(TAG)?;
        let (record, motor): (Record, Motor) = Saved::load(&mut record).ok_or_else(damaged)?;
        let (map, builder) = record.find_in(profiles)?;
        let motor = motor.checked().map_err(|_| damaged())?;
        let mut character = Self::at(map.locate_again(record.position).map_err(|_| damaged())?, record.position, motor);
        character
            .set_speed(record.speed)
            .and_then(|()| record.order(&mut character.navigator))
            .map_err(|_| damaged())?;
        if let Some(mut input) = machinery.filter(|_| record.is_on(map)) {
            character.load_machinery(&mut input, map, &builder).ok_or_else(damaged)?;
        }
        Ok(Self { builder, ..character })
    }
}

impl Character {
    fn load_machinery(&mut self, input: &mut &[u8], map: &Map<'_>, builder: &PathBuilder) -> Option<()> {
        let (place, way_out, is_away, [has_steering, has_transit]): (_, _, _, [bool; 2]) = Saved::load(input)?;
        let steering = if has_steering { Some(Steering::load(input, map)?) } else { None };
        let transit = if has_transit { Some(Transit::load(input, map, builder)?) } else { None };
        self.navigator = Navigator::load(input, SteeredFollower { place, steering, way_out, transit, is_away })?;
        (self.pilot, self.is_walking, self.reported, self.has_news) = Saved::load(input)?;
        Some(())
    }
}
