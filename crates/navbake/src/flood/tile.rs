//! Floods one tile, from the places where the flood enters it.

use navcore::format::TILE_CELLS;

use super::grid::{Column, Grid, Node, Way, flag};
use crate::error::{Refusal, significant};
use crate::{BakeError, Body, Footing, Settings, StepChecker, Tile, TileChecker};

/// The furthest that a checker may nudge a node, in cells.
const MOST_NUDGE: f32 = 0.75;
/// A checker's height may pass its range by this share, which is rounding.
const RANGE_SLACK: f32 = 1.01;
/// The most nodes in one tile: a thousand full storeys. A checker that never stops climbing is caught here.
const MOST_NODES: usize = 1 << 26;
/// Cancellation is looked at after this many nodes, since a slow checker spends seconds on a tile.
const NODES_BETWEEN_CHECKS: usize = 256;

/// A place where the body is known to stand, on its way into a tile's grid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// In cells from the tile's corner. It may be outside the tile.
    pub cells: [i32; 2],
    /// How far it is nudged along X and Z.
    aside: [f32; 2],
    pub height: f32,
    flags: u32,
}

impl Entry {
    pub(crate) fn position(&self, cell: f32) -> [f32; 3] {
        [self.cells[0] as f32 * cell + self.aside[0], self.height, self.cells[1] as f32 * cell + self.aside[1]]
    }

    /// Each tile that it lies in, relative to the one that it was found from, and the entry as that tile sees it.
    pub(super) fn owners(self) -> impl Iterator<Item = ([i32; 2], Self)> {
        let [columns, rows] = self.cells.map(|along| (along - 1).div_euclid(TILE_CELLS)..=along.div_euclid(TILE_CELLS));
        rows.flat_map(move |z| columns.clone().map(move |x| [x, z])).map(move |shift| {
            (shift, Self { cells: [0, 1].map(|axis| self.cells[axis] - shift[axis] * TILE_CELLS), ..self })
        })
    }
}

/// Ground that fills a tile with one plane, and so needs no nodes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plain {
    /// The height at the tile's corner.
    pub base: f32,
    /// The rise for each cell along X and Z.
    pub rise: [f32; 2],
}

impl Plain {
    fn height(&self, [x, z]: [i32; 2]) -> f32 {
        self.base + self.rise[0] * x as f32 + self.rise[1] * z as f32
    }
}

/// A tile that the flood has reached.
pub(crate) struct FloodTile<'a> {
    pub index: [i32; 2],
    pub tile: Tile,
    pub settings: &'a Settings,
    source: &'a dyn StepChecker,
    checker: Option<Box<dyn TileChecker + 'a>>,
    /// The box that the feet must stay in.
    limits: Option<[[f32; 3]; 2]>,
    /// The least and greatest height that a floor can have.
    floor_range: [f32; 2],
    /// The first floor that was outside that range.
    bad_floor: Option<BakeError>,
    pub grid: Grid,
    pub plains: Vec<Plain>,
    /// The plains from this one on, and these nodes, are not yet in sectors.
    pub first_fresh_plain: usize,
    pub fresh: Vec<Node>,
    pub node_count: usize,
    pub(super) arriving: Vec<Entry>,
    pub(super) leaving: Vec<Entry>,
}

impl<'a> FloodTile<'a> {
    pub(super) fn new(index: [i32; 2], tile: Tile, source: &'a dyn StepChecker, settings: &'a Settings) -> Self {
        let [a, b] = source.bounds().map(|corner| tile.from_game(corner)[1]);
        let slack = tile.body().height + (RANGE_SLACK - 1.0) * (a - b).abs();
        let limits = settings.bounds.map(|corners| {
            let [a, b] = corners.map(|corner| tile.from_game(corner));
            [[0, 1, 2].map(|axis| a[axis].min(b[axis])), [0, 1, 2].map(|axis| a[axis].max(b[axis]))]
        });
        Self {
            index,
            tile,
            settings,
            source,
            checker: None,
            limits,
            floor_range: [a.min(b) - slack, a.max(b) + slack],
            bad_floor: None,
            grid: Grid::default(),
            plains: Vec::new(),
            first_fresh_plain: 0,
            fresh: Vec::new(),
            node_count: 0,
            arriving: Vec::new(),
            leaving: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn checker(&mut self) -> &mut (dyn TileChecker + 'a) {
        &mut **self.checker.get_or_insert_with(|| self.source.prepare(&self.tile))
    }

    /// Asks for the floors at a place. If one is out of range there are none, and [`Self::check_answers`] fails.
    pub(crate) fn floors(&mut self, at: [f32; 2], heights: &mut Vec<f32>) {
        self.checker().floors(at, heights);
        let [least, most] = self.floor_range;
        if let Some(height) = heights.iter().find(|&height| !(least..=most).contains(height)) {
            self.bad_floor.get_or_insert_with(|| {
                BakeError::from(Refusal::Checker {
                    point: self.tile.to_game([at[0], (least + most) / 2.0, at[1]]),
                    answer: format!("a floor at height {height}"),
                    rule: "a floor must be within the checker's bounds, and in the tile's coordinates".into(),
                })
            });
            heights.clear();
        }
    }

    /// Fails if there has been a bad answer that could not be refused on the spot.
    pub(super) fn check_answers(&mut self) -> Result<(), BakeError> {
        let error = self.checker.as_mut().and_then(|checker| checker.take_error());
        error.or_else(|| self.bad_floor.take()).map_or(Ok(()), Err)
    }

    #[inline]
    fn allows(&self, point: [f32; 3]) -> bool {
        self.limits.is_none_or(|[low, high]| (0..3).all(|axis| (low[axis]..=high[axis]).contains(&point[axis])))
    }

    /// Asks whether the body can stand at a place on the grid, and checks that the answer is in range.
    #[inline(always)]
    pub(crate) fn stand(&mut self, cells: [i32; 2], near: f32) -> Result<Option<Entry>, BakeError> {
        let Body { cell, climb, .. } = *self.tile.body();
        let asked = [cells[0] as f32 * cell, near, cells[1] as f32 * cell];
        let footing = self.checker().stand(asked);
        let (aside, height, flags) = match footing {
            Footing::Blocked => return Ok(None),
            Footing::Ground(height) => ([0.0; 2], height, 0),
            Footing::Open(height) => ([0.0; 2], height, flag::OPEN),
            Footing::Nudged([x, height, z]) => ([x - asked[0], z - asked[2]], height, flag::NUDGED),
        };
        let close = aside[0] * aside[0] + aside[1] * aside[1] <= (MOST_NUDGE * cell).powi(2);
        if close && (height - near).abs() <= climb * RANGE_SLACK + near.abs() * f32::EPSILON {
            let entry = Entry { cells, aside, height, flags };
            return Ok(self.allows(entry.position(cell)).then_some(entry));
        }
        Err(self.out_of_range(asked, footing))
    }

    #[cold]
    fn out_of_range(&self, asked: [f32; 3], footing: Footing) -> BakeError {
        let Body { cell, climb, .. } = *self.tile.body();
        let [climb, height, aside] = [climb, asked[1], MOST_NUDGE * cell].map(significant);
        let rule = format!("in the tile's coordinates it must be within {climb} of height {height}, and {aside} aside");
        BakeError::from(Refusal::Checker { point: self.tile.to_game(asked), answer: format!("{footing:?}"), rule })
    }

    /// Whether the flood has already been to a place in this tile.
    pub(crate) fn holds(&self, cells: [i32; 2], height: f32) -> bool {
        let climb = self.tile.body().climb;
        self.plains.iter().any(|plain| (plain.height(cells) - height).abs() <= climb)
            || self.grid.find(Column::new(cells), height, climb).is_some()
    }

    /// Floods from every entry that has arrived.
    pub(super) fn spread(&mut self) -> Result<(), BakeError> {
        let mut pending = Vec::new();
        for entry in std::mem::take(&mut self.arriving) {
            if self.holds(entry.cells, entry.height) || self.enter_plain(&entry)? {
                continue;
            }
            // Growing a large list moves its pages, which stops every other thread.
            self.fresh.reserve((TILE_CELLS as usize + 1).pow(2).saturating_sub(self.fresh.len()));
            let position = entry.position(self.tile.body().cell);
            pending.push(self.grid.insert(Column::new(entry.cells), position, entry.flags));
            // Going along rows keeps to neighbouring memory, and makes the same choices many times running.
            while let Some(node) = pending.pop() {
                self.visit(node, &mut pending)?;
                self.fresh.push(node);
                self.node_count += 1;
                if self.node_count.is_multiple_of(NODES_BETWEEN_CHECKS) {
                    self.settings.check_cancelled()?;
                }
                if self.node_count > MOST_NODES {
                    return Err(Refusal::TooLarge { what: "nodes in one tile", limit: MOST_NODES as u64 }.into());
                }
            }
        }
        Ok(())
    }

    /// Takes the whole tile at once, if the entry is on a plane that fills it.
    fn enter_plain(&mut self, entry: &Entry) -> Result<bool, BakeError> {
        let Body { cell, gradient, .. } = *self.tile.body();
        let position = entry.position(cell);
        let Some(slope) = self.checker().plane(position) else { return Ok(false) };
        if !(0.0..=gradient * RANGE_SLACK).contains(&slope[0].hypot(slope[1])) {
            let (answer, rule) = (format!("a plane that rises by {slope:?}"), "a plane must be walkable".into());
            return Err(Refusal::Checker { point: self.tile.to_game(position), answer, rule }.into());
        }
        let base = entry.height - slope[0] * position[0] - slope[1] * position[2];
        let plain = Plain { base, rise: slope.map(|slope| slope * cell) };
        let on_plain =
            |cells: [i32; 2]| Entry { cells, aside: [0.0; 2], height: plain.height(cells), flags: flag::OPEN };
        let (before, after, middle) = (-1, TILE_CELLS + 1, TILE_CELLS / 2);
        let corners = [[before, before], [after, before], [after, after], [before, after]];
        if !corners.iter().all(|&corner| self.allows(on_plain(corner).position(cell))) {
            return Ok(false);
        }
        // Each seam is open from end to end, so one entry floods all of it.
        self.leaving.extend([[0, middle], [TILE_CELLS, middle], [middle, 0], [middle, TILE_CELLS]].map(on_plain));
        self.plains.push(plain);
        Ok(true)
    }

    /// Tries each way from a node that is not yet linked. The nodes that it makes go on `pending`.
    #[inline]
    fn visit(&mut self, node: Node, pending: &mut Vec<Node>) -> Result<(), BakeError> {
        let cell = self.tile.body().cell;
        let (column, height, flags) = (self.grid.column(node), self.grid.height(node), self.grid.flags(node));
        self.link(node, column, Way::MINUS_Z, pending)?;
        self.link(node, column, Way::PLUS_Z, pending)?;
        self.link(node, column, Way::MINUS_X, pending)?;
        self.link(node, column, Way::PLUS_X, pending)?;
        if column.is_on_seam() {
            let ([x, _, z], cells) = (self.grid.position(node, cell), column.cells());
            let aside = [x - cells[0] as f32 * cell, z - cells[1] as f32 * cell];
            self.leaving.push(Entry { cells, aside, height, flags: flags & (flag::OPEN | flag::NUDGED) });
        }
        Ok(())
    }

    #[inline(always)]
    fn link(&mut self, node: Node, column: Column, way: Way, pending: &mut Vec<Node>) -> Result<(), BakeError> {
        let (Body { cell, climb, .. }, flags) = (*self.tile.body(), self.grid.flags(node));
        if flags & way.bit(flag::LINKS) != 0 {
            return Ok(());
        }
        let next = column.next(way);
        let neighbour = match next.and_then(|next| self.grid.find(next, self.grid.height(node), climb * RANGE_SLACK)) {
            Some(known) => {
                let open = flags & self.grid.flags(known) & flag::OPEN != 0;
                (open || self.steps(node, self.grid.position(known, cell))).then_some(known)
            }
            None => self.explore(node, way, next)?.inspect(|&made| pending.push(made)),
        };
        if let Some(neighbour) = neighbour {
            *self.grid.flags_mut(node) |= way.bit(flag::LINKS);
            *self.grid.flags_mut(neighbour) |= way.back().bit(flag::LINKS);
        }
        Ok(())
    }

    /// Asks about the place next to a node, and makes a node there if the body can step to it.
    #[inline(always)]
    fn explore(&mut self, node: Node, way: Way, next: Option<Column>) -> Result<Option<Node>, BakeError> {
        let Body { cell, climb, .. } = *self.tile.body();
        let ([x, z], [dx, dz]) = (self.grid.column(node).cells(), way.offset());
        let Some(entry) = self.stand([x + dx, z + dz], self.grid.height(node))? else { return Ok(None) };
        let position = entry.position(cell);
        if self.grid.flags(node) & entry.flags & flag::OPEN == 0 && !self.steps(node, position) {
            return Ok(None);
        }
        let Some(column) = next else {
            if entry.flags & flag::NUDGED == 0 {
                *self.grid.flags_mut(node) |= way.bit(flag::BEYOND);
            }
            return Ok(None);
        };
        // Links are implied by height, so two nodes of a column must not be within a climb of each other.
        if self.grid.find(column, entry.height, climb).is_some() {
            return Ok(None);
        }
        Ok(Some(self.grid.insert(column, position, entry.flags)))
    }

    fn steps(&mut self, node: Node, to: [f32; 3]) -> bool {
        let from = self.grid.position(node, self.tile.body().cell);
        self.checker().step(from, to)
    }
}
