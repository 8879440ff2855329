//! The awkward leaps: aslant, from corner to corner, or through a tight opening.
//!
//! A sector's outline follows the grid, so a line straight out from it can miss. Wherever a ledge has a sector within
//! reach and no way to it nearby, lines are tried in every direction. That makes what is reached depend on the level
//! alone.

use std::collections::BTreeMap;

use rapier3d::parry::glamx::{DVec2, Vec2};

use super::ledges::Ledge;
use super::lines::{End, Line};
use super::probes::is_barred;
use super::runs;
use super::site::{Foothold, Site};
use crate::network::Leap;

/// A way round counts if it stays within this many flights of the ledge.
const HORIZON: f32 = 3.0;
/// Lines fan out this many times to each side of straight ahead.
const FAN: i32 = 4;
/// The cosine and sine of the angle between them, which is 18 degrees.
const FAN_TURN: Vec2 = Vec2::new(0.951_056_5, 0.309_017);
/// The same for half of that angle.
const HALF_TURN: Vec2 = Vec2::new(0.987_688_4, 0.156_434_46);
/// The most lines that are swept between one ledge and one sector.
const MOST_LINES: usize = 24;
/// A ledge is searched in parts of this many launches, so that those lines are spread along it.
const PART: usize = 12;

/// A tile's leaps, with the ways that they give between sectors.
pub(super) struct Ways {
    pub leaps: Vec<Leap>,
    /// For each sector, where its leaps lead, and where those that land on it come from.
    joined: BTreeMap<usize, [Vec<usize>; 2]>,
    /// How many of the leaps are in `joined`.
    noted: usize,
    /// For each sector, whether the search under way has queued it.
    is_queued: Vec<bool>,
}

impl Ways {
    pub(super) fn new(leaps: Vec<Leap>, sector_count: usize) -> Self {
        Self { leaps, joined: BTreeMap::new(), noted: 0, is_queued: vec![false; sector_count] }
    }

    /// Adds leaps between a ledge and the sectors within reach that it has no way to, or from.
    pub(super) fn complete(&mut self, site: &mut Site<'_, '_>, ledge: &Ledge) {
        for launches in ledge.launches.chunks(PART) {
            let part = Ledge { launches: launches.to_vec(), ..*ledge };
            let near = site.sectors_near(part.ends(), part.heights());
            self.complete_one_way(site, &part, &near, End::TakeOff);
            if site.ability.can_jump {
                self.complete_one_way(site, &part, &near, End::Landing);
            }
        }
    }

    fn complete_one_way(&mut self, site: &mut Site<'_, '_>, ledge: &Ledge, near: &[usize], end: End) {
        let mut targets: Vec<usize> = near.iter().copied().filter(|&it| may_join(site, ledge, it, end)).collect();
        self.drop_served(site, ledge, end, &mut targets);
        let [from, to] = ledge.ends();
        let middle = from.midpoint(to);
        let distance = |&sector: &usize| site.network.sectors[sector].nearest(middle).distance(middle);
        targets.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        while let Some(target) = targets.pop() {
            let count = self.leaps.len();
            join(site, ledge, target, end, &mut self.leaps);
            if self.leaps.len() > count {
                self.drop_served(site, ledge, end, &mut targets);
            }
        }
    }

    /// Takes out the targets that walks and leaps near a ledge lead to, or from. Areas are not crossed: they may close.
    fn drop_served(&mut self, site: &Site<'_, '_>, ledge: &Ledge, end: End, targets: &mut Vec<usize>) {
        for leap in &self.leaps[std::mem::replace(&mut self.noted, self.leaps.len())..] {
            self.joined.entry(leap.sectors[0]).or_default()[End::TakeOff as usize].push(leap.sectors[1]);
            self.joined.entry(leap.sectors[1]).or_default()[End::Landing as usize].push(leap.sectors[0]);
        }
        let network = site.network;
        let [from, to] = ledge.ends();
        let horizon = site.in_ticks(HORIZON * site.ability.reach);
        let within = [from.min(to) - horizon, from.max(to) + horizon];
        let own_areas = &network.areas_of[ledge.sector()];
        self.is_queued[ledge.sector()] = true;
        let mut queue = vec![ledge.sector()];
        let mut next = 0;
        while let Some(&sector) = queue.get(next).filter(|_| !targets.is_empty()) {
            next += 1;
            targets.retain(|&target| target != sector);
            if network.areas_of[sector].iter().all(|area| own_areas.contains(area)) {
                let leaps = self.joined.get(&sector).into_iter().flat_map(|ways| &ways[end as usize]).copied();
                for other in network.neighbours(sector).chain(leaps) {
                    if !self.is_queued[other] && network.meets(other, within) {
                        self.is_queued[other] = true;
                        queue.push(other);
                    }
                }
            }
        }
        queue.into_iter().for_each(|sector| self.is_queued[sector] = false);
    }
}

/// Whether some of a sector is at a height that a leap from or to a ledge allows.
fn may_join(site: &Site<'_, '_>, ledge: &Ledge, sector: usize, end: End) -> bool {
    let ([low, high], [lowest, highest]) = (ledge.heights(), site.network.heights(sector));
    let (ability, step) = (site.ability, site.body.step);
    match end {
        End::TakeOff if ability.can_jump => {
            lowest <= high + ability.highest + step && highest >= low + ability.lowest - step
        }
        End::TakeOff => lowest < high - step && highest >= low + ability.lowest - step,
        End::Landing => lowest < high - step && highest >= low - ability.highest - step,
    }
}

/// Adds the leaps along the shortest line that is clear between a ledge and a sector, and along those beside it.
fn join(site: &mut Site<'_, '_>, ledge: &Ledge, target: usize, end: End, leaps: &mut Vec<Leap>) {
    let launches = close_launches(site, ledge);
    let mut tries: Vec<(usize, Vec2, Line)> = Vec::new();
    for (number, &launch) in launches.iter().enumerate() {
        let nearest = site.network.sectors[target].nearest(launch.ticks) - launch.ticks;
        if nearest.length() > site.in_ticks(site.ability.reach) {
            continue;
        }
        let direct = nearest.try_normalize().map(|way| way.as_vec2()).filter(|way| way.dot(ledge.outward) > 0.0);
        // Every second launch aims between the lines of its neighbours.
        let ahead = if number % 2 == 0 { ledge.outward } else { HALF_TURN.rotate(ledge.outward) };
        for way in direct.into_iter().chain(fan(ahead)) {
            tries.extend(Line::toward(site, launch, way, target, end).map(|line| (number, way, line)));
        }
    }
    tries.sort_by(|(.., one), (.., other)| one.length().total_cmp(&other.length()));
    let mut swept = 0;
    // The shortest lines are much alike, so the stride down the list grows.
    for (number, way, line) in
        (0..).map(|turn: usize| turn + turn * turn / 32).map_while(|index| tries.get(index).copied())
    {
        if is_barred(site, line.ends.map(|end| end.feet)) {
            continue;
        }
        if swept == MOST_LINES || site.is_needless(line.ends) {
            return;
        }
        swept += 1;
        if runs::first_flight(site, &line, true).is_some() {
            let beside = |launch: &Foothold| Line::toward(site, *launch, way, target, end);
            let mut lines: Vec<Line> = launches[..number].iter().rev().map_while(beside).collect();
            lines.reverse();
            lines.extend(launches[number..].iter().map_while(beside));
            return runs::gather(site, &lines, true, leaps);
        }
    }
}

/// Launches at twice the usual number, from end to end of a ledge.
fn close_launches(site: &Site<'_, '_>, ledge: &Ledge) -> Vec<Foothold> {
    let [from, to] = ledge.ends();
    let count = (from.distance(to) / site.in_ticks(site.body.radius / 2.0).max(ledge.stride.length() / 2.0)).round();
    let place = |number: u32| if count > 0.0 { from.lerp(to, f64::from(number) / count) } else { from.midpoint(to) };
    (0..=count as u32).map(place).map(|ticks: DVec2| site.foothold(ledge.sector(), ticks)).collect()
}

fn fan(ahead: Vec2) -> impl Iterator<Item = Vec2> {
    let side = move |turn: Vec2| std::iter::successors(Some(ahead), move |&way| Some(turn.rotate(way))).skip(1);
    let sides = side(FAN_TURN).zip(side(FAN_TURN.with_y(-FAN_TURN.y))).take(FAN as usize);
    std::iter::once(ahead).chain(sides.flat_map(<[Vec2; 2]>::from))
}
