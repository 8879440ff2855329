//! Follows a straight line from sector to sector, for as far as it stays on the ground.

use crate::SectorId;
use crate::geometry::{Span, Vec2};
use crate::map::{Link, Tables};

/// The most sectors looked at round one corner. They are held on the stack.
const FAN: usize = 16;
/// Those sectors are within this many slacks. A line that passes a corner at 2° to a side is this far on before it is
/// a slack outside.
const FAN_SLACKS: f32 = 30.0;
/// A line may be this fraction of its coordinates off, which is a few roundings of an `f32`.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A portal's end is rounded to a tick, so it may be half a tick's diagonal off the slanted side that it is on.
const OFF_SIDE_TICKS: f32 = 0.75;

/// Where a line ends, or is stopped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub sector: SectorId,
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

    /// Follows `line` by one way, telling `cross` of each border, and `fork` of each way on through a point portal.
    pub(crate) fn follow(
        &self,
        mut sector: SectorId,
        line: Span,
        is_open: &dyn Fn(SectorId) -> bool,
        cross: &mut dyn FnMut(Link),
        fork: &mut dyn FnMut(SectorId),
    ) -> Reach {
        let slack = self.slack(line.from).max(self.slack(line.to));
        let (mut t, mut inward) = self.ground(sector).exit(line, slack);
        t = t.max(0.0);
        // Each turn gets further along the line, so no sector comes twice.
        while t < 1.0 {
            let mut fan = [Touched { sector, parent: 0, link: Link::default() }; FAN];
            let mut count = 1;
            let mut next = 0;
            // The place in the fan of the sector that takes the line furthest.
            let mut onward = None;
            let corner = line.at(t);
            while next < count && onward.is_none() {
                for (link, span, beyond) in self.borders_of(fan[next].sector) {
                    let nearest = [span.nearest(corner), span.at(span.best_t(line.from, line.to))];
                    let touches = nearest.iter().any(|&at| line.nearest(at).distance(at) <= 2.0 * slack);
                    let is_known = fan[..count].iter().any(|known| known.sector == beyond);
                    if !touches || count == FAN || is_known || !is_open(beyond) {
                        continue;
                    }
                    fan[count] = Touched { sector: beyond, parent: next, link };
                    let (further, side) = self.ground(beyond).exit(line, slack);
                    let gap = self.ground(beyond).nearest(corner).distance(corner);
                    if further > t && gap <= 3.0 * slack {
                        t = further;
                        inward = side;
                        onward = Some(count);
                    }
                    count += usize::from(gap <= FAN_SLACKS * slack);
                    if span.from == span.to && further > line.nearest_t(span.from) {
                        fork(beyond);
                    }
                }
                next += 1;
            }
            let Some(onward) = onward else {
                self.lines_under(sector, corner, slack, is_open).for_each(&mut *fork);
                return Reach { sector, t, inward: Some(inward) };
            };
            report(&fan, onward, cross);
            sector = fan[onward].sector;
        }
        Reach { sector, t: 1.0, inward: None }
    }
}

/// A sector that a line touches where it leaves another.
#[derive(Clone, Copy)]
struct Touched {
    sector: SectorId,
    /// The place in the fan of the sector before it, and the border between them.
    parent: usize,
    link: Link,
}

fn report(fan: &[Touched], last: usize, cross: &mut dyn FnMut(Link)) {
    if last != 0 {
        report(fan, fan[last].parent, cross);
        cross(fan[last].link);
    }
}
