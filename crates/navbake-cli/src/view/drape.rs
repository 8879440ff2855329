//! Triangles and lines that follow a sector's ground, which need not be flat. Points are in the game's axes.

use navcore::Sector;
use navcore::geometry::distance;

use crate::values::Point;

/// How far the drawing may stray from the ground, in agent heights.
const TOLERANCE: f32 = 0.04;
/// Bounds the work on rough ground: 4,096 pieces for each triangle or line.
const MOST_SPLITS: u32 = 12;

pub(super) struct Drape<'m> {
    sector: Sector<'m>,
    tolerance: f32,
}

impl<'m> Drape<'m> {
    pub(super) fn new(sector: Sector<'m>, agent_height: f32) -> Self {
        Drape { sector, tolerance: TOLERANCE * agent_height }
    }

    pub(super) fn middle(&self) -> Point {
        self.sector.nearest(mean(&self.sector.outline().collect::<Vec<_>>()))
    }

    /// Adds three points for each triangle.
    pub(super) fn fill(&self, out: &mut Vec<Point>) {
        let middle = self.middle();
        self.sides().for_each(|[a, b]| self.triangle([middle, a, b], MOST_SPLITS, out));
    }

    /// Adds two points for each line.
    pub(super) fn outline(&self, out: &mut Vec<Point>) {
        self.sides().for_each(|side| self.line(side, out));
    }

    /// Adds two points for each piece of a line across the sector.
    pub(super) fn line(&self, ends: [Point; 2], out: &mut Vec<Point>) {
        self.split_line(ends, MOST_SPLITS, out);
    }

    fn sides(&self) -> impl Iterator<Item = [Point; 2]> {
        let corners: Vec<Point> = self.sector.outline().collect();
        (0..corners.len()).map(move |n| [corners[n], corners[(n + 1) % corners.len()]])
    }

    fn strays(&self, corners: &[Point]) -> bool {
        let middle = mean(corners);
        distance(middle, self.sector.nearest(middle)) > self.tolerance
    }

    fn split_line(&self, [a, b]: [Point; 2], splits: u32, out: &mut Vec<Point>) {
        if splits == 0 || ![[a, a, b], [a, b, b]].iter().any(|third| self.strays(third)) {
            return out.extend([a, b]);
        }
        let middle = self.sector.nearest(mean(&[a, b]));
        self.split_line([a, middle], splits - 1, out);
        self.split_line([middle, b], splits - 1, out);
    }

    fn triangle(&self, [a, b, c]: [Point; 3], splits: u32, out: &mut Vec<Point>) {
        let mut turns = [[a, b, c], [b, c, a], [c, a, b]];
        if splits == 0 || !(self.strays(&[a, b, c]) || turns.iter().any(|turn| self.strays(&turn[..2]))) {
            return out.extend([a, b, c]);
        }
        turns.sort_by(|p, q| distance(q[0], q[1]).total_cmp(&distance(p[0], p[1])));
        let [a, b, c] = turns[0];
        let middle = self.sector.nearest(mean(&[a, b]));
        self.triangle([a, middle, c], splits - 1, out);
        self.triangle([middle, b, c], splits - 1, out);
    }
}

fn mean(points: &[Point]) -> Point {
    let sum = |axis: usize| points.iter().map(|point| f64::from(point[axis])).sum::<f64>();
    std::array::from_fn(|axis| (sum(axis) / points.len() as f64) as f32)
}
