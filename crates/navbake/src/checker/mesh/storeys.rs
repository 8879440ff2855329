//! Rasterises the floors over one square of nodes, into a [page](crate::checker::page) for each storey.

use std::ops::Range;

use rapier3d::parry::glamx::Vec4;

use super::facet::Facet;
use super::lanes::{Heights, Lanes, Quad};
use super::nearby::headroom;
use super::settle::Answers;
use super::surroundings::{HAIR, Surroundings};
use crate::Body;
use crate::checker::page::{FEW_STOREYS, NODES};

/// The floor of one page.
pub(super) struct Storey {
    /// The nodes that have a floor, and no other floor too close above it.
    pub nodes: u64,
    pub heights: Heights,
    /// A least and a greatest height, which those nodes are between.
    pub range: [f32; 2],
    /// The least height of the first floor that was put in it. A square's storeys are in the order of this.
    base: f32,
    pub answers: Answers,
}

/// A floor, as far as it lies over the square.
struct Piece {
    floor: u32,
    nodes: u64,
    range: [f32; 2],
    /// The storey that it is put in.
    storey: usize,
}

#[derive(Default)]
pub(super) struct Storeys {
    pub all: Vec<Storey>,
    /// No storey reaches further than this above its base.
    tallest: f32,
}

/// Memory that is used again for each square.
#[derive(Default)]
pub(super) struct Scratch {
    pieces: Vec<Piece>,
    storeys: Storeys,
}

impl Storeys {
    pub(super) fn new(corner: [i32; 2], around: &Surroundings, Scratch { pieces, storeys }: &mut Scratch) -> Self {
        let lanes = Lanes::new(corner, around.body.cell);
        list_pieces(&lanes, around, pieces);
        pieces.sort_unstable_by(|a, b| a.range[0].total_cmp(&b.range[0]).then(a.floor.cmp(&b.floor)));
        storeys.tallest = 0.0;
        for piece in pieces.iter_mut() {
            piece.storey = storeys.add(piece, around.facet(piece.floor), &lanes, &around.body);
        }
        if storeys.all.len() > 1 {
            pieces.iter().for_each(|piece| storeys.clear_under(piece, around.facet(piece.floor), &lanes, &around.body));
        }
        storeys.all.iter_mut().for_each(|storey| storey.tighten_range(&lanes));
        let mut all = Vec::with_capacity(storeys.all.iter().filter(|storey| storey.nodes != 0).count());
        all.extend(storeys.all.drain(..).filter(|storey| storey.nodes != 0));
        Self { all, tallest: storeys.tallest }
    }

    /// The places in `all` of the storeys that may have a node between two heights.
    #[inline]
    fn between(&self, [bottom, top]: [f32; 2]) -> Range<usize> {
        if self.all.len() <= FEW_STOREYS {
            return 0..self.all.len();
        }
        let first = self.all.partition_point(|storey| storey.base + self.tallest < bottom);
        first..first + self.all[first..].iter().take_while(|storey| storey.base <= top).count()
    }

    /// The number of the storey that has the highest floor at a node, between two heights.
    #[inline]
    pub(super) fn find(&self, bit: usize, [mut bottom, top]: [f32; 2]) -> Option<usize> {
        let mut found = None;
        for number in self.between([bottom, top]) {
            let storey = &self.all[number];
            if storey.nodes >> bit & 1 != 0 && (bottom..=top).contains(&storey.heights[bit]) {
                found = Some(number);
                bottom = storey.heights[bit];
            }
        }
        found
    }

    /// Puts a piece in the first storey that it continues, or in a new one. Returns which.
    fn add(&mut self, piece: &Piece, floor: &Facet, lanes: &Lanes, body: &Body) -> usize {
        let [low, high] = piece.range;
        let continues = |storey: &Storey| {
            // What it covers in the storey is lost, so that must have no room for the body.
            let has_room_between = |quad: Quad| {
                (quad.heights_on(floor) - quad.read(&storey.heights)).abs().cmpge(Vec4::splat(headroom(body)))
            };
            low <= storey.range[1] + body.climb
                && (high.max(storey.range[1]) - storey.base < headroom(body)
                    || lanes.select(piece.nodes & storey.nodes, has_room_between) == 0)
        };
        let known = self.between([low - body.climb, f32::MAX]).find(|&number| continues(&self.all[number]));
        let number = known.unwrap_or_else(|| {
            let heights = [low; NODES];
            self.all.push(Storey { nodes: 0, heights, range: piece.range, base: low, answers: Answers::default() });
            self.all.len() - 1
        });
        let storey = &mut self.all[number];
        storey.raise(piece, floor, lanes, HAIR * body.radius);
        self.tallest = self.tallest.max(storey.range[1] - storey.base);
        number
    }

    /// Takes from the other storeys the nodes that a piece leaves no headroom.
    fn clear_under(&mut self, piece: &Piece, floor: &Facet, lanes: &Lanes, body: &Body) {
        let [low, high] = piece.range;
        for number in self.between([low - headroom(body), high]).filter(|&number| number != piece.storey) {
            let storey = &mut self.all[number];
            if storey.range[1] + headroom(body) <= low || storey.range[0] > high + HAIR * body.radius {
                continue;
            }
            // Of two floors that are at one height, the earlier storey's is kept.
            let least = if piece.storey < number { -HAIR } else { HAIR } * body.radius;
            if low - storey.range[1] >= least && high - storey.range[0] < headroom(body) {
                storey.nodes &= !piece.nodes;
                continue;
            }
            storey.nodes &= !lanes.select(piece.nodes & storey.nodes, |quad| {
                let above = quad.heights_on(floor) - quad.read(&storey.heights);
                above.cmpge(Vec4::splat(least)) & above.cmplt(Vec4::splat(headroom(body)))
            });
        }
    }
}

impl Storey {
    /// The height of its floor, if that is the same all over.
    #[inline]
    pub(super) fn flat_height(&self) -> Option<f32> {
        (self.range[0] == self.range[1]).then_some(self.range[0])
    }

    /// Raises the nodes that a piece covers to its height.
    #[inline]
    fn raise(&mut self, piece: &Piece, floor: &Facet, lanes: &Lanes, hair: f32) {
        // A storey starts with all its heights at its base, which is right for as long as it is flat.
        if self.flat_height().is_none() || self.range != piece.range {
            for quad in lanes.quads(piece.nodes) {
                let known = quad.read(&self.heights);
                let own = quad.heights_on(floor);
                let is_top = quad.is_in(piece.nodes) & (own.cmpge(known + hair) | quad.is_in(!self.nodes));
                quad.write(Vec4::select(is_top, own, known), &mut self.heights);
            }
        }
        self.nodes |= piece.nodes;
        self.range[1] = self.range[1].max(piece.range[1]);
    }

    /// Leaves out of the range the floors that are buried or roofed, so that fewer triangles come near it.
    fn tighten_range(&mut self, lanes: &Lanes) {
        if self.nodes == 0 || self.flat_height().is_some() {
            return;
        }
        let mut low = Vec4::MAX;
        let mut high = Vec4::MIN;
        for quad in lanes.quads(self.nodes) {
            low = low.min(Vec4::select(quad.is_in(self.nodes), quad.read(&self.heights), low));
            high = high.max(Vec4::select(quad.is_in(self.nodes), quad.read(&self.heights), high));
        }
        self.range = [low.min_element(), high.max_element()];
    }
}

fn list_pieces(lanes: &Lanes, around: &Surroundings, pieces: &mut Vec<Piece>) {
    let hair = HAIR * around.body.radius;
    let square = lanes.extent([f32::MIN, f32::MAX]);
    pieces.clear();
    around.bins.each(&square.grown(hair, [0.0; 2]), true, |index| {
        let floor = around.facet(index);
        let near = lanes.near(&floor.extent, hair);
        let nodes = if near == 0 { 0 } else { lanes.covered(near, floor, hair) };
        if nodes != 0 {
            pieces.push(Piece { floor: index, nodes, range: floor.heights_over(&square), storey: 0 });
        }
    });
}
