//! A unit that plans its own paths and follows them in time.

use alloc::vec::Vec;

use super::record::Record;
use super::{Blockage, Follower, LoadUnits, Mover, Navigator, Profile, SaveUnits, Status, UnitReader, UnitWriter};
use crate::format::Saved;
use crate::{
    BadInput, ChunkId, Event, Filter, Handling, LoadError, Map, Path, PathBuilder, PathIterator, Planner, Pose, Route,
    Segment, Target,
};

/// A [`Mover`] that follows [paths](Path), through jumps and custom portals.
///
/// It is a [`Navigator`] with a path to play, so it plans again and recovers as that describes.
#[derive(Clone, Debug)]
pub struct Walker {
    navigator: Navigator<PathFollower>,
    /// Of the map that it was last on.
    bake_id: u32,
}

#[derive(Clone, Debug)]
struct PathFollower {
    path: PathIterator,
    builder: PathBuilder,
}

impl Walker {
    /// A unit that stands at a point, and walks at `speed` game units a second.
    ///
    /// If the point is off the map, it first walks straight on.
    pub fn new(map: &Map<'_>, position: [f32; 3], speed: f32, builder: PathBuilder) -> Result<Self, BadInput> {
        let path = PathIterator::new(Path::new(position, map.up())?, speed)?;
        let mut walker = Self { navigator: Navigator::new(PathFollower { path, builder }), bake_id: map.bake_id() };
        walker.place(map, position)?;
        Ok(walker)
    }

    /// Puts it somewhere else, as after a push. It walks back onto the map if it must, and plans again.
    pub fn place(&mut self, map: &Map<'_>, position: [f32; 3]) -> Result<(), BadInput> {
        let ground = map.nearest_ground(position)?.position();
        let is_on_ground = map.way_out(position)?.is_none() && map.locate(position).is_ok();
        let feet = if is_on_ground { ground } else { position };
        let mut path = PathIterator::new(Path::new(feet, map.up())?, self.path().speed())?;
        self.path().handling().map_or(Ok(()), |handling| path.set_handling(handling))?;
        *self.path_mut() = path;
        self.bake_id = map.bake_id();
        self.navigator.start_again();
        self.navigator.find_footing(map, &Filter::new())
    }

    /// Sends it to a point, as [`Navigator::go_to`] does.
    pub fn go_to(&mut self, goal: [f32; 3]) -> Result<Status, BadInput> {
        self.navigator.go_to(goal)
    }

    /// Sends it in range of a target, as [`Navigator::approach`] does.
    pub fn approach(&mut self, target: &Target) -> Status {
        self.navigator.approach(target)
    }

    /// Makes it stand, once it is out of any jump or custom portal.
    pub fn stop(&mut self) {
        self.navigator.stop();
    }

    /// Its place on its path: its pose and speed, and what it is waiting for.
    pub fn path(&self) -> &PathIterator {
        &self.navigator.follower().path
    }

    fn path_mut(&mut self) -> &mut PathIterator {
        &mut self.navigator.follower_mut().path
    }

    /// Changes how fast it walks, as [`PathIterator::set_speed`] does.
    pub fn set_speed(&mut self, speed: f32) -> Result<(), BadInput> {
        self.path_mut().set_speed(speed)
    }

    /// Limits its acceleration, braking and turning, as [`PathIterator::set_handling`] does.
    pub fn set_handling(&mut self, handling: Handling) -> Result<(), BadInput> {
        self.path_mut().set_handling(handling)
    }

    /// Whether it goes as near as it can to a goal that is unreachable or off the map. It is blocked once it is there.
    pub fn set_partial(&mut self, allows_partial: bool) {
        self.navigator.set_partial(allows_partial);
    }

    /// Whether it walks off ground that closes under it, as it does by default. If not, it stays and is blocked.
    pub fn set_escaping(&mut self, escapes: bool) {
        self.navigator.set_escaping(escapes);
    }

    /// Ends the wait that it is in, as [`PathIterator::release`] does.
    pub fn release(&mut self) {
        self.path_mut().release();
    }

    /// How it is getting on. With no goal, it has arrived once it stands.
    pub fn status(&self) -> Status {
        self.navigator.status()
    }

    /// Why it has no way to its goal. It may still be on its way to the [nearest point](Self::set_partial).
    pub fn blockage(&self) -> Option<Blockage> {
        self.navigator.blockage()
    }

    /// The chunks that it needs to go on, as [`Route::chunks_ahead`] gives them. It waits for them, and is not blocked.
    pub fn chunks_ahead(&self) -> &[ChunkId] {
        self.navigator.chunks_ahead()
    }

    /// Moves it on by a time in seconds. Give it the same planner each time.
    pub fn update(
        &mut self,
        map: &Map<'_>,
        filter: &Filter,
        planner: &mut Planner,
        seconds: f32,
    ) -> Result<Pose, BadInput> {
        self.update_with(map, filter, planner, seconds, |_| ())
    }

    /// As [`update`](Self::update), and tells `on_event` of all that happens on its path.
    pub fn update_with(
        &mut self,
        map: &Map<'_>,
        filter: &Filter,
        planner: &mut Planner,
        seconds: f32,
        on_event: impl FnMut(Event),
    ) -> Result<Pose, BadInput> {
        self.bake_id = map.bake_id();
        self.navigator.update(map, filter, planner, seconds)?;
        self.path_mut().advance_with(seconds, on_event)
    }
}

impl SaveUnits for Walker {
    fn write(&self, to: &mut UnitWriter) {
        let PathFollower { path, builder } = self.navigator.follower();
        let record = Record::new(&self.navigator, self.bake_id, path.speed(), builder);
        let machinery = |out: &mut Vec<u8>| {
            path.save(out);
            self.navigator.save(out);
        };
        to.add(*b"WALK", |out| (record, path.next_stop().heading, path.handling()).save(out), machinery);
    }
}

impl LoadUnits for Walker {
    fn read(from: &mut UnitReader<'_>, profiles: &[Profile<'_>]) -> Result<Self, LoadError> {
        let damaged = || LoadError::Damaged("a walker");
        let (mut record, machinery) = from.take(*b"WALK")?;
        let (record, heading, handling): (Record, _, Option<Handling>) =
            Saved::load(&mut record).ok_or_else(damaged)?;
        let (map, builder) = record.find_in(profiles)?;
        let navigator = match machinery.filter(|_| record.is_on(map)) {
            Some(mut input) => PathIterator::load_on(&mut input, map, &builder)
                .and_then(|path| Navigator::load(&mut input, PathFollower { path, builder })),
            None => (|| {
                let mut path = PathIterator::new(Path::new(record.position, map.up())?.facing(heading), record.speed)?;
                handling.map_or(Ok(()), |handling| path.set_handling(handling))?;
                let mut navigator = Navigator::new(PathFollower { path, builder });
                record.order(&mut navigator).map(|()| navigator)
            })()
            .ok(),
        };
        Ok(Self { navigator: navigator.ok_or_else(damaged)?, bake_id: map.bake_id() })
    }
}

impl Mover for Walker {
    fn next_stop(&self) -> [f32; 3] {
        self.navigator.next_stop()
    }

    fn go_to(&mut self, goal: [f32; 3]) -> Result<Status, BadInput> {
        self.navigator.go_to(goal)
    }

    fn stop(&mut self) {
        self.navigator.stop();
    }
}

impl Follower for PathFollower {
    fn next_stop(&self) -> [f32; 3] {
        self.path.next_stop().position
    }

    fn follow(&mut self, map: &Map<'_>, route: Route) -> Result<(), BadInput> {
        self.path.change_course(self.builder.build_facing(map, &route, self.path.next_stop().heading)?)?;
        if !route.ends_at_goal() {
            self.path.go_all_the_way();
        }
        Ok(())
    }

    fn head_for(&mut self, map: &Map<'_>, point: [f32; 3]) -> Result<(), BadInput> {
        let mut path = Path::new(self.next_stop(), map.up())?;
        path.push(Segment::line(point))?;
        self.path.change_course(path)?;
        self.path.go_all_the_way();
        Ok(())
    }

    fn stand(&mut self) {
        if !self.path.has_arrived() {
            self.path.halt();
        }
    }

    fn has_finished(&self) -> bool {
        self.path.has_arrived()
    }

    fn is_valid(&self, map: &Map<'_>, filter: &Filter) -> bool {
        self.path.is_valid(map, filter)
    }

    fn stopping_distance(&self) -> f32 {
        self.path.handling().map_or(0.0, |handling| handling.range())
    }
}
