//! The result of a search: a corridor of sectors, and the taut line through it.

mod curve;
mod funnel;
mod legs;
mod margin;
mod refraction;
mod trace;
mod validity;

use alloc::vec::Vec;

pub(crate) use curve::cross;
pub(crate) use funnel::next_turn;
pub use legs::Leg;
pub(crate) use trace::Trace;

use crate::filter::Rules;
use crate::format::Frame;
use crate::geometry::{LocalPoint, Span, Vec2};
use crate::locate::SectorPoint;
use crate::map::{Link, MapId, Stamp, Tables, Version};
use crate::trusted::Items;
use crate::{BadInput, ChunkId, Map, PortalId, SectorId};

/// Each pass moves the take-offs to suit the corners beside them. A third pass changes almost nothing.
const LEAP_PASSES: usize = 2;

/// A way from one place to another. It is geometry alone, and can be filled again without allocating.
#[derive(Clone, Debug, Default)]
pub struct Route {
    pub(crate) map: MapId,
    /// That of the map when every passage was last known to be there.
    pub(crate) version: Version,
    pub(crate) frame: Frame,
    pub(crate) corridor: Vec<Passage>,
    pub(crate) corners: Vec<Corner>,
    /// Whether its corners are the many small turns of a curve.
    pub(crate) is_curved: bool,
    pub(crate) is_partial: bool,
    pub(crate) chunks_ahead: Vec<ChunkId>,
}

/// A portal that a search has chosen, and how far along it the search crossed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    pub link: Link,
    pub t: f32,
}

/// One sector of a corridor, and the way out of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passage {
    pub sector: SectorId,
    /// `None` in the goal's sector.
    pub exit: Option<Exit>,
    /// What the line must touch to leave, from right to left: a border, or the point of take-off, or the goal.
    pub span: Span,
    /// Where the leap that leaves this sector lands.
    pub landing: Option<Vec2>,
    /// Of its sector and its exit together.
    pub stamp: Stamp,
}

/// A point where the line turns, takes off or lands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    pub point: LocalPoint,
    /// The passage in which the line goes on from here.
    pub passage: usize,
    /// Whether a leap joins it to the next corner.
    pub takes_off: bool,
    /// Whether it is on the border that leads into its passage. Otherwise the line reaches it inside that passage.
    pub on_border: bool,
}

impl Route {
    /// An empty route, for a search to fill.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether no search has filled it, or the last one failed.
    pub fn is_empty(&self) -> bool {
        self.corners.is_empty()
    }

    /// Whether it ends short of the goal, as near as can be reached. See [`Search::set_partial`](crate::Search::set_partial).
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// In a streamed world: the chunks that were not loaded and that the rest of the way needs, the nearest first.
    ///
    /// If there are any, the route is [partial](Self::is_partial). Load the first few, and search again.
    pub fn chunks_ahead(&self) -> &[ChunkId] {
        &self.chunks_ahead
    }

    /// The start, each turn, take-off and landing, and the goal.
    ///
    /// The ground may rise and fall between them: [`legs`](Self::legs) follows it.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = [f32; 3]> + DoubleEndedIterator + '_ {
        self.corners.iter().map(|corner| self.frame.game(corner.point))
    }

    /// The length of the straight lines between its corners.
    pub fn length(&self) -> f32 {
        self.corners.windows(2).map(|pair| pair[0].point.distance(pair[1].point)).sum()
    }

    /// The sectors that it passes through, in order.
    pub fn sectors(&self) -> impl ExactSizeIterator<Item = SectorId> + '_ {
        self.corridor.iter().map(|passage| passage.sector)
    }

    /// The portals that it crosses, in order.
    pub fn portals(&self) -> impl Iterator<Item = PortalId> + '_ {
        self.corridor.iter().filter_map(|passage| passage.exit).map(|exit| exit.link.portal())
    }

    /// Calls `walk` with each straight part of the line in order: its passage, and the corner that it ends at, if any.
    pub(crate) fn walks(&self, mut walk: impl FnMut(usize, Span, Option<usize>)) {
        for (corner, pair) in (1..).zip(self.corners.windows(2)).filter(|(_, pair)| !pair[0].takes_off) {
            let line = Span::new(pair[0].point.at, pair[1].point.at);
            let (mut from, end) = (line.from, pair[1].passage + usize::from(!pair[1].on_border));
            for index in pair[0].passage..end {
                let span = self.corridor.item(index).span;
                let is_last = index + 1 == end;
                let to = if is_last { line.to } else { span.at(span.best_t(from, line.to)) };
                walk(index, Span::new(from, to), is_last.then_some(corner));
                from = to;
            }
        }
    }

    pub(crate) fn check_map(&self, map: &Map<'_>) -> Result<(), BadInput> {
        if self.is_empty() { Ok(()) } else { map.check_owns("route", self.map) }
    }

    pub(crate) fn clear(&mut self) {
        self.corridor.clear();
        self.corners.clear();
        self.is_curved = false;
        self.is_partial = false;
        self.chunks_ahead.clear();
    }

    /// Fills the route from the portals that a search chose, last first.
    pub(crate) fn build(&mut self, rules: &Rules<'_>, start: SectorPoint, goal: SectorPoint, chain: &[Exit]) {
        let tables = &rules.tables;
        self.map = rules.map.identity();
        self.frame = rules.map.frame;
        let last = Passage {
            sector: goal.sector,
            exit: None,
            span: Span::new(goal.at, goal.at),
            landing: None,
            stamp: Stamp::default(),
        };
        self.clear();
        self.corridor.extend([last]);
        let mut has_leaps = false;
        self.corridor.extend(chain.iter().map(|&exit| match tables.border(exit.link.reversed()) {
            Some((back, sector)) => {
                Passage { sector, exit: Some(exit), span: back.reversed(), landing: None, stamp: Stamp::default() }
            }
            None => {
                let mut passage = last;
                has_leaps = true;
                passage.sector = passage.aim(tables, exit);
                passage
            }
        }));
        self.corridor.reverse();
        for pass in 0..=if has_leaps { LEAP_PASSES } else { 0 } {
            if pass > 0 {
                self.improve_take_offs(tables);
            }
            self.pull_taut(tables, start, goal, has_leaps);
        }
        self.stamp(tables);
    }

    /// Makes it start where a unit has got to since it was asked for. `false` if that is not in its sectors.
    pub(crate) fn restart_at(&mut self, tables: &Tables<'_>, start: SectorPoint) -> bool {
        let first = self.corridor.iter().position(|passage| passage.sector == start.sector);
        let (Some(first), Some(end)) = (first, self.corners.last()) else { return false };
        let goal = SectorPoint::new(tables, self.corridor[end.passage].sector, end.point.at);
        self.corridor.drain(..first);
        self.pull_taut(tables, start, goal, true);
        true
    }

    fn improve_take_offs(&mut self, tables: &Tables<'_>) {
        for corners in self.corners.windows(4).filter(|corners| corners[1].takes_off) {
            let passage = self.corridor.item_mut(corners[1].passage);
            let Some(Exit { link, .. }) = passage.exit else { continue };
            let [before, take_off, landing, after] = [0, 1, 2, 3].map(|n| corners[n].point.at);
            let entry = tables.span(tables.leap(link.portal()).spans[0]);
            passage.aim(tables, Exit { link, t: entry.best_t(before, after - (landing - take_off)) });
        }
    }
}

impl Passage {
    /// Sets where a leap leaves this passage and lands, and returns the sector that it leaves.
    #[inline(never)]
    fn aim(&mut self, tables: &Tables<'_>, exit: Exit) -> SectorId {
        let leap = tables.leap(exit.link.portal());
        let [take_off, landing] = tables.spans_of(&leap).map(|span| span.at(exit.t));
        self.exit = Some(exit);
        self.span = Span::new(take_off, take_off);
        self.landing = Some(landing);
        leap.leaves()
    }
}
