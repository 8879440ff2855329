//! A map, a chunk, an overview or a patch as a plain value, and the file that it becomes.

use alloc::vec;
use alloc::vec::Vec;

use super::*;

#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub meta: MetaRow,
    pub sectors: Vec<DraftSector>,
    /// Those that have `NONE` for a sector are seams, and keep their order.
    pub portals: Vec<PortalRow>,
    pub names: NameList,
    /// Tables that are written as they are.
    pub more: Vec<(Table, Vec<u8>)>,
}

#[derive(Clone, Debug)]
pub struct DraftSector {
    pub tile: [i16; 2],
    /// In ticks from the tile's corner.
    pub bounds: [[i16; 2]; 2],
    pub shape: Shape,
    pub base: f32,
    pub zone: u16,
    /// Only a chunk's sectors have one.
    pub cluster: Option<u32>,
}

/// Some baked ground of a map that can change, in an order that is the same in every copy of it.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    /// The sectors that were asked for, with all their portals, and those that the portals lead to.
    pub draft: Draft,
    /// For each sector.
    pub anchors: Vec<AnchorRow>,
}

impl DraftSector {
    /// A file's sectors are sorted by this: by tile, and then by position.
    pub fn file_order(&self) -> impl Ord + use<> {
        let [low, _] = self.bounds;
        (self.tile[1], self.tile[0], low[1], low[0], self.base.to_bits())
    }
}

impl Draft {
    /// Numbers sectors and portals by position, as a file does.
    pub fn sort(&mut self) {
        let mut sectors: Vec<_> = core::mem::take(&mut self.sectors).into_iter().zip(0..).collect();
        sectors.sort_by_key(|(sector, _)| sector.file_order());
        let mut numbers = vec![NONE; sectors.len()];
        for (number, &(_, old)) in sectors.iter().enumerate() {
            numbers[old] = number as u32;
        }
        self.sectors = sectors.into_iter().map(|(sector, _)| sector).collect();
        for sector in self.portals.iter_mut().flat_map(|portal| &mut portal.leap.sectors) {
            *sector = numbers.get(*sector as usize).copied().unwrap_or(NONE);
        }
        let names = self.names.rows();
        self.portals.sort_by_key(|portal| {
            let LeapRow { name, sectors, spans, .. } = portal.leap;
            let name = names.get(name as usize).copied().unwrap_or(NONE);
            portal
                .near_side()
                .is_none()
                .then(|| (portal.border().is_none(), name, sectors, spans.map(|span| span.start)))
        });
    }

    /// `None` if the file would be too large for its offsets.
    pub fn into_file(self) -> Option<Vec<u8>> {
        write_file(&self.into_tables())
    }

    /// The bytes of each table, in the order that a file has them. Those that are empty are not to be written.
    pub fn into_tables(mut self) -> Vec<(Table, Vec<u8>)> {
        self.sort();
        let names = self.names.rows();
        for portal in &mut self.portals {
            portal.leap.name = names.get(portal.leap.name as usize).copied().unwrap_or(NONE);
        }
        let (seams, portals) =
            self.portals.split_at(self.portals.partition_point(|portal| portal.near_side().is_some()));
        let borders: Vec<_> = portals.iter().map_while(PortalRow::border).collect();
        let leaping = &portals[borders.len()..];
        let leaps: Vec<_> = leaping.iter().map(|portal| portal.leap).collect();
        let links = links(&borders, &leaps);
        let islands = Islands::new(self.sectors.len(), &borders, &leaps);
        let (tiles, mut rows, shapes) = sector_rows(&self.sectors);
        for (number, row) in (0..).zip(&mut rows) {
            row.first_link = links.partition_point(|&(sector, _)| sector < number) as u32;
            row.island = islands.of_sector[number as usize];
        }

        let is_chunk = self.more.iter().any(|&(table, _)| table == Table::World);
        let indexed = if is_chunk && rows.len() <= MOST_UNINDEXED { &[] } else { &rows[..] };
        let mut file = vec![
            table(Table::Meta, [self.meta]),
            table(Table::Tiles, tiles),
            table(Table::Strips, indexed.chunks(SECTORS_PER_GROUP).map(StripRow::of)),
            table(Table::Sectors, rows),
            (Table::Shapes, shapes),
            table(Table::Links, links.iter().map(|&(_, link)| link)),
            table(Table::Borders, borders),
            table(Table::Leaps, leaps),
        ];
        file.extend(self.names.tables());
        if leaping.iter().any(|portal| portal.step_off > 0.0) {
            file.push(table(Table::StepOffs, leaping.iter().map(|portal| portal.step_off)));
        }
        if islands.rows.len() > 1 {
            file.extend([table(Table::Islands, islands.rows), table(Table::Reaches, islands.reaches)]);
        }
        file.push(table(Table::Seams, seams.iter().copied()));
        let mut clusters: Vec<u32> = self.sectors.iter().filter_map(|sector| sector.cluster).collect();
        while matches!(clusters[..], [.., before, last] if before == last) {
            clusters.pop();
        }
        file.push(table(Table::SectorClusters, clusters));
        file.extend(self.more);
        file
    }
}

pub fn table<R: Row>(table: Table, rows: impl IntoIterator<Item = R>) -> (Table, Vec<u8>) {
    let mut data = Vec::new();
    rows.into_iter().for_each(|row| row.write(&mut data));
    (table, data)
}

/// Each link after the sector that it leaves, in order.
fn links(borders: &[BorderRow], leaps: &[LeapRow]) -> Vec<(u32, u32)> {
    let mut links: Vec<_> = borders.iter().flat_map(|border| border.sectors).zip(0..).collect();
    links.extend((borders.len() as u32..).zip(leaps).map(|(portal, leap)| (leap.sectors[0], portal << 1)));
    links.sort_unstable();
    links
}

/// The tiles, the sectors and their shapes.
fn sector_rows(sectors: &[DraftSector]) -> (Vec<TileRow>, Vec<SectorRow>, Vec<u8>) {
    let mut tiles = Vec::<TileRow>::new();
    let mut rows = Vec::new();
    let mut shapes = Vec::new();
    // Every flat rectangle shares the first shape.
    Shape::default().write(&mut shapes);
    for (number, &DraftSector { tile: [x, z], bounds, ref shape, base, zone, .. }) in (0..).zip(sectors) {
        if tiles.last().is_none_or(|last| (last.x, last.z) != (x, z)) {
            tiles.push(TileRow { x, z, first_sector: number });
        }
        let offset = if *shape == Shape::default() { 0 } else { shapes.len() as u32 };
        if offset != 0 {
            shape.write(&mut shapes);
        }
        let tile = (tiles.len() - 1) as u16;
        rows.push(SectorRow { bounds, shape: offset, base, tile, zone, ..SectorRow::default() });
    }
    (tiles, rows, shapes)
}
