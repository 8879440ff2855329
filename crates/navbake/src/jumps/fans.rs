//! Chooses the lines that fan out from the ends of a sector's ledges.
//!
//! Round a corner or a curve the ends are close together, so their fans pass over the same ground, and most of it has
//! nothing new. All fans share one set of directions, and each leaves out those that a fan beside it has ruled out.

use rapier3d::parry::glamx::{Vec2, Vec3};

use crate::{BakeError, Body, angle};

/// The directions are 9 degrees apart, which is less than a body's width at the end of a long jump.
const DIRECTIONS: usize = 40;
/// A fan spreads 76 degrees to each side of straight out. This is the cosine of that.
const SPREAD: f32 = 0.24;
/// Fans that start within this many radii of each other pass over the same ground. Neighbouring launches do.
const BESIDE: f32 = 1.1;

/// What a line has passed over.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sight {
    NothingNew,
    /// A floor that no sector has. Another take-off may reach it, even if this one does not.
    NewFloor,
}

/// Each mask has a bit for each direction.
struct Fan {
    feet: Vec3,
    looked: u64,
    saw_new_floor: u64,
}

pub(super) struct Fans {
    directions: [Vec2; DIRECTIONS],
    beside: f32,
    earlier: Vec<Fan>,
}

impl Fans {
    pub(super) fn new(body: &Body) -> Self {
        let turn = std::f32::consts::TAU / DIRECTIONS as f32;
        let directions = std::array::from_fn(|number| angle::direction(turn * number as f32));
        Self { directions, beside: BESIDE * body.radius, earlier: Vec::new() }
    }

    /// Forgets the fans so far, which keeps the list short.
    pub(super) fn start_sector(&mut self) {
        self.earlier.clear();
    }

    /// Calls `look` with each direction that is worth looking in from the end of a ledge.
    pub(super) fn spread(
        &mut self,
        feet: Vec3,
        outward: Vec2,
        mut look: impl FnMut(Vec2) -> Result<Sight, BakeError>,
    ) -> Result<(), BakeError> {
        let ruled_out = self.ruled_out(feet);
        let mut fan = Fan { feet, looked: 0, saw_new_floor: 0 };
        for (number, &way) in self.directions.iter().enumerate() {
            let bit = 1 << number;
            if way.dot(outward) >= SPREAD && ruled_out & bit == 0 {
                fan.looked |= bit;
                if look(way)? == Sight::NewFloor {
                    fan.saw_new_floor |= bit;
                }
            }
        }
        self.earlier.push(fan);
        Ok(())
    }

    /// The directions that have been looked in from beside a place, with nothing new in them or next to them.
    fn ruled_out(&self, feet: Vec3) -> u64 {
        let beside = || self.earlier.iter().filter(|fan| fan.feet.distance(feet) <= self.beside);
        let looked = beside().fold(0, |bits, fan| bits | fan.looked);
        let new = beside().fold(0, |bits, fan| bits | fan.saw_new_floor);
        let turned = |by: usize| new << by | new >> (DIRECTIONS - by);
        looked & !(new | turned(1) | turned(DIRECTIONS - 1))
    }
}
