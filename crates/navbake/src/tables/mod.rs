//! Turns a network into a draft, and a draft into a `.nav` file. navcore's [`Draft`] lays out the tables.

mod archive;
mod rows;

use navcore::format::{BorderRow, Draft, Frame, NONE, NameList, PortalRow, Table, table};

use crate::error::Refusal;
use crate::network::Network;
use crate::sectors::Sector;
use crate::{BakeError, Settings};
pub(crate) use archive::{optional_table, with_optional_table};
pub(crate) use rows::{add_zone, draft_sector, leap_portal, meta, name_list, span};

/// The bytes of a file that holds the sectors that `kept` marks.
pub(crate) fn encode(
    network: &Network,
    kept: &[bool],
    frame: Frame,
    settings: &Settings,
) -> Result<Vec<u8>, BakeError> {
    let (mut draft, _) = draft(network, kept, frame, settings);
    let has_leaps = draft.portals.iter().any(|portal| portal.border().is_none());
    if !has_leaps && draft.names.names().is_empty() {
        // Ground that is only walked needs no table of actions.
        draft.names = NameList::default();
    }
    file_of(draft)
}

/// The same as a draft, and the number that each sector has there.
pub(crate) fn draft(network: &Network, kept: &[bool], frame: Frame, settings: &Settings) -> (Draft, Vec<u32>) {
    let mut draft = Draft { names: rows::all_names(settings), ..Draft::default() };
    let kept_sectors = (0..kept.len()).filter(|&index| kept[index]);
    let mut sectors: Vec<_> = kept_sectors.map(|index| (index, draft_sector(&network.sectors[index]))).collect();
    // Zones are numbered as they are first used, so they too go by position.
    sectors.sort_by_key(|(_, sector)| sector.file_order());
    let mut numbers = vec![NONE; kept.len()];
    for (index, mut sector) in sectors {
        numbers[index] = draft.sectors.len() as u32;
        sector.zone = add_zone(&mut draft.names, settings, &network.areas_of[index]);
        draft.sectors.push(sector);
    }

    let renumbered = |sectors: [usize; 2]| Some(sectors.map(|index| numbers[index])).filter(|new| !new.contains(&NONE));
    for border in &network.borders {
        let Some(sectors) = renumbered(border.sectors) else { continue };
        draft.portals.push(PortalRow::of_border(BorderRow { span: span(border.ends), sectors }));
    }
    for leap in &network.leaps {
        let Some(sectors) = renumbered(leap.sectors) else { continue };
        draft.portals.push(leap_portal(leap, sectors, &mut draft.names, settings));
    }
    let ground: Vec<&Sector> =
        network.sectors.iter().zip(kept).filter_map(|(sector, &is_kept)| is_kept.then_some(sector)).collect();
    draft.meta = meta(&ground, frame, settings);
    draft.more.push(table(Table::Recipe, [settings.recipe()]));
    (draft, numbers)
}

/// The bytes of a map, a chunk, an overview or a patch.
pub(crate) fn file_of(draft: Draft) -> Result<Vec<u8>, BakeError> {
    if draft.names.zone_count() > u16::MAX.into() {
        return Err(Refusal::TooLarge { what: "different sets of areas", limit: u16::MAX.into() }.into());
    }
    archive::of_tables(draft.into_tables())
}
