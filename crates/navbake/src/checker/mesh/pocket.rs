//! The few triangles and brinks that matter to a body in one small square, on one storey.

use std::ops::Range;

use rapier3d::parry::math::{Vec2, Vec3};

use super::banks::is_bank;
use super::bins::Squares;
use super::brinks::{self, Brinks, HAIR, Surroundings};
use super::facet::{Extent, Facet, plan};
use crate::Body;

/// Answers for feet that are near one height in one square.
#[derive(Clone, Debug)]
pub(super) struct Pocket {
    height: f32,
    /// The pocket used before this one in the same square, counting from 1.
    earlier: u32,
    pub floors: Range<u32>,
    pub banks: Range<u32>,
    pub obstacles: Range<u32>,
    /// The brinks of the floors whose brinks were known when it was gathered.
    pub brinks: Range<u32>,
    /// The other floors. Many are behind walls or overhead, and their brinks are never needed.
    pub unchecked: Range<u32>,
    /// The floor whose plane all the others lie in, if there is one and nothing else is near.
    pub calm: Option<u32>,
    /// The greatest height of its floors and banks.
    pub highest: f32,
    /// The nodes that its last look at a whole block left in doubt, and that block's corner.
    pub doubtful: (u64, [i32; 2]),
}

/// The pockets of a tile, each gathered when it is first needed.
pub(super) struct Pockets {
    squares: Squares,
    /// How far from a pocket's height a question may be.
    band: f32,
    /// For each square, its latest pocket, counting from 1.
    latest: Vec<u32>,
    pub all: Vec<Pocket>,
    members: Vec<u32>,
    found: Vec<u32>,
    /// The triangles near the pocket in hand that are not floors.
    others: Vec<u32>,
    near_brinks: Vec<[Vec3; 2]>,
}

impl Pockets {
    pub(super) fn new(squares: Squares, band: f32) -> Self {
        Self {
            squares,
            band,
            latest: vec![0; squares.count()],
            all: Vec::new(),
            members: Vec::new(),
            found: Vec::new(),
            others: Vec::new(),
            near_brinks: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn members(&self, range: &Range<u32>) -> &[u32] {
        &self.members[range.start as usize..range.end as usize]
    }

    #[inline]
    pub(super) fn brinks(&self, pocket: &Pocket) -> &[[Vec3; 2]] {
        &self.near_brinks[pocket.brinks.start as usize..pocket.brinks.end as usize]
    }

    /// The least and greatest height of the feet that a pocket has all the triangles for.
    pub(super) fn feet(&self, pocket: &Pocket, body: &Body) -> [f32; 2] {
        [pocket.height - self.band - body.climb, pocket.height + self.band + body.climb]
    }

    /// The place in `all` of a pocket that answers for feet near `height`.
    #[inline]
    pub(super) fn find(&mut self, at: Vec2, height: f32, brinks: &mut Brinks, around: &Surroundings<'_>) -> usize {
        let square = self.squares.index(at);
        let mut number = self.latest[square] as usize;
        let mut later: usize = 0;
        while let Some(pocket) = self.all.get(number.wrapping_sub(1)) {
            let earlier = pocket.earlier;
            if (pocket.height - height).abs() <= self.band {
                // The next question is likely to be on the same storey, so this pocket moves to the front.
                if let Some(before) = later.checked_sub(1) {
                    self.all[before].earlier = earlier;
                    self.all[number - 1].earlier = std::mem::replace(&mut self.latest[square], number as u32);
                }
                return number - 1;
            }
            (later, number) = (number, earlier as usize);
        }
        self.gather(square, height, brinks, around)
    }

    #[inline(never)]
    fn gather(&mut self, square: usize, height: f32, brinks: &mut Brinks, around: &Surroundings<'_>) -> usize {
        let (body, centre) = (around.body, self.squares.centre(square));
        let (reach, depth) = (self.squares.width / 2.0 + body.clearance, brinks::depth(body, body.clearance));
        let feet = [height - self.band - body.climb, height + self.band + body.climb];
        let column = |heights: [f32; 2]| Extent::column(centre, reach - HAIR * body.cell, heights);
        let facet = |index: u32| &around.facets[index as usize];
        let is_near = |index: u32| facet(index).covers(centre, reach);

        let (first_floor, first_brink) = (self.members.len(), self.near_brinks.len());
        around.bins.gather(&column([feet[0] - depth, feet[1] + depth]), true, &mut self.found);
        self.members.extend(self.found.iter().filter(|&&index| is_near(index)));
        let floors = first_floor..self.members.len();

        around.bins.gather(&column([feet[0], feet[1] + body.height + body.climb]), false, &mut self.others);
        let may_carry = |index: u32| is_bank(facet(index), body) && facet(index).extent.low.y <= feet[1];
        self.members.extend(self.others.iter().filter(|&&index| may_carry(index) && is_near(index)));
        let banks = floors.end..self.members.len();

        let (mut lowest, mut highest) = (f32::INFINITY, f32::NEG_INFINITY);
        for &index in &self.members[first_floor..] {
            let extent = facet(index).extent;
            (lowest, highest) = (lowest.min(extent.low.y), highest.max(extent.high.y));
        }

        let (bottom, top) = (lowest.max(feet[0]), highest.min(feet[1]) + body.height + body.climb);
        let plane = self.members[floors.clone()].first().copied().filter(|&first| {
            self.members[floors.clone()].iter().all(|&other| lies_in(facet(other), facet(first), body.radius))
        });
        if !floors.is_empty() || !banks.is_empty() {
            let trunk = column([bottom + body.step, top]);
            self.members
                .extend(self.others.iter().filter(|&&index| facet(index).extent.meets(&trunk) && is_near(index)));
            let is_ground = |index: u32| plane.is_some_and(|plane| lies_in(facet(index), facet(plane), body.radius));
            around.bins.gather(&column([bottom + depth, top]), true, &mut self.found);
            self.members.extend(self.found.iter().filter(|&&index| is_near(index) && !is_ground(index)));
        }
        let obstacles = banks.end..self.members.len();
        let may_be_calm = plane.is_some() && banks.is_empty() && obstacles.is_empty();
        for place in floors.clone() {
            let floor = self.members[place];
            match if may_be_calm { Some(brinks.of(floor, around)) } else { brinks.known(floor) } {
                Some(known) => self.near_brinks.extend(known.iter().filter(|brink| crosses(brink, centre, reach))),
                None => self.members.push(floor),
            }
        }
        let (unchecked, brinks) = (obstacles.end..self.members.len(), first_brink..self.near_brinks.len());
        let calm = plane.filter(|_| may_be_calm && brinks.is_empty());
        let [floors, banks, obstacles, brinks, unchecked] =
            [floors, banks, obstacles, brinks, unchecked].map(|range| range.start as u32..range.end as u32);
        let earlier = std::mem::replace(&mut self.latest[square], self.all.len() as u32 + 1);
        self.all.push(Pocket { height, earlier, floors, banks, obstacles, brinks, unchecked, calm, highest, doubtful: (0, [0; 2]) });
        self.all.len() - 1
    }
}

/// Whether a triangle lies in another's plane.
#[inline]
pub(super) fn lies_in(facet: &Facet, plane: &Facet, radius: f32) -> bool {
    facet.corners.iter().all(|&corner| (plane.normal.dot(corner) - plane.offset).abs() <= HAIR * radius)
}

/// Whether a line meets the square that reaches `reach` from `centre`.
#[inline]
pub(super) fn crosses(line: &[Vec3; 2], centre: Vec2, reach: f32) -> bool {
    let [from, to] = line.map(|end| plan(end) - centre);
    from.min(to).max_element() <= reach
        && from.max(to).min_element() >= -reach
        && from.perp_dot(to).abs() <= reach * (to - from).abs().element_sum()
}
