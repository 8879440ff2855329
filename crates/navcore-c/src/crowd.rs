//! Crowds and their units.

use std::collections::HashMap;
use std::ffi::c_char;
use std::sync::atomic::{AtomicU64, Ordering};

use navcore::{Map, PathBuilder, Search};
use navcrowd::{Crowd, CrowdError, CrowdEvent, Member, MemberId, Profile, Unit};

use crate::changes::Chunk;
use crate::error::{Code, Outcome, guard};
use crate::filter::{OPEN, optional, with_filter};
use crate::handles::{Kind, Table};
use crate::map::{MAPS, number_of};
use crate::path::Pose;
use crate::pointers::{Buffer, DEFINED, definition, output, text};
use crate::style::{Rates, StyleDef, builder, navDefaultStyleDef};
use crate::types::{CrowdId, FilterId, MapId, UnitId, Vec3};

pub(crate) static CROWDS: Table<OwnCrowd> = Table::new(Kind::Crowd);

#[derive(Default)]
pub(crate) struct OwnCrowd {
    pub(crate) crowd: Crowd,
    pub(crate) profiles: Vec<OwnProfile>,
    /// For its behaviours.
    pub(crate) search: Search,
    /// Each unit's id, with its place in the crowd and its profile.
    units: HashMap<u64, (MemberId, usize)>,
    ids: HashMap<MemberId, u64>,
}

pub(crate) struct OwnProfile {
    pub(crate) map: MapId,
    pub(crate) filter: FilterId,
    builder: PathBuilder,
}

/// Counts the units of all crowds, so that one crowd's id is never good in another.
static UNITS_ADDED: AtomicU64 = AtomicU64::new(0);

impl OwnCrowd {
    pub(crate) fn find(&self, unit: UnitId) -> Result<(MemberId, usize), CrowdError> {
        self.units.get(&unit.bits).copied().ok_or(CrowdError::StaleId)
    }

    fn add_profile(&mut self, def: &ProfileDef, builder: PathBuilder) -> Outcome {
        MAPS.read(def.map.bits)?;
        with_filter(def.filter, |_| Ok(()))?;
        self.profiles.push(OwnProfile { map: def.map, filter: def.filter, builder });
        Ok(())
    }
}

pub(crate) fn with_unit(
    crowd: CrowdId,
    unit: UnitId,
    work: impl FnOnce(&mut Member, &Map<'_>) -> Result<(), CrowdError>,
) -> Outcome {
    let own = &mut *CROWDS.write(crowd.bits)?;
    let (id, profile) = own.find(unit)?;
    Ok(work(own.crowd.member_mut(id)?, MAPS.read(own.profiles[profile].map.bits)?.get())?)
}

/// What some of a crowd's units walk on, may use, and do in a portal: those of one team, or of one body.
#[repr(C)]
pub struct ProfileDef {
    /// Set by the default. Leave it alone.
    pub mark: u32,
    pub map: MapId,
    /// Optional.
    pub filter: FilterId,
    pub style: StyleDef,
}

/// A unit to add to a crowd.
#[repr(C)]
pub struct UnitDef {
    /// Set by the default. Leave it alone.
    pub mark: u32,
    pub position: Vec3,
    /// How far other units keep from it. The default is 0.3.
    pub radius: f32,
    /// In game units a second. The default is 1.
    pub speed: f32,
    pub rates: Rates,
    /// From 0 to 8. Units of a lower priority do most of the giving way.
    pub priority: u8,
    /// Which of the crowd's profiles it has, in the order added.
    pub profile: u8,
    /// Whether it goes as near as it can to a goal that it cannot reach.
    pub allows_partial: bool,
}

/// How a unit or a behaviour is getting on.
#[repr(C)]
pub enum Status {
    Moving = 0,
    Arrived = 1,
    /// There is no way there just now.
    Blocked = 2,
}

impl From<navcore::behaviour::Status> for Status {
    fn from(status: navcore::behaviour::Status) -> Status {
        match status {
            navcore::behaviour::Status::Arrived => Status::Arrived,
            navcore::behaviour::Status::Blocked => Status::Blocked,
            _ => Status::Moving,
        }
    }
}

/// Why a unit has no way to its goal. Later versions may add more.
#[repr(C)]
pub enum Blockage {
    /// It has a way, or has no goal.
    None = 0,
    /// There is no ground near the goal or in range of the target.
    GoalOffMap = 1,
    /// Nothing would lead there even with every door open and every obstacle gone.
    Disconnected = 2,
    /// Its filter or an obstacle closes every way.
    Closed = 3,
    /// It stands on ground that its filter closes.
    OnClosedGround = 4,
    /// Bodies that stand still close every way.
    Bodies = 5,
    /// Physics keeps its body from going on, and it has found no other way.
    Stuck = 6,
    /// Its body has left the map, and has found no way back.
    OffMap = 7,
}

impl From<Option<navcore::Blockage>> for Blockage {
    fn from(cause: Option<navcore::Blockage>) -> Blockage {
        match cause {
            None => Blockage::None,
            Some(navcore::Blockage::GoalOffMap) => Blockage::GoalOffMap,
            Some(navcore::Blockage::Disconnected) => Blockage::Disconnected,
            Some(navcore::Blockage::OnClosedGround) => Blockage::OnClosedGround,
            Some(navcore::Blockage::Bodies) => Blockage::Bodies,
            Some(navcore::Blockage::Stuck) => Blockage::Stuck,
            Some(navcore::Blockage::OffMap) => Blockage::OffMap,
            Some(_) => Blockage::Closed,
        }
    }
}

/// A unit of a crowd, after an update.
#[repr(C)]
pub struct UnitState {
    /// Its `progress` is 0 except in a portal.
    pub pose: Pose,
    /// How it really moved. For a unit that is driven, this is the safe velocity to give its body.
    pub velocity: Vec3,
    /// What its route asks for, with nobody in the way.
    pub wanted_velocity: Vec3,
    pub status: Status,
}

/// The kinds of `navEvent`. Later versions may add more.
#[repr(C)]
pub enum EventKind {
    Arrived = 0,
    Blocked = 1,
    EnteredPortal = 2,
    LeftPortal = 3,
}

/// Something that happened to a unit in an update.
#[repr(C)]
pub struct Event {
    pub unit: UnitId,
    pub kind: EventKind,
    /// The portal's number, or -1.
    pub portal: i32,
}

/// The definition to start from.
#[unsafe(no_mangle)]
pub extern "C" fn navDefaultProfileDef() -> ProfileDef {
    ProfileDef { mark: DEFINED, map: MapId::default(), filter: FilterId::default(), style: navDefaultStyleDef() }
}

/// The definition to start from.
#[unsafe(no_mangle)]
pub extern "C" fn navDefaultUnitDef() -> UnitDef {
    UnitDef {
        mark: DEFINED,
        position: Vec3::default(),
        radius: 0.3,
        speed: 1.0,
        rates: Rates::unlimited(),
        priority: 0,
        profile: 0,
        allows_partial: false,
    }
}

/// Makes a crowd with nobody in it, and gives it profile 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCreateCrowd(def: *const ProfileDef, crowd: *mut CrowdId) -> Code {
    guard(|| {
        let def = unsafe { definition(def) }?;
        let crowd = unsafe { output(crowd, "crowd") }?;
        let mut own = OwnCrowd::default();
        own.add_profile(def, unsafe { builder(&def.style) }?)?;
        crowd.write(CrowdId { bits: CROWDS.add(own)? });
        Ok(())
    })
}

/// Frees a crowd, with its units.
#[unsafe(no_mangle)]
pub extern "C" fn navDestroyCrowd(crowd: CrowdId) -> Code {
    guard(|| CROWDS.remove(crowd.bits))
}

/// Adds the next profile: 1, then 2, and so on. Units of all profiles avoid each other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCrowd_AddProfile(crowd: CrowdId, def: *const ProfileDef) -> Code {
    guard(|| {
        let def = unsafe { definition(def) }?;
        CROWDS.write(crowd.bits)?.add_profile(def, unsafe { builder(&def.style) }?)
    })
}

/// Gives a profile's units another filter, or none.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_SetFilter(crowd: CrowdId, profile: u8, filter: FilterId) -> Code {
    guard(|| {
        let mut own = CROWDS.write(crowd.bits)?;
        let profile = own.profiles.get_mut(usize::from(profile)).ok_or(CrowdError::NoProfile(profile))?;
        with_filter(filter, |_| Ok(()))?;
        profile.filter = filter;
        Ok(())
    })
}

/// Sets how many units may be in a custom portal at once. The default is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCrowd_SetCapacity(crowd: CrowdId, map: MapId, name: *const c_char, capacity: u32) -> Code {
    guard(|| {
        let name = unsafe { text(name, "name") }?;
        Ok(CROWDS.write(crowd.bits)?.crowd.set_capacity(MAPS.read(map.bits)?.get(), name, capacity)?)
    })
}

/// Adds a unit that stands on its map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCrowd_AddUnit(crowd: CrowdId, def: *const UnitDef, unit: *mut UnitId) -> Code {
    guard(|| {
        let def = unsafe { definition(def) }?;
        let unit = unsafe { output(unit, "unit") }?;
        let own = &mut *CROWDS.write(crowd.bits)?;
        let profile = usize::from(def.profile);
        let map = MAPS.read(own.profiles.get(profile).ok_or(CrowdError::NoProfile(def.profile))?.map.bits)?;
        let body =
            Unit::new(def.radius, def.speed).priority(def.priority).handling(def.rates.handling()).profile(def.profile);
        let id = own.crowd.add(map.get(), def.position.into(), body)?;
        own.crowd.member_mut(id)?.set_partial(def.allows_partial);
        let bits = Kind::Unit.id(UNITS_ADDED.fetch_add(1, Ordering::Relaxed));
        own.units.insert(bits, (id, profile));
        own.ids.insert(id, bits);
        unit.write(UnitId { bits });
        Ok(())
    })
}

/// Takes a unit out.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_RemoveUnit(crowd: CrowdId, unit: UnitId) -> Code {
    guard(|| {
        let mut own = CROWDS.write(crowd.bits)?;
        let (id, _) = own.units.remove(&unit.bits).ok_or(CrowdError::StaleId)?;
        own.ids.remove(&id);
        Ok(own.crowd.remove(id)?)
    })
}

/// Makes units steer round something that the game moves, such as the player, in the next update only.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_Avoid(crowd: CrowdId, position: Vec3, velocity: Vec3, radius: f32) -> Code {
    guard(|| Ok(CROWDS.write(crowd.bits)?.crowd.avoid(position.into(), velocity.into(), radius)?))
}

/// Moves every unit on by up to 10 seconds. The same calls give the same positions on every platform.
#[unsafe(no_mangle)]
pub extern "C" fn navCrowd_Update(crowd: CrowdId, seconds: f32) -> Code {
    guard(|| {
        let OwnCrowd { crowd, profiles, .. } = &mut *CROWDS.write(crowd.bits)?;
        let hold = |own: &OwnProfile| Ok((MAPS.read(own.map.bits)?, optional(own.filter)?));
        let held = profiles.iter().map(hold).collect::<Outcome<Vec<_>>>()?;
        let profiles = held.iter().zip(&*profiles).map(|((map, filter), own)| {
            Profile::new(map.get(), filter.as_deref().unwrap_or(&OPEN)).crossing_with(&own.builder)
        });
        Ok(crowd.update_with(&profiles.collect::<Vec<_>>(), seconds)?)
    })
}

/// Where a unit is, and how it is getting on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCrowd_GetUnit(crowd: CrowdId, unit: UnitId, state: *mut UnitState) -> Code {
    guard(|| {
        let state = unsafe { output(state, "state") }?;
        let own = CROWDS.read(crowd.bits)?;
        let member = own.crowd.member(own.find(unit)?.0)?;
        let in_portal = member.portal_path().map(Pose::of);
        let pose = Pose {
            position: member.position().into(),
            heading: member.heading().into(),
            hint: member.hint().into(),
            progress: in_portal.as_ref().map_or(0.0, |pose| pose.progress),
            distance_left: member.distance_left().unwrap_or(0.0),
            portal: number_of(member.portal()),
            animation: in_portal.as_ref().map_or(0, |pose| pose.animation),
            is_held: in_portal.is_some_and(|pose| pose.is_held),
            has_arrived: member.status() == navcore::behaviour::Status::Arrived,
        };
        let (velocity, wanted_velocity) = (member.velocity().into(), member.wanted_velocity().into());
        state.write(UnitState { pose, velocity, wanted_velocity, status: member.status().into() });
        Ok(())
    })
}

/// Why a unit has no way to its goal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCrowd_GetBlockage(crowd: CrowdId, unit: UnitId, blockage: *mut Blockage) -> Code {
    guard(|| {
        let blockage = unsafe { output(blockage, "blockage") }?;
        let own = CROWDS.read(crowd.bits)?;
        blockage.write(own.crowd.member(own.find(unit)?.0)?.blockage().into());
        Ok(())
    })
}

/// The chunks that a unit is waiting for, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCrowd_GetChunksAhead(
    crowd: CrowdId,
    unit: UnitId,
    chunks: *mut Chunk,
    capacity: usize,
    count: *mut usize,
) -> Code {
    guard(|| {
        let chunks = unsafe { Buffer::new(chunks, capacity, count) }?;
        let own = CROWDS.read(crowd.bits)?;
        chunks.fill(own.crowd.member(own.find(unit)?.0)?.chunks_ahead().iter().copied().map(Chunk::from))
    })
}

/// What happened in the last update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCrowd_GetEvents(
    crowd: CrowdId,
    events: *mut Event,
    capacity: usize,
    count: *mut usize,
) -> Code {
    guard(|| {
        let events = unsafe { Buffer::new(events, capacity, count) }?;
        let own = CROWDS.read(crowd.bits)?;
        events.fill(own.crowd.events().filter_map(|(id, event)| {
            let (kind, portal) = match event {
                CrowdEvent::Arrived => (EventKind::Arrived, None),
                CrowdEvent::Blocked => (EventKind::Blocked, None),
                CrowdEvent::EnteredPortal(portal) => (EventKind::EnteredPortal, Some(portal)),
                CrowdEvent::LeftPortal(portal) => (EventKind::LeftPortal, Some(portal)),
                _ => return None,
            };
            Some(Event { unit: UnitId { bits: *own.ids.get(&id)? }, kind, portal: number_of(portal) })
        }))
    })
}
