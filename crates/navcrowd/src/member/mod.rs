//! One unit of a crowd, and what a game can see of it.

mod crossing;
mod following;
mod orders;
mod walking;

use alloc::boxed::Box;
use alloc::vec::Vec;

use crossing::Crossing;
use navcore::behaviour::Status;
use navcore::geometry::Vec2;
use navcore::replanner::{Replanner, Stage};
use navcore::saved::Saved;
use navcore::{ChunkId, Hint, Location, PathIterator, PortalId, Route, Steering, Up};
pub(crate) use walking::Hindrance;

use crate::headway::Headway;
use crate::settle::Settled;
use crate::{Blockage, CrowdError, CrowdEvent, Profile, Unit};

/// A unit that is slower than this share of its speed is standing, as far as its animation goes.
const STANDSTILL: f32 = 0.05;

/// A unit in a crowd. It is a [`Mover`](navcore::behaviour::Mover), so any behaviour can drive it.
#[derive(Clone, Debug)]
pub struct Member {
    pub(crate) unit: Unit,
    pub(crate) place: Location,
    heading: Vec2,
    /// How it really moved in the last step, and over the last update.
    pub(crate) velocity: Vec2,
    mean_velocity: Vec2,
    /// How its own legs moved it in the last step, before any push.
    pub(crate) stride: Vec2,
    /// The velocities that it has lately chosen, smoothed.
    pub(crate) intent: Vec2,
    /// The velocity that it would have if nothing had ever been in its way.
    pub(crate) free: Vec2,
    /// The velocity that it last chose, the one that it then wanted, and the seconds until it must choose again.
    pub(crate) chosen: Vec2,
    pub(crate) chosen_for: Vec2,
    pub(crate) until_choice: f32,
    /// What the game wants of it in this update, in place of its route.
    driven: Option<Vec2>,

    pub(crate) goal: Option<[f32; 3]>,
    pub(crate) plan: Replanner,
    blockage: Option<Blockage>,
    /// Whether it is following a route.
    is_walking: bool,
    /// Whether it is walking out from under an obstacle or off closed ground, and whether it may do the second.
    is_leaving: bool,
    /// Whether its own ground is not loaded. Nothing moves it then.
    is_stranded: bool,
    escapes: bool,
    is_paused: bool,
    is_holding: bool,
    /// The way that its route leads, how far it is to the next turn, and how far to the goal.
    pub(crate) way: Vec2,
    straight: f32,
    pub(crate) distance_left: f32,
    until_look: f32,
    /// How far it has been turned from its way since it last looked.
    strayed: f32,
    pub(crate) headway: Headway,
    pub(crate) hindrance: Hindrance,
    pub(crate) settled: Option<Settled>,
    /// How often it has lately walked back to its goal.
    pub(crate) returns: u8,
    reported: Reported,
    /// Its place among the discs of the last step.
    pub(crate) disc: u32,

    /// These two are seldom read, and are boxed so that many members fit in the cache.
    steering: Option<Box<Steering>>,
    crossing: Option<Box<Crossing>>,
    pub(crate) up: Up,
}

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
            unit,
            place,
            heading: Vec2::new(1.0, 0.0),
            velocity: Vec2::ZERO,
            mean_velocity: Vec2::ZERO,
            stride: Vec2::ZERO,
            intent: Vec2::ZERO,
            free: Vec2::ZERO,
            chosen: Vec2::ZERO,
            chosen_for: Vec2::ZERO,
            until_choice: 0.0,
            driven: None,
            goal: None,
            plan: Replanner::default(),
            blockage: None,
            is_walking: false,
            is_leaving: false,
            is_stranded: false,
            escapes: false,
            is_paused: false,
            is_holding: false,
            way: Vec2::ZERO,
            straight: 0.0,
            distance_left: 0.0,
            until_look: 0.0,
            strayed: 0.0,
            headway: Headway::FRESH,
            hindrance: Hindrance::None,
            settled: None,
            returns: 0,
            reported: Reported::default(),
            disc: 0,
            steering: None,
            crossing: None,
            up,
        }
    }

    /// Where its feet are, on the ground or off it.
    pub fn position(&self) -> [f32; 3] {
        self.portal_path().map_or(self.place.position(), |path| path.pose().position)
    }

    /// Its level velocity over the last update, in game units a second: how it really moved, pushes included.
    pub fn velocity(&self) -> [f32; 3] {
        self.up.level(self.mean_velocity)
    }

    /// The velocity that its route asks for, with nobody in the way.
    pub fn wanted_velocity(&self) -> [f32; 3] {
        self.up.level(self.way * self.wanted_speed())
    }

    /// The way that it faces: a level vector of length 1. It starts along +X.
    pub fn heading(&self) -> [f32; 3] {
        self.up.level(self.heading)
    }

    /// The animation to play. On the ground it is `Walk`, `Turn` or `Wait`.
    pub fn hint(&self) -> Hint {
        match self.portal_path() {
            Some(path) => path.pose().hint,
            None if self.mean_velocity.length() > STANDSTILL * self.unit.speed => Hint::Walk,
            None if self.is_going() && self.way != Vec2::ZERO && self.alignment() <= STANDSTILL => Hint::Turn,
            None => Hint::Wait,
        }
    }

    /// The jump, drop or custom portal that it is in.
    pub fn portal(&self) -> Option<PortalId> {
        self.crossing.as_ref().map(|crossing| crossing.transit.portal())
    }

    /// Its place on the path through that portal, with its progress, its animation and what it is waiting for.
    pub fn portal_path(&self) -> Option<&PathIterator> {
        self.crossing.as_ref().map(|crossing| &crossing.transit.unit)
    }

    /// Where it has been sent.
    pub fn goal(&self) -> Option<[f32; 3]> {
        self.goal
    }

    /// The route that it is following, from where that was found.
    pub fn route(&self) -> Option<&Route> {
        self.followed().map(Steering::route)
    }

    /// The turn, take-off or goal that it is heading for.
    pub fn next_corner(&self) -> Option<[f32; 3]> {
        self.followed().map(Steering::next_corner)
    }

    /// How far it has to go along its route, if it is following one.
    pub fn distance_left(&self) -> Option<f32> {
        self.followed().map(|_| self.distance_left)
    }

    /// Why it has no way to its goal. It may still be on its way to the [nearest point](Self::set_partial).
    pub fn blockage(&self) -> Option<Blockage> {
        self.blockage.filter(|_| self.plan.is_refused() && self.chunks_ahead().is_empty())
    }

    /// The chunks that it needs to go on, as [`Route::chunks_ahead`] gives them. It waits for them, and is not blocked.
    pub fn chunks_ahead(&self) -> &[ChunkId] {
        self.plan.chunks_ahead()
    }

    /// Whether it has a goal but no route yet.
    pub fn is_planning(&self) -> bool {
        matches!(self.plan.stage(), Stage::Needed | Stage::Asked)
    }

    /// How it is getting on. It has also arrived once it has settled beside others that share its goal.
    pub fn status(&self) -> Status {
        let is_at_rest = self.is_standing() && self.crossing.is_none();
        match self.plan.stage() {
            _ if !self.chunks_ahead().is_empty() => Status::Moving,
            Stage::Failed => Status::Blocked,
            _ if is_at_rest && self.plan.is_partial() => Status::Blocked,
            _ if is_at_rest => Status::Arrived,
            _ => Status::Moving,
        }
    }

    fn followed(&self) -> Option<&Steering> {
        self.steering.as_deref().filter(|_| self.is_walking)
    }

    /// Whether it has no route, and wants none.
    pub(crate) fn is_standing(&self) -> bool {
        !self.is_walking && !self.is_leaving && self.plan.stage() == Stage::Ready
    }

    pub(crate) fn is_on_ground(&self) -> bool {
        self.crossing.is_none()
    }

    /// Tells of all that has changed since it last did.
    #[inline]
    pub(crate) fn report(&mut self, mut tell: impl FnMut(CrowdEvent)) {
        let status = self.status();
        let has_arrived = status == Status::Arrived && self.goal.is_some();
        let now = Reported { has_arrived, is_blocked: status == Status::Blocked, portal: self.portal() };
        let before = core::mem::replace(&mut self.reported, now);
        if now.portal != before.portal {
            before
                .portal
                .map(CrowdEvent::LeftPortal)
                .into_iter()
                .chain(now.portal.map(CrowdEvent::EnteredPortal))
                .for_each(&mut tell);
        }
        if now.has_arrived && !before.has_arrived {
            tell(CrowdEvent::Arrived);
        }
        if now.is_blocked && !before.is_blocked {
            tell(CrowdEvent::Blocked);
        }
    }
}

/// Its crossing comes last, since that can be read only with its profile.
macro_rules! saved_member {
    ($($field:ident),*) => {
        impl Member {
            pub(crate) fn save(&self, out: &mut Vec<u8>) {
                $(self.$field.save(out);)*
                self.crossing.is_some().save(out);
                self.crossing.iter().for_each(|crossing| crossing.save(out));
            }

            fn load_fields(input: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Saved::load(input)?,)* crossing: None, is_stranded: false, disc: 0 })
            }
        }
    };
}

saved_member! {
    unit, place, heading, velocity, mean_velocity, stride, intent, free, chosen, chosen_for, until_choice, driven, goal, plan, blockage,
    is_walking, is_leaving, escapes, is_paused, is_holding, way, straight, distance_left, until_look, strayed, headway,
    hindrance, settled, returns, reported, steering, up
}

impl Member {
    pub(crate) fn load(input: &mut &[u8], profiles: &[Profile<'_>]) -> Result<Self, CrowdError> {
        let damaged = CrowdError::Damaged("a unit");
        let mut member =
            Self::load_fields(input).filter(|member| member.unit.check().is_ok()).ok_or(damaged.clone())?;
        let profile = member.profile(profiles)?;
        profile.map.check_location(&member.place)?;
        member.is_stranded = profile.map.footing(&member.place)?.is_none();
        if bool::load(input).ok_or(damaged.clone())? {
            member.crossing = Some(Box::new(Crossing::load(input, profile).ok_or(damaged.clone())?));
        }
        if member.steering.iter().all(|steering| steering.fits(profile.map)) { Ok(member) } else { Err(damaged) }
    }

    pub(crate) fn profile<'p, 'a>(&self, profiles: &'p [Profile<'a>]) -> Result<&'p Profile<'a>, CrowdError> {
        profiles.get(usize::from(self.unit.profile)).ok_or(CrowdError::NoProfile(self.unit.profile))
    }
}
