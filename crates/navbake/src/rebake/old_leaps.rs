//! Keeps the old leaps that do not pass by the change, between the sectors that their ground is now in.
//!
//! They are not left to be found again. A leap near the body's limit starts at just the right point of an outline, and
//! the new outlines are not quite the old.

use navcore::format::TICKS_PER_CELL;
use rapier3d::parry::glamx::DVec2;

use super::Task;
use super::merged_sectors::Origin;
use super::splice::GroundPoint;
use crate::flood::Window;
use crate::network::{Leap, Motion, Network};

/// A point that is on a sector may be this many ticks off it: it is rounded, and so are the corners of a cut.
pub(super) const ROUNDING: f64 = 1.5;

#[derive(Default)]
pub(super) struct OldLeaps {
    pub leaps: Vec<Leap>,
    /// The sectors that are as they were, but have lost or taken over a leap to another such.
    pub rewired: Vec<usize>,
    /// The jumps and drops of which nothing is kept.
    pub dropped: Vec<Dropped>,
}

/// An old leap that must be found again, if it can still be made.
pub(super) struct Dropped {
    /// Its take-off and its landing.
    ends: [GroundPoint; 2],
    /// The window round the two old sectors that it joined.
    pub sectors: Window,
}

/// One line of flight of a leap. A leap's lines are at most a cell apart.
struct Line {
    ends: [DVec2; 2],
    /// The sectors that it now joins, if it is kept.
    sectors: Option<[usize; 2]>,
}

impl OldLeaps {
    /// `origins` has that of each sector of `network`. `is_remade` picks leaps to leave out wherever they are.
    pub(super) fn new(
        task: &Task<'_>,
        old: &Network,
        (network, origins): (&Network, &[Origin]),
        is_remade: impl Fn(&Leap) -> bool,
    ) -> Self {
        let mut numbers = vec![None; old.sectors.len()];
        for (number, origin) in origins.iter().enumerate() {
            if let &Origin::Kept(sector) = origin {
                numbers[sector] = Some(number);
            }
        }
        let mut kept = Self::default();
        for leap in &old.leaps {
            let is_flight = !matches!(leap.motion, Motion::Custom(_));
            let is_clear = |ends: [DVec2; 2]| !(is_flight && crosses(task.touched, ends));
            let unchanged = leap.sectors.map(|sector| numbers[sector]);
            if let [Some(from), Some(to)] = unchanged {
                if !is_remade(leap) && lines_of_flight(leap).all(is_clear) {
                    kept.leaps.push(Leap { sectors: [from, to], ..leap.clone() });
                    continue;
                }
                kept.rewired.push(from);
            }
            if is_remade(leap) {
                continue;
            }
            let sector_at = |side: usize, at: DVec2| {
                let height = old.sectors[leap.sectors[side]].height(at);
                unchanged[side].or_else(|| Some(network.nearest(at, ROUNDING, height, task.body.climb)?.0))
            };
            let joined = |ends: [DVec2; 2]| Some([sector_at(0, ends[0])?, sector_at(1, ends[1])?]);
            let line = |ends| Line { ends, sectors: if is_clear(ends) { joined(ends) } else { None } };
            let lines: Vec<Line> = lines_of_flight(leap).map(line).collect();
            kept.add_runs(leap, &lines, origins);
            if is_flight && lines.iter().all(|line| line.sectors.is_none()) {
                kept.dropped.push(Dropped::new(old, leap, lines[lines.len() / 2].ends));
            }
        }
        kept
    }

    /// Adds a leap for each run of lines that join the same two sectors.
    fn add_runs(&mut self, leap: &Leap, lines: &[Line], origins: &[Origin]) {
        for run in lines.chunk_by(|one, next| one.sectors == next.sectors) {
            let Some(sectors) = run[0].sectors else { continue };
            let outermost = [&run[0], &run[run.len() - 1]];
            let spans = [0, 1].map(|side| outermost.map(|line| line.ends[side].as_ivec2()));
            // An end that is on a border may have passed from a sector that has changed to one that has not.
            if sectors.iter().all(|&sector| matches!(origins[sector], Origin::Kept(_))) {
                self.rewired.push(sectors[0]);
            }
            self.leaps.push(Leap { spans, sectors, ..leap.clone() });
        }
    }
}

impl Dropped {
    fn new(old: &Network, leap: &Leap, line: [DVec2; 2]) -> Self {
        let sectors = leap.sectors.map(|sector| &old.sectors[sector]);
        let ends = [0, 1].map(|side| GroundPoint { at: line[side], height: sectors[side].height(line[side]) });
        let [from, to] = sectors.map(|sector| Window::round(sector.bounds().map(|corner| corner.as_dvec2())));
        Self { ends, sectors: from.with(to) }
    }

    /// Whether there is still ground at both its ends, and now no way from the one to the other.
    pub(super) fn is_missed(&self, task: &Task<'_>, network: &Network, origins: &[Origin]) -> bool {
        let reach = task.in_ticks(task.body.snap());
        let ends = self.ends.map(|end| network.nearest(end.at, reach, end.height, task.body.same_floor()));
        let [Some((from, _)), Some((to, _))] = ends else { return false };
        origins[from] != Origin::Gone && !leads_to(network, from, to)
    }
}

/// The take-off and the landing of each of a leap's lines, in whole ticks.
fn lines_of_flight(leap: &Leap) -> impl Iterator<Item = [DVec2; 2]> {
    let spans = leap.spans.map(|span| span.map(|end| end.as_dvec2()));
    let width = spans.iter().map(|[from, to]| from.distance(*to)).fold(0.0, f64::max);
    let count = (width / f64::from(TICKS_PER_CELL)).ceil();
    (0..=count as u32).map(move |line| spans.map(|[from, to]| from.lerp(to, f64::from(line) / count.max(1.0)).round()))
}

/// Whether a straight line meets a window.
fn crosses(window: Window, [from, to]: [DVec2; 2]) -> bool {
    let [low, high] = window.bounds();
    let across = (to - from).perp();
    window.meets([from.min(to), from.max(to)])
        && across.dot(low.midpoint(high) - from).abs() <= across.abs().dot(high - low) / 2.0
}

/// Whether walks and leaps lead from one sector to another.
fn leads_to(network: &Network, from: usize, to: usize) -> bool {
    let mut is_seen = vec![false; network.sectors.len()];
    let mut pending = std::collections::VecDeque::from([from]);
    while let Some(sector) = pending.pop_front() {
        if sector == to {
            return true;
        }
        let landings = network.leaps.iter().filter(|leap| leap.sectors[0] == sector).map(|leap| leap.sectors[1]);
        let onward = network.neighbours(sector).chain(landings);
        pending.extend(onward.filter(|&next| !std::mem::replace(&mut is_seen[next], true)));
    }
    false
}
