//! A door that a unit must stop to open: a custom portal with the action `door`.

use navcore::{BadInput, Crossing, Path, Segment};

/// How long the animations last, in seconds.
const TURNING: f32 = 0.2;
const OPENING: f32 = 1.2;

/// The segment factory. The door swings by the progress of the unit's animation, so the two stay in step.
pub(crate) fn segments(door: &Crossing<'_>, path: &mut Path) -> Result<(), BadInput> {
    let through = [0, 1, 2].map(|axis| door.to[axis] - door.from[axis]);
    path.push(Segment::turn(through, TURNING))?
        .push(Segment::play("opens the door", OPENING))?
        .push(Segment::line(door.to))?;
    Ok(())
}
