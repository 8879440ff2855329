//! The floors round a tile, on a lattice of squares about a radius wide, and what scouting has learnt of each.
//!
//! Many lines pass over each square, and the checker is asked about it once.

use std::ops::Range;

use rapier3d::parry::glamx::{IVec2, Vec2, Vec3};

use super::site::Site;
use crate::flood::Entry;
use crate::{BakeError, Body};

/// A floor within this many radii of a sector is that sector's own rim. Ground behind a wall is two radii off.
const RIM: f32 = 1.6;
/// The most nodes along a side of a square that are tried for standing.
const MOST_STANDS: i32 = 4;
/// A body overlaps the middles of neighbouring squares if their side is at most this many radii.
const BROADEST: f32 = 1.01;
/// A floor is given up in a square once this many leaps to it have failed, but for a leap that is shorter than them all.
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
    /// The body stands here, at this one of the survey's `landings`.
    Unreached(u32),
    Reached,
}

/// A place where the body stands, and the leaps to it that have failed.
struct Landing {
    entry: Entry,
    failures: u8,
    /// Where the last of those took off. Several lines of a fan pass over one square, and would all fail alike.
    last_take_off: Option<Vec3>,
    shortest_failure: f32,
}

struct Floor {
    square: IVec2,
    height: f32,
    state: State,
}

/// It ends each square's list of floors.
const SKY: Floor = Floor { square: IVec2::ZERO, height: f32::INFINITY, state: State::Useless };

pub(super) struct Survey {
    /// The side of a square, in cells and as a length.
    side: i32,
    spacing: f32,
    /// The squares before the tile's corner, and along a whole row.
    margin: i32,
    width: i32,
    /// For each square: the number of its first floor. Zero until it is asked about.
    squares: Vec<u32>,
    /// Those of each square are together, from the lowest up to [`SKY`]. The very first is a sky on its own.
    floors: Vec<Floor>,
    landings: Vec<Landing>,
    /// The sector that last covered a floor. It is likely to cover the next.
    last_cover: Option<usize>,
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
            floors: vec![SKY],
            landings: Vec::new(),
            last_cover: None,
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
    #[inline(always)]
    pub(super) fn floors(&mut self, site: &mut Site<'_, '_>, at: Vec2, window: [f32; 2]) -> Range<usize> {
        let square = ((at + site.body.cell / 2.0) / self.spacing + self.margin as f32).as_ivec2() - self.margin;
        let Some(index) = self.index(square) else { return 0..0 };
        if self.squares.get(index).is_none_or(|&first| first == 0) {
            self.ask(site, square, index);
        }
        self.known(index, window)
    }

    #[inline(always)]
    fn known(&self, index: usize, [bottom, top]: [f32; 2]) -> Range<usize> {
        let mut first = self.squares[index] as usize;
        while self.floors[first].height < bottom {
            first += 1;
        }
        let mut end = first;
        while self.floors[end].height <= top {
            end += 1;
        }
        first..end
    }

    #[inline(never)]
    fn ask(&mut self, site: &mut Site<'_, '_>, square: IVec2, index: usize) {
        if self.squares.is_empty() {
            self.squares = vec![0; (self.width * self.width) as usize];
        }
        site.tile.floors(self.middle(site, square).into(), [f32::MIN, f32::MAX], &mut self.heights);
        self.heights.sort_unstable_by(f32::total_cmp);
        self.squares[index] = self.floors.len() as u32;
        for (floor, &height) in self.heights.iter().enumerate() {
            let state = if site.tile.is_roofed(&self.heights, floor) { State::Useless } else { State::Unseen };
            self.floors.push(Floor { square, height, state });
        }
        self.floors.push(SKY);
    }

    /// Whether a floor may be ground that none of the sectors `near` has.
    #[inline(always)]
    pub(super) fn is_new(&mut self, site: &Site<'_, '_>, floor: usize, near: &[usize]) -> bool {
        if matches!(self.floors[floor].state, State::Unseen) {
            self.floors[floor].state = self.compare_with_sectors(site, floor, near);
        }
        !matches!(self.floors[floor].state, State::Covered | State::Useless)
    }

    #[inline(never)]
    fn compare_with_sectors(&mut self, site: &Site<'_, '_>, floor: usize, near: &[usize]) -> State {
        let Floor { square, height, .. } = self.floors[floor];
        let at = site.ticks(self.middle(site, square));
        let rim = site.in_ticks(RIM * site.body.radius);
        let is_within = |sector, reach| site.network.is_near(sector, at, reach, height, site.body.step);
        if self.last_cover.is_some_and(|sector| is_within(sector, 0.0)) {
            return State::Covered;
        }
        let mut state = State::New;
        for &sector in near.iter().filter(|&&sector| is_within(sector, rim)) {
            if is_within(sector, 0.0) {
                self.last_cover = Some(sector);
                return State::Covered;
            }
            state = State::Useless;
        }
        state
    }

    /// Whether [`is_new`](Self::is_new) has found a floor to be inside a sector.
    pub(super) fn is_in_sector(&self, floor: usize) -> bool {
        matches!(self.floors[floor].state, State::Covered)
    }

    /// Notes an entry on a new floor, if the body stands there and `can_reach` that place from `take_off`. Returns
    /// whether it stands.
    pub(super) fn try_landing(
        &mut self,
        site: &mut Site<'_, '_>,
        floor: usize,
        take_off: Vec3,
        can_reach: impl FnOnce(&mut Site<'_, '_>, Vec3) -> bool,
    ) -> Result<bool, BakeError> {
        let Floor { square, height, mut state } = self.floors[floor];
        if matches!(state, State::New) {
            state = State::Useless;
            if self.is_broad(site, square, height)
                && let Some(entry) = self.stand(site, square, height)?
            {
                state = State::Unreached(self.landings.len() as u32);
                self.landings.push(Landing { entry, failures: 0, last_take_off: None, shortest_failure: f32::MAX });
            }
        }
        if let State::Unreached(number) = state {
            let Landing { entry, failures, last_take_off, shortest_failure } = self.landings[number as usize];
            let feet = Vec3::from(entry.position(site.body.cell));
            let length = take_off.distance(feet);
            if (failures < MOST_FAILURES || length < shortest_failure) && last_take_off != Some(take_off) {
                if self.is_beside_reached(site, square, height) || can_reach(site, feet) {
                    self.entries.push(entry);
                    state = State::Reached;
                } else {
                    self.landings[number as usize] = Landing {
                        entry,
                        failures: failures.saturating_add(1),
                        last_take_off: Some(take_off),
                        shortest_failure: shortest_failure.min(length),
                    };
                }
            }
        }
        self.floors[floor].state = state;
        Ok(!matches!(state, State::Useless))
    }

    /// Whether a floor goes on into a neighbouring square along each axis, as it must to hold the body. Rails and
    /// mouldings do not, and this is far cheaper than asking where the body stands.
    fn is_broad(&mut self, site: &mut Site<'_, '_>, square: IVec2, height: f32) -> bool {
        let Body { radius, climb, gradient, .. } = site.body;
        let rise = climb + self.spacing * gradient;
        let middle = self.middle(site, square);
        let spacing = self.spacing;
        let mut goes_on =
            |way: Vec2| !self.floors(site, middle + way * spacing, [height - rise, height + rise]).is_empty();
        // On a coarse grid the whole body fits in one square.
        spacing > BROADEST * radius || [Vec2::X, Vec2::Y].into_iter().all(|way| goes_on(way) || goes_on(-way))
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
