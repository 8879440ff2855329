//! Measures the ground under a line of flight.

use rapier3d::parry::glamx::{Vec2, Vec3, Vec3Swizzles};

use super::site::Site;

/// The ground is felt at places this many radii apart. Anything narrower is a slot.
const STRIDE: f32 = 0.5;
/// An edge is found by halving a stride this many times.
const HALVINGS: usize = 5;

/// The line under a flight. Only floors from `bottom` up to `top` count, where `top` is given the share of the way.
struct Line<F> {
    from: Vec2,
    to: Vec2,
    bottom: f32,
    top: F,
}

impl<F: Fn(f32) -> f32> Line<F> {
    fn has_floor(&self, site: &mut Site<'_, '_>, share: f32) -> bool {
        !site.floors(self.from.lerp(self.to, share), [self.bottom, (self.top)(share)]).is_empty()
    }

    /// Going in from one end, 0 or 1, the share of the way at which there is first no floor.
    fn edge(&self, site: &mut Site<'_, '_>, end: f32) -> Option<f32> {
        let strides = (self.from.distance(self.to) / (STRIDE * site.body.radius)).ceil();
        let share = |count: u32| (end - count as f32 / strides).abs();
        // The body stands at each end, so there is floor for a radius.
        let count = ((1.0 / STRIDE) as u32..strides as u32).find(|&count| !self.has_floor(site, share(count)))?;
        let mut void = share(count);
        let mut solid = share(count - 1);
        for _ in 0..HALVINGS {
            let middle = (void + solid) / 2.0;
            *if self.has_floor(site, middle) { &mut solid } else { &mut void } = middle;
        }
        Some(void)
    }
}

/// From edge to edge, the width of what is too low to stand on between two places. Floors above `top` do not count.
pub(super) fn width(site: &mut Site<'_, '_>, [from, to]: [Vec3; 2], top: impl Fn(f32) -> f32) -> f32 {
    let line = Line { from: from.xz(), to: to.xz(), bottom: from.y.min(to.y) - site.body.step, top };
    let Some(near) = line.edge(site, 0.0) else { return 0.0 };
    (line.edge(site, 1.0).unwrap_or(near) - near) * line.from.distance(line.to)
}

/// The share of the way between two places at which the floor of the first ends, if it does.
pub(super) fn brink(site: &mut Site<'_, '_>, [from, to]: [Vec3; 2]) -> Option<f32> {
    let step = site.body.step;
    Line { from: from.xz(), to: to.xz(), bottom: from.y - step, top: |_| from.y + step }.edge(site, 0.0)
}
