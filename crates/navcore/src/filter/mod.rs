//! What one unit may use, and at what cost. It is no part of the map.

mod rules;

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

pub(crate) use rules::Rules;

use crate::format::{LeapRow, NONE};
use crate::geometry::Vec2;
use crate::live::mix;
use crate::map::{MapId, Tables};
use crate::path::Flying;
use crate::{BadInput, Map, PathBuilder, Portal, Sector, SectorId};

type CostFunction = dyn Fn(&Stretch<'_>) -> f32 + Send + Sync;

/// Closes or re-costs named areas and portals, and forbids actions, for the searches that are given it.
///
/// A new filter allows everything, on any map. Once it names something, it belongs to that map.
///
/// ```no_run
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let map = navcore::Map::open("baked/keep.human.nav")?;
/// let mut filter = navcore::Filter::new();
/// filter.close(&map, "gate")?.set_cost(&map, "swamp", 20.0)?.forbid(&map, "jump")?;
/// # Ok(()) }
/// ```
#[derive(Clone, Default)]
pub struct Filter {
    map: Option<MapId>,
    /// One for each baked name, or none at all.
    changes: Vec<Change>,
    /// A bit for each baked action.
    forbidden: u64,
    /// The names and actions that are added to a running map come and go, so these are kept by their text.
    added_changes: Vec<(String, Change)>,
    added_forbidden: Vec<String>,
    cost_function: Option<Arc<CostFunction>>,
    leap_timing: Option<LeapTiming>,
}

#[derive(Clone, Copy)]
struct LeapTiming {
    flying: Flying,
    speed: f32,
    /// Held as a function, so that a game which does not time leaps does not link it.
    seconds: fn(&Flying, &Map<'_>, &Tables<'_>, &LeapRow, f32) -> f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Change {
    closed: bool,
    cost: Option<f32>,
}

/// One piece of a possible route, offered to a [cost function](Filter::set_cost_function).
#[derive(Clone, Copy, Debug)]
pub struct Stretch<'m> {
    sector: Sector<'m>,
    portal: Option<Portal<'m>>,
    ends: [(SectorId, Vec2); 2],
    cost: f32,
}

impl<'m> Stretch<'m> {
    /// The sector that it crosses or leaves.
    pub fn sector(&self) -> Sector<'m> {
        self.sector
    }

    /// The jump, drop or custom portal that it takes. `None` for a walk across the sector.
    pub fn portal(&self) -> Option<Portal<'m>> {
        self.portal
    }

    /// Where it starts and where it ends.
    pub fn ends(&self) -> [[f32; 3]; 2] {
        let map = self.sector.map;
        self.ends.map(|(sector, at)| map.frame.game(map.tables().ground(sector).lift(at)))
    }

    /// What it costs without the function, as a walking distance.
    pub fn cost(&self) -> f32 {
        self.cost
    }
}

impl Filter {
    /// A filter that allows everything at its baked cost.
    pub const fn new() -> Self {
        Self {
            map: None,
            changes: Vec::new(),
            forbidden: 0,
            added_changes: Vec::new(),
            added_forbidden: Vec::new(),
            cost_function: None,
            leap_timing: None,
        }
    }

    /// Keeps routes out of a named area or portal. Fails if the map lacks the name, or is not this filter's.
    pub fn close(&mut self, map: &Map<'_>, name: &str) -> Result<&mut Self, BadInput> {
        self.change(map, name)?.closed = true;
        Ok(self)
    }

    /// Undoes [`close`](Self::close).
    pub fn open(&mut self, map: &Map<'_>, name: &str) -> Result<&mut Self, BadInput> {
        self.change(map, name)?.closed = false;
        self.added_changes.retain(|(_, change)| change.closed || change.cost.is_some());
        Ok(self)
    }

    /// Replaces a named area's multiplier, or a named portal's cost as a walking distance.
    ///
    /// Fails as [`close`](Self::close) does, or if the cost is negative or not finite.
    pub fn set_cost(&mut self, map: &Map<'_>, name: &str, cost: f32) -> Result<&mut Self, BadInput> {
        BadInput::check_amount("cost", cost)?;
        self.change(map, name)?.cost = Some(cost);
        Ok(self)
    }

    /// Keeps routes off every portal with this action: `jump`, `drop`, or a custom one.
    ///
    /// An action that the map does not use is no error, so that one kind of unit can be set up alike on every map.
    pub fn forbid(&mut self, map: &Map<'_>, action: &str) -> Result<&mut Self, BadInput> {
        match self.action_bit(map, action)? {
            0 if self.added_forbidden.iter().all(|known| known != action) => self.added_forbidden.push(action.into()),
            bit => self.forbidden |= bit,
        }
        Ok(self)
    }

    /// Undoes [`forbid`](Self::forbid).
    pub fn allow(&mut self, map: &Map<'_>, action: &str) -> Result<&mut Self, BadInput> {
        self.forbidden &= !self.action_bit(map, action)?;
        self.added_forbidden.retain(|known| known != action);
        Ok(self)
    }

    /// Lets the game price each stretch of a route. Infinity or NaN closes the stretch.
    ///
    /// The function can only raise a cost: an answer below [`Stretch::cost`] counts as that cost. To make ground
    /// cheaper than plain walking, give it an area.
    pub fn set_cost_function(&mut self, cost: impl Fn(&Stretch<'_>) -> f32 + Send + Sync + 'static) -> &mut Self {
        self.cost_function = Some(Arc::new(cost));
        self
    }

    /// Prices each jump and drop by the time that it takes: as the distance that a unit of this `speed` walks meanwhile.
    ///
    /// The time is that of a path from `builder`, with its pause on landing. A leap never costs less than it was baked
    /// to. Fails if the speed, or the builder's gravity or landing, is out of range.
    pub fn time_leaps(&mut self, builder: &PathBuilder, speed: f32) -> Result<&mut Self, BadInput> {
        BadInput::check_size("speed", speed)?;
        builder.flying.check()?;
        self.leap_timing = Some(LeapTiming { flying: builder.flying, speed, seconds: Flying::seconds });
        Ok(self)
    }

    /// The names that it closes. Fails if the map is not this filter's.
    pub fn closed<'a>(&'a self, map: &'a Map<'_>) -> Result<impl Iterator<Item = &'a str>, BadInput> {
        Ok(self.named_changes(map)?.filter(|(_, change)| change.closed).map(|(name, _)| name))
    }

    /// The names that it gives a cost of its own, each with that cost. Fails if the map is not this filter's.
    pub fn costs<'a>(&'a self, map: &'a Map<'_>) -> Result<impl Iterator<Item = (&'a str, f32)>, BadInput> {
        Ok(self.named_changes(map)?.filter_map(|(name, change)| Some((name, change.cost?))))
    }

    /// The actions that it forbids. Fails if the map is not this filter's.
    pub fn forbidden<'a>(&'a self, map: &'a Map<'_>) -> Result<impl Iterator<Item = &'a str>, BadInput> {
        let tables = self.on(map)?.tables;
        let baked = (0..map.changes.baked_actions).filter(|row| self.forbidden >> row & 1 != 0);
        Ok(baked.map(move |row| tables.action(row)).chain(self.added_forbidden.iter().map(String::as_str)))
    }

    fn named_changes<'a>(&'a self, map: &'a Map<'_>) -> Result<impl Iterator<Item = (&'a str, Change)>, BadInput> {
        let tables = self.on(map)?.tables;
        let baked = (0..).zip(&self.changes).map(move |(row, change)| (tables.name(row), *change));
        Ok(baked.chain(self.added_changes.iter().map(|(name, change)| (name.as_str(), *change))))
    }

    /// A number that changes when what it allows does. `None` with a cost function, which may change its mind unseen.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> Option<u64> {
        self.cost_function.is_none().then(|| self.hash(|change| change.closed.then_some(0)))
    }

    /// A number that changes when any of its values does. Fails if the map is not this filter's.
    #[doc(hidden)]
    pub fn digest(&self, map: &Map<'_>) -> Result<u64, BadInput> {
        self.on(map)?;
        let timing = self.leap_timing.iter().flat_map(|LeapTiming { flying, speed, .. }| {
            [flying.gravity.unwrap_or(0.0), flying.landing, u8::from(flying.is_at_a_run).into(), *speed]
        });
        let cost = |change: &Change| change.cost.map_or(u32::MAX, f32::to_bits);
        let changes = self.hash(|change| Some(u64::from(cost(change)) << 1 | u64::from(change.closed)));
        Ok(timing.map(|value| value.to_bits().into()).fold(mix(changes, self.cost_function.is_some().into()), mix))
    }

    /// Of what it forbids, and of the changes that `word` gives a value for.
    fn hash(&self, word: impl Fn(&Change) -> Option<u64>) -> u64 {
        let text = |hash: u64, text: &str| text.bytes().chain([0]).map(u64::from).fold(hash, mix);
        let mut hash = self.added_forbidden.iter().fold(mix(0, self.forbidden), |hash, action| text(hash, action));
        for (row, change) in (0..).zip(&self.changes) {
            hash = word(change).map_or(hash, |word| mix(mix(hash, row), word));
        }
        for (name, change) in &self.added_changes {
            hash = word(change).map_or(hash, |word| mix(text(hash, name), word));
        }
        hash
    }

    fn bind(&mut self, map: &Map<'_>) -> Result<(), BadInput> {
        map.check_owns("filter", *self.map.get_or_insert(map.identity()))
    }

    fn change(&mut self, map: &Map<'_>, name: &str) -> Result<&mut Change, BadInput> {
        let added = self.added_changes.binary_search_by(|(known, _)| known.as_str().cmp(name));
        // A name that it has changed stays known to it once that has left the map.
        let row = map.tables().find_name(name).or(added.ok().map(|_| NONE));
        let row = row.ok_or_else(|| BadInput::UnknownName(name.into()))?;
        self.bind(map)?;
        if row < map.changes.baked_names {
            self.changes.resize(map.changes.baked_names as usize, Change::default());
            return Ok(&mut self.changes[row as usize]);
        }
        let index = added.unwrap_or_else(|index| {
            self.added_changes.insert(index, (name.into(), Change::default()));
            index
        });
        Ok(&mut self.added_changes[index].1)
    }

    /// 0 unless the action is baked.
    fn action_bit(&mut self, map: &Map<'_>, action: &str) -> Result<u64, BadInput> {
        self.bind(map)?;
        Ok(map.tables().find_action(action).filter(|&row| row < map.changes.baked_actions).map_or(0, |row| 1 << row))
    }

    /// The rules that this filter makes on a map.
    #[inline(always)]
    pub(crate) fn on<'a>(&'a self, map: &'a Map<'a>) -> Result<Rules<'a>, BadInput> {
        self.map.map_or(Ok(()), |identity| map.check_owns("filter", identity))?;
        Ok(Rules { filter: self, map, tables: map.tables() })
    }
}

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter").field("changes", &self.changes).finish_non_exhaustive()
    }
}
