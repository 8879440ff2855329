//! A route as bytes.

use super::{Corner, Exit, Route, Stage};
use crate::BadInput;
use crate::map::Tables;

crate::saved!(Route {
    map,
    version,
    frame,
    corridor,
    corners,
    is_curved,
    margin,
    is_partial,
    ends_in_range,
    chunks_ahead
});
crate::saved!(Stage { sector, exit, span, landing, stamp });
crate::saved!(Exit { link, t });
crate::saved!(Corner { point, stage, takes_off, on_border });

/// Whether its corners go through its corridor in order, with one at each take-off and landing.
pub(crate) fn is_well_formed(route: &Route) -> bool {
    let Route { corridor, corners, .. } = route;
    let Some(((goal, before), (end, _))) = corridor.split_last().zip(corners.split_last()) else { return false };
    let take_offs = corners.iter().filter(|corner| corner.takes_off).map(|corner| corner.stage);
    let goes_on = |pair: &[Corner]| match pair[0].takes_off {
        true => pair[1].stage == pair[0].stage + 1 && !pair[1].takes_off,
        false => pair[1].stage >= pair[0].stage,
    };
    let is_near =
        |corner: &Corner| BadInput::check_place("corner", corner.point.at.at_height(corner.point.height)).is_ok();
    corners.len() > 1
        && corners.iter().all(|corner| corner.stage < corridor.len() && is_near(corner))
        && (corners[0].stage, corners[0].takes_off, end.stage) == (0, false, before.len())
        && corners.windows(2).all(goes_on)
        && take_offs.eq((0..corridor.len()).filter(|&index| corridor[index].landing.is_some()))
        && before.iter().all(|stage| stage.exit.is_some())
        && goal.exit.is_none()
        && goal.landing.is_none()
}

impl Route {
    /// Whether a loaded route holds no id that its map would trust and does not have.
    pub(crate) fn fits(&self, tables: &Tables<'_>) -> bool {
        self.corridor.iter().all(|stage| match stage.is_fresh(tables) {
            true => stage.exit.is_none_or(|exit| tables.border(exit.link).is_none() == stage.landing.is_some()),
            false => self.version != tables.changes.version,
        })
    }
}
