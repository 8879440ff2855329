//! Builds the tables step by step, as finely as the budget of memory allows.

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::dissection::{Dissection, Dissector};
use super::labels::{Filling, Leaps, MOST_POINTS};
use super::landmarks::Placing;
use super::{Contents, Graph, Grid, Landmarks, SearchTables, Source};
use crate::geometry::{mix, sqrt};

/// The default budget. Each 4 bytes of it take one step of a flood to fill, so it bounds the work too.
const MOST_BYTES: usize = 15_000_000;
/// Points are this many agent heights apart, if the budget allows. If not, the spacing grows by this factor until it does.
const SPACING: f32 = 1.5;
const COARSER: f32 = 1.25;
/// Labels hold at most this many distances for each portal, times the root of the number of portals. Otherwise a bare
/// field with a few long portals would take as long to open as a city.
const DISTANCES_PER_PORTAL: f32 = 6.0;
/// What the labels take for each distance, for each point in each direction, and for each sector.
const DISTANCE_BYTES: u64 = 4;
const POINT_BYTES: u64 = 80;
const SECTOR_BYTES: u64 = 150;

/// Builds [`SearchTables`] for a map as it was when [`Map::search_tables_builder`](crate::Map::search_tables_builder)
/// was called. It holds its own copy, so it can go to another thread, or be run a little in each frame.
///
/// The tables are the same however the work is sliced.
#[derive(Clone, Debug)]
pub struct SearchTablesBuilder {
    graph: Graph,
    contents: Contents,
    most_bytes: usize,
    stage: Stage,
}

#[derive(Clone, Debug)]
enum Stage {
    Start,
    Cutting(Box<Dissector>),
    Filling(Box<Filling>),
    Placing(Box<Placing>),
    Done,
}

impl SearchTablesBuilder {
    pub(crate) fn new(graph: Graph, source: Source) -> Self {
        Self {
            graph,
            contents: Contents { source, ..Contents::default() },
            most_bytes: MOST_BYTES,
            stage: Stage::Start,
        }
    }

    /// Sets the most memory that the tables may take. The default is 15 MB. Call this before any work is done.
    #[must_use]
    pub fn most_bytes(self, most_bytes: usize) -> Self {
        Self { most_bytes, ..self }
    }

    /// Works until about `budget` sectors or points have been crossed, and returns whether the tables are ready.
    ///
    /// It may overrun by one step, which is one cut or one flood of the whole map at most.
    pub fn run(&mut self, budget: u32) -> bool {
        let mut spent = 0_u32;
        while spent < budget && !matches!(self.stage, Stage::Done) {
            let work = match &mut self.stage {
                Stage::Cutting(dissector) => dissector.step(),
                Stage::Filling(filling) => filling.step(&self.graph),
                Stage::Placing(placing) => placing.step(&self.graph),
                Stage::Start | Stage::Done => None,
            };
            spent = spent.saturating_add(work.unwrap_or_else(|| self.next_stage()));
        }
        matches!(self.stage, Stage::Done)
    }

    /// Does all the work that is left, and gives the tables.
    pub fn finish(mut self) -> SearchTables {
        while !self.run(u32::MAX) {}
        let source = &self.contents.source;
        self.contents.fingerprint =
            [source.version, self.most_bytes as u64].into_iter().fold(source.bake_id.into(), mix);
        SearchTables(Arc::new(self.contents))
    }

    /// Returns about how much work that has been.
    fn next_stage(&mut self) -> u32 {
        let graph = &self.graph;
        // A file may give a height of 0, and a spacing of 0 could never be made coarser.
        let finest = (SPACING * graph.agent_height).max(f32::MIN_POSITIVE);
        self.stage = match core::mem::replace(&mut self.stage, Stage::Done) {
            Stage::Start if graph.sectors.len() <= u16::MAX.into() && graph.portals.len() <= MOST_POINTS as usize => {
                let grid = Grid::new(graph, self.contents.source.level);
                self.contents.grid = (grid.byte_len() <= self.bytes_left() / 4).then_some(grid);
                Stage::Cutting(Box::new(Dissector::new(graph, finest)))
            }
            Stage::Cutting(dissector) if !dissector.is_too_deep => self.fill(&dissector.done, finest),
            Stage::Start | Stage::Cutting(_) => self.place_landmarks(),
            Stage::Filling(filling) => {
                self.contents.labels = Some(filling.labels);
                Stage::Done
            }
            Stage::Placing(placing) => {
                self.contents.landmarks = Some(placing.landmarks);
                Stage::Done
            }
            Stage::Done => Stage::Done,
        };
        graph.portals.len() as u32
    }

    fn bytes_left(&self) -> usize {
        self.most_bytes.saturating_sub(self.contents.byte_len())
    }

    /// Begins the best labels that fit, if any do.
    fn fill(&self, dissection: &Dissection, finest: f32) -> Stage {
        let has_leaps = self.graph.portals.iter().any(|portal| portal.leap_cost.is_some());
        let choices: &[Leaps] = if has_leaps { &[Leaps::OneWay, Leaps::TwoWay] } else { &[Leaps::None] };
        let best = choices.iter().find_map(|&leaps| Some((self.spacing_that_fits(dissection, finest, leaps)?, leaps)));
        match best {
            Some((spacing, leaps)) => Stage::Filling(Box::new(Filling::new(&self.graph, dissection, spacing, leaps))),
            None => self.place_landmarks(),
        }
    }

    fn spacing_that_fits(&self, dissection: &Dissection, mut spacing: f32, leaps: Leaps) -> Option<f32> {
        let graph = &self.graph;
        let portals = graph.portals.len() as f32;
        let worthwhile = (DISTANCES_PER_PORTAL * portals * sqrt(portals)) as u64;
        loop {
            let first_points = dissection.first_points(graph, spacing);
            let points = first_points[first_points.len() - 1];
            let distances = dissection.distance_count(&first_points);
            let each_way = DISTANCE_BYTES * distances + POINT_BYTES * u64::from(points);
            let bytes = each_way * leaps.directions().len() as u64 + SECTOR_BYTES * graph.sectors.len() as u64;
            let fits = points <= MOST_POINTS && bytes <= self.bytes_left() as u64;
            let is_coarsest = points as usize == dissection.portals.len();
            if is_coarsest || fits && distances <= worthwhile {
                return fits.then_some(spacing);
            }
            spacing *= COARSER;
        }
    }

    fn place_landmarks(&self) -> Stage {
        let ids = self.graph.portals.last().map(|last| last.id as usize + 1);
        let fits = ids.is_some_and(|ids| ids * Landmarks::BYTES_PER_PORTAL <= self.bytes_left());
        if fits { Stage::Placing(Box::new(Placing::new(&self.graph))) } else { Stage::Done }
    }
}
