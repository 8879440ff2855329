//! One unit of a crowd, and what a game can see of it.

mod course;
mod crossing;
mod following;
mod orders;
mod physics;
mod saved;
mod walking;

use alloc::boxed::Box;

use course::Course;
pub(crate) use crossing::Crossing;
use navcore::behaviour::Status;
use navcore::geometry::Vec2;
use navcore::{BadInput, Blockage, ChunkId, Hint, Location, Navigator, PathIterator, Pilot, PortalId, Route, Up};
use physics::Physics;
pub(crate) use saved::Record;
use walking::{Choice, Gait, Jam, Rest};
pub(crate) use walking::{Hindrance, Settled};

use crate::{CrowdError, CrowdEvent, Profile, Unit};

/// A unit that is slower than this share of its speed is standing, as far as its animation goes.
const STANDSTILL: f32 = 0.05;

/// A unit in a crowd. It is a [`Mover`](navcore::behaviour::Mover), so any behaviour can drive it.
#[derive(Clone, Debug)]
pub struct Member {
    pub(crate) unit: Unit,
    pub(crate) navigator: Navigator<Course>,
    control: Control,
    pub(crate) gait: Gait,
    pub(crate) choice: Choice,
    pub(crate) jam: Jam,
    pub(crate) rest: Rest,
    reported: Reported,
    /// It has this while physics moves its body.
    pub(crate) physics: Option<Box<Physics>>,
    /// Its place among the discs of the last step.
    pub(crate) disc: u32,
}

/// How the game overrides what its route asks of a unit.
#[derive(Clone, Copy, Debug, Default)]
struct Control {
    is_paused: bool,
    is_holding: bool,
    /// The velocity that the game wants of it in this update.
    driven: Option<Vec2>,
}

navcore::saved!(Control { is_paused, is_holding, driven });

/// What the game has been told of a unit.
#[derive(Clone, Copy, Debug, Default)]
struct Reported {
    has_arrived: bool,
    is_blocked: bool,
    portal: Option<PortalId>,
}

navcore::saved!(Reported { has_arrived, is_blocked, portal });

impl Member {
    pub(crate) fn new(unit: Unit, place: Location, up: Up) -> Self {
        Self {
            navigator: Navigator::new(Course::new(place, up, &unit)),
            unit,
            control: Control::default(),
            gait: Gait { heading: Vec2::new(1.0, 0.0), ..Gait::default() },
            choice: Choice::default(),
            jam: Jam::default(),
            rest: Rest::default(),
            reported: Reported::default(),
            physics: None,
            disc: 0,
        }
    }

    #[inline]
    pub(crate) fn course(&self) -> &Course {
        self.navigator.follower()
    }

    /// Where its feet are, on the ground or off it.
    pub fn position(&self) -> [f32; 3] {
        let away = self.pilot().filter(|pilot| !pilot.is_on_map()).map(Pilot::feet);
        self.portal_path().map(|path| path.pose().position).or(away).unwrap_or(self.course().place.position())
    }

    /// Its level velocity over the last update, in game units a second: how it really moved, pushes included.
    pub fn velocity(&self) -> [f32; 3] {
        self.course().up.level(self.gait.mean_velocity)
    }

    /// The velocity that its route asks for, with nobody in the way. For a [driven](Self::drive) body it is slow enough
    /// not to pass the next turn or the goal in an update as long as the last.
    pub fn wanted_velocity(&self) -> [f32; 3] {
        let speed = self.physics.as_ref().map_or(self.wanted_speed(), |physics| self.speed_for(physics.seconds));
        self.course().up.level(self.course().ahead.way * speed)
    }

    /// The way that it faces: a level vector of length 1. It starts along +X.
    pub fn heading(&self) -> [f32; 3] {
        self.course().up.level(self.gait.heading)
    }

    /// The animation to play. On the ground it is `Walk`, `Turn` or `Wait`.
    pub fn hint(&self) -> Hint {
        match self.portal_path().map(|path| path.pose().hint).or(self.flier().and_then(Pilot::hint)) {
            Some(hint) => hint,
            None if self.gait.mean_velocity.length() > STANDSTILL * self.unit.speed => Hint::Walk,
            None if self.is_going() && self.course().ahead.way != Vec2::ZERO && self.alignment() <= STANDSTILL => {
                Hint::Turn
            }
            None => Hint::Wait,
        }
    }

    /// The jump, drop or custom portal that it is in.
    pub fn portal(&self) -> Option<PortalId> {
        self.course()
            .crossing
            .as_ref()
            .map(|crossing| crossing.transit.portal())
            .or(self.flier().and_then(Pilot::portal))
    }

    /// Its place on the path through that portal, with its progress, its animation and what it is waiting for.
    pub fn portal_path(&self) -> Option<&PathIterator> {
        self.course().crossing.as_ref().map(|crossing| &crossing.transit.path)
    }

    /// Where it has been sent.
    pub fn goal(&self) -> Option<[f32; 3]> {
        self.navigator.goal()
    }

    /// The route that it is following, from where that was found.
    pub fn route(&self) -> Option<&Route> {
        Some(self.course().steering.as_ref()?.route())
    }

    /// The turn, take-off or goal that it is heading for.
    pub fn next_corner(&self) -> Option<[f32; 3]> {
        Some(self.course().steering.as_ref()?.next_corner())
    }

    /// How far it has to go along its route, if it is following one.
    #[inline]
    pub fn distance_left(&self) -> Option<f32> {
        self.is_walking().then_some(self.course().ahead.distance_left)
    }

    /// Why it has no way to its goal. It may still be on its way to the [nearest point](Self::set_partial).
    pub fn blockage(&self) -> Option<Blockage> {
        self.navigator.blockage()
    }

    /// The chunks that it needs to go on, as [`Route::chunks_ahead`] gives them. It waits for them, and is not blocked.
    pub fn chunks_ahead(&self) -> &[ChunkId] {
        self.navigator.chunks_ahead()
    }

    /// Whether it has a goal, and does not yet know the way there.
    pub fn is_planning(&self) -> bool {
        self.navigator.is_planning()
    }

    /// How it is getting on. It has also arrived once it has settled beside others that share its goal.
    #[inline]
    pub fn status(&self) -> Status {
        self.navigator.status()
    }

    /// Fails unless its profile is among those of an update, and has the map that it stands on.
    #[inline]
    pub(crate) fn check_profile(&self, profiles: &[Profile<'_>]) -> Result<(), CrowdError> {
        let is_own = self.unit.profile_in(profiles)?.map.bake_id() == self.course().place.bake_id();
        if is_own { Ok(()) } else { Err(BadInput::OtherMap("unit").into()) }
    }

    /// Whether it is following a route.
    #[inline]
    fn is_walking(&self) -> bool {
        self.course().steering.is_some()
    }

    #[inline]
    pub(crate) fn is_on_ground(&self) -> bool {
        self.course().crossing.is_none() && self.pilot().is_none_or(Pilot::is_on_map)
    }

    /// Tells of all that has changed since it last did.
    #[inline]
    pub(crate) fn report(&mut self, mut tell: impl FnMut(CrowdEvent)) {
        let status = self.status();
        let has_arrived = status == Status::Arrived && self.goal().is_some();
        let now = Reported { has_arrived, is_blocked: status == Status::Blocked, portal: self.portal() };
        let before = core::mem::replace(&mut self.reported, now);
        if now.portal != before.portal {
            before.portal.into_iter().for_each(|portal| tell(CrowdEvent::LeftPortal(portal)));
            now.portal.into_iter().for_each(|portal| tell(CrowdEvent::EnteredPortal(portal)));
        }
        if now.has_arrived && !before.has_arrived {
            tell(CrowdEvent::Arrived);
        }
        if now.is_blocked && !before.is_blocked {
            tell(CrowdEvent::Blocked);
        }
    }
}
