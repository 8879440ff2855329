//! Looks out from the ledges for ground that the flood has not been to, and that a leap may reach.
//!
//! It errs toward yes. The leaps themselves are made later, between sectors, and pruning drops what none leads to.

use std::collections::HashMap;

use rapier3d::parry::glamx::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::approach::{approaches, is_barred};
use super::flight::Flight;
use super::ledges::Ledge;
use super::site::Site;
use crate::BakeError;
use crate::flood::Entry;

/// Scouting sweeps a body of this many radii, so that it misses no opening that lies between two launches.
pub(super) const GIRTH: f32 = 0.7;
/// A floor within this many radii of a sector is that sector's own rim. Ground behind a wall is two radii off.
const RIM: f32 = 1.6;
/// The most places along a side of a square that are tried for standing.
const MOST_STANDS: i32 = 4;
/// A square is given up once this many leaps to it have failed.
const MOST_FAILURES: u8 = 4;
/// A turn of 45 degrees to the left.
const ASLANT: Vec2 = Vec2::splat(std::f32::consts::FRAC_1_SQRT_2);

/// What is known of one floor in a square that is about a radius wide.
#[derive(Clone, Copy)]
enum Square {
    NoRoom,
    /// The body stands here, and this many leaps to it have failed.
    Unreached(Entry, u8),
    Reached,
}

/// The new ground that one tile's sectors may lead to.
pub(super) struct Scout {
    /// The side of a square, in cells.
    side: i32,
    /// For each square, its floors and their heights. It is never iterated, so its order does not matter.
    squares: HashMap<[i32; 2], Vec<(f32, Square)>>,
    pub entries: Vec<Entry>,
    floors: Vec<f32>,
}

impl Scout {
    pub(super) fn new(site: &Site<'_, '_>) -> Self {
        let side = ((site.body.radius / site.body.cell).round() as i32).max(1);
        Self { side, squares: HashMap::new(), entries: Vec::new(), floors: Vec::new() }
    }

    /// Looks straight out from each launch of a ledge, and aslant to one side or the other.
    pub(super) fn look_from(&mut self, site: &mut Site<'_, '_>, ledge: &Ledge) -> Result<(), BakeError> {
        let near = site.sectors_near(ledge.ends(), ledge.heights());
        let [left, right] = [ASLANT, ASLANT.with_y(-ASLANT.y)].map(|turn| turn.rotate(ledge.outward));
        let last = ledge.launches.len() - 1;
        for (number, launch) in ledge.launches.iter().enumerate() {
            self.look_along(site, launch.feet, ledge.outward, &near)?;
            for (side, heading) in [left, right].into_iter().enumerate() {
                if number % 2 == side || number == 0 || number == last {
                    self.look_along(site, launch.feet, heading, &near)?;
                }
            }
        }
        Ok(())
    }

    /// Tries the first place to stand on each new floor that a line passes over.
    fn look_along(&mut self, site: &mut Site<'_, '_>, from: Vec3, way: Vec2, near: &[usize]) -> Result<(), BakeError> {
        let (body, ability) = (site.body, site.ability);
        let stride = self.side as f32 * body.cell;
        // The body can only have come down as far as the deepest hollow that it has passed over.
        let mut deepest = from.y;
        let mut tried: Vec<f32> = Vec::new();
        let mut floors = std::mem::take(&mut self.floors);
        for count in 1..=(ability.reach / stride) as u32 {
            let at = from.xz() + way * (count as f32 * stride);
            floors.clear();
            floors.extend_from_slice(site.floors(at));
            let below = floors.iter().copied().filter(|&floor| floor <= from.y + body.step);
            deepest = deepest.min(below.fold(f32::MIN, f32::max));
            let is_level = |a: f32, b: f32| (a - b).abs() <= body.step + stride * body.gradient;
            tried.retain_mut(|height| floors.iter().find(|&&it| is_level(it, *height)).map(|&it| *height = it).is_some());
            for &floor in &floors {
                let to = Vec3::new(at.x, floor, at.y);
                let is_open = floor >= deepest - body.step && ability.allows_rise(floor - from.y, body.climb);
                if !is_open || tried.iter().any(|&height| is_level(height, floor)) || !is_new(site, to, &floors, near) {
                    continue;
                }
                if self.known(site, to).is_none() && is_barred(site, [from, to]) {
                    tried.push(floor);
                } else if self.try_landing(site, to, |site, to| can_leap(site, [from, to], way))? {
                    tried.push(floor);
                }
            }
        }
        self.floors = floors;
        Ok(())
    }

    /// Notes an entry in the square round `to`, if the body stands there and `can_reach` that place. Returns whether
    /// it stands.
    pub(super) fn try_landing(
        &mut self,
        site: &mut Site<'_, '_>,
        to: Vec3,
        can_reach: impl FnOnce(&mut Site<'_, '_>, Vec3) -> bool,
    ) -> Result<bool, BakeError> {
        let square = self.square(site, to);
        let before = match self.known(site, to) {
            Some(known) => known,
            None => self.stand(site, square, to.y)?.map_or(Square::NoRoom, |entry| Square::Unreached(entry, 0)),
        };
        let after = match before {
            Square::Unreached(entry, failures) if failures < MOST_FAILURES => {
                let feet = Vec3::from(entry.position(site.body.cell));
                if self.is_beside_reached(site, square, to.y) || can_reach(site, feet) {
                    self.entries.push(entry);
                    Square::Reached
                } else {
                    Square::Unreached(entry, failures + 1)
                }
            }
            settled => settled,
        };
        let floors = self.squares.entry(square.into()).or_default();
        floors.retain(|(height, _)| (height - to.y).abs() > site.body.climb);
        floors.push((to.y, after));
        Ok(!matches!(after, Square::NoRoom))
    }

    fn square(&self, site: &Site<'_, '_>, at: Vec3) -> IVec2 {
        (at.xz() / site.body.cell).round().as_ivec2().div_euclid(IVec2::splat(self.side))
    }

    fn known(&self, site: &Site<'_, '_>, at: Vec3) -> Option<Square> {
        self.known_in(site, self.square(site, at), at.y)
    }

    fn known_in(&self, site: &Site<'_, '_>, square: IVec2, height: f32) -> Option<Square> {
        let floors = self.squares.get(&square.to_array())?;
        floors.iter().find(|(known, _)| (known - height).abs() <= site.body.climb).map(|&(_, known)| known)
    }

    /// No wall fits between two places to stand that are this close, so the second needs no leap of its own.
    fn is_beside_reached(&self, site: &Site<'_, '_>, square: IVec2, height: f32) -> bool {
        let mut beside = (-1..=1).flat_map(|z| (-1..=1).map(move |x| square + IVec2::new(x, z)));
        beside.any(|square| matches!(self.known_in(site, square, height), Some(Square::Reached)))
    }

    /// The first node of a square where the body stands.
    fn stand(&self, site: &mut Site<'_, '_>, square: IVec2, height: f32) -> Result<Option<Entry>, BakeError> {
        let offsets = (0..self.side).step_by(((self.side + MOST_STANDS - 1) / MOST_STANDS) as usize);
        let (cell, margin, size) = (site.body.cell, site.tile.tile.margin(), site.tile.tile.size());
        for offset in offsets.clone().flat_map(|z| offsets.clone().map(move |x| IVec2::new(x, z))) {
            let cells = (square * self.side + offset).to_array();
            let may_ask = cells.iter().all(|&along| (-margin..=size + margin).contains(&(along as f32 * cell)));
            if may_ask && let Some(entry) = site.tile.stand(cells, height)? {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }
}

/// Whether a floor has headroom, among the `floors` at its place, and is not the ground of one of the sectors `near`.
pub(super) fn is_new(site: &Site<'_, '_>, at: Vec3, floors: &[f32], near: &[usize]) -> bool {
    let body = site.body;
    if floors.iter().any(|floor| (body.radius / 10.0..body.height * 0.95).contains(&(floor - at.y))) {
        return false;
    }
    let (ticks, rim) = (site.ticks(at.xz()), site.in_ticks(RIM * body.radius));
    !near.iter().any(|&sector| site.network.is_near(sector, ticks, rim, at.y, body.step))
}

/// Whether some arc is clear along a line, taking the ground at each end to go on level.
pub(super) fn can_leap(site: &mut Site<'_, '_>, [from, to]: [Vec3; 2], way: Vec2) -> bool {
    // The place where the body stands is a little off the line, and may be just out of reach.
    let to = (from.xz() + (to - from).xz().clamp_length_max(0.99 * site.ability.reach)).extend(to.y).xzy();
    let way = (to - from).xz().try_normalize().unwrap_or(way);
    approaches(site, [from, to], true).any(|approach| {
        let [start, end] = approach.aim(site, [from.xz(), to.xz()], way);
        let ends = [Vec3::new(start.x, from.y, start.y), Vec3::new(end.x, to.y, end.y)];
        Flight::find(site, ends, approach.how).is_some()
    })
}
