//! What one unit may use, and at what cost. It is no part of the map.

mod rules;

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

pub(crate) use rules::Rules;
use rules::{EFFECTS, Effects};

use crate::format::{LeapRow, NONE, NameRow, Table};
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
    /// One for each baked name, or none at all. Clones share them.
    changes: Option<Arc<[Change]>>,
    /// A bit for each baked action.
    forbidden: u64,
    /// The names and actions that are added to a running map come and go, so these are kept by their text.
    added_changes: Vec<(String, Change)>,
    added_forbidden: Vec<String>,
    cost_function: Option<Arc<CostFunction>>,
    leap_timing: Option<LeapTiming>,
    summary: Summary,
    /// Held as functions, so that a game which never changes a filter does not link them.
    effects: Option<&'static Effects>,
}

/// What a search or a unit asks of the changes, kept up to date as each is made.
#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    /// The sums of a hash of each name that is closed, and of each that has a cost.
    closed: u64,
    costs: u64,
    /// The least cost that it gives to an area, and to a custom portal.
    least: [Option<f32>; 2],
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
    is_portal: bool,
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
            changes: None,
            forbidden: 0,
            added_changes: Vec::new(),
            added_forbidden: Vec::new(),
            cost_function: None,
            leap_timing: None,
            summary: Summary { closed: 0, costs: 0, least: [None; 2] },
            effects: None,
        }
    }

    /// Keeps routes out of a named area or portal. Fails if the map lacks the name, or is not this filter's.
    pub fn close(&mut self, map: &Map<'_>, name: &str) -> Result<&mut Self, BadInput> {
        self.change(map, name, |change| change.closed = true)?;
        Ok(self)
    }

    /// Undoes [`close`](Self::close).
    pub fn open(&mut self, map: &Map<'_>, name: &str) -> Result<&mut Self, BadInput> {
        self.change(map, name, |change| change.closed = false)?;
        self.added_changes.retain(|(_, change)| change.closed || change.cost.is_some());
        Ok(self)
    }

    /// Replaces a named area's multiplier, or a named portal's cost as a walking distance.
    ///
    /// Fails as [`close`](Self::close) does, or if the cost is negative or not finite.
    pub fn set_cost(&mut self, map: &Map<'_>, name: &str, cost: f32) -> Result<&mut Self, BadInput> {
        BadInput::check_amount("cost", cost)?;
        self.change(map, name, |change| change.cost = Some(cost))?;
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
        self.effects = Some(&EFFECTS);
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
        let baked = (0..).zip(self.baked_changes()).map(move |(row, change)| (tables.name(row), *change));
        Ok(baked.chain(self.added_changes.iter().map(|(name, change)| (name.as_str(), *change))))
    }

    /// A number that changes when what it allows does. `None` with a cost function, which may change its mind unseen.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> Option<u64> {
        self.cost_function.is_none().then(|| self.hash(self.summary.closed))
    }

    /// A number that changes when any of its values does. Fails if the map is not this filter's.
    #[doc(hidden)]
    pub fn digest(&self, map: &Map<'_>) -> Result<u64, BadInput> {
        self.on(map)?;
        let timing = self.leap_timing.iter().flat_map(|LeapTiming { flying, speed, .. }| {
            [flying.gravity.unwrap_or(0.0), flying.landing, u8::from(flying.is_at_a_run).into(), *speed]
        });
        let changes = mix(self.hash(self.summary.closed), self.summary.costs);
        Ok(timing.map(|value| value.to_bits().into()).fold(mix(changes, self.cost_function.is_some().into()), mix))
    }

    /// A hash of a word and of what it forbids.
    fn hash(&self, word: u64) -> u64 {
        self.added_forbidden.iter().fold(mix(word, self.forbidden), |hash, action| hash_text(hash, action))
    }

    fn baked_changes(&self) -> &[Change] {
        self.changes.as_deref().unwrap_or_default()
    }

    fn bind(&mut self, map: &Map<'_>) -> Result<(), BadInput> {
        self.effects = Some(&EFFECTS);
        map.check_owns("filter", *self.map.get_or_insert(map.identity()))
    }

    fn change(&mut self, map: &Map<'_>, name: &str, edit: impl FnOnce(&mut Change)) -> Result<(), BadInput> {
        let change = self.entry(map, name)?;
        let old = *change;
        edit(change);
        let new = *change;
        let key = hash_text(0, name);
        let closed = |change: Change| if change.closed { key } else { 0 };
        let cost = |change: Change| change.cost.map_or(0, |cost| mix(key, cost.to_bits().into()));
        self.summary.closed = self.summary.closed.wrapping_sub(closed(old)).wrapping_add(closed(new));
        self.summary.costs = self.summary.costs.wrapping_sub(cost(old)).wrapping_add(cost(new));
        let least = self.summary.least[usize::from(new.is_portal)];
        self.summary.least[usize::from(new.is_portal)] = if old.cost == least && new.cost > least && least.is_some() {
            let all = self.baked_changes().iter().chain(self.added_changes.iter().map(|(_, change)| change));
            all.filter(|other| other.is_portal == new.is_portal).filter_map(|other| other.cost).reduce(f32::min)
        } else {
            least.into_iter().chain(new.cost).reduce(f32::min)
        };
        Ok(())
    }

    fn entry(&mut self, map: &Map<'_>, name: &str) -> Result<&mut Change, BadInput> {
        let added = self.added_changes.binary_search_by(|(known, _)| known.as_str().cmp(name));
        // A name that it has changed stays known to it once that has left the map.
        let row = map.tables().find_name(name).or(added.ok().map(|_| NONE));
        let row = row.ok_or_else(|| BadInput::UnknownName(name.into()))?;
        self.bind(map)?;
        let change = if row < map.changes.baked_names {
            let untouched = || core::iter::repeat_n(Change::default(), map.changes.baked_names as usize).collect();
            &mut Arc::make_mut(self.changes.get_or_insert_with(untouched))[row as usize]
        } else {
            let index = added.unwrap_or_else(|index| {
                self.added_changes.insert(index, (name.into(), Change::default()));
                index
            });
            &mut self.added_changes[index].1
        };
        change.is_portal |= row != NONE && map.tables().row::<NameRow>(Table::Names, row).action != NONE;
        Ok(change)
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

fn hash_text(hash: u64, text: &str) -> u64 {
    text.bytes().chain([0]).map(u64::from).fold(hash, mix)
}

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter").field("changes", &self.baked_changes()).finish_non_exhaustive()
    }
}
