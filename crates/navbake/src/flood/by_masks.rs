//! Floods the floor of a page by shifting masks, and links it to the pages beside it.

use rapier3d::parry::glamx::Vec4;

use super::Flood;
use super::entry::is_in_tile;
use super::grid::{NO_PAGE, Page, flag};
use super::way::Way;
use crate::BakeError;
use crate::checker::page::{self, NODES};

impl Flood<'_, '_> {
    /// The page in which the checker has a floor at a node, within a step of a height. It is copied when first met.
    pub(super) fn page_at(&mut self, cells: [i32; 2], near: f32) -> Option<usize> {
        let body = self.tile.context.body;
        let limits = self.tile.limits;
        let given = self.tile.checker().page(cells, near)?;
        let is_copy = |&page: &usize| self.grid.pages[page].storey == Some(given.storey);
        let known = self.grid.pages_near(cells, given.range).find(is_copy);
        known.or_else(|| {
            let mut page = Page { storey: Some(given.storey), floor: given.floor, ..Page::new(cells, given.range) };
            page.blocked = limits.map_or(0, |limits| limits.nodes_outside(page.corner, &given, body.cell));
            page.open = given.open & !page.blocked;
            let is_level = given.range[1] - given.range[0] <= body.step;
            let [plus_x, plus_z] = [1, page::SIDE as usize]
                .map(|next| if is_level { u64::MAX } else { within_a_step(given.heights, next, body.step) });
            page.level = [plus_x, plus_z, Way::PLUS_X.within(plus_x), Way::PLUS_Z.within(plus_z)];
            Some(self.grid.add_page(page, given.heights))
        })
    }

    /// Reaches and links all the open floor of a page that steps within the page lead to.
    pub(super) fn fill_page(&mut self, number: usize) -> Result<(), BakeError> {
        let page = &self.grid.pages[number];
        let level = page.level;
        let step = |nodes: u64| Way::ALL.iter().fold(0, |all, way| all | way.within(nodes & level[way.index()]));
        let mut joined = page.reached & page.open & page.floor;
        loop {
            let page = &self.grid.pages[number];
            let open = page.open & page.floor;
            let mut next = step(joined) & !joined;
            if open == u64::MAX && level[0] & level[1] == u64::MAX && joined != 0 {
                (joined, next) = (open, 0);
            }
            while next & open != 0 {
                joined |= next & open;
                next = step(joined) & !joined;
            }
            if self.decide(number, next)? == 0 {
                break;
            }
        }
        let page = &mut self.grid.pages[number];
        page.reached |= joined;
        for way in Way::ALL {
            page.links[way.index()] |= joined & level[way.index()] & way.back().within(joined);
        }
        Ok(())
    }

    /// Asks about those of some nodes that are floor and still in doubt. Returns the ones that prove to be open.
    #[inline]
    fn decide(&mut self, number: usize, nodes: u64) -> Result<u64, BakeError> {
        let page = &mut self.grid.pages[number];
        let mut opened = 0;
        for bit in page::bits(nodes & page.floor & !page.open & !page.blocked) {
            match self.tile.stand(page::cells(page.corner, bit), self.grid.heights[number][bit])? {
                None => page.blocked |= 1 << bit,
                Some(entry) if entry.flags == flag::OPEN => opened |= 1 << bit,
                // It is nudged, so it is left to be linked on its own.
                Some(_) => page.floor &= !(1 << bit),
            }
        }
        page.open |= opened;
        Ok(opened)
    }

    /// Steps one way from some nodes of a filled page, as far as masks can. Returns those that are left to try.
    #[inline(always)]
    pub(super) fn step_by_masks(&mut self, number: usize, way: Way, nodes: u64) -> Result<u64, BakeError> {
        let page = &self.grid.pages[number];
        let facing_blocked = page.floor & page.level[way.index()] & way.back().within(page.blocked & page.floor);
        let left = nodes & !page.linked(way) & !facing_blocked;
        let leaving = left & way.edge() & page.open & page.floor;
        Ok(if leaving == 0 { left } else { left & !self.cross(number, way, leaving)? })
    }

    /// Steps from some open nodes at a page's edge into the next page. Returns the nodes whose step is settled.
    fn cross(&mut self, from: usize, way: Way, nodes: u64) -> Result<u64, BakeError> {
        let first = nodes.trailing_zeros() as usize % NODES;
        let cells = way.after(page::cells(self.grid.pages[from].corner, first));
        let to = match self.grid.pages[from].beside[way.index()] {
            NO_PAGE => self.page_at(cells, self.grid.heights[from][first]),
            known => Some(known as usize),
        };
        let Some(to) = to else { return Ok(0) };
        let facing = self.level_across(from, way, to, nodes);
        self.decide(to, facing)?;
        let open = facing & self.grid.pages[to].open & self.grid.pages[to].floor;
        let blocked = facing & self.grid.pages[to].blocked;
        let linked = way.back().across(open);
        if !is_in_tile(cells) {
            self.grid.pages[from].beyond[way.index()] |= linked;
        } else if open != 0 {
            if !self.grid.put_beside(from, way, to) {
                return Ok(way.back().across(blocked));
            }
            self.grid.pages[from].links[way.index()] |= linked;
            self.grid.pages[to].links[way.back().index()] |= open;
            self.reach(to, open);
        }
        Ok(linked | way.back().across(blocked))
    }

    /// The floor of the next page that is within a step of some nodes at a page's edge.
    #[inline]
    fn level_across(&self, from: usize, way: Way, to: usize, nodes: u64) -> u64 {
        let step = self.tile.context.body.step;
        let facing = way.across(nodes) & self.grid.pages[to].floor;
        let [here, there] = [from, to].map(|page| self.grid.pages[page].range);
        if here[1] - there[0] <= step && there[1] - here[0] <= step {
            return facing;
        }
        let rise = |bit: usize| self.grid.heights[to][bit] - self.grid.heights[from][way.back().next_bit(bit)];
        page::bits(facing).fold(0, |level, bit| level | u64::from(rise(bit).abs() <= step) << bit)
    }
}

/// The nodes that are within a step of the one `next` bits on. That says nothing at the page's edge.
fn within_a_step(heights: &[f32; NODES], next: usize, step: f32) -> u64 {
    let mut padded = [0.0; NODES + page::SIDE as usize];
    padded[..NODES].copy_from_slice(heights);
    let four = |bit: usize| Vec4::from_slice(&padded[bit..]);
    let is_level = |bit: usize| (four(bit + next) - four(bit)).abs().cmple(Vec4::splat(step));
    (0..NODES).step_by(4).fold(0, |mask, bit| mask | u64::from(is_level(bit).bitmask()) << bit)
}
