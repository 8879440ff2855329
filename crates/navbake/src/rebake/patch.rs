//! Writes what differs between the old ground and the new as a patch.

use navcore::format::*;

use super::Task;
use super::old::{Old, ticks};
use super::quilt::Origin;
use crate::error::Refusal;
use crate::flood::Window;
use crate::network::{Motion, Network};
use crate::tables::{file_of, meta, shape_of, span};
use crate::{BakeError, Baked, Settings};

/// Where a sector of the new ground is.
#[derive(Clone, Copy)]
enum Place {
    Patch(u32),
    /// It is the old sector with this number.
    Map(usize),
    Nowhere,
}

/// `origins` has that of each sector. Those that are `Kept` have the same portals among themselves as they had.
pub(super) fn write(
    task: &Task<'_>,
    old: &Old,
    window: Window,
    network: &Network,
    origins: &[Origin],
) -> Result<Baked, BakeError> {
    let settings = task.settings;
    let mut draft =
        Draft { names: NameList::new(settings.actions().into_iter().map(String::from).collect()), ..Draft::default() };
    let mut is_removed = vec![true; old.anchors.len()];
    let mut sectors = Vec::new();
    let mut places = Vec::new();
    for ((sector, areas), origin) in network.sectors.iter().zip(&network.areas_of).zip(origins) {
        places.push(match *origin {
            Origin::Gone => Place::Nowhere,
            Origin::Kept(number) => {
                is_removed[number] = false;
                Place::Map(number)
            }
            Origin::Altered | Origin::New => {
                let (bounds, shape) = shape_of(sector);
                let zone = zone(&mut draft.names, settings, areas);
                let tile = sector.tile.map(|along| along as i16);
                draft.sectors.push(DraftSector { tile, bounds, shape, base: sector.base, zone, cluster: None });
                sectors.push(sector);
                Place::Patch(sectors.len() as u32 - 1)
            }
        });
    }
    let mut anchors: Vec<AnchorRow> =
        old.anchors.iter().zip(is_removed).filter_map(|(&anchor, is_removed)| is_removed.then_some(anchor)).collect();
    let removed = anchors.len() as u32;
    let mut anchor_rows = vec![None; old.anchors.len()];
    let mut anchor = |sector: usize| {
        *anchor_rows[sector].get_or_insert_with(|| {
            anchors.push(old.anchors[sector]);
            anchors.len() as u32 - 1
        })
    };
    // A portal's sectors in the patch, and the anchor of the one that is not. `None` if it is no part of the patch.
    let mut ends = |sectors: [usize; 2]| match sectors.map(|sector| places[sector]) {
        [Place::Patch(from), Place::Patch(to)] => Some(([from, to], 0)),
        [Place::Patch(from), Place::Map(to)] => Some(([from, NONE], anchor(to))),
        [Place::Map(from), Place::Patch(to)] => Some(([NONE, to], anchor(from))),
        _ => None,
    };
    for border in &network.borders {
        let Some((sectors, far)) = ends(border.sectors) else { continue };
        let row = BorderRow { span: span(border.ends), sectors };
        draft.portals.push(PortalRow { far, ..PortalRow::of_border(row, LandmarkRow::default()) });
    }
    for leap in &network.leaps {
        let Some((sectors, far)) = ends(leap.sectors) else { continue };
        let (action, name) = motion(&mut draft.names, settings, leap.motion);
        let zone = zone(&mut draft.names, settings, &leap.areas);
        let row = LeapRow {
            spans: leap.spans.map(span),
            sectors,
            action,
            zone,
            name,
            cost: leap.cost,
            clearance: leap.clearance,
        };
        draft.portals.push(PortalRow { far, ..PortalRow::of_leap(row, leap.step_off, LandmarkRow::default()) });
    }

    draft.meta = meta(&sectors, task.frame, settings);
    if sectors.is_empty() {
        draft.meta.bounds = Default::default();
    }
    let (map, ..) = task.maps[task.map].provenance();
    let digest = task.maps.digest(task.map, ticks(window)).map_err(Refusal::Map)?;
    draft.more = vec![
        table(Table::Patch, [PatchRow { map, window: ticks(window), digest, removed }]),
        table(Table::Anchors, anchors),
    ];
    let area = sectors.iter().map(|sector| sector.area()).sum::<f64>() / task.in_ticks(1.0).powi(2);
    let portals = draft.portals.len();
    Ok(Baked { bytes: file_of(draft)?, area, sectors: sectors.len(), portals, warnings: Vec::new() })
}

fn zone(names: &mut NameList, settings: &Settings, areas: &[usize]) -> u16 {
    let areas = areas.iter().map(|&area| &settings.areas[area]);
    let row = |cost, data| NameRow { action: NONE, cost, data, ..NameRow::default() };
    let areas = areas.map(|area| names.add_name(&area.name, row(area.cost, area.data))).collect();
    names.add_zone(areas)
}

/// A leap's action and name.
fn motion(names: &mut NameList, settings: &Settings, motion: Motion) -> (u16, u32) {
    match motion {
        Motion::Jump => (JUMP as u16, NONE),
        Motion::Drop => (DROP as u16, NONE),
        Motion::Custom(number) => {
            let portal = &settings.portals[number];
            let action = names.actions.iter().take_while(|&known| *known != portal.action).count() as u32;
            let row = NameRow { action, cost: portal.cost, data: portal.data, ..NameRow::default() };
            (action as u16, names.add_name(&portal.name, row))
        }
    }
}
