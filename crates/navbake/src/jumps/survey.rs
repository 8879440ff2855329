//! The floors round a tile, on a lattice of squares about a radius wide, and what scouting has learnt of each.
//!
//! Many lines pass over each square, and the checker is asked about it once.

use std::ops::Range;

use rapier3d::parry::glamx::{IVec2, Vec2, Vec3};

use super::site::Site;
use crate::BakeError;
use crate::flood::Entry;

/// A floor within this many radii of a sector is that sector's own rim. Ground behind a wall is two radii off.
const RIM: f32 = 1.6;
/// The most nodes along a side of a square that are tried for standing.
const MOST_STANDS: i32 = 4;
/// A floor is given up in a square once this many leaps to it have failed.
const MOST_FAILURES: u8 = 6;

#[derive(Clone, Copy)]
enum State {
    /// It has headroom, and that is all that is known.
    Unseen,
    /// A sector covers it.
    Covered,
    /// It is the rim of a sector's ground, or the body does not stand on it.
    Useless,
    /// No sector has it.
    New,
    /// The body stands here, and this many leaps to it have failed.
    Unreached(Entry, u8),
    Reached,
}

struct Floor {
    square: IVec2,
    height: f32,
    state: State,
}

pub(super) struct Survey {
    /// The side of a square, in cells and as a length.
    side: i32,
    spacing: f32,
    /// The squares before the tile's corner, and along a whole row.
    margin: i32,
    width: i32,
    /// For each square: one more than the place of its first floor, and how many it has. Zero until it is asked about.
    squares: Vec<[u32; 2]>,
    /// Those of each square are together, from the lowest up.
    floors: Vec<Floor>,
    heights: Vec<f32>,
    /// The places where leaps may land on new ground.
    pub entries: Vec<Entry>,
}

impl Survey {
    pub(super) fn new(site: &Site<'_, '_>) -> Self {
        let side = ((site.body.radius / site.body.cell).round() as i32).max(1);
        let spacing = side as f32 * site.body.cell;
        let margin = (site.tile.tile.margin() / spacing) as i32 + 2;
        let width = (site.tile.tile.size() / spacing) as i32 + 2 * margin;
        Self {
            side,
            spacing,
            margin,
            width,
            squares: Vec::new(),
            floors: Vec::new(),
            heights: Vec::new(),
            entries: Vec::new(),
        }
    }

    pub(super) fn spacing(&self) -> f32 {
        self.spacing
    }

    pub(super) fn height(&self, floor: usize) -> f32 {
        self.floors[floor].height
    }

    pub(super) fn is_reached(&self, floor: usize) -> bool {
        matches!(self.floors[floor].state, State::Reached)
    }

    fn index(&self, square: IVec2) -> Option<usize> {
        let place = square + self.margin;
        (place.min_element() >= 0 && place.max_element() < self.width)
            .then(|| (place.y * self.width + place.x) as usize)
    }

    /// The middle of a square's nodes, drawn in to where the checker may be asked.
    fn middle(&self, site: &Site<'_, '_>, square: IVec2) -> Vec2 {
        let (margin, size) = (site.tile.tile.margin(), site.tile.tile.size());
        let middle = square.as_vec2() * self.spacing + (self.spacing - site.body.cell) / 2.0;
        middle.clamp(Vec2::splat(-margin), Vec2::splat(size + margin))
    }

    /// The numbers of the floors in the square round a place, between two heights.
    #[inline]
    pub(super) fn floors(&mut self, site: &mut Site<'_, '_>, at: Vec2, [bottom, top]: [f32; 2]) -> Range<usize> {
        let square = ((at + site.body.cell / 2.0) / self.spacing + self.margin as f32).as_ivec2() - self.margin;
        let Some(index) = self.index(square) else { return 0..0 };
        if self.squares.get(index).is_none_or(|known| known[0] == 0) {
            self.ask(site, square, index);
        }
        self.known(index, [bottom, top])
    }

    #[inline]
    fn known(&self, index: usize, [bottom, top]: [f32; 2]) -> Range<usize> {
        let [after_first, count] = self.squares[index].map(|number| number as usize);
        let first = after_first.saturating_sub(1);
        let floors = &self.floors[first..first + count];
        first + floors.partition_point(|it| it.height < bottom)..first + floors.partition_point(|it| it.height <= top)
    }

    fn ask(&mut self, site: &mut Site<'_, '_>, square: IVec2, index: usize) {
        if self.squares.is_empty() {
            self.squares = vec![[0; 2]; (self.width * self.width) as usize];
        }
        site.tile.floors(self.middle(site, square).into(), [f32::MIN, f32::MAX], &mut self.heights);
        self.heights.sort_unstable_by(f32::total_cmp);
        self.squares[index] = [self.floors.len() as u32 + 1, self.heights.len() as u32];
        for (floor, &height) in self.heights.iter().enumerate() {
            let state = if site.tile.is_roofed(&self.heights, floor) { State::Useless } else { State::Unseen };
            self.floors.push(Floor { square, height, state });
        }
    }

    /// Whether a floor may be ground that none of the sectors `near` has.
    #[inline]
    pub(super) fn is_new(&mut self, site: &Site<'_, '_>, floor: usize, near: &[usize]) -> bool {
        let Floor { square, height, state } = self.floors[floor];
        if matches!(state, State::Unseen) {
            let (at, rim) = (site.ticks(self.middle(site, square)), site.in_ticks(RIM * site.body.radius));
            let is_within = |reach| near.iter().any(|&it| site.network.is_near(it, at, reach, height, site.body.step));
            self.floors[floor].state = match () {
                _ if !is_within(rim) => State::New,
                _ if is_within(0.0) => State::Covered,
                _ => State::Useless,
            };
        }
        !matches!(self.floors[floor].state, State::Covered | State::Useless)
    }

    /// Whether [`is_new`](Self::is_new) has found a floor to be inside a sector.
    pub(super) fn is_in_sector(&self, floor: usize) -> bool {
        matches!(self.floors[floor].state, State::Covered)
    }

    /// Notes an entry on a new floor, if the body stands there and `can_reach` that place. Returns whether it stands.
    pub(super) fn try_landing(
        &mut self,
        site: &mut Site<'_, '_>,
        floor: usize,
        can_reach: impl FnOnce(&mut Site<'_, '_>, Vec3) -> bool,
    ) -> Result<bool, BakeError> {
        let Floor { square, height, mut state } = self.floors[floor];
        if matches!(state, State::New) {
            state = self.stand(site, square, height)?.map_or(State::Useless, |entry| State::Unreached(entry, 0));
        }
        if let State::Unreached(entry, failures @ ..MOST_FAILURES) = state {
            let feet = Vec3::from(entry.position(site.body.cell));
            state = if self.is_beside_reached(site, square, height) || can_reach(site, feet) {
                self.entries.push(entry);
                State::Reached
            } else {
                State::Unreached(entry, failures + 1)
            };
        }
        self.floors[floor].state = state;
        Ok(!matches!(state, State::Useless))
    }

    /// No wall fits between two places to stand that are this close, so the second needs no leap of its own.
    fn is_beside_reached(&self, site: &Site<'_, '_>, square: IVec2, height: f32) -> bool {
        let beside = (-1..=1).flat_map(|z| (-1..=1).filter_map(move |x| self.index(square + IVec2::new(x, z))));
        let window = [height - site.body.climb, height + site.body.climb];
        beside.flat_map(|index| self.known(index, window)).any(|floor| self.is_reached(floor))
    }

    /// The first node of a square where the body stands.
    fn stand(&self, site: &mut Site<'_, '_>, square: IVec2, height: f32) -> Result<Option<Entry>, BakeError> {
        let offsets = (0..self.side).step_by(((self.side + MOST_STANDS - 1) / MOST_STANDS) as usize);
        let cell = site.body.cell;
        let margin = site.tile.tile.margin();
        let size = site.tile.tile.size();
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
