//! Answers the flood's questions about one tile.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rapier3d::parry::math::{Vec2, Vec3};

use super::facet::{Extent, Facet, plan};
use super::stand::{Found, Query, Scratch};
use super::storeys::Storeys;
use super::surroundings::{Surroundings, depth};
use super::sweep::Sweeper;
use crate::checker::Helper;
use crate::checker::page::{self, Page};
use crate::{Footing, Sweep, TileChecker};

/// What the threads that work on a tile have in common.
struct Shared {
    around: Surroundings,
    squares: Box<[OnceLock<Storeys>]>,
    /// How many squares the helpers have taken.
    helped: AtomicUsize,
}

pub(super) struct MeshTile {
    shared: Arc<Shared>,
    scratch: Scratch,
    sweeper: Sweeper,
    size: f32,
}

impl MeshTile {
    pub(super) fn new(around: Surroundings, size: f32) -> Self {
        let squares = std::iter::repeat_with(OnceLock::new).take(page::SQUARES).collect();
        let shared = Arc::new(Shared { around, squares, helped: AtomicUsize::new(0) });
        Self { shared, scratch: Scratch::default(), sweeper: Sweeper::default(), size }
    }

    #[inline]
    fn query(&mut self) -> Query<'_> {
        Query { around: &self.shared.around, squares: &self.shared.squares, scratch: &mut self.scratch }
    }
}

impl TileChecker for MeshTile {
    fn stand(&mut self, [x, near, z]: [f32; 3]) -> Footing {
        self.query().stand(Vec2::new(x, z), near)
    }

    fn step(&mut self, from: [f32; 3], to: [f32; 3]) -> bool {
        self.query().step(from.into(), to.into())
    }

    fn floors(&mut self, at: [f32; 2], heights: &mut Vec<f32>) {
        self.floors_between(at, [f32::MIN, f32::MAX], heights);
    }

    fn floors_between(&mut self, at: [f32; 2], window: [f32; 2], heights: &mut Vec<f32>) {
        let around = &self.shared.around;
        let at = Vec2::from(at);
        around.bins.each(&Extent::column(at, 0.0, window), true, |index| {
            let floor = around.facet(index);
            if floor.covers(at, 0.0) {
                heights.push(floor.height(at));
            }
        });
    }

    fn floors_of_node(&mut self, cells: [i32; 2], heights: &mut Vec<f32>) -> bool {
        let Some(square) = page::square(cells) else { return false };
        let bit = page::bit(cells);
        let storeys = self.query().storeys(square).all.iter();
        heights.extend(storeys.filter(|storey| storey.nodes >> bit & 1 != 0).map(|storey| storey.heights[bit]));
        true
    }

    fn page(&mut self, cells: [i32; 2], near: f32) -> Option<Page<'_>> {
        let step = self.shared.around.body.step;
        let Found { number, storey, settled, .. } = self.query().page(cells, [near - step, near + step])?;
        let (floor, open) = (settled.floor, settled.open);
        Some(Page { storey: number as u32, floor, open, heights: &storey.heights, range: storey.range })
    }

    fn helper(&self) -> Option<Helper> {
        let shared = Arc::clone(&self.shared);
        let mut scratch = Scratch::default();
        Some(Box::new(move || {
            // A flood of all the ground starts from the first square.
            let taken = shared.helped.fetch_add(1, Ordering::Relaxed);
            let Some(square) = page::SQUARES.checked_sub(taken + 1) else { return false };
            answer_ahead(Query { around: &shared.around, squares: &shared.squares, scratch: &mut scratch }, square);
            true
        }))
    }

    fn forget_pages(&mut self) {
        if let Some(shared) = Arc::get_mut(&mut self.shared) {
            shared.squares.iter_mut().for_each(|square| _ = square.take());
            *shared.helped.get_mut() = 0;
        }
    }

    fn is_clear(&mut self, sweep: &Sweep) -> bool {
        self.sweeper.is_clear(sweep, &self.shared.around.facets, &self.shared.around.bins)
    }

    fn plane(&mut self, on: [f32; 3]) -> Option<[f32; 2]> {
        let half = self.size / 2.0;
        let mut query = self.query();
        let around = query.around;
        let body = &around.body;
        let window = [on[1] - body.step, on[1] + body.step];
        query.page(query.node_before(plan(on) + body.cell / 2.0), window).filter(|it| it.settled.open == u64::MAX)?;
        let plane = query.nearby(&Extent::around(on.into(), on.into())).floor_at(plan(on), window)?.1;
        let plane = around.facet(plane);

        let reach = half + body.cell + body.clearance;
        let clear = depth(body, body.clearance) + body.clearance * body.gradient + body.climb;
        let is_apart = |facet: &Facet| {
            let heights = plane.heights_of(facet) / plane.normal.y;
            heights.max_element() < -clear || heights.min_element() > body.height + clear
        };
        let is_near = |facet: &Facet| facet.covers(Vec2::splat(half), reach) && !is_apart(facet);
        let near = || (0..).zip(&around.facets).filter(|(_, facet)| is_near(facet));
        let brinks = &mut query.scratch.brinks;
        let mut has_brink = |floor: u32| {
            let mut sides = brinks.sides_in_doubt(floor, around);
            sides.any(|side| brinks.of_side(floor, side, around).iter().any(|it| crosses(it, Vec2::splat(half), reach)))
        };
        let is_plain = near().all(|(_, facet)| facet.is_floor && facet.lies_in(plane, body.radius))
            && !near().any(|(floor, _)| has_brink(floor));
        is_plain.then(|| plane.rise().into())
    }
}

/// Works out what a flood would ask about a square: its pages, and the nodes in doubt that are next to open ones.
fn answer_ahead(mut query: Query<'_>, square: usize) {
    let storeys = query.storeys(square);
    for number in 0..storeys.all.len() {
        let found = query.settle(storeys, number, page::corner_of_square(square));
        let mut asked = found.settled.open;
        let mut opened = found.settled.open;
        while opened != 0 {
            let next = page::neighbours(opened) & found.settled.floor & !asked;
            asked |= next;
            let open = page::bits(next).filter(|&bit| matches!(query.stand_on_page(found, bit), Footing::Open(_)));
            opened = open.fold(0, |mask, bit| mask | 1 << bit);
        }
    }
}

/// Whether a line meets the square that reaches `reach` from `centre`.
fn crosses(line: &[Vec3; 2], centre: Vec2, reach: f32) -> bool {
    let (from, to) = (plan(line[0]) - centre, plan(line[1]) - centre);
    from.min(to).max_element() <= reach
        && from.max(to).min_element() >= -reach
        && from.perp_dot(to).abs() <= reach * (to - from).abs().element_sum()
}
