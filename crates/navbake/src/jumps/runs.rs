//! Gathers like lines from along a ledge into runs, each of which is one portal.

use rapier3d::parry::glamx::Vec3Swizzles;

use super::approach::{Approach, approaches};
use super::flight::Flight;
use super::lines::Line;
use super::probes::is_barred;
use super::site::{Foothold, Site};
use crate::network::Leap;

/// Arcs along a portal are swept this many radii apart, with a body that is wide enough to cover the space between.
pub(super) const SWEEP_SPACING: f32 = 0.5;

/// Adds a leap for each run of some like lines that is clear.
pub(super) fn gather(site: &mut Site<'_, '_>, mut lines: &[Line], may_step_off: bool, leaps: &mut Vec<Leap>) {
    while let [first, rest @ ..] = lines {
        let is_open = !is_barred(site, first.ends.map(|end| end.feet));
        let Some((approach, flight)) = is_open.then(|| first_flight(site, first, may_step_off)).flatten() else {
            lines = rest;
            continue;
        };
        let (count, leap) = longest_run(site, lines, approach, flight);
        leaps.push(leap);
        lines = &lines[count..];
    }
}

/// The most natural way to leap along a line, if any is clear and worth making.
pub(super) fn first_flight(site: &mut Site<'_, '_>, line: &Line, may_step_off: bool) -> Option<(Approach, Flight)> {
    // On narrow ground, many approaches come to the same thing.
    let mut tried = Vec::new();
    approaches(site, line.ends.map(|end| end.feet), may_step_off).find_map(|approach| {
        let ends = ends(site, line, approach);
        if tried.contains(&(ends, approach.how)) {
            return None;
        }
        tried.push((ends, approach.how));
        let flight = Flight::find(site, ends.map(|end| end.feet), approach.how)?;
        (!site.is_needless(ends)).then_some((approach, flight))
    })
}

/// Where a leap takes off and lands on the sectors.
fn ends(site: &Site<'_, '_>, line: &Line, approach: Approach) -> [Foothold; 2] {
    let aim = approach.aim(site, line.ends.map(|end| end.feet.xz()), line.heading);
    [0, 1].map(|end| site.walk_toward(line.ends[end].sector, site.ticks(aim[end])))
}

/// How many of the first lines one leap can stand for, and that leap. The very first is known to be clear.
fn longest_run(site: &mut Site<'_, '_>, lines: &[Line], approach: Approach, flight: Flight) -> (usize, Leap) {
    let first = ends(site, &lines[0], approach);
    let sectors = first.map(|end| end.sector);
    let all = lines.iter().map(|line| ends(site, line, approach));
    let mut run: Vec<[Foothold; 2]> = all.take_while(|ends| ends.map(|end| end.sector) == sectors).collect();
    while let Some(share) = first_fault(site, flight, [first, run[run.len() - 1]]) {
        // The arcs move when the run is shortened, so what is left is swept again.
        run.truncate(((share * (run.len() - 1) as f64).ceil() as usize).clamp(1, run.len() - 1));
    }
    let last = run[run.len() - 1];
    let cost = site.cost(first.map(|end| end.feet)).max(site.cost(last.map(|end| end.feet)));
    let spans = [0, 1].map(|side| [first, last].map(|ends| ends[side].ticks.as_ivec2()));
    let Flight { motion, clearance, step_off } = flight;
    (run.len(), Leap { spans, sectors, motion, cost, clearance, step_off, areas: Vec::new() })
}

/// The share of the way along a run at which an arc is first not clear. Its very first arc is known to be.
fn first_fault(site: &mut Site<'_, '_>, flight: Flight, [first, last]: [[Foothold; 2]; 2]) -> Option<f64> {
    let width = first[0].ticks.distance(last[0].ticks).max(first[1].ticks.distance(last[1].ticks));
    let count = (width / site.in_ticks(SWEEP_SPACING * site.body.radius)).ceil();
    (1..=count as u32).map(|arc| f64::from(arc) / count).find(|&share| {
        let feet =
            |side: usize| site.foothold(first[side].sector, first[side].ticks.lerp(last[side].ticks, share)).feet;
        let ends = [feet(0), feet(1)];
        !flight.is_clear(site, ends)
    })
}
