//! Whether a path can still be followed, now that the filter or the map may have changed.

use super::segment::Segment;
use super::track::Cursor;
use crate::filter::Rules;
use crate::geometry::LocalPoint;
use crate::map::Stamped;
use crate::{PortalId, SectorId};

/// Whether some segments can be followed, by a unit that is `done` along the first, at `cursor`.
pub(super) fn are_valid(rules: &Rules<'_>, segments: &[Segment], cursor: Cursor, done: f32) -> bool {
    let mut place = (cursor, done);
    let local = |point: [f32; 3]| rules.map.frame.local(point);
    // The segments of one crossing are judged together.
    let is_same_crossing =
        |a: &Segment, b: &Segment| a.leap.is_some() && a.portal.is_none() && (a.leap, a.map) == (b.leap, b.map);
    segments.chunk_by(is_same_crossing).all(|run| {
        let first = &run[0];
        let (cursor, done) = core::mem::take(&mut place);
        match (first.map, first.leap) {
            (None, _) => true,
            (Some(map), _) if map != rules.map.identity() => false,
            (_, Some(leap)) => can_leap(rules, leap, [first.start(), run[run.len() - 1].end()].map(local)),
            _ if first.gait().is_none() => can_walk(rules, first.sector, [local(first.start()); 2]),
            _ => {
                let mut last = local(first.walked(cursor, done).0.position);
                first.track.knots[cursor.knot + 1..].iter().all(|knot| {
                    let to = local(knot.position);
                    can_walk(rules, knot.sector, [core::mem::replace(&mut last, to), to])
                })
            }
        }
    })
}

fn can_leap(rules: &Rules<'_>, leap: Stamped<PortalId>, ends: [LocalPoint; 2]) -> bool {
    let Some(portal) = rules.map.find_leap_again(leap, ends) else { return false };
    let row = rules.tables.leap(portal);
    let ends = [(row.leaves(), ends[0].at), (row.enters(), ends[1].at)];
    ends.iter().all(|&(sector, _)| rules.is_open(sector))
        && rules.priced(ends, Some(portal), rules.leap_cost(&row)) < f32::INFINITY
}

/// For a straight walk that was within one sector.
fn can_walk(rules: &Rules<'_>, sector: Option<Stamped<SectorId>>, ends: [LocalPoint; 2]) -> bool {
    let Some(sector) = sector else { return true };
    let is_open = |sector: SectorId| {
        let [from, to] = ends.map(|end| end.at);
        let rate = rules.rate(sector);
        rate + rules.priced([(sector, from), (sector, to)], None, from.distance(to) * rate) < f32::INFINITY
    };
    match rules.tables.stamped_sector(sector.id) == sector {
        true => is_open(sector.id),
        false => rules.map.is_still_clear(ends, &is_open),
    }
}
