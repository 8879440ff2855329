//! The result of a search: a corridor of sectors, and the taut line through it.

mod curve;
mod funnel;
mod legs;
mod margin;
mod refraction;
mod relay;
mod saved;
mod trace;
mod validity;

use alloc::vec::Vec;

use curve::cross;
pub(crate) use funnel::next_turn;
pub use legs::Leg;
pub(crate) use saved::is_well_formed;
pub(crate) use trace::Trace;

use crate::filter::Rules;
use crate::format::Frame;
use crate::geometry::{LocalPoint, Span, Vec2};
use crate::locate::SectorPoint;
use crate::map::{Link, MapId, Stamp, Tables, Version};
use crate::{BadInput, ChunkId, Map, PortalId, SectorId};

/// Each pass moves the take-offs to suit the corners beside them. A third pass changes almost nothing.
const LEAP_PASSES: usize = 2;

/// A way from one place to another. It is geometry alone, and can be filled again without allocating.
#[derive(Clone, Debug, Default)]
pub struct Route {
    pub(crate) map: MapId,
    /// That of the map when every stage was last known to be there.
    pub(crate) version: Version,
    pub(crate) frame: Frame,
    pub(crate) corridor: Vec<Stage>,
    pub(crate) corners: Vec<Corner>,
    /// Whether its corners are the many small turns of a curve.
    pub(crate) is_curved: bool,
    /// How much further from walls it keeps than the agent must.
    pub(crate) margin: f32,
    pub(crate) is_partial: bool,
    pub(crate) ends_in_range: bool,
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
pub(crate) struct Stage {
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
    /// The stage in which the line goes on from here.
    pub stage: usize,
    /// Whether a leap joins it to the next corner.
    pub takes_off: bool,
    /// Whether it is on the border that leads into its stage. Otherwise the line reaches it inside that stage.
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
        self.corridor.iter().map(|stage| stage.sector)
    }

    /// The portals that it crosses, in order.
    pub fn portals(&self) -> impl Iterator<Item = PortalId> + '_ {
        self.corridor.iter().filter_map(|stage| stage.exit).map(|exit| exit.link.portal())
    }

    /// Whether it ends at the goal itself. If it is partial, or ends in range of a [`Target`](crate::Target), then a unit
    /// should follow it all the way, whatever its stopping distance.
    pub fn ends_at_goal(&self) -> bool {
        !self.is_partial && !self.ends_in_range
    }

    /// Calls `walk` with each straight part of the line in order: its stage, and the corner that it ends at, if any.
    pub(crate) fn walks(&self, mut walk: impl FnMut(usize, Span, Option<usize>)) {
        for (corner, pair) in (1..).zip(self.corners.windows(2)).filter(|(_, pair)| !pair[0].takes_off) {
            let line = Span::new(pair[0].point.at, pair[1].point.at);
            let end = pair[1].stage + usize::from(!pair[1].on_border);
            let mut from = line.from;
            for index in pair[0].stage..end {
                let span = self.corridor[index].span;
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
        self.margin = 0.0;
        self.is_partial = false;
        self.ends_in_range = false;
        self.chunks_ahead.clear();
    }

    /// Fills the route from the portals that a search chose.
    pub(crate) fn build(&mut self, rules: &Rules<'_>, start: SectorPoint, goal: SectorPoint, chain: &[Exit]) {
        let tables = &rules.tables;
        self.map = rules.map.identity();
        self.frame = rules.map.frame;
        let last = Stage::ending_at(goal.sector, goal.at);
        self.clear();
        let mut has_leaps = false;
        self.corridor.extend(chain.iter().map(|&exit| match tables.border(exit.link.reversed()) {
            Some((back, sector)) => {
                Stage { sector, exit: Some(exit), span: back.reversed(), landing: None, stamp: Stamp::default() }
            }
            None => {
                let mut stage = last;
                has_leaps = true;
                stage.sector = stage.aim(tables, exit);
                stage
            }
        }));
        self.corridor.push(last);
        for pass in 0..=if has_leaps { LEAP_PASSES } else { 0 } {
            if pass > 0 {
                self.improve_take_offs(tables);
            }
            self.pull_taut(tables, start, goal, has_leaps);
        }
        self.stamp(tables);
    }

    /// Makes the line cross each portal just where the search did. `chain` is the one that it was built from.
    pub(crate) fn keep_crossings(&mut self, tables: &Tables<'_>, ends: [SectorPoint; 2], chain: &[Exit]) {
        for (stage, &exit) in self.corridor.iter_mut().zip(chain) {
            if stage.landing.is_some() {
                stage.aim(tables, exit);
            } else {
                let crossing = stage.span.at(exit.t);
                stage.span = Span::new(crossing, crossing);
            }
        }
        self.pull_taut(tables, ends[0], ends[1], true);
    }

    fn improve_take_offs(&mut self, tables: &Tables<'_>) {
        for corners in self.corners.windows(4).filter(|corners| corners[1].takes_off) {
            let stage = &mut self.corridor[corners[1].stage];
            let Some(Exit { link, .. }) = stage.exit else { continue };
            let [before, take_off, landing, after] = [0, 1, 2, 3].map(|n| corners[n].point.at);
            let entry = tables.span(tables.leap(link.portal()).spans[0]);
            stage.aim(tables, Exit { link, t: entry.best_t(before, after - (landing - take_off)) });
        }
    }
}

impl Stage {
    /// The last stage of a corridor.
    fn ending_at(sector: SectorId, at: Vec2) -> Self {
        Self { sector, exit: None, span: Span::new(at, at), landing: None, stamp: Stamp::default() }
    }

    /// Sets where a leap leaves this stage and lands, and returns the sector that it leaves.
    fn aim(&mut self, tables: &Tables<'_>, exit: Exit) -> SectorId {
        let leap = tables.leap(exit.link.portal());
        let [take_off, landing] = tables.spans_of(&leap).map(|span| span.at(exit.t));
        self.exit = Some(exit);
        self.span = Span::new(take_off, take_off);
        self.landing = Some(landing);
        leap.leaves()
    }
}
