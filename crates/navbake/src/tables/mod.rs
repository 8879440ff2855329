//! Lays a network out as the tables of a `.nav` file. Everything is numbered by position.

mod archive;
mod landmarks;
mod names;

use navcore::Up;
use navcore::format::*;
use rapier3d::parry::glamx::IVec2;

use crate::error::Refusal;
use crate::network::Network;
use crate::sectors::Sector;
use crate::{BakeError, Settings};
use archive::Archive;
pub(crate) use archive::{optional_table, with_optional_table};
pub(crate) use landmarks::Walks;
use names::Names;

/// Reports progress between long steps, and fails if the bake is cancelled.
pub(crate) type GoOn<'a> = dyn Fn() -> Result<(), BakeError> + 'a;

/// The bytes of a file that holds the sectors that `kept` marks.
pub(crate) fn encode(
    network: &Network,
    kept: &[bool],
    frame: Frame,
    settings: &Settings,
    go_on: &GoOn<'_>,
) -> Result<Vec<u8>, BakeError> {
    let mut order: Vec<usize> = (0..kept.len()).filter(|&sector| kept[sector]).collect();
    order.sort_by_cached_key(|&index| {
        let (sector, low) = (&network.sectors[index], network.sectors[index].bounds()[0]);
        (sector.tile[1], sector.tile[0], low.y, low.x, sector.base.to_bits())
    });
    let mut numbers = vec![NONE; kept.len()];
    (0..).zip(&order).for_each(|(number, &sector)| numbers[sector] = number);
    let sectors: Vec<&Sector> = order.iter().map(|&sector| &network.sectors[sector]).collect();

    let borders = network.borders.iter().filter(|border| border.sectors.iter().all(|&sector| kept[sector]));
    let mut borders: Vec<BorderRow> = borders
        .map(|border| BorderRow { span: span(border.ends), sectors: border.sectors.map(|sector| numbers[sector]) })
        .collect();
    borders.sort_by_key(|border| (border.sectors, border.span.start));
    let mut links: Vec<(u32, u32)> =
        (0..).zip(borders.iter().flat_map(|border| border.sectors)).map(|(link, sector)| (sector, link)).collect();
    let mut names = Names::new(settings);
    let zones = order.iter().map(|&sector| names.zone(&network.areas_of[sector])).collect::<Result<Vec<_>, _>>()?;
    let (leaps, step_offs): (Vec<_>, Vec<_>) = leap_rows(network, &numbers, &mut names)?.into_iter().unzip();
    links.extend((borders.len() as u32..).zip(&leaps).map(|(portal, leap)| (leap.sectors[0], portal << 1)));
    links.sort_unstable();

    let (islands, tick) = (Islands::new(sectors.len(), &borders, &leaps), settings.cell_size() / TICKS_PER_CELL as f32);
    let (landmarks, unit) = landmarks::landmarks(sectors.len(), &borders, &leaps, tick, go_on)?;
    let (tiles, mut rows, shapes) = sector_rows(&sectors);
    for (number, row) in (0..).zip(&mut rows) {
        row.first_link = links.partition_point(|&(sector, _)| sector < number) as u32;
        (row.zone, row.island) = (zones[number as usize], islands.of_sector[number as usize]);
    }
    let mut archive = Archive::default();
    archive.add(Table::Meta, [MetaRow { landmark_unit: unit * tick, ..meta(&sectors, frame, settings) }]);
    archive.add(Table::Tiles, tiles);
    archive.add(Table::Strips, rows.chunks(SECTORS_PER_GROUP).map(StripRow::of));
    archive.add(Table::Sectors, rows);
    archive.add_bytes(Table::Shapes, shapes);
    archive.add(Table::Links, links.iter().map(|&(_, link)| link));
    archive.add(Table::Borders, borders);
    if !(leaps.is_empty() && settings.areas.is_empty() && settings.portals.is_empty()) {
        archive.add(Table::Leaps, leaps);
        names.store(&mut archive);
    }
    if step_offs.iter().any(|&share| share > 0.0) {
        archive.add(Table::StepOffs, step_offs);
    }
    if islands.rows.len() > 1 {
        archive.add(Table::Islands, islands.rows);
        archive.add(Table::Reaches, islands.reaches);
    }
    archive.add(Table::Landmarks, landmarks);
    archive.add(Table::Recipe, [settings.recipe()]);
    archive.finish()
}

/// The leaps between sectors that have numbers. Custom portals come first, where a search looks for short cuts.
/// Each comes with its step-off.
fn leap_rows<'a>(
    network: &'a Network,
    numbers: &[u32],
    names: &mut Names<'a>,
) -> Result<Vec<(LeapRow, f32)>, BakeError> {
    let mut rows = Vec::new();
    for leap in &network.leaps {
        let (sectors, (action, name)) = (leap.sectors.map(|sector| numbers[sector]), names.of_motion(leap.motion));
        if !sectors.contains(&NONE) {
            let (spans, zone) = (leap.spans.map(span), names.zone(&leap.areas)?);
            let row = LeapRow { spans, sectors, action, zone, name, cost: leap.cost, clearance: leap.clearance };
            rows.push((row, leap.step_off));
        }
    }
    rows.sort_by_key(|(row, _)| (row.name, row.sectors, row.spans.map(|span| span.start)));
    Ok(rows)
}

fn short(ticks: IVec2) -> [i16; 2] {
    ticks.to_array().map(|along| along as i16)
}

pub(crate) fn span([from, to]: [IVec2; 2]) -> SpanRow {
    SpanRow { start: from.into(), offset: short(to - from) }
}

/// A sector's bounds and shape, as they are stored.
pub(crate) fn shape_of(sector: &Sector) -> ([[i16; 2]; 2], Shape) {
    let local = |corner: IVec2| short(corner - sector.tile_corner());
    let is_rectangle = sector.corners.len() == 4 && sector.sides().all(|[a, b]| a.x == b.x || a.y == b.y);
    let corners = if is_rectangle { Vec::new() } else { sector.corners.iter().copied().map(local).collect() };
    (sector.bounds().map(local), Shape { corners, surface: sector.surface.clone() })
}

pub(crate) fn file_of(draft: Draft) -> Result<Vec<u8>, BakeError> {
    draft.into_file().ok_or(Refusal::TooLarge { what: "bytes in a file", limit: i32::MAX as u64 }.into())
}

/// Sorts a draft, and gives it landmarks for the ground that it has.
pub(crate) fn renew_landmarks(draft: &mut Draft) -> Result<(), BakeError> {
    draft.sort();
    let borders: Vec<_> = draft.portals.iter().map_while(PortalRow::border).collect();
    let leaps: Vec<_> = draft.portals[borders.len()..].iter().map(|portal| portal.leap).collect();
    let tick = draft.meta.cell / TICKS_PER_CELL as f32;
    let (rows, unit) = landmarks::landmarks(draft.sectors.len(), &borders, &leaps, tick, &|| Ok(()))?;
    draft.portals.iter_mut().zip(rows).for_each(|(portal, row)| portal.landmarks = row);
    draft.meta.landmark_unit = unit * tick;
    Ok(())
}

/// The tiles, the sectors and their shapes.
fn sector_rows(sectors: &[&Sector]) -> (Vec<TileRow>, Vec<SectorRow>, Vec<u8>) {
    let (mut tiles, mut rows, mut shapes) = (Vec::<TileRow>::new(), Vec::new(), Vec::new());
    // Every flat rectangle shares the first shape.
    Shape::default().write(&mut shapes);
    for (number, sector) in (0..).zip(sectors) {
        let [x, z] = sector.tile.map(|index| index as i16);
        if tiles.last().is_none_or(|tile| (tile.x, tile.z) != (x, z)) {
            tiles.push(TileRow { x, z, first_sector: number });
        }
        let (bounds, shape) = shape_of(sector);
        let offset = if shape == Shape::default() { 0 } else { shapes.len() as u32 };
        if offset != 0 {
            shape.write(&mut shapes);
        }
        let tile = tiles.len() as u16 - 1;
        rows.push(SectorRow { bounds, shape: offset, base: sector.base, tile, ..SectorRow::default() });
    }
    (tiles, rows, shapes)
}

pub(crate) fn meta(sectors: &[&Sector], frame: Frame, settings: &Settings) -> MetaRow {
    let (agent, cell) = (&settings.agent, settings.cell_size());
    let mut bounds = [[f32::MAX; 3], [f32::MIN; 3]];
    for sector in sectors {
        let peak = match &sector.surface {
            Surface::Patch(patch) => {
                patch.samples.iter().max().map(|&peak| [sector.base, sector.base + f32::from(peak) * patch.quantum])
            }
            _ => None,
        };
        for corner in &sector.corners {
            let (at, heights) = (
                corner.as_vec2() * (cell / TICKS_PER_CELL as f32),
                peak.unwrap_or_else(|| [sector.height(corner.as_dvec2()); 2]),
            );
            for (axis, [low, high]) in [[at.x; 2], heights, [at.y; 2]].into_iter().enumerate() {
                (bounds[0][axis], bounds[1][axis]) = (bounds[0][axis].min(low), bounds[1][axis].max(high));
            }
        }
    }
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
        bounds,
        landmark_unit: 0.0,
    }
}
