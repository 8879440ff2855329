//! A crowd as bytes: a magic number, a checksum of the rest, a count, a row for each unit, and then navcrowd's own save.
//!
//! A row is four little-endian numbers of 64 bits: the unit's id, its member's id, its profile and the game's data.

use std::collections::HashMap;
use std::sync::atomic::Ordering;

use navcore::format::{with_checksum, without_checksum};
use navcrowd::{Crowd, MemberId};

use crate::crowd::{CROWDS, OwnUnit, UNITS_ADDED, with_profiles};
use crate::error::{Code, Outcome, guard};
use crate::handles::Kind;
use crate::pointers::{Buffer, list};
use crate::types::CrowdId;

const MAGIC: [u8; 4] = *b"CRU\x1a";
const ROW_BYTES: usize = 32;

/// All of a crowd's state, with its units' ids and data. Maps, filters and styles are the game's to keep.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCrowd_Save(crowd: CrowdId, bytes: *mut u8, capacity: usize, count: *mut usize) -> Code {
    guard(|| {
        let bytes = unsafe { Buffer::new(bytes, capacity, count) }?;
        let own = CROWDS.read(crowd.bits)?;
        let mut state = Vec::from((own.units.len() as u32).to_le_bytes());
        for (member, _) in own.crowd.members() {
            let id = own.ids[&member];
            let unit = own.units[&id];
            state.extend([id, member.to_bits(), unit.profile as u64, unit.data].map(u64::to_le_bytes).as_flattened());
        }
        state.extend(own.crowd.to_bytes());
        bytes.fill(with_checksum(MAGIC, &state))
    })
}

/// Replaces a crowd's units with saved ones, which keep their ids. It must have the profiles that the saved one had. It
/// then goes on bit for bit, or in a later release plans again. After an error it is unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCrowd_Load(crowd: CrowdId, bytes: *const u8, count: usize) -> Code {
    guard(|| {
        let (rows, rest) = parts(unsafe { list(bytes, count, "bytes") }?).ok_or_else(damaged)?;
        let own = &mut *CROWDS.write(crowd.bits)?;
        let loaded = with_profiles(&own.profiles, |profiles| {
            Crowd::from_bytes(rest, profiles).map_err(|error| Code::BadFile.because(error))
        })?;
        let units = rows.iter().map(unit_of).collect::<Outcome<HashMap<_, _>>>()?;
        let ids = HashMap::from_iter(units.iter().map(|(&id, unit)| (unit.member, id)));
        let are_all_listed = loaded.members().all(|(member, _)| ids.contains_key(&member));
        let have_profiles = units.values().all(|unit| unit.profile < own.profiles.len());
        if !are_all_listed || !have_profiles || loaded.members().count() != rows.len() {
            return Err(damaged());
        }
        // No unit that is added later may get one of these ids.
        UNITS_ADDED.fetch_max(units.keys().map(|id| id - Kind::Unit.id(0) + 1).max().unwrap_or(0), Ordering::Relaxed);
        own.crowd = loaded;
        own.units = units;
        own.ids = ids;
        Ok(())
    })
}

/// The rows, and navcrowd's save.
fn parts(bytes: &[u8]) -> Option<(&[[u8; ROW_BYTES]], &[u8])> {
    let (count, state) = without_checksum(MAGIC, bytes).ok()?.split_first_chunk()?;
    let (rows, rest) = state.split_at_checked((u32::from_le_bytes(*count) as usize).checked_mul(ROW_BYTES)?)?;
    Some((rows.as_chunks().0, rest))
}

fn unit_of(row: &[u8; ROW_BYTES]) -> Outcome<(u64, OwnUnit)> {
    let [id, member, profile, data] = std::array::from_fn(|field| u64::from_le_bytes(row.as_chunks().0[field]));
    let unit = OwnUnit { member: MemberId::from_bits(member), profile: profile as usize, data };
    if Kind::Unit.has(id) { Ok((id, unit)) } else { Err(damaged()) }
}

fn damaged() -> Code {
    Code::BadFile.because("the bytes are not a saved crowd, or are damaged")
}
