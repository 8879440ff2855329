//! Traces the outlines of a tile's cells. Outlines follow links, so storeys and spirals never cross each other.

use rapier3d::parry::glamx::IVec2;

use crate::flood::{Grid, Node, Way, flag};

/// A corner of an outline, and the straight run that leaves it with the inside on its left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub node: Node,
    /// In cells from the tile's corner.
    pub from: IVec2,
    pub way: Way,
    pub length: i32,
    /// Whether there is ground across it. Otherwise it is a wall.
    pub open: bool,
    /// Whether the outline turns right to start it, so that the ground is concave here.
    pub reflex: bool,
}

impl Run {
    pub(super) fn direction(&self) -> IVec2 {
        self.way.offset().into()
    }
}

/// Whether the edge that leaves a node has a cell on its left, and a wall or a cut on its right.
#[inline]
pub(super) fn is_outline(flags: u32, way: Way) -> bool {
    flags & way.bit(flag::CELLS) != 0 && (flags & way.right().bit(flag::CELLS) == 0 || flags & way.bit(flag::CUTS) != 0)
}

/// Whether the edge between two nodes has a cell on its right, in this tile or the next.
#[inline]
pub(super) fn has_cell_on_right([from, to]: [u32; 2], way: Way) -> bool {
    from & way.right().bit(flag::CELLS) != 0 || from & to & way.right().bit(flag::BEYOND) != 0
}

/// Traces the outline that an edge is part of, marking each of its edges and listing them in `marked`.
pub(super) fn trace(grid: &mut Grid, start: (Node, Way), marked: &mut Vec<(Node, Way)>) -> Vec<Run> {
    let (mut runs, (mut node, mut way)) = (Vec::<Run>::with_capacity(16), start);
    while grid.flags(node) & way.bit(flag::TRACED) == 0 {
        *grid.flags_mut(node) |= way.bit(flag::TRACED);
        marked.push((node, way));
        let next = grid.follow(node, way);
        let flags = grid.flags(next);
        let open = has_cell_on_right([grid.flags(node), flags], way);
        match runs.last_mut() {
            Some(run) if run.way == way && run.open == open => run.length += 1,
            _ => runs.push(Run { node, from: grid.cells(node).into(), way, length: 1, open, reflex: false }),
        }
        // Turning left first keeps cells that touch only at a corner apart.
        let Some(onward) = [way.left(), way, way.right(), way.back()].into_iter().find(|&way| is_outline(flags, way))
        else {
            return Vec::new();
        };
        (node, way) = (next, onward);
    }
    if (node, way) != start {
        return Vec::new();
    }
    if let [first, .., last] = &mut runs[..]
        && (first.way, first.open) == (last.way, last.open)
    {
        *first = Run { length: first.length + last.length, ..*last };
        runs.pop();
    }
    let mut before = runs[runs.len() - 1].way;
    for run in &mut runs {
        run.reflex = run.way == std::mem::replace(&mut before, run.way).right();
    }
    runs
}

/// Whether an outline goes round an obstacle, and not round ground.
pub(super) fn is_hole(runs: &[Run]) -> bool {
    let before = runs.iter().cycle().skip(runs.len().saturating_sub(1));
    let left_turns = runs.iter().zip(before).filter(|(run, before)| run.way == before.way.left()).count();
    left_turns < runs.iter().filter(|run| run.reflex).count()
}
