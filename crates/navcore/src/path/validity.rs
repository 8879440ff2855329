//! Whether a path can still be followed, now that the filter or the map may have changed.

use super::segment::Segment;
use super::track::Cursor;
use crate::filter::Rules;
use crate::geometry::LocalPoint;
use crate::map::Stamped;
use crate::replanner::Validity;
use crate::{PortalId, SectorId};

/// That of some segments, for a unit that is `done` along the first, at `cursor`.
pub(super) fn validity(rules: &Rules<'_>, segments: &[Segment], cursor: Cursor, done: f32) -> Validity {
    let mut place = (cursor, done);
    let local = |point: [f32; 3]| rules.map.frame.local(point);
    // The segments of one crossing are judged together.
    let runs = segments.chunk_by(|a, b| a.leap.is_some() && a.portal.is_none() && (a.leap, a.map) == (b.leap, b.map));
    worst(runs.map(|run| {
        let first = &run[0];
        let (cursor, done) = core::mem::take(&mut place);
        match (first.map, first.leap) {
            (None, _) => Validity::Fresh,
            (Some(map), _) if map != rules.map.identity() => Validity::Blocked,
            (_, Some(leap)) => of_leap(rules, leap, [first.start(), run[run.len() - 1].end()].map(local)),
            _ if first.gait().is_none() => of_walk(rules, first.sector, [local(first.start()); 2]),
            _ => {
                let mut last = local(first.walked(cursor, done).0.position);
                worst(first.track.knots[cursor.knot + 1..].iter().map(|knot| {
                    let to = local(knot.position);
                    of_walk(rules, knot.sector, [core::mem::replace(&mut last, to), to])
                }))
            }
        }
    }))
}

fn worst(parts: impl Iterator<Item = Validity>) -> Validity {
    let mut worst = Validity::Fresh;
    for part in parts {
        worst = worst.max(part);
        if worst == Validity::Blocked {
            break;
        }
    }
    worst
}

fn of_leap(rules: &Rules<'_>, leap: Stamped<PortalId>, ends: [LocalPoint; 2]) -> Validity {
    let is_open = |portal: PortalId| {
        let row = rules.tables.leap(portal);
        let ends = [(row.leaves(), ends[0].at), (row.enters(), ends[1].at)];
        ends.iter().all(|&(sector, _)| rules.is_open(sector))
            && rules.priced(ends, Some(portal), rules.leap_cost(&row)) < f32::INFINITY
    };
    if rules.tables.stamped_portal(leap.id) == leap {
        return if is_open(leap.id) { Validity::Fresh } else { Validity::Blocked };
    }
    let found = rules.tables.changes.recovery.and_then(|recovery| (recovery.leap_between)(rules.map, ends));
    if found.is_some_and(is_open) { Validity::Stale } else { Validity::Blocked }
}

/// That of a straight walk which was within one sector.
fn of_walk(rules: &Rules<'_>, sector: Option<Stamped<SectorId>>, ends: [LocalPoint; 2]) -> Validity {
    let Some(sector) = sector else { return Validity::Fresh };
    let is_open = |sector: SectorId| {
        let [from, to] = ends.map(|end| end.at);
        let rate = rules.rate(sector);
        rate + rules.priced([(sector, from), (sector, to)], None, from.distance(to) * rate) < f32::INFINITY
    };
    if rules.tables.stamped_sector(sector.id) == sector {
        return if is_open(sector.id) { Validity::Fresh } else { Validity::Blocked };
    }
    let is_clear = rules.tables.changes.recovery.is_some_and(|recovery| (recovery.is_clear)(rules.map, ends, &is_open));
    if is_clear { Validity::Stale } else { Validity::Blocked }
}
