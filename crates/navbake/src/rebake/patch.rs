//! Writes what differs between the old ground and the new as a patch.

use navcore::format::*;

use super::Task;
use super::merged_sectors::Origin;
use super::old::{Old, ticks};
use crate::error::Refusal;
use crate::flood::Window;
use crate::network::Network;
use crate::tables::{add_zone, draft_sector, file_of, leap_portal, meta, name_list, span};
use crate::{BakeError, Baked};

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
    let mut draft = Draft { names: name_list(settings), ..Draft::default() };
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
                let zone = add_zone(&mut draft.names, settings, areas);
                draft.sectors.push(DraftSector { zone, ..draft_sector(sector) });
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
        draft.portals.push(PortalRow { far, ..PortalRow::of_border(row) });
    }
    for leap in &network.leaps {
        let Some((sectors, far)) = ends(leap.sectors) else { continue };
        draft.portals.push(PortalRow { far, ..leap_portal(leap, sectors, &mut draft.names, settings) });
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
