//! What a map that can change remembers of ground which is not in it: chunks that have been unloaded, and sectors that
//! patches have replaced.
//!
//! An overview describes each chunk as it was baked. Where that is no longer true, what is remembered takes its place. It
//! may show a way that has since been blocked, but it never hides one that is open.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

use super::seams::SeamKey;
use super::{Map, SectorId, Tables};
use crate::ChunkId;
use crate::format::{LeapRow, Saved};
use crate::geometry::{LocalPoint, Span, Vec2};

#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    pub chunks: BTreeMap<ChunkId, RememberedChunk>,
    /// The added links that have an end in a chunk which is not loaded, by handle.
    pub far_links: BTreeMap<u32, FarLink>,
    /// For each of the latest patches, the oldest first: the sectors that it took out, and those beside them.
    pub replaced: VecDeque<Vec<ReplacedSector>>,
}

crate::saved!(Memory { chunks, far_links, replaced });

/// Its *parts* are its regions or, if it has none, its clusters in the overview.
#[derive(Clone, Debug, Default)]
pub(crate) struct RememberedChunk {
    /// `None` if the overview is still true of it.
    pub regions: Option<Vec<Region>>,
    pub entrances: Vec<Entrance>,
    /// The parts of its largest piece of ground, each with the box round it. A point in no outline is taken to be there.
    pub main_parts: Vec<(u32, [[f32; 3]; 2])>,
    /// The rest of its ground, each sector with its part.
    pub outlines: Vec<(u32, Outline)>,
    /// Whether it shows an obstacle or an area, and so is out of date once that has gone.
    pub has_volumes: bool,
    /// What is then left of it, if it is patched: one region that joins all its seams.
    pub in_doubt: Option<Box<RememberedChunk>>,
}

crate::saved!(RememberedChunk { regions, entrances, main_parts, outlines, has_volumes, in_doubt });

/// Some sectors that lie close together, have the same areas, and are joined on foot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Region {
    /// Rows of the names table.
    pub areas: Vec<u32>,
    pub ways: Vec<Way>,
}

crate::saved!(Region { areas, ways });

/// A way out of a region or a sector.
#[derive(Clone, Debug)]
pub(crate) struct Way {
    /// Where it leaves, and where it arrives.
    pub spans: [Span; 2],
    /// `None` for a border.
    pub leap: Option<Box<RememberedLeap>>,
    pub to: Destination,
}

crate::saved!(Way { spans, leap, to });

#[derive(Clone, Debug)]
pub(crate) struct RememberedLeap {
    /// It has no zone, since a zone's number does not outlast its sectors.
    pub row: LeapRow,
    /// The areas that it flies through.
    pub areas: Vec<u32>,
}

crate::saved!(RememberedLeap { row, areas });

#[derive(Clone, Copy, Debug)]
pub(crate) enum Destination {
    /// Of the same chunk.
    Region(u32),
    Seam(SeamKey),
    /// Whatever ground is at this height, within `reach` of where it arrives.
    Ground {
        height: f32,
        reach: f32,
    },
}

impl Saved for Destination {
    fn save(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Region(region) => (0_u8, region).save(out),
            Self::Seam(seam) => (1_u8, seam).save(out),
            Self::Ground { height, reach } => (2_u8, height, reach).save(out),
        }
    }

    fn load(input: &mut &[u8]) -> Option<Self> {
        match u8::load(input)? {
            0 => Saved::load(input).map(Self::Region),
            1 => Saved::load(input).map(Self::Seam),
            _ => Saved::load(input).map(|(height, reach)| Self::Ground { height, reach }),
        }
    }
}

/// A stretch of a seam by which a region or a sector can be entered.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entrance {
    pub seam: SeamKey,
    pub into: u32,
}

crate::saved!(Entrance { seam, into });

#[derive(Clone, Copy, Debug)]
pub(crate) struct FarLink {
    pub row: LeapRow,
    /// Each with how far aside its ground may be, which is nothing once that has been seen.
    pub ends: [(LocalPoint, f32); 2],
    pub two_way: bool,
}

crate::saved!(FarLink { row, ends, two_way });

#[derive(Clone, Debug)]
pub(crate) struct ReplacedSector {
    pub outline: Outline,
    /// Each with the place in the same list of the sector that it led to.
    pub borders: Vec<(Span, u32)>,
}

crate::saved!(ReplacedSector { outline, borders });

/// The shape of a sector that is no longer in the map.
#[derive(Clone, Debug)]
pub(crate) struct Outline {
    /// With the inside on the left.
    corners: Vec<Vec2>,
    /// All of it is between these.
    heights: [f32; 2],
}

crate::saved!(Outline { corners, heights });

impl Outline {
    pub(crate) fn of(tables: &Tables<'_>, sector: SectorId) -> Self {
        let ground = tables.ground(sector);
        Self { corners: ground.sides().map(|side| side.from).collect(), heights: ground.height_range() }
    }

    /// `point` itself if that is inside.
    pub(crate) fn nearest(&self, point: Vec2) -> Vec2 {
        let ends = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let sides = ends.map(|(&from, &to)| Span::new(from, to));
        if self.corners.len() > 2 && sides.clone().all(|side| side.vector().cross(point - side.from) >= 0.0) {
            return point;
        }
        let on_sides = sides.map(|side| side.at(side.nearest_t(point)));
        on_sides.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap_or(point)
    }

    /// The least and greatest local coordinates.
    pub(crate) fn bounds(&self) -> [[f32; 3]; 2] {
        let corners = self.corners.iter().copied();
        let low = corners.clone().reduce(Vec2::least).unwrap_or_default();
        let high = corners.reduce(Vec2::greatest).unwrap_or_default();
        [low.at_height(self.heights[0]), high.at_height(self.heights[1])]
    }

    /// Whether a height is within some distance of its own.
    pub(crate) fn is_level_with(&self, height: f32, within: f32) -> bool {
        (self.heights[0] - within..=self.heights[1] + within).contains(&height)
    }
}

impl Map<'_> {
    /// Whether a box of local coordinates may hold the ground that a point stands for, at most `reach` aside.
    pub(crate) fn may_stand_in(&self, point: LocalPoint, reach: f32, [low, high]: [[f32; 3]; 2]) -> bool {
        let below = [reach, self.meta.step + self.snap, reach];
        let above = [reach, self.snap_depth, reach];
        let point = point.at.at_height(point.height);
        (0..3).all(|axis| (low[axis] - below[axis]..=high[axis] + above[axis]).contains(&point[axis]))
    }
}

impl RememberedChunk {
    /// The parts that a point may stand for. One that is on closed ground may stand for open ground beside it.
    pub(crate) fn parts_at(
        &self,
        map: &Map<'_>,
        point: LocalPoint,
        reach: f32,
        is_open: impl Fn(u32) -> bool,
    ) -> Vec<u32> {
        let mut parts = Vec::new();
        let mut is_placed = false;
        for (part, outline) in self.outlines.iter().filter(|(_, it)| map.may_stand_in(point, reach, it.bounds())) {
            let aside = outline.nearest(point.at).distance(point.at);
            parts.extend((aside <= reach).then_some(*part));
            // Other ground may lie under a sector that is not level, or between it and the point.
            let [low, high] = outline.heights;
            let is_level = (point.height - low).abs().max((point.height - high).abs()) < map.meta.height / 2.0;
            is_placed |= aside == 0.0 && is_level && is_open(*part);
        }
        let main = self.main_parts.iter().filter(|&&(_, bounds)| !is_placed && map.may_stand_in(point, reach, bounds));
        parts.extend(main.map(|&(part, _)| part));
        parts
    }

    /// Roughly, how much memory it takes, in items of some tens of bytes.
    pub(crate) fn size(&self) -> usize {
        let ways: usize = self.regions.iter().flatten().map(|region| 1 + region.ways.len()).sum();
        1 + ways + self.entrances.len() + self.outlines.len()
    }
}
