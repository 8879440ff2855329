//! Following a route with a body that the game moves.

use navcore::Steering;

use crate::error::{Code, guard};
use crate::filter::with_filter;
use crate::handles::{Kind, Table};
use crate::map::{MAPS, number_of};
use crate::pointers::output;
use crate::search::SEARCHES;
use crate::types::{FilterId, MapId, SearchId, SteeringId, Vec3};

static STEERINGS: Table<OwnSteering> = Table::new(Kind::Steering);

struct OwnSteering {
    map: MapId,
    steering: Steering,
}

/// What a body should do in this frame.
#[repr(C)]
pub enum Advice {
    /// Move along `direction`, no further than `straight`.
    Walk = 0,
    /// Take `portal` to `landing`, and then call `navSteering_SetCrossed`.
    Cross = 1,
    Arrived = 2,
    /// Plan again: the body has left the route, or an obstacle blocks it.
    Lost = 3,
}

/// One frame's answer from a steering.
#[repr(C)]
pub struct Steer {
    pub advice: Advice,
    /// A level unit vector, or zero.
    pub direction: Vec3,
    pub straight: f32,
    pub distance_left: f32,
    pub next_corner: Vec3,
    /// The number of the portal to cross, or -1.
    pub portal: i32,
    pub landing: Vec3,
}

/// Starts to steer along a copy of a search's route, as Detour's path corridor does. The goal and each take-off count as
/// reached within `arrival`. Negative is half the agent's radius.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCreateSteering(search: SearchId, arrival: f32, steering: *mut SteeringId) -> Code {
    guard(|| {
        let steering = unsafe { output(steering, "steering") }?;
        let search = SEARCHES.read(search.bits)?;
        let mut own = OwnSteering { map: search.map, steering: Steering::new(search.route()?.clone())? };
        crate::map::given(arrival).map_or(Ok(()), |arrival| own.steering.set_arrival(arrival))?;
        steering.write(SteeringId { bits: STEERINGS.add(own)? });
        Ok(())
    })
}

/// Frees a steering.
#[unsafe(no_mangle)]
pub extern "C" fn navDestroySteering(steering: SteeringId) -> Code {
    guard(|| STEERINGS.remove(steering.bits))
}

/// Says where the body's feet are, and gets what it should do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navSteering_Steer(steering: SteeringId, feet: Vec3, steer: *mut Steer) -> Code {
    guard(|| {
        let steer = unsafe { output(steer, "steer") }?;
        let own = &mut *STEERINGS.write(steering.bits)?;
        let answer = own.steering.steer(MAPS.read(own.map.bits)?.get(), feet.into())?;
        let (advice, portal, landing) = match answer.advice() {
            navcore::Advice::Walk => (Advice::Walk, None, Vec3::default()),
            navcore::Advice::Cross { portal, landing, .. } => (Advice::Cross, Some(portal), landing.into()),
            navcore::Advice::Arrived => (Advice::Arrived, None, Vec3::default()),
            _ => (Advice::Lost, None, Vec3::default()),
        };
        steer.write(Steer {
            advice,
            direction: answer.direction().into(),
            straight: answer.straight(),
            distance_left: answer.distance_left(),
            next_corner: own.steering.next_corner().into(),
            portal: number_of(portal),
            landing,
        });
        Ok(())
    })
}

/// Says that the body has come out of the portal that it was told to cross.
#[unsafe(no_mangle)]
pub extern "C" fn navSteering_SetCrossed(steering: SteeringId) -> Code {
    guard(|| {
        STEERINGS.write(steering.bits)?.steering.crossed();
        Ok(())
    })
}

/// Whether the rest of the route is still open. Ask when a door closes. The filter is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navSteering_IsValid(steering: SteeringId, filter: FilterId, is_valid: *mut bool) -> Code {
    guard(|| {
        let is_valid = unsafe { output(is_valid, "isValid") }?;
        let own = STEERINGS.read(steering.bits)?;
        let map = MAPS.read(own.map.bits)?;
        is_valid.write(with_filter(filter, |filter| Ok(own.steering.is_valid(map.get(), filter)))?);
        Ok(())
    })
}
