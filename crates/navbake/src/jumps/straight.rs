//! The everyday leaps: straight out from a ledge, and straight up to it from the floor beneath.

use super::ledges::Ledge;
use super::lines::{End, Line};
use super::runs;
use super::site::{Foothold, Site};
use crate::network::Leap;
use crate::sectors::TRIM;

/// A floor that is not below the ledge, and is this many radii deep, is landed on and not jumped over.
const DEEP: f32 = 2.0;

pub(super) fn leaps(site: &mut Site<'_, '_>, ledge: &Ledge, leaps: &mut Vec<Leap>) {
    let near = site.sectors_near(ledge.ends(), ledge.heights());
    // Each list is one kind of leap from this ledge, with the number of the launch that it has got to.
    let mut kinds: Vec<(usize, Vec<Line>)> = Vec::new();
    for (number, &launch) in ledge.launches.iter().enumerate() {
        let mut lines = outward(site, ledge, launch, &near);
        lines.extend(upward(site, ledge, launch, &near));
        for line in lines.into_iter().filter(|line| !site.is_needless(line.ends)) {
            let goes_on = |(last, kind): &&mut (usize, Vec<Line>)| {
                let before = kind[kind.len() - 1];
                last + 1 == number && before.heading == line.heading && before.is_like(site, &line)
            };
            match kinds.iter_mut().find(goes_on) {
                Some((last, kind)) => {
                    *last = number;
                    kind.push(line);
                }
                None => kinds.push((number, vec![line])),
            }
        }
    }
    for (_, lines) in kinds {
        runs::gather(site, &lines, !site.ability.can_jump, leaps);
    }
}

/// A line to the first sector of each floor that lies ahead of a launch.
fn outward(site: &Site<'_, '_>, ledge: &Ledge, launch: Foothold, near: &[usize]) -> Vec<Line> {
    let body = site.body;
    let others = near.iter().filter(|&&sector| sector != launch.sector);
    let mut ahead: Vec<Line> =
        others.filter_map(|&sector| Line::toward(site, launch, ledge.outward, sector, End::TakeOff)).collect();
    ahead.sort_by(|a, b| a.span[0].total_cmp(&b.span[0]));
    // For each floor so far: the distance at which the line leaves it, and its height there.
    let mut floors = vec![(0.0, launch.feet.y)];
    let mut firsts = Vec::new();
    for line in ahead {
        let ([enters, leaves], landing) = (line.span, line.ends[1]);
        let sector = &site.network.sectors[landing.sector];
        let height = |distance: f64| sector.height(sector.nearest(launch.ticks + ledge.outward.as_dvec2() * distance));
        let notch = site.in_ticks(TRIM * body.cell);
        let runs_on = |&(end, at): &(f64, f32)| enters <= end + notch && (height(enters) - at).abs() <= body.climb;
        if !floors.iter().any(runs_on) {
            firsts.push(line);
        }
        if landing.feet.y >= launch.feet.y - body.step && leaves - enters >= site.in_ticks(DEEP * body.radius) {
            break;
        }
        floors.push((leaves, height(leaves)));
    }
    firsts
}

/// A line up to a launch from a floor that passes under it. That floor has no edge there to take off from.
fn upward(site: &Site<'_, '_>, ledge: &Ledge, launch: Foothold, near: &[usize]) -> Option<Line> {
    let (body, ability) = (site.body, site.ability);
    if ability.highest < body.height - body.climb {
        return None;
    }
    let lines = near.iter().filter_map(|&sector| Line::toward(site, launch, ledge.outward, sector, End::Landing));
    let beneath = lines.filter(|line| line.span[0] <= site.in_ticks(2.0 * body.clearance));
    beneath.min_by(|a, b| a.length().total_cmp(&b.length()))
}
