//! The few triangles and brinks that matter to a body in one small square, on one storey.

use std::collections::BTreeMap;
use std::ops::Range;

use rapier3d::parry::math::{Vec2, Vec3};

use super::banks::is_bank;
use super::bins::{Squares, in_order};
use super::brinks::{self, Brinks, HAIR, Surroundings};
use super::facet::{Extent, Facet, plan};
use crate::Body;

/// Answers for feet that are near one height in one square.
#[derive(Clone, Debug)]
pub(super) struct Bucket {
    height: f32,
    pub floors: Range<u32>,
    pub banks: Range<u32>,
    pub obstacles: Range<u32>,
    /// The brinks of the floors whose brinks were known when it was gathered.
    pub brinks: Range<u32>,
    /// The other floors. Many are behind walls or overhead, and their brinks are never needed.
    pub unchecked: Range<u32>,
    /// The floor whose plane all the others lie in, if there is one and nothing else is near.
    pub open_floor: Option<u32>,
    /// The greatest height of its floors and banks.
    pub highest: f32,
    /// The nodes that its last look at a whole block left in doubt, and that block's corner.
    pub doubtful: (u64, [i32; 2]),
}

/// The buckets of a tile, each gathered when it is first needed.
pub(super) struct Buckets {
    squares: Squares,
    /// How far from a bucket's height a question may be.
    band: f32,
    /// For each square, its latest bucket, counting from 1.
    latest: Vec<u32>,
    /// The places in `all` of the others, by square and height.
    earlier: BTreeMap<(u32, i32), u32>,
    pub all: Vec<Bucket>,
    members: Vec<u32>,
    found: Vec<u32>,
    /// The triangles near the bucket in hand that are not floors.
    others: Vec<u32>,
    near_brinks: Vec<[Vec3; 2]>,
}

impl Buckets {
    pub(super) fn new(squares: Squares, band: f32) -> Self {
        Self {
            squares,
            band,
            latest: vec![0; squares.count()],
            earlier: BTreeMap::new(),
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
    pub(super) fn brinks(&self, bucket: &Bucket) -> &[[Vec3; 2]] {
        &self.near_brinks[bucket.brinks.start as usize..bucket.brinks.end as usize]
    }

    /// The least and greatest height of the feet that a bucket has all the triangles for.
    pub(super) fn feet(&self, bucket: &Bucket, body: &Body) -> [f32; 2] {
        [bucket.height - self.band - body.climb, bucket.height + self.band + body.climb]
    }

    /// The place in `all` of a bucket that answers for feet near `height`.
    #[inline]
    pub(super) fn find(&mut self, at: Vec2, height: f32, brinks: &mut Brinks, around: &Surroundings<'_>) -> usize {
        let square = self.squares.index(at);
        let latest = (self.latest[square] as usize).wrapping_sub(1);
        match self.all.get(latest) {
            Some(bucket) if (bucket.height - height).abs() <= self.band => latest,
            _ => self.find_other(square, height, brinks, around),
        }
    }

    /// A bucket of a square other than its latest, which it replaces.
    #[inline(never)]
    fn find_other(&mut self, square: usize, height: f32, brinks: &mut Brinks, around: &Surroundings<'_>) -> usize {
        let key = |height: f32| (square as u32, in_order(height));
        let mut known = None;
        if let Some(latest) = self.latest[square].checked_sub(1) {
            self.earlier.insert(key(self.all[latest as usize].height), latest);
            known = self.earlier.range(key(height - self.band)..).next().filter(|it| *it.0 <= key(height + self.band));
        }
        let number =
            known.map(|(_, &number)| number as usize).unwrap_or_else(|| self.gather(square, height, brinks, around));
        self.latest[square] = number as u32 + 1;
        number
    }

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
        let may_be_open = plane.is_some() && banks.is_empty() && obstacles.is_empty();
        for place in floors.clone() {
            let floor = self.members[place];
            match if may_be_open { Some(brinks.of(floor, around)) } else { brinks.known(floor) } {
                Some(known) => self.near_brinks.extend(known.iter().filter(|brink| crosses(brink, centre, reach))),
                None => self.members.push(floor),
            }
        }
        let (unchecked, brinks) = (obstacles.end..self.members.len(), first_brink..self.near_brinks.len());
        let open_floor = plane.filter(|_| may_be_open && brinks.is_empty());
        let [floors, banks, obstacles, brinks, unchecked] =
            [floors, banks, obstacles, brinks, unchecked].map(|range| range.start as u32..range.end as u32);
        self.all.push(Bucket {
            height,
            floors,
            banks,
            obstacles,
            brinks,
            unchecked,
            open_floor,
            highest,
            doubtful: (0, [0; 2]),
        });
        self.all.len() - 1
    }
}

/// Whether a triangle lies in another's plane.
#[inline]
pub(super) fn lies_in(facet: &Facet, plane: &Facet, radius: f32) -> bool {
    plane.heights_of(facet).abs().max_element() <= HAIR * radius
}

/// Whether a line meets the square that reaches `reach` from `centre`.
#[inline]
pub(super) fn crosses(line: &[Vec3; 2], centre: Vec2, reach: f32) -> bool {
    let (from, to) = (plan(line[0]) - centre, plan(line[1]) - centre);
    from.min(to).max_element() <= reach
        && from.max(to).min_element() >= -reach
        && from.perp_dot(to).abs() <= reach * (to - from).abs().element_sum()
}
