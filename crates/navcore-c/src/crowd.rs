//! Crowds and their units.

use std::collections::HashMap;
use std::ffi::c_char;
use std::sync::atomic::{AtomicU64, Ordering};

use navcore::{Map, PathBuilder, Search};
use navcrowd::{Crowd, CrowdError, Member, MemberId, Profile, Unit};

use crate::error::{Code, Outcome, guard};
use crate::filter::{OPEN, optional, with_filter};
use crate::handles::{Kind, Table};
use crate::map::MAPS;
use crate::pointers::{DEFINED, definition, output, text};
use crate::style::{Rates, StyleDef, builder, navDefaultStyleDef};
use crate::types::{CrowdId, FilterId, MapId, UnitId, Vec3};

pub(crate) static CROWDS: Table<OwnCrowd> = Table::new(Kind::Crowd);

#[derive(Default)]
pub(crate) struct OwnCrowd {
    pub(crate) crowd: Crowd,
    pub(crate) profiles: Vec<OwnProfile>,
    /// For its behaviours.
    pub(crate) search: Search,
    pub(crate) units: HashMap<u64, OwnUnit>,
    pub(crate) ids: HashMap<MemberId, u64>,
}

#[derive(Clone, Copy)]
pub(crate) struct OwnUnit {
    pub(crate) member: MemberId,
    pub(crate) profile: usize,
    pub(crate) data: u64,
}

pub(crate) struct OwnProfile {
    pub(crate) map: MapId,
    pub(crate) filter: FilterId,
    builder: PathBuilder,
}

/// Counts the units of all crowds, so that one crowd's id is never good in another.
pub(crate) static UNITS_ADDED: AtomicU64 = AtomicU64::new(0);

impl OwnCrowd {
    pub(crate) fn find(&self, unit: UnitId) -> Result<(MemberId, usize), CrowdError> {
        self.units.get(&unit.bits).map(|unit| (unit.member, unit.profile)).ok_or(CrowdError::StaleId)
    }

    fn add_profile(&mut self, def: &ProfileDef, builder: PathBuilder) -> Outcome {
        MAPS.read(def.map.bits)?;
        with_filter(def.filter, |_| Ok(()))?;
        self.profiles.push(OwnProfile { map: def.map, filter: def.filter, builder });
        Ok(())
    }
}

pub(crate) fn with_profiles<T>(profiles: &[OwnProfile], work: impl FnOnce(&[Profile<'_>]) -> Outcome<T>) -> Outcome<T> {
    let hold = |own: &OwnProfile| Ok((MAPS.read(own.map.bits)?, optional(own.filter)?));
    let held = profiles.iter().map(hold).collect::<Outcome<Vec<_>>>()?;
    let profiles = held.iter().zip(profiles).map(|((map, filter), own)| {
        Profile::new(map.get(), filter.as_deref().unwrap_or(&OPEN)).crossing_with(&own.builder)
    });
    work(&profiles.collect::<Vec<_>>())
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
    /// The game's own number, such as an entity's id.
    pub data: u64,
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
        data: 0,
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
        own.units.insert(bits, OwnUnit { member: id, profile, data: def.data });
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
        let id = own.units.remove(&unit.bits).ok_or(CrowdError::StaleId)?.member;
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
        with_profiles(profiles, |profiles| Ok(crowd.update_with(profiles, seconds)?))
    })
}
