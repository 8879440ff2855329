//! Works out what a map should [remember](crate::map::Memory) of a chunk that it unloads, and of ground that it patches.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::chunks::Chunk;
use super::edited_map::EditedMap;
use super::leaps::Origin;
use super::plane::Bounds;
use crate::format::{PortalRow, TICKS_PER_CELL, components};
use crate::geometry::floor;
use crate::map::{Destination, EVERYWHERE, Outline, Region, RememberedChunk, ReplacedSector, SeamStretch, Tables, Way};
use crate::{ChunkId, SectorId};

/// A region's sectors have their middles in one square of this many cells. A walk across it is taken to be straight.
const REGION_CELLS: i32 = 64;
/// What is remembered of chunks that nothing has changed is forgotten, the oldest first, beyond this
/// [size](RememberedChunk::size). That is about a megabyte.
const MOST_UNCHANGED: usize = 12_000;
/// The same for the sectors that patches have replaced. A unit needs them only until it has found new ground.
const MOST_REPLACED: usize = 4096;

/// The free sectors of a chunk, each with the number of its part.
type Parts = BTreeMap<SectorId, u32>;

impl EditedMap {
    /// Remembers a chunk that is about to be unloaded.
    pub(super) fn remember(&mut self, id: ChunkId, chunk: &Chunk) {
        let tables = self.store.map().tables();
        if !tables.has_overview() && !tables.is_generated() {
            return;
        }
        let has_volumes = chunk.sectors.iter().any(|&baked| {
            let has_flown_through = |&leap: &u32| !self.volumes.near_jump(leap).is_empty();
            !self.mesh.piece(baked).is_leaf() || self.leaps.at(baked).iter().any(has_flown_through)
        });
        let is_changed = has_volumes || chunk.is_patched;
        let remembered = if is_changed || tables.is_generated() {
            let in_doubt = (has_volumes && chunk.is_patched).then(|| Box::new(self.all_joined(chunk)));
            RememberedChunk { has_volumes, in_doubt, ..self.in_regions(chunk) }
        } else if tables.clusters_of(id).len() > 1 {
            // The overview has only a box for each cluster, so it cannot tell which of them a goal is in.
            let clusters = chunk.sectors.iter().map(|&baked| (SectorId(baked), tables.sector(SectorId(baked)).island));
            let clusters: Parts = clusters.collect();
            outlines(&tables, &clusters, &clusters)
        } else {
            return;
        };
        if !is_changed {
            self.chunks.unchanged.push_back((id, remembered.size()));
        }
        let memory = self.store.memory();
        memory.chunks.insert(id, remembered);
        while self.chunks.unchanged.iter().map(|&(_, size)| size).sum::<usize>() > MOST_UNCHANGED
            && let Some((oldest, _)) = self.chunks.unchanged.pop_front()
        {
            memory.chunks.remove(&oldest);
        }
    }

    /// Forgets a chunk that is loaded again.
    pub(super) fn forget(&mut self, id: ChunkId) {
        self.store.memory().chunks.remove(&id);
        self.chunks.unchanged.retain(|&(other, _)| other != id);
    }

    /// Forgets the obstacles and areas of the chunks that meet a box, since one has left it.
    pub(super) fn forget_volumes_in(&mut self, bounds: &Bounds) {
        if self.store.map().memory.chunks.is_empty() {
            return;
        }
        let tables = self.store.map().tables();
        let Some([first, last]) = tables.corner_squares([bounds.low.rounded(), bounds.high.rounded()]) else { return };
        let rows = self.store.map().memory.chunks.range(first..=last);
        let outdated = rows.filter(|(id, chunk)| chunk.has_volumes && (first.x..=last.x).contains(&id.x));
        for id in Vec::from_iter(outdated.map(|(&id, _)| id)) {
            let chunks = &mut self.store.memory().chunks;
            if let Some(in_doubt) = chunks.remove(&id).and_then(|chunk| chunk.in_doubt) {
                chunks.insert(id, *in_doubt);
            }
        }
    }

    fn in_regions(&self, chunk: &Chunk) -> RememberedChunk {
        let tables = self.store.map().tables();
        let pieces = chunk.sectors.iter().flat_map(|&baked| tables.pieces(SectorId(baked), EVERYWHERE));
        let free = Vec::from_iter(pieces.filter(|&piece| !tables.is_covered(piece)));
        let zone = |sector: SectorId| tables.sector(sector).zone;
        let square = |sector: SectorId| {
            let [low, high] = tables.ground(sector).bounds();
            let side = (REGION_CELLS * TICKS_PER_CELL) as f32 * tables.tick;
            [floor(low.x.midpoint(high.x) / side), floor(low.z.midpoint(high.z) / side)]
        };
        let parts = joined_on_foot(&tables, &free, |sector| (zone(sector), square(sector)));
        let mut regions = vec![Region::default(); parts.values().max().map_or(0, |&last| last as usize + 1)];
        for (&sector, &region) in &parts {
            regions[region as usize].areas = tables.areas_of_zone(zone(sector)).collect();
        }
        self.inner_ways(&parts).for_each(|(region, way)| regions[region as usize].ways.push(way));

        let mut remembered = outlines(&tables, &parts, &joined_on_foot(&tables, &free, zone));
        for (seam, side) in self.seams_of(chunk) {
            for stretch in tables.stretches(seam, side).flat_map(|stretch| self.with_clear_flight(&seam, stretch)) {
                let Some(&region) = parts.get(&stretch.sector) else { continue };
                regions[region as usize].ways.extend(stretch.way_out(&tables));
                remembered.entrances.extend(stretch.entrance(region));
            }
        }
        RememberedChunk { regions: Some(regions), ..remembered }
    }

    /// The widest way of each kind between each two regions, with the region that it leaves. Added links are left out.
    fn inner_ways(&self, parts: &Parts) -> impl Iterator<Item = (u32, Way)> + use<> {
        let tables = self.store.map().tables();
        let mut ways = BTreeMap::<_, Way>::new();
        for (&sector, &from) in parts {
            for link in tables.links(sector) {
                let (spans, beyond, leap) = match (tables.border(link), tables.leap_index(link.portal())) {
                    (Some((span, beyond)), _) => ([span; 2], beyond, None),
                    (None, Some(row)) if self.leaps.get(row).origin != Origin::AddedLink => {
                        let leap = tables.leap(link.portal());
                        (tables.spans_of(&leap), leap.enters(), Some(leap))
                    }
                    (None, _) => continue,
                };
                let Some(&to) = parts.get(&beyond).filter(|&&to| to != from) else { continue };
                let kind = (from, to, leap.map(|leap| (leap.action, leap.zone, leap.name)));
                let width = spans[0].vector().length_squared();
                if ways.get(&kind).is_none_or(|known| known.spans[0].vector().length_squared() < width) {
                    let leap = leap.map(|leap| tables.remembered_leap(leap));
                    ways.insert(kind, Way { spans, leap, to: Destination::Region(to) });
                }
            }
        }
        ways.into_iter().map(|((from, ..), way)| (from, way))
    }

    /// The parts of a stretch that no obstacle is in the flight of, as far as that is known.
    fn with_clear_flight(&self, seam: &PortalRow, stretch: SeamStretch) -> Vec<SeamStretch> {
        let is_joined_leap = seam.border().is_none() && seam.near_side().is_none();
        let leaps = if is_joined_leap { self.leaps.at(seam.leap.sectors[0]) } else { &[] };
        let Some(&leap) = leaps.iter().find(|&&leap| self.leaps.get(leap).whole == seam.leap) else {
            return vec![stretch];
        };
        let narrowed = |[start, end]: [f64; 2]| {
            let mut part = stretch;
            part.range = [stretch.range[0].max(start as f32), stretch.range[1].min(end as f32)];
            (part.range[0] <= part.range[1]).then_some(part)
        };
        self.leaps.parts_of(leap).filter_map(|part| narrowed(self.leaps.get(part).open_range()?)).collect()
    }

    /// A chunk as one region, which hides no way that it could have.
    fn all_joined(&self, chunk: &Chunk) -> RememberedChunk {
        let tables = self.store.map().tables();
        let seams = Vec::from_iter(self.seams_of(chunk).map(|(seam, side)| SeamStretch::whole(seam, side)));
        let ways = seams.iter().filter_map(|seam| seam.way_out(&tables)).collect();
        RememberedChunk {
            regions: Some(vec![Region { areas: Vec::new(), ways }]),
            entrances: seams.iter().filter_map(|seam| seam.entrance(0)).collect(),
            main_parts: vec![(0, [[f32::MIN / 2.0; 3], [f32::MAX / 2.0; 3]])],
            ..RememberedChunk::default()
        }
    }

    /// Remembers the baked sectors that a patch is about to take out, given their portals.
    pub(super) fn remember_replaced(&mut self, removed: &[u32], portals: &[PortalRow]) {
        let tables = self.store.map().tables();
        let borders = || portals.iter().filter_map(PortalRow::border);
        let mut ids = Vec::from_iter(borders().flat_map(|border| border.sectors).chain(removed.iter().copied()));
        ids.sort_unstable();
        ids.dedup();
        let sector = |&id: &u32| ReplacedSector { outline: Outline::of(&tables, SectorId(id)), borders: Vec::new() };
        let mut sectors: Vec<ReplacedSector> = ids.iter().map(sector).collect();
        for border in borders() {
            let [a, b] = border.sectors.map(|sector| ids.partition_point(|&id| id < sector));
            sectors[a].borders.push((tables.span(border.span), b as u32));
            sectors[b].borders.push((tables.span(border.span), a as u32));
        }
        let replaced = &mut self.store.memory().replaced;
        while replaced.iter().map(|patch| patch.len() + 1).sum::<usize>() > MOST_REPLACED {
            replaced.pop_front();
        }
        replaced.push_back(sectors);
    }
}

/// Numbers the groups of some sectors that borders join, where a border counts only between two of one kind.
fn joined_on_foot<K: PartialEq>(tables: &Tables<'_>, sectors: &[SectorId], kind: impl Fn(SectorId) -> K) -> Parts {
    let places: Parts = sectors.iter().copied().zip(0..).collect();
    let mut ways = Vec::new();
    for (from, &sector) in (0..).zip(sectors) {
        let alike = tables.borders_of(sector).filter(|&(.., beyond)| kind(beyond) == kind(sector));
        ways.extend(alike.filter_map(|(.., beyond)| Some([from, *places.get(&beyond)?])));
    }
    sectors.iter().copied().zip(components(sectors.len(), &ways)).collect()
}

/// What tells which part a point is in. The one of the `groups` that has most sectors needs no outlines.
fn outlines(tables: &Tables<'_>, parts: &Parts, groups: &Parts) -> RememberedChunk {
    let mut counts = BTreeMap::<u32, usize>::new();
    groups.values().for_each(|&group| *counts.entry(group).or_default() += 1);
    let main = counts.into_iter().max_by_key(|&(_, count)| count).map(|(group, _)| group);
    let mut boxes = BTreeMap::<u32, [[f32; 3]; 2]>::new();
    let mut remembered = RememberedChunk::default();
    for (sector, &part) in parts {
        let outline = Outline::of(tables, *sector);
        if groups.get(sector).copied() != main {
            remembered.outlines.push((part, outline));
            continue;
        }
        let [least, most] = outline.bounds();
        let [low, high] = boxes.entry(part).or_insert([least, most]);
        *low = core::array::from_fn(|axis| low[axis].min(least[axis]));
        *high = core::array::from_fn(|axis| high[axis].max(most[axis]));
    }
    RememberedChunk { main_parts: boxes.into_iter().collect(), ..remembered }
}
