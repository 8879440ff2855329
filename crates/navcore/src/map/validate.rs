//! Checks, once, everything that queries take on trust: no file that passes can make one panic or hang.

use super::{SectorId, Tables};
use crate::format::*;
use crate::{OpenError, Up};

/// No length in a map is greater, so squares and sums of lengths stay finite.
const LONGEST: f32 = 1e12;
/// No cell is smaller, so that dividing by one stays finite.
const LEAST_CELL: f32 = 1e-9;

pub(crate) fn require(holds: bool, part: &'static str) -> Result<(), OpenError> {
    if holds { Ok(()) } else { Err(OpenError::Damaged(part)) }
}

/// Whether a value can be a length or a cost: not negative, not too great, and a number.
pub(crate) fn is_amount(value: f32) -> bool {
    (0.0..LONGEST).contains(&value)
}

pub(super) fn meta(file: &[u8], layout: &Layout) -> Result<(MetaRow, Frame), OpenError> {
    let bytes = layout.bytes(file, Table::Meta);
    require(bytes.len() == MetaRow::BYTES, "the settings")?;
    let meta = MetaRow::read(bytes);
    let up = [Up::Y, Up::Z, Up::NegY].get(meta.up as usize).ok_or(OpenError::Damaged("the up axis"))?;
    let body = [meta.radius, meta.height, meta.step, meta.slope, meta.jump_height, meta.jump_distance, meta.drop];
    let sound = body.into_iter().all(is_amount)
        && is_amount(meta.landmark_unit)
        && meta.cell >= LEAST_CELL
        && is_amount(meta.cell * (TILE_CELLS * i32::from(i16::MAX)) as f32)
        && meta.origin.iter().all(|&at| is_amount(at.abs() as f32))
        && meta.bounds.as_flattened().iter().all(|at| is_amount(at.abs()));
    require(sound, "the settings")?;
    Ok((meta, Frame { up: *up, origin: meta.origin }))
}

pub(super) fn rows(tables: &Tables<'_>) -> Result<(), OpenError> {
    tiles(tables)?;
    names(tables)?;
    zones(tables)?;
    sectors(tables)?;
    portals(tables)?;
    links(tables)?;
    islands(tables)?;
    landmarks(tables)
}

fn tiles(tables: &Tables<'_>) -> Result<(), OpenError> {
    let rows = tables.rows::<TileRow>(Table::Tiles);
    let sectors = tables.sectors.len();
    // An overview has no sectors. A patch, and a chunk that is generated or patched, need have none.
    let may_have_no_tiles = tables.count(Table::World) + tables.count(Table::Patch) > 0;
    let is_small_chunk = tables.count(Table::World) > 0 && sectors <= MOST_UNINDEXED;
    let has_no_strips = is_small_chunk && tables.count(Table::Strips) == 0;
    let groups = if has_no_strips { 0 } else { sectors.div_ceil(SECTORS_PER_GROUP) };
    let sound = rows.clone().next().map_or(may_have_no_tiles, |first| first.first_sector == 0)
        && rows.clone().is_sorted_by(|a, b| (a.z, a.x) < (b.z, b.x) && a.first_sector < b.first_sector)
        && rows.clone().all(|row| (row.first_sector as usize) < sectors)
        && tables.count(Table::Strips) as usize == groups;
    require(sound, "the tiles")
}

fn sectors(tables: &Tables<'_>) -> Result<(), OpenError> {
    let mut first_link = 0;
    for (index, row) in (0..).zip(tables.rows::<SectorRow>(Table::Sectors)) {
        let [low, high] = row.bounds;
        let tile = usize::from(row.tile);
        let sound = (first_link..=tables.links.len()).contains(&(row.first_link as usize))
            && tile < tables.tiles.len()
            && tables.places_of_tile(tile).contains(&index)
            && low[0] <= high[0]
            && low[1] <= high[1]
            && is_amount(row.base.abs())
            && u32::from(row.zone) <= tables.count(Table::Zones);
        require(sound, "a sector")?;
        let heights = ShapeView::read(tables.shapes, row.shape).and_then(|shape| shape.heights());
        require(heights.is_some_and(|heights| heights.is_sound(LONGEST)), "a sector's shape")?;
        first_link = row.first_link as usize;
    }
    Ok(())
}

fn portals(tables: &Tables<'_>) -> Result<(), OpenError> {
    let joins_sectors = |pair: [u32; 2]| pair.iter().all(|&sector| (sector as usize) < tables.sectors.len());
    require(tables.rows::<BorderRow>(Table::Borders).all(|row| joins_sectors(row.sectors)), "a portal")?;
    for leap in tables.rows::<LeapRow>(Table::Leaps) {
        require(joins_sectors(leap.sectors) && is_sound_leap(tables, &leap), "a jump or custom portal")?;
    }
    let sound = [0, tables.count(Table::Leaps)].contains(&tables.count(Table::StepOffs))
        && tables.rows::<f32>(Table::StepOffs).all(|t| (0.0..1.0).contains(&t));
    require(sound, "a step-off")
}

/// Each link of a sector is a side of a portal that leaves it.
fn links(tables: &Tables<'_>) -> Result<(), OpenError> {
    for sector in 0..tables.sectors.len() as u32 {
        for link in tables.links(SectorId(sector)) {
            let leaves = match tables.borders.get(link.portal().index()) {
                Some(border) => Some(BorderRow::read(border).sectors[link.side()]),
                None if link.side() == 0 && link.portal().0 < tables.portal_count() => {
                    Some(tables.leap(link.portal()).sectors[0])
                }
                None => None,
            };
            require(leaves == Some(sector), "a link")?;
        }
    }
    Ok(())
}

/// Whether a leap's action, zone, name and lengths are valid. Its sectors are not checked.
pub(crate) fn is_sound_leap(tables: &Tables<'_>, leap: &LeapRow) -> bool {
    u32::from(leap.action) < tables.count(Table::Actions)
        && u32::from(leap.zone) <= tables.count(Table::Zones)
        && (leap.name == NONE || leap.name < tables.count(Table::Names))
        && is_amount(leap.cost)
        && is_amount(leap.clearance)
}

fn islands(tables: &Tables<'_>) -> Result<(), OpenError> {
    let islands = tables.count(Table::Islands);
    let reaches = tables.bytes(Table::Reaches).as_chunks::<{ RunRow::BYTES }>().0;
    let sound = tables.rows::<RunRow>(Table::Islands).all(|island| island.of(reaches).is_some())
        && tables.rows::<SectorRow>(Table::Sectors).all(|sector| sector.island < islands.max(1));
    require(sound, "the islands")
}

/// Nothing reads them, but a file whose table has the wrong length is still damaged.
fn landmarks(tables: &Tables<'_>) -> Result<(), OpenError> {
    require([0, tables.portal_count()].contains(&tables.count(Table::Landmarks)), "the landmarks")
}

fn names(tables: &Tables<'_>) -> Result<(), OpenError> {
    let names = tables.count(Table::Names);
    let actions = tables.count(Table::Actions);
    // Runs lie end to end, so checking them all reads each byte once.
    let mut end = 0;
    let action_runs = tables.rows::<RunRow>(Table::Actions);
    for run in action_runs.chain(tables.rows::<NameRow>(Table::Names).map(|row| row.name)) {
        require(run.start == end && tables.text(run).is_some(), "a name")?;
        end += run.length;
    }
    let is_sound = |row: NameRow| is_amount(row.cost) && (row.action == NONE || row.action < actions);
    let sound = actions as usize <= MAX_ACTIONS
        && tables.rows(Table::Names).all(is_sound)
        && (0..names).map(|name| tables.name(name)).is_sorted_by(|a, b| a < b);
    require(sound, "a name")
}

fn zones(tables: &Tables<'_>) -> Result<(), OpenError> {
    let names = tables.count(Table::Names);
    let members = tables.bytes(Table::Members).as_chunks::<4>().0;
    let sound = tables.rows::<RunRow>(Table::Zones).all(|zone| zone.of(members).is_some())
        && tables.rows::<u32>(Table::Members).all(|name| name < names);
    require(sound, "an area")
}
