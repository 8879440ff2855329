//! Finds the cells of a finished flood, and turns its masks into flags for each node.
//!
//! A cell is a square of the grid whose four corners are linked all round. The body can be anywhere in it.

use super::grid::{Grid, Node, Page, flag};
use super::way::Way;
use crate::checker::page::{self, NODES};

impl Grid {
    /// Writes the flags. Returns the fringe: the nodes that are not inside four cells, square by square.
    pub(crate) fn finish(&mut self) -> Vec<Node> {
        self.flags = vec![[flag::LINKS | flag::CELLS; NODES]; self.pages.len()];
        let mut fringe = Vec::new();
        for number in self.squares.iter().flatten().map(|&page| page as usize) {
            let page = &self.pages[number];
            let cells = Way::ALL.map(|way| self.regular_cells(page, way));
            let inner = cells.iter().fold(u64::MAX, |inner, cells| inner & cells);
            let rare = page.irregular.iter().chain(&page.beyond).fold(page.nudged, |rare, nodes| rare | nodes);
            for bit in page::bits(page.reached & !inner) {
                let group = |masks: &[u64; 4], group: u32| {
                    let ways = (0..4).fold(0, |ways, way| ways | (masks[way] >> bit & 1) << way);
                    ways as u32 * Way::PLUS_X.bit(group)
                };
                let mut flags = group(&page.links, flag::LINKS) | group(&cells, flag::CELLS);
                if rare >> bit & 1 != 0 {
                    flags |= group(&page.irregular, flag::LINKS) | group(&page.irregular, flag::IRREGULAR);
                    flags |= group(&page.beyond, flag::BEYOND) | ((page.nudged >> bit & 1) as u32 * flag::NUDGED);
                }
                self.flags[number][bit] = flags;
                fringe.push(Node::new(number, bit));
            }
        }
        for &node in &fringe {
            if self.flags(node) & flag::IRREGULAR != 0 {
                Way::ALL.into_iter().for_each(|way| self.mark_if_cell(node, way));
            }
        }
        fringe.retain(|&node| self.flags(node) & flag::CELLS != flag::CELLS);
        fringe
    }

    /// The nodes of a page that have a cell of regular links on their left, going one way.
    #[inline]
    fn regular_cells(&self, page: &Page, way: Way) -> u64 {
        let left = way.left();
        let beside = |page: &Page, way: Way| self.pages.get(page.beside[way.index()] as usize);
        // The nodes from which a link leads the first way, and then another the second.
        let turning = |first: Way, second: Way| {
            let in_next = beside(page, first).map_or(0, |next| first.back().across(next.links[second.index()]));
            page.links[first.index()] & (first.back().within(page.links[second.index()]) | in_next)
        };
        // On a tight spiral, the two ways round the corner of a page may end on different storeys.
        let diagonal = |first: Way, second: Way| beside(page, first).map(|next| next.beside[second.index()]);
        let apart = if diagonal(way, left) == diagonal(left, way) { 0 } else { way.edge() & left.edge() };
        turning(way, left) & turning(left, way) & !apart
    }

    /// Marks the cell on the left of an edge, if four links lead round it.
    fn mark_if_cell(&mut self, start: Node, mut way: Way) {
        let mut corners = [(start, way); 4];
        let mut node = start;
        for corner in &mut corners {
            if self.flags(node) & (way.bit(flag::LINKS) | way.bit(flag::CELLS) | flag::NUDGED) != way.bit(flag::LINKS) {
                return;
            }
            *corner = (node, way);
            node = self.follow(node, way);
            way = way.left();
        }
        if node == start {
            corners.into_iter().for_each(|(corner, way)| *self.flags_mut(corner) |= way.bit(flag::CELLS));
        }
    }
}
