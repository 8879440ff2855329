//! Proves that a point is inside a solid, from the winding of the faces round it.
//!
//! A sealed room is a closed shell too, but its faces look in. So a point is in a solid only if a ray from it, upward
//! and in four level directions, leaves through more backs of faces than it has entered fronts. Any doubt keeps the
//! ground.

use navcore::Up;
use rapier3d::parry::math::Vec3;

use super::crossings::{Ray, tolerance};
use super::winding;
use crate::Level;

/// In tolerances: rays start this far aside, off the round coordinates where triangles meet.
const ASIDE: Vec3 = Vec3::new(7.31, 4.57, 11.93);
/// A median height is taken over at most this many triangles.
const MOST_TOPS: usize = 256;

/// Which side of a face is the outside of a solid.
#[derive(Clone, Copy)]
enum Winding {
    Anticlockwise = 1,
    Clockwise = -1,
}

/// Where a ray leaves a solid.
struct Exit {
    distance: f32,
    /// The distance to the first face that it meets.
    first: f32,
    /// Whether it has entered something else on its way.
    has_met_thing: bool,
    /// Whether it leaves where the level ends.
    is_outermost: bool,
}

/// What is known of all a checker's triangles together, with one way up.
pub(super) struct Outline {
    pub is_clockwise: bool,
    /// Half of them reach no higher than this.
    median_top: f32,
}

impl Outline {
    pub(super) fn new(levels: &[&Level], up: Up) -> Self {
        let top = |corners: [[f32; 3]; 3]| Vec3::from(corners.map(|corner| up.to_y_up(corner)[1])).max_element();
        let mut tops = Vec::new();
        for level in levels {
            let count = level.triangle_count();
            let sample = (0..count).step_by(count.div_ceil(MOST_TOPS));
            tops.extend(sample.map(|index| top(level.triangle(index))));
        }
        tops.sort_unstable_by(f32::total_cmp);
        Self {
            is_clockwise: levels.iter().any(|level| winding::is_clockwise(level, up.from_y_up(Vec3::Y.into()).into())),
            median_top: tops.get(tops.len() / 2).copied().unwrap_or_default(),
        }
    }
}

/// The solids of one level, with one way up.
pub(super) struct Solids<'a> {
    level: &'a Level,
    up: Up,
    outline: &'a Outline,
}

impl<'a> Solids<'a> {
    pub(super) fn new(level: &'a Level, up: Up, outline: &'a Outline) -> Self {
        Self { level, up, outline }
    }

    /// If a game point is inside a solid: how far the next face is along +X. The ray that way is enough if the point
    /// `adjoins` one that is inside.
    pub(super) fn ahead(&self, point: [f32; 3], adjoins: bool) -> Option<f32> {
        let from = Vec3::from(point) + ASIDE * tolerance(self.level);
        if !self.outline.is_clockwise {
            return self.prove(from, Winding::Anticlockwise, adjoins);
        }
        // Boxes and other primitives stay anticlockwise among clockwise meshes. The hollow of a clockwise solid looks
        // like one from within, but its backs and fronts cancel.
        let may_be_primitive = || self.ray(from, Vec3::Y).map(|crossing| crossing.net_backs).sum::<i32>() > 0;
        let in_primitive = || self.prove(from, Winding::Anticlockwise, adjoins).filter(|_| may_be_primitive());
        self.prove(from, Winding::Clockwise, adjoins).or_else(in_primitive)
    }

    fn prove(&self, from: Vec3, winding: Winding, adjoins: bool) -> Option<f32> {
        let cast = |way: Vec3| self.exit(from, way, winding);
        if adjoins {
            return cast(Vec3::X).map(|exit| exit.first);
        }
        let above = cast(Vec3::Y)?;
        let around = [cast(Vec3::X)?, cast(Vec3::NEG_X)?, cast(Vec3::Z)?, cast(Vec3::NEG_Z)?];
        (!self.is_sky_box(from, winding, &above, &around)).then_some(around[0].first)
    }

    /// A box round a whole level is a sky box, however it is wound, if there are things in it. A box as wide as the
    /// level that has most of the level on top of it is the ground.
    fn is_sky_box(&self, from: Vec3, winding: Winding, above: &Exit, around: &[Exit; 4]) -> bool {
        let lid = self.up.to_y_up(from.into())[1] + above.distance;
        let is_over_level = above.is_outermost || lid > self.outline.median_top + 2.0 * tolerance(self.level);
        let has_ground = || self.ray(from, Vec3::NEG_Y).next().is_some_and(|it| it.net_backs * (winding as i32) < 0);
        let has_things = || above.has_met_thing || around.iter().any(|exit| exit.has_met_thing) || has_ground();
        around.iter().all(|exit| exit.is_outermost) && is_over_level && has_things()
    }

    /// `way` is an axis, with Y up.
    fn ray(&self, from: Vec3, way: Vec3) -> Ray<'a> {
        Ray::new(self.level, from, self.up.from_y_up(way.into()).into())
    }

    /// Follows a ray until it has left a solid that it started in.
    fn exit(&self, from: Vec3, way: Vec3, winding: Winding) -> Option<Exit> {
        let ray = self.ray(from, way);
        let outermost = ray.length - tolerance(self.level);
        let mut first = None;
        let mut has_met_thing = false;
        let mut solids_left = 0;
        for crossing in ray {
            let distance = crossing.distance;
            let first = *first.get_or_insert(distance);
            solids_left += crossing.net_backs * winding as i32;
            has_met_thing |= solids_left < 0;
            if solids_left > 0 {
                return Some(Exit { distance, first, has_met_thing, is_outermost: distance >= outermost });
            }
        }
        None
    }
}
