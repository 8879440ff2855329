//! A steered body's place on its route, as bytes.

use alloc::vec::Vec;

use super::{KnownTurn, Steering};
use crate::format::Saved;
use crate::route::is_well_formed;
use crate::{BadInput, Map, Route};

crate::saved!(KnownTurn { point, stage, rest });

impl Steering {
    /// Appends its state to some bytes, which only this version of the crate can [load](Self::load).
    pub fn save(&self, out: &mut Vec<u8>) {
        self.route.save(out);
        [self.walk[0], self.stage].save(out);
        self.arrival.save(out);
        self.here.save(out);
        self.is_crossing.save(out);
        self.next_turn.save(out);
    }

    /// Takes a saved state from the front of some bytes. `None` if they are not one for this map.
    pub fn load(input: &mut &[u8], map: &Map<'_>) -> Option<Self> {
        let mut steering = Self::new(Route::load(input).filter(is_well_formed)?).ok()?;
        let [first, stage]: [usize; 2] = Saved::load(input)?;
        let start = steering.route.corners.iter().find(|corner| corner.stage == first)?;
        steering.begin_walk(first, start.point);
        steering.stage = stage;
        steering.arrival = Saved::load(input)?;
        steering.here = Saved::load(input)?;
        steering.is_crossing = Saved::load(input)?;
        steering.next_turn = Saved::load(input)?;
        let can_cross = steering.route.corners[steering.last_corner].takes_off;
        let is_in_walk = (first..=steering.walk[1]).contains(&stage);
        (is_in_walk && (can_cross || !steering.is_crossing) && steering.fits(map)).then_some(steering)
    }

    /// Whether it holds no id that a map would trust and does not have.
    fn fits(&self, map: &Map<'_>) -> bool {
        let tables = map.tables();
        let is_trusted = self.route.version == tables.changes.version;
        self.route.check_map(map).is_ok()
            && self.route.fits(&tables)
            && (!is_trusted || self.here.sector.index() < tables.sectors.len())
            && BadInput::check_place("position", self.here.at.at_height(self.here.height)).is_ok()
    }
}
