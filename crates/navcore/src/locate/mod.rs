//! Finds the sector that a point stands on.

mod again;
mod covered;
mod line;
mod neighbourhood;
mod no_width;
mod replaced;
mod track;
mod walls;

pub(crate) use again::AROUND_POINT;
pub(crate) use neighbourhood::Neighbourhood;

use alloc::vec::Vec;

use crate::format::Saved;
use crate::geometry::{LocalPoint, Vec2};
use crate::map::{LEVEL, MapId, Stamp, Tables};
use crate::{BadInput, Map, PathError, SectorId};

/// Ground over a point counts as this many agent heights further off, so that the floor under the point wins.
const OVERHEAD_PENALTY: f32 = 1.5;

/// Says which sectors a body may enter.
pub(crate) type IsOpen<'a> = dyn Fn(SectorId) -> bool + 'a;

/// A place on a map: a point on the ground, and the sector that holds it.
///
/// It can be used after the map has changed. If its sector has been replaced, it is found again from its position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    position: [f32; 3],
    pub(crate) local: SectorPoint,
    pub(crate) map: MapId,
    pub(crate) stamp: Stamp,
}

/// A place in local coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SectorPoint {
    pub sector: SectorId,
    pub at: Vec2,
    pub height: f32,
}

crate::saved!(SectorPoint { sector, at, height });

impl Saved for Location {
    fn save(&self, out: &mut Vec<u8>) {
        (self.position, self.local, self.map, self.stamp).save(out);
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        let (position, local, map, stamp): (_, SectorPoint, _, _) = Saved::load(input)?;
        BadInput::check_place("location", position).ok()?;
        BadInput::check_place("location", local.at.at_height(local.height)).ok()?;
        (stamp != Stamp::GONE).then_some(Self { position, local, map, stamp })
    }
}

impl Default for SectorPoint {
    fn default() -> Self {
        Self { sector: SectorId::NONE, at: Vec2::ZERO, height: 0.0 }
    }
}

impl SectorPoint {
    #[inline]
    pub(crate) fn new(tables: &Tables<'_>, sector: SectorId, at: Vec2) -> Self {
        Self { sector, at, height: tables.ground(sector).height(at) }
    }

    #[inline]
    pub(crate) fn point(&self) -> LocalPoint {
        LocalPoint::new(self.at, self.height)
    }
}

impl Location {
    /// Where the feet are.
    #[inline]
    pub fn position(&self) -> [f32; 3] {
        self.position
    }

    /// How far it is from a point. For the point that was [located](Map::locate), that is how far it was moved.
    pub fn distance_to(&self, point: [f32; 3]) -> f32 {
        crate::geometry::distance(self.position, point)
    }

    /// The [bake](Map::bake_id) that it belongs to.
    #[inline]
    pub fn bake_id(&self) -> u32 {
        self.map.0
    }

    /// The sector that held it when it was made.
    pub fn sector(&self) -> SectorId {
        self.local.sector
    }
}

impl Map<'_> {
    /// The place on the ground that `point` stands for, preferring the floor under it to a nearer one above.
    ///
    /// The ground may be up to the [snap distance](Self::set_snap) to the side, and the
    /// [snap depth](Self::set_snap_depth) below. Otherwise the point is [`PathError::OffMap`] or [`PathError::NotLoaded`].
    /// For a unit that moves, use [`track`](Self::track).
    pub fn locate(&self, point: [f32; 3]) -> Result<Location, PathError> {
        Ok(self.location(self.place_under(&self.tables(), point, self.snap, &|_| true)?))
    }

    /// As [`locate`](Self::locate), but looks as far as `reach` in every direction: for a unit that is lost.
    pub fn locate_within(&self, point: [f32; 3], reach: f32) -> Result<Location, PathError> {
        self.locate_among(point, reach, &|_| true)
    }

    pub(crate) fn locate_among(
        &self,
        point: [f32; 3],
        reach: f32,
        is_open: &dyn Fn(SectorId) -> bool,
    ) -> Result<Location, PathError> {
        BadInput::check_amount("reach", reach)?;
        BadInput::check_point("point", point)?;
        let found = self.best_place(&self.tables(), point, reach, [reach; 2], is_open);
        Ok(self.location(found.ok_or(PathError::OffMap { point })?))
    }

    /// The ground that a point stands for, or else the nearest there is, however far.
    ///
    /// Fails if the point is out of range or in a chunk that is not loaded, or if the map has no ground.
    pub fn nearest_ground(&self, point: [f32; 3]) -> Result<Location, BadInput> {
        /// Each look is this many times as far as the last.
        const WIDER: f32 = 4.0;
        BadInput::check_place("position", point)?;
        let mut found = self.locate(point);
        if let Err(PathError::NotLoaded(chunk)) = found {
            return Err(BadInput::NotLoaded(chunk));
        }
        let mut reach = self.meta.height.max(self.meta.cell);
        while found.is_err() && reach.is_finite() {
            found = self.locate_within(point, reach);
            reach *= WIDER;
        }
        found.map_err(|_| BadInput::OutOfRange("position"))
    }

    pub(crate) fn location(&self, place: SectorPoint) -> Location {
        let stamp =
            if self.changes.count == 0 { Stamp::default() } else { self.tables().stamped_sector(place.sector).stamp };
        Location { position: self.frame.game(place.point()), local: place, map: self.identity(), stamp }
    }

    /// Locates a point among the sectors that `is_open` accepts.
    pub(crate) fn place_under(
        &self,
        tables: &Tables<'_>,
        point: [f32; 3],
        reach: f32,
        is_open: &dyn Fn(SectorId) -> bool,
    ) -> Result<SectorPoint, PathError> {
        BadInput::check_point("point", point)?;
        let vertical = [self.snap_depth, self.meta.step + reach];
        let local = self.frame.local(point);
        let direct = self.level_place(tables, local).filter(|place| is_open(place.sector));
        let found = direct.or_else(|| match self.covered(local) {
            // The nearest ground may be beyond a wall, or on the floor below.
            Some(covered) => covered.exit.filter(|exit| exit.at.distance(local.at) <= reach && is_open(exit.sector)),
            None => self.best_place(tables, point, reach, vertical, is_open),
        });
        found.ok_or_else(|| self.unloaded_at(local.at).map_or(PathError::OffMap { point }, PathError::NotLoaded))
    }

    /// As [`locate`](Self::locate), on the baked ground of a map that can change, whatever is cut into it.
    pub(crate) fn baked_place(&self, point: [f32; 3]) -> Option<SectorPoint> {
        let tables = self.tables().uncut();
        let vertical = [self.snap_depth, self.meta.step + self.snap];
        self.level_place_by_index(&tables, self.frame.local(point))
            .or_else(|| self.best_place(&tables, point, self.snap, vertical, &|_| true))
    }

    /// The usual case, which needs no comparison: the point is in a sector and level with it.
    #[inline]
    pub(crate) fn level_place(&self, tables: &Tables<'_>, local: LocalPoint) -> Option<SectorPoint> {
        self.level_place_by_grid(tables, local).or_else(|| self.level_place_by_index(tables, local))
    }

    /// The grid of the search tables is quicker than the file's index, but lists only the sectors that those know.
    #[inline(always)]
    fn level_place_by_grid(&self, tables: &Tables<'_>, local: LocalPoint) -> Option<SectorPoint> {
        let known = &*self.search_tables.as_ref()?.0;
        let is_unchanged = known.source.version == self.changes.version.0;
        known.find(local, |sector, flat_height| match (SectorId(sector), flat_height) {
            (sector, _) if !is_unchanged && !tables.has_same_sector(&known.source, sector) => None,
            (sector, Some(height)) => Some(SectorPoint { sector, at: local.at, height }),
            (sector, None) => self.level_place_in(tables, sector, local),
        })
    }

    fn level_place_by_index(&self, tables: &Tables<'_>, local: LocalPoint) -> Option<SectorPoint> {
        tables.find_at(local.at, |sector| self.level_place_in(tables, sector, local))
    }

    #[inline]
    fn level_place_in(&self, tables: &Tables<'_>, sector: SectorId, local: LocalPoint) -> Option<SectorPoint> {
        let ground = tables.ground(sector);
        let height = ground.contains(local.at).then(|| ground.height(local.at))?;
        let is_level = (height - local.height).abs() <= LEVEL * self.meta.height;
        (is_level && !tables.is_covered(sector)).then_some(SectorPoint { sector, at: local.at, height })
    }

    pub(crate) fn best_place(
        &self,
        tables: &Tables<'_>,
        point: [f32; 3],
        reach: f32,
        [below, above]: [f32; 2],
        is_open: &dyn Fn(SectorId) -> bool,
    ) -> Option<SectorPoint> {
        let local = self.frame.local(point);
        let target = local.at;
        let mut best = None;
        let mut least = f32::INFINITY;
        tables.find_near(target, reach, |sector| {
            let ground = tables.ground(sector);
            if ground.nearest_in_bounds(target).distance(target) > reach.min(least) || tables.is_covered(sector) {
                return None::<()>;
            }
            let at = ground.nearest(target);
            let aside = at.distance(target);
            let height = ground.height(at);
            let rise = height - local.height;
            let overhead = rise > LEVEL * self.meta.height + aside;
            let score = aside + rise.abs() + if overhead { OVERHEAD_PENALTY * self.meta.height } else { 0.0 };
            if aside <= reach && (-below..=above).contains(&rise) && score < least && is_open(sector) {
                best = Some(SectorPoint { sector, at, height });
                least = score;
            }
            None
        });
        best
    }
}
