//! What one unit may use, and at what cost. It is no part of the map.

mod flight_time;
mod locate;
mod named;
mod rules;

use alloc::sync::Arc;
use core::fmt;

pub(crate) use flight_time::{Flying, tempo};
use named::{Change, Named};
pub(crate) use rules::Rules;

use crate::format::{NONE, NameRow, Table};
use crate::geometry::{Vec2, mix};
use crate::{BadInput, Map, Portal, Sector, SectorId};

type CostFunction = dyn Fn(&Stretch<'_>) -> f32 + Send + Sync;

/// Closes or re-costs named areas and portals, and forbids actions, for the searches that are given it.
///
/// A new filter allows everything. It holds names and not ids, so it serves any map: one that has been baked again, or
/// that of another body. A name that a map lacks has no effect there. Clones are cheap.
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
    named: Option<Arc<Named>>,
    cost_function: Option<Arc<CostFunction>>,
    pub(crate) leap_timing: Option<LeapTiming>,
}

#[derive(Clone, Copy)]
pub(crate) struct LeapTiming {
    pub flying: Flying,
    pub speed: f32,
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
        Self { named: None, cost_function: None, leap_timing: None }
    }

    /// Keeps routes out of a named area or portal. Fails if neither `map` nor this filter knows the name.
    pub fn close(&mut self, map: &Map<'_>, name: &str) -> Result<&mut Self, BadInput> {
        self.change(map, name, |change| change.closed = true)?;
        Ok(self)
    }

    /// Undoes [`close`](Self::close).
    pub fn open(&mut self, map: &Map<'_>, name: &str) -> Result<&mut Self, BadInput> {
        self.change(map, name, |change| change.closed = false)?;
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
    pub fn forbid(&mut self, _map: &Map<'_>, action: &str) -> Result<&mut Self, BadInput> {
        self.named_mut().set_forbidden(action, true);
        Ok(self)
    }

    /// Undoes [`forbid`](Self::forbid).
    pub fn allow(&mut self, _map: &Map<'_>, action: &str) -> Result<&mut Self, BadInput> {
        self.named_mut().set_forbidden(action, false);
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

    /// The names that it closes, in order.
    pub fn closed(&self, _map: &Map<'_>) -> Result<impl Iterator<Item = &str>, BadInput> {
        Ok(self.named().changes().filter(|(_, change)| change.closed).map(|(name, _)| name))
    }

    /// The names that it gives a cost of its own, in order, each with that cost.
    pub fn costs(&self, _map: &Map<'_>) -> Result<impl Iterator<Item = (&str, f32)>, BadInput> {
        Ok(self.named().changes().filter_map(|(name, change)| Some((name, change.cost?))))
    }

    /// The actions that it forbids, in order.
    pub fn forbidden(&self, _map: &Map<'_>) -> Result<impl Iterator<Item = &str>, BadInput> {
        Ok(self.named().forbidden())
    }

    /// A number that changes when any of its values does. A cost function may still change its mind unseen.
    #[inline]
    pub(crate) fn digest(&self) -> u64 {
        let digest = self.named().digest() ^ u64::from(self.has_cost_function());
        let Some(LeapTiming { flying, speed }) = self.leap_timing else { return digest };
        let timing = [flying.gravity.unwrap_or(0.0), flying.landing, u8::from(flying.is_at_a_run).into(), speed];
        timing.into_iter().map(|value| value.to_bits().into()).fold(digest, mix)
    }

    #[inline]
    pub(crate) fn has_cost_function(&self) -> bool {
        self.cost_function.is_some()
    }

    #[inline]
    fn named(&self) -> &Named {
        static NOTHING: Named = Named::new();
        self.named.as_deref().unwrap_or(&NOTHING)
    }

    fn named_mut(&mut self) -> &mut Named {
        Arc::make_mut(self.named.get_or_insert_with(|| Arc::new(Named::new())))
    }

    fn change(&mut self, map: &Map<'_>, name: &str, edit: impl FnOnce(&mut Change)) -> Result<(), BadInput> {
        let tables = map.tables();
        let known = self.named().change(name.as_bytes());
        let mut change = known.unwrap_or_default();
        match tables.find_name(name) {
            Some(row) => change.is_portal = tables.row::<NameRow>(Table::Names, row).action != NONE,
            None if known.is_some() => {}
            None => return Err(BadInput::UnknownName(name.into())),
        }
        edit(&mut change);
        self.named_mut().set_change(name, change);
        Ok(())
    }

    /// The rules that this filter makes on a map.
    #[inline(always)]
    pub(crate) fn on<'a>(&'a self, map: &'a Map<'a>) -> Rules<'a> {
        Rules { filter: self, map, tables: map.tables() }
    }
}

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter").field("named", self.named()).finish_non_exhaustive()
    }
}
