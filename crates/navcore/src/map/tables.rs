//! Typed access to a map's rows. Opening has checked every index that a row holds.

use super::{Changes, Link, Map, PortalId, SectorId};
use crate::format::*;
use crate::geometry::{Span, Vec2};

/// The tables of one map. Those that every query reads are sliced once, here.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    file: &'a [u8],
    layout: &'a Layout,
    pub tiles: &'a [[u8; TileRow::BYTES]],
    pub sectors: &'a [[u8; SectorRow::BYTES]],
    pub links: &'a [[u8; 4]],
    pub borders: &'a [[u8; BorderRow::BYTES]],
    pub shapes: &'a [u8],
    pub slots: &'a [[u8; SlotRow::BYTES]],
    pub changes: &'a Changes,
    /// The length of a tick, in game units.
    pub tick: f32,
}

impl Map<'_> {
    #[inline]
    pub(crate) fn tables(&self) -> Tables<'_> {
        let file = self.bytes.get();
        let layout = &self.layout;
        Tables {
            file,
            layout,
            tiles: layout.bytes(file, Table::Tiles).as_chunks().0,
            sectors: layout.bytes(file, Table::Sectors).as_chunks().0,
            links: layout.bytes(file, Table::Links).as_chunks().0,
            borders: layout.bytes(file, Table::Borders).as_chunks().0,
            shapes: layout.bytes(file, Table::Shapes),
            slots: layout.bytes(file, Table::Slots).as_chunks().0,
            changes: &self.changes,
            tick: self.tick,
        }
    }
}

impl<'a> Tables<'a> {
    #[inline]
    pub(crate) fn bytes(&self, table: Table) -> &'a [u8] {
        self.layout.bytes(self.file, table)
    }

    #[inline]
    pub(crate) fn rows<R: Row>(&self, table: Table) -> impl ExactSizeIterator<Item = R> + Clone + use<'a, R> {
        self.bytes(table).chunks_exact(R::BYTES).map(R::read)
    }

    #[inline]
    pub(crate) fn row<R: Row>(&self, table: Table, index: u32) -> R {
        R::read(&self.bytes(table)[index as usize * R::BYTES..][..R::BYTES])
    }

    pub(crate) fn count(&self, table: Table) -> u32 {
        (self.bytes(table).len() / table.stride()) as u32
    }

    /// In a map that can change, every portal has a row among the borders, and some rows are idle.
    #[inline]
    pub(crate) fn portal_count(&self) -> u32 {
        self.borders.len() as u32 + if self.slots.is_empty() { self.count(Table::Leaps) } else { 0 }
    }

    #[inline]
    pub(crate) fn sector(&self, sector: SectorId) -> SectorRow {
        SectorRow::read(&self.sectors[sector.index()])
    }

    #[inline]
    pub(crate) fn links(&self, sector: SectorId) -> impl ExactSizeIterator<Item = Link> + Clone + use<'a> {
        let end = match (self.slot(sector), self.sectors.get(sector.index() + 1)) {
            (Some(slot), _) => slot.links_end as usize,
            (None, Some(next)) => SectorRow::read(next).first_link as usize,
            (None, None) => self.links.len(),
        };
        self.links[self.sector(sector).first_link as usize..end].iter().map(|link| Link(u32::from_le_bytes(*link)))
    }

    /// The borders of a sector, each with its span and the sector beyond. They come before its leaps.
    #[inline]
    pub(crate) fn borders_of(&self, sector: SectorId) -> impl Iterator<Item = (Link, Span, SectorId)> + Clone {
        self.links(sector).map_while(|link| self.border(link).map(|(span, beyond)| (link, span, beyond)))
    }

    /// For a border: its span from right to left as it is crossed, and the sector beyond.
    #[inline(always)]
    pub(crate) fn border(&self, link: Link) -> Option<(Span, SectorId)> {
        let row = BorderRow::read(self.borders.get(link.portal().index())?);
        if row.sectors[0] == NONE {
            return None;
        }
        let span = self.span(row.span);
        let [first, second] = row.sectors.map(SectorId);
        Some(if link.side() == 0 { (span, second) } else { (span.reversed(), first) })
    }

    /// For a border: the sector that it leaves, and the one beyond.
    #[inline]
    pub(crate) fn border_sectors(&self, link: Link) -> Option<[SectorId; 2]> {
        let sectors = BorderRow::read(self.borders.get(link.portal().index())?).sectors;
        (sectors[0] != NONE).then(|| [SectorId(sectors[link.side()]), SectorId(sectors[1 - link.side()])])
    }

    /// A portal's row in the leaps table, unless it is a border.
    ///
    /// In a file, borders are numbered first. In a map that can change, a leap has a border's row that leaves no sector.
    #[inline]
    pub(crate) fn leap_index(&self, portal: PortalId) -> Option<u32> {
        match self.borders.get(portal.index()).map(|row| BorderRow::read(row).sectors) {
            Some([NONE, index]) => Some(index),
            Some(_) => None,
            None => Some(portal.0 - self.borders.len() as u32),
        }
    }

    /// The row of a portal that is not a border.
    pub(crate) fn leap(&self, portal: PortalId) -> LeapRow {
        self.row(Table::Leaps, self.leap_index(portal).unwrap_or(0))
    }

    /// The custom portals, each after its row. Some may be blocked. A file has them first, and a changed map lists them.
    #[inline]
    pub(crate) fn custom_leaps(&self) -> impl Iterator<Item = (u32, LeapRow)> {
        let is_file = self.slots.is_empty();
        let count = if is_file { self.count(Table::Leaps) } else { self.bytes(Table::CustomLeaps).len() as u32 / 4 };
        let rows = (0..count).map(move |place| if is_file { place } else { self.row(Table::CustomLeaps, place) });
        rows.map(|row| (row, self.row::<LeapRow>(Table::Leaps, row))).take_while(|(_, leap)| leap.name != NONE)
    }

    /// The fraction of the way that a leap stays level, before its arc begins.
    #[inline]
    pub(crate) fn step_off(&self, portal: PortalId) -> f32 {
        let rows = self.bytes(Table::StepOffs).as_chunks::<4>().0;
        let row = self.leap_index(portal).and_then(|index| rows.get(index as usize));
        row.map_or(0.0, |row| f32::from_le_bytes(*row))
    }

    #[inline]
    pub(crate) fn span(&self, SpanRow { start: [x, z], offset }: SpanRow) -> Span {
        Span::new(
            self.point_at([x, z]),
            self.point_at([x.wrapping_add(offset[0].into()), z.wrapping_add(offset[1].into())]),
        )
    }

    /// Where a leap is entered, and where it is left.
    pub(crate) fn spans_of(&self, leap: &LeapRow) -> [Span; 2] {
        [self.span(leap.spans[0]), self.span(leap.spans[1])]
    }

    /// Equal ticks give equal points, so the corners that sectors and portals share match exactly.
    #[inline]
    pub(crate) fn point_at(&self, ticks: [i32; 2]) -> Vec2 {
        Vec2::new(ticks[0] as f32 * self.tick, ticks[1] as f32 * self.tick)
    }

    /// Whether any way leads from one sector to another, with everything open. In a changed map, only no is certain.
    #[inline]
    pub(crate) fn leads(&self, from: SectorId, to: SectorId) -> bool {
        self.sector(from).island == self.sector(to).island || self.leads_between_islands(from, to)
    }

    fn leads_between_islands(&self, from: SectorId, to: SectorId) -> bool {
        let [from, to] = [from, to].map(|sector| self.sector(sector).island);
        let joins = self.rows::<[u32; 2]>(Table::Joins);
        // Any new way starts with a baked way to some join, and ends with a baked way from one.
        self.baked_way_leads(from, to)
            || self.changes.has_far_links
            || joins.clone().any(|[start, _]| self.baked_way_leads(from, start))
                && joins.clone().any(|[_, end]| self.baked_way_leads(end, to))
    }

    /// Between two islands or, in a streamed world, two clusters. Only an overview knows what those lead to.
    pub(crate) fn baked_way_leads(&self, from: u32, to: u32) -> bool {
        from == to || self.bytes(Table::Islands).is_empty() || {
            let clusters = self.bytes(Table::ClusterIslands).as_chunks().0;
            let [from, to] = [from, to].map(|it| clusters.get(it as usize).map_or(it, |&row| u32::from_le_bytes(row)));
            let reaches = self.bytes(Table::Reaches).as_chunks::<{ RunRow::BYTES }>().0;
            let runs = self.row::<RunRow>(Table::Islands, from).of(reaches).unwrap_or_default();
            let before = &runs[..runs.partition_point(|run| RunRow::read(run).start <= to)];
            let last = before.last().map(|run| RunRow::read(run));
            from == to || last.is_some_and(|run| to.wrapping_sub(run.start) < run.length)
        }
    }

    pub(crate) fn text(&self, run: RunRow) -> Option<&'a str> {
        str::from_utf8(run.of(self.bytes(Table::Text))?).ok()
    }

    pub(crate) fn name(&self, name: u32) -> &'a str {
        self.text(self.row::<NameRow>(Table::Names, name).name).unwrap_or_default()
    }

    pub(crate) fn find_name(&self, name: &str) -> Option<u32> {
        let rows = self.bytes(Table::Names).as_chunks::<{ NameRow::BYTES }>().0;
        let baked = self.changes.baked_names;
        // Only baked names are sorted. An added one that is empty is an idle row.
        let found = rows[..baked as usize].binary_search_by_key(&Some(name), |row| self.text(NameRow::read(row).name));
        let is_it = |&row: &u32| {
            self.row::<NameRow>(Table::Names, row).name.of(self.bytes(Table::Text)) == Some(name.as_bytes())
        };
        found.ok().map(|row| row as u32).or_else(|| (baked..rows.len() as u32).find(is_it).filter(|_| !name.is_empty()))
    }

    pub(crate) fn find_action(&self, action: &str) -> Option<u32> {
        (0..self.count(Table::Actions)).find(|&row| self.action(row) == action)
    }

    pub(crate) fn action(&self, action: u32) -> &'a str {
        self.text(self.row(Table::Actions, action)).unwrap_or_default()
    }

    /// Whether a sector is in no area, or in just those of one of `known`. With no filter to ask, others may be closed.
    pub(crate) fn is_plain_or_like(&self, sector: SectorId, known: impl IntoIterator<Item = SectorId>) -> bool {
        let zone = self.sector(sector).zone;
        zone == 0 || known.into_iter().any(|known| self.sector(known).zone == zone)
    }

    /// The rows of the names table that a zone is made of.
    pub(crate) fn areas_of_zone(&self, zone: u16) -> impl Iterator<Item = u32> + use<'a> {
        let members = self.bytes(Table::Members).as_chunks::<4>().0;
        let run = zone.checked_sub(1).map_or(RunRow::default(), |row| self.row(Table::Zones, row.into()));
        run.of(members).unwrap_or_default().iter().map(|member| u32::from_le_bytes(*member))
    }
}

impl LeapRow {
    #[inline]
    pub(crate) fn leaves(&self) -> SectorId {
        SectorId(self.sectors[0])
    }

    #[inline]
    pub(crate) fn enters(&self) -> SectorId {
        SectorId(self.sectors[1])
    }
}
