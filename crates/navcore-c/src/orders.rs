//! What a game tells one unit of a crowd to do.

use navcore::Target;
use navcrowd::CrowdError;

use crate::changes::{VolumeDef, volume};
use crate::crowd::{CROWDS, with_unit};
use crate::error::{Code, guard};
use crate::map::MAPS;
use crate::pointers::output;
use crate::types::{CrowdId, UnitId, Vec3};

/// Sends a unit to a point. Sending it where it is already going changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_GoTo(crowd: CrowdId, unit: UnitId, goal: Vec3) -> Code {
    guard(|| with_unit(crowd, unit, |member, _| Ok(member.go_to(goal.into()).map(drop)?)))
}

/// Sends a unit to the first free place that is in range of a point, on its own side. The point may move in every frame.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_ApproachPoint(crowd: CrowdId, unit: UnitId, point: Vec3, range: f32) -> Code {
    guard(|| {
        let target = Target::point(point.into(), range)?;
        with_unit(crowd, unit, |member, _| {
            member.approach(&target);
            Ok(())
        })
    })
}

/// The same for a volume, such as a building. The range counts from its surface, and 0 means next to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCrowd_ApproachVolume(
    crowd: CrowdId,
    unit: UnitId,
    def: *const VolumeDef,
    range: f32,
) -> Code {
    guard(|| {
        let volume = unsafe { volume(def) }?;
        let own = &mut *CROWDS.write(crowd.bits)?;
        let (id, profile) = own.find(unit)?;
        let target = Target::volume(MAPS.read(own.profiles[profile].map.bits)?.get(), &volume, range)?;
        own.crowd.member_mut(id)?.approach(&target);
        Ok(())
    })
}

/// Sets whether a unit holds its position while it is not walking. Nothing can then push it, and others plan round it.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_SetHolding(crowd: CrowdId, unit: UnitId, is_holding: bool) -> Code {
    guard(|| {
        with_unit(crowd, unit, |member, _| {
            member.set_holding(is_holding);
            Ok(())
        })
    })
}

/// Makes a unit stand, once it is out of any jump or portal.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_Stop(crowd: CrowdId, unit: UnitId) -> Code {
    guard(|| {
        with_unit(crowd, unit, |member, _| {
            member.stop();
            Ok(())
        })
    })
}

/// Ends the hold that a unit is in, if any.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_Release(crowd: CrowdId, unit: UnitId) -> Code {
    guard(|| {
        with_unit(crowd, unit, |member, _| {
            member.release();
            Ok(())
        })
    })
}

/// Changes a unit's greatest speed.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_SetSpeed(crowd: CrowdId, unit: UnitId, speed: f32) -> Code {
    guard(|| with_unit(crowd, unit, |member, _| member.set_speed(speed)))
}

/// Changes how far other units keep from a unit.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_SetRadius(crowd: CrowdId, unit: UnitId, radius: f32) -> Code {
    guard(|| with_unit(crowd, unit, |member, _| member.set_radius(radius)))
}

/// Sets whether a unit walks off ground that closes under it, as it does by default. If not, it stays and is blocked.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_SetEscaping(crowd: CrowdId, unit: UnitId, escapes: bool) -> Code {
    guard(|| {
        with_unit(crowd, unit, |member, _| {
            member.set_escaping(escapes);
            Ok(())
        })
    })
}

/// Sets whether a unit is paused. It then stands still, and keeps its order for when it goes on.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_SetPaused(crowd: CrowdId, unit: UnitId, is_paused: bool) -> Code {
    guard(|| {
        with_unit(crowd, unit, |member, _| {
            member.set_paused(is_paused);
            Ok(())
        })
    })
}

/// Changes the game's own number for a unit.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_SetData(crowd: CrowdId, unit: UnitId, data: u64) -> Code {
    guard(|| {
        CROWDS.write(crowd.bits)?.units.get_mut(&unit.bits).ok_or(CrowdError::StaleId)?.data = data;
        Ok(())
    })
}

/// Puts a unit somewhere else.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_Place(crowd: CrowdId, unit: UnitId, position: Vec3) -> Code {
    guard(|| with_unit(crowd, unit, |member, map| member.place(map, position.into())))
}

/// Turns a unit at once to face along a direction. A new one faces +X.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_Face(crowd: CrowdId, unit: UnitId, direction: Vec3) -> Code {
    guard(|| with_unit(crowd, unit, |member, _| member.face(direction.into())))
}

/// For a body that physics moves: before each update, says where it really is and the velocity that it wants.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_Drive(crowd: CrowdId, unit: UnitId, position: Vec3, velocity: Vec3) -> Code {
    guard(|| with_unit(crowd, unit, |member, map| member.drive(map, position.into(), velocity.into())))
}

/// What a character controller can do, in game units and seconds.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Motor {
    /// The most level speed, on the ground or in the air.
    pub run_speed: f32,
    /// The most upward speed at a take-off.
    pub jump_speed: f32,
    pub gravity: f32,
}

/// For a body that a character controller moves: before each update, says where its feet are and whether it is on the
/// ground. `velocity` gets what to move it at for a frame of these seconds, with gravity, jumps and recovery.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCrowd_Control(
    crowd: CrowdId,
    unit: UnitId,
    motor: Motor,
    feet: Vec3,
    is_grounded: bool,
    seconds: f32,
    velocity: *mut Vec3,
) -> Code {
    guard(|| {
        let velocity = unsafe { output(velocity, "velocity") }?;
        let motor = navcore::Motor::new(motor.run_speed, motor.jump_speed, motor.gravity)?;
        with_unit(crowd, unit, |member, map| {
            velocity.write(member.control(map, &motor, feet.into(), is_grounded, seconds)?.into());
            Ok(())
        })
    })
}
