//! Filters: doors, costs and actions.

use std::ffi::c_char;

use navcore::Filter;

use crate::error::{Code, Outcome, guard};
use crate::handles::{Kind, Ref, Table};
use crate::map::MAPS;
use crate::pointers::{output, text};
use crate::types::{FilterId, MapId};

static FILTERS: Table<Filter> = Table::new(Kind::Filter);
pub(crate) static OPEN: Filter = Filter::new();

/// `None` for a zero id, which stands for [`OPEN`].
#[inline]
pub(crate) fn optional(filter: FilterId) -> Outcome<Option<Ref<'static, Filter>>> {
    (filter.bits != 0).then(|| FILTERS.read(filter.bits)).transpose()
}

#[inline]
pub(crate) fn with_filter<T>(filter: FilterId, work: impl FnOnce(&Filter) -> Outcome<T>) -> Outcome<T> {
    work(optional(filter)?.as_deref().unwrap_or(&OPEN))
}

/// Makes a filter that leaves everything open. It holds names, so it serves any map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navCreateFilter(filter: *mut FilterId) -> Code {
    guard(|| {
        let filter = unsafe { output(filter, "filter") }?;
        filter.write(FilterId { bits: FILTERS.add(Filter::new())? });
        Ok(())
    })
}

/// Frees a filter. A search or a crowd that still uses it fails until it is given another.
#[unsafe(no_mangle)]
pub extern "C" fn navDestroyFilter(filter: FilterId) -> Code {
    guard(|| FILTERS.remove(filter.bits))
}

/// Opens or closes a named area or custom portal. The map is any that has the name, and is there to catch a misspelling.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navFilter_SetOpen(filter: FilterId, map: MapId, name: *const c_char, is_open: bool) -> Code {
    guard(|| {
        let name = unsafe { text(name, "name") }?;
        let (mut filter, map) = (FILTERS.write(filter.bits)?, MAPS.read(map.bits)?);
        if is_open { filter.open(map.get(), name) } else { filter.close(map.get(), name) }?;
        Ok(())
    })
}

/// Sets what a named area multiplies distance by, or what a custom portal costs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navFilter_SetCost(filter: FilterId, map: MapId, name: *const c_char, cost: f32) -> Code {
    guard(|| {
        let name = unsafe { text(name, "name") }?;
        let (mut filter, map) = (FILTERS.write(filter.bits)?, MAPS.read(map.bits)?);
        filter.set_cost(map.get(), name, cost)?;
        Ok(())
    })
}

/// Allows or forbids every portal with an action, such as `jump` or `lift`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navFilter_SetAllowed(
    filter: FilterId,
    map: MapId,
    action: *const c_char,
    is_allowed: bool,
) -> Code {
    guard(|| {
        let action = unsafe { text(action, "action") }?;
        let (mut filter, map) = (FILTERS.write(filter.bits)?, MAPS.read(map.bits)?);
        if is_allowed { filter.allow(map.get(), action) } else { filter.forbid(map.get(), action) }?;
        Ok(())
    })
}
