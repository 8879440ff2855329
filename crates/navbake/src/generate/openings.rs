//! Finds where a chunk's ground lies on the sides of its square. The runtime joins such openings that face each other.

use navcore::format::{BorderRow, NONE, PortalRow, Surface, TICKS_PER_CELL};
use rapier3d::parry::glamx::{DVec2, IVec2};

use super::chunk::is_in;
use crate::BakeError;
use crate::driver::Driver;
use crate::flood::Window;
use crate::rebake::stretch_on;
use crate::sectors::{Border, Sector};
use crate::tables::span;

/// A narrow passage has less spare width than this many ticks. The next chunk's line through it may be anywhere in that.
const NARROW: i32 = 3 * TICKS_PER_CELL / 2;

pub(super) struct Opening {
    pub sector: usize,
    /// In ticks from the map's origin, with the sector on the left.
    ends: [IVec2; 2],
    /// One square along X or Z.
    pub outward: IVec2,
}

impl Opening {
    /// `sector` is the number that its own has in the draft.
    pub(super) fn row(&self, sector: u32) -> PortalRow {
        PortalRow::of_border(BorderRow { span: span(self.ends), sectors: [sector, NONE] })
    }
}

/// The openings of the sectors that are `kept`. It adds a sector, which is kept too, where a passage crosses a side.
pub(super) fn find(driver: &mut Driver<'_>, square: Window, kept: &mut Vec<bool>) -> Result<Vec<Opening>, BakeError> {
    let mut openings = Vec::new();
    for sector in Vec::from_iter((0..kept.len()).filter(|&sector| kept[sector])) {
        for (end, axis) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let network = &driver.network;
            let Some([first, last]) = stretch_on(&network.sectors[sector].corners, axis, square.ticks()[end][axis])
            else {
                continue;
            };
            let outward = IVec2::AXES[axis] * if end == 0 { -1 } else { 1 };
            let ends = if outward.perp().element_sum() > 0 { [first, last] } else { [last, first] };
            let mut opening = Opening { sector, ends, outward };
            let leads_out = || network.neighbours(sector).any(|next| !is_in(square, &network.sectors[next]));
            if (last - first).max_element() < NARROW && leads_out() {
                opening = widened(driver, square, opening)?;
                kept.resize(driver.network.sectors.len(), true);
            }
            openings.extend((opening.ends[0] != opening.ends[1]).then_some(opening));
        }
    }
    Ok(openings)
}

/// Adds a sector with no width that runs along the side, as far each way from an opening as the body can step.
fn widened(driver: &mut Driver<'_>, square: Window, opening: Opening) -> Result<Opening, BakeError> {
    let own = driver.network.sectors[opening.sector].clone();
    let middle = opening.ends[0].as_dvec2().midpoint(opening.ends[1].as_dvec2());
    let height = own.height(middle);
    let [low, high] = square.ticks();
    let mut ends = opening.ends;
    for (end, way) in ends.iter_mut().zip([-opening.outward.perp(), opening.outward.perp()]) {
        let start: DVec2 = end.as_dvec2();
        let mut stride = NARROW;
        while stride > 0 {
            let further = (*end + way * stride).clamp(low, high);
            let is_in_reach = further.as_dvec2().distance(start) <= NARROW.into();
            if is_in_reach && driver.can_step(own.tile, [start, further.as_dvec2()], height)? {
                *end = further;
            }
            stride /= 2;
        }
    }
    if ends == opening.ends {
        return Ok(opening);
    }
    let network = &mut driver.network;
    let line = network.add_sector(Sector { corners: ends.into(), base: height, surface: Surface::Flat, ..own });
    network.areas_of[line] = network.areas_of[opening.sector].clone();
    network.add_border(Border { ends: opening.ends, sectors: [opening.sector, line] });
    Ok(Opening { sector: line, ends, ..opening })
}
