//! The baker's sectors, leaps, names and settings, as a draft holds them.

use navcore::Up;
use navcore::format::*;
use rapier3d::parry::glamx::IVec2;

use crate::network::{Leap, Motion};
use crate::sectors::Sector;
use crate::{Area, CustomPortal, Settings};

/// A list that has the actions of some settings, and as yet no names.
pub(crate) fn name_list(settings: &Settings) -> NameList {
    NameList::new(settings.actions().into_iter().map(String::from).collect())
}

/// A list with every area and custom portal, used or not, so that a filter can name it on each agent's map.
pub(super) fn all_names(settings: &Settings) -> NameList {
    let mut names = name_list(settings);
    for area in &settings.areas {
        add_area(&mut names, area);
    }
    for portal in &settings.portals {
        add_custom_portal(&mut names, portal);
    }
    names
}

fn add_area(names: &mut NameList, area: &Area) -> u32 {
    names.add_name(&area.name, NameRow { action: NONE, cost: area.cost, data: area.data, ..NameRow::default() })
}

fn add_custom_portal(names: &mut NameList, portal: &CustomPortal) -> u32 {
    let action = action_of(names, portal);
    names.add_name(&portal.name, NameRow { action, cost: portal.cost, data: portal.data, ..NameRow::default() })
}

fn action_of(names: &NameList, portal: &CustomPortal) -> u32 {
    names.actions.iter().take_while(|&known| *known != portal.action).count() as u32
}

/// The zone for a rising list of places in the settings' areas.
pub(crate) fn add_zone(names: &mut NameList, settings: &Settings, areas: &[usize]) -> u16 {
    let areas = areas.iter().map(|&area| add_area(names, &settings.areas[area])).collect();
    names.add_zone(areas)
}

/// `sectors` are the numbers that the leap's own have in the draft.
pub(crate) fn leap_portal(leap: &Leap, sectors: [u32; 2], names: &mut NameList, settings: &Settings) -> PortalRow {
    let (action, name) = match leap.motion {
        Motion::Jump => (JUMP, NONE),
        Motion::Drop => (DROP, NONE),
        Motion::Custom(number) => {
            let portal = &settings.portals[number];
            (action_of(names, portal), add_custom_portal(names, portal))
        }
    };
    let row = LeapRow {
        spans: leap.spans.map(span),
        sectors,
        action: action as u16,
        zone: add_zone(names, settings, &leap.areas),
        name,
        cost: leap.cost,
        clearance: leap.clearance,
    };
    PortalRow::of_leap(row, leap.step_off)
}

fn short(ticks: IVec2) -> [i16; 2] {
    ticks.to_array().map(|along| along as i16)
}

pub(crate) fn span([from, to]: [IVec2; 2]) -> SpanRow {
    SpanRow { start: from.into(), offset: short(to - from) }
}

/// A sector that is as yet in no zone.
pub(crate) fn draft_sector(sector: &Sector) -> DraftSector {
    let local = |corner: IVec2| short(corner - sector.tile_corner());
    let is_rectangle = sector.corners.len() == 4 && sector.sides().all(|[a, b]| a.x == b.x || a.y == b.y);
    let corners = if is_rectangle { Vec::new() } else { sector.corners.iter().copied().map(local).collect() };
    DraftSector {
        tile: sector.tile.map(|index| index as i16),
        bounds: sector.bounds().map(local),
        shape: Shape { corners, surface: sector.surface.clone() },
        base: sector.base,
        zone: 0,
        cluster: None,
    }
}

/// The least and greatest local coordinates of some sectors. `tick` is in game units.
fn bounds(sectors: &[&Sector], tick: f32) -> [[f32; 3]; 2] {
    let mut least = [f32::MAX; 3];
    let mut greatest = [f32::MIN; 3];
    for sector in sectors {
        let uneven_heights = match &sector.surface {
            Surface::Patch(patch) => {
                patch.samples.iter().max().map(|&peak| [sector.base, sector.base + f32::from(peak) * patch.quantum])
            }
            _ => None,
        };
        for corner in &sector.corners {
            let at = corner.as_vec2() * tick;
            let heights = uneven_heights.unwrap_or_else(|| [sector.height(corner.as_dvec2()); 2]);
            for (axis, [low, high]) in [[at.x; 2], heights, [at.y; 2]].into_iter().enumerate() {
                least[axis] = least[axis].min(low);
                greatest[axis] = greatest[axis].max(high);
            }
        }
    }
    [least, greatest]
}

pub(crate) fn meta(sectors: &[&Sector], frame: Frame, settings: &Settings) -> MetaRow {
    let agent = &settings.agent;
    let cell = settings.cell_size();
    MetaRow {
        origin: frame.origin,
        up: [Up::Y, Up::Z, Up::NegY].iter().position(|&up| up == frame.up).unwrap_or(0) as u32,
        cell,
        radius: agent.radius,
        height: agent.height,
        step: agent.step,
        slope: agent.slope,
        jump_height: agent.jump_height,
        jump_distance: agent.jump_distance,
        drop: agent.drop,
        bounds: bounds(sectors, cell / TICKS_PER_CELL as f32),
        landmark_unit: 0.0,
    }
}
