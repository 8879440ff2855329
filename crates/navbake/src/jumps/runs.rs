//! Gathers like jumps from along an edge into runs, each of which is one portal.

use super::flight::{self, Flight, SWEEP_SPACING, Style};
use super::scout::Chance;
use super::site::{Site, Spot};
use crate::network::Leap;

pub(super) fn gather(site: &mut Site<'_, '_>, chances: &[Chance]) -> Vec<Leap> {
    let mut leaps = Vec::new();
    for mut alike in chances.chunk_by(|_, next| next.follows) {
        while let [first, ..] = alike {
            let run = flight::styles(site, first).iter().find_map(|&style| longest_run(site, alike, style));
            alike = &alike[run.as_ref().map_or(1, |(count, _)| *count)..];
            leaps.extend(run.map(|(_, leap)| leap));
        }
    }
    leaps
}

/// Where a chance takes off and lands on the sectors, if it is worth making.
fn ends(site: &Site<'_, '_>, chance: &Chance, style: Style) -> Option<[Spot; 2]> {
    let [from, to] = style.aim(site, chance);
    Some([site.locate(from, chance.from.feet.y)?, site.locate(to, chance.to.y)?])
}

/// A leap that stands for as many of the first chances as it can, and how many that is.
fn longest_run(site: &mut Site<'_, '_>, chances: &[Chance], style: Style) -> Option<(usize, Leap)> {
    let first = ends(site, &chances[0], style).filter(|&[from, to]| !site.is_needless(from, to))?;
    let flight = Flight::new(site, first.map(|end| end.feet), style, chances[0].is_sheer)?;
    if !flight.is_clear(site, first.map(|end| end.feet)) {
        return None;
    }
    let others = chances[1..].iter().map_while(|chance| ends(site, chance, style));
    let alike = others.take_while(|ends| ends.map(|end| end.sector) == first.map(|end| end.sector));
    let mut run: Vec<[Spot; 2]> = std::iter::once(first).chain(alike).collect();
    while let Some(share) = first_fault(site, flight, [first, run[run.len() - 1]]) {
        // The arcs move when the run is shortened, so what is left is swept again.
        run.truncate(((share * (run.len() - 1) as f64).ceil() as usize).clamp(1, run.len() - 1));
    }
    let last = run[run.len() - 1];
    let cost = site.cost(first.map(|end| end.feet)).max(site.cost(last.map(|end| end.feet)));
    let spans = [0, 1].map(|side| [first, last].map(|ends| ends[side].ticks.as_ivec2()));
    let (sectors, Flight { motion, clearance }) = (first.map(|end| end.sector), flight);
    Some((run.len(), Leap { spans, sectors, motion, cost, clearance, areas: Vec::new() }))
}

/// The share of the way along a run at which an arc is first not clear. Its very first arc is known to be.
fn first_fault(site: &mut Site<'_, '_>, flight: Flight, [first, last]: [[Spot; 2]; 2]) -> Option<f64> {
    let width = first[0].ticks.distance(last[0].ticks).max(first[1].ticks.distance(last[1].ticks));
    let count = (width / site.in_ticks(SWEEP_SPACING * site.body.radius)).ceil();
    (1..=count as u32).map(|arc| f64::from(arc) / count).find(|&share| {
        let ends =
            [0, 1].map(|side| site.spot(first[side].sector, first[side].ticks.lerp(last[side].ticks, share)).feet);
        !flight.is_clear(site, ends)
    })
}
