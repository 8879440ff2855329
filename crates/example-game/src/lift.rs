//! The tower's lift: a custom portal with the action `lift`, and a car that the game moves.

use navcore::{BadInput, Crossing, Hint, Path, PathIterator, Segment};

/// The middle of the shaft and the place to press the button from, as X and Z. They are the same on both floors.
const SHAFT: [f32; 2] = [-19.5, -4.5];
const BUTTON: [f32; 2] = [-17.5, -5.7];
/// The height at which the car starts, in metres: the top, so that a unit below has to wait.
const PARKED: f32 = 12.0;
/// In metres a second.
const CAR_SPEED: f32 = 3.0;
/// How long the press of the button lasts, in seconds.
const PRESSING: f32 = 0.6;

const CAR: &str = "the lift";
const RIDE: &str = "rides the lift";

/// The segment factory.
pub(crate) fn segments(lift: &Crossing<'_>, path: &mut Path) -> Result<(), BadInput> {
    let (here, there) = (lift.from[1], lift.to[1]);
    let at = |[x, z]: [f32; 2], height: f32| [x, height, z];
    path.push(Segment::line(at(BUTTON, here)))?
        .push(Segment::play("presses the button", PRESSING))?
        .push(Segment::wait_for(CAR))?
        .push(Segment::curve(lift.from, at(SHAFT, here)))?
        .push(Segment::ride(RIDE, at(SHAFT, there), (there - here).abs() / CAR_SPEED))?
        .push(Segment::line(lift.to))?;
    Ok(())
}

pub(crate) struct Lift {
    height: f32,
    called_to: Option<f32>,
}

impl Lift {
    pub(crate) fn new() -> Self {
        Self { height: PARKED, called_to: None }
    }

    /// Moves the car, and says whether it has just come to where it was called.
    pub(crate) fn advance(&mut self, seconds: f32) -> bool {
        let Some(floor) = self.called_to else { return false };
        let reach = CAR_SPEED * seconds;
        self.height = floor.clamp(self.height - reach, self.height + reach);
        self.called_to.take_if(|floor| *floor == self.height).is_some()
    }

    /// Comes for a unit that waits, lets it in, and goes with it.
    pub(crate) fn serve(&mut self, unit: &mut PathIterator) {
        let pose = unit.pose();
        let feet = pose.position[1];
        match unit.waiting_for() {
            Some(CAR) if self.height == feet => unit.release(),
            Some(CAR) => _ = self.called_to.get_or_insert(feet),
            _ if pose.hint == Hint::Custom(RIDE) => self.height = feet,
            _ => {}
        }
    }
}
