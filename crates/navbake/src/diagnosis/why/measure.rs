//! Feels along an abler agent's way with rays, for what the real agent cannot pass. Nothing else is ever named.

use std::f32::consts::PI;

use rapier3d::parry::math::{Vec2, Vec3};

use super::limit::Limit;
use crate::Agent;
use crate::angle;
use crate::diagnosis::gauge::{Gauge, Hit};
use crate::diagnosis::standing::LIFT;

/// The points of a way are this many radii apart, which finds a thin rail.
pub(super) const STRIDE: f32 = 1.0 / 16.0;
/// A ledge that is no deeper than this many strides is part of a face, not a tread.
const TREAD: usize = 4;
/// A passage is measured in this many directions.
const DIRECTIONS: u8 = 24;
/// The floor is felt for an edge at places this many radii apart, and then by halving.
const EDGE_STRIDE: f32 = 0.25;
const EDGE_HALVINGS: usize = 5;
/// A size must pass its limit by this share, which is more than rounding.
const MARGIN: f32 = 0.004;

/// A point of a way, with Y up.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub at: Vec3,
    pub is_on_foot: bool,
}

/// A size that is beyond one of the agent's limits, and where it was measured.
#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub limit: Limit,
    pub size: f32,
    pub at: Vec3,
    /// How many strides along the way it is.
    pub order: usize,
}

impl Finding {
    /// Stands for a place that a smaller body gets through, though no ray shows the agent to be too large for it.
    pub(super) fn too_tight(agent: &Agent, at: Vec3) -> Self {
        Self { limit: Limit::Width, size: 2.0 * agent.radius, at, order: 0 }
    }

    pub(super) fn is_too_tight(&self, agent: &Agent) -> bool {
        self.limit == Limit::Width && self.size == 2.0 * agent.radius
    }
}

pub(super) struct Measure<'a> {
    gauge: Gauge<'a>,
    agent: &'a Agent,
    way: &'a [Step],
    /// What is under each step.
    floors: Vec<Option<Hit>>,
}

impl<'a> Measure<'a> {
    /// `eased` is the agent whose way it is.
    pub(super) fn new(gauge: Gauge<'a>, agent: &'a Agent, eased: &Agent, way: &'a [Step]) -> Self {
        let floor = |step: &Step| match step.is_on_foot {
            // A map smooths its heights over an edge.
            true => gauge.floor(step.at, (eased.height / 2.0).max(eased.step), eased.step + eased.radius),
            false => gauge.floor(step.at, eased.step, eased.drop + eased.jump_height + agent.height),
        };
        Self { gauge, agent, way, floors: way.iter().map(floor).collect() }
    }

    /// The first thing on the way that easing a limit would have got the agent past.
    pub(super) fn first(&self, limit: Limit) -> Option<Finding> {
        match limit {
            Limit::Step => self.face(),
            Limit::Width => self.least_nearby(|order| self.passage(order)),
            Limit::Height => self.least_nearby(|order| self.ceiling(order)),
            Limit::Slope => self.slope(),
            Limit::JumpHeight | Limit::JumpDistance | Limit::Drop => self.leap(limit),
        }
    }

    fn ground(&self, order: usize) -> Option<Hit> {
        self.floors[order].filter(|_| self.way[order].is_on_foot)
    }

    /// A rise or fall between two treads that is too high, and nearly sheer.
    fn face(&self) -> Option<Finding> {
        let Agent { radius, step, jump_height, drop, .. } = *self.agent;
        let points: Vec<_> = (0..self.way.len()).filter_map(|order| Some((order, self.ground(order)?.point))).collect();
        let sheerness = |pair: &[(usize, Vec3)]| {
            let rise = pair[1].1.y - pair[0].1.y;
            let is_sheer = rise.abs() > 3.0 * STRIDE * radius && pair[1].0 - pair[0].0 <= 2 * TREAD;
            if is_sheer { rise.signum() } else { 0.0 }
        };
        let sheer: Vec<f32> = points.windows(2).map(sheerness).collect();
        (0..sheer.len()).filter(|&first| sheer[first] != 0.0).find_map(|first| {
            let mut last = first;
            while let Some(next) = (last + 1..sheer.len().min(last + TREAD)).find(|&next| sheer[next] == sheer[first]) {
                last = next;
            }
            let ((order, at), (_, beyond)) = (points[first], points[last + 1]);
            let size = (beyond.y - at.y).abs();
            let (leap, most) = if beyond.y > at.y { (Limit::JumpHeight, jump_height) } else { (Limit::Drop, drop) };
            let limit = if most > step && exceeds(size, most) { leap } else { Limit::Step };
            exceeds(size, step).then_some(Finding { limit, size, at, order })
        })
    }

    /// Ground that is too steep, and too high to be a step.
    fn slope(&self) -> Option<Finding> {
        let orders: Vec<usize> = (0..self.way.len()).collect();
        let steep = |order: usize| self.ground(order).filter(|floor| exceeds(floor.degrees(), self.agent.slope));
        orders.chunk_by(|&a, &b| steep(a).is_some() == steep(b).is_some()).find_map(|run| {
            let (first, last) = (steep(run[0])?, steep(run[run.len() - 1])?);
            let is_high = (last.point.y - first.point.y).abs() > self.agent.step;
            is_high.then_some(Finding { limit: Limit::Slope, size: first.degrees(), at: first.point, order: run[0] })
        })
    }

    fn leap(&self, limit: Limit) -> Option<Finding> {
        let Agent { step, jump_height, jump_distance, drop, radius, .. } = *self.agent;
        let take_offs = (1..self.way.len()).filter(|&next| self.way[next - 1].is_on_foot && !self.way[next].is_on_foot);
        take_offs.map(|next| next - 1).find_map(|first| {
            let last = (first + 1..self.way.len()).find(|&order| self.way[order].is_on_foot)?;
            let (from, to) = (self.floors[first]?.point, self.floors[last]?.point);
            let height = |order: usize| self.floors[order].map_or(f32::MIN, |floor| floor.point.y);
            let order = (first..last).take_while(|&order| (height(order) - from.y).abs() <= radius / 4.0).last()?;
            let at = self.floors[order]?.point;
            let (limit, size, most) = match limit {
                Limit::JumpHeight => {
                    let rise = (first..=last).map(height).fold(f32::MIN, f32::max) - at.y;
                    (if jump_height > 0.0 { limit } else { Limit::Step }, rise, jump_height.max(step))
                }
                Limit::Drop => {
                    let is_a_step = drop == 0.0 && at.y - to.y <= Limit::Step.range(self.agent)[1];
                    (if is_a_step { Limit::Step } else { limit }, at.y - to.y, drop.max(step))
                }
                _ => {
                    let orders: Vec<usize> = (first..=last).collect();
                    let is_void = |order: usize| height(order) < from.y.min(to.y) - step;
                    let voids = orders.chunk_by(|&a, &b| is_void(a) == is_void(b)).filter(|run| is_void(run[0]));
                    let width =
                        |run: &[usize]| (self.way[run[run.len() - 1]].at - self.way[run[0]].at).with_y(0.0).length();
                    (limit, voids.map(width).reduce(f32::max)? + STRIDE * radius / 2.0, jump_distance.max(radius / 2.0))
                }
            };
            exceeds(size, most).then_some(Finding { limit, size, at, order })
        })
    }

    /// The first finding, or a tighter one within two radii after it.
    fn least_nearby(&self, find: impl Fn(usize) -> Option<Finding>) -> Option<Finding> {
        let first = (0..self.way.len()).find_map(&find)?;
        let later = (first.order + 1..self.way.len()).take((2.0 / STRIDE) as usize).filter_map(find);
        Some(later.fold(first, |best, next| if exceeds(best.size, next.size) { next } else { best }))
    }

    fn headroom(&self, floor: Vec3) -> f32 {
        let lift = LIFT * self.agent.radius;
        let ceiling = self.gauge.cast(floor + Vec3::Y * lift, Vec3::Y, self.agent.height);
        ceiling.map_or(f32::INFINITY, |ceiling| ceiling.distance + lift)
    }

    /// Too little headroom over the floor, at a point of the way or under the body's rim.
    fn ceiling(&self, order: usize) -> Option<Finding> {
        let Agent { radius, height, step, .. } = *self.agent;
        let centre = self.floors[order]?.point;
        let knees = Vec3::Y * step;
        let rim = (0..8u8).filter_map(|eighth| {
            let at = centre + level(f32::from(eighth) * PI / 4.0) * 0.9 * radius;
            Some(self.gauge.floor(at, step, step).filter(|_| self.gauge.is_clear(centre + knees, at + knees))?.point)
        });
        std::iter::once(centre).chain(rim).find_map(|at| {
            let size = self.headroom(at);
            let is_over_the_way = at.y + size > self.way[order].at.y + step;
            (exceeds(height, size) && is_over_the_way).then_some(Finding { limit: Limit::Height, size, at, order })
        })
    }

    /// Walls or edges on both sides that are too close together, with a way on between them in both directions.
    fn passage(&self, order: usize) -> Option<Finding> {
        let (Step { at, is_on_foot }, radius) = (self.way[order], self.agent.radius);
        let at = if is_on_foot { self.floors[order]?.point } else { at };
        let top = self.headroom(at).min(self.agent.height);
        let room = |way: Vec3, most: f32| {
            let to_wall = self.to_wall(at, way, top, most);
            if is_on_foot { self.to_edge(at, way, to_wall) } else { to_wall }
        };
        let spans = (0..2 * DIRECTIONS).filter_map(|direction| {
            let way = level(f32::from(direction) * PI / f32::from(DIRECTIONS));
            let near = Some(room(way, radius)).filter(|&near| near < radius)?;
            Some((near + room(-way, 2.0 * radius), way))
        });
        let (size, across) = spans.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|span| exceeds(2.0 * radius, span.0))?;
        let goes_on = [1.0, -1.0].into_iter().all(|sign| room(across.cross(Vec3::Y) * sign, radius) >= radius);
        goes_on.then_some(Finding { limit: Limit::Width, size, at, order })
    }

    /// How far it is to a wall that is between the knees and `top`, or else `most`.
    fn to_wall(&self, feet: Vec3, way: Vec3, top: f32, most: f32) -> f32 {
        let knees = self.agent.step.min(top / 2.0);
        let hits = [0.02, 0.34, 0.66, 0.98]
            .into_iter()
            .filter_map(|share| self.gauge.cast(feet + Vec3::Y * (knees + share * (top - knees)), way, most));
        hits.filter(|hit| hit.degrees() > self.agent.slope).map(|hit| hit.distance).fold(most, f32::min)
    }

    /// How far the floor goes, or else `most`.
    fn to_edge(&self, feet: Vec3, way: Vec3, most: f32) -> f32 {
        let Agent { radius, step, slope, .. } = *self.agent;
        let has_floor = |along: f32| {
            let reach = step + along * angle::gradient(slope).min(1.0) + LIFT * radius;
            self.gauge.floor(feet + way * along, reach, reach).is_some()
        };
        let stride = EDGE_STRIDE * radius;
        let mut places =
            (1..=(most / stride).ceil() as u32).map(|count| (count as f32 * stride).min(most - LIFT * radius));
        // A crack is no edge.
        let is_void = |&along: &f32| !has_floor(along) && !has_floor(along + 2.0 * stride);
        let Some(mut void) = places.find(is_void) else { return most };
        let mut solid = (void - stride).max(0.0);
        for _ in 0..EDGE_HALVINGS {
            let middle = void.midpoint(solid);
            *if has_floor(middle) { &mut solid } else { &mut void } = middle;
        }
        void
    }
}

fn exceeds(size: f32, limit: f32) -> bool {
    size > limit * (1.0 + MARGIN)
}

fn level(radians: f32) -> Vec3 {
    let Vec2 { x, y } = angle::direction(radians);
    Vec3::new(x, 0.0, y)
}
