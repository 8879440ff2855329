//! The heights of a sector that is merged from two.

use navcore::format::{Patch, Surface, TICKS_PER_CELL, TILE_CELLS};
use rapier3d::parry::glamx::{DVec2, IVec2};

use crate::sectors::Sector;

/// Two planes are one if they differ by this share of what a stored height may be out by.
const SAME_PLANE: f32 = 0.125;
/// Merged heights are whole multiples of this share of the same, so that merging them again does not move them.
const QUANTUM: f32 = 1.0 / 16.0;

/// Gives the outline `corners` the heights of two sectors, which meet at `at` along an axis. On that line, or where they
/// are one plane, the first counts. `None` if they cannot be one sector. Stored heights may be out by `tolerance`.
pub(super) fn merged(parts: [&Sector; 2], corners: Vec<IVec2>, axis: usize, at: i32, tolerance: f32) -> Option<Sector> {
    let [first, second] = parts;
    let apart = |corner: &IVec2| (first.height(corner.as_dvec2()) - second.height(corner.as_dvec2())).abs();
    let are_planes = parts.iter().all(|part| !matches!(part.surface, Surface::Patch(_)));
    if are_planes && corners.iter().all(|corner| apart(corner) <= SAME_PLANE * tolerance) {
        return Some(Sector { corners, surface: first.surface.clone(), ..*first });
    }
    let mut sector = Sector { corners, surface: Surface::Flat, ..*first };
    let origin = sector.tile_corner();
    let [low, high] = sector.bounds().map(|corner| (corner - origin).as_dvec2() / f64::from(TICKS_PER_CELL));
    let line = (at - origin[axis]) / TICKS_PER_CELL;
    if (at - origin[axis]) % TICKS_PER_CELL != 0 || low.min_element() < 0.0 || high.max_element() > TILE_CELLS.into() {
        return None;
    }
    let toward_second = if second.bounds()[0][axis] < at { -1 } else { 1 };
    let knots = [0, 1].map(|along| {
        let ends = [low[along].floor() as i32, high[along].ceil() as i32];
        let own = parts
            .iter()
            .flat_map(|part| if let Surface::Patch(patch) = &part.surface { &patch.knots[along][..] } else { &[] });
        // With a knot on each side of the join, every other cell has just the heights that it had.
        let join = [line, line + toward_second].into_iter().filter(|_| along == axis);
        let all = own.map(|&knot| i32::from(knot)).chain(join).chain(ends);
        let mut knots: Vec<u8> = all.filter(|knot| (ends[0]..=ends[1]).contains(knot)).map(|knot| knot as u8).collect();
        knots.sort_unstable();
        knots.dedup();
        knots
    });
    let quantum = QUANTUM * tolerance;
    let height = |cells: IVec2| {
        let part = parts[usize::from((cells[axis] - line) * toward_second > 0)];
        (part.height(DVec2::from(origin + cells * TICKS_PER_CELL)) / quantum).round() as i64
    };
    let places = knots[1].iter().flat_map(|&z| knots[0].iter().map(move |&x| IVec2::new(x.into(), z.into())));
    let heights: Vec<i64> = places.map(height).collect();
    let least = *heights.iter().min()?;
    let samples = heights.iter().map(|height| u16::try_from(height - least).ok()).collect::<Option<_>>()?;
    sector.base = least as f32 * quantum;
    sector.surface = Surface::Patch(Patch { knots, quantum, samples });
    Some(sector)
}
