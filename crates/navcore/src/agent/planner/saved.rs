//! A planner as bytes. It is all machinery: a later version starts with an empty one, and the units ask again.

use alloc::vec::Vec;

use super::{Active, Planner, Request, Ticket};
use crate::format::Saved;
use crate::{LoadError, LoadUnits, PathError, Profile, Route, SaveUnits, Search, UnitReader, UnitWriter};

const TAG: [u8; 4] = *b"PLAN";

crate::saved!(Ticket(number));
crate::saved!(Request {
    ends,
    allows_partial,
    stand_in,
    has_borrowed,
    target,
    ends_in_range,
    stopping_distance,
    weighs_unloaded,
    chunks_ahead,
    has_begun,
    ..
});

/// Filters are left out, which the owner of each request must [amend](Planner::amend).
impl Saved for Planner {
    fn save(&self, out: &mut Vec<u8>) {
        self.waiting.save(out);
        Vec::from_iter(self.active.iter().map(|job| ((job.ticket, job.request.clone()), job.search.sliced))).save(out);
        self.answers.save(out);
        self.refusals.save(out);
        (self.tickets, self.runs).save(out);
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        let job = |((ticket, request), sliced)| {
            let mut search = Search::new();
            search.sliced = sliced;
            Active { ticket, request, search, is_loaded: true }
        };
        Some(Self {
            waiting: Saved::load(input)?,
            active: Vec::load(input)?.into_iter().map(job).collect(),
            answers: Saved::load(input)?,
            refusals: Saved::load(input)?,
            tickets: Saved::load(input)?,
            runs: Saved::load(input)?,
            ..Self::default()
        })
    }
}

impl Planner {
    /// Whether the routes in a loaded planner are safe to use on the maps that they claim to be for.
    #[doc(hidden)]
    pub fn fits(&self, profiles: &[Profile<'_>]) -> bool {
        self.answers.values().flat_map(|(_, answer)| answer).all(|route| {
            profiles.iter().all(|profile| route.check_map(profile.map).is_err() || route.fits(&profile.map.tables()))
        })
    }
}

/// An answer. A wrong question loads as one that has no way.
impl Saved for Result<Route, PathError> {
    fn save(&self, out: &mut Vec<u8>) {
        match self {
            Ok(route) => (0_u8, route.clone()).save(out),
            Err(PathError::OffMap { point }) => (1_u8, *point).save(out),
            Err(PathError::NotLoaded(chunk)) => (2_u8, *chunk).save(out),
            Err(PathError::Unreachable | PathError::BadInput(_)) => 3_u8.save(out),
        }
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        match u8::load(input)? {
            0 => Route::load(input).filter(crate::route::is_well_formed).map(Ok),
            1 => Saved::load(input).map(|point| Err(PathError::OffMap { point })),
            2 => Saved::load(input).map(|chunk| Err(PathError::NotLoaded(chunk))),
            3 => Some(Err(PathError::Unreachable)),
            _ => None,
        }
    }
}

impl SaveUnits for Planner {
    fn write(&self, to: &mut UnitWriter) {
        let requests = self.waiting.values().chain(self.active.iter().map(|job| &job.request));
        let machinery = |out: &mut Vec<u8>| {
            self.save(out);
            requests.for_each(|request| request.filter.digest().save(out));
        };
        to.add(TAG, |_| (), machinery);
    }
}

impl LoadUnits for Planner {
    /// A request gets the filter of the profile that has one like its own. Failing that, its unit gives it one.
    fn read(from: &mut UnitReader<'_>, profiles: &[Profile<'_>]) -> Result<Self, LoadError> {
        let Some(input) = &mut from.take(TAG)?.1 else { return Ok(Self::new()) };
        let damaged = || LoadError::Damaged("the searches");
        let mut planner = Self::load(input).filter(|planner| planner.fits(profiles)).ok_or_else(damaged)?;
        for request in planner.waiting.values_mut().chain(planner.active.iter_mut().map(|job| &mut job.request)) {
            let digest = u64::load(input).ok_or_else(damaged)?;
            if let Some(profile) = profiles.iter().find(|profile| profile.filter.digest() == digest) {
                request.filter.clone_from(profile.filter);
            }
        }
        Ok(planner)
    }
}
