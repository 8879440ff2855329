//! Spreads from page to page over one tile, until it has all the ground that its entries lead to on foot.

use navcore::format::TILE_CELLS;

use super::checked::RANGE_SLACK;
use super::entry::is_in_tile;
use super::footprint::Plain;
use super::grid::{Grid, Node, flag};
use super::way::Way;
use super::{CheckedTile, Entry, Footprint};
use crate::checker::page;
use crate::error::Refusal;
use crate::{BakeError, Body};

/// The most nodes in one tile: a thousand full storeys. A checker that never stops climbing is caught here.
const MOST_NODES: usize = 1 << 26;
/// Cancellation is looked at after this many nodes, since a slow checker spends seconds on a tile.
const NODES_BETWEEN_CHECKS: usize = 256;
/// In radii. An entry that is this near to the height of a page's floor is on it.
const ON_FLOOR: f32 = 0.03;
/// Along an unbroken seam, one node in this many is passed on. The next tile floods along the seam by itself.
const SEAM_STRIDE: i32 = 16;

/// The ground of one tile that is reached in one visit.
pub(crate) struct Flood<'t, 'a> {
    pub(super) tile: &'t mut CheckedTile<'a>,
    /// The ground of earlier visits, which is left alone.
    earlier: &'t Footprint,
    pub grid: Grid,
    pub plains: Vec<Plain>,
    /// Where the flood goes on, in the tiles around.
    pub exits: Vec<Entry>,
    /// The pages that have nodes with ways still to try.
    pending: Vec<usize>,
    /// The nodes that have been visited.
    count: usize,
}

impl<'t, 'a> Flood<'t, 'a> {
    pub(crate) fn new(tile: &'t mut CheckedTile<'a>, earlier: &'t Footprint) -> Self {
        Self {
            grid: Grid::new(tile.context.body.climb),
            tile,
            earlier,
            plains: Vec::new(),
            exits: Vec::new(),
            pending: Vec::new(),
            count: 0,
        }
    }

    /// Whether the flood has already been to a place in this tile.
    pub(super) fn holds(&self, cells: [i32; 2], height: f32) -> bool {
        let climb = self.tile.context.body.climb;
        self.grid.find(cells, height, climb).is_some()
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
        while let Some(page) = self.pending.pop() {
            self.visit(page)?;
            if self.count >= checked + NODES_BETWEEN_CHECKS {
                checked = self.count;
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

    /// Makes a node where the flood has not been.
    fn add(&mut self, entry: &Entry) -> Node {
        let Body { cell, radius, .. } = self.tile.context.body;
        let in_page = self.page_at(entry.cells, entry.height).map(|page| Node::new(page, page::bit(entry.cells)));
        let is_on_floor = |node: &Node| {
            let page = &self.grid.pages[node.page()];
            let is_floor = page.floor & !page.blocked & node.mask() != 0;
            is_floor && entry.flags == flag::OPEN && (self.grid.height(*node) - entry.height).abs() <= ON_FLOOR * radius
        };
        let node = match in_page.filter(is_on_floor) {
            Some(node) => {
                self.grid.pages[node.page()].open |= node.mask();
                node
            }
            None => self.grid.insert(entry.cells, entry.position(cell), entry.flags),
        };
        self.reach(node.page(), node.mask());
        node
    }

    /// Notes that the flood has come to some nodes of a page.
    #[inline]
    pub(super) fn reach(&mut self, number: usize, nodes: u64) {
        let page = &mut self.grid.pages[number];
        if page.reached == page.visited && nodes & !page.reached != 0 {
            self.pending.push(number);
        }
        page.reached |= nodes;
    }

    /// Tries each way from the nodes of a page that are newly reached.
    fn visit(&mut self, number: usize) -> Result<(), BakeError> {
        self.fill_page(number)?;
        let page = &mut self.grid.pages[number];
        let nodes = page.reached & !page.visited;
        page.visited = page.reached;
        self.count += nodes.count_ones() as usize;
        for way in Way::ALL {
            for bit in page::bits(self.step_by_masks(number, way, nodes)?) {
                self.step_alone(Node::new(number, bit), way)?;
            }
        }
        self.add_exits(number, nodes);
        Ok(())
    }

    /// Passes on those of some nodes that are on a seam, and that the next tile may not come to by itself.
    #[inline]
    fn add_exits(&mut self, number: usize, nodes: u64) {
        let page = &self.grid.pages[number];
        let next_page = |way: &Way| [0, 1].map(|axis| page.corner[axis] + way.offset()[axis] * page::SIDE);
        let seams = Way::ALL.iter().filter(|way| !is_in_tile(next_page(way))).fold(0, |all, way| all | way.edge());
        for node in page::bits(nodes & seams).map(|bit| Node::new(number, bit)) {
            let [x, z] = self.grid.cells(node);
            let along = if z == 0 || z == TILE_CELLS { Way::PLUS_X } else { Way::PLUS_Z };
            let is_unbroken = page.linked(along) & page.linked(along.back()) & !page.nudged & node.mask() != 0;
            if !is_unbroken || (x + z) % SEAM_STRIDE == 0 {
                self.exits.push(self.entry(node));
            }
        }
    }

    #[inline]
    fn entry(&self, node: Node) -> Entry {
        let page = &self.grid.pages[node.page()];
        let cells = self.grid.cells(node);
        let flags = if page.open & node.mask() != 0 { flag::OPEN } else { 0 };
        let entry = Entry { cells, aside: [0.0; 2], height: self.grid.height(node), flags };
        if page.nudged & node.mask() == 0 {
            return entry;
        }
        let cell = self.tile.context.body.cell;
        let [x, _, z] = self.grid.position(node, cell);
        Entry { aside: [x - cells[0] as f32 * cell, z - cells[1] as f32 * cell], flags: flag::NUDGED, ..entry }
    }

    /// Links a node to the next one way, if the body can step there. That node is made if it is new.
    #[inline(never)]
    fn step_alone(&mut self, node: Node, way: Way) -> Result<(), BakeError> {
        let Body { cell, climb, .. } = self.tile.context.body;
        let from = self.entry(node);
        if let Some(known) = self.grid.find(way.after(from.cells), from.height, climb * RANGE_SLACK) {
            let are_open = from.flags & self.entry(known).flags & flag::OPEN != 0;
            if are_open || self.tile.checker().step(self.grid.position(node, cell), self.grid.position(known, cell)) {
                self.grid.link(node, way, known);
            }
            return Ok(());
        }
        let Some(entry) = self.tile.walk(&from, way.offset())? else { return Ok(()) };
        if !is_in_tile(entry.cells) {
            if entry.flags & flag::NUDGED == 0 {
                self.grid.pages[node.page()].beyond[way.index()] |= node.mask();
            }
        } else if !self.holds(entry.cells, entry.height) {
            let new = self.add(&entry);
            self.grid.link(node, way, new);
        }
        Ok(())
    }
}
