//! Behaviours, which choose where a crowd's units go.

use navcore::BadInput;
use navcore::behaviour::{Context, Flee, Follow, Hunt, Patrol, Wander, Waypoint};

use crate::crowd::CROWDS;
use crate::error::{Code, Outcome, guard};
use crate::filter::with_filter;
use crate::handles::{Kind, Table};
use crate::map::MAPS;
use crate::pointers::{DEFINED, definition, list, output};
use crate::types::{BehaviourId, CrowdId, UnitId, Vec3};
use crate::units::Status;

static BEHAVIOURS: Table<Attached> = Table::new(Kind::Behaviour);

enum Behaviour {
    Follow(Follow),
    Flee(Flee),
    Patrol(Patrol),
    Wander(Wander),
    Hunt(Hunt),
}

struct Attached {
    behaviour: Behaviour,
    crowd: CrowdId,
    unit: UnitId,
}

/// The kinds of behaviour, and the fields of `navBehaviourDef` that each reads.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum BehaviourKind {
    /// Keeps within `distance` of a target.
    Follow = 0,
    /// Runs until it is `distance` on foot from every threat.
    Flee = 1,
    /// Visits `waypoints` in a loop, and waits `pause` seconds at each.
    Patrol = 2,
    /// Visits places within `distance` on foot of `centre`, as `seed` picks them, and waits up to `pause` seconds.
    Wander = 3,
    /// Goes to `centre`, and sweeps outward to `distance`. It sees as far as `sight`.
    Hunt = 4,
}

/// A behaviour for one unit. A unit may have several, and does as the last to be updated says.
#[repr(C)]
pub struct BehaviourDef {
    /// Set by the default. Leave it alone.
    pub mark: u32,
    /// A `navBehaviourKind`.
    pub kind: i32,
    pub crowd: CrowdId,
    pub unit: UnitId,
    pub centre: Vec3,
    pub distance: f32,
    pub sight: f32,
    pub pause: f32,
    pub seed: u64,
    /// They are copied.
    pub waypoints: *const Vec3,
    pub waypoint_count: usize,
}

impl BehaviourDef {
    unsafe fn behaviour(&self) -> Outcome<Behaviour> {
        use BehaviourKind as Is;
        let kind =
            [Is::Follow, Is::Flee, Is::Patrol, Is::Wander, Is::Hunt].into_iter().find(|&it| it as i32 == self.kind);
        let Self { centre, distance, sight, pause, seed, .. } = *self;
        Ok(match kind.ok_or(BadInput::OutOfRange("kind of behaviour"))? {
            Is::Follow => Behaviour::Follow(Follow::new(distance)?),
            Is::Flee => Behaviour::Flee(Flee::new(distance)?),
            Is::Patrol => {
                let points = unsafe { list(self.waypoints, self.waypoint_count, "waypoints") }?;
                Behaviour::Patrol(Patrol::new(points.iter().map(|&at| Waypoint::new(at.into()).wait(pause)))?)
            }
            Is::Wander => Behaviour::Wander(Wander::around(centre.into(), distance, seed)?.pause(pause)?),
            Is::Hunt => Behaviour::Hunt(Hunt::new(centre.into(), distance, sight)?),
        })
    }
}

/// The definition to start from.
#[unsafe(no_mangle)]
pub extern "C" fn navDefaultBehaviourDef() -> BehaviourDef {
    BehaviourDef {
        mark: DEFINED,
        kind: BehaviourKind::Follow as i32,
        crowd: CrowdId::default(),
        unit: UnitId::default(),
        centre: Vec3::default(),
        distance: 1.0,
        sight: 1.0,
        pause: 0.0,
        seed: 0,
        waypoints: std::ptr::null(),
        waypoint_count: 0,
    }
}

/// Makes a behaviour.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCreateBehaviour(def: *const BehaviourDef, behaviour: *mut BehaviourId) -> Code {
    guard(|| {
        let def = unsafe { definition(def) }?;
        let behaviour = unsafe { output(behaviour, "behaviour") }?;
        CROWDS.read(def.crowd.bits)?.find(def.unit)?;
        let attached = Attached { behaviour: unsafe { def.behaviour() }?, crowd: def.crowd, unit: def.unit };
        behaviour.write(BehaviourId { bits: BEHAVIOURS.add(attached)? });
        Ok(())
    })
}

/// Frees a behaviour. Its unit goes on to where it was last sent.
#[unsafe(no_mangle)]
pub extern "C" fn navDestroyBehaviour(behaviour: BehaviourId) -> Code {
    guard(|| BEHAVIOURS.remove(behaviour.bits))
}

/// Lets it choose where its unit goes. Call it each frame, before the crowd's update.
/// The targets are the one that it follows, or the threats that it flees. The other kinds need none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navBehaviour_Update(
    behaviour: BehaviourId,
    seconds: f32,
    targets: *const Vec3,
    target_count: usize,
    status: *mut Status,
) -> Code {
    guard(|| {
        let status = unsafe { output(status, "status") }?;
        let targets = unsafe { list(targets.cast::<[f32; 3]>(), target_count, "targets") }?;
        let Attached { behaviour, crowd, unit } = &mut *BEHAVIOURS.write(behaviour.bits)?;
        let own = &mut *CROWDS.write(crowd.bits)?;
        let (id, profile) = own.find(*unit)?;
        let (member, map) = (own.crowd.member_mut(id)?, MAPS.read(own.profiles[profile].map.bits)?);
        with_filter(own.profiles[profile].filter, |filter| {
            let context = &mut Context::new(map.get(), filter, &mut own.search, seconds)?;
            let outcome = match behaviour {
                Behaviour::Follow(it) => {
                    it.update(member, context, *targets.first().ok_or(BadInput::Empty("list of targets"))?)
                }
                Behaviour::Flee(it) => it.update(member, context, targets),
                Behaviour::Patrol(it) => it.update(member, context),
                Behaviour::Wander(it) => it.update(member, context),
                Behaviour::Hunt(it) => it.update(member, context),
            };
            status.write(outcome?.into());
            Ok(())
        })
    })
}
