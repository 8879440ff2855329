//! Keeping up with a moving target.

use super::places::loaded_ground;
use super::{Context, Mover, Status};
use crate::BadInput;
use crate::geometry::distance;

/// It plans again once the target has moved this fraction of the distance between them.
const DRIFT: f32 = 0.2;
/// Once it has stopped, it waits until the target is this many times the chosen distance away.
const LEEWAY: f32 = 1.25;

/// Follows a moving target at a distance, and plans again only when the target has moved enough to matter.
#[derive(Clone, Debug)]
pub struct Follow {
    distance: f32,
    /// The target's place when the mover was last sent, and the ground there.
    sent: Option<[[f32; 3]; 2]>,
    is_close: bool,
}

crate::saved!(Follow { distance, sent, is_close });
crate::agent::saved_as_a_record!(Follow, b"FOLW", |it: &Self| Self::new(it.distance).is_ok());

impl Follow {
    /// Stops within `distance` of the target, with no wall between them.
    pub fn new(distance: f32) -> Result<Self, BadInput> {
        BadInput::check_amount("distance", distance)?;
        Ok(Self { distance, sent: None, is_close: false })
    }

    /// Call this each frame with where the target is. One that is off the map is followed to the nearest ground.
    pub fn update(
        &mut self,
        mover: &mut dyn Mover,
        context: &mut Context<'_>,
        target: [f32; 3],
    ) -> Result<Status, BadInput> {
        let Context { map, filter, .. } = *context;
        BadInput::check_place("target", target)?;
        let apart = distance(mover.next_stop(), target);
        self.is_close = apart <= self.distance * if self.is_close { LEEWAY } else { 1.0 } && {
            match loaded_ground(map, mover.next_stop())?.zip(loaded_ground(map, target)?.map(|to| to.position())) {
                Some((from, to)) => {
                    distance(map.cast_ray(&from, to, filter)?.end().position(), to) <= map.agent_radius()
                }
                None => false,
            }
        };
        if self.is_close {
            self.sent = None;
            mover.stop();
            return Ok(Status::Arrived);
        }
        let sent =
            match self.sent.filter(|[seen, _]| distance(*seen, target) <= (DRIFT * apart).max(map.agent_radius())) {
                Some(sent) => sent,
                None => [target, loaded_ground(map, target)?.map_or(target, |ground| ground.position())],
            };
        mover.go_to(self.sent.insert(sent)[1])
    }
}
