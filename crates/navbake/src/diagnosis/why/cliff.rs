//! Finds a sheer rise or fall between the two sides with rays alone. Baking for a jump of any height would be slow.

use navcore::Sector;
use rapier3d::parry::math::Vec3;

use super::limit::Limit;
use super::measure::Finding;
use super::sides::Side;
use crate::Agent;
use crate::diagnosis::gauge::Gauge;
use crate::diagnosis::middle;

/// The edges of sectors are tried at places this many radii apart, and at no more than this many places on each side.
const SPACING: f32 = 2.0;
const MOST_PLACES: usize = 4000;
/// How many radii out from an edge the ground below is looked for. The further ones clear a parapet.
const REACHES: [f32; 3] = [3.0, 5.0, 7.0];
/// The way out from an edge must be clear at these shares of the agent's height.
const CLEAR_AT: [f32; 2] = [0.6, 0.95];

/// A cliff, with the ground on the start's side of it and on the goal's.
pub(super) struct Cliff {
    pub finding: Finding,
    pub ends: [[f32; 3]; 2],
}

/// The least of those between the start's side and the goal's, for the agent's limits.
pub(super) fn least([near, far]: [&Side<'_>; 2], goal: Vec3, gauge: Gauge<'_>, agent: &Agent) -> Option<Cliff> {
    let depth = 2.0 * gauge.height_of_level();
    let falls = |upper: &Side<'_>, lower: &Side<'_>| {
        let below = |(top, outward): (Vec3, Vec3)| {
            REACHES.into_iter().find_map(|radii| {
                let out = top + outward * radii * agent.radius;
                let lifts = CLEAR_AT.map(|share| Vec3::Y * share * agent.height);
                let is_clear = || lifts.iter().all(|&lift| gauge.is_clear(top + lift, out + lift));
                let floor = gauge.floor(out, CLEAR_AT[1] * agent.height, depth)?.point;
                let foot = lower.place(floor, gauge, agent).filter(|_| is_clear())?;
                let top = gauge.floor(top, agent.step, agent.step)?.point;
                Some(([top, floor], [gauge.in_game(top), foot.position()]))
            })
        };
        Vec::from_iter(edges(upper, goal, gauge, agent).into_iter().filter_map(below))
    };
    let climb = if agent.jump_height > 0.0 { Limit::JumpHeight } else { Limit::Step };
    let cliff = |limit, [top, foot]: [Vec3; 2], at, ends| Cliff {
        finding: Finding { limit, size: top.y - foot.y, at, order: 0 },
        ends,
    };
    let rises = falls(far, near).into_iter().map(|(floors, [top, foot])| cliff(climb, floors, floors[1], [foot, top]));
    let drops = falls(near, far).into_iter().map(|(floors, ends)| cliff(Limit::Drop, floors, floors[0], ends));
    let excess = |cliff: &Cliff| cliff.finding.limit.excess(agent, cliff.finding.size);
    let is_too_much = |cliff: &Cliff| cliff.finding.size > cliff.finding.limit.range(agent)[0].max(agent.step);
    rises.chain(drops).filter(is_too_much).min_by(|a, b| {
        let distance = |cliff: &Cliff| cliff.finding.at.distance(goal);
        excess(a).total_cmp(&excess(b)).then(distance(a).total_cmp(&distance(b)))
    })
}

/// Places round the sectors of a side, each with the direction outward. Those nearest to the goal come first.
fn edges(side: &Side<'_>, goal: Vec3, gauge: Gauge<'_>, agent: &Agent) -> Vec<(Vec3, Vec3)> {
    let distance = |sector: &Sector<'_>| gauge.upright(sector.nearest(gauge.in_game(goal))).distance(goal);
    let sectors = side.map.sectors().filter(|sector| side.has_sector[sector.id().index()]);
    let mut sectors = Vec::from_iter(sectors.map(|sector| (distance(&sector), sector)));
    sectors.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut places = Vec::new();
    for (_, sector) in sectors {
        let inside = gauge.upright(middle(sector));
        let corners = Vec::from_iter(sector.outline().map(|corner| gauge.upright(corner)));
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let Some(across) = (to - from).cross(Vec3::Y).try_normalize() else { continue };
            let outward = across * across.dot(from - inside).signum();
            let count = (from.distance(to) / (SPACING * agent.radius)).ceil();
            let along = (0..count as u32).map(|place| from.lerp(to, (place as f32 + 0.5) / count));
            let is_rim = |&at: &Vec3| side.place(at + outward * 2.0 * agent.radius, gauge, agent).is_none();
            places.extend(along.filter(is_rim).map(|at| (at, outward)));
        }
        if places.len() >= MOST_PLACES {
            break;
        }
    }
    places
}
