//! Sectors of no width, which files of the first release have.
//!
//! Such a sector is entered through a point, and may run beside another with no portal between them. So a line that is
//! stopped on one way may get further on another. In later bakes a line almost never has a second way to try.

use super::line::Reach;
use crate::geometry::{Span, Vec2};
use crate::map::{Ground, SectorId, Tables};

/// The most ways tried for one line. They are held on the stack.
const MOST_WAYS: usize = 16;
/// Two sectors at one point are the same ground if their heights are within half a cell.
const LEVEL_TICKS: f32 = 64.0;

impl Ground<'_> {
    pub(crate) fn has_no_width(&self) -> bool {
        self.corner_count() == 2
    }
}

impl Tables<'_> {
    /// How far `line` gets from `sector`, which holds its start, by the best way through open sectors.
    pub(crate) fn reach(&self, sector: SectorId, line: Span, is_open: &dyn Fn(SectorId) -> bool) -> Reach {
        let mut forks = [sector; MOST_WAYS];
        let mut count = 1;
        let mut next = 0;
        let mut best: Option<Reach> = None;
        while next < count && best.is_none_or(|best| best.inward.is_some()) {
            let reach = self.follow(forks[next], line, is_open, &mut |_| (), &mut |fork| {
                if count < MOST_WAYS && !forks[..count].contains(&fork) {
                    forks[count] = fork;
                    count += 1;
                }
            });
            best = best.filter(|best| reach.inward.is_some() && best.t >= reach.t).or(Some(reach));
            next += 1;
        }
        best.unwrap_or(Reach { sector, t: 0.0, inward: None })
    }

    /// The sectors of no width that leave `sector` at some other point, and then pass through this one, level with it.
    pub(super) fn lines_under(
        &self,
        sector: SectorId,
        point: Vec2,
        slack: f32,
        is_open: &dyn Fn(SectorId) -> bool,
    ) -> impl Iterator<Item = SectorId> {
        let lines_from = move |sector: SectorId| {
            let mouths = self.borders_of(sector).filter(|(_, span, _)| span.from == span.to);
            mouths.map(|(.., beyond)| beyond).filter(|&beyond| is_open(beyond) && self.ground(beyond).has_no_width())
        };
        // Lines that share a mouth are joined to each other, and only one of them to the sector.
        lines_from(sector).flat_map(move |first| lines_from(first).chain([first])).filter(move |&beyond| {
            let ground = self.ground(beyond);
            ground.nearest(point).distance(point) <= 3.0 * slack
                && (ground.height(point) - self.ground(sector).height(point)).abs() <= LEVEL_TICKS * self.tick
        })
    }
}
