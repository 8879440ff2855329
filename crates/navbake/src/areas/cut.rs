//! Straight cuts through convex outlines. Points are ticks from the map's origin, and are not rounded.

use navcore::geometry::{DividedSpan, clip, crossing, divide_span};
use rapier3d::parry::glamx::DVec2;

/// A point within this many ticks of a line is on it, since rounding would move it as far.
pub(super) const ON_LINE: f64 = 0.5;

/// A line that has an inside and an outside.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    /// Of length 1, pointing out.
    pub normal: DVec2,
    pub offset: f64,
}

/// Where an outline lies.
pub(super) enum Side {
    Inside,
    Outside,
    Both,
}

/// How an outline divides into what is in an area and what is not: a binary space partition.
pub(super) enum Division {
    /// Whether all of it is in the area.
    Whole(bool),
    /// The inside of the line, then the outside.
    Cut(Line, Box<[Division; 2]>),
}

impl Line {
    pub(super) fn through(point: DVec2, normal: DVec2) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// Across the middle of an outline's longer extent.
    pub(super) fn halving(outline: &[DVec2]) -> Self {
        let [low, high] = bounds(outline);
        Self::through(low.midpoint(high), if high.x - low.x > high.y - low.y { DVec2::X } else { DVec2::Y })
    }

    /// How far outside a point is.
    pub(super) fn beyond(&self, point: DVec2) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// Where a stretch passes from one side to the other, if it does.
    pub(super) fn crossing(&self, [from, to]: [DVec2; 2]) -> Option<DVec2> {
        crossing([self.beyond(from), self.beyond(to)], ON_LINE).map(|t| from.lerp(to, t))
    }

    pub(super) fn divide(&self, ends: [DVec2; 2]) -> DividedSpan {
        divide_span(ends.map(|end| self.beyond(end)), ON_LINE, [0.0, 1.0])
    }

    pub(super) fn side_of(&self, outline: &[DVec2]) -> Side {
        let reaches = |sign: f64| outline.iter().any(|&corner| sign * self.beyond(corner) > ON_LINE);
        match (reaches(-1.0), reaches(1.0)) {
            (true, true) => Side::Both,
            (true, false) => Side::Inside,
            (false, _) => Side::Outside,
        }
    }

    /// The inside and outside of an outline. Both have the corners that are on the line.
    pub(super) fn split(&self, outline: &[DVec2]) -> [Vec<DVec2>; 2] {
        [1.0, -1.0].map(|sign| {
            let mut half = Vec::new();
            clip(outline, ON_LINE, |at| sign * self.beyond(at), DVec2::lerp, |at| half.push(at));
            half
        })
    }
}

impl Division {
    /// Cuts an outline, and divides each half further. The cut is not made if both halves come out alike.
    pub(super) fn by(line: Line, outline: &[DVec2], mut divide: impl FnMut(&[DVec2], bool) -> Self) -> Self {
        match line.side_of(outline) {
            Side::Inside => divide(outline, true),
            Side::Outside => divide(outline, false),
            Side::Both => {
                let [inside, outside] = line.split(outline);
                match [divide(&inside, true), divide(&outside, false)] {
                    [Self::Whole(first), Self::Whole(second)] if first == second => Self::Whole(first),
                    halves => Self::Cut(line, Box::new(halves)),
                }
            }
        }
    }

    /// Leaves out what is outside any of the lines, and lets `rest` divide what remains.
    pub(super) fn within(lines: &[Line], outline: &[DVec2], rest: &dyn Fn(&[DVec2]) -> Self) -> Self {
        let Some((&line, others)) = lines.split_first() else { return rest(outline) };
        Self::by(
            line,
            outline,
            |half, inside| if inside { Self::within(others, half, rest) } else { Self::Whole(false) },
        )
    }
}

pub(super) fn sides(outline: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + '_ {
    (0..outline.len()).map(|index| [outline[index], outline[(index + 1) % outline.len()]])
}

pub(super) fn bounds(points: &[DVec2]) -> [DVec2; 2] {
    points.iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], &point| [low.min(point), high.max(point)])
}
