//! A sector as triangles that follow its ground. Every point here has Y up.

use navcore::{Map, Sector};

use crate::values::Point;

/// In agent heights: how far a triangle may be from the stored ground before it is divided.
const TOLERANCE: f32 = 1.0 / 50.0;
/// In agent radii: how closely the ground is sampled, and the least piece that is divided.
const SPACING: f32 = 0.5;
/// A sector is at most a tile of 255 cells wide, and its ground bends only between cells.
const MOST_SAMPLES_ALONG: usize = 255;
/// This many halvings, shared between two axes, leave pieces of a cell.
const MOST_HALVINGS: u32 = 16;

/// None for a sector that is only a line.
pub(super) fn triangles(map: &Map<'_>, sector: Sector<'_>) -> Vec<[Point; 3]> {
    let (up, spacing) = (map.up(), SPACING * map.agent_radius());
    let ground = |[x, y, z]: Point| [x, up.to_y_up(sector.nearest(up.from_y_up([x, y, z])))[1], z];
    let fits = |[a, b, c]: [Point; 3]| {
        let sides = [(a, b), (b, c), (c, a)].map(|(p, q)| (p[0] - q[0]).hypot(p[2] - q[2]));
        let count = ((sides.into_iter().fold(0.0, f32::max) / spacing) as usize).clamp(2, MOST_SAMPLES_ALONG);
        (1..=count).all(|row| {
            let [from, to] = [b, c].map(|corner| between(a, corner, row as f32 / count as f32));
            let mut samples = (0..=row).map(|sample| between(from, to, sample as f32 / row as f32));
            samples.all(|point| (ground(point)[1] - point[1]).abs() <= TOLERANCE * map.agent_height())
        })
    };
    let outline: Vec<Point> = sector.outline().map(|corner| up.to_y_up(corner)).collect();
    let (mut triangles, mut pending) = (Vec::new(), vec![(outline, 0)]);
    while let Some((piece, halvings)) = pending.pop() {
        let fan = (2..piece.len()).map(|last| [piece[0], piece[last], piece[last - 1]]);
        let [along_x, along_z] = [0, 2].map(|axis| {
            let (low, high) =
                piece.iter().fold((f32::MAX, f32::MIN), |(low, high), p| (low.min(p[axis]), high.max(p[axis])));
            (high - low, axis, low.midpoint(high))
        });
        let (width, axis, middle) = if along_x.0 > along_z.0 { along_x } else { along_z };
        if width <= spacing || halvings == MOST_HALVINGS || fan.clone().all(fits) {
            triangles.extend(fan);
        } else {
            let halves = [1.0, -1.0].map(|side| half(&piece, |point| side * (point[axis] - middle)));
            pending.extend(halves.map(|half| (half.into_iter().map(ground).collect(), halvings + 1)));
        }
    }
    triangles
}

/// The part of a convex outline where `depth` is not negative.
fn half(outline: &[Point], depth: impl Fn(Point) -> f32) -> Vec<Point> {
    let sides = outline.iter().zip(outline.iter().cycle().skip(1));
    let kept = sides.flat_map(|(&from, &to)| {
        let (before, after) = (depth(from), depth(to));
        let crossing = (before * after < 0.0).then(|| between(from, to, before / (before - after)));
        (before >= 0.0).then_some(from).into_iter().chain(crossing)
    });
    kept.collect()
}

fn between(from: Point, to: Point, share: f32) -> Point {
    std::array::from_fn(|axis| from[axis] + (to[axis] - from[axis]) * share)
}
