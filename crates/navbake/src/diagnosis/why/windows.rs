//! Chooses the parts of a large level to bake again: those where the start's ground comes near the goal's.

use std::collections::{BTreeSet, HashMap};

use navcore::format::WALK;
use navcore::{Portal, Sector};
use rapier3d::parry::glamx::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::Settings;

/// A level is divided into squares of this many agent heights, or the longest jump.
const SQUARE_HEIGHTS: f32 = 4.5;
/// A window reaches this many squares each way from its middle.
const WINDOW_SQUARES: f32 = 2.5;
/// A level with no more squares than this is baked whole.
const FEW_SQUARES: f32 = 144.0;
const MOST_WINDOWS: usize = 8;
/// The most separate parts of one side's ground that are tried in a window.
const MOST_PARTS: usize = 12;

/// A part of the level, with places in it on each side of what is in the way. All is in the game's axes.
pub(super) struct Window {
    pub bounds: Option<[[f32; 3]; 2]>,
    pub starts: Vec<[f32; 3]>,
    pub goals: Vec<[f32; 3]>,
}

fn square_side(settings: &Settings) -> f32 {
    (SQUARE_HEIGHTS * settings.agent.height).max(settings.agent.jump_reach())
}

pub(super) fn is_small(level: [[f32; 3]; 2], settings: &Settings) -> bool {
    let [low, high] = level.map(Vec3::from);
    let [least, most] = settings.bounds.unwrap_or(level).map(Vec3::from);
    let size = Vec3::from(settings.up.to_y_up((high.min(most) - low.max(least)).into())).abs() / square_side(settings);
    size.x * size.z <= FEW_SQUARES
}

/// The windows between the start's sectors and the goal's, nearest to the goal first, and whether that is all of them.
pub(super) fn between(sides: [&[Sector<'_>]; 2], goal: [f32; 3], settings: &Settings) -> (Vec<Window>, bool) {
    let (up, side) = (settings.up, square_side(settings));
    let plan = |point: [f32; 3]| Vec3::from(up.to_y_up(point)).xz();
    let centre = |square: [i32; 2]| (IVec2::from(square).as_vec2() + 0.5) * side;
    let [near, far] = sides.map(|sectors| {
        let mut squares = BTreeSet::new();
        for sector in sectors {
            let corners = || sector.outline().map(|corner| (plan(corner) / side).floor().as_ivec2());
            let (low, high) = (corners().fold(IVec2::MAX, IVec2::min), corners().fold(IVec2::MIN, IVec2::max));
            squares.extend((low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| [x, z])));
        }
        squares
    });
    let touches = |&[x, z]: &[i32; 2]| (-1..=1).any(|dx| (-1..=1).any(|dz| near.contains(&[x + dx, z + dz])));
    let mut frontier: Vec<Vec2> = far.into_iter().filter(touches).map(centre).collect();
    frontier.sort_by(|a, b| a.distance(plan(goal)).total_cmp(&b.distance(plan(goal))));

    let mut windows = Vec::new();
    while let Some(&middle) = frontier.first().filter(|_| windows.len() < MOST_WINDOWS) {
        frontier.retain(|other| (*other - middle).abs().max_element() > 1.5 * side);
        let half = WINDOW_SQUARES * side;
        let [a, b] = [-1.0, 1.0].map(|sign| {
            Vec3::from(up.from_y_up([middle.x + sign * half, sign * f32::MAX / 2.0, middle.y + sign * half]))
        });
        let [least, most] = settings.bounds.unwrap_or([[f32::MIN; 3], [f32::MAX; 3]]).map(Vec3::from);
        let bounds = Some([a.min(b).max(least).into(), a.max(b).min(most).into()]);
        let holds = |point: [f32; 3]| (plan(point) - middle).abs().max_element() < half - settings.agent.height;
        let [starts, goals] = sides.map(|sectors| parts(sectors, up.from_y_up([middle.x, 0.0, middle.y]), &holds));
        windows.push(Window { bounds, starts, goals });
    }
    let is_all = frontier.is_empty() && !windows.is_empty();
    (windows, is_all)
}

/// A place in each part of some ground that is joined on foot within a window, the largest part first.
fn parts(sectors: &[Sector<'_>], middle: [f32; 3], holds: &dyn Fn([f32; 3]) -> bool) -> Vec<[f32; 3]> {
    let mut inside: Vec<_> = sectors.iter().filter(|sector| holds(sector.nearest(middle))).collect();
    inside.sort_by(|a, b| b.area().total_cmp(&a.area()));
    let mut unseen: HashMap<_, _> = inside.iter().map(|&sector| (sector.id(), sector)).collect();
    let is_border = |portal: &Portal<'_>| portal.action() == WALK && portal.ends().into_iter().any(holds);
    let firsts = inside.into_iter().filter(|first| {
        let is_new = unseen.contains_key(&first.id());
        let mut pending = vec![first.id()];
        while let Some(id) = pending.pop() {
            let borders = unseen.remove(&id).into_iter().flat_map(Sector::portals).filter(is_border);
            pending.extend(borders.flat_map(|border| border.sectors()));
        }
        is_new
    });
    firsts.take(MOST_PARTS).map(|sector| sector.nearest(middle)).collect()
}
