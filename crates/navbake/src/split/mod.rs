//! Splits a map into square chunks, and makes the overview that routes across those which are not loaded.

mod clusters;
mod folder;
mod overview;
mod walks;

use std::collections::BTreeMap;
use std::path::Path;

use navcore::format::*;
use navcore::{ChunkId, Map};

use crate::error::Refusal;
use crate::tables::file_of;
use crate::{BakeError, WriteError};
use clusters::Clusters;
pub(crate) use folder::{ChunkFolder, Files};
use overview::Overview;

/// The chunks of a map and their overview, from [`split`].
#[derive(Clone, Debug)]
pub struct Split {
    side: f32,
    overview: Vec<u8>,
    chunks: BTreeMap<ChunkId, Vec<u8>>,
}

/// Splits a map for streaming. A chunk's side is the whole number of tiles that is nearest to `size` game units.
///
/// # Errors
/// If `size` is not positive, the map has no ground, or it is itself a chunk.
pub fn split(map: &Map<'_>, size: f32) -> Result<Split, BakeError> {
    BakeError::check_setting("size", size, [f32::MIN_POSITIVE, f32::MAX])?;
    if map.chunk_id().is_some() || map.sectors().len() == 0 {
        return Err(Refusal::NotWhole.into());
    }
    let mut whole = map.draft();
    whole.sort();
    let tile = whole.meta.cell * TILE_CELLS as f32;
    let side = (size / tile).round().clamp(1.0, u16::MAX.into()) as u32;
    let first_tile = [0, 1].map(|axis| whole.sectors.iter().map(|sector| sector.tile[axis]).min().unwrap_or(0));
    let id = crc32(side, &file_of(whole.clone())?);
    let mut world = WorldRow { id, chunks: 0, first_tile, side, square: [0; 2], bounds: whole.meta.bounds };
    let chunk_of = |sector: &DraftSector| ChunkId::new(world.square_of(sector.tile.map(i32::from)).unwrap_or_default());
    let chunks: Vec<ChunkId> = whole.sectors.iter().map(chunk_of).collect();
    let clusters = Clusters::new(&whole, &chunks);
    let overview = Overview::new(&whole, &clusters, side)?;
    let drafts = chunk_drafts(&whole, &chunks, &clusters, &overview);
    world.chunks = drafts.len() as u32;
    let file = |mut draft: Draft, square: [u16; 2]| {
        draft.more.push(table(Table::World, [WorldRow { square, ..world }]));
        file_of(draft)
    };
    let chunks = drafts.into_iter().map(|(id, draft)| Ok((id, file(draft, id.square())?)));
    Ok(Split {
        side: side as f32 * tile,
        chunks: chunks.collect::<Result<_, BakeError>>()?,
        overview: file(overview.into_draft(&whole, &clusters), [0; 2])?,
    })
}

/// A draft with the settings and actions of another.
fn bare(whole: &Draft) -> Draft {
    Draft {
        meta: whole.meta,
        names: NameList::new(whole.names.actions.clone()),
        more: whole.more.clone(),
        ..Draft::default()
    }
}

/// `whole` must be sorted, so that its sectors keep their numbers in their files. `chunks` has that of each.
fn chunk_drafts(
    whole: &Draft,
    chunks: &[ChunkId],
    clusters: &Clusters,
    overview: &Overview,
) -> BTreeMap<ChunkId, Draft> {
    let mut drafts = BTreeMap::<ChunkId, Draft>::new();
    let mut numbers = Vec::with_capacity(chunks.len());
    for ((sector, &chunk), &cluster) in whole.sectors.iter().zip(chunks).zip(&clusters.of_sector) {
        let draft = drafts
            .entry(chunk)
            .or_insert_with(|| Draft { meta: MetaRow { bounds: clusters::NOWHERE, ..whole.meta }, ..bare(whole) });
        clusters::widen(&mut draft.meta.bounds, clusters.rows[cluster as usize].bounds);
        numbers.push(draft.sectors.len() as u32);
        let zone = draft.names.copy_zone(&whole.names, sector.zone);
        draft.sectors.push(DraftSector { zone, cluster: Some(cluster), ..sector.clone() });
    }
    let mut sides = BTreeMap::<ChunkId, Vec<StubRow>>::new();
    for ((far, portal), &nodes) in (0..).zip(&whole.portals).zip(&overview.nodes_of_portal) {
        let [first, second] = portal.leap.sectors.map(|sector| chunks[sector as usize]);
        let mut sectors = portal.leap.sectors.map(|sector| numbers[sector as usize]);
        if first != second {
            let span = portal.leap.spans[1];
            let is_border = portal.border().is_some().into();
            let stub = StubRow { span, sector: sectors[1], far, far_square: first.square(), nodes, is_border };
            sides.entry(second).or_default().push(stub);
            sectors[1] = NONE;
            if portal.border().is_some() {
                let side = StubRow { sector: sectors[0], far_square: second.square(), is_border: FIRST_SIDE, ..stub };
                sides.entry(first).or_default().push(side);
                continue;
            }
        }
        let draft = drafts.entry(first).or_default();
        let leap = LeapRow { sectors, ..draft.names.copy_leap(&whole.names, portal.leap) };
        draft.portals.push(PortalRow { leap, far, far_square: second.square(), nodes, ..*portal });
    }
    for (chunk, sides) in sides {
        drafts.entry(chunk).or_default().more.push((Table::Sides, pack_sides(&sides)));
    }
    drafts
}

impl Split {
    /// The length of a chunk's side, in game units.
    pub fn side(&self) -> f32 {
        self.side
    }

    /// The bytes of the overview, which [`Map::from_bytes`] opens for [`LiveMaps::new`](navcore::LiveMaps::new).
    pub fn overview(&self) -> &[u8] {
        &self.overview
    }

    /// The bytes of a `.nav` file for each square that has ground.
    pub fn chunks(&self) -> impl ExactSizeIterator<Item = (ChunkId, &[u8])> {
        self.chunks.iter().map(|(&id, bytes)| (id, &bytes[..]))
    }

    /// Writes each chunk as `X_Z.nav` in a folder, with `world.overview`. They replace the files of any earlier split
    /// all at once, and other files in the folder are left alone.
    ///
    /// If the process is killed, the folder holds either the old chunks or the new ones. Some may then be symbolic links
    /// into `.navbake-split.tmp`, which the next split or bake tidies away. On Windows, and on a file system without
    /// links, the old files are removed just before the new ones are moved in. A kill at that moment leaves part of one
    /// split, and no overview.
    ///
    /// # Errors
    /// If a file cannot be written or removed. The folder never holds chunks of both splits.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<(), WriteError> {
        // An empty path is the current folder.
        let folder = Some(folder.as_ref()).filter(|folder| !folder.as_os_str().is_empty());
        ChunkFolder(folder.unwrap_or(Path::new("."))).replace(&self.files())
    }

    pub(crate) fn files(&self) -> Files<'_> {
        let chunks = self.chunks().map(|(id, bytes)| (format!("{id}.nav"), bytes));
        chunks.chain([(folder::OVERVIEW.into(), self.overview())]).collect()
    }
}
