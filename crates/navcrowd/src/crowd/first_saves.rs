//! Reads saves of versions 1 and 2, which held every private field of their time.
//!
//! It takes what the game had done and ordered, and steps over the rest. The types below give only the sizes of that.

use alloc::vec::Vec;

use navcore::format::Saved;
use navcore::{Blockage, Transit};

use super::Crowd;
use crate::member::{Crossing, Record};
use crate::{CrowdError, Member, Profile};

type Bytes<const N: usize> = [u8; N];
type Request = (Bytes<25>, Option<Bytes<12>>, bool);
type Refusal = (Bytes<12>, Option<u64>, Vec<u64>, Option<Bytes<24>>);
type Planner = (Vec<(u64, Request)>, Vec<(u64, Request, Bytes<39>)>, Vec<Refusal>, u64);
type Queue = (Planner, u64, Option<u64>, Bytes<8>);
type Stage = (u32, Option<u64>, Bytes<16>, (Option<u64>, u32));
type Route = (Bytes<37>, Vec<Stage>, Vec<Bytes<18>>, Bytes<2>);
type Steering = (Route, (u64, Option<u32>), Bytes<17>, Option<Bytes<20>>);

/// The numbers of a unit that had a route or needed none, of one with no way, and of a route that ends at a chunk's edge.
const READY: u8 = 0;
const FAILED: u8 = 3;
const EDGE: u8 = 2;

fn skip<T: Saved>(input: &mut &[u8]) -> Option<()> {
    T::load(input).map(drop)
}

/// `input` starts after the version.
pub(super) fn import(input: &mut &[u8], profiles: &[Profile<'_>]) -> Result<Crowd, CrowdError> {
    let mut settings = || {
        skip::<Vec<Queue>>(input)?;
        let budget = Saved::load(input)?;
        // The first queue, the groups at rest, and what was to be avoided.
        skip::<(u32, Vec<Bytes<24>>, Vec<Bytes<28>>)>(input)?;
        let (capacities, _until_sort): (_, u32) = Saved::load(input)?;
        Some((budget, capacities))
    };
    let (budget, capacities) = settings().ok_or(CrowdError::Damaged("the searches and settings"))?;
    Crowd::with_records(budget, capacities, input, |input| member(input, profiles))
}

fn member(input: &mut &[u8], profiles: &[Profile<'_>]) -> Result<Member, CrowdError> {
    let damaged = || CrowdError::Damaged("a unit");
    let (mut record, is_crossing) = record(input).zip(bool::load(input)).ok_or_else(damaged)?;
    let profile = record.check(profiles)?;
    let mut crossing = None;
    if is_crossing {
        let transit = profile.with_builder(|builder| Transit::load(input, profile.map, builder)).ok_or_else(damaged)?;
        let (landing, _, vehicle): (_, Bytes<24>, _) = Saved::load(input).ok_or_else(damaged)?;
        record = Record { position: landing, has_arrived: false, blockage: None, ..record };
        crossing = Some(Crossing { transit, vehicle });
    }
    Ok(record.into_member(profile, crossing)?)
}

fn record(input: &mut &[u8]) -> Option<Record> {
    let unit = Saved::load(input)?;
    let (position, _sector, bake_id, _stamp): (_, Bytes<16>, _, u32) = Saved::load(input)?;
    let (heading, _velocities, _driven, goal): (_, Bytes<60>, Option<u64>, _) = Saved::load(input)?;
    let (stage, _tickets, _timers): (u8, [Option<u64>; 2], Bytes<14>) = Saved::load(input)?;
    let (allows_partial, reach): (_, u8) = Saved::load(input)?;
    if reach == EDGE {
        skip::<Vec<u64>>(input)?;
    }
    let blockage: Option<Blockage> = Saved::load(input)?;
    let [is_walking, is_leaving, escapes, is_paused, is_holding]: [bool; 5] = Saved::load(input)?;
    // Its way and headway, where it had settled, what had been reported, its route, and its up axis.
    skip::<(Bytes<47>, Option<Bytes<24>>, Bytes<3>, Option<u32>)>(input)?;
    skip::<(Option<Steering>, u8)>(input)?;
    let is_at_end = stage == READY && !is_walking && !is_leaving && reach != EDGE;
    let is_blocked = stage == FAILED && reach != EDGE || is_at_end && reach != 0;
    let blockage = blockage.filter(|_| is_blocked);
    let has_arrived = is_at_end && !is_blocked;
    Some(Record {
        unit,
        bake_id,
        position,
        heading,
        goal,
        allows_partial,
        escapes,
        is_paused,
        is_holding,
        has_arrived,
        blockage,
    })
}
