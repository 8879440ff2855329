//! Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, 2011).

use navcore::geometry::{Vec2, sqrt};

use super::Disc;

/// When no velocity meets every limit, the least easing that lets one is found by halving this many times.
const HALVINGS: usize = 6;

/// The velocities `v` with `normal · v >= offset`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    pub normal: Vec2,
    pub offset: f32,
}

/// What keeps `own` from touching `other` for `horizon` seconds, if the other does its share.
///
/// It passes on the nearer side, unless it is given one: 1 to pass to the left of the other, and -1 to the right.
#[inline]
pub(super) fn limit(own: &Disc, other: &Disc, horizon: f32, side: Option<f32>) -> Option<Limit> {
    let apart = other.at - own.at;
    let closing = own.velocity - other.velocity;
    let radii = own.radius + other.radius;
    let tangent = apart.dot(apart) - radii * radii;
    // The velocities that collide form a cone with a round tip. `normal` points out of it, at its nearest edge.
    let from_tip = closing - apart * (1.0 / horizon);
    let along = from_tip.dot(apart);
    let is_by_tip = along < 0.0 && along * along > radii * radii * from_tip.dot(from_tip);
    let (normal, depth) = if tangent <= 0.0 {
        let normal = apart.unit()? * -1.0;
        (normal, -closing.dot(normal))
    } else if is_by_tip && (side.is_none() || from_tip.length() > radii / horizon) {
        (from_tip.unit()?, radii / horizon - from_tip.length())
    } else {
        let side = side.unwrap_or(if apart.cross(from_tip) > 0.0 { 1.0 } else { -1.0 });
        let normal = (apart * sqrt(tangent) + apart.left() * (side * radii)).unit()?.left() * side;
        (normal, -closing.dot(normal))
    };
    // The one that gives way less also has more of any slack, or it would have to keep up whatever speed it has.
    let share = if depth > 0.0 || other.is_obstacle() { own.share(other) } else { other.share(own) };
    Some(Limit { normal, offset: normal.dot(own.velocity) + share * depth })
}

/// The velocity nearest to `wanted`, of at most `speed`, that meets the limits. If none does, they are all eased alike.
pub(super) fn velocity(limits: &[Limit], wanted: Vec2, speed: f32) -> Vec2 {
    nearest(limits, 0.0, wanted, speed).unwrap_or_else(|| {
        let mut range = [0.0, limits.iter().fold(0.0, |most, limit| limit.offset.max(most))];
        let mut best = Vec2::ZERO;
        for _ in 0..HALVINGS {
            let easing = (range[0] + range[1]) / 2.0;
            let found = nearest(limits, easing, wanted, speed);
            range[usize::from(found.is_some())] = easing;
            best = found.unwrap_or(best);
        }
        best
    })
}

/// Takes the limits one at a time. Where one is broken, the best velocity lies on its edge.
fn nearest(limits: &[Limit], easing: f32, wanted: Vec2, speed: f32) -> Option<Vec2> {
    let mut best = wanted.at_most(speed);
    for (index, limit) in limits.iter().enumerate() {
        let offset = limit.offset - easing;
        if limit.normal.dot(best) >= offset {
            continue;
        }
        let foot = limit.normal * offset;
        let along = limit.normal.left();
        let half = sqrt(Some(speed * speed - offset * offset).filter(|&square| square >= 0.0)?);
        let mut range = [-half, half];
        for earlier in &limits[..index] {
            let rate = earlier.normal.dot(along);
            let lack = earlier.offset - easing - earlier.normal.dot(foot);
            if rate > 0.0 {
                range[0] = range[0].max(lack / rate);
            } else if rate < 0.0 {
                range[1] = range[1].min(lack / rate);
            } else if lack > 0.0 {
                return None;
            }
        }
        best = (range[0] <= range[1]).then(|| foot + along * along.dot(wanted).clamp(range[0], range[1]))?;
    }
    Some(best)
}
