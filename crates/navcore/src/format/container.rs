//! The outside of a file: a header, then an rkyv archive of tables, read here without rkyv.

use alloc::vec::Vec;
use core::ops::Range;

use super::rows::*;
use super::world::*;
use super::{LANDMARK_BYTES, crc32};
use crate::OpenError;

const MAGIC: [u8; 4] = *b"NAV\x1a";
const VERSION: u32 = 1;
/// Magic, checksum, version and length.
pub const HEADER_BYTES: usize = 16;
/// A table flag: a reader that does not know the table must refuse the file.
pub const REQUIRED: u32 = 1;
/// An archived `Vec`: an offset from its own position, and a length.
const VEC_BYTES: usize = 8;

/// The tables that this version knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    Meta,
    Tiles,
    Sectors,
    Shapes,
    Strips,
    Links,
    Borders,
    Leaps,
    Names,
    Actions,
    Zones,
    Members,
    Text,
    Islands,
    Reaches,
    /// Only older files have it. It is checked, and then ignored.
    Landmarks,
    StepOffs,
    Recipe,
    World,
    Seams,
    /// Only older chunks have these two. Newer ones have the same in `Sides`.
    Stubs,
    Rims,
    Sides,
    SectorClusters,
    Clusters,
    Nodes,
    Edges,
    NamedNodes,
    Patch,
    Anchors,
    /// Says that a world is generated, and how many squares it has along X and Z.
    Grid,
    /// The bake id of the map that a file was written from, with its changes.
    Source,
    /// This and those after it are only in the memory of a map that can change.
    Slots,
    PortalStamps,
    /// The rows of the leaps table that have names.
    CustomLeaps,
    /// The tiles that have ground, in order, each with its first place in the strips. In a file, this is the tiles.
    Index,
    /// For each of those, where its places end.
    IndexEnds,
    /// For each place in the strips, its sector.
    IndexSectors,
    /// The squares of the chunks that are loaded, in order.
    Loaded,
    /// For each cluster of an overview, its island.
    ClusterIslands,
    /// Pairs of islands, where a new way leads from the first to the second.
    Joins,
}

const KNOWN: [([u8; 4], usize); 32] = [
    (*b"META", MetaRow::BYTES),
    (*b"TILE", TileRow::BYTES),
    (*b"SECT", SectorRow::BYTES),
    (*b"SHAP", 1),
    (*b"STRP", StripRow::BYTES),
    (*b"LINK", 4),
    (*b"BORD", BorderRow::BYTES),
    (*b"LEAP", LeapRow::BYTES),
    (*b"NAME", NameRow::BYTES),
    (*b"ACTN", RunRow::BYTES),
    (*b"ZONE", RunRow::BYTES),
    (*b"MEMB", 4),
    (*b"TEXT", 1),
    (*b"ISLE", RunRow::BYTES),
    (*b"RECH", RunRow::BYTES),
    (*b"MARK", LANDMARK_BYTES),
    (*b"STEP", 4),
    (*b"SETS", 8),
    (*b"WRLD", WorldRow::BYTES),
    (*b"SEAM", PortalRow::BYTES),
    (*b"STUB", StubRow::BYTES),
    (*b"RIMS", RimRow::BYTES),
    (*b"SIDE", 1),
    (*b"SCLU", 4),
    (*b"CLUS", ClusterRow::BYTES),
    (*b"NODE", NodeRow::BYTES),
    (*b"EDGE", EdgeRow::BYTES),
    (*b"PORT", 4),
    (*b"PTCH", PatchRow::BYTES),
    (*b"ANCH", AnchorRow::BYTES),
    (*b"GRID", 4),
    (*b"ORIG", 4),
];

impl Table {
    pub(crate) const COUNT: usize = Self::Joins as usize + 1;

    pub fn tag(self) -> [u8; 4] {
        KNOWN[self as usize].0
    }

    /// The flags of its entry. A release that skipped these would fly a body through the edge of a cliff, call a
    /// small chunk damaged, leave chunks unjoined, or take a patch for a map.
    pub fn flags(self) -> u32 {
        if matches!(self, Self::StepOffs | Self::World | Self::Sides | Self::Clusters | Self::Patch | Self::Grid) {
            REQUIRED
        } else {
            0
        }
    }

    /// Bytes in a row.
    pub fn stride(self) -> usize {
        KNOWN[self as usize].1
    }
}

/// Where each known table lies in a file. One that is absent is empty.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub tables: [Range<usize>; Table::COUNT],
    /// Covers the tables' own checksums, so it tells one map from another.
    pub checksum: u32,
}

impl Layout {
    #[inline]
    pub(crate) fn bytes<'a>(&self, file: &'a [u8], table: Table) -> &'a [u8] {
        file.get(self.tables[table as usize].clone()).unwrap_or_default()
    }
}

/// The header for an archive whose first `table_bytes` bytes are the tables' data.
pub fn header(archive: &[u8], table_bytes: usize) -> [u8; HEADER_BYTES] {
    let mut header = [0; HEADER_BYTES];
    header[..4].copy_from_slice(&MAGIC);
    header[8..12].copy_from_slice(&VERSION.to_le_bytes());
    header[12..].copy_from_slice(&((HEADER_BYTES + archive.len()) as u32).to_le_bytes());
    let checksum = crc32(crc32(0, &header[8..]), &archive[table_bytes..]);
    header[4..8].copy_from_slice(&checksum.to_le_bytes());
    header
}

/// A file that holds some tables, laid out as rkyv would. `None` if it would be too large for its offsets.
#[inline]
pub(crate) fn write_file(tables: &[(Table, Vec<u8>)]) -> Option<Vec<u8>> {
    let filled = tables.iter().filter(|(_, data)| !data.is_empty());
    let mut archive: Vec<u8> = filled.clone().flat_map(|(_, data)| data).copied().collect();
    let table_bytes = archive.len();
    archive.resize(table_bytes.next_multiple_of(4), 0);
    let list = archive.len();
    let back = |from: usize, to: usize| i32::try_from(from - to).ok().map(|distance| -distance);
    let mut start = 0;
    for (table, data) in filled.clone() {
        let entry = EntryRow {
            tag: u32::from_le_bytes(table.tag()),
            flags: table.flags(),
            stride: table.stride() as u32,
            checksum: crc32(0, data),
            data_offset: back(archive.len() + EntryRow::BYTES - VEC_BYTES, start)?,
            data_length: data.len() as u32,
        };
        entry.write(&mut archive);
        start += data.len();
    }
    back(archive.len(), list)?.write(&mut archive);
    (filled.count() as u32).write(&mut archive);
    Some([&header(&archive, table_bytes)[..], &archive].concat())
}

/// Finds the tables, and checks that every byte of the file is as it was written.
pub(crate) fn read_layout(file: &[u8]) -> Result<Layout, OpenError> {
    let word = |at: usize| u32::read(&file[at..]);
    if !file.starts_with(&MAGIC) {
        return Err(OpenError::NotNav);
    }
    if file.len() < HEADER_BYTES + VEC_BYTES {
        return Err(OpenError::Damaged("it is cut short"));
    }
    if word(8) > VERSION {
        return Err(OpenError::TooNew);
    }
    if word(12) as usize != file.len() {
        return Err(OpenError::Damaged("its length is not the one it was written with"));
    }
    let bad_list = || OpenError::Damaged("the list of tables");

    let mut layout = Layout { checksum: word(4), tables: [const { 0..0 }; Table::COUNT] };
    let mut end = HEADER_BYTES;
    let mut too_new = false;
    for entry in entries(file).ok_or_else(bad_list)? {
        let (entry, data) = entry.ok_or_else(bad_list)?;
        // Tables lie end to end, so no byte escapes a checksum and none is read twice.
        if data.start != end {
            return Err(bad_list());
        }
        if crc32(0, &file[data.clone()]) != entry.checksum {
            return Err(OpenError::Damaged("a table's checksum"));
        }
        end = data.end;
        match known(entry.tag) {
            // No table ends at 0, since the header comes first.
            Some(known) if layout.tables[known].end != 0 => return Err(bad_list()),
            Some(known) if entry.stride as usize == KNOWN[known].1 && data.len() % KNOWN[known].1 == 0 => {
                layout.tables[known] = data;
            }
            Some(_) => return Err(OpenError::Damaged("a table's row size")),
            None => too_new |= entry.flags & REQUIRED != 0,
        }
    }
    if crc32(crc32(0, &file[8..HEADER_BYTES]), &file[end..]) != layout.checksum || word(8) == 0 {
        return Err(OpenError::Damaged("the header's checksum"));
    }
    layout.tables[Table::Index as usize] = layout.tables[Table::Tiles as usize].clone();
    if too_new { Err(OpenError::TooNew) } else { Ok(layout) }
}

/// The place in [`KNOWN`] of a tag.
fn known(tag: u32) -> Option<usize> {
    KNOWN.iter().position(|(own, _)| u32::from_le_bytes(*own) == tag)
}

/// Each table's entry, and where its bytes are. `None` stands for what points outside the file. No checksum is tested.
pub fn entries(file: &[u8]) -> Option<impl Iterator<Item = Option<(EntryRow, Range<usize>)>>> {
    let list = archived_vec(file, file.len().checked_sub(VEC_BYTES)?, EntryRow::BYTES)?;
    let data = |at: usize| archived_vec(file, at + EntryRow::BYTES - VEC_BYTES, 1);
    Some(list.step_by(EntryRow::BYTES).map(move |at| Some((EntryRow::read(&file[at..]), data(at)?))))
}

/// The bytes that the archived `Vec` at `at` points to, if they are inside the file.
fn archived_vec(file: &[u8], at: usize, item_bytes: usize) -> Option<Range<usize>> {
    let start = at.checked_add_signed(i32::read(&file[at..]) as isize)?;
    let end = start.checked_add((u32::read(&file[at + 4..]) as usize).checked_mul(item_bytes)?)?;
    (end <= file.len()).then_some(start..end)
}
