//! Paths in time, and poses.

use navcore::geometry::distance;
use navcore::{PathBuilder, PathIterator};

use crate::error::{Code, guard};
use crate::filter::with_filter;
use crate::handles::{Kind, Table};
use crate::map::{MAPS, number_of};
use crate::pointers::{DEFINED, definition, output};
use crate::search::SEARCHES;
use crate::style::{Rates, StyleDef, builder, navDefaultStyleDef};
use crate::types::{FilterId, MapId, PathId, SearchId, Vec3};

static PATHS: Table<OwnPath> = Table::new(Kind::Path);

/// A walk that ends within this many agent radii of a route's start has reached it.
const START_RADII: f32 = 0.1;

struct OwnPath {
    unit: PathIterator,
    builder: PathBuilder,
}

/// What a unit is doing, for the animation system. Later versions may add hints.
#[repr(C)]
pub enum Hint {
    Wait = 0,
    Walk = 1,
    /// Turning on the spot.
    Turn = 2,
    /// In a jump, on the way up.
    Rise = 3,
    /// In a jump on the way down, or in a drop.
    Fall = 4,
    Land = 5,
    /// In a custom portal that has no callback.
    Portal = 6,
    /// In a ride or a play that a callback gave.
    Custom = 7,
}

/// Where a unit is at one moment, and what it is doing.
#[repr(C)]
pub struct Pose {
    pub position: Vec3,
    /// A level unit vector.
    pub heading: Vec3,
    pub hint: Hint,
    /// How far through that animation it is, from 0 to 1.
    pub progress: f32,
    pub distance_left: f32,
    /// The number of the jump, drop or custom portal that it is in, or -1.
    pub portal: i32,
    /// The number that a portal callback gave to this step, or 0.
    pub animation: i32,
    /// Whether it is waiting to be released.
    pub is_held: bool,
    pub has_arrived: bool,
}

impl Pose {
    pub(crate) fn of(unit: &PathIterator) -> Pose {
        let pose = unit.pose();
        Pose {
            position: pose.position.into(),
            heading: pose.heading.into(),
            hint: pose.hint.into(),
            progress: pose.progress,
            distance_left: pose.distance_left,
            portal: number_of(unit.portal()),
            animation: unit.animation().and_then(|name| name.parse().ok()).unwrap_or(0),
            is_held: unit.waiting_for().is_some(),
            has_arrived: unit.has_arrived(),
        }
    }
}

impl From<navcore::Hint> for Hint {
    fn from(hint: navcore::Hint) -> Hint {
        match hint {
            navcore::Hint::Walk => Hint::Walk,
            navcore::Hint::Turn => Hint::Turn,
            navcore::Hint::Rise => Hint::Rise,
            navcore::Hint::Fall => Hint::Fall,
            navcore::Hint::Land => Hint::Land,
            navcore::Hint::Portal(_) => Hint::Portal,
            navcore::Hint::Custom(_) => Hint::Custom,
            _ => Hint::Wait,
        }
    }
}

/// A unit that is to follow a route.
#[repr(C)]
pub struct PathDef {
    /// Set by the default. Leave it alone.
    pub mark: u32,
    /// The search whose route it is. The path keeps its own copy.
    pub search: SearchId,
    /// In game units a second. The default is 1.
    pub speed: f32,
    pub rates: Rates,
    pub style: StyleDef,
}

/// The definition to start from.
#[unsafe(no_mangle)]
pub extern "C" fn navDefaultPathDef() -> PathDef {
    PathDef {
        mark: DEFINED,
        search: SearchId::default(),
        speed: 1.0,
        rates: Rates::unlimited(),
        style: navDefaultStyleDef(),
    }
}

/// Makes a path, with its unit at the start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCreatePath(def: *const PathDef, path: *mut PathId) -> Code {
    guard(|| {
        let def = unsafe { definition(def) }?;
        let path = unsafe { output(path, "path") }?;
        let (builder, search) = (unsafe { builder(&def.style) }?, SEARCHES.read(def.search.bits)?);
        let mut unit =
            PathIterator::new(builder.build(MAPS.read(search.map.bits)?.get(), search.route()?)?, def.speed)?;
        if def.rates.handling() != Rates::unlimited().handling() {
            unit.set_handling(def.rates.handling())?;
        }
        path.write(PathId { bits: PATHS.add(OwnPath { unit, builder })? });
        Ok(())
    })
}

/// Frees a path.
#[unsafe(no_mangle)]
pub extern "C" fn navDestroyPath(path: PathId) -> Code {
    guard(|| PATHS.remove(path.bits))
}

/// Moves its unit on by a time, which may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navPath_Advance(path: PathId, seconds: f32, pose: *mut Pose) -> Code {
    guard(|| {
        let pose = unsafe { output(pose, "pose") }?;
        let mut own = PATHS.write(path.bits)?;
        own.unit.advance(seconds)?;
        pose.write(Pose::of(&own.unit));
        Ok(())
    })
}

/// Changes how fast it walks.
#[unsafe(no_mangle)]
pub extern "C" fn navPath_SetSpeed(path: PathId, speed: f32) -> Code {
    guard(|| Ok(PATHS.write(path.bits)?.unit.set_speed(speed)?))
}

/// Ends the hold that it is in, if any.
#[unsafe(no_mangle)]
pub extern "C" fn navPath_Release(path: PathId) -> Code {
    guard(|| {
        PATHS.write(path.bits)?.unit.release();
        Ok(())
    })
}

/// Whether the rest of it is still open, on the map as that now is. The filter is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navPath_IsValid(path: PathId, map: MapId, filter: FilterId, is_valid: *mut bool) -> Code {
    guard(|| {
        let is_valid = unsafe { output(is_valid, "isValid") }?;
        let (own, map) = (PATHS.read(path.bits)?, MAPS.read(map.bits)?);
        is_valid.write(with_filter(filter, |filter| Ok(own.unit.is_valid(map.get(), filter)))?);
        Ok(())
    })
}

/// Where to search from to change its course: its feet, or the end of the jump or portal that it is in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navPath_GetNextStop(path: PathId, stop: *mut Vec3) -> Code {
    guard(|| {
        let stop = unsafe { output(stop, "stop") }?;
        stop.write(PATHS.read(path.bits)?.unit.next_stop().position.into());
        Ok(())
    })
}

/// Has it go on from its next stop by a search's route. If that starts elsewhere, as after a search in slices, the unit
/// walks straight there. If it cannot, the code is `navCode_Unreachable`, and the path is unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn navPath_ChangeCourse(path: PathId, search: SearchId) -> Code {
    guard(|| {
        let (mut own, search) = (PATHS.write(path.bits)?, SEARCHES.read(search.bits)?);
        let (map, route, stop) = (MAPS.read(search.map.bits)?, search.route()?, own.unit.next_stop());
        let (map, start) = (map.get(), route.corners().next().unwrap_or(stop.position));
        let from = map.locate(stop.position)?;
        let reached = with_filter(search.filter, |filter| Ok(map.cast_ray(&from, start, filter)?.end().position()))?;
        if distance(reached, start) > map.agent_radius() * START_RADII {
            return Err(
                Code::Unreachable.because("the route starts out of the unit's sight; search from its next stop")
            );
        }
        let onward = own.builder.build_facing(map, route, stop.heading)?;
        Ok(own.unit.change_course(onward)?)
    })
}
