//! What a game reads of a crowd's units after an update.

use navcrowd::{CrowdEvent, Member};

use crate::changes::Chunk;
use crate::crowd::CROWDS;
use crate::error::{Code, guard};
use crate::map::number_of;
use crate::path::Pose;
use crate::pointers::{Buffer, output};
use crate::types::{CrowdId, UnitId, Vec3};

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
    /// The corner of its route that it is heading for. With no route, this is where it stands.
    pub next_corner: Vec3,
    pub unit: UnitId,
    /// The game's own number.
    pub data: u64,
}

impl UnitState {
    fn of(member: &Member, unit: UnitId, data: u64) -> UnitState {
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
        UnitState {
            pose,
            velocity: member.velocity().into(),
            wanted_velocity: member.wanted_velocity().into(),
            status: member.status().into(),
            next_corner: member.next_corner().unwrap_or(member.position()).into(),
            unit,
            data,
        }
    }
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

/// Where a unit is, and how it is getting on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCrowd_GetUnit(crowd: CrowdId, unit: UnitId, state: *mut UnitState) -> Code {
    guard(|| {
        let state = unsafe { output(state, "state") }?;
        let own = CROWDS.read(crowd.bits)?;
        let member = own.crowd.member(own.find(unit)?.0)?;
        state.write(UnitState::of(member, unit, own.units[&unit.bits].data));
        Ok(())
    })
}

/// The same for every unit, in one call. Their order may change in an update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCrowd_GetUnits(
    crowd: CrowdId,
    states: *mut UnitState,
    capacity: usize,
    count: *mut usize,
) -> Code {
    guard(|| {
        let states = unsafe { Buffer::new(states, capacity, count) }?;
        let own = CROWDS.read(crowd.bits)?;
        states.fill(own.crowd.members().map(|(id, member)| {
            let bits = own.ids[&id];
            UnitState::of(member, UnitId { bits }, own.units[&bits].data)
        }))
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
