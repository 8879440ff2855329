//! Upright boxes, and the arithmetic on them that the oracle needs. It shares nothing with the baker.

use navfixtures::{Builder, turn};

/// A place seen from above.
pub(crate) type Place = [f32; 2];

pub(crate) fn distance(a: Place, b: Place) -> f32 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

pub(crate) fn between(a: Place, b: Place, share: f32) -> Place {
    [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share]
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Solid {
    pub centre: Place,
    half: [f32; 2],
    degrees: f32,
    axis: Place,
    pub bottom: f32,
    pub top: f32,
}

impl Solid {
    pub(crate) fn new(centre: Place, size: [f32; 2], degrees: f32, [bottom, top]: [f32; 2]) -> Self {
        let [x, _, z] = turn([1.0, 0.0, 0.0], degrees);
        Self { centre, half: size.map(|side| side / 2.0), degrees, axis: [x, z], bottom, top }
    }

    pub(crate) fn build(&self) -> Builder {
        let [x, z] = self.half;
        let upright = Builder::new().block([-x, self.bottom, -z], [x, self.top, z]);
        upright.turned(self.degrees).moved([self.centre[0], 0.0, self.centre[1]])
    }

    fn local(&self, at: Place) -> Place {
        let [x, z] = [at[0] - self.centre[0], at[1] - self.centre[1]];
        [x * self.axis[0] + z * self.axis[1], z * self.axis[0] - x * self.axis[1]]
    }

    /// As seen from above. It is 0 inside.
    pub(crate) fn distance(&self, at: Place) -> f32 {
        let local = self.local(at);
        distance([0, 1].map(|axis| (local[axis].abs() - self.half[axis]).max(0.0)), [0.0; 2])
    }

    /// The shares of the way between two places at which a disc starts and stops overlapping it.
    pub(crate) fn overlap(&self, from: Place, to: Place, radius: f32) -> Option<[f32; 2]> {
        let (start, end) = (self.local(from), self.local(to));
        let way = [end[0] - start[0], end[1] - start[1]];
        let in_rectangle = |half: [f32; 2]| {
            let mut shares = [0.0f32, 1.0];
            for axis in 0..2 {
                let [a, b] = [-half[axis], half[axis]].map(|side| (side - start[axis]) / way[axis]);
                shares = [shares[0].max(a.min(b)), shares[1].min(a.max(b))];
            }
            (shares[0] <= shares[1]).then_some(shares)
        };
        let [x, z] = self.half;
        in_rectangle([x + radius, z + radius])?;
        let in_disc = |corner: Place| {
            let offset = [corner[0] - start[0], corner[1] - start[1]];
            let square = way[0] * way[0] + way[1] * way[1];
            let middle = (offset[0] * way[0] + offset[1] * way[1]) / square;
            let spread = middle * middle - (offset[0] * offset[0] + offset[1] * offset[1] - radius * radius) / square;
            let shares = [(middle - spread.sqrt()).max(0.0), (middle + spread.sqrt()).min(1.0)];
            (spread >= 0.0 && shares[0] <= shares[1]).then_some(shares)
        };
        let sides = [[x + radius, z], [x, z + radius]].map(in_rectangle);
        let corners = [[x, z], [x, -z], [-x, z], [-x, -z]].map(in_disc);
        sides.into_iter().chain(corners).flatten().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }
}

/// The highest top that is within `reach` of a place and between two heights.
pub(crate) fn top_near(solids: &[Solid], at: Place, reach: f32, [low, high]: [f32; 2]) -> Option<f32> {
    let near = solids.iter().filter(|solid| (low..=high).contains(&solid.top) && solid.distance(at) <= reach);
    near.map(|solid| solid.top).reduce(f32::max)
}

/// Sixteen places round a circle.
pub(crate) fn ring(centre: Place, radius: f32) -> impl Iterator<Item = Place> {
    let ways = std::iter::successors(Some([1.0f32, 0.0]), |&[x, z]| {
        let (cosine, sine) = (0.923_879_5, 0.382_683_43);
        Some([x * cosine - z * sine, x * sine + z * cosine])
    });
    ways.take(16).map(move |[x, z]| [centre[0] + x * radius, centre[1] + z * radius])
}

/// From its first void to its last, the length of a line that has no top between two heights under it.
/// A void no longer than `slot` is not one.
pub(crate) fn gap(solids: &[Solid], [from, to]: [Place; 2], heights: [f32; 2], slot: f32) -> f32 {
    let slot = slot / distance(from, to);
    let tops = solids.iter().filter(|solid| (heights[0]..=heights[1]).contains(&solid.top));
    let covered: Vec<[f32; 2]> = tops.filter_map(|solid| solid.overlap(from, to, 1e-4)).collect();
    let (mut first, mut last) = (0.0, 1.0);
    for _ in &covered {
        first = covered.iter().filter(|part| part[0] <= first + slot).map(|part| part[1]).fold(first, f32::max);
        last = covered.iter().filter(|part| part[1] >= last - slot).map(|part| part[0]).fold(last, f32::min);
    }
    (last - first).max(0.0) * distance(from, to)
}
