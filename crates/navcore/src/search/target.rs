//! A thing to get in range of, and the place where a unit does that soonest.

use alloc::vec::Vec;

use super::estimate::Estimate;
use super::{Search, open_place};
use crate::filter::Rules;
use crate::geometry::{LocalPoint, Span, Vec2, sqrt};
use crate::locate::SectorPoint;
use crate::{BadInput, Map, PathError, SectorId};

/// A unit aims this many agent radii inside its range, since a steered body stops half a radius short.
const MARGIN_RADII: f32 = 0.6;
/// The ground ends an agent's radius from a wall, and up to this many cells further.
const TOUCH_CELLS: f32 = 1.5;
/// How often a point goes to and fro between a sector and a target, to find where they are nearest.
const PROJECTIONS: usize = 6;
/// How often a line is halved to find where it comes in range.
const HALVINGS: usize = 14;

/// Something that a unit goes to in order to attack, harvest or repair it: a point or a volume, and a range.
///
/// A unit is in range when the straight line from its upright axis to the thing is at most that long, whether or not a
/// wall is in the way. A unit that touches the thing is always in range, so a range of 0 means "next to it".
///
/// ```no_run
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let map = navcore::Map::open("baked/keep.human.nav")?;
/// # let mut worker = navcore::behaviour::Walker::new(&map, [2.0, 0.0, 3.0], 1.5, navcore::PathBuilder::new())?;
/// use navcore::{Target, Volume};
/// let well = Volume::cylinder([8.0, 0.0, 12.0], 1.0, 2.0);
/// worker.approach(&Target::volume(&map, &well, 0.0)?);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// The middle of its underside, in the game's axes.
    pub(crate) middle: [f32; 3],
    /// Its convex outline, as offsets from there, with the inside on the left. It may be a line, a point or empty.
    pub(crate) outline: Vec<Vec2>,
    /// How far it reaches beyond that outline.
    pub(crate) radius: f32,
    pub(crate) height: f32,
    pub(crate) range: f32,
}

crate::saved!(Target { middle, outline, radius, height, range } if Self::is_sound);

impl Target {
    fn is_sound(&self) -> bool {
        BadInput::check_point("target", self.middle).is_ok()
            && self.outline.iter().all(|corner| corner.x.is_finite() && corner.z.is_finite())
            && [self.radius, self.height, self.range]
                .into_iter()
                .all(|size| BadInput::check_amount("size", size).is_ok())
    }

    /// A point. Fails if it is not finite, or the range is negative.
    pub fn point(point: [f32; 3], range: f32) -> Result<Self, BadInput> {
        BadInput::check_place("target", point)?;
        BadInput::check_size("range", range)?;
        Ok(Self { middle: point, outline: Vec::new(), radius: 0.0, height: 0.0, range })
    }

    /// The point, or the middle of the volume's underside.
    pub fn middle(&self) -> [f32; 3] {
        self.middle
    }

    /// Whether a unit of this map with its feet at a point is in range.
    pub fn is_in_range(&self, map: &Map<'_>, feet: [f32; 3]) -> bool {
        let zone = self.on(map);
        zone.distance(map.frame.local(feet)) <= zone.reach + MARGIN_RADII * map.meta.radius
    }

    pub(crate) fn on(&self, map: &Map<'_>) -> Zone<'_> {
        let touching = map.meta.radius + TOUCH_CELLS * map.meta.cell;
        Zone {
            target: self,
            middle: map.frame.local(self.middle),
            reach: touching.max(self.range - MARGIN_RADII * map.meta.radius),
            agent_height: map.meta.height,
        }
    }
}

/// The places that a unit of some map aims for, which are well within a target's range.
pub(crate) struct Zone<'a> {
    target: &'a Target,
    middle: LocalPoint,
    reach: f32,
    agent_height: f32,
}

impl Zone<'_> {
    pub(crate) fn contains(&self, feet: LocalPoint) -> bool {
        self.distance(feet) <= self.reach
    }

    /// The least that a unit must still walk.
    pub(super) fn least_walk(&self, from: Vec2) -> f32 {
        (from.distance(self.nearest(from)) - self.target.radius - self.reach).max(0.0)
    }

    /// From the axis of a unit to the target.
    fn distance(&self, feet: LocalPoint) -> f32 {
        let across = (feet.at.distance(self.nearest(feet.at)) - self.target.radius).max(0.0);
        let over_its_head = self.middle.height - feet.height - self.agent_height;
        let under_its_feet = feet.height - self.middle.height - self.target.height;
        let up = over_its_head.max(under_its_feet).max(0.0);
        sqrt(across * across + up * up)
    }

    /// The nearest point on or within the outline.
    fn nearest(&self, point: Vec2) -> Vec2 {
        let outline = &self.target.outline;
        let offset = point - self.middle.at;
        let sides = outline.iter().zip(outline.iter().cycle().skip(1)).map(|(&from, &to)| Span::new(from, to));
        if outline.len() > 2 && sides.clone().all(|side| side.vector().cross(offset - side.from) >= 0.0) {
            return point;
        }
        let nearest =
            sides.map(|side| side.nearest(offset)).min_by(|a, b| a.distance(offset).total_cmp(&b.distance(offset)));
        self.middle.at + nearest.unwrap_or_default()
    }

    /// The first place of a sector that is in the zone, for a unit that comes from a point.
    pub(super) fn entry(&self, rules: &Rules<'_>, sector: SectorId, from: Vec2) -> Option<SectorPoint> {
        let ground = rules.tables.ground(sector);
        let is_inside = |at: &Vec2| self.contains(ground.lift(*at));
        let start = ground.nearest(from);
        let closing_in = core::iter::successors(Some(start), |&at| Some(ground.nearest(self.nearest(at))));
        // Projections crawl along a side that is nearly parallel to the target's, whose nearest point is then a corner.
        let corners = (0..ground.corner_count()).map(|corner| ground.corner(corner));
        let mut inside = closing_in.take(PROJECTIONS).chain(corners).find(is_inside)?;
        let mut outside = start;
        for _ in 0..HALVINGS {
            let between = Span::new(outside, inside).at(0.5);
            *if is_inside(&between) { &mut inside } else { &mut outside } = between;
        }
        Some(SectorPoint::new(&rules.tables, sector, inside))
    }

    /// That place for each sector that has one, open or not.
    pub(crate) fn entries(&self, rules: &Rules<'_>, from: Vec2) -> Vec<SectorPoint> {
        let extent = self.target.outline.iter().fold(0.0, |most, corner| corner.length().max(most));
        let mut entries = Vec::new();
        rules.tables.find_near(self.middle.at, extent + self.target.radius + self.reach, |sector| {
            entries.extend(self.entry(rules, sector, from));
            None::<()>
        });
        entries
    }
}

impl Search {
    /// The place in range of a target that costs least to reach. It takes its work from `budget`, but always finishes.
    pub(crate) fn place_in_range(
        &mut self,
        rules: &Rules<'_>,
        from: [f32; 3],
        target: &Target,
        budget: &mut u32,
    ) -> Option<SectorPoint> {
        let start = open_place(rules, from).ok()?;
        let mut entries = target.on(rules.map).entries(rules, start.at);
        entries.retain(|entry| {
            rules.is_open(entry.sector)
                && !rules.tables.is_covered(entry.sector)
                && rules.tables.leads(start.sector, entry.sector)
        });
        *budget = budget.saturating_sub(entries.len() as u32);
        self.goals.clear();
        self.goals.extend(entries.iter().map(|&entry| (Estimate::new(rules, entry.at, true).from(start.at), 0, entry)));
        match self.cheapest_goal(rules, start, PathError::Unreachable, budget) {
            Ok((_, place)) => Some(place),
            // A search for any of them leads to the edge of the loaded ground.
            Err(PathError::NotLoaded(_)) => {
                entries.into_iter().min_by(|a, b| a.at.distance(start.at).total_cmp(&b.at.distance(start.at)))
            }
            Err(_) => None,
        }
    }
}
