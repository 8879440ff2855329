//! Whether a filter leaves a path open.

use super::segment::Segment;
use super::track::Cursor;
use crate::filter::Rules;
use crate::{PortalId, SectorId};

/// Whether segments use nothing that is closed, for a unit that is `done` along the first, at `cursor`.
pub(super) fn are_open(rules: &Rules<'_>, segments: &[Segment], cursor: Cursor, done: f32) -> bool {
    let mut place = (cursor, done);
    // The segments of one crossing are judged together.
    segments.chunk_by(|a, b| a.leap.is_some() && a.portal.is_none() && (a.leap, a.map) == (b.leap, b.map)).all(|run| {
        let first = &run[0];
        let (cursor, done) = core::mem::take(&mut place);
        match first.map {
            None => true,
            Some(map) if map != rules.map.identity() => false,
            _ if let Some(leap) = first.leap => is_leap_open(rules, leap, [first.start(), run[run.len() - 1].end()]),
            _ if first.gait().is_some() => is_walk_open(rules, first, cursor, done),
            _ => first.sector.is_none_or(|sector| rules.is_open(sector)),
        }
    })
}

fn is_leap_open(rules: &Rules<'_>, portal: PortalId, ends: [[f32; 3]; 2]) -> bool {
    let leap = rules.tables.leap(portal);
    let ends = [0, 1].map(|end| (SectorId(leap.sectors[end]), rules.map.frame.local(ends[end]).at));
    leap.sectors.iter().all(|&sector| rules.is_open(SectorId(sector)))
        && rules.priced(ends, Some(portal), rules.leap_cost(&leap)) < f32::INFINITY
}

fn is_walk_open(rules: &Rules<'_>, walk: &Segment, cursor: Cursor, done: f32) -> bool {
    let flatten = |point| rules.map.frame.local(point).at;
    let mut last = flatten(walk.walked(cursor, done).0.position);
    walk.track.knots[cursor.knot + 1..].iter().all(|knot| {
        let to = flatten(knot.position);
        let from = core::mem::replace(&mut last, to);
        let Some(sector) = knot.sector else { return true };
        let rate = rules.rate(sector);
        rate + rules.priced([(sector, from), (sector, to)], None, from.distance(to) * rate) < f32::INFINITY
    })
}
