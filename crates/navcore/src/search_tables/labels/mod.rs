//! Hub labels (Cohen, Halperin, Kaplan and Zwick, 2003), over the points of a nested dissection.
//!
//! A point's label is its distance to each hub of the cuts that surround it, the highest cut first. So two labels begin
//! with the same hubs, and the least sum over those is the distance between the two points. With each distance goes the
//! next point on the way to that hub.

mod filling;
mod lookup;

use alloc::vec::Vec;

pub(super) use filling::Filling;
pub(crate) use lookup::{Goal, Place, Scratch};

use super::dissection::TreePlace;
use super::flood::Direction;
use super::graph::Lists;

/// Distances are added and compared eight at a time.
const LANES: usize = 8;
type Lanes = [i16; LANES];
/// The distance to a hub that cannot be reached. Sums saturate at it.
const FAR: i16 = i16::MAX;
/// The pointer of a point that is on the hub's own portal.
const AT_HUB: u16 = u16::MAX;
/// Pointers are 16 bits, and hold a point with the side that it is crossed from.
pub(super) const MOST_POINTS: u32 = AT_HUB as u32 / 2;

#[derive(Clone, Debug, Default)]
pub(crate) struct Labels {
    /// By sector: its place in the tree, and the parts that hold it, the largest first.
    leaves: Vec<TreePlace>,
    ancestors: Lists<Ancestor>,
    parts: Vec<PartLabels>,
    points: Vec<PointLabels>,
    /// The ways to the hubs, and then, if leaps are one-way, the ways from them.
    ways: Vec<Ways>,
    /// The length that 1 stands for in a label.
    unit: f32,
    /// Points are at most this far apart along a portal.
    pub spacing: f32,
    pub leaps: Leaps,
}

crate::saved!(Labels { leaves, ancestors, parts, points, ways, unit, spacing, leaps });

/// How the labels count jumps, drops and custom portals.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Leaps {
    /// The map has none.
    #[default]
    None,
    /// As they are, which takes labels for each direction.
    OneWay,
    /// As if each could also be taken backward. That halves the memory, but a way must then be checked.
    TwoWay,
}

crate::saved!(
    enum Leaps {
        None,
        OneWay,
        TwoWay,
    }
);

impl Leaps {
    /// The floods that are made from each hub.
    pub(super) fn directions(self) -> &'static [Option<Direction>] {
        if self == Self::OneWay { &[Some(Direction::ToSource), Some(Direction::FromSource)] } else { &[None] }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Ancestor {
    part: u16,
    /// How many hubs it has, with those of the parts above.
    hubs: u16,
}

crate::saved!(Ancestor { part, hubs });

#[derive(Clone, Copy, Debug)]
struct PartLabels {
    place: TreePlace,
    /// The place in every label of its first hub, which is also its first point.
    first_hub: u32,
    first_point: u32,
    /// Its own points and those of its halves. Each of its hubs has a pointer for each.
    point_count: u32,
    first_pointer: u32,
}

crate::saved!(PartLabels { place, first_hub, first_point, point_count, first_pointer });

#[derive(Clone, Copy, Debug)]
struct PointLabels {
    portal: u32,
    sectors: [u16; 2],
    part: u16,
    is_leap: bool,
    /// Where its label starts in [`Ways::distances`].
    first_lanes: u32,
}

crate::saved!(PointLabels { portal, sectors, part, is_leap, first_lanes });

/// The labels for one direction of travel.
#[derive(Clone, Debug, Default)]
struct Ways {
    /// By sector: the points round it that lead toward hubs.
    exits: Lists<FourExits>,
    /// The first is all [`FAR`], and stands in past the end of a label.
    distances: Vec<Lanes>,
    pointers: Vec<u16>,
}

crate::saved!(Ways { exits, distances, pointers });

/// Four exits side by side, so that their distances are worked out at once. The last may be repeated to fill it.
#[derive(Clone, Copy, Debug, Default)]
struct FourExits {
    x: [f32; 4],
    z: [f32; 4],
    toll: [f32; 4],
    first_lanes: [u32; 4],
    lanes_count: [u16; 4],
    crossing: [u16; 4],
    beyond: [u16; 4],
}

crate::saved!(FourExits { x, z, toll, first_lanes, lanes_count, crossing, beyond });

impl Labels {
    pub(super) fn byte_len(&self) -> usize {
        let ways = |it: &Ways| it.exits.byte_len() + size_of_val(&it.distances[..]) + size_of_val(&it.pointers[..]);
        let tree = size_of_val(&self.leaves[..]) + self.ancestors.byte_len() + size_of_val(&self.parts[..]);
        tree + size_of_val(&self.points[..]) + self.ways.iter().map(ways).sum::<usize>()
    }
}
