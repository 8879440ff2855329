//! The places that a far search goes through, and the ways that join the loaded ground to the rest.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::filter::Rules;
use crate::geometry::{LocalPoint, Span};
use crate::map::{Destination, Entrance, FarLink, Region, RememberedChunk, Way};
use crate::{ChunkId, SectorId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Sector(SectorId),
    /// Of a chunk that the map remembers.
    Region(ChunkId, u32),
    /// These two are of the overview: one side of a gate, and anywhere else in a cluster.
    Node(u32),
    Cluster(u32),
    /// A chunk of which nothing is known.
    Unknown(ChunkId),
}

pub(super) struct Places<'a> {
    rules: &'a Rules<'a>,
    /// The ways that no place lists itself: open seams, and added links that have an end which is not loaded.
    extra_ways: BTreeMap<Place, Vec<Way>>,
    /// Into the loaded ground.
    entrances: Vec<Entrance>,
}

impl<'a> Places<'a> {
    pub(super) fn new(rules: &'a Rules<'a>) -> Self {
        let tables = &rules.tables;
        let mut places = Self { rules, extra_ways: BTreeMap::new(), entrances: Vec::new() };
        for stretch in tables.open_seams().flat_map(|(seam, side)| tables.stretches(seam, side)) {
            places.extra_ways.entry(Place::Sector(stretch.sector)).or_default().extend(stretch.way_out(tables));
            places.entrances.extend(stretch.entrance(stretch.sector.0));
        }
        for &FarLink { row, ends, two_way } in rules.map.memory.far_links.values() {
            for [(from, from_reach), (to, reach)] in [ends].into_iter().chain(two_way.then_some([ends[1], ends[0]])) {
                let spans = [from, to].map(|end| Span::new(end.at, end.at));
                let to = Destination::Ground { height: to.height, reach };
                let way = Way { spans, leap: Some(tables.remembered_leap(row)), to };
                for start in places.at(from, from_reach) {
                    places.extra_ways.entry(start).or_default().push(way.clone());
                }
            }
        }
        places
    }

    pub(super) fn extra_ways(&self, place: Place) -> &[Way] {
        self.extra_ways.get(&place).map_or(&[], Vec::as_slice)
    }

    fn remembered(&self, chunk: ChunkId) -> Option<&'a RememberedChunk> {
        self.rules.map.memory.chunks.get(&chunk)
    }

    /// The region must be one that the map has led the search to.
    pub(super) fn region(&self, chunk: ChunkId, region: u32) -> &'a Region {
        static NOTHING: Region = Region { areas: Vec::new(), ways: Vec::new() };
        self.remembered(chunk).and_then(|it| it.regions.as_ref()?.get(region as usize)).unwrap_or(&NOTHING)
    }

    /// Some entrances, among which are all those of a chunk. `None` unless it is loaded or has regions.
    pub(super) fn entrances(&self, chunk: ChunkId) -> Option<&[Entrance]> {
        if !self.rules.tables.is_unloaded(chunk) {
            return Some(&self.entrances);
        }
        self.remembered(chunk).filter(|it| it.regions.is_some()).map(|it| &it.entrances[..])
    }

    /// What an entrance of a chunk leads into.
    pub(super) fn behind(&self, chunk: ChunkId, entrance: &Entrance) -> Place {
        match self.rules.tables.is_unloaded(chunk) {
            true => Place::Region(chunk, entrance.into),
            false => Place::Sector(SectorId(entrance.into)),
        }
    }

    /// Each place that may have the ground which a point stands for, at most `reach` aside.
    pub(super) fn at(&self, point: LocalPoint, reach: f32) -> Vec<Place> {
        let Rules { map, tables, .. } = self.rules;
        let reach = reach + map.nearness(tables, point);
        let loaded = map.place_under(tables, map.frame.game(point), reach, &|_| true);
        let mut places = Vec::from_iter(loaded.map(|place| Place::Sector(place.sector)));
        for chunk in tables.chunks_in(tables.ticks_round(point.at, reach)).filter(|&chunk| tables.is_unloaded(chunk)) {
            match self.remembered(chunk) {
                Some(known) => {
                    let place =
                        |part| if known.regions.is_some() { Place::Region(chunk, part) } else { Place::Cluster(part) };
                    let is_open = |part| self.rate(place(part)) < f32::INFINITY;
                    places.extend(known.parts_at(map, point, reach, is_open).into_iter().map(place));
                }
                None if tables.has_overview() => {
                    let may_hold = |&cluster: &u32| map.may_stand_in(point, reach, tables.cluster(cluster).bounds);
                    places.extend(tables.clusters_of(chunk).filter(may_hold).map(Place::Cluster));
                }
                None => places.push(Place::Unknown(chunk)),
            }
        }
        places
    }

    /// The place that [`at`](Self::at) gives for points of the same ground.
    pub(super) fn ground_of(&self, place: Place) -> Place {
        match place {
            Place::Node(node) => Place::Cluster(self.rules.tables.node(node).cluster),
            other => other,
        }
    }

    /// `None` if it is loaded.
    pub(super) fn chunk_of(&self, place: Place) -> Option<ChunkId> {
        match self.ground_of(place) {
            Place::Region(chunk, _) | Place::Unknown(chunk) => Some(chunk),
            Place::Cluster(cluster) => Some(ChunkId::new(self.rules.tables.cluster(cluster).square)),
            Place::Sector(_) | Place::Node(_) => None,
        }
    }

    /// What a unit of distance costs there.
    pub(super) fn rate(&self, place: Place) -> f32 {
        let rules = self.rules;
        match self.ground_of(place) {
            Place::Sector(sector) => rules.rate(sector),
            Place::Region(chunk, region) => self
                .region(chunk, region)
                .areas
                .iter()
                .map(|&area| rules.named_cost(area))
                .reduce(f32::max)
                .unwrap_or(1.0),
            Place::Cluster(cluster) => rules.rate_in(rules.tables.cluster(cluster).zone),
            Place::Node(_) | Place::Unknown(_) => 1.0,
        }
    }
}
