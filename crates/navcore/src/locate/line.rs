//! Follows a straight line from sector to sector, for as far as it stays on the ground.

use crate::geometry::{Span, Vec2};
use crate::map::{Link, Tables};

/// The most sectors looked at round one corner. They are held on the stack.
const FAN: usize = 16;
/// Those sectors are within this many slacks. A line that passes a corner at 2° to a side is this far on before it is
/// a slack outside.
const FAN_SLACKS: f32 = 30.0;
/// A line may be this fraction of its coordinates off, which is a few roundings of an `f32`.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// Two sectors at one point are the same ground if their heights are within half a cell.
const LEVEL_TICKS: f32 = 64.0;

/// A portal's end is rounded to a tick, so it may be half a tick's diagonal off the slanted side that it is on.
const OFF_SIDE_TICKS: f32 = 0.75;

/// Where a line ends, or is stopped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub sector: u32,
    /// How far along the line, from 0 to 1.
    pub t: f32,
    /// If an edge stopped it: the unit vector that points from that edge onto the ground.
    pub inward: Option<Vec2>,
}

impl Tables<'_> {
    /// How far outside the sectors a line may be and still count as on them. Taut lines graze their corners.
    #[inline]
    pub(crate) fn slack(&self, near: Vec2) -> f32 {
        OFF_SIDE_TICKS * self.tick + ROUNDING * (near.x.abs() + near.z.abs())
    }

    /// How far `line` gets from `sector`, which holds its start, through open sectors.
    ///
    /// A sector of no width may run beside another with no portal between, so if one way is blocked, others are tried.
    pub(crate) fn reach(&self, sector: u32, line: Span, is_open: &dyn Fn(u32) -> bool) -> Reach {
        let mut forks = [sector; FAN];
        let mut count = 1;
        let mut next = 0;
        let mut best: Option<Reach> = None;
        while next < count && best.is_none_or(|best| best.inward.is_some()) {
            let reach = self.follow(forks[next], line, is_open, &mut |_| (), &mut |fork| {
                if count < FAN && !forks[..count].contains(&fork) {
                    (forks[count], count) = (fork, count + 1);
                }
            });
            best = best.filter(|best| reach.inward.is_some() && best.t >= reach.t).or(Some(reach));
            next += 1;
        }
        best.unwrap_or(Reach { sector, t: 0.0, inward: None })
    }

    /// Follows `line` by one way, telling `cross` of each border, and `fork` of each way on through a point portal.
    pub(crate) fn follow(
        &self,
        mut sector: u32,
        line: Span,
        is_open: &dyn Fn(u32) -> bool,
        cross: &mut dyn FnMut(Link),
        fork: &mut dyn FnMut(u32),
    ) -> Reach {
        let slack = self.slack(line.from).max(self.slack(line.to));
        let (mut t, mut inward) = self.ground(sector).exit(line, slack);
        t = t.max(0.0);
        // Each turn gets further along the line, so no sector comes twice.
        while t < 1.0 {
            // Sectors that the line touches, each with the one before it and the border between.
            let mut fan = [(sector, 0, Link::default()); FAN];
            let mut count = 1;
            let mut next = 0;
            let mut best = (t, inward, 0);
            while next < count && best.2 == 0 {
                for link in self.links(fan[next].0) {
                    let Some((span, beyond)) = self.border(link) else { break };
                    let point = span.nearest(line.at(t));
                    let through = span.at(span.best_t(line.from, line.to));
                    let touches = [point, through].iter().any(|&at| line.nearest(at).distance(at) <= 2.0 * slack);
                    if touches && count < FAN && fan[..count].iter().all(|known| known.0 != beyond) && is_open(beyond) {
                        fan[count] = (beyond, next, link);
                        let (further, side) = self.ground(beyond).exit(line, slack);
                        let gap = self.ground(beyond).nearest(line.at(t)).distance(line.at(t));
                        if further > best.0 && gap <= 3.0 * slack {
                            best = (further, side, count);
                        }
                        count += usize::from(gap <= FAN_SLACKS * slack);
                        if span.from == span.to && further > line.nearest_t(span.from) {
                            fork(beyond);
                        }
                    }
                }
                next += 1;
            }
            if best.2 == 0 {
                self.lines_under(sector, line.at(t), slack, is_open).for_each(&mut *fork);
                return Reach { sector, t, inward: Some(inward) };
            }
            report(&fan, best.2, cross);
            t = best.0;
            inward = best.1;
            sector = fan[best.2].0;
        }
        Reach { sector, t: 1.0, inward: None }
    }

    /// The sectors of no width that leave `sector` at some other point, and then pass through this one, level with it.
    fn lines_under(
        &self,
        sector: u32,
        point: Vec2,
        slack: f32,
        is_open: &dyn Fn(u32) -> bool,
    ) -> impl Iterator<Item = u32> {
        let lines_from = move |sector: u32| {
            let mouths =
                self.links(sector).filter_map(|link| self.border(link)).filter(|(span, _)| span.from == span.to);
            mouths
                .map(|(_, beyond)| beyond)
                .filter(|&beyond| is_open(beyond) && self.ground(beyond).corner_count() == 2)
        };
        // Lines that share a mouth are joined to each other, and only one of them to the sector.
        lines_from(sector).flat_map(move |first| lines_from(first).chain([first])).filter(move |&beyond| {
            let ground = self.ground(beyond);
            ground.nearest(point).distance(point) <= 3.0 * slack
                && (ground.height(point) - self.ground(sector).height(point)).abs() <= LEVEL_TICKS * self.tick
        })
    }
}

fn report(fan: &[(u32, usize, Link)], last: usize, cross: &mut dyn FnMut(Link)) {
    if last != 0 {
        report(fan, fan[last].1, cross);
        cross(fan[last].2);
    }
}
