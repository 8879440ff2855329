//! Joins the chunks of a generated world. They are baked apart and know nothing of each other, so this goes by position.
//!
//! Each has *openings*: the stretches of its sectors that lie on the sides of its square, and the leaps that land beyond.

use alloc::vec::Vec;

use super::edited_map::EditedMap;
use super::leaps::is_wide_enough;
use super::plane::{Bounds, Line, Point, ends_of, span_row};
use super::replace::Replacement;
use crate::format::{BorderRow, LeapRow, PortalRow, Table};
use crate::map::LEVEL;
use crate::{ChunkId, SectorId};

/// In a generated world a sector's island says only where it came from: 0 from a chunk, and this from a patch.
pub(super) const FROM_A_PATCH: u32 = 1;
/// A landing may be this many ticks outside a sector, which is rounding.
const ROUNDING: f64 = 1.5;

impl EditedMap {
    /// Joins a chunk that has just come to those that are loaded.
    pub(super) fn stitch(&mut self, id: ChunkId, replacement: &mut Replacement) {
        let openings = self.store.map().tables().rows::<PortalRow>(Table::Seams);
        let openings = openings.filter(|seam| seam.opening_heights().is_some() && seam.near_side().is_some());
        let chunks = |seam: &PortalRow| [self.chunk_of(seam.leap.sectors[0]), ChunkId::new(seam.far_square)];
        let is_due = |seam: &PortalRow| chunks(seam).contains(&id) && self.chunks.loaded.contains_key(&chunks(seam)[1]);
        let (inward, outward): (Vec<_>, Vec<_>) = openings.filter(is_due).partition(|seam| chunks(seam)[1] == id);

        let mut portals = Vec::new();
        for own in outward.iter().filter_map(PortalRow::border) {
            for other in inward.iter().filter_map(PortalRow::border) {
                // The border must not depend on which chunk came first.
                let is_first = id < self.chunk_of(other.sectors[0]);
                portals.extend(if is_first { self.shared_border(own, other) } else { self.shared_border(other, own) });
            }
        }
        for leap in inward.iter().chain(&outward).filter(|seam| seam.border().is_none()) {
            self.land(leap, &mut portals);
        }
        portals.iter().for_each(|portal| self.join(portal, replacement));
    }

    /// The border where two openings face each other, if they do.
    fn shared_border(&self, own: BorderRow, other: BorderRow) -> Option<PortalRow> {
        let [from, to] = ends_of(own.span);
        let along = (to - from).unit()?;
        let ends = ends_of(other.span).map(|end| end - from);
        let [end, start] = ends.map(|end| along.dot(end) / (to - from).length());
        let part = [start.max(0.0), end.min(1.0)];
        if ends.iter().any(|&end| along.cross(end) != 0.0) || part[0] >= part[1] {
            return None;
        }
        let sectors = [own.sectors[0], other.sectors[0]];
        let middle = from.lerp(to, part[0].midpoint(part[1]));
        let [here, there] = sectors.map(|baked| self.height_at(baked, middle));
        // Two places in one column where a body stands are the same ground, or else further apart than it is tall.
        let is_level = (here - there).abs() <= self.store.map().meta.height / 2.0;
        is_level.then(|| PortalRow::of_border(BorderRow { span: span_row([from, to], part), sectors }))
    }

    /// Adds the parts of an opening's leap that land on baked sectors of the chunk beyond.
    fn land(&self, opening: &PortalRow, portals: &mut Vec<PortalRow>) {
        let map = self.store.map();
        let [first_height, last_height] = opening.opening_heights().unwrap_or_default();
        let spans = opening.leap.spans.map(ends_of);
        let width = spans.iter().map(|&[from, to]| (to - from).length()).fold(0.0, f64::max);
        let mut near = Vec::new();
        self.mesh.find_baked_sectors(map, &Bounds::of(&spans[1]).grown(ROUNDING), &mut near);
        // Its flight was not swept through whatever a patch has since built, and the patch has leaps of its own.
        near.retain(|&baked| map.tables().sector(SectorId(baked)).island != FROM_A_PATCH);
        for baked in near.into_iter().filter(|&baked| self.chunk_of(baked).square() == opening.far_square) {
            let Some(part) = self.part_within(baked, spans[1]).filter(|&part| is_wide_enough(width, part)) else {
                continue;
            };
            let middle = part[0].midpoint(part[1]);
            let swept_to = first_height + (last_height - first_height) * middle as f32;
            let height = self.height_at(baked, spans[1][0].lerp(spans[1][1], middle));
            if (height - swept_to).abs() <= map.meta.step + LEVEL * map.meta.height {
                let sectors = [opening.leap.sectors[0], baked];
                let leap = LeapRow { spans: spans.map(|ends| span_row(ends, part)), sectors, ..opening.leap };
                portals.push(PortalRow::of_leap(leap, opening.step_off));
            }
        }
    }

    /// The fractions of the way along a line between which it is in a baked sector.
    fn part_within(&self, baked: u32, ends: [Point; 2]) -> Option<[f64; 2]> {
        let ground = self.store.map().tables().ground(SectorId(baked));
        let corner = |index: usize| Point::of_ticks(ground.corner_ticks(index % ground.corner_count()));
        let sides = (0..ground.corner_count()).filter_map(|index| {
            let normal = (corner(index) - corner(index + 1)).unit()?.left();
            Some(Line { normal, offset: normal.dot(corner(index)) })
        });
        sides.chain(self.mesh.piece(baked).bounds.sides()).try_fold([0.0, 1.0], |[start, end]: [f64; 2], side| {
            let [first, last] = ends.map(|point| side.beyond(point) - ROUNDING);
            let part = match [first > 0.0, last > 0.0] {
                [true, true] => return None,
                [true, false] => [start.max(first / (first - last)), end],
                [false, true] => [start, end.min(first / (first - last))],
                [false, false] => [start, end],
            };
            (part[0] <= part[1]).then_some(part)
        })
    }

    fn height_at(&self, baked: u32, at: Point) -> f32 {
        let map = self.store.map();
        map.tables().ground(SectorId(baked)).height(at.local(map.tick))
    }
}
