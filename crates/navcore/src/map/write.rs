//! Writes a map, as it now is, as a file.

use alloc::vec;
use alloc::vec::Vec;

use super::{Map, PortalId, SectorId, Tables};
use crate::BadInput;
use crate::format::*;
use crate::geometry::Vec2;

const EVERYWHERE: [Vec2; 2] = [Vec2::new(f32::MIN, f32::MIN), Vec2::new(f32::MAX, f32::MAX)];

impl Map<'_> {
    /// The bytes of a `.nav` file that holds the map as it now is, with its obstacles, areas and links baked in.
    ///
    /// The file is another map: its ids are new, and its changes cannot be removed. If links were added, it has no
    /// landmarks, and so is slower to search. Fails if obstacles cover all the ground, or the file would pass 2 GiB.
    pub fn to_bytes(&self) -> Result<Vec<u8>, BadInput> {
        let tables = self.tables();
        let sectors = sectors_by_tile(&tables);
        if sectors.is_empty() {
            return Err(BadInput::Empty("map"));
        }
        let sector_numbers = numbers(tables.sectors.len(), sectors.iter().map(|sector| sector.index()));
        let renumbered = |pair: [u32; 2]| pair.map(|sector| sector_numbers[sector as usize]);
        let names = sorted_names(&tables);
        let name_numbers = numbers(tables.count(Table::Names) as usize, names.iter().map(|&name| name as usize));
        let name_of = |leap: PortalId| name_numbers.get(tables.leap(leap).name as usize).copied().unwrap_or(NONE);

        let (mut leaps, borders): (Vec<_>, Vec<_>) =
            self.portals().map(|portal| portal.id()).partition(|&portal| tables.leap_index(portal).is_some());
        leaps.sort_by_key(|&leap| name_of(leap));
        let border_row = |&border: &PortalId| {
            let row = BorderRow::read(&tables.borders[border.index()]);
            BorderRow { sectors: renumbered(row.sectors), ..row }
        };
        let leap_row = |&leap: &PortalId| {
            let row = tables.leap(leap);
            LeapRow { sectors: renumbered(row.sectors), name: name_of(leap), ..row }
        };
        let border_rows: Vec<_> = borders.iter().map(border_row).collect();
        let leap_rows: Vec<_> = leaps.iter().map(leap_row).collect();
        let links = links(&border_rows, &leap_rows);
        let islands = Islands::new(sectors.len(), &border_rows, &leap_rows);
        let (tiles, mut rows, shapes) = sector_rows(&tables, &sectors);
        for (number, row) in (0..).zip(&mut rows) {
            row.first_link = links.partition_point(|&(sector, _)| sector < number) as u32;
            row.island = islands.of_sector[number as usize];
        }

        let mut file = vec![
            table(Table::Meta, [self.meta]),
            table(Table::Tiles, tiles),
            table(Table::Strips, rows.chunks(SECTORS_PER_GROUP).map(StripRow::of)),
            table(Table::Sectors, rows),
            (Table::Shapes, shapes),
            table(Table::Links, links.iter().map(|&(_, link)| link)),
            table(Table::Borders, border_rows),
            table(Table::Leaps, leap_rows),
        ];
        file.extend(name_tables(&tables, &names, &name_numbers));
        if leaps.iter().any(|&leap| tables.step_off(leap) > 0.0) {
            file.push(table(Table::StepOffs, leaps.iter().map(|&leap| tables.step_off(leap))));
        }
        if islands.rows.len() > 1 {
            file.extend([table(Table::Islands, islands.rows), table(Table::Reaches, islands.reaches)]);
        }
        if self.changes.short_cuts == [0; LANDMARKS] {
            let rows = borders.iter().chain(&leaps).filter_map(|portal| tables.landmarks.get(portal.index()));
            file.push((Table::Landmarks, rows.flatten().copied().collect()));
        }
        write_file(&file).ok_or(BadInput::OutOfRange("map's size"))
    }
}

fn table<R: Row>(table: Table, rows: impl IntoIterator<Item = R>) -> (Table, Vec<u8>) {
    let mut data = Vec::new();
    rows.into_iter().for_each(|row| row.write(&mut data));
    (table, data)
}

/// For each of `count` old rows: its place in `kept`, or `NONE`.
fn numbers(count: usize, kept: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut numbers = vec![NONE; count];
    (0..).zip(kept).for_each(|(number, old)| numbers[old] = number);
    numbers
}

fn sectors_by_tile(tables: &Tables<'_>) -> Vec<SectorId> {
    let pieces = (0..tables.changes.baked_sectors).flat_map(|baked| tables.pieces(SectorId(baked), EVERYWHERE));
    pieces.filter(|&sector| !tables.is_covered(sector)).collect()
}

fn sorted_names(tables: &Tables<'_>) -> Vec<u32> {
    let is_used = |&name: &u32| name < tables.changes.baked_names || !tables.name(name).is_empty();
    let mut names: Vec<_> = (0..tables.count(Table::Names)).filter(is_used).collect();
    names.sort_by_key(|&name| tables.name(name));
    names
}

/// Each link after the sector that it leaves, in order.
fn links(borders: &[BorderRow], leaps: &[LeapRow]) -> Vec<(u32, u32)> {
    let mut links: Vec<_> = borders.iter().flat_map(|border| border.sectors).zip(0..).collect();
    links.extend((borders.len() as u32..).zip(leaps).map(|(portal, leap)| (leap.sectors[0], portal << 1)));
    links.sort_unstable();
    links
}

/// The tiles, the sectors and their shapes.
fn sector_rows(tables: &Tables<'_>, sectors: &[SectorId]) -> (Vec<TileRow>, Vec<SectorRow>, Vec<u8>) {
    let mut tiles = Vec::<TileRow>::new();
    let mut rows = Vec::new();
    let mut shapes = Vec::new();
    // Every flat rectangle shares the first shape.
    Shape::default().write(&mut shapes);
    for (number, &sector) in (0..).zip(sectors) {
        let row = tables.sector(sector);
        let tile = TileRow::read(&tables.tiles[usize::from(row.tile)]);
        if tiles.last().is_none_or(|last| (last.x, last.z) != (tile.x, tile.z)) {
            tiles.push(TileRow { first_sector: number, ..tile });
        }
        let mut shape = ShapeView::read_any(tables.shapes, row.shape).unwrap_or_default().to_shape();
        if let Surface::Patch(patch) = &mut shape.surface
            && sector.0 >= tables.changes.baked_sectors
        {
            *patch = patch.cropped(row.bounds.map(|corner| corner.map(i32::from)));
        }
        let offset = if shape == Shape::default() { 0 } else { shapes.len() as u32 };
        if offset != 0 {
            shape.write(&mut shapes);
        }
        rows.push(SectorRow { shape: offset, tile: (tiles.len() - 1) as u16, ..row });
    }
    (tiles, rows, shapes)
}

fn name_tables(tables: &Tables<'_>, names: &[u32], numbers: &[u32]) -> [(Table, Vec<u8>); 5] {
    let mut text = Vec::new();
    let mut members = Vec::new();
    let actions = (0..tables.count(Table::Actions)).map(|action| append(&mut text, tables.action(action).bytes()));
    let actions = table(Table::Actions, actions);
    let name_row =
        |&name: &u32| NameRow { name: append(&mut text, tables.name(name).bytes()), ..tables.row(Table::Names, name) };
    let names = table(Table::Names, names.iter().map(name_row));
    let zone_row = |zone: u32| append(&mut members, tables.areas_of_zone(zone as u16).map(|old| numbers[old as usize]));
    let zones = table(Table::Zones, (1..=tables.count(Table::Zones)).map(zone_row));
    [actions, names, (Table::Text, text), zones, table(Table::Members, members)]
}

fn append<T>(table: &mut Vec<T>, rows: impl Iterator<Item = T>) -> RunRow {
    let start = table.len() as u32;
    table.extend(rows);
    RunRow { start, length: table.len() as u32 - start }
}
