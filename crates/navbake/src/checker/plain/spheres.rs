//! Casts a cylinder with an engine that casts only spheres.
//!
//! The box round the cylinder is halved again and again, wherever the sphere round a piece touches something. The
//! spheres always cover the whole cylinder, so nothing that it touches is missed.

use rapier3d::parry::math::Vec3;

use crate::Sweep;

/// Whether a sphere of some radius touches anything between two points.
type Cast<'a> = dyn Fn([f32; 3], [f32; 3], f32) -> bool + 'a;

/// True if the cylinder touches anything, and false if one that is `overshoot` larger all round does not.
pub(super) fn touch(sweep: &Sweep, overshoot: f32, cast: &Cast<'_>) -> bool {
    let half = Vec3::new(sweep.radius, sweep.height / 2.0, sweep.radius);
    piece_touches(sweep, [Vec3::Y * half.y, half], overshoot, cast)
}

/// `centre` is measured from the middle of the cylinder's underside.
fn piece_touches(sweep: &Sweep, [centre, half]: [Vec3; 2], overshoot: f32, cast: &Cast<'_>) -> bool {
    if (centre.abs() - half).max(Vec3::ZERO).with_y(0.0).length() > sweep.radius {
        return false;
    }
    let (radius, [from, to]) = (half.length(), [sweep.from, sweep.to].map(|end| (Vec3::from(end) + centre).into()));
    if !cast(from, to, radius) {
        return false;
    }
    let outside = (centre.with_y(0.0).length() - sweep.radius).max(-centre.y).max(centre.y - sweep.height);
    if outside + radius <= overshoot || !(outside + radius).is_finite() {
        return true;
    }
    let shift = Vec3::AXES[half.max_position()] * half / 2.0;
    [centre - shift, centre + shift].into_iter().any(|at| piece_touches(sweep, [at, half - shift], overshoot, cast))
}

#[cfg(all(test, checkout))]
mod tests {
    use super::*;

    #[test]
    fn spheres_find_every_point_in_the_cylinder_and_none_far_outside() {
        let (sweep, mut random) = (Sweep::new([0.0; 3], [0.0; 3], 0.3, 1.4), navfixtures::Random::new(1));
        for _ in 0..20_000 {
            let [x, y, z] = [(); 3].map(|()| random.below(2001) as f32 / 1000.0 - 1.0);
            let point = Vec3::new(0.4 * x, 0.7 + 0.8 * y, 0.4 * z);
            let outside = (point.with_y(0.0).length() - 0.3).max(-point.y).max(point.y - 1.4);
            let found = touch(&sweep, 0.03, &|centre, _, radius| point.distance(centre.into()) <= radius + 1e-6);
            assert!(if found { outside <= 0.0301 } else { outside > 0.0 }, "{point}");
        }
    }
}
