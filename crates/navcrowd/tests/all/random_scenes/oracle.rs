//! Says where a body could get to, by flooding a fine raster of the layout. It uses none of the product's searches.

use navcore::Map;

use super::layout::{Block, Body, Layout, ROOM, ROOMS, Spot, apart, present};

const CELL: f32 = 0.07;
/// That of the baked agent, which is how far units keep from walls.
const WALL_CLEARANCE: f32 = 0.3;
/// A gap within this much of the width that is needed is a matter of opinion.
pub(super) const DOUBT: f32 = 0.16;

/// What stands in a unit's way, apart from the walls.
#[derive(Clone, Default)]
pub(super) struct Barriers<'a> {
    blocks: Vec<Block>,
    /// A closed area keeps out only the feet, so a unit may be right against one.
    doors: Vec<Block>,
    /// Each radius includes the unit's own.
    bodies: Vec<Body>,
    /// A bake drops scraps of ground at turned corners, and a gap beside a body may be just there.
    ground: Option<&'a Map<'a>>,
}

impl<'a> Barriers<'a> {
    pub(super) fn doors_and_crates(layout: &Layout) -> Self {
        Self {
            blocks: present(&layout.crates).collect(),
            doors: present(&layout.shut_doors).collect(),
            ..Self::default()
        }
    }

    pub(super) fn and_bodies(self, bodies: impl Iterator<Item = Body>, own_radius: f32, ground: &'a Map<'a>) -> Self {
        Self {
            ground: Some(ground),
            bodies: bodies.map(|body| Body { radius: body.radius + own_radius, ..body }).collect(),
            ..self
        }
    }

    /// Whether a unit that needs `margin` more room than it has can get from a place to one that is a goal.
    pub(super) fn let_through(&self, layout: &Layout, margin: f32, from: Spot, is_goal: impl Fn(Spot) -> bool) -> bool {
        let size = ROOMS.map(|rooms| rooms as f32 * ROOM);
        let cell_of = |spot: Spot| spot.map(|along| (along / CELL).round() as usize);
        let is_free = |spot: Spot| {
            // A unit may already stand nearer to something than the margin.
            let margin = if apart(spot, from) < 2.0 * DOUBT { -DOUBT } else { margin };
            let clearance = WALL_CLEARANCE + margin;
            let from_doors = if margin < 0.0 { 0.0 } else { clearance };
            (0..2).all(|axis| (clearance..size[axis] - clearance).contains(&spot[axis]))
                && layout.walls.iter().chain(&self.blocks).all(|block| block.distance(spot) >= clearance)
                && (apart(spot, from) < CELL || self.doors.iter().all(|door| door.distance(spot) > from_doors))
                && self.bodies.iter().all(|body| apart(body.at, spot) >= body.radius + margin)
                && self.ground.is_none_or(|map| map.locate_within(layout.point(spot), CELL / 2.0).is_ok())
        };
        let ladders = layout.ladders.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).map(|ends| ends.map(cell_of));
        let ladders = Vec::from_iter(ladders);
        let [columns, rows] = cell_of(size).map(|last| last + 1);
        let mut is_seen = vec![false; columns * rows];
        let mut open = vec![cell_of(from)];
        while let Some([x, z]) = open.pop() {
            let spot = [x as f32 * CELL, z as f32 * CELL];
            if std::mem::replace(&mut is_seen[z * columns + x], true) || !is_free(spot) {
                continue;
            }
            if is_goal(spot) {
                return true;
            }
            open.extend([[x - 1, z], [x + 1, z], [x, z - 1], [x, z + 1]]);
            open.extend(ladders.iter().filter(|ends| ends[0] == [x, z]).map(|ends| ends[1]));
        }
        false
    }
}
