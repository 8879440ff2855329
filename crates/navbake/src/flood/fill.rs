//! Spreads from node to node over one tile, until it has all the ground that its entries lead to on foot.

use navcore::format::TILE_CELLS;

use super::checked::RANGE_SLACK;
use super::footprint::Plain;
use super::grid::{Column, Grid, Node, Way, flag};
use super::{CheckedTile, Entry, Footprint};
use crate::checker::Block;
use crate::error::Refusal;
use crate::{BakeError, Body};

/// The most nodes in one tile: a thousand full storeys. A checker that never stops climbing is caught here.
const MOST_NODES: usize = 1 << 26;
/// Cancellation is looked at after this many nodes, since a slow checker spends seconds on a tile.
const NODES_BETWEEN_CHECKS: usize = 256;
/// Along an unbroken seam, one node in this many is passed on. The next tile floods along the seam by itself.
const SEAM_STRIDE: i32 = 16;

/// The ground of one tile that is reached in one visit.
pub(crate) struct Flood<'t, 'a> {
    pub(super) tile: &'t mut CheckedTile<'a>,
    /// The ground of earlier visits, which is left alone.
    earlier: &'t Footprint,
    pub grid: Grid,
    pub plains: Vec<Plain>,
    /// Every node that is not known to lie inside four cells.
    pub nodes: Vec<Node>,
    /// Where the flood goes on, in the tiles around.
    pub exits: Vec<Entry>,
    /// The nodes that have ways still to try.
    pending: Vec<Node>,
    block: Block,
    count: usize,
}

impl<'t, 'a> Flood<'t, 'a> {
    pub(crate) fn new(tile: &'t mut CheckedTile<'a>, earlier: &'t Footprint) -> Self {
        Self {
            grid: Grid::new(tile.context.body.climb),
            tile,
            earlier,
            plains: Vec::new(),
            nodes: Vec::new(),
            exits: Vec::new(),
            pending: Vec::new(),
            block: Block::default(),
            count: 0,
        }
    }

    /// Whether the flood has already been to a place in this tile.
    pub(super) fn holds(&self, cells: [i32; 2], height: f32) -> bool {
        let climb = self.tile.context.body.climb;
        self.grid.find(Column::new(cells), height, climb).is_some()
            || self.plains.iter().any(|plain| (plain.height(cells) - height).abs() <= climb)
            || self.earlier.holds(cells, height, climb)
    }

    /// Floods from an entry that lies in the tile.
    pub(crate) fn spread(&mut self, entry: &Entry) -> Result<(), BakeError> {
        if self.holds(entry.cells, entry.height) || self.enter_plain(entry)? {
            return Ok(());
        }
        let mut checked = self.count;
        self.add(entry);
        // Going along rows keeps to neighbouring memory, and makes the same choices many times running.
        while let Some(node) = self.pending.pop() {
            self.visit(node)?;
            self.nodes.push(node);
            if self.count >= checked + NODES_BETWEEN_CHECKS {
                checked += NODES_BETWEEN_CHECKS;
                self.tile.context.settings.check_cancelled()?;
                if self.count > MOST_NODES {
                    return Err(Refusal::TooLarge { what: "nodes in one tile", limit: MOST_NODES as u64 }.into());
                }
            }
        }
        Ok(())
    }

    /// Takes the whole tile at once, if the entry is on a plane that fills it.
    fn enter_plain(&mut self, entry: &Entry) -> Result<bool, BakeError> {
        let Body { cell, gradient, .. } = self.tile.context.body;
        let position = entry.position(cell);
        let Some(slope) = self.tile.checker().plane(position) else { return Ok(false) };
        if !(0.0..=gradient * RANGE_SLACK).contains(&libm::hypotf(slope[0], slope[1])) {
            let (answer, rule) = (format!("a plane that rises by {slope:?}"), "a plane must be walkable".into());
            return Err(Refusal::Checker { point: self.tile.tile.to_game(position), answer, rule }.into());
        }
        let base = entry.height - slope[0] * position[0] - slope[1] * position[2];
        let plain = Plain { base, rise: slope.map(|slope| slope * cell) };
        let on_plain =
            |cells: [i32; 2]| Entry { cells, aside: [0.0; 2], height: plain.height(cells), flags: flag::OPEN };
        let (before, after, middle) = (-1, TILE_CELLS + 1, TILE_CELLS / 2);
        let corners = [[before, before], [after, before], [after, after], [before, after]];
        if !corners.iter().all(|&corner| self.tile.allows(on_plain(corner).position(cell))) {
            return Ok(false);
        }
        // Each seam is open from end to end, so one entry floods all of it.
        self.exits.extend([[0, middle], [TILE_CELLS, middle], [middle, 0], [middle, TILE_CELLS]].map(on_plain));
        self.plains.push(plain);
        Ok(true)
    }

    /// Makes a node, and with it all the open ground of its block that the checker can vouch for at once.
    #[inline]
    fn add(&mut self, entry: &Entry) -> Node {
        if entry.flags & flag::OPEN != 0
            && self.tile.checker().open_block(entry.cells, entry.height, &mut self.block)
            && let Some(node) = self.add_block(entry.cells)
        {
            return node;
        }
        let position = entry.position(self.tile.context.body.cell);
        let node = self.grid.insert(Column::new(entry.cells), position, entry.flags);
        self.pending.push(node);
        self.count += 1;
        node
    }

    /// Makes the nodes of the block in hand that are joined to the one at `start`, with their links and cells.
    #[inline(never)]
    fn add_block(&mut self, start: [i32; 2]) -> Option<Node> {
        let Body { cell, climb, .. } = self.tile.context.body;
        let block = &mut self.block;
        let corner = Block::corner(start);
        let cells = |bit: usize| [corner[0] + bit as i32 % Block::SIDE, corner[1] + bit as i32 / Block::SIDE];
        if self.tile.has_limits() || self.grid.has_any(corner, Block::SIDE) {
            for bit in Block::bits(block.open) {
                let ([x, z], height) = (cells(bit), block.heights[bit]);
                let is_taken = self.grid.find(Column::new([x, z]), height, climb).is_some();
                if is_taken || !self.tile.allows([x as f32 * cell, height, z as f32 * cell]) {
                    block.open &= !(1 << bit);
                }
            }
            block.keep_joined(start);
        }
        let [plus_x, plus_z] = block.links();
        let whole = plus_x & plus_z & (plus_x >> Block::SIDE) & (plus_z >> 1);
        let links = [plus_x, plus_z, plus_x << 1, plus_z << Block::SIDE];
        let on_left = [whole, whole << 1, whole << (Block::SIDE + 1), whole << Block::SIDE];
        let inner = on_left.iter().fold(u64::MAX, |inner, mask| inner & mask);
        let mut first = None;
        for bit in Block::bits(block.open) {
            let mut flags = flag::OPEN | flag::LINKS | flag::CELLS;
            if inner >> bit & 1 == 0 {
                let ways = |masks: [u64; 4]| (0..4).fold(0, |ways, way| ways | (masks[way] >> bit & 1) << way) as u32;
                flags = flag::OPEN
                    | (ways(links) * Way::PLUS_X.bit(flag::LINKS))
                    | (ways(on_left) * Way::PLUS_X.bit(flag::CELLS));
            }
            let node = self.grid.insert(Column::new(cells(bit)), [0.0, block.heights[bit], 0.0], flags);
            if inner >> bit & 1 == 0 {
                self.pending.push(node);
            }
            if bit == Block::bit(start) {
                first = Some(node);
            }
        }
        self.count += block.open.count_ones() as usize;
        first
    }

    /// Tries each way from a node that is not yet linked.
    #[inline]
    fn visit(&mut self, node: Node) -> Result<(), BakeError> {
        let column = self.grid.column(node);
        self.link(node, column, Way::MINUS_Z)?;
        self.link(node, column, Way::PLUS_Z)?;
        self.link(node, column, Way::MINUS_X)?;
        self.link(node, column, Way::PLUS_X)?;
        if column.is_on_seam() {
            let [x, z] = column.cells();
            let along = if z == 0 || z == TILE_CELLS { Way::PLUS_X } else { Way::PLUS_Z };
            let both = along.bit(flag::LINKS) | along.back().bit(flag::LINKS);
            if self.grid.flags(node) & (both | flag::NUDGED) != both || (x + z) % SEAM_STRIDE == 0 {
                self.exits.push(self.entry(node));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn entry(&self, node: Node) -> Entry {
        let (cells, flags) = (self.grid.column(node).cells(), self.grid.flags(node) & (flag::OPEN | flag::NUDGED));
        let mut aside = [0.0; 2];
        if flags & flag::NUDGED != 0 {
            let cell = self.tile.context.body.cell;
            let [x, _, z] = self.grid.position(node, cell);
            aside = [x - cells[0] as f32 * cell, z - cells[1] as f32 * cell];
        }
        Entry { cells, aside, height: self.grid.height(node), flags }
    }

    #[inline(always)]
    fn link(&mut self, node: Node, column: Column, way: Way) -> Result<(), BakeError> {
        let (Body { cell, climb, .. }, flags) = (self.tile.context.body, self.grid.flags(node));
        if flags & way.bit(flag::LINKS) != 0 {
            return Ok(());
        }
        let next = column.next(way);
        let neighbour = match next.and_then(|next| self.grid.find(next, self.grid.height(node), climb * RANGE_SLACK)) {
            Some(known) => {
                let is_open = flags & self.grid.flags(known) & flag::OPEN != 0;
                let mut steps =
                    || self.tile.checker().step(self.grid.position(node, cell), self.grid.position(known, cell));
                (is_open || steps()).then_some(known)
            }
            None => self.explore(node, way, next)?,
        };
        if let Some(neighbour) = neighbour {
            *self.grid.flags_mut(node) |= way.bit(flag::LINKS);
            *self.grid.flags_mut(neighbour) |= way.back().bit(flag::LINKS);
        }
        Ok(())
    }

    /// Asks about the place next to a node, and makes a node there if the body can step to it.
    #[inline(never)]
    fn explore(&mut self, node: Node, way: Way, next: Option<Column>) -> Result<Option<Node>, BakeError> {
        let from = self.entry(node);
        let Some(entry) = self.tile.walk(&from, way.offset())? else { return Ok(None) };
        if next.is_none() {
            if entry.flags & flag::NUDGED == 0 {
                *self.grid.flags_mut(node) |= way.bit(flag::BEYOND);
            }
            return Ok(None);
        }
        // Links are implied by height, so two nodes of a column must not be within a climb of each other.
        Ok((!self.holds(entry.cells, entry.height)).then(|| self.add(&entry)))
    }
}
