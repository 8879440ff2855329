//! What a character controller can do, and how it makes a jump or a drop that was baked.

use crate::format::NONE;
use crate::geometry::sqrt;
use crate::{BadInput, Portal};

/// A body clears what it jumps over or onto by this many agent radii.
const CLEAR_RADII: f32 = 0.5;

/// How fast a character runs and jumps, and how it falls. All are in game units and seconds.
///
/// Give the same to `navbake::Agent::jumping_with`, and the character can make every jump that is baked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motor {
    run_speed: f32,
    jump_speed: f32,
    gravity: f32,
}

crate::saved!(Motor { run_speed, jump_speed, gravity });

/// How to make one jump or drop.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Launch {
    /// The upward speed to leave the ground with. It is 0 where the body just steps off.
    pub rise_speed: f32,
    /// The level speed, straight toward the landing.
    pub level_speed: f32,
    /// How long it is in the air.
    pub seconds: f32,
}

impl Launch {
    /// Whether the body need only walk off the edge.
    pub fn steps_off(&self) -> bool {
        self.rise_speed == 0.0
    }
}

impl Motor {
    /// Fails for a loaded one that could not have been made.
    pub(crate) fn checked(self) -> Result<Self, BadInput> {
        Self::new(self.run_speed, self.jump_speed, self.gravity)
    }

    /// `run_speed` is the most level speed, on the ground or in the air, and `jump_speed` is the most upward speed at a
    /// take-off. Fails unless all are finite and above zero, but `jump_speed` may be zero.
    pub fn new(run_speed: f32, jump_speed: f32, gravity: f32) -> Result<Self, BadInput> {
        BadInput::check_size("jump speed", jump_speed)?;
        for (what, value) in [("run speed", run_speed), ("gravity", gravity)] {
            BadInput::check_size(what, value)?;
            if value == 0.0 {
                return Err(BadInput::OutOfRange(what));
            }
        }
        Ok(Self { run_speed, jump_speed, gravity })
    }

    /// The most level speed.
    pub fn run_speed(&self) -> f32 {
        self.run_speed
    }

    /// The downward acceleration.
    pub fn gravity(&self) -> f32 {
        self.gravity
    }

    /// How high the feet rise in its highest jump.
    pub fn peak(&self) -> f32 {
        self.jump_speed * self.jump_speed / (2.0 * self.gravity)
    }

    /// The lowest launch that makes a jump or a drop from a take-off to a landing, such as those that
    /// [`Steering`](crate::Steering) gives. `None` for a border or a custom portal.
    ///
    /// Both speeds are held to what the motor can do, so on a map that was baked for an abler body it may fall short.
    pub fn launch(&self, portal: Portal<'_>, take_off: [f32; 3], landing: [f32; 3]) -> Option<Launch> {
        let map = portal.map;
        let tables = map.tables();
        let leap = tables.leap_index(portal.id).map(|_| tables.leap(portal.id)).filter(|leap| leap.name == NONE)?;
        let [from, to] = [take_off, landing].map(|end| map.frame.local(end));
        let length = from.at.distance(to.at);
        let rise = to.height - from.height;
        let peak = if portal.action() == "drop" {
            0.0
        } else {
            // The baked arc is known to be clear. So is a lower one that tops all that the agent may jump over.
            let over_all = map.meta.jump_height.max(map.meta.step).max(rise) + CLEAR_RADII * map.meta.radius;
            let clear = (rise.max(0.0) + leap.clearance).min(over_all);
            clear.max(self.peak_to_cross(length, rise)).min(self.peak())
        };
        let rise_speed = self.speed_to_rise(peak);
        let seconds = self.seconds_to_land(rise_speed, rise);
        Some(Launch { rise_speed, level_speed: (length / seconds).min(self.run_speed), seconds })
    }

    /// How high the feet must rise to stay in the air for a level length, and to land some height above the take-off.
    pub fn peak_to_cross(&self, length: f32, rise: f32) -> f32 {
        let seconds = length / self.run_speed;
        // A slower launch than this would still be rising as it reached the landing.
        let speed = rise / seconds + self.gravity * seconds / 2.0;
        let lands_falling = speed > 0.0 && speed <= self.gravity * seconds;
        if lands_falling { speed * speed / (2.0 * self.gravity) } else { rise.max(0.0) }
    }

    pub(crate) fn speed_to_rise(&self, height: f32) -> f32 {
        sqrt(2.0 * self.gravity * height).min(self.jump_speed)
    }

    /// How long a body that is rising at some speed takes to come down to a height above it, or else to peak.
    pub(crate) fn seconds_to_land(&self, rise_speed: f32, height: f32) -> f32 {
        let falling_speed = sqrt((rise_speed * rise_speed - 2.0 * self.gravity * height).max(0.0));
        ((rise_speed + falling_speed) / self.gravity).max(0.0)
    }
}
