//! Sectors are convex, and do not overlap.

use navcore::{Map, Sector};
use rapier3d::parry::glamx::DVec3;

use super::{Fault, FaultKind, apart, clip, to_game, upright};

/// In agent heights. Sectors that are nearer than this, one over the other, are on one floor.
const SAME_FLOOR: f64 = 0.5;

/// A sector that has an area, with Y up.
struct Outline<'m> {
    sector: Sector<'m>,
    corners: Vec<DVec3>,
    low: DVec3,
    high: DVec3,
}

pub(super) fn faults(map: &Map<'_>, rounding: f64) -> Vec<Fault> {
    let (mut faults, mut convex) = (Vec::new(), Vec::new());
    for sector in map.sectors().filter(|sector| sector.outline().len() > 2) {
        let corners: Vec<_> = sector.outline().map(|corner| upright(map.up(), corner)).collect();
        if let Some(dent) = dent(&corners, rounding) {
            faults.push(Fault::new(FaultKind::NotConvex, to_game(map.up(), dent)).in_sector(sector.id()));
        } else {
            let [low, high] = [DVec3::min, DVec3::max].map(|pick| corners.iter().copied().fold(corners[0], pick));
            convex.push(Outline { sector, corners, low, high });
        }
    }
    convex.sort_by(|a, b| a.low.x.total_cmp(&b.low.x));
    for (index, one) in convex.iter().enumerate() {
        let beside = convex[index + 1..].iter().take_while(|other| other.low.x < one.high.x);
        let near = beside.filter(|other| other.low.z < one.high.z && one.low.z < other.high.z);
        faults.extend(near.filter_map(|other| overlap(map, one, other, rounding)));
    }
    faults
}

/// How far a point is on the inner side of a line, as seen from above. 0 if the line has no length.
fn inside(from: DVec3, to: DVec3, point: DVec3) -> f64 {
    (point - from).cross(to - from).y / apart(from, to).max(f64::MIN_POSITIVE)
}

/// A corner that keeps an outline from being convex.
fn dent(corners: &[DVec3], rounding: f64) -> Option<DVec3> {
    let corner = |index: usize| corners[index % corners.len()];
    let turns_back = (0..corners.len()).find(|&at| inside(corner(at), corner(at + 2), corner(at + 1)) > rounding);
    // A star turns the same way at every corner, but goes to and fro more than once.
    let runs = (0..corners.len()).map(|at| corner(at + 1).x - corner(at).x);
    let mut ways: Vec<bool> = runs.filter(|&run| run != 0.0).map(|run| run > 0.0).collect();
    ways.dedup();
    turns_back.map(|at| corner(at + 1)).or((ways.len() > 3).then_some(corners[0]))
}

fn overlap(map: &Map<'_>, one: &Outline<'_>, other: &Outline<'_>, rounding: f64) -> Option<Fault> {
    let mut shared = one.corners.clone();
    for (&from, &to) in other.corners.iter().zip(other.corners.iter().cycle().skip(1)) {
        if apart(from, to) > 0.0 {
            clip(&mut shared, |point| inside(from, to, point) - rounding);
        }
    }
    shared.into_iter().find_map(|point| {
        let grounds = [one, other].map(|outline| outline.sector.nearest(to_game(map.up(), point)));
        let [a, b] = grounds.map(|ground| upright(map.up(), ground).y);
        let is_one_floor = (a - b).abs() <= SAME_FLOOR * f64::from(map.agent_height());
        is_one_floor.then(|| Fault::new(FaultKind::Overlap, grounds[0]).in_sector(one.sector.id()))
    })
}
