//! A steered body's place on its route, as bytes.

use alloc::vec::Vec;

use super::{KnownTurn, Steering};
use crate::route::{Corner, Exit, Passage};
use crate::saved::Saved;
use crate::{BadInput, Map, Route};

crate::saved!(KnownTurn { point, passage, rest });
crate::saved!(Route { map, version, frame, corridor, corners, is_curved, is_partial, .. });
crate::saved!(Passage { sector, exit, span, landing, stamp });
crate::saved!(Exit { link, t });
crate::saved!(Corner { point, passage, takes_off, on_border });

impl Saved for Steering {
    fn save(&self, out: &mut Vec<u8>) {
        self.route.save(out);
        [self.walk[0], self.passage].save(out);
        self.arrival.save(out);
        self.here.save(out);
        self.is_crossing.save(out);
        self.next_turn.save(out);
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        let mut steering = Self::new(Route::load(input).filter(is_well_formed)?).ok()?;
        let [first, passage]: [usize; 2] = Saved::load(input)?;
        let start = steering.route.corners.iter().find(|corner| corner.passage == first)?;
        steering.begin_walk(first, start.point);
        steering.passage = passage;
        steering.arrival = Saved::load(input)?;
        steering.here = Saved::load(input)?;
        steering.is_crossing = Saved::load(input)?;
        steering.next_turn = Saved::load(input)?;
        let can_cross = steering.route.corners[steering.last_corner].takes_off;
        ((first..=steering.walk[1]).contains(&passage) && (can_cross || !steering.is_crossing)).then_some(steering)
    }
}

impl Steering {
    /// Whether one that has been loaded holds no id that a map would trust and does not have.
    #[doc(hidden)]
    pub fn fits(&self, map: &Map<'_>) -> bool {
        let tables = map.tables();
        let is_trusted = self.route.version == tables.changes.version;
        let fits = |passage: &Passage| match passage.is_fresh(&tables) {
            true => passage.exit.is_none_or(|exit| tables.border(exit.link).is_none() == passage.landing.is_some()),
            false => !is_trusted,
        };
        self.route.check_map(map).is_ok()
            && self.route.corridor.iter().all(fits)
            && (!is_trusted || self.here.sector.index() < tables.sectors.len())
            && BadInput::check_place("position", self.here.at.at_height(self.here.height)).is_ok()
    }
}

/// Whether its corners go through its corridor in order, with one at each take-off and landing.
fn is_well_formed(route: &Route) -> bool {
    let Route { corridor, corners, .. } = route;
    let Some(((goal, before), (end, _))) = corridor.split_last().zip(corners.split_last()) else { return false };
    let take_offs = corners.iter().filter(|corner| corner.takes_off).map(|corner| corner.passage);
    let goes_on = |pair: &[Corner]| match pair[0].takes_off {
        true => pair[1].passage == pair[0].passage + 1 && !pair[1].takes_off,
        false => pair[1].passage >= pair[0].passage,
    };
    let is_near =
        |corner: &Corner| BadInput::check_place("corner", corner.point.at.at_height(corner.point.height)).is_ok();
    corners.len() > 1
        && corners.iter().all(|corner| corner.passage < corridor.len() && is_near(corner))
        && (corners[0].passage, corners[0].takes_off, end.passage) == (0, false, before.len())
        && corners.windows(2).all(goes_on)
        && take_offs.eq((0..corridor.len()).filter(|&index| corridor[index].landing.is_some()))
        && before.iter().all(|passage| passage.exit.is_some())
        && goal.exit.is_none()
        && goal.landing.is_none()
}
