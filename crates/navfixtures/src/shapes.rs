//! The shapes that levels are made of.

use crate::{Builder, Point, turn};

/// How thick a spiral's treads are, in metres: enough to hide the riser of any walkable step.
const TREAD_THICKNESS: f32 = 0.3;

impl Builder {
    /// A level rectangle with no thickness, from `min` to `max` on the plan, at height `y`.
    pub fn floor(self, min: [f32; 2], max: [f32; 2], y: f32) -> Self {
        self.quad(rectangle(min, max, y))
    }

    /// A closed box between two corners.
    pub fn block(self, min: Point, max: Point) -> Self {
        self.prism(rectangle([min[0], min[2]], [max[0], max[2]], max[1]), [min[1]; 4])
    }

    /// A block with a doorway through its thinner side. The doorway rises `height` from the base, and
    /// `span` gives its two ends along the longer side, as coordinates.
    pub fn doorway(self, min: Point, max: Point, span: [f32; 2], height: f32) -> Self {
        let axis = if max[0] - min[0] >= max[2] - min[2] { 0 } else { 2 };
        let part = |level: Self, from: f32, to: f32, base: f32| {
            let (mut min, mut max) = (min, max);
            (min[axis], max[axis], min[1]) = (from, to, base);
            level.block(min, max)
        };
        let level = part(self, min[axis], span[0], min[1]);
        let level = part(level, span[0], span[1], min[1] + height);
        part(level, span[1], max[axis], min[1])
    }

    /// A wall at any angle, whose foot is centred on the line between two points.
    /// With a `thickness` of zero it is a single face.
    pub fn wall(self, from: Point, to: Point, height: f32, thickness: f32) -> Self {
        let raised = |[x, y, z]: Point| [x, y + height, z];
        if thickness == 0.0 {
            return self.quad([from, to, raised(to), raised(from)]);
        }
        let foot = strip(from, to, thickness);
        self.prism(foot.map(raised), foot.map(|corner| corner[1]))
    }

    /// A sloping or level strip with no thickness, centred on the line between two points.
    pub fn ramp(self, from: Point, to: Point, width: f32) -> Self {
        self.quad(strip(from, to, width))
    }

    /// A solid straight flight of equal steps. The first riser stands at `foot`, and the last tread
    /// is level with `head` and ends there.
    pub fn stairs(self, foot: Point, head: Point, width: f32, steps: u32) -> Self {
        let along = |axis: usize, step: u32| mix(foot[axis], head[axis], step, steps);
        (0..steps).fold(self, |level, step| {
            let y = along(1, step + 1);
            let [near, far] = [step, step + 1].map(|edge| [along(0, edge), y, along(2, edge)]);
            level.prism(strip(near, far, width), [foot[1]; 4])
        })
    }

    /// A spiral stair of equal treads between two `radii`, inner then outer, round the upright line
    /// through `centre`. The first riser points along +X. The stair sweeps `degrees` as [`turn`]
    /// does (through -Z first when positive), and its last tread is `rise` above `centre`.
    pub fn spiral(self, centre: Point, radii: [f32; 2], rise: f32, degrees: f32, steps: u32) -> Self {
        let [inner, outer] = radii;
        (0..steps).fold(self, |level, step| {
            let y = centre[1] + mix(0.0, rise, step + 1, steps);
            let corner = |radius: f32, edge: u32| {
                let [x, _, z] = turn([radius, 0.0, 0.0], mix(0.0, degrees, edge, steps));
                [centre[0] + x, y, centre[2] + z]
            };
            let (a, b) = if degrees > 0.0 { (step, step + 1) } else { (step + 1, step) };
            let tread = [corner(inner, a), corner(outer, a), corner(outer, b), corner(inner, b)];
            level.prism(tread, [y - TREAD_THICKNESS; 4])
        })
    }

    /// Ground from `min` to `max` on the plan, with `height(x, z)` sampled about every `spacing`.
    pub fn terrain(mut self, min: [f32; 2], max: [f32; 2], spacing: f32, height: impl Fn(f32, f32) -> f32) -> Self {
        let [columns, rows] = [0, 1].map(|axis| ((max[axis] - min[axis]) / spacing).round().max(1.0) as u32);
        let corner = |column: u32, row: u32| {
            let (x, z) = (mix(min[0], max[0], column, columns), mix(min[1], max[1], row, rows));
            [x, height(x, z), z]
        };
        for row in 0..rows {
            for column in 0..columns {
                self = self.quad([(0, 0), (0, 1), (1, 1), (1, 0)].map(|(dx, dz)| corner(column + dx, row + dz)));
            }
        }
        self
    }

    /// A closed solid under an upward face, reaching down to a height for each corner.
    fn prism(self, top: [Point; 4], base: [f32; 4]) -> Self {
        let low = |corner: usize| [top[corner][0], base[corner], top[corner][2]];
        let capped = self.quad(top).quad([3, 2, 1, 0].map(low));
        (0..4).fold(capped, |level, a| {
            let b = (a + 1) % 4;
            level.quad([top[a], low(a), low(b), top[b]])
        })
    }
}

/// The value `part / whole` of the way from `from` to `to`, exact at both ends.
fn mix(from: f32, to: f32, part: u32, whole: u32) -> f32 {
    let share = f64::from(part) / f64::from(whole);
    (f64::from(from) * (1.0 - share) + f64::from(to) * share) as f32
}

/// The corners of a level rectangle that faces up.
fn rectangle(min: [f32; 2], max: [f32; 2], y: f32) -> [Point; 4] {
    [[min[0], y, min[1]], [min[0], y, max[1]], [max[0], y, max[1]], [max[0], y, min[1]]]
}

/// The corners of an upward face that is centred on a line.
fn strip(from: Point, to: Point, width: f32) -> [Point; 4] {
    let (dx, dz) = (to[0] - from[0], to[2] - from[2]);
    let length = (dx * dx + dz * dz).sqrt();
    assert!(length > 0.0, "{from:?} and {to:?} are one place on the plan, so the shape has no direction");
    let beside = |[x, y, z]: Point, offset: f32| [x - dz / length * offset, y, z + dx / length * offset];
    let half = width / 2.0;
    [beside(from, -half), beside(from, half), beside(to, half), beside(to, -half)]
}
