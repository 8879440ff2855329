//! Moves a unit that has a [`Handling`] along its path: in short steps, each at the speed that it has by then.

use alloc::boxed::Box;

use super::PathIterator;
use crate::follow::path::segment::{Kind, Segment};
use crate::geometry::{Vec2, distance};
use crate::{BadInput, Event, Handling, Hint};

/// A longer time is played in steps of at most this many seconds, or else in this many steps.
const LONGEST_STEP: f32 = 1.0 / 60.0;
const MOST_STEPS: u32 = 4096;

#[derive(Clone, Debug)]
pub(super) struct Inertia {
    handling: Handling,
    speed: f32,
    pub heading: Vec2,
    /// What it is doing in place of its segment: turning before it walks, or standing at its stopping distance.
    pub hint: Option<Hint>,
    /// Whether the stopping distance does not count on this path.
    pub goes_all_the_way: bool,
}

crate::saved!(Inertia { handling, speed, heading, hint, goes_all_the_way });

impl PathIterator {
    /// Limits its acceleration, braking and turning, and says how far short it stops. It starts from rest.
    ///
    /// Its place at a given time then depends a little on the size of the steps. Fails if a value is wrong.
    pub fn set_handling(&mut self, handling: Handling) -> Result<(), BadInput> {
        handling.check()?;
        let heading = self.path.up.horizontal(self.pose().heading);
        let speed = self.inertia.as_ref().map_or(0.0, |inertia| inertia.speed);
        let goes_all_the_way = self.inertia.as_ref().is_some_and(|inertia| inertia.goes_all_the_way);
        self.inertia = Some(Box::new(Inertia { handling, speed, heading, hint: None, goes_all_the_way }));
        self.stride.until = 0.0;
        Ok(())
    }

    /// Says that the end of this path is not its goal, so that it does not stop short.
    pub(crate) fn go_all_the_way(&mut self) {
        self.inertia.iter_mut().for_each(|inertia| inertia.goes_all_the_way = true);
    }

    pub(crate) fn handling(&self) -> Option<Handling> {
        self.inertia.as_ref().map(|inertia| inertia.handling)
    }

    /// How fast it is walking at this moment, for the animation to match. It is 0 unless the unit is in a walk.
    pub fn current_speed(&self) -> f32 {
        let speed = self.inertia.as_ref().map_or(self.speed, |inertia| inertia.speed);
        self.walk().filter(|_| !self.has_arrived()).map_or(0.0, |walk| walk.track.pace(self.cursor, speed).1)
    }

    pub(super) fn walk(&self) -> Option<&Segment> {
        self.path.segments.get(self.index).filter(|segment| segment.gait().is_some())
    }

    /// The greatest speed from which it can slow in time for all that is ahead. It must be in a walk.
    fn safe_speed(&self, handling: &Handling) -> f32 {
        let segments = &self.path.segments;
        let lap = self.path.loop_start.map_or(&[][..], |start| &segments[start..]);
        let mut heading = segments[self.index].end.heading;
        let mut distance = (segments[self.index].length - self.done as f32).max(0.0);
        let mut safe = f32::INFINITY;
        for next in segments[self.index + 1..].iter().chain(lap) {
            if handling.approach(0.0, distance) >= self.speed || matches!(next.kind, Kind::Flight { .. }) {
                return safe;
            }
            if is_halt(next) {
                break;
            }
            let corner_speed = self.speed * handling.alignment(heading, next.first_heading(self.path.up));
            safe = safe.min(handling.approach(corner_speed, distance));
            heading = next.end.heading;
            distance += next.length;
        }
        safe.min(handling.approach(0.0, distance))
    }

    /// The distance that the teleports still to come will cover. It is no part of a path's length.
    fn teleports_ahead(&self) -> f32 {
        let teleports = self.path.segments[self.index..].iter().filter(|next| matches!(next.kind, Kind::Teleport(_)));
        teleports.map(|teleport| distance(teleport.start(), teleport.end())).sum()
    }

    pub(super) fn advance_with_inertia(&mut self, seconds: f32, on_event: &mut dyn FnMut(Event)) {
        // While this is taken out, the unit's poses are those of its path.
        let Some(mut inertia) = self.inertia.take() else { return };
        let steps = ((seconds / LONGEST_STEP) as u32).min(MOST_STEPS - 1) + 1;
        for _ in 0..steps {
            self.step(&mut inertia, seconds / steps as f32, on_event);
        }
        self.inertia = Some(inertia);
    }

    fn step(&mut self, inertia: &mut Inertia, seconds: f32, mut on_event: &mut dyn FnMut(Event)) {
        let handling = inertia.handling;
        let pose = self.pose();
        let way = self.path.up.horizontal(pose.heading);
        inertia.heading = handling.turn(inertia.heading, way, seconds);
        if inertia.hint == Some(Hint::Wait) {
            return;
        }
        let is_endless = self.path.loop_start.is_some() || inertia.goes_all_the_way;
        let may_stop_short = !is_endless && handling.to_go(pose.distance_left) < pose.distance_left;
        let to_go =
            if may_stop_short { handling.to_go(pose.distance_left + self.teleports_ahead()) } else { f32::INFINITY };
        let stops_short = may_stop_short && to_go <= pose.distance_left && self.bound_until() == self.index;
        let mut is_there = stops_short && to_go == 0.0;
        inertia.hint = None;
        if self.walk().is_some() {
            let alignment = handling.alignment(inertia.heading, way);
            let [from, to] = [inertia.speed, self.speed * alignment].map(|speed| Vec2::new(speed, 0.0));
            inertia.speed = handling.accelerate(from, to, seconds).x.min(self.safe_speed(&handling));
            if stops_short {
                inertia.speed = inertia.speed.min(handling.approach(0.0, to_go));
                is_there = inertia.speed * seconds >= to_go;
                inertia.speed = inertia.speed.min(to_go / seconds);
            }
            inertia.hint = (inertia.speed == 0.0 && alignment == 0.0).then_some(Hint::Turn);
        }
        self.run(seconds.into(), inertia.speed, &mut on_event);
        if is_there && !self.has_arrived() && self.bound_until() == self.index {
            inertia.hint = Some(Hint::Wait);
            on_event(Event::Arrived);
        }
        if is_there || self.path.segments.get(self.index).is_none_or(is_halt) {
            inertia.speed = 0.0;
        }
    }
}

/// Whether a unit must be at rest for a segment.
fn is_halt(segment: &Segment) -> bool {
    match segment.kind {
        Kind::Turn { seconds, .. } | Kind::Pause { seconds, .. } | Kind::Custom { seconds, .. } => seconds > 0.0,
        Kind::Hold(_) => true,
        Kind::Line { .. } | Kind::Laid(_) | Kind::Flight { .. } | Kind::Teleport(_) => false,
    }
}
