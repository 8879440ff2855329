//! Someone who goes where they are sent, and finds another way when theirs is shut.

use navcore::{Event, Hint, Path, PathBuilder, PathIterator, Pose, Route};

use crate::world::{FRAME, World};
use crate::{Result, door, lift};

/// In metres a second.
const SPEED: f32 = 3.0;
/// In metres.
const TURNING_RADIUS: f32 = 0.9;

pub(crate) struct Unit {
    name: &'static str,
    builder: PathBuilder,
    goal: [f32; 3],
    /// Kept so that each search can use its memory again.
    route: Route,
    motion: PathIterator,
    /// What it was last said to be doing.
    doing: String,
}

impl Unit {
    pub(crate) fn new(name: &'static str, world: &World, place: [f32; 3]) -> Result<Self> {
        let builder = PathBuilder::new()
            .turning_radius(TURNING_RADIUS)
            .on_action("lift", lift::segments)
            .on_action("door", door::segments);
        let goal = world.maps[0].locate(place)?.position();
        let motion = PathIterator::new(Path::new(goal, world.maps[0].up())?, SPEED)?;
        Ok(Self { name, builder, goal, route: Route::new(), motion, doing: String::new() })
    }

    pub(crate) fn pose(&self) -> Pose {
        self.motion.pose()
    }

    pub(crate) fn has_arrived(&self) -> bool {
        self.motion.has_arrived()
    }

    /// Works at any moment: a jump or a ride that has begun is finished first.
    pub(crate) fn send_to(&mut self, world: &mut World, goal: [f32; 3]) -> Result<()> {
        let stop = self.motion.next_stop();
        world.search.find(&world.maps[0], stop.position, goal, &world.filter, &mut self.route)?;
        self.motion.change_course(self.builder.build_facing(&world.maps[0], &self.route, stop.heading)?)?;
        self.goal = goal;
        self.report(world, &format!("sets off on a path of {:.0} m", self.pose().distance_left));
        Ok(())
    }

    /// Plays one frame.
    pub(crate) fn update(&mut self, world: &mut World) -> Result<()> {
        if !self.motion.is_valid(&world.maps[0], &world.filter) {
            self.report(world, "finds the way shut");
            self.send_to(world, self.goal)?;
        }
        world.lift.serve(&mut self.motion);
        let mut has_just_arrived = false;
        let pose = self.motion.advance_with(FRAME, |event| has_just_arrived |= event == Event::Arrived)?;
        // A game with graphics would place its model here, and play `pose.hint` at `pose.progress`.
        let doing = if has_just_arrived { "arrives".into() } else { self.describe(pose.hint) };
        if doing != self.doing {
            self.report(world, &doing);
            self.doing = doing;
        }
        Ok(())
    }

    fn describe(&self, hint: Hint) -> String {
        match hint {
            Hint::Walk => "walks".into(),
            Hint::Turn => "turns".into(),
            Hint::Rise => "jumps".into(),
            Hint::Fall => "falls".into(),
            Hint::Land => "lands".into(),
            Hint::Portal(_) => "takes a portal".into(),
            Hint::Custom(animation) => animation.into(),
            _ => self.motion.waiting_for().map_or("stands".into(), |what| format!("waits for {what}")),
        }
    }

    fn report(&self, world: &World, doing: &str) {
        let [x, y, z] = self.pose().position;
        world.say(format_args!("{} {doing} at ({x:.1}, {y:.1}, {z:.1})", self.name));
    }
}
