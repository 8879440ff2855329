//! Finds a level's triangles by place. The index is made once, when it is first needed.
//!
//! It is a tree of boxes over the triangles in Morton order (Morton, 1966). That takes one sort to build, and does not
//! depend on the order of the file, which is often by material.

use rapier3d::parry::math::{Vec3, Vec3A};

use super::Level;

/// The triangles under each box of the lowest tier, and the boxes under each of the others.
const BRANCHES: usize = 8;
/// The bits of a Morton code for each axis.
const AXIS_BITS: u32 = 10;
/// A triangle that is wider than the level divided by one of these is sorted apart from the smaller ones, whose boxes
/// it would stretch.
const SIZE_CLASSES: [f32; 3] = [256.0, 64.0, 16.0];

/// A least and a greatest corner.
pub(crate) type Corners = [Vec3A; 2];

#[derive(Clone)]
pub(super) struct Places {
    order: Vec<u32>,
    /// From the lowest up. The last has one box.
    tiers: Vec<Vec<Corners>>,
}

impl Places {
    fn new(level: &Level) -> Self {
        let [low, high] = level.bounds().map(Vec3A::from);
        let width = (high - low).max_element();
        let per_unit = ((1 << AXIS_BITS) - 1) as f32 / width;
        let class_widths = Vec3A::from(SIZE_CLASSES.map(|divisor| width / divisor));
        let key = |(index, triangle): (u64, [[f32; 3]; 3])| {
            let [least, most] = box_round(triangle);
            let class = Vec3A::splat((most - least).max_element()).cmpgt(class_widths).bitmask();
            let class = (class & 1) + (class >> 1 & 1) + (class >> 2);
            u64::from(class << (3 * AXIS_BITS) | morton((least.midpoint(most) - low) * per_unit)) << 32 | index
        };
        let order = sorted_by_upper_half((0..).zip(level.triangles()).map(key).collect());
        let leaf = |run: &[u32]| union(run.iter().map(|&index| box_round(level.triangle(index as usize))));
        let mut tiers: Vec<Vec<Corners>> = vec![order.chunks(BRANCHES).map(leaf).collect()];
        while let Some(last) = tiers.last().filter(|last| last.len() > 1) {
            tiers.push(last.chunks(BRANCHES).map(|boxes| union(boxes.iter().copied())).collect());
        }
        Self { order, tiers }
    }

    /// Goes through the boxes of a tier that are under one of the tier above.
    fn visit(&self, tier: usize, parent: usize, wanted: &Corners, visit: &mut impl FnMut(&[u32], &Corners)) {
        let first = parent * BRANCHES;
        for (place, own) in (first..first + BRANCHES).zip(&self.tiers[tier][first..]) {
            if !(own[0].cmple(wanted[1]) & wanted[0].cmple(own[1])).all() {
                continue;
            }
            match tier.checked_sub(1) {
                Some(lower) => self.visit(lower, place, wanted, visit),
                None => visit(&self.order[place * BRANCHES..self.order.len().min((place + 1) * BRANCHES)], own),
            }
        }
    }
}

#[inline]
fn box_round(triangle: [[f32; 3]; 3]) -> Corners {
    let [a, b, c] = [Vec3A::from(triangle[0]), Vec3A::from(triangle[1]), Vec3A::from(triangle[2])];
    [a.min(b).min(c), a.max(b).max(c)]
}

#[inline]
fn union(boxes: impl Iterator<Item = Corners>) -> Corners {
    boxes.fold([Vec3A::MAX, Vec3A::MIN], |[low, high], [least, most]| [low.min(least), high.max(most)])
}

/// Interleaves the bits of a point's coordinates, so that points which sort together lie together.
#[inline]
fn morton(point: Vec3A) -> u32 {
    /// Each number, with two zeros after each of its bits.
    static SPREAD: [u32; 1 << AXIS_BITS] = {
        let mut spread = [0; 1 << AXIS_BITS];
        let mut number = 1;
        while number < spread.len() {
            spread[number] = spread[number >> 1] << 3 | (number & 1) as u32;
            number += 1;
        }
        spread
    };
    let spread = |along: f32| SPREAD[usize::from(along as u16) % SPREAD.len()];
    spread(point.x) | spread(point.y) << 1 | spread(point.z) << 2
}

/// The lower halves of some keys, in the order of their upper halves. A radix sort keeps the time linear.
fn sorted_by_upper_half(mut keys: Vec<u64>) -> Vec<u32> {
    const DIGIT_BITS: u32 = 11;
    let mut sorted = vec![0; keys.len()];
    for shift in (32..u64::BITS).step_by(DIGIT_BITS as usize) {
        let digit = |key: u64| (key >> shift) as usize % (1 << DIGIT_BITS);
        let mut starts = [0_u32; 1 << DIGIT_BITS];
        keys.iter().for_each(|&key| starts[digit(key)] += 1);
        starts.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        for &key in &keys {
            sorted[starts[digit(key)] as usize] = key;
            starts[digit(key)] += 1;
        }
        std::mem::swap(&mut keys, &mut sorted);
    }
    keys.iter().map(|&key| key as u32).collect()
}

impl Level {
    /// Makes the index now, if it is not made yet.
    pub(crate) fn index_places(&self) {
        self.places();
    }

    fn places(&self) -> &Places {
        self.places.get_or_init(|| Places::new(self))
    }

    /// Calls `visit` with each small group of triangles that may meet a box, and with the box round the group.
    pub(crate) fn each_group_near(&self, corners: [Vec3; 2], mut visit: impl FnMut(&[u32], &Corners)) {
        let places = self.places();
        places.visit(places.tiers.len() - 1, 0, &corners.map(Vec3A::from), &mut visit);
    }

    /// The numbers of the triangles that may meet a box.
    pub(crate) fn triangles_near(&self, corners: [Vec3; 2]) -> Vec<u32> {
        let mut found = Vec::new();
        self.each_group_near(corners, |group, _| found.extend_from_slice(group));
        found
    }
}
