//! Bodies that keep out of each other's way.

use godot::prelude::*;
use navcore::behaviour::Status;
use navcore::{Blockage, Hint, Motor};
use navcrowd::{Crowd, Member, MemberId, Unit};

use crate::errors::{Outcome, report};
use crate::map::{NavcoreMap, OPEN};

/// Bodies on one map that avoid each other. [NavcoreCharacter3D] and [NavcoreAgent3D] are built on it, and a game seldom
/// needs it.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub(crate) struct NavcoreCrowd {
    map: Gd<NavcoreMap>,
    crowd: Crowd,
}

/// Ids start from 1, so that 0 can stand for none.
fn member_id(unit: i64) -> MemberId {
    MemberId::from_bits((unit as u64).wrapping_sub(1))
}

impl NavcoreCrowd {
    fn change<T: Default>(
        &mut self,
        call: &str,
        unit: i64,
        work: impl FnOnce(&mut Member, &NavcoreMap) -> Outcome<T>,
    ) -> T {
        report(call, || work(self.crowd.member_mut(member_id(unit))?, &self.map.bind()))
    }

    fn read<T: Default>(&self, call: &str, unit: i64, work: impl FnOnce(&Member, &NavcoreMap) -> T) -> T {
        report(call, || Ok(work(self.crowd.member(member_id(unit))?, &self.map.bind())))
    }
}

#[godot_api]
impl NavcoreCrowd {
    /// Makes a crowd with nobody in it.
    #[func]
    fn on_map(map: Gd<NavcoreMap>) -> Gd<NavcoreCrowd> {
        Gd::from_object(Self { map, crowd: Crowd::new() })
    }

    /// Adds a unit, and returns its id, or 0 after an error.
    #[func]
    fn add(&mut self, position: Vector3, radius: f32, speed: f32) -> i64 {
        report("NavcoreCrowd.add", || {
            let map = self.map.bind();
            let id = self.crowd.add(map.get(), map.nearest(position)?.position(), Unit::new(radius, speed))?;
            self.crowd.member_mut(id)?.set_partial(true);
            Ok(id.to_bits().wrapping_add(1) as i64)
        })
    }

    /// Takes a unit out.
    #[func]
    fn remove(&mut self, unit: i64) {
        report("NavcoreCrowd.remove", || Ok(self.crowd.remove(member_id(unit))?));
    }

    /// Changes a unit's size and greatest speed. Units of a lower priority, from 0 to 8, do most of the giving way.
    #[func]
    fn set_body(&mut self, unit: i64, radius: f32, speed: f32, priority: u8) {
        self.change("NavcoreCrowd.set_body", unit, |member, _| {
            member.set_radius(radius)?;
            member.set_speed(speed)?;
            Ok(member.set_priority(priority)?)
        });
    }

    /// Sends a unit to the ground that is nearest to a point. It has arrived when it is within `distance` of that.
    #[func]
    fn go_to(&mut self, unit: i64, goal: Vector3, distance: f32) {
        self.change("NavcoreCrowd.go_to", unit, |member, map| {
            member.set_handling(navcore::Handling::new().stopping_distance(distance))?;
            member.go_to(map.nearest(goal)?.position())?;
            Ok(())
        });
    }

    /// Makes a unit stand, once it is out of any jump or link.
    #[func]
    fn stop(&mut self, unit: i64) {
        self.change("NavcoreCrowd.stop", unit, |member, _| {
            member.stop();
            Ok(())
        });
    }

    /// Says where a character's feet are, and gets its velocity for this frame, with gravity and jumps. `motor` holds its
    /// run speed, jump speed and gravity.
    #[func]
    fn control(&mut self, unit: i64, motor: Vector3, feet: Vector3, is_on_floor: bool, delta: f32) -> Vector3 {
        self.change("NavcoreCrowd.control", unit, |member, map| {
            let motor = Motor::new(motor.x, motor.y, motor.z)?;
            let velocity = member.control(map.get(), &motor, map.placement.map_point(feet), is_on_floor, delta)?;
            Ok(map.placement.global_direction(velocity))
        })
    }

    /// Says where a body is and what velocity it wants. After [method update], [method get_velocity] has a safe one.
    #[func]
    fn drive(&mut self, unit: i64, position: Vector3, velocity: Vector3) {
        self.change("NavcoreCrowd.drive", unit, |member, map| {
            Ok(member.drive(map.get(), map.nearest(position)?.position(), map.placement.map_direction(velocity))?)
        });
    }

    /// Moves time on for every unit.
    #[func]
    fn update(&mut self, delta: f32) {
        report("NavcoreCrowd.update", || Ok(self.crowd.update(self.map.bind().get(), &OPEN, delta)?));
    }

    /// The velocity that keeps a unit clear of the others.
    #[func]
    fn get_velocity(&self, unit: i64) -> Vector3 {
        self.read("NavcoreCrowd.get_velocity", unit, |member, map| map.placement.global_direction(member.velocity()))
    }

    /// `moving`, `arrived`, or why a unit is blocked. See [signal NavcoreCharacter3D.blocked].
    #[func]
    fn get_status(&self, unit: i64) -> String {
        self.read("NavcoreCrowd.get_status", unit, |member, _| {
            String::from(match (member.status(), member.blockage()) {
                (Status::Arrived, _) => "arrived",
                (Status::Blocked, Some(Blockage::Disconnected | Blockage::GoalOffMap)) => "disconnected",
                (Status::Blocked, Some(Blockage::Bodies)) => "bodies",
                (Status::Blocked, Some(Blockage::Stuck)) => "stuck",
                (Status::Blocked, Some(Blockage::OffMap)) => "off_map",
                (Status::Blocked, _) => "closed",
                _ => "moving",
            })
        })
    }

    /// The animation that a unit should play. See [signal NavcoreCharacter3D.hint_changed].
    #[func]
    fn get_hint(&self, unit: i64) -> String {
        self.read("NavcoreCrowd.get_hint", unit, |member, map| {
            String::from(match member.hint() {
                Hint::Walk => "walk",
                Hint::Turn => "turn",
                Hint::Rise => "rise",
                Hint::Fall => "fall",
                Hint::Land => "land",
                Hint::Portal(portal) => map.get().portal(portal).map_or("wait", |portal| portal.action()),
                _ => "wait",
            })
        })
    }

    /// Whether a unit is being carried along a link.
    #[func]
    fn is_in_link(&self, unit: i64) -> bool {
        self.read("NavcoreCrowd.is_in_link", unit, |member, _| member.portal_path().is_some())
    }
}
