//! Triangles round curved shapes. Every circle becomes a polygon whose sides touch it, so no shape shrinks.

use std::f32::consts::{PI, TAU};

use rapier3d::parry::math::{Vec2, Vec3};
use rapier3d::parry::transformation::try_convex_hull;

use crate::angle;

/// The least and most sides of a circle. The count is a multiple of four, so that a side faces along each axis.
const SIDES: [f32; 2] = [8.0, 128.0];

pub(crate) const NOT_FINITE: &str = "its position or its size is not finite";

pub(crate) type Triangles = Vec<[Vec3; 3]>;

/// A polygon round the unit circle, fine enough for one shape.
pub(crate) struct Circle(Vec<Vec2>);

impl Circle {
    pub(crate) fn new(radius: f32, tolerance: f32) -> Self {
        // A ball's corners stand out twice over, by the radius times tan² of half a side's angle.
        let sides = (PI / libm::atanf((tolerance / radius.abs()).sqrt()) / 4.0).ceil() * 4.0;
        let sides = if sides.is_nan() { SIDES[0] } else { sides.clamp(SIDES[0], SIDES[1]) };
        let corner = |index: u32| angle::direction(TAU * (index as f32 + 0.5) / sides) / libm::cosf(PI / sides);
        Self((0..sides as u32).map(corner).collect())
    }

    /// Half the polygon, from the bottom to the top, as distances from the axis and heights.
    fn arc(&self, radius: f32) -> Vec<Vec2> {
        self.0[..self.0.len() / 2].iter().map(|corner| -corner.perp() * radius).collect()
    }

    /// Turns a profile about the Y axis, and closes both ends. All faces look out. `place` then moves each corner.
    fn revolve(&self, profile: &[Vec2], place: impl Fn(Vec3) -> Vec3) -> Triangles {
        let ring = |at: &Vec2| self.0.iter().map(|way| place(Vec3::new(way.x * at.x, at.y, way.y * at.x))).collect();
        let (rings, sides): (Vec<Vec<Vec3>>, _) = (profile.iter().map(ring).collect(), self.0.len());
        let mut triangles = Vec::new();
        for (low, high) in rings.iter().zip(&rings[1..]) {
            for (this, next) in (0..sides).map(|side| (side, (side + 1) % sides)) {
                triangles.extend([[low[this], high[this], high[next]], [low[this], high[next], low[next]]]);
            }
        }
        let (bottom, top) = (&rings[0], &rings[rings.len() - 1]);
        triangles.extend((2..sides).map(|corner| [bottom[0], bottom[corner - 1], bottom[corner]]));
        triangles.extend((2..sides).map(|corner| [top[0], top[corner], top[corner - 1]]));
        triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        triangles
    }

    /// A box with a border all round it: a ball whose eighths are moved apart. A ball and a capsule are such boxes.
    pub(crate) fn round_box(&self, half: Vec3, border: f32) -> Triangles {
        self.revolve(&self.arc(1.0), |corner| corner * border + corner.signum() * half)
    }

    pub(crate) fn cylinder(&self, half_height: f32, radius: f32, border: f32) -> Triangles {
        let rim = |at: Vec2| at * border + Vec2::new(radius, half_height * at.y.signum());
        self.revolve(&self.arc(1.0).into_iter().map(rim).collect::<Vec<_>>(), |corner| corner)
    }

    /// A cylinder whose bottom and top have their own radii.
    pub(crate) fn tapered_cylinder(&self, half_height: f32, [bottom, top]: [f32; 2]) -> Triangles {
        self.revolve(&[Vec2::new(bottom, -half_height), Vec2::new(top, half_height)], |corner| corner)
    }

    /// The hull of two balls on the Y axis, each with its own radius.
    pub(crate) fn tapered_capsule(&self, half_height: f32, [bottom, top]: [f32; 2]) -> Triangles {
        let lean = ((bottom - top) / (2.0 * half_height).max(f32::MIN_POSITIVE)).clamp(-1.0, 1.0);
        let arc = self.arc(1.0);
        let split = furthest(&arc, Vec2::new((1.0 - lean * lean).sqrt(), lean));
        let lower = arc[..=split].iter().map(|&at| at * bottom - Vec2::Y * half_height);
        let upper = arc[split..].iter().map(|&at| at * top + Vec2::Y * half_height);
        self.revolve(&lower.chain(upper).collect::<Vec<_>>(), |corner| corner)
    }

    pub(crate) fn cone(&self, half_height: f32, radius: f32, border: f32) -> Triangles {
        let (arc, outward) = (self.arc(border), Vec2::new(2.0 * half_height, radius));
        // The slanting side leaves the rim's border, and meets the tip's, at the corner that stands out furthest.
        let split = furthest(&arc, outward);
        let rim = arc[..=split].iter().map(|&at| at + Vec2::new(radius, -half_height));
        let tip = arc[split..].iter().map(|&at| at + Vec2::Y * half_height);
        self.revolve(&rim.chain(tip).collect::<Vec<_>>(), |corner| corner)
    }

    /// The hull of some points, with a border all round it.
    pub(crate) fn round_hull(&self, points: &[Vec3], border: f32) -> Result<Triangles, String> {
        let around = |at: Vec2| self.0.iter().map(move |way| Vec3::new(way.x * at.x, at.y, way.y * at.x));
        let ball: Vec<Vec3> = self.arc(border).into_iter().flat_map(around).collect();
        let cloud: Vec<Vec3> = points.iter().flat_map(|&point| ball.iter().map(move |&by| point + by)).collect();
        hull(&cloud)
    }
}

/// The place in a list of the corner that stands out furthest one way.
fn furthest(corners: &[Vec2], way: Vec2) -> usize {
    (0..corners.len()).fold(0, |best, at| if (corners[at] - corners[best]).dot(way) > 0.0 { at } else { best })
}

pub(crate) fn hull(points: &[Vec3]) -> Result<Triangles, String> {
    if !points.iter().all(|point| point.is_finite()) {
        return Err(NOT_FINITE.into());
    }
    try_convex_hull(points).map(unindexed).map_err(|error| format!("it has no hull: {error}"))
}

pub(crate) fn unindexed((vertices, indices): (Vec<Vec3>, Vec<[u32; 3]>)) -> Triangles {
    indices.iter().map(|corners| corners.map(|index| vertices[index as usize])).collect()
}
