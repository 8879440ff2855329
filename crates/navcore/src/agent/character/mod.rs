//! A unit whose body a character controller moves.

mod saved;

use super::{Blockage, Follower, Mover, Navigator, Pilot, Piloted, Status};
use crate::geometry::distance;
use crate::{
    Advice, Approach, BadInput, ChunkId, Filter, Hint, Location, Map, Motor, PathBuilder, PathIterator, Planner, Route,
    Search, Steering, Target, Transit,
};

/// A [`Mover`] for a body that physics moves. Each frame it is told where the body is, and gives the velocity to apply.
///
/// It makes jumps and drops under the game's gravity. It recovers from a push, a missed jump or a snag, or else is blocked
/// and says why. It suits any engine's controller, with a capsule or a cylinder.
///
/// ```no_run
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let map = navcore::Map::open("baked/keep.human.nav")?;
/// # let (feet, is_grounded) = ([2.0, 0.0, 3.0], true);
/// use navcore::{Character, Filter, Motor, Planner};
/// let (filter, mut planner) = (Filter::new(), Planner::new());
/// let mut hero = Character::new(&map, feet, Motor::new(5.0, 5.5, 9.81)?)?;
/// hero.go_to([8.0, 0.0, 12.0])?;
/// loop {
///     planner.run(&map, 2000);
///     let velocity = hero.update(&map, &filter, &mut planner, feet, is_grounded, 1.0 / 60.0)?;
/// }
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Character {
    navigator: Navigator<SteeredFollower>,
    pilot: Pilot,
    speed: f32,
    builder: PathBuilder,
    /// Scratch memory, for a way round a snag.
    search: Search,
    is_walking: bool,
    /// Its status after the last update, and whether that was new.
    reported: Option<Status>,
    has_news: bool,
}

#[derive(Clone, Debug)]
struct SteeredFollower {
    place: Location,
    steering: Option<Steering>,
    /// The point that it walks straight to, while it has no route.
    way_out: Option<[f32; 3]>,
    /// The custom portal that it is in.
    transit: Option<Transit>,
    is_away: bool,
}

impl Character {
    /// A unit whose feet are at a point. If that is off the map, it first finds its way on.
    pub fn new(map: &Map<'_>, feet: [f32; 3], motor: Motor) -> Result<Self, BadInput> {
        Ok(Self::at(map.nearest_ground(feet)?, feet, motor))
    }

    fn at(place: Location, feet: [f32; 3], motor: Motor) -> Self {
        let follower = SteeredFollower { place, steering: None, way_out: None, transit: None, is_away: false };
        Self {
            navigator: Navigator::new(follower),
            pilot: Pilot::new(motor, feet),
            speed: motor.run_speed(),
            builder: PathBuilder::new(),
            search: Search::new(),
            is_walking: false,
            reported: Some(Status::Arrived),
            has_news: false,
        }
    }

    /// Sends it to a point, as [`Navigator::go_to`] does.
    pub fn go_to(&mut self, goal: [f32; 3]) -> Result<Status, BadInput> {
        self.note_order(goal);
        self.navigator.go_to(goal)
    }

    /// Sends it in range of a target, as [`Navigator::approach`] does.
    pub fn approach(&mut self, target: &Target) -> Status {
        self.note_order(target.middle());
        self.navigator.approach(target)
    }

    fn note_order(&mut self, goal: [f32; 3]) {
        if !self.navigator.is_near_its_goal(goal) {
            self.pilot.forget();
            self.reported = None;
        }
    }

    /// Makes it stand, once it is out of any jump or custom portal.
    pub fn stop(&mut self) {
        self.navigator.stop();
    }

    /// Changes how fast it walks, which is at first its motor's run speed. It still runs for a jump that needs that.
    pub fn set_speed(&mut self, speed: f32) -> Result<(), BadInput> {
        BadInput::check_size("speed", speed)?;
        self.speed = speed;
        Ok(())
    }

    /// Whether it goes as near as it can to a goal that is unreachable or off the map. It is blocked once it is there.
    pub fn set_partial(&mut self, allows_partial: bool) {
        self.navigator.set_partial(allows_partial);
    }

    /// Whether it walks off ground that closes under it, as it does by default. If not, it stays and is blocked.
    pub fn set_escaping(&mut self, escapes: bool) {
        self.navigator.set_escaping(escapes);
    }

    /// Sets the builder whose [factories](PathBuilder::on_action) play custom portals.
    pub fn set_builder(&mut self, builder: PathBuilder) {
        self.builder = builder;
    }

    /// Its place on the way through a custom portal. The velocity takes the body there, but a game should rather put it
    /// there, since the way may lead through a wall.
    pub fn portal_path(&self) -> Option<&PathIterator> {
        self.navigator.follower().transit.as_ref().map(|transit| &transit.path)
    }

    /// Ends the wait that it is in, in a custom portal.
    pub fn release(&mut self) {
        self.navigator.follower_mut().transit.iter_mut().for_each(|transit| transit.path.release());
    }

    /// How it is getting on. With no goal, it has arrived once it stands.
    pub fn status(&self) -> Status {
        self.navigator.status()
    }

    /// Its status, if that has changed in the last update.
    pub fn event(&self) -> Option<Status> {
        self.reported.filter(|_| self.has_news)
    }

    /// Why it has no way to its goal.
    pub fn blockage(&self) -> Option<Blockage> {
        self.navigator.blockage()
    }

    /// The chunks that it needs to go on, as [`Route::chunks_ahead`] gives them. It waits for them, and is not blocked.
    pub fn chunks_ahead(&self) -> &[ChunkId] {
        self.navigator.chunks_ahead()
    }

    /// The animation to play.
    pub fn hint(&self) -> Hint {
        let on_foot = if self.is_walking { Hint::Walk } else { Hint::Wait };
        self.portal_path().map(|path| path.pose().hint).or(self.pilot.hint()).unwrap_or(on_foot)
    }

    /// Says where the body's feet are and whether the controller has it on the ground, and returns the velocity to move it
    /// at for a frame of some seconds. That includes gravity. Give it the same planner each time.
    ///
    /// Fails if a value is not finite, the time is negative, or `map` is not its own.
    pub fn update(
        &mut self,
        map: &Map<'_>,
        filter: &Filter,
        planner: &mut Planner,
        feet: [f32; 3],
        is_grounded: bool,
        seconds: f32,
    ) -> Result<[f32; 3], BadInput> {
        BadInput::check_place("position", feet)?;
        let carried_to = self.ride(map, feet, seconds)?;
        if carried_to.is_none() {
            self.pilot.sense(&mut self.navigator, map, (feet, is_grounded), seconds)?;
            self.avoid_snags(map, filter)?;
        }
        self.navigator.update(map, filter, planner, seconds)?;
        let velocity = match carried_to {
            Some(point) => self.pilot.carry(feet, point, seconds),
            None => {
                let walk = if self.pilot.is_on_map() { self.steer(map, feet, seconds)? } else { [0.0; 3] };
                self.is_walking = walk != [0.0; 3];
                self.pilot.velocity(map, &self.navigator.follower().place, walk, seconds)
            }
        };
        let status = self.status();
        self.has_news = self.reported.replace(status) != Some(status);
        Ok(velocity)
    }

    /// Moves it on through the custom portal that it is in, if any, and returns where the body should now be.
    fn ride(&mut self, map: &Map<'_>, feet: [f32; 3], seconds: f32) -> Result<Option<[f32; 3]>, BadInput> {
        let follower = self.navigator.follower_mut();
        if let Some(transit) = follower.transit.take_if(|transit| transit.path.has_arrived())
            && distance(feet, transit.path.pose().position) > map.meta.height
        {
            self.pilot.count_miss(transit.portal());
        }
        follower.transit.as_mut().map(|transit| Ok(transit.path.advance(seconds)?.position)).transpose()
    }

    fn avoid_snags(&mut self, map: &Map<'_>, filter: &Filter) -> Result<(), BadInput> {
        if self.pilot.is_on_map()
            && self.pilot.take_need_of_detour()
            && !self.navigator.plan_round(map, filter, self.pilot.snags(), &mut self.search, &mut { u32::MAX })?
        {
            self.navigator.give_up(Blockage::Stuck);
        }
        Ok(())
    }

    /// The level velocity that its route asks for. It sets off through any portal that it has come to.
    fn steer(&mut self, map: &Map<'_>, feet: [f32; 3], seconds: f32) -> Result<[f32; 3], BadInput> {
        let up = map.up();
        let follower = self.navigator.follower_mut();
        if let Some(point) = follower.way_out {
            return Ok(up.level((up.horizontal(point) - up.horizontal(feet)).unit().unwrap_or_default() * self.speed));
        }
        let Some(steering) = &mut follower.steering else { return Ok([0.0; 3]) };
        // The body may be a little off the map, and then heads for the same point as it would from the map's edge.
        let steer = steering.steer(map, follower.place.position())?;
        match steer.advice() {
            Advice::Walk => {
                let aim =
                    up.horizontal(follower.place.position()) + up.horizontal(steer.direction()) * steer.straight();
                return Ok(
                    up.level(((aim - up.horizontal(feet)) * (1.0 / seconds.max(f32::EPSILON))).at_most(self.speed))
                );
            }
            Advice::Arrived => {
                follower.stand();
                // From just beside a waypoint, the shortest route to the next may be one that has failed.
                self.pilot.needs_detour |= self.navigator.has_waypoints();
            }
            Advice::Cross { landing, .. } => self.cross(map, feet, landing)?,
            Advice::Lost => self.pilot.set_out_again(&mut self.navigator),
        }
        Ok([0.0; 3])
    }

    fn cross(&mut self, map: &Map<'_>, feet: [f32; 3], landing: [f32; 3]) -> Result<(), BadInput> {
        let follower = self.navigator.follower_mut();
        let Some(steering) = &mut follower.steering else { return Ok(()) };
        let (Some(portal), Ok(ground)) = (steering.portal(map), map.locate(landing)) else {
            self.navigator.plan_again();
            return Ok(());
        };
        if portal.name().is_some() {
            let heading = [0, 1, 2].map(|axis| landing[axis] - feet[axis]);
            let approach = Approach { feet, take_off: feet, landing, heading, speed: self.speed, seat: 0 };
            follower.transit = Some(Transit::new(portal, &self.builder, approach)?);
        } else if !self.pilot.take_off(portal, landing) {
            return Ok(());
        }
        steering.crossed();
        follower.place = ground;
        follower.is_away = true;
        Ok(())
    }
}

impl Mover for Character {
    fn next_stop(&self) -> [f32; 3] {
        self.navigator.next_stop()
    }

    fn go_to(&mut self, goal: [f32; 3]) -> Result<Status, BadInput> {
        Self::go_to(self, goal)
    }

    fn stop(&mut self) {
        Self::stop(self);
    }
}

impl Follower for SteeredFollower {
    fn next_stop(&self) -> [f32; 3] {
        self.place.position()
    }

    fn follow(&mut self, _: &Map<'_>, route: Route) -> Result<(), BadInput> {
        self.steering = Some(Steering::new(route)?);
        self.way_out = None;
        Ok(())
    }

    fn head_for(&mut self, _: &Map<'_>, point: [f32; 3]) -> Result<(), BadInput> {
        self.way_out = Some(point);
        Ok(())
    }

    fn stand(&mut self) {
        self.steering = None;
        self.way_out = None;
    }

    /// One that is on its way out wants to be told the way again in every frame.
    fn has_finished(&self) -> bool {
        self.steering.is_none() && !self.is_away
    }

    fn is_valid(&self, map: &Map<'_>, filter: &Filter) -> bool {
        self.steering.iter().all(|steering| steering.is_valid(map, filter))
    }
}

impl Piloted for SteeredFollower {
    fn place(&self) -> Location {
        self.place
    }

    fn set_place(&mut self, place: Location) {
        self.place = place;
    }

    fn set_away(&mut self, is_away: bool) {
        self.is_away = is_away;
    }
}
